import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import zscore

from pytest_craft.oracle.references import normalization

X = np.random.default_rng(0).normal(size=(2, 4, 3))
WEIGHT, BIAS = np.array([1.0, 2, 3, 4]), np.array([0.0, 10, 20, 30])


def test_batch_norm_uses_the_given_statistics() -> None:
    mean, variance = np.array([1.0, 0]), np.array([3.0, 8])
    assert_allclose(normalization.batch_norm(np.array([[5.0, 6]]), mean, variance, WEIGHT[:2], BIAS[:2], 1), [[2, 14]])


def test_training_takes_statistics_over_all_but_the_channels() -> None:
    expected = np.stack([zscore(X[:, channel], None) * WEIGHT[channel] + BIAS[channel] for channel in range(4)], 1)
    assert_allclose(normalization.batch_norm_training(X, WEIGHT, BIAS, 0), expected)


def test_a_group_is_a_run_of_neighbouring_channels() -> None:
    result = normalization.group_norm(X, 2, WEIGHT, BIAS, 0)
    assert_allclose(result[1, 2:], zscore(X[1, 2:], None) * WEIGHT[2:, None] + BIAS[2:, None])


def test_layer_norm_covers_the_last_axes() -> None:
    assert_allclose(normalization.layer_norm(X, 2, X[0], X[1], 0)[1], zscore(X[1], None) * X[0] + X[1])
    with pytest.raises(ValueError, match="normalised axes"):
        normalization.layer_norm(X, 2, X[0, 0], X[0, 0], 0)


@pytest.mark.parametrize(("size", "sums"), [(1, [1, 4, 9]), (2, [1, 5, 13]), (3, [5, 14, 13])])
def test_local_response_windows(size: int, sums: list[int]) -> None:
    x = np.array([[1.0, 2, 3]])
    assert_allclose(normalization.local_response_norm(x, size, size, 1, 2), x / np.add(sums, 2))


@pytest.mark.parametrize(("limit", "scale"), [(1, 0.2), (6, 1)])
def test_tensors_are_clipped_by_their_joint_norm(limit: float, scale: float) -> None:
    assert_allclose(normalization.clip_by_norm([np.array([3.0]), np.array([4.0])], limit), [[3 * scale], [4 * scale]])


@pytest.mark.parametrize("dtype", [np.float32, np.longdouble])
def test_the_dtype_is_kept(dtype: type) -> None:
    x = X.astype(dtype)
    assert normalization.norm(x, 3).dtype == normalization.clip_by_norm([x], 1)[0].dtype == dtype


def test_only_a_value_that_makes_the_spread_far_from_zero_is_pinned() -> None:
    x = np.array([[100.0, 100, 103], [100, 101, 102], [0, 0, 3]])
    assert_allclose(normalization.offset(x, (1,), 0)[0], 101 / np.sqrt(2))
    assert np.argwhere(normalization.pinned(x, (1,), 0)).tolist() == [[0, 2]]


def test_renormalisation_moves_to_the_moving_statistics_within_its_limit() -> None:
    x, mean, variance = np.array([[[2.0, 10.0, 14.0]]]), np.zeros(1), np.ones(1)

    def trained(renorm: bool, limit: float | None) -> list[float]:
        return list(normalization.batch_renorm(x, mean, variance, None, None, 0, [2], renorm, limit).ravel())

    assert trained(False, None) == [-1, 1, 2]
    assert trained(True, None) == [2, 10, 14]
    assert trained(True, 2) == [0, 4, 6]
