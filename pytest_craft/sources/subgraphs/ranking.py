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


def has_residual(graph: Graph) -> bool:
    """Whether two paths part and meet again."""
    return len({edge[:2] for edge in graph.edges}) >= len(graph.labels)


def weight(support: int, occurrence: Occurrence, operators: Mapping[str, Operator]) -> float:
    rounds = [
        operators[call.operator].accuracy != "exact" and dtypes.is_inexact(occurrence.values[call.outputs[0]].dtype)
        for call in occurrence.calls
    ]
    return math.log2(1 + support) * fmean(1 if each else _EXACT for each in rounds)


def ranked(graphs: Sequence[Graph], weights: Sequence[float]) -> list[int]:
    """The numbers of the graphs. Each is the one that adds the most, for its size, to the kinds of edge before it."""
    kinds = [sorted({(g.labels[start], label, g.labels[end]) for start, end, label in g.edges}) for g in graphs]
    seen: Counter[tuple[str, str, str]] = Counter()

    def score(number: int) -> float:
        graph = graphs[number]
        gain = sum(1 / (1 + seen[kind]) ** 2 for kind in kinds[number])
        return weights[number] * gain * (_RESIDUAL if has_residual(graph) else 1) / math.sqrt(len(graph.labels))

    # Scores only fall, so one that is still the best after it is brought up to date is the best of all.
    heap, order = sorted((-score(number), number) for number in range(len(graphs))), list[int]()
    while heap and len(order) < _CHOSEN_ONE_BY_ONE:
        stale, number = heap[0]
        if (fresh := -score(number)) != stale:
            heapq.heapreplace(heap, (fresh, number))
        else:
            order.append(heapq.heappop(heap)[1])
            seen.update(kinds[number])
    return order + sorted((number for _, number in heap), key=lambda number: (-weights[number], number))
