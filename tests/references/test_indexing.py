"""The references that read or write chosen positions, against small worked examples."""

import numpy as np
import pytest

from pytest_craft.oracle.references import indexing


@pytest.mark.parametrize(
    ("reduce", "with_self", "without_self"),
    [("sum", 12, 6), ("prod", 48, 8), ("mean", 4, 3), ("amax", 6, 4), ("amin", 2, 2)],
)
def test_update_combines_repeated_indices(reduce: str, with_self: int, without_self: int) -> None:
    x, key, values = np.array([6, 7], np.longdouble), (np.array([0, 0]),), np.array([2.0, 4.0])
    assert indexing.update(x, key, values, reduce).tolist() == [with_self, 7]
    assert indexing.update(x, key, values, reduce, include_self=False).tolist() == [without_self, 7]
    assert indexing.update(x, key, values, reduce).dtype == np.longdouble
    assert x.tolist() == [6, 7]


def test_along_names_one_element_for_each_index() -> None:
    x, key = np.zeros((2, 3), int), indexing.along(np.array([[2, 0], [1, 1]]), -1)
    assert indexing.update(x, key, np.array([[1, 2], [3, 4]]), "sum").tolist() == [[2, 0, 1], [0, 7, 0]]
    assert indexing.hits(x, key).tolist() == [[1, 0, 1], [0, 2, 0]]


def test_scatter_needs_a_value_for_each_index() -> None:
    x = np.zeros(3, int)
    assert indexing.scatter(x, 0, np.array([2]), np.array([5, 6])).tolist() == [0, 0, 5]
    with pytest.raises(IndexError):
        indexing.scatter(x, 0, np.array([2, 1]), np.array([5]))


def test_slices_span_the_other_axes() -> None:
    x = np.zeros((2, 3), int)
    assert indexing.update(x, indexing.slices(x, -1, np.array([0, 2])), 1).tolist() == [[1, 0, 1], [1, 0, 1]]
    with pytest.raises(IndexError):
        indexing.slices(x, 2, 0)


def test_masked_select_broadcasts() -> None:
    assert indexing.masked_select(np.arange(4).reshape(2, 2), np.array([False, True])).tolist() == [1, 3]


def test_diagonal_scatter() -> None:
    x = np.ones((2, 3), int)
    assert indexing.diagonal_scatter(x, np.array([5, 6]), 1).tolist() == [[1, 5, 1], [1, 1, 6]]
    with pytest.raises(ValueError, match="shape of the diagonal"):
        indexing.diagonal_scatter(x, np.array([5, 6]), -1)


@pytest.mark.parametrize("offset", [-2, 0, 1])
def test_diag_embed_is_diag_of_each_row(offset: int) -> None:
    x = np.arange(1, 7).reshape(2, 3)
    assert np.array_equal(indexing.diag_embed(x, offset), [np.diag(row, offset) for row in x])


def test_align_says_which_end_of_a_short_diagonal_is_padding() -> None:
    x, values = np.zeros((2, 2), int), np.arange(1, 7).reshape(3, 2)
    assert indexing.band_scatter(x, values, -1, 1, "RIGHT_LEFT").tolist() == [[3, 2], [5, 4]]
    assert indexing.band_scatter(x, values, -1, 1, "LEFT_RIGHT").tolist() == [[3, 1], [6, 4]]
