"""The calls to which a fault is confined, as a kernel's special path is."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..call import Call, Operand, Option
from ..mutant import Fault

Condition = Callable[[Call], bool]


def when(condition: Condition, fault: Fault) -> Fault:
    def apply(call: Call) -> Any:
        if condition(call):
            return fault.apply(call)
        return None

    return replace(fault, apply=apply)


def dtype_is(*dtypes: str) -> Condition:
    """Of the first operand, or of the result if there is none."""
    return lambda call: [*call.operands, *call.outputs][0].dtype in dtypes


def rank_from(rank: int) -> Condition:
    return lambda call: len(call.x.shape) >= rank


def longer(length: int, *axes: int, operand: int = 0) -> Condition:
    """All of these axes are."""

    def holds(call: Call) -> bool:
        shape = call.operands[operand].shape
        return all(-len(shape) <= axis < len(shape) and shape[axis] > length for axis in axes)

    return holds


def longer_along(length: int, option: Option) -> Condition:
    def holds(call: Call) -> bool:
        axis = call.option(option)
        return isinstance(axis, int) and longer(length, axis)(call)

    return holds


def larger(size: int) -> Condition:
    """The first operand has more elements."""
    return lambda call: math.prod(call.x.shape) > size


def layout_of(operand: Operand) -> str:
    axes = [axis for axis, length in enumerate(operand.shape) if length > 1]
    if not axes or 0 in operand.shape:
        return "contiguous"
    strides = operand.strides
    if any(strides[axis] == 0 for axis in axes):
        return "expanded"
    order = sorted(axes, key=strides.__getitem__, reverse=True)
    if strides[order[-1]] > 1:
        return "stepped"
    if strides[order[0]] * operand.shape[order[0]] > math.prod(operand.shape):
        return "wider_rows"
    if order == axes:
        return "offset" if operand.offset else "contiguous"
    if len(operand.shape) >= 4 and order == [*(axis for axis in axes if axis != 1), 1]:
        return "channels_last"
    return "transposed"


def same(first: int = 0, second: int = 1) -> Condition:
    """One tensor is both operands."""
    return lambda call: len(call.operands) > second and call.operands[first].tensor is call.operands[second].tensor


def mixed_dtypes(call: Call) -> bool:
    return len({each.dtype for each in call.operands}) > 1


def zero_d(operand: int) -> Condition:
    """That operand has no axes, and the result has some."""

    def holds(call: Call) -> bool:
        return len(call.operands) > operand and call.operands[operand].shape == () and call.outputs[0].shape != ()

    return holds


def has_destination(call: Call) -> bool:
    return call.destination is not None


def strided_destination(call: Call) -> bool:
    return call.destination is not None and layout_of(call.destination) not in ("contiguous", "offset")
