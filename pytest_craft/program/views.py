"""Where a tensor's elements lie in memory. Runners import this module, so it needs only NumPy."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pytest_craft.program.tensor import Array

#: Whichever view the adapter's own `strided` makes.
ANY = "strided"
#: Each with the words that complete "only when x is".
NAMED = {
    "transposed": "transposed",
    "permuted": "stored with its axes in reverse order",
    "channels_last": "channels last",
    "stepped": "every second element of a longer tensor",
    "rows": "a slice of wider rows",
    "expanded": "expanded (stride 0)",
    "offset": "at an offset in its storage",
    "heads": "stored with the two axes before its last swapped, as attention heads are",
}
#: Those that every operator meets. A kernel meets all.
DRAWN = tuple(view for view in NAMED if view != "heads")
_EXPLICIT = re.compile(r"strides( \d+)*")
#: Odd, so that neither a row nor the first element stays aligned.
_GAP = 3


def check(view: str) -> str:
    if view and view != ANY and view not in NAMED and not _EXPLICIT.fullmatch(view):
        raise ValueError(f'"{view}" is not a view. Write one of {", ".join(NAMED)}, or as in "strides 1 3"')
    return view


def describe(view: str) -> str:
    if view == ANY:
        return "not contiguous"
    return NAMED.get(view, f"stored with {view}")


def of_array(data: Array) -> str:
    """The view with an array's own strides. No framework has negative ones, so those lose their sign."""
    if data.flags.c_contiguous or any(stride % data.itemsize for stride in data.strides):
        return ""
    return " ".join(["strides", *(str(abs(stride) // data.itemsize) for stride in data.strides)])


def geometry(view: str, data: Array) -> tuple[list[int], int]:
    """The strides and the offset, in elements. `expanded` has stride 0 along each axis on which the values repeat."""
    shape, order = list(data.shape), list(range(data.ndim))
    given = view.split()[1:]
    if given and len(given) == data.ndim:
        return list(map(int, given)), 0
    if view == "offset":
        return _dense(shape, order), _GAP
    if view == "stepped":
        return [2 * stride for stride in _dense(shape, order)], 0
    if view == "expanded":
        return _expanded(data), 0
    if view == "rows" and shape:
        shape[-1] += _GAP
    elif view == "transposed":
        order[-2:] = order[:-3:-1]
    elif view == "heads":
        order[-3:-1] = order[-3:-1][::-1]
    elif view == "permuted":
        order.reverse()
    elif view == "channels_last":
        order = order[:1] + order[2:] + order[1:2]
    return _dense(shape, order), 0


def _dense(shape: Sequence[int], order: Sequence[int]) -> list[int]:
    """With no gaps, and the axes stored in this order, outermost first."""
    strides, step = [0] * len(shape), 1
    for axis in reversed(order):
        strides[axis] = step
        step *= max(shape[axis], 1)
    return strides


def _expanded(data: Array) -> list[int]:
    stored = []
    for axis, size in enumerate(data.shape):
        repeats = size > 0 and data.take([0] * size, axis).tobytes() == data.tobytes()
        stored.append(1 if repeats else size)
    strides = _dense(stored, range(data.ndim))
    return [0 if size == 1 else stride for size, stride in zip(stored, strides, strict=True)]
