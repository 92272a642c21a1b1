"""Pieces of the references and conventions of elementwise operators."""

from __future__ import annotations

import numpy as np

from pytest_craft.program.dtypes import Limits
from pytest_craft.program.tensor import Array


def from_parts(real: Array, imag: Array) -> Array:
    """Complex numbers with exactly these parts. `real + 1j * imag` would turn an infinite part into NaN."""
    result = np.empty(np.broadcast(real, imag).shape, np.result_type(real.dtype, imag.dtype, np.complex64))
    result.real, result.imag = real, imag
    return result


def rounded(x: Array, limits: Limits) -> Array:
    """The nearest number of the dtype with these limits, held in the dtype of `x`."""
    exponent = np.frexp(np.maximum(np.abs(x), limits.tiny))[1]
    spacing = np.ldexp(np.full_like(x * 1.0, limits.eps), exponent - 1)
    nearest = np.rint(x / spacing) * spacing
    return np.where(np.abs(nearest) > limits.max, np.copysign(np.inf, x), nearest).astype(spacing.dtype)


def times_exp(scaled: Array, exponent: Array) -> Array:
    """`scaled * exp(exponent)`, for a factor that decays more slowly than the exponential grows."""
    root = np.exp(exponent / 2)
    return np.where(np.isposinf(exponent), np.copysign(np.inf, scaled), scaled * root * root)


def gamma_ratio(usual: Array, a: Array, x: Array, upper: bool) -> Array:
    """SciPy's regularised incomplete gamma function, corrected at the ends of float64's range, where it is a step."""
    step = np.where(a < 1, 1, (1 + np.sign(x - a)) / 2)
    is_vast = (a > 1e300) & np.isfinite(a) & (x > 0)
    if upper:
        return np.where(is_vast, 1 - step, usual)
    is_subnormal = (a > 0) & (a < np.finfo(np.float64).tiny) & (x > 0)
    return np.where(is_vast | is_subnormal, step, usual)


def out_of_range(limits: Limits, scale: float, x: Array, y: Array) -> Array:
    """Where some order of computing `scale * x * y` overflows the dtype on the way, or is subnormal in it."""
    wide = np.asarray(x, np.longdouble)
    sizes = np.abs(np.broadcast_arrays(scale * wide, wide * y, scale * wide * y))
    return (((sizes > limits.max) & np.isfinite(sizes)) | ((sizes < limits.tiny) & (sizes > 0))).any(0)


def at_tolerance(x: Array, y: Array, rtol: float, atol: float, limits: Limits) -> Array:
    """Where rounding in the dtype can decide whether `|x - y| <= atol + rtol * |y|`."""
    difference, tolerance = np.abs(x - y), atol + rtol * np.abs(y)
    # A tolerance that is subnormal in the dtype has an absolute error, and that of rtol grows with y.
    doubt = limits.eps * (2 * tolerance + limits.tiny * (1 + (0 < rtol < limits.tiny) * np.abs(y)))
    return (difference > 0) & (tolerance > 0) & (np.abs(difference - tolerance) < doubt)


def scaled(x: Array, factor: float) -> Array:
    """A factor of 1 is no step at all. Integers wrap around."""
    if factor == 1:
        return x
    if x.dtype.kind in "iu":
        return x * np.array(factor).astype(x.dtype)
    return x * factor
