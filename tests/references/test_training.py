"""Optimisers and schedules, on numbers that can be worked out by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pytest_craft.oracle.references import optimizer, schedule

X = np.array([4.0, -2.0])
GRADS = np.array([[2.0, -1.0], [2.0, 3.0]])


def test_momentum_starts_at_the_first_gradient_undamped() -> None:
    weights, velocity = optimizer.sgd(X, GRADS, 0.5, 0, 0.5, 0.25, False)
    assert (weights.tolist(), velocity.tolist()) == ([1.75, -2.375], [2.5, 1.75])


def test_adams_first_step_is_the_rate_whatever_the_gradient() -> None:
    weights, first, second = optimizer.adam(X, GRADS[:1], 0.5, 0, (0.9, 0.999), 0, False)
    assert_allclose([weights, first, second], [[3.5, -1.5], [0.2, -0.1], [0.004, 0.001]])


def test_an_epsilon_before_the_correction_is_a_larger_one_after_it() -> None:
    before = optimizer.adam(X, GRADS[:1], 0.5, 0, (0.5, 0.75), 0.125, False, eps_hat=True)
    assert_allclose(before, optimizer.adam(X, GRADS[:1], 0.5, 0, (0.5, 0.75), 0.25, False))


def test_rprop_skips_a_step_where_the_sign_changes() -> None:
    weights, sizes = optimizer.rprop(X, GRADS, 0.5, (0.5, 2), (0, 50))
    assert (weights.tolist(), sizes.tolist()) == ([2.5, -1.5], [1, 0.25])


def test_gradients_have_the_shape_of_the_weights() -> None:
    with pytest.raises(ValueError, match="shape of the weights"):
        optimizer.lion(X, GRADS[:, :1], 0.5, 0, (0.9, 0.99))


def test_each_restart_is_twice_as_long() -> None:
    assert_allclose(schedule.restarts(5, 1, 0, 1, 2), [1, 1, 0.5, 1, (1 + 0.5**0.5) / 2])


def test_one_cycle_peaks_after_its_share_of_the_steps() -> None:
    rates = schedule.one_cycle(8, 32, 0.25, "linear", three_phase=True)
    assert_allclose(rates, [8, 32, 8, 6.6, 5.2, 3.8, 2.4, 1])


def test_a_plateau_lowers_the_rate_once_patience_runs_out() -> None:
    assert schedule.plateau([3, 3, 3, 2, 2, 2], 1, 0.5, 1, 0, 0.3).tolist() == [1, 1, 1, 0.5, 0.5, 0.5, 0.3]
