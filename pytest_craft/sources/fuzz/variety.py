"""Operator-combination variety: the distinct connected induced subgraphs of one or two edges, up to isomorphism."""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from pytest_craft.program.case import Case

SHAPES = ("single", "chain", "fork", "join", "parallel")
#: One of `SHAPES` and two operators. A single operator is named twice.
Motif = tuple[str, str, str]


def combinations(edges: Sequence[tuple[int, int, str]]) -> set[Motif]:
    """For a graph whose edges are (from, to, operator), each from a lower vertex to a higher one."""
    between = Counter((start, end) for start, end, _ in edges)
    found = {("single", kind, kind) for start, end, kind in edges if between[start, end] == 1}
    touching = defaultdict(list)
    for edge in sorted(edges):
        touching[edge[0]].append(edge)
        touching[edge[1]].append(edge)
    for first, second in itertools.chain.from_iterable(itertools.combinations(e, 2) for e in touching.values()):
        ends = sorted({*first[:2], *second[:2]})
        if sum(between[pair] for pair in itertools.combinations(ends, 2)) != 2:
            continue
        if first[1] == second[0]:
            found.add(("chain", first[2], second[2]))
        else:
            shape = "parallel" if len(ends) == 2 else "fork" if first[0] == second[0] else "join"
            found.add((shape, min(first[2], second[2]), max(first[2], second[2])))
    return found


def motifs(case: Case) -> set[Motif]:
    """The same for any program. A node has an edge from each computed operand, or else from its first one."""
    number = {name: index for index, name in enumerate(case.tensors)}
    edges = []
    for end, node in enumerate(case.program.nodes, len(number)):
        operands = [name.partition("[")[0] for name in node.inputs.values()]
        computed: Iterable[str] = [name for name in operands if name not in case.tensors] or operands[:1]
        edges += [(number[name], end, node.operator) for name in dict.fromkeys(computed)]
        number[node.output] = end
    return combinations(edges)
