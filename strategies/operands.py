"""Operands for which a kernel may have a shortcut: one tensor twice, a single number, zeros, a cotangent's layout.

They are for eager kernels. A compiler would spend a compilation on each.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.usage import Usage
from pytest_craft.strategies.domains import conform
from pytest_craft.strategies.layout import Layout, Slot, simplest
from pytest_craft.strategies.sampler import Sampler, operands
from pytest_craft.strategies.validity import violation

_SIZE = 3
#: On these a function of a number and itself is not what algebra says.
_NOT_ALGEBRAIC = (0, 1.5, np.inf, -0.75, np.nan, 2, -np.inf)
#: It needs every digit of a floating dtype.
_FRACTION = 0.3
#: It is 1 if it passes through 32 bits.
_LARGE_INTEGER = 2**32 + 1


def shortcut_cases(op: Operator, dtype: str) -> list[Case]:
    if not op.lead or op.distribution or op.preludes or op.form_of:
        return []
    sampler = Sampler(op, dtype, "shortcuts")
    found = [*_twice(sampler), *_single_numbers(sampler), *_unchanged(sampler), *_cotangents(sampler)]
    return [case for case in found if case.usage.mixed or not violation(op, case.args)]


def _square(sampler: Sampler) -> Layout | None:
    """With equal sizes and plain options, so that the operands are likely to have one shape."""
    shape = (_SIZE, _SIZE)
    wanted = dict.fromkeys(sampler.op.tensors, shape) | dict.fromkeys(sampler.op.letters, _SIZE)
    return sampler.layout(wanted | sampler.shaped(shape, ()), simplest)


def _twice(sampler: Sampler) -> Iterator[Case]:
    """The gradient of such a tensor is the sum of those of both operands."""
    op = sampler.op
    if sampler.dtype != "float32" or len(op.alike) < 2:
        return
    layout = _square(sampler)
    slots = operands(layout or {})
    first, second = op.alike[:2]
    if layout is None or first not in slots or slots[first] != slots.get(second):
        return
    usage = Usage(same=(first, second))
    case = sampler.case(layout, grad=True)
    if first in case.wrt and second in case.wrt:
        yield case.used(usage)
    if op.elementwise:
        yield sampler.case(layout, {first: _NOT_ALGEBRAIC}).used(usage)


def _single_numbers(sampler: Sampler) -> Iterator[Case]:
    """Each operand that broadcasts as a 0-d tensor, and the last as a Python number that only this dtype holds."""
    op, dtype = sampler.op, sampler.dtype
    names = [name for name in op.alike if op.params[name].broadcast]
    if not op.elementwise or not names or not op.lead or dtype not in ("float32", "float64", "int64"):
        return
    layout = sampler.layout(sampler.shaped((2, 5)), simplest)
    if layout is None or names[-1] not in operands(layout):
        return
    if dtypes.is_inexact(dtype):
        for name in dict.fromkeys([op.lead, names[-1]]):
            single = conform(op.params[name], Slot(dtype, ()), _FRACTION)
            yield sampler.case(layout, grad=True).with_args({name: single})
    if op.reference is None or op.reference.names & {"finfo", "dtypes"}:
        return
    number = conform(op.params[names[-1]], Slot(dtype, ()), _FRACTION if dtypes.is_inexact(dtype) else _LARGE_INTEGER)
    yield sampler.case(layout).with_args({names[-1]: number}).used(Usage(mixed=True, scalar=names[-1]))


def _unchanged(sampler: Sampler) -> Iterator[Case]:
    """Many operators leave zeros as they are. The result must be a new tensor all the same."""
    op = sampler.op
    layout = _square(sampler) if sampler.is_first else None
    if layout and op.lead and op.lead in operands(layout):
        yield sampler.case(layout, {op.lead: 0}).used(Usage(aliasing=True))


def _cotangents(sampler: Sampler) -> Iterator[Case]:
    """What the backward pass of a convolution, and that of a concatenation, hand on."""
    if sampler.dtype != "float32":
        return
    for view, shape in (("channels_last", (2, 3, 2, 3)), ("rows", (3, 4))):
        wanted = dict.fromkeys(sampler.op.letters, _SIZE) | sampler.shaped(shape, shape[:-2])
        layout = sampler.layout(wanted, simplest)
        case = layout and sampler.case(layout, grad=True)
        if case and case.wrt and (view == "rows" or any(each.ndim > 3 for each in case.tensors.values())):
            yield case.used(Usage(cotangent=view))
