"""The class of an input, which sets a fault's severity and scopes known findings."""

from __future__ import annotations

import numpy as np

from pytest_craft.oracle.verdict import INPUT_CLASSES, ORDINARY
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor

#: The magnitudes that activations and weights have. Zero is ordinary too.
ORDINARY_RANGE = (1e-5, 1e5)
#: Integers past this no longer fit a float32.
_LARGEST_ORDINARY_INTEGER = 2**24

CODES = {name: code for code, name in enumerate(INPUT_CLASSES)}


def largest_ordinary(dtype: str) -> float:
    return min(ORDINARY_RANGE[1], dtypes.limits(dtype).max / 8)


def _is_plain(tensor: Tensor) -> bool:
    """A quick look that settles most tensors: real, and with no zero or extreme element."""
    if tensor.data.dtype.kind != "f" or not tensor.data.size:
        return False
    size, least = np.abs(tensor.data), max(ORDINARY_RANGE[0], dtypes.limits(tensor.dtype).tiny)
    return least <= float(size.min()) and float(size.max()) <= largest_ordinary(tensor.dtype)


def element_classes(tensor: Tensor) -> Array:
    """Each element's position in INPUT_CLASSES."""
    data = tensor.data
    codes = np.full(data.shape, CODES[ORDINARY], np.int8)
    if data.dtype.kind in "iu":
        info = np.iinfo(data.dtype)
        most = min(_LARGEST_ORDINARY_INTEGER, info.max - 1)
        codes[(data > most) | (data < -most)] = CODES["huge"]
    elif data.dtype.kind != "b" and not _is_plain(tensor):
        for part in (data.real, data.imag) if data.dtype.kind == "c" else (data,):
            size = np.abs(part.astype(np.float64))
            tests = {
                "nan": np.isnan(size),
                "inf": np.isinf(size),
                "subnormal": (size > 0) & (size < dtypes.limits(tensor.dtype).tiny),
                "huge": size > largest_ordinary(tensor.dtype),
                "tiny": (size > 0) & (size < ORDINARY_RANGE[0]),
                "negzero": (size == 0) & np.signbit(part),
            }
            for name, found in tests.items():
                codes[found & (codes > CODES[name])] = CODES[name]
    return codes


def broadcast_classes(case: Case, shape: tuple[int, ...]) -> Array:
    """For each output element of an elementwise operator, the most telling class among its operands."""
    codes = np.full(shape, CODES[ORDINARY], np.int8)
    for tensor in case.tensors.values():
        codes = np.minimum(codes, element_classes(tensor))
    return np.asarray(codes)


def case_classes(case: Case) -> frozenset[str]:
    """Every class but the ordinary one that occurs in the case, or else that one."""
    if case.outside:
        return frozenset(["outside"])
    found = set()
    for tensor in case.tensors.values():
        if tensor.data.size == 0:
            found.add("empty")
        elif not _is_plain(tensor):
            for code in np.unique(element_classes(tensor)):
                found.add(INPUT_CLASSES[code])
    return frozenset(found - {ORDINARY} or [ORDINARY])
