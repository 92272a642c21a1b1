"""Attention and recurrent layers, with the batch first. Weights and gates are laid out as in PyTorch."""

from __future__ import annotations

import numpy as np
from scipy.special import expit

from pytest_craft.oracle.references.normalization import standardize
from pytest_craft.program.tensor import Array

_NORM_EPS = 1e-5


def attention(
    q: Array, k: Array, v: Array, mask: Array | None = None, causal: bool = False, scale: float | None = None
) -> Array:
    """A query attends to the keys where `mask` is true, and if `causal` to none past its own position."""
    scores = q @ np.swapaxes(k, -1, -2)
    scores = scores / np.sqrt(q.dtype.type(q.shape[-1])) if scale is None else scores * scale
    if mask is not None:
        scores = np.where(np.broadcast_to(mask, scores.shape), scores, -np.inf)
    if causal:
        scores = np.where(np.tri(scores.shape[-2], scores.shape[-1], dtype=bool), scores, -np.inf)
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True) @ v


def multi_head(x: Array, memory: Array, weight: Array, bias: Array, heads: int) -> Array:
    """`weight` and `bias` stack the projections of the query, the key, the value and the output."""

    def project(source: Array, number: int) -> Array:
        return np.swapaxes(_dense(source, weight[number], bias[number]).reshape(*source.shape[:2], heads, -1), 1, 2)

    mixed = attention(project(x, 0), project(memory, 1), project(memory, 2))
    return _dense(np.swapaxes(mixed, 1, 2).reshape(x.shape), weight[3], bias[3])


def transformer(x: Array, memory: Array | None, weight: Array, bias: Array, heads: int, norm_first: bool) -> Array:
    """An encoder layer, or with `memory` a decoder layer, with ReLU and with norms of scale 1 and shift 0.

    `weight` and `bias` stack four projections for each attention, and then the two of the feed-forward block.
    """
    for block in ("self", "feed") if memory is None else ("self", "cross", "feed"):
        y = _normalised(x) if norm_first else x
        if block == "feed":
            y = _dense(np.maximum(_dense(y, weight[-2], bias[-2]), 0), weight[-1], bias[-1])
        elif block == "cross" and memory is not None:
            y = multi_head(y, memory, weight[4:8], bias[4:8], heads)
        else:
            y = multi_head(y, y, weight[:4], bias[:4], heads)
        x = x + y if norm_first else _normalised(x + y)
    return x


def rnn_cell(x: Array, h: Array, w_ih: Array, w_hh: Array, bias: Array, activation: str) -> Array:
    """`bias` stacks that of the input and that of the state, here and below."""
    total = _dense(x, w_ih, bias[0]) + _dense(h, w_hh, bias[1])
    return np.tanh(total) if activation == "tanh" else np.maximum(total, 0)


def gru_cell(x: Array, h: Array, w_ih: Array, w_hh: Array, bias: Array) -> Array:
    (x_r, x_z, x_n), (h_r, h_z, h_n) = _gates(_dense(x, w_ih, bias[0]), 3), _gates(_dense(h, w_hh, bias[1]), 3)
    new, update = np.tanh(x_n + expit(x_r + h_r) * h_n), x_z + h_z
    return expit(-update) * new + expit(update) * h


def lstm_cell(x: Array, h: Array, c: Array, w_ih: Array, w_hh: Array, bias: Array) -> tuple[Array, Array]:
    if c.shape != h.shape:
        raise ValueError("the two states differ in shape")
    i, f, g, o = _gates(_dense(x, w_ih, bias[0]) + _dense(h, w_hh, bias[1]), 4)
    c = expit(f) * c + expit(i) * np.tanh(g)
    return expit(o) * np.tanh(c), c


def rnn(x: Array, h: Array, w_ih: Array, w_hh: Array, bias: Array, activation: str) -> Array:
    """The state after each step of [batch, time, features], here and below."""
    return np.stack([h := rnn_cell(step, h, w_ih, w_hh, bias, activation) for step in np.swapaxes(x, 0, 1)], 1)


def gru(x: Array, h: Array, w_ih: Array, w_hh: Array, bias: Array) -> Array:
    return np.stack([h := gru_cell(step, h, w_ih, w_hh, bias) for step in np.swapaxes(x, 0, 1)], 1)


def lstm(x: Array, h: Array, c: Array, w_ih: Array, w_hh: Array, bias: Array) -> Array:
    states = []
    for step in np.swapaxes(x, 0, 1):
        h, c = lstm_cell(step, h, c, w_ih, w_hh, bias)
        states.append(h)
    return np.stack(states, 1)


def _dense(x: Array, weight: Array, bias: Array) -> Array:
    if bias.shape != weight.shape[:1]:
        raise ValueError("the bias does not have one element for each output")
    return x @ weight.T + bias


def _gates(stacked: Array, count: int) -> Array:
    return np.swapaxes(stacked.reshape(len(stacked), count, -1), 0, 1)


def _normalised(x: Array) -> Array:
    return standardize(x, (-1,), _NORM_EPS)
