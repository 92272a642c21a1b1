"""What the textbook formulas of some functions lose, in roundings. A result within that is imprecise, and no defect."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import special

from pytest_craft.oracle.arithmetic.derivatives import hurwitz_zeta
from pytest_craft.oracle.arithmetic.run import Run, magnitude
from pytest_craft.program.tensor import Array

#: A number near 1 is added or taken away, so the error is absolute.
_ABSOLUTE = {
    *(np.expm1, np.log1p, np.logaddexp, np.logaddexp2, np.arcsinh, np.arctanh, np.sinh),
    *(special.erf, special.ndtr, special.expit, special.gammaincc, special.gammaln, special.digamma),
    *(special.j0, special.j1, special.y0, special.y1),
}
#: The slope falls from 1 to 0, and is 1 less a number that nears 1.
_SATURATING = {np.expm1, np.logaddexp, np.logaddexp2, np.tanh, special.expit, special.log_expit}
#: The exponential of a difference of large logarithms is a factor.
_BY_LOGARITHMS = {special.gammainc, special.gammaincc, special.betainc}
#: Losing more than this is a defect, as such a formula is not meant for large parameters.
_MOST_CANCELLED = 1000
_SPECIAL_ROUNDINGS = 16


def has_loss(ufunc: np.ufunc) -> bool:
    return ufunc in _ABSOLUTE or ufunc in _BY_LOGARITHMS or ufunc is hurwitz_zeta


def has_slope_loss(ufunc: np.ufunc) -> bool:
    return ufunc in _SATURATING or ufunc in _BY_LOGARITHMS


def _cancelled(ufunc: np.ufunc, operands: Sequence[Any]) -> Array:
    """The size of the logarithms."""
    *parameters, x = (np.asarray(each, np.float64) for each in operands)
    total = sum(parameters)
    return np.minimum(magnitude(special.gammaln(total)) + magnitude(parameters[0] * np.log(x)), _MOST_CANCELLED)


def value_loss(ufunc: np.ufunc, operands: Sequence[Any], value: Array) -> Array:
    if ufunc is hurwitz_zeta:
        # Below zero it has terms of both signs, of which the largest is at least 2 ** s.
        return np.where(operands[1] < 0, magnitude(2.0 ** np.asarray(operands[0])), 0)
    loss = np.full(value.shape, float(ufunc in _ABSOLUTE))
    if ufunc is special.gammaincc:
        # It may be 1 less the lower function, with all of that one's error.
        loss, value = loss * _SPECIAL_ROUNDINGS, np.where(operands[1] < np.maximum(operands[0], 1), 1, value)
    return loss + _cancelled(ufunc, operands) * magnitude(value) if ufunc in _BY_LOGARITHMS else loss


def slope_loss(ufunc: np.ufunc, operands: Sequence[Any], slope: Array) -> Array | float:
    if ufunc is np.logaddexp:
        # It may be `exp(operand - result)`, which has the result's rounding in its exponent.
        size = magnitude(np.asarray(np.maximum(*operands)))
        return np.asarray(1 + np.minimum(size, _MOST_CANCELLED) * magnitude(slope))
    return 1.0 if ufunc in _SATURATING else _cancelled(ufunc, operands) * magnitude(slope)


def softmax_loss(run: Run, quotient: Array, shift: Any) -> Array:
    """A softmax may be `exp(x - logsumexp)`, as in attention's backward pass, which rounds the shift."""
    share = run.rounding.accumulator_unit / run.rounding.unit
    return np.asarray(share * magnitude(quotient) * magnitude(np.asarray(shift)))
