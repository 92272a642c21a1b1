"""`np` and `scipy` for a reference that runs in long double. Where they stop at float64, mpmath takes over."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any

import mpmath
import numpy as np

from pytest_craft.program.tensor import Array

#: mpmath takes up to milliseconds an element, so it is kept for cases that have been cut down.
MAX_MPMATH_ELEMENTS = 256
_BITS = 160
#: mpmath's series do not end in useful time far beyond this.
_LARGEST_ARGUMENT = 1e6


def _hurwitz(s: Any, q: Any = 1) -> Any:
    # mpmath's own shift of q loses digits when the result is small.
    with mpmath.extraprec(400):
        return mpmath.zeta(s, q)


_SPECIAL: dict[str, Callable[..., Any]] = {
    "betainc": lambda a, b, x: mpmath.betainc(a, b, 0, x, regularized=True),
    "digamma": mpmath.digamma,
    "erf": mpmath.erf,
    "erfc": mpmath.erfc,
    "erfcinv": lambda y: mpmath.erfinv(mpmath.fsub(1, y, exact=True)) if y > 1e-30 else None,
    "erfcx": lambda x: mpmath.exp(x * x) * mpmath.erfc(x),
    "erfinv": mpmath.erfinv,
    "expi": mpmath.ei,
    "gamma": mpmath.gamma,
    "gammainc": lambda a, x: mpmath.gammainc(a, 0, x, regularized=True),
    "gammaincc": lambda a, x: mpmath.gammainc(a, x, regularized=True),
    "gammaln": lambda x: mpmath.re(mpmath.loggamma(x)),
    "i0": lambda x: mpmath.besseli(0, x),
    "i0e": lambda x: mpmath.besseli(0, x) * mpmath.exp(-abs(x)),
    "i1": lambda x: mpmath.besseli(1, x),
    "i1e": lambda x: mpmath.besseli(1, x) * mpmath.exp(-abs(x)),
    "j0": lambda x: mpmath.besselj(0, x),
    "j1": lambda x: mpmath.besselj(1, x),
    "k0": lambda x: mpmath.besselk(0, x),
    "k0e": lambda x: mpmath.besselk(0, x) * mpmath.exp(x),
    "k1": lambda x: mpmath.besselk(1, x),
    "k1e": lambda x: mpmath.besselk(1, x) * mpmath.exp(x),
    "log_ndtr": lambda x: mpmath.log1p(-mpmath.ncdf(-x)) if x > 0 else mpmath.log(mpmath.ncdf(x)),
    "ndtr": mpmath.ncdf,
    "ndtri": lambda p: mpmath.sqrt(2) * mpmath.erfinv(2 * p - 1) if p > 1e-30 else None,
    "polygamma": lambda n, x: mpmath.psi(int(n), x) if x > -100 else None,
    "psi": mpmath.digamma,
    "xlog1py": lambda x, y: x * mpmath.log1p(y),
    "xlogy": lambda x, y: x * mpmath.log(y),
    "y0": lambda x: mpmath.bessely(0, x),
    "y1": lambda x: mpmath.bessely(1, x),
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


def _narrow(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic) and value.dtype in (np.longdouble, np.clongdouble):
        return value.astype(np.complex128 if value.dtype.kind == "c" else np.float64)
    return value


def _refine_elements(function: Callable[..., Any], args: tuple[Any, ...], rough: Array) -> Array:
    """SciPy's result with each finite element recomputed. Poles and limits stay as SciPy defines them."""
    result = np.array(rough, np.longdouble)
    columns = np.broadcast_arrays(*args)
    for index in np.ndindex(result.shape):
        point = [column[index] for column in columns]
        if np.isfinite(result[index]) and all(abs(each) < _LARGEST_ARGUMENT for each in point):
            with contextlib.suppress(*_MPMATH_FAILURES):
                value = function(*map(to_mpf, point))
                if isinstance(value, mpmath.mpf) and mpmath.isfinite(value):
                    result[index] = _from_mpf(value)
    return result


def _refine_matrices(function: Callable[..., Any], args: tuple[Any, ...], rough: Array) -> Array:
    result = np.array(rough, np.longdouble)
    if all(np.isfinite(each).all() and each.ndim == args[0].ndim and each.size for each in args):
        for index in np.ndindex(args[0].shape[:-2]):
            with contextlib.suppress(*_MPMATH_FAILURES, IndexError):
                value = function(*(mpmath.matrix([[to_mpf(v) for v in row] for row in each[index]]) for each in args))
                rows = value.tolist() if isinstance(value, mpmath.matrix) else None
                result[index] = [[_from_mpf(v) for v in row] for row in rows] if rows else _from_mpf(mpmath.mpf(value))
    return result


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
        special = self._module.__name__ == "scipy.special"
        exact = (_SPECIAL if special else _LINALG).get(name) if self._use_mpmath else None

        def call(*args: Any, **kwargs: Any) -> Any:
            if exact is None:
                with contextlib.suppress(TypeError):
                    return value(*args, **kwargs)
            narrowed = [_narrow(each) for each in args]
            if not special and any(a is not b and np.isinf(a).any() for a, b in zip(narrowed, args, strict=True)):
                raise OverflowError("an element is past float64's range, and on an infinity LAPACK may not return")
            rough = value(*narrowed, **kwargs)
            small = max(np.size(each) for each in args) <= MAX_MPMATH_ELEMENTS
            if exact is None or kwargs or not small or np.iscomplexobj(rough):
                return rough.astype(np.result_type(rough, np.longdouble)) if isinstance(rough, np.ndarray) else rough
            with mpmath.workprec(_BITS):
                return (_refine_elements if special else _refine_matrices)(exact, args, rough)

        return call
