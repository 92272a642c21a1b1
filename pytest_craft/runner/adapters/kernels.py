"""Calling a user's kernel, or its definition, in any framework. Scripts copy these functions."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np

Function = Callable[..., Any]


def as_function(kernel: Any) -> Any:
    """The class of an `autograd.Function` or a `PyLayer` is called through `apply`."""
    if isinstance(kernel, type) and hasattr(kernel, "apply"):
        return kernel.apply
    return kernel


def parts_of(value: Any) -> list[Any]:
    """Everything but None in nested sequences and dicts."""
    if isinstance(value, dict):
        value = list(value.values())
    if not isinstance(value, tuple | list):
        return [] if value is None else [value]
    return [part for each in value for part in parts_of(each)]


def with_tensors_changed(adapter: Any, value: Any, change: Function) -> Any:
    if isinstance(value, dict):
        return {key: with_tensors_changed(adapter, each, change) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return type(value)(with_tensors_changed(adapter, each, change) for each in value)
    return change(value) if adapter.is_tensor(value) else value


def overwriting(adapter: Any, function: Function, written: list[Any], returned: list[Any]) -> Function:
    """The function may change the tensors in `written`. Those in `returned` are results too; all, if it has none."""

    def wrapped(*args: Any, **kwargs: Any) -> list[Any]:
        # Autograd lets nothing change a leaf.
        copies = {id(x): x.clone() for x in written if getattr(x, "requires_grad", False)}

        def writable(x: Any) -> Any:
            return copies.get(id(x), x)

        args, kwargs = with_tensors_changed(adapter, (args, kwargs), writable)
        changed = list(map(writable, returned))
        outputs = [y for y in parts_of(function(*args, **kwargs)) if id(y) not in map(id, changed)]
        return parts_of(outputs + changed or list(map(writable, written)))

    return wrapped


def plainly_called(adapter: Any, function: Function, /, *args: Any, **kwargs: Any) -> list[Any]:
    return parts_of(function(*args, **kwargs))


def watched(adapter: Any, kernel: Function, /, *args: Any, **kwargs: Any) -> list[Any]:
    """A framework whose memory can be guarded has a function of its own in place of this one."""
    return parts_of(kernel(*args, **kwargs))


def with_fakes(adapter: Any, kernel: Function, /, *args: Any, **kwargs: Any) -> list[Any]:
    """A framework that has fake kernels has a function of its own in place of this one."""
    return watched(adapter, kernel, *args, **kwargs)


def called_twice(adapter: Any, kernel: Function, /, *args: Any, **kwargs: Any) -> list[Any]:
    """As a model calls it in two layers: what the first call saved for its backward pass must outlast the second."""

    def other(x: Any) -> Any:
        values, dtype = adapter.to_numpy(x)
        if "float" not in dtype:
            return adapter.tensor(values.copy(), dtype)
        y = adapter.tensor(np.array(values * -0.5, values.dtype), dtype)
        if getattr(x, "requires_grad", False):
            y.requires_grad = True
        return y

    others, other_kwargs = with_tensors_changed(adapter, (args, kwargs), other)
    copies = [y * 1 if "float" in str(y.dtype).lower() else y for y in parts_of(kernel(*args, **kwargs))]
    with contextlib.suppress(Exception):
        kernel(*others, **other_kwargs)
    return copies
