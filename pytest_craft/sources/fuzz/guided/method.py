"""The guided method as a campaign sees it: three measurements a model, which steer what is generated next."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from pytest_craft.engine.programs.checked import Checked, relative_gap
from pytest_craft.engine.programs.forward import MOST_UNITS
from pytest_craft.errors import UsageError
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.sources.fuzz import variety
from pytest_craft.sources.fuzz.guided import analysis, genome
from pytest_craft.sources.fuzz.guided.breeder import Breeder, Model
from pytest_craft.sources.fuzz.guided.builder import DTYPE
from pytest_craft.sources.fuzz.guided.coverage import Coverage
from pytest_craft.sources.fuzz.guided.data import load_data
from pytest_craft.sources.fuzz.guided.population import CRITERIA, MODES, WARM_UP, Measures, Member, Population
from pytest_craft.sources.fuzz.method import Row, Setting, choose_policy

#: A mode with this ending grows every model from one chain of identities, as DLMMM does.
GROWN = "-grown"
POLICIES = (*MODES, *(mode + GROWN for mode in MODES))
DEFAULT_NODES, MAX_NODES = 20, 500
#: Of the models, those that have no parent. A child differs in one edge, so children alone cover little.
FOUNDER_SHARE = 0.5
#: Of the models, those whose gradients are checked too, which costs several forward passes.
GRADIENT_SHARE = 1 / 8
#: An operator that has passed the oracle's bound in this many models has made its point, and earns no more.
SPENT = 8
#: Taken off the weight of an operator at which the source rejects a model, in every mode.
REJECTED = 0.5
_SIDES = ("source", "target")

#: An error of more than this many `eps` is a fault or a badly conditioned input, and earns no more.
_MOST_REWARDED = 64


class Guided:
    def __init__(self, setting: Setting) -> None:
        options = setting.context.engine.options
        self.policy = choose_policy("guided", options.policy, POLICIES)
        self.pair, self.clock = setting.pair, "cost" if setting.repeatable else "seconds"
        if (nodes := options.nodes or DEFAULT_NODES) > MAX_NODES:
            raise UsageError(f"--craft-nodes: a guided model has at most {MAX_NODES} nodes, not {nodes}")
        self.data = load_data(options.data)
        self.breeder = Breeder(setting.context.operators, setting.pair, setting.harness.supports, self.data, nodes)
        self.roulette, self.population = self.breeder.roulette, Population(self.policy.removesuffix(GROWN))
        kinds = self.roulette.kinds
        self.settings = {"nodes": nodes, "data": self.data.digest, "clock": self.clock, "operator kinds": kinds}
        self.coverage = Coverage(kinds)
        if self.population.mode in ("fused", "variety"):
            self.breeder.coverage = self.coverage
        self._spoilers = _spoilers(setting)
        self._excesses: Counter[str] = Counter()
        self._models = self._variety = 0
        self._correlations: list[Row] = []
        #: The models of the last proposal, each with its parent's place in the population.
        self._proposed: list[tuple[Model, int | None]] = []

    def propose(self, count: int, rng: np.random.Generator) -> list[Case]:
        self._proposed = [self._next(rng) for _ in range(count)]
        return [self.breeder.case(model, rng, self._differentiates(model, rng)) for model, _ in self._proposed]

    def _differentiates(self, model: Model, rng: np.random.Generator) -> bool:
        return rng.random() < GRADIENT_SHARE and all(e.operator not in self._spoilers for e in model.builder.nodes)

    def _next(self, rng: np.random.Generator) -> tuple[Model, int | None]:
        members = self.population.members
        if self.policy.endswith(GROWN):
            if not members:
                chain = self.breeder.identities(rng)
                return self.breeder.child(chain.graph, chain.shape, rng), None
        elif len(members) < WARM_UP or rng.random() < FOUNDER_SHARE:
            return self.breeder.founder(rng), None
        parent = self.population.select(rng)
        return self.breeder.child(members[parent].graph, members[parent].shape, rng), parent

    def learn(self, checked: Sequence[Checked]) -> list[Row]:
        rows, joining, gains = [], [], []
        for (model, parent), each in zip(self._proposed, checked, strict=True):
            row, measures = self._measure(model, each)
            rows.append(row)
            gains += [(kind, -REJECTED) for kind in self.roulette.kinds if each.rejection.startswith(f"{kind}: ")]
            # The children of a failing model would mostly show the same fault again.
            if measures and not each.faults:
                joining.append((Member(model.graph, model.shape, measures), model.placed, parent, row))
        first = len(self.population.members)
        fitness = self.population.add([member for member, *_ in joining]).tolist()
        for own, (_, placed, parent, row) in zip(fitness[first:], joining, strict=True):
            row["fitness"] = _short(own)
            if placed and parent is not None:
                gains.append((placed, own - fitness[parent]))
        self.roulette.reward(gains)
        return rows

    def _measure(self, model: Model, checked: Checked) -> tuple[Row, Measures | None]:
        graph, nodes = model.graph, checked.case.program.nodes
        motifs = variety.combinations([edge[:3] for edge in graph])
        row: Row = {
            "nodes": len(nodes),
            "vertices": genome.vertices(graph),
            "edges": len(graph),
            "longest_path": genome.longest_path(graph),
            "input": "x".join(map(str, model.shape)),
            "gradients": int(bool(checked.case.wrt)),
            "placed": model.placed,
            "variety": len(motifs),
            **dict.fromkeys(("time", "source_time", "target_time"), ""),
            **dict.fromkeys(("performance", "source_units", "target_units", "difference", "fitness"), ""),
            "model": genome.text(graph),
        }
        if not checked.compared:
            return row, None
        self._models, self._variety = self._models + 1, self._variety + len(motifs)
        self.coverage.add(motifs)
        times = [model.cost] * 2 if self.clock == "cost" else [run.seconds for run in checked.runs.values()]
        units = [self._units(checked, side) for side in range(2)]
        for name, taken, errors in zip(_SIDES, times, units, strict=True):
            row |= {f"{name}_time": _short(taken), f"{name}_units": _short(max(errors))}
        difference = max((relative_gap(*pair) for pair in checked.both(nodes[-1])), default=0.0)
        row |= {"time": _short(sum(times)), "performance": _short(max(map(max, units)))}
        row["difference"] = _short(difference)
        speeds = [1 / max(each, 1e-9) for each in times]
        return row, Measures(*map(_short, (*speeds, len(motifs), *self._earned(checked, units))))

    def _units(self, checked: Checked, side: int) -> list[float]:
        """Each node's own error. A compiler shows only the last output, which is measured against the other side's."""
        if errors := checked.errors.get(self.pair.sides[side]):
            return errors
        nodes = checked.case.program.nodes
        gap = max((relative_gap(*pair) for pair in checked.both(nodes[-1])), default=0.0)
        return [0.0] * (len(nodes) - 1) + [min(gap / dtypes.limits(DTYPE).eps, MOST_UNITS)]

    def _earned(self, checked: Checked, units: Sequence[Sequence[float]]) -> list[float]:
        """For each side, the bits that its worst node lost, up to what a correct kernel may lose."""
        operators, bound = [node.operator for node in checked.case.program.nodes], _MOST_REWARDED
        counted = [
            [(name, error) for name, error in zip(operators, errors, strict=True) if self._excesses[name] < SPENT]
            for errors in units
        ]
        self._excesses.update({name for side in counted for name, error in side if error > bound})
        return [math.log2(1 + min(bound, max((error for _, error in side), default=0.0))) for side in counted]

    def state(self) -> dict[str, Any]:
        return {
            "population": self.population.state(),
            "weights": self.roulette.weights.tolist(),
            "seen": self.coverage.state(),
            "excesses": dict(self._excesses),
            "totals": [self._models, self._variety],
        }

    def restore(self, state: Mapping[str, Any]) -> None:
        self.population.restore(state["population"])
        self.roulette.set_weights(np.array(state["weights"]))
        self.coverage.restore(state["seen"])
        self._excesses = Counter(state["excesses"])
        self._models, self._variety = state["totals"]

    def gauges(self) -> dict[str, float]:
        mean = round(self._variety / max(self._models, 1), 2)
        return {"variety": self.coverage.combinations, "variety a model": mean}

    def measurements(self, rows: Iterable[Mapping[str, str]]) -> dict[str, Any]:
        self._correlations = analysis.correlations(rows)
        gauges = self.gauges()
        figures = {
            "nodes": self.breeder.nodes,
            "data": self.data.description,
            "clock": self.clock,
            "kinds": len(self.roulette.kinds),
            "kinds_run": self.coverage.kinds,
            "variety": gauges["variety"],
            "mean_variety": gauges["variety a model"],
            "correlations": self._correlations,
        }
        weights = dict(zip(CRITERIA, map(_short, self.population.criteria), strict=True))
        return figures | ({"critic_weights": weights} if self.population.mode == "fused" else {})

    def tables(self, rows: Iterable[Mapping[str, str]]) -> dict[str, list[Row]]:
        weights = zip(self.roulette.kinds, self.roulette.weights, strict=True)
        return {
            "correlations": self._correlations,
            "failing": analysis.failing(rows),
            "operators": [{"operator": kind, "weight": _short(weight)} for kind, weight in weights],
        }


def _spoilers(setting: Setting) -> set[str]:
    """Operators whose backward pass is known to damage memory, for which other operators would get the blame."""
    engine, operators = setting.context.engine, setting.context.operators
    return {
        entry.operator
        for entry in engine.known
        if (entry.verdict, entry.check, entry.unstable) == ("crash", "gradient", True) and entry.operator in operators
        for side in setting.pair.sides
        if side.is_a(entry.target) and entry.fits(engine.pool[side].facts["version"])
    }


def _short(number: float) -> float:
    return float(f"{number:.5g}")


def create(setting: Setting) -> Guided:
    return Guided(setting)
