from __future__ import annotations

import mpmath
import numpy as np
import pytest
import scipy.linalg
from scipy.spatial.distance import cdist

from pytest_craft.oracle.references import linalg


def test_hermitian_part_does_not_overflow() -> None:
    assert linalg.hermitian(np.array([[1 + 2j, 4j], [2, 3]])).tolist() == [[1, 1 + 2j], [1 - 2j, 3]]
    assert linalg.hermitian(np.array([[1e308]])) == 1e308


@pytest.mark.parametrize("dtype", [np.longdouble, np.clongdouble])
def test_solve_in_long_double_pivots(dtype: type) -> None:
    rng = np.random.default_rng(0)
    a, b = rng.standard_normal((2, 3, 4, 4)), rng.standard_normal((2, 3, 4, 2))
    a[..., 0, 0] = 0
    got = linalg.solve(a.astype(dtype), b.astype(dtype))
    assert got.dtype == dtype
    np.testing.assert_allclose(got, np.linalg.solve(a, b), atol=1e-11)


def test_solve_refuses_a_mismatch() -> None:
    with pytest.raises(ValueError, match="square"):
        linalg.solve(np.eye(2), np.ones((3, 1)))


def test_expm_scales_each_matrix_by_itself() -> None:
    a = np.random.default_rng(0).standard_normal((3, 4, 4)) * np.array([0, 0.1, 9])[:, None, None]
    np.testing.assert_allclose(linalg.expm(a), scipy.linalg.expm(a), rtol=1e-10)


def test_expm_keeps_long_double() -> None:
    with mpmath.workdps(30):
        right = np.longdouble(str(mpmath.e))
    assert abs(linalg.expm(np.ones((1, 1), np.longdouble))[0, 0] - right) < 16 * np.finfo(np.longdouble).eps


@pytest.mark.parametrize("p", [1, 2, 3, np.inf])
def test_cdist(p: float) -> None:
    x, y = np.random.default_rng(0).standard_normal((2, 4, 3))
    np.testing.assert_allclose(linalg.cdist(x, y[:2], p), cdist(x, y[:2], "minkowski", p=p))


def test_renorm_shrinks_only_slices_over_the_limit() -> None:
    x = np.array([[3.0, -4.0], [0.3, 0.4], [0.0, 0.0]])
    right = np.array([[0.6, -0.8], [0.3, 0.4], [0, 0]])
    np.testing.assert_allclose(linalg.renorm(x, 2, 0, 1.0), right)
    np.testing.assert_allclose(linalg.renorm(x.T, 2, -1, 1.0), right.T)


def test_ridge_shrinks_a_tall_and_a_wide_system() -> None:
    np.testing.assert_allclose(linalg.ridge(np.ones((2, 1)), np.array([[2.0], [4.0]]), 1), [[2]])
    np.testing.assert_allclose(linalg.ridge(np.ones((1, 2)), np.array([[6.0]]), 1), [[2], [2]])
    np.testing.assert_allclose(linalg.ridge_condition(np.diag([3.0, 1.0]), 1), [[5]])


def test_a_lower_system_whose_solution_grows_keeps_its_digits():
    a = np.tril(np.random.default_rng(0).integers(-100, 100, (14, 14)), -1) + np.eye(14, dtype=int)
    exact = []
    for row in a.tolist():
        exact.append(1 - sum(factor * known for factor, known in zip(row, exact, strict=False)))
    got = linalg.solve_lower(a.astype(float), np.ones((14, 1)))
    np.testing.assert_allclose(got[:, 0], np.array(exact, float), rtol=1e-12)
