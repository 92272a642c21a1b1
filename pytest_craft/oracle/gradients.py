"""Judging vector-Jacobian products against derivatives of the reference.

The derivative is taken by one-sided differences in each direction, and so is an interval: a point where the function
is smooth, and every valid subgradient where it has a kink.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np

from pytest_craft.oracle import inputs
from pytest_craft.oracle.bounds import UNITS, magnitude
from pytest_craft.oracle.reference import NoReferenceError, Reference, Values, holds
from pytest_craft.oracle.values import SYMPTOMS, symptoms
from pytest_craft.oracle.verdict import ORDINARY, Fault
from pytest_craft.program import dtypes
from pytest_craft.program.codec import is_uniform
from pytest_craft.program.tensor import Array, Tensor, cotangent
from pytest_craft.runner.target import Target

#: The step, relative to the input, that balances float64's rounding against curvature.
STEP = 2.0**-22
#: Differences resolve about this much, which is ten times finer than `torch.autograd.gradcheck` asks.
RTOL, ATOL = 1e-4, 1e-5
#: Each probed element of a non-elementwise operator costs four reference calls.
PROBED_ELEMENTS = 3
#: Nearby points break ties and show how ill-conditioned the derivative is. 2**-17 is 64 roundings of float32.
_JITTER = 2.0**-17
#: In the search, and when a suspect is rechecked: each member of a tie has to come out on top at some point.
_JITTERED_POINTS = (12, 80)
#: Steps to the right and to the left. The ratio is irrational, so that no periodic function looks straight.
_STEPS = (1, 1.618, -1, -1.618)
#: Of a larger case, such as a model's layer, only the latest nearby point is kept.
_KEPT_SIZE = 100_000
_ROUNDING = 8 * float(np.finfo(np.float64).eps)

Interval = tuple[Array, Array, Array]


def _slopes(centre: Array, moved: Sequence[Array], step: Array, weights: Array) -> Interval:
    """The least and the greatest weighted slope of each output element, and the size of their terms.

    `moved` holds the outputs at each of _STEPS. Where two steps to one side give different slopes, the interval
    widens. Where they differ much, as at a jump, the steps are too coarse to say anything.
    """
    right, far_right, left, far_left = ((y - centre) / (n * step) for y, n in zip(moved, _STEPS, strict=True))
    bend = np.maximum(np.abs(right - far_right), np.abs(left - far_left))
    noise = _ROUNDING * np.abs(centre) / step
    coarse = bend > 0.05 * np.maximum(np.abs(right), np.abs(left)) + noise + ATOL / 10
    doubt = np.abs(weights) * np.where(coarse, np.inf, 4 * bend + noise)
    right, left = weights * right, weights * left
    low, high = np.minimum(right, left) - doubt, np.maximum(right, left) + doubt
    undefined = ~np.isfinite(low) | ~np.isfinite(high)
    return np.where(undefined, -np.inf, low), np.where(undefined, np.inf, high), magnitude(right)


def _step(data: Array) -> Array:
    return np.where(data == 0, STEP / 64, STEP * np.abs(data))


def elementwise_intervals(
    outputs: Callable[[Values], list[Array]], values: Values, name: str, owner: Array, weights: Array
) -> Array:
    """Every element's interval at once. `owner` numbers the element of `name` that each output element comes from."""
    data, step = values[name], _step(values[name])
    moved = [outputs(values | {name: data + n * step}) for n in _STEPS]
    owner = owner.reshape(-1)
    total = np.zeros((3, owner.max() + 1))
    for number, centre in enumerate(outputs(values)):
        parts = _slopes(centre, [each[number] for each in moved], step, weights)
        total += [np.bincount(owner, part.reshape(-1)) for part in parts]
    return total


def owners(shape: tuple[int, ...], broadcast: tuple[int, ...]) -> Array:
    """For each element of a broadcast tensor, the number of the element that it is a copy of."""
    numbers = np.arange(math.prod(shape)).reshape(shape)
    return numbers if shape == broadcast else np.broadcast_to(numbers, broadcast)


def _or_unbounded(intervals: Callable[[], Array], count: int) -> Array:
    try:
        return intervals()
    except (NoReferenceError, ValueError, IndexError):  # A step left the domain, or changed a shape.
        return np.repeat([[-np.inf], [np.inf], [0]], count, axis=1)


class Derivatives:
    """The reference's vector-Jacobian product for one case. Both sides share what has been computed.

    A result has rows of least values, greatest values and sizes of terms, and a column for each element.
    """

    def __init__(self, reference: Reference) -> None:
        self.reference = reference
        self._points: dict[int, Values] = {0: reference.values}
        self._whole: dict[tuple[str, int], Array] = {}
        self._known: dict[tuple[str, int], dict[int, Array]] = {}

    @cached_property
    def is_plain(self) -> bool:
        return inputs.case_classes(self.reference.case) <= {ORDINARY, "negzero"}

    def _point(self, number: int) -> Values:
        """The inputs themselves for 0, and a point near them otherwise."""
        if number not in self._points:
            values, rng = dict(self.reference.values), np.random.default_rng(number)
            for name in self.reference.floating:
                data = values[name]
                scale = magnitude(data).max() if self.reference.op.accuracy == "normwise" else np.abs(data)
                values[name] = data + _JITTER * np.where(scale == 0, 1 / 64, scale) * rng.uniform(-1, 1, data.shape)
            if self.reference.case.size > _KEPT_SIZE:
                self._points = {0: self.reference.values}
            self._points[number] = values
        return self._points[number]

    def _outputs(self, values: Values) -> list[Array]:
        outputs = self.reference.outputs if values is self.reference.values else self.reference.raw(values)
        return [each for each in outputs if each.dtype.kind == "f"]

    def intervals(self, name: str, elements: Array, point: int) -> Array:
        if self.reference.op.elementwise:
            if (name, point) not in self._whole:
                size = self.reference.case.tensors[name].data.size
                self._whole[name, point] = _or_unbounded(lambda: self._every(self._point(point), name), size)
            return self._whole[name, point][:, elements]
        known = self._known.setdefault((name, point), {})
        if new := [each for each in elements.tolist() if each not in known]:
            found = _or_unbounded(lambda: self._some(self._point(point), name, np.array(new)), len(new))
            known.update(zip(new, found.T, strict=True))
        return np.array([known[each] for each in elements.tolist()]).T

    def _every(self, values: Values, name: str) -> Array:
        shape = self._outputs(self.reference.values)[0].shape
        return elementwise_intervals(
            self._outputs, values, name, owners(np.shape(values[name]), shape), cotangent(shape)
        )

    def _some(self, values: Values, name: str, elements: Array) -> Array:
        data = np.asarray(values[name])
        steps = _step(data.reshape(-1)[elements])

        def moved(element: int, step: float) -> list[Array]:
            changed = data.copy()
            changed.reshape(-1)[element] += step
            return self._outputs(values | {name: changed})

        runs = [[moved(element, n * step) for element, step in zip(elements, steps, strict=True)] for n in _STEPS]
        total = np.zeros((3, elements.size))
        for number, centre in enumerate(self._outputs(values)):
            rows = [np.array([outputs[number].reshape(centre.size) for outputs in run]) for run in runs]
            parts = _slopes(centre.reshape(-1), rows, steps[:, None], cotangent((centre.size,)))
            total += [part.sum(axis=1) for part in parts]
        return total


def _judged(derivatives: Derivatives, name: str, side: Target) -> Array:
    """The elements of a gradient that can be judged: those that only ordinary inputs and finite outputs bear on."""
    reference = derivatives.reference
    case, shape = reference.case, reference.case.tensors[name].shape
    outputs = [each for each in reference.outputs if each.dtype.kind == "f"]
    if not outputs or any(each.dtype.kind == "c" for each in reference.outputs):
        return np.zeros(shape, bool)
    root = np.sqrt(reference.values["finfo"].max)
    excused = [holds(each.when, reference.values) for each in reference.op.conventions if each.covers(side.is_a)]
    if not reference.op.elementwise:
        plain = derivatives.is_plain and all((np.abs(y) < root).all() for y in outputs)
        return np.full(shape, plain and not any(each.any() for each in excused))
    unfit = inputs.broadcast_classes(case, outputs[0].shape) < inputs.CODES["negzero"]
    for mask in (*(~(np.abs(each) < root) for each in outputs), *excused):
        unfit = unfit | mask
    return np.asarray(np.bincount(owners(shape, unfit.shape).reshape(-1), unfit.reshape(-1)) == 0).reshape(shape)


def _probed(got: Array, thorough: bool) -> Array:
    """A spread of elements, with any that are not finite or are exactly zero first."""
    odd = [*np.flatnonzero(~np.isfinite(got))[:2], *np.flatnonzero(got == 0)[:1], np.abs(got).argmax()]
    return np.array(sorted({*odd, *_spread(got.size, 64 if thorough else PROBED_ELEMENTS)}))


@lru_cache(1024)
def _spread(size: int, count: int) -> tuple[int, ...]:
    return tuple(np.linspace(0, size - 1, min(count, size)).astype(int))


def _factorisation_error(reference: Reference, name: str) -> float:
    """The relative error of a backward pass that applies an inverse twice. A singular matrix is no excuse."""
    matrix = reference.values[name]
    if reference.op.accuracy != "normwise" or matrix.ndim < 2:
        return 0
    condition = np.linalg.cond(matrix)
    once = 4 * condition * dtypes.limits(reference.case.tensors[name].dtype).eps
    return float(np.max(np.minimum(once * condition, 0.1), where=once < 0.1, initial=0))


def _chain_error(reference: Reference, dtype: str) -> float:
    """In a layer, a saturated slope such as 1 - y * y is off by eps, and its weights scale that."""
    sizes = sorted(float(magnitude(reference.values[name]).max()) for name in reference.floating)
    if len(sizes) < 3:
        return 0
    return 8 * dtypes.limits(dtype).eps * sizes[-1] * sizes[-2]


def gradient_faults(
    derivatives: Derivatives, number: int, gradient: Tensor, side: Target, thorough: bool
) -> Iterator[Fault]:
    reference = derivatives.reference
    name, got = reference.case.wrt[number], gradient.data.astype(np.float64).reshape(-1)
    yield from _position_faults(reference, number, gradient, side)
    judged = _judged(derivatives, name, side).reshape(-1)
    if not judged.any():
        return
    elements = np.flatnonzero(judged) if reference.op.elementwise else _probed(got, thorough)
    low, high, size = derivatives.intervals(name, elements, 0)
    # A framework has no duty to be finite where there is no derivative, and its NaN may spread from there.
    kinked = ~(high - low <= 1e-2 * size + 1e-3)
    lenient = kinked if reference.op.elementwise else np.full(kinked.shape, kinked.any())
    slack = ATOL + RTOL * size
    if not reference.op.elementwise:
        # Intermediates such as log-probabilities are rounded at the size of the largest input.
        share = (UNITS + 4 * magnitude(reference.values[name]).max()) * dtypes.limits(gradient.dtype).eps
        share += _factorisation_error(reference, name)
        slack = slack + share * magnitude(got).max() + _chain_error(reference, gradient.dtype)
    centre = np.where(kinked, 0, (low + high) / 2)
    for point in range(1, _JITTERED_POINTS[thorough] + 2):
        inside = np.where(
            np.isfinite(got[elements]), np.abs(got[elements] - np.clip(got[elements], low, high)) <= slack, lenient
        )
        if inside.all():
            return
        if point <= _JITTERED_POINTS[thorough]:
            rest = np.flatnonzero(~inside)[: None if reference.op.elementwise else 8]
            near_low, near_high, _ = derivatives.intervals(name, elements[rest], point)
            low[rest], high[rest] = np.minimum(low[rest], near_low), np.maximum(high[rest], near_high)
    wrong = rest[~inside[rest]]
    expected, allowed = np.full(got.shape, np.nan), np.full(got.shape, np.inf)
    expected[elements] = np.where(kinked, (low + high) / 2, centre)
    allowed[elements] = np.maximum(high - expected[elements], expected[elements] - low) + slack
    kinds = symptoms(got, expected)[elements[wrong]]
    for kind in np.unique(kinds):
        arrays = (each.reshape(gradient.shape) for each in (expected, got, allowed))
        yield Fault(
            "defect",
            side,
            "gradient",
            SYMPTOMS[kind],
            frozenset([ORDINARY]),
            "",
            number,
            elements[wrong][kinds == kind],
            *arrays,
        )


def _position_faults(reference: Reference, number: int, gradient: Tensor, side: Target) -> Iterator[Fault]:
    """At a non-finite input any gradient may be defended, but not one that changes with the position."""
    tensors = reference.case.tensors.values()
    if (
        not reference.op.elementwise
        or gradient.data.size < 2
        or np.isfinite(reference.values[reference.case.wrt[number]].flat[0])
    ):
        return
    conventions = (each for each in reference.op.conventions if each.covers(side.is_a))
    if any(holds(each.when, reference.values).any() and each.check == "value" for each in conventions):
        return
    if all(each.shape == gradient.shape and is_uniform(each.data) for each in tensors):
        weights = cotangent(gradient.shape)
        expected = gradient.data.flat[0] * weights
        positions = np.flatnonzero(~np.isclose(gradient.data, expected, RTOL, ATOL, equal_nan=True))
        if positions.size:
            detail = "equal inputs get different gradients; the first element's is taken as the right one"
            allowed = ATOL + RTOL * magnitude(expected)
            classes = inputs.case_classes(reference.case)
            yield Fault(
                "defect",
                side,
                "gradient",
                "position",
                classes,
                detail,
                number,
                positions,
                expected,
                gradient.data,
                allowed,
            )
