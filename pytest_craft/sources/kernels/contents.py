"""What the values of each tensor may be, as the examples and the definition show."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pytest_craft.catalog.schema import Param
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.runner.outcome import Outcome
from pytest_craft.sources.kernels.callee import Callee
from pytest_craft.sources.kernels.examples import Args, Examples
from pytest_craft.strategies.domains import conform, violation
from pytest_craft.strategies.layout import Shape, Slot
from pytest_craft.strategies.patterns import Indices, Mask, Offsets, Pattern, Patterned, Repeated

#: A mask that is added to scores is at most this where it hides one.
_HIDING = -1e4
#: Tried in turn where the definition does not take every number.
_RANGES = ((-math.inf, math.inf), (0.0, math.inf), (-math.inf, 0.0), (-1.0, 1.0), (0.0, 1.0), (1.0, math.inf))
#: Examples may have been rounded to half precision.
_NEARLY = 2e-2


@dataclass(frozen=True)
class Bound:
    """The axis that a tensor's integers point into. It counts from the end."""

    tensor: str
    axis: int
    #: Whether they may be its length, as lengths and offsets may.
    inclusive: bool = False

    @property
    def text(self) -> str:
        return f"{self.tensor}.shape[{self.axis}]" + " + 1" * self.inclusive

    def of(self, shapes: Mapping[str, Shape]) -> int:
        return shapes[self.tensor][self.axis] + self.inclusive


@dataclass(frozen=True)
class Contents:
    #: Keys of a parameter in a mapping.
    keys: Mapping[str, Any] = field(default_factory=dict)
    pattern: Pattern | None = None
    bound: Bound | None = None

    @property
    def is_structured(self) -> bool:
        return bool(self.pattern or self.keys.get("structure"))

    def param(self, **keys: Any) -> Param:
        keys |= self.keys
        if self.bound:
            keys["index"] = self.bound.text
        if self.pattern:
            return Patterned(pattern=self.pattern, **keys)
        return Param(**keys)

    def resized(self, example: Tensor, name: str, shapes: Mapping[str, Shape]) -> Tensor:
        slot = Slot(example.dtype, shapes[name], self.bound.of(shapes) if self.bound else None)
        return conform(self.param(tensor=example.dtype), slot, example.data)

    def describe(self) -> str:
        """Empty if any values will do."""
        if self.pattern:
            return self.pattern.describe(self.bound.text if self.bound else "")
        if self.keys.get("structure") == "probabilities":
            return "holds probabilities"
        if self.keys.get("structure"):
            return f"is {self.keys['structure']}"
        if self.keys.get("range"):
            return "lies between {:g} and {:g}".format(*self.keys["range"])
        return ""


def has_nan(outcome: Outcome) -> bool:
    return any(each.data.dtype.kind in "fc" and np.isnan(each.data).any() for each in outcome.outputs or ())


def contents_of(examples: Examples, definition: Callee) -> dict[str, Contents]:
    found = {}
    for name, tensor in examples.tensors.items():
        reader = _Reader(examples, definition, name, examples.having(name))
        found[name] = Contents()
        if dtypes.kind(tensor.dtype) == "int" and tensor.data.size:
            found[name] = reader.integers()
        elif dtypes.kind(tensor.dtype) == "float" and tensor.data.size:
            found[name] = reader.floats()
    for name in _cosines_and_sines(examples):
        pattern = found[name].pattern
        if isinstance(pattern, Repeated):
            found[name] = Contents(pattern=replace(pattern, limit=1))
        else:
            found[name] = Contents({"range": (-1, 1)})
    return found


def _cosines_and_sines(examples: Examples) -> Iterator[str]:
    floats = {name: each for name, each in examples.tensors.items() if dtypes.kind(each.dtype) == "float"}
    for (name, first), (other, second) in itertools.combinations(floats.items(), 2):
        if first.shape == second.shape and first.data.size > 1:
            with np.errstate(all="ignore"):
                is_unit = np.abs(np.hypot(first.data, second.data) - 1) < _NEARLY
            if is_unit.all() and np.ptp(first.data):
                yield from (name, other)


class _Reader:
    """Of one tensor parameter. `row` is an example that has it."""

    def __init__(self, examples: Examples, definition: Callee, name: str, row: Args) -> None:
        self.examples, self.definition, self.name, self.row = examples, definition, name, row
        self.tensor: Tensor = row[name]
        self.arrays = [each.data for each in examples.all_of(name) if each.data.size]
        self.values = np.unique(np.concatenate([each.reshape(-1) for each in self.arrays]))

    def _with(self, values: Array | float) -> Outcome:
        data = np.broadcast_to(values, self.tensor.shape)
        return self.definition.call(self.row | {self.name: dtypes.make(data, self.tensor.dtype)})

    def floats(self) -> Contents:
        if self.tensor.ndim and self.tensor.shape[-1] > 1:
            structured = self._structured()
            if structured:
                return structured
        if len(self.values) == 2 and self.tensor.data.size > 2:
            off, on = self.values.tolist()
            if (off, on) == (0, 1) or (off <= _HIDING and on == 0):
                return Contents(pattern=Mask(off, on))
        return self._in_domain()

    def _structured(self) -> Contents | None:
        if not np.isfinite(self.values).all() or not any(np.ptp(each, -1).any() for each in self.arrays):
            return None
        closeness = 4 * dtypes.limits(self.tensor.dtype).eps
        if self.values[0] >= 0 and all(np.abs(each.sum(-1, float) - 1).max() < closeness for each in self.arrays):
            return Contents({"structure": "probabilities"})
        if len(self.values) <= 2:
            return None
        for pattern in (Repeated(in_pairs=False), Repeated(in_pairs=True)):
            if all(each.shape[-1] % 2 == 0 for each in self.arrays) and self._fits(Contents(pattern=pattern)):
                return Contents(pattern=pattern)
        if all(each.ndim > 1 and each.shape[-1] == each.shape[-2] > 2 for each in self.arrays):
            for structure in ("spd", "symmetric", "lower", "upper"):
                if self._fits(Contents({"structure": structure})):
                    return Contents({"structure": structure})
        return None

    def _fits(self, contents: Contents) -> bool:
        param = contents.param(tensor=self.tensor.dtype)
        return not any(violation(param, Slot(self.tensor.dtype, each.shape), each) for each in self.arrays)

    def _in_domain(self) -> Contents:
        """The widest range that holds the examples, and in which the definition gives numbers."""
        if has_nan(self._with(self.tensor.data)):
            return Contents()
        spread = np.resize([-2.3, 1.7, -0.4, 3.1, 0.6], self.tensor.shape)
        for low, high in _RANGES:
            contents = Contents({"range": (low, high)} if (low, high) != _RANGES[0] else {})
            if not low <= self.values[0] <= self.values[-1] <= high:
                continue
            trials = [self._with(np.clip(sign * spread, low + 0.1, high - 0.1)) for sign in (1, -1)]
            if all(each.outputs is not None and not has_nan(each) for each in trials):
                return contents
        return Contents()

    def integers(self) -> Contents:
        ordinary = self.values[self.values >= 0]
        sentinels = set(self.values[self.values < 0].tolist())
        within = Contents({"range": (int(self.values[0]), int(self.values[-1]))})
        if self.tensor.dtype in ("int8", "uint8") and int(self.values[-1]) - int(self.values[0]) > 128:
            return Contents()
        if len(sentinels) > 1 or not ordinary.size or self.tensor.dtype in ("int8", "uint8"):
            return within
        options = {value for row in self.examples.rows for value in row.values() if type(value) is int and value < 0}
        largest = int(ordinary[-1])
        axes = self._axes(largest)
        for bound, length in axes:
            if length == largest > 1 and all(map(_is_offsets, self.arrays)):
                return Contents(pattern=Offsets(), bound=replace(bound, inclusive=True))
        for bound, length in axes:
            below, at, past = (self._with(length + step) for step in (-1, 0, 1))
            if below.outputs is None:
                continue
            if at.outputs is None and length > largest:
                # An `ignore_index` among the options counts, unless it is merely an index from the end.
                sentinels |= {each for each in options if each < -length and self._with(each).outputs is not None}
                return Contents(pattern=Indices(0, tuple(sorted(sentinels))), bound=bound)
            is_saturated = past.outputs is None or past.fingerprint == at.fingerprint
            if is_saturated and at.outputs is not None and below.fingerprint != at.fingerprint:
                pattern = Indices(min(1, int(ordinary[0])), tuple(sentinels))
                return Contents(pattern=pattern, bound=replace(bound, inclusive=length == largest))
        return within

    def _axes(self, largest: int) -> list[tuple[Bound, int]]:
        """One of each length that could hold the values, the shortest first."""
        found: dict[int, Bound] = {}
        for name, value in self.row.items():
            if isinstance(value, Tensor) and name != self.name and not self.examples.is_optional(name):
                rank = min(each.ndim for each in self.examples.all_of(name))
                for axis in range(-1, -rank - 1, -1):
                    if value.shape[axis] >= max(largest, 2):
                        found.setdefault(value.shape[axis], Bound(name, axis))
        return [(found[length], length) for length in sorted(found)]


def _is_offsets(data: Array) -> bool:
    return data.ndim == 1 and data.size > 1 and data[0] == 0 and bool((np.diff(data) >= 0).all())
