"""A framework's own words for what its adapter does. docs/adapters.md lists the `IDIOMS` that an adapter may have."""

from __future__ import annotations

import ast
import copy
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pytest_craft.catalog.inline import Shapes, folded
from pytest_craft.engine.excerpt import definitions, excerpt
from pytest_craft.engine.script import array_source
from pytest_craft.frameworks import Framework
from pytest_craft.program import views
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.report.bugs.sighting import RefusalError
from pytest_craft.runner.adapters.calling import viewed
from pytest_craft.runner.process import adapter_path

#: For an adapter without idioms, whose functions the script then holds.
_DEFAULTS = {"tensor": "tensor({values}, {name!r})", "array": "to_numpy({x})[0]"}
_LIST = re.compile(r'np\.array\((.*), "\w+"\)')


class Idioms:
    def __init__(self, framework: Framework, is_exact: bool) -> None:
        """With `is_exact`, tensors are made as a runner makes them, and not as a person would."""
        self.framework, self.is_exact = framework, is_exact
        self.path = adapter_path(framework)
        self.helpers = definitions(self.path)
        self.own: dict[str, str] = {}
        if "IDIOMS" in self.helpers:
            self.own = ast.literal_eval(self.helpers.pop("IDIOMS").partition("=")[2].strip())
        self.shortened = {key: source for key, source in self.own.items() if source.startswith(f"def {key}(")}
        self.helpers |= self.shortened

    def __contains__(self, key: str) -> bool:
        return key in self.own

    def spell(self, key: str, **parts: str) -> str:
        template = self.own.get(key, _DEFAULTS.get(key))
        if template is None:
            raise RefusalError(f'the adapter of {self.framework.module} has no idiom for "{key}"')
        return template.format(**parts)

    def plain(self, source: str, shapes: Shapes | None = None) -> str:
        """The source with each helper that is one expression written out."""
        tree = _Inliner(self.helpers).visit(ast.parse(source))
        return ast.unparse(_Attributes().visit(folded(tree, shapes)))

    def dtype(self, name: str) -> str:
        if "dtype_of" not in self.helpers:
            return repr(name)
        return self.plain(f"dtype_of({name!r})")

    def tensor(self, values: Array, dtype: str) -> str:
        source = array_source(values)
        listed = _LIST.fullmatch(source)
        if listed and "tensor" in self and not self.is_exact:
            source = listed[1]
        return self.spell("tensor", values=source, dtype=self.dtype(dtype), name=dtype)

    def array(self, x: str, dtype: str) -> str:
        """A tensor's values, in NumPy."""
        if dtype == "bfloat16" and "array" in self:
            x = self.plain(f"cast({x}, 'float32')")
        return self.spell("array", x=x)

    def assignment(self, name: str, tensor: Tensor) -> list[str]:
        """Lines that make the tensor, laid out as its view says."""
        whole = f"{name} = {self.tensor(tensor.data, tensor.dtype)}"
        if not tensor.view or not tensor.data.size:
            return [whole]
        if tensor.view == views.ANY:
            return [whole, self.plain(f"{name} = strided({name})")]
        if not self.framework.has_views:
            return [whole]
        strides, offset = views.geometry(tensor.view, tensor.data)
        order = np.argsort(np.negative(strides), kind="stable").tolist()
        stored = tensor.data.transpose(order).copy()
        back = np.argsort(order).tolist()
        is_dense = [each // stored.itemsize for each in stored.transpose(back).strides] == strides
        if is_dense and not offset and not self.is_exact and "permute" in self.helpers:
            return [f"{name} = {self.tensor(stored, tensor.dtype)}", self.plain(f"{name} = permute({name}, {back})")]
        lines: list[str] = viewed(_ViewWriter(self, name), tensor.data, tensor.dtype, strides, offset)
        return lines

    def completed(self, body: str, modules: Sequence[str]) -> list[str]:
        """The imports that the code uses, and the adapter's functions that it still calls."""
        held: dict[str, str] = {}
        pending = _free_names(body)
        while pending:
            name = pending.pop(0)
            if name in self.helpers and name not in held:
                held[name] = self.shortened.get(name) or self.plain(_without_docstring(self.helpers[name]))
                pending += _free_names(held[name])
        code = "\n".join([*reversed(held.values()), body])
        offered = excerpt(self.path, code).partition("\n\n\n")[0].splitlines()
        offered = [
            "import functools",
            "import math",
            "import numpy as np",
            *offered,
            *(f"import {module}" for module in modules),
        ]
        imports = [line for line in dict.fromkeys(offered) if _is_used(line, code) and line not in code.splitlines()]
        return ["\n".join(imports), "\n".join(reversed(held.values()))]


class _ViewWriter:
    """Stands in for an adapter, and gives the source of what that would do."""

    def __init__(self, idioms: Idioms, name: str) -> None:
        self.idioms, self.name = idioms, name

    def tensor(self, values: Array, dtype: str) -> str:
        return f"{self.name} = {self.idioms.tensor(values, dtype)}"

    def as_strided(self, memory: str, shape: list[int], strides: list[int], offset: int) -> list[str]:
        return [memory, self.idioms.plain(f"{self.name} = as_strided({self.name}, {shape}, {strides}, {offset})")]


def _free_names(source: str) -> list[str]:
    read, bound = [], set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            read.append(node.id)
        elif isinstance(node, ast.Name):
            bound.add(node.id)
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            bound.add(node.name)
    return [name for name in read if name not in bound]


def _is_used(import_line: str, code: str) -> bool:
    names = import_line.rpartition("import ")[2].split(", ")
    return any(re.search(rf"(?<![\w.]){re.escape(name.split()[-1])}\b", code) for name in names)


def _without_docstring(source: str) -> str:
    (definition,) = ast.parse(source).body
    if isinstance(definition, ast.FunctionDef) and ast.get_docstring(definition):
        definition.body = definition.body[1:] or [ast.Pass()]
    return ast.unparse(definition)


class _Inliner(ast.NodeTransformer):
    def __init__(self, helpers: Mapping[str, str]) -> None:
        self.helpers = helpers

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        if not isinstance(node.func, ast.Name) or node.func.id not in self.helpers or node.keywords:
            return node
        match ast.parse(_without_docstring(self.helpers[node.func.id])).body[0]:
            case ast.FunctionDef(args=ast.arguments(args=params, kwarg=None), body=[ast.Return(ast.expr() as result)]):
                return self._written_out(node, [each.arg for each in params], result)
        return node

    def _written_out(self, call: ast.Call, params: list[str], result: ast.expr) -> Any:
        """Unless that would compute an argument twice."""
        if len(params) != len(call.args) or any(isinstance(each, ast.Starred) for each in call.args):
            return call
        given = dict(zip(params, call.args, strict=True))
        uses = Counter(each.id for each in ast.walk(result) if isinstance(each, ast.Name))
        for param, argument in given.items():
            if uses[param] > 1 and not _is_cheap(argument):
                return call
        return self.visit(_Substitution(given).visit(result))


def _is_cheap(tree: ast.expr) -> bool:
    called = {ast.unparse(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    return called <= {"len"}


class _Substitution(ast.NodeTransformer):
    def __init__(self, given: Mapping[str, ast.expr]) -> None:
        self.given = given

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return copy.deepcopy(self.given.get(node.id, node))


class _Attributes(ast.NodeTransformer):
    """Writes `getattr(torch, "int8")` as `torch.int8`."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(func=ast.Name("getattr"), args=[owner, ast.Constant(str(name))]):
                return ast.Attribute(owner, name, ast.Load())
        return node
