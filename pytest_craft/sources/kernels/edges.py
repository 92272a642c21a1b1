"""The classes of input on which custom kernels go wrong, beyond those that every operator gets."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pytest_craft.catalog.schema import BATCH
from pytest_craft.program import dtypes, views
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array
from pytest_craft.program.usage import CALLED_TWICE, WITH_FAKES, Usage
from pytest_craft.sources.kernels.operator import KernelOperator
from pytest_craft.sources.kernels.reach import Reach
from pytest_craft.sources.sizes import HUGE, LONG, MEDIUM
from pytest_craft.strategies import numbers
from pytest_craft.strategies.domains import conform
from pytest_craft.strategies.layout import Layout
from pytest_craft.strategies.patterns import Indices, Mask, Patterned
from pytest_craft.strategies.sampler import Sampler
from pytest_craft.strategies.usages import in_view
from pytest_craft.strategies.validity import layout_of

#: Each as a factor and a shift of normal values: where an epsilon counts, where `exp` saturates and overflows, and
#: where a maximum that begins at 0, or a variance from sums of squares, is wrong.
_SCALES = ((1e-3, 0), (0.05, 0), (8, 0), (300, 0), (1, -200), (1, 1000))
#: Whole blocks, and one element more or less.
_AROUND_BLOCKS = (15, 16, 17, 32, 33, 64, 65, 127, 128, 129, 256)
#: Axes that grow together get a gradient at this length at least.
_LEAST_TOGETHER = 64 + 3
_PAST_A_BLOCK = 128 + 3
#: The positions that padding leaves.
_UNMASKED = 3
_SPIKE = 120
_MAX_SWEPT = 200
#: Pairs of axes that grow together.
_MAX_PAIRS = 10


class KernelEdges:
    """Of one dtype. The first of an operator's meets every class, and the others those in which a dtype matters."""

    def __init__(self, op: KernelOperator, reach: Reach, dtype: str, salt: str) -> None:
        self.op, self.reach, self.dtype = op, reach, dtype
        self.sampler = Sampler(op, dtype, f"kernels{salt}")
        self.is_first = dtype == op.dtypes[0]
        self.letters = [*op.letters, *[BATCH] * any(op.shapes.batch_ranks)]
        self._layouts: dict[tuple[tuple[str, int], ...], Layout | None] = {}

    def _cases(self, lengths: dict[str, int], flavour: str = "normal", grad: bool = True) -> Iterator[Case]:
        """One, or none if no layout has these lengths. Where a new shape is costly, they always give the same."""
        key = tuple(lengths.items())
        if key not in self._layouts or not self.reach.builds_kernels:
            self._layouts[key] = self._layout(lengths)
        layout = self._layouts[key]
        if layout is not None:
            yield self.sampler.case(layout, flavour=flavour, grad=grad)

    def _layout(self, lengths: dict[str, int]) -> Layout | None:
        """Beside a dear axis only the innermost is longer than 1."""
        wanted: dict[str, Any] = dict(lengths)
        longest = max(lengths.values(), default=0)
        if lengths and self.reach.is_dear(list(lengths), longest - len(lengths)):
            innermost = [each for size in self.op.shapes.axes[self.op.lead][-1:] for each in size.letters]
            wanted = dict.fromkeys(self.op.letters, 1) | dict.fromkeys(innermost, 2) | wanted
        if lengths:
            wanted[BATCH] = (lengths[BATCH],) if BATCH in lengths else ()
        else:
            wanted[BATCH] = (2,) * self.sampler.rng.choice(self.op.shapes.batch_ranks or [0])
        most = 2 if longest > MEDIUM or len(lengths) > 1 else 3
        return self.sampler.layout(wanted, sizes=(2, most if lengths else 5))

    def _data(self, case: Case) -> list[str]:
        """The tensors that hold any floats."""
        names = [name for name, each in case.tensors.items() if dtypes.kind(each.dtype) == "float"]
        return [name for name in names if not isinstance(self.op.params[name], Patterned)]

    def _with(self, case: Case, values: dict[str, Array]) -> Case:
        layout = layout_of(self.op, case.args)
        return case.with_args(
            {name: conform(self.op.params[name], layout[name], data) for name, data in values.items()}
        )

    def small(self) -> Iterator[Case]:
        yield from self._scaled()
        yield from self._swept()
        yield from self._watched({})
        yield from self._viewed()
        for letter in self.op.shapes.lengths if self.is_first else ():
            yield from self._cases({letter: 0})
            yield from self._cases({letter: 1})

    def _scaled(self) -> Iterator[Case]:
        """The first tensor alone, and all together. In the first dtype every other alone too."""
        for factor, shift in _SCALES:
            for case in self._cases({}):
                names = self._data(case)
                for chosen in (names, *zip(names if self.is_first else names[:1])):
                    yield self._with(case, {name: case.tensors[name].data * factor + shift for name in chosen})

    def _swept(self) -> Iterator[Case]:
        """Every ordinary magnitude, for the thresholds of an activation."""
        if not self.letters or dtypes.kind(self.dtype) != "float" or not self.reach.of(self.letters[-1:], MEDIUM):
            return
        values = numbers.sweep(self.dtype)
        values = values[(np.abs(values) > 1e-5) & (np.abs(values) < _MAX_SWEPT)]
        for case in self._cases({self.letters[-1]: self.reach.of(self.letters[-1:], MEDIUM)}):
            for name in self._data(case)[: 3 if self.is_first else 1]:
                yield self._with(
                    case, {name: np.resize(self.sampler.rng.permutation(values), case.tensors[name].shape)}
                )

    def _viewed(self) -> Iterator[Case]:
        """A kernel has code of its own for each tensor's strides, and for those of the cotangent."""
        for view in views.NAMED:
            for case in self._cases({}):
                together = case
                for name in case.tensors:
                    together = in_view(self.op, together, name, view)
                    if self.is_first:
                        yield in_view(self.op, case, name, view)
                yield together
                if case.wrt and self.is_first:
                    yield case.used(Usage(cotangent=view))

    def _watched(self, lengths: dict[str, int]) -> Iterator[Case]:
        for case in self._cases(lengths):
            yield case.used(Usage(watch=WITH_FAKES))
            yield case.used(Usage(aliasing=True))
            if case.wrt:
                yield case.used(Usage(watch=CALLED_TWICE))
            if self.is_first and not lengths:
                for view in ("transposed", "rows"):
                    yield in_view(self.op, case, self.op.lead, view).used(Usage(watch=WITH_FAKES))

    def large(self) -> Iterator[Case]:
        for letter in self.letters:
            medium = self.reach.of([letter], MEDIUM)
            if medium:
                yield from self._medium(letter, medium)
                yield from self._long(letter, medium)
        for letters in self._growing_together():
            length = self.reach.of(letters, MEDIUM)
            while length and not self.reach.has_gradient(letters, length) and length > _LEAST_TOGETHER:
                yield from self._cases(dict.fromkeys(letters, length), grad=False)
                length = self.reach.of(letters, length - 1)
            if length:
                yield from self._cases({letter: length + number for number, letter in enumerate(letters)})

    def _growing_together(self) -> list[tuple[str, ...]]:
        """All letters, and pairs from the innermost outwards."""
        found: list[tuple[str, ...]] = list(itertools.combinations(self.op.letters, 2))
        found = found[::-1][:_MAX_PAIRS]
        if len(self.op.letters) > 2:
            found.insert(0, self.op.letters)
        if self.is_first:
            return found
        return found[:2] if self.dtype in dtypes.HALVES else []

    def _medium(self, letter: str, medium: int) -> Iterator[Case]:
        yield from self._cases({letter: medium})
        if self.dtype == "float64" and not self.is_first:
            return
        names = tuple(views.NAMED)
        for case in self._cases({letter: medium}):
            for name in case.tensors:
                case = in_view(self.op, case, name, names[self.sampler.anything(0, len(names) - 1)])
            yield case
        if not self.is_first:
            return
        for length in _AROUND_BLOCKS if letter != BATCH else ():
            if length < medium:
                yield from self._cases({letter: length})
        yield from self._watched({letter: min(medium, _PAST_A_BLOCK)})
        for case in self._cases(
            {letter: min(medium, _PAST_A_BLOCK) if self.reach.is_dear([letter], medium) else medium}
        ):
            yield from self._padded(case)

    def _padded(self, case: Case) -> Iterator[Case]:
        """Along the long axis, each end is masked for whole blocks, or holds the largest value by far."""
        longest = max(max(each.shape, default=0) for each in case.tensors.values())
        for name, tensor in case.tensors.items():
            if longest not in tensor.shape:
                continue
            along = np.arange(longest).reshape([-1] + [1] * tensor.shape[::-1].index(longest))
            ends = (along < longest - _UNMASKED, along >= _UNMASKED)
            for fill, end in itertools.product(self._fills(case, name), ends):
                base = ~np.full(tensor.shape, fill) if tensor.dtype == "bool" else tensor.data
                yield self._with(
                    case, {name: np.where(end, fill, base)} | self._pointing(case, int(np.argmin(end)), longest)
                )
            for place in (0, longest - 1) if name in self._data(case) else ():
                yield self._with(case, {name: np.where(along == place, _SPIKE, tensor.data)})

    def _pointing(self, case: Case, place: int, length: int) -> dict[str, Array]:
        """Indices into an axis of this length that point to one place. Sentinels after the first element stay."""
        layout = layout_of(self.op, case.args)
        found = {}
        for name, tensor in case.tensors.items():
            if layout[name].bound == length:
                found[name] = np.where(tensor.data < 0, tensor.data, place)
                found[name].flat[:1] = place
        return found

    def _fills(self, case: Case, name: str) -> Sequence[float]:
        """The values by which a tensor hides a position."""
        pattern = getattr(self.op.params[name], "pattern", None)
        if isinstance(pattern, Mask):
            return [pattern.off]
        if isinstance(pattern, Indices):
            return pattern.sentinels
        if case.tensors[name].dtype == "bool":
            return [False, True]
        return [-math.inf] * (name in self._data(case))

    def _long(self, letter: str, medium: int) -> Iterator[Case]:
        """Terms of one sign, and equal ones above all, stall a narrow accumulator."""
        long = self.reach.of([letter], LONG)
        if self.dtype in dtypes.HALVES:
            for case in self._cases({letter: long}, "positive", self.reach.has_gradient([letter], long)):
                yield case
                equal = {name: np.full(case.tensors[name].shape, 1.1) for name in self._data(case)}
                yield self._with(case.without_gradients(), equal)
        elif not self.is_first:
            return
        elif long > medium:
            yield from self._cases({letter: long}, grad=self.reach.has_gradient([letter], long))
        longest = self.reach.of([letter], self.reach.limits.length if self.reach.is_deep else HUGE)
        if longest > long and self.dtype != "bfloat16":
            for case in self._cases({letter: longest}, grad=self.is_first and not self.reach.is_deep):
                yield self._with(case, self._pointing(case, longest - 1, longest))
