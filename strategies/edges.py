"""The edge phase: deterministic cases from general classes of input. docs/inputs.md lists the classes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from pytest_craft.catalog.schema import Operator
from pytest_craft.program import dtypes, views
from pytest_craft.program.case import Case
from pytest_craft.strategies import edges_elementwise, edges_structured
from pytest_craft.strategies.grades import DEEP, DEFAULT, QUICK, Graded, up_to
from pytest_craft.strategies.layout import simplest
from pytest_craft.strategies.sampler import Sampler, options
from pytest_craft.strategies.values import ORDINARY

_HIGH_RANK = (2, 1, 2, 1, 3, 2)
_EMPTY_MATRICES = ((2, 0), (0, 3))


def probes(op: Operator, dtype: str) -> list[Case]:
    """One or two plain calls that differ in their options. A side that takes none of them lacks the dtype."""
    sampler = Sampler(op, dtype, "probes")
    layouts = [sampler.layout(sampler.shaped((2, 3)), choose) for choose in (simplest, None)]
    if not any(layouts):
        raise op.error("no call meets all of the constraints", "params")
    distinct = {repr(options(layout)): layout for layout in layouts if layout is not None}
    return [sampler.case(layout) for layout in distinct.values()]


def edge_cases(op: Operator, dtype: str) -> list[Case]:
    return up_to(DEEP, graded_edge_cases(op, dtype))


def graded_edge_cases(op: Operator, dtype: str) -> list[Graded]:
    sampler = Sampler(op, dtype, "edges")
    values = edges_elementwise if op.elementwise and op.tensors else edges_structured
    return [*values.cases(sampler), *_shapes(sampler)]


def has_quick_edges(op: Operator, dtype: str) -> bool:
    """If not, a quick search need not make the dtype's cases at all."""
    return dtype == op.dtypes[0] or (dtype in dtypes.HALVES and not op.elementwise)


def is_principal(op: Operator, dtype: str) -> bool:
    """Shape handling does not depend on the width of a dtype, so it is probed in the first dtype of each kind."""
    return dtype == next(each for each in op.dtypes if dtypes.kind(each) == dtypes.kind(dtype))


def _shapes(sampler: Sampler) -> Iterator[Graded]:
    """Empty, 0-d, size-1, high-rank and non-contiguous tensors, and options at the limits of their ranges."""
    yield from _single_elements(sampler)
    if not is_principal(sampler.op, sampler.dtype):
        return
    yield from _high_rank_and_empty(sampler)
    yield from _strided(sampler)
    if not sampler.op.elementwise:
        yield from _extreme_options(sampler)


def _single_elements(sampler: Sampler) -> Iterator[Graded]:
    for shape in ((), (1,)):
        effort = DEEP
        if sampler.is_first or (not shape and sampler.op.elementwise):
            effort = DEFAULT
        layout = sampler.layout(sampler.shaped(shape, ()), simplest, sizes=(1, 1))
        if layout is not None:
            yield effort, sampler.case(layout, grad=True)


def _high_rank_and_empty(sampler: Sampler) -> Iterator[Graded]:
    op, effort = sampler.op, DEFAULT
    wishes = [sampler.shaped(_HIGH_RANK, _HIGH_RANK[:3])]
    if sampler.is_first:
        effort = QUICK
        wishes.append(sampler.shaped((0,), (0,)))
        wishes += map(sampler.shaped, _EMPTY_MATRICES)
        for letter in op.letters:
            if letter in op.sizes and op.sizes[letter][0].text == "0":
                wishes.append({letter: 0})
    for wanted in filter(None, wishes):
        layout = sampler.layout(wanted)
        if layout is not None:
            yield effort, sampler.case(layout)


def _strided(sampler: Sampler) -> Iterator[Graded]:
    layout = sampler.layout(sampler.shaped((3, 4)))
    if layout is None:
        return
    case = sampler.case(layout, grad=True)
    strided = {name: replace(each, view=views.ANY) for name, each in case.tensors.items() if each.ndim}
    yield DEFAULT, case.with_args(strided)


def _extreme_options(sampler: Sampler) -> Iterator[Graded]:
    op = sampler.op
    for number in range(4 + 2 * (len(op.params) - len(op.tensors) + len(op.sizes))):
        layout = sampler.layout(choose=sampler.extreme, sizes=(1, 3))
        if layout is None:
            continue
        effort = DEEP
        if sampler.is_first:
            effort = QUICK if number % 3 == 1 else DEFAULT
        yield effort, sampler.case(layout, flavour=ORDINARY[number % 2], grad=number % 3 == 0)
