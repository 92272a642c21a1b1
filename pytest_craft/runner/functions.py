"""Turns the source of a step into a function, in a runner."""

from __future__ import annotations

import ast
import importlib
import linecache
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from types import ModuleType
from typing import Any

from pytest_craft.errors import hint
from pytest_craft.program.layers import BUILDER
from pytest_craft.program.source import ANY_SIZE, CALLER, FUNCTION
from pytest_craft.runner.adapters.calling import to_fill, to_overwrite
from pytest_craft.runner.adapters.common import FallbackError
from pytest_craft.runner.imports import import_preferring, is_prelude, prelude_names
from pytest_craft.runner.job import EAGER, Job

#: How many functions are kept. A model has many small ones, and a compiled one is large.
_CACHED_EAGER, _CACHED_COMPILED = 2048, 256
#: After so many new functions, a compiler is asked to release what it holds for the earlier ones.
_RELEASED_EVERY = 32

Function = Callable[..., Any]


class UnresolvedError(Exception):
    """A binding names something that does not exist."""


class Functions:
    def __init__(
        self, adapter: ModuleType, variant: str, compiles: bool, folder: str, preferred_paths: list[str]
    ) -> None:
        self.adapter = adapter
        self.variant = variant
        self.compiles = compiles
        self.folder = folder
        self.preferred_paths = preferred_paths
        self._function = lru_cache(_CACHED_COMPILED if compiles else _CACHED_EAGER)(self._define)
        self._scope = lru_cache(self._import)
        #: A backend's stand-in for the adapter's `compiled`.
        self.convert: Callable[[Function], Function] | None = None
        self._defined = 0
        self._resolved: set[str] = set()

    def of(self, job: Job, arguments: Callable[[Job], Sequence[Any]]) -> Sequence[Function]:
        """The function of each step. `arguments` makes the job's tensors, for a function that has layers to build."""
        layouts, wrt = "", None
        if self.compiles:
            layouts = repr([(each.dtype, each.shape, each.view) for each in job.tensors.values()])
            if hasattr(self.adapter, "deferred") and not self.convert:
                wrt = tuple(job.wrt_positions)
        imports = tuple(job.imports)
        functions = []
        for step in job.steps:
            function, scope = self._function(step.source, imports, layouts, job.stage, wrt)
            if BUILDER in scope:
                scope[BUILDER](*arguments(job))
                del scope[BUILDER]
            functions.append(function)
        return functions

    def _import(self, imports: tuple[str, ...]) -> dict[str, Any]:
        """The names that a binding sees: the adapter's public ones, and the packages of `imports`."""
        scope = {name: value for name, value in vars(self.adapter).items() if not name.startswith("_")}
        scope |= {"adapter": self.adapter, "to_fill": to_fill, "to_overwrite": to_overwrite}
        for name in imports:
            if is_prelude(name):
                scope |= prelude_names(name)
                continue
            package = name.partition(".")[0]
            try:
                if package in scope:
                    importlib.import_module(name)  # A part of the framework, even beside a checkout of its source.
                else:
                    import_preferring(name, self.preferred_paths)
            except Exception as error:
                raise UnresolvedError(f'needs "{name}", which failed to import: {error}') from None
            scope[package] = sys.modules[package]
        return scope

    def _define(
        self, source: str, imports: tuple[str, ...], layouts: str, stage: str, wrt: tuple[int, ...] | None
    ) -> tuple[Function, dict[str, Any]]:
        """`layouts` only parts the cache: a compiler gets a function of its own for each shape, and so no limit."""
        self._defined += 1
        if self.compiles and self._defined % _RELEASED_EVERY == 0 and hasattr(self.adapter, "release_compiled"):
            self.adapter.release_compiled()
        module = ModuleType(f"craft_program_{os.getpid()}_{self._defined}")
        scope = vars(module)
        scope.update(self._scope(imports))
        path = module.__file__ = os.path.join(self.folder, f"{module.__name__}.py")
        if self.compiles:
            # Paddle and MindSpore read a function's source from its file.
            with open(path, "w", encoding="utf-8") as file:
                file.write(source)
            linecache.checkcache(path)
            sys.modules[module.__name__] = module
        exec(compile(source, path, "exec"), scope)
        self._resolve(source, scope)
        if CALLER in scope:
            return partial(scope[CALLER], self._for_caller(scope, stage)), scope
        return self._compiled(scope[FUNCTION], stage, wrt), scope

    def _for_caller(self, scope: Mapping[str, Any], stage: str) -> Function:
        """Only the caller knows the arguments, so the function is compiled at its first call, as in a script."""
        function: Function = scope[FUNCTION]
        mode = f"{self.variant}:{stage}".rstrip(":")
        if stage == EAGER or self.convert or not self.compiles:
            function = self._compiled(function, stage, None)
        elif ANY_SIZE in scope:
            function = self.adapter.for_any_size(function, mode)
        else:
            function = self.adapter.compiled(function, mode)
        return function

    def _compiled(self, function: Function, stage: str, wrt: tuple[int, ...] | None) -> Function:
        """`wrt` is None unless the adapter's `deferred` is to compile it."""
        if stage == EAGER:
            return function
        if wrt is not None:
            function = self.adapter.deferred(function, f"{self.variant}:{stage}".rstrip(":"), wrt)
        elif stage:
            raise FallbackError(f"it has no stage {stage}")
        elif self.convert:
            function = self.convert(function)
        elif self.compiles:
            function = self.adapter.compiled(function, self.variant)
        return function

    def _resolve(self, source: str, scope: dict[str, Any]) -> None:
        """Look up each dotted name before the call, to tell a misspelt API from an exception inside a real one."""
        if source.count("return ") == 1:
            source = source.rpartition("return ")[2]  # The binding, which is the same for all options.
        if source in self._resolved:
            return
        for node in ast.walk(ast.parse(source)):
            look_up(node, scope)
        self._resolved.add(source)


def look_up(node: ast.AST, scope: Mapping[str, Any]) -> Any:
    """What a name, or an attribute of a module, stands for. None for any other expression."""
    if isinstance(node, ast.Name):
        return scope.get(node.id)
    if not isinstance(node, ast.Attribute):
        return None
    owner = look_up(node.value, scope)
    if not isinstance(owner, ModuleType):
        return None
    if not hasattr(owner, node.attr):
        raise UnresolvedError(f'uses "{ast.unparse(node)}", which does not exist.{hint(node.attr, dir(owner))}')
    return getattr(owner, node.attr)
