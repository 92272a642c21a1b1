"""Forms of values that a kernel's examples show, and that its cases keep."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from pydantic import InstanceOf

from pytest_craft.catalog.schema import Param
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array
from pytest_craft.strategies.layout import Slot

#: Of drawn indices, the share that is the last valid one, the first, and a sentinel. A long axis's ends are its tails.
_LAST, _FIRST, _SENTINELS = 0.2, 0.1, 0.25
#: About a third of normal values lie below this.
_THIRD = -0.4


class Pattern(ABC):
    @abstractmethod
    def conform(self, data: Array, slot: Slot) -> Array:
        """The nearest values that have the form. Those that have it stay as they are."""

    @abstractmethod
    def describe(self, bound: str) -> str:
        """The words that follow a tensor's name. `bound` is the size that its integers refer to."""

    def varied(self, drawn: Array, slot: Slot, rng: np.random.Generator) -> Array:
        """Drawn values, with those that only this form makes special."""
        return drawn


class Patterned(Param):
    pattern: InstanceOf[Pattern]


@dataclass(frozen=True)
class Mask(Pattern):
    """Numbers in the role of booleans: 0 and 1, or -inf and 0."""

    off: float
    on: float

    def conform(self, data: Array, slot: Slot) -> Array:
        off, on = dtypes.make([self.off, self.on], slot.dtype).data
        return np.where((data != on) & ((data == off) | (data < _THIRD)), off, on)

    def describe(self, bound: str) -> str:
        return f"holds only {self.off:g} and {self.on:g}"


@dataclass(frozen=True)
class Repeated(Pattern):
    """Each value is there twice along the last axis, as in the tables of a rotary embedding."""

    in_pairs: bool
    #: The largest size of a value.
    limit: float = np.inf

    def conform(self, data: Array, slot: Slot) -> Array:
        places = np.arange(data.shape[-1])
        if self.in_pairs:
            data = data[..., places // 2 * 2]
        else:
            data = data[..., places % max(len(places) // 2, 1)]
        if np.isinf(self.limit):
            return data
        return np.where(np.abs(data) <= self.limit, data, self.limit * np.sin(np.nan_to_num(data, False, 1, 1, 1)))

    def describe(self, bound: str) -> str:
        return "holds each value twice in a row" if self.in_pairs else "has equal halves"


@dataclass(frozen=True)
class Indices(Pattern):
    """Integers from `least` to below the slot's bound, or sentinels such as a target that is ignored."""

    least: int = 0
    sentinels: tuple[int, ...] = ()

    def conform(self, data: Array, slot: Slot) -> Array:
        span = max((slot.bound or 0) - self.least, 1)
        inside = (data.astype(np.int64) - self.least) % span + self.least
        return np.where(np.isin(data, self.sentinels), data, inside)

    def varied(self, drawn: Array, slot: Slot, rng: np.random.Generator) -> Array:
        chance = rng.random(drawn.shape)
        drawn = np.where(chance < _LAST + _FIRST, self.least, drawn)
        drawn = np.where(chance < _LAST, (slot.bound or 0) - 1, drawn)
        if self.sentinels:
            drawn = np.where(chance > 1 - _SENTINELS, rng.choice(self.sentinels, drawn.shape), drawn)
        return drawn

    def describe(self, bound: str) -> str:
        return " or ".join([f"is at least {self.least} and below {bound}", *map(str, self.sentinels)])


@dataclass(frozen=True)
class Offsets(Pattern):
    """Where each of several packed sequences starts, and last where they all end."""

    def conform(self, data: Array, slot: Slot) -> Array:
        end = (slot.bound or 1) - 1
        offsets = np.sort(data.astype(np.int64) % (end + 1))
        offsets[:1], offsets[-1:] = 0, end
        return offsets

    def describe(self, bound: str) -> str:
        return f"rises from 0 to {bound.removesuffix(' + 1')}"
