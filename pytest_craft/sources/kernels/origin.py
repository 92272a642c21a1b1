"""Where a kernel comes from, as Python source that builds it again in a runner or in a finding's script."""

from __future__ import annotations

import base64
import importlib.util
import io
import os
import pkgutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from pytest_craft.errors import UsageError
from pytest_craft.runner.adapters import kernels

#: Is set wherever a kernel is built again, so that a `check_kernel` at the top of its module does not start over.
REBUILDING = "PYTEST_CRAFT_REBUILDING"
#: The name of the kernel in its prelude.
KERNEL = "under_test"
_IMPORT = "from {} import *"


@dataclass(frozen=True)
class Origin:
    #: Of its item, and of the operator in its findings.
    name: str
    #: What messages call it.
    label: str
    #: Where its modules are, and those that must be imported first.
    folders: Sequence[str]
    modules: Sequence[str]
    #: Expressions for `(kernel, definition, examples)`, and for the kernel alone.
    built: str
    kernel: str

    def definition_prelude(self) -> str:
        return "\n".join([_IMPORT.format(kernels.__name__), *self._head(), f"built = {self.built}\n"])

    def kernel_prelude(self, framework: str) -> str:
        """A framework's own watchers, where it has any, replace the common ones."""
        modules = filter(importlib.util.find_spec, [kernels.__name__, f"{kernels.__name__}_{framework}"])
        return "\n".join([*map(_IMPORT.format, modules), *self._head(), f"{KERNEL} = as_function({self.kernel})\n"])

    def _head(self) -> list[str]:
        """Weights that are drawn at random are then the same in every process."""
        here = os.getcwd()
        return [
            "import base64, importlib, os, pickle, random, sys\n",
            f"os.environ[{REBUILDING!r}] = '1'",
            f"if os.path.isdir({here!r}):\n    os.chdir({here!r})",
            f"sys.path[:0] = {list(self.folders)!r} + [os.getcwd()]",
            "random.seed(0), np.random.seed(0), seed(0)",
            *(f"importlib.import_module({name!r})" for name in self.modules),
        ]


def named_origin(name: str, module: str, function: str, folders: Sequence[str]) -> Origin:
    built = f"importlib.import_module({module!r}).{function}()"
    return Origin(name, f"{module}:{function}", folders, (), built, f"{built}[0]")


def pickled_origin(name: str, parts: tuple[Any, Any, Any, Mapping[str, Any]], caller: ModuleType | None) -> Origin:
    """For objects of the pytest process. What has a name in a module is imported, and the rest travels by value."""
    homes = [caller, *(sys.modules.get(str(getattr(each, "__module__", ""))) for each in parts[:2])]
    modules = {each.__name__: each for each in homes if each and _is_importable(each)}
    folders = [os.path.abspath(each) for each in sys.path if not each.startswith((sys.prefix, sys.base_prefix))]
    for module in modules.values():
        depth = module.__name__.count(".") + hasattr(module, "__path__")
        folders += map(str, Path(str(module.__file__)).absolute().parents[depth : depth + 1])
    folders = [each for each in dict.fromkeys(folders) if os.path.isdir(each) and not each.startswith(sys.prefix)]
    try:
        built, kernel = _loading(parts, modules.values()), _loading(parts[0], modules.values())
    except Exception as error:
        raise UsageError(
            f"the kernel {name} runs in a process of its own, and cannot be sent there ({error}). "
            "Define custom operators, Triton kernels and compiled functions at the top level of a module"
        ) from None
    return Origin(name, name, folders, list(modules), built, kernel)


def _is_importable(module: ModuleType) -> bool:
    return module.__name__ != "__main__" and bool(getattr(module, "__file__", None))


def _loading(value: Any, modules: Iterable[ModuleType]) -> str:
    """An expression that gives the value."""
    buffer = io.BytesIO()
    _Pickler(buffer, modules).dump(value)
    return f"pickle.loads(base64.b64decode({base64.b64encode(buffer.getvalue()).decode()!r}))"


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Custom operators and Triton kernels cannot be pickled, so whatever these modules can call goes by its name."""

    def __init__(self, file: io.BytesIO, modules: Iterable[ModuleType]) -> None:
        super().__init__(file)
        self.names: dict[int, str] = {}
        for module in modules:
            for name, value in vars(module).items():
                # A layer goes by value, with the weights that it has now.
                if callable(value) and not isinstance(value, type) and not hasattr(value, "training"):
                    self.names[id(value)] = f"{module.__name__}:{name}"

    def reducer_override(self, value: Any) -> Any:
        if id(value) in self.names and value is not pkgutil.resolve_name:
            return pkgutil.resolve_name, (self.names[id(value)],)
        if type(value).__module__ == "torch._ops" and callable(value):
            return pkgutil.resolve_name, (f"torch:ops.{value}",)
        return super().reducer_override(value)
