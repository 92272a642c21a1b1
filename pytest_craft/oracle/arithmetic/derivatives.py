"""The partial derivatives of ufuncs, as functions of the operands and the result.

They are written as kernels write them, from the result where that is usual, so that rounding them loses as much.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

Partial = Callable[..., Any]

#: `scipy.special.zeta` is a Python function around this ufunc, and would take the numbers out of the array.
hurwitz_zeta = special._ufuncs._zeta
_LN2, _LN10, _ROOT_PI = np.log(np.longdouble(2)), np.log(np.longdouble(10)), np.sqrt(np.arccos(np.longdouble(-1)))


def _like(constant: Any, x: Any) -> Any:
    """A long double constant in the dtype of `x`."""
    return x.dtype.type(constant)


def _normal_density(x: Any) -> Any:
    return np.exp(-x * x / 2) / _like(_ROOT_PI * np.sqrt(np.longdouble(2)), x)


def _erf_slope(x: Any) -> Any:
    return np.exp(-x * x) * _like(2 / _ROOT_PI, x)


def _gamma_density(a: Any, x: Any) -> Any:
    return np.exp(special.xlogy(a - 1, x) - x - special.gammaln(a))


def _beta_density(a: Any, b: Any, x: Any) -> Any:
    log_beta = special.gammaln(a) + special.gammaln(b) - special.gammaln(a + b)
    return np.exp(special.xlogy(a - 1, x) + special.xlog1py(b - 1, -x) - log_beta)


def _digamma(x: Any) -> Any:
    """By reflection below zero, where SciPy's own is an input ulp or two away, which beside a pole is a lot."""
    pi = _like(_ROOT_PI**2, x)
    series = special.digamma(np.where(x < 0, 1 - x, x))
    return np.where(x < 0, series - pi / np.tan(pi * (x - np.rint(x))), series)


def _trigamma(x: Any) -> Any:
    """By reflection below zero, where SciPy would add one term for each integer."""
    pi = _like(_ROOT_PI**2, x)
    series = hurwitz_zeta(2, np.where(x < 0, 1 - x, x))
    return np.where(x < 0, np.square(pi / np.sin(pi * x)) - series, series)


def _over_x(y: Any, x: Any) -> Any:
    """`y / x` for a Bessel function of order 1, which is `x / 2` near 0."""
    return np.where(x == 0, 0.5, y / x)


#: One for each operand. None stands for a derivative that has no closed form, which is then taken by differences.
PARTIALS: dict[Any, tuple[Partial | None, ...]] = {
    np.absolute: (lambda x, y: np.sign(x),),
    np.arccos: (lambda x, y: -1 / np.sqrt(1 - x * x),),
    np.arccosh: (lambda x, y: 1 / np.sqrt(x * x - 1),),
    np.arcsin: (lambda x, y: 1 / np.sqrt(1 - x * x),),
    np.arcsinh: (lambda x, y: 1 / np.sqrt(x * x + 1),),
    np.arctan: (lambda x, y: 1 / (1 + x * x),),
    np.arctan2: (lambda a, b, y: b / (a * a + b * b), lambda a, b, y: -a / (a * a + b * b)),
    np.arctanh: (lambda x, y: 1 / (1 - x * x),),
    np.cbrt: (lambda x, y: 1 / (3 * y * y),),
    np.copysign: (lambda a, b, y: np.sign(a) * np.sign(y), lambda a, b, y: 0),
    np.cos: (lambda x, y: -np.sin(x),),
    np.cosh: (lambda x, y: np.sinh(x),),
    np.deg2rad: (lambda x, y: math.pi / 180,),
    np.divide: (lambda a, b, y: 1 / b, lambda a, b, y: -y / b),
    np.exp: (lambda x, y: y,),
    np.exp2: (lambda x, y: y * _like(_LN2, y),),
    np.expm1: (lambda x, y: y + 1,),
    np.fabs: (lambda x, y: np.sign(x),),
    np.fmod: (lambda a, b, y: 1, lambda a, b, y: -np.trunc(a / b)),
    np.heaviside: (lambda a, b, y: 0, lambda a, b, y: a == 0),
    np.hypot: (lambda a, b, y: a / y, lambda a, b, y: b / y),
    np.ldexp: (lambda a, b, y: np.ldexp(np.ones_like(y), b), lambda a, b, y: 0),
    np.log: (lambda x, y: 1 / x,),
    np.log10: (lambda x, y: 1 / (x * _like(_LN10, y)),),
    np.log1p: (lambda x, y: 1 / (1 + x),),
    np.log2: (lambda x, y: 1 / (x * _like(_LN2, y)),),
    np.logaddexp: (lambda a, b, y: np.exp(a - y), lambda a, b, y: np.exp(b - y)),
    np.logaddexp2: (lambda a, b, y: np.exp2(a - y), lambda a, b, y: np.exp2(b - y)),
    np.multiply: (lambda a, b, y: b, lambda a, b, y: a),
    np.power: (
        lambda a, b, y: np.where(b == 0, np.zeros_like(y), b * a ** (b - 1)),
        lambda a, b, y: np.where((a == 0) & (b > 0), 0, y * np.log(a)),
    ),
    np.rad2deg: (lambda x, y: 180 / math.pi,),
    np.reciprocal: (lambda x, y: -y * y,),
    np.remainder: (lambda a, b, y: 1, lambda a, b, y: -np.floor(a / b)),
    np.sin: (lambda x, y: np.cos(x),),
    np.sinh: (lambda x, y: np.cosh(x),),
    np.sqrt: (lambda x, y: 0.5 / y,),
    np.square: (lambda x, y: 2 * x,),
    np.tan: (lambda x, y: 1 + y * y,),
    np.tanh: (lambda x, y: 1 - y * y,),
    special.betainc: (None, None, lambda a, b, x, y: _beta_density(a, b, x)),
    special.digamma: (lambda x, y: _trigamma(x),),
    special.entr: (lambda x, y: -1 - np.log(x),),
    special.erf: (lambda x, y: _erf_slope(x),),
    special.erfc: (lambda x, y: -_erf_slope(x),),
    special.erfcx: (lambda x, y: 2 * x * y - _like(2 / _ROOT_PI, y),),
    special.erfinv: (lambda x, y: 1 / _erf_slope(y),),
    special.expit: (lambda x, y: y * (1 - y),),
    special.gamma: (lambda x, y: y * _digamma(x),),
    special.gammainc: (None, lambda a, x, y: _gamma_density(a, x)),
    special.gammaincc: (None, lambda a, x, y: -_gamma_density(a, x)),
    special.gammaln: (lambda x, y: _digamma(x),),
    special.i0: (lambda x, y: special.i1(x),),
    special.i0e: (lambda x, y: special.i1e(x) - np.sign(x) * y,),
    special.i1: (lambda x, y: special.i0(x) - _over_x(y, x),),
    special.i1e: (lambda x, y: special.i0e(x) - np.sign(x) * y - _over_x(y, x),),
    special.j0: (lambda x, y: -special.j1(x),),
    special.j1: (lambda x, y: special.j0(x) - _over_x(y, x),),
    special.k0: (lambda x, y: -special.k1(x),),
    special.k0e: (lambda x, y: y - special.k1e(x),),
    special.k1: (lambda x, y: -special.k0(x) - y / x,),
    special.k1e: (lambda x, y: y - special.k0e(x) - y / x,),
    special.log_expit: (lambda x, y: special.expit(-x),),
    special.logit: (lambda x, y: 1 / (x * (1 - x)),),
    special.ndtr: (lambda x, y: _normal_density(x),),
    special.ndtri: (lambda x, y: 1 / _normal_density(y),),
    special.xlog1py: (lambda a, b, y: np.log1p(b), lambda a, b, y: np.where(a == 0, 0, a / (1 + b))),
    special.xlogy: (lambda a, b, y: np.log(b), lambda a, b, y: np.where(a == 0, 0, a / b)),
    special.y0: (lambda x, y: -special.y1(x),),
    special.y1: (lambda x, y: special.y0(x) - y / x,),
    hurwitz_zeta: (None, lambda s, q, y: -s * hurwitz_zeta(s + 1, q)),
}
PARTIALS[np.float_power] = PARTIALS[np.power]
PARTIALS[np.radians], PARTIALS[np.degrees] = PARTIALS[np.deg2rad], PARTIALS[np.rad2deg]
