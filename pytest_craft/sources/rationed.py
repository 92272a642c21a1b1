"""Further cases for a framework whose eager calls build a kernel for each new shape, and so get few layouts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.sources.plan import Plan

#: How many layouts each higher derivative gets, by effort.
_LAYOUTS_A_DERIVATIVE = {"quick": 1, "default": 2, "deep": 16}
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
    """The largest and a middling one of the first dtype, and the largest in half precision. A deep search has all."""
    if plan.options.effort == "deep":
        return [case for dtype in usable for case in plan.sizes(dtype)]
    if plan.op.form_of:
        return []
    first = _by_size(plan, usable[0])
    chosen = first[-1:]
    if plan.options.effort == "quick":
        return chosen
    chosen += first[len(first) // 2 : -1][:1]
    for dtype in [each for each in usable[1:] if each in dtypes.HALVES][-1:]:
        chosen += _by_size(plan, dtype)[-1:]
    return chosen


def _by_size(plan: Plan, dtype: str) -> list[Case]:
    return sorted(plan.sizes(dtype), key=lambda case: case.size)
