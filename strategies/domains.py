"""Constraints on values: moving any numbers into them, and checking them."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from pytest_craft.catalog.schema import Param
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.strategies.layout import Slot
from pytest_craft.strategies.patterns import Patterned

#: An invertible matrix keeps this many correct digits through a stable solver, however ill-conditioned it is.
_LEAST_ACCURACY = 1e-2
#: Factorisations square their entries, so structured matrices stay well inside float32's range.
_LARGEST_ENTRY = 1e15


def conform(param: Param, slot: Slot, values: ArrayLike) -> Tensor:
    """A tensor for the slot that is as near to `values` as the constraints allow."""
    data = np.asarray(values)
    if data.shape != slot.shape:
        data = np.resize(data, slot.shape)
    tensor = dtypes.make(data, slot.dtype)
    if isinstance(param, Patterned):
        return dtypes.make(param.pattern.conform(tensor.data, slot), slot.dtype)
    if not _is_constrained(param) or not violation(param, slot, tensor.data):
        return tensor
    data = tensor.data
    with np.errstate(all="ignore"):
        if slot.bound is not None:
            data = (data.astype(np.int64) % max(slot.bound, 1)).astype(data.dtype)
        if _must_be_finite(param):
            data = np.where(np.isfinite(data), data, data.dtype.type(1))
        if param.range:
            data = _into_range(data, slot.dtype, *param.range)
        if param.nonzero:
            data = np.where(data == 0, data.dtype.type(min(1, param.range[1]) or -1 if param.range else 1), data)
        if param.structure and data.size:
            data = _impose(param, slot, data)
    return dtypes.make(data, slot.dtype)


def _is_constrained(param: Param) -> bool:
    return _must_be_finite(param) or param.nonzero or bool(param.range) or param.index is not None


def _must_be_finite(param: Param) -> bool:
    return bool(param.range or param.structure) if param.finite is None else param.finite


def _into_range(data: Array, dtype: str, low: float, high: float) -> Array:
    if low >= 0:
        data = np.abs(data)
    if dtypes.kind(dtype) == "int":
        info = np.iinfo(dtype)
        first, last = int(np.ceil(max(low, info.min))), int(min(high, info.max))
        exact = data.astype(object)
        return np.asarray(np.where((data < first) | (data > last), first + exact % (last - first + 1), exact), dtype)
    wide = data.astype(np.float64)
    if np.isfinite(high - low) and high > low:
        wide = np.where(np.isfinite(wide) & ((wide < low) | (wide > high)), low + np.mod(wide - low, high - low), wide)
    # A bound that the dtype cannot hold is rounded inwards.
    eps = dtypes.limits(dtype).eps
    low, high = (
        bound if dtypes.make(bound, dtype).data.item() == bound else bound + sign * eps * abs(bound)
        for bound, sign in ((low, 1), (high, -1))
    )
    return np.asarray(np.clip(wide, low, high))


def _adjoint(matrix: Array) -> Array:
    return np.asarray(np.conj(np.swapaxes(matrix, -1, -2)))


def _impose(param: Param, slot: Slot, data: Array) -> Array:
    if param.structure == "sorted":
        return np.sort(data, axis=-1)
    if param.structure == "unique":
        order = np.argsort(np.argsort(data, axis=None, kind="stable")).reshape(data.shape)
        if slot.bound is not None:
            return np.asarray((order + int(data.flat[0])) % slot.bound)
        return order if slot.dtype == "uint8" or param.range else order - data.size // 2
    data = data.astype(np.complex128 if data.dtype.kind == "c" else np.float64)
    if param.structure == "probabilities":
        weights = np.clip(np.abs(data), 1e-3, 1e3)
        return np.asarray(weights / weights.sum(-1, keepdims=True))
    data = np.where(np.abs(data) > _LARGEST_ENTRY, 1, np.where(np.abs(data) < 1 / _LARGEST_ENTRY, 0, data))
    if param.structure in ("symmetric", "spd"):
        data = (data + _adjoint(data)) / 2
    elif param.structure in ("lower", "upper"):
        data = np.tril(data) if param.structure == "lower" else np.triu(data)
    scale = float(np.abs(data).max()) or 1.0
    for shift in (0, 1, 2, 2 * data.shape[-1] + 1):
        shifted = dtypes.make(data + shift * scale * np.eye(data.shape[-2], data.shape[-1]), slot.dtype).data
        if _has_structure(param, slot, shifted):
            return shifted
    return np.broadcast_to(np.eye(data.shape[-2], data.shape[-1]), data.shape)


@np.errstate(all="ignore")
def _has_structure(param: Param, slot: Slot, data: Array) -> bool:
    if param.structure == "sorted":
        return bool(np.all(data[..., 1:] >= data[..., :-1]))
    if param.structure == "unique":
        return len(np.unique(data)) == data.size
    eps = dtypes.limits(slot.dtype if dtypes.is_inexact(slot.dtype) else "float32").eps
    data = data.astype(np.complex128 if data.dtype.kind == "c" else np.float64)
    if param.structure == "probabilities":
        return bool(np.all(data >= 0) and np.all(np.abs(data.sum(-1) - 1) <= 2 * eps))
    if np.abs(data).max() > 2 * data.shape[-1] * _LARGEST_ENTRY:
        return False
    if param.structure in ("symmetric", "spd") and not np.array_equal(data, _adjoint(data)):
        return False
    if param.structure in ("lower", "upper"):
        wrong_half = np.triu(data, 1) if param.structure == "lower" else np.tril(data, -1)
        if wrong_half.any():
            return False
    if param.structure == "symmetric":
        return True
    spectrum = np.linalg.eigvalsh(data) if param.structure == "spd" else np.linalg.svd(data, compute_uv=False)
    floor = np.maximum(spectrum.max(-1) * min(eps / _LEAST_ACCURACY, 0.25), 1 / _LARGEST_ENTRY)
    return bool(np.all(spectrum.min(-1) > floor))


def violation(param: Param, slot: Slot, data: Array) -> str:
    """What is wrong with the values; empty if nothing is."""
    if not data.size:
        return ""
    if isinstance(param, Patterned):
        is_kept = np.array_equal(conform(param, slot, data).data, data, equal_nan=data.dtype.kind in "fc")
        return "" if is_kept else "lacks the form of the examples"
    if slot.bound is not None and (data.min() < 0 or data.max() >= slot.bound):
        return f"holds an index outside 0 to {slot.bound - 1}"
    if _must_be_finite(param) and not np.isfinite(data).all():
        return "holds a value that is not finite"
    if param.range and ((data.astype(float) < param.range[0]) | (data.astype(float) > param.range[1])).any():
        return f"holds a value outside {list(param.range)}"
    if param.nonzero and not data.all():
        return "holds a zero"
    if param.structure and not _has_structure(param, slot, data):
        return f"is not {param.structure}"
    return ""
