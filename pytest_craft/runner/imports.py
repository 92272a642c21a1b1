"""The user's own code in a runner: a mapping's modules, and the preludes of a kernel."""

from __future__ import annotations

import importlib
import os
import sys
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any


def is_prelude(name: str) -> bool:
    """Whether an entry of a job's `imports` is a file to run, and not the name of a module."""
    return os.path.isabs(name)


@cache
def prelude_names(path: str) -> dict[str, Any]:
    """What the file defines. It runs once in a runner, with the adapter's names in scope."""
    adapter = sys.modules["craft_adapter"]
    scope = {name: value for name, value in vars(adapter).items() if not name.startswith("_")}
    scope["adapter"] = adapter
    exec(compile(Path(path).read_text("utf-8"), path, "exec"), scope)
    return {name: value for name, value in scope.items() if not name.startswith("__")}


def import_preferring(name: str, folders: list[str]) -> None:
    """Import from the folders in preference to an installed module of the same name.

    They go first only for this import. The framework imports much later on, and must not find them then.
    """
    _refuse_if_hidden(name.partition(".")[0], folders)
    sys.path[:0] = folders
    try:
        importlib.import_module(name)
    finally:
        for folder in folders:
            sys.path.remove(folder)


def _refuse_if_hidden(package: str, folders: list[str]) -> None:
    wanted = PathFinder.find_spec(package, folders)
    if package not in sys.modules or wanted is None or wanted.origin is None:
        return
    loaded = getattr(sys.modules[package], "__file__", None) or "Python itself"
    if os.path.realpath(loaded) != os.path.realpath(wanted.origin):
        raise ImportError(f"the runner already uses a module of that name, from {loaded}. Rename {wanted.origin}")
