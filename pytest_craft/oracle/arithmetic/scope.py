"""`np`, `scipy` and `ref` for a reference that runs on traced arrays."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from types import ModuleType
from typing import Any

import numpy as np
import scipy

from pytest_craft.catalog.expr import HOST_SCOPE
from pytest_craft.oracle import references
from pytest_craft.oracle.arithmetic.array import RULES, UntraceableError, call, traced_in
from pytest_craft.oracle.arithmetic.opaque import black_box, in_wide_dtype


def _called(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    if next(traced_in([args, kwargs]), None) is None:
        return in_wide_dtype(function, *args, **kwargs)
    if function in RULES or not str(getattr(function, "__module__", "")).startswith(references.__name__):
        return call(function, *args, **kwargs)
    try:
        return function(*args, **kwargs)
    except UntraceableError:
        return black_box(function, *args, **kwargs)


class _Module:
    """A stand-in for a module. NumPy hands only some calls to the array, and SciPy only those of ufuncs."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._module, name)
        if isinstance(value, ModuleType):
            value = _Module(value)
        elif callable(value) and not isinstance(value, type | np.ufunc):
            value = partial(_called, value)
        setattr(self, name, value)
        return value


@cache
def traced_scope() -> dict[str, Any]:
    return HOST_SCOPE | {"np": _Module(np), "scipy": _Module(scipy), "ref": _Module(references)}
