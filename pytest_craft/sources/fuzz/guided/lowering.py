"""From a graph to a program that is valid by construction."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable

from pytest_craft.sources.fuzz.guided.builder import Builder, UnfitError, Value
from pytest_craft.sources.fuzz.guided.genome import Graph
from pytest_craft.sources.fuzz.guided.kinds import KINDS, MIN_SIDE, TAME

#: No operator receives more than this many times the input's channels, or its area.
MAX_GROWTH = 4
#: What joins and adapts tensors, whatever the edges are.
GLUE = ("hstack", "narrow", "interpolate_nearest", "clamp")


class UnfitEdgeError(Exception):
    def __init__(self, index: int) -> None:
        self.index = index


def lower(graph: Graph, new_builder: Callable[[], Builder]) -> Builder:
    """Raises UnfitEdgeError for the first edge that the pair cannot run with its options at its place."""
    builder = new_builder()
    tensors: list[Value] = []
    last = builder.input
    for _, group in itertools.groupby(enumerate(graph), lambda each: each[1].end):
        tensors.append(_adapt(builder, last))
        builder.earlier = tensors
        arriving = []
        for index, edge in group:
            builder.variant = edge.variant
            try:
                arriving.append(KINDS[edge.kind](builder, tensors[edge.start]))
            except UnfitError:
                raise UnfitEdgeError(index) from None
        last = arriving[0]
        for other in arriving[1:]:
            last = _join(builder, last, other)
    return builder


def _join(b: Builder, x: Value, y: Value) -> Value:
    """Side by side on the channel axis, at the first one's height and width."""
    if y.shape[2:] != x.shape[2:]:
        y = _resized(b, y, x.shape[2:])
    shape = (x.shape[0], x.shape[1] + y.shape[1], *x.shape[2:])
    return b.call("hstack", shape, (min(x.span[0], y.span[0]), max(x.span[1], y.span[1])), x=x, y=y, n=y.shape[1])


def _adapt(b: Builder, x: Value) -> Value:
    """Brings a tensor back within the sizes and values that every kind of edge takes."""
    channels, plane = b.input.shape[1], tuple(max(side, MIN_SIDE) for side in b.input.shape[2:])
    if x.shape[1] > MAX_GROWTH * channels:
        shape = (x.shape[0], 2 * channels, *x.shape[2:])
        x = b.call("narrow", shape, x.span, x=x, axis=1, start=x.shape[1] // 2 - channels, length=shape[1])
    if min(x.shape[2:]) < MIN_SIDE or math.prod(x.shape[2:]) > MAX_GROWTH * math.prod(plane):
        x = _resized(b, x, plane)
    return b.within(x, TAME)


def _resized(b: Builder, x: Value, plane: tuple[int, ...]) -> Value:
    return b.call("interpolate_nearest", (*x.shape[:2], *plane), x.span, x=x, size=list(plane))
