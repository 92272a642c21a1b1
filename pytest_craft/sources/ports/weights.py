"""Which of the source's weights each of the port's holds."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from pytest_craft.program.tensor import Array
from pytest_craft.sources.ports.layouts import Link, Shape, distance, is_same, nearest
from pytest_craft.sources.ports.run import Mark, Value
from pytest_craft.sources.ports.side import Side, Weight
from pytest_craft.sources.ports.units import Share, Unit, conversions, in_order, role_of, units_of

#: A way to see a tensor as rows: how many axes come before the cut, and whether the rows are after it.
View = tuple[int, bool]
#: No layer that is fused or split has more channels.
_MOST_ROWS = 1 << 16
#: A matrix of no more elements may be a bias with a row for each head, which a port holds as part of a vector.
_MOST_BY_HEADS = 1 << 14


def values_of(side: Side) -> dict[str, Value]:
    return {name: weight.value for name, weight in side.weights.items()}


def links_by_value(source: Side, port: Side) -> dict[str, Link]:
    """For the weights that are not constant: the same numbers in any layout, fused, split, or rounded."""
    by_mark: dict[Mark, list[Weight]] = defaultdict(list)
    for weight in source.weights.values():
        if weight.value.is_telling:
            by_mark[weight.value.mark].append(weight)
    telling = [each for each in port.weights.values() if each.value.is_telling]
    links: dict[str, Link] = {}
    for weight in telling:
        namesakes = by_mark.get(weight.value.mark, [])
        links |= _whole(weight, namesakes)
        if len(namesakes) > 1:  # Layers that were cloned are told apart by their order.
            namesakes.append(namesakes.pop(0))
    left = [each for each in telling if each.name not in links]
    if not left:
        return links
    taken = {name for link in links.values() for name in link.sources}
    free = [each for each in source.weights.values() if each.value.is_telling and each.name not in taken]
    rows = _Rows(free)
    for weight in left:
        links |= rows.link(weight) or _whole(weight, free)
    return links


def _whole(weight: Weight, candidates: Sequence[Weight]) -> dict[str, Link]:
    best, found = math.inf, {}
    for other in candidates:
        near = nearest(weight.value.data, other.value.data)
        if near and near[0] < best:
            best, found = near[0], {weight.name: Link((other.name,), near[1])}
    return found


def _views(shape: Shape) -> Iterator[View]:
    """A filter's output channels are its first or last axis. A projection into heads has two axes on one side."""
    if len(shape) == 1:
        yield 1, False
    elif len(shape) > 3:
        yield 1, False
        yield len(shape) - 1, True
    for cut in range(1, len(shape) * (len(shape) <= 3)):
        for is_after in (False, True):
            length = math.prod(shape[:cut] if is_after else shape[cut:])
            if length > 1 and math.prod(shape) <= _MOST_ROWS * length:
                yield cut, is_after


def _matrix(data: Array, view: View) -> Array:
    matrix = data.reshape(math.prod(data.shape[: view[0]]), -1)
    if view[1]:
        return matrix.T
    return matrix


def _row_marks(data: Array, view: View) -> list[tuple[int, int, int]]:
    bits = _matrix(data.astype(np.float32, copy=False).view(np.int32), view)
    sums, parities = bits.sum(1, dtype=np.int64).tolist(), np.bitwise_xor.reduce(bits, 1).tolist()
    return [(bits.shape[1], total, parity) for total, parity in zip(sums, parities, strict=True)]


def _of_rows(rows: Array, views: Sequence[View], view: View, shape: Shape, arrays: Sequence[Array]) -> Array:
    matrix = np.concatenate(list(map(_matrix, arrays, views)))[rows]
    if view[1]:
        matrix = matrix.T
    return matrix.reshape(shape)


class _Rows:
    """The rows and columns of some weights, by their numbers."""

    def __init__(self, weights: Sequence[Weight]) -> None:
        self.weights = {each.name: each for each in weights}
        self.places: dict[tuple[int, int, int], tuple[str, View, int]] = {}
        for weight in weights:
            for view in _views(weight.value.data.shape):
                self._add(weight, view)
        for weight in weights:
            if weight.value.data.ndim == 2 and weight.value.data.size <= _MOST_BY_HEADS:
                self._add(weight, (2, False))

    def _add(self, weight: Weight, view: View) -> None:
        for row, mark in enumerate(_row_marks(weight.value.data, view)):
            self.places.setdefault(mark, (weight.name, view, row))

    def link(self, weight: Weight) -> dict[str, Link]:
        data = weight.value.data
        for view in _views(data.shape):
            marks = _row_marks(data, view)
            if not all(mark in self.places for mark in marks):
                continue
            found = [self.places[mark] for mark in marks]
            views = {name: their_view for name, their_view, _ in found}
            if len(set(found)) < len(found) or any(views[name] != their_view for name, their_view, _ in found):
                continue
            names = [name for name in self.weights if name in views]
            starts, count = {}, 0
            for name in names:
                starts[name] = count
                count += len(_matrix(self.weights[name].value.data, views[name]))
            rows = np.array([starts[name] + row for name, _, row in found])
            arrange = partial(_of_rows, rows, [views[name] for name in names], view, data.shape)
            if distance(data, arrange([self.weights[name].value.data for name in names])) == 0:
                return {weight.name: Link(tuple(names), arrange, rows)}
        return {}


def converted(source: Side, port: Side, path: str, others: Sequence[str]) -> dict[str, Link]:
    """What a module of the port would hold if it had the weights of these of the source, as the frameworks lay them."""
    theirs = [unit for other in others for unit in units_of(source, other)]
    return conversions(port, in_order(units_of(port, path), theirs))


def links_by_module(
    source: Side, port: Side, known: Mapping[str, Link], path: str, others: Sequence[str]
) -> dict[str, Link]:
    """For the weights of a module that values alone do not place: constant ones, sums, and reordered gates."""
    left = [each.name for each in port.weights_of(path) if each.name not in known and each.value.is_float]
    if not left:
        return {}
    values = values_of(source)
    for links in (converted(source, port, path, others), following(source, port, known, path)):
        holding = set()
        for name, link in links.items():
            ours = port.weights[name].value
            if is_same(distance(ours.data, link.of(values, ours.dtype).data), ours.dtype):
                holding.add(name)
        # A bias of zeros fits any order of the rows, so the main weight must show that this one is right.
        if links and all(name in holding or role_of(port, name)[0] != "main" for name in links):
            return {name: links[name] for name in left if name in holding}
    return {}


def following(source: Side, port: Side, known: Mapping[str, Link], path: str) -> dict[str, Link]:
    """The conversion of a unit whose main weight is known to be a run of the rows of another."""
    shares: dict[Unit, list[Share]] = {}
    for unit in units_of(port, path):
        link = known.get(unit.parts["main"].weight) if "main" in unit.parts else None
        if link is None or len(link.sources) > 1:
            continue
        start = 0 if link.rows is None else int(link.rows[0])
        for other in units_of(source, source.weights[link.sources[0]].owners[0]):
            if "main" in other.parts and other.parts["main"].weight == link.sources[0]:
                shares[unit] = [Share(other, start, start + unit.rows)]
    return conversions(port, shares)
