"""Faults of derivatives, which leave values right.

Each is written with `x - constant(x)`, which is zero and has the derivative of `x`. So the framework's own
differentiation carries it, in any mode and to any order. That is exact only on numbers of ordinary size.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ..call import Call, Operand
from ..mutant import Fault
from .blocks import tail_mask
from .conditions import dtype_is, layout_of, when
from .memory import misread

_MAX_ORDINARY = 1e30


def _is_ordinary(*operands: Operand) -> bool:
    return all(np.all(np.abs(each.values.astype(complex)) < _MAX_ORDINARY) for each in operands)


def _weighted(effect: str, mode: str, weights: Callable[[Operand], Any], operand: int) -> Fault:
    """The derivative for each element of an operand is multiplied by its weight."""

    def apply(call: Call) -> Any:
        if call.mode != mode or operand >= len(call.operands):
            return None
        x = call.operands[operand]
        factors = np.broadcast_to(weights(x), x.shape)
        if "float" not in x.dtype or np.all(factors == 1) or not _is_ordinary(x):
            return None
        fixed = call.backend.constant(x.tensor)
        return call.run({operand: fixed - (fixed - x.tensor) * call.backend.make(factors, x.dtype)})

    return Fault(effect, apply)


def gradient_times(factor: float, operand: int = 0) -> Fault:
    return _weighted("gradient", "reverse", lambda x: factor, operand)


def gradient_lost(where: Callable[[np.ndarray], np.ndarray], operand: int = 0) -> Fault:
    return _weighted("gradient", "reverse", lambda x: ~where(x.values), operand)


def gradient_tail_lost(block: int, axis: int | None = None, operand: int = 0) -> Fault:
    return gradient_lost(lambda x: tail_mask(x.shape, block, axis), operand)


def tangent_times(factor: float, operand: int = 0) -> Fault:
    """With a factor of 0, the rule leaves out that operand's term."""
    return _weighted("tangent", "forward", lambda x: factor, operand)


def _between(call: Call, inner: Callable[[Any], Any], outer: Callable[[Any], Any]) -> Any:
    """The call, with one linear map on the first operand's variation and another on the result's."""
    if not _is_ordinary(*call.operands, call.outputs[0]):
        return None
    constant, x = call.backend.constant, call.x.tensor
    y = call.run({0: constant(x) - inner(constant(x) - x)})
    return constant(y) - outer(constant(y) - y)


def _curved(effect: str, mode: str, factor: float) -> Fault:
    def apply(call: Call) -> Any:
        if call.mode != mode:
            return None
        return _between(call, lambda change: change * factor, lambda change: change * (1 / factor))

    return when(dtype_is("float32", "float64"), Fault(effect, apply))


def second_order_times(factor: float) -> Fault:
    """The first derivative is right. A power of two keeps it so to the last bit."""
    return _curved("second_order", "reverse", factor)


def second_tangent_times(factor: float) -> Fault:
    return _curved("second_tangent", "forward", factor)


def conjugate_forgotten() -> Fault:
    """The backward formula is that for real numbers."""

    def apply(call: Call) -> Any:
        if call.mode != "reverse":
            return None
        return _between(call, call.backend.conjugate, call.backend.conjugate)

    return when(dtype_is("complex64", "complex128"), Fault("gradient", apply))


def _on_cotangent(effect: str, change: Callable[[Operand], Any]) -> Fault:
    """`change` returns the cotangent that the backward pass gets, or None to leave it alone."""

    def apply(call: Call) -> None:
        def hook(cotangent: Any) -> Any:
            try:
                wrong = change(Operand(call.backend, cotangent))
            except Exception as error:
                call.note(f"skipped {type(error).__name__}")
                return cotangent
            if wrong is None:
                return cotangent
            call.note("changed")
            return wrong

        if call.mode == "reverse":
            call.outputs[0].tensor.register_hook(hook)

    return Fault(effect, apply)


def misreads_cotangent(layout: str) -> Fault:
    """The backward kernel takes a cotangent in this layout for a contiguous one."""

    def change(cotangent: Operand) -> Any:
        if layout_of(cotangent) != layout:
            return None
        return cotangent.backend.make(misread(cotangent), cotangent.dtype)

    return _on_cotangent("gradient", change)


def cotangent_overwritten() -> Fault:
    """The backward kernel scales the cotangent in its own buffer. The gradient is right."""

    def change(cotangent: Operand) -> Any:
        if cotangent.tensor.requires_grad:
            return None
        copy = cotangent.tensor.clone()
        cotangent.backend.store(cotangent.tensor.data, cotangent.values / 2)
        return copy

    return _on_cotangent("cotangent", change)
