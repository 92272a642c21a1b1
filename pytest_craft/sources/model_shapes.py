"""The shapes and options with which the shipped traces of real models call each operator."""

from __future__ import annotations

from collections import defaultdict
from functools import cache
from typing import Any

from pytest_craft.catalog.loader import BUILTIN
from pytest_craft.program import codec
from pytest_craft.sources.subgraphs import corpus
from pytest_craft.strategies.layout import Slot

#: The elements of a call's inputs and outputs together, and its arguments with a Slot for each tensor.
Recorded = tuple[int, dict[str, Any]]


def recorded_calls(operator: str) -> list[Recorded]:
    """The distinct ones, largest first."""
    return sorted(_by_operator().get(operator, {}).values(), key=lambda call: -call[0])


@cache
def _by_operator() -> dict[str, dict[str, Recorded]]:
    found: dict[str, dict[str, Recorded]] = defaultdict(dict)
    for model in corpus.load(BUILTIN).models:
        slots = [Slot(dtype, shape) for dtype, shape, *_ in model.values]
        for operator, inputs, options, outputs, _ in model.calls:
            args = {name: slots[number] for name, number in inputs.items()} | codec.decode_args(options)
            elements = sum(slots[number].size for number in (*inputs.values(), *outputs))
            found[operator][repr(args)] = elements, args
    return found
