"""Tensors that are made from a few numbers and a name, so that they need not be stored."""

from __future__ import annotations

import hashlib
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Tensor


def stable_hash(value: object) -> int:
    """The same in every process, and small enough for any reader of JSON."""
    return int.from_bytes(hashlib.blake2b(repr(value).encode(), digest_size=6).digest())


@dataclass(frozen=True)
class Recipe:
    """Normal values, seeded by a hash of `key`."""

    key: str
    dtype: str
    shape: tuple[int, ...]
    mean: float
    deviation: float = 0.0
    #: Keeps a variance positive.
    floor: float | None = None
    #: The chance that an element is zero instead.
    zeros: float = 0.0

    def make(self) -> Tensor:
        rng = np.random.default_rng(stable_hash(self.key))
        values = rng.normal(self.mean, self.deviation, self.shape)
        if self.floor is not None:
            values = np.maximum(values, self.floor)
        return dtypes.make(np.where(rng.random(self.shape) < self.zeros, 0, values), self.dtype)

    def encode(self) -> list[Any]:
        return [list(each) if isinstance(each, tuple) else each for each in astuple(self)]

    @classmethod
    def decode(cls, form: list[Any]) -> Recipe:
        key, dtype, shape, *rest = form
        return cls(key, dtype, tuple(shape), *rest)
