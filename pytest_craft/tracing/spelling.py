"""Source for one node, beside its binding."""

from __future__ import annotations

from collections.abc import Sequence

from pytest_craft.catalog import expr
from pytest_craft.catalog.inline import inlined
from pytest_craft.catalog.schema import Binding, Operator
from pytest_craft.program.case import Node


def spelt(op: Operator, framework: str, text: str, node: Node) -> str:
    """`text` with the node's options filled in, and its inputs in place of the tensor parameters."""
    binding = Binding(call=expr.parse(text), defaults=op.bindings[framework].defaults)
    return inlined(op.model_copy(update={"bindings": {framework: binding}}), framework, node)


def cast_to(text: str, dtypes: Sequence[str]) -> str:
    """`dtypes` has one for each tensor that the expression gives."""
    if len(dtypes) == 1:
        return f"cast({text}, {dtypes[0]!r})"
    return f"list(map(cast, {text}, {list(dtypes)}))"
