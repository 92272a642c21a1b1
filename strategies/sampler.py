"""Deterministic layouts and cases for one operator and dtype, from which edge cases are made."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from numpy.typing import ArrayLike

from pytest_craft.catalog.schema import BATCH, Operator
from pytest_craft.program.case import Case
from pytest_craft.strategies.domains import conform
from pytest_craft.strategies.layout import (
    Choose,
    InfeasibleError,
    Layout,
    LayoutBuilder,
    Shape,
    Slot,
    has_free_shape,
    suits_every_binding,
)
from pytest_craft.strategies.values import fill, make_case, seeded

_ATTEMPTS = 30


class Sampler:
    def __init__(self, op: Operator, dtype: str, purpose: str) -> None:
        self.op, self.dtype = op, dtype
        self.count = 0
        self.rng = seeded(op.form_of or op.name, dtype, purpose)

    @property
    def is_first(self) -> bool:
        """Whether this is the operator's first dtype, which gets the most cases."""
        return self.dtype == self.op.dtypes[0]

    def anything(self, low: int, high: int) -> int:
        return int(self.rng.integers(low, high + 1))

    def extreme(self, low: int, high: int) -> int:
        return high if self.rng.random() < 0.5 else low

    def builder(
        self,
        wanted: Mapping[str, Any] | None = None,
        choose: Choose | None = None,
        forced: Mapping[str, Any] | None = None,
        sizes: tuple[int, int] = (2, 4),
    ) -> LayoutBuilder | None:
        """A builder that has resolved a layout, or None if the wishes allow none."""
        self.count += 1
        found = None
        for attempt in range(_ATTEMPTS):
            chooser = choose if choose and attempt == 0 else self.anything
            builder = LayoutBuilder(self.op, self.dtype, chooser, wanted, forced, lambda: self.anything(*sizes))
            try:
                layout = builder.layout()
            except InfeasibleError:
                continue
            # Two layouts in three keep to what every binding can express, or a narrow one would see few cases.
            if self.count % 3 == 2 or suits_every_binding(self.op, layout):
                return builder
            found = found or builder
        return found

    def layout(
        self, wanted: Mapping[str, Any] | None = None, choose: Choose | None = None, **more: Any
    ) -> Layout | None:
        builder = self.builder(wanted, choose, **more)
        return builder.layout() if builder else None

    def shaped(self, shape: Shape, batch: Shape | None = None) -> dict[str, Any]:
        """The wish that each tensor whose shape is not spelt out has this one."""
        free = (name for name, param in self.op.tensors.items() if has_free_shape(param) or param.broadcast)
        return dict.fromkeys(free, shape) | ({} if batch is None else {BATCH: batch})

    def case(
        self, layout: Layout, values: Mapping[str, ArrayLike] | None = None, flavour: str = "normal", grad: bool = False
    ) -> Case:
        """A case with the given values in some tensors, as far as the constraints allow, and drawn ones in the rest."""
        given = {name: conform(self.op.params[name], layout[name], data) for name, data in (values or {}).items()}
        return make_case(self.op, fill(self.op, layout | given, flavour, self.rng), grad)


def operands(layout: Layout) -> dict[str, Slot]:
    """The tensors that hold data, not indices."""
    return {name: slot for name, slot in layout.items() if isinstance(slot, Slot) and slot.bound is None}


def options(layout: Layout) -> dict[str, Any]:
    return {name: value for name, value in layout.items() if not isinstance(value, Slot)}
