"""References for operators that rearrange values."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

import numpy as np

from pytest_craft.program.tensor import Array


def flatten(x: Array, start: int, end: int) -> Array:
    """Merges the axes from `start` to `end`, both included."""
    first, last = range(x.ndim)[start], range(x.ndim)[end]
    if first > last:
        raise ValueError("the first axis comes after the last")
    return x.reshape(*x.shape[:first], math.prod(x.shape[first : last + 1]), *x.shape[last + 1 :])


def pad_sequence(sequences: Sequence[Array], batch_first: bool, fill: float, side: str = "right") -> Array:
    longest = max(len(each) for each in sequences)
    padded = []
    for each in sequences:
        padding = np.full((longest - len(each), *each.shape[1:]), fill, each.dtype)
        padded.append(np.concatenate([each, padding] if side == "right" else [padding, each]))
    return np.stack(padded, 0 if batch_first else 1)


def combinations(x: Array, r: int, with_replacement: bool) -> Array:
    choose = itertools.combinations_with_replacement if with_replacement else itertools.combinations
    return np.take(x, np.array(list(choose(range(len(x)), r)), int).reshape(-1, r))


def reverse_sequence(x: Array, lengths: Array) -> Array:
    """Reverses the first `lengths[i]` elements of row `i`."""
    if lengths.shape != x.shape[:1] or (lengths < 0).any() or (lengths > x.shape[1]).any():
        raise ValueError("each row needs one length that fits in it")
    steps, ends = np.arange(x.shape[1]), lengths[:, None]
    return np.take_along_axis(x, np.where(steps < ends, ends - 1 - steps, steps), 1)


def pixel_shuffle(x: Array, factor: int) -> Array:
    batch, channels, height, width = x.shape
    blocks = x.reshape(batch, channels // factor**2, factor, factor, height, width)
    return blocks.transpose(0, 1, 4, 2, 5, 3).reshape(batch, channels // factor**2, height * factor, width * factor)


def pixel_unshuffle(x: Array, factor: int) -> Array:
    batch, channels, height, width = x.shape
    blocks = x.reshape(batch, channels, height // factor, factor, width // factor, factor)
    return blocks.transpose(0, 1, 3, 5, 2, 4).reshape(batch, channels * factor**2, height // factor, width // factor)


def channel_shuffle(x: Array, groups: int) -> Array:
    return np.take(x, np.arange(x.shape[1]).reshape(groups, -1).T.ravel(), 1)


def view_as_complex(x: Array) -> Array:
    """By a view, since `real + 1j * imag` turns an infinite imaginary part into a NaN real one."""
    return np.ascontiguousarray(x).view(np.result_type(x, np.complex64)).squeeze(-1)


def linspace(start: Array, stop: Array, steps: int, axis: int) -> Array:
    """Even steps from each element of `start` to that of `stop`, along a new axis."""
    step = (stop - start) / max(steps - 1, 1)
    return np.stack([start + step * number for number in range(steps)], axis)
