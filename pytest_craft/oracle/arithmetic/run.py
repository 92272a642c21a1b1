"""One evaluation of a reference, and what it does to each intermediate."""

from __future__ import annotations

import enum
import math
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import Any, Literal, TypeVar

import ml_dtypes
import numpy as np

from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array

T = TypeVar("T")
#: Which of several equal maxima get the gradient.
Ties = Literal["even", "first", "last", "all"]

_TABLE_BITS = 16
#: A run that may cross thresholds moves each value by at least one rounding.
_BRANCHING_AMPLITUDE = 2
_LARGEST_EXPONENT = 128


class Mode(enum.Enum):
    #: No noise. It records each comparison's outcome, which the next three modes repeat, so that they stay smooth.
    EXACT = enum.auto()
    #: Every intermediate is rounded at random.
    NOISY = enum.auto()
    #: The same, with what textbook formulas lose, such as `exp(x) - 1` for `expm1`.
    TEXTBOOK = enum.auto()
    #: No noise, but an intermediate that is out of range becomes NaN.
    RANGE = enum.auto()
    #: Inexact intermediates are rounded at random, and comparisons fall as they will.
    BRANCHING = enum.auto()
    #: No noise, and the paths of a backward pass do not cancel. It gives the size of a gradient's terms.
    TERMS = enum.auto()


@dataclass(frozen=True)
class Rounding:
    """The dtypes in which a correct kernel may work."""

    #: Intermediates may be rounded to this,
    working: str
    #: sums are accumulated in this,
    accumulator: str
    #: and no intermediate overflows inside the range of this.
    span: str

    @classmethod
    def of(cls, dtype: str) -> Rounding:
        """What is asked of a kernel for a dtype."""
        working = dtypes.real_part(dtype)
        accumulator = "float32" if working in dtypes.HALVES else working
        return cls(working, accumulator, "float32" if working == "float16" else working)

    @cached_property
    def unit(self) -> float:
        """The largest relative error of one rounding."""
        return dtypes.limits(self.working).eps / 2

    @cached_property
    def accumulator_unit(self) -> float:
        return dtypes.limits(self.accumulator).eps / 2


@dataclass
class Record:
    """What the exact run leaves for the others."""

    decisions: list[Any] = field(default_factory=list)
    #: Whether any decision could fall otherwise for slightly different values.
    has_thresholds: bool = False
    #: Whether one was met exactly, or would have fallen otherwise in a noisy run.
    is_near_threshold: bool = False
    #: Whether values were ranked, so that equal ones could take each other's places.
    has_ranking: bool = False
    #: Whether any formula has a textbook form that loses more.
    has_textbook_forms: bool = False
    #: Whether anything was rounded at all.
    has_arithmetic: bool = False
    #: The largest size that the forward pass computes with, in any order of its terms. A run in `Mode.RANGE` leaves it.
    largest: Array | float = 0
    #: The derivatives of calls that have no rule, by the number of the call. They are too slow to take twice.
    differences: dict[int, Any] = field(default_factory=dict)


def numpy_dtype(dtype: str) -> Any:
    return ml_dtypes.bfloat16 if dtype == "bfloat16" else np.dtype(dtype)


def magnitude(values: Array) -> Array:
    """Absolute values, with 0 for what is not finite."""
    size = np.abs(values)
    return np.where(np.isfinite(size), size, 0)


@cache
def _table() -> Array:
    """Numbers of either sign whose size is between a half and one."""
    rng = np.random.default_rng(0)
    size = 1 << _TABLE_BITS
    return np.asarray(rng.choice([-1.0, 1.0], size) * rng.uniform(0.5, 1, size))


@lru_cache(256)
def _is_representable(number: float, dtype: str) -> bool:
    return float(np.float64(number).astype(numpy_dtype(dtype))) == number


class Run:
    """The same `number` gives the same noise."""

    def __init__(self, rounding: Rounding, mode: Mode, record: Record, number: int = 0, ties: Ties = "even") -> None:
        self.rounding, self.mode, self.record, self.number, self.ties = rounding, mode, record, number, ties
        self.amplitude = {Mode.NOISY: 1, Mode.TEXTBOOK: 1, Mode.BRANCHING: _BRANCHING_AMPLITUDE}.get(mode, 0)
        #: The steps that gradients flow back through, in order.
        self.tape: list[Any] = []
        self.recording = True
        self.opaque_calls = 0
        self._decided = 0

    @cached_property
    def _salts(self) -> random.Random:
        return random.Random(self.number)

    @property
    def is_uniform(self) -> bool:
        """The first run that may branch moves all values one way, and the second the other."""
        return self.mode is Mode.BRANCHING and self.number < 2

    def decide(self, outcome: T, threshold: bool = True) -> T:
        """The outcome of a comparison or another step function, as this run is to take it."""
        if self.mode is Mode.BRANCHING:
            return outcome
        if self.mode is Mode.EXACT:
            self.record.has_thresholds |= threshold
            self.record.decisions.append(outcome.copy() if isinstance(outcome, np.ndarray) else outcome)
            return outcome
        self._decided += 1
        recorded: T = self.record.decisions[self._decided - 1]
        if threshold and self.amplitude and not self.record.is_near_threshold:
            self.record.is_near_threshold = not np.array_equal(outcome, recorded)  # type: ignore[arg-type]
        return recorded

    def exact(self, value: T) -> T:
        """The value as the exact run had it, if this run follows that one."""
        if self.mode is Mode.EXACT:
            self.record.decisions.append(value)
            return value
        return self.decide(value, threshold=False)

    def scatter(self, shape: tuple[int, ...]) -> Array:
        """Independent noise for each position, between a half and one in size."""
        table, size = _table(), math.prod(shape)
        start = self._salts.randrange(len(table))
        if start + size <= len(table):
            return table[start : start + size].reshape(shape)
        return self._hashed(np.arange(1, size + 1, dtype=np.uint64)).reshape(shape)

    def pattern(self, data: Array) -> Array:
        """Noise for each element. In every third run equal values get equal noise, as they round alike."""
        if self.is_uniform:
            return np.full(data.shape, 1.0 - 2 * self.number)
        if self.number % 3 != 2 or data.size == 1:
            return self.scatter(data.shape)
        bits = np.abs(data).astype(np.float64).reshape(-1).view(np.uint64)
        return self._hashed(bits ^ (bits >> np.uint64(29))).reshape(data.shape)

    def _hashed(self, keys: Array) -> Array:
        mixed = keys * np.uint64(self._salts.getrandbits(64) | 1)
        mixed ^= mixed >> np.uint64(32)
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        return _table()[(mixed >> np.uint64(64 - _TABLE_BITS)).view(np.int64)]

    def round(self, data: Array, ulps: float = 0, inexact: Array | bool = False) -> Array:
        """A computed value. `ulps` is the error of the function that gave it, in the accumulator's precision.

        `inexact` marks elements that were rounded although the working dtype holds them.
        """
        self.record.has_arithmetic = True
        if not self.amplitude:
            return data
        share = self.rounding.unit + 2 * ulps * self.rounding.accumulator_unit
        moved = self._underflowed(self.scale(data, share))
        if self.mode is Mode.BRANCHING:
            return np.where(self.is_representable(data) & ~np.asarray(inexact), data, moved)
        return moved

    def scale(self, data: Array, share: float) -> Array:
        """Values with noise of this share of their own size."""
        if data.dtype.kind == "c":
            return self.move(data, share * magnitude(data))
        steps = self.amplitude * share * self.pattern(data)
        if self.number % 4 == 2 and self.mode is not Mode.BRANCHING:
            # A power of a negative number has a value only while the exponent stays whole.
            steps = steps * ((data != np.rint(data)) | (np.abs(data) > _LARGEST_EXPONENT))
        return np.asarray(data * (1 + np.asarray(steps, data.dtype)))

    def move(self, data: Array, size: Array | float, pattern: Array | None = None) -> Array:
        """Values with noise of this size. An imaginary part of zero keeps its side of a branch cut."""
        if not self.amplitude:
            return data
        steps = self.amplitude * size * (self.pattern(data) if pattern is None else pattern)
        moved = np.asarray(np.where(steps == 0, data, data + steps))
        if data.dtype.kind == "c":
            moved.imag = np.where(data.imag == 0, data.imag, data.imag + size * self.scatter(data.shape))
        return moved

    def _underflowed(self, data: Array) -> Array:
        """Below the normal range a value is rounded coarsely or, except in float16, flushed to zero."""
        limits = dtypes.limits(self.rounding.working)
        size = np.abs(data)
        small = size < limits.tiny
        if not np.count_nonzero(small):
            return data
        small &= size > 0
        if self.number % 4 == 1 and self.rounding.working != "float16":
            return np.where(small, data * 0, data)
        step = size.dtype.type(limits.tiny) * self.rounding.unit * self.amplitude
        coarse = np.maximum(size + step * self.pattern(data), 0)
        return np.where(small, data / size * coarse, data)

    def is_representable(self, data: Array) -> Array:
        kind = numpy_dtype(self.rounding.working)
        same = data.real.astype(np.float64).astype(kind).astype(np.float64) == data.real
        if data.dtype.kind == "c":
            same &= self.is_representable(data.imag)
        return np.asarray(same)

    def constant(self, value: Any) -> Any:
        """An operand that does not depend on the tensors. A kernel holds it in its own dtype."""
        if not self.amplitude:
            return value
        data = np.asarray(value)
        if data.dtype.kind != "f" or (not data.ndim and _is_representable(float(data), self.rounding.working)):
            return value
        exact = self.is_representable(data)
        if exact.all():
            return value
        if self.rounding.working == "float64":
            data = data.astype(np.longdouble)
        return np.where(exact, data, self.scale(data, self.rounding.unit))

    def operand(self, data: Array) -> Array:
        """A value that is about to be computed with."""
        if self.mode is not Mode.RANGE:
            return data
        return self.undefined(data, np.isfinite(data) & self.overflows(np.abs(data)))

    def overflows(self, size: Array) -> Array:
        if self.recording:
            self.record.largest = np.maximum(self.record.largest, magnitude(size).max(initial=0))
        return size > dtypes.limits(self.rounding.span).max * (1 - 4 * self.rounding.accumulator_unit)

    def underflows(self, least: Array, size: Array) -> Array:
        """Whether a product of this size loses its digits where it passes through `least`. float16 is never flushed."""
        tiny = dtypes.limits(self.rounding.span).tiny
        return (least < (tiny / 128 if self.rounding.span == "float16" else tiny)) & (size >= tiny)

    def undefined(self, data: Array, where: Array) -> Array:
        return np.where(where, np.nan, data) if where.any() else data

    def textbook(self, data: Array, size: Callable[[], Array | float]) -> Array:
        """A value that a textbook formula gives with an absolute error of `size` roundings."""
        self.record.has_textbook_forms = True
        if self.mode is not Mode.TEXTBOOK:
            return data
        return self.move(data, self.rounding.unit * size())
