"""Passing many cases of one layout at once. Nearly every case agrees plainly, and NumPy's cost is per call."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.oracle import budget, gradients
from pytest_craft.oracle.arithmetic.run import Rounding
from pytest_craft.oracle.evaluation import Evaluation
from pytest_craft.oracle.judge import Judge
from pytest_craft.oracle.reference import NoReferenceError, Reference, Values, widen
from pytest_craft.oracle.signature import allowed_dtypes
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor, cotangent
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Target

#: Past this many elements a case's arithmetic outweighs its overhead.
_MAX_SIZE = 4096


@dataclass
class Passed:
    """For each case, True only where the judge would find nothing."""

    #: In its outputs.
    outputs: list[bool]
    #: In its whole outcome, gradients included.
    whole: list[bool]


def applies(op: Operator, cases: Sequence[Case]) -> bool:
    if op.observe or op.distribution or op.preludes or cases[0].usage:
        return False
    return len(cases) > 2 and 0 < cases[0].size <= _MAX_SIZE


def _stacked(cases: Sequence[Case]) -> tuple[Values, tuple[int, ...]]:
    """The operands of all the cases of an elementwise operator as vectors of one length; and one case's shape."""
    shape = np.broadcast_shapes(*(tensor.shape for tensor in cases[0].tensors.values()))
    stacked = {}
    for name, like in cases[0].tensors.items():
        data = widen(np.array([case.tensors[name].data for case in cases]))
        if like.shape != shape:
            data = data.reshape(len(cases), *[1] * (len(shape) - like.ndim), *like.shape)
            data = np.broadcast_to(data, (len(cases), *shape))
        stacked[name] = data.reshape(-1)
    return stacked, shape


def _expected(judges: Mapping[int, Judge], first: Judge, cases: Sequence[Case]) -> list[Array]:
    """Each output of the reference, with a leading axis for the cases."""
    if not first.op.elementwise:
        rows = [judges[number].reference.outputs for number in range(len(cases))]
        return [np.array(column, column[0].dtype) for column in zip(*rows, strict=True)]
    stacked, shape = _stacked(cases)
    return [each.reshape(len(cases), *shape) for each in first.reference.raw(first.reference.values | stacked)]


def _overflows_alike(got: Array, wanted: Array, dtype: str) -> Array:
    if got.dtype.kind == "c":
        return np.asarray(np.isnan(wanted) & ~np.isfinite(got))
    return np.asarray(
        np.isinf(got) & (wanted.dtype.kind == "f") & (wanted.real * np.sign(got) > dtypes.limits(dtype).max)
    )


def plainly_right(
    judges: Mapping[int, Judge], cases: Sequence[Case], outcomes: Mapping[Target, Sequence[Outcome]]
) -> dict[Target, Passed]:
    first = judges[0]
    try:
        expected = _expected(judges, first, cases)
    except (NoReferenceError, ValueError):  # Shapes that depend on values do not stack.
        return {}
    passed = {}
    for side, own in outcomes.items():
        if any(outcome.changed for outcome in own):
            continue
        right = _plain_outputs(first, side, own, expected)
        whole = []
        for is_right, outcome in zip(right, own, strict=True):
            whole.append(is_right and not outcome.error and outcome.gradients is None)
        passed[side] = Passed(right, whole)
    if first.op.elementwise:
        _pass_gradients(first, cases, outcomes, passed)
    return passed


def _layout(outcome: Outcome) -> list[tuple[str, tuple[int, ...]]]:
    return [(each.dtype, each.shape) for each in outcome.outputs or ()]


def _plain_outputs(first: Judge, side: Target, outcomes: Sequence[Outcome], expected: Sequence[Array]) -> list[bool]:
    count, layout = len(outcomes), _layout(outcomes[0])
    if len(layout) != len(expected) or any(_layout(each) != layout for each in outcomes):
        return [False] * count
    right = np.ones(count, bool)
    for number, wanted in enumerate(expected):
        dtype, shape = layout[number]
        if shape != wanted.shape[1:] or dtype not in allowed_dtypes(first.op, first.case, side, number, wanted):
            return [False] * count
        got = np.array([(each.outputs or ())[number].data for each in outcomes])
        right &= _plain_elements(first, got, wanted, dtype).reshape(count, -1).all(axis=1)
    return list(right.tolist())


def _plain_elements(first: Judge, got: Array, wanted: Array, dtype: str) -> Array:
    fine: Array = (got == wanted) | ((got != got) & (wanted != wanted) & (got.dtype.kind == "f"))
    if dtypes.is_inexact(dtype) and first.op.accuracy != "exact" and wanted.dtype.kind in "fc":
        fine |= budget.plainly_close(got, wanted, first.precision(dtype))
        if not fine.all():
            fine |= _overflows_alike(got, wanted, dtype)
    elif got.dtype.kind != wanted.dtype.kind and "b" not in (got.dtype.kind, wanted.dtype.kind):
        fine &= np.abs(wanted) < 2**24  # Or the comparison itself has rounded.
    return fine


def _pass_gradients(
    first: Judge, cases: Sequence[Case], outcomes: Mapping[Target, Sequence[Outcome]], passed: dict[Target, Passed]
) -> None:
    """For the cases of an elementwise operator that want the same gradients as the first that wants any."""
    wrt = next((case.wrt for case in cases if case.wrt), None)
    chosen = [number for number, case in enumerate(cases) if case.wrt == wrt]
    expected = None
    for side, own in outcomes.items():
        rows = [own[number].gradients or () for number in chosen]
        if side not in passed or not rows or not all(rows) or side.cotangent is not cotangent:
            continue
        expected = expected or _expected_gradients(first, [cases[number] for number in chosen])
        if not expected:
            return
        right = np.ones(len(chosen), bool)
        for place, name in enumerate(wrt or ()):
            got = _stacked_gradients(rows, place, cases[chosen[0]].tensors[name])
            right &= budget.plainly_close(got, expected[place], first.precision()).all(axis=1)
        for place in np.flatnonzero(right):
            passed[side].whole[chosen[place]] = passed[side].outputs[chosen[place]]


def _expected_gradients(first: Judge, cases: Sequence[Case]) -> list[Array]:
    """For each tensor of `wrt`, a row for each case. The row is NaN, which nothing is close to, if an input is."""
    stacked, shape = _stacked(cases)
    count = len(cases)
    assert first.op.reference is not None
    reference = Reference(first.op, cases[0], first.op.reference)
    reference.values |= stacked
    weights = np.tile(cotangent(shape).reshape(-1), count)
    exact = Evaluation(reference, Rounding.of(first.precision()), lambda _: weights).exact
    finite = np.ones(count, bool)
    for operand in stacked.values():
        finite &= np.isfinite(operand).reshape(count, -1).all(axis=1)
    found = []
    for name, broadcast in zip(cases[0].wrt, exact or (), strict=False):
        like = cases[0].tensors[name]
        summed = np.zeros((count, like.data.size), broadcast.dtype)
        np.add.at(summed.T, gradients.owners(like.shape, shape).reshape(-1), broadcast.reshape(count, -1).T)
        summed[~finite] = np.nan
        found.append(summed)
    return found


def _stacked_gradients(rows: Sequence[Sequence[Tensor | None]], place: int, like: Tensor) -> Array:
    """A row for each case; NaN if any gradient is missing or unlike its tensor."""
    datas = []
    for row in rows:
        gradient = row[place]
        if gradient is None or (gradient.dtype, gradient.shape) != (like.dtype, like.shape):
            return np.asarray(np.nan)
        datas.append(gradient.data)
    return np.array(datas, np.float64).reshape(len(rows), -1)
