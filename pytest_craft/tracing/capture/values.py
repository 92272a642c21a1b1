"""The values of a traced program, and what is measured of them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pytest_craft.program.tensor import Array

_EPS = {"float16": 2.0**-10, "bfloat16": 2.0**-7, "float32": 2.0**-23, "complex64": 2.0**-23}
#: How many roundings a lowered call may differ by. Most run the same kernel; attention in parts sums in another order.
_ROUNDINGS, _HALF_ROUNDINGS = 256, 8
#: Sums are taken in float64, this many elements at a time.
_CHUNK = 1 << 18


class UnfitError(Exception):
    """The catalogue cannot express a call. The text says why."""


@dataclass(frozen=True)
class Deferred:
    """An output of a call that takes further nodes. They are added only if the model goes on to use it."""

    make: Callable[[], Value]
    #: A value of the call's. Once that is taken back, this one cannot be made.
    after: Value


@dataclass(eq=False)
class Value:
    name: str
    #: The program's own copy, as a tensor of the framework. The model never sees it, so it never changes.
    data: Any
    dtype: str
    shape: tuple[int, ...]
    features: dict[str, Any]
    #: Whether it depends on the model's inputs.
    varies: bool = False
    #: False once the node or bridge that made it has been taken back.
    live: bool = True

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)


def kind(dtype: str) -> str:
    for name in ("float", "complex", "bool"):
        if name in dtype:
            return name
    return "int"


def features(values: Array, dtype: str) -> dict[str, Any]:
    reals = np.abs(values) if values.dtype.kind == "c" else values
    flat = reals.reshape(-1)
    sparsity = 1 - int(np.count_nonzero(flat)) / flat.size if flat.size else 0.0
    if flat.size and not (np.isfinite(flat.min()) and np.isfinite(flat.max())):
        flat = flat[np.isfinite(flat)]
    low = high = mean = deviation = 0.0
    if flat.size:
        low, high = float(flat.min()), float(flat.max())
        scale = max(-low, high) or 1.0  # The square of a mask's -1.8e308 is not finite.
        mean = sum(float(part.sum()) for part in _scaled(flat, scale)) / flat.size
        deviation = math.sqrt(sum(float(np.square(part - mean).sum()) for part in _scaled(flat, scale)) / flat.size)
        mean, deviation = mean * scale, deviation * scale
    figures = {"min": low, "max": high, "mean": mean, "deviation": deviation, "sparsity": sparsity}
    return {"dtype": dtype, "shape": values.shape, **figures}


def _scaled(flat: Array, scale: float) -> Iterator[Array]:
    return (flat[start : start + _CHUNK].astype(np.float64) / scale for start in range(0, flat.size, _CHUNK))


def agree(ours: Array, real: Array, dtype: str, roundings: int = _ROUNDINGS) -> bool:
    """Whether two results of one shape differ by rounding at most."""
    if np.array_equal(ours, real):
        return True
    if kind(dtype) in ("int", "bool"):
        return False
    eps = _EPS.get(dtype, 2.0**-52)
    rtol = eps * (roundings if eps <= _EPS["float32"] else _HALF_ROUNDINGS)
    sizes = np.abs(real[np.isfinite(real) & (real != 0)])
    atol = rtol * float(np.median(sizes)) if sizes.size else 0
    return bool(np.allclose(ours, real, rtol, atol, equal_nan=True))


def leaves(tree: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Everything in nested lists, tuples, mappings and data classes, with its dotted path."""
    if isinstance(tree, Mapping):
        items = list(tree.items())
    elif isinstance(tree, list | tuple):
        items = list(zip(getattr(tree, "_fields", range(len(tree))), tree, strict=True))
    elif hasattr(type(tree), "__dataclass_fields__") and not isinstance(tree, Value):
        items = [(name, getattr(tree, name, None)) for name in type(tree).__dataclass_fields__]
    else:
        yield path, tree
        return
    for key, each in items:
        yield from leaves(each, f"{path}.{key}" if path else str(key))


def mapped(function: Callable[[Any], Any], tree: Any) -> Any:
    """The arguments of a call with each leaf replaced."""
    if isinstance(tree, dict):
        return {key: mapped(function, each) for key, each in tree.items()}
    if isinstance(tree, list):
        return [mapped(function, each) for each in tree]
    if isinstance(tree, tuple):
        return tuple(mapped(function, each) for each in tree)
    if isinstance(tree, slice):
        return slice(function(tree.start), function(tree.stop), function(tree.step))
    return function(tree)
