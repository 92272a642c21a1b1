"""Test deep-learning frameworks against each other. The names in `__all__` are the public Python interface."""

# Runners import this package in interpreters that have only NumPy, and pytest imports it on every start.
from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pytest_craft.errors import CraftError, MappingError, RunnerError, UsageError

if TYPE_CHECKING:
    from pytest_craft.arguments import cases
    from pytest_craft.authoring.repair.proposal import Repair
    from pytest_craft.equivalence import assert_equivalent
    from pytest_craft.frameworks import Framework, Variant
    from pytest_craft.kernel import check_kernel

__version__ = "0.2.0"
__all__ = [
    "CraftError",
    "Framework",
    "MappingError",
    "Repair",
    "RunnerError",
    "UsageError",
    "Variant",
    "assert_equivalent",
    "cases",
    "check_kernel",
]

_LAZY = {
    "assert_equivalent": "equivalence",
    "cases": "arguments",
    "check_kernel": "kernel",
    "Framework": "frameworks",
    "Repair": "authoring.repair.proposal",
    "Variant": "frameworks",
}


def __getattr__(name: str) -> Any:
    if name in _LAZY:
        return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
