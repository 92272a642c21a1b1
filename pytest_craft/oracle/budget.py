"""How far a correct kernel may be from the reference, measured by running the reference with rounding of its own.

    |got - reference| <= K * spread + c * eps * (|reference| + typical size) + tiny

docs/verdicts.md explains each term, and benchmarks/calibration.py is where the constants were chosen.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.oracle.arithmetic.opaque import HEADROOM
from pytest_craft.oracle.arithmetic.run import Mode, magnitude
from pytest_craft.oracle.evaluation import Evaluation
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array


@dataclass(frozen=True)
class Constants:
    #: The error that needs no measuring, in `eps`.
    c: float
    #: The multiple of the measured spread.
    k: float
    #: A result within this multiple of the budget is `imprecise`. A narrow dtype has no digits to spare for that.
    margin: float


CONSTANTS = {
    "float64": Constants(c=8, k=4, margin=256),
    "float32": Constants(c=8, k=4, margin=3),
    "float16": Constants(c=2, k=4, margin=2),
    "bfloat16": Constants(c=1, k=3, margin=1),
}
#: Most suspects are cleared by a run or two. With few inputs it takes many to be sure that their errors add up.
_RUNS, _LARGE_RUNS, _LARGE_SIZE = 16, 6, 100_000
#: After this many runs, further ones would not clear an error of this many times the budget.
_FIRST_RUNS, _HOPELESS = 3, 30


@dataclass
class Comparison:
    """One output or gradient against the reference, element by element."""

    got: Array
    expected: Array
    #: Outside the budget.
    off: Array
    #: Too far outside it to be called imprecise.
    wrong: Array
    allowed: Array
    #: Undefined, or with a budget as large as the value, so that passing says nothing.
    unjudged: Array

    def placed(self, mask: Array, got: Array, expected: Array) -> Comparison:
        """This comparison of the elements under a mask, as one of the whole, in which the rest are right."""
        parts = []
        for part in (self.expected, self.off, self.wrong, self.allowed, self.unjudged):
            whole = np.zeros(mask.shape, part.dtype)
            if part is self.expected:
                whole = expected.astype(part.dtype)
            whole[mask] = part
            parts.append(whole)
        return Comparison(got, *parts)


def constants(dtype: str) -> Constants:
    return CONSTANTS[dtypes.real_part(dtype)]


def coarsest(names: Iterable[str]) -> str:
    return max(names, key=lambda each: dtypes.limits(each).eps, default="float64")


def least_error(dtype: str) -> float:
    """A result below the normal range may be flushed to zero, except in float16, where ordinary values get there."""
    limits = dtypes.limits(dtype)
    if dtype == "float16":
        return limits.tiny * limits.eps
    return limits.tiny


def plainly_close(got: Array, expected: Array, dtype: str) -> Array:
    """The test that nearly every element passes: finite, and within the part of the budget that needs no measuring."""
    relative = constants(dtype).c * dtypes.limits(dtype).eps
    return np.asarray(np.abs(got - expected) - relative * np.abs(expected) <= least_error(dtype))


def typical_size(op: Operator, expected: Array, dtype: str) -> Array:
    """The scale of a result whose elements share their inputs.

    It is the median, so that large elements hide no others, but no less than one rounding of the largest.
    """
    if op.elementwise or op.accuracy == "relative":
        return np.zeros(())
    size = magnitude(expected.reshape(-1)[:: expected.size // 4096 | 1])
    size = np.sort(size[size > 0])
    if not size.size:
        return np.zeros(())
    return np.asarray(max(size[(size.size - 1) // 2], dtypes.limits(dtype).eps * size[-1]))


def unsuspicious(op: Operator, expected: Array, dtype: str, strict: bool) -> Array:
    """An error up to this is not a defect, whatever the spread comes to. With `strict`, not imprecise either."""
    chosen = constants(dtype)
    size: Array = magnitude(expected) + typical_size(op, expected, dtype)
    if not strict:
        size = chosen.margin * size
    return np.asarray(chosen.c * dtypes.limits(dtype).eps * size + least_error(dtype))


def distance(got: Array, expected: Array, dtype: str, strict_complex: bool = False) -> Array:
    """The error of each element. An infinity counts as the first number past the dtype's largest."""
    limits = dtypes.limits(dtype)
    error = np.abs(got - expected)
    if np.isfinite(error).all():
        return np.asarray(error)
    if got.dtype.kind == "c" or expected.dtype.kind == "c":
        overflowed = ~(np.abs(expected) <= limits.max)
        # C99 fixes both parts only for a function of one argument whose result has no NaN.
        strict = ~np.isnan(expected) & strict_complex
        relative = constants(dtype).c * constants(dtype).margin * limits.eps
        same_real = np.isclose(got.real, expected.real, relative, limits.tiny)
        same_imaginary = np.isclose(got.imag, expected.imag, relative, limits.tiny)
        same: Array = np.where(strict, same_real & same_imaginary, overflowed & ~np.isfinite(got))
        same |= np.isfinite(expected) & overflowed & ~np.isfinite(got)
        return np.where(same, 0, np.where(np.isfinite(error), error, np.inf))
    short_of_overflow = np.maximum(limits.max - expected * np.sign(got), 0)
    error = np.where(np.isinf(got) & np.isfinite(expected), short_of_overflow, error)
    same = (got == expected) | (np.isnan(got) & np.isnan(expected))
    return np.where(same, 0, np.where(np.isnan(error), np.inf, error))


class Spread:
    """The largest deviation of each element over the runs of one mode, which are made as they are needed."""

    def __init__(self, evaluation: Evaluation, mode: Mode) -> None:
        self.evaluation, self.mode, self.runs = evaluation, mode, 0
        self.largest: dict[int, Array] = {}

    def of(self, number: int) -> Array | float:
        return self.largest.get(number, 0.0)

    def add_run(self) -> None:
        results = self.evaluation.run(self.mode, self.runs)
        self.runs += 1
        for number, (result, exact) in enumerate(zip(results or (), self.evaluation.exact or (), strict=False)):
            if exact.dtype.kind not in "fc":
                continue
            deviation = magnitude(result - exact)
            if self.evaluation.op.accuracy == "normwise":
                # LAPACK has no dtype past float64, so there a backward error may overflow what it is to measure.
                overflowed = np.isfinite(exact) & ~np.isfinite(result)
                deviation = np.where(overflowed, np.finfo(np.float64).max, deviation)
            self.largest[number] = np.maximum(self.of(number), deviation)


@dataclass
class Hull:
    """What else is right where rounding decides a threshold, as distances from the exact result."""

    below: Array
    above: Array
    undefined: Array

    @classmethod
    def empty(cls, shape: tuple[int, ...]) -> Hull:
        return cls(np.zeros(shape), np.zeros(shape), np.zeros(shape, bool))

    def include(self, result: Array, exact: Array) -> None:
        """A complex result has no order, so its distance counts both ways."""
        deviation = np.asarray(result, np.result_type(result, float)) - exact
        deviation = np.where(np.isfinite(deviation), deviation, 0)
        if deviation.dtype.kind == "c":
            deviation = np.abs(deviation)
            self.below = np.maximum(self.below, deviation)
        self.below, self.above = np.maximum(self.below, -deviation), np.maximum(self.above, deviation)

    def mark_lost(self, result: Array, exact: Array) -> None:
        self.undefined |= (np.isfinite(result) != np.isfinite(exact)) | (np.isnan(result) != np.isnan(exact))


class Budget:
    """The budgets of one case's outputs. Each part is measured only while some element is outside the rest."""

    def __init__(self, evaluation: Evaluation, thorough: bool) -> None:
        self.evaluation, self.op, self.thorough = evaluation, evaluation.op, thorough
        self.dtype = evaluation.rounding.working
        self.constants, self.eps = constants(self.dtype), dtypes.limits(self.dtype).eps
        self.runs = _RUNS if evaluation.reference.case.size <= _LARGE_SIZE else _LARGE_RUNS
        self.noisy, self.textbook = Spread(evaluation, Mode.NOISY), Spread(evaluation, Mode.TEXTBOOK)

    def compare(self, number: int, got: Array, expected: Array, skipped: Array | None = None) -> Comparison | None:
        """None when every element is plainly right, apart from the `skipped`."""
        plain = plainly_close(got, expected, self.dtype)
        if skipped is not None:
            plain = plain | skipped
        if plain.all():
            return None
        strict_complex = self.op.elementwise and len(self.evaluation.reference.floating) == 1
        error = distance(got, expected, self.dtype, strict_complex)
        if skipped is not None:
            error = np.where(skipped, 0, error)
        if not self.op.elementwise and np.isnan(expected).any():
            # Once a result holds NaN, which of its other elements are infinite or NaN says nothing.
            error = np.where(~np.isfinite(expected) & ~np.isfinite(got), 0, error)
        size, typical = magnitude(expected), self._typical(expected)
        scale = size + typical
        if self.op.accuracy == "normwise":
            scale = size + size.max(initial=0)
        floor = self.constants.c * self.eps * scale + least_error(self.dtype)
        suspects = error > floor
        if not suspects.any():
            return None
        if self.thorough and self.op.elementwise and self.dtype == "float64" and self.evaluation.exact:
            # Where SciPy underflows early and mpmath does not, no run has a spread. Half the digits must be right.
            floor = floor + np.sqrt(self.eps) * size * (self.evaluation.exact[number] == 0)
        # Whether a result agrees or is only imprecise is not worth every run, until it is rechecked.
        enough = 1 if self.thorough else self.constants.margin
        allowed = self._measure(self.noisy, number, error, floor, self.constants.k, enough)
        undefined, reach = np.zeros(got.shape, bool), np.zeros(got.shape)
        if (error > allowed).any():
            hull = self.hull(number, got.shape)
            undefined = hull.undefined | self._excused(number, got)
            # Smaller deviations are rounding, which has been counted.
            below = np.where(hull.below > allowed, hull.below, 0)
            above = np.where(hull.above > allowed, hull.above, 0)
            reach = slack = np.maximum(below, above)
            if got.dtype.kind != "c":
                slack = np.where(got < expected, below, above)
            # The result on the other side of a threshold is rounded too, at its own size.
            slack = slack * (1 + self.constants.margin * self.constants.c * self.eps)
            # A script allows as much on both sides. It must not allow the very result that it is to show.
            reach = np.where(error > allowed + slack, np.minimum(reach, np.maximum(slack, error / 2)), reach)
            error = np.where(undefined, 0, np.maximum(error - slack, 0))
        off = error > allowed
        tolerated = allowed
        if off.any():
            tolerated = self._tolerated(number, error, floor)
        wrong = error > tolerated
        vast = (allowed >= np.maximum(size, typical)) & (allowed > 2 * least_error(self.dtype))
        unjudged = suspects & ~off & (undefined | vast)
        return Comparison(got, expected, off, wrong, np.where(wrong, tolerated, allowed) + reach, unjudged)

    def compare_exactly(self, number: int, got: Array, expected: Array) -> Comparison | None:
        """For integers, booleans and selected values. Only a threshold that rounding decides gives any room."""
        off = np.asarray((got != expected) & ~((got != got) & (expected != expected)))
        if not off.any():
            return None
        unjudged = np.zeros(got.shape, bool)
        has_floats = bool(self.evaluation.reference.floating) and self.op.observe is None
        if has_floats and self.evaluation.exact and self.evaluation.record.has_arithmetic:
            hull = self.hull(number, got.shape)
            deviation = np.asarray(got, np.result_type(got, np.longdouble)).real - expected.real
            below, above = hull.below, hull.above
            if not self.op.elementwise and self.evaluation.exact[number].dtype.kind in "iu":
                # Many thresholds add up in a count, and a few runs do not show every combination of them.
                below = above = np.maximum(below, above)
            unjudged = off & hull.undefined
            off = off & ~unjudged & ~((deviation != 0) & (deviation >= -below) & (deviation <= above))
        return Comparison(got, expected, off, off, np.zeros(got.shape), unjudged)

    def _typical(self, expected: Array) -> Array:
        return typical_size(self.op, expected, self.dtype)

    def _measure(
        self, spread: Spread, number: int, error: Array, floor: Array, factor: float, enough: float = 1
    ) -> Array:
        """`floor + factor * spread`, from as many runs as it takes. After a few, `enough` times that will do."""
        while True:
            allowed = np.asarray(floor + factor * spread.of(number))
            outside = error > allowed
            if spread.runs >= _FIRST_RUNS:
                outside &= error < _HOPELESS * allowed
            if spread.runs >= _LARGE_RUNS:
                outside &= error > enough * allowed
            if spread.runs >= self.runs or not outside.any():
                return allowed
            spread.add_run()

    def _tolerated(self, number: int, error: Array, floor: Array) -> Array:
        """The limit of `imprecise`: a margin on the budget of a kernel that is written as in a textbook."""
        margin, factor = self.constants.margin, self.constants.margin * self.constants.k
        if self.op.accuracy == "relative" or not self.evaluation.record.has_textbook_forms:
            return self._measure(self.noisy, number, error, margin * floor, factor)
        tolerated = np.asarray(margin * floor + factor * self.noisy.of(number))
        remaining = np.where((error > tolerated) & np.isfinite(error), error, 0)
        return np.asarray(
            np.maximum(tolerated, self._measure(self.textbook, number, remaining, margin * floor, factor))
        )

    def _excused(self, number: int, got: Array) -> Array:
        """The results that may have overflowed in a step which the reference does not take."""
        lost, reference = ~np.isfinite(got), self.evaluation.reference
        if not lost.any() or self.op.elementwise:
            return np.zeros(got.shape, bool)
        if self.op.accuracy == "normwise":
            arrays = [*reference.outputs, *(reference.values[name] for name in reference.floating)]
            largest = np.fmax.reduce([magnitude(each).max(initial=0) for each in arrays])
            return np.asarray(lost & (largest > dtypes.limits(self.dtype).max / HEADROOM))
        if self.dtype != "float16" or self.op.observe:
            return np.zeros(got.shape, bool)
        # A partial sum may be handed on in float16, and overflow there although terms of the other sign follow.
        sizes = {name: magnitude(reference.values[name]) for name in reference.floating}
        try:
            return np.asarray(
                lost & (np.abs(reference.raw(reference.values | sizes)[number]) > dtypes.limits(self.dtype).max)
            )
        except (NoReferenceError, IndexError, ValueError):
            return np.zeros(got.shape, bool)

    def hull(self, number: int, shape: tuple[int, ...]) -> Hull:
        hulls = self._hulls
        if number < len(hulls) and hulls[number].below.shape == shape:
            return hulls[number]
        return Hull.empty(shape)

    @cached_property
    def _hulls(self) -> list[Hull]:
        exact = self.evaluation.exact or []
        hulls = [Hull.empty(each.shape) for each in exact]
        in_range = self.evaluation.run(Mode.RANGE)
        for number, hull in enumerate(hulls):
            if in_range is None:
                hull.undefined[...] = True
            else:
                hull.undefined |= np.isnan(in_range[number]) & ~np.isnan(exact[number])
        self._branch(hulls, exact)
        return hulls

    @property
    def _may_branch(self) -> bool:
        """A few noisy runs can all miss a threshold, which a thorough judge does not rely on."""
        record = self.evaluation.record
        return record.has_thresholds and (self.thorough or record.is_near_threshold or not self.noisy.runs)

    def _branch(self, hulls: list[Hull], exact: list[Array]) -> None:
        for run in range(self.runs if self._may_branch else 2):
            for hull, result, right in zip(hulls, self.evaluation.run(Mode.BRANCHING, run) or (), exact, strict=False):
                hull.include(result, right)
                hull.mark_lost(result, right)
