"""Cases one step outside a declared constraint. An exception is the right answer to each."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.program.case import Case
from pytest_craft.strategies.layout import Slot, simplest
from pytest_craft.strategies.sampler import Sampler
from pytest_craft.strategies.validity import shape_violation

_LAYOUTS_PER_BOUND = 6


def outside_cases(op: Operator, dtype: str) -> list[Case]:
    sampler = Sampler(op, dtype, "outside")
    found = [*_bounds(sampler), *_tensors(sampler)]
    return list({case.digest: case for case in found}.values())


def _bounds(sampler: Sampler) -> Iterator[Case]:
    """Axes past the rank, and integers past a bound that depends on other parameters. Constant bounds are effort."""
    op = sampler.op
    declared = {name: param.integer for name, param in op.params.items() if param.integer} | op.sizes
    steps = [(name, end) for name, bounds in declared.items() for end in (0, 1) if bounds[end].names]
    steps += [(name, end) for name, param in op.params.items() if param.axis for end in (0, 1)]
    for name, end in steps:
        for attempt in range(_LAYOUTS_PER_BOUND if name in op.sizes else 1):
            wanted = sampler.shaped((2, 3))
            if not attempt:
                wanted |= dict.fromkeys(op.letters, 2)  # With sizes of 1, the step below a bound would be empty.
            inside = sampler.builder(wanted, None if attempt else simplest, sizes=(1, 3))
            if inside is None or name not in inside.limits:
                continue
            value = inside.limits[name][end] + (1 if end else -1)
            if name in op.sizes and value < 1:
                continue
            layout = sampler.layout(dict(inside), forced={name: value})
            if layout is None and name in op.params:  # Other constraints cannot even be evaluated with it.
                layout = inside.layout() | {name: value}
            if layout is not None and shape_violation(op, (case := sampler.case(layout)).args):
                yield replace(case, outside=f"{name} is {'above' if end else 'below'} its bound")


def _tensors(sampler: Sampler) -> Iterator[Case]:
    """An index one past the end, and a linked size that is one too large."""
    op = sampler.op
    layout = sampler.layout(sampler.shaped((2, 3)) | {name: (2, 3) for name in op.tensors if op.params[name].optional})
    for name, slot in (layout or {}).items():
        if layout is None or not isinstance(slot, Slot) or not slot.size:
            continue
        if slot.bound is not None:
            case = sampler.case(layout)
            data = case.tensors[name].data.copy()
            data.reshape(-1)[-1] = slot.bound
            case = case.with_args({name: replace(case.tensors[name], data=data)})
            yield replace(case, outside=f"{name} holds an index past the end")
        if slot.ndim:
            case = sampler.case(layout)
            data = case.tensors[name].data
            case = case.with_args({name: replace(case.tensors[name], data=np.concatenate([data, data[..., :1]], -1))})
            if shape_violation(op, case.args):
                yield replace(case, outside=f"the last axis of {name} is one too long")
