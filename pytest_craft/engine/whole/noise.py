"""What rounding may do to each value of a program whose intermediates a compiler keeps, fuses or holds wider."""

from __future__ import annotations

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs.fused import ROUNDINGS
from pytest_craft.oracle.arithmetic.run import magnitude
from pytest_craft.oracle.reference import widen
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor

#: These give a result that the dtype holds exactly, however they are compiled. A quotient may become a product.
_EXACT_WHERE_IT_FITS = ("add", "sub", "mul", "abs")


class Noise:
    """Run 0 rounds each value to its dtype, as eager kernels do. Run 1 moves all down, run 2 up, the rest at random.

    What no kernel would round is left as it is, so the ties that `relu` or `floor` make stay ties.
    """

    def __init__(self, number: int) -> None:
        self.number, self.rng = number, np.random.default_rng(number)

    def operand(self, op: Operator, tensor: Tensor) -> Tensor:
        if not dtypes.is_inexact(tensor.dtype):
            return tensor
        if op.accuracy == "normal" or op.accuracy == "relative":
            return self._moved(tensor, magnitude(tensor.data))
        if op.accuracy == "normwise":
            return self._moved(tensor, magnitude(tensor.data).max(initial=0) * (tensor.data != 0))
        return self.stored(tensor)

    def result(self, op: Operator, call: Case, tensor: Tensor) -> Tensor:
        if not dtypes.is_inexact(tensor.dtype):
            return tensor
        size = magnitude(tensor.data)
        if op.accuracy == "exact" or op.name in _EXACT_WHERE_IT_FITS:
            return self.stored(tensor)
        if op.accuracy == "rounded":
            return self._moved(tensor, size)
        # Another formula for the same function loses digits at the size of its terms, however small the result is.
        terms = [_mean(size)]
        for operand in call.tensors.values():
            if dtypes.is_inexact(operand.dtype):
                terms.append(min(_mean(magnitude(operand.data)), 1.0))
        return self._moved(tensor, size + max(terms))

    def stored(self, tensor: Tensor) -> Tensor:
        """A value that need only be held in its dtype."""
        if not dtypes.is_inexact(tensor.dtype):
            return tensor
        return self._moved(tensor, magnitude(tensor.data) * (_rounded(tensor) != tensor.data))

    def _moved(self, tensor: Tensor, size: Array) -> Tensor:
        if self.number == 0:
            return Tensor(tensor.dtype, _rounded(tensor))
        limits = dtypes.limits(tensor.dtype)
        step = ROUNDINGS[tensor.dtype in dtypes.HALVES] * (limits.eps * size + limits.tiny * (size > 0))
        direction: Array | int = 2 * self.number - 3
        if self.number > 2:
            direction = self.rng.uniform(-1, 1, tensor.shape)
        if self.number > 2 and tensor.data.dtype.kind == "c":
            direction = direction + 1j * self.rng.uniform(-1, 1, tensor.shape)
        data = np.where(step > 0, tensor.data + step * direction, tensor.data)
        return Tensor(tensor.dtype, np.where(magnitude(data) > limits.max, data * np.inf, data))


def _rounded(tensor: Tensor) -> Array:
    return widen(dtypes.make(tensor.data, tensor.dtype).data)


def _mean(size: Array) -> float:
    return float(size.sum() / max(size.size, 1))
