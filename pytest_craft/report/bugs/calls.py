"""The part of a reproduction that makes the inputs and computes what is wrong."""

from __future__ import annotations

import ast
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pytest_craft.catalog.inline import inlined
from pytest_craft.engine.whole.source import Rendering
from pytest_craft.oracle.reference import NoReferenceError, Reference
from pytest_craft.program import dtypes, views
from pytest_craft.program.case import Case, Node
from pytest_craft.program.source import ANY_SIZE, CALLER, FUNCTION, function_source, literal
from pytest_craft.program.tensor import Tensor, complex_cotangent, cotangent, uniform_cotangent
from pytest_craft.program.usage import DERIVATIVES, IN_PLACE, OUT
from pytest_craft.report.bugs.idioms import Idioms
from pytest_craft.report.bugs.sighting import RefusalError, Sighting
from pytest_craft.runner import usage
from pytest_craft.runner.adapters.calling import FILLER
from pytest_craft.runner.outcome import make_job

RESULT = "result"


class Output(NamedTuple):
    #: The subscripts that pick it from what the call returns.
    path: str
    dtype: str
    shape: tuple[int, ...]


@dataclass(frozen=True)
class Call:
    #: What must come before it.
    lines: list[str]
    expression: str
    outputs: list[Output]


@dataclass(frozen=True)
class Computed:
    lines: list[str]
    #: An expression for each tensor that a fault's `output` may number.
    values: list[Output]


def asks_if_tracked(sighting: Sighting, idioms: Idioms) -> bool:
    """A framework may raise when it is asked for the gradient of a result that it has not tracked."""
    return sighting.is_missing and sighting.fault.check == "gradient" and idioms.is_exact and "tracked" in idioms


def computed(sighting: Sighting, idioms: Idioms) -> Computed:
    call = _call(sighting, idioms)
    lines = [*_setup(sighting, idioms), *_earlier_call(sighting, idioms), *_inputs(sighting, sighting.case, idioms)]
    fault, case = sighting.fault, sighting.case
    if fault.check == "mutation" and sighting.is_call:
        for name in sighting.outcome.changed.keys() & case.tensors.keys():
            lines.append(f"{name}_before = {idioms.array(name, case.tensors[name].dtype)}.copy()")
    lines += call.lines
    if asks_if_tracked(sighting, idioms):
        return Computed([*lines, *_tracking(case.wrt, idioms), f"{RESULT} = {call.expression}"], call.outputs)
    if fault.check in DERIVATIVES.values() or (fault.check == "mutation" and case.wrt and idioms.is_exact):
        derivative = _Derivative(sighting, call, idioms).computed()
        return Computed([*lines, *derivative.lines], derivative.values)
    if idioms.is_exact and sighting.side.compiles:  # A compiler makes another graph for inputs that need gradients.
        lines += _tracking(case.wrt, idioms)
    values = [each._replace(path=RESULT + each.path) for each in call.outputs]
    if case.program.calling:
        values += [Output(name, each.dtype, each.shape) for name, each in case.tensors.items()]
    return Computed([*lines, f"{RESULT} = {call.expression}"], values)


def _setup(sighting: Sighting, idioms: Idioms) -> list[str]:
    side, lines = sighting.side, []
    if "setup" in idioms:
        lines.append(idioms.spell("setup"))
    if sighting.fault.verdict == "crash" and "crash" in idioms:
        lines.append(idioms.spell("crash"))
    for part in filter(None, side.variant.split("+")):
        if not side.spec.variants[part].compiles:
            lines.append(idioms.spell(part))
    if sighting.is_call and sighting.op.distribution:
        lines.append(idioms.plain(f"seed({make_job(sighting.case, sighting.op, side).seed})"))
    return lines


def _inputs(sighting: Sighting, case: Case, idioms: Idioms) -> list[str]:
    lines = []
    for name, tensor in usage.passed(case).items():
        lines += idioms.assignment(name, tensor)
    return lines


def _earlier_call(sighting: Sighting, idioms: Idioms) -> list[str]:
    earlier = sighting.case.after
    if earlier is None:
        return []
    return [
        *_inputs(sighting, earlier, idioms),
        f"{_expression(sighting, earlier, idioms)}  # The fault needs this call.",
    ]


def bound_node(case: Case) -> Node:
    """The call, with each operand as its usage gives it."""
    (node,) = case.program.nodes
    inputs, manner = dict(node.inputs), case.usage
    if manner.scalar:
        inputs[manner.scalar] = literal(case.tensors[manner.scalar].data.item())
    if manner.same:
        inputs[manner.same[1]] = manner.same[0]
    return replace(node, inputs=inputs)


def _expression(sighting: Sighting, case: Case, idioms: Idioms) -> str:
    shapes = {name: tensor.shape for name, tensor in case.tensors.items()}
    return idioms.plain(inlined(sighting.op, sighting.side, bound_node(case), shapes), shapes)


def _call(sighting: Sighting, idioms: Idioms) -> Call:
    case = sighting.case
    if case.program.calling:
        return _whole_program(sighting, idioms)
    if not sighting.is_call:
        return _program(sighting, idioms)
    outputs = _picked(_call_outputs(sighting))
    expression = _expression(sighting, case, idioms)
    if case.usage.form:
        return _writing(sighting, expression, outputs, idioms)
    if not sighting.side.compiles:
        return Call([], expression, outputs)
    return _function(sighting, function_source(usage.passed(case), {}, expression), outputs, idioms)


def _call_outputs(sighting: Sighting) -> Sequence[Tensor]:
    """Those that the reference gives, where the framework gave none."""
    op, case = sighting.op, sighting.case
    if sighting.outcome.outputs is not None or op.reference is None:
        return sighting.outcome.outputs or ()
    try:
        arrays = Reference(op, case, op.reference).outputs
    except NoReferenceError:
        return ()
    outputs = []
    for array in arrays:
        dtype = op.dtype_of(case.args) if array.dtype.kind in "fc" else array.dtype.name
        outputs.append(Tensor(dtype, array))
    return outputs


def _picked(tensors: Sequence[Tensor]) -> list[Output]:
    if len(tensors) == 1:
        return [Output("", tensors[0].dtype, tensors[0].shape)]
    return [Output(f"[{number}]", each.dtype, each.shape) for number, each in enumerate(tensors)]


def _writing(sighting: Sighting, expression: str, outputs: list[Output], idioms: Idioms) -> Call:
    """The call in place, or with `out=`."""
    manner, call = sighting.case.usage, ast.parse(expression, mode="eval").body
    assert isinstance(call, ast.Call)
    if manner.form == IN_PLACE:
        statement = usage.in_place(call, sighting.side.spec)
        return Call([statement], usage.first_operand(sighting.op, sighting.side), outputs)
    into, lines = manner.out, []
    if not into or into in views.NAMED:
        into, (_, dtype, shape) = OUT, outputs[0]
        lines = idioms.assignment(OUT, dtypes.make(np.full(shape, FILLER), dtype, manner.out))
    call.keywords.append(ast.keyword(OUT, ast.Name(into)))
    return Call([*lines, ast.unparse(call)], into, outputs)


def _program(sighting: Sighting, idioms: Idioms) -> Call:
    statements, results = {}, []
    tensors: list[Tensor] = []
    for node in sighting.case.program.nodes:
        statements[node.output] = inlined(sighting.operators[node.operator], sighting.side, node, {})
    for name, outputs in sighting.returned.items():
        results += [name + each.path for each in _picked(outputs)] or [name]
        tensors += outputs
    source = function_source(sighting.case.tensors, statements, ", ".join(results))
    return _function(sighting, idioms.plain(source), _picked(tensors), idioms)


def _function(sighting: Sighting, source: str, outputs: list[Output], idioms: Idioms) -> Call:
    arguments = list(usage.passed(sighting.case))
    lines, function = _compiled(sighting, arguments, len(outputs) < 2, idioms)
    return Call([source.rstrip(), *lines], f"{function}({', '.join(arguments)})", outputs)


def _compiled(sighting: Sighting, arguments: list[str], is_single: bool, idioms: Idioms) -> tuple[list[str], str]:
    """The lines that compile the function, and its name afterwards."""
    if not sighting.side.compiles:
        return [], FUNCTION
    key, calling = sighting.side.mode_name, sighting.case.program.calling
    if calling and len(calling.given) > 1:
        key += " for any size"
    parts = {"function": FUNCTION, "arguments": ", ".join(arguments), "tuple": _tuple(arguments)}
    return [idioms.spell(key, first="[0]" * is_single, **parts)], "compiled"


def _whole_program(sighting: Sighting, idioms: Idioms) -> Call:
    case, calling = sighting.case, sighting.case.program.calling
    assert calling is not None
    rendering = Rendering(case, calling, sighting.operators, sighting.side)
    source = idioms.plain(rendering.source().replace(f"{ANY_SIZE} = True\n", ""))
    lines, function = _compiled(sighting, rendering.inputs, False, idioms)
    expression = f"{function}({', '.join(case.tensors)})"
    if rendering.has_caller:
        expression = f"{CALLER}({', '.join([function, *case.tensors])})"
    paths = [f"[{number}]" for number in range(len(calling.returned))]
    if rendering.has_caller and not rendering.after:
        paths = [f"[{call}]{path}" for call in calling.calls for path in paths]
    if rendering.variables:
        start = len(paths) if rendering.after else len(calling.given)
        paths += [f"[{start + number}]" for number in range(len(case.tensors))]
    given = [tensor for values in sighting.outcome.values[:1] for tensor in values]
    outputs = [Output(path, each.dtype, each.shape) for path, each in zip(paths, given, strict=False)]
    return Call([source, *lines], expression, outputs)


def _tuple(names: Sequence[str]) -> str:
    return f"({', '.join(names)}{',' * (len(names) == 1)})"


def _tracking(leaves: Sequence[str], idioms: Idioms) -> list[str]:
    if "track" not in idioms or not leaves:
        return []
    return ["; ".join(idioms.spell("track", x=name) for name in leaves)]


class _Derivative:
    """The derivative that the fault is in. For a gradient, a person asks only for the one that is wrong."""

    def __init__(self, sighting: Sighting, call: Call, idioms: Idioms) -> None:
        self.sighting, self.idioms, case, fault = sighting, idioms, sighting.case, sighting.fault
        self.mode = "reverse"
        if fault.check in ("tangent", "second_order"):
            self.mode = case.usage.derivative
        self.leaves = list(case.wrt)
        if self.mode == "reverse" and fault.verdict in ("defect", "disagree") and not idioms.is_exact:
            self.leaves = [case.wrt[fault.output]]
        kinds = ["float"]
        self.is_complex = any(dtypes.kind(case.tensors[name].dtype) == "complex" for name in case.wrt)
        if case.usage.derivative or case.usage.cotangent or (case.program.calling and self.is_complex):
            kinds.append("complex")
        self.outputs = [each for each in call.outputs if dtypes.kind(each.dtype) in kinds]
        self.expression = call.expression + self._selection(call.outputs)

    def _selection(self, outputs: list[Output]) -> str:
        if len(self.outputs) == 1:
            return self.outputs[0].path
        if not self.outputs or self.outputs != outputs[: len(self.outputs)]:
            raise RefusalError("the outputs that have derivatives cannot be picked in plain code")
        if self.outputs == outputs:
            return ""
        return f"[:{len(self.outputs)}]"

    def computed(self) -> Computed:
        if self.mode == "reverse":
            return self._gradient()
        outer, _, inner = self.mode.partition("-")
        lines, directions = self._directions()
        expression, values = self.expression, self._of_outputs("tangent")
        if inner:
            expression, values = self._inner_function(lines, inner, outer, directions)
        if outer == "forward":
            names = [each.path for each in values]
            return Computed([*lines, self._forward(expression, names, directions)], values)
        lines += _tracking(self.leaves, self.idioms)
        return Computed([*lines, self._reverse("reverse", expression, "second", directions)], values)

    def _gradient(self) -> Computed:
        if "reverse" not in self.idioms:
            names = ", ".join(f"grad_{name}" for name in self.leaves)
            arguments = f"{self._function(self.expression)}, [{', '.join(self.leaves)}]"
            line = f"[{names}] = vjp({arguments}, {list(range(len(self.leaves)))})"
            return Computed([line], self._of_leaves("grad"))
        lines, weights = self._weights()
        lines += _tracking(self.leaves, self.idioms)
        key = "reverse"
        if (self.is_complex or self.sighting.case.usage.derivative == "complex") and "complex" in self.idioms:
            key = "complex"
        return Computed([*lines, self._reverse(key, self.expression, "grad", weights)], self._of_leaves("grad"))

    def _inner_function(self, lines: list[str], inner: str, outer: str, along: list[str]) -> tuple[str, list[Output]]:
        """Adds the lines that define the first derivative. Gives its call, and the names of the second."""
        if inner == "forward":
            results, values = [each.path for each in self._of_outputs("tangent")], self._of_outputs("second")
            body = self._forward(self.expression, results, along)
        else:
            made, weights = self._weights()
            lines += made
            key = f"reverse under {outer}"
            if key not in self.idioms:
                key = "reverse"
            results, values = [f"grad_{name}" for name in self.leaves], self._of_leaves("second")
            body = self._reverse(key, self.expression, "grad", weights)
        call = f"derivative({', '.join(self.leaves)})"
        lines += [f"def {call}:", textwrap.indent(f"{body}\nreturn {', '.join(results)}", "    ")]
        return call, values

    def _of_leaves(self, prefix: str) -> list[Output]:
        case, values = self.sighting.case, []
        for name in case.wrt:
            values.append(Output(f"{prefix}_{name}", case.tensors[name].dtype, case.tensors[name].shape))
        return values

    def _of_outputs(self, prefix: str) -> list[Output]:
        if len(self.outputs) == 1:
            return [self.outputs[0]._replace(path=prefix)]
        return [each._replace(path=f"{prefix}_{number}") for number, each in enumerate(self.outputs)]

    def _weights(self) -> tuple[list[str], list[str]]:
        view = self.sighting.case.usage.cotangent.removeprefix("contiguous")
        lines, names = [], []
        for name, dtype, shape in self._of_outputs("cotangent"):
            values = cotangent(shape)
            if dtypes.kind(dtype) == "complex":
                values = complex_cotangent(shape)
            elif view == "expanded":
                values = uniform_cotangent(shape)
            lines += self.idioms.assignment(name, dtypes.make(values, dtype, view))
            names.append(name)
        return lines, names

    def _directions(self) -> tuple[list[str], list[str]]:
        lines, names = [], []
        for name, tensor in zip(self.leaves, usage.directions(self.sighting.op, self.sighting.case), strict=True):
            names.append(f"direction_{name}")
            lines += self.idioms.assignment(names[-1], tensor)
        return lines, names

    def _function(self, expression: str) -> str:
        """The expression as a function of the leaves."""
        name, _, rest = expression.partition("(")
        if name in (FUNCTION, "compiled", "derivative") and rest == f"{', '.join(self.leaves)})":
            return name
        return f"lambda {', '.join(self.leaves)}: {expression}"

    def _spell(self, key: str, expression: str, **parts: str) -> str:
        leaves = {"leaves": ", ".join(self.leaves), "tuple": _tuple(self.leaves)}
        return self.idioms.spell(key, call=expression, function=self._function(expression), **leaves, **parts)

    def _reverse(self, key: str, expression: str, prefix: str, weights: list[str]) -> str:
        gradients = ", ".join(f"{prefix}_{name}" for name in self.leaves)
        given = weights[0] if len(weights) == 1 else _tuple(weights)
        return self._spell(key, expression, gradients=gradients, cotangents=given)

    def _forward(self, expression: str, tangents: list[str], directions: list[str]) -> str:
        return self._spell("forward", expression, tangents=", ".join(tangents), directions=_tuple(directions))
