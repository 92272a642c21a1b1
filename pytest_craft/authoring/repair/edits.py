"""Small edits of a call expression. Each gives new text, and leaves the expression as it was."""

from __future__ import annotations

import ast
import copy
from collections.abc import Callable, Mapping, Sequence

from pytest_craft.authoring.grammar import MOVES, dotted
from pytest_craft.catalog.expr import Expr


def node_of(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def replaced(call: Expr, changes: Mapping[ast.AST, str]) -> str:
    """With each of these nodes of its tree replaced by a text."""
    return ast.unparse(copy.deepcopy(call.tree, {id(node): node_of(text) for node, text in changes.items()}))


def call_text(call: ast.Call, args: Sequence[ast.expr], keywords: Sequence[tuple[str | None, ast.expr]]) -> str:
    """The same function, called with other arguments."""
    return ast.unparse(ast.Call(call.func, list(args), [ast.keyword(name, value) for name, value in keywords]))


def keywords_of(call: ast.Call) -> list[tuple[str | None, ast.expr]]:
    return [(each.arg, each.value) for each in call.keywords]


def everywhere(call: Expr, change: Callable[[ast.expr], str | None]) -> str:
    """With the outermost nodes for which `change` has a text replaced by it."""
    changes: dict[ast.AST, str] = {}
    pending: list[ast.AST] = [call.tree.body]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.expr) and (text := change(node)):
            changes[node] = text
        else:
            pending += ast.iter_child_nodes(node)
    return replaced(call, changes)


class _Unmover(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        return node.args[0] if dotted(node.func) in MOVES and node.args else node


def without_moves(call: Expr) -> str:
    """With no helper that reorders axes."""
    return ast.unparse(_Unmover().visit(copy.deepcopy(call.tree)))
