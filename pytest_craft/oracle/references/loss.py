"""Losses. Classes are on axis 1. A function without a `reduction` returns the loss of each sample."""

from __future__ import annotations

import numpy as np
from scipy.special import expit

from pytest_craft.oracle.references.activation import log_softmax, softplus
from pytest_craft.oracle.references.normalization import norm, per_channel
from pytest_craft.program.tensor import Array


def reduce(losses: Array, reduction: str, weight: Array | None = None) -> Array:
    """The mean is over the number of losses, whatever their weights."""
    if weight is not None:
        losses = losses * np.broadcast_to(weight, losses.shape)
    if reduction == "none":
        return losses
    count = {"sum": 1, "mean": losses.size, "batchmean": len(np.atleast_1d(losses))}[reduction]
    return losses.sum() / losses.dtype.type(count)


def average(losses: Array, weight: Array | None, reduction: str) -> Array:
    """The mean is over the weights."""
    if weight is not None and reduction == "mean":
        return reduce(losses, "sum", weight) / np.broadcast_to(weight, losses.shape).sum()
    return reduce(losses, reduction, weight)


def smoothed(target: Array, smoothing: float) -> Array:
    """Probabilities of one of two classes, moved towards a half."""
    if not smoothing:
        return target
    return target * (1 - smoothing) + smoothing / 2


def times(weight: Array, values: Array) -> Array:
    """The product, in which a term of weight 0 is absent even if it is infinite."""
    return np.where((weight == 0) & np.isinf(values), 0, weight * values)


def nll(
    x: Array, target: Array, weight: Array | None, ignore_index: int, reduction: str, smoothing: float = 0
) -> Array:
    """The mean is over the weights of the targets that are not ignored."""
    if target.shape != x.shape[:1] + x.shape[2:] or (weight is not None and weight.shape != x.shape[1:2]):
        raise ValueError("there is one target a sample and one weight a class")
    kept = target != ignore_index
    if ignore_index < 0:
        target = np.where(kept, target, 0)
    weights = np.where(kept, x.dtype.type(1) if weight is None else weight[target], x.dtype.type(0))
    losses = np.where(kept, -np.take_along_axis(x, target[:, None], 1)[:, 0] * weights, x.dtype.type(0))
    if smoothing:
        weighted = x if weight is None else x * per_channel(weight, x)
        losses = (1 - smoothing) * losses - np.where(kept, (weighted * (smoothing / x.shape[1])).sum(1), 0)
    return losses.sum() / weights.sum() if reduction == "mean" else reduce(losses, reduction)


def soft_cross_entropy(x: Array, target: Array, smoothing: float, weight: Array | None = None) -> Array:
    shares = target * (1 - smoothing) + smoothing / x.shape[1]
    if weight is not None:
        shares = shares * per_channel(weight, x)
    return -times(shares, log_softmax(x, 1)).sum(1)


def kl_div(x: Array, target: Array, log_target: bool) -> Array:
    if log_target:
        return np.exp(target) * (target - x)
    return times(target, np.log(target)) - times(target, x)


def huber(error: Array, delta: float) -> Array:
    size = np.abs(error)
    return np.where(size < delta, size * size / 2, delta * (size - delta / 2))


def log_cosh(error: Array) -> Array:
    size = np.abs(error)
    small = np.log1p(2 * np.square(np.sinh(np.minimum(size, 1) / 2)))
    return np.where(size < 1, small, size + softplus(-2 * size) - np.log(size.dtype.type(2)))


def binary_cross_entropy(x: Array, target: Array, floor: float = -np.inf) -> Array:
    """Neither logarithm goes below `floor`."""
    return -times(target, np.maximum(np.log(x), floor)) - times(1 - target, np.maximum(np.log1p(-x), floor))


def logistic(x: Array, target: Array, pos_weight: Array | None = None) -> Array:
    """Binary cross-entropy of logits."""
    positive = target if pos_weight is None else target * pos_weight
    return times(positive, softplus(-x)) + times(1 - target, softplus(x))


def focal(x: Array, target: Array, alpha: float, gamma: float, normalizer: Array | None = None) -> Array:
    missed = target * expit(-x) + (1 - target) * expit(x)
    losses = (alpha * target + (1 - alpha) * (1 - target)) * missed**gamma * logistic(x, target)
    if normalizer is None:
        return losses
    return losses / normalizer.reshape(())


def binary_focal(x: Array, target: Array, alpha: float | None, gamma: float) -> Array:
    """The focal loss of probabilities. Without `alpha` both classes have weight 1."""
    missed = 1 - (target * x + (1 - target) * (1 - x))
    losses = missed**gamma * binary_cross_entropy(x, target)
    if alpha is None:
        return losses
    return (alpha * target + (1 - alpha) * (1 - target)) * losses


def stirling(counts: Array) -> Array:
    """Stirling's approximation of `log(counts!)`, and 0 up to a count of 1."""
    counts = np.maximum(counts, 1)
    return np.where(counts > 1, counts * np.log(counts) - counts + np.log(2 * np.pi * counts) / 2, 0)


def multi_margin(x: Array, target: Array, p: int, margin: float) -> Array:
    right = x[np.arange(len(x)), target.reshape(len(x))][:, None]
    others = np.arange(x.shape[1]) != target[:, None]
    return np.where(others, np.maximum(margin - right + x, 0) ** p, 0).mean(1)


def multilabel_margin(x: Array, target: Array) -> Array:
    """Each row of `target` lists classes up to its first negative entry."""
    listed = np.logical_and.accumulate(target.reshape(x.shape) >= 0, 1)
    right = np.take_along_axis(x, np.where(listed, target, 0), 1)
    others = ~(listed[:, :, None] & (target[:, :, None] == np.arange(x.shape[1]))).any(1)
    hinges = np.maximum(1 - right[:, :, None] + x[:, None], 0)
    return np.where(listed[:, :, None] & others[:, None], hinges, 0).sum(1).mean(1)


def cosine(x: Array, y: Array, axis: int, eps: float = 0) -> Array:
    """Each norm counts as at least `eps`."""
    first, second = (each / np.maximum(norm(each, 2, axis, True), eps) for each in (x, y))
    return (first * second).sum(axis)


def triplet(anchor: Array, positive: Array, negative: Array, margin: float, p: int, eps: float, swap: bool) -> Array:
    far = norm(anchor - negative + eps, p, -1)
    if swap:
        far = np.minimum(far, norm(positive - negative + eps, p, -1))
    return np.maximum(norm(anchor - positive + eps, p, -1) - far + margin, 0)


def _frames_needed(labels: Array, lengths: list[int]) -> Array:
    """One for each label, and one for the blank between two that are equal."""
    used = np.arange(1, labels.shape[1]) < np.array(lengths)[:, None]
    return lengths + (used & (labels[:, 1:] == labels[:, :-1])).sum(1)


def ctc(
    x: Array,
    labels: Array,
    frames: list[int],
    lengths: list[int],
    reduction: str,
    zero_infinity: bool = False,
    blank_first: bool = False,
) -> Array:
    """Of logits `[time, batch, class]`. Labels leave out the blank. The mean divides each loss by its length."""
    if blank_first:
        x = x.take(np.roll(np.arange(x.shape[2]), -1), 2)
    impossible = np.zeros(len(frames), bool)
    if zero_infinity:
        # Those samples get one label to spell, so that no infinity enters the gradient.
        impossible = _frames_needed(labels, lengths) > frames
    batch = np.arange(x.shape[1])
    states = np.full((len(batch), 2 * labels.shape[1] + 1), x.shape[2] - 1)
    states[:, 1::2] = labels
    # Paths are summed first and normalised last, so that the gradient is the softmax less the posterior, as in kernels.
    shifted = x - x.max(2, keepdims=True)
    # The loss is the same for any shift of a frame. The gradient of this one is what a kernel that takes
    # log-probabilities loses: the softmax, times the amount by which the posteriors do not add up to 1.
    scores = shifted + np.log(np.exp(shifted).sum(2, keepdims=True))
    normalisers = np.log(np.exp(scores).sum(2))
    emitted = scores[:, batch[:, None], states]
    # A path may skip the blank between two labels that differ.
    skips = states != np.roll(states, 2, 1)
    # Two columns in front stand for states before the first, so that every state has three predecessors.
    paths = np.full_like(x, -np.inf, shape=(len(batch), states.shape[1] + 2))
    paths[:, 2] = 0
    running = np.array(frames)[:, None]
    for time in range(max(frames)):
        arriving = np.logaddexp(np.logaddexp(paths[:, 2:], paths[:, 1:-1]), np.where(skips, paths[:, :-2], -np.inf))
        paths[:, 2:] = np.where(time < running, arriving + emitted[time], paths[:, 2:])
    last = 2 * np.where(impossible, 1, lengths) + 2
    total = np.where(np.arange(len(x)) < running, normalisers.T, 0).sum(1)
    losses = total - np.logaddexp(paths[batch, last], paths[batch, last - 1])
    if zero_infinity:
        losses = np.where(impossible, 0, losses)
    return reduce(losses / np.array(lengths, x.dtype) if reduction == "mean" else losses, reduction)
