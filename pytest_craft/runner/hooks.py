"""The hooks of a named target, as both ends know them, and importing them in a runner."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pytest_craft.errors import hint
from pytest_craft.runner.imports import import_preferring

#: The parameters of each hook that names a function.
_PARAMETERS = {"setup": (), "compile": ("function", "example_args")}


class Hooks(NamedTuple):
    #: Each as `module:function`.
    setup: str = ""
    compile: str = ""
    device: str = ""
    #: Where their modules lie, unless they are installed.
    folders: Sequence[str] = ()

    @property
    def modules(self) -> list[str]:
        names = [hook.partition(":")[0] for hook in (self.setup, self.compile) if hook]
        return list(dict.fromkeys(names))

    @property
    def given(self) -> dict[str, str]:
        return {key: getattr(self, key) for key in ("setup", "compile", "device") if getattr(self, key)}


class HookError(Exception):
    """A hook cannot be used. The text is one line, and is meant for the user."""


def described(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())


def load_hook(hooks: Hooks, key: str) -> Callable[..., Any]:
    text = hooks.given[key]
    module, _, path = text.partition(":")
    sys.path += hooks.folders  # For what the module imports later.
    try:
        import_preferring(module, list(hooks.folders))
    except (Exception, SystemExit) as error:
        raise HookError(f'its {key} hook "{text}" cannot be imported: {described(error)}') from None
    found: Any = sys.modules[module]
    for name in path.split("."):
        if not hasattr(found, name):
            raise HookError(f'its {key} hook "{text}" does not exist.{hint(name, dir(found))}')
        found = getattr(found, name)
    if not callable(found) or not _takes(found, _PARAMETERS[key]):
        raise HookError(f'its {key} hook "{text}" cannot be called as {path}({", ".join(_PARAMETERS[key])})')
    function: Callable[..., Any] = found
    return function


def _takes(function: Callable[..., Any], arguments: Sequence[str]) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    except ValueError:
        return True  # A function of an extension need not have a signature.
    return True
