"""From one side's outcome to its faults. No faults means `agree`."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from pytest_craft.catalog.expr import Expr
from pytest_craft.catalog.schema import Convention, Operator
from pytest_craft.errors import RunnerError
from pytest_craft.oracle import effects, excuses, gradients, inputs, values
from pytest_craft.oracle.budget import Comparison, coarsest
from pytest_craft.oracle.differences import Differences
from pytest_craft.oracle.distribution import distribution_faults
from pytest_craft.oracle.expectation import Expectation
from pytest_craft.oracle.reference import NoReferenceError, Precision, Reference, Values, holds, quiet, widen
from pytest_craft.oracle.signature import dtype_faults, shape_faults, tie_faults
from pytest_craft.oracle.verdict import LISTED, ORDINARY, Check, Fault
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.program.usage import DERIVATIVES
from pytest_craft.runner.job import HIGHER_DERIVATIVE
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Target

#: Why a result was not judged.
ILL_CONDITIONED = "rounding or overflow alone could give any result"
UNDEFINED = "the result is undefined"
EXTREME = "an input or an output is extreme"
NO_DERIVATIVE = "the reference has no derivative"
WRONG_VALUE = "the value is already wrong"
TOO_SLOW = "so large a call ran out of time or memory, which need not be a fault"
NOT_PLAIN = "the value or the gradient is already wrong, excused or not judged"
NOT_SMOOTH = "the function has a kink there, or rounding alone could give any result"

_FLUSHED = "It is documented that subnormal numbers may be read as zero."

#: Up to this many elements even a kernel that takes quadratic time ends within seconds.
_SURELY_QUICK = 1 << 13

#: How a backend refuses a call. A compiler may wrap the exception in its own; Dynamo says what it cannot capture.
_REFUSAL = re.compile(r"\bNotImplementedError\b|^Unsupported: ")
#: CUDA's libraries allocate for themselves, and then say only that they could not start or find an algorithm.
_OUT_OF_MEMORY = re.compile(
    r"out of memory|OutOfMemory|ResourceExhausted|MemoryAllocation"
    r"|\bCU[A-Z]+_\w*(ALLOC(ATION)?_FAILED|NOT_INITIALIZED)|failed to create cu\w+ handle"
    r"|Unable to find a valid cuDNN algorithm|DNN library (initialization failed|is not found)",
    re.IGNORECASE,
)


def is_unsupported(side: Target, message: str) -> bool:
    """Whether an exception is the framework's way to say that it has no kernel for a dtype, a rank or an option."""
    if side.hooks.given and _REFUSAL.search(message):
        return True
    return any(re.search(pattern, message) for pattern in (*side.spec.unsupported, *side.mode.unsupported))


def run_fault(op: Operator, case: Case, side: Target, outcome: Outcome) -> Fault | None:
    """The fault of a call that died or raised. Raises if the cause is the mapping, the mode or a lack of memory."""
    if outcome.problem == "mapping" and op.shipped and _lacks_own_package(side, outcome.error):
        return Fault("unsupported", side, detail=f"the binding {outcome.error}")
    if outcome.problem == "mapping":
        raise op.error(f"the {op.key_of(side)} binding {outcome.error}", op.key_of(side))
    if outcome.problem:
        raise RunnerError(f"{side.name} did not run as asked: {outcome.error}")
    if not outcome.error:
        return None
    if (side.mode.device or side.hooks.device) and _OUT_OF_MEMORY.search(outcome.error):
        raise RunnerError(f"{side.name} ran out of memory, which is not a finding. Use fewer workers. {outcome.error}")
    detail = " ".join(outcome.error.split())
    fault = Fault("error", side, "value", detail.partition(":")[0], inputs.case_classes(case), detail)
    if outcome.outputs is not None or outcome.died_backward:
        fault = replace(fault, check="gradient")
    if case.usage.derivative and (outcome.gradients is not None or outcome.step == HIGHER_DERIVATIVE):
        fault = replace(fault, check=DERIVATIVES[case.usage.derivative])
    is_spent = outcome.death == "timeout" or (outcome.death and fault.symptom == "memory")
    if is_spent and case.size > _SURELY_QUICK and not side.compiles:
        return replace(fault, verdict="unjudged", detail=TOO_SLOW)
    if outcome.death == "timeout":
        return replace(fault, verdict="timeout", symptom="hang")
    if outcome.death:
        return replace(fault, verdict="crash")
    if case.usage.may_be_refused and not (side.mode.compiles and case.usage.mixed):  # Eager calls took those.
        return replace(fault, verdict="unsupported", detail=f"it refuses some calls {_manner(case)}")
    if is_unsupported(side, detail) or (side.has_own_binding(op) and _REFUSAL.search(detail)):
        return replace(fault, verdict="unsupported")
    return fault


def _lacks_own_package(side: Target, message: str) -> bool:
    """A framework can be installed without the packages that hold its layers."""
    return any(message.endswith(f"No module named '{package}'") for package in side.spec.other_packages)


def _manner(case: Case) -> str:
    if case.usage.form:
        return "in place or with out="
    return "whose dtypes differ"


class Judge:
    """Judges any side's outcome of one case against the reference.

    A thorough judge works in long double and mpmath from the start. It has the last word on a suspect.
    """

    def __init__(
        self, op: Operator, case: Case, compute: Expr | Callable[[Values], list[Array]], thorough: bool = False
    ) -> None:
        self.op, self.case, self.thorough = op, case, thorough
        self.reference = Reference(op, case, compute)
        self.expectation = Expectation(self.reference, thorough)
        self._differences: dict[str, Differences] = {}

    def faults(self, side: Target, outcome: Outcome, cleared: bool = False) -> list[Fault]:
        """`cleared` outputs are known to be right. Raises NoReferenceError if the reference does not take the case."""
        stopped = run_fault(self.op, self.case, side, outcome)
        if outcome.outputs is None and not stopped:
            return [Fault("unsupported", side, detail="the case is not in the recording")]
        if self.case.outside and not (stopped and outcome.death):
            return list(self._outside(side, outcome))
        if stopped and (outcome.outputs is None or self.case.outside):
            return [self._excused_error(stopped)]
        outputs = outcome.outputs or ()
        if any(each.dtype not in dtypes.NAMES for each in outputs):
            return self._of_foreign_dtype(side, outputs)
        found: list[Fault] = []
        with quiet:
            if not cleared:
                found += self._without_conventions(side, outputs, self._outputs(side, outputs))
            if outcome.gradients is not None and self.case.usage.derivative != "complex":
                found += self._without_conventions(side, outputs, self.gradients(side, outcome, found))
            if outcome.gradients is not None and self.case.usage.derivative:
                found += self._derivatives(side, outcome, found)
        if side.spec.flushes_subnormals:
            found = self._with_flushing_excused(outputs, found)
        if stopped:
            found.append(stopped)
        found += effects.mutation_faults(self.case, side, outcome)
        found += effects.alias_faults(self.reference, side, outcome)
        if not self.op.binding(side).composed:
            return found
        unblamed: list[Fault] = []
        for fault in found:
            unblamed += _of_composition(fault, self.op.dtype_of(self.case.args))
        return unblamed

    def precision(self, *output_dtypes: str) -> str:
        """The coarsest of the inputs' dtype and the outputs': nothing finer can be asked of the result."""
        if self.op.accuracy == "exact" and len(output_dtypes) == 1 and dtypes.is_inexact(output_dtypes[0]):
            return output_dtypes[0]
        given = [self.op.dtype_of(self.case.args)]
        if self.case.usage.mixed and any(map(dtypes.is_inexact, output_dtypes)):
            given = []  # A narrow operand is widened before anything is computed.
        return coarsest(filter(dtypes.is_inexact, (*output_dtypes, *given)))

    def _of_foreign_dtype(self, side: Target, outputs: Sequence[Tensor]) -> list[Fault]:
        """No mapping can ask for a dtype such as float8, and there is no budget to judge its values by."""
        expected = self.reference.outputs
        found = list(shape_faults(self.case, side, outputs, expected))
        return found or list(dtype_faults(self.op, self.case, side, outputs, expected))

    def _outside(self, side: Target, outcome: Outcome) -> Iterator[Fault]:
        """A result is garbage when it has elements although the reference can give the call no meaning."""
        if not any(each.data.size for each in outcome.outputs or ()) or not isinstance(self.reference.compute, Expr):
            return
        try:
            if any(each.size for each in self.reference.outputs):
                return
        except NoReferenceError:
            pass
        convention = self._undefined(side) or self._followed_outside(side, outcome.outputs or ())
        if convention:
            yield _noted(convention, side)
        elif not self.op.binding(side).composed:
            detail = f"{self.case.outside}, and the call returns a result instead of raising"
            yield Fault("defect", side, "shape", "accepted", frozenset(["outside"]), detail)

    def _followed_outside(self, side: Target, outputs: Sequence[Tensor]) -> Convention | None:
        """The convention whose formula gives these outputs for a call that the reference does not take."""
        for convention, _ in self._conventions(side):
            if convention.check != "value" or convention.behaves_as is None:
                continue
            with quiet, contextlib.suppress(NoReferenceError):
                faults = Judge(self.op, self.case, convention.behaves_as)._outputs(side, outputs)
                if all(each.verdict in LISTED for each in faults):
                    return convention
        return None

    def _conventions(self, side: Target) -> Iterator[tuple[Convention, Array]]:
        """Those that hold somewhere in this case, and where."""
        for convention in self.op.conventions:
            if convention.covers(side.is_a):
                mask = holds(convention.when, self.reference.values)
                if mask.any():
                    yield convention, mask

    def _undefined(self, side: Target) -> Convention | None:
        for convention, _ in self._conventions(side):
            if convention.check == "value" and not convention.is_stated:
                return convention
        return None

    def _excused_error(self, fault: Fault) -> Fault:
        """Where nothing is defined, an exception is as good as any result."""
        if fault.verdict != "error":
            return fault
        undefined = self._undefined(fault.side)
        if undefined:
            return _noted(undefined, fault.side)
        if "huge" in fault.inputs and self.op.accuracy == "normwise" and self.expectation.overflows(self.precision()):
            return Fault("unjudged", fault.side, detail=ILL_CONDITIONED)
        return fault

    def _outputs(self, side: Target, outputs: Sequence[Tensor]) -> list[Fault]:
        reference = self.reference
        found = list(shape_faults(self.case, side, outputs, reference.outputs))
        if found:
            return found
        found += dtype_faults(self.op, self.case, side, outputs, reference.outputs)
        try:
            # A property of float64 results would overflow and round in float64 as they do.
            precision: Precision = "double"
            is_computed = self.op.observe and not self.op.distribution and self.op.accuracy != "exact"
            if is_computed and dtypes.real_part(self.precision()) == "float64":
                precision = "long"
            observed = reference.observe([widen(each.data, precision) for each in outputs], reference.values)
        except NoReferenceError as error:
            _ = reference.observed  # If the reference's own outputs fail too, the fault is the mapping's.
            return [*found, Fault("defect", side, "value", "property", inputs.case_classes(self.case), str(error))]
        if self.op.distribution:
            return [*found, *distribution_faults(reference, observed[0], outputs[0].dtype, side)]
        unjudged = 0
        for number, got in enumerate(observed):
            dtype = self.precision(outputs[0 if self.op.observe else number].dtype)
            comparison = self.expectation.compare(number, got, dtype)
            if comparison and self.case.usage.mixed and got.dtype.kind in "iu":
                comparison = _where_it_fits(comparison, reference.observed[number])
            if comparison:
                found += values.faults(reference, "value", number, comparison, dtype, side)
                unjudged += int(comparison.unjudged.sum())
        if not found and self.op.binding(side).ties == "first":
            found += tie_faults(self.case, side, outputs, reference.outputs)
        if 2 * unjudged > sum(each.size for each in observed):
            found.append(Fault("unjudged", side, detail=ILL_CONDITIONED))
        return found

    def gradients(self, side: Target, outcome: Outcome, forward: Sequence[Fault] = ()) -> list[Fault]:
        """Where the `forward` result is already wrong, its gradient says nothing new."""
        found: list[Fault] = []
        reasons: dict[str, int] = {}
        for number, (name, given) in enumerate(zip(self.case.wrt, outcome.gradients or (), strict=True)):
            tensor = self.case.tensors[name]
            gradient = given or Tensor(tensor.dtype, np.zeros_like(tensor.data))
            if (gradient.shape, gradient.dtype) != (tensor.shape, tensor.dtype):
                detail = f"the gradient of {name} is {gradient.dtype} {list(gradient.shape)}, unlike {name} itself"
                found.append(Fault("defect", side, "gradient", "layout", detail=detail, output=number))
                continue
            dtype = self.precision(tensor.dtype, *(each.dtype for each in outcome.outputs or ()))
            comparison, unjudged = self._compare_gradient(side, number, gradient, dtype, forward)
            for reason, mask in unjudged.items():
                reasons[reason] = reasons.get(reason, 0) + int(mask.sum())
            if WRONG_VALUE not in unjudged:
                found += gradients.position_faults(self.reference, number, gradient, side)
            if comparison is None:
                continue
            for fault in values.faults(self.reference, "gradient", number, comparison, dtype, side):
                if given is None and fault.verdict == "defect":
                    fault = replace(fault, symptom="missing", detail=f"there is no gradient for {name}")
                found.append(fault)
        if 2 * sum(reasons.values()) > sum(self.case.tensors[name].data.size for name in self.case.wrt):
            found.append(Fault("unjudged", side, "gradient", detail=max(reasons, key=reasons.__getitem__)))
        return found

    def _compare_gradient(
        self, side: Target, number: int, gradient: Tensor, dtype: str, forward: Sequence[Fault]
    ) -> tuple[Comparison | None, dict[str, Array]]:
        """The comparison, and for each reason the elements that it leaves unjudged."""
        everything = np.ones(gradient.shape, bool)
        kinds = {each.dtype.kind for each in self.reference.outputs}
        if "f" not in kinds or "c" in kinds:
            return None, {NO_DERIVATIVE: everything}
        unjudged = {EXTREME: gradients.extreme_elements(self.reference, self.case.wrt[number])}
        skipped = unjudged[EXTREME]
        wrong = [each for each in forward if each.verdict not in LISTED and each.check != "dtype"]
        if wrong:
            unjudged[WRONG_VALUE] = self._reached(wrong, gradient.shape) & ~skipped
            skipped = skipped | unjudged[WRONG_VALUE]
        if skipped.all():
            return None, unjudged
        if self.expectation.gradients(dtype, side) is None:
            return None, {NO_DERIVATIVE: everything}
        comparison = self.expectation.compare_gradient(number, widen(gradient.data), dtype, side, skipped)
        if comparison:
            unjudged[ILL_CONDITIONED] = comparison.unjudged
        return comparison, unjudged

    def _derivatives(self, side: Target, outcome: Outcome, lower: Sequence[Fault]) -> list[Fault]:
        """The derivative of the case's usage. It says something new only if those `lower` are plainly right."""
        mode, check = self.case.usage.derivative, DERIVATIVES[self.case.usage.derivative]
        results = outcome.gradients if mode == "complex" else outcome.derivatives
        if results is None:
            return []
        if any(each.verdict != "imprecise" for each in lower):
            return [Fault("unjudged", side, check, detail=NOT_PLAIN)]
        dtype = dtypes.real_part(self.precision(*(each.dtype for each in outcome.outputs or ())))
        differences = self._differences.setdefault(dtype, Differences(self.reference, dtype))
        found: list[Fault] = []
        unjudged, size = 0, 0
        try:
            if len(differences.expected) != len(results):
                raise NoReferenceError("it has other floating outputs")
            for number, (given, right) in enumerate(zip(results, differences.expected, strict=True)):
                got = np.zeros_like(right.value) if given is None else widen(given.data)
                if got.shape != right.value.shape:
                    detail = f"the derivative has the shape {list(got.shape)}, not {list(right.value.shape)}"
                    found.append(Fault("defect", side, check, "layout", detail=detail, output=number))
                    continue
                comparison = differences.compare(number, got)
                unjudged, size = unjudged + int(comparison.unjudged.sum()), size + got.size
                found += values.derivative_faults(self.case, check, number, comparison, dtype, side)
        except NoReferenceError:
            return [Fault("unjudged", side, check, detail=NO_DERIVATIVE)]
        if 2 * unjudged > size:
            found.append(Fault("unjudged", side, check, detail=NOT_SMOOTH))
        return self._without_conventions(side, outcome.outputs or (), found)

    def _reached(self, faults: Sequence[Fault], shape: tuple[int, ...]) -> Array:
        """The elements of an operand that go into wrong elements of the output."""
        wrong = np.zeros(self.reference.outputs[0].shape, bool)
        for fault in faults:
            if not self.op.elementwise or not fault.positions.size:
                return np.ones(shape, bool)
            wrong.reshape(-1)[fault.positions] = True
        return gradients.reaching(wrong, shape)

    def _without_conventions(self, side: Target, outputs: Sequence[Tensor], found: list[Fault]) -> list[Fault]:
        if all(each.verdict == "unjudged" for each in found):
            return found
        for convention, mask in self._conventions(side):
            remaining: list[Fault] = []
            for fault in found:
                rest = excuses.without(fault, self._covered(convention, mask, outputs, fault))
                if rest is not None and _defines(convention, mask, rest):
                    remaining.append(excuses.restated(convention, self.op, self.case, rest))
                elif rest is not None:
                    remaining.append(rest)
                if rest is not fault:
                    remaining.append(_noted(convention, side, fault.check))
                if rest is not fault and not convention.is_stated and _is_mostly_gone(fault, rest):
                    remaining.append(Fault("unjudged", side, fault.counted_as, detail=UNDEFINED))
            found = remaining
        return found

    def _covered(self, convention: Convention, mask: Array, outputs: Sequence[Tensor], fault: Fault) -> Array:
        """For each wrong element of a fault, whether the convention accounts for it."""
        is_gradient = fault.check in DERIVATIVES.values()
        if fault.verdict not in ("defect", "imprecise") or not excuses.is_about(convention, self.case, fault):
            return np.asarray(False)
        if fault.symptom == "layout" or (convention.check == "gradient" and not is_gradient):
            return np.asarray(False)
        if fault.check == "dtype" and convention.is_stated:
            return np.asarray(False)
        if fault.check == "shape" and convention.is_stated:
            return np.asarray(self._follows(convention, fault.side, outputs))
        # A mask over the outputs says nothing of the elements of a gradient, unless the operator is elementwise.
        by_element = self.op.elementwise or not is_gradient or bool(convention.argument)
        if not by_element:
            mask = np.asarray(True)
        covered = excuses.under(mask, self.op, fault)
        if not covered.any():
            return covered
        if is_gradient and convention.check == "value":
            convention = convention.model_copy(update={"within": None, "satisfies": None})
        return np.asarray(covered & excuses.as_stated(convention, self.op, self.case, fault))

    def _with_flushing_excused(self, outputs: Sequence[Tensor], found: list[Fault]) -> list[Fault]:
        remaining: list[Fault] = []
        for fault in found:
            rest = excuses.without(fault, self._is_flushed(outputs, fault))
            if rest is not None:
                remaining.append(rest)
            if rest is not fault:
                remaining.append(Fault("convention", fault.side, fault.check, detail=_FLUSHED))
        return remaining

    def _is_flushed(self, outputs: Sequence[Tensor], fault: Fault) -> Array:
        """For each wrong element, whether it is right for the inputs with zeros in place of the subnormals."""
        if fault.symptom == "flush":
            return np.asarray(True)
        if fault.verdict != "defect" or "subnormal" not in fault.inputs:
            return np.asarray(False)
        if fault.check == "gradient":
            return excuses.as_if_flushed(self.op, self.case, fault)
        if fault.check != "shape":
            return np.asarray(False)
        flushed = Judge(self.op, values.without_subnormals(self.case), self.reference.compute, self.thorough)
        # A kernel that only moves values around may pass a subnormal on that it compared as zero.
        with quiet:
            faults = flushed._outputs(fault.side, list(map(values.flushed_tensor, outputs)))
        return np.asarray(all(each.verdict in LISTED for each in faults))

    def _follows(self, convention: Convention, side: Target, outputs: Sequence[Tensor]) -> bool:
        """Whether outputs of another shape than the reference's are right for the convention's formula."""
        if convention.behaves_as is None:
            return False
        other = Judge(self.op, self.case, convention.behaves_as, self.thorough)
        return all(each.verdict in LISTED for each in other._outputs(side, outputs))


def _noted(convention: Convention, side: Target, check: Check = "value") -> Fault:
    return Fault("convention", side, check, detail=convention.fact)


def _defines(convention: Convention, mask: Array, fault: Fault) -> bool:
    """Whether the convention says what all the values of the case should have been."""
    is_of_values = (fault.verdict, fault.check, convention.check) == ("defect", "value", "value")
    return is_of_values and fault.symptom != "flush" and bool(mask.all())


def _where_it_fits(comparison: Comparison, exact: Array) -> Comparison:
    """An operand from outside the result's dtype may lead to a value outside it, for which no integer is right."""
    lost = comparison.off & (comparison.expected != exact)
    kept = comparison.off & ~lost
    return replace(comparison, off=kept, wrong=kept, unjudged=comparison.unjudged | lost)


def _is_mostly_gone(fault: Fault, rest: Fault | None) -> bool:
    if fault.observed is None or not fault.positions.size:
        return True
    gone = fault.positions.size
    if rest:
        gone -= rest.positions.size
    return 2 * gone > fault.observed.size


def _of_composition(fault: Fault, dtype: str) -> list[Fault]:
    """A composed binding is ours: it may overflow or cancel by itself, and the framework is not blamed for that."""
    if fault.verdict not in ("defect", "error"):
        return [fault]
    if fault.input_class == ORDINARY and not (dtype in dtypes.HALVES and fault.positions.size):
        return [replace(fault, verdict="disagree", detail=f"{fault.detail} (the binding is composed)".strip())]
    detail = "a composed binding may go wrong on extreme inputs or in half precision"
    note = Fault("convention", fault.side, fault.counted_as, detail=detail)
    return [note, replace(note, verdict="unjudged")]
