"""Recorded calls as examples of an operator. A record holds shapes and dtypes, so the values are drawn."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from pytest_craft.authoring.documentation.calls import Bound
from pytest_craft.authoring.documentation.model import UNKNOWN
from pytest_craft.authoring.importers.model import Recorded, TensorSpec, Value
from pytest_craft.catalog.schema import Operator
from pytest_craft.errors import MappingError
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Tensor
from pytest_craft.strategies.layout import InfeasibleError, LayoutBuilder, Slot, simplest
from pytest_craft.strategies.validity import violation, wishes
from pytest_craft.strategies.values import fill, seeded

#: Records come from whole models. Sizes above this are scaled down, and equal sizes stay equal.
_KEPT_SIZE = 4
MAX_ELEMENTS = 2000


def _specs(value: Value) -> Iterator[TensorSpec]:
    if isinstance(value, TensorSpec):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _specs(item)


def _scaled_sizes(call: Recorded) -> dict[int, int]:
    """A small size for each large one, in the same order."""
    large: set[int] = set()
    for spec in _specs(list(call.args.values())):
        large.update(size for size in spec.shape if size > _KEPT_SIZE)
    return {size: _KEPT_SIZE + 1 + number for number, size in enumerate(sorted(large))}


def _named(call: Recorded, bound: Bound) -> dict[str, Value]:
    """The arguments under their documented names. Craft calls a first tensor `x`, whatever its name is."""
    names = {each.name for each in bound.parameters}
    named = {name: value for name, value in call.args.items() if name in names}
    strays = (value for name, value in call.args.items() if name not in names and any(_specs(value)))
    free = (each.name for each in bound.parameters if each.is_tensor and each.name not in named)
    return named | dict(zip(free, strays, strict=False))


def _wanted(call: Recorded, bound: Bound, op: Operator) -> dict[str, Any] | None:
    """The record in the operator's own parameters; None if it has a tensor for an option, or the reverse."""
    small = _scaled_sizes(call)
    named, wanted = _named(call, bound), {}
    for each in bound.parameters:
        value, node = named.get(each.name, each.value), bound.arguments.get(each.name)
        pairs = [(node, value)]
        if isinstance(node, ast.List | ast.Tuple) and isinstance(value, list):
            pairs = list(zip(node.elts, value, strict=False))
        for part, item in pairs:
            if not isinstance(part, ast.Name) or part.id not in op.params or item is UNKNOWN:
                continue
            if item is not None and isinstance(item, TensorSpec) != (part.id in op.tensors):
                return None
            if isinstance(item, TensorSpec):
                shape = tuple(small.get(size, size) for size in item.shape)
                if np.prod(shape, dtype=float) > MAX_ELEMENTS:
                    return None
                item = Tensor(item.dtype, np.zeros(shape, bool))
            wanted[part.id] = item
    return wanted


def _example(op: Operator, wanted: Mapping[str, Any]) -> dict[str, Any] | None:
    if any(wanted.get(name) is None for name, param in op.tensors.items() if not param.optional):
        return None
    dtype = op.dtype_of(dict(wanted))
    if dtype not in op.dtypes:
        return None
    layout = LayoutBuilder(op, dtype, simplest, wishes(op, dict.fromkeys(op.tensors) | dict(wanted))).layout()
    for name, wish in wanted.items():
        got = layout[name]
        if isinstance(got, Slot):
            is_granted = (got.dtype, got.shape) == (wish.dtype, wish.shape)
        else:
            is_granted = got == wish
        if not is_granted:
            return None
    args = fill(op, layout, "uniform", seeded(op.name, layout))
    rounded = dict(args)
    for name, value in args.items():
        if isinstance(value, Tensor) and dtypes.is_inexact(value.dtype):
            rounded[name] = dtypes.make(np.round(value.data, 1), value.dtype)
    if violation(op, rounded):
        return args
    return rounded


def _element_count(args: Mapping[str, Any]) -> int:
    return sum(value.data.size for value in args.values() if isinstance(value, Tensor))


def fitted(op: Operator, bound: Bound, calls: Iterable[Recorded]) -> list[dict[str, Any]]:
    """Arguments for each distinct recorded call that meets the operator's constraints, the smallest first."""
    found: dict[str, dict[str, Any]] = {}
    for call in calls:
        # A record may hold anything, so a constraint may not even evaluate on it.
        with contextlib.suppress(InfeasibleError, MappingError, TypeError):
            wanted = _wanted(call, bound, op)
            if not wanted:
                continue
            args = _example(op, wanted)
            if args:
                key = [(v.dtype, v.shape) if isinstance(v, Tensor) else v for v in args.values()]
                found.setdefault(repr(key), args)
    return sorted(found.values(), key=_element_count)
