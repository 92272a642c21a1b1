"""The models under mutation: one line of descent for each seed, begun anew when it has grown."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pytest_craft.sources.fuzz.flow import storage
from pytest_craft.sources.fuzz.flow.builder import Builder
from pytest_craft.sources.fuzz.flow.graph import Graph
from pytest_craft.sources.fuzz.flow.seeds import Seed

#: So that each mutant of a batch has a parent of its own, however few the seeds.
MIN_LINES = 16
#: After so many mutations little of a real architecture is left.
MAX_DEPTH = 24
#: A line ends when it has room for fewer nodes than most mutations add.
_ROOM = 3
#: When so many mutants in a row have failed, the fault is their parent's, and is no reason to drop them.
_INHERITED = 3
#: How much larger than its seed's largest tensor a mutant's may be.
_GROWTH = 2


@dataclass
class Line:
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
        self, seeds: Sequence[Seed], builder: Builder, max_nodes: int, measure: Callable[[Graph], dict[str, float]]
    ) -> None:
        """`measure` gives the gradient influence of a seed's edges, when the seed is first used."""
        self.seeds, self.builder, self.max_nodes, self.measure = seeds, builder, max_nodes, measure
        self._starts: dict[int, Graph] = {}
        self._lines: dict[int, Line] = {}

    def shuffled(self, rng: np.random.Generator) -> Iterator[Line]:
        """Every line once. Each model is as likely to come first, however many seeds it was cut into."""
        lines = max(len(self.seeds), MIN_LINES)
        models = [self.seeds[number % len(self.seeds)].model for number in range(lines)]
        counts = Counter(models)
        waits = rng.exponential([counts[model] for model in models])
        return (self[number] for number in waits.argsort().tolist())

    def __getitem__(self, number: int) -> Line:
        if number not in self._lines:
            index = number % len(self.seeds)
            seed = self.seeds[index]
            if index not in self._starts:
                plain = storage.decode(seed.form, seed.tensors, self.builder)
                form = storage.encode(plain) | {"influence": self.measure(plain)}
                self._starts[index] = storage.decode(form, seed.tensors, self.builder)
            self._lines[number] = Line(seed, self._starts[index], self._starts[index])
        return self._lines[number]

    def offer(self, line: Line, mutant: Graph, failed: bool) -> None:
        """A mutant that ran takes its parent's place. One that failed would pass the fault on, so it is dropped."""
        line.failures = line.failures + 1 if failed else 0
        if 0 < line.failures < _INHERITED:
            return
        line.graph, line.depth = mutant, line.depth + 1
        if line.depth >= MAX_DEPTH or len(mutant.calls) + _ROOM > self.max_nodes:
            line.restart()

    def state(self) -> dict[str, Any]:
        begun = [(number, line) for number, line in sorted(self._lines.items()) if line.depth or line.failures]
        return {str(number): [line.depth, line.failures, storage.encode(line.graph)] for number, line in begun}

    def restore(self, state: Mapping[str, Any]) -> None:
        for number, (depth, failures, form) in state.items():
            line = self[int(number)]
            line.graph = storage.decode(form, line.seed.tensors, self.builder)
            line.depth, line.failures = depth, failures
