"""Edge values for elementwise operators. Each element is a test of its own, so thousands travel in one tensor."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array
from pytest_craft.strategies import numbers
from pytest_craft.strategies.grades import DEFAULT, QUICK, Graded, graded, one_in
from pytest_craft.strategies.layout import Layout, simplest
from pytest_craft.strategies.sampler import Sampler, operands, options

#: Whole vectors of every width, and a tail. One length for all sweeps lets a compiler compile them once.
LONG = 1024 + 3
#: Shorter than any vector: these elements go through a kernel's scalar tail.
SHORT = 3
#: Past the widest unrolled loop, so one value meets both the body and the tail.
BODY_AND_TAIL = 128 + 3
_AROUND_WIDTHS = (4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65)
_OPTION_SETS = 3

Columns = Sequence[Array]


def cases(sampler: Sampler) -> Iterator[Graded]:
    seen: list[dict[str, Any]] = []
    for choose in (simplest, lambda low, high: high, None, None, None):
        layout = sampler.layout(sampler.shaped((LONG,)), choose)
        if layout is not None and options(layout) not in seen and len(seen) < _OPTION_SETS:
            seen.append(options(layout))
            vectors = _Vectors(sampler, layout)
            least = QUICK if sampler.is_first else DEFAULT
            yield from graded(vectors.sweeps(), least, least, DEFAULT)
            if len(seen) == 1:
                yield from graded(vectors.tails(), least, DEFAULT)
                yield from one_in(2, vectors.widths())


def _product(*pools: Array) -> Columns:
    return [each.reshape(-1) for each in np.meshgrid(*pools, indexing="ij")]


class _Vectors:
    def __init__(self, sampler: Sampler, layout: Layout) -> None:
        self.sampler, self.options = sampler, options(layout)
        self.slots = operands(layout)
        self.dtypes = [slot.dtype for slot in self.slots.values()]
        self.domains = [sampler.op.params[name].domain for name in self.slots]
        self.specials = [numbers.specials(dtype) for dtype in self.dtypes]
        self.grids = [numbers.grid(dtype) for dtype in self.dtypes]

    def chunks(self, columns: Columns, length: int, grad: bool = False) -> Iterator[Case]:
        """The rows of the columns, `length` to a case. The last case is filled up with its own first rows."""
        shapes = {name: type(slot)(slot.dtype, (length,)) for name, slot in self.slots.items()}
        layout = self.sampler.layout(self.sampler.shaped((length,)) | shapes | self.options)
        for start in range(0, len(columns[0]) if layout else 0, length):
            parts = (column[start : start + length] for column in columns)
            yield self.sampler.case(layout or {}, dict(zip(self.slots, parts, strict=True)), grad=grad)

    def picks(self, pools: Sequence[Array], count: int) -> Columns:
        return [self.sampler.rng.choice(pool, count) for pool in pools]

    def sweeps(self) -> Iterator[Case]:
        sweeps = [numbers.sweep(*each) for each in zip(self.dtypes, self.domains, strict=True)]
        if len(sweeps) == 1:
            yield from self.chunks(sweeps, LONG, grad=True)
        else:
            yield from self.combinations(self.specials, sweeps, self.grids)

    def tails(self) -> Iterator[Case]:
        specials = self.specials
        critical = [numbers.thresholds(*each) for each in zip(self.dtypes, self.domains, strict=True)]
        if len(specials) == 1:
            yield from self.chunks([np.concatenate([specials[0], critical[0]])], SHORT)
        else:
            yield from self.chunks(self.picks(specials, 12 * SHORT), SHORT)
            yield from self.chunks(self.picks(critical, 4 * SHORT), SHORT)
        if dtypes.kind(self.dtypes[0]) == "float":
            for row in np.flatnonzero(~np.isfinite(specials[0])):
                same = [pool[row % len(pool)].repeat(BODY_AND_TAIL) for pool in specials]
                yield from self.chunks(same, BODY_AND_TAIL, grad=True)

    def widths(self) -> Iterator[Case]:
        for length in _AROUND_WIDTHS if self.dtypes[0] == "float32" else _AROUND_WIDTHS[2::3]:
            yield from self.chunks([column.repeat(length) for column in self.picks(self.grids, 1)], length)

    def combinations(self, specials: list[Array], sweeps: list[Array], grids: list[Array]) -> Iterator[Case]:
        if len(specials) > 2:
            yield from self.chunks(self.picks(specials, 2 * LONG), LONG, grad=True)
            yield from self.chunks(self.picks(grids, LONG), LONG, grad=True)
        elif dtypes.kind(self.dtypes[-1]) == "int":
            # An integer fault may kill the process, and would take a whole cross product with it.
            for second in specials[1]:
                yield from self.chunks(_product(specials[0], second[None]), len(specials[0]))
            yield from self.chunks(_product(*grids), LONG)
        else:
            yield from self.chunks(_product(*specials), LONG, grad=True)
            whole = [pool[(pool == np.round(pool)) | (np.abs(pool) < 0.6)] for pool in grids]
            both_ways = zip(_product(whole[0], grids[1]), _product(grids[0], whole[1]), strict=True)
            yield from self.chunks([np.concatenate(column) for column in both_ways], LONG, grad=True)
        yield from self.chunks(self.picks(sweeps, LONG), LONG, grad=True)
        for wide in range(len(sweeps)):
            columns = list(self.picks(grids, len(sweeps[wide])))
            columns[wide] = sweeps[wide]
            yield from self.chunks(columns, LONG, grad=True)
        if len(set(self.dtypes)) == 1 and self.dtypes[0] != "bool":
            step = 1 if dtypes.kind(self.dtypes[0]) == "int" else 2 * dtypes.limits(self.dtypes[0]).eps
            with np.errstate(all="ignore"):
                near = sweeps[0] + (step if isinstance(step, int) else sweeps[0] * step)
            rest = [np.concatenate([sweeps[0], near.astype(sweeps[0].dtype)])] * (len(sweeps) - 1)
            yield from self.chunks([np.tile(sweeps[0], 2), *rest], LONG, grad=True)
