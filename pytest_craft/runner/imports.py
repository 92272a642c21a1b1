"""Importing a mapping's own module in a runner, in preference to an installed one of the same name."""

from __future__ import annotations

import importlib
import os
import sys
from importlib.machinery import PathFinder


def import_preferring(name: str, folders: list[str]) -> None:
    """The folders go first only for this import. The framework imports much later on, and must not find them then."""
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
