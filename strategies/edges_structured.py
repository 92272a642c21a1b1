"""Edge values for operators whose outputs depend on many elements. Each case holds one kind of trouble."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

import numpy as np

from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array
from pytest_craft.strategies import numbers
from pytest_craft.strategies.grades import DEEP, DEFAULT, QUICK, Graded, graded
from pytest_craft.strategies.layout import Layout, Slot
from pytest_craft.strategies.sampler import Sampler, operands
from pytest_craft.strategies.values import ORDINARY, draw_values

#: Past the count at which a float16 sum of ones stalls, and not a multiple of any vector width.
LONG = 4096 + 3
#: Past the widest unrolled loop.
MEDIUM = 64 + 3
#: Operators with windows or several long axes are kept to a size that their references handle in milliseconds.
_MAX_ELEMENTS = 40_000
_SHAPES = ((5,), (2, 3), (3, 2, 4))

#: From ordinary values and their dtype to variants that hold one kind of trouble.
Kind = Callable[[Array, str, Sampler], Iterator[Array]]


def cases(sampler: Sampler) -> Iterator[Graded]:
    layouts = [layout for shape in _SHAPES if (layout := sampler.layout(sampler.shaped(shape))) is not None]
    if not layouts:
        return
    for number, flavour in enumerate(ORDINARY):
        effort = QUICK if sampler.is_first and flavour in ("normal", "ties") else DEFAULT
        yield effort, sampler.case(layouts[number % len(layouts)], flavour=flavour, grad=True)
    for position, name in enumerate(sampler.op.tensors):
        usable = [layout for layout in layouts if name in operands(layout) and layout[name].size]
        if usable:
            yield from _of_tensor(sampler, name, position, usable)
    yield from _long(sampler)


def _of_tensor(sampler: Sampler, name: str, position: int, layouts: list[Layout]) -> Iterator[Graded]:
    """Every shape meets every kind in the lead's first dtype. Elsewhere the shapes take turns."""
    is_lead = name == sampler.op.lead
    # A sampler's tensors are the parameters of a distribution, and only the ends of their ranges are of interest.
    kinds = (_degenerate,) if sampler.op.distribution else _KINDS
    for number, kind in enumerate(kinds):
        in_turn = layouts[(number + position) % len(layouts)]
        if not sampler.is_first:
            yield from graded(_troubled(sampler, name, in_turn, kind), *_in_further_dtypes(kind, is_lead))
        elif not is_lead:
            yield from graded(_troubled(sampler, name, in_turn, kind), DEFAULT)
        else:
            yield from graded(_troubled(sampler, name, layouts[0], kind), QUICK, DEFAULT)
            for layout in layouts[1:]:
                yield from graded(_troubled(sampler, name, layout, kind), DEFAULT)


def _troubled(sampler: Sampler, name: str, layout: Layout, kind: Kind) -> Iterator[Case]:
    slot = layout[name]
    base = draw_values(sampler.op.params[name], slot, "normal", sampler.rng)
    for data in kind(dtypes.make(base, slot.dtype).data, slot.dtype, sampler):
        yield sampler.case(layout, {name: data}, grad=kind is _degenerate)


def _in_further_dtypes(kind: Kind, is_lead: bool) -> tuple[str, ...]:
    """Overflow depends on the dtype. A kernel's handling of zeros and NaN seldom does."""
    if kind is _degenerate:
        return (DEEP, DEFAULT, DEEP) if is_lead else (DEEP,)
    if kind is _non_finite and not is_lead:
        return DEFAULT, DEEP
    return (DEFAULT,)


def _placed(base: Array, value: object, where: int | tuple[int, ...] | slice) -> Array:
    data = base.copy()
    (data if isinstance(where, tuple) else data.reshape(-1))[where] = value
    return data


def _non_finite(base: Array, dtype: str, sampler: Sampler) -> Iterator[Array]:
    """In one position, and filling a row or the whole tensor."""
    for value in (math.nan, math.inf, -math.inf) if dtypes.is_inexact(dtype) else ():
        spots = (0, base.size // 3, -1) if math.isnan(value) else (sampler.anything(0, base.size - 1),)
        yield from (_placed(base, value, spot) for spot in spots)
        yield _placed(base, value, (0,) * (base.ndim - 1) if base.ndim > 1 and value > 0 else slice(None))


def _magnitudes(base: Array, dtype: str, sampler: Sampler) -> Iterator[Array]:
    """Where squares and sums overflow or vanish; for integers, the limits and what floats cannot hold."""
    if dtypes.kind(dtype) == "int":
        pool = numbers.specials(dtype)
        yield from (sampler.rng.choice(pool, base.shape) for _ in range(2))
        high = np.iinfo(dtype).max
        for level in (level for level in (2**24 + 1, 2**53 + 1, high - 9) if level < high):
            yield np.asarray(np.abs(base) + base.dtype.type(level))
    elif dtypes.is_inexact(dtype):
        lim = dtypes.limits(dtype)
        wide = base.astype(np.complex128 if base.dtype.kind == "c" else np.float64)
        for scale in (2 * math.sqrt(lim.max), math.sqrt(lim.tiny) / 4, lim.tiny / 16, 300):
            yield np.asarray(wide * scale)
        yield np.full(base.shape, 0.6 * lim.max)
        yield np.asarray(wide + 0.01 / lim.eps)


def _degenerate(base: Array, dtype: str, sampler: Sampler) -> Iterator[Array]:
    """Exact zeros, constants, and singular or ill-conditioned matrices."""
    yield _placed(base, 0, base.size // 2)
    yield np.zeros_like(base)
    yield np.full_like(base, 1 if dtype == "bool" else 3)
    if base.ndim >= 2 and min(base.shape[-2:]) > 1 and dtypes.is_inexact(dtype):
        dependent = sampler.rng.integers(1, 5, base.shape).astype(float)
        dependent[..., -1, :] = 2 * dependent[..., 0, :]
        yield dependent
        yield dependent + 1e4 * dtypes.limits(dtype).eps * np.eye(base.shape[-2], base.shape[-1])


_KINDS = (_non_finite, _magnitudes, _degenerate)


def _long(sampler: Sampler) -> Iterator[Graded]:
    """Axes long enough to reach vector code, and to stall or overflow an accumulator."""
    op = sampler.op
    stretched = [letter for letter in op.letters if letter not in op.sizes]
    for length in (MEDIUM, LONG) if dtypes.kind(sampler.dtype) == "float" else (MEDIUM,):
        wishes = [sampler.shaped(shape) for shape in ((length,), (length, 2))] + [{each: length} for each in stretched]
        for wanted in filter(None, wishes):
            # The long axis is the one to work along, as an inner axis and as an outer one.
            along = {name: 0 if param.axis else [0] for name, param in op.params.items() if param.axis or param.axes}
            layout = sampler.layout(wanted | along, sizes=(2, 2))
            if layout is not None and _is_affordable(layout):
                ones = sampler.case(layout, {name: np.ones(slot.shape) for name, slot in operands(layout).items()})
                yield from graded([ones, sampler.case(layout)], *_of_long_axes(sampler, length))


def _of_long_axes(sampler: Sampler, length: int) -> tuple[str, ...]:
    """The efforts of the case of ones, and of the one with normal values."""
    if length == LONG:
        return QUICK if sampler.dtype in dtypes.HALVES else DEFAULT, DEFAULT
    if sampler.is_first:
        return DEFAULT, QUICK
    return (DEEP if dtypes.kind(sampler.dtype) == "float" else DEFAULT,)


def _is_affordable(layout: Layout) -> bool:
    return sum(slot.size for slot in layout.values() if isinstance(slot, Slot)) <= _MAX_ELEMENTS
