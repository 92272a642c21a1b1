"""Brings a real call's arguments into the forms that an operator declares, so that every binding can take them.

The numeric ranges of the catalogue bound its generator, and are not held against a model.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from pytest_craft.tracing.capture.values import UnfitError, Value, kind

_KINDS = ("bool", "int", "float", "complex")
_SCALARS = {bool: "bool", int: "int64", float: "float32", complex: "complex64"}
#: Options whose choices are only samples of the texts that are valid.
_OPEN_CHOICES = ("dtype", "equation")
#: What APIs mean by None for align_corners and for the norm of an FFT.
_UNSET = (False, "backward")


def promoted(operands: list[Any]) -> str:
    """The dtype that mixed operands are computed in."""
    return _dtype_of(max(operands or [None], key=_precedence))


def _dtype_of(operand: Any) -> str:
    if isinstance(operand, Value):
        return operand.dtype
    if type(operand) not in _SCALARS:
        raise UnfitError(f"of type {type(operand).__name__}")
    return _SCALARS[type(operand)]


def _precedence(operand: Any) -> tuple[int, bool, bool, int]:
    """Within a kind, 0-d tensors and then numbers count for less."""
    dtype = _dtype_of(operand)
    is_tensor = isinstance(operand, Value)
    bits = int(re.sub(r"\D", "", dtype) or 0)
    return _KINDS.index(kind(dtype)), is_tensor, is_tensor and operand.ndim > 0, bits


def tensor_dtype(param: Mapping[str, Any], operands: list[Any], result_dtype: str) -> str:
    """The dtype for a tensor parameter and for those that are like it."""
    dtype = promoted(operands)
    kinds = set(map(kind, param["dtypes"]))
    if param["index"] and kind(dtype) == "int":
        return dtype if dtype in param["dtypes"] else str(param["dtypes"][0])
    if kind(dtype) in kinds:
        return dtype
    if kind(result_dtype) in kinds and not param["index"]:
        return result_dtype  # The square root of an integer, the sum of booleans.
    raise UnfitError(f"of {dtype}")


def option(param: Mapping[str, Any], value: Any) -> Any:
    """The value in the form that the parameter declares."""
    form, choices = param["kind"], param["choice"]
    many = isinstance(value, list)
    if form == "value" or param["name"] in _OPEN_CHOICES:
        return value
    if form in ("ints", "axes", "permutation", "reshape"):
        values = value if many else [value]
        if len(values) == 1 and param["length"]:
            values = values * param["length"]
        if all(type(each) is int for each in values) and param["length"] in (None, len(values)):
            return values
    elif choices and not any(type(each) in (int, float) for each in choices):
        if value is None and choices[0] in _UNSET:
            value = choices[0]
        if value in choices:
            return choices[choices.index(value)]
    elif many and len(set(map(repr, value))) == 1:
        return option(param, value[0])  # A stride of [2, 2].
    elif type(value) is int or (type(value) is float and form != "axis") or value in (choices or ()):
        return value
    raise UnfitError(f"of {value!r}")
