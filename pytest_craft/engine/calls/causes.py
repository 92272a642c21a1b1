"""The distinct causes of an operator's faults. Calls are many and cheap, so only the plainest are investigated."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial

from pytest_craft.engine.backends.blame import blame_call
from pytest_craft.engine.calls.conditions import conditions
from pytest_craft.engine.calls.curve import curve
from pytest_craft.engine.calls.investigate import Answers, CallInvestigation
from pytest_craft.engine.extent import Extent, merge
from pytest_craft.engine.finding import Finding, is_of_mask, make_finding, signature
from pytest_craft.engine.matcher import Matcher
from pytest_craft.engine.notes import Notes
from pytest_craft.engine.origin import add_origin, call_at_stage
from pytest_craft.engine.suspect import Evidence
from pytest_craft.engine.trial import Result, Trial
from pytest_craft.oracle.verdict import SEVERITIES, Fault, Kind
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case

Signature = tuple[str, ...]
#: The calls of an item in their order, by digest. None stands for one that was not kept.
History = Mapping[str, Case | None]

#: Cases kept for each signature, in case a wider reference clears the first.
_KEPT, _KEPT_OF_A_DTYPE = 6, 2


@dataclass
class Sightings:
    """All that the search saw of one signature, or of one cause."""

    #: The plainest cases that show it. For a cause, the one that was confirmed.
    evidence: list[Evidence[Result]] = field(default_factory=list)
    #: Each dtype and symptom with which it was met.
    seen: set[tuple[str, str]] = field(default_factory=set)
    cases: int = 0
    #: How many cases the item had run when it first met one.
    first: int = 0
    extent: Extent | None = None

    def include(self, other: Sightings) -> None:
        self.seen |= other.seen
        self.cases += other.cases
        self.first = min(self.first or other.first, other.first)
        self.extent = merge(self.extent, other.extent)


def call_finding(item: str, trial: Trial, evidence: Evidence[Result], extent: Extent | None) -> Finding:
    finding = make_finding(item, trial, evidence.result, evidence.fault)
    finding.curve = curve(trial, evidence.result, evidence.fault)
    finding.conditions = conditions(trial, evidence)
    add_origin(finding, evidence.fault, partial(call_at_stage, trial, evidence.case, evidence.fault))
    blame_call(finding, trial, evidence.case, evidence.fault)
    if extent:
        finding.extent = asdict(extent)
    return finding


class CallCauses:
    def __init__(self, matcher: Matcher, trial: Trial, answers: Answers) -> None:
        self.matcher, self.trial, self.answers = matcher, trial, answers
        self.op, self.engine = trial.op, matcher.engine
        self.suspects: dict[Signature, Sightings] = defaultdict(Sightings)
        self.confirmed: dict[Signature, Sightings] = {}
        #: The kinds of fault for which the item's earlier calls have been searched.
        self._traced: set[Kind] = set()

    def add(self, evidence: Evidence[Result], number: int) -> None:
        """A fault of the item's `number`th case."""
        case, fault = evidence.case, evidence.fault
        sightings = self.suspects[signature(self.op, case, fault)]
        seen = {(self._dtype(evidence), fault.symptom)}
        sightings.include(Sightings(seen=seen, cases=1, first=number, extent=Extent.of(self.op, case, fault)))
        # Suspects of one dtype tend to be cleared together, so each dtype keeps its own.
        kept: list[Evidence[Result]] = []
        for _, group in itertools.groupby(sorted([*sightings.evidence, evidence], key=self._rank), self._plainness):
            kept += itertools.islice(group, _KEPT_OF_A_DTYPE)
        sightings.evidence = kept[:_KEPT]

    def _dtype(self, evidence: Evidence[Result]) -> str:
        return self.op.dtype_of(evidence.case.args)

    def _plainness(self, evidence: Evidence[Result]) -> tuple[int, int]:
        return len(evidence.fault.inputs), self.op.dtypes.index(self._dtype(evidence))

    def _rank(self, evidence: Evidence[Result]) -> tuple[int, int, int]:
        return *self._plainness(evidence), evidence.case.size

    def _urgency(self, sightings: Sightings) -> tuple[int, int, int, bool]:
        """The plainest show of a cause comes first, and becomes its finding."""
        evidence = sightings.evidence[0]
        dtype = self.op.dtypes.index(self._dtype(evidence))
        severity = SEVERITIES.index(evidence.fault.severity)
        return severity, len(evidence.case.features), dtype, evidence.fault.symptom == "inexact"

    def findings(self, item: str, history: History, notes: Notes) -> list[Finding]:
        """One for each cause. A signature that no fresh runner shows is added to the notes."""
        for sightings in sorted(self.suspects.values(), key=self._urgency):
            unconfirmed = self._explain(sightings, history)
            if unconfirmed:
                detail = f"{unconfirmed.verdict} ({unconfirmed.symptom}) that no fresh runner shows"
                notes.add("unconfirmed", unconfirmed.side.name, detail, cases=sightings.cases)
        return [self._finding(item, cause) for cause in self.confirmed.values()]

    def _explain(self, sightings: Sightings, history: History) -> Fault | None:
        """Add the sightings to their cause. Gives a fault that could be neither confirmed nor cleared."""
        unconfirmed = None
        for evidence in sightings.evidence:
            seconds = self.engine.options.shrink_time
            investigation = CallInvestigation(self.matcher, evidence.suspect, seconds, self.answers)
            shrunk = investigation.shrink(evidence.case)
            if shrunk is None and evidence.fault.positions.size and self._repeats(evidence):
                continue  # A wider reference cleared it.
            candidates = [evidence]
            if shrunk:
                candidates = [shrunk.smallest, shrunk.first, evidence]
            smallest = candidates[0]
            key = self._same_cause(investigation, smallest) or signature(self.op, smallest.case, smallest.fault)
            if key not in self.confirmed:
                shown = self._confirm(investigation, candidates, history)
                if shown:
                    self.confirmed[key] = Sightings([shown], extent=Extent.of(self.op, shown.case, shown.fault))
            if key in self.confirmed:
                self.confirmed[key].include(sightings)
                return None
            unconfirmed = evidence.fault
        return unconfirmed

    def _repeats(self, evidence: Evidence[Result]) -> bool:
        """Whether the side gives the same bytes again."""
        side = evidence.fault.side
        (again,) = self.trial.run([evidence.case], only=side)
        return evidence.result.outcomes[side].fingerprint == again.outcomes[side].fingerprint

    def _same_cause(self, investigation: CallInvestigation, evidence: Evidence[Result]) -> Signature | None:
        """The cause of which this fault is a smaller error, or the same error in another dtype."""
        fault = evidence.fault
        for key, cause in self.confirmed.items():
            other = cause.evidence[0]
            if (other.fault.side, other.fault.verdict, other.fault.check) == (fault.side, "flaky", fault.check):
                if other.fault.repeats and investigation.confirm(evidence.case) is None:
                    return key
                return None
            if evidence.case.features != other.case.features:
                continue
            if is_of_mask(self.op, evidence.case, fault) != is_of_mask(self.op, other.case, other.fault):
                continue
            if fault.positions.size and _is_alike(fault, other.fault) and self._shows_in_dtype_of(evidence, other):
                return key
        return None

    def _shows_in_dtype_of(self, evidence: Evidence[Result], other: Evidence[Result]) -> bool:
        dtype, other_dtype = self._dtype(evidence), self._dtype(other)
        if dtype == other_dtype:
            return True
        if evidence.fault.side.recording or not dtypes.kind(dtype) == dtypes.kind(other_dtype) == "float":
            return False
        only = evidence.fault.side if self.trial.separable else None
        for result in self.trial.run([_in_dtype(evidence.case, dtype, other_dtype)], only=only):
            for fault in result.faults:
                if _is_alike(fault, other.fault) and self.matcher.uncovered(result.case, fault):
                    return True
        return False

    def _confirm(
        self, investigation: CallInvestigation, candidates: Sequence[Evidence[Result]], history: History
    ) -> Evidence[Result] | None:
        """By one of the candidates alone, or else by repeating the last, or else after one earlier call."""
        cases = list({each.case.digest: each.case for each in candidates}.values())
        evidence = investigation.first_confirmed(cases)
        fault = investigation.fault
        if evidence or fault.kind in self._traced or fault.symptom == "flush":
            return evidence
        self._traced.add(fault.kind)
        last = cases[-1]
        with self.engine.clock.phase("confirm"):
            evidence = investigation.intermittent(last, 2 * len(history))
            return evidence or investigation.earlier_call(last, _calls_before(last, history))

    def _finding(self, item: str, cause: Sightings) -> Finding:
        finding = call_finding(item, self.trial, cause.evidence[0], cause.extent)
        seen_in, symptoms = map(set, zip(*cause.seen, strict=True))
        finding.seen_in = [dtype for dtype in self.op.dtypes if dtype in seen_in]
        finding.symptoms, finding.found_after = sorted(symptoms), cause.first
        return finding


def _calls_before(last: Case, history: History) -> list[Case]:
    calls = []
    for digest, case in history.items():
        if digest == last.digest:
            break
        if case and not case.outside:
            calls.append(case)
    return calls


def _is_alike(fault: Fault, other: Fault) -> bool:
    same_symptom = fault.symptom == other.symptom or {fault.symptom, other.symptom} == {"wrong", "inexact"}
    return fault.is_same_check(other) and same_symptom and fault.input_class == other.input_class


def _in_dtype(case: Case, old: str, new: str) -> Case:
    changes = {}
    for name, tensor in case.tensors.items():
        if tensor.dtype == old:
            changes[name] = dtypes.make(tensor.data, new, tensor.view)
    return case.with_args(changes)
