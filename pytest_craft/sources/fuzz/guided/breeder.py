"""Makes and mutates graphs whose programs have the wanted number of nodes and run on both sides of a pair."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs import evaluate
from pytest_craft.errors import UsageError
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.target import Pair
from pytest_craft.sources.fuzz.guided import genome
from pytest_craft.sources.fuzz.guided.builder import DTYPE, Builder, Shape, UnfitError, Value
from pytest_craft.sources.fuzz.guided.coverage import Coverage
from pytest_craft.sources.fuzz.guided.data import Data
from pytest_craft.sources.fuzz.guided.genome import Edge, Graph
from pytest_craft.sources.fuzz.guided.kinds import IDENTITY, KINDS
from pytest_craft.sources.fuzz.guided.lowering import GLUE, UnfitEdgeError, lower
from pytest_craft.sources.fuzz.guided.population import Roulette

Supports = Callable[[Node, Mapping[str, Tensor]], bool]

INPUT = "x"
#: As published, where "none" is one of 18 operators and is held at their mean weight.
DELETION_SHARE = 1 / 18
#: The chance of a kind with a binding that takes many milliseconds, beside that of any other.
SLOW_SHARE = 0.1
_VARIANTS = 1 << 52
_PROBES = 6
_PROBE_SHAPE = (2, 4, 6, 6)
_TRIES = 100


class Model(NamedTuple):
    graph: Graph
    shape: Shape
    builder: Builder
    #: The kind that a mutation placed, if any.
    placed: str = ""

    @property
    def cost(self) -> float:
        """Millions of multiplications, with each call counted as a thousand. It stands in for the time."""
        total = 0
        for node in self.builder.nodes:
            shapes = {param: self.builder.values[name].shape for param, name in node.inputs.items()}
            depth = (
                math.prod(shapes["weight"][1:]) if "weight" in shapes else shapes.get("b", shapes.get("k", (1,)))[-1]
            )
            total += 1000 + depth * math.prod(self.builder.values[node.output].shape)
        return total / 1e6


class Breeder:
    def __init__(self, operators: Mapping[str, Operator], pair: Pair, supports: Supports, data: Data, nodes: int):
        self.pair, self.data, self.nodes = pair, data, nodes
        frameworks = {side.framework for side in pair.sides}
        self.operators = {name: op for name, op in operators.items() if frameworks <= op.bindings.keys()}
        self._conditional = {
            name for name, op in self.operators.items() if any(op.bindings[each].when for each in frameworks)
        }
        if missing := [name for name in (*GLUE, IDENTITY) if name not in self.operators]:
            raise UsageError(
                f"guided models are joined with {', '.join(missing)}, which the mappings lack for {pair.name}. "
                "Add --craft-mappings=builtin before your own"
            )
        shares = {kind: self._share(kind, supports) for kind in KINDS}
        self.roulette = Roulette({kind: share for kind, share in shares.items() if share} or {IDENTITY: 1.0})
        #: If set, a new edge tends to be of a kind that has not yet stood beside its neighbours.
        self.coverage: Coverage | None = None

    def _builder(self, shape: Shape) -> Builder:
        return Builder(self.operators, self._declares, Value(INPUT, shape, self.data.span))

    def _declares(self, node: Node, builder: Builder) -> bool:
        if node.operator not in self._conditional:
            return True
        args: dict[str, Any] = dict(node.options)
        for param, name in node.inputs.items():
            args[param] = builder.tensors.get(name) or Tensor(DTYPE, np.ones(builder.values[name].shape, DTYPE))
        return evaluate.usable(self.operators[node.operator], self.pair, args)

    def _share(self, kind: str, supports: Supports) -> float:
        """Nothing unless both sides have a kernel for every node of the kind."""
        rng = np.random.default_rng(0)
        for _ in range(_PROBES):
            builder = Builder(self.operators, self._declares, Value(INPUT, _PROBE_SHAPE, Data("").span))
            builder.variant = int(rng.integers(_VARIANTS))
            try:
                KINDS[kind](builder, builder.input)
            except UnfitError:
                continue
            tensors = {INPUT: Tensor(DTYPE, Data("").draw(_PROBE_SHAPE, rng)), **builder.tensors}
            values = tensors | evaluate.run(Case(Program(tuple(builder.nodes)), tensors), self.operators)
            if not all(supports(node, values) for node in builder.nodes):
                return 0.0
            bindings = [
                self.operators[n.operator].bindings[s.framework] for n in builder.nodes for s in self.pair.sides
            ]
            return SLOW_SHARE if any(binding.slow for binding in bindings) else 1.0
        return 0.0

    def _draw(self, rng: np.random.Generator) -> tuple[str, int]:
        return self.roulette.draw(rng), int(rng.integers(_VARIANTS))

    def _edge(self, start: int, end: int, others: Iterable[Edge], rng: np.random.Generator) -> Edge:
        factors = self.coverage.novelty(start, end, others) if self.coverage else None
        return Edge(start, end, self.roulette.draw(rng, factors), int(rng.integers(_VARIANTS)))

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
        start, end = graph[index][:2] if rng.random() < 0.5 else _pair(genome.vertices(graph), rng)
        old = next((edge for edge in graph if edge[:2] == (start, end)), None)
        new = self._edge(start, end, (edge for edge in graph if edge is not old), rng)
        while old and new.kind == old.kind and len(self.roulette.kinds) > 1:
            new = Edge(start, end, *self._draw(rng))
        model = self._fit(genome.ordered([*(e for e in graph if e is not old), new]), shape, rng, new.variant)
        return model._replace(placed=new.kind if any(e[2:] == new[2:] for e in model.graph) else "")

    def _fit(self, graph: Graph, shape: Shape, rng: np.random.Generator, keep: int = -1) -> Model:
        """Edit until the program has the wanted number of nodes. The edge with the variant `keep` goes last."""
        model = None
        for _ in range(_TRIES + self.nodes):
            try:
                model = Model(graph, shape, lower(graph, lambda: self._builder(shape)))
            except UnfitEdgeError as unfit:
                graph = self._redrawn(graph, unfit.index, rng)
                continue
            if not (excess := len(model.builder.nodes) - self.nodes):
                break
            for _ in range(max(1, abs(excess) // 2)):
                index = int(rng.integers(len(graph)))
                if excess < 0:
                    graph = genome.extend(graph, index, *self._draw(rng))
                elif len(graph) == 1:
                    graph = self._redrawn(graph, 0, rng)
                else:
                    graph = genome.remove(graph, index if graph[index].variant != keep else (index + 1) % len(graph))
        if model is None:
            raise UsageError(f"the mappings give {self.pair.name} too few operators to build a model from")
        return model

    def _redrawn(self, graph: Graph, index: int, rng: np.random.Generator) -> Graph:
        return (*graph[:index], Edge(*graph[index][:2], *self._draw(rng)), *graph[index + 1 :])

    def case(self, model: Model, rng: np.random.Generator, gradients: bool) -> Case:
        """The model with a new input."""
        tensors = {INPUT: Tensor(DTYPE, self.data.draw(model.shape, rng)), **model.builder.tensors}
        nodes = tuple(model.builder.nodes)
        if not gradients:
            return Case(Program(nodes), tensors)
        fixed = {
            name
            for node in nodes
            for param, name in node.inputs.items()
            if not self.operators[node.operator].params[param].grad
        }
        wrt = tuple(name for name, tensor in tensors.items() if tensor.dtype == DTYPE and name not in fixed)
        return Case(Program(nodes), tensors, wrt)


def _pair(count: int, rng: np.random.Generator) -> tuple[int, int]:
    first, second = int(rng.integers(count)), int(rng.integers(count - 1))
    return (first, second + 1) if second >= first else (second, first)
