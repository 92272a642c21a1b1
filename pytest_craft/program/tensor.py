"""A framework-neutral tensor. Runners import this module, and scripts copy from it, so it needs only NumPy."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Exact in every floating dtype, and of a period that shares no factor with common sizes. None is 1, or a backward
# pass that ignores the weight of a single output would be right.
_COTANGENT = np.array([1.5, -0.5, 2.0, 0.75, -1.75, 0.25, -1.25, 2.5, -0.75, 0.5, -2.0])
_FIRST_COTANGENT = np.array([1.0, -0.5, 2.0, 0.75, -1.5, 0.25, -1.25, 1.75, -0.75, 0.5, -2.0])
_KEPT = 1 << 14


def storage(dtype: str) -> str:
    """The NumPy dtype that holds a tensor's values. NumPy has no bfloat16, and float32 holds each of its values."""
    return "float32" if dtype == "bfloat16" else dtype


def cotangent(shape: tuple[int, ...]) -> Array:
    """The weights of an output in every vector-Jacobian product. Each side derives the same ones from the shape."""
    return _COTANGENT[np.arange(int(np.prod(shape))) % len(_COTANGENT)].reshape(shape)


def complex_cotangent(shape: tuple[int, ...]) -> Array:
    size = int(np.prod(shape))
    return np.asarray(cotangent(shape) + 1j * cotangent((size + 4,))[4:].reshape(shape))


def uniform_cotangent(shape: tuple[int, ...]) -> Array:
    """What a sum hands back, which is one number with stride 0."""
    return np.full(shape, _COTANGENT[0])


def first_cotangent(shape: tuple[int, ...]) -> Array:
    """The weights with which recordings of format 1 were made."""
    return np.resize(_FIRST_COTANGENT, shape)


def thinning(size: int) -> int:
    return size // _KEPT | 1


def thinned(data: Array) -> Array:
    """An even spread of the elements, as a vector: all of them unless they are many. A model's gradients are large."""
    return np.ascontiguousarray(data.reshape(-1)[:: thinning(data.size)])


@dataclass(frozen=True, eq=False)
class Tensor:
    dtype: str
    data: Array
    #: How the framework should hold it in memory, as `program.views` names that. Empty for a contiguous tensor.
    view: str = ""

    @property
    def shape(self) -> tuple[int, ...]:
        return self.data.shape

    @property
    def ndim(self) -> int:
        return self.data.ndim
