"""The miner against enumeration of every connected set of edges."""

import itertools
from collections import defaultdict

from hypothesis import Phase, given, seed
from hypothesis import strategies as st

from pytest_craft.sources.subgraphs.gspan import Graph, frequent
from pytest_craft.strategies.search import explicit_settings


def canonical(labels, edges):
    """The least form over all numberings of the nodes that put the labels in order."""
    nodes = {node for edge in edges for node in edge[:2]}
    groups = [[node for node in nodes if labels[node] == label] for label in sorted({labels[node] for node in nodes})]
    orders = (sum(parts, ()) for parts in itertools.product(*map(itertools.permutations, groups)))
    return min(
        (tuple(labels[node] for node in order), tuple(sorted((order.index(a), order.index(b), c) for a, b, c in edges)))
        for order in orders
    )


def is_connected(edges):
    reached = set(edges[0][:2])
    for _ in edges:
        reached |= {node for edge in edges if reached & set(edge[:2]) for node in edge[:2]}
    return all(edge[0] in reached for edge in edges)


def enumerated(graphs, support, most_nodes):
    places = defaultdict(set)
    for number, graph in enumerate(graphs):
        for count in range(1, len(graph.edges) + 1):
            for edges in itertools.combinations(graph.edges, count):
                if len({node for edge in edges for node in edge[:2]}) <= most_nodes and is_connected(edges):
                    places[canonical(graph.labels, edges)].add((number, frozenset(edges)))
    return {form: found for form, found in places.items() if len({number for number, _ in found}) >= support}


def mined(graphs, support, most_nodes):
    places = {}
    for pattern in frequent(graphs, support, most_nodes):
        form = canonical(pattern.graph.labels, pattern.graph.edges)
        assert form not in places, "a pattern came twice"
        places[form] = {
            (number, frozenset((nodes[a], nodes[b], label) for a, b, label in pattern.graph.edges))
            for number, embeddings in pattern.embeddings.items()
            for nodes in embeddings
        }
    return places


@st.composite
def families(draw):
    """Variations on one graph, so that large patterns are shared. Cycles and parallel edges are included."""
    size = draw(st.integers(2, 8))
    label, position = st.sampled_from(draw(st.sampled_from(["ab", "abc"]))), st.sampled_from("xy")
    labels = draw(st.lists(label, min_size=size, max_size=size))
    node = st.integers(0, size - 1)
    edge = st.tuples(node, node, position).filter(lambda each: each[0] != each[1])
    tree = [(*draw(st.permutations([draw(st.integers(0, end - 1)), end])), draw(position)) for end in range(1, size)]
    shared = tree + draw(st.lists(edge, max_size=2))
    graphs = []
    for _ in range(draw(st.integers(1, 3))):
        edges = set(shared) - draw(st.sets(st.sampled_from(shared), max_size=1)) | draw(st.sets(edge, max_size=1))
        order = draw(st.permutations(range(size)))
        renamed = sorted((order.index(a), order.index(b), name) for a, b, name in edges)
        graphs.append(Graph(tuple(labels[each] for each in order), tuple(renamed)))
    return graphs


@seed(0)
@explicit_settings(200, Phase.generate, Phase.shrink)
@given(families(), st.data())
def test_the_miner_finds_the_patterns_and_places_that_enumeration_finds(graphs, data):
    support, most_nodes = data.draw(st.integers(1, len(graphs))), data.draw(st.sampled_from([7, 7, 5, 4, 3, 2]))
    assert mined(graphs, support, most_nodes) == enumerated(graphs, support, most_nodes)


def test_a_graph_of_one_label_with_many_symmetries():
    edges = tuple((a, b, "x") for a, b in itertools.combinations(range(5), 2))
    graphs = [Graph(("a",) * 5, edges)]
    assert mined(graphs, 1, 5) == enumerated(graphs, 1, 5)


def test_support_counts_graphs_and_not_occurrences():
    chain = Graph(("a",) * 6, tuple((n, n + 1, "x") for n in range(5)))
    assert list(frequent([chain, Graph(("a", "b"), ((0, 1, "x"),))], 2, 7)) == []


def test_direction_and_argument_position_tell_patterns_apart():
    graphs = [Graph(("a", "b"), (edge,)) for edge in [(0, 1, "x"), (1, 0, "x"), (0, 1, "y")]]
    assert len(list(frequent(graphs, 1, 7))) == 3
    assert list(frequent(graphs, 2, 7)) == []
