"""Filling a layout with numbers. Hypothesis draws the layout, a flavour and a seed; NumPy does the rest."""

from __future__ import annotations

import math
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pytest_craft.catalog.schema import Operator, Param
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.strategies import numbers
from pytest_craft.strategies.domains import conform
from pytest_craft.strategies.layout import Layout, Slot
from pytest_craft.strategies.patterns import Patterned

Rng = np.random.Generator

ORDINARY = ("normal", "ties", "wide", "uniform", "offset", "scales", "sparse")
#: The edge classes, as they are mixed into the random phase.
EXTREME = ("special", "range")
FLAVOURS = ORDINARY + EXTREME
#: Values on a half-line lie near its end, unless that is so far beyond zero that they would miss all ordinary ones.
_FAR = 10


def seeded(*key: object) -> Rng:
    """A generator that depends only on the key, on every machine."""
    return np.random.default_rng(zlib.crc32(repr(key).encode()))


def draw_values(param: Param, slot: Slot, flavour: str, rng: Rng) -> Array:
    shape, kind = slot.shape, dtypes.kind(slot.dtype)
    if slot.bound is not None:
        indices = np.asarray(rng.integers(0, max(slot.bound, 1), shape))
        return param.pattern.varied(indices, slot, rng) if isinstance(param, Patterned) else indices
    if kind == "bool":
        return np.asarray(rng.random(shape) < (0.5 if flavour == "normal" else rng.random()))
    if flavour == "special":
        data = dtypes.make(draw_values(param, slot, "normal", rng), slot.dtype).data
        pool = numbers.specials(slot.dtype)
        if kind == "float" and rng.random() < 0.5:
            pool = pool[~np.isfinite(pool)]
        if data.size:
            data.reshape(-1)[rng.integers(0, data.size, rng.integers(1, 4))] = pool[rng.integers(len(pool))]
        return data
    if flavour == "range":
        pool = numbers.sweep(slot.dtype, param.domain)
        pool = pool[np.isfinite(pool)]
        return np.asarray(pool[rng.integers(0, len(pool), shape)])
    if kind == "int":
        most = {"ties": 2, "wide": 100, "scales": 100}.get(flavour, 9)
        return rng.integers(0 if slot.dtype.startswith("u") else -most, most + 1, shape)
    data = _ordinary(flavour, shape, rng)
    if kind == "complex":
        return np.asarray(data + 1j * _ordinary(flavour, shape, rng))
    return _into_domain(data, param.domain or param.range, flavour, rng)


def _ordinary(flavour: str, shape: tuple[int, ...], rng: Rng) -> Array:
    if flavour == "ties":
        return np.asarray(rng.integers(-2, 3, shape), float)
    if flavour == "uniform":
        return np.asarray(np.round(rng.uniform(-10, 10, shape), 1))
    data = np.asarray(rng.standard_normal(shape))
    data = np.where(np.abs(data) < 1e-2, 0.5, data)
    if flavour == "wide":
        return np.asarray(data * 50)
    if flavour == "positive":
        return np.asarray(np.abs(data))
    if flavour == "offset":
        return np.asarray(data + 100)
    if flavour == "scales":
        return np.asarray(data * 10 ** rng.uniform(-2, 3, shape))
    return np.where(rng.random(shape) < 0.4, 0, data) if flavour == "sparse" else data


def _into_domain(data: Array, domain: tuple[float, float] | None, flavour: str, rng: Rng) -> Array:
    low, high = domain or (-math.inf, math.inf)
    if math.isfinite(low) and math.isfinite(high):
        fraction = (data + 2) / 4 if flavour == "ties" else rng.uniform(0.001, 0.999, data.shape)
        return np.asarray(low + (high - low) * fraction)
    if low < -_FAR and high > _FAR:
        return np.asarray(np.where((data < low) | (data > high), -data, data))
    if math.isfinite(low):
        return np.asarray(low + np.abs(data))
    return np.asarray(high - np.abs(data))


def fill(op: Operator, layout: Layout, flavour: str, rng: Rng) -> dict[str, Any]:
    """Arguments for a layout. An extreme flavour of a non-elementwise operator goes to one tensor only."""
    slots = [name for name, slot in layout.items() if isinstance(slot, Slot)]
    chosen = slots[rng.integers(len(slots))] if slots and flavour in EXTREME and not op.elementwise else None
    args = dict(layout)
    for name in slots:
        own = flavour if chosen in (None, name) else "normal"
        args[name] = conform(op.params[name], layout[name], draw_values(op.params[name], layout[name], own, rng))
    return args


def fill_each(op: Operator, layout: Layout, flavours: Sequence[str], rng: Rng) -> list[dict[str, Any]]:
    """Arguments for each flavour. Where elements are independent, the tensors of one flavour are drawn as one."""
    if len(flavours) <= len(FLAVOURS) or not op.elementwise or any(each.structure for each in op.tensors.values()):
        return [fill(op, layout, flavour, rng) for flavour in flavours]
    slots = {name: slot for name, slot in layout.items() if isinstance(slot, Slot)}
    rows = {}
    for flavour in dict.fromkeys(flavours):
        count = flavours.count(flavour)
        if flavour == "special":  # It places a few values in a tensor, however large.
            rows[flavour] = [fill(op, layout, flavour, rng) for _ in range(count)]
            continue
        taller = {name: replace(slot, shape=(count, *slot.shape)) for name, slot in slots.items()}
        stacked = fill(op, layout | taller, flavour, rng)
        rows[flavour] = [
            layout | {name: Tensor(slot.dtype, stacked[name].data[row, ...]) for name, slot in slots.items()}
            for row in range(count)
        ]
    return [rows[flavour].pop() for flavour in flavours]


def differentiable(op: Operator, tensors: Mapping[str, Tensor]) -> tuple[str, ...]:
    """The tensors whose gradients the oracle can judge."""
    if not op.grad or (op.observe and op.accuracy != "exact") or op.distribution:
        return ()
    if not all(each.data.size and dtypes.kind(each.dtype) != "complex" for each in tensors.values()):
        return ()
    return tuple(name for name, each in tensors.items() if op.params[name].grad and dtypes.kind(each.dtype) == "float")


def make_case(op: Operator, args: Mapping[str, Any], gradients: bool = False) -> Case:
    """A single call; with gradients, if they are asked for and can be judged."""
    tensors = {name: value for name, value in args.items() if isinstance(value, Tensor)} if gradients else {}
    return Case.call(op.name, args, differentiable(op, tensors))
