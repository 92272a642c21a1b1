"""What a backend makes of one operator in each dtype."""

from __future__ import annotations

from collections.abc import Sequence

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.backends.participation import why_bypassed
from pytest_craft.engine.finding import Finding
from pytest_craft.engine.matcher import Match
from pytest_craft.engine.trial import Result
from pytest_craft.oracle.verdict import LISTED
from pytest_craft.runner.target import Pair, Target

#: A dtype has the first of these that any of its cases has.
STATES = WRONG, RIGHT, UNTESTED, UNSUPPORTED = "wrong", "right", "untested", "unsupported"


class Coverage:
    def __init__(self, op: Operator, pair: Pair) -> None:
        self.op, self.source = op, pair.source
        self._states: dict[Target, dict[str, str]] = {side: {} for side in pair.sides if side.is_backend_for(op)}

    def add(self, result: Result, matches: Sequence[Match]) -> None:
        case = result.case
        if case.outside or case.usage.mixed:
            return
        for side in self._states:
            is_known = any(match.taken and match.suspect.fault.side == side for match in matches)
            state = WRONG if is_known else self._state(result, side)
            if state:
                self._note(side, self.op.dtype_of(case.args), state)

    def _state(self, result: Result, side: Target) -> str:
        """A fault makes its dtype wrong only once it is a finding."""
        if result.rejection:
            return UNSUPPORTED if side == self.source else ""
        faults = [each for each in result.faults if each.side == side]
        outcome = result.outcomes.get(side)
        if outcome is None:
            return ""
        if any(each.verdict not in LISTED or (each.verdict, each.check) == ("unjudged", "value") for each in faults):
            return UNTESTED
        if outcome.outputs is None:
            return UNSUPPORTED
        if why_bypassed({self.op.name: self.op}, result.case, side, outcome):
            return UNTESTED
        return RIGHT

    def _note(self, side: Target, dtype: str, state: str) -> None:
        states = self._states[side]
        states[dtype] = min(state, states.get(dtype, state), key=STATES.index)

    def concluded(self, findings: Sequence[Finding]) -> dict[str, dict[str, str]]:
        """By target and dtype. A dtype that the source lacks is left out, unless the backend has it."""
        by_target = {}
        for side, states in self._states.items():
            for finding in findings:
                for dtype in finding.seen_in if finding.side == side.name else ():
                    self._note(side, dtype, WRONG)
            by_target[side.name] = {dtype: states[dtype] for dtype in self.op.dtypes if dtype in states}
        return by_target
