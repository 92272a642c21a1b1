"""Running extremes and integrals."""

from __future__ import annotations

import numpy as np

from pytest_craft.program.tensor import Array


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
