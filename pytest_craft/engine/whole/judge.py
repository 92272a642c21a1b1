"""Judging a compiled function. Where it differs from eager execution, the reference says which of them is right."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs.backward import largest_gap
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.programs.execute import Run
from pytest_craft.engine.programs.fused import error_of, tolerance
from pytest_craft.engine.suspect import Suspect
from pytest_craft.engine.whole.abilities import abilities
from pytest_craft.engine.whole.gradients import Slopes
from pytest_craft.engine.whole.reference import WholeReference, calling_of, labels
from pytest_craft.oracle import inputs
from pytest_craft.oracle.arithmetic.run import magnitude
from pytest_craft.oracle.judge import run_fault
from pytest_craft.oracle.reference import NoReferenceError, widen
from pytest_craft.oracle.values import SYMPTOMS, symptoms
from pytest_craft.oracle.verdict import Check, Fault
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Target

#: Why a program was not judged.
EAGER_DIFFERS = "eager execution differs from the reference too"
NO_ONE_RESULT = "the sides differ, and the program has no one right result"
NO_SLOPE = "the gradients differ, and differences of the reference do not tell which is right"
#: The detail of a fault of a program that eager execution does not run.
REFUSED = "Eager execution refuses a Python number that the dtype cannot hold. That or the exact result would be right."
#: Gradients that are this close between the sides need no judge, as a share of the largest element.
_CLOSE_GRADIENTS = 1e-4
#: So many of the elements in which two gradients differ most are asked of the reference.
_ELEMENTS = 3


def observed(case: Case, outcome: Outcome) -> list[Tensor]:
    """A side's value for each of the case's `labels`."""
    calling, results = calling_of(case), list(outcome.values[0])
    if len(results) == len(calling.returned) * len(calling.given):
        for name, tensor in case.tensors.items():
            results.append(outcome.changed.get(name, tensor))
    return results


def is_close(got: Tensor, other: Tensor) -> bool:
    if (got.dtype, got.shape) != (other.dtype, other.shape):
        return False
    if got.data.tobytes() == other.data.tobytes():
        return True
    if not dtypes.is_inexact(got.dtype):
        return False
    return bool((error_of(got, widen(other.data)) <= tolerance(widen(other.data), got.dtype)).all())


def first_fault(reference: WholeReference, side: Target, results: Sequence[Tensor]) -> Fault | None:
    """In what a side returned, or else in its inputs afterwards. Raises NoReferenceError."""
    case = reference.case
    fault = Fault("defect", side, inputs=inputs.case_classes(case))
    if len(results) != len(reference.results):
        return replace(fault, check="shape", symptom="shape", detail="it returns another number of results")
    for number, (got, right) in enumerate(zip(results, reference.results, strict=True)):
        check: Check = "mutation" if number >= len(results) - len(case.tensors) else "value"
        if got.shape != right.shape:
            detail = f"the shape is {list(got.shape)} where {list(right.shape)} is right"
            return replace(fault, check="shape", symptom="shape", detail=detail, output=number, expected=right.data)
        if got.dtype != right.dtype:
            detail = f"the dtype is {got.dtype} where {right.dtype} is right"
            return replace(fault, check="dtype", symptom="dtype", detail=detail, output=number, precision=right.dtype)
        if is_close(got, right):
            continue
        allowed = reference.allowed(number)
        positions = np.flatnonzero(error_of(got, right.data) > allowed)
        if positions.size:
            return _of_elements(replace(fault, check=check, output=number), positions, right.data, got, allowed)
    return None


def _of_elements(fault: Fault, positions: Array, right: Array, got: Tensor, allowed: Array) -> Fault:
    symptom = SYMPTOMS[symptoms(got.data, right).reshape(-1)[positions[0]]]
    arrays = {"positions": positions, "expected": right, "observed": widen(got.data), "allowed": allowed}
    return replace(fault, symptom=symptom, precision=dtypes.real_part(got.dtype), **arrays)  # type: ignore[arg-type]


class WholeJudge:
    """A program has at most one fault, and that is the compiler's. Those of eager kernels are their operators'."""

    def __init__(self, checked: Checked, operators: Mapping[str, Operator], run: Callable[[Case, Target], Run]) -> None:
        self.checked, self.case, self.operators, self.run = checked, checked.case, operators, run
        self.eager, self.compiled = sorted(checked.runs.values(), key=lambda each: each.side.compiles)
        self.side, self.last = self.compiled.side, self.case.program.nodes[-1]

    @cached_property
    def reference(self) -> WholeReference:
        return WholeReference(self.case, self.operators, self.side)

    def judge(self) -> None:
        try:
            fault = self._fault()
        except NoReferenceError:
            fault = Fault("unjudged", self.side, detail=NO_ONE_RESULT)
        if fault:
            self.checked.add(Suspect(fault, self.last))

    def _fault(self) -> Fault | None:
        eager, compiled = self.eager.outcome, self.compiled.outcome
        if not self.eager.finished:
            self.checked.rejection = " ".join(eager.error.split())
            return self._where_eager_refuses()
        if not self.compiled.finished:
            return self._stop()
        self.checked.gradient_gap = largest_gap(eager, compiled)
        theirs, ours = observed(self.case, eager), observed(self.case, compiled)
        if len(theirs) != len(ours) or not all(map(is_close, ours, theirs)):
            fault = first_fault(self.reference, self.side, ours)
            if fault and first_fault(self.reference, self.eager.side, theirs):
                return Fault("unjudged", self.side, detail=EAGER_DIFFERS)
            if fault:
                return fault
        if eager.gradients is None:
            return None
        if compiled.gradients is None:
            return self._stop()
        try:
            return self._gradients(eager.gradients, compiled.gradients)
        except NoReferenceError:
            return Fault("unjudged", self.side, "gradient", detail=NO_SLOPE)

    def _stop(self) -> Fault | None:
        outcome = self.compiled.outcome
        if outcome.problem == "mapping":  # Eager execution has taken the same source.
            outcome = replace(outcome, problem="", error=f"TypeError: the function {outcome.error}")
        fault = run_fault(self.operators[self.last.operator], self.case, self.side, outcome)
        if fault is None or fault.verdict != "error":
            return fault
        if not abilities(self.side).takes_all:
            return replace(fault, verdict="unsupported")
        if self.reference.calls[0].wide:
            return replace(fault, verdict="unsupported", detail="it refuses a number that the dtype cannot hold")
        return fault

    def _where_eager_refuses(self) -> Fault | None:
        """Only if the cause is a number outside the dtype: with that moved to the dtype's end, eager must be right."""
        if not self.compiled.finished or self.eager.outcome.death:
            return None
        first = self.reference.calls[0]
        if not first.wide or first.overflows:
            return None
        fault = first_fault(self.reference, self.side, observed(self.case, self.compiled.outcome))
        if fault is None:
            return None
        twin = _narrowed(self.case, first.wide)
        run = self.run(twin, self.eager.side)
        if not run.finished:
            return None
        if first_fault(WholeReference(twin, self.operators, run.side), run.side, observed(twin, run.outcome)):
            return None
        return replace(fault, detail=REFUSED)

    def _gradients(self, theirs: Sequence[Tensor | None], ours: Sequence[Tensor | None]) -> Fault | None:
        open_question = None
        for number, name in enumerate(self.case.wrt):
            tensor = self.case.tensors[name]
            zeros = Tensor(tensor.dtype, np.zeros_like(tensor.data))
            eager, got = _shaped(theirs[number] or zeros, tensor), _shaped(ours[number] or zeros, tensor)
            fault = Fault("defect", self.side, "gradient", inputs=inputs.case_classes(self.case), output=number)
            if (eager.dtype, eager.shape) != (tensor.dtype, tensor.shape):
                raise NoReferenceError("the eager gradient does not fit its tensor")
            if (got.dtype, got.shape) != (tensor.dtype, tensor.shape):
                detail = f"the gradient of {name} is {got.dtype} of {got.data.size} elements, unlike {name} itself"
                return replace(fault, symptom="layout", detail=detail)
            wrong = self._gradient(fault, eager, got)
            if wrong and wrong.verdict == "defect":
                return wrong
            open_question = open_question or wrong
        return open_question

    def _gradient(self, fault: Fault, eager: Tensor, got: Tensor) -> Fault | None:
        gaps, scale = error_of(got, widen(eager.data)).reshape(-1), float(magnitude(eager.data).max(initial=0))
        suspects = np.flatnonzero(gaps > _CLOSE_GRADIENTS * scale)
        if not suspects.size:
            return None
        if self.reference.calls[0].without_gradient:
            raise NoReferenceError("a convention leaves the gradient open")
        slopes = Slopes(self.reference, self.case.wrt[fault.output], scale)
        right, allowed = np.full(got.data.size, np.nan, widen(got.data).dtype), np.zeros(got.data.size)
        wrong, is_open = [], False
        for position in suspects[np.argsort(-gaps[suspects], kind="stable")][:_ELEMENTS]:
            slope, allowed[position] = slopes.at(int(position))
            right[position] = slope if right.dtype.kind == "c" else slope.real
            if abs(got.data.flat[position] - slope) <= allowed[position]:
                continue
            # Near the edge of a budget, which side falls outside it is chance.
            if abs(eager.data.flat[position] - slope) <= allowed[position] / 2:
                wrong.append(position)
            else:
                is_open = True
        if wrong:
            return _of_elements(fault, np.array(wrong), right.reshape(got.shape), got, allowed.reshape(got.shape))
        return Fault("unjudged", self.side, "gradient", detail=NO_SLOPE) if is_open else None


def _shaped(gradient: Tensor, tensor: Tensor) -> Tensor:
    """A program's gradients come back as vectors."""
    if gradient.data.size != tensor.data.size:
        return gradient
    return Tensor(gradient.dtype, gradient.data.reshape(tensor.shape))


def _narrowed(case: Case, wide: Mapping[tuple[str, str], str]) -> Case:
    nodes = []
    for node in case.program.nodes:
        options = dict(node.options)
        for param, number in node.options.items():
            if (node.output, param) in wide:
                low, high = _ends(wide[node.output, param])
                options[param] = min(max(number, low), high)
        nodes.append(replace(node, options=options))
    return replace(case, program=replace(case.program, nodes=tuple(nodes)), wrt=())


def _ends(dtype: str) -> tuple[float, float]:
    if dtypes.is_inexact(dtype):
        return -dtypes.limits(dtype).max, dtypes.limits(dtype).max
    return int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)


def label_of(case: Case, fault: Fault) -> str:
    """What the fault is in, for a person."""
    if fault.check == "gradient":
        return f"gradient of {case.wrt[fault.output]}"
    name, call = labels(case)[fault.output]
    words = f"{name} afterwards" if fault.check == "mutation" else name
    if len(calling_of(case).given) > 1:
        words += f", in call {call + 1}"
    return words
