"""Small edits of a call expression. Each gives new text, and leaves the expression as it was."""

from __future__ import annotations

import ast
import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from pytest_craft.authoring.documentation.calls import Bound, Site
from pytest_craft.authoring.documentation.model import Doc
from pytest_craft.authoring.grammar import MOVES, dotted
from pytest_craft.catalog.expr import Expr

#: Of the edits of one binding, so many are tried. A wrong one costs a few calls, so this is about a second's work.
MAX_CANDIDATES = 60


@dataclass(frozen=True)
class Use:
    """One use of an API in a binding, with its documentation and its arguments by name."""

    site: Site
    doc: Doc
    bound: Bound

    @property
    def calls(self) -> list[ast.Call]:
        """The call, or those that build a layer and apply it."""
        if self.site.applied:
            return [self.site.call, self.site.applied]
        return [self.site.call]


def node_of(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def replaced(call: Expr, changes: Mapping[ast.AST, str]) -> str:
    """With each of these nodes of its tree replaced by a text."""
    already_copied = {id(node): node_of(text) for node, text in changes.items()}
    return ast.unparse(copy.deepcopy(call.tree, already_copied))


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
        text = None
        if isinstance(node, ast.expr):
            text = change(node)
        if text:
            changes[node] = text
        else:
            pending += ast.iter_child_nodes(node)
    return replaced(call, changes)


class _Unmover(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if dotted(node.func) in MOVES and node.args:
            return node.args[0]
        return node


def without_moves(call: Expr) -> str:
    """With no helper that reorders axes."""
    return ast.unparse(_Unmover().visit(copy.deepcopy(call.tree)))
