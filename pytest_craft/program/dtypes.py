"""The dtypes that mappings may name, and their limits."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import ml_dtypes
import numpy as np
from numpy.typing import ArrayLike

from pytest_craft.errors import hint
from pytest_craft.program.tensor import Tensor, storage

# Within a class the commonest dtype comes first: it is tried first and findings are shown in it.
CLASSES = {
    "float": ("float32", "float64", "float16", "bfloat16"),
    "int": ("int32", "int64", "int16", "int8", "uint8"),
    "complex": ("complex64", "complex128"),
    "bool": ("bool",),
}
CLASSES["signed"] = CLASSES["int"][:-1]
CLASSES["real"] = CLASSES["float"] + CLASSES["int"]
CLASSES["number"] = CLASSES["real"] + CLASSES["complex"]
CLASSES["any"] = CLASSES["number"] + CLASSES["bool"]
NAMES = (*CLASSES["any"], "uint16", "uint32", "uint64")
HALVES = ("float16", "bfloat16")

_SPELLINGS = {"half": "float16", "double": "float64", "long": "int64", "bool_": "bool", "boolean": "bool"}
_SPELLINGS |= {"fp16": "float16", "bf16": "bfloat16", "fp32": "float32", "fp64": "float64"}
_REAL_PART = {"complex64": "float32", "complex128": "float64"}


@dataclass(frozen=True)
class Limits:
    eps: float
    #: The smallest normal number.
    tiny: float
    max: float


def expand(word: str) -> tuple[str, ...]:
    """The dtypes that a class or a dtype name stands for. Accepts `Float32` and `torch.float32`."""
    name = word.strip().rpartition(".")[2].lower()
    name = _SPELLINGS.get(name, name)
    if name in CLASSES:
        return CLASSES[name]
    if name in NAMES:
        return (name,)
    raise ValueError(f'"{word}" is not a dtype or a dtype class.{hint(name, [*NAMES, *CLASSES])}')


@cache
def kind(dtype: str) -> str:
    """One of float, int, complex and bool."""
    return next((name for name in ("float", "complex", "bool") if name in dtype), "int")


def is_inexact(dtype: str) -> bool:
    return kind(dtype) in ("float", "complex")


def real_part(dtype: str) -> str:
    return _REAL_PART.get(dtype, dtype)


@cache
def limits(dtype: str) -> Limits:
    info = ml_dtypes.finfo(ml_dtypes.bfloat16 if dtype == "bfloat16" else real_part(dtype))
    return Limits(float(info.eps), float(info.tiny), float(info.max))


def make(values: ArrayLike, dtype: str, view: str = "") -> Tensor:
    """A tensor of the values, rounded to a floating dtype or wrapped into an integer one."""
    data = np.asarray(values)
    if dtype != "bfloat16" and data.dtype == dtype:
        return Tensor(dtype, data.copy(), view)
    with np.errstate(all="ignore"):
        if dtype == "bfloat16":
            data = data.astype(np.float32).astype(ml_dtypes.bfloat16)
        return Tensor(dtype, data.astype(storage(dtype), order="C"), view)
