"""From a comparison to faults: how each element is wrong, and on what class of input."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pytest_craft.oracle import inputs
from pytest_craft.oracle.budget import Comparison
from pytest_craft.oracle.expectation import Expectation
from pytest_craft.oracle.gradients import reaching
from pytest_craft.oracle.reference import NoReferenceError, Reference
from pytest_craft.oracle.verdict import INPUT_CLASSES, ORDINARY, Check, Fault
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.runner.target import Target

SYMPTOMS = ("nan", "inf", "finite", "inexact", "wrong", "flush")
#: A result with two right digits is `inexact`. A known inexactness then cannot hide a result that is plainly wrong.
_INEXACT = 1e-2


def symptoms(got: Array, expected: Array) -> Array:
    """Each element's position in SYMPTOMS."""
    if got.dtype.kind not in "fc":
        return np.full(got.shape, SYMPTOMS.index("wrong"))
    close = np.abs(got - expected) < _INEXACT * np.abs(expected)
    return np.select([np.isnan(got), np.isinf(got), ~np.isfinite(expected), close], range(4), SYMPTOMS.index("wrong"))


def flushed_tensor(tensor: Tensor) -> Tensor:
    if not dtypes.is_inexact(tensor.dtype):
        return tensor
    parts = tensor.data.reshape(-1).view(tensor.data.real.dtype)
    zeroed = np.where(np.abs(parts) < dtypes.limits(tensor.dtype).tiny, np.copysign(0, parts), parts)
    return dtypes.make(zeroed.astype(parts.dtype).view(tensor.data.dtype).reshape(tensor.shape), tensor.dtype)


def without_subnormals(case: Case) -> Case:
    return case.with_args({name: flushed_tensor(tensor) for name, tensor in case.tensors.items()})


def _flushed(reference: Reference, output: int, got: Array, dtype: str) -> Array:
    """Where the result is right for inputs whose subnormals were read as zero."""
    flushed = Reference(reference.op, without_subnormals(reference.case), reference.compute)
    try:
        if flushed.observed[output].shape != got.shape:
            return np.zeros(got.shape, bool)
        comparison = Expectation(flushed).compare(output, got, dtype)
    except NoReferenceError:
        return np.zeros(got.shape, bool)
    if comparison is None:
        return np.ones(got.shape, bool)
    # A kernel that only moves values around may pass a subnormal on that it compared as zero.
    both_tiny = (np.abs(got) < reference.values["finfo"].tiny) & (flushed.observed[output] == 0)
    return np.asarray(~comparison.wrong | (both_tiny & (got.dtype.kind == "f")))


def _element_classes(reference: Reference, shape: tuple[int, ...]) -> Array:
    """For an elementwise operator, the class of input of each element of an output or of a gradient."""
    whole = np.broadcast_shapes(shape, *(each.shape for each in reference.case.tensors.values()))
    codes = inputs.broadcast_classes(reference.case, whole)
    if whole == shape:
        return codes
    own = np.full(shape, inputs.CODES[ORDINARY], np.int8)
    for code in np.unique(codes)[::-1]:
        own[reaching(codes == code, shape)] = code
    return own


def derivative_faults(
    case: Case, check: Check, number: int, comparison: Comparison, dtype: str, side: Target
) -> Iterator[Fault]:
    """For a derivative that is judged by differences, one fault for each symptom."""
    got, expected = comparison.got, comparison.expected
    kinds = symptoms(got, expected)
    for kind in np.unique(kinds[comparison.wrong]):
        positions = np.flatnonzero(comparison.wrong & (kinds == kind))
        arrays = positions, expected, got, comparison.allowed
        yield Fault("defect", side, check, SYMPTOMS[kind], inputs.case_classes(case), "", number, *arrays, dtype)


def faults(
    reference: Reference, check: Check, number: int, comparison: Comparison, dtype: str, side: Target
) -> Iterator[Fault]:
    """The elements that are off, parted by verdict, symptom and (for an elementwise operator) class of input."""
    op, got, expected = reference.op, comparison.got, comparison.expected
    if not comparison.off.any():
        return
    classes = inputs.case_classes(reference.case)
    by_element = op.elementwise or ORDINARY in classes
    codes = np.full(got.shape, inputs.CODES[ORDINARY], np.int8)
    if op.elementwise:
        codes = _element_classes(reference, got.shape)
    if by_element and expected.dtype.kind in "fc":
        # Plain inputs are not ordinary at a pole, outside the domain, or where the result nears overflow.
        plain = codes == inputs.CODES[ORDINARY]
        near_overflow = np.abs(expected) > dtypes.limits(dtype).max / (8 if dtype == "float16" else 1024)
        codes = np.where(plain & near_overflow, inputs.CODES["huge"], codes)
        codes = np.where(plain & ~np.isfinite(expected), inputs.CODES["domain"], codes)
    kinds = symptoms(got, expected)
    if check == "value" and "subnormal" in classes and comparison.wrong.any():
        flushed = _flushed(reference, number, got, dtype) & comparison.wrong
        kinds = np.where(flushed, SYMPTOMS.index("flush"), kinds)
    keys = np.asarray((codes.astype(int) * len(SYMPTOMS) + kinds) * 2 + comparison.wrong).reshape(-1)
    off = comparison.off.reshape(-1)
    for key in np.unique(keys[off]):
        code, kind = divmod(int(key) // 2, len(SYMPTOMS))
        own = frozenset([INPUT_CLASSES[code]]) if by_element else classes
        if SYMPTOMS[kind] == "flush":
            own = frozenset(["subnormal"])
        yield Fault(
            "defect" if key % 2 else "imprecise",
            side,
            check,
            SYMPTOMS[kind],
            own,
            output=number,
            positions=np.flatnonzero(off & (keys == key)),
            expected=expected,
            observed=got,
            allowed=comparison.allowed,
            precision=dtype,
        )
