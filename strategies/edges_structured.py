"""Edge values for operators whose outputs depend on many elements. Each case holds one kind of trouble."""

from __future__ import annotations

import math
from collections.abc import Callable, Container, Iterator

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
#: A kind's variants are numbered in the order in which it yields them.
_ALL, _EVERY_OTHER = range(8), range(0, 8, 2)
_ZEROS, _FIRST_NAN = 1, 0
_LARGE_SMALL_AND_NEAR_OVERFLOW = (0, 1, 4)

#: From ordinary values and their dtype to variants that hold one kind of trouble.
Kind = Callable[[Array, str, Sampler], Iterator[Array]]


def cases(sampler: Sampler) -> Iterator[Graded]:
    layouts = [layout for shape in _SHAPES if (layout := sampler.layout(sampler.shaped(shape))) is not None]
    if not layouts:
        return
    for number, flavour in enumerate(ORDINARY):
        case = sampler.case(layouts[number % len(layouts)], flavour=flavour, grad=True)
        yield _of_flavour(sampler, flavour), case
    for position, name in enumerate(sampler.op.tensors):
        usable = [layout for layout in layouts if name in operands(layout) and layout[name].size]
        if usable:
            yield from _of_tensor(sampler, name, position, usable)
    yield from _long(sampler)


def _of_flavour(sampler: Sampler, flavour: str) -> str:
    """The first three have a layout each, so that no dtype's gradients rest on one draw of sizes and options."""
    if flavour not in ORDINARY[: len(_SHAPES)]:
        return DEEP
    return QUICK if sampler.is_first and flavour != "wide" else DEFAULT


def _of_tensor(sampler: Sampler, name: str, position: int, layouts: list[Layout]) -> Iterator[Graded]:
    """Every shape meets every kind in the lead's first dtype. Elsewhere the shapes take turns."""
    is_lead = name == sampler.op.lead
    # A sampler's tensors are the parameters of a distribution, and only the ends of their ranges are of interest.
    kinds = (_degenerate,) if sampler.op.distribution else _KINDS
    for number, kind in enumerate(kinds):
        if sampler.is_first and is_lead:
            yield from _in_every_shape(sampler, name, layouts, kind)
            continue
        in_turn = layouts[(number + position) % len(layouts)]
        wanted = _variants_by_default(sampler, kind, is_lead)
        for variant, case in enumerate(_troubled(sampler, name, in_turn, kind)):
            yield DEFAULT if variant in wanted else DEEP, case


def _in_every_shape(sampler: Sampler, name: str, layouts: list[Layout], kind: Kind) -> Iterator[Graded]:
    """Short of a deep search each variant has one of the shapes. Magnitudes and zeros, which find most, have all."""
    for place, layout in enumerate(layouts):
        for variant, case in enumerate(_troubled(sampler, name, layout, kind)):
            if variant == place == 0:
                yield QUICK, case
            elif kind is _magnitudes or (kind, variant) == (_degenerate, _ZEROS) or variant % len(layouts) == place:
                yield DEFAULT, case
            else:
                yield DEEP, case


def _troubled(sampler: Sampler, name: str, layout: Layout, kind: Kind) -> Iterator[Case]:
    slot = layout[name]
    base = draw_values(sampler.op.params[name], slot, "normal", sampler.rng)
    for data in kind(dtypes.make(base, slot.dtype).data, slot.dtype, sampler):
        yield sampler.case(layout, {name: data}, grad=kind is _degenerate)


def _variants_by_default(sampler: Sampler, kind: Kind, is_lead: bool) -> Container[int]:
    """Outside the lead's first dtype. Overflow depends on the dtype; the handling of zeros and NaN seldom does."""
    if kind is _magnitudes:
        return _ALL if is_lead else _LARGE_SMALL_AND_NEAR_OVERFLOW
    if kind is _non_finite:
        return _EVERY_OTHER if is_lead or sampler.is_first else [_FIRST_NAN]
    if sampler.is_first or (is_lead and sampler.dtype not in dtypes.HALVES):
        return [_ZEROS]
    return []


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
    if length == LONG and sampler.dtype in dtypes.HALVES:
        return QUICK, DEEP
    if length == LONG:
        return DEEP, DEFAULT if sampler.dtype == "float64" else DEEP
    if sampler.is_first:
        return DEEP, QUICK
    return DEEP, DEEP if dtypes.kind(sampler.dtype) == "float" else DEFAULT


def _is_affordable(layout: Layout) -> bool:
    return sum(slot.size for slot in layout.values() if isinstance(slot, Slot)) <= _MAX_ELEMENTS
