"""The rounds of a `flow` campaign."""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pytest_craft.engine.programs.checked import Checked
from pytest_craft.errors import UsageError
from pytest_craft.program.case import Case
from pytest_craft.sources.fuzz.feedback import Observer
from pytest_craft.sources.fuzz.flow import screening, seeds
from pytest_craft.sources.fuzz.flow.corpus import Corpus, Lineage
from pytest_craft.sources.fuzz.flow.coverage import Coverage
from pytest_craft.sources.fuzz.flow.influence import influences
from pytest_craft.sources.fuzz.flow.novelty import FEATURES, Seen, trace_of
from pytest_craft.sources.fuzz.flow.pool import load_pool
from pytest_craft.sources.fuzz.flow.propagation import Propagator
from pytest_craft.sources.fuzz.flow.recipe import stable_hash
from pytest_craft.sources.fuzz.flow.selector import POLICIES, Choice, Selector
from pytest_craft.sources.fuzz.flow.support import Support
from pytest_craft.sources.fuzz.method import NOVEL, Row, Setting, choose_policy
from pytest_craft.sources.fuzz.prediction import Chosen, Predictor
from pytest_craft.sources.model_names import model_names
from pytest_craft.tracing.tracer import trace_model

#: The most nodes that a mutant has. A seed has half as many.
DEFAULT_NODES = 32
MIN_NODES = 4


def create(setting: Setting) -> Flow:
    context, options = setting.context, setting.context.engine.options
    policy, max_nodes = choose_policy("flow", options.policy, POLICIES), options.nodes or DEFAULT_NODES
    if max_nodes < MIN_NODES:
        raise UsageError(f"--craft-nodes: a mutant needs room for {MIN_NODES} nodes or more, not {max_nodes}")
    if options.data:
        raise UsageError("--craft-data is for --craft-fuzz=guided. The inputs of flow come with its seed models")

    models = []
    for name, spec in model_names(options.model).items():
        trace = trace_model(context.engine.pool, setting.pair.source, spec, context.operators)
        if len(options.model) == 1:
            name = trace.name  # A saved campaign knows its seeds by this name.
        models.append(seeds.Model(name, trace.case, trace.inputs))
    if not models:
        models = seeds.shipped_models()
    propagator = Propagator(context.operators, Support(setting.harness))
    found: list[seeds.Seed] = []
    for model in models:
        own = list(seeds.seeds_of(model, propagator, max_nodes // 2))
        if options.model and not own:
            raise UsageError(f"{model.name} has no floating call that both sides of {setting.pair.name} can make")
        found += own
    if not found:
        raise UsageError(f"no seed model has a floating call that both sides of {setting.pair.name} can make")
    corpus = Corpus(found, propagator, max_nodes, partial(influences, context, setting.pair.source))
    settings = {"nodes": max_nodes, "models": stable_hash([each.case.digest for each in models])}
    if policy == NOVEL:
        return NovelFlow(corpus, settings, Observer(setting.harness))
    return Flow(policy, corpus, settings)


@dataclass
class _Totals:
    """Over the mutants of one mutation."""

    runs: int = 0
    legal: int = 0
    failing: int = 0
    reward: float = 0.0


class Flow:
    def __init__(self, policy: str, corpus: Corpus, settings: Mapping[str, Any]) -> None:
        pool = load_pool()
        self.policy, self.corpus = policy, corpus
        self.settings = {**settings, "pool": stable_hash([(each.name, each.replacement.text) for each in pool])}
        self.selector, self.seen, self.coverage = Selector(policy, pool, corpus.propagator), Seen(), Coverage()
        self._pending: list[tuple[Lineage, Choice]] = []

    def propose(self, count: int, rng: np.random.Generator) -> list[Case]:
        self._pending = list(itertools.islice(self._mutants(rng), count))
        return [choice.mutant.case for _, choice in self._pending]

    def _mutants(self, rng: np.random.Generator) -> Iterator[tuple[Lineage, Choice]]:
        """One of each lineage that has any."""
        for lineage in self.corpus.shuffled(rng):
            choice = self._choose(lineage, rng)
            if choice is None and lineage.depth:
                lineage.restart()
                choice = self._choose(lineage, rng)
            if choice:
                yield lineage, choice

    def _choose(self, lineage: Lineage, rng: np.random.Generator) -> Choice | None:
        return self.selector.choose(lineage.graph, rng, self.corpus.max_nodes, lineage.max_size)

    def learn(self, checked: Sequence[Checked]) -> list[Row]:
        return [self._learn(*pending, each) for pending, each in zip(self._pending, checked, strict=True)]

    def _learn(self, lineage: Lineage, choice: Choice, checked: Checked) -> Row:
        mutant, mutation, legal = choice.mutant, choice.mutation, not checked.rejection
        reward = self.seen.reward(*trace_of(mutant)) if legal else 0.0
        self.selector.reward(choice, reward)
        row: Row = {"seed": lineage.seed.name, "depth": lineage.depth + 1, "nodes": len(mutant.calls)}
        row |= {"mutation": mutation.name, "cell": mutation.cell}
        row |= {"producer": choice.site.t.made_by, "consumer": choice.site.node.operator}
        row |= {name: round(float(value), 4) for name, value in zip(FEATURES, choice.features, strict=True)}
        if legal:
            self.coverage.add(mutant)
        if legal and checked.compared:
            self.corpus.offer(lineage, mutant, failed=bool(checked.faults))
        return row | {"reward": round(reward, 4), **self.coverage.counts()}

    def state(self) -> dict[str, Any]:
        parts = {"corpus": self.corpus.state(), "selector": self.selector.state()}
        return parts | {"seen": self.seen.state(), "coverage": self.coverage.state()}

    def restore(self, state: Mapping[str, Any]) -> None:
        self.corpus.restore(state["corpus"])
        self.selector.restore(state["selector"])
        self.seen, self.coverage = Seen(*state["seen"]), Coverage(state["coverage"])

    def gauges(self) -> dict[str, float]:
        return dict(self.coverage.counts())

    def measurements(self, rows: Iterable[Mapping[str, str]]) -> dict[str, Any]:
        cells: Counter[str] = Counter()
        used, legal = set(), 0
        for row in rows:
            cells[row["cell"]] += 1
            used.add(row["mutation"])
            legal += int(row["valid"])
        return {
            **self.coverage.counts(),
            "legal_rate": round(legal / max(1, cells.total()), 4),
            "seeds": len(self.corpus.seeds),
            "mutations": len(self.selector.pool),
            "mutations_used": len(used),
            "events": len(self.seen.events),
            "event_pairs": len(self.seen.pairs),
            "cells": dict(sorted(cells.items())),
            "filtered": dict(sorted(self.selector.filtered.items())),
            "theta": dict(zip(FEATURES, self.selector.bandit.theta().round(4).tolist(), strict=True)),
        }

    def tables(self, rows: Iterable[Mapping[str, str]]) -> dict[str, list[Row]]:
        totals: dict[str, _Totals] = defaultdict(_Totals)
        for row in rows:
            total = totals[row["mutation"]]
            total.runs += 1
            total.legal += int(row["valid"])
            total.failing += bool(row["faults"])
            total.reward += float(row["reward"])
        table: list[Row] = []
        for mutation in self.selector.pool:
            total = totals[mutation.name]
            table.append(
                {
                    "mutation": mutation.name,
                    "cell": mutation.cell,
                    "runs": total.runs,
                    "legal": total.legal,
                    "failing": total.failing,
                    "mean_reward": round(total.reward / (total.runs or 1), 4),
                }
            )
        return {"mutations": table}


class NovelFlow(Flow):
    """Its candidates are the mutants that `random` would run."""

    def __init__(self, corpus: Corpus, settings: Mapping[str, Any], observer: Observer) -> None:
        super().__init__(NOVEL, corpus, settings)
        self.observer, self.predictor = observer, Predictor(observer.side is not None)
        self._calls: list[dict[str, Chosen]] = []

    def propose(self, count: int, rng: np.random.Generator) -> list[Case]:
        wanted = count * screening.CANDIDATES
        candidates: list[tuple[Lineage, Choice]] = []
        for _ in range(screening.CANDIDATES):
            candidates += itertools.islice(self._mutants(rng), wanted - len(candidates))
        kept = screening.best(candidates, count, self.predictor, self.corpus.propagator.operators)
        self._pending = [(each.lineage, each.choice) for each in kept]
        self._calls = [each.calls for each in kept]
        self.observer.start()
        return [each.choice.mutant.case for each in kept]

    def learn(self, checked: Sequence[Checked]) -> list[Row]:
        found = self.predictor.learn(self._calls, self.observer.finish([each.case for each in checked]))
        return [row | {"new_events": events} for row, events in zip(super().learn(checked), found, strict=True)]

    def state(self) -> dict[str, Any]:
        return super().state() | {"predictor": self.predictor.state()}

    def restore(self, state: Mapping[str, Any]) -> None:
        super().restore(state)
        self.predictor.restore(state["predictor"])

    def gauges(self) -> dict[str, float]:
        if self.observer.side is None:
            return super().gauges()
        return super().gauges() | {"target events": len(self.predictor.events)}

    def measurements(self, rows: Iterable[Mapping[str, str]]) -> dict[str, Any]:
        return super().measurements(rows) | self.predictor.figures()
