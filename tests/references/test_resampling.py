from __future__ import annotations

import numpy as np
import pytest
import scipy.ndimage
from numpy.testing import assert_allclose, assert_array_equal

from pytest_craft.oracle.references import resampling
from pytest_craft.program.tensor import Array

IMAGE = np.random.default_rng(0).normal(size=(1, 1, 4, 5))


def line(*values: float) -> Array:
    return np.array([[values]], float)


def test_nearest_at_edges_and_at_centres() -> None:
    assert_array_equal(resampling.nearest(line(0, 1, 2, 3, 4), [2], False), line(0, 2))
    assert_array_equal(resampling.nearest(line(0, 1, 2, 3, 4), [2], True), line(1, 3))


def test_a_tie_needs_an_inexact_scale() -> None:
    assert np.flatnonzero(resampling.nearest_ties(line(1, 2), [6], False)).tolist() == [3]
    assert not resampling.nearest_ties(line(1, 2, 3), [6], False).any()


@pytest.mark.parametrize("align_corners", [False, True])
def test_linear_is_scipys_zoom(align_corners: bool) -> None:
    expected = scipy.ndimage.zoom(IMAGE[0, 0], (7 / 4, 3 / 5), order=1, mode="nearest", grid_mode=not align_corners)
    assert_allclose(resampling.linear(IMAGE, [7, 3], align_corners)[0, 0], expected)


def test_a_zero_weight_hides_an_infinity_and_is_marked() -> None:
    x = line(1, np.inf, 1, 1)
    assert_array_equal(resampling.linear(x, [7], True), line(1, np.inf, np.inf, np.inf, 1, 1, 1))
    assert_array_equal(resampling.zero_weights(x, [7], True, "linear"), line(1, 0, 1, 0, 1, 0, 0))


def test_cubic_weights_at_a_midpoint() -> None:
    assert_allclose(resampling.cubic(line(0, 32, 0, 0, 0), [9], True)[0, 0], [0, 19, 32, 19, 0, -3, 0, 0, 0])
    assert_allclose(resampling.cubic(line(17, 0, 0), [5], True, a=-0.5, renormalise=True)[0, 0, 1], 9)


def test_antialiasing_widens_the_filter() -> None:
    assert_allclose(resampling.antialiased(line(7, 0, 14, 0), [2], "linear"), line(5, 6))
    catmull_rom = resampling.cubic(IMAGE, [6, 7], False, a=-0.5, renormalise=True)
    assert_allclose(resampling.antialiased(IMAGE, [6, 7], "cubic"), catmull_rom)


def test_dyadic_coordinates() -> None:
    assert resampling.is_dyadic(line(1, 2), [5], True)
    assert not resampling.is_dyadic(line(1, 2), [4], True)


@pytest.mark.parametrize(
    ("padding_mode", "align_corners", "scipys"),
    [
        ("zeros", False, "grid-constant"),
        ("border", True, "nearest"),
        ("reflection", True, "mirror"),
        ("reflection", False, "reflect"),
    ],
)
@pytest.mark.parametrize("mode", ["nearest", "bilinear"])
def test_grid_sample_is_scipys_map_coordinates(mode: str, padding_mode: str, align_corners: bool, scipys: str) -> None:
    grid, size = np.random.default_rng(1).uniform(-2, 2, (1, 6, 6, 2)), np.array([4, 5])
    unit = (grid[0, ..., ::-1] + 1) / 2
    pixels = np.moveaxis(unit * (size - 1) if align_corners else unit * size - 0.5, -1, 0)
    expected = scipy.ndimage.map_coordinates(IMAGE[0, 0], pixels, order=int(mode == "bilinear"), mode=scipys)
    assert_allclose(resampling.grid_sample(IMAGE, grid, mode, padding_mode, align_corners)[0, 0], expected)


def test_grid_ties() -> None:
    x, grid = line(1, 2, 3, 4, np.inf), np.array([[[-1], [-0.75], [0.5], [0.6]]])
    assert_array_equal(resampling.grid_ties(x, grid, "nearest", "zeros", True, 1e-7), line(0, 1, 0, 0))
    assert_array_equal(resampling.grid_ties(x, grid, "bilinear", "zeros", True, 1e-7), line(0, 0, 1, 0))


def test_affine_grid_lists_the_last_axis_first() -> None:
    theta = np.array([[[2.0, 0, 1], [0, 1, 0]]])
    assert_allclose(resampling.affine_grid(theta, [1, 2], False), [[[[0, 0], [2, 0]]]])
    assert_allclose(resampling.affine_grid(theta, [2, 2], True), [[[[-1, -1], [3, -1]], [[-1, 1], [3, 1]]]])


def test_arguments_without_meaning_raise() -> None:
    with pytest.raises(ValueError, match="cannot be resized"):
        resampling.linear(line(), [2], False)
    with pytest.raises(ValueError, match="one coordinate for each"):
        resampling.grid_sample(IMAGE, np.zeros((1, 1, 1, 3)), "nearest", "zeros", False)


@pytest.mark.parametrize("dtype", [np.float32, np.longdouble])
def test_the_dtype_is_kept(dtype: type) -> None:
    x = IMAGE.astype(dtype)
    results = [
        resampling.linear(x, [3, 3], False),
        resampling.cubic(x, [3, 3], False),
        resampling.antialiased(x, [3, 3], "cubic"),
        resampling.grid_sample(x, x[..., :2], "bilinear", "reflection", False),
        resampling.affine_grid(x[0, :, :2, :3], [2, 2], False),
    ]
    assert {each.dtype for each in results} == {x.dtype}


def test_a_scale_factor_gives_other_positions_than_the_size_that_it_rounds_to() -> None:
    x = line(0, 1, 2)
    assert_allclose(resampling.linear(x, [1], False), line(1))
    assert_allclose(resampling.linear(x, [1], False, scale=0.5), line(0.5))
    assert_allclose(resampling.linear(x, [2], False, half_pixel=False), line(0, 1.5))
    assert_array_equal(resampling.nearest(x, [3], False, scale=1.25), line(0, 0, 1))


def test_bicubic_samples_at_the_centres_of_a_resize_are_that_resize() -> None:
    grid = resampling.affine_grid(np.eye(2, 3)[None], [7, 3], False)
    assert_allclose(
        resampling.grid_sample(IMAGE, grid, "bicubic", "border", False), resampling.cubic(IMAGE, [7, 3], False)
    )


@pytest.mark.parametrize("order", [0, 1])
@pytest.mark.parametrize("mode", ["constant", "nearest", "wrap", "mirror", "reflect"])
def test_at_pixels_extends_a_plane_as_scipy_does(order: int, mode: str) -> None:
    plane, at = IMAGE[0, 0], np.random.default_rng(1).uniform(-8, 12, (2, 200))
    named = {"constant": "grid-constant", "wrap": "grid-wrap"}.get(mode, mode)
    expected = scipy.ndimage.map_coordinates(plane, at, order=order, mode=named, cval=1.5)
    assert_allclose(resampling.at_pixels(plane, at, order, mode, 1.5), expected, atol=1e-12)
