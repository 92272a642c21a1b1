"""A framework as it was before a backend was imported, to tell what is the backend's."""

from __future__ import annotations

import ast
import sys
from collections.abc import Collection, Iterator, Mapping
from types import ModuleType
from typing import Any

from pytest_craft.runner.functions import UnresolvedError, look_up

_ABSENT = object()


def _packages() -> set[str]:
    return {name.partition(".")[0] for name in sys.modules}


class Baseline:
    def __init__(self, own_packages: Collection[str]) -> None:
        self._foreign = {*_packages(), *own_packages, *sys.stdlib_module_names}
        #: Each of the framework's modules and classes with its attributes, by its id.
        self._attributes: dict[int, tuple[Any, dict[str, Any]]] = {}
        for owner in _owners(own_packages):
            self._attributes[id(owner)] = owner, dict(vars(owner))

    def new_packages(self) -> set[str]:
        return _packages() - self._foreign

    def is_patched(self) -> bool:
        """Whether a function of the framework has been replaced, or a class has gained one."""
        for owner, before in self._attributes.values():
            for name, value in list(vars(owner).items()):
                old = before.get(name, _ABSENT)
                if value is not old and callable(value) and (callable(old) or isinstance(owner, type)):
                    return True
        return False

    def names_a_patch(self, source: str, scope: Mapping[str, Any]) -> bool:
        """Whether the source names a function of a module that has been replaced."""
        for node in ast.walk(ast.parse(source)):
            if not isinstance(node, ast.Attribute):
                continue
            try:
                owner = look_up(node.value, scope)
            except UnresolvedError:
                continue
            if id(owner) in self._attributes:
                old = self._attributes[id(owner)][1].get(node.attr)
                if callable(old) and vars(owner).get(node.attr) is not old:
                    return True
        return False


def _owners(packages: Collection[str]) -> Iterator[Any]:
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] not in packages or not issubclass(type(module), ModuleType):
            continue
        yield module
        for value in list(vars(module).values()):
            if issubclass(type(value), type):  # `isinstance` would make a lazy object load.
                yield value
