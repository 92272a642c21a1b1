"""Judging the last outputs of a program whose other values a compiler keeps to itself."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs import evaluate
from pytest_craft.engine.programs.execute import Run
from pytest_craft.engine.suspect import Suspect
from pytest_craft.oracle import budget, inputs
from pytest_craft.oracle.arithmetic.run import magnitude
from pytest_craft.oracle.reference import NoReferenceError, Reference, widen
from pytest_craft.oracle.values import SYMPTOMS, symptoms
from pytest_craft.oracle.verdict import Check, Fault
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor

#: Runs of the reference with every value moved by what a kernel may round. A result may lie SPREAD times as far out.
NOISY_RUNS, SPREAD = 8, 4
#: How many `eps` a whole call may lose: in full precision, and in half.
ROUNDINGS = (16, 2)


def tolerance(right: Array, dtype: str) -> Array:
    """The part of a budget that needs no measuring, for a result whose elements all share their inputs."""
    size = magnitude(right)
    chosen = budget.constants(dtype)
    relative = chosen.c * chosen.margin * dtypes.limits(dtype).eps
    return np.asarray(relative * (size + size.sum() / max(size.size, 1)) + budget.least_error(dtype))


def is_close(run: Run, other: Run) -> bool:
    """Whether the run's outputs are the other's, but for a few roundings."""
    for name, outputs in run.outputs.items():
        theirs = other.outputs.get(name, ())
        if len(outputs) != len(theirs):
            return False
        for got, right in zip(outputs, theirs, strict=True):
            if (got.dtype, got.shape) != (right.dtype, right.shape):
                return False
            if not dtypes.is_inexact(got.dtype):
                if (got.data != right.data).any():
                    return False
            elif (error_of(got, widen(right.data)) > tolerance(right.data, got.dtype)).any():
                return False
    return True


def error_of(got: Tensor, expected: Array) -> Array:
    if dtypes.is_inexact(got.dtype):
        return budget.distance(widen(got.data), expected, got.dtype)
    return np.asarray(np.abs(got.data.astype(np.longdouble) - expected))


def is_as_accurate(case: Case, operators: Mapping[str, Operator], run: Run, other: Run) -> bool:
    """Whether the run's outputs are about as near the reference as the other's, each of whose nodes was right.

    Most programs that round differently when they are fused pass this, which saves compiling them again.
    """
    try:
        centre = _chain(case, operators, other, None)
    except (NoReferenceError, ValueError):
        return False
    for node in case.program.nodes:
        for name, got in evaluate.named(node, run.outputs.get(node.output, ())).items():
            theirs = other.values.get(name)
            if theirs is None or (got.dtype, got.shape) != (theirs.dtype, theirs.shape):
                return False
            right = centre[name].data
            if not dtypes.is_inexact(got.dtype) or right.shape != got.shape:
                if not np.array_equal(got.data, theirs.data):
                    return False
                continue
            error = error_of(theirs, right)
            allowed = tolerance(right, got.dtype) + SPREAD * np.maximum(error, np.median(error) if error.size else 0)
            if not np.isfinite(allowed).all() or (error_of(got, right) > allowed).any():
                return False
    return True


def _chain(case: Case, operators: Mapping[str, Operator], like: Run, seed: int | None) -> evaluate.Values:
    """The program in float64, with the dtypes of the run `like`. With a seed, each computed value is moved a little."""
    values, rng = dict(case.tensors), np.random.default_rng(seed)

    def moved(tensor: Tensor) -> Tensor:
        if seed is None or not dtypes.is_inexact(tensor.dtype):
            return tensor
        data, limits = widen(tensor.data), dtypes.limits(tensor.dtype)
        size = magnitude(data)
        step = ROUNDINGS[tensor.dtype in dtypes.HALVES] * limits.eps * (size + limits.tiny / limits.eps * (size > 0))
        if seed > 1:
            data = data + step * rng.uniform(-1, 1, data.shape)
        else:
            data = data + step * (2 * seed - 1)  # All the way down, and all the way up.
        return Tensor(tensor.dtype, np.where(size > limits.max, data * np.inf, data))

    for node in case.program.nodes:
        op, call = operators[node.operator], evaluate.call_of(node, values)
        if op.reference is None or op.distribution or (op.observe and seed is not None):
            raise NoReferenceError(f"{op.name} has more than one right answer")
        outputs = Reference(op, call.with_args({n: moved(t) for n, t in call.tensors.items()}), op.reference).outputs
        made = []
        for model, data in zip(like.outputs[node.output], outputs, strict=True):
            if not dtypes.is_inexact(model.dtype):
                data = data.astype(model.dtype)
            made.append(moved(Tensor(model.dtype, data)))
        values |= evaluate.named(node, made)
    return values


def reads_computed_half(case: Case, suspect: Suspect) -> bool:
    """A compiler may hand a half-precision value on unrounded, so what it shows is not what the next node received."""
    if suspect.call is None or not suspect.fault.positions.size:
        return False
    for param, tensor in suspect.call.tensors.items():
        if tensor.dtype in dtypes.HALVES and suspect.node.inputs[param] not in case.tensors:
            return True
    return False


def fused_faults(
    case: Case, operators: Mapping[str, Operator], fused: Run, exposed: Run, is_right: bool
) -> Iterator[Suspect]:
    """`exposed` is the same side with every node's outputs asked for. If all were right, its error is allowed too."""
    try:
        centre = _chain(case, operators, exposed, None)
        noisy = [_chain(case, operators, exposed, seed) for seed in range(NOISY_RUNS)]
    except (NoReferenceError, ValueError):
        return
    classes = inputs.case_classes(case)
    for node in case.program.nodes:
        for number, (name, got) in enumerate(evaluate.named(node, fused.outputs.get(node.output, ())).items()):
            right, seen = centre[name].data, exposed.values[name]
            if (got.dtype, got.shape) != (seen.dtype, seen.shape):
                check: Check = "dtype" if got.shape == seen.shape else "shape"
                detail = f"it is {got.dtype} {list(got.shape)} where {seen.dtype} {list(seen.shape)} is right"
                yield Suspect(Fault("defect", fused.side, check, check, classes, detail, number), node)
                continue
            others = [each[name] for each in noisy if each[name].shape == got.shape]
            if is_right:
                others.append(seen)
            spread = np.max([error_of(each, right) for each in others], axis=0, initial=0)
            allowed = SPREAD * spread
            if dtypes.is_inexact(got.dtype):
                # Few runs can all miss one element, but hardly all of its neighbours.
                allowed += tolerance(right, got.dtype) + magnitude(spread).max(initial=0)
            positions = np.flatnonzero((error_of(got, right) > allowed) & np.isfinite(right))
            if positions.size:
                symptom = SYMPTOMS[symptoms(got.data, right).reshape(-1)[positions[0]]]
                detail = "only while the compiler is free to fuse the calls" if is_right else ""
                arrays = positions, right, widen(got.data), allowed
                yield Suspect(Fault("defect", fused.side, "value", symptom, classes, detail, number, *arrays), node)
