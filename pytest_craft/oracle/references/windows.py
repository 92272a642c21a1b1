"""Convolution and pooling of channels-first tensors with any number of spatial axes."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pytest_craft.program.tensor import Array

#: One size for each spatial axis, or one for all of them.
Sizes = int | Sequence[int]
_PADDING_MODES: dict[str, Any] = {"reflect": "reflect", "replicate": "edge", "circular": "wrap"}


def _each(sizes: Sizes, x: Array) -> list[int]:
    return [sizes] * (x.ndim - 2) if isinstance(sizes, int) else list(sizes)


def _count(length: int, span: int, stride: int, padding: int, ceil_mode: bool = False) -> int:
    """How many windows an axis has. With `ceil_mode` the last may be partial, but must start before the input ends."""
    count = (length + 2 * padding - span + (stride - 1) * ceil_mode) // stride + 1
    if ceil_mode and (count - 1) * stride >= length + padding:
        count -= 1
    if count < 1:
        raise ValueError(f"a window of {span} does not fit in {length} elements with padding {padding}")
    return count


def _framed(x: Array, before: Sequence[int], after: Sequence[int], fill: float = 0) -> Array:
    axes = list(zip(before, x.shape[2:], after, strict=True))
    framed = np.full_like(x, fill, shape=(*x.shape[:2], *map(sum, axes)))
    framed[(..., *(slice(start, start + length) for start, length, _ in axes))] = x
    return framed


def _windows(
    x: Array, kernel: Sizes, stride: int, padding: int, dilation: int = 1, ceil_mode: bool = False, fill: float = 0
) -> Array:
    """Every window, as [N, C, *positions, elements of a window]."""
    kernel = _each(kernel, x)
    spans, counts, positions = [], [], []
    for length, taps in zip(x.shape[2:], kernel, strict=True):
        spans.append(dilation * (taps - 1) + 1)
        counts.append(_count(length, spans[-1], stride, padding, ceil_mode))
        positions.append(slice(0, counts[-1] * stride, stride))
    framed = _framed(x, _each(padding, x), _each(padding + stride - 1, x), fill)
    view = sliding_window_view(framed, spans, tuple(range(2, x.ndim)))  # type: ignore[call-overload]
    view = view[(..., *positions, *[slice(None, None, dilation)] * len(kernel))]
    return view.reshape(*x.shape[:2], *counts, math.prod(kernel))


def _overlap_add(blocks: Array, size: Sequence[int], stride: int, padding: int, dilation: int) -> Array:
    """Adds [N, C, *kernel, *positions] into [N, C, *size]: the adjoint of taking windows."""
    if min(size) < 1:
        raise ValueError(f"the output would have the size {list(size)}")
    kernel, counts = blocks.shape[2 : 2 + len(size)], blocks.shape[2 + len(size) :]
    # So many consecutive taps never meet, and share a sheet. One sum over the sheets lets a kernel add in any order.
    period = stride // math.gcd(stride, dilation)
    sheets = [math.ceil(taps / period) for taps in kernel]
    parts = np.zeros_like(blocks, shape=(*sheets, *blocks.shape[:2], *(n + 2 * padding for n in size)))
    for tap in np.ndindex(*kernel):
        reached = (slice(k * dilation, k * dilation + n * stride, stride) for k, n in zip(tap, counts, strict=True))
        parts[(*(k // period for k in tap), ..., *reached)] = blocks[(slice(None), slice(None), *tap)]
    total: Array = parts.sum(tuple(range(len(sheets))))
    return total[(..., *(slice(padding, padding + n) for n in size))]


def _by_channel(values: Array, y: Array) -> Array:
    return values.reshape(y.shape[1], *_each(1, y))


def _with_bias(y: Array, bias: Array | None) -> Array:
    if bias is None:
        return y
    return y + _by_channel(bias, y)


def conv(
    x: Array, weight: Array, bias: Array | None, stride: int = 1, padding: int = 0, dilation: int = 1, groups: int = 1
) -> Array:
    """Cross-correlation with a weight of [outputs, inputs / groups, *kernel]."""
    windows = _windows(x, weight.shape[2:], stride, padding, dilation)
    terms = weight.shape[1] * windows.shape[-1]
    columns = np.moveaxis(windows, -1, 2).reshape(len(x), groups, terms, math.prod(windows.shape[2:-1]))
    y = (weight.reshape(groups, -1, terms) @ columns).reshape(len(x), len(weight), *windows.shape[2:-1])
    return _with_bias(y, bias)


def conv_transpose(
    x: Array, weight: Array, bias: Array | None, stride: int, padding: int, dilation: int, groups: int, extra: int
) -> Array:
    """The adjoint of `conv`, with a weight of [inputs, outputs / groups, *kernel] and `extra` more of each axis."""
    kernel = weight.shape[2:]
    axes = zip(x.shape[2:], kernel, strict=True)
    size = [(n - 1) * stride + (k - 1) * dilation + 1 + extra - 2 * padding for n, k in axes]
    if min(size) < 1:
        raise ValueError(f"the output would have the size {size}")
    filters = weight.reshape(groups, len(weight) // groups, *weight.shape[1:]).swapaxes(1, 2)
    filters = filters.reshape(groups * weight.shape[1], len(weight) // groups, *kernel)
    total = np.zeros_like(x, shape=(len(x), len(filters), *(n + 2 * padding for n in size)))
    # Taps that are `period` apart reach the same outputs, and no others do. So each output is one sum of a plain
    # convolution, which a kernel may add up in any order.
    common = math.gcd(stride, dilation)
    period, spacing = stride // common, dilation // common
    for phase in np.ndindex(*(min(period, k) for k in kernel)):
        taps = filters[(..., *(slice(first, None, period) for first in phase))]
        taps = taps[(..., *[slice(None, None, -1)] * len(kernel))]
        margins = [(k - 1) * spacing for k in taps.shape[2:]]
        part = conv(_framed(x, margins, margins), taps, None, 1, 0, spacing, groups)
        starts = zip(np.multiply(phase, dilation), part.shape[2:], strict=True)
        total[(..., *(slice(start, start + n * stride, stride) for start, n in starts))] = part
    return _with_bias(total[(..., *(slice(padding, padding + n) for n in size))], bias)


def pad_same(x: Array, kernel: Sequence[int], stride: int) -> Array:
    """Zeros around the input so that it has ceil(size / stride) windows. An odd one goes at the end."""
    before, after = [], []
    for length, taps in zip(x.shape[2:], kernel, strict=True):
        total = max(0, (length - 1) // stride * stride + taps - length)
        before.append(total // 2)
        after.append(total - total // 2)
    return _framed(x, before, after)


def pad(x: Array, padding: int, mode: str) -> Array:
    """The padding of a convolution layer on every side of each spatial axis."""
    if mode == "zeros":
        return _framed(x, _each(padding, x), _each(padding, x))
    for axis in range(2, x.ndim):
        x = x.take(np.pad(np.arange(x.shape[axis]), padding, _PADDING_MODES[mode]), axis)
    return x


def zero_products(x: Array, weight: Array, *options: int, transposed: bool = False) -> Array:
    """The outputs of a convolution in which an infinity or NaN meets a zero: a value, padding or a stride's gap."""
    function: Callable[..., Array] = conv_transpose if transposed else conv

    def pairs(left: Array, right: Array) -> Array:
        return function(left.astype(float), right.astype(float), None, *options)

    wild = ~np.isfinite(weight)
    met = pairs(x != 0, wild)
    if transposed:
        every = wild.reshape(met.shape[1] // wild.shape[1], -1, wild.shape[1], wild[0, 0].size).sum((1, 3))
    else:
        every = wild.reshape(len(wild), -1).sum(1)
    return (met < _by_channel(every, met)) | (pairs(~np.isfinite(x), weight == 0) > 0)


def unfold(x: Array, kernel: Sequence[int], stride: int, padding: int, dilation: int) -> Array:
    """Windows as columns: [N, C * elements of a window, positions]."""
    windows = np.moveaxis(_windows(x, kernel, stride, padding, dilation), -1, 2)
    return windows.reshape(len(x), x.shape[1] * math.prod(kernel), -1)


def fold(x: Array, size: Sequence[int], kernel: Sequence[int], stride: int, padding: int, dilation: int) -> Array:
    """The adjoint of `unfold`."""
    counts = [_count(n, dilation * (k - 1) + 1, stride, padding) for n, k in zip(size, kernel, strict=True)]
    blocks = x.reshape(len(x), x.shape[1] // math.prod(kernel), *kernel, *counts)
    return _overlap_add(blocks, size, stride, padding, dilation)


def max_pool(x: Array, kernel: Sizes, stride: int, padding: int, ceil_mode: bool, dilation: int = 1) -> Array:
    return _windows(x, kernel, stride, padding, dilation, ceil_mode, -np.inf).max(-1)


def sum_near_maximum(x: Array, kernel: Sizes, stride: int, distance: float) -> Array:
    """Its gradient is that of a kernel which looks for the maximum again, with a tolerance."""
    windows = _windows(x, kernel, stride, 0)
    total: Array = np.where(windows.max(-1, keepdims=True) - windows < distance, windows, 0).sum(-1)
    return total


def max_pool_indices(x: Array, kernel: Sizes, stride: int, padding: int, ceil_mode: bool, dilation: int = 1) -> Array:
    """Where in its flattened channel each window's first maximum is."""
    values = _windows(x, kernel, stride, padding, dilation, ceil_mode, -np.inf)
    return _first_maximum(values, _windows(_places(x), kernel, stride, padding, dilation, ceil_mode, -1))


def _places(x: Array) -> Array:
    return np.arange(math.prod(x.shape[2:])).reshape(1, 1, *x.shape[2:])


def _first_maximum(values: Array, places: Array) -> Array:
    """For windows along the last axis, the place of each one's first maximum. A place of -1 is padding."""
    best = ((values == values.max(-1, keepdims=True)) | np.isnan(values)) & (places >= 0)
    return np.take_along_axis(places, best.argmax(-1)[..., None], -1)[..., 0]


def avg_pool(
    x: Array,
    kernel: Sizes,
    stride: int,
    padding: int,
    ceil_mode: bool,
    count_include_pad: bool,
    divisor: int | None = None,
) -> Array:
    """What a partial window has beyond the padding is never counted. A `divisor` stands in for every count."""
    total: Array = _windows(x, kernel, stride, padding, 1, ceil_mode).sum(-1)
    if divisor is not None:
        return total / divisor
    margin, counted = padding * count_include_pad, np.ones((), x.dtype)
    for length, k, count in zip(x.shape[2:], _each(kernel, x), total.shape[2:], strict=True):
        starts = np.arange(count) * stride - padding
        covered = np.minimum(starts + k, length + margin) - np.maximum(starts, -margin)
        counted = counted[..., None] * covered.astype(x.dtype)
    return total / counted


def lp_pool(x: Array, p: float, kernel: Sizes, stride: int, ceil_mode: bool, padding: int = 0) -> Array:
    """The p-th root of each window's sum of p-th powers. Signs are kept, so p = 1 is a plain sum."""
    windows = _windows(x, kernel, stride, padding, 1, ceil_mode)
    largest = np.abs(windows).max(-1)
    scale = np.where(np.isfinite(largest) & (largest > 0), largest, 1)
    return scale * ((windows / scale[..., None]) ** p).sum(-1) ** (1 / x.dtype.type(p))


def has_partial_window(x: Array, kernel: Sizes, stride: int, padding: int = 0) -> bool:
    """Whether `ceil_mode` adds a window that runs past the padding."""
    axes = zip(x.shape[2:], _each(kernel, x), strict=True)
    return any((n + 2 * padding - k) % stride for n, k in axes)


def has_empty_window(x: Array, kernel: Sizes, stride: int, padding: int = 0) -> bool:
    """Whether rounding the output's size up adds a window that starts after the input's end."""
    axes = zip(x.shape[2:], _each(kernel, x), strict=True)
    return any(-((k - n - 2 * padding) // stride) * stride >= n + padding for n, k in axes)


def skips_the_input(x: Array, kernel: Sizes, stride: int, padding: int, ceil_mode: bool, dilation: int) -> bool:
    """Whether every tap of some dilated window falls on the padding."""
    places = _windows(_places(x), kernel, stride, padding, dilation, ceil_mode, -1)
    return bool((places < 0).all(-1).any())


def _reduce_spans(x: Array, axis: int, spans: Sequence[tuple[int, int]], reduce: Callable[..., Array]) -> Array:
    return np.stack([reduce(x[(*[slice(None)] * axis, slice(*span))], axis) for span in spans], axis)


def _adaptive_spans(x: Array, size: Sizes) -> list[list[tuple[int, int]]]:
    """On each axis, output i of n covers the inputs from floor(i * length / n) up to ceil((i + 1) * length / n)."""
    spans = []
    for length, n in zip(x.shape[2:], _each(size, x), strict=True):
        spans.append([(i * length // n, -(-(i + 1) * length // n)) for i in range(n)])
    return spans


def adaptive_max_pool(x: Array, size: Sizes) -> Array:
    for axis, spans in enumerate(_adaptive_spans(x, size), 2):
        x = _reduce_spans(x, axis, spans, np.max)
    return x


def adaptive_max_pool_indices(x: Array, size: Sizes) -> Array:
    """Where in its flattened channel a maximum of each window is."""
    places = np.broadcast_to(_places(x), x.shape)
    for axis, spans in enumerate(_adaptive_spans(x, size), 2):
        starts, stops = np.array(spans).T[..., None]
        # A window that is shorter than the others repeats its last element.
        taps = np.minimum(starts + np.arange((stops - starts).max()), stops - 1)
        windows = np.moveaxis(x.take(taps, axis), axis + 1, -1)
        places = _first_maximum(windows, np.moveaxis(places.take(taps, axis), axis + 1, -1))
        x = windows.max(-1)
    return places


def adaptive_avg_pool(x: Array, size: Sizes) -> Array:
    counted = np.ones((), x.dtype)
    for axis, spans in enumerate(_adaptive_spans(x, size), 2):
        x = _reduce_spans(x, axis, spans, np.sum)
        counted = counted[..., None] * np.array([stop - start for start, stop in spans], x.dtype)
    return x / counted


def fractional_max_pool(x: Array, kernel: int, size: Sequence[int], u: float) -> Array:
    """Graham's pseudo-random windows, spread evenly from the first position to the last with the offset `u`."""
    offset = Fraction(u)
    for axis, (length, n) in enumerate(zip(x.shape[2:], size, strict=True), 2):
        if length < kernel:
            raise ValueError(f"a window of {kernel} does not fit in {length} elements")
        step = Fraction(length - kernel, n - 1)
        spans = []
        for number in range(n):
            start = int((number + offset) * step) - int(offset * step)
            spans.append((start, start + kernel))
        x = _reduce_spans(x, axis, spans, np.max)
    return x


def _unpool_places(indices: Array, kernel: int, stride: int, padding: int, extra: int) -> tuple[Array, tuple[int, ...]]:
    """Indices into the whole flattened output, and its shape."""
    shape = (*indices.shape[:2], *((n - 1) * stride + kernel - 2 * padding + extra for n in indices.shape[2:]))
    planes = np.arange(math.prod(shape[:2])).reshape(*shape[:2], *_each(1, indices))
    return np.ravel_multi_index((planes, indices), (math.prod(shape[:2]), math.prod(shape[2:]))), shape


def max_unpool(x: Array, indices: Array, kernel: int, stride: int, padding: int, extra: int = 0) -> Array:
    """Zeros, with each value at its index in the flattened channel. Each axis has `extra` more elements."""
    if x.shape != indices.shape:
        raise ValueError("the values and their indices differ in shape")
    places, shape = _unpool_places(indices, kernel, stride, padding, extra)
    y = np.zeros_like(x, shape=math.prod(shape))
    y[places] = x
    return y.reshape(shape)


def collisions(indices: Array, kernel: int, stride: int, padding: int, extra: int = 0) -> Array:
    """The outputs of `max_unpool` that more than one index names."""
    places, shape = _unpool_places(indices, kernel, stride, padding, extra)
    return np.bincount(places.reshape(-1), minlength=math.prod(shape)).reshape(shape) > 1


def conv_transpose_same(x: Array, weight: Array, stride: int) -> Array:
    """The output is `stride` times as long as the input. An odd excess has its larger half cut from the end."""
    full = conv_transpose(x, weight, None, stride, 0, 1, 1, stride - 1)
    kept = []
    for size, kernel in zip(x.shape[2:], weight.shape[2:], strict=True):
        start = max(kernel - stride, 0) // 2
        kept.append(slice(start, start + size * stride))
    return full[(..., *kept)]
