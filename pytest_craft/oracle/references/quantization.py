"""Eight-bit floats, and integers with a scale and a zero point."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from pytest_craft.program.tensor import Array


class _Format(NamedTuple):
    fraction_bits: int
    #: The exponent of the least normal number.
    least: int
    largest: float
    #: What a magnitude past the largest becomes.
    overflow: float


_FORMATS = {"float8_e4m3fn": _Format(3, -6, 448, np.nan), "float8_e5m2": _Format(2, -14, 57344, np.inf)}


def to_float8(x: Array, name: str, saturate: bool = False) -> Array:
    """The nearest number of the format, and of two the one with an even fraction."""
    form = _FORMATS[name]
    if saturate:
        x = np.clip(x, -form.largest, form.largest)
    size = np.abs(x)
    spacing = np.full(x.shape, 2.0 ** (form.least - form.fraction_bits))
    for exponent in range(form.least + 1, 17):
        spacing = np.where(size >= 2.0**exponent, 2.0 ** (exponent - form.fraction_bits), spacing)
    rounded = np.rint(x / spacing) * spacing
    return np.where(np.abs(rounded) > form.largest, np.sign(x) * form.overflow, rounded)


def from_float8(bits: Array, name: str) -> Array:
    form = _FORMATS[name]
    exponent, fraction = np.divmod(bits.astype(np.int64) & 127, 2**form.fraction_bits)
    size = ((exponent > 0) + fraction / 2**form.fraction_bits) * 2.0 ** (np.maximum(exponent, 1) - 1 + form.least)
    size = np.where(size > form.largest, np.where(fraction == 0, form.overflow, np.nan), size)
    return np.where(bits > 127, -size, size)


def rounded(x: Array, ties: str) -> Array:
    """Halves go to the `even` neighbour, `up`, or `away` from zero."""
    if ties == "up":
        return np.floor(x + 0.5)
    if ties == "away":
        return np.sign(x) * np.floor(np.abs(x) + 0.5)
    return np.rint(x)


def quantize(x: Array, scale: Any, zero: Any, dtype: str, ties: str = "even") -> Array:
    limits = np.iinfo(dtype)
    return np.clip(rounded(x / scale, ties) + zero, limits.min, limits.max).astype(dtype)


def dequantize(q: Array, scale: Any, zero: Any) -> Array:
    return (q.astype(np.int64) - zero) * scale


def fake_quantize(x: Array, scale: Any, zero: Any, bits: int, ties: str = "even") -> Array:
    """The nearest multiple of the scale that has one of the levels from 0 to `2 ** bits - 1`."""
    return np.clip(rounded(x / scale, ties), -zero, 2**bits - 1 - zero) * scale


def abs_max_quantize(x: Array, axis: int, eps: float) -> list[Array]:
    """int8 levels, and the factor that took each slice's largest magnitude to 127."""
    factor = 127 / (np.abs(x).max(axis, keepdims=True) + eps)
    return [np.clip(np.rint(x * factor), -127, 127).astype(np.int8), factor]


def fake_abs_max(x: Array, bits: int, axis: int | None, ties: str = "even") -> Array:
    """Symmetric levels that end at the largest magnitude, of the whole or of each row or column."""
    largest = np.abs(x).max(None if axis is None else 1 - axis, keepdims=True)
    levels = 2 ** (bits - 1) - 1
    return rounded(x / largest * levels, ties) * largest / levels


def pack_int4(q: Array) -> Array:
    """Two rows to one, with the first in the low four bits."""
    low, high = q[0::2].astype(np.int64), q[1::2].astype(np.int64)
    return (low % 16 + high * 16).astype(np.int8)


def unpack_int4(packed: Array) -> Array:
    high, low = np.divmod(packed.astype(np.int64), 16)
    pairs = np.stack([(low + 8) % 16 - 8, high], 1)
    return pairs.reshape(2 * len(packed), *packed.shape[1:]).astype(np.int8)
