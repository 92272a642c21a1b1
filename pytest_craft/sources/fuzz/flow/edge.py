"""The edges of a tensor flow graph, with their state.

Edges and calls never change and point only upstream, so a mutant shares with its parent all that the edit missed.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.sources.fuzz.flow import layout
from pytest_craft.sources.fuzz.flow.recipe import Recipe
from pytest_craft.sources.graph.call import Call, Value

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
        if data.dtype.kind == "c":
            data = abs(data)
        values = data.astype(np.float64).ravel()
        finite = values[np.isfinite(values)]
        size = finite.size
        nans = 0
        if size < values.size:
            nans = int(np.isnan(values).sum())
        infinities = values.size - size - nans
        if not size:
            return cls(0, 0, 0, 0, 0, 0, nans, infinities, 0)
        with np.errstate(all="ignore"):
            mean = float(finite.sum()) / size
            mean_abs = float(abs(finite).sum()) / size
            squares = finite @ finite
            deviation = math.sqrt(max(0, squares / size - mean * mean))
        low, high = float(finite.min()), float(finite.max())
        zeros = 1 - np.count_nonzero(finite) / size
        return cls(low, high, mean, deviation, mean_abs, math.sqrt(squares), nans, infinities, zeros)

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


@dataclass(eq=False)
class Edge(Value):
    """One tensor. Its values are the reference's."""

    #: An unfilled array with its strides.
    meta: Array
    #: Whether a gradient flows through it.
    grad: bool
    #: Whether it depends on the model's inputs, as weights and constants do not.
    data: bool
    #: The mean magnitude of the gradient here, as measured on the seed. A new edge has that of the one it replaces.
    influence: float
    call: Call[Edge] | None = None
    #: For a leaf: its name in the seed, or how a mutation made it.
    origin: str | Recipe = ""

    @property
    def leaf(self) -> bool:
        return self.call is None

    @property
    def made_by(self) -> str:
        if self.call:
            return self.call.operator
        return "input" if self.data else "weight"

    @property
    def source(self) -> Edge:
        """The first operand of its producer; itself for a leaf."""
        return next(iter(self.call.operands.values()), self) if self.call else self

    @cached_property
    def profile(self) -> Profile:
        return Profile.of(self.tensor.data)

    @cached_property
    def layout(self) -> str:
        return layout.layout_of(self.meta)

    @property
    def has_gaps(self) -> bool:
        """Whether its elements lie among others, as a slice's do."""
        return sum((n - 1) * stride for n, stride in zip(self.shape, self.meta.strides, strict=True)) >= self.size

    @cached_property
    def view(self) -> bool:
        return not self.leaf and bool(np.may_share_memory(self.meta, self.source.meta))

    @property
    def owner(self) -> Edge:
        """The edge whose storage it is in. Two edges with one owner are aliases."""
        return self.source.owner if self.view else self

    def like(self, other: Edge) -> bool:
        return self.shape == other.shape and self.dtype == other.dtype


def leaf(origin: str | Recipe, tensor: Tensor, grad: bool = False, data: bool = False, influence: float = 0) -> Edge:
    return Edge(tensor, layout.dense(tensor.shape), grad, data, influence, origin=origin)
