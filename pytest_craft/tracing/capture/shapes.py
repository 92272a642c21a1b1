"""Rules for calls that rearrange values. Where the result's shape says it all, they take it from there."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from functools import partial
from typing import Any

from pytest_craft.tracing.capture.builder import TraceBuilder
from pytest_craft.tracing.capture.lowering import Rules
from pytest_craft.tracing.capture.values import UnfitError, Value

RULES = rule = Rules()


@rule("view reshape view_as reshape_as unflatten ravel squeeze")
def reshape(b: TraceBuilder, x: Value, *args: Any, **kwargs: Any) -> Any:
    return b.reshape(x, b.shape)


@rule("flatten")
def _flatten(b: TraceBuilder, x: Value, start_dim: int = 0, end_dim: int = -1) -> Any:
    if not x.ndim:
        return b.reshape(x, [1])
    return b("flatten", x=x, start=start_dim % x.ndim, end=end_dim % x.ndim)


@rule("expand expand_as broadcast_to")
def _expand(b: TraceBuilder, x: Value, *args: Any, **kwargs: Any) -> Any:
    return b.expand(x, b.shape)


@rule("copy")
def _copy(b: TraceBuilder, x: Value, source: Value, non_blocking: bool = False) -> Any:
    return b.expand(b.cast(source, b.dtype), b.shape)


@rule("broadcast_tensors")
def _broadcast(b: TraceBuilder, *tensors: Value) -> Any:
    return [b.expand(each, b.shape) for each in tensors]


@rule("meshgrid")
def _meshgrid(b: TraceBuilder, *given: Any, indexing: str | None = None) -> Any:
    tensors = given[0] if isinstance(given[0], list | tuple) else given
    axes = list(range(len(tensors)))
    if indexing == "xy" and len(tensors) > 1:
        axes[:2] = [1, 0]
    lines = []
    for x, axis in zip(tensors, axes, strict=True):
        later_axes = len(tensors) - axis - 1
        lines.append(b.reshape(x, [x.size] + [1] * later_axes))
    return [b.expand(each, b.shape) for each in lines]


def spread_out(sizes: Sequence[Any]) -> Any:
    """`x.permute(0, 2, 1)` and `x.permute([0, 2, 1])` are one call."""
    return sizes[0] if len(sizes) == 1 and isinstance(sizes[0], list | tuple) else sizes


@rule("permute")
def _permute(b: TraceBuilder, x: Value, *axes: Any, dims: Any = None) -> Any:
    return b.permute(x, dims or spread_out(axes))


@rule("T t")
def _reversed(b: TraceBuilder, x: Value) -> Any:
    return b.permute(x, range(x.ndim)[::-1])


@rule("mT")
def _matrices_transposed(b: TraceBuilder, x: Value) -> Any:
    return b("transpose", x=x, axis0=-2, axis1=-1)


@rule("repeat tile")
def _tile(b: TraceBuilder, x: Value, *repeats: Any, dims: Any = None) -> Any:
    counts = b.plain(dims or spread_out(repeats))
    return b("tile", x=b.reshape(x, [1] * (len(counts) - x.ndim) + list(x.shape)), repeats=counts)


@rule("flip")
def _flip(b: TraceBuilder, x: Value, *axes: Any, dims: Any = None) -> Any:
    return b("flip", x=x, axes=dims or spread_out(axes))


@rule("repeat_interleave")
def _repeat(b: TraceBuilder, x: Value, repeats: Any, dim: int | None = None, *, output_size: Any = None) -> Any:
    return b("repeat_interleave", x=x, repeats=repeats, axis=dim)


@rule("contiguous")
def _same(b: TraceBuilder, x: Value) -> Any:
    """A program has no strides, so there is nothing to do."""
    return x


@rule("detach data stop_gradient")
def _detach(b: TraceBuilder, x: Value) -> Any:
    return b("detach", x=x)


@rule("cat concat concatenate")
def cat(b: TraceBuilder, tensors: Sequence[Value], dim: int = 0) -> Any:
    return joined(b, [b.cast(each, b.dtype) for each in tensors if each.size] or tensors[:1], dim)


def joined(b: TraceBuilder, tensors: Sequence[Value], axis: int) -> Value:
    """In halves, so that a long list is not copied once for each of its tensors."""
    if len(tensors) == 1:
        return tensors[0]
    middle = (len(tensors) + 1) // 2
    x, y = joined(b, tensors[:middle], axis), joined(b, tensors[middle:], axis)
    return b.one("cat", x=x, axis=axis, n=y.shape[axis], y=y)


@rule("diff")
def _diff(b: TraceBuilder, x: Value, n: int = 1, dim: int = -1, prepend: Any = None, append: Any = None) -> Any:
    return b("diff", x=cat(b, [each for each in (prepend, x, append) if each is not None], dim), axis=dim, n=n)


@rule("stack")
def stack(b: TraceBuilder, tensors: Sequence[Value], dim: int = 0) -> Any:
    if len(tensors) == 2:
        return b("stack", x=tensors[0], y=tensors[1], axis=dim)
    return joined(b, [b("unsqueeze", x=each, axis=dim) for each in tensors], dim)


@rule("split chunk tensor_split split_with_sizes")
def _split(b: TraceBuilder, x: Value, parts: Any = None, dim: int = 0, **kwargs: Any) -> Any:
    sizes = [shape[dim] for _, shape in b.results]
    if len(sizes) > 1 and len(set(sizes)) == 1:
        return b("chunk", x=x, axis=dim, chunks=len(sizes))
    return [part(b, x, dim, end - size, size) for size, end in zip(sizes, itertools.accumulate(sizes), strict=True)]


@rule("unbind unstack")
def _unbind(b: TraceBuilder, x: Value, dim: int = 0) -> Any:
    if x.shape[dim] > 1:
        return b("unbind", x=x, axis=dim)
    return [b("select", x=x, axis=dim, at=0)]


def part(b: TraceBuilder, x: Value, axis: int, start: int, length: int) -> Value:
    if length == x.shape[axis]:
        return x
    return b.one("slice", x=x, axis=axis % x.ndim, start=start, stop=start + length, step=1)


@rule("pad")
def pad(b: TraceBuilder, x: Value, pad: Sequence[Any], mode: str = "constant", value: Any = None) -> Value:
    widths = list(b.plain(pad))
    for place, width in enumerate(widths):
        if width < 0:
            axis = x.ndim - 1 - place // 2
            start = 0 if place % 2 else -width
            x = part(b, x, axis, start, x.shape[axis] + width)
            widths[place] = 0
    while widths and not any(widths[-2:]):
        del widths[-2:]
    if not widths:
        return x
    # The catalogue pads every axis after the first two.
    added = max(0, len(widths) // 2 + 2 - x.ndim)
    if x.ndim + added > 5:
        raise UnfitError("the catalogue pads at most three axes")
    framed = b.reshape(x, [1] * added + list(x.shape))
    options = {"value": value or 0} if mode == "constant" else {}
    y = b.one(f"pad_{mode}", x=framed, pad=widths + [0] * (2 * framed.ndim - 4 - len(widths)), **options)
    return b.reshape(y, y.shape[added:])


def _triangle(operator: str, b: TraceBuilder, x: Value, diagonal: int = 0) -> Any:
    return b(operator, x=x, offset=diagonal)


RULES |= {name: partial(_triangle, name) for name in ("tril", "triu")}
