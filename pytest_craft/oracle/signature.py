"""The dtypes and shapes that an operator's outputs must have, and its choice among equal values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from pytest_craft import promotion
from pytest_craft.catalog.checks import LOOSE_RETURNS
from pytest_craft.catalog.schema import Operator
from pytest_craft.oracle import inputs
from pytest_craft.oracle.verdict import ORDINARY, Fault
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.program.usage import PLAIN
from pytest_craft.runner.target import Target


def _returned(op: Operator, case: Case, side: Target | None, output: int) -> str:
    """The binding's word for an output, or else the operator's. An option that is None names no dtype."""
    for words in (side and op.binding(side).returns, op.returns):
        if words:
            word = words[min(output, len(words) - 1)]
            if word not in op.params or case.args[word] is not None:
                return word
    return "auto"


def allowed_dtypes(op: Operator, case: Case, side: Target | None, output: int, expected: Array) -> tuple[str, ...]:
    """From `returns`; or else the reference's kind of number, at the precision of the case."""
    stated = op.result_dtypes(case, output)
    if stated:
        return stated
    if case.usage.mixed and side:
        allowed: list[str] = []
        for promoted in _promoted(op, case, side):
            allowed += allowed_dtypes(op, promoted, side, output, expected)
        return tuple(dict.fromkeys(allowed))
    word = _returned(op, case, side, output)
    if word in op.params:
        value = case.args[word]
        if isinstance(value, Tensor):
            return (value.dtype,)
        return dtypes.expand(str(value))
    indices = LOOSE_RETURNS["index"]
    if op.shipped and side and side.spec.index_dtype:
        indices = (side.spec.index_dtype,)
    if word == "index":
        return indices
    if word != "auto":
        return LOOSE_RETURNS.get(word, (word,))
    dtype, kind = op.dtype_of(case.args), expected.dtype.kind
    if kind == "b":
        return ("bool",)
    if kind in "iu" and dtype and dtypes.kind(dtype) == "int":
        return (dtype,)
    if kind in "iu":
        return indices
    if not dtypes.is_inexact(dtype):
        return dtypes.CLASSES["complex" if kind == "c" else "float"]
    if kind == "c":
        return ("complex128" if dtypes.real_part(dtype) == "float64" else "complex64",)
    return (dtypes.real_part(dtype),)


def _promoted(op: Operator, case: Case, side: Target) -> Iterator[Case]:
    """The call with its operands in each dtype that the framework's rule allows."""
    operands = {}
    for name in filter(case.tensors.__contains__, op.alike):
        tensor = case.tensors[name]
        weight = promotion.TENSOR if tensor.ndim else promotion.ZERO_D
        if name == case.usage.scalar:
            weight = promotion.NUMBER
        operands[name] = promotion.Operand(tensor.dtype, weight)
    rule = side.spec.promotion or promotion.of_highest_kind
    for dtype in rule(list(operands.values())):
        yield case.used(PLAIN).with_args({name: Tensor(dtype, case.tensors[name].data) for name in operands})


def _shapes(tensors: Sequence[Tensor | Array]) -> str:
    return ", ".join(str(list(each.shape)) for each in tensors)


def shape_faults(case: Case, side: Target, outputs: Sequence[Tensor], expected: Sequence[Array]) -> Iterator[Fault]:
    got, right = _shapes(outputs), _shapes(expected)
    if got != right:
        detail = f"the shape is {got} where {right} is right"
        yield Fault("defect", side, "shape", "shape", inputs.case_classes(case), detail)


def dtype_faults(
    op: Operator, case: Case, side: Target, outputs: Sequence[Tensor], expected: Sequence[Array]
) -> Iterator[Fault]:
    for number, (got, right) in enumerate(zip(outputs, expected, strict=True)):
        allowed = allowed_dtypes(op, case, side, number, right)
        if got.dtype not in allowed:
            # A dtype follows from the layout, whatever the values are.
            classes = inputs.case_classes(case) & {"empty"} or frozenset([ORDINARY])
            detail = f"the dtype is {got.dtype} where {' or '.join(allowed)} is right"
            yield Fault("defect", side, "dtype", "dtype", classes, detail, number)


def tie_faults(case: Case, side: Target, outputs: Sequence[Tensor], expected: Sequence[Array]) -> Iterator[Fault]:
    """For indices that point to the right values, and are documented to be the first that do."""
    classes = inputs.case_classes(case)
    if classes & {"nan", "subnormal"}:
        return
    for number, (got, right) in enumerate(zip(outputs, expected, strict=True)):
        positions = np.flatnonzero(got.data != right)
        if right.dtype.kind in "iu" and positions.size:
            detail = "of equal values, the first is documented to be chosen"
            arrays = positions, right, got.data, np.zeros(right.shape)
            yield Fault("defect", side, "value", "tie", classes, detail, number, *arrays)
