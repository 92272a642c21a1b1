"""Reductions, order statistics and segment reductions."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pytest_craft.oracle.arithmetic.array import as_exponent
from pytest_craft.program.tensor import Array

Axes = int | Sequence[int] | None

_SEGMENT_UFUNCS: dict[str, np.ufunc] = {"sum": np.add, "mean": np.add, "max": np.maximum, "min": np.minimum}


def _axes(axes: Axes) -> int | tuple[int, ...] | None:
    return tuple(axes) if isinstance(axes, Sequence) else axes


def _rows(x: Array, axis: int | None) -> Array:
    """The axis to reduce, which must not be empty, as the last one."""
    rows = x.reshape(-1) if axis is None else np.moveaxis(x, axis, -1)
    if not rows.shape[-1]:
        raise ValueError("an empty axis has no order statistic")
    return rows


def _kept(result: Array, x: Array, axis: int | None, keepdims: bool) -> Array:
    if not keepdims:
        return result
    return result.reshape((1,) * x.ndim) if axis is None else np.expand_dims(result, axis)


def _pick(rows: Array, index: Array) -> Array:
    return np.take_along_axis(rows, np.asarray(index)[..., None], -1)[..., 0]


def count(x: Array, axes: Axes, keepdims: bool) -> Array:
    """How many elements go into each result."""
    return np.ones(x.shape, int).sum(_axes(axes), keepdims=keepdims)


def logsumexp(x: Array, axes: Axes, keepdims: bool) -> Array:
    shift = np.where(np.isfinite(x), x, -np.inf).max(_axes(axes), keepdims=True, initial=-np.inf)
    shift = np.where(np.isfinite(shift), shift, 0)
    result = as_exponent(np.log(np.exp(x - shift).sum(_axes(axes), keepdims=True)) + shift)
    return result if keepdims else result.squeeze(_axes(axes))


def norm(x: Array, p: float, axis: int | None = None, keepdims: bool = False) -> Array:
    """The vector norm. That of order 0 counts what is not zero."""
    size = np.abs(x)
    if p == 0:
        return np.asarray((size != 0).sum(axis, keepdims=keepdims), size.dtype)
    if p == np.inf:
        return size.max(axis, keepdims=keepdims)
    if p == -np.inf:
        return size.min(axis, keepdims=keepdims)
    return (size**p).sum(axis, keepdims=keepdims) ** (1 / size.dtype.type(p))


def leaves_range(x: Array, axes: Axes, keepdims: bool, tiny: float, largest: float) -> Array:
    """Whether some order of multiplying the finite factors overflows or underflows on the way."""
    size = np.where(np.isfinite(x) & (x != 0), np.abs(x), 1) if x.dtype.kind in "fc" else np.ones(x.shape)
    logs = np.log(size)
    up, down = (clip(logs, 0).sum(_axes(axes), keepdims=keepdims) for clip in (np.maximum, np.minimum))
    return (up > np.log(largest)) | (down < np.log(tiny))


def has_ties(x: Array, axis: int | None) -> bool:
    """Whether three values along the axis are equal. A step up or down then cannot show the middle one's gradient."""
    rows = np.sort(_rows(x, axis), -1)
    return bool((rows[..., 2:] == rows[..., :-2]).any())


def kthvalue(x: Array, k: int, axis: int, keepdims: bool) -> tuple[Array, Array]:
    """The k-th smallest value, from 1, and its index. NaN is the largest."""
    rows = _rows(x, axis)
    if k < 1:
        raise ValueError("k counts from 1")
    index = np.argsort(rows, -1)[..., k - 1]
    return _kept(_pick(rows, index), x, axis, keepdims), _kept(index, x, axis, keepdims)


def median(x: Array, axis: int, keepdims: bool, skip_nan: bool = False) -> tuple[Array, Array]:
    """The lower of the two middle values, and its index."""
    rows = _rows(x, axis)
    length, numbers = rows.shape[-1], (rows == rows).sum(-1)
    rank = np.maximum(numbers - 1, 0) // 2
    index = _pick(np.argsort(rows, -1), rank if skip_nan else np.where(numbers < length, length - 1, rank))
    return _kept(_pick(rows, index), x, axis, keepdims), _kept(index, x, axis, keepdims)


def quantile(x: Array, q: float, axis: int | None, keepdims: bool, method: str, skip_nan: bool = False) -> Array:
    """NumPy's methods `linear`, `lower`, `higher`, `midpoint` and `nearest`, with no overflow between neighbours."""
    if not 0 <= q <= 1:
        raise ValueError("q is between 0 and 1")
    rows = np.sort(_rows(x, axis), -1)
    numbers = (rows == rows).sum(-1)
    rank = (np.zeros_like(x, shape=()) + q) * np.maximum(numbers - 1, 0)
    below, above = np.floor(rank), np.ceil(rank)
    ranks = {"linear": rank, "lower": below, "higher": above, "midpoint": (below + above) / 2, "nearest": np.rint(rank)}
    weight = ranks[method] - below
    low, high = _pick(rows, below.astype(int)), _pick(rows, above.astype(int))
    result = np.where(weight == 0, low, np.where(weight == 1, high, low * (1 - weight) + high * weight))
    return _kept(np.where(skip_nan | (numbers == rows.shape[-1]), result, np.nan).astype(x.dtype), x, axis, keepdims)


def mode(x: Array, axis: int, keepdims: bool) -> tuple[Array, Array]:
    """The smallest of the most frequent values, and an index of it."""
    rows = _rows(x, axis)
    order = np.argsort(rows, -1)
    ordered, place = np.take_along_axis(rows, order, -1), np.arange(rows.shape[-1])
    run_start = np.maximum.accumulate(np.where(ordered != np.roll(ordered, 1, -1), place, 0), -1)
    index = _pick(order, (place - run_start).argmax(-1))
    return _kept(_pick(rows, index), x, axis, keepdims), _kept(index, x, axis, keepdims)


def cov(x: Array, correction: int) -> Array:
    """Of the rows of a matrix. One row gives a scalar."""
    centred = x - x.mean(1, keepdims=True)
    return (centred @ centred.T / max(x.shape[1] - correction, 0)).squeeze()


def corrcoef(x: Array) -> Array:
    covariance = np.atleast_2d(cov(x, 0))
    deviation = np.sqrt(np.diagonal(covariance))
    return (covariance / deviation / deviation[:, None]).squeeze()


def histogram(x: Array, bins: int, low: float, width: float) -> Array:
    """The counts in equal bins, of which the last includes its upper edge."""
    inside = x[(x >= low) & (x <= low + width)]
    place = np.floor((inside - low) * bins / width).astype(int)
    return np.bincount(np.clip(place, 0, bins - 1), minlength=bins)


def weighted_histogram(x: Array, weights: Array, bins: int, low: float, width: float, density: bool) -> Array:
    """The total weight in each bin, for values that all lie in the range. A density integrates to 1."""
    if x.shape != weights.shape or not x.size:
        raise ValueError("there are some values, and one weight for each")
    place = np.clip(np.floor((x - low) * bins / width).astype(int), 0, bins - 1)
    totals = np.where(place == np.arange(bins)[:, None], weights, 0).sum(1)
    if density:
        return totals / weights.sum() * (bins / width)
    return totals


def near_edge(x: Array, bins: int, low: float, high: float, eps: float) -> bool:
    """Whether a value is so close to the edge of a bin, without being on it, that rounding decides its side."""
    gap = np.abs(x[..., None] - np.linspace(low, high, bins + 1)[1:-1])
    return bool(((gap > 0) & (gap <= 2 * eps * (high - low))).any())


def segment(x: Array, ids: Array, kind: str) -> Array:
    """The `sum`, `mean`, `max` or `min` of the rows that share a sorted id. An unused id gets 0."""
    if ids.shape != x.shape[:1] or ids[0] < 0 or (ids[1:] < ids[:-1]).any():
        raise ValueError("the ids are sorted and not negative, and there is one for each row")
    counts = np.bincount(ids)
    result = np.zeros_like(x, shape=(len(counts), *x.shape[1:]))
    firsts = np.searchsorted(ids, np.flatnonzero(counts))
    others = np.setdiff1d(np.arange(len(ids)), firsts)
    result[ids[firsts]] = x[firsts]
    _SEGMENT_UFUNCS[kind].at(result, ids[others], x[others])
    if kind == "mean":
        result /= np.maximum(counts, 1).reshape(-1, *[1] * (x.ndim - 1))
    return result


def converted(x: Array, dtype: str | None) -> Array:
    """The input of a reduction that is asked for a wider floating dtype. A floating one is wide already."""
    if dtype and x.dtype.kind in "iu":
        return x.astype(dtype)
    return x


def truncated_mean(x: Array, axes: Axes, keepdims: bool) -> Array:
    """Of integers, from their exact sum."""
    if not x.size:
        raise ValueError("no integer stands for the mean of nothing")
    total = np.asarray(x.astype(object).sum(_axes(axes), keepdims=keepdims), object)
    size = np.abs(total) // (x.size // total.size)
    return np.where(total < 0, np.asarray(-size, object), np.asarray(size, object)).astype(x.dtype)


def bincount(x: Array, minlength: int, maxlength: int | None, binary: bool) -> Array:
    counts = np.bincount(x, minlength=minlength)[:maxlength]
    if binary:
        return np.minimum(counts, 1)
    return counts


def weighted_cov(x: Array, correction: int, frequencies: Array, weights: Array, centres_both: bool = True) -> Array:
    """Column j counts `frequencies[j]` times, each with the weight `weights[j]`."""
    both = frequencies * weights
    total = both.sum()
    centred = x - (x * both).sum(1, keepdims=True) / total
    second = centred if centres_both else x
    return (centred @ (second * both).T / (total - correction * (both * weights).sum() / total)).squeeze()
