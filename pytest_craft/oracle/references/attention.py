"""The blocks of decoders. Heads come before positions, and several heads of the queries may share one of the keys."""

from __future__ import annotations

import numpy as np

from pytest_craft.oracle.references.activation import softmax
from pytest_craft.oracle.references.sequence import attention, products
from pytest_craft.program.tensor import Array


def _for_each_head(values: Array, q: Array) -> Array:
    return np.repeat(values, q.shape[1] // values.shape[1], 1)


def windowed(q: Array, k: Array, v: Array, left: int, right: int, scale: float) -> Array:
    """A query sees its own position, `left` before it and `right` after it."""
    distance = np.arange(k.shape[2]) - np.arange(q.shape[2])[:, None]
    return attention(q, k, v, (distance >= -left) & (distance <= right), scale=scale)


def cached(q: Array, k: Array, v: Array, past_k: Array, past_v: Array, scale: float) -> list[Array]:
    """The queries are the last positions, and each sees the whole cache. The longer cache is a result too."""
    keys, values = np.concatenate([past_k, k], 2), np.concatenate([past_v, v], 2)
    mask = np.tri(q.shape[2], keys.shape[2], past_k.shape[2], dtype=bool)
    return [attention(q, keys, values, mask, scale=scale), keys, values]


def capped(q: Array, k: Array, v: Array, cap: float, causal: bool, scale: float, masks_first: bool = False) -> Array:
    """The scores are squashed into (-cap, cap). If it `masks_first`, a hidden key has the score -cap."""
    scores = cap * np.tanh(products(q, k) * scale / cap)
    if causal:
        scores = np.where(np.tri(q.shape[2], k.shape[2], dtype=bool), scores, -cap if masks_first else -np.inf)
    return softmax(scores, -1) @ _for_each_head(v, q)


def masked(q: Array, k: Array, v: Array, mask: Array, scale: float, empty: str = "zero") -> Array:
    """A query with no key gives `zero`, `nan` or the `mean` of the values."""
    has_key = mask.any(-1, keepdims=True)
    others: dict[str, Array | float] = {"zero": 0, "nan": np.nan, "mean": _for_each_head(v, q).mean(2, keepdims=True)}
    return np.where(has_key, attention(q, k, v, mask | ~has_key, scale=scale), others[empty])


def rotary(x: Array, cos: Array, sin: Array, interleaved: bool) -> Array:
    """Turns one pair of features for each column of the tables: neighbours, or one of each half. The rest stay."""
    pairs = cos.shape[-1]
    if cos.shape != sin.shape or cos.shape[0] != x.shape[-2] or 2 * pairs > x.shape[-1]:
        raise ValueError("the tables have a row for each position and a column for each pair")
    first, second = slice(0, pairs), slice(pairs, 2 * pairs)
    if interleaved:
        first, second = slice(0, 2 * pairs, 2), slice(1, 2 * pairs, 2)
    turned = x.copy()
    turned[..., first] = x[..., first] * cos - x[..., second] * sin
    turned[..., second] = x[..., first] * sin + x[..., second] * cos
    return turned


def add_rms_norm(x: Array, residual: Array, weight: Array, eps: float) -> list[Array]:
    if residual.shape != x.shape or weight.shape != x.shape[-1:]:
        raise ValueError("the residual has the shape of x, and the weight that of its last axis")
    total = x + residual
    return [total / np.sqrt(np.mean(total * total, -1, keepdims=True) + eps) * weight, total]


def add_layer_norm_in_one_pass(x: Array, residual: Array, weight: Array, bias: Array, eps: float) -> list[Array]:
    """With the variance as a difference of means, as a kernel that reads its input once has it."""
    total = x + residual
    mean = total.mean(-1, keepdims=True)
    variance = np.mean(total * total, -1, keepdims=True) - mean * mean
    return [(total - mean) / np.sqrt(variance + eps) * weight + bias, total]
