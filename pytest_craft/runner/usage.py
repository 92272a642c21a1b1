"""What a case's usage makes of a binding: the text of the call, and what it may write to."""

from __future__ import annotations

import ast
import re
from functools import cache

import numpy as np

from pytest_craft.catalog.expr import Expr
from pytest_craft.catalog.schema import Operator, Side, framework_of
from pytest_craft.frameworks import Framework, frameworks
from pytest_craft.program import dtypes, views
from pytest_craft.program.case import Case
from pytest_craft.program.source import function_source, literal
from pytest_craft.program.tensor import Tensor, cotangent
from pytest_craft.program.usage import IN_PLACE, OUT

#: A binding that is written so says by itself that it changes its arguments.
_WRITES = re.compile(r"\w_\(|inplace\s*=|\bout\s*=")


@cache
def _api_call(binding: Expr, root: str) -> ast.Call | None:
    """The binding, if it is one call of a function of the framework."""
    body = binding.tree.body
    if isinstance(body, ast.Call) and re.fullmatch(rf"{root}(\.\w+)+", ast.unparse(body.func)):
        return body
    return None


def first_operand(op: Operator, side: Side) -> str:
    """The tensor that the in-place form overwrites; empty if the binding has no such form."""
    framework = frameworks()[framework_of(side)]
    call = _api_call(op.binding(side).call, framework.root)
    if not framework.in_place or call is None or not call.args or ast.unparse(call.args[0]) not in op.tensors:
        return ""
    if ast.unparse(call.args[0]) not in op.alike:
        return ""  # A condition comes first, and frameworks differ in what they overwrite then.
    return ast.unparse(call.args[0])


def is_expressible(op: Operator, side: Side, case: Case) -> bool:
    """Whether the framework and the binding have the case's usage at all."""
    framework = frameworks()[framework_of(side)]
    usage, binding = case.usage, op.binding(side)
    if usage.derivative and usage.derivative not in framework.derivatives:
        return False
    if (usage.derivative or usage.cotangent) and not binding.grad:
        return False
    if (usage.cotangent or usage.aliasing) and not framework.has_views:
        return False
    if (usage.same and binding.overwrites) or (usage.watch and not op.preludes):
        return False
    if usage.mixed and (binding.composed or framework.promotion is None):
        return False
    if usage.form == OUT:
        return framework.takes_out and _api_call(binding.call, framework.root) is not None
    if usage.form == IN_PLACE:
        operand = case.tensors.get(first_operand(op, side))
        return operand is not None and operand.view != "expanded"
    return True


def written(op: Operator, side: Side, case: Case) -> set[str]:
    """The tensors that the call may change."""
    binding, usage = op.binding(side), case.usage
    if _WRITES.search(binding.call.text):
        return set(case.tensors)
    names = {*binding.overwrites, usage.out}
    if usage.form == IN_PLACE:
        names.add(first_operand(op, side))
    if not names.isdisjoint(usage.same):
        names.update(usage.same)
    return names


def passed(case: Case) -> dict[str, Tensor]:
    """The tensors that are arguments of the call's function. The others are variables in it."""
    if not case.usage:
        return dict(case.tensors)
    within = (case.usage.scalar, *case.usage.same[1:])
    return {name: tensor for name, tensor in case.tensors.items() if name not in within}


def call_source(op: Operator, side: Side, case: Case) -> str:
    framework = frameworks()[framework_of(side)]
    usage, binding = case.usage, op.binding(side).call
    assignments = {name: literal(value) for name, value in case.program.nodes[0].options.items()}
    if usage.scalar:
        assignments[usage.scalar] = literal(case.tensors[usage.scalar].data.item())
    if usage.same:
        assignments[usage.same[1]] = usage.same[0]
    call = _api_call(binding, framework.root)
    if usage.watch:  # The prelude has a function of that name, which takes the place of the binding's outermost.
        return function_source(passed(case), assignments, usage.watch + binding.text[binding.text.index("(") :])
    if not usage.form or call is None:
        return function_source(passed(case), assignments, binding.text)
    if usage.form == IN_PLACE:
        assignments["out"] = f"to_overwrite(adapter, {binding.text}, {first_operand(op, side)})"
        assignments["_"] = in_place(call, framework)
    else:
        assignments["out"] = f"to_fill(adapter, {binding.text}, {usage.out!r})"
        if usage.out and usage.out not in views.NAMED:
            assignments["out"] = f"to_overwrite(adapter, {binding.text}, {usage.out})"
        keyword = ast.keyword("out", ast.Name("out"))
        assignments["_"] = ast.unparse(ast.Call(call.func, call.args, [*call.keywords, keyword]))
    return function_source(passed(case), assignments, "out")


def in_place(call: ast.Call, framework: Framework) -> str:
    assert isinstance(call.func, ast.Attribute)
    owner, args = call.func.value, call.args
    if framework.in_place == "method":
        owner, args = args[0], args[1:]
    return ast.unparse(ast.Call(ast.Attribute(owner, f"{call.func.attr}_"), args, call.keywords))


def directions(op: Operator, case: Case) -> list[Tensor]:
    """For each of the case's `wrt`, the direction of its derivative. It keeps a matrix symmetric or triangular."""
    found = []
    for number, name in enumerate(case.wrt):
        tensor, structure = case.tensors[name], op.params[name].structure
        start = 3 + 2 * number
        values = cotangent((start + tensor.data.size,))[start:].reshape(tensor.shape) / 2
        if structure in ("symmetric", "spd"):
            values = (values + values.swapaxes(-1, -2)) / 2
        elif structure == "lower":
            values = np.tril(values)
        elif structure == "upper":
            values = np.triu(values)
        found.append(dtypes.make(values, tensor.dtype))
    return found
