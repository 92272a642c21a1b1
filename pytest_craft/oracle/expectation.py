"""What one formula says of one case: the right outputs and gradients, each with its budget."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from pytest_craft.catalog.expr import Expr
from pytest_craft.oracle.arithmetic.run import Mode, Rounding
from pytest_craft.oracle.budget import Budget, Comparison, coarsest, plainly_close
from pytest_craft.oracle.evaluation import Cotangent, Evaluation
from pytest_craft.oracle.gradients import GradientBudget
from pytest_craft.oracle.reference import Precision, Reference
from pytest_craft.oracle.wide import MAX_MPMATH_ELEMENTS
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array
from pytest_craft.runner.target import Target

#: Past this size, an elementwise operator's budget is measured only for the elements that need it.
_MEASURED_WHOLE = 32


class Expectation:
    """Both sides share what has been measured.

    A thorough one works in long double and mpmath. With `computes_in` it is that of a kernel which does everything,
    sums included, in that dtype.
    """

    def __init__(self, reference: Reference, thorough: bool = False, computes_in: str = "") -> None:
        self.reference, self.op = reference, reference.op
        self.thorough, self.computes_in = thorough, dtypes.real_part(computes_in)
        self._budgets: dict[str, Budget] = {}
        self._gradient_budgets: dict[tuple[object, ...], GradientBudget] = {}
        self._wider: dict[Precision, Reference] = {}

    def compare(self, output: int, got: Array, dtype: str, only: Array | None = None) -> Comparison | None:
        """None when all is plainly right. `dtype` is the precision asked of `got`; `only` picks positions."""
        expected = self.reference.observed[output]
        if got.dtype.kind not in "fc" or (self.op.accuracy == "exact" and not self.computes_in):
            return self._budget(dtype).compare_exactly(output, got, _as_result(expected, got, dtype))
        if expected.dtype.kind not in "fc":
            expected = expected.astype(np.float64)
        suspects = np.asarray(~plainly_close(got, expected, dtype))
        if only is not None:
            suspects = suspects & np.isin(np.arange(got.size), only).reshape(got.shape)
        if not suspects.any():
            return None
        # float64 is no better than the reference's own arithmetic, so a wider one decides.
        if self.thorough or dtypes.real_part(dtype) == "float64":
            expected = np.asarray(self._widest(output), np.result_type(self._widest(output), float))
        if not self._is_separable(got.shape):
            return self._budget(dtype).compare(output, got, expected, ~suspects if only is not None else None)
        budget = Budget(self._evaluation(self.reference.elements(suspects), dtype), self.thorough)
        part = budget.compare(output, got[suspects], expected[suspects])
        if self.thorough and got.size > MAX_MPMATH_ELEMENTS:
            part = _rechecked(budget, output, part)
        return part and part.placed(suspects, got, expected)

    def overflows(self, dtype: str) -> bool:
        """Whether a step leaves the range and takes the whole result with it."""
        evaluation = self._budget(dtype).evaluation
        return evaluation.exact is not None and evaluation.run(Mode.RANGE) is None

    def gradients(self, dtype: str, side: Target) -> list[Array] | None:
        """One for each tensor of the case's `wrt`; None if the reference has no derivative."""
        return self._gradient_budget(dtype, side).evaluation.exact

    def compare_gradient(self, number: int, got: Array, dtype: str, side: Target, skipped: Array) -> Comparison | None:
        """None when every element is plainly right, apart from the `skipped`. There must be `gradients`."""
        whole = self._gradient_budget(dtype, side)
        if not self._is_separable(got.shape):
            return whole.judge(number, got, skipped)
        expected = (whole.evaluation.exact or [])[number]
        suspects = ~plainly_close(got, expected, dtype) & ~skipped
        if not suspects.any():
            return None
        weights = self.reference.cotangent(side)(got.shape)[suspects]
        evaluation = self._evaluation(self.reference.elements(suspects), dtype, lambda _: weights)
        if evaluation.exact is None:
            return whole.judge(number, got, skipped)
        part = GradientBudget(evaluation, self.thorough, whole.least).judge(number, got[suspects], skipped[suspects])
        return part and part.placed(suspects, got, expected)

    def _is_separable(self, shape: tuple[int, ...]) -> bool:
        if not self.op.elementwise or self.op.observe or not isinstance(self.reference.compute, Expr):
            return False
        whole = np.broadcast_shapes(*(each.shape for each in self.reference.case.tensors.values()))
        return shape == whole and math.prod(shape) > _MEASURED_WHOLE

    def _evaluation(self, reference: Reference, dtype: str, cotangent: Cotangent | None = None) -> Evaluation:
        rounding = Rounding.of(dtype)
        if self.computes_in:
            working = coarsest([rounding.working, self.computes_in])
            rounding = Rounding(working, self.computes_in, self.computes_in)
        if cotangent:
            # A backward pass is several kernels, which hand their results on in the working dtype, with its range.
            rounding = replace(rounding, span=rounding.working)
        return Evaluation(reference, rounding, cotangent, narrows_inputs=bool(self.computes_in))

    def _budget(self, dtype: str) -> Budget:
        if dtype not in self._budgets:
            self._budgets[dtype] = Budget(self._evaluation(self.reference, dtype), self.thorough)
        return self._budgets[dtype]

    def _gradient_budget(self, dtype: str, side: Target) -> GradientBudget:
        binding = self.op.binding(side) if self.op.has_binding(side) else None
        least = binding is not None and binding.subgradient == "least"
        key = dtype, self.reference.cotangent(side), least
        if key not in self._gradient_budgets:
            evaluation = self._evaluation(self.reference, dtype, self.reference.cotangent(side))
            self._gradient_budgets[key] = GradientBudget(evaluation, self.thorough, least)
        return self._gradient_budgets[key]

    def _widest(self, output: int) -> Array:
        precision: Precision = "mpmath" if self.thorough else "long"
        if precision not in self._wider:
            self._wider[precision] = self.reference.at(precision)
        return self._wider[precision].observed[output]


def _rechecked(budget: Budget, output: int, comparison: Comparison | None) -> Comparison | None:
    """For a vector that is too long for mpmath: its wrong elements are refined in batches, until one stays wrong."""
    refined = np.zeros((), bool)
    while comparison and comparison.wrong.any() and not (comparison.wrong & refined).any():
        batch = comparison.wrong & (np.cumsum(comparison.wrong) <= MAX_MPMATH_ELEMENTS)
        expected = comparison.expected.copy()
        expected[batch] = budget.evaluation.reference.elements(batch).at("mpmath").observed[output]
        refined = refined | batch
        comparison = budget.compare(output, comparison.got, expected)
    return comparison


def _as_result(expected: Array, got: Array, dtype: str) -> Array:
    """An exact reference as the result's dtype holds it: rounded once, or wrapped."""
    if expected.dtype.kind == "c":
        return dtypes.make(expected, "complex128" if dtypes.real_part(dtype) == "float64" else "complex64").data
    return dtypes.make(expected, dtypes.real_part(dtype) if got.dtype.kind in "fc" else got.dtype.name).data
