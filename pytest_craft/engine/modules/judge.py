"""Judging an exported module's outputs. No reference knows the user's code, so it is held to its own eager runs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pytest_craft.engine.programs import fused
from pytest_craft.oracle.arithmetic.run import magnitude
from pytest_craft.oracle.judge import ILL_CONDITIONED
from pytest_craft.oracle.reference import widen
from pytest_craft.oracle.values import SYMPTOMS, symptoms
from pytest_craft.oracle.verdict import Check, Fault, Rule
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.runner.target import Target


@dataclass(frozen=True)
class Eager:
    """What a call of a module gives without an export."""

    #: Its small tensor arguments, and how the module describes its options.
    inputs: dict[str, Tensor]
    options: str
    outputs: Sequence[Tensor]
    #: The outputs with the weights and inputs in float64. There are none if the module does not run so.
    wide: Sequence[Tensor]
    #: How far each element moves when the operands of every kernel are moved by what rounding may do.
    spreads: Sequence[Tensor]


@np.errstate(all="ignore")
def module_fault(side: Target, outputs: Sequence[Tensor], eager: Eager, rule: Rule | None) -> Fault | None:
    """The first wrong output; or `unjudged`, if rounding alone could change most elements of any."""
    if len(outputs) != len(eager.outputs):
        detail = f"there are {len(outputs)} outputs where {len(eager.outputs)} are right"
        return Fault("defect", side, "shape", "shape", detail=detail)
    unjudged = None
    for number, (got, right) in enumerate(zip(outputs, eager.outputs, strict=True)):
        if (got.dtype, got.shape) != (right.dtype, right.shape):
            check: Check = "dtype" if got.shape == right.shape else "shape"
            detail = f"it is {got.dtype} {list(got.shape)} where {right.dtype} {list(right.shape)} is right"
            return Fault("defect", side, check, check, detail=detail, output=number)
        allowed = _allowed(right, eager.spreads[number].data, rule)
        expected = right.data
        is_wrong = fused.error_of(got, widen(expected)) > allowed
        if rule is None and len(eager.wide) == len(outputs) and eager.wide[number].shape == got.shape:
            # Where eager PyTorch has lost digits that the export keeps, the export is not wrong.
            expected = eager.wide[number].data
            is_wrong &= fused.error_of(got, expected) > allowed
        if is_wrong.any():
            positions = np.flatnonzero(is_wrong)
            symptom = SYMPTOMS[symptoms(got.data, expected).reshape(-1)[positions[0]]]
            arrays = positions, expected, widen(got.data), allowed
            return Fault("defect", side, "value", symptom, Fault.inputs, "", number, *arrays)
        size = magnitude(right.data.astype(np.result_type(right.data, np.float64)))
        if 2 * np.count_nonzero((allowed > _mean(size) / 2) & (eager.spreads[number].data > 0)) > size.size:
            unjudged = Fault("unjudged", side, detail=ILL_CONDITIONED)
    return unjudged


def _allowed(right: Tensor, spread: Array, rule: Rule | None) -> Array:
    if rule:
        return np.asarray(rule.atol + rule.rtol * magnitude(widen(right.data)))
    if not dtypes.is_inexact(right.dtype):
        return np.asarray(fused.SPREAD * spread)
    # Few runs can all miss one element, but hardly all of its neighbours.
    spread = spread + _mean(magnitude(spread))
    return np.asarray(fused.SPREAD * spread + fused.tolerance(_without_masks(right), right.dtype))


def _without_masks(right: Tensor) -> Array:
    """A masked score says nothing of the size of the others."""
    data = widen(right.data)
    return np.where(np.abs(data) > dtypes.limits(right.dtype).max / 2, 0, data)


def _mean(sizes: Array) -> float:
    return float(sizes.sum() / max(sizes.size, 1))
