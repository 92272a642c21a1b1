"""A kernel need not follow its definition step by step, and another formula of the same terms rounds otherwise.

A fused attention's backward pass, for one, subtracts two sums that are equal where a row is saturated. Its error is a
rounding of the terms, however small the gradient.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from pytest_craft.oracle.arithmetic.run import Mode, Rounding, magnitude
from pytest_craft.oracle.budget import Comparison, constants, distance, unsuspicious
from pytest_craft.oracle.evaluation import Evaluation
from pytest_craft.oracle.expectation import Expectation
from pytest_craft.oracle.reference import Reference
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array
from pytest_craft.runner.target import Target

_RUNS = 3


class KernelExpectation(Expectation):
    """An element that is within a few roundings of its terms is right. The rest get the usual budget."""

    def __init__(self, reference: Reference, thorough: bool, is_traced: bool) -> None:
        super().__init__(reference, thorough)
        self.is_traced = is_traced
        self._terms: dict[tuple[str, int], list[Array] | None] = {}

    def compare(self, output: int, got: Array, dtype: str, only: Array | None = None) -> Comparison | None:
        if self.is_traced or got.dtype.kind not in "fc" or only is not None:
            return super().compare(output, got, dtype, only)
        allowed = _roundings(dtype) * dtypes.limits(Rounding.of(dtype).accumulator).eps * self._largest_value()
        suspects = distance(got, self.reference.observed[output], dtype) > allowed
        return super().compare(output, got, dtype, np.flatnonzero(suspects))

    def compare_gradient(self, number: int, got: Array, dtype: str, side: Target, skipped: Array) -> Comparison | None:
        evaluation = self._gradient_budget(dtype, side).evaluation
        expected = (evaluation.exact or [])[number]
        error = np.where(np.isfinite(expected), distance(got, expected, dtype), np.inf)
        floor = unsuspicious(self.op, expected, dtype, strict=True)
        sizes: Callable[[Evaluation, int, int], Array | float] = self._traced if self.is_traced else self._guessed
        for run in range(_RUNS):
            if (skipped | (error <= floor)).all():
                return None
            terms = _roundings(dtype) * dtypes.limits(dtype).eps * sizes(evaluation, number, run)
            skipped = skipped | (error <= floor + terms)
        return super().compare_gradient(number, got, dtype, side, skipped)

    def _traced(self, evaluation: Evaluation, number: int, run: int) -> Array | float:
        """The largest in each row, since a few runs may miss one element."""
        key = evaluation.rounding.working, run
        if key not in self._terms:
            self._terms[key] = evaluation.run(Mode.TERMS, run)
        sizes = self._terms[key]
        if sizes is None:
            return 0.0
        size = magnitude(sizes[number])
        return size.max(-1, keepdims=True) if size.ndim else size

    def _guessed(self, evaluation: Evaluation, number: int, run: int) -> float:
        """Without a trace the terms are taken to be as large as any gradient, and more so for large inputs."""
        largest = max(magnitude(each).max(initial=0) for each in evaluation.exact or ())
        rounding = evaluation.rounding
        return float(largest * max(1, self._largest_value() * rounding.accumulator_unit / rounding.unit))

    def _largest_value(self) -> float:
        arrays = [*self.reference.outputs, *(self.reference.values[name] for name in self.reference.floating)]
        return float(max((magnitude(each).max(initial=0) for each in arrays if each.dtype.kind in "fc"), default=0))


def _roundings(dtype: str) -> float:
    """In `eps`: as much as any result may be off before its spread is measured."""
    chosen = constants(dtype)
    return max(chosen.c * chosen.margin, chosen.k)
