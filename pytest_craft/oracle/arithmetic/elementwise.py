"""Ufuncs and their methods."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np

from pytest_craft.oracle.arithmetic import opaque, textbook
from pytest_craft.oracle.arithmetic.array import RULES, Traced, UntraceableError, lifted, plain, result, rule, run_of
from pytest_craft.oracle.arithmetic.derivatives import PARTIALS
from pytest_craft.oracle.arithmetic.movement import extreme
from pytest_craft.oracle.arithmetic.run import Mode, Run, magnitude
from pytest_craft.oracle.arithmetic.sums import (
    as_rows,
    axes_of,
    kept_shape,
    largest_partial,
    matmul,
    running_total,
    scatter_sum,
    total,
    unbroadcast,
)
from pytest_craft.program.tensor import Array

_STEPS = {np.floor, np.ceil, np.trunc, np.rint, np.sign, np.floor_divide}
_COMPARISONS = {np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal}
_CLASSES = {np.isnan, np.isinf, np.isfinite}
_EXTREMES = {np.maximum, np.minimum, np.fmax, np.fmin}
_OF_SIGNS = {np.negative, np.positive, np.conjugate, np.absolute, np.fabs, np.copysign}
_EXACT = {*_OF_SIGNS, *_EXTREMES, np.heaviside, np.nextafter}
_BASIC = {np.add, np.subtract, np.multiply, np.divide, np.square, np.sqrt, np.reciprocal, np.fmod, np.remainder}
#: The gradient of each operand is that of the result, with this sign.
_SIGNS = {np.add: (1, 1), np.subtract: (1, -1), np.negative: (-1,), np.positive: (1,), np.conjugate: (1,)}
#: The error of a library's elementary functions and of its special functions, in ulps.
_ELEMENTARY_ULPS, _SPECIAL_ULPS = 2, 8
#: A gradient is allowed several roundings of its terms. An exponent is rounded only once or twice.
_ROUNDINGS_OF_TERMS = 8


def _ulps(ufunc: np.ufunc, data: Array) -> float:
    if ufunc in _BASIC:
        return data.dtype.kind == "c"
    if hasattr(np, ufunc.__name__):
        return _ELEMENTARY_ULPS
    return _SPECIAL_ULPS


def _absorbs(ufunc: np.ufunc, operands: Any, data: Array) -> Any:
    """Where a term is too small to show even in the reference's own sum."""
    if ufunc not in (np.add, np.subtract):
        return False
    sizes = np.abs(operands[0]), np.abs(operands[1])
    return (np.abs(data) == np.maximum(*sizes)) & (np.minimum(*sizes) > 0)


def _operand(run: Run, value: Any) -> Any:
    if isinstance(value, Traced):
        return run.operand(value.data)
    return run.constant(value)


@rule("__call__")
def apply(ufunc: np.ufunc, *inputs: Any, **kwargs: Any) -> Any:
    if ufunc is np.matmul and not kwargs:
        return matmul(*inputs)
    if kwargs or ufunc.nout > 1 or ufunc.signature:
        return opaque.black_box(ufunc, *inputs, **kwargs)
    run = inputs[0].run if isinstance(inputs[0], Traced) else run_of(inputs)
    is_exact = ufunc in _EXACT
    operands = plain(inputs) if is_exact else [_operand(run, each) for each in inputs]
    data = np.asarray(opaque.in_wide_dtype(ufunc, *operands))
    if run.mode is Mode.EXACT and (ufunc in _COMPARISONS or ufunc in _STEPS):
        threshold = data
        if ufunc in _COMPARISONS:
            threshold = operands[1]
        run.record.is_near_threshold |= bool(np.any(operands[0] == threshold))
    if data.dtype.kind not in "fc":
        return run.decide(data, threshold=ufunc not in _CLASSES)
    if ufunc in _STEPS and data.dtype.kind == "f":
        step = run.decide(data)
        if ufunc is np.floor_divide:
            step = run.round(step)
        return Traced(step, run)
    if not is_exact or (ufunc is np.absolute and np.iscomplexobj(operands[0])):
        data = run.round(data, _ulps(ufunc, data), run.mode is Mode.BRANCHING and _absorbs(ufunc, operands, data))
    if textbook.has_loss(ufunc):
        data = run.textbook(data, partial(textbook.value_loss, ufunc, operands, data))
    shift = getattr(inputs[0], "shift", None)
    if ufunc is np.divide and shift is not None:
        data = run.textbook(data, partial(textbook.softmax_loss, run, data, shift))
    extremes = None
    if run.mode is Mode.RANGE and ufunc in (np.multiply, np.divide):
        data, extremes = _in_any_order(run, ufunc, inputs, data)
    pullbacks = []
    if run.recording:
        for number, each in enumerate(inputs):
            if getattr(each, "step", None):
                call = _Call(ufunc, inputs, operands, Traced(data, run))
                pullbacks.append((each, partial(call.pullback, number)))
    made = result(run, data, *pullbacks)
    made.extremes = extremes
    if ufunc is np.subtract:
        made.subtracted = operands[1]
    elif ufunc is np.exp:
        made.shift = inputs[0].subtracted
        if run.mode is Mode.TERMS and made.shift is not None:
            return _recomputed(made)
    return made


def _recomputed(weights: Traced) -> Traced:
    """A backward pass may take a softmax's weights from `exp(x - logsumexp)`, with that one's rounding in them."""
    run = weights.run
    growth = 1 + np.abs(weights.shift) * run.rounding.accumulator_unit / run.rounding.unit / _ROUNDINGS_OF_TERMS

    def pullback(g: Traced) -> Traced:
        return Traced(g.data * growth, run)

    return result(run, weights.data, (weights, pullback))


class _Call:
    """One call of a ufunc, kept for the backward pass."""

    def __init__(self, ufunc: np.ufunc, inputs: Any, operands: Any, output: Traced) -> None:
        self.ufunc, self.output, self.run = ufunc, output, output.run
        self.varying = [getattr(each, "step", None) is not None for each in inputs]
        self.operands: list[Any] = []
        for given, data in zip(inputs, operands, strict=True):
            if isinstance(given, Traced):
                self.operands.append(Traced(data, self.run))
            else:
                self.operands.append(np.asarray(given))

    def pullback(self, number: int, g: Any) -> Traced:
        if self.ufunc in _SIGNS:
            gradient = g if _SIGNS[self.ufunc][number] > 0 else -g
        elif self.ufunc in _EXTREMES:
            gradient = self._of_extreme(number, g)
        else:
            gradient = g * self._slope(number)
            # A branch that was not taken has no say, even if it has no slope.
            if not np.isfinite(gradient.data).all():
                gradient = Traced(np.where(g.data == 0, 0, gradient.data), self.run)
        return unbroadcast(gradient, self.operands[number].shape)

    def _slope(self, number: int) -> Any:
        formula = PARTIALS.get(self.ufunc, (None,) * self.ufunc.nin)[number]
        if formula is None:
            slope = opaque.elementwise_slope(self.run, self.ufunc, plain(self.operands), number)
        else:
            slope = formula(*self.operands, self.output)
        if textbook.has_slope_loss(self.ufunc):
            loss = partial(textbook.slope_loss, self.ufunc, plain(self.operands), slope.data)
            return Traced(self.run.textbook(slope.data, loss), self.run)
        return slope

    def _of_extreme(self, number: int, g: Any) -> Any:
        """At a tie the gradient is the least: shared with another tensor, and nothing beside a constant."""
        own, other = plain(self.operands[number]), plain(self.operands[1 - number])
        at_tie = {"even": 0.5 * self.varying[1 - number], "first": 1 - number, "last": number, "all": 1}[self.run.ties]
        wins = own > other if self.ufunc in (np.maximum, np.fmax) else own < other
        self.run.record.is_near_threshold |= bool(np.any(own == other))
        share = self.run.decide(np.where(own == other, at_tie, wins | np.isnan(other)))
        return Traced(np.where(share == 0, 0, g.data * share), self.run)


def _in_any_order(run: Run, ufunc: np.ufunc, inputs: Any, data: Array) -> tuple[Array, tuple[Array, Array]]:
    """A product of three or more factors is undefined if some order of them leaves the range that it ends in."""
    first, second = lifted(inputs[0], run), lifted(inputs[1], run)
    if ufunc is np.divide:
        second = Traced(1 / second.data.astype(np.result_type(second.dtype, data.dtype)), run)
    largest = largest_partial(first) * largest_partial(second)
    least = _least_partial(first) * _least_partial(second)
    if first.extremes or second.extremes:
        size = np.abs(data)
        overflows = run.overflows(largest) & (np.isinf(size) | ~run.overflows(size))
        data = run.undefined(data, overflows | run.underflows(least, size))
    return data, (largest, least)


def _least_partial(factor: Traced) -> Array:
    if factor.extremes:
        return factor.extremes[1]
    size = magnitude(factor.data)
    return np.where(size == 0, 1, np.minimum(size, 1))


def _scan(ufunc: np.ufunc, rows: Any) -> Any:
    """Along the last axis, by doubling. The rules of the ufunc itself then give the rounding and the gradient."""
    given, run, reach = rows, rows.run, 1
    while reach < rows.shape[-1]:
        rows = np.concatenate([rows[..., :reach], ufunc(rows[..., :-reach], rows[..., reach:])], -1)
        reach *= 2
    if ufunc in _EXTREMES:
        run.record.has_ranking = True
        return rows
    data = rows.data
    if run.mode is Mode.RANGE and ufunc is np.multiply:
        size = np.where(magnitude(given.data) == 0, 1, np.abs(given.data))
        largest, least = np.cumprod(np.maximum(size, 1), -1), np.cumprod(np.minimum(size, 1), -1)
        rises_and_falls = (largest > 1) & ((least < 1) | (magnitude(data) == 0))
        data = run.undefined(data, rises_and_falls & (run.overflows(largest) | run.underflows(least, largest)))
    # A kernel that goes one by one rounds more often.
    data = run.move(data, run.rounding.accumulator_unit * np.sqrt(np.arange(data.shape[-1])) * magnitude(data))

    def pullback(g: Traced) -> Traced:
        """That of a running `logaddexp` is usually taken through logarithms, which round at the result's size."""
        if ufunc is np.multiply:
            return g
        return Traced(run.textbook(g.data, lambda: 2 * magnitude(g.data) * magnitude(data)), run)

    return result(run, data, (rows, pullback))


@rule("accumulate")
def accumulate(ufunc: np.ufunc, x: Any, axis: int = 0, dtype: Any = None) -> Any:
    if ufunc is np.add:
        return running_total(x, axis)
    if ufunc not in (np.multiply, np.logaddexp, np.logaddexp2, *_EXTREMES):
        return opaque.black_box(ufunc.accumulate, x, axis)
    return np.moveaxis(_scan(ufunc, np.moveaxis(x, axis, -1)), -1, axis)


@rule("reduce")
def reduce(ufunc: np.ufunc, x: Any, axis: Any = 0, dtype: Any = None, keepdims: bool = False, **kwargs: Any) -> Any:
    if ufunc in _EXTREMES:
        return extreme(ufunc, x, axis, keepdims=keepdims, **kwargs)
    if ufunc is np.add and not kwargs:
        return total(x, axis, keepdims=keepdims)
    if ufunc not in (np.multiply, np.logaddexp, np.logaddexp2) or kwargs or not x.size:
        return opaque.black_box(ufunc.reduce, x, axis, keepdims=keepdims, **kwargs)
    axes = axes_of(x, axis)
    last = _scan(ufunc, as_rows(x, axes))[..., -1]
    if keepdims:
        return last.reshape(kept_shape(x, axes))
    return last


@rule(np.prod)
def prod(x: Any, axis: Any = None, dtype: Any = None, out: None = None, keepdims: bool = False) -> Any:
    return reduce(np.multiply, x, axis, keepdims=keepdims)


@rule(np.cumprod)
def cumprod(x: Any, axis: int | None = None, dtype: Any = None) -> Any:
    if axis is None or not x.ndim:
        return accumulate(np.multiply, x.reshape(-1))
    return accumulate(np.multiply, x, axis)


@rule("outer")
def outer(ufunc: np.ufunc, a: Any, b: Any) -> Any:
    return ufunc(a[(..., *[None] * np.ndim(b))], b)


def _combined(ufunc: np.ufunc, terms: Any, places: Array, size: int) -> Any:
    """For each place, the reduction of the terms that have it. Each place has at least one."""
    if ufunc is np.add:
        return scatter_sum(terms, places, size)
    neutral = {np.multiply: 1, np.maximum: -math.inf, np.minimum: math.inf}
    if ufunc not in neutral:
        raise UntraceableError(f"{ufunc.__name__} at indices")
    order, counts = np.argsort(places, kind="stable"), np.bincount(places, minlength=size)
    columns = np.arange(len(order)) - np.repeat(np.cumsum(counts) - counts, counts)
    rows = np.full_like(terms, neutral[ufunc], shape=(size, counts.max(initial=1)))
    rows[places[order], columns] = terms[order]
    return reduce(ufunc, rows, 1)


@rule("at")
def at(ufunc: np.ufunc, x: Any, key: Any, values: Any) -> None:
    if not isinstance(x, Traced):
        raise UntraceableError("traced values are written into a plain array")
    own = np.arange(x.size)
    places = own.reshape(x.shape)[key]
    terms = np.concatenate([x.reshape(-1), np.broadcast_to(values, np.shape(places)).reshape(-1)])
    x.assign(_combined(ufunc, terms, np.concatenate([own, np.ravel(places)]), x.size).reshape(x.shape))


RULES[np.round] = RULES[np.around] = lambda x: np.rint(x)
