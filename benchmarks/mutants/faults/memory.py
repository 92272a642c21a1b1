"""Faults of strides, of writes and of shared memory."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ..call import Call, Operand, are_equal
from ..mutant import Fault
from .conditions import has_destination, layout_of, strided_destination, when
from .values import value


def _addresses(operand: Operand) -> np.ndarray:
    """Of each element, counted from the first."""
    return np.tensordot(np.array(operand.strides), np.indices(operand.shape), 1)


def misread(operand: Operand) -> np.ndarray:
    """What a kernel gets that takes the operand for a plain array. Memory that is not the operand's holds zeros."""
    values, addresses = operand.values, _addresses(operand)
    if layout_of(operand) == "offset":
        addresses = addresses + operand.offset
    memory = np.zeros(max(addresses.max() + 1, values.size), values.dtype)
    memory[addresses] = values
    return memory[: values.size].reshape(values.shape)


def misreads_layout(layout: str, operand: int = 0) -> Fault:
    """The test for the contiguous fast path lets one other layout through."""

    def apply(call: Call) -> np.ndarray | None:
        if operand >= len(call.operands) or layout_of(call.operands[operand]) != layout:
            return None
        return call.values_with({operand: misread(call.operands[operand])})

    return value(apply)


def overwrites(operand: int = 0) -> Fault:
    """An operand's buffer is used for the result, which is then copied out."""

    def apply(call: Call) -> Any:
        victim, output = call.operands[operand], call.outputs[0]
        if call.destination or (victim.shape, victim.dtype) != (output.shape, output.dtype):
            return None
        return _write(call, victim, output.values)

    return Fault("input", apply)


def uses_as_scratch(change: Callable[[np.ndarray], np.ndarray], operand: int = 0) -> Fault:
    """A step of the computation is done in the operand's buffer."""

    def apply(call: Call) -> Any:
        victim = call.operands[operand]
        if call.destination:
            return None
        return _write(call, victim, change(victim.values))

    return Fault("input", apply)


def _write(call: Call, victim: Operand, values: np.ndarray) -> Any:
    if are_equal(victim.values, values):
        return None
    call.backend.store(victim.tensor, values)
    if are_equal(victim.values, call.backend.read(victim.tensor)):
        return None
    return call.result


def returns_input() -> Fault:
    """A shortcut returns the operand itself when there is nothing to do."""

    def apply(call: Call) -> Any:
        output = call.outputs[0]
        if call.destination or call.x.dtype != output.dtype or call.x.shape != output.shape:
            return None
        if call.x.values.tobytes() != output.values.tobytes():
            return None
        return call.x.tensor

    return Fault("alias", apply)


def reuses_result() -> Fault:
    """The result lives in a workspace, which the next call of the same shape uses again."""
    workspace: dict[tuple[str, tuple[int, ...]], Any] = {}

    def apply(call: Call) -> Any:
        output = call.outputs[0]
        if call.destination:
            return None
        key = output.dtype, output.shape
        if key not in workspace:
            workspace.clear()
            workspace[key] = output.tensor
            return None
        call.backend.store(workspace[key], output.values)
        return call.with_output(0, workspace[key])

    return Fault("earlier_result", apply)


def destination_unwritten() -> Fault:
    """The right result is returned in a new tensor."""

    def apply(call: Call) -> Any:
        right, destination = call.right, call.destination
        if right.shape != destination.shape or are_equal(right, destination.values):
            return None
        call.backend.store(destination.tensor, destination.values)
        return call.backend.make(right, destination.dtype)

    return when(has_destination, value(apply))


def not_copied_back() -> Fault:
    """The kernel works on a contiguous copy of a strided destination, and leaves it at that."""
    return when(strided_destination, value(lambda call: call.destination.values))


def writes_as_contiguous() -> Fault:
    def apply(call: Call) -> np.ndarray:
        right, addresses = call.right, _addresses(call.destination)
        written = right.reshape(-1).take(addresses, mode="clip")
        return np.where(addresses < right.size, written, call.destination.values)

    return when(strided_destination, value(apply))


def adds_to_destination() -> Fault:
    """The destination is not cleared before the kernel accumulates in it."""
    return when(has_destination, value(lambda call: call.right + call.destination.values))


def destination_clobbers(operand: int, with_operand: int | None = None) -> Fault:
    """The destination is first cleared, or filled with another operand, although it may be this operand."""

    def apply(call: Call) -> np.ndarray | None:
        victim = call.operands[operand]
        if victim.tensor is not call.destination.tensor:
            return None
        start = 0 if with_operand is None else call.operands[with_operand].values
        return call.values_with({operand: np.broadcast_to(start, victim.shape)})

    return when(has_destination, value(apply))
