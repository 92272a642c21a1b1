"""From a suspect in a program to the finding that is its cause: one call if that is enough, or else the fewest."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import replace

from pytest_craft.engine.calls.causes import Signature, call_finding
from pytest_craft.engine.calls.investigate import CallInvestigation
from pytest_craft.engine.extent import Extent
from pytest_craft.engine.finding import Finding, make_finding, signature
from pytest_craft.engine.known import Known
from pytest_craft.engine.matcher import Match, Matcher
from pytest_craft.engine.programs import evaluate, forward
from pytest_craft.engine.programs.chains import Link, links
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.programs.finding import program_finding
from pytest_craft.engine.programs.investigate import ProgramInvestigation
from pytest_craft.engine.suspect import Evidence, Suspect, Unexplained
from pytest_craft.engine.whole.causes import WholeCauses
from pytest_craft.oracle.verdict import DEATHS
from pytest_craft.program.case import Case
from pytest_craft.runner.target import Target
from pytest_craft.strategies.validity import shape_violation

#: A kind of suspect that came to nothing this often is no longer looked into.
_FRUITLESS = 3


class ProgramCauses:
    """What is known of the faults of one pair. It lasts as long as the process, so a cause is shrunk only once."""

    def __init__(self, matcher: Matcher) -> None:
        self.matcher, self.harness, self.operators = matcher, matcher.harness, matcher.harness.operators
        self._calls: dict[Signature, Finding] = {}
        self._programs: dict[Signature, list[tuple[Counter[Link], Finding]]] = defaultdict(list)
        self._fruitless: dict[Signature, list[Unexplained]] = defaultdict(list)
        self._known: dict[tuple[str, Target], Finding | None] = {}
        self.whole = WholeCauses(matcher, self.known_findings)

    def known_findings(self, match: Match) -> list[Finding]:
        """Those of the entries that cover a part of a node's fault."""
        findings = []
        for entry, part in match.taken:
            key = (entry.place, part.side)
            if key not in self._known:
                self._known[key] = self._finding_of_example(entry, part.side)
            findings.append(self._known[key])
        return list(filter(None, findings))

    def _finding_of_example(self, entry: Known, side: Target) -> Finding | None:
        if entry.operator not in self.operators:
            return None
        for other, evidence in self.matcher.in_force(entry.operator).reproduced:
            if other is entry and evidence.fault.side == side:
                return make_finding("", self.harness.trial(entry.operator), evidence.result, evidence.fault, entry)
        return None

    def explain(self, checked: Checked, suspect: Suspect, seconds: float) -> Finding | Unexplained:
        """Shrinking takes `seconds` at most."""
        if checked.case.program.calling:
            return self.whole.explain(checked, suspect, seconds)
        key = self._signature(suspect)
        if key in self._calls and self._fails_alone(suspect):
            return self._calls[key]
        held = links(checked.case.program, suspect)
        for pattern, finding in self._programs[key]:
            if pattern <= held:
                return finding
        if len(self._fruitless[key]) >= _FRUITLESS:
            return self._fruitless[key][-1]
        with self.harness.trial(suspect.operator).expecting(suspect.fault.verdict, suspect.fault.side):
            cause = self._as_call(suspect, seconds) or self._as_program(checked, suspect, seconds)
        if isinstance(cause, Unexplained):
            self._fruitless[key].append(cause)
        return cause

    def _signature(self, suspect: Suspect) -> Signature:
        if suspect.call is None:
            return suspect.fault.kind
        return suspect.operator, *signature(self.operators[suspect.operator], suspect.call, suspect.fault)

    def _fails_alone(self, suspect: Suspect) -> bool:
        """A compilation costs too much for the question, and so does a death."""
        fault = suspect.fault
        if fault.side.compiles or fault.verdict in (*DEATHS, "disagree") or suspect.call is None:
            return True
        for result in self.harness.trial(suspect.operator).run([suspect.call], only=fault.side):
            if any(each.kind == fault.kind for each in result.faults):
                return True
        return False

    def _as_call(self, suspect: Suspect, seconds: float) -> Finding | Unexplained | None:
        """The finding that the operator's own item would make, if the call goes wrong by itself."""
        if suspect.call is None:
            return None
        investigation = CallInvestigation(self.matcher, suspect, seconds, {})
        shrunk = investigation.shrink(suspect.call)
        if shrunk is None:
            return None
        evidence = investigation.first_confirmed([shrunk.smallest.case, shrunk.first.case])
        if evidence is None:
            return None
        op, fault = investigation.op, evidence.fault
        broken = shape_violation(op, evidence.case.args)
        if broken and fault.positions.size and _is_right_eagerly(investigation, evidence.case):
            broken = ""
        if broken and fault.verdict == "error":
            return Unexplained("unsupported", f"outside the mapping's constraints ({broken}): {fault.detail}")
        if broken and fault.verdict not in DEATHS:
            doubt = f"The call is outside the mapping's constraints, so the binding may be at fault: {broken}"
            fault = replace(fault, verdict="disagree", detail=f"{fault.detail} {doubt}".strip())
        finding = call_finding("", investigation.trial, evidence.with_fault(fault), Extent.of(op, evidence.case, fault))
        self._calls[self._signature(suspect)] = finding
        return finding

    def _as_program(self, checked: Checked, suspect: Suspect, seconds: float) -> Finding | Unexplained:
        fault = suspect.fault
        evidence = ProgramInvestigation(self.matcher, suspect, seconds).smallest(checked)
        if evidence is None:
            return Unexplained("unconfirmed", f"{fault.verdict} ({fault.symptom}) that no fresh runner shows")
        # An entry for a flaky fault names the verdict that comes and goes.
        steady = evidence.with_fault(replace(evidence.fault, verdict=fault.verdict))
        cause = None
        if len(evidence.case.program.nodes) == 1:
            cause = self._as_only_call(steady, seconds)
        if cause is None:
            known = self.matcher.match_program(steady)
            shown = forward.unblamed_if_composed(evidence.fault, evidence.case, self.operators)
            cause = program_finding(self.harness, evidence.with_fault(shown), known)
        if isinstance(cause, Finding):
            self._programs[self._signature(suspect)].append((links(evidence.case.program, evidence.suspect), cause))
        return cause

    def _as_only_call(self, evidence: Evidence[Checked], seconds: float) -> Finding | Unexplained | None:
        """A fault of the whole that came down to one node is that operator's, and may be known as such."""
        case = evidence.case
        (node,) = case.program.nodes
        wrt = tuple(param for param, name in node.inputs.items() if name in case.wrt)
        call = replace(evaluate.call_of(node, case.tensors), wrt=wrt)
        for result in self.harness.trial(node.operator).run([call]):
            for fault in filter(evidence.fault.is_same_check, result.faults):
                match = self.matcher.match(Suspect(fault, node, call))
                if match.rest:
                    return self._as_call(match.rest, seconds)
                return next(iter(self.known_findings(match)), Unexplained("known", fault.detail))
        reads_one_tensor_twice = len(set(node.inputs.values())) < len(node.inputs)
        if evidence.suspect.call is None or reads_one_tensor_twice:
            return None
        return Unexplained("imprecise", "a wider reference shows it to be rounding")


def _is_right_eagerly(investigation: CallInvestigation, call: Case) -> bool:
    """Whether the same binding gives the reference's result without the compiler, which clears the binding."""
    side, trial = investigation.side, investigation.trial
    if not side.compiles or side.eager not in trial.pair.sides:
        return False
    results = trial.run([call], only=side.eager)
    return any(each.outcomes[side.eager].outputs and not each.faults for each in results if each.outcomes)
