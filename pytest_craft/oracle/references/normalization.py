"""Normalisation layers. Channels are on axis 1."""

from __future__ import annotations

import numpy as np

from pytest_craft.program.tensor import Array


def per_channel(values: Array, x: Array) -> Array:
    """One value a channel, shaped to broadcast against `x`."""
    return values.reshape(x.shape[1], *[1] * (x.ndim - 2))


def standardize(x: Array, axes: tuple[int, ...], eps: float) -> Array:
    """The gradient of `var` takes the rounded mean as a constant, as a fused backward kernel does."""
    return (x - x.mean(axes, keepdims=True)) / np.sqrt(x.var(axes, keepdims=True) + eps)


def standardize_kept(
    x: Array, axes: tuple[int, ...], eps: float, keep: Array | None, floor: float | None = None
) -> Array:
    """By the mean and variance of the kept elements. With `floor` that is E[x^2] - E[x]^2, or `floor` if more."""
    if keep is None:
        keep = np.ones(x.shape, bool)
    count = np.maximum(keep.sum(axes, keepdims=True), 1).astype(x.dtype)
    kept = np.where(keep, x, 0)
    mean = kept.sum(axes, keepdims=True) / count
    if floor is None:
        variance = np.square(np.where(keep, x - mean, 0)).sum(axes, keepdims=True) / count
    else:
        variance = np.maximum(np.square(kept).sum(axes, keepdims=True) / count - np.square(mean), floor)
    return (x - mean) / np.sqrt(variance + eps)


def offset(x: Array, axes: tuple[int, ...], eps: float) -> Array:
    """The size of the mean, in units of the spread that values are divided by."""
    return np.abs(x.mean(axes, keepdims=True)) / np.sqrt(x.var(axes, keepdims=True) + eps)


def pinned(x: Array, axes: tuple[int, ...], eps: float) -> Array:
    """The values, far from zero, that make nearly all of their group's spread, as both of a pair do.

    Nudging the inputs hardly moves their results, but rounding the mean moves them by `offset` units.
    """
    count = np.prod([x.shape[axis] for axis in axes])
    leverage = (1 + np.square(standardize(x, axes, eps))) / count
    return (count > 1) & (leverage > 0.99) & (offset(x, axes, eps) > 8)


def cancelling(x: Array, axes: tuple[int, ...], eps: float) -> bool:
    """Whether some group is a pair whose gradient is under a thousandth of the terms that it is computed from.

    Two values normalise to -1 and 1 whatever they are, so those terms cancel but for what `eps` leaves.
    """
    return bool(np.prod([x.shape[axis] for axis in axes]) == 2 and (x.var(axes) > 1e3 * eps).any())


def magnitude(values: Array | None, absent: float = 1) -> Array:
    """The magnitudes of a weight or a bias, which may be left out."""
    return np.abs(np.array(absent, float) if values is None else values)


def _affine(x: Array, weight: Array | None, bias: Array | None) -> Array:
    if weight is not None:
        x = x * per_channel(weight, x)
    if bias is not None:
        x = x + per_channel(bias, x)
    return x


def batch_norm(x: Array, mean: Array, variance: Array, weight: Array | None, bias: Array | None, eps: float) -> Array:
    return _affine((x - per_channel(mean, x)) / np.sqrt(per_channel(variance, x) + eps), weight, bias)


def batch_norm_training(x: Array, weight: Array | None, bias: Array | None, eps: float) -> Array:
    return _affine(standardize(x, (0, *range(2, x.ndim)), eps), weight, bias)


def batch_renorm(
    x: Array,
    mean: Array,
    variance: Array,
    weight: Array | None,
    bias: Array | None,
    eps: float,
    lengths: list[int] | None,
    renorm: bool,
    limit: float | None,
) -> Array:
    """Training on [batch, channels, time], with the statistics of the steps within `lengths`.

    `renorm` corrects them towards `mean` and `variance`: by a factor of at most `limit`, and as many deviations.
    """
    kept = np.ones((len(x), 1, x.shape[2]), bool)
    if lengths is not None:
        if len(lengths) != len(x) or not 0 < min(lengths) <= max(lengths) <= x.shape[2]:
            raise ValueError("each row has a length from 1 to the number of steps")
        kept = np.arange(x.shape[2]) < np.reshape(lengths, (-1, 1, 1))
    count = int(kept.sum())
    centre = np.where(kept, x, 0).sum((0, 2), keepdims=True) / count
    deviations = np.where(kept, x - centre, 0)
    spread = np.sqrt((deviations * deviations).sum((0, 2), keepdims=True) / count + eps)
    y = (x - centre) / spread
    if renorm:
        moving_spread = np.sqrt(per_channel(variance, x) + eps)
        factor = spread / moving_spread
        shift = (centre - per_channel(mean, x)) / moving_spread
        if limit is not None:
            factor = np.clip(factor, 1 / limit, limit)
            shift = np.clip(shift, -limit, limit)
        y = y * factor + shift
    return _affine(y, weight, bias)


def group_norm(x: Array, groups: int, weight: Array | None, bias: Array | None, eps: float) -> Array:
    grouped = x.reshape(len(x), groups, x.shape[1] // groups, *x.shape[2:])
    return _affine(standardize(grouped, tuple(range(2, grouped.ndim)), eps).reshape(x.shape), weight, bias)


def layer_norm(x: Array, rank: int, weight: Array | None, bias: Array | None, eps: float) -> Array:
    """Over the last `rank` axes."""
    if any(each is not None and each.shape != x.shape[-rank:] for each in (weight, bias)):
        raise ValueError("weight and bias have the shape of the normalised axes")
    y = standardize(x, tuple(range(-rank, 0)), eps)
    if weight is not None:
        y = y * weight
    if bias is not None:
        y = y + bias
    return y


def local_response_norm(x: Array, size: int, alpha: float, beta: float, k: float) -> Array:
    """`alpha` scales the mean square of `size` channels. An even window has its extra channel in front."""
    channels = x.shape[1]
    squares = np.zeros_like(x, shape=(len(x), channels + size - 1, *x.shape[2:]))
    squares[:, size // 2 : size // 2 + channels] = x * x
    total = sum(squares[:, start : start + channels] for start in range(size))
    return x / (k + alpha / size * total) ** beta


def norm(x: Array, p: float = 2, axis: int | None = None, keepdims: bool = False) -> Array:
    return np.sum(np.abs(x) ** p, axis, keepdims=keepdims) ** (x.dtype.type(1) / x.dtype.type(p))


def _clipping(size: Array, max_norm: float, eps: float) -> Array:
    return np.minimum(max_norm / (size + eps), 1).astype(size.dtype)


def clip_by_norm(tensors: list[Array], max_norm: float, eps: float = 0) -> list[Array]:
    """Scaled together, so that the norm of all their elements, plus `eps`, is at most `max_norm`."""
    scale = _clipping(norm(np.concatenate([each.reshape(-1) for each in tensors])), max_norm, eps)
    return [each * scale for each in tensors]


def clip_slices(x: Array, max_norm: float, p: float, axis: int | None, eps: float = 0) -> Array:
    """Scaled so that the p-norm of each slice along `axis`, or of the whole, plus `eps`, is at most `max_norm`."""
    return x * _clipping(norm(x, p, axis, True), max_norm, eps)
