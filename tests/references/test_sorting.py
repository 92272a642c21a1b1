import numpy as np
import pytest

from pytest_craft.oracle.references import sorting

X = np.array([2, np.nan, -1, 5])


def test_nan_is_the_largest_in_both_directions() -> None:
    np.testing.assert_array_equal(sorting.sort(X, 0, False), [[-1, 2, 5, np.nan], [2, 0, 3, 1]])
    np.testing.assert_array_equal(sorting.topk(X, 2, 0, True), [[np.nan, 5], [1, 3]])
    np.testing.assert_array_equal(sorting.topk(X, 2, 0, False), [[-1, 2], [2, 0]])


def test_every_tie_with_the_kth_is_in_the_top_k() -> None:
    scores = np.tile([3.0, 2, 2, 1], (4, 1))
    assert sorting.in_top_k(scores, np.arange(4), 2).tolist() == [True, True, True, False]


def test_searchsorted_takes_each_row_by_itself() -> None:
    sequence, values = np.array([[1, 3, 3], [0, 1, 2]]), np.array([[3], [1]])
    assert sorting.searchsorted(sequence, values, False).tolist() == [[1], [1]]
    assert sorting.searchsorted(sequence, values, True).tolist() == [[3], [2]]


def test_unique_consecutive_keeps_a_value_that_returns() -> None:
    found = sorting.unique_consecutive(np.array([7, 7, 1, 7]))
    assert [each.tolist() for each in found] == [[7, 1, 7], [0, 0, 1, 2], [2, 1, 1]]


def test_invalid_arguments_raise() -> None:
    with pytest.raises(ValueError, match="length of the axis"):
        sorting.topk(X, 5, 0, True)
    with pytest.raises(ValueError, match="one target"):
        sorting.in_top_k(np.ones((2, 3)), np.zeros(3, int), 1)
    with pytest.raises(ValueError, match="leading axes"):
        sorting.searchsorted(np.ones((2, 3)), np.ones((3, 3)), False)
