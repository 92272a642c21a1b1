"""A part of a large call that can be judged by itself."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pytest_craft.program.tensor import Array, Tensor

#: The tail is what blocks of up to this many elements leave over.
_TAIL = 16
_SCATTERED = 8


def sample_positions(length: int) -> Array:
    """Both ends of an axis, both sides of each power of two, and a few places between."""
    powers = 2 ** np.arange(length.bit_length())
    scattered = np.random.default_rng(length).integers(0, length, _SCATTERED)
    positions = np.concatenate([powers - 1, powers, np.arange(length - _TAIL, length), scattered])
    return np.asarray(np.unique(positions.clip(0, length - 1)))


@dataclass(frozen=True)
class Sample:
    """An axis along which each slice of the outputs depends only on that slice of the inputs, as a matmul's rows."""

    #: The tensors that have the axis, each with its place.
    inputs: tuple[tuple[str, int], ...]
    #: Its place in each output.
    outputs: tuple[int, ...] = ()

    def length(self, tensors: Mapping[str, Tensor]) -> int:
        name, axis = self.inputs[0]
        return tensors[name].shape[axis]

    def of_inputs(self, tensors: Mapping[str, Tensor], positions: Array) -> dict[str, Tensor]:
        return {name: _taken(tensors[name], positions, axis) for name, axis in self.inputs}

    def of_outputs(self, outputs: Sequence[Tensor], length: int) -> list[Tensor] | None:
        """None if they do not have the axis."""
        if len(outputs) != len(self.outputs):
            return None
        taken = []
        for output, axis in zip(outputs, self.outputs, strict=True):
            if output.shape[axis : axis + 1] != (length,):
                return None
            taken.append(_taken(output, sample_positions(length), axis))
        return taken


def _taken(tensor: Tensor, positions: Array, axis: int) -> Tensor:
    return Tensor(tensor.dtype, tensor.data.take(positions, axis))
