"""Makes and mutates graphs whose programs have the wanted number of nodes and run on both sides of a pair."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs import evaluate
from pytest_craft.errors import UsageError
from pytest_craft.program.case import Case, Node
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.target import Pair
from pytest_craft.sources.fuzz.guided import genome
from pytest_craft.sources.fuzz.guided.compiler_kinds import COMPILER_KINDS
from pytest_craft.sources.fuzz.guided.coverage import Coverage
from pytest_craft.sources.fuzz.guided.data import Data
from pytest_craft.sources.fuzz.guided.genome import Edge, Graph
from pytest_craft.sources.fuzz.guided.kinds import IDENTITY, KINDS
from pytest_craft.sources.fuzz.guided.lowering import GLUE, UnfitEdgeError, lower
from pytest_craft.sources.fuzz.guided.network import DTYPE, NORMAL, Estimate, Network
from pytest_craft.sources.fuzz.guided.population import Roulette
from pytest_craft.sources.graph.call import Call, InvalidCallError, Shape

Supports = Callable[[Node, Mapping[str, Tensor]], bool]

#: As published, where "none" is one of 18 operators and is held at their mean weight.
DELETION_SHARE = 1 / 18
#: The chance of a kind with a binding that takes many milliseconds, beside that of any other.
SLOW_SHARE = 0.1
VARIANTS = 1 << 52
_PROBES = 6
_PROBE_SHAPE = (2, 4, 6, 6)
_TRIES = 100


class Model(NamedTuple):
    graph: Graph
    shape: Shape
    network: Network
    #: The kind that a mutation placed, if any.
    placed: str = ""

    @property
    def cost(self) -> float:
        """Millions of multiplications, with each call counted as a thousand. It stands in for the time."""
        total = 0
        for call, result in self.network.results.items():
            total += 1000 + _multiplications(call) * result.size
        return total / 1e6


def _multiplications(call: Call[Estimate]) -> int:
    """For one element of the result."""
    if "weight" in call.operands:
        return math.prod(call.operands["weight"].shape[1:])
    for param in ("b", "k"):
        if param in call.operands:
            return call.operands[param].shape[-1]
    return 1


class Breeder:
    def __init__(
        self,
        operators: Mapping[str, Operator],
        pair: Pair,
        supports: Supports,
        data: Data,
        nodes: int,
        is_wide: bool = False,
    ) -> None:
        """A wide one also has the kinds for compilers. Only a `Grower` makes models of those."""
        self.is_wide = is_wide
        self.kinds = KINDS | COMPILER_KINDS if is_wide else KINDS
        self._supports = supports
        self._has_kernels: dict[tuple[str, str], bool] = {}
        self.pair = pair
        self.data = data
        self.nodes = nodes
        self.operators: dict[str, Operator] = {}
        #: The operators with a binding that is declared for only some calls, and those with a slow one.
        self._conditional: set[str] = set()
        self._slow: set[str] = set()
        for name, op in operators.items():
            self._register(name, op)
        missing = [name for name in (*GLUE, IDENTITY) if name not in self.operators]
        if missing:
            raise UsageError(
                f"guided models are joined with {', '.join(missing)}, which the mappings lack for {pair.name}. "
                "Add --craft-mappings=builtin before your own"
            )
        shares = {}
        for kind in self.kinds:
            share = self._share(kind, DTYPE)
            if share:
                shares[kind] = share
        self.roulette = Roulette(shares or {IDENTITY: 1.0})
        #: If set, a new edge tends to be of a kind that has not yet stood beside its neighbours.
        self.coverage: Coverage | None = None

    def _register(self, name: str, op: Operator) -> None:
        if not all(map(op.has_binding, self.pair.sides)):
            return
        self.operators[name] = op
        for side in self.pair.sides:
            if op.binding(side).when:
                self._conditional.add(name)
            if op.binding(side).slow:
                self._slow.add(name)

    def _declares(self, call: Call[Estimate]) -> bool:
        if call.operator not in self._conditional:
            return True
        return evaluate.usable(self.operators[call.operator], self.pair, call.arguments)

    def network(self, shape: Shape, dtype: str = DTYPE) -> Network:
        return Network(self.operators, self._declares, shape, self.data.span, dtype)

    def has_kernels(self, kind: str, dtype: str) -> bool:
        """For a kind of the roulette, which has them in float32."""
        if dtype != DTYPE and (kind, dtype) not in self._has_kernels:
            self._has_kernels[kind, dtype] = bool(self._share(kind, dtype))
        return self._has_kernels.get((kind, dtype), True)

    def _share(self, kind: str, dtype: str) -> float:
        """Nothing unless both sides have a kernel for every node of the kind."""
        rng = np.random.default_rng(0)
        for _ in range(_PROBES):
            net = Network(self.operators, self._declares, _PROBE_SHAPE, NORMAL, dtype)
            net.variant = int(rng.integers(VARIANTS))
            try:
                self.kinds[kind](net, net.input)
            except InvalidCallError:
                continue
            case = net.case(Data("").draw(_PROBE_SHAPE, rng))
            values = evaluate.run(case, self.operators)
            share = 1.0
            for node in case.program.nodes:
                if not self._supports(node, values):
                    return 0.0
                if node.operator in self._slow:
                    share = SLOW_SHARE
            return share
        return 0.0

    def _draw(self, rng: np.random.Generator) -> tuple[str, int]:
        return self.roulette.draw(rng), int(rng.integers(VARIANTS))

    def _edge(self, start: int, end: int, others: Iterable[Edge], rng: np.random.Generator) -> Edge:
        factors = self.coverage.novelty(start, end, others) if self.coverage else None
        return Edge(start, end, self.roulette.draw(rng, factors), int(rng.integers(VARIANTS)))

    def identities(self, rng: np.random.Generator) -> Model:
        graph = tuple(Edge(vertex, vertex + 1, IDENTITY, 0) for vertex in range(self.nodes))
        return self._fit(graph, self.data.shape(rng), rng)

    def founder(self, rng: np.random.Generator) -> Model:
        """A chain of random operators, with a branch for about one node in eight."""
        branches = int(rng.binomial(self.nodes - 1, 1 / 8))
        length = max(1, round(0.8 * self.nodes) - 2 * branches)
        edges: list[Edge] = []
        for vertex in range(length):
            edges.append(self._edge(vertex, vertex + 1, edges[-1:], rng))
        for _ in range(branches):
            edges.append(self._edge(*_pair(length + 1, rng), edges, rng))
        return self._fit(genome.ordered(edges), self.data.shape(rng), rng)

    def child(self, graph: Graph, shape: Shape, rng: np.random.Generator) -> Model:
        """One edge is inserted, replaced or deleted. Others then come or go, to keep the number of nodes."""
        index = int(rng.integers(len(graph)))
        if rng.random() < DELETION_SHARE and len(graph) > 1:
            return self._fit(genome.remove(graph, index), shape, rng)
        # Most pairs of vertices have no edge, so that a uniform choice would seldom replace one.
        if rng.random() < 0.5:
            start, end = graph[index].start, graph[index].end
        else:
            start, end = _pair(genome.vertices(graph), rng)
        old = genome.between(graph, start, end)
        others = [edge for edge in graph if edge is not old]
        new = self._edge(start, end, others, rng)
        while old and new.kind == old.kind and len(self.roulette.kinds) > 1:
            new = Edge(start, end, *self._draw(rng))
        model = self._fit(genome.ordered([*others, new]), shape, rng, new.variant)
        for edge in model.graph:
            if edge.kind == new.kind and edge.variant == new.variant:
                return model._replace(placed=new.kind)
        return model

    def _fit(self, graph: Graph, shape: Shape, rng: np.random.Generator, keep: int = -1) -> Model:
        """Edit until the program has the wanted number of nodes. The edge with the variant `keep` goes last."""
        model = None
        for _ in range(_TRIES + self.nodes):
            net = self.network(shape)
            try:
                lower(graph, net)
            except UnfitEdgeError as unfit:
                graph = self._redrawn(graph, unfit.index, rng)
                continue
            model = Model(graph, shape, net)
            excess = len(net.results) - self.nodes
            if not excess:
                break
            for _ in range(max(1, abs(excess) // 2)):
                graph = self._resized(graph, excess < 0, keep, rng)
        if model is None:
            raise UsageError(f"the mappings give {self.pair.name} too few operators to build a model from")
        return model

    def _resized(self, graph: Graph, grow: bool, keep: int, rng: np.random.Generator) -> Graph:
        """The graph with one edge more or one fewer. Its only edge is drawn again instead of removed."""
        index = int(rng.integers(len(graph)))
        if grow:
            return genome.extend(graph, index, *self._draw(rng))
        if len(graph) == 1:
            return self._redrawn(graph, 0, rng)
        if graph[index].variant == keep:
            index = (index + 1) % len(graph)
        return genome.remove(graph, index)

    def _redrawn(self, graph: Graph, index: int, rng: np.random.Generator) -> Graph:
        return (*graph[:index], Edge(*graph[index][:2], *self._draw(rng)), *graph[index + 1 :])

    def case(self, model: Model, rng: np.random.Generator, gradients: bool) -> Case:
        """The model with a new input."""
        return model.network.case(self.data.draw(model.shape, rng), gradients)


def _pair(count: int, rng: np.random.Generator) -> tuple[int, int]:
    """Two different vertices, the lower first."""
    first = int(rng.integers(count))
    second = int(rng.integers(count - 1))
    if second >= first:
        return first, second + 1
    return second, first
