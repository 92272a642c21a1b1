"""The dtype in which a framework works on operands of several. Each rule gives all that it allows."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

#: How much an operand counts.
NUMBER, ZERO_D, TENSOR = range(3)

_KINDS = ("bool", "int", "float", "complex")
_OF_A_NUMBER = {"bool": "bool", "int": "int64", "float": "float32", "complex": "complex64"}
_WIDEST = {"int": "int64", "float": "float64", "complex": "complex128"}
#: What a Python number may be made into before it is promoted.
_DEFAULTS = {"int": ("int32",), "float": ("float32",)}
_BY_WIDTH = (
    *("bool", "uint8", "int8", "int16", "int32", "int64"),
    *("float16", "bfloat16", "float32", "float64", "complex64", "complex128"),
)
_WIDER_THAN_BOTH = {
    ("uint8", "int8"): "int16",
    ("float16", "bfloat16"): "float32",
    ("float64", "complex64"): "complex128",
}


class Operand(NamedTuple):
    dtype: str
    weight: int


def _kind(dtype: str) -> int:
    return next(number for number, name in enumerate(_KINDS) if name in dtype)


def _joined(first: str, second: str) -> str:
    narrow, wide = sorted([first, second], key=_BY_WIDTH.index)
    return _WIDER_THAN_BOTH.get((narrow, wide), wide)


def by_weight(operands: Sequence[Operand]) -> tuple[str, ...]:
    """A 0-d tensor or a Python number counts only if it is of a higher kind than all that weighs more."""
    result = ""
    for weight in (TENSOR, ZERO_D, NUMBER):
        names = [each.dtype for each in operands if each.weight == weight]
        if not names:
            continue
        own = reduce(_joined, names)
        if weight == NUMBER:
            own = _OF_A_NUMBER[_KINDS[_kind(own)]]
        if "float" in result and "complex" in own:
            result = _joined(result, "complex64")
        elif not result or _kind(own) > _kind(result):
            result = own
    return (result,)


def by_lattice(operands: Sequence[Operand]) -> tuple[str, ...]:
    """A Python number counts only by its kind, and has 64 bits if that is the highest. A 0-d tensor is as any other."""
    result = reduce(_joined, [each.dtype for each in operands if each.weight != NUMBER], "bool")
    for number in operands:
        if number.weight != NUMBER or _kind(number.dtype) <= _kind(result):
            continue
        if "float" in result:
            result = _joined(result, "complex64")
        else:
            result = _WIDEST[_KINDS[_kind(number.dtype)]]
    return (result,)


def of_highest_kind(operands: Sequence[Operand]) -> tuple[str, ...]:
    """For a framework whose APIs follow several rules: any operand's dtype of the highest kind, or a common one."""
    names = [each.dtype for each in operands]
    highest = max(map(_kind, names))
    found = [*by_weight(operands), reduce(_joined, names), *(name for name in names if _kind(name) == highest)]
    if any(each.weight == NUMBER and _kind(each.dtype) == highest for each in operands):
        found += _DEFAULTS.get(_KINDS[highest], ())
    return tuple(dict.fromkeys(found))
