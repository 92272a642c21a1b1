"""What a call requires of its operands. Most of it is read from the catalogue.

The catalogue's numeric ranges (strides, sizes) only bound its generator, and are not requirements.
"""

from __future__ import annotations

from functools import cache

import numpy as np

from pytest_craft.catalog import expr
from pytest_craft.catalog.expr import Expr
from pytest_craft.catalog.schema import BATCH, Operator, Param
from pytest_craft.program import dtypes
from pytest_craft.sources.graph.call import Call, InvalidCallError, Shape, Value

MAX_RANK = 6
#: A window may reach past the padding by less than its stride in the reference, but not in a framework.
_CONV = (
    "x.shape[1] == groups * weight.shape[1] and weight.shape[0] % groups == 0"
    " and (bias is None or bias.shape == weight.shape[:1])"
    " and (np.add(x.shape[2:], 2 * np.array(padding)) > np.multiply(dilation, np.subtract(weight.shape[2:], 1))).all()"
)
_POOL = "(2 * np.array(padding) <= kernel).all() and (np.add(x.shape[2:], 2 * np.array(padding)) >= kernel).all()"
#: Relations that the catalogue states through its generator's sizes, or that NumPy would broadcast away.
_RELATIONS = {
    "conv1d": _CONV,
    "conv2d": _CONV,
    "conv_transpose2d": "x.shape[1] == weight.shape[0] and (bias is None or bias.size == groups * weight.shape[1])",
    "max_pool2d": _POOL,
    "avg_pool2d": _POOL,
    "group_norm": "x.shape[1] % groups == 0",
    "softmax": "x.ndim > 0",
    "log_softmax": "x.ndim > 0",
    "narrow": "start + length <= x.shape[axis]",
    "pad_reflect": "len(pad) == 2 * x.ndim - 4",
    "pad_replicate": "len(pad) == 2 * x.ndim - 4",
}


def check_requirements(op: Operator, call: Call[Value]) -> None:
    """Raises InvalidCallError for the first that the call breaks: of `dtype`, `rank`, `values` or `relation`."""
    for name, param in op.tensors.items():
        if name in call.operands:
            _check_operand(call, param, call.operands[name])
    if not _sizes_agree(op, call):
        raise InvalidCallError(op.name, "relation")
    if op.name in _RELATIONS and not expr.parse(_RELATIONS[op.name]).evaluate(_scope(call)):
        raise InvalidCallError(op.name, "relation")
    if op.name == "cast" and not _cast_is_defined(call.operands["x"], call.options["dtype"]):
        raise InvalidCallError(op.name, "values", call.operands["x"])


def _check_operand(call: Call[Value], param: Param, operand: Value) -> None:
    # Which dtypes of a kind have a kernel is found by trying.
    if dtypes.kind(operand.dtype) not in _kinds(tuple(param.tensor or ())):
        raise InvalidCallError(call.operator, "dtype", operand)
    if param.dtype and operand.dtype != call.operands[param.dtype].dtype:
        raise InvalidCallError(call.operator, "relation")
    lowest_rank, highest_rank = _ranks(param)
    if not lowest_rank <= operand.ndim <= highest_rank:
        raise InvalidCallError(call.operator, "rank", operand)
    if isinstance(param.shape, Expr) and operand.shape != _declared_shape(param.shape, call):
        raise InvalidCallError(call.operator, "relation")
    if param.range and not _lies_within(operand, *param.range):
        raise InvalidCallError(call.operator, "values", operand)
    if param.finite and not operand.finite:
        raise InvalidCallError(call.operator, "values", operand)


@cache
def _kinds(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(dtypes.kind, names))


def _scope(call: Call[Value]) -> dict[str, object]:
    return {**call.options, **call.operands}


def _ranks(param: Param) -> tuple[int, int]:
    if isinstance(param.shape, tuple):
        if BATCH in param.shape:
            return len(param.sizes), MAX_RANK
        return len(param.sizes), len(param.sizes)
    low, high = param.rank or (0, MAX_RANK)
    if low == high:
        return low, high
    return low, max(high, MAX_RANK)


def _declared_shape(shape: Expr, call: Call[Value]) -> Shape:
    declared = shape.evaluate(_scope(call))
    if isinstance(declared, Value):
        return declared.shape
    return tuple(declared)


def _sizes_agree(op: Operator, call: Call[Value]) -> bool:
    """Whether each letter of the shapes stands for one size."""
    sizes: dict[str, int] = {}
    for name, operand in call.operands.items():
        param = op.tensors[name]
        if not isinstance(param.shape, tuple):
            continue
        lengths = operand.shape
        if param.shape[0] == BATCH:
            lengths = lengths[operand.ndim - len(param.shape) + 1 :]
        for size, length in zip(param.sizes, lengths, strict=False):
            if sizes.setdefault(size.text, length) != length:
                return False
    return True


def _lies_within(operand: Value, low: float, high: float) -> bool:
    """Of its finite elements, or their magnitudes if they are complex. An operand that has none counts as zero."""
    data = operand.tensor.data
    if data.dtype.kind == "c":
        data = abs(data)
    if not operand.finite:
        data = data[np.isfinite(data)]
    if not data.size:
        return low <= 0 <= high
    return low <= float(data.min()) and float(data.max()) <= high


def _cast_is_defined(x: Value, dtype: str) -> bool:
    if dtypes.kind(dtype) != "int" or not x.floating:
        return True
    limits = np.iinfo(dtype)
    return x.finite and _lies_within(x, limits.min, limits.max)
