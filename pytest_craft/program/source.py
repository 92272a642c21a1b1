"""A program as the source of one Python function. Runners execute this text, and scripts show the same text."""

from __future__ import annotations

import math
from collections.abc import Callable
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


def function_source(case: Case, binding_of: Callable[[str], str]) -> str:
    """`def call(<tensors>)`, which returns the outputs of every node. `binding_of` gives an operator's expression."""
    nodes = case.program.nodes
    lines = []
    for node in nodes:
        lines += [f"{param} = {name}" for param, name in node.inputs.items() if param != name]
        lines += [f"{param} = {literal(value)}" for param, value in node.options.items()]
        lines.append(("return " if len(nodes) == 1 else f"{node.output} = ") + binding_of(node.operator))
    if len(nodes) > 1:
        lines.append("return " + ", ".join(node.output for node in nodes))
    return f"def {FUNCTION}({', '.join(case.tensors)}):\n" + "".join(f"    {line}\n" for line in lines)
