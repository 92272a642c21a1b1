"""The numbers on which kernels go wrong, derived from a dtype's limits and a declared domain."""

from __future__ import annotations

import math
from functools import cache

import numpy as np

from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array

Interval = tuple[float, float] | None


def _signed(values: list[float] | Array) -> Array:
    return np.ravel(np.stack([np.asarray(values, float), -np.asarray(values, float)], -1))


def _pairs(parts: Array) -> Array:
    """Every complex number with both parts from `parts`. Arithmetic would lose signed zeros and infinities."""
    grid = np.stack(np.meshgrid(parts, parts, indexing="ij"), -1).astype(np.float64)
    return np.ravel(grid.reshape(-1, 2).view(np.complex128))


def _finish(values: Array, dtype: str) -> Array:
    """Rounded to the dtype, in order, without repeats. Zeros of different sign are different."""
    data = dtypes.make(values, dtype).data
    return np.asarray(data[np.sort(np.unique(data.view(f"V{data.itemsize}"), return_index=True)[1])])


@cache
def specials(dtype: str) -> Array:
    """The few values that every operator meets in every position: limits, zeros, non-finite values, small numbers."""
    if dtype == "bool":
        return np.array([False, True])
    if dtypes.kind(dtype) == "int":
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        beyond_floats = [sign * (2**bits + 1) for bits in (24, 31, 53) for sign in (1, -1)]
        near = [0, 1, -1, 2, -2, 3, -7, low, high, low + 1, high - 1, high // 2 + 2, *beyond_floats]
        return np.array(list(dict.fromkeys(each for each in near if low <= each <= high)), dtype)
    if dtypes.kind(dtype) == "complex":
        return _finish(_pairs(np.array([*_signed([0, 4, math.inf]), 0.5, math.nan])), dtype)
    lim = dtypes.limits(dtype)
    sizes = [0, 1, 0.5, 3, math.inf, lim.max, 0.6 * lim.max, lim.tiny, lim.tiny / 64, lim.tiny * lim.eps]
    return _finish(np.array([math.nan, *_signed(sizes)]), dtype)


@cache
def thresholds(dtype: str, domain: Interval = None) -> Array:
    """Values around the points where `exp`, squares and sums overflow or saturate, and around the domain's edges."""
    if dtypes.kind(dtype) != "float":
        return specials(dtype)
    lim = dtypes.limits(dtype)
    bands = [math.log(lim.max) + np.array([-0.9, -0.5, -0.2, -0.01, 0.3, 0.6, 1.0]), -math.log(lim.tiny) + np.arange(2)]
    powers = [math.sqrt(lim.max) * 1.5, math.sqrt(lim.tiny) / 2, 1 / lim.eps + 1, 0.5 / lim.eps + 0.5, lim.eps / 4]
    edges = [edge for edge in domain or () if math.isfinite(edge)]
    near_edges = [edge + step * max(abs(edge), 1) for edge in edges for step in _signed([0, lim.eps, 1e-3, 1])]
    halves = [0.5 - lim.eps / 4, 1.5, 2.5, -math.log(lim.eps)]
    return _finish(np.concatenate([_signed(np.concatenate([*bands, powers, halves])), near_edges]), dtype)


@cache
def grid(dtype: str) -> Array:
    """Everyday numbers: small integers, and decimal fractions that binary floats cannot hold."""
    if dtypes.kind(dtype) == "complex":
        return _finish(_pairs(np.array([*_signed([0, 0.3, 1, 2.5]), 10])), dtype)
    if dtypes.kind(dtype) == "float":
        return _finish(np.concatenate([np.arange(-60, 61, 2) / 5, [0.1, 0.2, 0.3, 0.5, 1, 3, 5, 25, 60, 100]]), dtype)
    return _finish(np.arange(-12, 34), dtype)


@cache
def sweep(dtype: str, domain: Interval = None) -> Array:
    """The whole range of a dtype: log-uniform magnitudes, dense near 0, 1, the integers and the domain's edges."""
    if dtypes.kind(dtype) in ("int", "bool"):
        powers = [sign * (2**bits + step) for bits in range(63) for step in (-1, 0, 1) for sign in (1, -1)]
        return _finish(np.concatenate([specials(dtype), grid(dtype), np.array(powers).astype(dtype)]), dtype)
    lim = dtypes.limits(dtype)
    if dtypes.kind(dtype) == "complex":
        parts = _signed([0, lim.eps / 8, 1e-3, 1, 30, math.log(lim.max) - 0.2, 1e4, math.sqrt(lim.max) * 2])
        return _finish(np.concatenate([specials(dtype), grid(dtype), _pairs(parts)]), dtype)
    whole = np.exp(np.linspace(math.log(lim.tiny), math.log(lim.max) - 1e-3, 64))
    small = np.geomspace(lim.eps, 0.25, 16)
    sizes = np.concatenate([whole, np.geomspace(1e-12, 1e6, 73), np.arange(1, 81) / 8, np.arange(11, 41), 1 - small])
    edges = [edge + step for edge in domain or () if math.isfinite(edge) for step in _signed(small)]
    around_integers = [whole + step for whole in (1, 2, -1, -2, -9) for step in _signed([1e-3, 0.05])]
    parts_of_range = [specials(dtype), thresholds(dtype, domain), grid(dtype), _signed(sizes), 1 + small]
    return _finish(np.concatenate([*parts_of_range, edges, around_integers]), dtype)
