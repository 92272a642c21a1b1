"""Clearing many cases of one layout at once. Nearly every case agrees plainly, and NumPy's cost is per call."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.oracle import bounds
from pytest_craft.oracle.judge import Judge
from pytest_craft.oracle.reference import NoReferenceError, widen
from pytest_craft.oracle.signature import allowed_dtypes
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.runner.target import Target

#: Past this many elements a case's arithmetic outweighs its overhead.
_MAX_SIZE = 4096


def can_glance(op: Operator, cases: Sequence[Case]) -> bool:
    return len(cases) > 2 and not (op.observe or op.distribution) and 0 < cases[0].size <= _MAX_SIZE


def _expected(judges: Mapping[int, Judge], first: Judge, cases: Sequence[Case]) -> list[Array]:
    """Each output of the reference, with a leading axis for the cases."""
    if not first.op.elementwise:
        rows = [judges[number].reference.outputs for number in range(len(cases))]
        return [np.array(column, column[0].dtype) for column in zip(*rows, strict=True)]
    shape = np.broadcast_shapes(*(tensor.shape for tensor in cases[0].tensors.values()))
    stacked = {}
    for name, like in cases[0].tensors.items():
        data = widen(np.array([case.tensors[name].data for case in cases]))
        data = data.reshape(len(cases), *[1] * (len(shape) - like.ndim), *like.shape)
        stacked[name] = np.broadcast_to(data, (len(cases), *shape)).reshape(-1)
    outputs = first.reference.raw(first.reference.values | stacked)
    return [each.reshape(len(cases), *shape) for each in outputs]


def plainly_right(
    judges: Mapping[int, Judge], cases: Sequence[Case], outputs: Mapping[Target, Sequence[Sequence[Tensor]]]
) -> dict[Target, list[bool]]:
    """For each side and case, True only where the judge would find nothing in its outputs."""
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
                fine |= bounds.plainly_close(got, wanted, first.precision(dtype))
            elif got.dtype.kind != wanted.dtype.kind and "b" not in (got.dtype.kind, wanted.dtype.kind):
                fine &= np.abs(wanted) < 2**24  # Or the comparison itself has rounded.
            right &= fine.reshape(len(cases), -1).all(axis=1)
            right &= dtype in allowed_dtypes(first.op, cases[0], side, number, wanted)
        found[side] = right.tolist()
    return found
