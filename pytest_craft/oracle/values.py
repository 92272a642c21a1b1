"""Comparing one side's output values with a reference."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pytest_craft.oracle import bounds, inputs
from pytest_craft.oracle.reference import NoReferenceError, Reference
from pytest_craft.oracle.verdict import INPUT_CLASSES, ORDINARY, Fault
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array
from pytest_craft.runner.target import Target

SYMPTOMS = ("nan", "inf", "finite", "inexact", "wrong", "flush")
#: A result with two right digits is `inexact`. A known inexactness then cannot hide a result that is plainly wrong.
_INEXACT = 1e-2


@dataclass
class Comparison:
    """One output against the reference, element by element."""

    got: Array
    expected: Array
    #: Outside the rounding bound.
    off: Array
    #: Outside the customary tolerance too.
    wrong: Array
    allowed: Array


def compare(reference: Reference, output: int, got: Array, dtype: str) -> Comparison | None:
    """None when every element is within the rounding bound. `dtype` is the precision that is asked of `got`."""
    op, expected = reference.op, reference.observed[output]
    if got.dtype.kind not in "fc" or op.accuracy == "exact":
        expected = _as_result(expected, got, dtype)
        off = np.asarray((got != expected) & ~((got != got) & (expected != expected)))
        return Comparison(got, expected, off, off, np.zeros(got.shape)) if off.any() else None
    if expected.dtype.kind not in "fc":
        expected = expected.astype(np.float64)
    if bounds.plainly_close(got, expected, dtype).all():
        return None
    error = bounds.distance(got, expected, dtype, strict_complex=op.elementwise and len(reference.floating) == 1)
    allowed = bounds.allowance(reference, output, dtype, error, got)
    off = np.asarray(error > allowed)
    if not off.any():
        return None
    tolerated = np.maximum(allowed, bounds.customary(expected, dtype, op.accuracy))
    return Comparison(
        got, expected, off, np.asarray(error > tolerated), np.where(error > tolerated, tolerated, allowed)
    )


def _as_result(expected: Array, got: Array, dtype: str) -> Array:
    """An exact reference as the result's dtype holds it: rounded once, or wrapped."""
    if expected.dtype.kind == "c":
        return dtypes.make(expected, "complex128" if dtypes.real_part(dtype) == "float64" else "complex64").data
    return dtypes.make(expected, dtypes.real_part(dtype) if got.dtype.kind in "fc" else got.dtype.name).data


def symptoms(got: Array, expected: Array) -> Array:
    """Each element's position in SYMPTOMS."""
    if got.dtype.kind not in "fc":
        return np.full(got.shape, SYMPTOMS.index("wrong"))
    close = np.abs(got - expected) < _INEXACT * np.abs(expected)
    return np.select([np.isnan(got), np.isinf(got), ~np.isfinite(expected), close], range(4), SYMPTOMS.index("wrong"))


def _flushed(reference: Reference, output: int, got: Array, dtype: str) -> Array:
    """Where the result is right for inputs whose subnormals were read as zero."""
    changes = {}
    for name in reference.floating:
        tensor = reference.case.tensors[name]
        parts = tensor.data.reshape(-1).view(tensor.data.real.dtype)
        zeroed = np.where(np.abs(parts) < dtypes.limits(tensor.dtype).tiny, np.copysign(0, parts), parts)
        changes[name] = dtypes.make(
            zeroed.astype(parts.dtype).view(tensor.data.dtype).reshape(tensor.shape), tensor.dtype
        )
    flushed = Reference(reference.op, reference.case.with_args(changes), reference.compute, reference.precision)
    try:
        if flushed.observed[output].shape != got.shape:
            return np.zeros(got.shape, bool)
        comparison = compare(flushed, output, got, dtype)
    except NoReferenceError:
        return np.zeros(got.shape, bool)
    # A kernel that only moves values around may pass a subnormal on that it compared as zero.
    both_tiny = (np.abs(got) < reference.values["finfo"].tiny) & (flushed.observed[output] == 0)
    return np.ones(got.shape, bool) if comparison is None else ~comparison.wrong | (both_tiny & (got.dtype.kind == "f"))


def faults(reference: Reference, output: int, comparison: Comparison, dtype: str, side: Target) -> Iterator[Fault]:
    """The elements that are off, parted by verdict, symptom and (for an elementwise operator) class of input."""
    op, case, got, expected = reference.op, reference.case, comparison.got, comparison.expected
    classes = inputs.case_classes(case)
    codes = np.full(got.shape, inputs.CODES[ORDINARY], np.int8)
    if op.elementwise:
        codes = inputs.broadcast_classes(case, got.shape)
    if (op.elementwise or ORDINARY in classes) and expected.dtype.kind in "fc":
        # Plain inputs are not ordinary at a pole, outside the domain, or where the result nears overflow.
        plain = codes == inputs.CODES[ORDINARY]
        near_overflow = np.abs(expected) > dtypes.limits(dtype).max / 1024 * (128 if dtype == "float16" else 1)
        codes = np.where(plain & near_overflow, inputs.CODES["huge"], codes)
        codes = np.where(plain & ~np.isfinite(expected), inputs.CODES["domain"], codes)
    kinds = symptoms(got, expected)
    if "subnormal" in classes and comparison.wrong.any():
        flushed = _flushed(reference, output, got, dtype) & comparison.wrong
        kinds = np.where(flushed, SYMPTOMS.index("flush"), kinds)
    keys = np.asarray((codes.astype(int) * len(SYMPTOMS) + kinds) * 2 + comparison.wrong).reshape(-1)
    off = comparison.off.reshape(-1)
    for key in np.unique(keys[off]):
        code, symptom = divmod(int(key) // 2, len(SYMPTOMS))
        own = frozenset([INPUT_CLASSES[code]]) if op.elementwise or ORDINARY in classes else classes
        own = frozenset(["subnormal"]) if SYMPTOMS[symptom] == "flush" else own
        verdict, positions = "defect" if key % 2 else "imprecise", np.flatnonzero(off & (keys == key))
        yield Fault(
            verdict, side, "value", SYMPTOMS[symptom], own, "", output, positions, expected, got, comparison.allowed
        )
