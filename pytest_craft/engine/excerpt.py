"""The part of an adapter's source that a script needs, found without importing the adapter."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pytest_craft.program import tensor, views
from pytest_craft.runner.adapters import calling, common, converting

#: Imports that a script does without: the plugin's own, and those that only annotations need.
_LEFT_OUT = ("pytest_craft", "__future__", "typing", "collections.abc")


class _Definition(NamedTuple):
    #: Without annotations.
    source: str
    uses: set[str]


class _Module(NamedTuple):
    imports: list[str]
    #: By top-level name.
    definitions: dict[str, _Definition]
    #: The files beside `common` from which it imports.
    parts: list[Path]


def _names(tree: ast.AST) -> set[str]:
    """In a script `adapter` is the script itself, so its attributes are names too."""
    found = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            found.add(node.id)
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "adapter":
            found.add(node.attr)
    return found


@cache
def _read(path: Path) -> _Module:
    module = _Module([], {}, [])
    for node in ast.parse(path.read_text("utf-8")).body:
        if isinstance(node, ast.Import):
            module.imports.append(ast.unparse(node))
        elif isinstance(node, ast.ImportFrom):
            if not (node.module or "").startswith(_LEFT_OUT):
                module.imports.append(ast.unparse(node))
            package, _, name = (node.module or "").rpartition(".")
            if package == common.__package__ and node.module != common.__name__:
                module.parts.append(Path(common.__file__).with_name(f"{name}.py"))
        elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign):
            bare = ast.fix_missing_locations(_WithoutAnnotations().visit(node))
            name = ast.unparse(bare.targets[0]) if isinstance(bare, ast.Assign) else bare.name
            module.definitions[name] = _Definition(ast.unparse(bare), _names(bare))
    return module


class _WithoutAnnotations(ast.NodeTransformer):
    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(node.arg)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        return ast.Assign([node.target], self.visit(node.value)) if node.value else None


def defines(adapter: Path, name: str) -> bool:
    return any(name in _read(path).definitions for path in (adapter, *_read(adapter).parts))


def _available(own: Iterable[Path]) -> dict[str, _Definition]:
    available = {}
    for path in (*(Path(str(each.__file__)) for each in (tensor, views, common, calling)), *own):
        available.update(_read(path).definitions)
    return available


def definitions(adapter: Path) -> dict[str, str]:
    """The source of each name that a binding can use."""
    return {name: each.source for name, each in _available([*_read(adapter).parts, adapter]).items()}


def excerpt(adapter: Path, code: str, wanted: Iterable[str] = (), further: Iterable[Path] = ()) -> str:
    """The adapter's imports, and the definitions that `code` uses, directly or not, of it and of `further` modules."""
    own = [Path(converting.__file__)]
    for path in (adapter, *further):
        own += [part for part in _read(path).parts if part not in own]
        own.append(path)
    available = _available(own)
    pending = [*wanted, *_names(ast.parse(code))]
    needed = set()
    while pending:
        name = pending.pop()
        if name in available and name not in needed:
            needed.add(name)
            pending += available[name].uses
    imports = list(_read(adapter).imports)
    for path in own:
        if not needed.isdisjoint(_read(path).definitions):
            imports += _read(path).imports
    parts = ["\n".join(dict.fromkeys(imports))]
    for name, definition in available.items():
        if name in needed:
            parts.append(definition.source)
    return "\n\n\n".join(parts)
