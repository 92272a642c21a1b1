"""On PYTHONPATH, this plants the chosen mutants in each framework as soon as a process has imported it."""

from __future__ import annotations

import importlib
import importlib.machinery
import sys
from collections.abc import Sequence
from types import ModuleType

PACKAGES = ("torch", "tensorflow", "paddle", "mindspore")


class Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name not in PACKAGES:
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if spec is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_plant(module: ModuleType) -> None:
            execute(module)
            importlib.import_module("benchmarks.mutants.install").install(name)

        spec.loader.exec_module = execute_and_plant
        return spec


sys.meta_path.insert(0, Finder())
