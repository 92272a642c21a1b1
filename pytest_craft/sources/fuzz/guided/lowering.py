"""From a graph to a program that is valid by construction."""

from __future__ import annotations

import itertools
import math

from pytest_craft.sources.fuzz.guided.genome import Graph
from pytest_craft.sources.fuzz.guided.kinds import KINDS, MIN_SIDE, SAFE_RANGE
from pytest_craft.sources.fuzz.guided.network import Estimate, Network
from pytest_craft.sources.graph.call import InvalidCallError

#: No operator receives more than this many times the input's channels, or its area.
MAX_GROWTH = 4
#: In place of `SAFE_RANGE`, whose square float16 does not hold.
FLOAT16_RANGE = (-32.0, 32.0)
#: What joins and adapts tensors, whatever the edges are.
GLUE = ("hstack", "narrow", "interpolate_nearest", "clamp")


class UnfitEdgeError(Exception):
    def __init__(self, index: int) -> None:
        self.index = index


def lower(graph: Graph, net: Network) -> None:
    """Add the graph's calls to a new network.

    Raises UnfitEdgeError for the first edge that the pair cannot run with its options at its place.
    """
    tensors: list[Estimate] = []
    net.earlier = tensors
    last = net.input
    for _, group in itertools.groupby(enumerate(graph), lambda each: each[1].end):
        tensors.append(adapt(net, last))
        arriving = []
        for index, edge in group:
            net.variant = edge.variant
            try:
                arriving.append(KINDS[edge.kind](net, tensors[edge.start]))
            except InvalidCallError:
                raise UnfitEdgeError(index) from None
        last = arriving[0]
        for other in arriving[1:]:
            last = join(net, last, other)


def join(net: Network, x: Estimate, y: Estimate) -> Estimate:
    """Side by side on the channel axis, at the first one's height and width."""
    if y.shape[2:] != x.shape[2:]:
        y = _resized(net, y, x.shape[2:])
    shape = (x.shape[0], x.shape[1] + y.shape[1], *x.shape[2:])
    return net.call("hstack", shape, (min(x.span[0], y.span[0]), max(x.span[1], y.span[1])), x=x, y=y, n=y.shape[1])


def adapt(net: Network, x: Estimate) -> Estimate:
    """Brings a tensor back within the sizes and values that every kind of edge takes."""
    channels, plane = net.input.shape[1], tuple(max(side, MIN_SIDE) for side in net.input.shape[2:])
    if x.shape[1] > MAX_GROWTH * channels:
        shape = (x.shape[0], 2 * channels, *x.shape[2:])
        x = net.call("narrow", shape, x.span, x=x, axis=1, start=x.shape[1] // 2 - channels, length=shape[1])
    if min(x.shape[2:]) < MIN_SIDE or math.prod(x.shape[2:]) > MAX_GROWTH * math.prod(plane):
        x = _resized(net, x, plane)
    if net.dtype == "float16":
        return net.within(x, FLOAT16_RANGE)
    return net.within(x, SAFE_RANGE)


def _resized(net: Network, x: Estimate, plane: tuple[int, ...]) -> Estimate:
    return net.call("interpolate_nearest", (*x.shape[:2], *plane), x.span, x=x, size=list(plane))
