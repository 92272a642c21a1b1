"""What every adapter shares."""

from __future__ import annotations

from typing import Any

import numpy as np

from pytest_craft.program.tensor import cotangent

__all__ = ["FallbackError", "bfloat16_bits", "cotangent", "first_to_last", "flatten", "last_to_first", "with_weights"]


class FallbackError(Exception):
    """The framework did not run on the device or in the mode that was asked for."""


def flatten(value: Any) -> list[Any]:
    if isinstance(value, tuple | list):
        return [leaf for each in value for leaf in flatten(each)]
    return [value]


def bfloat16_bits(values: Any) -> Any:
    """The bits of float32 values that bfloat16 holds exactly. A framework's own cast may flush or round them."""
    return np.asarray(values.view(np.uint32) >> 16).astype(np.uint16)


def first_to_last(rank: int) -> list[int]:
    return [0, *list(range(2, rank)), 1]


def last_to_first(rank: int) -> list[int]:
    return [0, rank - 1, *list(range(1, rank - 1))]


def with_weights(module: Any, weights: dict[str, Any]) -> Any:
    """The layer with plain tensors in place of its parameters, so that gradients reach them. A name may be dotted."""
    for key, value in weights.items():
        owner, (*path, name) = module, key.split(".")
        for step in path:
            owner = getattr(owner, step)
        if value is None and not hasattr(owner, name):
            continue
        delattr(owner, name)
        object.__setattr__(owner, name, value)
    return module
