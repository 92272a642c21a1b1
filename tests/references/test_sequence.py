from __future__ import annotations

import math

import numpy as np
import pytest

from pytest_craft.oracle.references import sequence

#: The logistic function of this is 3/4.
LOG3 = math.log(3)


def test_attention_weights_masks_and_scale() -> None:
    q, k, v = np.ones((2, 4)), np.array([[0.0] * 4, [LOG3 / 2] * 4]), np.array([[4.0], [8.0]])
    np.testing.assert_allclose(sequence.attention(q, k, v), [[7], [7]])
    np.testing.assert_allclose(sequence.attention(q, k, v, scale=1), [[7.6], [7.6]])
    np.testing.assert_allclose(sequence.attention(q, k, v, causal=True), [[4], [7]])
    np.testing.assert_allclose(sequence.attention(q, k, v, np.array([[False, True], [True, False]])), [[8], [4]])


def test_heads_attend_apart() -> None:
    x, memory = np.array([[[LOG3, -LOG3]]]), np.array([[[0.0, 0.0], [1.0, 1.0]]])
    bias = np.array([[0, 0], [0, 0], [0, 0], [10, 20.0]])
    np.testing.assert_allclose(sequence.multi_head(x, memory, np.stack([np.eye(2)] * 4), bias, 2), [[[10.75, 20.25]]])


def test_transformer_adds_each_block_to_its_input() -> None:
    x, weight, bias = np.array([[[1.0, -1.0]]]), np.stack([np.eye(2)] * 10), np.zeros((10, 2))
    # With one position attention returns its value, and each norm gives [1, -1].
    np.testing.assert_allclose(sequence.transformer(x, None, weight[:6], bias[:6], 1, True), [[[3, -2]]], 1e-5)
    np.testing.assert_allclose(sequence.transformer(x, 10 * x, weight, bias, 1, True), [[[13, -12]]], 1e-5)
    np.testing.assert_allclose(sequence.transformer(5 * x, None, weight[:6], bias[:6], 1, False), x, 1e-5)


def test_rnn_carries_its_state() -> None:
    x, one = np.array([[[1.0], [2.0], [-20.0]]]), np.ones((1, 1))
    assert sequence.rnn(x, one, one, 2 * one, np.array([[1.0], [-2.0]]), "relu").tolist() == [[[2], [5], [0]]]


def test_gru_resets_after_the_recurrent_bias() -> None:
    bias = np.array([[0, LOG3, 0.5], [0, 0, 3]])
    got = sequence.gru(np.zeros((1, 1, 1)), np.full((1, 1), 4.0), np.zeros((3, 1)), np.zeros((3, 1)), bias)
    np.testing.assert_allclose(got, [[[math.tanh(0.5 + 3 / 2) / 4 + 3]]])


def test_lstm_gate_order_in_long_double() -> None:
    zero, weight = np.zeros((1, 1), np.longdouble), np.zeros((4, 1), np.longdouble)
    bias = np.array([[0, LOG3, 1, 0], [0, 0, 0, -LOG3]], np.longdouble)
    got = sequence.lstm(zero[None], zero, zero + 2, weight, weight, bias)
    assert got.dtype == np.longdouble
    np.testing.assert_allclose(got, [[[math.tanh(1.5 + math.tanh(1) / 2) / 4]]])


def test_a_bias_does_not_broadcast() -> None:
    with pytest.raises(ValueError, match="bias"):
        sequence.rnn_cell(np.ones((1, 1)), np.ones((1, 1)), np.ones((1, 1)), np.ones((1, 1)), np.ones((2, 2)), "tanh")


def test_a_run_of_query_heads_shares_one_head_of_values() -> None:
    q, k, v = np.zeros((4, 1, 1)), np.zeros((2, 1, 1)), np.array([[[1.0]], [[2.0]]])
    np.testing.assert_allclose(sequence.attention(q, k, v).ravel(), [1, 1, 2, 2])


def test_the_second_set_of_weights_is_a_layer_or_a_direction() -> None:
    x, ones = np.array([[[1.0], [2.0]]]), np.ones((2, 1, 1))
    args = ("relu", x, [0 * ones], ones, ones, np.zeros((2, 2, 1)))
    y, last = sequence.double(*args, bidirectional=False, time_major=False)
    assert (y.tolist(), last.ravel().tolist()) == ([[[1], [4]]], [3, 4])
    y, last = sequence.double(*args, bidirectional=True, time_major=False)
    assert (y.tolist(), last.ravel().tolist()) == ([[[1, 3], [3, 2]]], [3, 3])


def test_gru_can_reset_before_the_recurrent_weights() -> None:
    x, h, w_ih, w_hh = np.zeros((1, 1)), np.full((1, 1), 4.0), np.zeros((3, 1)), np.array([[0], [0], [1.0]])
    bias = np.array([[0, 1.5, 0], [0, 0, 6.0]])
    # The reset gate is 1/2 and the update gate 3/4.
    after = sequence.gru_cell(x, h, w_ih, w_hh, bias, "relu", "hard_sigmoid")
    before = sequence.gru_cell(x, h, w_ih, w_hh, bias, "relu", "hard_sigmoid", reset_after=False)
    assert (after.item(), before.item()) == (5 / 4 + 3, 8 / 4 + 3)


@pytest.mark.parametrize(("backwards", "outputs"), [(False, [2, 4, 4]), (True, [0, 3, 4])])
def test_a_masked_step_repeats_the_output(backwards: bool, outputs: list[int]) -> None:
    x, one = np.array([[[1.0], [2.0], [30.0]]]), np.ones((1, 1))
    cell = sequence.Cell("rnn", one, one, None, "relu")
    y, state = sequence.masked_run(cell, x, [one], [2], backwards, True, True)
    assert (y.ravel().tolist(), state.item()) == (outputs, 4)


def test_a_causal_window_sees_the_last_keys() -> None:
    x = np.zeros((1, 3, 1))
    assert sequence.visible(x, x, None, True, 2)[0, 0].tolist() == [[1, 0, 0], [1, 1, 0], [0, 1, 1]]


def test_a_gate_scales_what_the_heads_attend_to() -> None:
    x, key, value = np.ones((1, 1, 1)), np.array([[[0.0], [LOG3]]]), np.array([[[4.0], [8.0]]])
    y, shares = sequence.gated_heads(x, key, value, [x] * 4, LOG3 * x)
    np.testing.assert_allclose(shares.ravel(), [0.25, 0.75])
    np.testing.assert_allclose(y, [[[7 * 0.75]]])


@pytest.mark.parametrize(("axis", "means"), [(1, [2, 3, 2, 3]), (2, [1.5, 1.5, 3.5, 3.5])])
def test_axial_attention_mixes_one_axis(axis: int, means: list[float]) -> None:
    x, one = np.arange(1.0, 5).reshape(1, 2, 2, 1), np.ones((1, 1, 1))
    assert sequence.axial(x, [0 * one, one, one, one], axis).ravel().tolist() == means
