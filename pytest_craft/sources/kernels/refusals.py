"""What an exception of a kernel means: a refusal that is listed, a fault that a watcher saw, or an error."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from pytest_craft.oracle.verdict import ORDINARY, Fault
from pytest_craft.program import views
from pytest_craft.program.case import Case
from pytest_craft.runner.outcome import Outcome
from pytest_craft.sources.kernels.callee import FAKE_KERNEL, FAKE_STRIDES, OUT_OF_BOUNDS, Callee, message_of

_ADVICE = "If it is not meant for this call, have it raise by `assert` or `raise`, or declare what it requires"


@dataclass(frozen=True)
class Refusals:
    kernel: Callee
    #: The tensor whose dtype is the case's, the dtypes that it has in the examples, and the digests of those.
    lead: str
    dtypes: Collection[str]
    examples: Collection[str]
    overwrites_cotangent: bool

    def explained(self, case: Case, outcome: Outcome, faults: Sequence[Fault]) -> list[Fault]:
        found = []
        for fault in faults:
            if outcome.error and not outcome.death and fault.verdict in ("error", "unsupported"):
                fault = self._raised(case, outcome, fault)
            if fault.check in ("mutation", "alias"):
                fault = replace(fault, inputs=frozenset([ORDINARY]))
            if not (fault.symptom == "cotangent" and self.overwrites_cotangent):
                found.append(fault)
        return found

    def _raised(self, case: Case, outcome: Outcome, fault: Fault) -> Fault:
        message = message_of(outcome)
        said = message.partition(": ")[2]
        if fault.symptom == OUT_OF_BOUNDS:
            return replace(fault, verdict="defect", check="mutation", symptom="bounds", detail=said)
        if fault.symptom == FAKE_KERNEL:
            check = "shape" if fault.check == "value" else fault.check
            return replace(fault, verdict="defect", check=check, symptom="fake", detail=said)
        if fault.symptom == FAKE_STRIDES:
            return replace(fault, verdict="unsupported", detail=f"for an input that is not contiguous, {said}")
        if case.without_gradients().digest in self.examples:
            return replace(fault, verdict="error", detail=message)
        what = self._unusual(case, fault)
        if what or self.kernel.refuses(outcome):
            return replace(fault, verdict="unsupported", detail=f"it refuses {what or 'some calls'}: {message}")
        return replace(fault, verdict="error", detail=f"{message.removesuffix('.')}. {_ADVICE}")

    def _unusual(self, case: Case, fault: Fault) -> str:
        """What about the call a kernel may refuse with any exception; empty if nothing is."""
        if any(not each.data.size for each in case.tensors.values()):
            return "empty tensors"
        if any(each.view for each in case.tensors.values()):
            return "tensors that are not contiguous"
        if case.usage.cotangent in views.NAMED and fault.check == "gradient":
            return "a cotangent that is not contiguous"
        if fault.check in ("tangent", "second_order"):
            return "a higher derivative"
        if case.tensors[self.lead].dtype not in self.dtypes:
            return "some calls in a dtype that no example has"
        return "one tensor as two arguments" if case.usage.same else ""
