"""Which results are views, and with what strides, by PyTorch's rules.

A *meta* array, like PyTorch's meta tensor, has a tensor's strides and is never filled. NumPy does the arithmetic.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.program.tensor import Array
from pytest_craft.sources.graph.call import Shape

_RESHAPES = {"reshape", "flatten", "unflatten", "squeeze", "unsqueeze", "identity", "detach"}
_SLICES = {"narrow", "split", "chunk", "tensor_split"}
_KEEP_ORDER = {"clone", "cast", "flip", "prelu"}
_KEEP_CHANNELS_LAST = ("conv2d", "batch_norm", "group_norm", "pool2d", "interpolate", "pad_")


def dense(shape: Shape) -> Array:
    return np.empty(shape, bool)


def _channels_last(shape: Shape) -> Array:
    return np.moveaxis(dense((shape[0], *shape[2:], shape[1])), -1, 1)


def layout_of(meta: Array) -> str:
    if meta.flags.c_contiguous:
        return "contiguous"
    if meta.ndim == 4 and np.moveaxis(meta, 1, -1).flags.c_contiguous:
        return "channels_last"
    return "strided"


def _view(name: str, x: Array, options: Mapping[str, Any], shape: Shape) -> Array | None:
    if name in _RESHAPES:
        return x.reshape(shape)
    if name in _SLICES:
        return x[(*map(slice, shape), ...)]
    if name == "slice":
        part = slice(options["start"], options["stop"], options["step"])
        return np.asarray(x[(slice(None),) * options["axis"] + (part,)])
    if name in ("select", "unbind"):
        return np.moveaxis(x, options["axis"], 0)[0, ...]
    if name == "transpose":
        return x.swapaxes(options["axis0"], options["axis1"])
    if name == "permute":
        return x.transpose(options["axes"])
    if name == "movedim":
        return np.moveaxis(x, options["source"], options["destination"])
    if name == "broadcast_to":
        return np.broadcast_to(x, shape)
    if name == "real":
        return dense((*shape, 2))[..., 0]
    if name == "contiguous":
        return x if x.flags.c_contiguous else None
    if name == "to_channels_last":
        return x if layout_of(x) == "channels_last" else _channels_last(shape)
    return None


def result_meta(op: Operator, operands: Sequence[Array], options: Mapping[str, Any], shape: Shape) -> Array:
    """The meta array of a result of this shape. It shares memory with its first operand's if the result is a view."""
    if not operands:
        return dense(shape)
    view = _view(op.name, operands[0], options, shape)
    if view is not None:
        return view
    if op.elementwise or op.name in _KEEP_ORDER:
        for operand in operands:
            if operand.shape == shape and all(operand.strides):
                return np.empty_like(operand)
        return dense(shape)
    keeps_layout = len(shape) == 4 and any(word in op.name for word in _KEEP_CHANNELS_LAST)
    if keeps_layout and layout_of(operands[0]) == "channels_last":
        return _channels_last(shape)
    return dense(shape)
