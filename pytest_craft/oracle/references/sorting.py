"""Sorting and searching. NaN counts as larger than every number, as in NumPy."""

from __future__ import annotations

import numpy as np

from pytest_craft.program.tensor import Array


def sort(x: Array, axis: int, descending: bool) -> tuple[Array, Array]:
    """The sorted values and their indices. Equal values keep their order."""
    if descending:
        order = x.shape[axis] - 1 - np.flip(np.argsort(np.flip(x, axis), axis, "stable"), axis)
    else:
        order = np.argsort(x, axis, "stable")
    return np.take_along_axis(x, order, axis), order


def topk(x: Array, k: int, axis: int, largest: bool) -> tuple[Array, Array]:
    if not 0 <= k <= x.shape[axis]:
        raise ValueError("k is between 0 and the length of the axis")
    values, order = sort(x, axis, largest)
    return values.take(np.arange(k), axis), order.take(np.arange(k), axis)


def in_top_k(scores: Array, targets: Array, k: int) -> Array:
    """Whether fewer than k scores of each row are above its target's."""
    if targets.shape != scores.shape[:1]:
        raise ValueError("there is one target for each row")
    return (scores > np.take_along_axis(scores, targets[:, None], 1)).sum(1) < k


def searchsorted(sequence: Array, values: Array, right: bool) -> Array:
    """`np.searchsorted` along the last axis, for each of the leading ones."""
    if sequence.shape[:-1] != values.shape[:-1]:
        raise ValueError("the leading axes are equal")
    result = np.empty(values.shape, np.int64)
    for batch in np.ndindex(values.shape[:-1]):
        result[batch] = np.searchsorted(sequence[batch], values[batch], "right" if right else "left")
    return result


def unique_consecutive(x: Array) -> tuple[Array, Array, Array]:
    """The value of each run in a vector, the run of each element, and the lengths of the runs."""
    starts = np.ones(len(x), bool)
    starts[1:] = x[1:] != x[:-1]
    run = np.cumsum(starts) - 1
    return x[starts], run, np.bincount(run)


def without_repeats(x: Array, axis: int) -> Array:
    """Without each slice across the axis that equals the one before it."""
    if not x.size:
        raise ValueError("empty slices cannot be told apart")
    rows = np.moveaxis(x, axis, 0).reshape(x.shape[axis], -1)
    differs = (rows[1:] != rows[:-1]).any(1)
    return np.compress([True, *differs], x, axis)
