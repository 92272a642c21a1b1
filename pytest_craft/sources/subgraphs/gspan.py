"""gSpan for directed graphs with labelled nodes and edges. Two nodes may be joined by several edges.

A pattern is spelled as the steps of a depth-first walk, and grows only from the path to its newest node. Of a
pattern's many spellings only the least is grown, so each pattern is met once.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

#: The producer, the consumer, and the label.
Edge = tuple[int, int, str]
#: The node of the graph that each node of a pattern falls on.
Embedding = tuple[int, ...]
#: For each node: its neighbour, the arc and the neighbour's label. An arc is twice the edge's label, plus 1 upstream.
_Adjacency = list[list[tuple[int, int, int]]]


@dataclass(frozen=True)
class Graph:
    labels: tuple[str, ...]
    edges: tuple[Edge, ...]


@dataclass(frozen=True)
class Pattern:
    graph: Graph
    #: The number of each graph that holds it -> every embedding there.
    embeddings: dict[int, list[Embedding]]


class _Step(NamedTuple):
    """Steps sort as gSpan needs: those that close a cycle first, then those that start deepest."""

    forward: bool
    #: The node to which a closing step returns, or minus the node from which a forward step starts.
    place: int
    arc: int
    label: int


@dataclass(frozen=True)
class _Code:
    labels: tuple[int, ...]
    steps: tuple[_Step, ...] = ()
    #: From the first node to the newest.
    path: tuple[int, ...] = (0,)
    #: Each edge from both of its ends.
    arcs: frozenset[tuple[int, int, int]] = frozenset()

    def grown(self, step: _Step) -> _Code:
        labels, path = self.labels, self.path
        start, end = (-step.place, len(labels)) if step.forward else (path[-1], step.place)
        if step.forward:
            labels, path = (*labels, step.label), (*path[: path.index(start) + 1], end)
        arcs = self.arcs | {(start, end, step.arc), (end, start, step.arc ^ 1)}
        return _Code(labels, (*self.steps, step), path, arcs)


def _extensions(
    code: _Code, embeddings: Iterable[Embedding], adjacency: _Adjacency, forward: bool = True
) -> dict[_Step, list[Embedding]]:
    found: dict[tuple[bool, int, int, int], list[Embedding]] = defaultdict(list)
    newest, least = code.path[-1], code.labels[0]
    for nodes in embeddings:
        for neighbour, arc, _ in adjacency[nodes[newest]]:
            end = nodes.index(neighbour) if neighbour in nodes else -1
            if end in code.path and (newest, end, arc) not in code.arcs:
                found[False, end, arc, 0].append(nodes)
        for start in code.path if forward else ():
            for neighbour, arc, label in adjacency[nodes[start]]:
                # A least spelling starts from the least label.
                if label >= least and neighbour not in nodes:
                    found[True, -start, arc, label].append((*nodes, neighbour))
    return {_Step(*step): grown for step, grown in found.items()}


def _is_least(code: _Code) -> bool:
    """Whether a walk of the pattern itself that always takes the least step spells the same code."""
    adjacency: _Adjacency = [[] for _ in code.labels]
    for start, end, arc in code.arcs:
        adjacency[start].append((end, arc, code.labels[end]))
    walk = _Code(code.labels[:1])
    embeddings: list[Embedding] = [(node,) for node, label in enumerate(code.labels) if label == code.labels[0]]
    for step in code.steps:
        options = _extensions(walk, embeddings, adjacency)
        if min(options) != step:
            return False
        walk, embeddings = walk.grown(step), options[step]
    return True


class _Miner:
    """Holds all of the graphs as one, so that an embedding is a plain tuple."""

    def __init__(self, graphs: Sequence[Graph], support: int, most_nodes: int) -> None:
        self.support, self.most_nodes = support, most_nodes
        self.node_names = sorted({label for graph in graphs for label in graph.labels})
        self.edge_names = sorted({label for graph in graphs for _, _, label in graph.edges})
        node_number = {name: number for number, name in enumerate(self.node_names)}
        self.labels = [node_number[label] for graph in graphs for label in graph.labels]
        self.owner = [number for number, graph in enumerate(graphs) for _ in graph.labels]
        self.offsets = [sum(len(graph.labels) for graph in graphs[:number]) for number in range(len(graphs))]
        self.adjacency: _Adjacency = [[] for _ in self.labels]
        kinds = defaultdict(list)
        for graph, offset in zip(graphs, self.offsets, strict=True):
            for start, end, label in dict.fromkeys(graph.edges):
                kinds[graph.labels[start], label, graph.labels[end]].append((offset + start, offset + end))
        for (_, label, _), edges in kinds.items():
            arc = 2 * self.edge_names.index(label)
            for start, end in edges if self.is_frequent(edges) else ():
                self.adjacency[start].append((end, arc, self.labels[end]))
                self.adjacency[end].append((start, arc + 1, self.labels[start]))

    def is_frequent(self, embeddings: Sequence[Embedding]) -> bool:
        return len({self.owner[nodes[0]] for nodes in embeddings}) >= self.support

    def grow(self, code: _Code, embeddings: list[Embedding]) -> Iterator[Pattern]:
        options = _extensions(code, embeddings, self.adjacency, len(code.labels) < self.most_nodes)
        for step in sorted(options):
            grown = options.pop(step)
            if self.is_frequent(grown) and _is_least(child := code.grown(step)):
                yield self.pattern(child, grown)
                yield from self.grow(child, grown)

    def pattern(self, code: _Code, embeddings: list[Embedding]) -> Pattern:
        edges = sorted((start, end, self.edge_names[arc // 2]) for start, end, arc in code.arcs if not arc % 2)
        by_graph = defaultdict(list)
        for nodes in embeddings:
            offset = self.offsets[owner := self.owner[nodes[0]]]
            by_graph[owner].append(tuple([node - offset for node in nodes]))
        return Pattern(Graph(tuple(self.node_names[label] for label in code.labels), tuple(edges)), dict(by_graph))


def frequent(graphs: Sequence[Graph], support: int, most_nodes: int) -> Iterator[Pattern]:
    """Every connected pattern of 2 to `most_nodes` nodes that at least `support` of the graphs hold, each once."""
    miner = _Miner(graphs, support, most_nodes)
    for label in range(len(miner.node_names)):
        yield from miner.grow(_Code((label,)), [(node,) for node, each in enumerate(miner.labels) if each == label])
