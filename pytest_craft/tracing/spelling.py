"""One node as a line of a ported script: its binding, with whatever follows from the shapes worked out."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Mapping
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from pytest_craft.catalog.expr import BUILTINS, HOST_SCOPE
from pytest_craft.catalog.inline import inlined
from pytest_craft.catalog.schema import Operator
from pytest_craft.program.case import Node
from pytest_craft.tracing.trace import Record

#: A longer list of numbers says less than the expression that makes it.
_MAX_LISTED = 16


def _text(value: Any) -> str:
    """Source for sizes, positions and slices. Raises ValueError for anything else."""
    if isinstance(value, np.ndarray | np.integer) and value.dtype.kind == "i" and value.size <= _MAX_LISTED:
        return repr(value.tolist())
    if isinstance(value, slice):
        step = None if value.step == 1 else value.step
        parts = ["" if each is None else _text(each) for each in (value.start, value.stop, step)]
        return ":".join(parts).removesuffix(":")
    if isinstance(value, list | tuple):
        inner = ", ".join(map(_text, value))
        return f"[{inner}]" if isinstance(value, list) else f"({inner}{',' * (len(value) == 1)})"
    if type(value) is not int:
        raise ValueError(value)
    return repr(value)


class _Speller(ast.NodeTransformer):
    def __init__(self, record: Record, names: Mapping[str, str]) -> None:
        self.names = names
        self.shapes = {p: SimpleNamespace(shape=f.shape, ndim=len(f.shape)) for p, f in record.arguments.items()}

    def _worked_out(self, tree: ast.expr, subscript: bool = False) -> ast.expr:
        used = {each.id for each in ast.walk(tree) if isinstance(each, ast.Name)}
        if used and used <= {*self.shapes, *BUILTINS, "np"} and not isinstance(tree, ast.Starred):
            with contextlib.suppress(Exception):  # It needs a tensor's values, or it is not a list of sizes.
                text = _text(eval(ast.unparse(tree), HOST_SCOPE, self.shapes))
                parsed: Any = ast.parse(f"x[{text[1:-1] if subscript and text[0] == '(' else text}]", mode="eval").body
                return parsed.slice  # type: ignore[no-any-return]
        visited: ast.expr = self.visit(tree)
        return visited

    def visit_Call(self, node: ast.Call) -> ast.AST:
        keywords = [ast.keyword(each.arg, self._worked_out(each.value)) for each in node.keywords]
        return ast.Call(self.visit(node.func), [self._worked_out(each) for each in node.args], keywords)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        return ast.Subscript(self.visit(node.value), self._worked_out(node.slice, subscript=True), ast.Load())

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        absent = isinstance(node.op, ast.Add) and ast.unparse(node.right) == "0"  # What is left of a bias that is None.
        return self.visit(node.left) if absent else self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.parse(self.names[node.id], mode="eval").body if node.id in self.names else node


def spelt(op: Operator, framework: str, node: Node, record: Record, names: Mapping[str, str]) -> str:
    """`names` has the source of each tensor that is not simply a variable of its own name."""
    tree = ast.parse(inlined(op, framework, replace(node, inputs={param: param for param in node.inputs})), mode="eval")
    sources = {param: names.get(name, name) for param, name in node.inputs.items()}
    return ast.unparse(_Speller(record, sources).visit(tree))
