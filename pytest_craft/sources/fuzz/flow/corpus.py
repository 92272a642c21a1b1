"""The models under mutation: one lineage for each seed, begun anew when it has grown."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pytest_craft.sources.fuzz.flow import storage
from pytest_craft.sources.fuzz.flow.graph import Graph
from pytest_craft.sources.fuzz.flow.propagation import Propagator
from pytest_craft.sources.fuzz.flow.seeds import Seed

#: So that each mutant of a batch has a parent of its own, however few the seeds.
MIN_LINEAGES = 16
#: After so many mutations little of a real architecture is left.
MAX_DEPTH = 24
#: A lineage ends when it has room for fewer nodes than most mutations add.
_ROOM = 3
#: When so many mutants in a row have failed, the fault is their parent's, and is no reason to drop them.
_INHERITED = 3
#: How much larger than its seed's largest tensor a mutant's may be.
_GROWTH = 2


@dataclass
class Lineage:
    seed: Seed
    start: Graph
    graph: Graph
    depth: int = 0
    failures: int = 0

    @property
    def max_size(self) -> int:
        return _GROWTH * max(edge.size for edge in self.start.names if edge.data)

    def restart(self) -> None:
        self.graph, self.depth, self.failures = self.start, 0, 0


class Corpus:
    def __init__(
        self,
        seeds: Sequence[Seed],
        propagator: Propagator,
        max_nodes: int,
        measure: Callable[[Graph], dict[str, float]],
    ) -> None:
        """`measure` gives the gradient influence of a seed's edges, when the seed is first used."""
        self.seeds = seeds
        self.propagator = propagator
        self.max_nodes = max_nodes
        self.measure = measure
        self._starts: dict[int, Graph] = {}
        self._lineages: dict[int, Lineage] = {}

    def shuffled(self, rng: np.random.Generator) -> Iterator[Lineage]:
        """Every lineage once. Each model is as likely to come first, however many seeds it was cut into."""
        lineages = max(len(self.seeds), MIN_LINEAGES)
        models = [self.seeds[number % len(self.seeds)].model for number in range(lineages)]
        counts = Counter(models)
        waits = rng.exponential([counts[model] for model in models])
        return (self[number] for number in waits.argsort().tolist())

    def __getitem__(self, number: int) -> Lineage:
        if number not in self._lineages:
            index = number % len(self.seeds)
            seed = self.seeds[index]
            if index not in self._starts:
                plain = storage.decode(seed.form, seed.tensors, self.propagator)
                form = storage.encode(plain) | {"influence": self.measure(plain)}
                self._starts[index] = storage.decode(form, seed.tensors, self.propagator)
            self._lineages[number] = Lineage(seed, self._starts[index], self._starts[index])
        return self._lineages[number]

    def offer(self, lineage: Lineage, mutant: Graph, failed: bool) -> None:
        """A mutant that ran takes its parent's place. One that failed would pass the fault on, so it is dropped."""
        lineage.failures = lineage.failures + 1 if failed else 0
        if 0 < lineage.failures < _INHERITED:
            return
        lineage.graph, lineage.depth = mutant, lineage.depth + 1
        if lineage.depth >= MAX_DEPTH or len(mutant.calls) + _ROOM > self.max_nodes:
            lineage.restart()

    def state(self) -> dict[str, Any]:
        state = {}
        for number, lineage in sorted(self._lineages.items()):
            if lineage.depth or lineage.failures:
                state[str(number)] = [lineage.depth, lineage.failures, storage.encode(lineage.graph)]
        return state

    def restore(self, state: Mapping[str, Any]) -> None:
        for number, (depth, failures, form) in state.items():
            lineage = self[int(number)]
            lineage.graph = storage.decode(form, lineage.seed.tensors, self.propagator)
            lineage.depth, lineage.failures = depth, failures
