"""The passes that make a call smaller: structure first, then values."""

from __future__ import annotations

import decimal
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from pytest_craft.catalog.schema import BATCH, Operator, Param
from pytest_craft.engine.shrink import Pass, Shrinker, Space, by_hypothesis, greedy, repeated
from pytest_craft.engine.suspect import Evidence
from pytest_craft.engine.trial import Result
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.codec import CYCLE_FROM, LONGEST_CYCLE, is_uniform
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.program.usage import DERIVATIVES, Usage
from pytest_craft.strategies.domains import conform
from pytest_craft.strategies.layout import InfeasibleError, LayoutBuilder, Shape, Slot, simplest
from pytest_craft.strategies.validity import in_one_dtype, is_valid, shape_violation, violation, wishes

Anchor = Literal["front", "back", "ends"]
_ANCHORS: tuple[Anchor, ...] = ("front", "back", "ends")
_ROUNDS = 3
#: A larger tensor is simplified as a whole, not element by element.
_MAX_SINGLE_ELEMENTS = 12
_MAX_ROUNDED = 500
_ELEMENTS_TRIED = 3
#: An axis of this length is bisected first, and named if the fault needs it.
_LONG = 16


def passes(op: Operator, case: Case) -> list[Pass[Result]]:
    spaces: list[Callable[[Case], Space]] = []
    if not case.outside:
        for anchor in _ANCHORS:
            spaces.append(partial(_shorter_axes, op, anchor=anchor))
        spaces += [partial(_fewer_axes, op), partial(_simpler_options, op)]
    spaces += [partial(_simpler_values, op, singly=False), partial(_simpler_values, op, singly=True)]
    plainer = greedy(partial(_plainer_calls, op))
    rest: Pass[Result] = repeated([by_hypothesis(space) for space in spaces], _ROUNDS)
    return [plainer, partial(_bisect_long_axes, op), rest, plainer]


def contiguous(case: Case, *names: str) -> Case:
    return case.with_args({name: replace(case.tensors[name], view="") for name in names})


def plainly_used(op: Operator, case: Case) -> Case:
    """The call as a function of distinct tensors of one dtype. A derivative stays."""
    plain = case.used(Usage(derivative=case.usage.derivative))
    if not case.usage.mixed:
        return plain
    return plain.with_args(in_one_dtype(op, case.args))


def _plainer_calls(op: Operator, evidence: Evidence[Result]) -> Iterator[Case]:
    case, usage = evidence.case, evidence.case.usage
    if evidence.fault.check == "mutation":
        yield case.without_gradients()
    if usage.derivative and evidence.fault.check != DERIVATIVES[usage.derivative]:
        yield case.used(replace(usage, derivative=""))
    if not shape_violation(op, plainly_used(op, case).args):
        yield plainly_used(op, case)
    yield case.used(replace(usage, same=()))
    yield case.used(replace(usage, out=""))
    yield case.used(replace(usage, scalar=""))
    yield contiguous(case, *case.tensors)
    for name in case.tensors:
        yield contiguous(case, name)


class Axis(NamedTuple):
    """A letter of the shapes, or one axis of a free shape."""

    name: str
    length: int
    key: str
    place: int | None = None


def long_axes(op: Operator, case: Case) -> list[Axis]:
    if case.outside:
        return []
    wanted = wishes(op, case.args)
    found = []
    for letter in op.letters:
        places = []
        for name, param in op.tensors.items():
            if any(letter in size.names for size in param.sizes):
                places.append(name)
        found.append(Axis(f"{letter} in the shape of {' and '.join(places[:2])}", wanted.get(letter, 0), letter))
    for name, shape in _free_shapes(op, wanted).items():
        if name == BATCH or not op.params[name].broadcast:
            owner = "the batch" if name == BATCH else name
            found += [Axis(f"axis {index} of {owner}", length, name, index) for index, length in enumerate(shape)]
    return [axis for axis in found if axis.length >= _LONG]


def shortened(op: Operator, case: Case, axis: Axis, length: int) -> Case | None:
    wanted = wishes(op, case.args)
    if axis.place is None:
        return _refit(op, case, wanted | {axis.key: length})
    shape = list(_free_shapes(op, wanted)[axis.key])
    shape[axis.place] = length
    return _refit(op, case, wanted | {axis.key: _wish(wanted, axis.key, shape)})


def _bisect_long_axes(op: Operator, shrinker: Shrinker[Result]) -> None:
    """A large call is dear to judge, and where it begins to fail is worth knowing to the element."""
    for axis in long_axes(op, shrinker.best.case):
        passing, failing = 0, axis.length
        while failing - passing > 1 and not shrinker.is_spent:
            length = min((passing + failing) // 2, 4 * passing + 2)
            smaller = shrinker.fails(shortened(op, shrinker.best.case, axis, length))
            if smaller:
                shrinker.adopt(smaller)
                failing = length
            else:
                passing = length


def single_elements(op: Operator, case: Case, fault: Fault) -> Iterator[Case]:
    """For an elementwise operator, a wrong element alone, and then filling its tensor: its position may matter."""
    if not op.elementwise or not fault.positions.size or fault.observed is None or fault.expected is None:
        return
    shape = np.broadcast_shapes(*(tensor.shape for tensor in case.tensors.values()))
    if shape != fault.observed.shape or case.usage.derivative:
        return
    got = fault.observed.reshape(-1)[fault.positions].astype(np.complex128)
    right = fault.expected.reshape(-1)[fault.positions].astype(np.complex128)
    with np.errstate(all="ignore"):
        badness = np.nan_to_num(np.abs(got - right) / np.maximum(np.abs(right), np.abs(got)), nan=1).round(3)
    worst = fault.positions[np.argsort(-badness, kind="stable")[:_ELEMENTS_TRIED]]
    for new_shape in ((1,), (16,), (64,), shape):
        for position in worst:
            changes = {}
            for name, tensor in case.tensors.items():
                value = np.broadcast_to(tensor.data, shape).reshape(-1)[position]
                is_scalar = op.params[name].shape == () or op.params[name].rank == (0, 0)
                is_scalar |= case.usage.mixed and not tensor.ndim
                changes[name] = Tensor(tensor.dtype, np.full(() if is_scalar else new_shape, value), tensor.view)
            yield case.with_args(changes)


def _crop(data: Array, shape: Shape, anchor: Anchor) -> Array | None:
    if data.size == math.prod(shape):
        return data.reshape(shape)
    if data.ndim != len(shape):
        return None
    for axis, size in enumerate(shape):
        if size > data.shape[axis]:
            return None
        kept = np.arange(size)
        if anchor != "front":
            kept += data.shape[axis] - size
        if anchor == "ends":
            kept[:1] = 0
        data = data.take(kept, axis)
    return data


def _refit(op: Operator, case: Case, wanted: dict[str, Any], anchor: Anchor = "front") -> Case | None:
    """The case in the valid layout that is nearest to the wishes, with the values that still fit."""
    try:
        args = LayoutBuilder(op, op.dtype_of(case.args), simplest, wanted).layout()
    except InfeasibleError:
        return None
    for name, slot in args.items():
        if not isinstance(slot, Slot):
            continue
        old = case.tensors.get(name)
        if old is None:
            return None
        data = _crop(old.data, slot.shape, anchor)
        if data is None:
            return None
        if case.usage.mixed:
            slot = replace(slot, dtype=old.dtype)
        args[name] = Tensor(slot.dtype, conform(op.params[name], slot, data).data, old.view * (slot.ndim > 0))
    named = {*case.usage.same, case.usage.scalar, case.usage.out} & op.tensors.keys()
    if any(args[name] is None for name in named):
        return None
    refitted = Case.call(op.name, args, tuple(name for name in case.wrt if args[name] is not None)).used(case.usage)
    if case.usage.same and violation(op, refitted.args):
        return None
    return refitted


def _free_shapes(op: Operator, wanted: dict[str, Any]) -> dict[str, Shape]:
    """Those that no letters describe, and the batch."""
    shapes = {}
    for name, param in op.tensors.items():
        if param.shape is None and wanted[name]:
            shapes[name] = wanted[name].shape
    if BATCH in wanted:
        shapes[BATCH] = wanted[BATCH]
    return shapes


def _wish(wanted: dict[str, Any], name: str, shape: Sequence[int]) -> Any:
    if name == BATCH:
        return tuple(shape)
    return Slot(wanted[name].dtype, tuple(shape))


def _shorter_axes(op: Operator, case: Case, anchor: Anchor) -> Space:
    """Keeping the elements at the front, at the back, or at both ends."""
    wanted = wishes(op, case.args)
    shapes = _free_shapes(op, wanted)
    integers = [name for name, param in op.params.items() if param.integer]
    named = [name for name in (*op.letters, *integers) if wanted.get(name) and wanted[name] > 0]
    lengths: list[int] = []
    for shape in shapes.values():
        lengths += shape
    for name in named:
        lengths.append(wanted[name])

    def build(values: Sequence[int]) -> Case | None:
        new = dict(wanted)
        for name, shape in shapes.items():
            new[name] = _wish(wanted, name, values[: len(shape)])
            values = values[len(shape) :]
        new.update(zip(named, values, strict=True))
        return _refit(op, case, new, anchor)

    return Space([range(min(length, 1), length + 1) for length in lengths], build)


def _unit_axes(shapes: Sequence[Shape], rank: int) -> list[int]:
    """Those of size 1 in every shape. They count from the end, as broadcasting aligns them."""
    found = []
    for axis in range(-1, -rank - 1, -1):
        if all(shape[axis] == 1 for shape in shapes if len(shape) >= -axis):
            found.append(axis)
    return found


def _renumbered(param: Param, value: Any, remaining: list[int], rank: int) -> int | list[int]:
    """An option that names axes, when only these remain."""
    moved = []
    for axis in np.ravel(value):
        if axis % rank in remaining:
            moved.append(remaining.index(axis % rank))
    if param.axis:
        return (moved or [0])[0]
    return moved


def _fewer_axes(op: Operator, case: Case) -> Space:
    """Those of size 1 go, and options that name an axis follow."""
    wanted = wishes(op, case.args)
    shapes = _free_shapes(op, wanted)
    rank = widest = max(map(len, shapes.values()), default=0)
    if BATCH in shapes and op.lead is not None:
        rank = case.tensors[op.lead].ndim
    idle = _unit_axes(list(shapes.values()), widest)

    def build(kept: Sequence[bool]) -> Case | None:
        gone = {axis for axis, keep in zip(idle, kept, strict=True) if not keep}
        if len(gone) == rank:
            return None  # A 0-d tensor is an edge case of its own, not a simpler vector.
        new = dict(wanted)
        for name, shape in shapes.items():
            new[name] = _wish(wanted, name, [size for axis, size in enumerate(shape, -len(shape)) if axis not in gone])
        remaining = [axis for axis in range(rank) if axis - widest not in gone]
        for name, param in op.params.items():
            if gone and (param.axis or param.axes or param.permutation) and wanted[name] is not None:
                new[name] = _renumbered(param, wanted[name], remaining, rank)
        return _refit(op, case, new)

    return Space([(False, True)] * len(idle), build)


def _simpler_than(param: Param, value: Any) -> list[Any]:
    simpler: list[Any] = []
    if param.optional:
        simpler.append(None)
    if param.choice and value in param.choice:
        simpler += param.choice[: param.choice.index(value)]
    elif isinstance(value, int | float):
        for number in (0, 1):
            if number < abs(value):
                simpler.append(type(value)(number))
    elif param.ints and value:
        for most in (0, 1):
            simpler.append([min(each, most) for each in value])
    return simpler


def _simpler_options(op: Operator, case: Case) -> Space:
    """Earlier choices, smaller numbers, and optional parameters left out."""
    wanted = wishes(op, case.args)
    variables: dict[str, list[Any]] = {}
    for name, param in op.params.items():
        simpler = _simpler_than(param, wanted[name])
        if wanted[name] is not None and simpler:
            variables[name] = [*simpler, wanted[name]]

    def build(values: Sequence[Any]) -> Case | None:
        return _refit(op, case, wanted | dict(zip(variables, values, strict=True)))

    return Space(list(variables.values()), build)


def _rounded(data: Array, digits: int, rounding: str) -> Array:
    context = decimal.Context(prec=digits, rounding=rounding)
    numbers = [float(context.create_decimal(str(each))) for each in data.reshape(-1)]
    return np.array(numbers).reshape(data.shape)


def _plainer_arrays(data: Array) -> Iterator[Array]:
    """Zeros, ones, round numbers, one value throughout, and then more and more of the digits."""
    for number in (0, 1, -1, 2):
        yield np.full(data.shape, number)
    if data.size >= CYCLE_FROM:
        yield np.resize([1, -1, 2], data.shape)
        yield np.resize(data.flat[:LONGEST_CYCLE], data.shape)
    if data.dtype.kind == "b":
        return
    wide = data.astype(float)
    if not np.isfinite(wide).all():
        yield np.where(np.isfinite(wide), 0, wide)
    for most in (3, 10, 100):
        yield np.clip(np.round(wide), -most, most)
    if not is_uniform(data):
        yield np.full(data.shape, data.flat[0])
    if data.dtype.kind != "f" or not np.isfinite(data).any() or data.size > _MAX_ROUNDED:
        return
    with np.errstate(all="ignore"):
        powers = np.copysign(10.0 ** np.round(np.log10(np.abs(wide))), wide)
    yield powers
    for digits in (1, 2, 3, 5):
        yield _rounded(data, digits, decimal.ROUND_HALF_EVEN)
        yield _rounded(data, digits, decimal.ROUND_UP)


def _up_to(data: Array, dtype: str) -> list[Array]:
    """The distinct plainer arrays, and last the array itself."""
    distinct: dict[bytes, Array] = {}
    for step in (*_plainer_arrays(data), data):
        rounded = dtypes.make(step, dtype).data
        distinct.setdefault(rounded.tobytes(), rounded)
        if rounded.tobytes() == data.tobytes():
            break
    return list(distinct.values())


def _parts(size: int, singly: bool) -> list[slice]:
    if singly and size <= _MAX_SINGLE_ELEMENTS:
        return [slice(start, start + 1) for start in range(size)]
    if not singly and size > 1:
        return [slice(None)]
    return []


def _may_replace(op: Operator, case: Case, candidate: Case) -> bool:
    """A valid case must stay valid, and one that breaks a constraint must go on breaking that one alone."""
    if not case.outside:
        return is_valid(op, candidate)
    for name, param in op.tensors.items():
        if param.structure or param.nonzero or param.range:
            return False
        old = case.tensors.get(name)
        if param.index and old and not np.array_equal(candidate.tensors[name].data, old.data):
            return False
    return True


def _simpler_values(op: Operator, case: Case, singly: bool) -> Space:
    """For whole tensors, or for each element of small ones. A complex number is two elements."""
    flat: dict[str, Array] = {}
    parts: list[tuple[str, slice]] = []
    variables = []
    for name, tensor in case.tensors.items():
        if not tensor.data.size:
            continue
        flat[name] = tensor.data.reshape(-1).view(tensor.data.real.dtype)
        for part in _parts(flat[name].size, singly):
            parts.append((name, part))
            variables.append(_up_to(flat[name][part], dtypes.real_part(tensor.dtype)))

    def build(chosen: Sequence[Array]) -> Case | None:
        new = {name: data.copy() for name, data in flat.items()}
        for (name, part), data in zip(parts, chosen, strict=True):
            new[name][part] = data
        changes = {}
        for name, data in new.items():
            old = case.tensors[name]
            changes[name] = Tensor(old.dtype, data.view(old.data.dtype).reshape(old.shape), old.view)
        candidate = case.with_args(changes)
        if _may_replace(op, case, candidate):
            return candidate
        return None

    return Space(variables, build)
