"""From calls to a case.

    builder = GraphBuilder()
    x = builder.add_input("x", Value(tensor))
    (y,) = builder.call(operators["softmax"], {"x": x, "axis": -1})
    case = builder.case(wrt=[x])

A source that tries calls before it keeps them takes the steps of `call` itself: `bind`, `checked_results`, `append`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs.evaluate import evaluate
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.program.tensor import Tensor
from pytest_craft.sources.graph.call import Call, InvalidCallError, Value, bind
from pytest_craft.sources.graph.requirements import check_requirements

V = TypeVar("V", bound=Value)

#: What a reference or a requirement raises on arguments that do not fit together.
ARGUMENT_ERRORS = (NoReferenceError, ArithmeticError, LookupError, TypeError, ValueError)


def result_values(tensors: Sequence[Tensor]) -> list[Value]:
    """The results of one call, numbered if there are several."""
    if len(tensors) == 1:
        return [Value(tensors[0])]
    return [Value(tensor, position=position) for position, tensor in enumerate(tensors)]


def reference_results(op: Operator, call: Call[Value]) -> list[Value]:
    """What the reference gives, with no check of the call. Raises NoReferenceError."""
    return result_values(evaluate(op, call.arguments))


def checked_results(op: Operator, call: Call[Value], max_size: float = math.inf, finite: bool = True) -> list[Value]:
    """What the reference gives for a valid call. Raises InvalidCallError.

    No result may be empty or have over `max_size` elements. With `finite`, none may hold a NaN or an infinity.
    """
    try:
        check_requirements(op, call)
        results = reference_results(op, call)
    except ARGUMENT_ERRORS:
        raise InvalidCallError(op.name, "relation") from None
    for result in results:
        if not 0 < result.size <= max_size:
            raise InvalidCallError(op.name, "size")
        if finite and not result.finite:
            raise InvalidCallError(op.name, "finite")
    return results


def result_name(output: str, result: Value) -> str:
    """Its name in a program, where `output` is that of its node."""
    if result.position is None:
        return output
    return f"{output}[{result.position}]"


class GraphBuilder:
    """Collects a program in execution order. The results of its calls are named `v0`, `v1[0]`, `v1[1]` and so on."""

    def __init__(self, supports: Callable[[Call[Any]], bool] | None = None) -> None:
        """`supports` says whether the pair can run a call. Without it, any is taken to run."""
        self.supports = supports
        self.inputs: dict[str, Value] = {}
        #: Each call with the name of its output. Nodes are made only for a case, as most graphs are thrown away.
        self._outputs: dict[Call[Value], str] = {}
        #: Of the inputs and the results, in the order in which they were added.
        self.names: dict[Any, str] = {}

    def copy(self) -> GraphBuilder:
        """One to which calls can be added on trial."""
        other = GraphBuilder(self.supports)
        other.inputs, other._outputs, other.names = dict(self.inputs), dict(self._outputs), dict(self.names)
        return other

    def add_input(self, name: str, value: V) -> V:
        self.inputs[name] = value
        self.names[value] = name
        return value

    def call(self, op: Operator, args: Mapping[str, Any], scope: str = "") -> list[Value]:
        """Append a call and give the reference's results. An invalid one raises InvalidCallError and adds nothing."""
        call = bind(op, args, scope)
        results = checked_results(op, call)
        self.append(call, results)
        return results

    def append(self, call: Call[Value], results: Iterable[Value]) -> None:
        """Append a call whose results the source has computed or predicted. Raises InvalidCallError if unsupported.

        A call that is already in the program is not repeated: its further results only get their names.
        """
        output = self._outputs.get(call)
        if output is None:
            if self.supports is not None and not self.supports(call):
                raise InvalidCallError(call.operator, "support")
            output = f"v{len(self._outputs)}"
            self._outputs[call] = output
        for result in results:
            self.names[result] = result_name(output, result)

    def case(self, wrt: Iterable[Value] = ()) -> Case:
        """The program so far. `wrt` holds the inputs whose gradients are wanted."""
        nodes = []
        for call, output in self._outputs.items():
            inputs = {param: self.names[value] for param, value in call.operands.items()}
            nodes.append(Node(call.operator, inputs, call.options, output, call.scope))
        tensors = {name: value.tensor for name, value in self.inputs.items()}
        wanted = tuple(self.names[value] for value in wrt)
        return Case(Program(tuple(nodes)), tensors, wanted)
