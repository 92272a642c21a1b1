"""A second opinion that uses no reference: a framework's own plain call in the widest dtype, and differences of it.

It serves the findings that only show in some way of calling, in a higher derivative, at a size past mpmath's reach, or
in a call that has no exact formula here.
"""

import math
from dataclasses import replace

import numpy as np

from pytest_craft.engine.known import load_known
from pytest_craft.oracle.reference import Reference, widen
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import complex_cotangent, cotangent
from pytest_craft.program.usage import PLAIN, Usage
from pytest_craft.runner.outcome import make_job
from pytest_craft.runner.target import parse_target
from pytest_craft.runner.usage import directions

STEP = 1e-4
WIDEST = {"float": "float64", "complex": "complex128"}


def high_defects():
    """Those of whole programs have their own audit, in tests/programs."""
    of_calls = [each for each in load_known(["builtin"]) if "calling" not in (each.program or ())]
    return [each for each in of_calls if each.severity == "high" and each.verdict in ("defect", "disagree")]


def needs_a_witness(entry):
    lacks_a_formula = entry.operator == "conv3d" or entry.example.get("mode") == "bicubic"
    return bool(entry.through) or "/sizes.yaml:" in entry.place or lacks_a_formula


def run(op, case, target, pool):
    side = parse_target(target)
    return pool[side].run([make_job(case, op, side)])[0]


class Witness:
    def __init__(self, op, case, target, pool):
        self.op, self.case, self.pool = op, case, pool
        self.target = "pt" if "pt" in op.bindings else target
        tensors = {}
        for name, tensor in case.tensors.items():
            dtype = WIDEST.get(dtypes.kind(tensor.dtype), tensor.dtype)
            if case.usage.mixed and name in op.alike:
                common = np.result_type(np.int64, *(widen(case.tensors[each].data).dtype for each in op.alike))
                dtype = common.name
            tensors[name] = dtypes.make(tensor.data, dtype)
        self.plain = replace(case.used(PLAIN).with_args(tensors), wrt=())

    def moved(self, changes, wrt=()):
        tensors = {
            name: replace(each, data=np.asarray(each.data + changes.get(name, 0)))
            for name, each in self.plain.tensors.items()
        }
        usage = Usage(cotangent="expanded") if wrt and self.case.usage.cotangent == "expanded" else PLAIN
        outcome = run(self.op, replace(self.plain.with_args(tensors), wrt=wrt).used(usage), self.target, self.pool)
        assert not outcome.error, outcome.error
        return arrays(outcome.gradients if wrt else outcome.outputs)

    def right(self, check):
        mode = self.case.usage.derivative
        if check in ("value", "shape"):
            return self.moved({})
        if not mode:
            return self.moved({}, self.case.wrt)
        if mode == "complex":
            return [self.complex_gradient(name) for name in self.case.wrt]
        wrt = self.case.wrt if mode.endswith("reverse") else ()
        line = dict(zip(self.case.wrt, directions(self.op, replace(self.plain, wrt=self.case.wrt)), strict=True))
        points = [self.moved({name: n * STEP * each.data for name, each in line.items()}, wrt) for n in (-1, 0, 1)]
        floating = [column for column in zip(*points, strict=True) if column[0].dtype.kind == "f"]
        if mode == "forward-forward":
            return [(left - 2 * centre + right) / STEP**2 for left, centre, right in floating]
        return [(right - left) / (2 * STEP) for left, _, right in floating]

    def complex_gradient(self, name):
        data = self.plain.tensors[name].data
        gradient = np.zeros_like(data)
        for index in np.ndindex(data.shape):
            for unit in (1, 1j)[: 1 + (data.dtype.kind == "c")]:
                step = np.zeros_like(data)
                step[index] = unit * STEP
                gradient[index] += (
                    unit * (loss(self.moved({name: step})) - loss(self.moved({name: -step}))) / (2 * STEP)
                )
        return gradient


def arrays(tensors):
    return [np.zeros(()) if each is None else widen(each.data) for each in tensors]


def loss(outputs):
    total = 0
    for output in outputs:
        weights = complex_cotangent if output.dtype.kind == "c" else cotangent
        total += (np.conj(weights(output.shape)) * output).real.sum() * (output.dtype.kind in "fc")
    return total


def relative_error(op, case, check, outcome, right):
    """The largest error of what the check is about, as a share of the largest right number."""
    got = arrays(
        {"value": outcome.outputs, "shape": outcome.outputs, "gradient": outcome.gradients}.get(
            check, outcome.derivatives
        )
    )
    if check == "shape":
        return math.inf if [each.shape for each in got] != [each.shape for each in right] else 0
    if check == "value" and op.observe:
        observer = Reference(op, case, op.reference)
        got, right = observer.observe(got, observer.values), observer.observe(right, observer.values)
    scale = max(np.abs(each.astype(complex)).max(initial=0) for each in right)
    errors = [
        np.nan_to_num(np.abs(a.astype(complex) - b), nan=math.inf).max(initial=0)
        for a, b in zip(got, right, strict=True)
    ]
    return max(errors) / (scale or 1)
