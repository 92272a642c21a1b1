"""Examining calls of one operator. Both runners work on one chunk while the last is judged."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine import judged
from pytest_craft.engine.backends.coverage import Coverage
from pytest_craft.engine.calls.causes import CallCauses
from pytest_craft.engine.calls.fatal import says_what_is_fatal, without_fatal_input
from pytest_craft.engine.calls.investigate import Answers
from pytest_craft.engine.conclusion import NothingComparedError
from pytest_craft.engine.extent import Extent, merge
from pytest_craft.engine.finding import make_finding
from pytest_craft.engine.harness import Harness
from pytest_craft.engine.known import Known
from pytest_craft.engine.matcher import Match, Matcher
from pytest_craft.engine.origin import without_eager_faults
from pytest_craft.engine.search import CHUNK, Batch, Examiner, Search
from pytest_craft.engine.suspect import Evidence, Suspect
from pytest_craft.engine.trial import Result, Submission
from pytest_craft.errors import CraftError
from pytest_craft.oracle.verdict import LISTED, Fault
from pytest_craft.program.case import Case
from pytest_craft.program.usage import DERIVATIVES

#: Every death costs a new process. An item with this many has made its point.
_MAX_DEATHS = {"crash": 40, "timeout": 8}
#: After a death, small chunks keep the count of further ones near its limit.
_CHUNK_AFTER_A_DEATH = 4
#: The first cases of an item are kept, in case a later fault needs the state that one of them left behind.
_HISTORY = 600


class CallExaminer(Examiner[Result]):
    def __init__(self, search: Search, op: Operator, answers: Answers) -> None:
        self.search, self.op, self.result = search, op, search.result
        self.matcher = Matcher(Harness(search.engine, {op.name: op}, search.pair))
        self.trial = self.matcher.harness.trial(op.name)
        self.causes = CallCauses(self.matcher, self.trial, answers)
        #: The calls so far by digest, with the first of them in full.
        self.history: dict[str, Case | None] = {}
        self._in_force = self.matcher.in_force(op.name)
        self._fatal = [entry for _, entry in self._in_force.entries if says_what_is_fatal(entry)]
        self._hanging = {side for side, entry in self._in_force.entries if entry.verdict == "timeout"}
        self._coverage = Coverage(op, search.pair)
        self._deaths: Counter[str] = Counter()
        #: What each of the user's unbounded known findings has covered, by its place.
        self._covered: dict[str, Extent | None] = {}
        self._passing = set(LISTED)
        if search.options.fails("imprecise"):
            self._passing.remove("imprecise")
        search.least_compared = CHUNK + 1

    def examine(self, batch: Batch) -> list[Result]:
        todo = self.new(batch.cases)
        results: list[Result] = []
        waiting: Submission | None = None
        while todo and not self.search.is_over:
            size = _CHUNK_AFTER_A_DEATH if self._deaths else batch.chunk
            chunk, todo = todo[:size], todo[size:]
            self._remember(chunk)
            if batch.sides:
                submission = self.trial.submit_to_each(chunk, batch.sides, batch.memo)
            else:
                submission = self.trial.submit(chunk, memo=batch.memo)
            results += self._judge(waiting)
            waiting = self._collect(submission)
            if self._deaths or not self.trial.separable:
                results += self._judge(waiting)
                waiting = None
        results += self._judge(waiting)
        self._replace_endangered_runners(results)
        return results

    def new(self, cases: Iterable[Case]) -> list[Case]:
        """Those that have not run yet, without what is known to be fatal."""
        new = []
        for case in cases:
            safe = without_fatal_input(self.op, case, self._fatal)
            if safe and safe.digest not in self.history:
                new.append(safe)
        return new

    def _remember(self, cases: Iterable[Case]) -> None:
        for case in cases:
            self.history[case.digest] = case if len(self.history) < _HISTORY else None

    def _collect(self, submission: Submission) -> Submission:
        with contextlib.ExitStack() as stack:
            for side in self._hanging:
                stack.enter_context(self.trial.expecting("timeout", side))
            return self.trial.collect(submission)

    def _replace_endangered_runners(self, results: Iterable[Result]) -> None:
        """A side that took a case outside the constraints may have written out of bounds."""
        endangered = set()
        for result in results:
            if not result.case.outside:
                continue
            for side, outcome in result.outcomes.items():
                if outcome.outputs is not None:
                    endangered.add(side)
        for side in endangered:
            self.search.engine.pool[side].replace()

    def _judge(self, submission: Submission | None) -> list[Result]:
        if submission is None:
            return []
        results = self.trial.judge(submission)
        for result in results:
            self._count(result)
        return results

    def _count(self, result: Result) -> None:
        tally = self.search.tally
        if result.void and not result.case.outside:
            tally.void = tally.void or result.void
            return
        listed: list[Suspect] = []
        matches: list[Match] = []
        for fault in without_eager_faults(result.faults):
            suspect = Suspect.of_call(result.case, fault)
            if fault.verdict in self._passing:
                listed.append(suspect)
            else:
                matches.append(self.matcher.match(suspect))
        dtype = self.op.dtype_of(result.case.args)
        if not result.outcomes:  # Every side refused a call that none has to take.
            tally.note(listed, dtype)
            return
        tally.add(result, listed, matches, dtype)
        self._count_usage(result, matches)
        self._coverage.add(result, matches)
        for match in matches:
            self._count_death(match.suspect.fault)
            for entry, part in match.taken:
                self._note_covered(entry, result.case, part)
            if match.rest:
                self.causes.add(Evidence(result, match.rest), self.result.cases + self.result.outside)

    def _count_usage(self, result: Result, matches: Sequence[Match]) -> None:
        """The checks that only calls have. One counts as judged if it was on any side."""
        usage, counts = result.case.usage, self.result.judged
        if result.case.outside or not result.compared:
            return
        judged.count(counts, "mutation", "")
        if usage.aliasing:
            judged.count(counts, "alias", "")
        check = DERIVATIVES.get(usage.derivative, "gradient")
        if check == "gradient":
            return
        reasons = {}
        for side, outcome in result.outcomes.items():
            reasons[side] = judged.UNSUPPORTED if outcome.derivatives is None else ""
        for fault in result.faults:
            if (fault.verdict, fault.check) == ("unjudged", check):
                reasons[fault.side] = fault.detail
        for match in matches:
            if match.is_unbounded and match.suspect.fault.check == check:
                reasons[match.suspect.fault.side] = judged.UNBOUNDED
        judged.count(counts, check, min(reasons.values()))

    def _count_death(self, fault: Fault) -> None:
        if fault.verdict not in _MAX_DEATHS:
            return
        self._deaths[fault.verdict] += 1
        if fault.verdict == "timeout":
            self._hanging.add(fault.side)
        if self._deaths[fault.verdict] >= _MAX_DEATHS[fault.verdict]:
            self.search.is_stopped = True

    def _note_covered(self, entry: Known, case: Case, fault: Fault) -> None:
        if entry.is_unbounded and not entry.shipped:
            self._covered[entry.place] = merge(self._covered.get(entry.place), Extent.of(self.op, case, fault))

    def investigate(self, is_last: bool) -> None:
        if not is_last:
            return
        result, notes = self.result, self.search.tally.notes
        findings = self.causes.findings(result.id, self.history, notes)
        for finding, cause in zip(findings, self.causes.confirmed.values(), strict=True):
            if finding.backend:
                self._coverage.spread(self.matcher, finding, cause.evidence[0])
        result.findings += findings
        failing = [cause.evidence[0].case for cause in self.causes.confirmed.values()]
        self.search.engine.store.save(result.id, failing)
        for entry, evidence in self._in_force.reproduced:
            result.findings.append(make_finding(result.id, self.trial, evidence.result, evidence.fault, entry))
            self._note_covered(entry, evidence.case, evidence.fault)
        result.coverage = self._coverage.concluded(result.findings, notes)
        result.stale, result.unbounded = self._in_force.stale, self._unbounded()
        if self.search.is_stopped:
            notes.add("cut short", result.target, "the search stopped after too many crashes or hangs", cases=0)

    def _unbounded(self) -> list[dict[str, Any]]:
        """The user's entries in force that cover any wrong value, with what they covered."""
        records = {}
        for _, entry in self._in_force.entries:
            if entry.is_unbounded and not entry.shipped:
                extent = self._covered.get(entry.place)
                records[entry.place] = {
                    "place": entry.place,
                    "operator": entry.operator,
                    "reason": entry.reason,
                    "elementwise": self.op.elementwise,
                    "extent": asdict(extent) if extent else {},
                }
        return list(records.values())

    def explained(self, error: NothingComparedError) -> CraftError:
        return self.op.error(error.cause, error.key)
