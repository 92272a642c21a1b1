"""The investigation of a fault that no single call shows."""

from __future__ import annotations

from collections.abc import Sequence

from pytest_craft.engine.investigate import Investigation
from pytest_craft.engine.programs import reductions
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.shrink import Pass
from pytest_craft.engine.suspect import Evidence, Suspect
from pytest_craft.oracle.verdict import DEATHS
from pytest_craft.program.case import Case

#: Programs that shrinking one fault may try. Each death costs a new process, and each program a compilation.
_RUNS, _RUNS_AFTER_DEATHS, _COMPILATIONS = 250, 60, 24


class ProgramInvestigation(Investigation[Checked]):
    def attempt(self, case: Case) -> Evidence[Checked] | None:
        (checked,) = self.harness.checker.check([case])
        for suspect in filter(self._is_same, checked.faults):
            rest = self.matcher.match(suspect).rest
            if rest:
                return Evidence(checked, rest)
        return None

    def _is_same(self, other: Suspect) -> bool:
        """Whether a value has two right digits changes with every cut, so that does not count."""
        if not other.fault.is_like(self.fault):
            return False
        if self.suspect.call is None:
            return other.call is None
        return other.node.output == self.suspect.node.output

    def passes(self, case: Case) -> Sequence[Pass[Checked]]:
        return reductions.passes(self.harness.operators)

    def smallest(self, checked: Checked) -> Evidence[Checked] | None:
        """The smallest program in which fresh runners show the fault; None if they show it in none."""
        runs = _RUNS
        if self.side.compiles:
            runs = _COMPILATIONS
        elif self.fault.verdict in DEATHS:
            runs = _RUNS_AFTER_DEATHS
        small = self.confirm(self.minimize(Evidence(checked, self.suspect), runs, self.attempt).case)
        if _is_steady(small):
            return small
        whole = self.confirm(checked.case)
        if whole is None or not _is_steady(whole):
            return small or whole
        # What earlier runs left in the runner has misled the shrinker, so now each run gets a fresh one.
        small = self.confirm(self.minimize(whole, min(runs, _RUNS_AFTER_DEATHS), self.attempt_afresh).case)
        if _is_steady(small):
            return small
        return whole


def _is_steady(evidence: Evidence[Checked] | None) -> bool:
    return evidence is not None and evidence.fault.verdict != "flaky"
