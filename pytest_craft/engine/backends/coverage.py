"""What a backend makes of one operator in each dtype."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Sequence

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.backends.participation import why_bypassed
from pytest_craft.engine.finding import Finding
from pytest_craft.engine.matcher import Match, Matcher
from pytest_craft.engine.notes import Notes
from pytest_craft.engine.suspect import Evidence
from pytest_craft.engine.trial import Result
from pytest_craft.errors import MappingError
from pytest_craft.oracle.verdict import LISTED
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.runner.target import Pair, Target
from pytest_craft.strategies.validity import is_valid

#: A dtype has the first of these that any of its cases has.
STATES = WRONG, RIGHT, UNTESTED, UNSUPPORTED = "wrong", "right", "untested", "unsupported"
#: Long double is slow on a larger call.
_THOROUGH_SIZE = 150_000


class Coverage:
    def __init__(self, op: Operator, pair: Pair) -> None:
        self.op, self.source = op, pair.source
        self._states: dict[Target, dict[str, str]] = {side: {} for side in pair.sides if side.is_backend_for(op)}
        self._reached: set[Target] = set()
        #: The dtypes in which the search suspected a fault.
        self._doubted: dict[Target, set[str]] = defaultdict(set)

    def add(self, result: Result, matches: Sequence[Match]) -> None:
        case = result.case
        if case.outside or case.usage.mixed:
            return
        for side in self._states:
            is_known = any(match.taken and match.suspect.fault.side == side for match in matches)
            if side in result.outcomes and not why_bypassed({self.op.name: self.op}, case, side, result.outcomes[side]):
                self._reached.add(side)
            state = WRONG if is_known else self._state(result, side)
            if state:
                self._note(side, self.op.dtype_of(case.args), state)
            if state and any(match.rest and match.suspect.fault.side == side for match in matches):
                self._doubted[side].add(self.op.dtype_of(case.args))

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

    def spread(self, matcher: Matcher, finding: Finding, evidence: Evidence[Result]) -> None:
        """The search gives each dtype other cases. None is right in which the case of a finding fails too."""
        fault, trial = evidence.fault, matcher.harness.trial(self.op.name)
        if fault.verdict in ("timeout", "flaky") or not trial.separable:
            return
        seen = set(finding.seen_in)
        for dtype, state in self._states.get(fault.side, {}).items():
            if state != RIGHT or dtype in seen:
                continue
            case = _in_dtype(self.op, evidence.case, dtype)
            if case is None:
                continue
            with contextlib.suppress(MappingError):  # The reference need not take what the cast made of the values.
                for result in trial.run([case], thorough=case.size <= _THOROUGH_SIZE, only=fault.side):
                    if any(matcher.uncovered(case, each) for each in filter(fault.is_like, result.faults)):
                        seen.add(dtype)
        finding.seen_in = [dtype for dtype in self.op.dtypes if dtype in seen]

    def concluded(self, findings: Sequence[Finding], notes: Notes) -> dict[str, dict[str, str]]:
        """By target and dtype. A dtype that the source lacks is left out, unless the backend has it."""
        by_target = {}
        for side, states in self._states.items():
            if any((each.verdict, each.target) == ("unconfirmed", side.name) for each in notes.values()):
                states.update((dtype, UNTESTED) for dtype in self._doubted[side] if states[dtype] == RIGHT)
            for finding in findings:
                for dtype in finding.seen_in if finding.side == side.name else ():
                    self._note(side, dtype, WRONG)
            if side not in self._reached and all(each.known for each in findings if each.side == side.name):
                states = dict.fromkeys(states, UNTESTED)  # What is wrong in it is the framework's alone.
            by_target[side.name] = {dtype: states[dtype] for dtype in self.op.dtypes if dtype in states}
        return by_target


def _in_dtype(op: Operator, case: Case, dtype: str) -> Case | None:
    """None if it is no valid call then."""
    if case.outside or case.usage.mixed or (case.wrt and dtypes.kind(dtype) != "float"):
        return None
    changes = {}
    for name in case.tensors.keys() & op.alike:
        tensor = case.tensors[name]
        values = tensor.data if dtypes.kind(dtype) == "complex" else tensor.data.real
        changes[name] = dtypes.make(values, dtype, tensor.view)
    changed = case.with_args(changes)
    return changed if is_valid(op, changed) else None
