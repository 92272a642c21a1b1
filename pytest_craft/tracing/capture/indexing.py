"""Rules for subscripts, and for calls that take positions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from pytest_craft.tracing.capture import shapes
from pytest_craft.tracing.capture.builder import TraceBuilder
from pytest_craft.tracing.capture.lowering import Rules
from pytest_craft.tracing.capture.values import UnfitError, Value

RULES = rule = Rules()


def _entries(b: TraceBuilder, x: Value, index: Any) -> list[Any]:
    """One entry an axis, and None for each new one: integers, slices, and tensors of positions."""
    entries: list[Any] = []
    if not isinstance(index, tuple):
        index = (index,)
    for each in index:
        if isinstance(each, list | tuple | range | np.ndarray):
            values = np.asarray(b.plain(each))
            each = b.constant(values, "bool" if values.dtype == bool else "int64")
        if isinstance(each, Value) and each.dtype == "bool" and each.ndim:
            places = b("nonzero", x=each)
            entries += [b("select", x=places, axis=1, at=axis) for axis in range(each.ndim)]
        elif isinstance(each, bool) or (isinstance(each, Value) and each.dtype == "bool"):
            raise UnfitError("its index is a single truth value")
        elif isinstance(each, slice):
            entries.append(slice(*b.plain([each.start, each.stop, each.step])))
        else:
            entries.append(each)
    rest = [slice(None)] * (x.ndim - sum(each is not None and each is not ... for each in entries))
    at = entries.index(...) if ... in entries else len(entries)
    return [*entries[:at], *rest, *entries[at + 1 :]]


def _sliced(b: TraceBuilder, x: Value, axis: int, entry: slice) -> Value:
    kept = range(x.shape[axis])[entry]
    if kept.step < 0:
        return b.one("gather", x=x, axis=axis, index=b.constant(list(kept), "int64"))
    if kept.step == 1:
        return shapes.part(b, x, axis, kept.start, len(kept))
    return b.one("slice", x=x, axis=axis, start=kept.start, stop=kept.stop, step=kept.step)


def _positions(b: TraceBuilder, index: Value, size: int) -> Value:
    """Not every framework counts negative positions from the end."""
    if index.features["min"] < 0:
        return b.one("remainder", x=index, y=size)
    return index


def _points(b: TraceBuilder, x: Value, indices: dict[int, Value]) -> tuple[Value, list[int]]:
    """Several index tensors as one row of coordinates an element, and the shape that they broadcast to."""
    shape = list(np.broadcast_shapes(*(each.shape for each in indices.values())))
    columns = []
    for axis, index in indices.items():
        positions = _positions(b, b.cast(index, "int64"), x.shape[axis])
        columns.append(b.expand(positions, shape))
    count = int(np.prod(shape))
    return shapes.joined(b, [b.reshape(each, [count, 1]) for each in columns], 1), shape


def _taken(b: TraceBuilder, x: Value, indices: dict[int, Value]) -> Value:
    axes = list(indices)
    first = axes[0]
    rest = [axis for axis in range(x.ndim) if axis not in indices]
    if len(axes) == 1:
        index = _positions(b, indices[first], x.shape[first])
        y = b("gather", x=x, axis=first, index=b.reshape(index, [index.size]))
        return b.reshape(y, [*x.shape[:first], *index.shape, *x.shape[first + 1 :]])
    points, shape = _points(b, x, indices)
    y = b("gather_nd", x=b.permute(x, [*axes, *rest]), depth=len(axes), index=points)
    y = b.reshape(y, [*shape, *y.shape[1:]])
    # The index's axes stay where they were, unless another axis stands between them.
    ahead = first if axes[-1] - first == len(axes) - 1 else 0
    return b.permute(
        y, [*range(len(shape), len(shape) + ahead), *range(len(shape)), *range(len(shape) + ahead, y.ndim)]
    )


@rule("__getitem__")
def _getitem(b: TraceBuilder, x: Value, index: Any) -> Any:
    axis, indices = 0, {}
    for entry in _entries(b, x, index):
        if entry is None:
            x = b("unsqueeze", x=x, axis=axis)
        elif isinstance(entry, slice):
            x = _sliced(b, x, axis, entry)
        elif isinstance(entry, int):
            x = b("select", x=x, axis=axis, at=entry)
            continue
        elif entry.ndim == 0:
            x = _taken(b, x, {axis: entry})
            continue
        else:
            indices[axis] = entry
        axis += 1
    return _taken(b, x, indices) if indices else x


def _stored(b: TraceBuilder, x: Value, parts: Sequence[slice], values: Value, axis: int = 0) -> Value:
    """`x` with `values` in a box: the box is cut out an axis at a time, and put back in the same way."""
    if axis == x.ndim:
        return values
    kept = range(x.shape[axis])[parts[axis]]
    if len(kept) == x.shape[axis]:
        return _stored(b, x, parts, values, axis + 1)
    if x.shape[axis + 1 :] != values.shape[axis + 1 :]:
        values = _stored(b, _sliced(b, x, axis, parts[axis]), parts, values, axis + 1)
    return b.one("slice_scatter", x=x, axis=axis, start=kept.start, stop=kept.stop, step=kept.step, values=values)


def _filling(b: TraceBuilder, values: Value, shape: Sequence[int]) -> Value:
    return b.expand(b.reshape(values, values.shape[max(0, values.ndim - len(shape)) :]), shape)


@rule("__setitem__")
def _setitem(b: TraceBuilder, x: Value, index: Any, value: Any) -> Any:
    values = b.cast(value, x.dtype)
    if isinstance(index, Value) and index.dtype == "bool" and values.ndim == 0:
        return masked_fill(b, x, b.reshape(index, [*index.shape, *[1] * (x.ndim - index.ndim)]), values)
    entries = _entries(b, x, index)
    if any(isinstance(each, Value) for each in entries):
        return _put(b, x, entries, values)
    sizes = iter(x.shape)
    parts: list[slice] = []
    box: list[int] = []
    shape: list[int] = []  # That of `x[index]`: the box with the new axes, and without those that an integer takes.
    for entry in entries:
        if entry is None:
            shape.append(1)
            continue
        part = slice(entry, entry + 1 or None) if isinstance(entry, int) else entry
        length = len(range(next(sizes))[part])
        parts.append(part)
        box.append(length)
        if not isinstance(entry, int):
            shape.append(length)
    if not all(box):
        return x
    return _stored(b, x, parts, b.reshape(_filling(b, values, shape), box))


def _put(b: TraceBuilder, x: Value, entries: Sequence[Any], values: Value) -> Value:
    indices, rest = {}, []
    for axis, entry in enumerate(entries):
        if isinstance(entry, Value | int):
            indices[axis] = b.cast(entry, "int64")
        elif entry == slice(None):
            rest.append(axis)
    axes = list(indices)
    if len(axes) + len(rest) < len(entries) or axes[-1] - axes[0] >= len(axes):
        raise UnfitError("its index mixes tensors with partial slices, or has an axis between them")
    points, shape = _points(b, x, indices)
    before, after = x.shape[: axes[0]], x.shape[axes[-1] + 1 :]
    order = [*axes, *rest]
    rows = b.reshape(_filling(b, values, [*before, *shape, *after]), [*before, points.shape[0], *after])
    rows = b.permute(rows, [len(before), *range(len(before)), *range(len(before) + 1, rows.ndim)])
    y = b("index_put", x=b.permute(x, order), depth=len(axes), index=points, values=rows)
    return b.permute(y, np.argsort(order).tolist())


@rule("masked_fill")
def masked_fill(b: TraceBuilder, x: Value, mask: Value, value: Any) -> Any:
    shape = np.broadcast_shapes(x.shape, mask.shape)
    return b("masked_fill", x=b.expand(x, shape), mask=mask, fill=b.cast(value, x.dtype))


def _fitted(b: TraceBuilder, x: Value, index: Value, skipped: int | None = None) -> Value:
    """PyTorch lets an index be smaller than the tensor that it goes with."""
    for axis, size in enumerate(index.shape):
        if axis != skipped:
            x = shapes.part(b, x, axis, 0, size)
    return x


@rule("gather")
def _gather(b: TraceBuilder, x: Value, dim: int, index: Value) -> Any:
    return b("take_along_axis", x=_fitted(b, x, index, dim % x.ndim), axis=dim, k=index.shape[dim], index=index)


@rule("take_along_dim")
def _take_along(b: TraceBuilder, x: Value, indices: Value, dim: int) -> Any:
    return _gather(b, x, dim, b.expand(indices, b.shape))


def _scatter(
    operator: str, b: TraceBuilder, x: Value, dim: int, index: Value, src: Any = None, value: Any = None
) -> Any:
    values = b.cast(value if src is None else src, x.dtype)
    values = _fitted(b, values, index) if values.ndim else b.expand(values, index.shape)
    if any(index.shape[axis] != x.shape[axis] for axis in range(x.ndim) if axis != dim % x.ndim):
        raise UnfitError(f"{operator} in the catalogue takes no index that is smaller than the tensor")
    return b(operator, x=x, axis=dim, k=index.shape[dim], index=index, values=values)


RULES |= {name: partial(_scatter, name) for name in ("scatter", "scatter_add")}


@rule("one_hot")
def _one_hot(b: TraceBuilder, x: Value, num_classes: int = -1) -> Any:
    """As a comparison, because the frameworks differ in the dtype of theirs."""
    classes = b.constant(np.arange(b.shape[-1]), x.dtype)
    return b.cast(b("eq", x=b("unsqueeze", x=x, axis=-1), y=classes), b.dtype)
