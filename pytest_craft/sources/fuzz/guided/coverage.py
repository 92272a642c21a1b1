"""The combinations of operators that a campaign has run, and how new each kind would be at a place in a graph."""

from __future__ import annotations

import base64
import zlib
from collections.abc import Iterable, Sequence

import numpy as np

from pytest_craft.program.tensor import Array
from pytest_craft.sources.fuzz.guided.genome import Edge
from pytest_craft.sources.fuzz.variety import SHAPES, Motif

#: What is left of a kind's chance for each combination that it would repeat.
REPEAT = 0.02
_CHAIN, _FORK, _JOIN, _PARALLEL = map(SHAPES.index, ("chain", "fork", "join", "parallel"))


class Coverage:
    def __init__(self, kinds: Sequence[str]) -> None:
        self._number = {kind: number for number, kind in enumerate(kinds)}
        self._seen = np.zeros((len(SHAPES), len(kinds), len(kinds)), bool)

    @property
    def combinations(self) -> int:
        return int(np.count_nonzero(self._seen))

    @property
    def kinds(self) -> int:
        return int(np.count_nonzero(self._seen.any(axis=(0, 1)) | self._seen.any(axis=(0, 2))))

    def add(self, motifs: Iterable[Motif]) -> None:
        for shape, first, second in motifs:
            self._seen[SHAPES.index(shape), self._number[first], self._number[second]] = True

    def novelty(self, start: int, end: int, others: Iterable[Edge]) -> Array:
        """For each kind, a factor on its chance of being the edge between these two vertices."""
        repeats = np.zeros(len(self._number))
        for edge in others:
            number = self._number[edge.kind]
            if edge.end == start:
                repeats += self._seen[_CHAIN, number]
            elif edge.start == end:
                repeats += self._seen[_CHAIN, :, number]
            elif edge.start == start and edge.end == end:
                repeats += self._seen_beside(_PARALLEL, number)
            elif edge.start == start:
                repeats += self._seen_beside(_FORK, number)
            elif edge.end == end:
                repeats += self._seen_beside(_JOIN, number)
        return np.asarray(REPEAT ** (repeats - repeats.min()))

    def _seen_beside(self, shape: int, number: int) -> Array:
        """For a shape in which the order of the two kinds does not matter."""
        return np.asarray(self._seen[shape, number] | self._seen[shape, :, number])

    def state(self) -> str:
        return base64.b64encode(zlib.compress(np.packbits(self._seen).tobytes())).decode()

    def restore(self, state: str) -> None:
        packed = np.frombuffer(zlib.decompress(base64.b64decode(state)), np.uint8)
        self._seen = np.unpackbits(packed, count=self._seen.size).astype(bool).reshape(self._seen.shape)
