"""Calls as the source of Python functions. Runners execute this text, and scripts show the same text."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any

from pytest_craft.program.case import Node

FUNCTION = "call"
#: A source may also define `caller(call, *tensors)`, which then runs in the function's place and is never compiled.
CALLER = "caller"
#: And it may set this name, to have the function compiled for tensors of any size.
ANY_SIZE = "ANY_SIZE"


def literal(value: Any) -> str:
    """Python source for an option or a list of numbers."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return repr(value)


def function_source(parameters: Iterable[str], assignments: Mapping[str, str], result: str) -> str:
    """`def call(<parameters>)`, which assigns each variable its expression and returns `result`."""
    lines = [f"def {FUNCTION}({', '.join(parameters)}):"]
    for variable, expression in assignments.items():
        lines.append(f"    {variable} = {expression}")
    lines.append(f"    return {result}")
    return "\n".join(lines) + "\n"


def node_source(node: Node, binding: str, tensors: Iterable[str] | None = None) -> str:
    """A function that returns the binding's result, with the binding as it is written and the options as variables.

    It takes the node's tensor parameters, or else `tensors`, which are named as in the node's program.
    """
    assignments = {}
    if tensors is None:
        tensors = node.inputs.keys()
    else:
        for param, name in node.inputs.items():
            if param != name:
                assignments[param] = name
    for param, value in node.options.items():
        assignments[param] = literal(value)
    return function_source(tensors, assignments, binding)
