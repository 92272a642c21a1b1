"""Brings a real call's arguments into the forms that an operator declares, so that every binding can take them.

The numeric ranges of the catalogue bound its generator, and are not held against a model.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pytest_craft.tracing.capture.values import UnfitError, Value, kind

if TYPE_CHECKING:
    from pytest_craft.tracing.capture.builder import Builder

_KINDS = ("bool", "int", "float", "complex")
_SCALARS = {bool: "bool", int: "int64", float: "float32", complex: "complex64"}
#: Options whose choices are only samples of the texts that are valid.
_OPEN_CHOICES = ("dtype", "equation")
#: What APIs mean by None for align_corners and for the norm of an FFT.
_UNSET = (False, "backward")


def fit(b: Builder, operator: str, params: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    if params.keys() != given.keys():
        raise UnfitError(f"the mappings give {operator} other parameters than the catalogue does")
    args = dict(given)
    for name, param in params.items():
        try:
            if args[name] is None and param["optional"]:
                continue
            if param["kind"] != "tensor":
                args[name] = _option(param, b.plain(args[name]))
            elif not param["like"]:
                group = [each for each in params if name in (each, params[each]["like"]) and args[each] is not None]
                dtype = _dtype(b, param, [args[each] for each in group])
                args |= {each: b.cast(args[each], dtype) for each in group}
        except UnfitError as error:
            raise UnfitError(f"{operator} in the catalogue takes no {name} {error}") from None
    for name, param in params.items():
        if isinstance(args[name], Value) and not param["ranks"][0] <= args[name].ndim <= param["ranks"][1]:
            raise UnfitError(f"{operator} in the catalogue takes no {name} of rank {args[name].ndim}")
    return args


def promoted(operands: list[Any]) -> str:
    """The dtype that mixed operands are computed in: within a kind, 0-d tensors and then numbers count for less."""

    def dtype(each: Any) -> str:
        if not isinstance(each, Value) and type(each) not in _SCALARS:
            raise UnfitError(f"of type {type(each).__name__}")
        return each.dtype if isinstance(each, Value) else _SCALARS[type(each)]

    def weight(each: Any) -> tuple[int, int, int]:
        bits = int(re.sub(r"\D", "", dtype(each)) or 0)
        return _KINDS.index(kind(dtype(each))), 1 + bool(each.ndim) if isinstance(each, Value) else 0, bits

    return dtype(max(operands or [None], key=weight))


def _dtype(b: Builder, param: Mapping[str, Any], operands: list[Any]) -> str:
    dtype, kinds = promoted(operands), {kind(each) for each in param["dtypes"]}
    if param["index"] and kind(dtype) == "int":
        return dtype if dtype in param["dtypes"] else str(param["dtypes"][0])
    if kind(dtype) in kinds:
        return dtype
    if kind(b.dtype) in kinds and not param["index"]:
        return b.dtype  # The square root of an integer, the sum of booleans.
    raise UnfitError(f"of {dtype}")


def _option(param: Mapping[str, Any], value: Any) -> Any:
    form, choices = param["kind"], param["choice"]
    many = isinstance(value, list)
    if form == "value" or param["name"] in _OPEN_CHOICES:
        return value
    if form in ("ints", "axes", "permutation", "reshape"):
        values = value if many else [value]
        values = values * param["length"] if len(values) == 1 and param["length"] else values
        if all(type(each) is int for each in values) and param["length"] in (None, len(values)):
            return values
    elif choices and not any(type(each) in (int, float) for each in choices):
        value = choices[0] if value is None and choices[0] in _UNSET else value
        if value in choices:
            return choices[choices.index(value)]
    elif many and len(set(map(repr, value))) == 1:
        return _option(param, value[0])  # A stride of [2, 2].
    elif type(value) is int or (type(value) is float and form != "axis") or value in (choices or ()):
        return value
    raise UnfitError(f"of {value!r}")
