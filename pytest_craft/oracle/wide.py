"""`np` and `scipy` for a reference that runs in long double. Where they stop at float64, mpmath takes over."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from functools import partial
from typing import Any

import mpmath
import numpy as np

from pytest_craft.oracle.arithmetic.opaque import in_wide_dtype, narrowed
from pytest_craft.program.tensor import Array

#: mpmath takes up to milliseconds an element, so it is kept for cases that have been cut down.
MAX_MPMATH_ELEMENTS = 256
_BITS = 160
#: mpmath's series do not end in useful time far beyond this.
_LARGEST_ARGUMENT = 1e6
#: The inverse of the error function needs more bits than `_BITS` below this.
_LEAST_TAIL = 1e-30


def _hurwitz(s: Any, q: Any = 1) -> Any:
    # mpmath's own shift of q loses digits when the result is small.
    with mpmath.extraprec(400):
        return mpmath.zeta(s, q)


def _erfcinv(y: Any) -> Any:
    if y <= _LEAST_TAIL:
        raise ValueError("too far in the tail")
    return mpmath.erfinv(mpmath.fsub(1, y, exact=True))


def _ndtri(p: Any) -> Any:
    if p <= _LEAST_TAIL:
        raise ValueError("too far in the tail")
    return mpmath.sqrt(2) * mpmath.erfinv(2 * p - 1)


def _log_ndtr(x: Any) -> Any:
    if x > 0:
        return mpmath.log1p(-mpmath.ncdf(-x))
    return mpmath.log(mpmath.ncdf(x))


def _polygamma(n: Any, x: Any) -> Any:
    if x <= -100:
        raise ValueError("mpmath adds a term for each integer above it")
    return mpmath.psi(int(n), x)


def _scaled_bessel_i(order: int, x: Any) -> Any:
    return mpmath.besseli(order, x) * mpmath.exp(-abs(x))


def _scaled_bessel_k(order: int, x: Any) -> Any:
    return mpmath.besselk(order, x) * mpmath.exp(x)


_SPECIAL: dict[str, Callable[..., Any]] = {
    "betainc": lambda a, b, x: mpmath.betainc(a, b, 0, x, regularized=True),
    "digamma": mpmath.digamma,
    "erf": mpmath.erf,
    "erfc": mpmath.erfc,
    "erfcinv": _erfcinv,
    "erfcx": lambda x: mpmath.exp(x * x) * mpmath.erfc(x),
    "erfinv": mpmath.erfinv,
    "expi": mpmath.ei,
    "gamma": mpmath.gamma,
    "gammainc": lambda a, x: mpmath.gammainc(a, 0, x, regularized=True),
    "gammaincc": partial(mpmath.gammainc, regularized=True),
    "gammaln": lambda x: mpmath.re(mpmath.loggamma(x)),
    "i0": partial(mpmath.besseli, 0),
    "i0e": partial(_scaled_bessel_i, 0),
    "i1": partial(mpmath.besseli, 1),
    "i1e": partial(_scaled_bessel_i, 1),
    "j0": partial(mpmath.besselj, 0),
    "j1": partial(mpmath.besselj, 1),
    "k0": partial(mpmath.besselk, 0),
    "k0e": partial(_scaled_bessel_k, 0),
    "k1": partial(mpmath.besselk, 1),
    "k1e": partial(_scaled_bessel_k, 1),
    "log_ndtr": _log_ndtr,
    "ndtr": mpmath.ncdf,
    "ndtri": _ndtri,
    "polygamma": _polygamma,
    "psi": mpmath.digamma,
    "xlog1py": lambda x, y: x * mpmath.log1p(y),
    "xlogy": lambda x, y: x * mpmath.log(y),
    "y0": partial(mpmath.bessely, 0),
    "y1": partial(mpmath.bessely, 1),
    "zeta": _hurwitz,
}
_LINALG: dict[str, Callable[..., Any]] = {
    "det": mpmath.det,
    "inv": mpmath.inverse,
    "solve": lambda a, b: mpmath.inverse(a) * b,
}
_MPMATH_FAILURES = (ArithmeticError, ValueError, TypeError, NotImplementedError, mpmath.libmp.NoConvergence)


def to_mpf(number: Any) -> Any:
    numerator, denominator = np.longdouble(number).as_integer_ratio()
    return mpmath.mpf(numerator) / denominator


def _from_mpf(number: Any) -> np.longdouble:
    return np.longdouble(mpmath.nstr(number, 25))


def _refine_elements(function: Callable[..., Any], args: tuple[Any, ...], rough: Array) -> Array:
    """SciPy's result with each finite element recomputed. Poles and limits stay as SciPy defines them."""
    result = np.array(rough, np.longdouble)
    columns = np.broadcast_arrays(*args)
    for index in np.ndindex(result.shape):
        point = [column[index] for column in columns]
        if np.isfinite(result[index]) and np.all(np.abs(point) < _LARGEST_ARGUMENT):
            with contextlib.suppress(*_MPMATH_FAILURES):
                value = function(*map(to_mpf, point))
                if isinstance(value, mpmath.mpf) and mpmath.isfinite(value):
                    result[index] = _from_mpf(value)
    return result


def _refine_matrices(function: Callable[..., Any], args: tuple[Any, ...], rough: Array) -> Array:
    result = np.array(rough, np.longdouble)
    for each in args:
        if not (np.isfinite(each).all() and each.ndim == args[0].ndim and each.size):
            return result
    for index in np.ndindex(args[0].shape[:-2]):
        with contextlib.suppress(*_MPMATH_FAILURES, IndexError):
            value = function(*(_to_matrix(each[index]) for each in args))
            if isinstance(value, mpmath.matrix):
                result[index] = np.vectorize(_from_mpf, [np.longdouble])(np.array(value.tolist(), object))
            else:
                result[index] = _from_mpf(mpmath.mpf(value))
    return result


def _to_matrix(data: Array) -> Any:
    return mpmath.matrix([list(map(to_mpf, row)) for row in data])


def _in_mpmath(
    function: Callable[..., Any], exact: Callable[..., Any], refine: Callable[..., Array], *args: Any, **kwargs: Any
) -> Any:
    """`function`'s result in float64, made more precise by `exact` where the case is small and real."""
    rough = function(*narrowed(function, args), **kwargs)
    if kwargs or max(map(np.size, args)) > MAX_MPMATH_ELEMENTS or np.iscomplexobj(rough):
        if isinstance(rough, np.ndarray):
            return rough.astype(np.result_type(rough, np.longdouble))
        return rough
    with mpmath.workprec(_BITS):
        return refine(exact, args, rough)


class Wide:
    """A stand-in for a module. A function that refuses long double is called in float64 instead."""

    def __init__(self, module: Any, use_mpmath: bool) -> None:
        self._module, self._use_mpmath = module, use_mpmath

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._module, name)
        if name in ("special", "linalg"):
            return Wide(value, self._use_mpmath)
        if self._module.__name__ in ("numpy", "scipy") or not callable(value):
            return value
        is_special = self._module.__name__ == "scipy.special"
        if self._use_mpmath and is_special and name in _SPECIAL:
            return partial(_in_mpmath, value, _SPECIAL[name], _refine_elements)
        if self._use_mpmath and not is_special and name in _LINALG:
            return partial(_in_mpmath, value, _LINALG[name], _refine_matrices)
        return partial(in_wide_dtype, value)
