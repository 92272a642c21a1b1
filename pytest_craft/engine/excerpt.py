"""The part of an adapter's source that a script needs, found without importing the adapter."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from pytest_craft.program import tensor
from pytest_craft.runner.adapters import common


@cache
def _definitions(path: Path) -> tuple[list[str], dict[str, tuple[str, frozenset[str]]]]:
    """A module's plain imports, and each top-level name's source, without annotations, and the names that it uses."""
    imports, found = [], {}
    for node in ast.parse(path.read_text("utf-8")).body:
        if isinstance(node, ast.Import):
            imports.append(ast.unparse(node))
        elif isinstance(node, ast.ImportFrom):
            if not (node.module or "").startswith(("pytest_craft", "__future__", "typing", "collections.abc")):
                imports.append(ast.unparse(node))
        elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign):
            bare = ast.fix_missing_locations(_WithoutAnnotations().visit(node))
            name = ast.unparse(bare.targets[0]) if isinstance(bare, ast.Assign) else bare.name
            used = frozenset(each.id for each in ast.walk(bare) if isinstance(each, ast.Name))
            found[name] = ast.unparse(bare), used
    return imports, found


class _WithoutAnnotations(ast.NodeTransformer):
    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(node.arg)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        return ast.Assign([node.target], self.visit(node.value)) if node.value else None


def excerpt(adapter: Path, code: str, wanted: Iterable[str] = ()) -> str:
    """The adapter's imports, and the definitions that `code` uses, directly or not."""
    imports, own = _definitions(adapter)
    shared = [_definitions(Path(str(module.__file__)))[1] for module in (tensor, common)]
    available = shared[0] | shared[1] | own
    pending = {*wanted, *(each.id for each in ast.walk(ast.parse(code)) if isinstance(each, ast.Name))}
    needed: set[str] = set()
    while pending := (pending & available.keys()) - needed:
        needed |= pending
        pending = {name for each in pending for name in available[each][1]}
    return "\n\n\n".join(["\n".join(imports), *(source for name, (source, _) in available.items() if name in needed)])
