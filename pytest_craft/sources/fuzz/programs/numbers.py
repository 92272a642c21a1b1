"""Programs whose operands are Python numbers, also outside the dtype's range, or tensors of other dtypes."""

from __future__ import annotations

import numpy as np

from pytest_craft.engine.whole.interpreter import value_options
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.sources.fuzz.programs import steps
from pytest_craft.sources.fuzz.programs.draft import Draft, Operand, first_tensor

_NARROW = {"int8": 3, "uint8": 3, "int16": 1, "int32": 1}
_OTHERS = steps.FLOATS | {"int64": 2, "bool": 1}
_WIDER = {"int": "int64", "bool": "int32", "float": "float64"}
_FILLING = ("masked_fill", "pad_constant", "index_fill", "full_like")


def numbers(draft: Draft) -> Case:
    choices = draft.choices
    is_narrow = choices.chance(0.6)
    dtype = choices.pick("dtype beside a number", _NARROW if is_narrow else _OTHERS)
    x = draft.input(dtype, steps.small_shape(draft, 1, 2), "wide")
    # Most operands that may be numbers share one path through a compiler. Each option has a path of its own.
    places: dict[str, float] = {}
    for name in draft.palette.taking(dtype, [*draft.palette.unary, *draft.palette.binary, *_FILLING]):
        op = draft.palette.operators[name]
        places |= {f"{name}.{param}": 1 for param in op.alike if param != first_tensor(op)}
        places |= {f"{name}.{param}": 3 for param in value_options(op)}
    name, _, param = choices.pick(f"number in {dtypes.kind(dtype)}", places).rpartition(".")
    shares = {"outside": 4 if is_narrow else 0.3, "end": 1, "other kind": 1, "plain": 0.5}
    if param in draft.palette.operators[name].tensors:
        shares["tensor"] = 1.5
    operand = _operand(draft, x, choices.pick(f"number for {name}.{param}", shares))
    result = _called(draft, name, x, param, operand)
    if dtypes.kind(draft.dtype(result)) in _WIDER and choices.chance(0.4):
        result = steps.cast(draft, result, _WIDER[dtypes.kind(draft.dtype(result))])
    return draft.case([draft.perhaps(steps.pointwise, result, 0.2)])


def _called(draft: Draft, name: str, x: str, param: str, operand: Operand) -> str:
    """With the operand, or with its negative where that alone gives a call that has a result."""
    result = draft.perhaps(lambda _, x: draft.apply(name, x, forced={param: operand}), x)
    if result != x:
        return result
    return draft.apply(name, x, forced={param: operand if isinstance(operand, str) else -operand})


def _operand(draft: Draft, x: str, way: str) -> Operand:
    choices, dtype = draft.choices, draft.dtype(x)
    if way == "tensor":
        other = choices.pick(f"beside {dtype}", [each for each in (*dtypes.CLASSES["real"], "bool") if each != dtype])
        return draft.input(other, choices.any(((), draft.shape(x))), "wide")
    if way == "other kind":
        return choices.any((True, 3, 2.5, -0.5, 2.0))
    if way == "plain" or dtype == "bool":
        return steps.a_number(draft, dtype)
    if dtypes.is_inexact(dtype):
        return choices.any((1e-8, 1e-4, 16777217, 0.1) if way == "end" else (1e5, -1e9, 7e4))
    low, high = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
    if way == "end" or dtype == "int64":
        return choices.any((low, high, high - 1, high // 2 + 1))
    near = choices.between(1, 9)
    return choices.any((high + near, low - near, high - low + near, low - high - near))
