"""Judging vector-Jacobian products against the reference's own backward pass, element by element."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from pytest_craft.oracle import inputs
from pytest_craft.oracle.arithmetic.opaque import HEADROOM
from pytest_craft.oracle.arithmetic.run import Mode, Rounding, Ties, magnitude
from pytest_craft.oracle.budget import Budget, Comparison, Hull, distance, least_error, unsuspicious
from pytest_craft.oracle.evaluation import Evaluation
from pytest_craft.oracle.reference import Reference
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program import dtypes
from pytest_craft.program.codec import is_uniform
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.runner.target import Target

_TIES: tuple[Ties, ...] = ("first", "last", "all")
#: How far inputs move to get off a kink, if one rounding is not less.
_STEP = 2.0**-30
#: A derivative that grows by this much when the distance to a point shrinks this many times is unbounded there.
_GROWTH, _CLOSER = 1.05, 4096
#: A few nearby points show only a part of the subgradients at a cone's tip.
_CONE_POINTS, _CONE_SLACK = 4, 8
#: Several ties may each fall their own way, as in a product of two norms. So a suspect gets this many times the runs.
_RUNS_FOR_TIES = 4


def owners(shape: tuple[int, ...], broadcast: tuple[int, ...]) -> Array:
    """For each element of a broadcast tensor, the number of the element that it is a copy of."""
    return np.broadcast_to(np.arange(math.prod(shape)).reshape(shape), broadcast)


def reaching(mask: Array, shape: tuple[int, ...]) -> Array:
    """The elements of an elementwise operator's operand that go into an output element under the mask."""
    whole = np.broadcast_shapes(mask.shape, shape)
    reached = np.zeros(math.prod(shape), bool)
    reached[owners(shape, whole)[np.broadcast_to(mask, whole)]] = True
    return reached.reshape(shape)


class GradientBudget(Budget):
    """Any subgradient is right at a kink, unless only the `least` is documented."""

    def __init__(self, evaluation: Evaluation, thorough: bool, least: bool) -> None:
        super().__init__(evaluation, thorough)
        self.reference, self.least = evaluation.reference, least
        self.step = min(_STEP, evaluation.rounding.unit / 2)

    def judge(self, number: int, got: Array, skipped: Array) -> Comparison | None:
        """None when all is plainly right. The reference must have a derivative: `evaluation.exact`."""
        assert self.evaluation.exact is not None
        exact = self.evaluation.exact[number]
        singular = ~np.isfinite(exact) & ~skipped
        comparison = self.compare(number, got, exact, skipped | singular)
        if not singular.any():
            return comparison
        nothing = np.zeros(got.shape, bool)
        comparison = comparison or Comparison(got, exact, nothing, nothing, np.zeros(got.shape), nothing)
        middle, radius = self._limits[number]
        allowed = _CONE_SLACK * radius + np.abs(middle) / 100 + unsuspicious(self.op, middle, self.dtype, strict=False)
        outside = singular & np.isfinite(middle) & ~(np.abs(got - middle) <= allowed)
        wrong = outside & ~self._excused(number, got)
        return Comparison(
            got,
            np.where(singular, middle, exact),
            comparison.off | wrong,
            comparison.wrong | wrong,
            np.where(singular, allowed, comparison.allowed),
            comparison.unjudged | (singular & ~np.isfinite(middle)) | (outside & ~wrong),
        )

    def _typical(self, expected: Array) -> Array:
        """A gradient that is all but zero still has a scale: one rounding of the outputs, over the inputs."""
        typical = super()._typical(expected)
        if self.op.elementwise:
            return typical
        given = max(magnitude(self.reference.values[name]).max(initial=0) for name in self.reference.floating)
        largest = max(magnitude(each).max(initial=0) for each in self.reference.outputs if each.dtype.kind == "f")
        if not given:
            return typical
        return np.asarray(np.maximum(typical, self.evaluation.rounding.accumulator_unit * largest / given))

    @cached_property
    def _limits(self) -> list[tuple[Array, Array]]:
        """Where the chain rule gives no number: the middle and the radius of the gradients nearby; NaN if unbounded."""
        limits = []
        for close, distant in zip(self._around(self.step), self._around(self.step * _CLOSER), strict=True):
            bounded = np.abs(close).max(0) <= _GROWTH * np.abs(distant).max(0)
            middle, radius = (close.max(0) + close.min(0)) / 2, (close.max(0) - close.min(0)) / 2
            if not self.op.elementwise:
                radius = magnitude(np.where(bounded, radius, 0)).max(initial=0)
            limits.append((np.where(bounded & np.isfinite(middle), middle, np.nan), radius))
        return limits

    def _around(self, step: float) -> list[Array]:
        """Each gradient at a few points that are `step` away, along a leading axis."""
        unknown = [np.full(each.shape, np.nan) for each in self.evaluation.exact or ()]
        points = []
        for number in range(_CONE_POINTS):
            points.append(self.evaluation.nearby(number, step, noisy=False) or unknown)
        return list(map(np.array, zip(*points, strict=True)))

    def _excused(self, number: int, got: Array) -> Array:
        return np.asarray(self._flushed(number, got) | self._poisoned(got) | self._overflowed(got))

    def _overflowed(self, got: Array) -> Array:
        """A step that overflows may reach any element, as zero times infinity. So may one that a cotangent can tip.

        It may also open or close a gate that follows, such as a `relu`, which leaves the gradient finite.
        """
        if self.op.elementwise:
            return np.zeros(got.shape, bool)
        if self.evaluation.record.has_thresholds and self._share_of_range > 1:
            return np.ones(got.shape, bool)
        lost = ~np.isfinite(got)
        return np.asarray(lost & (lost.any() and self._share_of_range > 1 / HEADROOM))

    @cached_property
    def _share_of_range(self) -> float:
        """Ordinary values get near the end of float16, so the range is that of a kernel's accumulator."""
        self.evaluation.run(Mode.RANGE)
        return float(self.evaluation.record.largest / dtypes.limits(Rounding.of(self.dtype).span).max)

    def _flushed(self, number: int, got: Array) -> Array:
        """A slope just above the normal range's end is a product whose factors may have been flushed to zero."""
        exact = self.evaluation.exact
        if exact is None or self.dtype == "float16":
            return np.zeros(got.shape, bool)
        size = np.abs(exact[number])
        return np.asarray((got == 0) & (size > 0) & (size < HEADROOM * least_error(self.dtype)))

    def _poisoned(self, got: Array) -> Array:
        """An infinite slope in one place may reach any other, as zero times infinity."""
        exact = self.evaluation.exact or []
        if self.op.elementwise or all(np.isfinite(each).all() for each in exact):
            return np.zeros(got.shape, bool)
        for gradient, (middle, _) in zip(exact, self._limits, strict=True):
            if (~np.isfinite(gradient) & np.isnan(middle)).any():
                return np.asarray(~np.isfinite(got))
        return np.zeros(got.shape, bool)

    @property
    def _nearby_runs(self) -> int:
        if not self._may_branch:
            return 0
        if self.thorough and self.evaluation.record.is_near_threshold:
            return self.runs * _RUNS_FOR_TIES
        return self.runs

    def _branch(self, hulls: list[Hull], exact: list[Array]) -> None:
        if self.least:
            return
        for run, ties in enumerate(_TIES if self._may_branch else _TIES[:2]):
            results = self.evaluation.run(Mode.BRANCHING, run, ties) or ()
            for hull, result, right in zip(hulls, results, exact, strict=False):
                hull.include(result, right)
                hull.mark_lost(result, right)
        for run in range(self._nearby_runs):
            for hull, result, right in zip(hulls, self.evaluation.nearby(run, self.step) or (), exact, strict=False):
                hull.include(result, right)
        if self.evaluation.record.has_ranking and not self.op.elementwise:
            for number, name in enumerate(self.reference.case.wrt):
                noise = self.constants.k * self.noisy.of(number) + self.eps * magnitude(exact[number])
                _share_among_equals(hulls[number], exact[number], self.reference.values[name], noise)


def _share_among_equals(hull: Hull, exact: Array, values: Array, noise: Array) -> None:
    """Equal elements may take each other's places in an order, and a few runs do not show every arrangement."""
    jumps = np.maximum(hull.below, hull.above) > noise
    if not jumps.any():
        return
    distinct, group = np.unique(values, return_inverse=True)
    group = group.reshape(values.shape)
    least, most = np.full(distinct.size, np.inf, exact.dtype), np.full(distinct.size, -np.inf, exact.dtype)
    np.minimum.at(least, group[jumps], (exact - hull.below)[jumps])
    np.maximum.at(most, group[jumps], (exact + hull.above)[jumps])
    hull.below = np.fmax(hull.below, exact - least[group])
    hull.above = np.fmax(hull.above, most[group] - exact)


def extreme_elements(reference: Reference, name: str) -> Array:
    """The elements of a gradient that are not judged, because an input or an output that bears on them is extreme."""
    case, tensor = reference.case, reference.case.tensors[name]
    largest = reference.values["finfo"].max
    outputs = [each for each in reference.outputs if each.dtype.kind == "f"]
    if reference.op.elementwise:
        # Derivatives are written with squares, which underflow from here down.
        least = 16 * math.sqrt(reference.values["finfo"].tiny)
        extreme = inputs.broadcast_classes(case, outputs[0].shape) < inputs.CODES["tiny"]
        for each in reference.floating:
            size = np.abs(reference.values[each])
            extreme = extreme | ((size > 0) & (size < min(least, inputs.ORDINARY_RANGE[0])))
        for output in outputs:
            extreme = extreme | ~(np.abs(output) <= largest)
        return reaching(extreme, tensor.shape)
    for each in reference.floating:
        if np.isnan(reference.values[each]).any():
            return np.ones(tensor.shape, bool)
    for output in outputs:
        if not (np.abs(output) <= largest).all():
            return np.ones(tensor.shape, bool)
    return np.isinf(tensor.data)


def position_faults(reference: Reference, number: int, gradient: Tensor, side: Target) -> Iterator[Fault]:
    """At a non-finite input any gradient may be defended, but not one that changes with the position."""
    own = reference.values[reference.case.wrt[number]]
    if not reference.op.elementwise or gradient.data.size < 2 or np.isfinite(own.flat[0]):
        return
    for tensor in reference.case.tensors.values():
        if tensor.shape != gradient.shape or not is_uniform(tensor.data):
            return
    weights = reference.cotangent(side)(gradient.shape)
    expected = gradient.data.flat[0] / weights.flat[0] * weights
    allowed = unsuspicious(reference.op, expected, gradient.dtype, strict=False)
    positions = np.flatnonzero(distance(gradient.data, expected, gradient.dtype) > allowed)
    if positions.size:
        yield Fault(
            "defect",
            side,
            "gradient",
            "position",
            inputs.case_classes(reference.case),
            "equal inputs get different gradients; the first element's is taken as the right one",
            number,
            positions,
            expected,
            gradient.data,
            allowed,
        )
