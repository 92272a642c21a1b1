"""An order of subgraphs in which the first few hundred hold nearly every way that operators meet."""

from __future__ import annotations

import heapq
import math
from collections import Counter
from collections.abc import Mapping, Sequence

from pytest_craft.catalog.schema import Operator
from pytest_craft.models.subgraphs.gspan import Graph

#: The rest are ordered by their weight alone.
_CHOSEN_ONE_BY_ONE = 1000
#: An edge between two operators that only move values has no rounding to test.
_ONLY_MOVES = 0.25
_RESIDUAL = 1.5


def has_residual(graph: Graph) -> bool:
    """Whether two paths part and meet again."""
    return len({edge[:2] for edge in graph.edges}) >= len(graph.labels)


def ranked(graphs: Sequence[Graph], weights: Sequence[float], operators: Mapping[str, Operator]) -> list[int]:
    """The numbers of the graphs. Each is the one that adds the most, for its size, to the kinds of edge before it."""
    kinds = [sorted({(g.labels[start], label, g.labels[end]) for start, end, label in g.edges}) for g in graphs]
    moves = {name for name, op in operators.items() if op.accuracy == "exact"}
    seen: Counter[tuple[str, str, str]] = Counter()

    def score(number: int) -> float:
        graph = graphs[number]
        gain = sum((_ONLY_MOVES if moves >= {k[0], k[2]} else 1) / (1 + seen[k]) ** 2 for k in kinds[number])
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
