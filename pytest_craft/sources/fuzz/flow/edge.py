"""The parts of a tensor flow graph: calls, and the edges between them with their state.

Both are immutable and point only upstream, so a mutant shares with its parent all that the edit did not reach.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.sources.fuzz.flow import layout
from pytest_craft.sources.fuzz.flow.recipe import Recipe

MAX_BIN = 30


@dataclass(frozen=True)
class Profile:
    """The figures are over the finite elements."""

    min: float
    max: float
    mean: float
    deviation: float
    mean_abs: float
    norm: float
    nans: int
    infinities: int
    #: The share of the elements that are zero.
    zeros: float

    @classmethod
    def of(cls, data: Array) -> Profile:
        values = (abs(data) if data.dtype.kind == "c" else data).astype(np.float64).ravel()
        finite = values[np.isfinite(values)]
        size, nans = finite.size, int(np.isnan(values).sum()) if finite.size < values.size else 0
        if not size:
            return cls(0, 0, 0, 0, 0, 0, nans, values.size - nans, 0)
        with np.errstate(all="ignore"):
            mean, mean_abs, squares = float(finite.sum()) / size, float(abs(finite).sum()) / size, finite @ finite
            deviation = math.sqrt(max(0, squares / size - mean * mean))
        low, high, zeros = float(finite.min()), float(finite.max()), 1 - np.count_nonzero(finite) / size
        return cls(low, high, mean, deviation, mean_abs, math.sqrt(squares), nans, values.size - size - nans, zeros)

    @property
    def peak(self) -> float:
        return max(-self.min, self.max)

    @property
    def finite(self) -> bool:
        return not (self.nans or self.infinities)

    @cached_property
    def bin(self) -> int:
        """The binary order of magnitude."""
        return math.floor(max(-MAX_BIN, min(MAX_BIN, math.log2(self.mean_abs)))) if self.mean_abs else 0


@dataclass(frozen=True, eq=False)
class Call:
    operator: str
    #: In the catalogue's order. Absent tensors are options that are None.
    operands: Mapping[str, Edge]
    options: Mapping[str, Any]
    scope: str

    @property
    def arguments(self) -> dict[str, Any]:
        return {**{param: edge.tensor for param, edge in self.operands.items()}, **self.options}

    def __getattr__(self, name: str) -> Any:
        """An argument, as the pool's expressions read it: `node.stride`, `node.weight.shape`."""
        for arguments in (self.operands, self.options):
            if name in arguments:
                return arguments[name]
        raise AttributeError(f'{self.operator} has no parameter "{name}"')


@dataclass(frozen=True, eq=False)
class Edge:
    """One tensor. Its values are the reference's."""

    tensor: Tensor
    ghost: Array
    #: Whether a gradient flows through it.
    grad: bool
    #: Whether it depends on the model's inputs, as weights and constants do not.
    data: bool
    #: The mean magnitude of the gradient here, as measured on the seed. A new edge has that of the one it replaces.
    influence: float
    call: Call | None = None
    #: Its place among the results of a call that has several.
    position: int | None = None
    #: For a leaf: its name in the seed, or how a mutation made it.
    origin: str | Recipe = ""

    @property
    def dtype(self) -> str:
        return self.tensor.dtype

    @property
    def shape(self) -> tuple[int, ...]:
        return self.tensor.shape

    @property
    def ndim(self) -> int:
        return self.tensor.ndim

    @property
    def size(self) -> int:
        return self.tensor.data.size

    @property
    def floating(self) -> bool:
        return dtypes.kind(self.dtype) == "float"

    @property
    def leaf(self) -> bool:
        return self.call is None

    @property
    def made_by(self) -> str:
        return self.call.operator if self.call else "input" if self.data else "weight"

    @property
    def source(self) -> Edge:
        """The first operand of its producer; itself for a leaf."""
        return next(iter(self.call.operands.values()), self) if self.call else self

    @cached_property
    def profile(self) -> Profile:
        return Profile.of(self.tensor.data)

    @cached_property
    def layout(self) -> str:
        return layout.layout_of(self.ghost)

    @property
    def has_gaps(self) -> bool:
        """Whether its elements lie among others, as a slice's do."""
        return sum((n - 1) * stride for n, stride in zip(self.shape, self.ghost.strides, strict=True)) >= self.size

    @cached_property
    def view(self) -> bool:
        return not self.leaf and bool(np.may_share_memory(self.ghost, self.source.ghost))

    @property
    def owner(self) -> Edge:
        """The edge whose storage it is in. Two edges with one owner are aliases."""
        return self.source.owner if self.view else self

    def like(self, other: Edge) -> bool:
        return self.shape == other.shape and self.dtype == other.dtype
