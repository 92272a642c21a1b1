"""From a suspect to a finding: check it thoroughly, shrink it, and confirm it in fresh runners."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from pytest_craft.engine import reductions
from pytest_craft.engine.ledger import Ledger
from pytest_craft.engine.shrink import Shrinker
from pytest_craft.engine.trial import Memo, Result, Trial
from pytest_craft.errors import MappingError
from pytest_craft.oracle.verdict import ORDINARY, Fault
from pytest_craft.program.case import Case
from pytest_craft.runner.outcome import Outcome, make_job

Evidence = tuple[Result, Fault]
T = TypeVar("T")

#: Runs that shrinking may spend. Each death costs a new process, and each new shape a compilation.
_RUNS, _RUNS_AFTER_DEATHS = 400, 80
_FRESH_RUNNERS = 3
#: A fault that comes and goes gets at least and at most this many calls in a row to show itself.
_REPEATS, _REPEATS_AT_ONCE = (200, 4000), 50
#: Long double has no BLAS, and would take minutes over a layer of a real model.
_THOROUGH_SIZE = 150_000


class Investigation:
    def __init__(
        self, trial: Trial, ledger: Ledger, suspect: Fault, seconds: float, memo: dict[tuple[object, ...], Any]
    ) -> None:
        # An exception is a fault only on input that the source takes. Other faults need no second side.
        self.alone = trial.separable and (suspect.verdict != "error" or suspect.check != "value")
        self.memo = memo if self.alone else {}
        self.trial, self.ledger, self.suspect, self.seconds = trial, ledger, suspect, seconds
        self.op, self.side = trial.op, suspect.side

    def _is_same(self, fault: Fault) -> bool:
        """A smaller case must fail in the same way, and never on a more exotic input: that would be another fault."""
        if fault.kind != self.suspect.kind:
            return False
        if self.op.elementwise and fault.positions.size:
            return fault.inputs in (self.suspect.inputs, {ORDINARY})
        return fault.inputs <= self.suspect.inputs | {ORDINARY}

    def attempt(self, case: Case, outcome: Outcome | None = None) -> Evidence | None:
        """With an `outcome`, that is judged in place of running the suspect's side again."""
        memo: Memo = {(self.side, case.digest): (outcome, None)} if outcome else {}
        try:
            results = self.trial.run([case], case.size <= _THOROUGH_SIZE, self.side if self.alone else None, memo)
        except MappingError:
            return None  # The search has run the mapping already. Shrinking reached a case that its reference refuses.
        for result in results:
            for fault in result.faults:
                if self._is_same(fault) and (rest := self.ledger.uncovered(case, fault)):
                    return result, rest
        return None

    def _once(self, step: Callable[[Case], T], case: Case) -> T:
        key = (step.__name__, self.suspect.kind, self.suspect.inputs, case.digest)
        if key not in self.memo:
            self.memo[key] = step(case)
        result: T = self.memo[key]
        return result

    def shrink(self, case: Case) -> tuple[Evidence, Evidence] | None:
        """The smallest failing case and the first; None if a wider reference clears it, or it does not fail again."""
        with self.trial.expecting(self.suspect.verdict, self.side):
            return self._once(self._shrink, case)

    def _shrink(self, case: Case) -> tuple[Evidence, Evidence] | None:
        if self.suspect.check != "gradient":
            case = case.without_gradients() if not self.side.compiles and not self.side.recording else case
        if self.side.recording:
            evidence = self.attempt(case)
            return (evidence, evidence) if evidence else None
        starts = [*reductions.single_elements(self.op, case, self.suspect), case]
        first = next(filter(None, map(self.attempt, starts)), None)
        if first is None:
            return None
        smallest = first

        def fails(candidate: Case) -> bool:
            if (evidence := self.attempt(candidate)) is None:
                return False
            seen[candidate.digest] = evidence
            return True

        seen = {first[0].case.digest: first}
        runs = _RUNS_AFTER_DEATHS if self.suspect.verdict in ("crash", "timeout") else _RUNS
        if self.side.compiles:
            runs = min(runs, 2 * self.side.max_shapes)
        if not self.op.distribution:
            smallest = seen[Shrinker(self.op, fails, runs, self.seconds).shrink(first[0].case).digest]
        return smallest, first

    def confirm(self, case: Case) -> Evidence | None:
        """The fault as fresh runners show it: `flaky` if only some do, and None if none does."""
        evidence = self._once(self._confirm, case)
        return evidence and self._with_other_side(evidence)

    def _confirm(self, case: Case) -> Evidence | None:
        shown: list[Evidence] = []
        for number in range(1, _FRESH_RUNNERS + 1):
            for side in [self.side] if self.trial.separable else self.trial.pair.sides:
                self.trial.pool[side].replace()
            shown += filter(None, [self.attempt(case)])
            if len(shown) == number == (1 if self.suspect.verdict == "timeout" else 2):
                return shown[-1]
        if not shown:
            return None
        result, fault = shown[0]
        detail = f"only {len(shown)} of {_FRESH_RUNNERS} fresh runners show this {fault.verdict}. {fault.detail}"
        return result, replace(fault, verdict="flaky", detail=detail.strip())

    def earlier_call(self, case: Case, history: Sequence[Case]) -> Evidence | None:
        """For a fault that no fresh runner shows: the one call of `history` whose state it needs, if there is one."""

        def fails_after(calls: Sequence[Case]) -> bool:
            runner = self.trial.pool[self.side]
            runner.replace()
            runner.run([make_job(each, self.op, self.side.framework) for each in calls])
            return self.attempt(case) is not None

        calls = [each.without_gradients() for each in history if self.trial.offers(self.side, each)]
        if self.side.compiles or self.side.recording or not fails_after(calls):
            return None
        while len(calls) > 1:
            halves = calls[len(calls) // 2 :], calls[: len(calls) // 2]
            calls = next(filter(fails_after, halves), [])
        evidence = self.confirm(replace(case, after=calls[0])) if calls else None
        return evidence if evidence and evidence[1].verdict != "flaky" else None

    def intermittent(self, case: Case, calls: int) -> Evidence | None:
        """For a fault that no single call shows: whether repeating the call brings it about in two fresh runners."""
        if self.side.recording or self.suspect.verdict == "timeout":
            return None
        calls = min(max(calls, _REPEATS[0]), _REPEATS[1])
        first = self._repeated(case, calls)
        if first is None or self._repeated(case, calls) is None:
            return None
        (result, fault), number = first
        detail = f"the same call gives this {fault.verdict} only now and then: first at call {number}. {fault.detail}"
        return self._with_other_side((result, replace(fault, verdict="flaky", detail=detail.strip(), repeats=calls)))

    def _repeated(self, case: Case, calls: int) -> tuple[Evidence, int] | None:
        runner, job = self.trial.pool[self.side], make_job(case, self.op, self.side.framework)
        runner.replace()
        deadline, judged = time.monotonic() + self.seconds, set()
        for start in range(0, calls, _REPEATS_AT_ONCE):
            for number, outcome in enumerate(runner.run([job] * _REPEATS_AT_ONCE), start + 1):
                if outcome.fingerprint not in judged:
                    judged.add(outcome.fingerprint)
                    if evidence := self.attempt(case, outcome):
                        return evidence, number
            if start >= _REPEATS[0] and time.monotonic() > deadline:
                break
        return None

    def _with_other_side(self, evidence: Evidence) -> Evidence:
        """What the other side makes of the case, to show beside the wrong values."""
        result, fault = evidence
        outcomes = {}
        for side in self.trial.pair.sides:
            if side in result.outcomes:
                outcomes[side] = result.outcomes[side]
            elif fault.positions.size and not side.compiles and not side.recording:
                for each in self.trial.run([result.case], only=side):
                    outcomes |= each.outcomes
        return replace(result, outcomes=outcomes), fault
