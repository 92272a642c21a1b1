"""Comparing the two sides of a call with each other: under a fixed rule, or for an operator with no reference."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.oracle import budget, inputs
from pytest_craft.oracle.fixed import rule_faults
from pytest_craft.oracle.judge import NO_DERIVATIVE, Judge
from pytest_craft.oracle.reference import NoReferenceError, Values, widen
from pytest_craft.oracle.values import SYMPTOMS, symptoms
from pytest_craft.oracle.verdict import Fault, Rule
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.runner.outcome import Outcome, make_job
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Pair, Target


@dataclass
class Between:
    op: Operator
    pair: Pair
    pool: Pool
    case: Case
    outcomes: Mapping[Target, Outcome]

    def faults(self, own: Sequence[Fault], judge: Judge | None, rule: Rule | None) -> list[Fault]:
        """All the faults of the case. `own` holds those that each side has by itself."""
        source, target = self.outcomes[self.pair.source], self.outcomes[self.pair.target]
        found = list(own)
        if judge is None:
            judge = Judge(self.op, self.case, self._source_outputs)
            differences = judge.faults(self.pair.target, replace(target, gradients=None, error="", changed={}))
            found += map(_unblamed, differences + self._gradient_differences())
        if rule is None or self.op.distribution:
            return found
        # The rule says whether the case fails. The reference still says whose fault that is, where it can.
        kept = [fault for fault in found if not fault.positions.size]
        defects = [fault for fault in found if fault.positions.size and fault.verdict == "defect"]
        for difference in rule_faults(rule, judge.reference, self.pair.target, source, target):
            kept += [fault for fault in defects if fault.check == difference.check] or [difference]
        return list(dict.fromkeys(kept))

    def _source_outputs(self, values: Values, widened: bool = False) -> list[Array]:
        """The source in the role of the reference, which also shows how sensitive the case is to its inputs."""
        tensors = {}
        for name, tensor in self.case.tensors.items():
            dtype = tensor.dtype
            if widened and dtypes.kind(dtype) == "float":
                dtype = "float64"
            tensors[name] = dtypes.make(values[name], dtype)
        near, source = self.case.with_args(tensors), self.pair.source
        outcome = self.outcomes[source]
        if near.digest != self.case.digest:
            (outcome,) = self.pool[source].run([make_job(near.without_gradients(), self.op, source)])
        if outcome.outputs is None:
            raise NoReferenceError(outcome.error)
        return [widen(each.data) for each in outcome.outputs]

    def _gradient_differences(self) -> list[Fault]:
        """Gradients that differ are put to the source's own float64 derivative, which knows where the kinks are."""
        source, target = self.outcomes[self.pair.source], self.outcomes[self.pair.target]
        if source.gradients is None or target.gradients is None:
            return []
        differences = []
        for number in range(len(self.case.wrt)):
            difference = self._difference(number, source.gradients[number], target.gradients[number])
            if difference:
                differences.append(difference)
        if not differences:
            return []
        judge = Judge(self.op, self.case, partial(self._source_outputs, widened=True))
        try:
            faults = judge.gradients(self.pair.source, source) + judge.gradients(self.pair.target, target)
        except NoReferenceError:
            return [Fault("unjudged", self.pair.target, "gradient", detail=NO_DERIVATIVE)]
        wrong = {fault.output for fault in faults if fault.verdict == "defect"}
        unjudged = [fault for fault in faults if fault.verdict == "unjudged"]
        return [fault for fault in differences if fault.output in wrong] + unjudged

    def _difference(self, number: int, source: Tensor | None, target: Tensor | None) -> Fault | None:
        """No gradient is one of zeros."""
        tensor = self.case.tensors[self.case.wrt[number]]
        zeros = Tensor(tensor.dtype, np.zeros_like(tensor.data))
        expected, got = widen((source or zeros).data), widen((target or zeros).data)
        if expected.shape != got.shape:
            return None
        allowed = budget.unsuspicious(self.op, expected, tensor.dtype, strict=False)
        positions = np.flatnonzero(budget.distance(got, expected, tensor.dtype) > allowed)
        if not positions.size:
            return None
        return Fault(
            "disagree",
            self.pair.target,
            "gradient",
            symptom=SYMPTOMS[symptoms(got, expected).reshape(-1)[positions[0]]],
            inputs=inputs.case_classes(self.case),
            output=number,
            positions=positions,
            expected=expected,
            observed=got,
            allowed=allowed,
        )


def _unblamed(fault: Fault) -> Fault:
    if fault.verdict == "defect":
        return replace(fault, verdict="disagree")
    return fault
