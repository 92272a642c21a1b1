"""Changes of layout in the source of a call: finding them, and cancelling those that undo each other."""

from __future__ import annotations

import ast
import contextlib

from pytest_craft.runner.adapters.common import first_to_last, last_to_first


def _reversed(rank: int) -> list[int]:
    return list(range(rank))[::-1]


#: The functions whose order of axes follows from the rank.
_BY_RANK = {"channels_last": first_to_last, "channels_first": last_to_first, "tf.transpose": _reversed}


def moved(tree: ast.AST, rank: int | None = None) -> tuple[ast.expr, list[int]] | None:
    """If this only reorders the axes of something: that, and the order. Some functions need to be told the rank."""
    if isinstance(tree, ast.Attribute) and tree.attr == "T" and rank is not None:
        return tree.value, _reversed(rank)
    if not isinstance(tree, ast.Call) or tree.keywords:
        return None
    function = ast.unparse(tree.func)
    if function == "permute":
        with contextlib.suppress(ValueError):
            return tree.args[0], list(ast.literal_eval(tree.args[1]))
    if function in _BY_RANK and len(tree.args) == 1 and rank is not None:
        return tree.args[0], _BY_RANK[function](rank)
    return None


def simplified(text: str) -> str:
    return ast.unparse(_Cancelling().visit(ast.parse(text, mode="eval").body))


class _Cancelling(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        known = node.args and (moved(node) or moved(node.args[0]))
        if not known:
            return node
        rank = len(known[1])
        outer, inner = moved(node, rank), moved(node.args[0], rank)
        if not outer or not inner:
            return node
        order = [inner[1][axis] for axis in outer[1]]
        if order == sorted(order):
            return inner[0]
        return ast.parse(f"permute({ast.unparse(inner[0])}, {order})", mode="eval").body

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        inner = moved(node.value)
        if inner and node.attr in ("dtype", "ndim"):
            node.value = inner[0]
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        """`permute(w, [1, 0]).shape[0]` is `w.shape[1]`."""
        self.generic_visit(node)
        if isinstance(node.value, ast.Attribute) and node.value.attr == "shape":
            inner = moved(node.value.value)
            if inner and isinstance(node.slice, ast.Constant) and isinstance(node.slice.value, int):
                return ast.parse(f"({ast.unparse(inner[0])}).shape[{inner[1][node.slice.value]}]", mode="eval").body
        return node
