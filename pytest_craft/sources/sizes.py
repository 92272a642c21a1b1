"""Large calls. A mapping says which sizes are valid, and what its reference costs says which are tried.

The cost is counted in bytes and in function calls, never in seconds, so that every machine tries the same cases.
"""

from __future__ import annotations

import inspect
import itertools
import math
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from types import FrameType
from typing import Any, NamedTuple

from pytest_craft.catalog.schema import BATCH, Operator
from pytest_craft.oracle.arithmetic.run import Rounding
from pytest_craft.oracle.evaluation import Evaluation
from pytest_craft.oracle.reference import NoReferenceError, Reference
from pytest_craft.oracle.sampling import independent_axis, sampled
from pytest_craft.program import dtypes, views
from pytest_craft.program.case import Case
from pytest_craft.program.sample import Sample
from pytest_craft.program.tensor import cotangent
from pytest_craft.sources.model_shapes import recorded_calls
from pytest_craft.strategies.edges import is_principal
from pytest_craft.strategies.layout import Layout, Slot, has_free_shape, simplest
from pytest_craft.strategies.sampler import Sampler
from pytest_craft.strategies.usages import in_view
from pytest_craft.strategies.validity import wishes
from pytest_craft.strategies.values import seeded

#: Each is a little past a power of two, so that blocks and vectors leave a tail.
_SHORT, MEDIUM, LONG, HUGE = 64 + 3, 256 + 3, 2**13 + 3, 2**16 + 3
#: The first two only show how the cost grows. 2^18 is past every vocabulary.
_ONE_AXIS = (19, _SHORT, MEDIUM, LONG, HUGE, 2**18 + 3, 2**21 + 3)
_SEVERAL_AXES = (9, 19, _SHORT, 131, MEDIUM, 515, 1027)
_SHORTEST = 64
_MOST_TOGETHER = 3
#: Calls from real models are tried in the first of these; in a deep search in both, and this many of them.
_MODEL_DTYPES, _MODEL_CALLS = ("float32", "bfloat16"), 6
#: About what a reference holds for each element of its inputs and outputs.
_BYTES_AN_ELEMENT = 64


class Limits(NamedTuple):
    """What one evaluation of the reference may cost. Judging a case takes up to a dozen."""

    length: int
    memory: int
    calls: int
    #: The memory up to which gradients are judged too.
    gradient_memory: int


LIMITS = {
    "quick": Limits(MEDIUM, 1 << 20, 8000, 1 << 17),
    "default": Limits(HUGE, 6 << 20, 16_000, 1 << 20),
    "deep": Limits(_ONE_AXIS[-1], 160 << 20, 200_000, 16 << 20),
}
#: A gradient may cost this many times what the value may. And LAPACK does this much more for each byte.
_GRADIENT, _FACTORISATION = 3, 3
#: A call whose sample is wrong is judged whole, which may take this many times the limit of memory.
_WHOLE = 6
#: The length at which axes are tried for independence.
_PROBE = 19


@dataclass(frozen=True)
class Stretch:
    """Axes that grow together: letters of the shapes, or the places of `None` in the shape of each free tensor."""

    letters: tuple[str, ...] = ()
    shape: tuple[int | None, ...] = ()
    #: The part of its cases that is judged. Seeds are made from the `repr`, and must not depend on this.
    sample: Sample | None = field(default=None, repr=False)
    #: Values that its cases give to some options.
    options: tuple[tuple[str, Any], ...] = field(default=(), repr=False)

    @property
    def axes(self) -> int:
        return len(self.letters) + self.shape.count(None)

    @property
    def lengths(self) -> tuple[int, ...]:
        return _ONE_AXIS if self.axes == 1 else _SEVERAL_AXES

    def fits(self, case: Case, length: int) -> bool:
        """Whether the axes of the sample have this length in the case. An option may have moved them."""
        for name, axis in self.sample.inputs if self.sample else ():
            if name not in case.tensors or case.tensors[name].shape[axis : axis + 1] != (length,):
                return False
        return True

    def wishes(self, sampler: Sampler, length: int) -> dict[str, Any]:
        op = sampler.op
        wanted = dict.fromkeys(op.letters, 2) | sampler.shaped((2, 2), ()) | dict(self.options)
        for letter in self.letters:
            wanted[letter] = (length,) if letter == BATCH else length
        if not self.shape:
            return wanted
        wanted |= sampler.shaped(tuple(size or length for size in self.shape))
        along = self.shape.index(None) - len(self.shape)
        for name, param in op.params.items():
            if param.axis or param.axes:
                wanted[name] = along if param.axis else [along]
        return wanted


def _stretches(op: Operator) -> list[Stretch]:
    letters = [letter for letter in op.letters if letter not in op.sizes or letter in op.open_sizes]
    found = []
    if any(map(has_free_shape, op.tensors.values())):
        if not op.elementwise:
            found += [Stretch(shape=(None,)), Stretch(shape=(None, 2)), Stretch(shape=(2, None))]
        found.append(Stretch(shape=(None, None)))
    for letter in letters:
        found.append(Stretch((letter,)))
    if any(isinstance(param.shape, tuple) and BATCH in param.shape for param in op.tensors.values()):
        found.append(Stretch((BATCH,)))
    if 1 < len(letters) <= _MOST_TOGETHER:
        found.append(Stretch(tuple(letters)))
    if len(letters) >= _MOST_TOGETHER:
        found += [Stretch(pair) for pair in itertools.pairwise(letters)]
    return found


class _TooManyCalls(BaseException):
    """It must pass the handlers around a reference."""


def _memory_of(work: Callable[[], object], most_calls: int) -> float:
    """The bytes that the work holds at its peak; infinity if it makes too many calls, or has no result."""
    calls = itertools.count()

    def count(frame: FrameType, event: str, argument: object) -> None:
        if event not in ("call", "c_call") or next(calls) <= most_calls:
            return
        # A generator may be entered only to be closed, and Python ignores what is raised then.
        if event == "c_call" or not frame.f_code.co_flags & inspect.CO_GENERATOR:
            raise _TooManyCalls

    was_tracing, profiler = tracemalloc.is_tracing(), sys.getprofile()
    tracemalloc.start()
    tracemalloc.reset_peak()
    before = tracemalloc.get_traced_memory()[0]
    try:
        sys.setprofile(count)
        result = work()
        sys.setprofile(None)
        return math.inf if result is None else tracemalloc.get_traced_memory()[1] - before
    except _TooManyCalls:
        return math.inf
    finally:
        sys.setprofile(profiler)
        if not was_tracing:
            tracemalloc.stop()


def _judging(reference: Reference) -> object:
    """One of the evaluations that measure a budget. It keeps its intermediates, so its memory shows its work."""
    if reference.floating and reference.op.accuracy != "exact":
        return Evaluation(reference, Rounding.of("float32")).exact
    try:
        return reference.observe(reference.raw(reference.values), reference.values)
    except NoReferenceError:
        return None


class Sizes:
    """The large cases of one operator. Another `salt` gives other options and values."""

    def __init__(self, op: Operator, effort: str, salt: str = "") -> None:
        self.op, self.limits, self.salt, self.is_deep = op, LIMITS[effort], salt, effort == "deep"
        self.stretches = _stretches(op) if op.reference and not op.distribution else []
        #: For a stretch, the memory at each length that has been measured.
        self._costs: dict[Stretch, dict[int, float]] = {}
        self._is_warm = False

    def cases(self, dtype: str) -> list[Case]:
        found = {}
        for stretch, most in self._wanted(dtype):
            if stretch.letters == (BATCH,) and self.op.accuracy == "normwise" and not self.is_deep:
                most = MEDIUM  # Kernels call LAPACK once for each matrix, so a longer batch reaches no other code.
            for each, length in self._reached(stretch, min(most, self.limits.length)):
                if length > _SHORTEST and (each, length) not in found:
                    found[each, length] = self._case(each, length, dtype)
        cases = list(filter(None, found.values()))
        if self.op.shipped and not self.salt and dtype in _MODEL_DTYPES[: 1 + self.is_deep]:
            cases += itertools.islice(self._as_in_models(dtype), _MODEL_CALLS if self.is_deep else 1)
        return cases

    def _reached(self, stretch: Stretch, most: int) -> Iterator[tuple[Stretch, int]]:
        """The greatest length that is judged whole, and in a deep search a greater one of which a sample is."""
        length = self._affordable(stretch, most)
        yield stretch, length
        if not self.is_deep or length >= min(most, stretch.lengths[-1]):
            return
        sampler, layout = self._layout(stretch, _PROBE, self.op.dtypes[0])
        sample = layout and independent_axis(self.op, sampler.case(layout), _PROBE)
        if sample:
            in_part = replace(stretch, sample=sample)
            further = self._affordable(in_part, most)
            if further > length:
                yield in_part, further

    def _as_in_models(self, dtype: str) -> Iterator[Case]:
        """With the shapes and options of the shipped traces, from the largest that the limits allow."""
        sampler = Sampler(self.op, dtype, "models")
        for elements, recorded in recorded_calls(self.op.name):
            if _BYTES_AN_ELEMENT * elements > self.limits.memory or not self.stretches:
                continue
            layout = sampler.layout(wishes(self.op, dict.fromkeys(self.op.params) | recorded), simplest)
            case = layout and sampler.case(layout)
            if case and _memory_of(partial(_judging, self._reference(case)), self.limits.calls) <= self.limits.memory:
                yield case

    def _wanted(self, dtype: str) -> Iterator[tuple[Stretch, int]]:
        """Each stretch with its greatest length. Long axes go mostly to half precision, whose sums stall first."""
        op, longest = self.op, self.limits.length
        single = [each for each in self.stretches if each.axes == 1]
        several = [each for each in self.stretches if each.axes > 1]
        is_first = dtype == op.dtypes[0]
        if op.form_of:
            if is_first:
                yield from _at(single[:2], MEDIUM)
        elif self.is_deep and (is_first or dtype in dtypes.HALVES):
            yield from _at(self.stretches, MEDIUM, HUGE, longest)
            yield from _at(self._reducing, HUGE, longest)
        elif is_first:
            yield from _at(self.stretches, MEDIUM)
            yield from _at(single[:1], HUGE)
            yield from _at(single[1:2], LONG)
            yield from _at(self._reducing, LONG)
        elif dtype == "float16":
            yield from _at(single[:1], HUGE)
            yield from _medium_and_long_in_turn(single[1:])
            if op.elementwise:
                yield from _at(several[:1], MEDIUM)
            yield from _at(self._reducing, HUGE)
        elif dtype == "bfloat16":
            yield from _medium_and_long_in_turn(single)
            yield from _at(several[:1], _SHORT)
            yield from _at(self._reducing, LONG)
        elif dtype == "float64" or is_principal(op, dtype):
            yield from _at(single[-1:], MEDIUM)
            if dtype != "float64" or op.elementwise:
                yield from _at(several[:1], _SHORT)

    @cached_property
    def _reducing(self) -> list[Stretch]:
        """A long axis with an option under which the result no longer has it, as the mean of a loss."""
        choices = []
        for name, param in self.op.params.items():
            choices += [(name, value) for value in (param.choice or ())[1:] if isinstance(value, str)]
        for stretch in self.stretches:
            if not choices or stretch.axes > 1 or self._output_size(stretch) < _PROBE:
                continue
            for choice in choices:
                reducing = replace(stretch, options=(choice,))
                if self._output_size(reducing) == 1:
                    return [reducing]
        return []

    def _output_size(self, stretch: Stretch) -> int:
        sampler, layout = self._layout(stretch, _PROBE, self.op.dtypes[0])
        if not layout:
            return 0
        try:
            return sum(each.size for each in self._reference(sampler.case(layout)).outputs)
        except NoReferenceError:
            return 0

    def _layout(self, stretch: Stretch, length: int, dtype: str) -> tuple[Sampler, Layout | None]:
        """The options are the same at every length and in every dtype, so one cost holds for all."""
        sampler = Sampler(self.op, dtype, f"sizes{self.salt}")
        values, sampler.rng = sampler.rng, seeded(self.op.name, stretch, self.salt)
        choose = simplest if stretch.axes == 1 and not self.salt else None
        layout = sampler.layout(stretch.wishes(sampler, length), choose, sizes=(2, 2))
        sampler.rng = seeded(values.integers(1 << 30), stretch, length)
        return sampler, layout

    def _affordable(self, stretch: Stretch, most: int) -> int:
        """The greatest length up to `most` whose cost is within the limits."""
        costs = self._costs.setdefault(stretch, {})
        reached: list[int] = []
        for length in stretch.lengths:
            if length > most:
                break
            if length not in costs:
                costs[length] = math.inf
                if _predicted(costs, reached, length) <= self.limits.memory:
                    costs[length] = self._measured(stretch, length)
            if costs[length] > self.limits.memory:
                break
            reached.append(length)
        return max(reached, default=0)

    def _measured(self, stretch: Stretch, length: int) -> float:
        sampler, layout = self._layout(stretch, length, self.op.dtypes[0])
        slots = [each for each in (layout or {}).values() if isinstance(each, Slot)]
        inputs = 8 * sum(each.size for each in slots)
        is_stretched = any(max(each.shape, default=0) >= length for each in slots)
        if layout is None or inputs > self.limits.memory or not is_stretched:
            return math.inf
        case = judged = sampler.case(layout)
        if not stretch.fits(case, length):
            return math.inf
        if stretch.sample:
            judged = sampled(case, stretch.sample)
        reference = self._reference(judged)
        if not self._is_warm:
            _judging(reference)  # A first call also imports and caches.
            self._is_warm = True
        memory = _memory_of(lambda: _judging(reference), self.limits.calls)
        if stretch.sample:
            memory *= max(1, length / stretch.sample.length(judged.tensors) / _WHOLE)
        memory += inputs
        if self.op.accuracy == "normwise":
            return _FACTORISATION * memory
        return memory

    def _reference(self, case: Case) -> Reference:
        assert self.op.reference is not None
        return Reference(self.op, case, self.op.reference)

    def _case(self, stretch: Stretch, length: int, dtype: str) -> Case | None:
        sampler, layout = self._layout(stretch, length, dtype)
        if layout is None:
            return None
        # Some backward kernels take quadratic time, which the reference's cost does not show.
        most = LONG if dtype in dtypes.HALVES else MEDIUM
        is_cheap = self._costs[stretch][length] <= self.limits.gradient_memory and (length <= most or self.is_deep)
        # Terms of both signs keep a sum small, so that a narrow accumulator loses little.
        flavour = "positive" if dtype == "bfloat16" and stretch.axes == 1 else "normal"
        # An elementwise backward pass costs what the forward pass does, in a kernel and in the reference.
        is_linear = self.op.elementwise and dtype == self.op.dtypes[0] and length <= MEDIUM
        case = sampler.case(layout, flavour=flavour, grad=(is_cheap or is_linear) and not stretch.sample)
        if case.wrt and not is_linear:
            evaluation = Evaluation(self._reference(case), Rounding.of("float32"), cotangent)
            memory = _memory_of(lambda: evaluation.exact, _GRADIENT * self.limits.calls)
            if memory > _GRADIENT * self.limits.gradient_memory:
                case = case.without_gradients()
        if self.op.lead and sampler.anything(0, 2) == 0:
            case = in_view(self.op, case, self.op.lead, views.DRAWN[sampler.anything(0, len(views.DRAWN) - 1)])
        if not stretch.fits(case, length):
            return None
        return replace(case, sample=stretch.sample)


def _at(stretches: list[Stretch], *lengths: int) -> Iterator[tuple[Stretch, int]]:
    return itertools.product(stretches, lengths)


def _medium_and_long_in_turn(stretches: list[Stretch]) -> Iterator[tuple[Stretch, int]]:
    return zip(stretches, itertools.cycle([MEDIUM, LONG]), strict=False)


def _predicted(costs: dict[int, float], reached: list[int], length: int) -> float:
    """By the whole power of the length at which the last two costs grew."""
    if len(reached) < 2:
        return 0
    before, last = reached[-2:]
    growth = math.log(costs[last] / costs[before]) / math.log(last / before)
    return float(costs[last] * (length / last) ** max(1, math.ceil(growth - 0.2)) / 2)
