"""Functions that are short formulas of others. Written out, their intermediates are rounded and differentiated."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from scipy import special

from pytest_craft.oracle.arithmetic.array import UntraceableError, plain, rule
from pytest_craft.oracle.arithmetic.derivatives import hurwitz_zeta
from pytest_craft.oracle.arithmetic.sums import axes_of


def _count(x: Any, axis: Any) -> int:
    return math.prod(x.shape[each] for each in axes_of(x, axis))


@rule(np.mean)
def mean(x: Any, axis: Any = None, dtype: Any = None, out: None = None, keepdims: bool = False) -> Any:
    return x.sum(axis, keepdims=keepdims) / _count(x, axis)


def _squares(x: Any) -> Any:
    return np.square(np.abs(x) if x.dtype.kind == "c" else x)


@rule(np.var)
def var(x: Any, axis: Any = None, dtype: Any = None, out: None = None, ddof: int = 0, keepdims: bool = False) -> Any:
    # The gradient through the mean is 0. Kernels leave it out, and so keep the mean's rounding, which it would cancel.
    squares = _squares(x - mean(x, axis, keepdims=True).detached())
    return squares.sum(axis, keepdims=keepdims) / max(_count(x, axis) - ddof, 0)


@rule(np.std)
def std(*args: Any, **kwargs: Any) -> Any:
    return np.sqrt(var(*args, **kwargs))


@rule(np.average)
def average(x: Any, axis: Any = None, weights: Any = None) -> Any:
    if weights is None:
        return mean(x, axis)
    if weights.shape != x.shape:
        raise UntraceableError("weights along one axis")
    return (x * weights).sum(axis) / weights.sum(axis)


@rule(np.ptp)
def ptp(x: Any, axis: Any = None, out: None = None, keepdims: bool = False) -> Any:
    return x.max(axis, keepdims=keepdims) - x.min(axis, keepdims=keepdims)


@rule(np.nansum)
def nansum(x: Any, axis: Any = None, keepdims: bool = False) -> Any:
    return np.where(np.isnan(x), 0, x).sum(axis, keepdims=keepdims)


@rule(np.nancumsum)
def nancumsum(x: Any, axis: Any = None) -> Any:
    return np.where(np.isnan(x), 0, x).cumsum(axis)


@rule(np.nanmean)
def nanmean(x: Any, axis: Any = None, keepdims: bool = False) -> Any:
    return nansum(x, axis, keepdims) / np.sum(~np.isnan(x), axis, keepdims=keepdims)


@rule(np.nanvar)
def nanvar(x: Any, axis: Any = None, keepdims: bool = False) -> Any:
    present = ~np.isnan(x)
    squares = _squares(np.where(present, x - nanmean(x, axis, True), 0))
    return squares.sum(axis, keepdims=keepdims) / np.sum(present, axis, keepdims=keepdims)


@rule(np.diff)
def diff(x: Any, n: int = 1, axis: int = -1) -> Any:
    rows = np.moveaxis(x, axis, -1)
    for _ in range(n):
        rows = rows[..., 1:] - rows[..., :-1]
    return np.moveaxis(rows, -1, axis)


@rule(np.gradient)
def gradient(x: Any, spacing: float = 1, *, axis: int, edge_order: int = 1) -> Any:
    if np.ndim(spacing) or np.ndim(axis):
        raise UntraceableError("uneven spacing, or several axes")
    rows = np.moveaxis(x, axis, -1)
    parts = [rows[..., 1:2] - rows[..., :1], (rows[..., 2:] - rows[..., :-2]) / 2, rows[..., -1:] - rows[..., -2:-1]]
    if edge_order == 2:
        parts[0] = -1.5 * rows[..., :1] + 2 * rows[..., 1:2] - 0.5 * rows[..., 2:3]
        parts[2] = 0.5 * rows[..., -3:-2] - 2 * rows[..., -2:-1] + 1.5 * rows[..., -1:]
    return np.moveaxis(np.concatenate(parts, -1) / spacing, -1, axis)


@rule(np.clip)
def clip(x: Any, low: Any, high: Any) -> Any:
    raised = x if low is None else np.maximum(x, low)
    clipped = raised if high is None else np.minimum(raised, high)
    if low is None or high is None or not np.any(plain(low) == plain(high)):
        return clipped
    # Between equal bounds the result is constant, although each of the two steps has a kink there.
    return np.where((low == high) & ~np.isnan(x), high, clipped)


@rule(np.nan_to_num)
def nan_to_num(x: Any, **options: Any) -> Any:
    return np.where(np.isfinite(x), x, np.nan_to_num(plain(x), **options))


@rule(np.isclose)
def isclose(x: Any, y: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> Any:
    finite = np.isfinite(x) & np.isfinite(y)
    same = (x == y) | (equal_nan & np.isnan(x) & np.isnan(y))
    return same | (finite & (np.abs(x - y) <= atol + rtol * np.abs(y)))


@rule(np.allclose)
def allclose(*args: Any, **kwargs: Any) -> Any:
    return np.all(isclose(*args, **kwargs))


@rule(np.sinc)
def sinc(x: Any) -> Any:
    angle = np.arccos(x.dtype.type(-1)) * x
    return np.where(x == 0, 1, np.sin(angle) / angle)


@rule(np.angle)
def angle(x: Any) -> Any:
    return np.arctan2(x.imag, x.real)


@rule(np.outer)
def outer(a: Any, b: Any) -> Any:
    return a.reshape(-1, 1) * b.reshape(1, -1)


@rule(np.kron)
def kron(a: Any, b: Any) -> Any:
    rank = max(a.ndim, b.ndim)
    left, right = ((1,) * (rank - each.ndim) + each.shape for each in (a, b))
    apart = a.reshape([n for size in left for n in (size, 1)]) * b.reshape([n for size in right for n in (1, size)])
    return apart.reshape([first * second for first, second in zip(left, right, strict=True)])


@rule(np.cross)
def cross(a: Any, b: Any) -> Any:
    if a.shape[-1] != 3 or b.shape[-1] != 3:
        raise UntraceableError("a cross product in the plane")
    following, preceding = [1, 2, 0], [2, 0, 1]
    return a[..., following] * b[..., preceding] - a[..., preceding] * b[..., following]


@rule(np.trace)
def trace(x: Any, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Any:
    return np.diagonal(x, offset, axis1, axis2).sum(-1)


@rule(np.vander)
def vander(x: Any, columns: int | None = None, increasing: bool = False) -> Any:
    powers = np.arange(len(x) if columns is None else columns)
    return x[:, None] ** (powers if increasing else powers[::-1])


def _shifted(x: Any, axis: Any) -> tuple[Any, Any]:
    """Less its maximum, which has no bearing on the result and so none on the gradient."""
    largest = x.detached().max(axis, keepdims=True)
    largest = np.where(np.isfinite(largest), largest, 0)
    return x - largest, largest


@rule(special.softmax)
def softmax(x: Any, axis: Any = None) -> Any:
    powers = np.exp(_shifted(x, axis)[0])
    return powers / powers.sum(axis, keepdims=True)


@rule(special.log_softmax)
def log_softmax(x: Any, axis: Any = None) -> Any:
    shifted, _ = _shifted(x, axis)
    return shifted - np.log(np.exp(shifted).sum(axis, keepdims=True))


@rule(special.logsumexp)
def logsumexp(x: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    shifted, largest = _shifted(x, axis)
    kept = np.log(np.exp(shifted).sum(axis, keepdims=True)) + largest
    return kept if keepdims else kept.squeeze(axis)


@rule(special.zeta)
def zeta(s: Any, q: Any = 1) -> Any:
    return hurwitz_zeta(s, q)


@rule(special.polygamma)
def polygamma(n: int, x: Any) -> Any:
    if np.ndim(n):
        raise UntraceableError("an order for each element")
    if n == 0:
        return special.digamma(x)
    return (-1.0) ** (n + 1) * math.factorial(n) * zeta(n + 1, x)
