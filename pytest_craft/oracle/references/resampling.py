"""Resizing and grid sampling of channels-first tensors with any number of spatial axes.

A resized axis has exact source coordinates, held as integers over one denominator. A tap whose weight is zero is left
out, so that an infinity or NaN reaches only the outputs that depend on it.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from pytest_craft.oracle.arithmetic.array import position_error
from pytest_craft.program.tensor import Array

_TIE_MARGIN = 1e-12
#: Of a scale factor. It keeps the numerators of coordinates within int64.
_LARGEST_DENOMINATOR = 10**6

#: A scale factor for all spatial axes, or one for each. With None it is the ratio of the sizes.
Scale = float | list[float] | None


def _scale_of(scale: Scale, axis: int) -> float | None:
    return scale[axis - 2] if isinstance(scale, list) else scale


def unscaled_where_unchanged(x: Array, size: Sequence[int], scale: float) -> list[float]:
    """The scale of each axis for a kernel that copies those which keep their length."""
    return [1.0 if old == new else scale for _, old, new in _axes(x, size)]


def _axes(x: Array, size: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """Each spatial axis, with its old and new length."""
    for axis, (old, new) in enumerate(zip(x.shape[2:], size, strict=True), 2):
        if min(old, new) < 1:
            raise ValueError(f"{old} elements cannot be resized to {new}")
        yield axis, old, new


def _along(values: Array, axis: int, ndim: int) -> Array:
    return values.reshape(*values.shape, *[1] * (ndim - 1 - axis))


def _source(
    old: int, new: int, align_corners: bool, scale: float | None = None, half_pixel: bool = True
) -> tuple[Array, int]:
    """Where each output lies among the inputs, as numerators and their denominator."""
    if align_corners:
        return np.arange(new) * (old - 1), max(new - 1, 1)
    outputs, inputs = new, old
    if scale is not None:
        outputs, inputs = Fraction(scale).limit_denominator(_LARGEST_DENOMINATOR).as_integer_ratio()
    if not half_pixel:
        return np.arange(new) * inputs, outputs
    return (2 * np.arange(new) + 1) * inputs - outputs, 2 * outputs


def _blend(x: Array, axis: int, taps: Array, weights: Array) -> Array:
    """For taps and weights of [outputs, taps], the weighted sums along one axis. Taps past an end repeat that end."""
    weights = _along(weights, axis, x.ndim)
    return (np.where(weights == 0, 0, x.take(taps, axis, mode="clip")) * weights).sum(axis + 1)


def nearest(x: Array, size: Sequence[int], centres: bool, scale: Scale = None) -> Array:
    """The input under each output's leading edge, or under its centre."""
    for axis, old, new in _axes(x, size):
        # A kernel computes a floating scale, whose rounding decides a tie. The margin keeps that from happening here.
        factor = _scale_of(scale, axis)
        inputs, outputs = (old, new) if factor is None else (1, factor)
        step = np.full_like(x, inputs, np.result_type(x.dtype, float), shape=()) / outputs
        x = x.take(np.floor((np.arange(new) + centres / 2) * step + _TIE_MARGIN).astype(int).clip(0, old - 1), axis)
    return x


def nearest_ties(x: Array, size: Sequence[int], centres: bool) -> Array:
    """The outputs that lie exactly between two inputs, on an axis whose scale no binary float holds."""
    ties = np.zeros(size, bool)
    for axis, old, new in _axes(x, size):
        place, odd = (2 * np.arange(new) + centres) * old, new // (new & -new)
        ties |= _along((place > 0) & (place % (2 * new) == 0) & (old % odd != 0), axis, x.ndim)
    return ties


def linear(x: Array, size: Sequence[int], align_corners: bool, scale: Scale = None, half_pixel: bool = True) -> Array:
    for axis, old, new in _axes(x, size):
        source, unit = _source(old, new, align_corners, _scale_of(scale, axis), half_pixel)
        first, part = np.divmod(source.clip(0, (old - 1) * unit)[:, None], unit)
        slip = position_error(x, source[:, None] / unit) * np.array([-1, 1], np.int8)
        x = _blend(x, axis, first + np.arange(2), np.hstack([unit - part, part]).astype(x.dtype) / unit + slip)
    return x


def _keys(t: Array, a: float) -> Array:
    """Keys' cubic filter at distances that are not negative."""
    return np.where(t <= 1, (t - 1) * ((a + 2) * t * t - t - 1), a * (t - 1) * np.maximum(2 - t, 0) ** 2)


def antialiased(x: Array, size: Sequence[int], mode: str) -> Array:
    """A "linear" or Catmull-Rom "cubic" filter, widened by the factor of reduction and normalised over the input."""
    for axis, old, new in _axes(x, size):
        source, unit = _source(old, new, False)
        taps = np.tile(np.arange(old), (new, 1))
        t = np.abs(taps * unit - source[:, None]).astype(x.dtype) / (2 * max(old, new))
        weights = np.maximum(1 - t, 0) if mode == "linear" else _keys(t, -0.5)
        x = _blend(x, axis, taps, weights / weights.sum(1, keepdims=True))
    return x


def cubic(x: Array, size: Sequence[int], align_corners: bool, a: float = -0.75, renormalise: bool = False) -> Array:
    """Keys' cubic convolution. Taps past an end repeat it, or with `renormalise` leave their weight to the others."""
    for axis, old, new in _axes(x, size):
        source, unit = _source(old, new, align_corners)
        taps = source[:, None] // unit + np.arange(-1, 3)
        offsets = (taps * unit - source[:, None]).astype(x.dtype) / unit
        weights = _keys(np.abs(offsets + position_error(x, source[:, None] / unit)), a)
        if renormalise:
            weights = np.where((taps >= 0) & (taps < old), weights, 0)
            weights /= weights.sum(1, keepdims=True)
        x = _blend(x, axis, taps, weights)
    return x


def zero_weights(
    x: Array,
    size: Sequence[int],
    align_corners: bool,
    mode: str,
    antialias: bool = False,
    scale: float | None = None,
    half_pixel: bool = True,
) -> Array:
    """The outputs whose "linear" or "cubic" filter has a tap of weight zero, and covers an infinity or NaN."""
    covered, has_zero = (~np.isfinite(x)).astype(float), np.zeros(size, bool)
    for axis, old, new in _axes(x, size):
        source, unit = _source(old, new, align_corners, scale, half_pixel)
        source = source.clip(0, (old - 1) * unit) if mode == "linear" and not antialias else source
        # A filter is zero at each whole multiple of its width.
        width = 2 * max(old, new) if antialias else unit
        roots = np.array([-1, 1] if mode == "linear" else [-2, -1, 1, 2]) * width
        taps = np.tile(np.arange(old), (new, 1))
        covered = _blend(covered, axis, taps, np.abs(taps * unit - source[:, None]) <= roots[-1])
        has_zero |= _along(((source[:, None] + roots) % unit == 0).any(1), axis, x.ndim)
    return (covered > 0) & has_zero


def is_dyadic(x: Array, size: Sequence[int], align_corners: bool) -> bool:
    """Whether every source coordinate is a multiple of 1/1024, which a short float or a table holds exactly."""
    sources = (_source(old, new, align_corners) for _, old, new in _axes(x, size))
    return not any((source * 1024 % unit).any() for source, unit in sources)


def _pixels(x: Array, grid: Array, padding_mode: str, align_corners: bool, is_rounded: bool = False) -> Array:
    """A grid's coordinates in pixels, as [N, *positions, spatial axes of x]."""
    if grid.shape[-1] != x.ndim - 2 or len(grid) != len(x):
        raise ValueError("the grid needs the input's batch size, and one coordinate for each spatial axis")
    last = np.array(x.shape[2:], grid.dtype) - 1
    grid = grid[..., ::-1]
    if padding_mode == "reflection":
        grid = np.where(np.abs(grid) <= 1, grid, np.abs((grid - 1) % 4 - 2) - 1)
    if not is_rounded:
        pixels = (grid * (last if align_corners else last + 1) + last) / 2
    elif align_corners:
        # Kernels count from the edge, which can round a coordinate that lies beside a tie onto it.
        pixels = (grid + 1) * last / 2
    else:
        pixels = ((grid + 1) * (last + 1) - 1) / 2
    return pixels if padding_mode == "zeros" else pixels.clip(0, last)


def _read(x: Array, pixels: Array) -> Array:
    """The values at whole coordinates, as [N, *positions, C]; zero outside the input."""
    last = np.array(x.shape[2:]) - 1
    index = pixels.clip(0, last).astype(int)
    batch = _along(np.arange(len(x)), 0, pixels.ndim - 1)
    values = x[(batch, slice(None), *np.moveaxis(index, -1, 0))]
    return np.where((index == pixels).all(-1, keepdims=True), values, 0)


def _inside(index: Array, lengths: Array, padding_mode: str, align_corners: bool) -> Array:
    """Whole coordinates, brought into the input unless the padding is of zeros."""
    if padding_mode == "zeros":
        return index
    if padding_mode == "reflection":
        period = np.maximum(2 * (lengths - align_corners), 1)
        index = np.minimum(index % period, period - (not align_corners) - index % period)
    return index.clip(0, lengths - 1)


def _cubic_samples(x: Array, grid: Array, padding_mode: str, align_corners: bool) -> Array:
    """The padding applies to each tap, and not to the coordinate."""
    pixels = _pixels(x, grid, "zeros", align_corners)
    first, terms = np.floor(pixels), []
    for step in itertools.product((-1, 0, 1, 2), repeat=x.ndim - 2):
        weight = _keys(np.abs(pixels - first - np.array(step)), -0.75).prod(-1, keepdims=True)
        taps = _inside(first.astype(int) + step, np.array(x.shape[2:]), padding_mode, align_corners)
        values = _read(x, taps)
        terms.append(np.where((weight == 0) & ~np.isfinite(values), 0, values) * weight)
    return np.moveaxis(np.stack(terms).sum(0), -1, 1)


def grid_sample(x: Array, grid: Array, mode: str, padding_mode: str, align_corners: bool) -> Array:
    """Samples at coordinates that span the input from -1 to 1, the last axis first."""
    if mode == "bicubic":
        return _cubic_samples(x, grid, padding_mode, align_corners)
    pixels = _pixels(x, grid, padding_mode, align_corners, is_rounded=mode == "nearest")
    if mode == "nearest":
        return np.moveaxis(_read(x, np.rint(pixels)), -1, 1)
    first, terms = np.floor(pixels), []
    for corner in itertools.product((False, True), repeat=x.ndim - 2):
        weight = np.where(corner, pixels - first, first + 1 - pixels).prod(-1, keepdims=True)
        terms.append(np.where(weight == 0, 0, _read(x, first + np.array(corner))) * weight)
    return np.moveaxis(np.stack(terms).sum(0), -1, 1)


def at_pixels(x: Array, at: Array, order: int, mode: str, fill: float) -> Array:
    """A plane at the coordinates [2, points], extended as `mode` says. The nearest pixel at a tie is away from zero."""
    pixels, lengths = at.T, np.array(x.shape)

    def read(whole: Array) -> Array:
        index = whole.astype(int)
        if mode == "wrap":
            index = index % lengths
        elif mode != "constant":
            index = _inside(index, lengths, "border" if mode == "nearest" else "reflection", mode == "mirror")
        inside = index.clip(0, lengths - 1)
        return np.where((inside == index).all(-1), x[inside[:, 0], inside[:, 1]], fill)

    if order == 0:
        return read(np.sign(pixels) * np.floor(np.abs(pixels) + 0.5))
    first, terms = np.floor(pixels), []
    for corner in itertools.product((False, True), repeat=2):
        weight = np.where(corner, pixels - first, first + 1 - pixels).prod(-1)
        terms.append(read(first + np.array(corner)) * weight)
    return np.stack(terms).sum(0)


def grid_ties(x: Array, grid: Array, mode: str, padding_mode: str, align_corners: bool, eps: float) -> Array:
    """The samples that a rounding of their coordinates decides.

    For "nearest" these lie halfway between two pixels. Otherwise they lie on a row or column of pixels, beside an
    infinity or NaN whose weight is zero.
    """
    pixels = _pixels(x, grid, "zeros" if mode == "bicubic" else padding_mode, align_corners)
    shifted = pixels + 0.5 * (mode == "nearest")
    close = np.abs(shifted - np.rint(shifted)) <= 2 * eps * np.array(x.shape[2:])
    ties = close.any(-1)[:, None]
    if mode == "nearest":
        return ties
    wild = ~np.isfinite(x)
    if not wild.any():
        return np.zeros_like(ties)
    reach = 2 if mode == "bicubic" else 1
    beside = []
    for step in itertools.product(range(-reach, reach + 1), repeat=x.ndim - 2):
        taps = np.rint(pixels) + np.array(step)
        if mode == "bicubic":
            taps = _inside(taps, np.array(x.shape[2:]), padding_mode, align_corners)
        beside.append(_read(wild, taps))
    return ties & np.moveaxis(np.any(beside, 0), -1, 1)


def affine_grid(theta: Array, size: Sequence[int], align_corners: bool) -> Array:
    """Each matrix applied to the centre of each pixel, as [N, *size, coordinates], the last axis first."""
    centres = [np.arange(1 - n, n, 2).astype(theta.dtype) / max(n - align_corners, 1) for n in size]
    points = np.stack([*reversed(np.meshgrid(*centres, indexing="ij")), np.ones(size, theta.dtype)], -1)
    if theta.shape[1:] != (len(size), len(size) + 1):
        raise ValueError(f"the matrices must be {len(size)} by {len(size) + 1}")
    return np.einsum("...k,nck->n...c", points, theta)
