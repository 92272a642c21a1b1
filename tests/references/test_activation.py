import mpmath
import numpy as np
import pytest
import scipy.special

from pytest_craft.oracle.references import activation

LOGITS = np.array([[0.5, -70.0, 3.0], [1000.0, 999.0, -np.inf]])


def test_a_gated_function_has_its_limits_at_the_infinities() -> None:
    x = np.array([-np.inf, np.inf, np.nan, 0])
    with np.errstate(invalid="ignore"):
        np.testing.assert_array_equal(activation.gated(x, scipy.special.expit(x)), [0, np.inf, np.nan, 0])


@pytest.mark.parametrize("x", [-9.0, -1.0, 0.25, 4.0])
def test_the_tanh_gate_is_accurate_where_its_formula_cancels(x: float) -> None:
    with mpmath.workdps(80):
        exact = (1 + mpmath.tanh(mpmath.sqrt(2 / mpmath.pi) * (x + mpmath.mpf("0.044715") * x**3))) / 2
    np.testing.assert_allclose(activation.tanh_gate(np.array(x)), float(exact), rtol=1e-13)


def test_softplus_neither_overflows_nor_underflows() -> None:
    np.testing.assert_allclose(activation.softplus(np.array([-100.0, 0, 1000])), [np.exp(-100), np.log(2), 1000])


@pytest.mark.parametrize("axis", [0, -1])
def test_softmax_and_its_logarithm_match_scipy(axis: int) -> None:
    np.testing.assert_allclose(activation.softmax(LOGITS, axis), scipy.special.softmax(LOGITS, axis))
    np.testing.assert_allclose(activation.log_softmax(LOGITS, axis), scipy.special.log_softmax(LOGITS, axis))


def test_glu_gates_the_first_half_by_the_second() -> None:
    np.testing.assert_allclose(activation.glu(np.array([4, 8, 0, np.log(3)]), 0), [2, 6])
    with pytest.raises(ValueError, match="equal division"):
        activation.glu(np.ones(3), 0)
