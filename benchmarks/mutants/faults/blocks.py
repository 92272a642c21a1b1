"""Faults of kernels that work in vectors, tiles or chunks."""

from __future__ import annotations

import numpy as np

from ..call import Call, Option
from ..mutant import Fault
from .values import reads, value


def tail_mask(shape: tuple[int, ...], block: int, axis: int | None) -> np.ndarray:
    """The elements after the last whole block, along an axis or in memory order. Without a whole block, none."""
    if axis is None:
        size = int(np.prod(shape))
        return tail_mask((size,), block, 0).reshape(shape)
    mask = np.zeros(shape, bool)
    if shape and shape[axis] > block:
        np.moveaxis(mask, axis, 0)[shape[axis] // block * block :] = True
    return mask


def tail_unwritten(block: int, axis: int | None = None) -> Fault:
    """The loop over whole blocks of the result has no remainder loop."""
    return value(lambda call: np.where(tail_mask(call.outputs[0].shape, block, axis), 0, call.right))


def tail_copied(block: int) -> Fault:
    """The remainder loop stores its input."""

    def apply(call: Call) -> np.ndarray:
        return np.where(tail_mask(call.outputs[0].shape, block, None), call.x.values, call.right)

    return value(apply)


def tail_inexact(block: int, error: float) -> Fault:
    """The remainder loop uses a coarser approximation."""

    def apply(call: Call) -> np.ndarray | None:
        if call.x.dtype not in ("float32", "float64"):
            return None
        return call.right * (1 + error * tail_mask(call.outputs[0].shape, block, None))

    return value(apply)


def tail_unread(block: int, axis: int | None = None, operand: int = 0) -> Fault:
    """The elements of an operand after its last whole block count as zero."""
    return reads(lambda x: np.where(tail_mask(x.shape, block, axis), 0, x), operand)


def corner_unwritten(block: int) -> Fault:
    """The tile that is partial on both of the last two axes is skipped."""

    def apply(call: Call) -> np.ndarray | None:
        shape = call.outputs[0].shape
        if len(shape) < 2:
            return None
        return np.where(tail_mask(shape, block, -1) & tail_mask(shape, block, -2), 0, call.right)

    return value(apply)


def chunks_not_merged(block: int, axis: Option) -> Fault:
    """Each chunk along the axis is computed alone: a scan loses its carry, and a sort its merge."""

    def apply(call: Call) -> np.ndarray | None:
        x, along = call.x.values, call.option(axis)
        if not x.ndim or x.shape[along] <= block:
            return None
        chunks = np.split(x, range(block, x.shape[along], block), along)
        return np.concatenate([call.values_with({0: chunk}) for chunk in chunks], along)

    return value(apply)


def position_wraps(period: int, axis: int | None = None) -> Fault:
    """A counter over the result's elements, or over one axis, is too narrow."""

    def apply(call: Call) -> np.ndarray | None:
        right = call.right
        length = right.size if axis is None else right.shape[axis]
        if length <= period:
            return None
        return right.take(np.arange(length) % period, axis).reshape(right.shape)

    return value(apply)


def index_wraps(period: int, output: int = 0) -> Fault:
    """The indices that the kernel returns pass through too narrow a type."""
    return value(lambda call: call.outputs[output].values % period, output)


def first_batch_repeated(axis: int = 0) -> Fault:
    """The stride of an outer axis is lost where a kernel folds its axes."""
    return position_wraps(1, axis)
