"""Steps that several kinds of program share. Each takes a draft and a tensor, and gives the tensor that it makes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.program import dtypes
from pytest_craft.sources.fuzz.programs.draft import Draft, Operand
from pytest_craft.sources.fuzz.programs.palette import words
from pytest_craft.strategies.layout import Shape, Slot

ARITHMETIC = ("add", "sub", "mul", "div")
REDUCTIONS = ("sum", "mean", "amax", "amin", "var", "logsumexp", "prod", "argmax", "argmin", "any", "vector_norm")
MOVES = words("flip roll cat concat stack tile pad_constant repeat_interleave gather tril triu slice_scatter")
#: Lengths just past and just short of the vector widths of CPUs.
TAILS = (9, 15, 17, 18, 20, 31, 33, 34, 37, 50, 66)
FLOATS = {"float32": 6, "float64": 1, "bfloat16": 1, "float16": 1}
REALS = FLOATS | {"int64": 1.5, "int32": 1, "int8": 0.5, "uint8": 0.5}


def small_shape(draft: Draft, least_rank: int = 1, most_rank: int = 3) -> Shape:
    """Often square, so that a transposed tensor fits; and at times with a last axis longer than a vector."""
    choices = draft.choices
    shape = [choices.between(2, 7) for _ in range(choices.between(least_rank, most_rank))]
    if len(shape) > 1 and choices.chance(0.3):
        shape[-1] = shape[-2]
    elif choices.chance(0.3):
        shape[-1] = choices.any((8, 16, 17, 19, 33))
    return tuple(shape)


def one_of(draft: Draft, topic: str, x: str, names: Sequence[str]) -> str:
    """The name of one of these operators that takes `x`, and has a gradient if one is wanted."""
    usable = draft.palette.taking(draft.dtype(x), names)
    if draft.has_gradients:
        usable = [name for name in usable if draft.palette.operators[name].grad]
    return draft.choices.pick(topic, usable)


def a_number(draft: Draft, dtype: str) -> int | float:
    if dtypes.kind(dtype) == "bool":
        return True
    if dtypes.kind(dtype) == "int":
        return draft.choices.any((2, 3, 5, 7, -2, -3)[: 4 if dtype == "uint8" else 6])
    return draft.choices.any((2, 3, -2, 0.5, 1.5, -0.25, 0.1, 2.0))


def unary(draft: Draft, x: str) -> str:
    name = one_of(draft, "unary", x, draft.palette.unary)
    (operand,) = draft.palette.operators[name].tensors.values()
    low, high = operand.domain or (-np.inf, np.inf)
    if not draft.has_specials and draft.data(x).dtype.kind == "f" and (low >= -1 or high <= 1):
        x = draft.call("sigmoid", x=x)
    return draft.apply(name, x)


def with_number(draft: Draft, x: str, names: Sequence[str] = ARITHMETIC) -> str:
    name = one_of(draft, "with a number", x, names)
    return draft.call(name, x=x, y=a_number(draft, draft.dtype(x)))


def with_tensor(draft: Draft, x: str) -> str:
    return draft.apply(one_of(draft, "binary", x, draft.palette.binary), x)


def pointwise(draft: Draft, x: str) -> str:
    return draft.choices.any((unary, unary, with_number, with_tensor))(draft, x)


def reduction(draft: Draft, x: str) -> str:
    return draft.apply(one_of(draft, "reduction", x, REDUCTIONS), x)


def move(draft: Draft, x: str) -> str:
    def itself(param: str, slot: Slot) -> Operand | None:
        return x if (slot.dtype, slot.shape) == (draft.dtype(x), draft.shape(x)) and draft.choices.chance(0.5) else None

    return draft.apply(one_of(draft, "move", x, MOVES), x, feed=itself)


def any_call(draft: Draft, x: str) -> str:
    return draft.apply(one_of(draft, "chained", x, draft.palette.chained), x)


def consumer(draft: Draft, x: str) -> str:
    return draft.choices.any((pointwise, pointwise, reduction, reduction, move, view, any_call))(draft, x)


def sliced(draft: Draft, x: str, axis: int, start: int | None, stop: int | None, step: int = 1) -> str:
    return draft.call("slice", x=x, axis=axis, start=start, stop=stop, step=step)


def some_slice(draft: Draft, x: str) -> str:
    """With bounds as people write them: left out, from the end, or past it."""
    choices = draft.choices
    axis = choices.between(0, len(draft.shape(x)) - 1)
    length = draft.shape(x)[axis]
    start = choices.any((None, 1, 2, -2, length // 2))
    return sliced(draft, x, axis, start, choices.any((None, None, -1, length - 1, length + 2)), choices.any((1, 1, 2)))


def view(draft: Draft, x: str) -> str:
    shares = {"slice": 3, "reshape": 2, "transpose": 2, "select": 2}
    shares |= dict.fromkeys(words("permute flatten unsqueeze diagonal split chunk unbind narrow"), 1)
    name = draft.choices.pick("view", shares)
    if name == "slice":
        return some_slice(draft, x)
    return draft.apply(name, x)


def permuted_input(draft: Draft, dtype: str, shape: Shape, order: Sequence[int] = ()) -> str:
    """With its axes stored in this order or in any: as the caller holds it, or by a view in the function."""
    choices = draft.choices
    order = list(order) or choices.rng.permutation(len(shape)).tolist()
    stored = tuple(shape[axis] for axis in order)
    axes = np.argsort(order).tolist()
    if order == sorted(order):
        return draft.input(dtype, shape)
    if choices.chance(0.5) or not draft.side.spec.has_views:
        return draft.call("permute", x=draft.input(dtype, stored), axes=axes)
    strides = np.empty(stored, np.int8).transpose(axes).strides
    return draft.input(dtype, shape, view=" ".join(map(str, ["strides", *strides])))


def cast(draft: Draft, x: str, dtype: str) -> str:
    if dtypes.kind(draft.dtype(x)) == "complex":
        raise NoReferenceError("the cast would drop a part")
    return draft.call("cast", x=x, dtype=dtype)
