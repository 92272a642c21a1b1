"""Python's `None`, `inf` and `nan` among a parameter's choices, which YAML by itself takes for strings."""

from __future__ import annotations

import ast
from collections.abc import Collection
from typing import Any

from pytest_craft.catalog.schema import Operator, Param
from pytest_craft.catalog.yamlio import PYTHON_LITERALS, Unquoted


def with_python_literals(op: Operator) -> Operator:
    """A word stays a string if it is quoted, or if the operator treats it as one, as `p == "inf"` does."""
    params = dict(op.params)
    for name, param in op.params.items():
        if _holds_unquoted(param.choice):
            params[name] = param.model_copy(update={"choice": _converted(param.choice, _compared_strings(op))})
        if _holds_unquoted(param.default):
            params[name] = params[name].model_copy(update={"default": as_chosen(params[name], param.default)})
    if params == op.params:
        return op
    return op.model_copy(update={"params": params})


def as_chosen(param: Param, value: Any) -> Any:
    """An example's value, read as the parameter's choices were."""
    if not _holds_unquoted(value) or value in (param.choice or ()):
        return value
    return _converted(value, ())


def _holds_unquoted(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_holds_unquoted, value))
    return isinstance(value, Unquoted)


def _converted(value: Any, kept: Collection[str]) -> Any:
    if isinstance(value, list):
        return [_converted(each, kept) for each in value]
    if isinstance(value, Unquoted) and value not in kept:
        return PYTHON_LITERALS[value]
    return value


def _compared_strings(op: Operator) -> set[str]:
    """The strings that the operator's expressions compare with, or use as keys."""
    operands: list[ast.expr | None] = []
    for _, expression in op.expressions():
        for node in ast.walk(expression.tree):
            if isinstance(node, ast.Compare):
                operands += [node.left, *node.comparators]
            elif isinstance(node, ast.Dict):
                operands += node.keys
    strings = set()
    for operand in operands:
        for element in getattr(operand, "elts", [operand]):
            if isinstance(element, ast.Constant) and isinstance(element.value, str):
                strings.add(element.value)
    return strings
