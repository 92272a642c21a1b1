"""Clearing many cases of one layout at once. Nearly every case agrees plainly, and NumPy's cost is per call."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence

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


def can_glance(op: Operator, cases: Sequence[Case]) -> bool:
    return len(cases) > 2 and not (op.observe or op.distribution) and 0 < cases[0].size <= _MAX_SIZE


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
) -> dict[Target, tuple[list[bool], list[bool]]]:
    """For each side and case, True only where the judge would find nothing: in its outputs; in its whole outcome."""
    right = _plain_outputs(judges, cases, {side: [e.outputs or () for e in rows] for side, rows in outcomes.items()})
    whole = {
        side: [
            fine and not each.error and each.gradients is None for fine, each in zip(row, outcomes[side], strict=True)
        ]
        for side, row in right.items()
    }
    wrt = next((case.wrt for case in cases if case.wrt), None)
    chosen = [number for number, case in enumerate(cases) if case.wrt == wrt]
    given = {side: [outcomes[side][number].gradients or () for number in chosen] for side in right}
    given = {side: rows for side, rows in given.items() if all(rows) and side.cotangent is cotangent}
    if chosen and given and judges[0].op.elementwise:
        for side, row in _plain_gradients(judges[0], [cases[number] for number in chosen], given).items():
            for number in itertools.compress(chosen, row):
                whole[side][number] = right[side][number]
    return {side: (right[side], whole[side]) for side in right}


def _plain_outputs(
    judges: Mapping[int, Judge], cases: Sequence[Case], outputs: Mapping[Target, Sequence[Sequence[Tensor]]]
) -> dict[Target, list[bool]]:
    first = judges[0]
    try:
        expected = _expected(judges, first, cases)
    except (NoReferenceError, ValueError):  # Shapes that depend on values do not stack.
        return {}
    layout = [each.shape[1:] for each in expected]
    found = {}
    for side, rows in outputs.items():
        kinds = [(each.dtype, each.shape) for each in rows[0]]
        if [shape for _, shape in kinds] != layout or any([(e.dtype, e.shape) for e in r] != kinds for r in rows):
            continue
        right = np.ones(len(cases), bool)
        for number, ((dtype, _), wanted) in enumerate(zip(kinds, expected, strict=True)):
            got = np.array([row[number].data for row in rows])
            fine = (got == wanted) | ((got != got) & (wanted != wanted) & (got.dtype.kind == "f"))
            if dtypes.is_inexact(dtype) and first.op.accuracy != "exact" and wanted.dtype.kind in "fc":
                fine |= budget.plainly_close(got, wanted, first.precision(dtype))
                if not fine.all():
                    fine |= _overflows_alike(got, wanted, dtype)
            elif got.dtype.kind != wanted.dtype.kind and "b" not in (got.dtype.kind, wanted.dtype.kind):
                fine &= np.abs(wanted) < 2**24  # Or the comparison itself has rounded.
            right &= fine.reshape(len(cases), -1).all(axis=1)
            right &= dtype in allowed_dtypes(first.op, cases[0], side, number, wanted)
        found[side] = right.tolist()
    return found


def _plain_gradients(
    first: Judge, cases: Sequence[Case], given: Mapping[Target, Sequence[Sequence[Tensor | None]]]
) -> dict[Target, list[bool]]:
    """For cases of an elementwise operator that all want the same gradients."""
    stacked, shape = _stacked(cases)
    count, dtype = len(cases), first.precision()
    assert first.op.reference is not None
    reference = Reference(first.op, cases[0], first.op.reference)
    reference.values |= stacked
    weights = np.tile(cotangent(shape).reshape(-1), count)
    exact = Evaluation(reference, Rounding.of(dtype), lambda _: weights).exact
    if exact is None:
        return {}
    finite = np.all([np.isfinite(each).reshape(count, -1).all(axis=1) for each in stacked.values()], axis=0)
    right = dict.fromkeys(given, finite)
    for number, name in enumerate(cases[0].wrt):
        like = cases[0].tensors[name]
        expected = np.zeros((count, like.data.size), exact[number].dtype)
        owner = gradients.owners(like.shape, shape).reshape(-1)
        np.add.at(expected.T, owner, exact[number].reshape(count, -1).T)
        for side, rows in given.items():
            alike = [e.data for row in rows if (e := row[number]) and (e.dtype, e.shape) == (like.dtype, like.shape)]
            got = np.array(alike, np.float64).reshape(count, -1) if len(alike) == count else np.asarray(np.nan)
            right[side] = right[side] & budget.plainly_close(got, expected, dtype).all(axis=1)
    return {side: each.tolist() for side, each in right.items()}
