"""The plain-data form of tensors and cases, as in examples, known findings and reports.

A tensor is `{dtype, values}`. With `shape`, the values are reshaped to it, and a single value fills it. A `cycle` of
values is repeated to fill it. Non-finite and complex numbers are strings (`"nan"`, `"-inf"`, `"1-0j"`), so that the
form is strict JSON.
"""

from __future__ import annotations

import base64
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from pytest_craft.errors import hint
from pytest_craft.program import dtypes, views
from pytest_craft.program.calling import Calling, Write
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.program.tensor import Array, Tensor, storage
from pytest_craft.program.usage import Usage

#: Every case is copied to two runners and a reference at up to 32 bytes an element.
MAX_ELEMENTS = 1 << 22
MAX_RANK = 16
#: Past this many elements a tensor is written as its bytes, in base64.
PACKED_FROM = 20_000
_TENSOR_KEYS = ("dtype", "values", "shape", "strided", "view", "packed", "cycle")
_FILL_FROM = 5
#: A tensor of at least so many elements is written as a `cycle`, if it repeats one of at most so many.
CYCLE_FROM, LONGEST_CYCLE = 40, 7


def is_uniform(data: Array) -> bool:
    """Whether every element has the bits of the first."""
    return data.size > 0 and data.tobytes() == data.reshape(-1)[:1].tobytes() * data.size


def cycle_of(data: Array) -> Array | None:
    """The few values that a large tensor repeats from its first element to its last, if it does."""
    flat = data.reshape(-1)
    for period in range(2, LONGEST_CYCLE + 1 if data.size >= CYCLE_FROM else 0):
        if flat[period:].tobytes() == flat[:-period].tobytes():
            return flat[:period]
    return None


def plain_values(data: Array) -> Any:
    """Nested lists of the shortest numbers that read back to the same bits."""
    if data.ndim:
        return [plain_values(row) for row in data]
    if data.dtype.kind == "c":
        return f"{_shortest(data.real)!r}{_shortest(data.imag):+}j"
    if data.dtype.kind == "f":
        number = _shortest(data)
        if math.isfinite(number):
            return number
        return str(number)
    return data.item()


def _shortest(number: Array) -> float:
    if number.dtype == np.float32:
        return float(str(number[()]))
    return float(number)


def packed(data: Array) -> str:
    return base64.b64encode(data.tobytes()).decode()


def encode_tensor(tensor: Tensor) -> dict[str, Any]:
    form: dict[str, Any] = {"dtype": tensor.dtype}
    if tensor.data.size == 0:
        form |= {"shape": list(tensor.shape), "values": []}
    elif tensor.data.size >= _FILL_FROM and is_uniform(tensor.data):
        form |= {"shape": list(tensor.shape), "values": plain_values(tensor.data.reshape(-1)[0])}
    elif (cycle := cycle_of(tensor.data)) is not None:
        form |= {"shape": list(tensor.shape), "cycle": plain_values(cycle)}
    elif tensor.data.size > PACKED_FROM:
        form |= {"shape": list(tensor.shape), "packed": packed(tensor.data)}
    else:
        form["values"] = plain_values(tensor.data)
    if tensor.view == views.ANY:
        form["strided"] = True
    elif tensor.view:
        form["view"] = tensor.view
    return form


def decode_tensor(form: Mapping[str, Any]) -> Tensor:
    """The inverse of `encode_tensor`. Raises ValueError, with a cause for the user, on anything else."""
    for key in form:
        if key not in _TENSOR_KEYS:
            raise ValueError(f'a tensor has no key "{key}".{hint(str(key), _TENSOR_KEYS)}')
    if form.keys() >= {"dtype", "shape", "packed"}:
        dtype = dtypes.expand(str(form["dtype"]))[0]
        data = np.frombuffer(base64.b64decode(str(form["packed"])), storage(dtype)).reshape(form["shape"])
        return dtypes.make(data, dtype, view_of(form))
    if form.keys() >= {"dtype", "shape", "cycle"}:
        cycle = decode_tensor({"dtype": form["dtype"], "values": form["cycle"]})
        return dtypes.make(np.resize(cycle.data, check_shape(form["shape"])), cycle.dtype, view_of(form))
    if "dtype" not in form or "values" not in form:
        raise ValueError("a tensor needs dtype and values, as in {dtype: float32, values: [1, 2]}")
    dtype = dtypes.expand(str(form["dtype"]))[0]
    try:
        data = np.array(_numbers(form["values"], dtype), dtype=None if dtypes.is_inexact(dtype) else dtype)
    except ValueError as error:
        if "inhomogeneous" in str(error):
            raise ValueError("the rows of a tensor differ in length") from None
        raise
    if "shape" in form:
        shape = check_shape(form["shape"])
        if data.ndim and data.size != math.prod(shape):
            raise ValueError(f"{data.size} values do not fill the shape {list(shape)}")
        data = data.reshape(shape) if data.ndim else np.broadcast_to(data, shape)
    return dtypes.make(data, dtype, view_of(form))


def view_of(form: Mapping[str, Any]) -> str:
    if form.get("strided"):
        return views.ANY
    return views.check(str(form.get("view") or ""))


def check_shape(shape: Any) -> tuple[int, ...]:
    if not isinstance(shape, list | tuple) or not all(type(size) is int and size >= 0 for size in shape):
        raise ValueError(f"a shape is a list of sizes that are not negative, not {shape!r}")
    if len(shape) > MAX_RANK or math.prod(max(size, 1) for size in shape) > MAX_ELEMENTS:
        raise ValueError(f"the shape {list(shape)} is over the limit of {MAX_ELEMENTS:,} elements or {MAX_RANK} axes")
    return tuple(shape)


def _numbers(value: Any, dtype: str) -> Any:
    if isinstance(value, list):
        return [_numbers(each, dtype) for each in value]
    try:
        if dtypes.kind(dtype) == "complex":
            if isinstance(value, str):
                return complex(value.replace(" ", ""))
            return complex(value)
        if dtypes.kind(dtype) == "float":
            return float(value)
        low, high = (0, 1) if dtype == "bool" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        if int(value) == value and low <= value <= high:
            return int(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError(f"{value!r} is not a value of {dtype}")


def encode_args(args: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _encode_value(value) for name, value in args.items()}


def decode_args(form: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _decode_value(value) for name, value in form.items()}


def _encode_value(value: Any) -> Any:
    if isinstance(value, Tensor):
        return encode_tensor(value)
    if isinstance(value, list | tuple):
        return list(map(_encode_value, value))
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    return value


def _decode_value(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_decode_value, value))
    if not isinstance(value, Mapping):
        return value
    if set(value) == {"float"}:
        return float(value["float"])
    return decode_tensor(value)


def _encode_node(node: Node) -> dict[str, Any]:
    form: dict[str, Any] = {
        "operator": node.operator,
        "inputs": dict(node.inputs),
        "options": encode_args(node.options),
        "output": node.output,
    }
    if node.scope:
        form["scope"] = node.scope
    if node.write:
        form["write"] = node.write.encode()
    if node.by_caller:
        form["by_caller"] = True
    return form


def _decode_node(form: Mapping[str, Any]) -> Node:
    write = Write.decode(form["write"]) if "write" in form else None
    call = form["operator"], form["inputs"], decode_args(form["options"]), form["output"]
    return Node(*call, form.get("scope", ""), write, bool(form.get("by_caller")))


def encode_case(case: Case) -> dict[str, Any]:
    form: dict[str, Any] = {
        "nodes": list(map(_encode_node, case.program.nodes)),
        "tensors": encode_args(case.tensors),
        "wrt": list(case.wrt),
        "outside": case.outside,
    }
    if case.program.calling:
        form["calling"] = case.program.calling.encode()
    if case.after:
        form["after"] = encode_case(case.after)
    if case.usage:
        form["usage"] = case.usage.encode()
    return form


def decode_case(form: Mapping[str, Any]) -> Case:
    calling = Calling.decode(form["calling"]) if "calling" in form else None
    program = Program(tuple(map(_decode_node, form["nodes"])), calling)
    after = None
    if "after" in form:
        after = decode_case(form["after"])
    usage = Usage.decode(form.get("usage", {}))
    return Case(program, decode_args(form["tensors"]), tuple(form["wrt"]), form["outside"], after, usage)
