from itertools import groupby, product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special

from pytest_craft.oracle.references import loss


@pytest.mark.parametrize(("reduction", "expected"), [("sum", 12), ("mean", 2), ("batchmean", 6)])
def test_reductions(reduction: str, expected: float) -> None:
    result = loss.reduce(np.full((2, 3), 2, np.float32), reduction)
    assert (result, result.dtype) == (expected, np.float32)


def test_the_nll_mean_divides_by_the_weights_that_are_not_ignored() -> None:
    x, target, weight = -np.arange(9.0).reshape(3, 3), np.arange(3), np.array([5.0, 1, 3])
    assert_allclose(loss.nll(x, target, weight, 0, "none"), [0, 4, 24])
    assert_allclose(loss.nll(x, target, weight, 0, "mean"), 7)
    with pytest.raises(ValueError, match="one target a sample"):
        loss.nll(x, target[:1], None, -100, "sum")


def test_label_smoothing_moves_weight_to_every_class() -> None:
    result = loss.soft_cross_entropy(np.log([[1.0, 3]]), np.array([[1.0, 0]]), 0.2)
    assert_allclose(result, -0.9 * np.log(0.25) - 0.1 * np.log(0.75))


def test_huber_matches_scipy() -> None:
    errors = np.linspace(-3, 3, 13)
    assert_allclose(loss.huber(errors, 1.5), special.huber(1.5, errors))


def test_a_certain_prediction_costs_nothing_or_the_floor() -> None:
    x, target = np.array([0.0, 1, 0, 0.5]), np.array([0.0, 1, 1, 1])
    with np.errstate(all="ignore"):
        assert_allclose(loss.binary_cross_entropy(x, target), [0, 0, np.inf, np.log(2)])
        assert_allclose(loss.binary_cross_entropy(x, target, -100), [0, 0, 100, np.log(2)])


def test_losses_of_logits() -> None:
    x, target = np.array([-1000, np.log(3)]), np.array([1.0, 0])
    assert_allclose(loss.logistic(x, target, np.array(2.0)), [2000, np.log(4)])
    assert_allclose(loss.focal(x, target, 0.25, 2), [250, 0.75**3 * np.log(4)])


def test_stirling_approaches_the_log_factorial() -> None:
    assert_allclose(loss.stirling(np.array([0.0, 1, 1000])), [0, 0, special.gammaln(1001)], atol=1e-4)


def test_margins_count_only_the_other_classes() -> None:
    x = np.array([[0.1, 0.2, 0.4, 0.8]])
    assert_allclose(loss.multi_margin(x, np.array([3]), 2, 1), (0.3**2 + 0.4**2 + 0.6**2) / 4)
    assert_allclose(loss.multilabel_margin(x, np.array([[3, 0, -1, 1]])), (0.4 + 0.6 + 1.1 + 1.3) / 4)


def test_cosine_bounds_each_norm() -> None:
    assert_allclose(loss.cosine(np.array([[3.0, 4], [0.5, 0]]), np.array([[2.0, 0], [4, 0]]), 1, 1), [0.6, 0.5])


@pytest.mark.parametrize(("swap", "expected"), [(False, 0), (True, 2)])
def test_a_swap_takes_the_nearer_negative_distance(swap: bool, expected: float) -> None:
    assert loss.triplet(np.array([0.0]), np.array([3.0]), np.array([5.0]), 1, 2, 0, swap) == expected


def test_ctc_sums_over_every_path_that_spells_the_labels() -> None:
    x, labels = np.random.default_rng(0).normal(size=(5, 3, 3)), np.array([[0, 0], [0, 1], [1, 0]])
    frames, lengths = [5, 4, 3], [2, 2, 1]
    chances, totals = special.softmax(x, 2), np.zeros(3)
    for sample in range(3):
        for path in product(range(3), repeat=frames[sample]):
            if [label for label, _ in groupby(path) if label != 2] == list(labels[sample, : lengths[sample]]):
                totals[sample] += chances[range(len(path)), sample, path].prod()
    assert_allclose(loss.ctc(x, labels, frames, lengths, "none"), -np.log(totals))
    assert_allclose(loss.ctc(x, labels, frames, lengths, "mean"), np.mean(-np.log(totals) / lengths))


def test_smoothing_spreads_a_share_of_the_target_over_the_weighted_classes() -> None:
    x, weight = np.array([[-1.0, -3.0], [-5.0, -7.0]]), np.array([1.0, 2.0])
    assert_allclose(loss.nll(x, np.array([1, 0]), weight, 0, "none", 0.5), [0.5 * 6 + 0.25 * 7, 0])


def test_a_weighted_mean_is_over_the_weights_or_over_the_count() -> None:
    losses, weight = np.array([1.0, 5.0]), np.array([1.0, 3.0])
    assert (loss.average(losses, weight, "mean"), loss.reduce(losses, "mean", weight)) == (4, 8)


def test_zero_infinity_needs_a_frame_for_the_blank_between_equal_labels() -> None:
    x, labels = np.zeros((2, 2, 3)), np.array([[0, 0], [0, 1]])
    with np.errstate(invalid="ignore"):
        assert_allclose(loss.ctc(x, labels, [2, 2], [2, 2], "none", zero_infinity=True), [0, np.log(9)])


def test_the_focal_loss_of_probabilities_is_balanced_only_with_alpha() -> None:
    x, target = np.array([0.75]), np.array([1.0])
    np.testing.assert_allclose(loss.binary_focal(x, target, None, 2), -np.log(x) / 16)
    np.testing.assert_allclose(loss.binary_focal(x, target, 0.25, 2), -np.log(x) / 64)
