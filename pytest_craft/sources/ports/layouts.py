"""How a tensor of the port is made of the source's, and how near two tensors are."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array, thinned
from pytest_craft.sources.ports.run import Value

#: These distances only align. Whether two aligned tensors agree is for the judge.
#: Within NEAR, two tensors are taken for one thing; and within SAME roundings, for one thing rightly computed.
NEAR, SAME = 0.02, 128
#: Scores at or below this are masked, and no model depends on how far below.
_MASKED = -9000.0
#: The elements by which layouts are told apart.
_SAMPLES = 128
_MAX_PERMUTED_RANK = 5

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Layout:
    """Reshape to `via`, transpose, and reshape to `shape`."""

    via: Shape
    axes: Shape
    shape: Shape

    def __call__(self, arrays: Sequence[Array]) -> Array:
        return arrays[0].reshape(self.via).transpose(self.axes).reshape(self.shape)

    @property
    def is_plain(self) -> bool:
        """Whether the elements stay in their order."""
        moved = [axis for axis in self.axes if self.via[axis] != 1]
        return moved == sorted(moved)

    def describe(self) -> str:
        rank = len(self.axes)
        if self.is_plain:
            return ""
        if rank == 2:
            return "transposed"
        if self.axes == _channels_last(rank):
            return "channels last"
        return f"axes {self.axes}"


@dataclass(frozen=True, eq=False)
class Link:
    """A point or a weight of the port is `arrange` of these of the source."""

    sources: tuple[str, ...]
    arrange: Callable[[Sequence[Array]], Array]
    #: For a fused, split or shuffled one: its channels, among those of the sources put together.
    rows: Array | None = None
    #: Whether several of the sources are added up, so that each has the port's gradient.
    is_sum: bool = False

    def of(self, values: Mapping[str, Value], dtype: str, prefix: str = "") -> Value:
        given = [values[prefix + name] for name in self.sources]
        is_plain = (
            isinstance(self.arrange, Layout) and self.arrange.is_plain and self.arrange.shape == given[0].data.shape
        )
        if is_plain and given[0].dtype == dtype:
            return given[0]
        return Value(self.arrange([each.data for each in given]), dtype)

    def describe(self) -> str:
        if isinstance(self.arrange, Layout):
            return self.arrange.describe()
        if self.is_sum:
            return "added up"
        if len(self.sources) > 1:
            return "fused"
        return "split or reordered"


def _channels_last(rank: int) -> Shape:
    return (0, *range(2, rank), 1)


def _orders(rank: int) -> list[Shape]:
    """The usual ones first."""
    orders = [tuple(range(rank))]
    if rank > 2:
        orders += [_channels_last(rank), (0, rank - 1, *range(1, rank - 1))]
    if rank <= _MAX_PERMUTED_RANK:
        orders += itertools.permutations(range(rank))
    return list(dict.fromkeys(orders))


@cache
def transpositions(source: Shape, shape: Shape) -> list[Layout]:
    """The layouts that need no reshaping."""
    found = []
    for axes in _orders(len(source)):
        if tuple(source[axis] for axis in axes) == shape:
            found.append(Layout(source, axes, shape))
    return found


@cache
def usual_layouts(source: Shape, shape: Shape) -> list[Layout]:
    """Those that the ends of two models may differ by. Any other, as height for width, is a mistake."""
    if math.prod(source) != math.prod(shape):
        return []
    found = transpositions(source, shape)
    if source == shape:
        return [each for each in found if each.axes in _orders(len(source))[:3] and len(shape) > 2] or found[:1]
    return found or [Layout(source, tuple(range(len(source))), shape)]


@cache
def layouts(source: Shape, shape: Shape) -> list[Layout]:
    if math.prod(source) != math.prod(shape):
        return []
    found = list(transpositions(source, shape))
    if found and len(source) > 2:
        return found
    squeezed = tuple(size for size in source if size != 1)
    for axes in _orders(len(squeezed)):
        found.append(Layout(squeezed, axes, shape))
    squeezed = tuple(size for size in shape if size != 1)
    for axes in _orders(len(squeezed)):
        via = tuple(squeezed[axes.index(axis)] for axis in range(len(axes)))
        found.append(Layout(via, axes, shape))
    return found


@cache
def _sample(size: int) -> Array:
    if size <= _SAMPLES:
        return np.arange(size)
    return np.random.default_rng(0).integers(size, size=_SAMPLES)


@cache
def _sampled(options: Callable[[Shape, Shape], list[Layout]], source: Shape, shape: Shape) -> Array:
    """For each layout, where the sampled elements lie in the source."""
    rows = []
    for layout in options(source, shape):
        via, axes = (*layout.via, 1), (*layout.axes, len(layout.axes))
        place = np.unravel_index(_sample(math.prod(shape)), [via[axis] for axis in axes])
        rows.append(np.ravel_multi_index([place[axes.index(axis)] for axis in range(len(axes))], via))
    return np.array(rows)


def unmasked(got: Array, expected: Array) -> tuple[Array, Array]:
    """With 0 where both are masked, or the size of the mask would hide any error of the rest."""
    if not expected.size or expected.dtype.kind != "f" or expected.min() > _MASKED or expected.max() > -_MASKED:
        return got, expected
    is_masked = (got <= _MASKED) & (expected <= _MASKED)
    return np.where(is_masked, 0, got), np.where(is_masked, 0, expected)


@np.errstate(all="ignore")
def _distances(got: Array, expected: Array) -> Array:
    """Along the last axis, the size of the difference as a share of how much the values vary."""
    got, expected = unmasked(got.astype(np.float64), expected.astype(np.float64))
    gap = np.linalg.norm(got - expected, axis=-1)
    variation = np.linalg.norm(expected - expected.mean(-1, keepdims=True), axis=-1)
    # An offset's rounding is no difference, however little the values vary.
    variation += 0.05 * np.linalg.norm(expected, axis=-1)
    return np.asarray(np.where(gap == 0, 0, np.nan_to_num(gap / variation, nan=np.inf, posinf=np.inf)))


def distance(got: Array, expected: Array) -> float:
    if got.shape != expected.shape:
        return math.inf
    if not got.size:
        return 0.0
    return float(_distances(thinned(got), thinned(expected)))


def is_same(gap: float, dtype: str) -> bool:
    """Whether rounding plainly explains a distance."""
    if not dtypes.is_inexact(dtype):
        return gap == 0
    return gap <= min(SAME * dtypes.limits(dtype).eps, NEAR)


def ranked(
    got: Array, source: Array, options: Callable[[Shape, Shape], list[Layout]] = layouts
) -> list[tuple[float, Layout]]:
    """Each layout with its distance on a sample, the nearest first."""
    found = options(source.shape, got.shape)
    if not found or not got.size:
        return []
    gaps = _distances(
        got.reshape(-1)[_sample(got.size)], source.reshape(-1)[_sampled(options, source.shape, got.shape)]
    )
    return [(float(gaps[number]), found[number]) for number in np.argsort(gaps, kind="stable")]


def nearest(
    got: Array, source: Array, options: Callable[[Shape, Shape], list[Layout]] = layouts
) -> tuple[float, Layout] | None:
    """The layout in which the source is near, with its distance. A sample of a sparse tensor can fit several."""
    best = None
    for sampled, layout in ranked(got, source, options)[:4]:
        if sampled > 4 * NEAR or (best and best[0] <= NEAR / 100):
            break
        gap = distance(got, layout([source]))
        if gap <= NEAR and (best is None or gap < best[0]):
            best = gap, layout
    return best


def _channels(rows: Array, axis: int, port_axis: int, shape: Shape, arrays: Sequence[Array]) -> Array:
    joined = np.concatenate([np.moveaxis(each, axis, -1).reshape(-1, each.shape[axis]) for each in arrays], 1)
    moved = list(shape)
    moved.append(moved.pop(port_axis))
    return np.moveaxis(joined[:, rows].reshape(moved), -1, port_axis)


def channel_links(got: Array, sources: Mapping[str, Value], rows: Array) -> list[Link]:
    """The ways in which these channels of the sources, put together, make a tensor of that shape."""
    arrays, found = [each.data for each in sources.values()], []
    for axis, port_axis in itertools.product((-1, 1), (-1, 1)):
        if min(each.ndim for each in (got, *arrays)) < 2 + (1 in (axis, port_axis)):
            continue
        lengths = {each.size // max(each.shape[axis], 1) for each in arrays}
        is_whole = got.shape[port_axis] == len(rows) or (port_axis == -1 and math.prod(got.shape[-2:]) == len(rows))
        if is_whole and lengths == {got.size // len(rows)} and rows.max() < sum(each.shape[axis] for each in arrays):
            found.append(Link(tuple(sources), partial(_channels, rows, axis, port_axis, got.shape), rows))
    return found
