"""References for operators that read or write chosen positions."""

from __future__ import annotations

from typing import Any

import numpy as np

from pytest_craft.program.tensor import Array

#: What goes between the brackets of a NumPy array.
Key = tuple[Any, ...]

_REDUCTIONS: dict[str, np.ufunc] = {
    "sum": np.add,
    "mean": np.add,
    "prod": np.multiply,
    "amax": np.maximum,
    "amin": np.minimum,
}


def along(index: Array, axis: int) -> Key:
    """The positions of `index` itself, with its values as the coordinate on one axis."""
    key = list(np.indices(index.shape, sparse=True))
    key[axis] = index
    return tuple(key)


def slices(x: Array, axis: int, index: Array | slice | int) -> Key:
    """Whole slices of `x` across one axis."""
    return (*[slice(None)] * range(x.ndim)[axis], index)


def hits(x: Array, key: Key) -> Array:
    """How often the key names each element."""
    counts = np.zeros(x.shape, int)
    np.add.at(counts, key, 1)
    return counts


def update(x: Array, key: Key, values: Array | float, reduce: str | None = None, include_self: bool = True) -> Array:
    """A copy of `x` with the values written at the key, or combined with what is there."""
    out = np.where(True, x, np.zeros_like(values, x.dtype, shape=()))
    if reduce is None:
        out[key] = values
        return out
    if not include_self:
        # Any one of an element's values is a neutral start for its maximum or minimum.
        out[key] = {"sum": 0, "mean": 0, "prod": 1}.get(reduce, values)
    _REDUCTIONS[reduce].at(out, key, values)
    if reduce == "mean":
        out /= np.maximum(hits(x, key) + include_self, 1)
    return out


def scatter(
    x: Array, axis: int, index: Array, values: Array, reduce: str | None = None, include_self: bool = True
) -> Array:
    """Updates along one axis. The values may be larger than the index, and what lies beyond it is not used."""
    used = values[tuple(np.indices(index.shape, sparse=True))]
    return update(x, along(index, axis), used, reduce, include_self)


def masked_select(x: Array, mask: Array) -> Array:
    x, mask = np.broadcast_arrays(x, mask)
    return x[mask]


def diagonal_scatter(x: Array, values: Array, offset: int) -> Array:
    """Replaces a diagonal of the last two axes."""
    if values.shape != np.diagonal(x, offset, -2, -1).shape:
        raise ValueError("the values do not have the shape of the diagonal")
    steps = np.arange(values.shape[-1])
    return update(x, (..., steps + max(-offset, 0), steps + max(offset, 0)), values)


def diag_embed(x: Array, offset: int) -> Array:
    side = x.shape[-1] + abs(offset)
    return diagonal_scatter(np.zeros_like(x, shape=(*x.shape[:-1], side, side)), x, offset)
