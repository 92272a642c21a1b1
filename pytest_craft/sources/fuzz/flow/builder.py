"""Makes calls and their edges, and refuses those that break a requirement."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs.evaluate import evaluate
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Tensor
from pytest_craft.sources.fuzz.flow import layout
from pytest_craft.sources.fuzz.flow.edge import Call, Edge
from pytest_craft.sources.fuzz.flow.graph import Graph
from pytest_craft.sources.fuzz.flow.recipe import Recipe
from pytest_craft.sources.fuzz.flow.requirements import Requirement, requirements_of


class ViolationError(Exception):
    """A call breaks a requirement. `operand` is the tensor at fault, if it is one alone."""

    def __init__(self, kind: str, call: Call, operand: Edge | None = None) -> None:
        super().__init__(f"{call.operator}: {kind}")
        self.kind, self.operand = kind, operand


def leaf(origin: str | Recipe, tensor: Tensor, grad: bool = False, data: bool = False, influence: float = 0) -> Edge:
    return Edge(tensor, layout.dense(tensor.shape), grad, data, influence, origin=origin)


class Builder:
    def __init__(self, operators: Mapping[str, Operator], supports: Callable[[Call], bool] = lambda call: True) -> None:
        self.operators, self.supports = operators, supports
        self._requirements: dict[str, list[Requirement]] = {}

    def results(self, call: Call, influence: float) -> list[Edge]:
        """The edges of a call, unchecked. Raises NoReferenceError."""
        op, operands = self.operators[call.operator], call.operands.values()
        tensors = evaluate(op, call.arguments)
        grad = call.operator != "detach" and any(each.grad for each in operands)
        data, ghosts = any(each.data for each in operands), [each.ghost for each in operands]
        return [
            Edge(
                tensor,
                layout.ghost_of(op, ghosts, call.options, tensor.shape),
                grad and dtypes.is_inexact(tensor.dtype),
                data,
                influence,
                call,
                position if len(tensors) > 1 else None,
            )
            for position, tensor in enumerate(tensors)
        ]

    def checked(self, call: Call, influence: float, max_size: int, finite: bool = True) -> list[Edge]:
        """The edges of a call that meets its requirements, gives what is asked and runs on both sides."""
        op = self.operators[call.operator]
        if op.name not in self._requirements:
            self._requirements[op.name] = requirements_of(op)
        try:
            for each in self._requirements[op.name]:
                if not each.holds(call):
                    raise ViolationError(each.kind, call, call.operands.get(each.param))
            results = self.results(call, influence)
        except (NoReferenceError, ArithmeticError, LookupError, TypeError, ValueError):
            raise ViolationError("relation", call) from None
        if not all(0 < edge.size <= max_size for edge in results):
            raise ViolationError("size", call)
        if finite and not all(edge.profile.finite for edge in results):
            raise ViolationError("finite", call)
        if not self.supports(call):
            raise ViolationError("support", call)
        return results

    def rewritten(self, graph: Graph, old: Edge, new: Edge, max_size: int) -> Graph:
        """The graph with one edge in place of another. Only the calls downstream of it are made anew."""
        current = {old: new}
        for call, used in graph.calls.items():
            if any(edge in current for edge in call.operands.values()):
                operands = {param: current.get(edge, edge) for param, edge in call.operands.items()}
                finite = all(edge.profile.finite for edge in used)
                limit = max(max_size, *(edge.size for edge in used))
                results = self.checked(replace(call, operands=operands), used[0].influence, limit, finite)
                by_position = {edge.position: edge for edge in results}
                if any(edge.position not in by_position for edge in used):
                    raise ViolationError("relation", call)
                current |= {edge: by_position[edge.position] for edge in used}
        return Graph(current.get(edge, edge) for edge in graph.outputs)
