"""A model as a graph whose vertices are tensors and whose edges are operators, and the edits that keep it whole.

Edges run from a lower vertex to a higher one. Vertex 0 is the only source and the last vertex the only sink.
"""

from __future__ import annotations

from collections.abc import Iterable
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
    edges = sorted(edges, key=lambda edge: (edge.end, edge.start))
    number = {vertex: index for index, vertex in enumerate(sorted({v for edge in edges for v in edge[:2]}))}
    return tuple(Edge(number[start], number[end], kind, variant) for start, end, kind, variant in edges)


def vertices(graph: Graph) -> int:
    return graph[-1].end + 1


def remove(graph: Graph, index: int) -> Graph:
    """The graph without an edge. Where that would leave a second source or sink, its two ends become one vertex."""
    start, end = graph[index][:2]
    rest = graph[:index] + graph[index + 1 :]
    if all(edge.end != end for edge in rest):
        return ordered(edge._replace(start=start) if edge.start == end else edge for edge in rest)
    if all(edge.start != start for edge in rest):
        return ordered(edge._replace(end=end) if edge.end == start else edge for edge in rest)
    return rest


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
