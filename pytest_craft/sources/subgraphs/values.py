"""Numbers like those that a model's tensor held."""

from __future__ import annotations

import numpy as np

from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array
from pytest_craft.strategies.values import Rng
from pytest_craft.tracing.trace import Features

#: Only a tensor that holds nothing but its two extremes, as a mask does, has the most variance that they allow.
_TWO_VALUED = 0.98
_LEAST_VARIANCE = 1e-12


def is_mask(features: Features) -> bool:
    """Whether it held no more than two values."""
    most_variance = (features.max - features.mean) * (features.mean - features.min)
    plain = features.dtype == "bool" or features.min == features.max
    return plain or features.deviation * features.deviation >= _TWO_VALUED * most_variance


def draw(features: Features, shape: tuple[int, ...], flavour: str, rng: Rng) -> Array:
    """The flavour `recorded` keeps the range, mean, deviation and sparsity; `uniform` only the range, as SORT does."""
    low, high, kind = features.min, features.max, dtypes.kind(features.dtype)
    if low == high:
        data = np.full(shape, low)
    elif is_mask(features):
        data = _mask(features, shape, rng)
    elif flavour == "uniform":
        data = np.asarray(rng.uniform(low, high, shape))
    else:
        data = _like(features, shape, rng)
    if kind == "complex":
        return np.asarray(data * np.exp(2j * np.pi * rng.random(shape)))
    if kind == "float":
        return np.where(np.abs(data) < dtypes.limits(features.dtype).tiny, 0, data)
    if not is_mask(features):
        # Positions count from their least, and a causal mask that is made from them must leave each query a key.
        data.flat[:1] = low
    return np.asarray(np.rint(data))


def _mask(features: Features, shape: tuple[int, ...], rng: Rng) -> Array:
    low, high = features.min, features.max
    data = np.where(rng.random(shape) < (features.mean - low) / (high - low), high, low)
    if shape and shape[-1] > 1:
        # No model hides a whole row from attention, and which of the two values hides is not recorded.
        data[..., 0], data[..., -1] = high, low
    return data


def _like(features: Features, shape: tuple[int, ...], rng: Rng) -> Array:
    """Zeros, among numbers from the beta distribution on the range that gives the whole its mean and deviation."""
    low, width, dense = features.min, features.max - features.min, max(1 - features.sparsity, _LEAST_VARIANCE)
    mean = features.mean / dense
    variance = (features.deviation**2 - features.sparsity * dense * mean**2) / dense
    centre = float(np.clip((mean - low) / width, _LEAST_VARIANCE, 1 - _LEAST_VARIANCE))
    concentration = max(centre * (1 - centre) / max(variance / width**2, _LEAST_VARIANCE) - 1, 1 - _TWO_VALUED)
    data = low + width * rng.beta(centre * concentration, (1 - centre) * concentration, shape)
    return np.where(rng.random(shape) < features.sparsity, 0, data)
