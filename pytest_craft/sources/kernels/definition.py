"""A kernel's definition in the role of the reference, and the judge that consults it before it blames the kernel."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pytest_craft.catalog.expr import HOST_SCOPE, parse
from pytest_craft.catalog.schema import Operator
from pytest_craft.oracle import excuses, inputs
from pytest_craft.oracle.arithmetic.run import Mode, Rounding
from pytest_craft.oracle.budget import coarsest
from pytest_craft.oracle.definition import Definition
from pytest_craft.oracle.evaluation import Evaluation
from pytest_craft.oracle.judge import Judge
from pytest_craft.oracle.reference import CASE
from pytest_craft.oracle.verdict import LISTED, ORDINARY, Fault
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Target
from pytest_craft.sources.kernels import in_float64
from pytest_craft.sources.kernels.program import Program
from pytest_craft.sources.kernels.refusals import Refusals
from pytest_craft.sources.kernels.runs import Runs
from pytest_craft.sources.kernels.terms import KernelExpectation
from pytest_craft.strategies.patterns import Mask

#: Why a result was not judged.
NO_VALUE = "the definition gives no number there"
ALSO_WRONG = "the definition, in the same dtype, is wrong too"
AMBIGUOUS = "the definition has more than one right answer"

#: The sign aside, the first 16 bits of the NaN that new memory holds, once it is widened to float64.
_UNWRITTEN = 0x7FFA
_NAME = parse("definition")


@dataclass(frozen=True, eq=False)
class KernelDefinition(Definition):
    runs: Runs
    refusals: Refusals
    is_traced: bool
    #: The finest precision that is asked of the kernel. Many take float64 only to convert it.
    finest: str

    @classmethod
    def of(cls, runs: Runs, refusals: Refusals, is_traced: bool, finest: str) -> KernelDefinition:
        return cls(_NAME.text, _NAME.tree, frozenset(), runs, refusals, is_traced, finest)

    def program(self, case: Case) -> Program | None:
        return self.runs.program(case) if self.is_traced else None

    def evaluate(self, values: Mapping[str, Any], scope: dict[str, Any] = HOST_SCOPE) -> Any:
        program = self.program(values[CASE])
        if program:
            return program.evaluate(values, scope)
        return in_float64.evaluated(self.runs, values[CASE], values)

    def judge(self, op: Operator, case: Case, thorough: bool) -> Judge:
        return KernelJudge(op, case, self, thorough)


class KernelJudge(Judge):
    def __init__(self, op: Operator, case: Case, definition: KernelDefinition, thorough: bool = False) -> None:
        super().__init__(op, case, definition, thorough)
        self.definition, self.runs, self.program = definition, definition.runs, definition.program(case)
        self.expectation = KernelExpectation(self.reference, thorough, is_traced=self.program is not None)
        #: The trace, also where it is not the reference.
        self.trace = self.program

    def precision(self, *output_dtypes: str) -> str:
        """No finer than any dtype that the definition itself rounds to."""
        own = self.program.rounded_in if self.program else ()
        return coarsest([super().precision(*output_dtypes), self.definition.finest, *own])

    def faults(self, side: Target, outcome: Outcome, cleared: bool = False) -> list[Fault]:
        if self.program and self._has_nan_of_its_own():
            return self._untraced().faults(side, outcome)
        found = self.definition.refusals.explained(self.case, outcome, super().faults(side, outcome))
        suspects = [each for each in found if each.verdict not in LISTED]
        if not suspects:
            return found
        self.runs.outcome(self.case.without_gradients())  # It may reject these very values.
        rests_on_trace = self.program and any(each.positions.size or each.symptom == "shape" for each in suspects)
        if rests_on_trace and not self.agrees_with_trace(side, any(each.check == "gradient" for each in suspects)):
            return self._untraced().faults(side, outcome)
        reviewed = [each for each in found if each.verdict in LISTED]
        for fault in suspects:
            reviewed += self._reviewed(fault) if fault.positions.size else [fault]
        return reviewed

    def _untraced(self) -> KernelJudge:
        judge = KernelJudge(self.op, self.case, replace(self.definition, is_traced=False), self.thorough)
        judge.trace = self.trace
        return judge

    def _has_nan_of_its_own(self) -> bool:
        """Whether the trace gives NaN where the definition has a convention, as for a row that is wholly masked."""
        for number, expected in enumerate(self.reference.outputs):
            is_nan = expected != expected
            if not is_nan.any():
                continue
            own = (self.runs.outcome(self.case.without_gradients()).outputs or ())[number].data
            if own.shape != is_nan.shape or (is_nan & (own == own)).any():
                return True
        return False

    def agrees_with_trace(self, side: Target, with_gradients: bool) -> bool:
        """Whether the definition in float64 gives what its trace does. A framework's conventions may differ."""
        case = self.case if with_gradients else self.case.without_gradients()
        wide = self.runs.wide_outcome(case)
        outputs = _narrowed(wide.outputs or (), self.runs.result_dtypes(case))
        gradients = wide.gradients and _narrowed(wide.gradients, [case.tensors[name].dtype for name in case.wrt])
        return not self._defects(side, Outcome(list(filter(None, outputs)), gradients))

    def _defects(self, side: Target, outcome: Outcome) -> list[Fault]:
        """Of a result of the definition."""
        outcome = replace(outcome, error="", changed={})
        return [each for each in super().faults(side, outcome) if each.verdict == "defect" and each.check != "dtype"]

    @cached_property
    def _own_defects(self) -> set[str]:
        """The checks that the definition fails, in the case's own dtypes."""
        return {each.check for each in self._defects(self.runs.callee.side, self.runs.outcome(self.case))}

    def _reviewed(self, fault: Fault) -> list[Fault]:
        assert fault.observed is not None
        assert fault.expected is not None
        unjudged = Fault("unjudged", fault.side, fault.counted_as, detail=NO_VALUE)
        got, expected = (each.reshape(-1)[fault.positions] for each in (fault.observed, fault.expected))
        if _is_unwritten(got).any():
            detail = "the result holds memory that was never written, or was computed from that"
            own = fault.inputs & {"empty"} or frozenset([ORDINARY])
            return [replace(fault, symptom="unwritten", detail=detail, inputs=own)]
        rest = excuses.without(fault, self._is_free(got, expected))
        if rest is None:
            return [unjudged]
        if self.trace and self.trace.is_ambiguous(self.reference.values, fault.side):
            return [replace(unjudged, detail=AMBIGUOUS)]
        if self._own_defects.isdisjoint({"value", fault.check}):
            return [rest]
        if fault.check == "value" and fault.inputs == {ORDINARY} and self._overflows_float16():
            return [replace(rest, detail="a step overflows float16, in the definition too. Compute it in float32")]
        return [replace(unjudged, detail=ALSO_WRONG)]

    def _is_free(self, got: Array, expected: Array) -> Array:
        """Where nothing is asked: the right result is NaN, or the kernel's need not be finite."""
        is_lost = ~np.isfinite(got)
        if is_lost.any() and not self._is_beyond_arithmetic():
            is_lost = is_lost & ~np.isfinite(expected)
        return np.asarray(np.isnan(expected) | is_lost)

    def _is_beyond_arithmetic(self) -> bool:
        """A kernel may square its inputs, and multiply a NaN by zero where the definition selects.

        Only -inf has a meaning, that of a mask, and only until it is a factor.
        """
        values = self.reference.values
        largest = math.sqrt(dtypes.limits(Rounding.of(self.precision()).accumulator).max)
        for name in self.reference.floating:
            is_mask = isinstance(getattr(self.op.params[name], "pattern", None), Mask)
            if not is_mask and not np.all((np.abs(values[name]) < largest) | (values[name] == -np.inf)):
                return True
        if not all(np.all(each.real < np.inf) for each in self.reference.outputs):
            return True
        return bool(self.trace and "inf" in inputs.case_classes(self.case) and self.trace.drops_garbage(values))

    def _overflows_float16(self) -> bool:
        """Whether an intermediate does, for inputs and a result that are well within its range."""
        if self.precision() != "float16" or not self.program:
            return False
        for output in self.reference.outputs:
            if output.dtype.kind == "f" and not np.all(np.abs(output) <= inputs.largest_ordinary("float16")):
                return False
        in_range = Evaluation(self.reference, Rounding("float16", "float32", "float16")).run(Mode.RANGE)
        return any(np.any(each != each) for each in in_range or ())


def _narrowed(tensors: Sequence[Tensor | None], names: Sequence[str]) -> list[Tensor | None]:
    return [each and dtypes.make(each.data, name) for each, name in zip(tensors, names, strict=True)]


def _is_unwritten(values: Array) -> Array:
    if values.dtype.kind != "f":
        return np.zeros(values.shape, bool)
    return np.asarray(values.astype(np.float64).view(np.uint64) >> np.uint64(48) & np.uint64(0x7FFF) == _UNWRITTEN)
