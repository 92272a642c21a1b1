"""Programs that write: to inputs and intermediates, through views, from the memory that they are overwriting."""

from __future__ import annotations

import contextlib

import numpy as np

from pytest_craft.engine.whole.source import SIGNS, write_forms
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.program import dtypes
from pytest_craft.program.calling import IDENTITY, Index, Write
from pytest_craft.program.case import Case
from pytest_craft.sources.fuzz.programs import folds, steps
from pytest_craft.sources.fuzz.programs.draft import Draft, Operand
from pytest_craft.sources.fuzz.programs.palette import words
from pytest_craft.strategies.layout import Shape, Slot

_DTYPES = {"float32": 8, "int64": 2, "float64": 1, "int32": 1, "bfloat16": 0.5}
_FORMS = {"assign": 6, "in_place": 3, "augmented": 1.5, "copy": 1.5, "out": 0.5, "foreach": 0.5}
_IN_PLACE = words(
    "add sub mul div neg abs relu sigmoid tanh floor clamp lerp addcmul remainder cumsum tril triu "
    "masked_fill index_add index_copy index_fill index_put scatter scatter_add"
)
_TRIES = 4


def writes(draft: Draft) -> Case:
    choices = draft.choices
    shape = steps.small_shape(draft)
    if choices.chance(0.6):
        # A kernel loads a small tensor whole before it stores any of it, which hides a read of what it has written.
        shape = (*shape[:-1], choices.any((16, 19, 32, 37)))
    x = draft.input(choices.pick("written dtype", _DTYPES), shape, "wide")
    if not draft.side.spec.has_views and not draft.abilities.writes_inputs:
        raise NoReferenceError("there is nothing to write to")
    shares = {"an input": 5, "a result": 3, "aliased inputs": 0.7}
    if not draft.abilities.keeps_aliases:
        del shares["aliased inputs"]
    if not draft.abilities.writes_inputs:
        del shares["an input"]
    if not draft.side.spec.has_views:
        del shares["a result"]
    target = choices.pick("written", shares)
    sharing = [x]
    if target == "a result":
        draft.has_gradients = choices.chance(0.4)
        sharing = [choices.any((copy_of, steps.pointwise, steps.move))(draft, x)]
    elif target == "aliased inputs":
        sharing.append(_alias_by_caller(draft, x))
    writer = _Writer(draft, sharing)
    for _ in range(choices.any((1, 1, 2, 2, 3))):
        writer.step()
    if not any(node.write for node in draft.nodes):
        raise NoReferenceError("no write fits")
    results = [*writer.results, draft.perhaps(_read, choices.any(sharing))]
    if draft.side.spec.has_views:
        return draft.case([*results, choices.any(sharing), *sharing[: target == "a result"]])
    return draft.case([name for name in results if name not in sharing])


def returned_alias(draft: Draft) -> Case:
    """The caller writes to a result, which must reach the inputs and the other results just as it does eagerly."""
    choices = draft.choices
    if not draft.abilities.keeps_aliases or not draft.side.spec.has_views:
        raise NoReferenceError("results have no memory that could be shared")
    x = draft.input(choices.pick("written dtype", _DTYPES), steps.small_shape(draft), "wide")
    base = draft.perhaps(steps.pointwise, x, 0.4)
    writer = _Writer(draft, [base])
    if choices.chance(0.4):
        writer.step()
    results = [choices.any((copy_of, copy_of, steps.view))(draft, base) for _ in range(2)]
    draft.call(IDENTITY, Write("assign", results[0]), by_caller=True, x=steps.a_number(draft, draft.dtype(results[0])))
    return draft.case([*results, *writer.results])


def copy_of(draft: Draft, x: str) -> str:
    """The same values in a memory of their own, by a call that a compiler may think needless."""
    if draft.choices.pick("copy", {"clone": 3, "neutral": 2}) == "clone":
        return draft.call("clone", x=x)
    return folds.unchanged(draft, x)


def _alias_by_caller(draft: Draft, x: str) -> str:
    if not draft.side.spec.has_views or draft.choices.chance(0.3):
        return draft.call(IDENTITY, by_caller=True, x=x)
    if len(draft.shape(x)) > 1 and draft.choices.chance(0.4):
        return draft.call("transpose", by_caller=True, x=x, axis0=0, axis1=1)
    start = draft.choices.between(0, 1)
    return draft.call("slice", by_caller=True, x=x, axis=0, start=start, stop=None, step=2 - start)


def _read(draft: Draft, x: str) -> str:
    return draft.choices.any((steps.with_number, steps.with_number, copy_of, steps.reduction, steps.move))(draft, x)


class _Writer:
    def __init__(self, draft: Draft, sharing: list[str]) -> None:
        """`sharing` are the tensors that lie in the memory. It grows by their views."""
        self.draft, self.choices, self.sharing = draft, draft.choices, sharing
        #: What was computed from the memory between the writes.
        self.results: list[str] = []

    def step(self) -> None:
        """Perhaps a view, perhaps a read, and a write."""
        draft, choices = self.draft, self.choices
        made = draft.perhaps(steps.view, choices.any(self.sharing), 0.5)
        if made not in self.sharing:
            (self.sharing if draft.side.spec.has_views else self.results).append(made)
        if choices.chance(0.4):
            self.results.append(draft.perhaps(_read, choices.any(self.sharing)))
        for _ in range(_TRIES):
            with contextlib.suppress(NoReferenceError):
                return self._write(choices.any(self.sharing))
        return None

    def _write(self, into: str) -> None:
        draft, choices = self.draft, self.choices
        form = choices.pick("write", {form: _FORMS[form] for form in write_forms(draft.side)})
        write = Write(form, into)
        if form == "assign":
            self._assign(into)
        elif form == "copy":
            draft.call(IDENTITY, write, x=self._value(into, draft.shape(into), may_be_number=False))
        elif form == "out":
            name = steps.one_of(draft, "with out", into, steps.ARITHMETIC)
            draft.call(name, write, x=self._value(into, draft.shape(into), False), y=choices.any((into, 2)))
        elif form == "in_place" and draft.side.spec.has_views:
            name = steps.one_of(draft, "in place", into, _IN_PLACE)
            draft.apply(name, into, feed=lambda param, slot: self._operand(into, slot), write=write)
        else:
            names = list(SIGNS) if draft.side.spec.has_views else ["add", "sub"]
            value = self._value(into, draft.shape(into), form == "augmented")
            draft.call(steps.one_of(draft, "augmented", into, names), write, x=into, y=value)

    def _operand(self, into: str, slot: Slot) -> Operand | None:
        if slot.dtype != self.draft.dtype(into):
            return None
        return self._value(into, slot.shape, may_be_number=False)

    def _assign(self, into: str) -> None:
        draft, choices, shape = self.draft, self.choices, self.draft.shape(into)
        shares = {"shifted": 4, "slice": 2, "element": 1.5, "whole": 1}
        if draft.side.spec.has_views:
            shares |= {"positions": 1.5, "mask": 1}
        way = choices.pick("subscript", shares)
        axis = choices.any((0, choices.between(0, len(shape) - 1)))
        before: tuple[Index, ...] = ((None, None),) * axis
        if way == "shifted":
            at, source = self._shifted(into, axis)
            draft.call(IDENTITY, Write("assign", into, (*before, at)), x=self._moved(source))
            return
        index: tuple[Index, ...] = ()
        if way == "slice":
            index = (*before, (choices.any((None, 1, -2)), choices.any((None, -1)), choices.any((None, 2))))
        elif way == "element":
            index = tuple(choices.between(-length, length - 1) for length in shape[: axis + 1])
        elif way == "positions":
            positions = choices.rng.permutation(shape[axis])[: choices.between(1, shape[axis])]
            index = (*before, draft.holding(dtypes.make(positions, "int64")))
        elif way == "mask":
            mask = draft.call("gt", x=into, y=0)
            draft.call(IDENTITY, Write("assign", into, (mask,)), x=steps.a_number(draft, draft.dtype(into)))
            return
        taken = np.empty(shape, bool)[tuple(map(draft.interpreter.index, index))]
        draft.call(IDENTITY, Write("assign", into, index), x=self._value(into, taken.shape, may_be_number=True))

    def _shifted(self, into: str, axis: int) -> tuple[Index, str]:
        """A part of the tensor, and another of the same size that overlaps it if there is room."""
        by = self.choices.between(1, max(1, self.draft.shape(into)[axis] // 3))
        if self.choices.pick("shift", ("forward", "back")) == "forward":
            return (by, None), steps.sliced(self.draft, into, axis, None, -by)
        return (None, -by), steps.sliced(self.draft, into, axis, by, None)

    def _value(self, into: str, shape: Shape, may_be_number: bool) -> Operand:
        """What is written: most often something made of the memory itself."""
        draft, choices, dtype = self.draft, self.choices, self.draft.dtype(into)
        alike = [name for name in (*self.sharing, *self.results) if draft.shape(name) == shape]
        way = choices.pick("value", {"own": 4, "number": 2, "input": 2})
        if way == "number" and may_be_number:
            return steps.a_number(draft, dtype)
        if way == "input" or not alike:
            return draft.perhaps(steps.with_number, draft.input(dtype, shape), 0.3)
        source = choices.any(alike)
        if len(shape) > 1 and shape[-1] == shape[-2] and choices.chance(0.5):
            source = draft.call("transpose", x=source, axis0=-2, axis1=-1)
        return self._moved(source)

    def _moved(self, x: str) -> str:
        """A tensor of its own with the values of `x`, at the same places or at others."""
        draft = self.draft
        way = self.choices.pick("moved", {"copy": 4, "flip": 1.5, "roll": 1, "arithmetic": 1.5, "cumsum": 0.5})
        if way == "copy":
            return copy_of(draft, x)
        if way == "arithmetic":
            return steps.with_number(draft, x)
        return draft.apply(way, x)
