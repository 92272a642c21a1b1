"""A kernel's definition in the role of the reference, and the judge that consults it before it blames the kernel."""

from __future__ import annotations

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

    @classmethod
    def of(cls, runs: Runs, refusals: Refusals, is_traced: bool) -> KernelDefinition:
        return cls(_NAME.text, _NAME.tree, frozenset(), runs, refusals, is_traced)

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

    def precision(self, *output_dtypes: str) -> str:
        """No finer than any dtype that the definition itself rounds to."""
        own = self.program.rounded_in if self.program else ()
        return coarsest([super().precision(*output_dtypes), *own])

    def faults(self, side: Target, outcome: Outcome, cleared: bool = False) -> list[Fault]:
        has_nan = self._has_nan  # It raises if the definition rejects the case.
        found = self.definition.refusals.explained(self.case, outcome, super().faults(side, outcome))
        suspects = [each for each in found if each.verdict not in LISTED]
        if not suspects and not (has_nan and self.program and outcome.outputs is not None):
            return found
        self.runs.outcome(self.case.without_gradients())  # It may reject these very values.
        rests_on_trace = has_nan or any(each.positions.size or each.symptom == "shape" for each in suspects)
        of_gradients = any(each.check == "gradient" for each in suspects)
        if self.program and rests_on_trace and not self.agrees_with_trace(side, of_gradients):
            untraced = replace(self.definition, is_traced=False)
            return KernelJudge(self.op, self.case, untraced, self.thorough).faults(side, outcome)
        reviewed = [each for each in found if each.verdict in LISTED]
        for fault in suspects:
            reviewed += self._reviewed(fault) if fault.positions.size else [fault]
        return reviewed

    @cached_property
    def _has_nan(self) -> bool:
        return any(each.dtype.kind in "fc" and np.isnan(each).any() for each in self.reference.outputs)

    def agrees_with_trace(self, side: Target, with_gradients: bool) -> bool:
        """Whether the definition in float64 gives what its trace does. A framework's conventions may differ."""
        case = self.case if with_gradients else self.case.without_gradients()
        wide = self.runs.wide_outcome(case)
        outputs = _narrowed(wide.outputs or (), self.runs.result_dtypes(case))
        gradients = wide.gradients and _narrowed(wide.gradients, [case.tensors[name].dtype for name in case.wrt])
        return not self._defects(side, Outcome(outputs, gradients))  # type: ignore[arg-type]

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
        # A NaN may spread to what a kernel computes beside it, and be skipped with what it does not need.
        is_lost = ~np.isfinite(got) & (~np.isfinite(expected) | self._has_nan)
        rest = excuses.without(fault, np.isnan(expected) | is_lost)
        if rest is None:
            return [unjudged]
        if self.program and self.program.is_ambiguous(self.reference.values, fault.side):
            return [replace(unjudged, detail=AMBIGUOUS)]
        if self._own_defects.isdisjoint({"value", fault.check}):
            return [rest]
        if fault.check == "value" and fault.inputs == {ORDINARY} and self._overflows_float16():
            return [replace(rest, detail="a step overflows float16, in the definition too. Compute it in float32")]
        return [replace(unjudged, detail=ALSO_WRONG)]

    def _overflows_float16(self) -> bool:
        """Whether an intermediate does, for inputs and a result that are well within its range."""
        outputs = [each for each in self.reference.outputs if each.dtype.kind == "f"]
        if self.precision() != "float16" or not self.program:
            return False
        if not all((np.abs(each) <= inputs.largest_ordinary("float16")).all() for each in outputs):
            return False
        in_range = Evaluation(self.reference, Rounding("float16", "float32", "float16")).run(Mode.RANGE)
        return any(each.dtype.kind == "f" and np.isnan(each).any() for each in in_range or ())


def _narrowed(tensors: Sequence[Tensor | None], names: Sequence[str]) -> list[Tensor | None]:
    return [each and dtypes.make(each.data, name) for each, name in zip(tensors, names, strict=True)]


def _is_unwritten(values: Array) -> Array:
    if values.dtype.kind != "f":
        return np.zeros(values.shape, bool)
    return np.asarray(values.astype(np.float64).view(np.uint64) >> np.uint64(48) & np.uint64(0x7FFF) == _UNWRITTEN)
