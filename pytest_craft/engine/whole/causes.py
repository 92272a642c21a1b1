"""From a whole program's fault to the finding that is its cause. A cause that keeps coming is no longer shrunk."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from pytest_craft.engine.finding import Finding
from pytest_craft.engine.matcher import Match, Matcher
from pytest_craft.engine.programs import evaluate
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.suspect import Evidence, Suspect, Unexplained
from pytest_craft.engine.whole.finding import whole_finding
from pytest_craft.engine.whole.investigate import WholeInvestigation, sort_of
from pytest_craft.engine.whole.reference import calling_of
from pytest_craft.engine.whole.traits import traits
from pytest_craft.program import codec, dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.usage import Usage

#: The sort of a fault, and the traits of its shrunk program.
Key = tuple[tuple[str, ...], frozenset[str]]


@dataclass
class _Cause:
    outcome: Finding | Unexplained
    #: How often shrinking has led to it, and how often it has been taken for a program's cause without that.
    shown: int = 1
    assumed: int = 0

    @property
    def may_be_assumed(self) -> bool:
        """Another cause may hide behind the same traits, so the question is asked again, ever more rarely."""
        return self.assumed < (1 << self.shown) - 2


class WholeCauses:
    def __init__(self, matcher: Matcher, known_findings: Callable[[Match], list[Finding]]) -> None:
        self.matcher, self.harness, self.known_findings = matcher, matcher.harness, known_findings
        self._causes: dict[Key, _Cause] = {}
        self._remembered: set[str] = set()

    def remember(self, finding: Finding) -> None:
        """A finding that a campaign has saved need not be confirmed again."""
        if "calling" not in finding.case or finding.verdict == "error" or finding.id in self._remembered:
            return
        self._remembered.add(finding.id)
        case = codec.decode_case(finding.case)
        if all(node.operator in self.harness.operators for node in case.program.nodes):
            sort = finding.side, finding.verdict, finding.check.replace("mutation", "value"), ""
            self._causes.setdefault((sort, traits(case, self.harness.operators)), _Cause(finding))

    def explain(self, checked: Checked, suspect: Suspect, seconds: float) -> Finding | Unexplained:
        start = Evidence(checked, suspect)
        sort, held = self._key(start)
        for (other_sort, needed), cause in self._causes.items():
            if other_sort == sort and needed <= held and cause.may_be_assumed:
                cause.assumed += 1
                return cause.outcome
        investigation = WholeInvestigation(self.matcher, suspect, seconds)
        small = investigation.fewest_calls(start)
        key = self._key(small)
        if key in self._causes:
            self._causes[key].shown += 1
            return self._causes[key].outcome
        outcome = self._known(small) or self._new(investigation, start, small)
        # One operator that is wrong by itself explains any program that calls it.
        self._causes[key] = _Cause(outcome, shown=3 if self._as_call(small.case) else 1)
        return outcome

    def _key(self, evidence: Evidence[Checked]) -> Key:
        return sort_of(evidence.fault), traits(evidence.case, self.harness.operators)

    def _known(self, evidence: Evidence[Checked]) -> Finding | Unexplained | None:
        entry = self.matcher.match_whole(evidence)
        if entry:
            return whole_finding(self.harness, evidence, entry)
        call = self._as_call(evidence.case)
        if call is None or evidence.result.rejection:
            return None
        # The judge of a single call knows more of its rounding, its conventions and its known findings.
        side = evidence.fault.side
        for result in self.harness.trial(call.program.nodes[0].operator).run([call], only=side):
            for fault in result.faults:
                if fault.counted_as != evidence.fault.counted_as or fault.verdict == "unjudged":
                    continue
                if fault.verdict in ("imprecise", "convention", "unsupported"):
                    return Unexplained(fault.verdict, fault.detail or "a finer budget shows it to be rounding")
                match = self.matcher.match(Suspect.of_call(call, fault))
                if match.rest is None:
                    return next(iter(self.known_findings(match)), Unexplained("known", fault.detail))
                return None
        return None

    def _new(
        self, investigation: WholeInvestigation, start: Evidence[Checked], small: Evidence[Checked]
    ) -> Finding | Unexplained:
        evidence = investigation.confirm(investigation.smallest_tensors(small).case)
        if evidence is None or evidence.fault.verdict == "flaky":
            # What earlier programs left in the runner may have misled the shrinker, so each run gets a fresh one.
            whole = investigation.confirm(start.case)
            if whole and whole.fault.verdict != "flaky":
                evidence = investigation.confirm(investigation.fewest_calls(whole, afresh=True).case)
            evidence = evidence or whole
        if evidence is None:
            return Unexplained(
                "unconfirmed", f"{start.fault.verdict} ({start.fault.symptom}) that no fresh runner shows"
            )
        # An entry for a flaky fault names the verdict that comes and goes.
        steady = evidence.with_fault(replace(evidence.fault, verdict=start.fault.verdict))
        known = self.matcher.match_whole(evidence) or self.matcher.match_whole(steady)
        return whole_finding(self.harness, evidence, known)

    def _as_call(self, case: Case) -> Case | None:
        """The program as a plain call, if it is no more than that."""
        calling, (node, *others) = calling_of(case), case.program.nodes
        if others or node.write or len(calling.given) > 1 or sorted(node.inputs.values()) != sorted(case.tensors):
            return None
        op, call = self.harness.operators[node.operator], evaluate.call_of(node, case.tensors)
        given = [call.args[name] for name in op.alike if call.args[name] is not None]
        if len({getattr(each, "dtype", None) for each in given}) > 1:
            return None  # It has a Python number for an operand, or operands of several dtypes.
        call = replace(call, wrt=tuple(param for param, name in node.inputs.items() if name in case.wrt))
        if call.wrt and any(dtypes.kind(tensor.dtype) == "complex" for tensor in call.tensors.values()):
            return call.used(Usage(derivative="complex"))
        return call
