"""Programs whose loops a compiler tiles and vectorises: operands in several layouts, and lengths that leave tails."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

from pytest_craft.program.case import Case
from pytest_craft.sources.fuzz.programs import steps
from pytest_craft.sources.fuzz.programs.draft import Draft
from pytest_craft.sources.fuzz.programs.palette import words
from pytest_craft.strategies.layout import Shape

_DTYPES = {"float32": 10, "float64": 1, "bfloat16": 1, "int32": 1, "int64": 1, "uint8": 0.5}
_ALONG_AN_AXIS = {"sum": 5, "amax": 2, "mean": 2}
_ALONG_AN_AXIS |= dict.fromkeys(words("amin var argmax argmin max logsumexp softmax log_softmax cumsum"), 1)
#: A loop nest is tiled in two axes where its operands disagree on which is contiguous. So the second operand has its
#: axes in another order than the first, or in the same order with gaps between its elements.
_SECOND = {"other order": 3, "gaps": 3, "other order and gaps": 1, "none": 1}
_ENDINGS = {"along an axis": 9, "two reductions": 1, "product": 1, "copy": 1}
_CHANNELS_LAST = (0, 2, 3, 1)
_MAX_SIZE = 16_000


def tiles(draft: Draft) -> Case:
    choices = draft.choices
    dtype, shape = choices.pick("tiled dtype", _DTYPES), _shape(draft)
    draft.has_gradients = choices.chance(0.1)
    orders = list(itertools.permutations(range(len(shape))))
    order = other = choices.pick("order of axes", orders)
    x = _operand(draft, dtype, shape, order)
    second = choices.pick("second operand", _SECOND)
    if "other order" in second:
        other = choices.any([each for each in orders if each[-1] != order[-1]] or orders)
    if second != "none":
        y = _operand(draft, dtype, _broadcast(draft, shape), other, has_gaps="gaps" in second)
        x = draft.call(steps.one_of(draft, "tiled", x, ("mul", "add", "sub", "maximum")), x=x, y=y)
    x = draft.perhaps(choices.any((_third_operand, steps.unary, steps.move, steps.some_slice)), x, 0.25)
    ending = choices.pick("tiled ending", _ENDINGS)
    if ending == "copy":
        return draft.case([draft.call("contiguous", x=steps.pointwise(draft, x))])
    if ending == "product":
        columns = (*_broadcast(draft, draft.shape(x))[:-2], draft.shape(x)[-1], choices.any((1, 1, 3, 17)))
        return draft.case([draft.call("matmul", a=x, b=steps.permuted_input(draft, draft.dtype(x), columns))])
    results = [_along_an_axis(draft, x, [order[-1], other[-1]])]
    if ending == "two reductions":
        centred = draft.perhaps(lambda _, y: draft.call("sub", x=y, y=results[0]), x)
        results.append(_along_an_axis(draft, centred, []))
    return draft.case([draft.perhaps(choices.any((_laid_out, steps.pointwise)), y, 0.3) for y in results])


def _shape(draft: Draft) -> Shape:
    choices = draft.choices
    rank = choices.pick("tiled rank", {1: 0.3, 2: 1, 3: 5, 4: 2})
    if rank == 1:
        return (choices.any((67, 131, 1027, 4099, 8201)),)
    shape = [choices.any(steps.TAILS) for _ in range(rank)]
    for axis in choices.rng.permutation(rank):
        if math.prod(shape) > _MAX_SIZE:
            shape[axis] = choices.between(2, 5)
    return tuple(shape)


def _broadcast(draft: Draft, shape: Shape) -> Shape:
    sizes = list(shape)
    if draft.choices.chance(0.2):
        sizes[draft.choices.between(0, len(shape) - 1)] = 1
    return tuple(sizes)


def _operand(draft: Draft, dtype: str, shape: Shape, order: Sequence[int], has_gaps: bool = False) -> str:
    if has_gaps:
        longer = list(shape)
        longer[order[-1]] *= 2
        return steps.sliced(draft, steps.permuted_input(draft, dtype, tuple(longer), order), order[-1], 1, None, 2)
    if order == _CHANNELS_LAST:
        return draft.input(dtype, shape, view="channels_last")
    if list(order) == sorted(order):
        return draft.input(dtype, shape, view=draft.choices.any(("", "rows", "offset")))
    return steps.permuted_input(draft, dtype, shape, order)


def _third_operand(draft: Draft, x: str) -> str:
    return draft.call("add", x=x, y=steps.permuted_input(draft, draft.dtype(x), _broadcast(draft, draft.shape(x))))


def _along_an_axis(draft: Draft, x: str, innermost: list[int]) -> str:
    """Along any axes, or along one. That is most often one which is innermost in an operand."""
    usable = draft.palette.taking(draft.dtype(x), _ALONG_AN_AXIS)
    name = draft.choices.pick("along an axis", {each: _ALONG_AN_AXIS[each] for each in usable})
    if draft.choices.chance(0.15):
        return draft.apply(name, x)
    axis = draft.choices.any([*innermost, *range(len(draft.shape(x)))])
    return draft.apply(name, x, axis=axis, axes=[axis])


def _laid_out(draft: Draft, x: str) -> str:
    """The result has a layout too."""
    axes = list(range(len(draft.shape(x))))
    return draft.call("contiguous", x=draft.call("permute", x=x, axes=axes[1:] + axes[:1]))
