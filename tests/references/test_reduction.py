import numpy as np
import pytest
import scipy.special
import scipy.stats

from pytest_craft.oracle.references import reduction

X = np.random.default_rng(0).normal(size=(3, 6))
NAN, INF = np.nan, np.inf


@pytest.mark.parametrize("axes", [None, 0, [-1], [0, 1]])
@pytest.mark.parametrize("keepdims", [False, True])
def test_logsumexp_matches_scipy(axes: list[int] | int | None, keepdims: bool) -> None:
    expected = scipy.special.logsumexp(X * 900, tuple(axes) if isinstance(axes, list) else axes, keepdims=keepdims)
    np.testing.assert_allclose(reduction.logsumexp(X * 900, axes, keepdims), expected)


def test_logsumexp_of_infinities_and_of_nothing() -> None:
    x = np.array([[-INF, -INF], [INF, 1], [NAN, INF]])
    with np.errstate(all="ignore"):
        np.testing.assert_array_equal(reduction.logsumexp(x, 1, False), [-INF, INF, NAN])
        assert reduction.logsumexp(np.zeros(0), 0, False) == -INF


@pytest.mark.parametrize("p", [0, 0.5, 1, 2, 3, INF, -INF])
def test_norm_matches_numpy(p: float) -> None:
    np.testing.assert_allclose(reduction.norm(X, p, 1), np.linalg.norm(X, p, 1))


def test_a_product_leaves_the_range_if_any_order_does() -> None:
    x = np.array([[1e3, 1e-3, 1e3], [1e3, 0, INF], [1e-3, 1e3, 1e-3]])
    assert reduction.leaves_range(x, 1, False, 1e-5, 1e5).tolist() == [True, False, True]


def test_ties_need_three_equal_values_along_the_axis() -> None:
    x = np.array([[1, 2, 1], [1, 3, 4]])
    assert [reduction.has_ties(x, axis) for axis in (0, 1, None)] == [False, False, True]


def test_median_is_the_lower_middle_and_keeps_or_skips_nan() -> None:
    x = np.array([[4, 1, 3, 2], [NAN, 5, 9, 7]])
    np.testing.assert_array_equal(reduction.median(x, 1, False), [[2, NAN], [3, 0]])
    np.testing.assert_array_equal(reduction.median(x, 1, False, skip_nan=True), [[2, 7], [3, 3]])


@pytest.mark.parametrize("method", ["linear", "lower", "higher", "midpoint", "nearest"])
@pytest.mark.parametrize("q", [0, 0.375, 0.5, 1])
def test_quantile_matches_numpy(method: str, q: float) -> None:
    x = np.where(np.arange(18).reshape(3, 6) == 7, NAN, X)
    for skip_nan, function in ((False, np.quantile), (True, np.nanquantile)):
        expected = function(x, q, 1, method=method, keepdims=True)  # type: ignore[call-overload]
        np.testing.assert_allclose(reduction.quantile(x, q, 1, True, method, skip_nan), expected)


def test_mode_matches_scipy() -> None:
    x = np.random.default_rng(1).integers(0, 3, (7, 20))
    values, index = reduction.mode(x, 0, True)
    np.testing.assert_array_equal(values, scipy.stats.mode(x, 0, keepdims=True).mode)
    np.testing.assert_array_equal(np.take_along_axis(x, index, 0), values)


def test_covariance_and_correlation_match_numpy() -> None:
    np.testing.assert_allclose(reduction.cov(X, 1), np.cov(X))
    np.testing.assert_allclose(reduction.corrcoef(X), np.corrcoef(X))
    assert reduction.cov(X[:1], 0).shape == ()


def test_only_a_value_beside_an_inner_edge_is_near_it() -> None:
    near = [reduction.near_edge(np.array([value]), 2, -1, 1, 1e-7) for value in (-1e-9, 0, 0.1, 1 - 1e-9)]
    assert near == [True, False, False, False]


@pytest.mark.parametrize(
    ("kind", "expected"), [("sum", [8, 0, 3]), ("mean", [4, 0, 3]), ("max", [6, 0, 3]), ("min", [2, 0, 3])]
)
def test_segments_with_an_unused_id(kind: str, expected: list[int]) -> None:
    assert reduction.segment(np.array([2.0, 6, 3]), np.array([0, 0, 2]), kind).tolist() == expected


def test_long_double_is_kept() -> None:
    x = X.astype(np.longdouble)
    results = [reduction.logsumexp(x, 0, False), reduction.norm(x, 3), reduction.corrcoef(x)]
    results += [reduction.quantile(x, 0.3, None, False, "linear"), reduction.segment(x, np.arange(3), "mean")]
    assert {each.dtype for each in results} == {x.dtype}


def test_invalid_arguments_raise() -> None:
    with pytest.raises(ValueError, match="empty"):
        reduction.median(np.zeros((2, 0)), 1, False)
    with pytest.raises(ValueError, match="from 1"):
        reduction.kthvalue(X, 0, 1, False)
    with pytest.raises(IndexError):
        reduction.kthvalue(X, 7, 1, False)
    with pytest.raises(ValueError, match="sorted"):
        reduction.segment(X, np.array([1, 0, 2]), "sum")
