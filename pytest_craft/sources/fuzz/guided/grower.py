"""Grows a model edge by edge. Each edge is the best of some random candidates, or with no predictor the first."""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from pytest_craft.errors import UsageError
from pytest_craft.sources.fuzz.guided.breeder import VARIANTS, Breeder, Model
from pytest_craft.sources.fuzz.guided.genome import Edge, Graph, between
from pytest_craft.sources.fuzz.guided.lowering import adapt, join
from pytest_craft.sources.fuzz.guided.network import DTYPE, Estimate, Network
from pytest_craft.sources.fuzz.prediction import Chosen, Predictor
from pytest_craft.sources.fuzz.traits import Traits, traits_of
from pytest_craft.sources.graph.call import InvalidCallError, Shape

#: The candidates for each edge.
CANDIDATES = 40
#: The candidates for a model's input, and the first edges by which each of them is judged.
INPUTS, TRIAL_EDGES = 8, 20
#: Of the edges, those that come from an earlier vertex, as in a founder.
BRANCH_SHARE = 1 / 8
#: For a compiler. Half precision has no gradients here, since the oracle cannot judge those of a whole program.
_DTYPES = ("float32", "float32", "float64", "float16", "bfloat16")
_GRADIENT_DTYPES = ("float32", "float64")
_VIEWS = ("", "", "channels_last", "transposed", "stepped", "rows")
_CHANNELS = (1, 2, 3, 4, 4, 16, 17)
_WIDTHS = (3, 5, 7, 8, 12, 16, 19, 32, 37, 67)
_MOST_ELEMENTS = 8192
_TRIES = 200


class Input(NamedTuple):
    shape: Shape
    dtype: str
    view: str
    gradients: bool


class Growth(NamedTuple):
    """A model so far."""

    network: Network
    graph: Graph
    #: The tensor of each vertex that an edge has left, and that of the last vertex.
    vertices: tuple[Estimate, ...]
    last: Estimate


class Grown(NamedTuple):
    model: Model
    input: Input
    #: By the output of each node. It is empty without a predictor.
    calls: dict[str, Chosen]


class Grower:
    def __init__(
        self, breeder: Breeder, predictor: Predictor | None, gradient_share: float, unsafe_backward: Collection[str]
    ) -> None:
        self.breeder, self.predictor = breeder, predictor
        self.gradient_share, self.unsafe_backward = gradient_share, unsafe_backward

    def grow(self, rng: np.random.Generator) -> Grown:
        given = self._best_input(rng)
        growth = self._begun(given)
        chosen: list[Chosen] = []
        while len(growth.network.results) < self.breeder.nodes:
            longer = self._best_edge(growth, given, rng)
            if longer is None:
                break
            if self.predictor:
                chosen += map(self.predictor.choose, self._added(growth, longer, given))
            growth = longer
        if not growth.graph:
            raise UsageError(f"the mappings give {self.breeder.pair.name} too few operators to build a model from")
        calls = {f"v{number}": each for number, each in enumerate(chosen)}
        return Grown(Model(growth.graph, given.shape, growth.network), given, calls)

    def _begun(self, given: Input) -> Growth:
        net = self.breeder.network(given.shape, given.dtype)
        return Growth(net, (), (), net.input)

    def _input(self, rng: np.random.Generator) -> Input:
        data = self.breeder.data
        shape, gradients = data.shape(rng), bool(rng.random() < self.gradient_share)
        if not self.breeder.is_wide:
            return Input(shape, DTYPE, "", gradients)
        if data.samples is None:
            shape = (shape[0], int(rng.choice(_CHANNELS)), shape[2], int(rng.choice(_WIDTHS)))
            if math.prod(shape) > _MOST_ELEMENTS:
                shape = (1, *shape[1:])
        dtype = str(rng.choice(_DTYPES))
        if dtype == "float16" and max(-data.span[0], data.span[1]) > np.finfo(dtype).max:
            dtype = DTYPE
        view = str(rng.choice(_VIEWS))
        if not all(side.spec.has_views for side in self.breeder.pair.sides):
            view = ""
        return Input(shape, dtype, view, gradients and dtype in _GRADIENT_DTYPES)

    def _best_input(self, rng: np.random.Generator) -> Input:
        """The one on which the better of some random edges, the same for all, score most."""
        if self.predictor is None:
            return self._input(rng)
        inputs = [self._input(rng) for _ in range(INPUTS)]
        edges = [self._edge((), rng) for _ in range(TRIAL_EDGES)]
        totals = []
        for given in inputs:
            start = self._begun(given)
            scores = []
            for edge in edges:
                longer = self._extended(start, edge, given)
                if longer:
                    scores.append(self.predictor.score(self._added(start, longer, given)))
            totals.append(sum(sorted(scores)[-TRIAL_EDGES // 5 :]))
        return inputs[int(np.argmax(totals))]

    def _edge(self, graph: Graph, rng: np.random.Generator) -> Edge:
        """To a new vertex from the last, or to the last from an earlier one."""
        last = graph[-1].end if graph else 0
        start, end = last, last + 1
        if last > 1 and rng.random() < BRANCH_SHARE:
            earlier = int(rng.integers(last - 1))
            if between(graph, earlier, last) is None:
                start, end = earlier, last
        return Edge(start, end, self.breeder.roulette.draw(rng), int(rng.integers(VARIANTS)))

    def _candidates(self, growth: Growth, given: Input, rng: np.random.Generator) -> Iterator[Growth]:
        for _ in range(_TRIES):
            longer = self._extended(growth, self._edge(growth.graph, rng), given)
            if longer:
                yield longer

    def _best_edge(self, growth: Growth, given: Input, rng: np.random.Generator) -> Growth | None:
        """Whether the pair has the kernels is asked last, and so only of few."""
        candidates = self._candidates(growth, given, rng)
        if self.predictor:
            scored = []
            for longer in itertools.islice(candidates, CANDIDATES):
                scored.append((self.predictor.score(self._added(growth, longer, given)), longer))
            scored.sort(key=lambda each: -each[0])
            candidates = iter([longer for _, longer in scored])
        for longer in candidates:
            if self.breeder.has_kernels(longer.graph[-1].kind, given.dtype):
                return longer
        return None

    def _extended(self, growth: Growth, edge: Edge, given: Input) -> Growth | None:
        """None if the edge does not fit there, or takes more nodes than are left."""
        net, vertices = growth.network.copy(), growth.vertices
        limit = self.breeder.nodes
        try:
            if edge.start == len(vertices):
                vertices += (adapt(net, growth.last),)
            if not growth.graph:  # Adapting a user's data may take all the nodes of a very small model.
                limit = max(limit, len(net.results) + 1)
            net.earlier, net.variant = vertices, edge.variant
            last = self.breeder.kinds[edge.kind](net, vertices[edge.start])
            if len(vertices) == len(growth.vertices):
                last = join(net, growth.last, last)
        except InvalidCallError:
            return None
        if len(net.results) > limit:
            return None
        if given.gradients and any(call.operator in self.unsafe_backward for call in net.results):
            return None
        return Growth(net, (*growth.graph, edge), vertices, last)

    def _added(self, growth: Growth, longer: Growth, given: Input) -> list[Traits]:
        """The traits of the calls that the last edge brought. Results mostly keep the layout of the model's input."""
        operators, net = self.breeder.operators, longer.network
        found = []
        for call, result in itertools.islice(net.results.items(), len(growth.network.results), None):
            producers = [operators[each.made_by] for each in call.operands.values() if each.made_by]
            found.append(traits_of(operators[call.operator], call, result, given.view, given.gradients, producers))
        return found
