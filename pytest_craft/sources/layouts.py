"""Which layouts of an operator to export. Each costs tens of milliseconds, and further values for one cost little."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from pytest_craft.catalog.schema import Operator
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Tensor

#: A tensor of this many elements is long, and so many elements of an elementwise call are worth one case.
_LONG = 16
#: The edge classes of values are spread over this many layouts of the first dtype.
_OF_FIRST_DTYPE = 3


@dataclass(eq=False)
class _Layout:
    """Cases that differ only in their values."""

    #: Each of its traits, and each pair of them.
    covers: frozenset[tuple[str, ...]]
    cases: list[Case] = field(default_factory=list)
    worth: int = 0


def to_export(op: Operator, by_dtype: Sequence[Sequence[Case]], count: int) -> list[list[Case]]:
    """The cases of each dtype's layouts with the most values; then, up to `count`, of those that differ the most."""
    candidates: list[_Layout] = []
    richest: list[_Layout] = []
    for cases in by_dtype:
        own = _layouts(op, cases)
        candidates += own
        richest += own[: 1 if richest else _OF_FIRST_DTYPE]
    return [layout.cases for layout in (*richest, *_covering(candidates, richest, count - len(richest)))]


def _layouts(op: Operator, cases: Iterable[Case]) -> list[_Layout]:
    """Those with the most values first."""
    layouts: dict[str, _Layout] = {}
    for case in cases:
        if case.layout not in layouts:
            traits = [dtypes.kind(op.dtype_of(case.args)), *traits_of(op, case)]
            layouts[case.layout] = _Layout(frozenset(itertools.combinations_with_replacement(traits, 2)))
        layout = layouts[case.layout]
        layout.cases.append(case.without_gradients())
        layout.worth += 1
        if op.elementwise:
            layout.worth += case.size // _LONG
    return sorted(layouts.values(), key=lambda layout: -layout.worth)


def _covering(candidates: Sequence[_Layout], done: Iterable[_Layout], count: int) -> list[_Layout]:
    """One after another, the layout with the most pairs of traits that none before it had."""
    covered: set[tuple[str, ...]] = set()
    for layout in done:
        covered |= layout.covers
    chosen: list[_Layout] = []
    while candidates and len(chosen) < count:
        best = max(candidates, key=lambda layout: (len(layout.covers - covered), layout.worth))
        if best.covers <= covered:
            break
        chosen.append(best)
        covered |= best.covers
    return chosen


def traits_of(op: Operator, case: Case) -> Iterator[str]:
    for name, value in case.args.items():
        if not isinstance(value, Tensor) and op.params[name].choice:
            yield f"{name} is {value!r}"
        elif not isinstance(value, Tensor):
            yield f"{name} is {_class_of(value)}"
        elif name == op.lead or not op.elementwise:
            yield f"{name} is {_shape_class(value)}"


def _shape_class(tensor: Tensor) -> str:
    if not tensor.data.size:
        return "empty"
    if tensor.data.size == 1:
        return f"one element in rank {min(tensor.ndim, 1)}"
    if max(tensor.shape) >= _LONG:
        return "long"
    return f"of rank {tensor.ndim}"


def _class_of(value: Any) -> str:
    """Translations branch on whether an option is given, negative, 0 or 1, and on whether a list is uniform."""
    if isinstance(value, list | tuple):
        return str(sorted(set(map(_class_of, value))))
    if isinstance(value, int | float) and value not in (0, 1):
        return "negative" if value < 0 else "positive"
    return repr(value)
