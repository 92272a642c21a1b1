"""The order in which an operator's layouts go to a compiler. Each costs a compilation, and further values cost little.

The classes that compilers get wrong take turns, and each gives the layout that is least like those before it. The order
does not depend on how many are taken, so a quick run's layouts are the first of a default run's.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.trial import offers
from pytest_craft.oracle.reference import NoReferenceError, Reference, quiet
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.runner.target import Pair
from pytest_craft.sources.layouts import traits_of
from pytest_craft.sources.plan import Plan
from pytest_craft.strategies.switches import switched_cases
from pytest_craft.strategies.usages import mixed_cases, plain_complex_gradient
from pytest_craft.strategies.values import differentiable

#: An axis that is longer fills a vector, and so many elements of an elementwise call are worth one case.
_VECTOR = 16
#: A compiler may take seconds over a long loop that it unrolls, and the reference over its gradient.
_MOST_WITH_GRADIENTS = 5000

VALUES, HALF, INTEGER, OTHER_DTYPE = "values", "half", "integer", "other dtype"
OPTION, VIEW, TAIL, MIXED, SCALAR = "option", "view", "tail", "mixed", "scalar"
FAR_SCALAR, COMPLEX_GRADIENT, ANY = "far scalar", "complex gradient", "any"
_TURNS = (
    *(VALUES, HALF, OPTION, INTEGER, VIEW, TAIL, SCALAR, OPTION, HALF, MIXED, INTEGER, OTHER_DTYPE),
    *(OPTION, INTEGER, ANY, ANY, ANY),
)


@dataclass(eq=False)
class CaseGroup:
    """Cases that one compiled function serves."""

    cases: list[Case]
    classes: set[str] = field(default_factory=set)
    #: Its traits, and each pair of them.
    traits: frozenset[str] = frozenset()
    pairs: frozenset[tuple[str, str]] = frozenset()

    @property
    def first(self) -> Case:
        return self.cases[0]


class Candidates:
    def __init__(self, plan: Plan, pair: Pair, usable: Sequence[str]) -> None:
        self.plan, self.op, self.pair = plan, plan.op, pair
        self.layouts: list[CaseGroup] = []
        for dtype in usable:
            self._add_edges(dtype, is_first=dtype == usable[0])
            self._add(filter(_is_for_compilers, plan.usages(dtype)))
            self._add(plain_complex_gradient(self.op, dtype), COMPLEX_GRADIENT)
            if self.op.form_of and self.op.key_of(pair.target) not in self.op.inherited:
                self._add(case for case in mixed_cases(self.op, dtype) if case.usage.scalar)
        if self.op.dtypes[0] in usable and self.op.reference and not self.op.distribution:
            self._add(switched_cases(self.op, self.op.binding(pair.target), partial(_differ, self.op)), OPTION)

    def of_class(self, name: str) -> list[CaseGroup]:
        return [layout for layout in self.layouts if name in layout.classes]

    def in_order(self, is_taken: Callable[[CaseGroup], bool]) -> Iterator[CaseGroup]:
        left = list(self.layouts)
        traits: set[str] = set()
        pairs: set[tuple[str, str]] = set()

        def novelty(layout: CaseGroup) -> tuple[int, int, int]:
            return len(layout.traits - traits), len(layout.pairs - pairs), len(layout.cases)

        for name in itertools.cycle(_TURNS):
            if not left:
                return
            own = [layout for layout in left if name in layout.classes]
            for layout in sorted(own, key=novelty, reverse=True):
                left.remove(layout)
                if is_taken(layout):
                    traits |= layout.traits
                    pairs |= layout.pairs
                    yield layout
                    break

    def _add_edges(self, dtype: str, is_first: bool) -> None:
        """The layout with the most values stands for its dtype. In the first, every one of them gets its gradient."""
        edges = list(filter(self._is_offered, self.plan.edges(dtype)))
        if not edges:
            return
        worth: dict[str, int] = {}
        for case in edges:
            worth[case.layout] = worth.get(case.layout, 0) + 1 + self.op.elementwise * case.size // _VECTOR
        richest = max(worth, key=worth.__getitem__)
        own = []
        for case in edges:
            if case.layout == richest:
                has_gradients = is_first and case.size <= _MOST_WITH_GRADIENTS
                own.append(replace(case, wrt=differentiable(self.op, case.tensors) if has_gradients else ()))
        self._add(own, VALUES if is_first else _class_of_dtype(dtype))
        self._add(case for case in edges if case.layout != richest)

    def _is_offered(self, case: Case) -> bool:
        return all(offers(self.op, side, case) for side in self.pair.sides)

    def _add(self, cases: Iterable[Case], *classes: str) -> None:
        by_structure: dict[str, list[Case]] = {}
        for case in filter(self._is_offered, cases):
            by_structure.setdefault(function_of(case), []).append(case)
        for own in by_structure.values():
            traits = sorted(_traits(self.op, own[0]))
            pairs = frozenset(itertools.combinations(traits, 2))
            self.layouts.append(CaseGroup(own, {ANY, *classes, *_classes(self.op, own[0])}, frozenset(traits), pairs))


def function_of(case: Case) -> str:
    """Equal for two cases that one compiled function serves. A Python number is written into it."""
    if case.usage.scalar:
        return f"{case.structure} {case.tensors[case.usage.scalar].data}"
    return case.structure


def _is_for_compilers(case: Case) -> bool:
    """Writes belong to generated programs, and no compiler here takes a derivative of its own gradient."""
    usage = case.usage
    return not (usage.form or usage.aliasing) and usage.derivative in ("", "complex")


def _differ(op: Operator, case: Case, other: Case) -> bool:
    assert op.reference is not None
    try:
        with quiet:
            ours, theirs = (Reference(op, each, op.reference).outputs for each in (case, other))
    except NoReferenceError:
        return False
    return len(ours) != len(theirs) or not all(map(partial(np.array_equal, equal_nan=True), ours, theirs))


def _class_of_dtype(dtype: str) -> str:
    if dtype in dtypes.HALVES:
        return HALF
    if dtypes.is_inexact(dtype):
        return OTHER_DTYPE
    return INTEGER


def _has_tail(case: Case) -> bool:
    return any(size > _VECTOR and size % _VECTOR for tensor in case.tensors.values() for size in tensor.shape)


def _classes(op: Operator, case: Case) -> Iterator[str]:
    usage = case.usage
    if usage.scalar:
        yield SCALAR
        if _is_beyond(case.tensors[usage.scalar].data.item(), op.dtype_of(case.args)):
            yield FAR_SCALAR
    elif usage.mixed:
        yield MIXED
    elif "view" in case.features:
        yield VIEW
    if _has_tail(case) and not op.elementwise:
        yield TAIL


def _is_beyond(number: float, dtype: str) -> bool:
    if dtypes.kind(dtype) == "int":
        return not np.iinfo(dtype).min <= number <= np.iinfo(dtype).max
    return dtypes.is_inexact(dtype) and abs(number) > dtypes.limits(dtype).max


def _traits(op: Operator, case: Case) -> set[str]:
    dtype = op.dtype_of(case.args)
    found = {dtype, f"of kind {dtypes.kind(dtype)}", *case.usage.features, *traits_of(op, case)}
    found |= {tensor.view for tensor in case.tensors.values() if tensor.view}
    if case.wrt:
        found.add("gradient")
    if _has_tail(case):
        found.add(TAIL)
    found |= {FAR_SCALAR}.intersection(_classes(op, case))
    if case.usage.mixed:
        found.add(" with ".join(tensor.dtype for tensor in case.tensors.values()))
    return found
