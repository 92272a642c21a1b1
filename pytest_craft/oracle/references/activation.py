"""Activations whose textbook formula overflows, cancels or misses its limit at an infinity."""

from __future__ import annotations

import numpy as np
from scipy.special import expit

from pytest_craft.program.tensor import Array


def gated(x: Array, gate: Array) -> Array:
    """`x * gate`, for a gate that falls to 0 fast enough to make the limit at minus infinity 0."""
    return np.where(x == -np.inf, 0, x * gate)


def tanh_gate(x: Array) -> Array:
    """GELU's approximate normal distribution function. `(1 + tanh(u)) / 2` cancels, and equals `expit(2 * u)`."""
    return expit(np.sqrt(8 / np.pi) * x * (1 + 0.044715 * x * x))


def softplus(x: Array) -> Array:
    return np.logaddexp(x, 0)


def squareplus(x: Array, b: float) -> Array:
    """`(x + sqrt(x * x + b)) / 2`, which cancels below zero."""
    root = np.hypot(x, np.sqrt(x.dtype.type(b)))
    return np.where(x < 0, b / 2 / (root + np.abs(x)), x / 2 + root / 2)


def kept_logits(x: Array, keep: Array, axis: int) -> Array:
    """Minus infinity for what is not kept. A slice that keeps nothing is zeros, so that its softmax is a number."""
    return np.where(keep.any(axis, keepdims=True), np.where(keep, x, -np.inf), 0)


def softmax(x: Array, axis: int) -> Array:
    powers = np.exp(x - x.max(axis, keepdims=True))
    return powers / powers.sum(axis, keepdims=True)


def log_softmax(x: Array, axis: int) -> Array:
    shifted = x - x.max(axis, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis, keepdims=True))


def sparsemax(x: Array, axis: int) -> Array:
    """The threshold is the largest of those that the k greatest values would need, for any k."""
    x = x - x.max(axis, keepdims=True)
    descending = -np.sort(-x, axis)
    thresholds = (np.cumsum(descending, axis) - 1) / np.cumsum(np.ones(x.shape, int), axis)
    return np.maximum(x - thresholds.max(axis, keepdims=True), 0)


def glu(x: Array, axis: int) -> Array:
    values, gates = np.split(x, 2, axis)
    return values * expit(gates)
