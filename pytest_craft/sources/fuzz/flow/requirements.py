"""What a call requires of its operands. Most of it is read from the catalogue.

The catalogue's numeric ranges (strides, sizes) only bound its generator, and are not requirements.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from pytest_craft.catalog import expr
from pytest_craft.catalog.expr import Expr
from pytest_craft.catalog.schema import BATCH, Operator, Param
from pytest_craft.program import dtypes
from pytest_craft.sources.fuzz.flow.edge import Call, Edge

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


@dataclass(frozen=True)
class Requirement:
    #: dtype, rank, values or relation.
    kind: str
    #: The operand that it concerns; empty for a relation among several.
    param: str
    holds: Callable[[Call], bool]


def requirements_of(op: Operator) -> list[Requirement]:
    found = [each for name, param in op.tensors.items() for each in _of_operand(name, param)]
    found.append(Requirement("relation", "", lambda call: _sizes_agree(op, call)))
    if op.name in _RELATIONS:
        relation = expr.parse(_RELATIONS[op.name])
        found.append(Requirement("relation", "", lambda call: bool(relation.evaluate(_arguments(call)))))
    if op.name == "cast":
        found.append(Requirement("values", "x", _cast_is_defined))
    return found


def _arguments(call: Call) -> dict[str, object]:
    return {**call.options, **call.operands}


def _of_operand(name: str, param: Param) -> Iterator[Requirement]:
    def on(kind: str, test: Callable[[Edge, Call], bool], alone: bool = True) -> Requirement:
        return Requirement(
            kind, name * alone, lambda call: name not in call.operands or test(call.operands[name], call)
        )

    # Which dtypes of a kind have a kernel is found by trying.
    kinds = {dtypes.kind(each) for each in param.tensor or ()}
    yield on("dtype", lambda edge, _: dtypes.kind(edge.dtype) in kinds)
    if partner := param.dtype:
        yield on("relation", lambda edge, call: edge.dtype == call.operands[partner].dtype, alone=False)
    low, high = _ranks(param)
    yield on("rank", lambda edge, _: low <= edge.ndim <= high)
    if isinstance(shape := param.shape, Expr):
        yield on("relation", lambda edge, call: edge.shape == _shape(shape, call), alone=False)
    if bounds := param.range:
        yield on("values", lambda edge, _: bounds[0] <= edge.profile.min and edge.profile.max <= bounds[1])
    if param.finite:
        yield on("values", lambda edge, _: edge.profile.finite)


def _ranks(param: Param) -> tuple[int, int]:
    if isinstance(param.shape, tuple):
        return len(param.sizes), MAX_RANK if BATCH in param.shape else len(param.sizes)
    low, high = param.rank or (0, MAX_RANK)
    return low, high if low == high else max(high, MAX_RANK)


def _shape(shape: Expr, call: Call) -> tuple[int, ...]:
    value = shape.evaluate(_arguments(call))
    return value.shape if isinstance(value, Edge) else tuple(value)


def _sizes_agree(op: Operator, call: Call) -> bool:
    """Whether each letter of the shapes stands for one size."""
    sizes: dict[str, int] = {}
    for name, edge in call.operands.items():
        shape = op.tensors[name].shape
        if isinstance(shape, tuple):
            lengths = edge.shape[edge.ndim - len(shape) + 1 :] if shape[0] == BATCH else edge.shape
            for size, length in zip(op.tensors[name].sizes, lengths, strict=False):
                if sizes.setdefault(size.text, length) != length:
                    return False
    return True


def _cast_is_defined(call: Call) -> bool:
    x, dtype = call.operands["x"], call.options["dtype"]
    if dtypes.kind(dtype) != "int" or not x.floating:
        return True
    return x.profile.finite and np.iinfo(dtype).min <= x.profile.min and x.profile.max <= np.iinfo(dtype).max
