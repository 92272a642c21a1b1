"""Calling a function through a backend's `compile` hook. Scripts copy this."""

from __future__ import annotations

import copy
from collections.abc import Callable
from typing import Any

Function = Callable[..., Any]


def converted(convert: Callable[[Function, tuple[Any, ...]], Function], function: Function) -> Function:
    """Converts at the first call, and again for gradients. Tracing may change the examples, so it gets copies."""
    by_flags: dict[str, Function] = {}

    def run(*args: Any) -> Any:
        flags = repr([(getattr(each, "requires_grad", None), getattr(each, "stop_gradient", None)) for each in args])
        if flags not in by_flags:
            by_flags[flags] = convert(function, tuple(map(copy.deepcopy, args)))
        return by_flags[flags](*args)

    return run
