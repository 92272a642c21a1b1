"""From traces to a corpus."""

from __future__ import annotations

import hashlib
import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass

from pytest_craft.catalog.schema import Operator
from pytest_craft.errors import UsageError
from pytest_craft.program import codec
from pytest_craft.sources.subgraphs import gspan
from pytest_craft.sources.subgraphs.corpus import CallRow, Corpus, Model, Place, SubgraphRow, ValueRow
from pytest_craft.sources.subgraphs.ranking import ranked, weight
from pytest_craft.sources.subgraphs.scaling import Scaling
from pytest_craft.strategies.values import seeded
from pytest_craft.tracing.trace import Features, Trace

DEFAULT_SUPPORT = 5
MOST_NODES = 7
#: A mask feeds every layer of a model, and n like consumers have n! embeddings. Three is query, key and value.
MOST_LIKE_CONSUMERS = 3
#: Each from another model.
OCCURRENCES = 4
#: A low support on large models can give millions, and they are held in memory.
MAX_SUBGRAPHS = 200_000
#: An occurrence whose smallest case has more elements than this is not kept.
MAX_ELEMENTS = 1 << 20
_DIGITS = 4


@dataclass(frozen=True)
class Mined:
    corpus: Corpus
    #: Frequent subgraphs that were left out because no occurrence could be made small enough to test.
    too_large: int


def model_of(trace: Trace) -> Model:
    numbers: dict[str, int] = {}
    values: list[ValueRow] = []

    def number(name: str, features: Features) -> int:
        if name not in numbers:
            numbers[name] = len(values)
            values.append(_row(features))
        return numbers[name]

    calls: list[CallRow] = []
    for node, record in zip(trace.nodes, trace.records, strict=True):
        inputs = {param: number(name, record.arguments[param]) for param, name in node.inputs.items()}
        names = [node.output]
        if len(record.outputs) > 1:
            names = [f"{node.output}[{position}]" for position in range(len(record.outputs))]
        outputs = tuple(map(number, names, record.outputs))
        calls.append((node.operator, inputs, codec.encode_args(node.options), outputs, node.scope))
    return Model(name=trace.name, facts=dict(trace.facts), values=values, calls=calls)


def _row(features: Features) -> ValueRow:
    dtype, shape, *figures = astuple(features)
    low, high, mean, deviation, sparsity = (float(f"{figure:.{_DIGITS}g}") for figure in figures)
    # Constants and the bounds of indices are meant exactly, and the largest float must not round up to infinity.
    if features.min == features.max or "float" not in dtype or not -1e4 < low <= high < 1e4:
        low, high = features.min, features.max
    return dtype, shape, low, high, mean, deviation, sparsity


def _edges(calls: Sequence[CallRow]) -> Iterator[gspan.Edge]:
    """An edge's label is the parameter that takes the value, after the number of the output if there are several."""
    producers: dict[int, tuple[int, str]] = {}
    for start, (_, _, _, outputs, _) in enumerate(calls):
        for position, value in enumerate(outputs):
            prefix = f"{position}:" if len(outputs) > 1 else ""
            producers[value] = (start, prefix)
    for end, (_, inputs, _, _, _) in enumerate(calls):
        for param, value in inputs.items():
            if value in producers:
                start, prefix = producers[value]
                yield start, end, prefix + param


def graph_of(calls: Sequence[CallRow]) -> gspan.Graph:
    labels = tuple(call[0] for call in calls)
    seen: Counter[tuple[int, str, str]] = Counter()
    edges = []
    for start, end, label in _edges(calls):
        seen[start, labels[end], label] += 1
        if seen[start, labels[end], label] <= MOST_LIKE_CONSUMERS:
            edges.append((start, end, label))
    return gspan.Graph(labels, tuple(edges))


def name_of(graph: gspan.Graph) -> str:
    """The operators in an order in which they can run, and a digest of the wiring. No corpus has a say in either."""
    waiting: Counter[int] = Counter()
    consumers = defaultdict(list)
    for start, end, _ in graph.edges:
        waiting[end] += 1
        consumers[start].append(end)
    ready = [node for node in range(len(graph.labels)) if not waiting[node]]
    words = []
    while ready:
        node = heapq.heappop(ready)
        words.append(graph.labels[node])
        for end in consumers[node]:
            waiting[end] -= 1
            if not waiting[end]:
                heapq.heappush(ready, end)
    digest = hashlib.blake2b(repr((graph.labels, graph.edges)).encode(), digest_size=3).hexdigest()
    return "-".join([*words, digest])


def _producers(model: Model) -> list[list[int]]:
    """For each call, the call at the start of each edge into it."""
    producers: list[list[int]] = [[] for _ in model.calls]
    for start, end, _ in _edges(model.calls):
        producers[end].append(start)
    return producers


def _edges_among(nodes: gspan.Embedding, producers: Sequence[Sequence[int]]) -> int:
    count = 0
    for end in nodes:
        for start in producers[end]:
            count += start in nodes
    return count


class _Sampler:
    """Picks the occurrences that stand for a pattern."""

    def __init__(self, models: Sequence[Model], operators: Mapping[str, Operator]) -> None:
        self.models, self.operators = models, operators
        self.producers = list(map(_producers, models))

    def places(self, pattern: gspan.Pattern, name: str) -> list[Place]:
        """One for each model in which the pattern's nodes have no edge between them but the pattern's.

        Elsewhere they are an occurrence of the pattern that has those edges too. Pretrained models come first.
        """
        rng = seeded(name)
        found = []
        for model, embeddings in sorted(pattern.embeddings.items()):
            first = int(rng.integers(len(embeddings)))
            for nodes in embeddings[first:] + embeddings[:first]:
                if _edges_among(nodes, self.producers[model]) == len(pattern.graph.edges):
                    found.append((model, *sorted(nodes)))
                    break

        def priority(place: Place) -> tuple[bool, float]:
            is_untrained = self.models[place[0]].facts.get("weights") == "random"
            return is_untrained, rng.random()

        return sorted(found, key=priority)

    def affordable(self, places: Sequence[Place]) -> tuple[Place, ...]:
        kept: list[Place] = []
        for place in places:
            scaling = Scaling(self.models[place[0]].occurrence(place[1:]), self.operators)
            if scaling.elements(scaling.sizes.solve({})) <= MAX_ELEMENTS:
                kept.append(place)
            if len(kept) == OCCURRENCES:
                break
        return tuple(kept)


def mine(
    traces: Sequence[Trace],
    operators: Mapping[str, Operator],
    support: int = DEFAULT_SUPPORT,
    most_nodes: int = MOST_NODES,
    progress: Callable[[int], None] = lambda found: None,
) -> Mined:
    for trace in traces:
        unknown = {node.operator for node in trace.nodes} - operators.keys()
        if unknown:
            raise UsageError(f'{trace.name} uses the operator "{min(unknown)}". Give its mapping with --mappings')
    models = list(map(model_of, traces))
    sampler = _Sampler(models, operators)
    rows: list[SubgraphRow] = []
    graphs = []
    weights = []
    too_large = 0
    for pattern in gspan.frequent([graph_of(model.calls) for model in models], support, most_nodes):
        name = name_of(pattern.graph)
        places = sampler.places(pattern, name)
        if len(places) < support:
            continue
        kept = sampler.affordable(places)
        if not kept:
            too_large += 1
            continue
        first = models[kept[0][0]].occurrence(kept[0][1:])
        rows.append((name, len(places), kept))
        graphs.append(pattern.graph)
        weights.append(weight(len(places), first, operators))
        progress(len(rows))
        if len(rows) > MAX_SUBGRAPHS:
            raise UsageError(f"there are over {MAX_SUBGRAPHS:,} subgraphs. Raise --support or lower --nodes")
    subgraphs = [rows[number] for number in ranked(graphs, weights)]
    return Mined(Corpus(support=support, models=models, subgraphs=subgraphs), too_large)
