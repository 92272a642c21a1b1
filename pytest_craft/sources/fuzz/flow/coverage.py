"""The four measures of diversity, as counts of the distinct elements of all legal mutants so far."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from pytest_craft.sources.fuzz.flow.graph import Graph
from pytest_craft.sources.fuzz.flow.recipe import stable_hash

METRICS = ("lic", "lpc", "lsc", "dfsd")
#: Each count stops here, so that a campaign of days keeps a bounded state.
MAX_COUNT = 500_000

_hashed = lru_cache(1 << 14)(stable_hash)


def elements(graph: Graph) -> Iterator[tuple[str, tuple[object, ...]]]:
    for call in graph.calls:
        for param, edge in call.operands.items():
            if not edge.data:
                yield "lpc", (call.scope, call.operator, edge.shape, edge.dtype, edge.profile.bin)
                continue
            yield "lic", (call.operator, edge.ndim, edge.shape[1:], edge.dtype)
            if edge.call:
                ends = (edge.call.operator, call.operator)
                state = (edge.ndim, edge.dtype, edge.layout, graph.aliased(edge), edge.grad, edge.profile.bin)
                yield "lsc", ends
                yield "dfsd", (*ends, edge.call.scope, call.scope, param, *state)


class Coverage:
    def __init__(self, state: Mapping[str, Sequence[int]] | None = None) -> None:
        self.seen: dict[str, set[int]] = {}
        for metric in METRICS:
            self.seen[metric] = set()
            if state:
                self.seen[metric].update(state[metric])

    def add(self, graph: Graph) -> None:
        for metric, element in elements(graph):
            if len(self.seen[metric]) < MAX_COUNT:
                self.seen[metric].add(_hashed(element))

    def counts(self) -> dict[str, int]:
        return {metric: len(seen) for metric, seen in self.seen.items()}

    def state(self) -> dict[str, list[int]]:
        return {metric: sorted(seen) for metric, seen in self.seen.items()}
