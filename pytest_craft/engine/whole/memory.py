"""The reference's tensors. Each is a set of places in a memory, so a write shows in all that share those places."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pytest_craft.oracle.reference import NoReferenceError, widen
from pytest_craft.program import views
from pytest_craft.program.tensor import Array, Tensor


@dataclass(frozen=True, eq=False)
class Stored:
    dtype: str
    #: A vector, in float64 or complex128 unless the dtype is exact.
    memory: Array
    #: For each element, where in the memory it lies.
    places: Array

    @classmethod
    def of(cls, tensor: Tensor) -> Stored:
        """In a memory of its own, laid out as its `view` says."""
        data = np.array(widen(tensor.data))
        if not tensor.view or not data.size:
            return cls(tensor.dtype, data.reshape(-1), np.arange(data.size).reshape(data.shape))
        strides, _ = views.geometry(tensor.view, tensor.data)
        places = _strided(data.shape, strides)
        memory = np.zeros(places.max() + 1, data.dtype)
        memory[places] = data
        return cls(tensor.dtype, memory, places)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.places.shape

    @property
    def is_contiguous(self) -> bool:
        return bool((np.diff(self.places.reshape(-1)) == 1).all())

    def read(self) -> Tensor:
        return Tensor(self.dtype, np.asarray(self.memory[self.places]))

    def at(self, places: Array) -> Stored:
        return Stored(self.dtype, self.memory, np.asarray(places))

    def overlaps(self, other: Stored) -> bool:
        return self.memory is other.memory and bool(np.isin(self.places, other.places).any())

    def write(self, data: Array) -> None:
        """Raises NoReferenceError if two of its elements are one, or if the data does not fit."""
        if np.unique(self.places).size < self.places.size:
            raise NoReferenceError("it writes twice to one place")
        try:
            self.memory[self.places] = np.broadcast_to(data, self.shape)
        except ValueError:
            raise NoReferenceError("what it writes has another shape") from None


def _strided(shape: tuple[int, ...], strides: list[int]) -> Array:
    return np.asarray(np.tensordot(np.array(strides, int), np.indices(shape), 1))


def has_strides(places: Array) -> bool:
    """Whether a framework's view can have these places. None has a negative stride."""
    if not places.size:
        return False
    first, strides = places.flat[0], []
    for axis, length in enumerate(places.shape):
        second = np.asarray(places.take(min(1, length - 1), axis))
        strides.append(int(second.flat[0] - first))
    return min(strides, default=0) >= 0 and np.array_equal(places, first + _strided(places.shape, strides))
