"""The references that rearrange values, against small worked examples."""

import numpy as np
import pytest

from pytest_craft.oracle.references import shape


def test_flatten_merges_the_axes_between_both_ends() -> None:
    assert shape.flatten(np.zeros((2, 3, 4, 5)), 1, -2).shape == (2, 12, 5)
    assert shape.flatten(np.zeros((2, 0, 4)), 0, 1).shape == (0, 4)


@pytest.mark.parametrize(("start", "end"), [(1, 0), (0, 2), (-3, 1)])
def test_flatten_rejects_axes_that_make_no_range(start: int, end: int) -> None:
    with pytest.raises((ValueError, IndexError)):
        shape.flatten(np.zeros((2, 3)), start, end)


def test_pad_sequence() -> None:
    sequences = [np.array([1]), np.array([2, 3, 4])]
    assert shape.pad_sequence(sequences, True, -1).tolist() == [[1, -1, -1], [2, 3, 4]]
    assert shape.pad_sequence(sequences, False, 0).tolist() == [[1, 2], [0, 3], [0, 4]]


def test_combinations() -> None:
    assert shape.combinations(np.array([5, 6, 7]), 2, False).tolist() == [[5, 6], [5, 7], [6, 7]]
    assert shape.combinations(np.array([5, 6]), 2, True).tolist() == [[5, 5], [5, 6], [6, 6]]
    assert shape.combinations(np.array([5]), 2, False).shape == (0, 2)


def test_reverse_sequence() -> None:
    x = np.arange(6).reshape(2, 3)
    assert shape.reverse_sequence(x, np.array([2, 3])).tolist() == [[1, 0, 2], [5, 4, 3]]
    with pytest.raises(ValueError, match="fits"):
        shape.reverse_sequence(x, np.array([2, 4]))


def test_pixel_shuffle_fills_a_block_from_neighbouring_channels() -> None:
    assert shape.pixel_shuffle(np.arange(8).reshape(1, 8, 1, 1), 2).tolist() == [[[[0, 1], [2, 3]], [[4, 5], [6, 7]]]]


def test_pixel_unshuffle_undoes_pixel_shuffle() -> None:
    x = np.arange(96).reshape(2, 8, 2, 3)
    assert np.array_equal(shape.pixel_unshuffle(shape.pixel_shuffle(x, 2), 2), x)


def test_channel_shuffle_takes_from_each_group_in_turn() -> None:
    assert shape.channel_shuffle(np.arange(6).reshape(1, 6), 2).tolist() == [[0, 3, 1, 4, 2, 5]]


def test_view_as_complex_keeps_the_parts_apart() -> None:
    out = shape.view_as_complex(np.array([[1, np.inf]], np.longdouble))
    assert (out.dtype, out.real.tolist(), out.imag.tolist()) == (np.clongdouble, [1], [np.inf])


def test_linspace_puts_its_steps_on_a_new_axis() -> None:
    start, stop = np.array([0.0, 4.0]), np.array([2.0, 0.0])
    assert shape.linspace(start, stop, 3, -1).tolist() == [[0, 1, 2], [4, 2, 0]]
    assert shape.linspace(start, stop, 1, 0).tolist() == [[0, 4]]
