"""Taking the construction of layers out of a function that is to be compiled. Users build theirs outside it too."""

from __future__ import annotations

import ast
import copy
from functools import lru_cache

from pytest_craft.program.source import FUNCTION

#: The function that must run, eagerly and on tensors of its own, before the call is compiled.
BUILDER = "build_layers"
_HELPER = "layer"
#: What is built inside these may depend on their variables, so it stays there.
_OWN_SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@lru_cache(256)
def hoisted(source: str) -> str:
    """The source of a call in which the first argument of each `layer(...)` is a global, after that of its builder.

    The builder is the same function, because a layer's sizes may come from the result of an earlier line.
    """
    if f"{_HELPER}(" not in source:
        return source
    module = ast.parse(source)
    (call,) = [each for each in module.body if isinstance(each, ast.FunctionDef) and each.name == FUNCTION]
    builder = copy.deepcopy(call)
    names: list[str] = []
    for building, using in zip(_layer_calls(builder), _layer_calls(call), strict=True):
        names.append(f"layer_{len(names)}")
        building.args[0] = ast.NamedExpr(ast.Name(names[-1], ast.Store()), building.args[0])
        using.args[0] = ast.Name(names[-1], ast.Load())
    if not names:
        return source
    builder.name = BUILDER
    builder.body.insert(0, ast.Global(names))
    module.body.insert(module.body.index(call), builder)
    return ast.unparse(module) + "\n"


def has_builder(source: str) -> bool:
    return f"def {BUILDER}(" in source


def _layer_calls(node: ast.AST) -> list[ast.Call]:
    found = []
    match node:
        case ast.Call(func=ast.Name(id=name), args=[first, *_]) if name == _HELPER:
            if not isinstance(first, ast.Starred):
                found.append(node)
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, _OWN_SCOPES):
            found += _layer_calls(child)
    return found
