"""Carries the state of tensors through calls: their values, strides, gradient flow and dependence on the inputs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from pytest_craft.catalog.schema import Operator
from pytest_craft.program import dtypes
from pytest_craft.sources.fuzz.flow import layout
from pytest_craft.sources.fuzz.flow.edge import Edge
from pytest_craft.sources.fuzz.flow.graph import Graph
from pytest_craft.sources.graph.builder import ARGUMENT_ERRORS, checked_results, reference_results
from pytest_craft.sources.graph.call import Call, InvalidCallError, Value


def _supports_all(call: Call[Edge]) -> bool:
    return True


class Propagator:
    def __init__(
        self, operators: Mapping[str, Operator], supports: Callable[[Call[Edge]], bool] = _supports_all
    ) -> None:
        self.operators = operators
        self.supports = supports

    def results(self, call: Call[Edge], influence: float) -> list[Edge]:
        """The edges of a call, unchecked. Raises NoReferenceError."""
        return self._edges(call, reference_results(self.operators[call.operator], call), influence)

    def checked(self, call: Call[Edge], influence: float, max_size: int, finite: bool = True) -> list[Edge]:
        """The edges of a valid call that runs on both sides. Raises InvalidCallError."""
        results = checked_results(self.operators[call.operator], call, max_size, finite)
        try:
            edges = self._edges(call, results, influence)
        except ARGUMENT_ERRORS:
            raise InvalidCallError(call.operator, "relation") from None
        if not self.supports(call):
            raise InvalidCallError(call.operator, "support")
        return edges

    def _edges(self, call: Call[Edge], results: Sequence[Value], influence: float) -> list[Edge]:
        op = self.operators[call.operator]
        grad = False
        data = False
        metas = []
        for operand in call.operands.values():
            grad = grad or operand.grad
            data = data or operand.data
            metas.append(operand.meta)
        if call.operator == "detach":
            grad = False
        edges = []
        for result in results:
            meta = layout.result_meta(op, metas, call.options, result.shape)
            tracked = grad and dtypes.is_inexact(result.dtype)
            edges.append(Edge(result.tensor, meta, tracked, data, influence, call, position=result.position))
        return edges

    def rewritten(self, graph: Graph, old: Edge, new: Edge, max_size: int) -> Graph:
        """The graph with one edge in place of another. Only the calls downstream of it are made anew."""
        replacements = {old: new}
        for call, used in graph.calls.items():
            if replacements.keys().isdisjoint(call.operands.values()):
                continue
            operands = {param: replacements.get(edge, edge) for param, edge in call.operands.items()}
            replacements |= self._recomputed(replace(call, operands=operands), used, max_size)
        return Graph(replacements.get(edge, edge) for edge in graph.outputs)

    def _recomputed(self, call: Call[Edge], used: Sequence[Edge], max_size: int) -> dict[Edge, Edge]:
        """The successor of each used result of a call. It may be as large or as non-finite as its predecessor."""
        finite = True
        for edge in used:
            finite = finite and edge.finite
            max_size = max(max_size, edge.size)
        results = self.checked(call, used[0].influence, max_size, finite)
        by_position = {edge.position: edge for edge in results}
        successors = {}
        for edge in used:
            if edge.position not in by_position:
                raise InvalidCallError(call.operator, "relation")
            successors[edge] = by_position[edge.position]
        return successors
