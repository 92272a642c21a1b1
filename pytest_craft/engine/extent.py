"""How far a fault was seen to reach, and the keys of a known finding that cover that much and no more."""

from __future__ import annotations

import decimal
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.oracle.excuses import argument_of
from pytest_craft.oracle.gradients import owners
from pytest_craft.oracle.reference import quiet
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array

_LARGEST = float(np.finfo(np.float64).max)


@dataclass
class Extent:
    """A range is its least and its greatest value, and is empty if the values were not all real and finite."""

    #: The largest error as a share of the right value, and the largest where that value is zero.
    relative: float = 0.0
    absolute: float = 0.0
    #: The range of the wrong values that were finite.
    got: list[float] = field(default_factory=list)
    #: For an elementwise operator, each tensor's range at the wrong elements.
    tensors: dict[str, list[float]] = field(default_factory=dict)
    #: For each option that is a choice, the values that were *not* seen.
    unseen: dict[str, list[Any]] = field(default_factory=dict)
    classes: list[str] = field(default_factory=list)
    #: The arguments whose gradients were wrong.
    arguments: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, op: Operator, case: Case, fault: Fault) -> Extent | None:
        """None for a fault that has no wrong elements."""
        if fault.observed is None or fault.expected is None or not fault.positions.size:
            return None
        got, expected = _wide(fault.observed)[fault.positions], _wide(fault.expected)[fault.positions]
        with quiet:
            error = np.abs(got - expected)
            relative, absolute = error / np.abs(expected), error[expected == 0]
        extent = cls(
            _largest(relative), _largest(absolute), _range(got[np.isfinite(got)]), classes=sorted(fault.inputs)
        )
        if argument_of(case, fault):
            extent.arguments = [argument_of(case, fault)]
        for name, param in op.params.items():
            if param.choice:
                extent.unseen[name] = [each for each in param.choice if each != case.args[name]]
        if op.elementwise and not op.observe:
            whole = np.broadcast_shapes(fault.observed.shape, *(each.shape for each in case.tensors.values()))
            wrong = np.isin(owners(fault.observed.shape, whole), fault.positions)
            for name in op.tensors:
                tensor = case.tensors.get(name)
                extent.tensors[name] = _range(_wide(np.broadcast_to(tensor.data, whole)[wrong])) if tensor else []
        return extent

    def merged(self, other: Extent | None) -> Extent:
        if other is None:
            return self
        both = Extent(
            max(self.relative, other.relative),
            max(self.absolute, other.absolute),
            _range(np.array(self.got + other.got)),
            classes=sorted({*self.classes, *other.classes}),
            arguments=sorted({*self.arguments, *other.arguments}),
        )
        for name, ours in self.tensors.items():
            theirs = other.tensors.get(name)
            both.tensors[name] = _range(np.array(ours + theirs)) if ours and theirs else []
        for name, values in self.unseen.items():
            both.unseen[name] = [each for each in values if each in other.unseen.get(name, ())]
        return both

    def within(self) -> str:
        terms = []
        if self.relative:
            terms.append(f"{_outward(self.relative, up=True)} * abs(expected)")
        if self.absolute:
            terms.append(_outward(self.absolute, up=True))
        return " + ".join(terms)

    def satisfies(self) -> str:
        if not self.got:
            return ""
        return f"~np.isfinite(got) | {_between('got', self.got)}"

    def when(self) -> str:
        conditions = [_between(name, bounds) for name, bounds in self.tensors.items() if bounds]
        for name, values in self.unseen.items():
            if values and all(map(_is_literal, values)):
                conditions.append(f"({name} not in {values!r})")
        return " & ".join(conditions)


def merge(first: Extent | None, second: Extent | None) -> Extent | None:
    if first is None:
        return second
    return first.merged(second)


def _is_literal(value: Any) -> bool:
    if isinstance(value, float):
        return bool(np.isfinite(value))
    return value is None or isinstance(value, bool | int | str)


def _wide(data: Array) -> Array:
    return np.asarray(data, np.result_type(data, float)).reshape(-1)


def _largest(values: Array) -> float:
    return float(min(values[np.isfinite(values)].max(initial=0), _LARGEST))


def _range(values: Array) -> list[float]:
    if not values.size or values.dtype.kind == "c" or not (np.abs(values) <= _LARGEST).all():
        return []
    return [float(values.min()), float(values.max())]


def _outward(number: float, up: bool) -> str:
    """To one digit, so that the next seed's inputs mostly fit too."""
    rounding = decimal.ROUND_CEILING if up else decimal.ROUND_FLOOR
    rounded = float(decimal.Context(prec=1, rounding=rounding).create_decimal(number))
    return repr(rounded if np.isfinite(rounded) else number).removesuffix(".0")


def _between(name: str, bounds: list[float]) -> str:
    return f"({name} >= {_outward(bounds[0], up=False)}) & ({name} <= {_outward(bounds[1], up=True)})"
