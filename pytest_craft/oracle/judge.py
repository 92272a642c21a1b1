"""From one side's outcome to its faults. No faults means `agree`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from pytest_craft.catalog.expr import Expr
from pytest_craft.catalog.schema import Convention, Operator
from pytest_craft.errors import RunnerError
from pytest_craft.oracle import inputs, values
from pytest_craft.oracle.distribution import distribution_faults
from pytest_craft.oracle.gradients import Derivatives, gradient_faults
from pytest_craft.oracle.reference import NoReferenceError, Reference, Values, holds, quiet, widen
from pytest_craft.oracle.signature import dtype_faults, shape_faults
from pytest_craft.oracle.verdict import ORDINARY, Fault
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Target

_OUT_OF_MEMORY = re.compile(r"out of memory|OutOfMemory|ResourceExhausted|CUBLAS_STATUS_ALLOC_FAILED", re.IGNORECASE)


def is_unsupported(side: Target, message: str) -> bool:
    """Whether an exception is the framework's way to say that it has no kernel for a dtype, a rank or an option."""
    return any(re.search(pattern, message) for pattern in side.spec.unsupported)


def run_fault(op: Operator, case: Case, side: Target, outcome: Outcome) -> Fault | None:
    """The fault of a call that died or raised. Raises if the cause is the mapping, the mode or a lack of memory."""
    if outcome.problem == "mapping":
        raise op.error(f"the {side.framework} binding {outcome.error}", side.framework)
    if outcome.problem:
        raise RunnerError(f"{side.name} did not run as asked: {outcome.error}")
    if not outcome.error:
        return None
    if side.mode.device and _OUT_OF_MEMORY.search(outcome.error):
        raise RunnerError(f"{side.name} ran out of memory, which is not a finding. Use fewer workers. {outcome.error}")
    check = "value" if outcome.outputs is None and not outcome.died_backward else "gradient"
    detail = " ".join(outcome.error.split())
    symptom = "hang" if outcome.death == "timeout" else detail.partition(":")[0]
    verdict = outcome.death or ("unsupported" if is_unsupported(side, detail) else "error")
    return Fault(verdict, side, check, symptom, inputs.case_classes(case), detail)


class Judge:
    """Judges any side's outcome of one case against the reference.

    A thorough judge works in long double and mpmath from the start. It has the last word on a suspect.
    """

    def __init__(
        self, op: Operator, case: Case, compute: Expr | Callable[[Values], list[Array]], thorough: bool = False
    ) -> None:
        self.op, self.case, self.thorough = op, case, thorough
        self.reference = Reference(op, case, compute)
        self._agreed: object = None

    @cached_property
    def derivatives(self) -> Derivatives:
        return Derivatives(self.reference)

    def faults(self, side: Target, outcome: Outcome, cleared: bool = False) -> list[Fault]:
        """`cleared` outputs are known to be right. Raises NoReferenceError if the reference does not take the case."""
        stopped = run_fault(self.op, self.case, side, outcome)
        if outcome.outputs is None and not stopped:
            return [Fault("unsupported", side, detail="the case is not in the recording")]
        if self.case.outside:
            return [stopped] if stopped and outcome.death else list(self._outside(side, outcome))
        if stopped and outcome.outputs is None:
            undefined = next((each for each, _ in self._conventions(side) if each.reference is None), None)
            return [_noted(undefined, side) if undefined and stopped.verdict == "error" else stopped]
        with quiet:
            found = [] if cleared else self._outputs(side, outcome.outputs or ())
            if outcome.gradients is not None:
                found += self._gradients(side, outcome.gradients, found)
        found += [stopped] if stopped else []
        if self.op.bindings[side.framework].composed:
            return [_of_composition(each, self.op.dtype_of(self.case.args)) for each in found]
        return found

    def _outside(self, side: Target, outcome: Outcome) -> Iterator[Fault]:
        """A result is garbage when it has elements although the reference can give the call no meaning."""
        if not any(each.data.size for each in outcome.outputs or ()) or not isinstance(self.reference.compute, Expr):
            return
        try:
            if any(each.size for each in self.reference.outputs):
                return
        except NoReferenceError:
            pass
        for each in self.op.conventions:
            applies = each.reference is None and each.covers(side.is_a)
            if applies and each.check == "value" and holds(each.when, self.reference.values).any():
                yield _noted(each, side)
                return
        if not self.op.bindings[side.framework].composed:
            detail = f"{self.case.outside}, and the call returns a result instead of raising"
            yield Fault("defect", side, "shape", "accepted", frozenset(["outside"]), detail)

    def _conventions(self, side: Target) -> Iterator[tuple[Convention, Array]]:
        """Those that hold somewhere in this case, and where."""
        own = (each for each in self.op.conventions if each.check == "value" and each.covers(side.is_a))
        return ((each, mask) for each in own if (mask := holds(each.when, self.reference.values)).any())

    def _outputs(self, side: Target, outputs: Sequence[Tensor]) -> list[Fault]:
        # Sides often agree to the bit, and what was right for one is right for the other.
        key = self.op.bindings[side.framework].returns, [(e.dtype, e.shape, e.data.tobytes()) for e in outputs]
        if key == self._agreed:
            return []
        found = self._against(self.reference, side, outputs)
        self._agreed = self._agreed if found else key
        for convention, mask in self._conventions(side) if found else ():
            if all(each.verdict != "defect" for each in found):
                break
            theirs: list[Fault] = []
            if convention.reference:
                theirs = self._against(Reference(self.op, self.case, convention.reference), side, outputs)
            # Where the convention holds, its own reference is the one to meet.
            ours = [part for each in found if (part := _part(each, mask, inside=False))]
            theirs = [part for each in theirs if (part := _part(each, mask, inside=True))]
            if convention.reference:
                theirs = [part for each in theirs if (part := _also_in(each, found))]
            found = [*ours, *theirs, _noted(convention, side)]
        return found

    def _against(self, reference: Reference, side: Target, outputs: Sequence[Tensor]) -> list[Fault]:
        if found := list(shape_faults(self.case, side, outputs, reference.outputs)):
            return found
        found += dtype_faults(self.op, self.case, side, outputs, reference.outputs)
        try:
            observed = reference.observe([widen(each.data) for each in outputs], reference.values)
        except NoReferenceError as error:
            _ = reference.observed  # If the reference's own outputs fail too, the fault is the mapping's.
            return [*found, Fault("defect", side, "value", "property", inputs.case_classes(self.case), str(error))]
        if self.op.distribution:
            return [*found, *distribution_faults(reference, observed[0], outputs[0].dtype, side)]
        for number, got in enumerate(observed):
            dtype = self.precision(outputs[0 if self.op.observe else number].dtype)
            judged = reference
            comparison = values.compare(judged, number, got, dtype)
            # float64 is no better than the reference's own arithmetic, so a wider one decides.
            if comparison and got.dtype.kind in "fc" and (self.thorough or dtypes.real_part(dtype) == "float64"):
                judged = reference.at("mpmath" if self.thorough else "long")
                comparison = values.compare(judged, number, got, dtype)
            if comparison:
                found += values.faults(judged, number, comparison, dtype, side)
        return found

    def precision(self, output_dtype: str) -> str:
        """The coarser of the inputs' dtype and the output's: nothing finer can be asked of the result."""
        if self.op.accuracy == "exact" and dtypes.is_inexact(output_dtype):
            return output_dtype
        inexact = [each for each in (output_dtype, self.op.dtype_of(self.case.args)) if dtypes.is_inexact(each)]
        return max(inexact, key=lambda each: dtypes.limits(each).eps, default="float64")

    def _gradients(self, side: Target, gradients: Sequence[Tensor | None], forward: list[Fault]) -> list[Fault]:
        """Where the forward result is already wrong or follows a convention, its gradient says nothing new."""
        differing = [each for each in forward if each.verdict != "imprecise"]
        if not isinstance(self.reference.compute, Expr):
            return []
        found: list[Fault] = []
        for number, (name, gradient) in enumerate(zip(self.case.wrt, gradients, strict=True)):
            tensor = self.case.tensors[name]
            if gradient is None:
                found.append(Fault("unsupported", side, "gradient", detail=f"no gradient for {name}"))
            elif (gradient.shape, gradient.dtype) != (tensor.shape, tensor.dtype):
                detail = f"the gradient of {name} is {gradient.dtype} {list(gradient.shape)}, unlike {name} itself"
                found.append(Fault("defect", side, "gradient", "layout", detail=detail, output=number))
            elif not differing:
                found += gradient_faults(self.derivatives, number, gradient, side, self.thorough)
            elif self.op.elementwise and tensor.shape == self.reference.outputs[0].shape:
                taken = np.concatenate([each.positions for each in differing])
                for each in gradient_faults(self.derivatives, number, gradient, side, self.thorough):
                    if (rest := np.setdiff1d(each.positions, taken)).size:
                        found.append(replace(each, positions=rest))
        return found


def _noted(convention: Convention, side: Target) -> Fault:
    return Fault("convention", side, detail=convention.fact)


def _part(fault: Fault, mask: Array, inside: bool) -> Fault | None:
    """The part of a fault that lies inside, or outside, a condition's mask over the output."""
    if fault.verdict == "convention":
        return None if inside else fault
    try:
        covered = np.broadcast_to(mask, fault.observed.shape).reshape(-1) if fault.observed is not None else None
    except ValueError:
        covered = None
    if covered is None or not fault.positions.size:
        return fault if inside else None
    positions = fault.positions[covered[fault.positions] == inside]
    return replace(fault, positions=positions) if positions.size else None


def _also_in(fault: Fault, others: list[Fault]) -> Fault | None:
    """A side that follows the main reference where it documents something else is not wrong."""
    same = [each for each in others if each.verdict != "convention" and each.output == fault.output]
    if not fault.positions.size or any(not each.positions.size for each in same):
        return fault if same else None
    positions = np.intersect1d(fault.positions, np.concatenate([np.zeros(0, int), *(e.positions for e in same)]))
    return replace(fault, positions=positions) if positions.size else None


def _of_composition(fault: Fault, dtype: str) -> Fault:
    """A composed binding is ours: it may overflow or cancel by itself, and the framework is not blamed for that."""
    if fault.verdict not in ("defect", "error"):
        return fault
    if fault.input_class == ORDINARY and not (dtype in dtypes.HALVES and fault.positions.size):
        return replace(fault, verdict="disagree", detail=f"{fault.detail} (the binding is composed)".strip())
    return Fault(
        "convention", fault.side, detail="a composed binding may go wrong on extreme inputs or in half precision"
    )
