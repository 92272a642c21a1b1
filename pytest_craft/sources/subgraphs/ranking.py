"""An order of subgraphs in which the first few hundred hold nearly every way that operators meet."""

from __future__ import annotations

import heapq
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

from pytest_craft.catalog.schema import Operator
from pytest_craft.program import dtypes
from pytest_craft.sources.subgraphs.corpus import Occurrence
from pytest_craft.sources.subgraphs.gspan import Graph

#: The rest are ordered by their weight alone.
_CHOSEN_ONE_BY_ONE = 1000
#: What a call counts for if it only moves values, or makes masks and indices: it has no rounding to test.
_EXACT = 0.05
_RESIDUAL = 1.5

#: The producer's operator, the edge's label and the consumer's operator.
_EdgeKind = tuple[str, str, str]


def has_residual(graph: Graph) -> bool:
    """Whether two paths part and meet again."""
    return len({edge[:2] for edge in graph.edges}) >= len(graph.labels)


def weight(support: int, occurrence: Occurrence, operators: Mapping[str, Operator]) -> float:
    shares = []
    for call in occurrence.calls:
        result = occurrence.values[call.outputs[0]]
        if operators[call.operator].accuracy != "exact" and dtypes.is_inexact(result.dtype):
            shares.append(1.0)
        else:
            shares.append(_EXACT)
    return math.log2(1 + support) * fmean(shares)


def _edge_kinds(graph: Graph) -> list[_EdgeKind]:
    return sorted({(graph.labels[start], label, graph.labels[end]) for start, end, label in graph.edges})


def ranked(graphs: Sequence[Graph], weights: Sequence[float]) -> list[int]:
    """The numbers of the graphs. Each is the one that adds the most, for its size, to the kinds of edge before it."""
    kinds = list(map(_edge_kinds, graphs))
    seen: Counter[_EdgeKind] = Counter()

    def score(number: int) -> float:
        graph = graphs[number]
        gain = sum(1 / (1 + seen[kind]) ** 2 for kind in kinds[number])
        worth = weights[number] * gain
        if has_residual(graph):
            worth *= _RESIDUAL
        return worth / math.sqrt(len(graph.labels))

    # Scores only fall, so one that is still the best after it is brought up to date is the best of all.
    heap = sorted((-score(number), number) for number in range(len(graphs)))
    order: list[int] = []
    while heap and len(order) < _CHOSEN_ONE_BY_ONE:
        stale, number = heap[0]
        fresh = -score(number)
        if fresh != stale:
            heapq.heapreplace(heap, (fresh, number))
        else:
            heapq.heappop(heap)
            order.append(number)
            seen.update(kinds[number])
    for _, number in sorted((-weights[number], number) for _, number in heap):
        order.append(number)
    return order
