"""Gradients under one unusual option at a time, on a layout where that option changes the result.

A compiler has a formula of its own for each backward pass, and can be given too few layouts to meet these by chance.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pytest_craft.catalog.schema import Binding, Operator
from pytest_craft.program.case import Case
from pytest_craft.strategies.sampler import Sampler
from pytest_craft.strategies.validity import violation

_ATTEMPTS = 8
_SHAPE, _SIZES = (3, 5), (2, 7)


def switched_cases(op: Operator, binding: Binding, differ: Callable[[Case, Case], bool]) -> list[Case]:
    """The other options have the defaults of the API. `differ` tells whether two calls have different results."""
    sampler = Sampler(op, op.dtypes[0], "switches")
    usual, baseline = binding.defaults or {}, op.omitted()
    for name, param in op.params.items():
        if param.choice:
            baseline[name] = usual[name] if name in usual else baseline.get(name, param.choice[0])
    found: list[Case] = []
    for name, param in op.params.items():
        for value in param.choice or ():
            if value != baseline[name] and name in binding.call.names:
                found += _switched(sampler, baseline, name, value, differ)
    return found


def _switched(
    sampler: Sampler, baseline: Mapping[str, Any], name: str, value: Any, differ: Callable[[Case, Case], bool]
) -> Iterator[Case]:
    for _ in range(_ATTEMPTS):
        layout = sampler.layout({**sampler.shaped(_SHAPE), **baseline, name: value}, sizes=_SIZES)
        if layout is None or layout[name] != value:
            return
        case = sampler.case(layout, grad=True)
        plain = case.with_args({name: baseline[name]})
        if violation(sampler.op, plain.args) or differ(case, plain):
            yield case
            return
