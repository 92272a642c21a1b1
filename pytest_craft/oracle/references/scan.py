"""Running sums, products, extremes and integrals."""

from __future__ import annotations

import numpy as np

from pytest_craft.program.tensor import Array

#: What each scan gives for no elements.
_IDENTITIES = {"sum": 0, "prod": 1, "logsumexp": -np.inf}


def scan(kind: str, x: Array, axis: int, exclusive: bool = False, reverse: bool = False) -> Array:
    """The running `sum`, `prod` or `logsumexp`. An exclusive one leaves each element out of its own result."""
    if reverse:
        return np.flip(scan(kind, np.flip(x, axis), axis, exclusive), axis)
    if exclusive and x.size:
        rows = np.moveaxis(x, axis, -1)
        first = np.full((*rows.shape[:-1], 1), _IDENTITIES[kind], x.dtype)
        x = np.moveaxis(np.concatenate([first, rows[..., :-1]], -1), -1, axis)
    if kind == "sum":
        return np.cumsum(x, axis, x.dtype)
    if kind == "prod":
        return np.cumprod(x, axis, x.dtype)
    return np.logaddexp.accumulate(x, axis)


def joined(parts: list[Array | None], axis: int) -> Array:
    return np.concatenate([part for part in parts if part is not None], axis)


def running(extreme: np.ufunc, x: Array, axis: int) -> tuple[Array, Array]:
    """The running `np.maximum` or `np.minimum`, and the last index at which it was seen. NaN carries forward."""
    rows = np.moveaxis(x, axis, -1)
    values = extreme.accumulate(rows, -1)
    seen = np.where((rows == values) | (rows != rows), np.arange(rows.shape[-1]), 0)
    return np.moveaxis(values, -1, axis), np.moveaxis(np.maximum.accumulate(seen, -1), -1, axis)


def trapezoids(y: Array, x: Array | None, dx: float, axis: int) -> Array:
    """The area between each two neighbouring samples. Without the points `x`, they are `dx` apart."""
    if x is not None and x.shape != y.shape:
        raise ValueError("there is one point for each sample")
    rows = np.moveaxis(y, axis, -1)
    widths = dx if x is None else np.diff(np.moveaxis(x, axis, -1))
    return np.moveaxis((rows[..., 1:] + rows[..., :-1]) * widths / 2, -1, axis)
