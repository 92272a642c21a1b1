"""The expression grammar of bindings, references and conditions."""

from __future__ import annotations

import ast
import builtins
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from types import CodeType
from typing import Any

import numpy as np

#: Far beyond any call that a person writes, and far below what exhausts Python's parser.
MAX_LENGTH = 2000

#: Kernels that libraries rely on, and that have no public name.
_PRIVATE_APIS = (
    "torch._int_mm",
    "torch._weight_int8pack_mm",
    "torch._make_per_tensor_quantized_tensor",
    "torch._make_per_channel_quantized_tensor",
)

_BUILTIN_NAMES = "abs all any bool complex float int len list max min range reversed slice sorted sum tuple zip"
BUILTINS = {name: getattr(builtins, name) for name in _BUILTIN_NAMES.split()}
#: What every expression that runs in the pytest process can use.
HOST_SCOPE: dict[str, Any] = {"np": np, "math": math}
# NumPy's array methods import lazily through their caller's builtins. The grammar keeps the name out of reach.
HOST_SCOPE["__builtins__"] = BUILTINS | {"__import__": builtins.__import__}

_GRAMMAR = (
    *(ast.Expression, ast.Call, ast.keyword, ast.Starred, ast.Attribute, ast.Name, ast.Load, ast.Constant),
    *(ast.Tuple, ast.List, ast.Dict, ast.Subscript, ast.Slice, ast.IfExp, ast.BinOp, ast.UnaryOp, ast.BoolOp),
    *(ast.Compare, ast.operator, ast.unaryop, ast.boolop, ast.cmpop),
)


@dataclass(frozen=True)
class Expr:
    text: str
    tree: ast.Expression = field(compare=False, repr=False)
    #: The free names, builtins aside, in no particular order.
    names: frozenset[str] = field(compare=False, repr=False)

    @cached_property
    def code(self) -> CodeType:
        return compile(self.tree, "<mapping>", "eval")

    @cached_property
    def calls(self) -> tuple[str, ...]:
        """The dotted name of everything called, outermost first. Before those comes one that all outputs share."""
        names = _called(self.tree)
        shared = []
        if isinstance(self.tree.body, ast.Tuple) and self.tree.body.elts:
            in_every_output = set(names)
            for output in self.tree.body.elts:
                in_every_output.intersection_update(_called(output))
            shared = [name for name in names if name in in_every_output]
        return tuple(dict.fromkeys(shared + names))

    def evaluate(self, values: Mapping[str, Any], scope: dict[str, Any] = HOST_SCOPE) -> Any:
        return eval(self.code, scope, values)


@cache
def parse(text: str) -> Expr:
    """Check `text` against the grammar. Raises ValueError with a cause for the user."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"the expression is over the limit of {MAX_LENGTH} characters")
    text = " ".join(line.strip() for line in text.strip().splitlines())
    try:
        tree = ast.parse(text, mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise ValueError(f"`{text[:120]}` is not an expression: {getattr(error, 'msg', 'too deeply nested')}") from None
    names = set()
    for node in ast.walk(tree):
        if not isinstance(node, _GRAMMAR):
            allowed = "calls, attributes, literals, arithmetic, conditions and indexing"
            raise ValueError(f"`{text}` uses {type(node).__name__}. An expression holds only {allowed}")
        word = getattr(node, "id", None) or getattr(node, "attr", "")
        if word.startswith("_") and ast.unparse(node) not in _PRIVATE_APIS:
            raise ValueError(f'`{text}` uses "{word}". Names that begin with an underscore are not allowed')
        if isinstance(node, ast.Name):
            names.add(node.id)
    return Expr(text, tree, frozenset(names - BUILTINS.keys()))


def _called(tree: ast.AST) -> list[str]:
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            names.append(_dotted(node.func))
    return list(filter(None, names))


def _dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Subscript) and getattr(node.value, "attr", "") == "at":
        return _dotted(node.value)  # `x.at[index].add` is `x.at.add`: the subscript is an argument.
    if isinstance(node, ast.Attribute):
        base = _dotted(node.value)
        return base and f"{base}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""
