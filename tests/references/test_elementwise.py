"""The helpers of the elementwise families."""

from __future__ import annotations

import mpmath
import numpy as np
import pytest
import scipy.special

from pytest_craft.oracle.references import elementwise
from pytest_craft.program import dtypes


def test_parts_stay_apart() -> None:
    result = elementwise.from_parts(np.array([[1.0], [-0.0]]), np.array([np.inf, np.nan]))
    np.testing.assert_array_equal(np.signbit(result.real), [[False, False], [True, True]])
    np.testing.assert_array_equal(result.real, [[1, 1], [0, 0]])
    np.testing.assert_array_equal(result.imag, [[np.inf, np.nan]] * 2)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_rounding_is_that_of_a_cast(dtype: str) -> None:
    sizes = np.concatenate([np.geomspace(1e-50, 1e50, 999), [0, 2049, 2051, 65519, 65520, np.inf, np.nan]])
    x = np.concatenate([sizes, -sizes]).astype(np.longdouble)
    with np.errstate(all="ignore"):
        result = elementwise.rounded(x, dtypes.limits(dtype))
        np.testing.assert_array_equal(result, x.astype(dtype))
    assert result.dtype == x.dtype


def test_a_bessel_function_outlasts_its_exponential() -> None:
    x = np.array([-713.0, np.inf, -np.inf])
    with np.errstate(all="ignore"):
        result = elementwise.times_exp(scipy.special.i1e(x), np.abs(x))
    np.testing.assert_allclose(result, [float(mpmath.besseli(1, -713)), np.inf, -np.inf], rtol=1e-13)


def test_the_gamma_ratio_at_extreme_orders() -> None:
    a, x = np.array([5e-324, 1e308, 1e308, 1e308, 1]), np.array([1, 10, 1e308, 1.7e308, np.log(4)])
    lower = elementwise.gamma_ratio(scipy.special.gammainc(a, x), a, x, upper=False)
    upper = elementwise.gamma_ratio(scipy.special.gammaincc(a, x), a, x, upper=True)
    np.testing.assert_allclose([lower, upper], [[1, 0, 0.5, 1, 0.75], [0, 1, 0.5, 0, 0.25]], atol=1e-320)


def test_the_upper_gamma_ratio_of_a_tiny_order_is_not_zero() -> None:
    a, x = np.array(1e-303), np.array(0.4)
    upper = elementwise.gamma_ratio(scipy.special.gammaincc(a, x), a, x, upper=True)
    np.testing.assert_allclose(upper, a * scipy.special.exp1(x))


def test_partial_products_out_of_range() -> None:
    x, y = np.array([0, np.inf, 1, -3e4, 1e-3]), np.array([1, 1, 1, 0.1, 1e-2])
    result = elementwise.out_of_range(dtypes.limits("float16"), 3, x, y)
    assert result.tolist() == [False, False, False, True, True]


def test_only_a_difference_at_the_tolerance_is_in_doubt() -> None:
    x, y = np.array([1.5, 1.4, 1.6, 1, np.inf]), np.array([1, 1, 1, 1, np.inf])
    with np.errstate(all="ignore"):
        result = elementwise.at_tolerance(x, y, 0.25, 0.25, dtypes.limits("float32"))
    assert result.tolist() == [True, False, False, False, False]
