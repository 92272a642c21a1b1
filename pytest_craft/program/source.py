"""A call as the source of one Python function. Runners execute this text, and scripts show the same text."""

from __future__ import annotations

import math
from typing import Any

from pytest_craft.program.case import Case

FUNCTION = "call"


def literal(value: Any) -> str:
    """Python source for an option or a list of numbers."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return repr(value)


def function_source(case: Case, binding: str) -> str:
    """`def call(<tensors>)`, which returns the binding's result."""
    (node,) = case.program.nodes
    lines = [f"{param} = {name}" for param, name in node.inputs.items() if param != name]
    lines += [f"{param} = {literal(value)}" for param, value in node.options.items()]
    body = "".join(f"    {line}\n" for line in (*lines, f"return {binding}"))
    return f"def {FUNCTION}({', '.join(case.tensors)}):\n{body}"
