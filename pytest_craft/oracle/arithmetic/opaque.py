"""Calls that have no rule. They get a backward error, and their derivatives are taken by differences."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pytest_craft.oracle.arithmetic.array import Traced, UntraceableError, result, rule, run_of, substituted, traced_in
from pytest_craft.oracle.arithmetic.run import Mode, Run, magnitude
from pytest_craft.oracle.arithmetic.sums import unbroadcast
from pytest_craft.program.tensor import Array

#: Relative to the input. It balances float64's rounding against curvature, and leaves about ten digits.
_STEP = 2.0**-17
_MULTIPLES = (-2, -1, 1, 2)
_FLOAT64_NOISE = 8 * float(np.finfo(np.float64).eps)
#: Each input element costs four calls, and each has a slope for every output element.
_MAX_DIFFERENCED, _MAX_SLOPES = 5000, 1 << 22
#: Up to this many elements, equal ones are moved this many steps apart and differenced again.
_MAX_TIED, _PARTING = 64, 64
#: The steps of a factorisation or a transform may overflow within this factor of the range's end.
HEADROOM = 64
#: These reflect or rotate the whole matrix, so their backward error follows its 2-norm and not its largest element.
_ORTHOGONAL = {"eig", "eigvals", "eigh", "eigvalsh", "svd", "pinv", "qr", "lstsq"}


def in_wide_dtype(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """A function that refuses long double is called in float64."""
    try:
        return function(*args, **kwargs)
    except TypeError:
        if not any(map(_is_long, args)):
            raise
    outputs = function(*narrowed(function, args), **kwargs)
    if isinstance(outputs, tuple):
        return getattr(type(outputs), "_make", tuple)(map(_widened, outputs))
    return _widened(outputs)


def _is_long(value: Any) -> bool:
    return isinstance(value, np.ndarray | np.generic) and value.dtype in (np.longdouble, np.clongdouble)


def narrowed(function: Callable[..., Any], args: Sequence[Any]) -> list[Any]:
    """The arguments of a function, in float64 where they are in long double."""
    is_elementwise = isinstance(function, np.ufunc) or "special" in str(getattr(function, "__module__", ""))
    found = []
    for value in args:
        if _is_long(value):
            value = value.astype(np.complex128 if value.dtype.kind == "c" else np.float64)
            if not is_elementwise and np.isinf(value).any():
                raise OverflowError("an element is past float64's range, and on an infinity LAPACK may not return")
        found.append(value)
    return found


def _widened(value: Any) -> Any:
    data = np.asarray(value)
    if data.dtype.kind not in "fc":
        return value
    return data.astype(np.result_type(data, np.longdouble))


@dataclass(frozen=True)
class Slopes:
    slope: Array
    #: How far the true slope may be: the error of the differences, and half of the jump at a kink.
    doubt: Array
    #: How much the slope changes when the input doubles, at the present rate.
    bend: Array


def _steps(data: Array) -> Array:
    return np.where(data == 0, _STEP, _STEP * np.abs(data))


def _own_error(values: Array) -> Array:
    """How far off the function itself may be. Far out in a tail it is the `exp` of a large number that was rounded."""
    size = np.abs(values)
    exponent = magnitude(np.log(size))
    return np.asarray(_FLOAT64_NOISE * size * np.maximum(exponent / 4, 1))


def _slopes(centre: Array, moved: Sequence[Array], step: Array) -> Slopes:
    far_left, left, right, far_right = moved
    near, far = (right - left) / (2 * step), (far_right - far_left) / (4 * step)
    near_bend, far_bend = (right - 2 * centre + left) / step, (far_right - 2 * centre + far_left) / (2 * step)
    doubt = np.abs(2 * near_bend - far_bend) / 2 + np.abs(near - far) + _own_error(centre) / step
    return Slopes((4 * near - far) / 3, doubt, np.abs(far_bend - near_bend) / _STEP)


def _remembered(run: Run, take: Callable[[], Slopes]) -> Slopes:
    run.opaque_calls += 1
    if run.mode is Mode.EXACT:
        run.record.has_thresholds = run.record.is_near_threshold = True
        run.record.differences[run.opaque_calls] = take()
    slopes: Slopes = run.record.differences[run.opaque_calls]
    return slopes


def _noise(run: Run, slopes: Slopes) -> Array:
    """The doubt is no rounding error, and must not be multiplied like one. So it only widens the hull."""
    rounding = run.rounding.unit * (4 * magnitude(slopes.slope) + magnitude(slopes.bend))
    if run.mode is Mode.BRANCHING:
        return np.asarray(rounding + slopes.doubt)
    return np.asarray(rounding)


def elementwise_slope(run: Run, function: Callable[..., Any], operands: Sequence[Any], number: int) -> Traced:
    def take() -> Slopes:
        data, step = operands[number], _steps(operands[number])
        results = []
        for multiple in (0, *_MULTIPLES):
            changed = [*operands[:number], data + multiple * step, *operands[number + 1 :]]
            results.append(np.asarray(in_wide_dtype(function, *changed)))
        return _slopes(results[0], results[1:], step)

    slopes = _remembered(run, take)
    return Traced(run.move(slopes.slope, _noise(run, slopes)), run)


class BlackBox:
    """One call, as a function of its traced arguments alone."""

    def __init__(self, function: Callable[..., Any], args: Any, kwargs: Any, elementwise: bool = False) -> None:
        self.function, self.args, self.kwargs, self.elementwise = function, args, kwargs, elementwise
        self.operands = list(traced_in([args, kwargs]))
        self.datas = [each.data for each in self.operands]
        self.run = run_of(self.operands)
        module = str(getattr(function, "__module__", ""))
        self.is_lapack = "linalg" in module
        self.normwise = self.is_lapack or "fft" in module
        self.is_many = False

    def outputs(self, *datas: Array) -> list[Any]:
        def called(*given: Array) -> Any:
            remaining = iter(given)
            args, kwargs = substituted([self.args, self.kwargs], lambda _: next(remaining))
            outputs = self.function(*args, **kwargs)
            if isinstance(outputs, list):
                return tuple(outputs)
            return outputs

        outputs = in_wide_dtype(called, *datas)
        self.is_many = isinstance(outputs, tuple)
        if self.is_many:
            return list(outputs)
        return [outputs]

    def evaluate(self) -> list[Any]:
        """The outputs as this run takes them."""
        run = self.run
        is_noisy = run.mode in (Mode.NOISY, Mode.TEXTBOOK)
        outputs = []
        if not is_noisy:
            outputs = self.outputs(*self.datas)
        # A function that only ranks or counts rounds nothing, so a run that may branch gives it the values as they are.
        may_move = run.mode is Mode.BRANCHING and any(map(_is_floating, outputs))
        # A backward error only ever raises a singular value that it swamps, which a kernel may as well return as 0.
        if self.is_lapack and run.is_uniform:
            may_move = False
        if is_noisy or may_move:
            outputs = self.outputs(*map(self._backward_error, self.datas))
        taken = []
        for number, output in enumerate(outputs):
            if not _is_floating(output):
                run.record.has_ranking |= np.asarray(output).dtype.kind != "b"
                run.record.is_near_threshold = True
                taken.append(run.decide(output))
            elif run.mode is Mode.RANGE:
                taken.append(self._within_range(np.asarray(output), number))
            else:
                taken.append(self._forward_error(np.asarray(output)))
        return taken

    def _size(self, data: Array) -> Array:
        size = magnitude(data)
        if not self.normwise:
            return size
        if self.is_lapack and data.ndim > 1:
            return np.asarray(size.max((-2, -1), keepdims=True, initial=0))
        return np.asarray(size.max(keepdims=True, initial=0))

    def _backward_error(self, data: Array) -> Array:
        size = 2 * self.run.rounding.unit * self._size(data)
        if not self.normwise:
            return self.run.move(data, size)
        if self.is_lapack and self.function.__name__ in _ORTHOGONAL and data.ndim > 1 and data.size:
            size = size * _dominance(data, self._size(data))
        return self.run.move(data, size, self.run.scatter(data.shape))

    def _forward_error(self, data: Array) -> Array:
        """It may have summed as many terms as its longest axis has. A zero is taken to be there by construction."""
        if self.run.amplitude and not self.elementwise:
            terms = max(max(each.size // max(data.size, 1), *each.shape, 1) for each in self.datas)
            size = self._size(data)
            if self.is_lapack and data.ndim > 1:
                size = np.sqrt((magnitude(data) ** 2).sum((-2, -1), keepdims=True))
            growth = math.sqrt(terms)
            if self.normwise and not self.is_lapack:
                growth = math.log2(2 * terms)
            data = self.run.move(data, self.run.rounding.accumulator_unit * growth * size * (data != 0))
        return self.run.round(data, 2)

    def _within_range(self, data: Array, number: int) -> Array:
        run = self.run
        if self.elementwise:
            lost = np.zeros(data.shape, bool)
            for each in self.datas:
                lost |= np.isnan(run.operand(each))
            return run.undefined(data, lost)
        headroom = HEADROOM if self.normwise else 1
        for each in (*self.datas, data):
            if run.overflows(magnitude(each).max(initial=0) * headroom) or np.isnan(each).any():
                raise OverflowError("nothing that follows is defined")
        if self.normwise:
            return data
        gross = np.asarray(self.outputs(*map(magnitude, self.datas))[number])
        if gross.shape != data.shape:
            return data
        return run.undefined(data, run.overflows(np.abs(gross)))

    def pullback(self, operand: int, output: int, g: Any) -> Traced:
        run, data = self.run, self.datas[operand]
        if self.elementwise:
            slope = elementwise_slope(run, lambda *datas: self.outputs(*datas)[output], self.datas, operand)
            return unbroadcast(g * slope, data.shape)
        if data.size > _MAX_DIFFERENCED or data.size * g.size > _MAX_SLOPES:
            raise UntraceableError(f"{self.function.__name__} has no derivative rule, and the tensor is too large")
        slopes = _remembered(run, partial(self._jacobian, operand, output, data))
        if run.mode is Mode.BRANCHING and data.size <= _MAX_TIED and _has_near_ties(data):
            # Moving one of several equal elements may show nothing, as of a median. So they are parted first.
            run.record.has_ranking = True
            slopes = self._jacobian(operand, output, data + _PARTING * _steps(data) * run.scatter(data.shape))
        gradient = slopes.slope @ g.reshape(-1)
        doubt = _noise(run, slopes) @ np.abs(g.data).reshape(-1)
        return Traced(run.move(gradient.data, doubt).reshape(data.shape), run)

    def _jacobian(self, operand: int, output: int, data: Array) -> Slopes:
        """A row for each element of the operand, which has these values."""
        steps = _steps(data).reshape(-1)

        def moved(element: int, multiple: int) -> Array:
            changed = data.copy()
            changed.reshape(-1)[element] += multiple * steps[element]
            return np.ravel(self.outputs(*self.datas[:operand], changed, *self.datas[operand + 1 :])[output])

        rows = []
        for multiple in _MULTIPLES:
            rows.append(np.array([moved(element, multiple) for element in range(data.size)]))
        return _slopes(moved(0, 0), rows, steps[:, None])

    def traced(self) -> Any:
        if self.run.mode is Mode.RANGE and self.normwise and not all(np.isfinite(e).all() for e in self.datas):
            raise OverflowError("LAPACK may not return on what is not finite")
        made = []
        for output, data in enumerate(self.evaluate()):
            if _is_floating(data):
                pullbacks = [(each, partial(self.pullback, n, output)) for n, each in enumerate(self.operands)]
                data = result(self.run, data, *pullbacks)
            made.append(data)
        if self.is_many:
            return tuple(made)
        return made[0]


def _dominance(matrices: Array, largest: Array) -> Array:
    """How many times the backward error exceeds that of noise as large as the largest element; at least 1.

    It is 1 for a matrix of mixed signs. For one of equal elements the 2-norm is larger by the root of the size. A
    rounding of that norm may all fall in one direction, where noise gives each direction as many times less.
    """
    scaled = np.where(np.isfinite(matrices), matrices, 0) / np.where(largest == 0, 1, largest)
    norm = np.linalg.norm(scaled.astype(np.complex128), 2, (-2, -1), keepdims=True)
    return np.asarray(np.maximum(norm / math.sqrt(max(matrices.shape[-2:])), 1) ** 2)


def _has_near_ties(data: Array) -> bool:
    ordered = np.sort(data, None)
    return bool((np.diff(ordered) < _steps(ordered[1:])).any())


def _is_floating(value: Any) -> bool:
    return np.asarray(value).dtype.kind in "fc"


@rule("opaque")
def black_box(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    return BlackBox(function, args, kwargs).traced()
