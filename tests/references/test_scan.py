import numpy as np
import pytest
import scipy.integrate

from pytest_craft.oracle.references import scan


def test_running_maximum_takes_the_last_tie_and_carries_nan() -> None:
    values, index = scan.running(np.maximum, np.array([1, 3, 2, 3, np.nan, 9]), 0)
    np.testing.assert_array_equal(values, [1, 3, 3, 3, np.nan, np.nan])
    assert index.tolist() == [0, 1, 1, 3, 4, 4]


def test_running_minimum_along_the_first_axis() -> None:
    values, index = scan.running(np.minimum, np.array([[2, 1], [1, 5]]), 0)
    assert (values.tolist(), index.tolist()) == ([[2, 1], [1, 1]], [[0, 0], [1, 0]])


@pytest.mark.parametrize("axis", [0, -1])
def test_trapezoids_add_up_to_scipys_integral(axis: int) -> None:
    y, x = np.random.default_rng(0).normal(size=(2, 3, 4))
    for points in (x, None):
        expected = scipy.integrate.cumulative_trapezoid(y, points, 0.5, axis)
        np.testing.assert_allclose(scan.trapezoids(y, points, 0.5, axis).cumsum(axis), expected)


def test_trapezoids_need_a_point_for_each_sample() -> None:
    with pytest.raises(ValueError, match="one point"):
        scan.trapezoids(np.ones(3), np.ones(2), 1, 0)
