"""From a suspect to the evidence of a finding: shrink its case, and confirm it in fresh runners."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Generic

from pytest_craft.engine.matcher import Matcher
from pytest_craft.engine.shrink import Pass, Shrinker
from pytest_craft.engine.suspect import Evidence, R, Suspect
from pytest_craft.program.case import Case
from pytest_craft.runner.target import Target

_FRESH_RUNNERS = 3


class Investigation(ABC, Generic[R]):
    """A subclass says what the same fault is, and how its kind of case is made smaller."""

    def __init__(self, matcher: Matcher, suspect: Suspect, seconds: float) -> None:
        self.matcher, self.suspect, self.seconds = matcher, suspect, seconds
        self.harness, self.engine = matcher.harness, matcher.engine
        self.fault, self.side = suspect.fault, suspect.fault.side
        #: Those whose runners bear on the fault.
        self.sides: Sequence[Target] = [self.side]

    @abstractmethod
    def attempt(self, case: Case) -> Evidence[R] | None:
        """The same fault in this case, less what known findings cover."""

    @abstractmethod
    def passes(self, case: Case) -> Sequence[Pass[R]]: ...

    def attempt_afresh(self, case: Case) -> Evidence[R] | None:
        for side in self.sides:
            self.engine.pool[side].replace()
        return self.attempt(case)

    def minimize(self, start: Evidence[R], runs: int, attempt: Callable[[Case], Evidence[R] | None]) -> Evidence[R]:
        with self.engine.clock.phase("shrink"):
            return Shrinker(start, attempt, runs, self.seconds).run(self.passes(start.case))

    def confirm(self, case: Case) -> Evidence[R] | None:
        """The fault as fresh runners show it: `flaky` if only some do, and None if none does."""
        needed = 2
        if self.fault.verdict == "timeout":
            needed = 1
        shown: list[Evidence[R]] = []
        with self.engine.clock.phase("confirm"):
            for number in range(1, _FRESH_RUNNERS + 1):
                evidence = self.attempt_afresh(case)
                if evidence:
                    shown.append(evidence)
                if len(shown) == number == needed:
                    return shown[-1]
        if not shown:
            return None
        fault = shown[0].fault
        detail = f"only {len(shown)} of {_FRESH_RUNNERS} fresh runners show this {fault.verdict}. {fault.detail}"
        return shown[0].with_fault(replace(fault, verdict="flaky", detail=detail.strip()))
