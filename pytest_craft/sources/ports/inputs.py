"""The source's example inputs, in the port's layouts."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import numpy as np

from pytest_craft.errors import UsageError
from pytest_craft.program import dtypes
from pytest_craft.sources.ports.layouts import Layout, Link, ranked, transpositions, usual_layouts
from pytest_craft.sources.ports.run import Value
from pytest_craft.sources.ports.side import Side

#: Each way to lay the inputs out costs a run of the port.
_MAX_WAYS = 9


def input_key(number: int) -> str:
    return f"#0:in{number}"


def source_inputs(source: Side) -> dict[str, Value]:
    """An image of all zeros or all ones would hide most mistakes, so noise takes its place. A mask is kept."""
    values = {}
    for number, (_, value) in enumerate(source.inputs):
        if value.is_float and value.is_constant and value.data.size > 1 and number == 0:
            value = Value.of(dtypes.make(np.random.default_rng(0).normal(size=value.data.shape), value.dtype))
        values[input_key(number)] = value
    return values


def input_ways(source: Side, port: Side) -> list[dict[str, Link]]:
    """Each way to give the port the source's inputs, the likeliest first. Raises UsageError if they do not fit."""
    if len(source.inputs) != len(port.inputs):
        raise _unfit(source, port, "they differ in number")
    names = [name for name, _ in source.inputs]
    is_named = all(names) and sorted(names) == sorted(name for name, _ in port.inputs)
    choices = []
    for number, (name, ours) in enumerate(port.inputs):
        if is_named:
            number = names.index(name)
        theirs = source.inputs[number][1]
        options = _layouts(ours, theirs)
        if not options or not (ours.is_float or theirs.is_whole):
            raise _unfit(source, port, f"{ours.describe()} is not {theirs.describe()} in another layout")
        choices.append([Link((input_key(number),), each) for each in options])
    ways = []
    for links in itertools.islice(itertools.product(*choices), _MAX_WAYS):
        ways.append({input_key(number): link for number, link in enumerate(links)})
    return ways


def _layouts(ours: Value, theirs: Value) -> Sequence[Layout]:
    """Examples with the same numbers show the layout. Otherwise the shapes have to."""
    if ours.is_telling and ours.mark == theirs.mark:
        for gap, layout in ranked(ours.data, theirs.data)[:1]:
            if gap == 0:
                return [layout]
    shapes = theirs.data.shape, ours.data.shape
    if transpositions(*shapes) or np.squeeze(ours.data).shape == np.squeeze(theirs.data).shape:
        return usual_layouts(*shapes)[:3]
    return []


def _unfit(source: Side, port: Side, why: str) -> UsageError:
    lists = []
    for side in (source, port):
        lists.append(", ".join(f"{name} {value.describe()}".strip() for name, value in side.inputs) or "no tensor")
    return UsageError(
        f"the inputs of the port {port.spec} do not fit those of the source {source.spec}: {why}. "
        f"The source has {lists[0]}; the port has {lists[1]}. Give both examples of the same sizes"
    )
