"""The ways in which a case can be made smaller. Each is a row of dials, with the case itself at their highest."""

from __future__ import annotations

import decimal
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from pytest_craft.catalog.schema import BATCH, Operator
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.codec import is_uniform
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.strategies.domains import conform
from pytest_craft.strategies.layout import Builder, InfeasibleError, Shape, Slot, simplest
from pytest_craft.strategies.validity import violation, wishes

Anchor = Literal["front", "back", "ends"]
#: A larger tensor is simplified as a whole, not element by element.
_MAX_SINGLE_ELEMENTS = 12
_MAX_ROUNDED = 500
_ELEMENTS_TRIED = 3


@dataclass(frozen=True)
class Dials:
    #: For each dial, its values from the simplest to the present one.
    ladders: Sequence[Sequence[Any]]
    #: The case for one value of each dial; None if that would break a constraint.
    build: Callable[[Sequence[Any]], Case | None]


def single_elements(op: Operator, case: Case, fault: Fault) -> Iterator[Case]:
    """For an elementwise operator, a wrong element alone, and then filling its tensor: its position may matter."""
    if not op.elementwise or not fault.positions.size or fault.observed is None or fault.expected is None:
        return
    shape = np.broadcast_shapes(*(tensor.shape for tensor in case.tensors.values()))
    if shape != fault.observed.shape:
        return
    got, right = (each.reshape(-1)[fault.positions].astype(np.complex128) for each in (fault.observed, fault.expected))
    with np.errstate(all="ignore"):
        badness = np.nan_to_num(np.abs(got - right) / np.maximum(np.abs(right), np.abs(got)), nan=1).round(3)
    for new_shape in ((1,), (16,), (64,), shape):
        for position in fault.positions[np.argsort(-badness, kind="stable")[:_ELEMENTS_TRIED]]:
            changes = {}
            for name, tensor in case.tensors.items():
                value = np.broadcast_to(tensor.data, shape).reshape(-1)[position]
                scalar = op.params[name].shape == () or op.params[name].rank == (0, 0)
                changes[name] = Tensor(tensor.dtype, np.full(() if scalar else new_shape, value), tensor.strided)
            yield case.with_args(changes)


def _crop(data: Array, shape: Shape, anchor: Anchor) -> Array | None:
    if data.size == math.prod(shape):
        return data.reshape(shape)
    if data.ndim != len(shape) or any(new > old for new, old in zip(shape, data.shape, strict=True)):
        return None
    for axis, size in enumerate(shape):
        kept = np.arange(size) + (0 if anchor == "front" else data.shape[axis] - size)
        if anchor == "ends":
            kept[:1] = 0
        data = data.take(kept, axis)
    return data


def _refit(op: Operator, case: Case, wanted: dict[str, Any], anchor: Anchor) -> Case | None:
    """The case in the valid layout that is nearest to the wishes, with the values that still fit."""
    try:
        args = Builder(op, op.dtype_of(case.args), simplest, wanted).layout()
    except InfeasibleError:
        return None
    for name, slot in args.items():
        if isinstance(slot, Slot):
            old = case.tensors.get(name)
            if old is None or (data := _crop(old.data, slot.shape, anchor)) is None:
                return None
            args[name] = Tensor(slot.dtype, conform(op.params[name], slot, data).data, old.strided and slot.ndim > 0)
    return Case.call(op.name, args, tuple(name for name in case.wrt if args[name] is not None))


def _free_shapes(op: Operator, wanted: dict[str, Any]) -> dict[str, Shape]:
    shapes = {name: wanted[name].shape for name, p in op.tensors.items() if p.shape is None and wanted[name]}
    return shapes | ({BATCH: wanted[BATCH]} if BATCH in wanted else {})


def _wish(wanted: dict[str, Any], name: str, shape: Sequence[int]) -> Any:
    return tuple(shape) if name == BATCH else Slot(wanted[name].dtype, tuple(shape))


def _up_to(size: int) -> Sequence[int]:
    return range(min(size, 1), size + 1)


def sizes(op: Operator, case: Case, anchor: Anchor) -> Dials:
    """Shorter axes, keeping the elements at the front, at the back, or at both ends."""
    wanted = wishes(op, case.args)
    shapes = _free_shapes(op, wanted)
    named = [name for name in (*op.letters, *(n for n, p in op.params.items() if p.integer)) if wanted.get(name)]
    named = [name for name in named if wanted[name] > 0]

    def build(values: Sequence[int]) -> Case | None:
        rest = iter(values)
        new = {name: _wish(wanted, name, [next(rest) for _ in shape]) for name, shape in shapes.items()}
        return _refit(op, case, wanted | new | dict(zip(named, rest, strict=True)), anchor)

    lengths = [*(size for shape in shapes.values() for size in shape), *(wanted[name] for name in named)]
    return Dials([_up_to(size) for size in lengths], build)


def axes(op: Operator, case: Case) -> Dials:
    """Fewer axes: those of size 1 go, and options that name an axis follow."""
    wanted = wishes(op, case.args)
    shapes = _free_shapes(op, wanted)
    widest = max(shapes.values(), key=len, default=())
    rank = len(widest) if BATCH not in shapes or op.lead is None else case.tensors[op.lead].ndim
    # Counted from the end, as broadcasting aligns them.
    idle = [
        -n for n in range(1, len(widest) + 1) if all(shape[-n] == 1 for shape in shapes.values() if len(shape) >= n)
    ]

    def build(kept: Sequence[bool]) -> Case | None:
        gone = {axis for axis, keep in zip(idle, kept, strict=True) if not keep}
        if len(gone) == rank:
            return None  # A 0-d tensor is an edge case of its own, not a simpler vector.
        new: dict[str, Any] = {
            name: _wish(wanted, name, [size for n, size in enumerate(shape, -len(shape)) if n not in gone])
            for name, shape in shapes.items()
        }
        remaining = [n for n in range(rank) if n - len(widest) not in gone]
        for name, param in op.params.items():
            if gone and (param.axis or param.axes or param.permutation) and wanted[name] is not None:
                moved = [remaining.index(n % rank) for n in np.ravel(wanted[name]) if n % rank in remaining]
                new[name] = (moved or [0])[0] if param.axis else moved
        return _refit(op, case, wanted | new, "front")

    return Dials([(False, True)] * len(idle), build)


def options(op: Operator, case: Case) -> Dials:
    """Earlier choices, smaller numbers, and optional parameters left out."""
    wanted = wishes(op, case.args)
    ladders: dict[str, list[Any]] = {}
    for name, param in op.params.items():
        value = wanted[name]
        simpler: list[Any] = [None] if param.optional else []
        if param.choice and value in param.choice:
            simpler += param.choice[: param.choice.index(value)]
        elif isinstance(value, int | float):
            simpler += [type(value)(each) for each in (0, 1) if abs(each) < abs(value)]
        elif param.ints and value:
            simpler += [[min(each, most) for each in value] for most in (0, 1)]
        if value is not None and simpler:
            ladders[name] = [*simpler, value]
    return Dials(
        list(ladders.values()), lambda new: _refit(op, case, wanted | dict(zip(ladders, new, strict=True)), "front")
    )


def _rounded(data: Array, digits: int, rounding: str) -> Array:
    context = decimal.Context(prec=digits, rounding=rounding)
    numbers = [context.create_decimal(str(each)) for each in data.reshape(-1)]
    return np.array([float(each) for each in numbers]).reshape(data.shape)


def _simpler(data: Array, dtype: str) -> list[Array]:
    """Zeros, ones, round numbers, one value throughout, and then more and more of the digits."""
    steps = [np.full(data.shape, each) for each in (0, 1, -1, 2)]
    if data.dtype.kind != "b":
        wide = data.astype(float)
        steps += [] if np.isfinite(wide).all() else [np.where(np.isfinite(wide), 0, wide)]
        steps += [np.clip(np.round(wide), -most, most) for most in (3, 10, 100)]
        steps += [] if is_uniform(data) else [np.full(data.shape, data.flat[0])]
    if data.dtype.kind == "f" and np.isfinite(data).any() and data.size <= _MAX_ROUNDED:
        with np.errstate(all="ignore"):
            steps.append(np.copysign(10.0 ** np.round(np.log10(np.abs(wide))), wide))
        ways = (decimal.ROUND_HALF_EVEN, decimal.ROUND_UP)
        steps += [_rounded(data, digits, way) for digits in (1, 2, 3, 5) for way in ways]
    distinct: dict[bytes, Array] = {}
    for step in (*steps, data):
        rounded = dtypes.make(step, dtype).data
        distinct.setdefault(rounded.tobytes(), rounded)
        if rounded.tobytes() == data.tobytes():
            break
    return list(distinct.values())


def values(op: Operator, case: Case, singly: bool) -> Dials:
    """Simpler numbers, for whole tensors or for each element of small ones. A complex number is two elements."""
    flat = {name: t.data.reshape(-1).view(t.data.real.dtype) for name, t in case.tensors.items() if t.data.size}
    parts = [
        (name, part)
        for name, data in flat.items()
        if not singly or data.size <= _MAX_SINGLE_ELEMENTS
        for part in ([slice(n, n + 1) for n in range(data.size)] if singly else [slice(None)] * (data.size > 1))
    ]

    def build(chosen: Sequence[Array]) -> Case | None:
        new = {name: data.copy() for name, data in flat.items()}
        for (name, part), data in zip(parts, chosen, strict=True):
            new[name][part] = data
        tensors = {name: (case.tensors[name], data) for name, data in new.items()}
        changes = {
            n: Tensor(t.dtype, data.view(t.data.dtype).reshape(t.shape), t.strided) for n, (t, data) in tensors.items()
        }
        candidate = case.with_args(changes)
        if case.outside:
            indices_kept = all(np.array_equal(new[name], flat[name]) for name in flat if op.params[name].index)
            constrained = any(p.structure or p.nonzero or p.range for p in op.tensors.values())
            return candidate if indices_kept and not constrained else None
        return None if violation(op, candidate.args) else candidate

    return Dials(
        [_simpler(flat[name][part], dtypes.real_part(case.tensors[name].dtype)) for name, part in parts], build
    )
