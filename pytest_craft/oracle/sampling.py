"""Judging a sample of a large output. A sample can only clear a call: one that it does not is judged whole."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.oracle.judge import Judge
from pytest_craft.oracle.reference import NoReferenceError, Reference
from pytest_craft.oracle.verdict import LISTED, Fault
from pytest_craft.program.case import Case
from pytest_craft.program.sample import Sample, sample_positions
from pytest_craft.program.tensor import Array
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Target

#: Out of order and with gaps, so that an axis which is scanned, sorted or windowed does not pass for independent.
_PROBED = np.array([7, 0, 12, 5, 3])


def sampled(case: Case, sample: Sample) -> Case:
    return case.with_args(sample.of_inputs(case.tensors, sample_positions(sample.length(case.tensors))))


def sample_faults(op: Operator, case: Case, side: Target, outcome: Outcome) -> list[Fault] | None:
    """What passes and is listed, if the case's sample is right. None if the whole must be judged."""
    if case.sample is None or op.reference is None or outcome.outputs is None:
        return None
    outputs = case.sample.of_outputs(outcome.outputs, case.sample.length(case.tensors))
    if outputs is None or outcome.changed:
        return None
    faults = Judge(op, sampled(case, case.sample), op.reference).faults(side, replace(outcome, outputs=outputs))
    if any(fault.verdict not in LISTED for fault in faults):
        return None
    # The note of an imprecise result would quote a position in the sample.
    return [fault for fault in faults if fault.verdict != "imprecise"]


def independent_axis(op: Operator, case: Case, length: int) -> Sample | None:
    """One of a small case's axes of this length, found by trying the reference on a few of its slices."""
    whole = _outputs(op, case)
    if not whole or op.observe:
        return None
    for inputs in _choices_of_axes(case, length):
        parts = _outputs(op, case.with_args(Sample(inputs).of_inputs(case.tensors, _PROBED)))
        axes = [_sliced_axis(output, part) for output, part in zip(whole, parts, strict=False)]
        found = tuple(axis for axis in axes if axis is not None)
        if len(found) == len(whole):
            return Sample(inputs, found)
    return None


def _outputs(op: Operator, case: Case) -> list[Array]:
    assert op.reference is not None
    try:
        return Reference(op, case, op.reference).outputs
    except NoReferenceError:
        return []


def _choices_of_axes(case: Case, length: int) -> Iterator[tuple[tuple[str, int], ...]]:
    """Each way to take at most one axis of this length from every tensor."""
    choices = []
    for name, tensor in case.tensors.items():
        axes = [(name, axis) for axis, size in enumerate(tensor.shape) if size == length]
        choices.append([*axes, None])
    for choice in itertools.product(*choices):
        if any(choice):
            yield tuple(filter(None, choice))


def _sliced_axis(whole: Array, part: Array) -> int | None:
    for axis, size in enumerate(whole.shape):
        if size > _PROBED.max():
            taken = whole.take(_PROBED, axis)
            if taken.shape == part.shape and np.allclose(taken, part, 1e-9, 0, equal_nan=True):
                return axis
    return None
