"""Faults of precision, options, special values and operand kinds."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ..backends import numpy_dtype, rounded
from ..call import Call, Option
from ..mutant import Fault
from .conditions import dtype_is, when

HALVES = ("float16", "bfloat16")
#: A longer sum is added in blocks, so that a mutant stays quick.
_MAX_STEPS = 256


def value(apply: Callable[[Call], Any], output: int = 0) -> Fault:
    return Fault("value", apply, output)


def off_by(error: float, *dtypes: str) -> Fault:
    """A constant or a polynomial is a little wrong."""
    return when(dtype_is(*dtypes), value(lambda call: call.right * (1 + error)))


def computes_in(narrow: str, wide: str) -> Fault:
    return when(dtype_is(wide), value(lambda call: call.values_with(dtypes={wide: narrow})))


def result_through(narrow: str, wide: str) -> Fault:
    return when(dtype_is(wide), value(lambda call: rounded(call.right, narrow)))


def formula(function: Callable[..., Any]) -> Fault:
    """The result is this function of the operands' values."""

    def apply(call: Call) -> np.ndarray:
        return np.broadcast_to(function(*(each.values for each in call.operands)), call.outputs[0].shape)

    return value(apply)


def filled(number: float) -> Fault:
    return value(lambda call: np.full(call.outputs[0].shape, number))


def reads(change: Callable[[np.ndarray], np.ndarray], operand: int = 0) -> Fault:
    """The kernel is right, on other values of one operand."""
    return value(lambda call: call.values_with({operand: change(call.operands[operand].values)}))


def nan_as(number: float) -> Fault:
    """A comparison is written so that NaN takes the wrong branch."""

    def has_nan(call: Call) -> bool:
        return bool(np.isnan(call.x.values).any())

    return when(has_nan, reads(lambda x: np.where(np.isnan(x), number, x)))


def misreads_option(option: Option, change: Callable[[Any, Call], Any]) -> Fault:
    """The kernel is right, for another value of one option."""

    def apply(call: Call) -> np.ndarray | None:
        given = call.option(option)
        taken = change(given, call)
        if taken is given or (isinstance(given, int | float | str) and taken == given):
            return None
        return call.values_with(options={option: taken})

    return value(apply)


def ignores(name: str, position: int | None, default: Any) -> Fault:
    return misreads_option(Option(name, position, default), lambda given, call: default)


def negative_axis(option: Option, taken: Callable[[int], int]) -> Fault:
    """An axis below -1 is not wrapped as it should be. The result keeps its shape, if it can."""

    def change(given: Any, call: Call) -> Any:
        if isinstance(given, int) and given < -1:
            return taken(given)
        if isinstance(given, list | tuple) and len(given) == 1 and given[0] < -1:
            return type(given)([taken(given[0])])
        return given

    return misreads_option(option, change)


def scalar_through(option: Option, narrow: str, *dtypes: str) -> Fault:
    """A Python number is passed to the kernel in a type that is too narrow."""

    def change(given: Any, call: Call) -> Any:
        if isinstance(given, int | float):
            return type(given)(rounded(given, narrow))
        return given

    return when(dtype_is(*dtypes), misreads_option(option, change))


def demotes(operand: int, to: int) -> Fault:
    """One operand is converted to another's dtype, in place of both to the common one."""

    def apply(call: Call) -> np.ndarray:
        return call.values_with({operand: rounded(call.operands[operand].values, call.operands[to].dtype)})

    return value(apply)


def returns(wrong: str, right: str) -> Fault:
    """The result has another dtype."""

    def apply(call: Call) -> Any:
        if call.outputs[0].dtype != right or call.destination:
            return None
        return call.with_output(0, call.backend.make(call.right, wrong))

    return value(apply)


def returns_first_dtype() -> Fault:
    """The result is not promoted."""

    def apply(call: Call) -> Any:
        if call.x.dtype == call.outputs[0].dtype:
            return None
        return returns(call.x.dtype, call.outputs[0].dtype).apply(call)

    return value(apply)


def last_of_ties(axis: Option, output: int = 0) -> Fault:
    """The search for an extreme compares with >= in place of >."""

    def apply(call: Call) -> np.ndarray | None:
        x, along = call.x.values, call.option(axis)
        if along is None or not x.ndim or np.isnan(x).any():
            return None
        index = call.outputs[output].values
        extreme = np.take_along_axis(x, index.reshape(x.max(along, keepdims=True).shape), along)
        return (x.shape[along] - 1 - np.flip(x == extreme, along).argmax(along)).reshape(index.shape)

    return value(apply, output)


def halves_away_from_zero() -> Fault:
    def apply(call: Call) -> np.ndarray:
        x = call.x.values
        return np.where(np.abs(x) % 1 == 0.5, np.trunc(x) + np.sign(x), call.right)

    return value(apply)


def _running_sum(terms: np.ndarray, axis: int, dtype: str) -> np.ndarray:
    return np.add.accumulate(terms.astype(numpy_dtype(dtype)), axis).astype("float32")


def half_sum(axes: Option, mean: bool = False) -> Fault:
    """The accumulator has the input's dtype."""

    def apply(call: Call) -> np.ndarray | None:
        x, chosen = call.x.values, call.option(axes)
        if not x.ndim or not x.size:
            return None
        if chosen is None:
            chosen = range(x.ndim)
        chosen = np.atleast_1d(chosen).tolist()
        rows = np.moveaxis(x, chosen, range(len(chosen))).reshape(-1, *call.outputs[0].shape)
        total = _running_sum(rows, 0, call.x.dtype)[-1]
        return total / len(rows) if mean else total

    return when(dtype_is(*HALVES), value(apply))


def half_scan(axis: Option) -> Fault:
    return when(dtype_is(*HALVES), value(lambda call: _running_sum(call.x.values, call.option(axis), call.x.dtype)))


def half_softmax(axis: Option) -> Fault:
    def apply(call: Call) -> np.ndarray:
        x, along = call.x.values.astype("float32"), call.option(axis)
        powers = np.exp(x - x.max(along, keepdims=True))
        return powers / _running_sum(powers, along, call.x.dtype).take([-1], along)

    return when(dtype_is(*HALVES), value(apply))


def half_product(first_axis: int, second_axis: int) -> Fault:
    """The partial sums over the contracted axes of two operands are kept in their dtype."""

    def apply(call: Call) -> np.ndarray | None:
        first, second = call.operands[0].values, call.operands[1].values
        if min(first.ndim + first_axis, second.ndim + second_axis) < 0 or first.shape[first_axis] < 2:
            return None
        steps = min(first.shape[first_axis], _MAX_STEPS)
        blocks = zip(np.array_split(first, steps, first_axis), np.array_split(second, steps, second_axis), strict=True)
        total = np.float32(0)
        for left, right in blocks:
            total = rounded(total + call.values_with({0: left, 1: right}), call.x.dtype)
        return total

    return when(dtype_is(*HALVES), value(apply))
