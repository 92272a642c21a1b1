"""A model as a graph whose vertices are tensors and whose edges are operators, and the edits that keep it whole.

Edges run from a lower vertex to a higher one. Vertex 0 is the only source and the last vertex the only sink.
"""

from __future__ import annotations

from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple


class Edge(NamedTuple):
    start: int
    end: int
    kind: str
    #: Decides the edge's options and weights, which a child therefore inherits.
    variant: int


Graph = tuple[Edge, ...]


def ordered(edges: Iterable[Edge]) -> Graph:
    """In execution order, with the vertices numbered from 0 without a gap."""
    edges = sorted(edges, key=attrgetter("end", "start"))
    used: set[int] = set()
    for edge in edges:
        used.update((edge.start, edge.end))
    number = {vertex: index for index, vertex in enumerate(sorted(used))}
    return tuple(Edge(number[start], number[end], kind, variant) for start, end, kind, variant in edges)


def between(graph: Graph, start: int, end: int) -> Edge | None:
    """The first edge from one vertex to another."""
    for edge in graph:
        if edge.start == start and edge.end == end:
            return edge
    return None


def vertices(graph: Graph) -> int:
    return graph[-1].end + 1


def remove(graph: Graph, index: int) -> Graph:
    """The graph without an edge. Where that would leave a second source or sink, its two ends become one vertex."""
    start, end = graph[index][:2]
    rest = graph[:index] + graph[index + 1 :]
    still_entered = False
    still_left = False
    for edge in rest:
        still_entered = still_entered or edge.end == end
        still_left = still_left or edge.start == start
    if still_entered and still_left:
        return rest
    merged = []
    for edge in rest:
        if not still_entered and edge.start == end:
            edge = edge._replace(start=start)
        elif still_entered and edge.end == start:
            edge = edge._replace(end=end)
        merged.append(edge)
    return ordered(merged)


def extend(graph: Graph, index: int, kind: str, variant: int) -> Graph:
    """The graph with a new vertex at the end of an edge, and a new operator from there to where that edge led."""
    spread = [edge._replace(start=2 * edge.start, end=2 * edge.end) for edge in graph]
    end = spread[index].end
    spread[index] = spread[index]._replace(end=end - 1)
    return ordered([*spread, Edge(end - 1, end, kind, variant)])


def longest_path(graph: Graph) -> int:
    depth = [0] * vertices(graph)
    for edge in graph:
        depth[edge.end] = max(depth[edge.end], depth[edge.start] + 1)
    return depth[-1]


def text(graph: Graph) -> str:
    return "  ".join(f"from:{edge.start} to:{edge.end} operator:{edge.kind}" for edge in graph)
