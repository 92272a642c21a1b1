"""Runs one job in a runner: builds the function, makes its tensors, calls it, and reads the results back."""

from __future__ import annotations

import ast
import importlib
import linecache
import os
import platform
import sys
from collections.abc import Callable
from functools import lru_cache
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from pytest_craft.program.tensor import Tensor, storage
from pytest_craft.runner.adapters.common import FallbackError, flatten
from pytest_craft.runner.imports import import_preferring
from pytest_craft.runner.steps import Steps

#: A framework's message can hold a whole C++ stack.
MAX_MESSAGE = 3000
_CACHED_FUNCTIONS = 256
_CACHED_EXPRESSIONS = 2048
_PLAIN = bool, int, float, complex, np.ndarray, np.generic


class UnresolvedError(Exception):
    """A binding names something that does not exist."""


class Executor:
    def __init__(self, adapter: ModuleType, variant: str, compiles: bool, folder: str, preferred: list[str]) -> None:
        self.preferred_paths = preferred
        self.adapter, self.variant, self.compiles, self.folder = adapter, variant, compiles, folder
        self.facts = {"python": platform.python_version(), "numpy": np.__version__, **adapter.setup(variant)}
        self.function = lru_cache(_CACHED_FUNCTIONS)(self._function)
        self.expression = lru_cache(_CACHED_EXPRESSIONS)(self._expression)
        self.scope = lru_cache(self._scope)
        self.modules = 0

    def run(self, job: dict[str, Any], mark: Callable[[bool, int], None]) -> dict[str, Any]:
        """`outputs` and `gradients`, or what stopped each. `problem` names a fault that is not the framework's.

        `mark` is told whether the backward pass has begun, and which node is in hand.
        """
        result: dict[str, Any] = {}
        if "after" in job:
            self.run(job["after"], lambda backward, step: None)
        try:
            if "request" in job:
                module, _, name = job["request"].partition(":")
                return {"answer": getattr(importlib.import_module(module), name)(*job["arguments"])}
            if "steps" in job:
                Steps(self, job, mark).run(result)
                return result
            function = self.function_of(job)
            if job["seeded"]:
                self.adapter.seed(job["seeded"])
            result["outputs"] = [self.read(each) for each in flatten(function(*self.tensors(job)))]
            if job["wrt"]:
                mark(True, -1)
                gradients = self.adapter.vjp(function, self.tensors(job), job["wrt"])
                result["gradients"] = [None if each is None else self.read(each) for each in gradients]
        except UnresolvedError as error:
            return {"problem": "mapping", "error": str(error)}
        except FallbackError as error:
            return {"problem": "fallback", "error": str(error)}
        except Exception as error:
            result["error"] = f"{type(error).__name__}: {str(error).strip()}"[:MAX_MESSAGE]
        return result

    def function_of(self, job: dict[str, Any]) -> Callable[..., Any]:
        layouts = repr([(each.dtype, each.shape, each.strided) for each in job["tensors"]]) if self.compiles else ""
        return self.function(job["source"], tuple(job["imports"]), layouts)

    def tensors(self, job: dict[str, Any]) -> list[Any]:
        made = []
        for each in job["tensors"]:
            value = self.adapter.tensor(each.data.copy(), each.dtype)
            made.append(self.adapter.strided(value) if each.strided else value)
        return made

    def read(self, value: Any) -> Tensor:
        if isinstance(value, _PLAIN):
            data = np.asarray(value)
            return Tensor(data.dtype.name, data)
        if not self.adapter.is_tensor(value):
            raise UnresolvedError(f"returns {type(value).__name__}, not a tensor or a sequence of tensors")
        self.adapter.check_placement(value)
        data, dtype = self.adapter.to_numpy(value)
        return Tensor(dtype, np.asarray(data, storage(dtype)))

    def _scope(self, imports: tuple[str, ...]) -> dict[str, Any]:
        scope = {name: value for name, value in vars(self.adapter).items() if not name.startswith("_")}
        for name in imports:
            try:
                if name.partition(".")[0] in scope:
                    importlib.import_module(name)  # A part of the framework, even beside a checkout of its source.
                else:
                    import_preferring(name, self.preferred_paths)
            except Exception as error:
                raise UnresolvedError(f'needs "{name}", which failed to import: {error}') from None
            scope[name.partition(".")[0]] = sys.modules[name.partition(".")[0]]
        return scope

    def _expression(self, text: str, imports: tuple[str, ...]) -> tuple[CodeType, dict[str, Any]]:
        _resolve(text, self.scope(imports))
        return compile(text, "<binding>", "eval"), self.scope(imports)

    def _function(self, source: str, imports: tuple[str, ...], layouts: str) -> Callable[..., Any]:
        """`layouts` only parts the cache: a compiler gets a function of its own for each shape, and so no limit."""
        self.modules += 1
        module = ModuleType(f"craft_program_{os.getpid()}_{self.modules}")
        scope = vars(module)
        scope.update(self.scope(imports))
        path = module.__file__ = os.path.join(self.folder, f"{module.__name__}.py")
        if self.compiles:
            # Paddle and MindSpore read a function's source from its file.
            with open(path, "w", encoding="utf-8") as file:
                file.write(source)
            linecache.checkcache(path)
            sys.modules[module.__name__] = module
        exec(compile(source, path, "exec"), scope)
        _resolve(source.rpartition("return ")[2] if source.count("return ") == 1 else source, scope)
        function: Callable[..., Any] = scope["call"]
        return self.adapter.compiled(function, self.variant) if self.compiles else function


_RESOLVED: set[str] = set()


def _resolve(text: str, scope: dict[str, Any]) -> None:
    """Look up each dotted name before the call, so that a misspelt API is told from an exception inside a real one."""
    if text in _RESOLVED:
        return

    def lookup(node: ast.AST) -> Any:
        if isinstance(node, ast.Name):
            return scope.get(node.id)
        if not isinstance(node, ast.Attribute) or not isinstance(owner := lookup(node.value), ModuleType):
            return None
        if not hasattr(owner, node.attr):
            from pytest_craft.errors import hint

            raise UnresolvedError(f'uses "{ast.unparse(node)}", which does not exist.{hint(node.attr, dir(owner))}')
        return getattr(owner, node.attr)

    for node in ast.walk(ast.parse(text)):
        lookup(node)
    _RESOLVED.add(text)
