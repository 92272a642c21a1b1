"""Further layers and losses among the formulas of exact.py, most of them forms that only JAX has."""

import exact_layers as layers
import numpy as np
from exact_layers import log, one_if_none, reduced, sqrt


def standardize(x, axis, keep, eps):
    keep = np.ones(x.shape, object) * one_if_none(keep)
    count = keep.sum(axis, keepdims=True)
    centred = x - (x * keep).sum(axis, keepdims=True) / count
    return centred / sqrt((centred**2 * keep).sum(axis, keepdims=True) / count + eps)


def padded_attention(q, k, v, queries, keys, window, causal):
    steps = q.shape[2]
    left, right = window or (steps, steps)
    seen = np.zeros((len(q), 1, steps, steps), object)
    for row, _, query, key in np.ndindex(seen.shape):
        seen[row, 0, query, key] = int(query - left <= key <= query + right and (not keys or key < keys[row]))
    y = layers.attention(q, k, v, seen, causal, None)
    for row, length in enumerate(queries or ()):
        y[row, :, length:] = 0
    return y


def masked_cross_entropy(x, target, keep):
    return (target * keep * (log((layers.exp(x) * keep).sum(1, keepdims=True)) - x)).sum(1)


def triplet_margin_loss(x, positive, negative, margin, p, swap, reduction, eps):
    assert not swap
    gap = layers.norm(x - positive + eps, p, 1) - layers.norm(x - negative + eps, p, 1)
    return reduced(np.maximum(gap + margin, 0), reduction)


FORMULAS = {
    "layer_norm.standardize": standardize,
    "scaled_dot_product_attention.lengths": padded_attention,
    "soft_cross_entropy.where": masked_cross_entropy,
    "softplus.square": lambda x, b: (x + sqrt(x * x + b)) / 2,
    "triplet_margin_loss": triplet_margin_loss,
}
