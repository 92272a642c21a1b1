from __future__ import annotations

import numpy as np
import pytest
import scipy.signal
from numpy.testing import assert_allclose, assert_array_equal

from pytest_craft.oracle.references import windows
from pytest_craft.program.tensor import Array


def line(*values: float) -> Array:
    return np.array([[values]], float)


def normal(*shape: int) -> Array:
    return np.random.default_rng(shape).normal(size=shape)


def test_conv_is_scipys_correlation_within_each_group() -> None:
    x, weight, bias = normal(1, 4, 5, 6), normal(4, 2, 2, 3), normal(4)
    padded, dilated = np.pad(x[0], [(0, 0), (1, 1), (1, 1)]), np.zeros((4, 2, 3, 5))
    dilated[..., ::2, ::2] = weight
    planes = [scipy.signal.correlate(padded[o // 2 * 2 :][:2], dilated[o], "valid")[0] + bias[o] for o in range(4)]
    assert_allclose(windows.conv(x, weight, bias, 2, 1, 2, 2)[0], np.array(planes)[:, ::2, ::2])


def test_conv_transpose_is_the_adjoint_of_conv() -> None:
    x, weight = normal(2, 4, 6, 8), normal(6, 2, 2, 3)
    y = windows.conv(x, weight, None, 2, 1, 2, 2)
    other = normal(*y.shape)
    assert_allclose(np.vdot(y, other), np.vdot(x, windows.conv_transpose(other, weight, None, 2, 1, 2, 2, 1)))


def test_fold_is_the_adjoint_of_unfold() -> None:
    assert_array_equal(
        windows.unfold(np.arange(6.0).reshape(1, 1, 2, 3), [2, 2], 1, 0, 1), [[[0, 1], [1, 2], [3, 4], [4, 5]]]
    )
    x = normal(2, 2, 5, 6)
    y = windows.unfold(x, [2, 3], 2, 1, 2)
    other = normal(*y.shape)
    assert_allclose(np.vdot(y, other), np.vdot(x, windows.fold(other, [5, 6], [2, 3], 2, 1, 2)))


def test_same_padding_puts_the_odd_zero_last() -> None:
    assert_array_equal(windows.pad_same(line(1, 2, 3), [4], 2), line(0, 1, 2, 3, 0, 0))


def test_zero_products_marks_only_where_a_zero_meets_a_non_finite() -> None:
    assert_array_equal(windows.zero_products(line(1, 2, 0), line(np.inf, 1), 1, 1), line(1, 0, 0, 1))
    assert_array_equal(windows.zero_products(line(1, np.inf, 1), line(0, 1)), line(0, 1))
    assert_array_equal(windows.zero_products(line(1, 1), line(np.inf), 2, 0, 1, 1, 0, transposed=True), line(0, 1, 0))


def test_max_pool_never_picks_the_padding() -> None:
    x = line(-np.inf, -3, -1, np.nan, -2)
    assert_array_equal(windows.max_pool(x, 2, 2, 1, False), line(-np.inf, -1, np.nan))
    assert_array_equal(windows.max_pool_indices(x, 2, 2, 1, False), line(0, 2, 3))


def test_ceil_mode_keeps_a_partial_window_and_drops_an_empty_one() -> None:
    x = line(1, 2, 3)
    assert_array_equal(windows.max_pool(x, 2, 2, 0, True), line(2, 3))
    assert_array_equal(windows.max_pool(x, 1, 3, 0, True), line(1))
    assert (windows.has_empty_window(x, 2, 2), windows.has_empty_window(x, 1, 3)) == (False, True)
    assert (windows.has_partial_window(x, 2, 2), windows.has_partial_window(x, 2, 1)) == (True, False)


@pytest.mark.parametrize(("count_include_pad", "expected"), [(True, [3, 9, 6]), (False, [4.5, 9, 12])])
def test_avg_pool_divisors(count_include_pad: bool, expected: list[float]) -> None:
    assert_allclose(windows.avg_pool(line(3, 6, 9, 12), 3, 2, 1, True, count_include_pad), line(*expected))


def test_lp_pool_does_not_overflow() -> None:
    assert_allclose(windows.lp_pool(line(3e200, -4e200, 0, 0, 7), 2, 2, 2, True), line(5e200, 0, 7))


def test_adaptive_and_fractional_windows() -> None:
    x = line(1, 2, 3, 4, 5)
    assert_allclose(windows.adaptive_avg_pool(x, 3), line(1.5, 3, 4.5))
    assert_array_equal(windows.adaptive_max_pool(x, 3), line(2, 4, 5))
    assert_array_equal(windows.fractional_max_pool(x, 2, [3], 0.1), line(2, 3, 5))
    assert_array_equal(windows.fractional_max_pool(x, 2, [3], 0.45), line(2, 4, 5))


def test_max_unpool_indexes_each_channel_by_itself() -> None:
    x, indices = np.array([[[5.0, 6], [7, 8]]]), np.array([[[1, 2], [0, 3]]])
    assert_array_equal(windows.max_unpool(x, indices, 2, 2, 0), [[[0, 5, 6, 0], [7, 0, 0, 8]]])
    assert_array_equal(windows.collisions(np.array([[[1, 1], [1, 2]]]), 2, 2, 0), [[[0, 1, 0, 0], [0, 0, 0, 0]]])


def test_arguments_without_meaning_raise() -> None:
    with pytest.raises(ValueError, match="does not fit"):
        windows.conv(line(1, 2), line(1, 1), None, 2, 0, 2)
    with pytest.raises(ValueError, match="would have the size"):
        windows.conv_transpose(line(1), line(1, 1), None, 1, 1, 1, 1, 0)
    with pytest.raises(ValueError, match="invalid entry"):
        windows.max_unpool(line(1), np.array([[[2]]]), 2, 2, 0)


@pytest.mark.parametrize("dtype", [np.float32, np.longdouble])
def test_the_dtype_is_kept(dtype: type) -> None:
    x = normal(1, 1, 4).astype(dtype)
    results = [
        windows.conv(x, x, None),
        windows.conv_transpose(x, x, None, 1, 0, 1, 1, 0),
        windows.avg_pool(x, 2, 1, 1, False, False),
        windows.lp_pool(x, 2, 2, 1, False),
    ]
    assert {each.dtype for each in results} == {x.dtype}


def test_dilated_pooling_skips_the_elements_between_its_taps() -> None:
    x = line(1, 9, 2, 3)
    assert_array_equal(windows.max_pool(x, 2, 1, 0, False, 2), line(2, 9))
    assert_array_equal(windows.max_pool_indices(x, 2, 1, 0, False, 2), line(2, 1))


def test_adaptive_indices_name_the_maxima() -> None:
    x = normal(2, 2, 5, 7)
    places = windows.adaptive_max_pool_indices(x, [3, 4]).reshape(2, 2, -1)
    named = np.take_along_axis(x.reshape(2, 2, -1), places, -1)
    assert_array_equal(named.reshape(2, 2, 3, 4), windows.adaptive_max_pool(x, [3, 4]))


@pytest.mark.parametrize(
    ("mode", "ends"), [("zeros", (0, 0)), ("reflect", (2, 2)), ("replicate", (1, 3)), ("circular", (3, 1))]
)
def test_padding_modes(mode: str, ends: tuple[int, int]) -> None:
    assert_array_equal(windows.pad(line(1, 2, 3), 1, mode), line(ends[0], 1, 2, 3, ends[1]))


def test_a_transposed_convolution_of_the_same_size_cuts_more_from_the_end() -> None:
    x = np.array([[[1.0, 10.0]]])
    assert windows.conv_transpose_same(x, np.array([[[1.0, 2, 3, 4]]]), 1).tolist() == [[[12, 23]]]
    assert windows.conv_transpose_same(x, np.array([[[2.0]]]), 2).tolist() == [[[2, 0, 20, 0]]]
