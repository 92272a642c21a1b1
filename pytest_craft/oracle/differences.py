"""Forward-mode, second-order and complex derivatives, judged by differences of the reference along a line.

Each is the slope of something that the judge already knows: the outputs, or their gradients. docs/verdicts.md gives
the budget.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pytest_craft.oracle.arithmetic.opaque import HEADROOM
from pytest_craft.oracle.arithmetic.run import Mode, Rounding, magnitude
from pytest_craft.oracle.budget import Comparison, Spread, constants, distance
from pytest_craft.oracle.evaluation import Evaluation
from pytest_craft.oracle.reference import NoReferenceError, Reference, widen
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array, complex_cotangent, cotangent
from pytest_craft.program.usage import DERIVATIVES
from pytest_craft.runner.usage import directions

#: A change of some tensors, by their names.
Move = Mapping[str, Array]

#: For each order, the step that balances float64's rounding against curvature on inputs near 1.
_STEPS = {1: 2.0**-14, 2: 2.0**-10}
#: The share of a result's scale that differences can resolve.
_RESOLUTION = 1e-6
#: The multiple of the differences' own error that is allowed; and the share of the scale past which it shows a kink.
_DOUBT, _KINK = 4, 1e-3
#: The terms of a second derivative are larger than their sum by more than those of a first are.
_SECOND_ORDER = 16
#: Inputs move this far to show how the derivative changes with them, and whether it jumps.
_NEARBY, _NEARBY_POINTS = 2.0**-7, 4
_NOISY_RUNS = 4
#: With a budget past this share of the scale, passing says nothing.
_VAST = 0.25


@dataclass(frozen=True)
class Quotient:
    value: Array
    #: The error of the differences, and the jump at a kink.
    doubt: Array
    #: The size of what was differenced, and of its lower derivatives.
    size: Array


def quotients(along: Callable[[float], Sequence[Array]], order: int) -> list[Quotient]:
    """The derivative at 0 of each result of a function."""
    step = _STEPS[order]
    multiples = (-2, -1, 0, 1, 2) if order == 1 else (-4, -2, -1, 0, 1, 2, 4)
    found = []
    for column in zip(*(along(multiple * step) for multiple in multiples), strict=True):
        at = dict(zip(multiples, column, strict=True))
        odd = {n: (at[n] - at[-n]) / 2 for n in multiples if n > 0}
        even = {n: (at[n] + at[-n]) / 2 - at[0] for n in multiples if n > 0}
        size = magnitude(at[0])
        if order == 1:
            near, far = odd[1] / step, odd[2] / (2 * step)
            jump = (4 * even[1] - even[2]) / step
        else:
            near, far = 2 * even[1] / step**2, even[2] / (2 * step**2)
            jump = (4 * (odd[2] - 2 * odd[1]) - (odd[4] - 2 * odd[2]) / 2) / step**2
            size = size + magnitude(odd[1] / step)
        found.append(Quotient(np.asarray((4 * near - far) / 3), np.abs(near - far) + np.abs(jump), size))
    return found


class Differences:
    """The derivative that one case's usage asks for. Raises NoReferenceError where the reference has none."""

    def __init__(self, reference: Reference, dtype: str) -> None:
        self.reference, self.op, self.case = reference, reference.op, reference.case
        self.dtype, self.mode = dtype, reference.case.usage.derivative
        self.of_gradients = self.mode.endswith("reverse")

    @cached_property
    def expected(self) -> list[Quotient]:
        """One for each floating output in a forward mode, and otherwise for each tensor of `wrt`."""
        return self._around({})

    def compare(self, number: int, got: Array) -> Comparison:
        right, chosen = self.expected[number], constants(self.dtype)
        eps = dtypes.limits(self.dtype).eps
        error = distance(got, right.value, self.dtype)
        size = self._pooled([each.size for each in self.expected], number)
        scale = size + self._pooled([each.value for each in self.expected], number)
        undefined = ~np.isfinite(right.value) | ~(right.doubt <= _KINK * scale)
        if not self.op.elementwise and any(
            not (each.doubt <= _KINK * scale.max(initial=0)).all() for each in self.expected
        ):
            undefined = undefined | ~np.isfinite(got)  # One slope that is not finite may reach all others.
        undefined = undefined | (~np.isfinite(got) & (HEADROOM * scale > dtypes.limits(self.dtype).max))
        allowed = (chosen.c * eps + _RESOLUTION) * scale + _DOUBT * magnitude(right.doubt)
        if (~undefined & (error > allowed)).any():
            changes = list(map(self._change, range(len(self.expected))))
            loss = self._pooled(self._losses, number)
            # A slope loses the digits that its function has lost, and as many again.
            growth = np.fmax(1, magnitude(loss / (eps * np.maximum(size, loss))))
            rounding = chosen.c * eps * (scale + self._pooled(changes, number) / _NEARBY) + chosen.k * loss
            if DERIVATIVES[self.mode] == "second_order":
                growth = _SECOND_ORDER * growth
            allowed = allowed + chosen.k * rounding * growth
            own = magnitude(right.value).max(initial=0)
            undefined = undefined | ~(changes[number] <= _VAST * np.minimum(scale, own) + allowed)
        unjudged = undefined | (allowed > _VAST * scale)
        wrong = np.asarray(~undefined & (error > allowed))
        return Comparison(got, right.value, wrong, wrong, np.broadcast_to(allowed, got.shape), unjudged & ~wrong)

    def _pooled(self, sizes: Sequence[Array], number: int) -> Array:
        """Unless elements are independent, any of them may have lost digits to the largest of all."""
        shape = self.expected[number].value.shape
        if self.op.elementwise and len(sizes) == 1 and np.shape(sizes[0]) == shape:
            return magnitude(sizes[0]).astype(float)
        return np.full(shape, float(max((magnitude(each).max(initial=0) for each in sizes), default=0)))

    def _change(self, number: int) -> Array:
        """How far the derivative moves with the inputs. At a tie it jumps, although one line may not show that."""
        return np.asarray(
            np.max([np.abs(each[number].value - self.expected[number].value) for each in self._nearby], 0)
        )

    @cached_property
    def _nearby(self) -> list[list[Quotient]]:
        rng = np.random.default_rng(0)
        found = []
        for _ in range(_NEARBY_POINTS):
            move = {}
            for name in self.case.wrt:
                data = self.reference.values[name]
                noise = rng.uniform(-1, 1, data.shape)
                if self.op.params[name].structure in ("symmetric", "spd"):
                    noise = (noise + noise.swapaxes(-1, -2)) / 2
                move[name] = _NEARBY * data * noise
            found.append(self._around(move))
        return found

    @cached_property
    def _losses(self) -> list[Array]:
        """What rounding does to the outputs or the gradients whose slope this is."""
        weights = cotangent if self.of_gradients else None
        spread = Spread(Evaluation(self.reference, Rounding.of(self.dtype), weights), Mode.TEXTBOOK)
        for _ in range(_NOISY_RUNS):
            spread.add_run()
        return list(spread.largest.values())

    def _around(self, centre: Move) -> list[Quotient]:
        if self.mode == "complex":
            return [self._complex_gradient(centre, name) for name in self.case.wrt]
        line = dict(zip(self.case.wrt, (widen(each.data) for each in directions(self.op, self.case)), strict=True))

        def along(step: float) -> list[Array]:
            return self._differenced({name: centre.get(name, 0) + step * line[name] for name in line})

        return quotients(along, 2 if self.mode == "forward-forward" else 1)

    def _differenced(self, move: Move) -> list[Array]:
        moved = Reference(self.op, self.case, self.reference.compute)
        for name, change in move.items():
            moved.values[name] = np.asarray(moved.values[name] + change)
        if not self.of_gradients:
            if list(map(np.shape, moved.outputs)) != list(map(np.shape, self.reference.outputs)):
                raise NoReferenceError("the shape of the result depends on the values")
            return [each for each in moved.outputs if each.dtype.kind in "fc"]
        gradients = Evaluation(moved, Rounding.of("float32"), cotangent).exact
        if gradients is None:
            raise NoReferenceError("it has no gradient")
        return gradients

    def _complex_gradient(self, centre: Move, name: str) -> Quotient:
        """The slope of the weighted outputs in each real part, plus i times that in each imaginary part."""
        data = self.reference.values[name]
        value, doubt, size = np.zeros(data.shape, data.dtype), np.zeros(data.shape), np.zeros(data.shape)
        for index, unit, line in _axes(data):

            def along(step: float, line: Array = line) -> list[Array]:
                return weighted_loss(self._differenced({**centre, name: centre.get(name, 0) + step * line}))

            total, gross = quotients(along, 1)
            value[index] += unit * total.value
            doubt[index] += total.doubt
            size[index] = gross.size
        return Quotient(value, doubt, size)


def _axes(data: Array) -> Iterator[tuple[tuple[int, ...], complex, Array]]:
    """A step of 1 in each real part, and of i in each imaginary one."""
    for index in np.ndindex(data.shape):
        for unit in (1, 1j) if data.dtype.kind == "c" else (1,):
            line = np.zeros(data.shape, data.dtype)
            line[index] = unit
            yield index, unit, line


def weighted_loss(outputs: Sequence[Array]) -> list[Array]:
    """The real loss whose gradient a backward pass gives, and the size of its largest term."""
    total, largest = 0.0, 0.0
    for output in outputs:
        weights = complex_cotangent(output.shape) if output.dtype.kind == "c" else cotangent(output.shape)
        terms = (np.conj(weights) * output).real
        total, largest = total + terms.sum(), max(largest, magnitude(terms).max(initial=0))
    return [np.asarray(total), np.asarray(largest)]
