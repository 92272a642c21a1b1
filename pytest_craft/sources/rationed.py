"""Further cases for a framework whose eager calls build a kernel for each new shape, and so get few layouts."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Sequence

from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.sources.plan import Plan

#: How many layouts each higher derivative gets, by effort.
_LAYOUTS_A_DERIVATIVE = {"quick": 1, "default": 2, "deep": 16}
#: An axis past this length was stretched.
_LONG = 64
#: The key of a complex gradient, which is the one derivative that needs another dtype than the first.
_COMPLEX = "complex"


def derivative_cases(plan: Plan, usable: Sequence[str]) -> list[Case]:
    """A few layouts of each derivative in the first dtype, and of the complex gradient in the first complex one."""
    if plan.op.form_of:
        return []
    cases = list(plan.usages(usable[0]))
    for dtype in [each for each in usable[1:] if dtypes.kind(each) == "complex"][:1]:
        cases += [case for case in plan.usages(dtype) if case.usage.derivative == _COMPLEX]
    layouts: dict[str, set[str]] = defaultdict(set)
    chosen = []
    for case in cases:
        if not case.usage.derivative:
            continue
        own = layouts[case.usage.derivative]
        if len(own) < _LAYOUTS_A_DERIVATIVE[plan.options.effort]:
            own.add(case.layout)
        if case.layout in own:
            chosen.append(case)
    return chosen


def large_cases(plan: Plan, usable: Sequence[str]) -> list[Case]:
    """A few layouts of the first dtype, and half as many in each half precision. A deep search has all."""
    if plan.options.effort == "deep":
        return [case for dtype in usable for case in plan.sizes(dtype)]
    if plan.op.form_of:
        return []
    if plan.options.effort == "quick":
        return _spread(plan.sizes(usable[0]), plan.large_layouts // 2)
    chosen = _spread(plan.sizes(usable[0]), plan.large_layouts)
    for dtype in filter(dtypes.HALVES.__contains__, usable[1:]):
        chosen += _spread(plan.sizes(dtype), plan.large_layouts // 2)
    return chosen


def _spread(cases: Sequence[Case], count: int) -> list[Case]:
    """The cases of this many layouts. Each set of long axes gives its largest, and then that with the most values."""
    by_axes: dict[frozenset[tuple[str, int]], dict[str, list[Case]]] = defaultdict(dict)
    for case in sorted(cases, key=lambda each: -each.size):
        by_axes[_long_axes(case)].setdefault(case.layout, []).append(case)
    largest, richest = {}, {}
    for layouts in by_axes.values():
        first, fullest = next(iter(layouts.values())), max(layouts.values(), key=_worth)
        largest[first[0].layout], richest[fullest[0].layout] = first, fullest
    chosen = list((largest | richest).values())[:count]
    return list(itertools.chain(*chosen))


def _worth(cases: Sequence[Case]) -> tuple[int, bool]:
    return len(cases), any(case.wrt for case in cases)


def _long_axes(case: Case) -> frozenset[tuple[str, int]]:
    found: set[tuple[str, int]] = set()
    for name, tensor in case.tensors.items():
        found.update((name, axis) for axis, length in enumerate(tensor.shape) if length > _LONG)
    return frozenset(found)
