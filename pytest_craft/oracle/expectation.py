"""What one formula says of one case: the right outputs and gradients, each with its budget."""

from __future__ import annotations

import numpy as np

from pytest_craft.oracle.arithmetic.run import Rounding
from pytest_craft.oracle.budget import Budget, Comparison, plainly_close
from pytest_craft.oracle.evaluation import Evaluation
from pytest_craft.oracle.gradients import GradientBudget
from pytest_craft.oracle.reference import Precision, Reference
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array
from pytest_craft.runner.target import Target


class Expectation:
    """Both sides share what has been measured.

    A thorough one works in long double and mpmath. With `computes_in` it is that of a kernel which does everything,
    sums included, in that dtype.
    """

    def __init__(self, reference: Reference, thorough: bool = False, computes_in: str = "") -> None:
        self.reference, self.op = reference, reference.op
        self.thorough, self.computes_in = thorough, computes_in
        self._budgets: dict[str, Budget] = {}
        self._gradient_budgets: dict[tuple[object, ...], GradientBudget] = {}
        self._wider: dict[Precision, Reference] = {}

    def _rounding(self, dtype: str) -> Rounding:
        if not self.computes_in:
            return Rounding.of(dtype)
        working = max(dtype, self.computes_in, key=lambda each: dtypes.limits(each).eps)
        return Rounding(dtypes.real_part(working), dtypes.real_part(self.computes_in), dtypes.real_part(self.computes_in))

    def _budget(self, dtype: str) -> Budget:
        if dtype not in self._budgets:
            evaluation = Evaluation(self.reference, self._rounding(dtype), narrows_inputs=bool(self.computes_in))
            self._budgets[dtype] = Budget(evaluation)
        return self._budgets[dtype]

    def gradients(self, dtype: str, side: Target) -> GradientBudget:
        binding = self.op.bindings.get(side.framework)
        least = binding is not None and binding.subgradient == "least"
        key = dtype, side.cotangent, least
        if key not in self._gradient_budgets:
            rounding, narrows = self._rounding(dtype), bool(self.computes_in)
            self._gradient_budgets[key] = GradientBudget(self.reference, rounding, side.cotangent, least, narrows)
        return self._gradient_budgets[key]

    def compare(self, output: int, got: Array, dtype: str) -> Comparison | None:
        """None when every element is plainly right. `dtype` is the precision that is asked of `got`."""
        expected = self.reference.observed[output]
        if got.dtype.kind not in "fc" or (self.op.accuracy == "exact" and not self.computes_in):
            comparison = self._budget(dtype).compare_exactly(output, got, _as_result(expected, got, dtype))
            if comparison is None or got.dtype.kind not in "fc" or not self._needs_more_digits(dtype):
                return comparison
            return self._budget(dtype).compare_exactly(output, got, _as_result(self._widest(output), got, dtype))
        if expected.dtype.kind not in "fc":
            expected = expected.astype(np.float64)
        elif self._needs_more_digits(dtype) and not plainly_close(got, expected, dtype).all():
            expected = self._widest(output)
        return self._budget(dtype).compare(output, got, expected)

    def _needs_more_digits(self, dtype: str) -> bool:
        """float64 is no better than the reference's own arithmetic, so a wider one decides."""
        return self.thorough or dtypes.real_part(dtype) == "float64"

    def _widest(self, output: int) -> Array:
        precision: Precision = "mpmath" if self.thorough else "long"
        if precision not in self._wider:
            self._wider[precision] = self.reference.at(precision)
        return self._wider[precision].observed[output]


def _as_result(expected: Array, got: Array, dtype: str) -> Array:
    """An exact reference as the result's dtype holds it: rounded once, or wrapped."""
    if expected.dtype.kind == "c":
        return dtypes.make(expected, "complex128" if dtypes.real_part(dtype) == "float64" else "complex64").data
    return dtypes.make(expected, dtypes.real_part(dtype) if got.dtype.kind in "fc" else got.dtype.name).data
