"""Weights in one layout for all frameworks, which is PyTorch's, so that one model's can be put into another."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from pytest_craft.program.tensor import Array
from pytest_craft.sources.ports.layouts import Link
from pytest_craft.sources.ports.pairs import family
from pytest_craft.sources.ports.side import Side, Weight

#: The end of a weight's name, for each role beside a unit's main weight.
_ROLES = {"mean": r"(running_|moving_|_)mean", "variance": r"(running_|moving_|_)var(iance)?", "bias": "bias|beta"}
_MAIN = "weight|kernel|gamma|scale|embeddings|embedding_table"
_LINEAR = re.compile("Linear|Dense")
#: Those of an LSTM and those of a GRU, each in order.
_GATES = "ifgorzn"
_CELL_LAYER = re.compile(rf"(.*\.|)(?:dense_)?([ih])([{_GATES}]?)_?\.")


class Part(NamedTuple):
    weight: str
    #: Where each element of the common layout lies in the weight.
    places: Array


@dataclass(eq=False)
class Unit:
    """A matrix, a filter or a scale, with the bias and the statistics of its output channels, which are its rows."""

    owner: str
    name: str
    #: By role: `main`, or one of `_ROLES`.
    parts: dict[str, Part] = field(default_factory=dict)

    @property
    def shape(self) -> tuple[int, ...]:
        return next(iter(self.parts.values())).places.shape

    @property
    def rows(self) -> int:
        return self.shape[0]

    def is_like(self, other: Unit) -> bool:
        """Whether a row of one can be a row of the other."""
        has_statistics = ("mean" in self.parts) == ("mean" in other.parts)
        return has_statistics and _row_shape(self.shape) == _row_shape(other.shape)


class Share(NamedTuple):
    """Some rows of a unit of the source."""

    unit: Unit
    start: int
    stop: int


def _row_shape(shape: tuple[int, ...]) -> list[int]:
    return [size for size in shape[1:] if size != 1]


def role_of(side: Side, name: str) -> tuple[str, str]:
    """A weight's role, and what is left of its name to tell its unit by."""
    head, _, short = name.rpartition(".")
    if short in ("mean", "var") and family(side.kinds[side.weights[name].owners[0]]) == "batch norm":
        short = f"running_{short}"  # Elsewhere a `mean` is a constant of the model's.
    for role, pattern in (*_ROLES.items(), ("main", _MAIN)):
        match = re.fullmatch(rf"(.*?)_?(?:{pattern})(_.*)?", short)
        if match:
            return role, f"{head}.{match[1]}{match[match.re.groups] or ''}"
    return "main", name


def _places(side: Side, path: str, weight: Weight, role: str) -> Array:
    shape, kind, settings = weight.value.data.shape, side.kinds[path], side.settings[path]
    places = np.arange(weight.value.data.size, dtype=np.int32).reshape(shape or (1,))
    if role != "main":
        return places.reshape(-1)
    if not side.conventions.kernel_outputs_last or "kernel" not in weight.name.rpartition(".")[2]:
        # `transformers` has a linear layer that it calls Conv1D.
        if len(shape) == 2 and (kind == "Conv1D" or (side.conventions.linear_outputs_last and _LINEAR.search(kind))):
            return places.T
        return places
    if "Depthwise" in kind or "depthwise" in weight.name.rpartition(".")[2]:
        places = places.reshape(*shape[:-2], 1, -1)
    elif "Conv" not in kind:
        return places.reshape(math.prod(shape[: settings.get("input_axes", 1)]), -1).T
    elif settings.get("transpose_kernel") is False:
        # Such a transposed convolution slides its kernel over the spread input as an ordinary one does.
        places = np.flip(places, tuple(range(len(shape) - 2))).swapaxes(-1, -2)
    return places.transpose(-1, -2, *range(len(shape) - 2))


def units_of(side: Side, path: str) -> list[Unit]:
    """Those of one module, in its own order."""
    units: dict[str, Unit] = {}
    for weight in side.weights_of(path):
        role, stem = role_of(side, weight.name)
        is_buffer = role == "main" and stem == weight.name and not weight.is_trained
        if not weight.value.is_float or not weight.value.data.size or is_buffer:
            continue  # A model computes its own tables and masks.
        if stem.endswith(".") and role == "bias" and f"{stem}pointwise" in units:
            stem += "pointwise"
        unit = units.setdefault(stem, Unit(path, stem))
        unit.parts[role] = Part(weight.name, _places(side, path, weight, role))
    found = []
    for unit in units.values():
        unit.parts = dict(sorted(unit.parts.items(), key=_main_first))
        if "main" in unit.parts or "mean" in unit.parts or side.weights[unit.parts["bias"].weight].is_trained:
            found.append(unit)
    for stem, unit in units.items():
        if side.conventions.one_recurrent_bias and f"{stem}recurrent" in units:
            _share_bias(unit, units[f"{stem}recurrent"], side.role == "port")
    if side.conventions.layers_in_cells and family(side.kinds[path]) == "recurrent":
        return _as_cells(found, side.role == "port")
    return found


def _as_cells(units: list[Unit], is_written: bool) -> list[Unit]:
    """In PyTorch's order. Where one layer of a pair has no bias, the other's stands for both."""
    places: dict[tuple[bool, str, bool, int], Unit] = {}
    for unit in units:
        match = _CELL_LAYER.fullmatch(unit.name)
        if not match:
            return units
        cell, operand, letter = match.groups()
        places["backward" in cell, cell, operand == "h", _GATES.index(letter)] = unit
    for (is_backward, cell, is_hidden, gate), unit in places.items():
        other = places.get((is_backward, cell, not is_hidden, gate))
        if is_written and other and "bias" in other.parts:
            unit.parts.setdefault("bias", other.parts["bias"])
    return [places[key] for key in sorted(places)]


def _main_first(item: tuple[str, Part]) -> bool:
    return item[0] != "main"


def _share_bias(inputs: Unit, hidden: Unit, is_written: bool) -> None:
    """Keras has one bias for both matrices of a recurrent layer, and its GRU has the first two gates swapped."""
    bias = inputs.parts.get("bias")
    if bias and bias.places.size == 2 * inputs.rows:
        inputs.parts["bias"] = Part(bias.weight, bias.places[: inputs.rows])
        hidden.parts["bias"] = Part(bias.weight, bias.places[inputs.rows :])
    elif bias and is_written:
        hidden.parts["bias"] = bias
    if hidden.rows == 3 * hidden.shape[1]:
        for unit in (inputs, hidden):
            for role, part in unit.parts.items():
                update, reset, new = np.split(part.places, 3)
                unit.parts[role] = Part(part.weight, np.concatenate([reset, update, new]))


class Move(NamedTuple):
    source: str
    #: Flat places in the source's weight, and in the port's.
    taken: Array
    put: Array


def _moved(moves: Sequence[Move], sources: Sequence[str], shape: tuple[int, ...], arrays: Sequence[Array]) -> Array:
    result = np.zeros(shape, np.result_type(*arrays))
    for move in moves:
        result.reshape(-1)[move.put] += arrays[sources.index(move.source)].reshape(-1)[move.taken]
    return result


def conversions(port: Side, shares: Mapping[Unit, Sequence[Share]]) -> dict[str, Link]:
    """For each weight of these units of the port, how to make it of the source's. One with no source is left out."""
    moves: dict[str, list[Move]] = {}
    for unit, taken in shares.items():
        for role, part in unit.parts.items():
            row = 0
            for other, start, stop in taken:
                theirs, put = other.parts.get(role), part.places[row : row + stop - start]
                if role != "main" and len(taken) == 1 and theirs and theirs.places.size == part.places.size:
                    start, stop, put = 0, theirs.places.size, part.places  # A transposed convolution's are columns.
                if theirs and theirs.places[start:stop].size == put.size:
                    move = Move(theirs.weight, theirs.places[start:stop].reshape(-1), put.reshape(-1))
                    moves.setdefault(part.weight, []).append(move)
                row += stop - start
    links = {}
    for name, made in moves.items():
        data = port.weights[name].value.data
        sources = tuple(dict.fromkeys(each.source for each in made))
        is_sum = sum(each.put.size for each in made) > data.size
        links[name] = Link(sources, partial(_moved, made, sources, data.shape), is_sum=is_sum)
    return links


def turned(unit: Unit) -> Unit | None:
    """The unit if its matrix were laid out the other way round."""
    main = unit.parts.get("main")
    if main is None or main.places.ndim != 2:
        return None
    return Unit(unit.owner, unit.name, unit.parts | {"main": Part(main.weight, main.places.T)})


def in_order(ours: Sequence[Unit], theirs: Sequence[Unit]) -> dict[Unit, list[Share]]:
    """The units of two modules that are known to be counterparts, row after row. Empty if they do not fit so."""
    if len(ours) != len(theirs):
        if sum(each.rows for each in ours) != sum(each.rows for each in theirs):
            return {}
        if not all(each.is_like(ours[0]) for each in (*ours, *theirs)):
            return {}
        return spread(ours, theirs)
    shares = {}
    for unit, other in zip(ours, theirs, strict=True):
        for each in (unit, turned(unit)):
            if each and each.rows == other.rows and each.is_like(other):
                shares[each] = [Share(other, 0, other.rows)]
                break
    return shares


def spread(ours: Sequence[Unit], theirs: Sequence[Unit]) -> dict[Unit, list[Share]]:
    """The rows of `theirs`, dealt out to `ours`, which have as many."""
    shares: dict[Unit, list[Share]] = {}
    waiting = [Share(each, 0, each.rows) for each in theirs]
    for unit in ours:
        needed, shares[unit] = unit.rows, []
        while needed:
            other, start, stop = waiting.pop(0)
            count = min(needed, stop - start)
            shares[unit].append(Share(other, start, start + count))
            if start + count < stop:
                waiting.insert(0, Share(other, start + count, stop))
            needed -= count
    return shares
