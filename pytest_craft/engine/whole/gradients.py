"""Single elements of a whole program's gradient, by differences of its reference. Writes and complex values count."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from pytest_craft.engine.whole.noise import Noise
from pytest_craft.engine.whole.reference import WholeReference, calling_of, interpret, results_of
from pytest_craft.oracle.differences import quotients, weighted_loss
from pytest_craft.oracle.reference import widen
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array, Tensor

#: A backward pass has no budget of its own here, so this share of the largest gradient is allowed, and of one term of
#: the loss this many `eps`. A wrong formula or a wrong index is far outside both.
_SHARE, _ROUNDINGS = 1e-3, 1024
#: The multiple of the differences' own error, and of what rounding in the forward pass does to the slope.
_DOUBT = 4
_NOISY_RUNS = (1, 2, 3)


class Slopes:
    """Its methods raise NoReferenceError where the program has no result nearby."""

    def __init__(self, reference: WholeReference, name: str, scale: float) -> None:
        """`scale` is the size of the largest element of the gradient of the tensor `name`."""
        self.reference, self.name, self.scale = reference, name, scale

    def at(self, position: int) -> tuple[complex, float]:
        """The element, and the error that it may have. That is large at a kink."""
        right, doubt, size = self._slope(position, None)
        for number in _NOISY_RUNS:
            doubt += abs(self._slope(position, number)[0] - right)
        eps = dtypes.limits(self.reference.precision).eps
        return right, _SHARE * self.scale + max(_ROUNDINGS * eps, _SHARE**2) * size + _DOUBT * doubt

    def _slope(self, position: int, noise: int | None) -> tuple[complex, float, float]:
        """That in the real part plus i times that in the imaginary one; its error; the largest term of the loss."""
        slope, doubt, size = 0j, 0.0, 0.0
        is_complex = dtypes.kind(self.reference.case.tensors[self.name].dtype) == "complex"
        for unit in (1, 1j)[: 1 + is_complex]:

            def along(step: float, unit: complex = unit) -> list[Array]:
                return self._loss(position, step * unit, noise)

            total, largest = quotients(along, 1)
            slope, doubt, size = slope + unit * float(total.value), doubt + float(total.doubt), float(largest.size)
        return slope, doubt, size

    def _loss(self, position: int, step: complex, noise: int | None) -> list[Array]:
        reference = self.reference
        tensor, calling = reference.case.tensors[self.name], calling_of(reference.case)
        data = np.array(widen(tensor.data), order="C")
        data.reshape(-1)[position] += step
        moved = replace(reference.case, tensors={**reference.case.tensors, self.name: Tensor(tensor.dtype, data)})
        rounding = None if noise is None else Noise(noise)
        calls = interpret(moved, reference.operators, reference.side, rounding, reference.calls)
        returned = results_of(moved, calls)[: len(calling.returned) * len(calling.given)]
        return weighted_loss([each.data for each in returned if dtypes.is_inexact(each.dtype)])
