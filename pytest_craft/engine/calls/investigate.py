"""The investigation of a fault of one call."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from pytest_craft.engine.calls import reductions
from pytest_craft.engine.investigate import Investigation
from pytest_craft.engine.matcher import Matcher
from pytest_craft.engine.origin import without_eager_faults
from pytest_craft.engine.shrink import Pass
from pytest_craft.engine.suspect import Evidence, Suspect
from pytest_craft.engine.trial import Memo, Result
from pytest_craft.errors import MappingError
from pytest_craft.oracle.verdict import DEATHS, ORDINARY, Fault
from pytest_craft.program.case import Case
from pytest_craft.program.usage import DERIVATIVES
from pytest_craft.runner.outcome import Outcome, make_job

T = TypeVar("T")
#: What a suspect was shrunk to, and what fresh runners made of a case. Both are the same in every direction.
Answers = dict[tuple[object, ...], Any]
Attempt = Callable[[Case], Evidence[Result] | None]

#: Runs that shrinking may spend. Each death costs a new process, and each new shape a compilation.
_RUNS, _RUNS_AFTER_DEATHS = 400, 80
#: Layouts that shrinking may give a compiler's front end, for each that an item gives the whole compiler.
_FRONT_END_SHARE = 8
#: A fault that comes and goes gets at least and at most this many calls in a row to show itself.
_LEAST_REPEATS, _MOST_REPEATS, _REPEATS_AT_ONCE = 200, 4000, 50
#: Long double has no BLAS, and would take minutes over a layer of a real model.
_THOROUGH_SIZE = 150_000


@dataclass(frozen=True)
class Shrunk:
    smallest: Evidence[Result]
    #: The case from which shrinking began.
    first: Evidence[Result]


class CallInvestigation(Investigation[Result]):
    def __init__(self, matcher: Matcher, suspect: Suspect, seconds: float, answers: Answers) -> None:
        super().__init__(matcher, suspect, seconds)
        self.trial = self.harness.trial(suspect.operator)
        self.op = self.trial.op
        if not self.trial.separable:
            self.sides = self.trial.pair.sides
        # An exception is a fault only on input that the source takes. Other faults need no second side.
        is_exception = self.fault.verdict == "error" and self.fault.check == "value"
        self._only = self.side if self.trial.separable and not is_exception else None
        self._answers = answers if self._only else {}

    def _is_same(self, fault: Fault) -> bool:
        """A smaller case must fail in the same way, and never on a more exotic input: that would be another fault."""
        if fault.kind != self.fault.kind:
            return False
        if self.op.elementwise and fault.positions.size:
            return fault.inputs in (self.fault.inputs, {ORDINARY})
        return fault.inputs <= self.fault.inputs | {ORDINARY}

    def attempt(self, case: Case, outcome: Outcome | None = None) -> Evidence[Result] | None:
        """With an `outcome`, that is judged in place of running the suspect's side again."""
        memo: Memo = {}
        if outcome:
            memo[self.side, case.digest] = outcome, None
        try:
            results = self.trial.run([case], case.size <= _THOROUGH_SIZE, self._only, memo)
        except MappingError:
            return None  # The search has run the mapping already. Shrinking reached a case that its reference refuses.
        for result in results:
            for fault in filter(self._is_same, self._own_faults(result)):
                rest = self.matcher.uncovered(case, fault)
                if rest:
                    return Evidence.of_call(result, rest)
        return None

    def _own_faults(self, result: Result) -> list[Fault]:
        """A compiler's fault must not shrink into one that the pair's eager side has too."""
        eager = self.side.eager
        if not (self.side.mode.compiles and eager in self.trial.pair.sides and any(map(self._is_same, result.faults))):
            return result.faults
        faults = list(result.faults)
        if eager not in result.outcomes:
            for twin in self.trial.run([result.case], only=eager):
                faults += twin.faults
        return without_eager_faults(faults)

    def passes(self, case: Case) -> Sequence[Pass[Result]]:
        return reductions.passes(self.op, case)

    def _once(self, step: Callable[[Case], T], case: Case) -> T:
        key = (step.__name__, self.fault.kind, self.fault.inputs, case.digest)
        if key not in self._answers:
            self._answers[key] = step(case)
        answer: T = self._answers[key]
        return answer

    def shrink(self, case: Case) -> Shrunk | None:
        """None if a wider reference clears the case, or it does not fail again."""
        with self.trial.expecting(self.fault.verdict, self.side), self.engine.clock.phase("shrink"):
            return self._once(self._shrink, case)

    def _shrink(self, case: Case) -> Shrunk | None:
        first = self._first_failing(case)
        if first is None:
            return None
        if self.side.recording or self.op.distribution:
            return Shrunk(first, first)
        runs = _RUNS
        if self.fault.verdict in DEATHS:
            runs = _RUNS_AFTER_DEATHS
        if self.side.builds_kernels:
            return Shrunk(self._minimize_compiled(first, runs), first)
        return Shrunk(self.minimize(first, runs, self.attempt), first)

    def _minimize_compiled(self, first: Evidence[Result], runs: int) -> Evidence[Result]:
        """A fault that the compiler's front end shows is shrunk there, and the result tried on the whole compiler."""
        shapes = self.side.max_shapes
        if self.side.mode.stages and self._attempt_in_front(first.case):
            attempt = _within_layouts(self._attempt_in_front, first.case, _FRONT_END_SHARE * shapes)
            smallest = self.attempt(self.minimize(first, runs, attempt).case)
            if smallest:
                return smallest
        return self.minimize(first, runs, _within_layouts(self.attempt, first.case, 2 * shapes))

    def _attempt_in_front(self, case: Case) -> Evidence[Result] | None:
        if not self.trial.offers(self.side, case):
            return None
        job = make_job(case, self.op, self.side)._replace(stage=self.side.mode.stages[-1])
        return self.attempt(case, *self.trial.pool[self.side].run([job]))

    def _first_failing(self, case: Case) -> Evidence[Result] | None:
        if self.side.recording:
            return self.attempt(case)
        plain = case
        if self.fault.check not in (*DERIVATIVES.values(), "mutation"):
            plain = case.without_gradients()
        starts = [*reductions.single_elements(self.op, plain, self.fault), plain]
        if self.side.compiles and case.wrt != plain.wrt:
            starts.append(case)  # With gradients its graph is another.
        for start in starts:
            evidence = self.attempt(start)
            if evidence:
                return evidence
        if self.side.mode.stages:
            return self.attempt_afresh(case)  # A graph's first call takes a path of its own.
        return None

    def confirm(self, case: Case) -> Evidence[Result] | None:
        evidence = self._once(super().confirm, case)
        return evidence and self._with_other_side(evidence)

    def first_confirmed(self, cases: Sequence[Case]) -> Evidence[Result] | None:
        for case in cases:
            evidence = self.confirm(case)
            if evidence:
                return evidence
        return None

    def earlier_call(self, case: Case, history: Sequence[Case]) -> Evidence[Result] | None:
        """For a fault that no fresh runner shows: the one call of `history` whose state it needs, if there is one."""
        calls = [each.without_gradients() for each in history if self.trial.offers(self.side, each)]
        if self.side.hooks.compile:
            # It was converted on the first call of its layout, whose values it may have kept.
            calls = [each for each in calls if each.layout == case.layout][:1]
        elif self.side.compiles:
            # The kernel of another layout may have written out of bounds.
            calls = list({each.structure: each for each in history if self.trial.offers(self.side, each)}.values())
        if self.side.recording or not calls or not self._fails_after(calls, case):
            return None
        while len(calls) > 1:
            earlier, later = calls[: len(calls) // 2], calls[len(calls) // 2 :]
            if self._fails_after(later, case):
                calls = later
            elif self._fails_after(earlier, case):
                calls = earlier
            else:
                return None
        evidence = self.confirm(replace(case, after=calls[0]))
        if evidence is None or evidence.fault.verdict == "flaky":
            return None
        return evidence

    def _fails_after(self, calls: Sequence[Case], case: Case) -> bool:
        runner = self.trial.pool[self.side]
        runner.replace()
        runner.run([make_job(each, self.op, self.side) for each in calls])
        return self.attempt(case) is not None

    def intermittent(self, case: Case, calls: int) -> Evidence[Result] | None:
        """For a fault that no single call shows: whether repeating the call brings it about in two fresh runners."""
        if self.side.recording or self.fault.verdict == "timeout":
            return None
        calls = min(max(calls, _LEAST_REPEATS), _MOST_REPEATS)
        first = self._repeated(case, calls)
        if first is None or self._repeated(case, calls) is None:
            return None
        evidence, number = first
        fault = evidence.fault
        detail = f"the same call gives this {fault.verdict} only now and then: first at call {number}. {fault.detail}"
        flaky = replace(fault, verdict="flaky", detail=detail.strip(), repeats=calls)
        return self._with_other_side(evidence.with_fault(flaky))

    def _repeated(self, case: Case, calls: int) -> tuple[Evidence[Result], int] | None:
        runner, job = self.trial.pool[self.side], make_job(case, self.op, self.side)
        runner.replace()
        deadline, judged = time.monotonic() + self.seconds, set()
        for start in range(0, calls, _REPEATS_AT_ONCE):
            for number, outcome in enumerate(runner.run([job] * _REPEATS_AT_ONCE), start + 1):
                if outcome.fingerprint in judged:
                    continue
                judged.add(outcome.fingerprint)
                evidence = self.attempt(case, outcome)
                if evidence:
                    return evidence, number
            if start >= _LEAST_REPEATS and time.monotonic() > deadline:
                break
        return None

    def _with_other_side(self, evidence: Evidence[Result]) -> Evidence[Result]:
        """What the other side makes of the case, to show beside the wrong values."""
        outcomes = {}
        for side in self.trial.pair.sides:
            if side in evidence.result.outcomes:
                outcomes[side] = evidence.result.outcomes[side]
            elif evidence.fault.positions.size and not side.compiles and not side.recording:
                for result in self.trial.run([evidence.case], only=side):
                    outcomes |= result.outcomes
        return replace(evidence, result=replace(evidence.result, outcomes=outcomes))


def _within_layouts(attempt: Attempt, start: Case, most: int) -> Attempt:
    """Past this many new layouts, only other values for those are tried. They need no compilation."""
    compiled = {start.structure}

    def limited(case: Case) -> Evidence[Result] | None:
        if case.structure not in compiled and len(compiled) > most:
            return None
        compiled.add(case.structure)
        return attempt(case)

    return limited
