"""What sets one call apart from others, as far as a compiler or a kernel may treat it differently."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from pytest_craft.catalog.schema import Operator
from pytest_craft.sources.graph.call import Call, Shape, Value

#: Before an aspect, for the backward pass of a call.
BACKWARD = "backward-"
#: The elements in a vector of float32 on the widest CPUs.
_LANES = 16
#: A compiler unrolls a sum of few elements, and splits one of many.
_FEW, _LARGE = 8, 4096
_SMALL_NUMBER = 3
#: The families whose calls a compiler turns into the same kind of loop.
_POINTWISE = frozenset(["activation", "arithmetic", "logic", "math", "special", "state"])


class Traits(NamedTuple):
    operator: str
    #: The operators that a compiler treats much alike.
    group: str
    #: Whether a gradient flows through the call.
    gradient: bool
    #: Each begins with its aspect and a space.
    names: list[str]


def traits_of(
    op: Operator, call: Call[Value], result: Value, layout: str, gradient: bool, producers: Sequence[Operator]
) -> Traits:
    """`layout` is that of its first operand, and `producers` are the operators that give its operands."""
    first = next(iter(call.operands.values()), result)
    name, group, size = op.name, _group(op), _size_class(first.shape)
    form = _form(call, first, result)
    names = [f"operator {name}", f"layout {name} {layout}", f"size {name} {size}"]
    names += [f"option {name} {part}" for part in form]
    names += [f"group {group} {part}" for part in (first.dtype, layout, size, form[-1])]
    for producer in producers:
        names.append(f"group {_group(producer)} into {group}")
        names += [f"fusion {_group(producer)} into {name}", f"fusion {producer.name} into {group}"]
    if gradient:
        names += [BACKWARD + each for each in names]
    names.append(f"dtype {name} {first.dtype} {result.dtype}")
    names.append(f"setting {group} {first.dtype} {layout} {size}")
    names.append(f"options {name} {' '.join(form)} {first.dtype}")
    names += [f"neighbour {producer.name} {name}" for producer in producers]
    return Traits(name, group, gradient, names)


def _group(op: Operator) -> str:
    if op.family in _POINTWISE:
        return "pointwise"
    return op.family


def _size_class(shape: Shape) -> str:
    """The rank, how the last axis fills vectors, and whether the tensor is large or has an axis of 1 past the first."""
    last, count = 1, 1
    for last in shape:
        count *= last
    fill = "short"
    if last >= _LANES:
        fill = "tail" if last % _LANES else "whole"
    return f"{len(shape)}-{fill}{'-large' * (count >= _LARGE)}{'-thin' * (1 in shape[1:])}"


def _form(call: Call[Value], first: Value, result: Value) -> list[str]:
    """Its options, and how its other operands and its result compare with its first operand."""
    parts = [f"{name}={_rough(value)}" for name, value in call.options.items()]
    for name, operand in call.operands.items():
        if name != next(iter(call.operands)):
            parts.append(f"{name}:{_relation(operand, first)}")
    ratio = first.size / result.size
    parts.append(f"result:{_relation(result, first)}{'-by-far' * (ratio >= _FEW)}{'-of-many' * (ratio >= _LARGE)}")
    return parts


def _relation(value: Value, first: Value) -> str:
    if value is first:
        return "itself"
    if value.shape == first.shape:
        return "alike"
    if value.size > first.size:
        return f"larger{value.ndim}"
    return f"smaller{value.ndim}"


def _rough(value: Any) -> str:
    """Sizes and bounds take endless values, of which few are a case of their own."""
    if isinstance(value, list | tuple):
        if len(value) > _SMALL_NUMBER:
            return f"{len(value)}-long"
        return ",".join(map(_rough, value))
    if isinstance(value, float) and not value.is_integer():
        return "fraction"
    if isinstance(value, int | float) and abs(value) > _SMALL_NUMBER:
        return "many"
    return str(value)
