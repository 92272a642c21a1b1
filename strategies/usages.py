"""Calls as programs make them: views, shared operands, in-place forms, mixed dtypes and higher derivatives.

The first dtype of an operator meets every value of each dimension, and the other dtypes take turns. Each case also
draws the dimensions that it is not about, which covers their pairs without multiplying them.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.program import dtypes, views
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.program.usage import IN_PLACE, OUT, Usage
from pytest_craft.strategies.domains import conform
from pytest_craft.strategies.edges import is_principal
from pytest_craft.strategies.layout import Choose, Layout, Shape, Slot, simplest
from pytest_craft.strategies.sampler import Sampler, operands
from pytest_craft.strategies.validity import violation

_VIEWS = views.DRAWN
#: A tangent is stored as its tensor is, so that must have a place for each element.
_WRITABLE = tuple(view for view in _VIEWS if view != "expanded")
#: Channels come last from rank 3 on, and a row of 19 has a vector and a tail.
_SHAPES = ((3, 4), (2, 3, 4), (2, 3, 2, 3), (3, 19))
_COTANGENTS = ("contiguous", "transposed", "expanded", "stepped")
_HIGH_RANKS = ((2, 3, 2, 2, 3), (2, 1, 2, 2, 1, 2, 2))
_SECOND_ORDER = ("reverse-reverse", "forward-reverse", "forward-forward")
#: Differences take several evaluations of the reference, and for a complex gradient as many for each element.
_MAX_DIFFERENCED, _MAX_COMPLEX = 200, 40


def usage_cases(op: Operator, dtype: str, salt: str = "") -> list[Case]:
    """Another `salt` gives other cases of the same classes."""
    if not op.tensors or op.distribution:
        return []
    maker = _Maker(Sampler(op, dtype, f"usages{salt}"))
    found = [*maker.views(), *maker.same(), *maker.forms()]
    if not op.form_of:
        found += maker.mixed()
    found += maker.derivatives()
    return list({case.digest: case for case in found}.values())


def mixed_cases(op: Operator, dtype: str) -> list[Case]:
    """Those with operands of several dtypes, which `usage_cases` leaves out for a further form."""
    return list(_Maker(Sampler(op, dtype, "mixed")).mixed())


def plain_complex_gradient(op: Operator, dtype: str) -> Iterator[Case]:
    """One with the simplest options, which the drawn ones of `usage_cases` may all miss."""
    if dtypes.kind(dtype) != "complex" or not is_principal(op, dtype) or not op.tensors:
        return
    maker = _Maker(Sampler(op, dtype, "complex"))
    layout = maker.layout((2, 3), simplest, sizes=(2, 3))
    if layout is not None:
        case = with_derivative(op, maker.sampler.case(layout), "complex")
        if case.wrt and case.size <= _MAX_COMPLEX:
            yield case


def in_view(op: Operator, case: Case, name: str, view: str) -> Case:
    """For `expanded`, the values are made to repeat along an axis, if the constraints allow that."""
    tensor = case.tensors[name]
    if not tensor.ndim:
        return case
    changed = case.with_args({name: replace(tensor, view=view)})
    for axis in range(tensor.ndim if view == "expanded" else 0):
        data = tensor.data.take([0] * tensor.shape[axis], axis)
        repeated = case.with_args({name: Tensor(tensor.dtype, data, view)})
        if tensor.shape[axis] > 1 and not violation(op, repeated.args):
            return repeated
    return changed


def derivable(op: Operator, case: Case, derivative: str) -> tuple[str, ...]:
    """The tensors in which this derivative can be judged."""
    if not op.grad or op.observe or op.distribution or not all(each.data.size for each in case.tensors.values()):
        return ()
    if derivative == "complex" and any(each.structure in ("symmetric", "spd") for each in op.tensors.values()):
        return ()  # One element alone cannot move and leave a matrix Hermitian.
    kinds = ("float", "complex") if derivative == "complex" else ("float",)
    return tuple(
        name for name, each in case.tensors.items() if op.params[name].grad and dtypes.kind(each.dtype) in kinds
    )


def with_derivative(op: Operator, case: Case, derivative: str) -> Case:
    return replace(case, wrt=derivable(op, case, derivative)).used(replace(case.usage, derivative=derivative))


def _largest(low: int, high: int) -> int:
    return high


class _Maker:
    def __init__(self, sampler: Sampler) -> None:
        self.sampler, self.op, self.dtype = sampler, sampler.op, sampler.dtype
        self.is_first = self.dtype == self.op.dtypes[0] and not self.op.form_of
        self.kind = dtypes.kind(self.dtype)

    def pick(self, choices: tuple[str, ...]) -> str:
        return choices[self.sampler.anything(0, len(choices) - 1)]

    def layout(self, shape: Shape, choose: Choose | None = None, sizes: tuple[int, int] = (2, 4)) -> Layout | None:
        """With every optional tensor, and where the constraints allow it no axis of size 1, which hides a stride."""
        wanted = self.sampler.shaped(shape, shape[:-2])
        for name in self.op.tensors:
            wanted.setdefault(name, shape)
        for letter in self.op.letters:
            wanted[letter] = self.sampler.anything(*sizes)
        return self.sampler.layout(wanted, choose) or self.sampler.layout(self.sampler.shaped(shape), choose)

    def case(self, shape: Shape, grad: bool = False, choose: Choose | None = None) -> Iterator[Case]:
        """One, or none if no layout has the shape."""
        layout = self.layout(shape, choose)
        if layout is not None:
            yield self.sampler.case(layout, grad=grad)

    def sometimes_viewed(self, case: Case, share: float = 0.3, among: tuple[str, ...] = _VIEWS) -> Case:
        for name in case.tensors:
            if self.sampler.rng.random() < share:
                case = in_view(self.op, case, name, self.pick(among))
        return case

    def views(self) -> Iterator[Case]:
        if self.is_first:
            yield from self._each_view()
            for shape in _HIGH_RANKS:
                if self.sampler.shaped(shape):
                    yield from self.case(shape, grad=True)
        for number in range(1 + (self.kind == "float")):
            for case in self.case(_SHAPES[self.sampler.anything(0, len(_SHAPES) - 1)], grad=number == 1):
                yield self.sometimes_viewed(case, share=1)
        if self.dtype != self.op.dtypes[0]:
            return
        for case in self.case(_SHAPES[1]):
            yield case.used(Usage(aliasing=True))
        for cotangent in _COTANGENTS if self.is_first else (self.pick(_COTANGENTS),):
            for case in self.case(_SHAPES[1], grad=True):
                if case.wrt:
                    yield self.sometimes_viewed(case).used(Usage(cotangent=cotangent))

    def _each_view(self) -> Iterator[Case]:
        """The lead takes each view alone. The other operands take theirs together, each in another order."""
        others = [name for name in self.op.tensors if name != self.op.lead]
        for number, view in enumerate(_VIEWS):
            shape = _SHAPES[2] if view == "channels_last" else _SHAPES[number % len(_SHAPES)]
            for case in self.case(shape, grad=number % 2 == 0):
                if self.op.lead:
                    yield in_view(self.op, case, self.op.lead, view)
                for place, name in enumerate(filter(case.tensors.__contains__, others)):
                    case = in_view(self.op, case, name, _VIEWS[(number + place) % len(_VIEWS)])
                if case.features:
                    yield case if number % 2 else case.without_gradients()

    def same(self) -> Iterator[Case]:
        if not is_principal(self.op, self.dtype):
            return
        for pair in itertools.islice(itertools.combinations(self.op.alike, 2), 3 if self.is_first else 1):
            for case in self._square():
                if all(name in case.tensors for name in pair):
                    shared = self.sometimes_viewed(case).used(Usage(same=pair))
                    if not violation(self.op, shared.args):
                        yield shared
                        yield shared.used(Usage(same=pair, form=IN_PLACE))

    def _square(self) -> Iterator[Case]:
        """With equal sizes and plain options, so that operands and the result are likely to have one shape."""
        layout = self.layout((3, 3), simplest, sizes=(3, 3))
        if layout is not None:
            yield self.sampler.case(layout)

    def forms(self) -> Iterator[Case]:
        if self.op.form_of:
            return
        for case in self._square():
            yield case.used(Usage(form=IN_PLACE))
            for name in case.tensors if self.is_first else ():
                yield case.used(Usage(form=OUT, out=name))
        for view in ("", "transposed", "stepped") if self.is_first else (self.pick(("", "transposed", "stepped")),):
            for case in self.case(_SHAPES[self.sampler.anything(0, len(_SHAPES) - 1)]):
                yield self.sometimes_viewed(case).used(Usage(form=OUT, out=view))
                if self.is_first and self.op.lead:
                    yield in_view(self.op, case, self.op.lead, view or "rows").used(Usage(form=IN_PLACE))

    def mixed(self) -> Iterator[Case]:
        """The last operand that broadcasts gets another dtype: as a tensor, as a 0-d one, and as a Python number."""
        names = [name for name in self.op.alike if self.op.params[name].broadcast]
        if not self.op.elementwise or not names or not self.op.lead:
            return
        if self.op.reference is None or self.op.reference.names & {"finfo", "dtypes"}:
            return  # Its result depends on a dtype that only a framework's rule could name.
        name, place = names[-1], self.op.dtypes.index(self.dtype)
        others = self.op.dtypes[place + 1 :] + self.op.dtypes[:place]
        for dtype in others if self.is_first else others[:1] + others[3:4]:
            yield from self._with_operand(name, dtype, (2, 5))
        for dtype in others[:1] + others[2:3]:
            yield from self._with_operand(name, dtype, ())
            yield from self._with_operand(self.op.lead, dtype, ())
        for dtype in ("float64", "int64"):
            if dtype in self.op.dtypes:
                yield from self._with_operand(name, dtype, (), is_number=True)
        for number in _ends(self.dtype):
            if number.dtype.name in self.op.dtypes:
                yield from self._with_operand(name, number.dtype.name, (), is_number=True, values=number)

    def _with_operand(
        self, name: str, dtype: str, shape: Shape, is_number: bool = False, values: Array | None = None
    ) -> Iterator[Case]:
        """No promotion rounds a value: those of an operand that may be narrowed are exact in every dtype."""
        for case in self.case((2, 5)):
            if name not in case.tensors:
                return
            given = values
            if given is None:
                given = self._ordinary(dtype, shape)
            operand = conform(self.op.params[name], Slot(dtype, shape), given)
            changes = {name: operand}
            for other in self.op.alike:
                if other != name and other in case.tensors and self.kind == "int" and dtypes.is_inexact(dtype):
                    tensor = case.tensors[other]
                    changes[other] = conform(self.op.params[other], Slot(self.dtype, tensor.shape), tensor.data % 8)
            yield case.with_args(changes).used(Usage(mixed=True, scalar=name * is_number))

    def _ordinary(self, dtype: str, shape: Shape) -> Array:
        rng = self.sampler.rng
        if not dtypes.is_inexact(dtype):
            return np.asarray(rng.integers(1, 5, shape))
        if shape:
            return np.asarray(rng.uniform(0.1, 3, shape))
        return np.asarray(rng.integers(1, 12) / 4 + 0.125)

    def derivatives(self) -> Iterator[Case]:
        modes: tuple[str, ...] = ()
        if self.kind == "complex" and is_principal(self.op, self.dtype):
            modes = ("complex", "complex")
        elif self.dtype == "float32":
            modes = ("forward", *_SECOND_ORDER, "forward", self.pick(_SECOND_ORDER), "complex")
        elif self.dtype == "float64":
            modes = ("forward", self.pick(_SECOND_ORDER))
        elif self.dtype in dtypes.HALVES:
            modes = ("forward",)
        if self.op.form_of:
            modes = modes[: 2 * (self.dtype == "float32")]
        for number, mode in enumerate(modes):
            layout = self.layout((2, 3), _largest if number == 4 else None, sizes=(2, 3))
            if layout is None:
                continue
            case = with_derivative(self.op, self.sometimes_viewed(self.sampler.case(layout), 0.2, _WRITABLE), mode)
            if case.wrt and case.size <= (_MAX_COMPLEX if mode == "complex" else _MAX_DIFFERENCED):
                yield case
        if self.dtype == "float64":
            yield from self._at_the_identity()

    def _at_the_identity(self) -> Iterator[Case]:
        """Where all singular values are equal, the derivative of a factorisation divides by zero."""
        layout = self.layout((2, 2), simplest, sizes=(2, 2))
        if layout is None or self.op.accuracy != "normwise" or self.op.lead not in operands(layout):
            return
        shape = layout[self.op.lead].shape
        if shape[-2:] == (2, 2):
            plain = self.sampler.case(layout, {self.op.lead: np.broadcast_to(2 * np.eye(2), shape)})
            for mode in ("forward", *_SECOND_ORDER):
                case = with_derivative(self.op, plain, mode)
                if case.wrt:
                    yield case


def _ends(dtype: str) -> list[Array]:
    """Python numbers at the ends of a narrow dtype, and past them."""
    if dtype == "float16":
        return [np.array(dtypes.limits(dtype).max), np.array(2.0**17)]
    if dtype in ("int8", "uint8"):
        info = np.iinfo(dtype)
        return [np.array(each, np.int64) for each in (info.max, info.max + 73, info.min - 3)]
    return []
