"""The losses, normalisations and cells among the formulas of exact.py."""

import itertools
import math
from functools import partial

import mpmath as mp
import numpy as np


def each(function):
    return np.vectorize(function, otypes=[object])


exp, log, sqrt, tanh = map(each, (mp.exp, mp.log, mp.sqrt, mp.tanh))
sigmoid = each(lambda x: 1 / (1 + mp.exp(-x)))
softplus = each(lambda x: mp.log1p(mp.exp(x)))
#: A term of weight zero is absent, even if it is infinite.
weighted = each(lambda weight, term: weight * term if weight else 0)


def along(x, axis, matrix):
    """Multiplies each vector along an axis by the matrix."""
    return np.moveaxis(np.moveaxis(x, axis, -1).dot(np.array(matrix, object).T), -1, axis)


def log_softmax(x, axis):
    return x - log(exp(x).sum(axis, keepdims=True))


def norm(x, p, axis=None, keepdims=False):
    if p == mp.inf:
        return abs(x).max(axis, keepdims=keepdims)
    return (abs(x) ** p).sum(axis, keepdims=keepdims) ** (1 / mp.mpf(p))


def cosine(x, y, axis, eps=0):
    return (x * y).sum(axis) / np.maximum(norm(x, 2, axis), eps) / np.maximum(norm(y, 2, axis), eps)


def reduced(losses, reduction):
    return losses if reduction == "none" else losses.sum() / {"sum": 1, "mean": losses.size}[reduction]


def one_if_none(weight):
    return 1 if weight is None else weight


def averaged(losses, weight, reduction):
    """A mean is over the weights."""
    if weight is not None and reduction == "mean":
        return (losses * weight).sum() / weight.sum()
    return reduced(losses * one_if_none(weight), reduction)


def binary_cross_entropy(x, target, reduction, weight=None):
    return reduced((-weighted(target, log(x)) - weighted(1 - target, log(1 - x))) * one_if_none(weight), reduction)


def binary_cross_entropy_with_logits(x, target, pos_weight, reduction, weight=None, smoothing=0):
    target = target + smoothing * (0.5 - target)
    positive = target if pos_weight is None else target * pos_weight
    return reduced((positive * softplus(-x) + (1 - target) * softplus(x)) * one_if_none(weight), reduction)


def sigmoid_focal_loss(x, target, alpha, gamma, reduction, smoothing=0, normalizer=None):
    target = target + smoothing * (0.5 - target)
    miss = target * sigmoid(-x) + (1 - target) * sigmoid(x)
    balance = target * alpha + (1 - target) * (1 - alpha)
    balance = balance / one_if_none(normalizer)
    return reduced(balance * miss**gamma * binary_cross_entropy_with_logits(x, target, None, "none"), reduction)


def poisson_loss(x, target, reduction, eps):
    return reduced(x - target * log(x + eps), reduction)


def cosine_embedding_loss(x, y, similar, margin, reduction):
    cosines = cosine(x, y, 1)
    return reduced(np.where(similar.astype(bool), 1 - cosines, np.maximum(cosines - margin, 0)), reduction)


def cross_entropy(x, target, weight, ignore_index, reduction, smoothing=0):
    weights = each(lambda label: 0 if label == ignore_index else 1 if weight is None else weight[label])(target)
    losses = -weighted(weights, np.take_along_axis(log_softmax(x, 1), target.astype(int)[:, None], 1)[:, 0])
    if smoothing:
        terms = log_softmax(x, 1) * (1 if weight is None else per_channel(weight, x))
        losses = (1 - smoothing) * losses - weighted(target != ignore_index, terms.sum(1)) * smoothing / x.shape[1]
    return losses.sum() / weights.sum() if reduction == "mean" else reduced(losses, reduction)


def soft_cross_entropy(x, target, smoothing, reduction, weight=None):
    shares = (target * (1 - smoothing) + smoothing / x.shape[1]) * one_if_none(weight)
    return reduced(-weighted(shares, log_softmax(x, 1)).sum(1), reduction)


def ctc_loss(x, labels, frames, lengths, reduction, zero_infinity=False, blank_first=False):
    """Adds up every path that spells the labels once repeats are merged and blanks are dropped."""
    if blank_first:
        x = np.roll(x, -1, 2)
    chances, blank, losses = exp(log_softmax(x, 2)), x.shape[2] - 1, []
    for n, (steps, length) in enumerate(zip(frames, lengths, strict=True)):
        total = sum(
            math.prod(chances[time, n, label] for time, label in enumerate(path))
            for path in itertools.product(range(blank + 1), repeat=steps)
            if [label for label, _ in itertools.groupby(path) if label != blank] == list(labels[n, :length])
        )
        if zero_infinity and not total:
            total = 1
        losses.append(-mp.log(total) / (length if reduction == "mean" else 1))
    return reduced(np.array(losses, object), reduction)


def gaussian_nll_loss(x, target, variance, full, reduction, eps):
    variance = np.maximum(variance, eps)
    return reduced((log(variance) + (x - target) ** 2 / variance + full * mp.log(2 * mp.pi)) / 2, reduction)


def multilabel_soft_margin_loss(x, target, reduction, weight=None):
    terms = (target * softplus(-x) + (1 - target) * softplus(x)) * one_if_none(weight)
    return reduced(terms.sum(1) / x.shape[1], reduction)


def soft_margin_loss(x, positive, reduction):
    return reduced(softplus(x * (1 - 2 * positive)), reduction)


def per_channel(values, x):
    return values.reshape(-1, *[1] * (x.ndim - 2))


def _standardised(x, groups, eps):
    """Each of so many runs of consecutive elements gets mean 0 and variance 1."""
    rows = x.reshape(groups, -1)
    centred = rows - rows.sum(1, keepdims=True) / rows.shape[1]
    return (centred / sqrt((centred**2).sum(1, keepdims=True) / rows.shape[1] + eps)).reshape(x.shape)


def _affine(x, weight, bias):
    scaled = x if weight is None else x * per_channel(weight, x)
    return scaled if bias is None else scaled + per_channel(bias, x)


def batch_norm(x, mean, variance, weight, bias, eps):
    standard = (x - per_channel(mean, x)) / sqrt(per_channel(variance, x) + eps)
    return _affine(standard, weight, bias)


def batch_norm_training(x, weight, bias, eps):
    standard = _standardised(x.swapaxes(0, 1), x.shape[1], eps).swapaxes(0, 1)
    return _affine(standard, weight, bias)


def group_norm(x, groups, weight, bias, eps):
    return _affine(_standardised(x, len(x) * groups, eps), weight, bias)


def layer_norm(x, rank, weight, bias, eps):
    return _standardised(x, math.prod(x.shape[:-rank]), eps) * one_if_none(weight) + (0 if bias is None else bias)


def add_layer_norm(x, residual, weight, bias, eps):
    return layer_norm(x + residual, 1, weight, bias, eps), x + residual


def rms_norm(x, weight, eps, rank=1):
    return (
        x
        / sqrt((x * x).sum(tuple(range(-rank, 0)), keepdims=True) / math.prod(x.shape[-rank:]) + eps)
        * one_if_none(weight)
    )


def clip_by_norm(x, max_norm, p=2, axis=None):
    return x * max_norm / np.maximum(norm(x, p, axis, True), max_norm)


def _sums(x, h, w_ih, w_hh, bias):
    if bias is None:
        bias = [0, 0]
    return x.dot(w_ih.T) + bias[0], h.dot(w_hh.T) + bias[1]


def rnn_cell(x, h, w_ih, w_hh, bias, activation):
    total = sum(_sums(x, h, w_ih, w_hh, bias))
    return tanh(total) if activation == "tanh" else np.maximum(total, 0)


def gru_cell(x, h, w_ih, w_hh, bias):
    given, kept = (np.split(part, 3, -1) for part in _sums(x, h, w_ih, w_hh, bias))
    reset, update = sigmoid(given[0] + kept[0]), sigmoid(given[1] + kept[1])
    return (1 - update) * tanh(given[2] + reset * kept[2]) + update * h


def lstm_cell(x, h, c, w_ih, w_hh, bias):
    admit, keep, new, show = np.split(sum(_sums(x, h, w_ih, w_hh, bias)), 4, -1)
    c = sigmoid(keep) * c + sigmoid(admit) * tanh(new)
    return sigmoid(show) * tanh(c), c


def attention(q, k, v, mask, causal, scale, group=1, bias=None):
    if group > 1:
        k, v = k.repeat(group, 1), v.repeat(group, 1)
    scores = q @ k.swapaxes(-1, -2) * (1 / mp.sqrt(q.shape[-1]) if scale is None else scale)
    if bias is not None:
        scores = scores + bias
    weights = exp(scores)
    weights = weights * (1 if mask is None else mask) * (np.tri(*weights.shape[-2:], dtype=object) if causal else 1)
    return weights @ v / weights.sum(-1, keepdims=True)


def _cut(y, lengths):
    for row, length in enumerate(lengths or ()):
        y[row, length:] = 0
    return y


def gru(x, h, w_ih, w_hh, bias, lengths=None):
    states = []
    for time in range(x.shape[1]):
        h = gru_cell(x[:, time], h, w_ih, w_hh, bias)
        states.append(h)
    return _cut(np.stack(states, 1), lengths)


def lstm(x, h, c, w_ih, w_hh, bias, lengths=None):
    states = []
    for time in range(x.shape[1]):
        h, c = lstm_cell(x[:, time], h, c, w_ih, w_hh, bias)
        states.append(h)
    return _cut(np.stack(states, 1), lengths)


def rnn(x, h, w_ih, w_hh, bias, activation, lengths=None):
    states = []
    for time in range(x.shape[1]):
        h = rnn_cell(x[:, time], h, w_ih, w_hh, bias, activation)
        states.append(h)
    return _cut(np.stack(states, 1), lengths)


def two_sets(cell, x, h, w_ih, w_hh, bias, bidirectional, time_major):
    """Two layers of a cell with one state, or both directions of one: the outputs and the final states."""
    steps = list(x.swapaxes(0, 1))

    def states(number, inputs):
        found = [h[number]]
        for step in inputs:
            found.append(cell(step, found[-1], w_ih[number], w_hh[number], bias[number]))
        return found[1:]

    first = states(0, steps)
    second = states(1, steps[::-1] if bidirectional else first)
    y = np.concatenate([first, second[::-1]], 2) if bidirectional else np.array(second)
    return y if time_major else y.swapaxes(0, 1), np.array([first[-1], second[-1]])


def double_gru(x, h, w_ih, w_hh, bias, bidirectional, time_major):
    return two_sets(gru_cell, x, h, w_ih, w_hh, bias, bidirectional, time_major)


def double_rnn(x, h, w_ih, w_hh, bias, bidirectional, time_major, activation):
    return two_sets(partial(rnn_cell, activation=activation), x, h, w_ih, w_hh, bias, bidirectional, time_major)


def multi_head_attention(x, memory, w, b, heads, mask=None, keys=None, learnt=None, zero=False):
    if b is None:
        b = [0] * 4
    q, k, v = (source.dot(w[n].T) + b[n] for n, source in enumerate([x, memory, memory]))
    seen = np.ones((len(x), q.shape[1], k.shape[1]), object) * one_if_none(mask)
    if keys is not None:
        seen = seen * keys[:, None]
    further = [] if learnt is None else [learnt]
    if zero:
        further.append((0, 0))
    for key, value in further:
        k, v = np.insert(k, 0, key, 1), np.insert(v, 0, value, 1)
        seen = np.insert(seen, 0, 1, 2)
    # A query that sees no key has no result.
    seen = np.where(seen.any(-1, keepdims=True), seen, mp.nan)
    q, k, v = (np.split(whole, heads, -1) for whole in (q, k, v))
    mixed = [attention(*head, seen, False, None) for head in zip(q, k, v, strict=True)]
    return np.concatenate(mixed, -1).dot(w[3].T) + b[3]


def transformer_layer(x, w, b, heads, norm_first, activation, eps, causal, lengths, memory=None):
    """A decoder layer if there is a memory to attend to, and otherwise an encoder layer."""
    keys = None
    if lengths:
        steps = (x if memory is None else memory).shape[1]
        keys = np.array([[1] * length + [0] * (steps - length) for length in lengths], object)

    def attend_to_self(y):
        mask = np.tri(y.shape[1], dtype=object) if causal else None
        return multi_head_attention(y, y, w, b, heads, mask, keys if memory is None else None)

    def attend_to_memory(y):
        return multi_head_attention(y, memory, w[4:], b[4:], heads, None, keys)

    def feed_forward(y):
        hidden = y.dot(w[-2].T) + b[-2]
        hidden = np.maximum(hidden, 0) if activation == "relu" else hidden * each(mp.ncdf)(hidden)
        return hidden.dot(w[-1].T) + b[-1]

    def normalised(y):
        return layer_norm(y, rank=1, weight=1, bias=0, eps=eps)

    blocks = [attend_to_self, feed_forward] if memory is None else [attend_to_self, attend_to_memory, feed_forward]
    for block in blocks:
        x = x + block(normalised(x)) if norm_first else normalised(x + block(x))
    return x
