"""References for operators that read or write chosen positions."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from pytest_craft.oracle.arithmetic.array import Traced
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


def with_zeros(x: Array, axes: Iterable[int]) -> Array:
    """With a slice of zeros past the end of each axis, for an index that points there."""
    for axis in axes:
        shape = list(x.shape)
        shape[axis] = 1
        x = np.concatenate([x, np.zeros(shape, x.dtype)], axis)
    return x


def cropped(x: Array, shape: Iterable[int]) -> Array:
    return x[tuple(map(slice, shape))]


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


def band_scatter(x: Array, values: Array, lower: int, upper: int, align: str) -> Array:
    """Replaces the diagonals from `upper` down to `lower` by the rows of `values`.

    "RIGHT_LEFT" takes a short diagonal above the main one from the right of its row, and one below it from the left.
    """
    offsets = range(upper, lower - 1, -1)
    lengths = [np.diagonal(x, offset, -2, -1).shape[-1] for offset in offsets]
    if values.shape[-2:] != (len(offsets), max(lengths)) or min(lengths) == 0:
        raise ValueError("the values do not have the shape of the band")
    above, below = align.split("_")
    for row, (offset, length) in enumerate(zip(offsets, lengths, strict=True)):
        side = above if offset >= 0 else below
        start = max(lengths) - length if side == "RIGHT" else 0
        x = diagonal_scatter(x, values[..., row, start : start + length], offset)
    return x


def diag_embed(x: Array, offset: int, fill: int = 0) -> Array:
    side = x.shape[-1] + abs(offset)
    return diagonal_scatter(np.full((*x.shape[:-1], side, side), fill, x.dtype), x, offset)


def embedding(weight: Any, index: Array, padding_idx: int | None = None, scale_grad_by_freq: bool = False) -> Any:
    """`weight[index]`. The padding row gets no gradient, and each row's may be divided by how often it is read."""
    if not isinstance(weight, Traced):
        return weight[index]
    constant = weight.detached()
    if scale_grad_by_freq:
        counts = np.maximum(np.bincount(index.ravel(), minlength=len(weight)), 1)[:, None]
        weight = np.where(np.isfinite(weight.data), constant - (constant - weight) / counts, weight)
    if padding_idx is not None:
        is_padding = np.arange(len(weight)) == range(len(weight))[padding_idx]
        weight = np.where(is_padding[:, None], constant, weight)
    return weight[index]


def embedding_bag(weight: Array, index: Array, mode: str, factors: Array | None, padding_idx: int | None) -> Array:
    """Reduces the rows that each row of `index` names, but for the padding row. A bag with no other gives zeros."""
    rows = weight[index]
    if factors is not None:
        rows = rows * factors[..., None]
    is_kept = np.ones((*index.shape, 1), bool)
    if padding_idx is not None:
        is_kept = index[..., None] != range(len(weight))[padding_idx]
    if mode == "max":
        return np.where(is_kept.any(1), np.where(is_kept, rows, -np.inf).max(1), 0)
    total = np.where(is_kept, rows, 0).sum(1)
    if mode == "mean":
        return total / np.maximum(is_kept.sum(1), 1)
    return total


def with_invalid(x: Array, axis: int) -> Array:
    """With a slice past the end of the axis that holds NaN, True, or the integer that is furthest from zero."""
    shape = list(x.shape)
    shape[axis] = 1
    fill: float = np.nan
    if x.dtype.kind in "iu":
        fill = np.iinfo(x.dtype).min or np.iinfo(x.dtype).max
    return np.concatenate([x, np.full(shape, fill, x.dtype)], axis)


def bounded(index: Array, size: int, mode: str, wraps: bool) -> Array:
    """Indices out of range move to the nearest end with "clip", and otherwise to `size`, one past the end."""
    if wraps:
        index = np.where(index < 0, index + size, index)
    if mode == "clip":
        return np.clip(index, 0, size - 1)
    return np.where((index < 0) | (index >= size), size, index)


def toeplitz(column: Array, row: Array | None) -> Array:
    """Constant diagonals. The first column has the say on the corner."""
    if row is None:
        row = np.conj(column) if column.dtype.kind == "c" else column
    diagonals = np.concatenate([column[..., ::-1], row[..., 1:]], -1)
    return diagonals[..., np.arange(column.shape[-1])[::-1, None] + np.arange(row.shape[-1])]
