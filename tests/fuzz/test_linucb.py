"""LinUCB, novelty and the reward against examples worked by hand."""

import math

import numpy as np
import pytest

from pytest_craft.sources.fuzz.flow.linucb import LinUCB
from pytest_craft.sources.fuzz.flow.novelty import Novelty, Seen


def play(bandit, cell, features, reward):
    bandit.chosen(cell, np.array(features, float))
    bandit.rewarded(cell, np.array(features, float), reward)


def test_with_no_history_the_score_is_twice_the_length():
    assert LinUCB(2, alpha=1).scores(["a", "b"], np.array([[3.0, 4.0], [0.0, 1.0]])) == pytest.approx([10, 2], rel=1e-5)


def test_two_updates_worked_by_hand():
    bandit = LinUCB(2, alpha=1)
    play(bandit, "a", [1, 0], 1.0)
    play(bandit, "b", [1, 1], 0.5)
    # Shared: A = [[3, 1], [1, 2]], so its inverse is [[2, -1], [-1, 3]] / 5; b = [1.5, 0.5]; theta = [0.5, 0].
    # Cell a: A = [[2, 0], [0, 1]]; theta = [0.5, 0]. Cell b: the inverse is [[2, -1], [-1, 2]] / 3; theta = [1, 1] / 6.
    assert bandit.theta() == pytest.approx([0.5, 0], abs=1e-5)
    shared = 0.5 + math.sqrt(10 / 5)
    expected = [shared + 0.5 + math.sqrt(4.5), shared + 0.5 + math.sqrt(6 / 3), shared + math.sqrt(5)]
    assert bandit.scores(["a", "b", "c"], np.array([[1.0, 2.0]] * 3)) == pytest.approx(expected, rel=1e-5)


def test_theta_is_the_ridge_regression_of_the_rewards():
    rng = np.random.default_rng(0)
    features, rewards, bandit = rng.random((40, 5)), rng.random(40), LinUCB(5)
    for row, reward in zip(features, rewards, strict=True):
        play(bandit, "a", row, reward)
    ridge, *_ = np.linalg.lstsq(np.vstack([features, np.eye(5)]), np.append(rewards, np.zeros(5)), rcond=None)
    assert bandit.theta() == pytest.approx(ridge, abs=1e-5)


@pytest.mark.parametrize("paying", [0, 1])
def test_it_comes_to_choose_the_cell_that_pays(paying):
    bandit, features, chosen = LinUCB(2, alpha=1), np.ones((2, 2)), []
    for _ in range(100):
        chosen.append(int(bandit.scores(["0", "1"], features).argmax()))
        play(bandit, str(chosen[-1]), [1, 1], float(chosen[-1] == paying))
    assert chosen.count(paying) > 90


def test_a_restored_bandit_scores_alike():
    bandit, other, features = LinUCB(2, alpha=1), LinUCB(2, alpha=1), np.array([[0.3, 0.9]])
    play(bandit, "a", [1, 0.5], 0.25)
    other.restore(bandit.state())
    assert other.scores(["a"], features) == bandit.scores(["a"], features)


def test_novelty_is_the_mean_inverse_root_of_the_counts():
    assert Novelty({"a": 3, "b": 8}).of(["a", "b", "c"]) == pytest.approx((1 / 2 + 1 / 3 + 1) / 3)


def test_the_reward_is_the_share_of_the_trace_that_is_new():
    seen, trace = Seen(["a", "b", "c"], ["a>b"]), ({"a", "b", "c", "d"}, {"a>b", "b>d"})
    assert seen.reward(*trace) == 0.5 * 1 / 4 + 0.5 * 1 / 2
    assert seen.reward(*trace) == 0
