"""The error of each side as one input of a finding is scaled up and down: where the fault begins, and how it grows."""

from __future__ import annotations

import contextlib
import math
from typing import Any

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.finding import observed_part
from pytest_craft.engine.trial import Result, Trial
from pytest_craft.errors import CraftError
from pytest_craft.oracle.arithmetic.run import magnitude
from pytest_craft.oracle.expectation import Expectation
from pytest_craft.oracle.reference import NoReferenceError, Reference, quiet, widen
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array
from pytest_craft.strategies.validity import violation

#: Points on each side of the failing input.
_POINTS = 20
_LEAST_POINTS = 3
#: Powers of two on each side, at least. From an extreme input the sweep reaches as far as ordinary ones.
_OCTAVES = 5
#: A finding that did not shrink below this many elements costs too much to sweep.
_MAX_SIZE = 4096
#: The wrong elements that are followed.
_ELEMENTS = 3


def curve(trial: Trial, result: Result, fault: Fault) -> dict[str, Any]:
    """The data of the plot, or nothing where the fault has no wrong number or its input no size.

    `input` names the tensor that is scaled, `x` holds its largest element at each point, and `failing` is the place in
    `x` of the finding itself. For each side, `errors` holds the relative error of the wrong elements ("inf" where it is
    not finite, None where there is no result), and `wrong` the places that the oracle holds against it.
    """
    op, case = trial.op, result.case
    if case.usage or not _can_sweep(trial, case, fault):
        return {}
    name = _most_extreme(op, case)
    if not name:
        return {}
    rows = _sweep(trial, _points(op, case, name))
    digests = [row.case.digest for row in rows.values()]
    if case.digest not in digests:
        return {}
    errors: dict[str, list[float | str | None]] = {}
    wrong: dict[str, list[int]] = {}
    for side in trial.pair.sides:
        errors[side.name], wrong[side.name] = [], []
    for place, row in enumerate(rows.values()):
        with quiet:
            measured = _errors(op, row, fault)
        for side_name in errors:
            errors[side_name].append(measured.get(side_name))
            if _is_wrong(row, side_name, fault):
                wrong[side_name].append(place)
    dtype = op.dtype_of(case.args)
    return {
        "input": name,
        "x": list(rows),
        "failing": digests.index(case.digest),
        "eps": dtypes.limits(dtype).eps if dtypes.is_inexact(dtype) else None,
        "errors": errors,
        "wrong": wrong,
    }


def _sweep(trial: Trial, points: dict[float, Case]) -> dict[float, Result]:
    if len(points) < _LEAST_POINTS:
        return {}
    try:
        with contextlib.ExitStack() as stack:
            for side in trial.pair.sides:
                stack.enter_context(trial.expecting("timeout", side))
            by_digest = {each.case.digest: each for each in trial.run(list(points.values()))}
    except CraftError:
        return {}  # The reference refuses a point. A plot is not worth the item.
    return {x: by_digest[case.digest] for x, case in sorted(points.items()) if case.digest in by_digest}


def _can_sweep(trial: Trial, case: Case, fault: Fault) -> bool:
    if trial.pair.compiles or trial.pair.source.recording or trial.pair.target.recording:
        return False
    plain = len(case.program.nodes) == 1 and not (case.after or case.outside) and case.size <= _MAX_SIZE
    numeric = bool(fault.positions.size) and fault.verdict != "flaky" and not trial.op.distribution
    return plain and numeric and trial.op.reference is not None and not {"nan", "inf"} & fault.inputs


def _peak(data: Array) -> float:
    """The finite element of the largest magnitude: with its sign if it is real."""
    values = widen(data).reshape(-1)
    if values.dtype.kind not in "fc":
        values = values.astype(float)
    peak = values[np.argmax(magnitude(values))]
    if data.dtype.kind == "c":
        return float(abs(peak))
    return float(peak)


def _most_extreme(op: Operator, case: Case) -> str:
    """Of the tensors in the case's own dtype, the one that is farthest in size from 1. Indices have another dtype."""
    dtype = op.dtype_of(case.args)
    octaves = {}
    for name, tensor in case.tensors.items():
        if tensor.dtype != dtype or dtype == "bool" or not tensor.data.size:
            continue
        peak = _peak(tensor.data)
        if peak and math.isfinite(peak):
            octaves[name] = abs(math.log2(abs(peak)))
    return max(octaves, key=octaves.__getitem__, default="")


def _points(op: Operator, case: Case, name: str) -> dict[float, Case]:
    """The cases of the sweep by their place on the axis. They keep to the constraints if the finding does."""
    tensor = case.tensors[name]
    peak, inexact = _peak(tensor.data), dtypes.is_inexact(tensor.dtype)
    largest = dtypes.limits(tensor.dtype).max if inexact else np.iinfo(tensor.dtype).max
    octaves = max(_OCTAVES, abs(math.log2(abs(peak))) + 2)
    is_valid = not violation(op, case.args)
    points: dict[float, Case] = {}
    with quiet:
        for factor in np.exp2(np.linspace(-octaves, octaves, 2 * _POINTS + 1, dtype=np.longdouble)):
            if abs(peak) * factor < largest:
                scaled = dtypes.make(widen(tensor.data) * factor, tensor.dtype, tensor.view)
                near = case.with_args({name: scaled})
                x = _peak(scaled.data)
                if x and math.isfinite(x) and not (is_valid and violation(op, near.args)):
                    points[x] = near
    return points | {peak: case}


def _errors(op: Operator, row: Result, fault: Fault) -> dict[str, float | str]:
    assert op.reference is not None
    dtype = op.dtype_of(row.case.args)
    reference = Reference(op, row.case, op.reference)
    positions, errors = fault.positions[:_ELEMENTS], {}
    with contextlib.suppress(NoReferenceError, IndexError):
        if fault.check == "gradient":
            exact = Expectation(reference).gradients(fault.precision or dtype, fault.side)
            expected = (exact or [])[fault.output].reshape(-1)[positions]
        else:
            if dtypes.real_part(dtype) == "float64":
                reference = reference.at("long")
            expected = reference.observed[fault.output].reshape(-1)[positions]
        for side, outcome in row.outcomes.items():
            got = observed_part(reference, outcome, fault)
            if got is not None and not (fault.check == "gradient" and np.isnan(expected).any()):
                errors[side.name] = _relative(got.reshape(-1)[positions], expected, dtype)
    return errors


def _relative(got: Array, expected: Array, dtype: str) -> float | str:
    """Relative to the right value; absolute where that is zero. A value that the dtype cannot hold counts rounded."""
    got, expected = np.asarray(got, np.clongdouble), np.asarray(expected, np.clongdouble)
    same = (got == expected) | (np.isnan(got) & np.isnan(expected))
    scale = np.where(expected == 0, 1, np.abs(expected))
    if dtypes.is_inexact(dtype):
        limits = dtypes.limits(dtype)
        same |= (np.abs(expected) > limits.max) & np.isinf(got) & (np.sign(got.real) == np.sign(expected.real))
        scale = np.maximum(scale, limits.tiny)
    error = float(np.where(same, 0, np.abs(got - expected) / scale).max())
    return float(f"{error:.3g}") if error < 1e300 else "inf"


def _is_wrong(row: Result, side: str, fault: Fault) -> bool:
    for each in row.faults:
        if (each.side.name, each.check) == (side, fault.check) and each.verdict in (
            "defect",
            "disagree",
            fault.verdict,
        ):
            return True
    return False
