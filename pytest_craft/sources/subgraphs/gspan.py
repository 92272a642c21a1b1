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
        if step.forward:
            start, end = -step.place, len(labels)
            labels = (*labels, step.label)
            path = (*path[: path.index(start) + 1], end)
        else:
            start, end = path[-1], step.place
        arcs = self.arcs | {(start, end, step.arc), (end, start, step.arc ^ 1)}
        return _Code(labels, (*self.steps, step), path, arcs)


def _extensions(
    code: _Code, embeddings: Iterable[Embedding], adjacency: _Adjacency, forward: bool = True
) -> dict[_Step, list[Embedding]]:
    found: dict[tuple[bool, int, int, int], list[Embedding]] = defaultdict(list)
    newest, least = code.path[-1], code.labels[0]
    for nodes in embeddings:
        for neighbour, arc, _ in adjacency[nodes[newest]]:
            if neighbour not in nodes:
                continue
            end = nodes.index(neighbour)
            if end in code.path and (newest, end, arc) not in code.arcs:
                found[False, end, arc, 0].append(nodes)
        if not forward:
            continue
        for start in code.path:
            for neighbour, arc, label in adjacency[nodes[start]]:
                # A least spelling starts from the least label.
                if label >= least and neighbour not in nodes:
                    found[True, -start, arc, label].append((*nodes, neighbour))
    return {_Step(*step): grown for step, grown in found.items()}


def _nodes_labelled(labels: Sequence[int], wanted: int) -> list[Embedding]:
    """The embeddings of a pattern of one node."""
    return [(node,) for node, label in enumerate(labels) if label == wanted]


def _is_least(code: _Code) -> bool:
    """Whether a walk of the pattern itself that always takes the least step spells the same code."""
    adjacency: _Adjacency = [[] for _ in code.labels]
    for start, end, arc in code.arcs:
        adjacency[start].append((end, arc, code.labels[end]))
    walk = _Code(code.labels[:1])
    embeddings = _nodes_labelled(code.labels, code.labels[0])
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
        node_names: set[str] = set()
        edge_names: set[str] = set()
        for graph in graphs:
            node_names.update(graph.labels)
            for _, _, label in graph.edges:
                edge_names.add(label)
        self.node_names = sorted(node_names)
        self.edge_names = sorted(edge_names)
        node_number = {name: number for number, name in enumerate(self.node_names)}
        #: For each node: the number of its label, and that of its graph.
        self.labels: list[int] = []
        self.owner: list[int] = []
        #: For each graph, the number of its first node.
        self.offsets: list[int] = []
        self.adjacency: _Adjacency = []
        for number, graph in enumerate(graphs):
            self.offsets.append(len(self.labels))
            for label in graph.labels:
                self.labels.append(node_number[label])
                self.owner.append(number)
                self.adjacency.append([])
        self._add_frequent_edges(graphs)

    def _add_frequent_edges(self, graphs: Sequence[Graph]) -> None:
        """No frequent pattern holds an edge of a kind that is itself rare."""
        kinds = defaultdict(list)
        for graph, offset in zip(graphs, self.offsets, strict=True):
            for start, end, label in dict.fromkeys(graph.edges):
                kinds[graph.labels[start], label, graph.labels[end]].append((offset + start, offset + end))
        for (_, label, _), edges in kinds.items():
            if not self.is_frequent(edges):
                continue
            arc = 2 * self.edge_names.index(label)
            for start, end in edges:
                self.adjacency[start].append((end, arc, self.labels[end]))
                self.adjacency[end].append((start, arc + 1, self.labels[start]))

    def is_frequent(self, embeddings: Sequence[Embedding]) -> bool:
        return len({self.owner[nodes[0]] for nodes in embeddings}) >= self.support

    def grow(self, code: _Code, embeddings: list[Embedding]) -> Iterator[Pattern]:
        options = _extensions(code, embeddings, self.adjacency, len(code.labels) < self.most_nodes)
        for step in sorted(options):
            grown = options.pop(step)
            if not self.is_frequent(grown):
                continue
            child = code.grown(step)
            if _is_least(child):
                yield self.pattern(child, grown)
                yield from self.grow(child, grown)

    def pattern(self, code: _Code, embeddings: list[Embedding]) -> Pattern:
        edges = sorted((start, end, self.edge_names[arc // 2]) for start, end, arc in code.arcs if not arc % 2)
        by_graph = defaultdict(list)
        for nodes in embeddings:
            owner = self.owner[nodes[0]]
            offset = self.offsets[owner]
            by_graph[owner].append(tuple([node - offset for node in nodes]))
        labels = tuple(self.node_names[label] for label in code.labels)
        return Pattern(Graph(labels, tuple(edges)), dict(by_graph))


def frequent(graphs: Sequence[Graph], support: int, most_nodes: int) -> Iterator[Pattern]:
    """Every connected pattern of 2 to `most_nodes` nodes that at least `support` of the graphs hold, each once."""
    miner = _Miner(graphs, support, most_nodes)
    for label in range(len(miner.node_names)):
        yield from miner.grow(_Code((label,)), _nodes_labelled(miner.labels, label))
