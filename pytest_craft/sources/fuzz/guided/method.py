"""The guided method as a campaign sees it: three measurements a model, which steer what is generated next."""

from __future__ import annotations

import itertools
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
from pytest_craft.runner.target import Target
from pytest_craft.sources.fuzz import variety
from pytest_craft.sources.fuzz.crashes import unstable_crashes
from pytest_craft.sources.fuzz.feedback import Observer
from pytest_craft.sources.fuzz.guided import analysis, genome
from pytest_craft.sources.fuzz.guided.breeder import Breeder, Model
from pytest_craft.sources.fuzz.guided.coverage import Coverage
from pytest_craft.sources.fuzz.guided.data import load_data
from pytest_craft.sources.fuzz.guided.grower import Grower, Grown
from pytest_craft.sources.fuzz.guided.network import INPUT
from pytest_craft.sources.fuzz.guided.population import CRITERIA, MODES, WARM_UP, Measures, Member, Population
from pytest_craft.sources.fuzz.method import NOVEL, Row, Setting, choose_policy
from pytest_craft.sources.fuzz.prediction import Predictor

#: A mode with this ending grows every model from one chain of identities, as DLMMM does.
GROWN = "-grown"
POLICIES = (*MODES, *(mode + GROWN for mode in MODES), NOVEL)
DEFAULT_NODES, MAX_NODES = 20, 500
#: Of a wide model. Many share a compilation, so a long one saves nothing, and its last output would hide more.
WIDE_NODES = 10
#: Of the models, those that have no parent. A child differs in one edge, so children alone cover little.
FOUNDER_SHARE = 0.5
#: Of the models, those whose gradients are checked too, which costs several forward passes.
GRADIENT_SHARE = 1 / 8
#: The same for wide models in full precision. A compiler makes a backward pass of other parts than a forward one.
WIDE_GRADIENT_SHARE = 1 / 2
#: An operator that has passed `_MOST_REWARDED` in this many models earns no more for its errors.
MAX_EXCESSES = 8
#: Taken off the weight of an operator at which the source rejects a model, in every mode.
REJECTED = 0.5
_SIDES = ("source", "target")

#: An error of more than this many `eps` is a fault or a badly conditioned input, and earns no more.
_MOST_REWARDED = 64


class Guided:
    def __init__(self, setting: Setting) -> None:
        options = setting.context.engine.options
        self.observer = Observer(setting.harness)
        is_observed = self.observer.side is not None and not setting.as_released
        self.policy = choose_policy("guided", options.policy, POLICIES, NOVEL if is_observed else "")
        is_wide = is_observed and self.policy in (NOVEL, "random")
        self.pair = setting.pair
        self.clock = "cost" if setting.repeatable else "seconds"
        nodes = options.nodes or (WIDE_NODES if is_wide else DEFAULT_NODES)
        if nodes > MAX_NODES:
            raise UsageError(f"--craft-nodes: a guided model has at most {MAX_NODES} nodes, not {nodes}")
        self.data = load_data(options.data)
        operators, supports = setting.context.operators, setting.harness.supports
        self.breeder = Breeder(operators, setting.pair, supports, self.data, nodes, is_wide)
        self.roulette = self.breeder.roulette
        self.population = Population(self.policy.removesuffix(GROWN).replace(NOVEL, "random"))
        kinds = self.roulette.kinds
        self.settings = {"nodes": nodes, "data": self.data.digest, "clock": self.clock, "operator kinds": kinds}
        self.coverage = Coverage(kinds)
        if self.population.mode in ("fused", "variety"):
            self.breeder.coverage = self.coverage
        crashes = unstable_crashes(setting.harness)
        #: Operators whose backward pass is known to damage memory, for which other operators would get the blame.
        self._unsafe_backward = {each.operator for each in crashes if each.check == "gradient"}
        self.predictor = Predictor(is_observed) if self.policy == NOVEL else None
        #: It takes the place of the population.
        self.grower: Grower | None = None
        if is_wide or self.predictor:
            share = WIDE_GRADIENT_SHARE if is_wide else GRADIENT_SHARE
            self.grower = Grower(self.breeder, self.predictor, share, self._unsafe_backward)
        self._grown: list[Grown] = []
        #: For each operator, the models in which its error was over `_MOST_REWARDED`.
        self._excesses: Counter[str] = Counter()
        self._models = 0
        self._variety = 0
        self._correlations: list[Row] = []
        #: The models of the last proposal, each with its parent's place in the population.
        self._proposed: list[tuple[Model, int | None]] = []

    def propose(self, count: int, rng: np.random.Generator) -> list[Case]:
        if self.grower:
            return self._grow(self.grower, count, rng)
        self._proposed = [self._next(rng) for _ in range(count)]
        return [self.breeder.case(model, rng, self._differentiates(model, rng)) for model, _ in self._proposed]

    def _grow(self, grower: Grower, count: int, rng: np.random.Generator) -> list[Case]:
        self._grown = [grower.grow(rng) for _ in range(count)]
        self._proposed = [(each.model, None) for each in self._grown]
        cases = []
        for model, given, _ in self._grown:
            cases.append(model.network.case(self.data.draw(given.shape, rng), given.gradients, given.view))
        if self.predictor:
            self.observer.start()
        return cases

    def _differentiates(self, model: Model, rng: np.random.Generator) -> bool:
        if rng.random() >= GRADIENT_SHARE:
            return False
        return self._unsafe_backward.isdisjoint(call.operator for call in model.network.results)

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
        rows = []
        members = []
        joining = []
        gains = []
        for (model, parent), each in zip(self._proposed, checked, strict=True):
            row, measures = self._measure(model, each)
            rows.append(row)
            rejected, colon, _ = each.rejection.partition(": ")
            if colon and rejected in self.roulette.kinds:
                gains.append((rejected, -REJECTED))
            # The children of a failing model would mostly show the same fault again.
            if measures and not each.faults and not self.grower:
                members.append(Member(model.graph, model.shape, measures))
                joining.append((model.placed, parent, row))
        first = len(self.population.members)
        fitness = self.population.add(members).tolist()
        for own, (placed, parent, row) in zip(fitness[first:], joining, strict=True):
            row["fitness"] = _short(own)
            if placed and parent is not None:
                gains.append((placed, own - fitness[parent]))
        self.roulette.reward(gains)
        for row, grown in zip(rows, self._grown, strict=False):
            row |= {"dtype": grown.input.dtype, "layout": grown.input.view or "contiguous"}
        if self.predictor:
            feedback = self.observer.finish([each.case for each in checked])
            found = self.predictor.learn([each.calls for each in self._grown], feedback)
            for row, events in zip(rows, found, strict=True):
                row["new_events"] = events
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
        self._models += 1
        self._variety += len(motifs)
        self.coverage.add(motifs)
        times = self._times(model, checked)
        difference = _output_gap(checked)
        units = [_node_errors(checked, side, difference) for side in self.pair.sides]
        for name, taken, errors in zip(_SIDES, times, units, strict=True):
            row |= {f"{name}_time": _short(taken), f"{name}_units": _short(max(errors))}
        row |= {"time": _short(sum(times)), "performance": _short(max(map(max, units)))}
        row["difference"] = _short(difference)
        speeds = [1 / max(each, 1e-9) for each in times]
        return row, Measures(*map(_short, (*speeds, len(motifs), *self._lost_bits(checked, units))))

    def _times(self, model: Model, checked: Checked) -> list[float]:
        if self.clock == "cost":
            return [model.cost] * 2
        return [run.seconds for run in checked.runs.values()]

    def _lost_bits(self, checked: Checked, units: Sequence[Sequence[float]]) -> list[float]:
        """For each side, the bits that its worst node lost, up to what a correct kernel may lose."""
        bits = []
        exceeding = set()
        for errors in units:
            worst = 0.0
            for node, error in zip(checked.case.program.nodes, errors, strict=True):
                if self._excesses[node.operator] >= MAX_EXCESSES:
                    continue
                worst = max(worst, error)
                if error > _MOST_REWARDED:
                    exceeding.add(node.operator)
            bits.append(math.log2(1 + min(_MOST_REWARDED, worst)))
        self._excesses.update(exceeding)
        return bits

    def state(self) -> dict[str, Any]:
        return {
            "population": self.population.state(),
            "weights": self.roulette.weights.tolist(),
            "seen": self.coverage.state(),
            "excesses": dict(self._excesses),
            "totals": [self._models, self._variety],
            "predictor": self.predictor and self.predictor.state(),
        }

    def restore(self, state: Mapping[str, Any]) -> None:
        self.population.restore(state["population"])
        self.roulette.set_weights(np.array(state["weights"]))
        self.coverage.restore(state["seen"])
        self._excesses = Counter(state["excesses"])
        self._models, self._variety = state["totals"]
        if self.predictor:
            self.predictor.restore(state["predictor"])

    def gauges(self) -> dict[str, float]:
        mean = round(self._variety / max(self._models, 1), 2)
        gauges = {"variety": self.coverage.combinations, "variety a model": mean}
        if self.predictor and self.observer.side:
            gauges["target events"] = len(self.predictor.events)
        return gauges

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
        if self.population.mode == "fused":
            figures["critic_weights"] = dict(zip(CRITERIA, map(_short, self.population.criteria), strict=True))
        if self.predictor:
            figures |= self.predictor.figures()
        return figures

    def tables(self, rows: Iterable[Mapping[str, str]]) -> dict[str, list[Row]]:
        weights = zip(self.roulette.kinds, self.roulette.weights, strict=True)
        return {
            "correlations": self._correlations,
            "failing": analysis.failing(rows),
            "operators": [{"operator": kind, "weight": _short(weight)} for kind, weight in weights],
        }


def _output_gap(checked: Checked) -> float:
    """The relative difference between the sides' last outputs."""
    last = checked.case.program.nodes[-1]
    return max(itertools.starmap(relative_gap, checked.both(last)), default=0.0)


def _node_errors(checked: Checked, side: Target, output_gap: float) -> list[float]:
    """Each node's own error. A compiler shows only the last output, which is measured against the other side's."""
    errors = checked.errors.get(side)
    if errors:
        return errors
    hidden = [0.0] * (len(checked.case.program.nodes) - 1)
    return [*hidden, min(output_gap / dtypes.limits(checked.case.tensors[INPUT].dtype).eps, MOST_UNITS)]


def _short(number: float) -> float:
    return float(f"{number:.5g}")


def create(setting: Setting) -> Guided:
    return Guided(setting)
