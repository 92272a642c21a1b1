"""What an item's cases came to: the counts, what was judged, and what is listed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine import judged
from pytest_craft.engine.backends.participation import BYPASSED, why_bypassed
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.matcher import Match
from pytest_craft.engine.notes import Notes
from pytest_craft.engine.suspect import Examined, Suspect
from pytest_craft.oracle.verdict import DEATHS, Check


class Tally:
    def __init__(self, result: ItemResult, operators: Mapping[str, Operator]) -> None:
        self.result, self.operators = result, operators
        self.notes = Notes()
        #: What the reference raised on the first case that it did not take.
        self.void = ""
        #: Cases that were compared, and of which no node was judged by any check.
        self.wholly_unjudged = 0

    def add(self, examined: Examined, listed: Sequence[Suspect], matches: Sequence[Match], dtype: str = "") -> None:
        """`listed` holds the faults that pass, and `matches` the others, held against the known findings."""
        if examined.rejection:
            self.notes.add("invalid", self.result.source, examined.rejection, dtype)
        if listed:
            self.note(listed, dtype)
        if examined.case.outside:
            self.result.outside += 1
            return
        self._count_backends(examined, dtype)
        self.result.cases += 1
        self.result.valid += not examined.rejection
        self.result.compared += examined.compared
        is_judged = self._count(examined, "value", listed, matches)
        if examined.case.wrt:
            is_judged |= self._count(examined, "gradient", listed, matches)
        self.wholly_unjudged += examined.compared and not is_judged

    def _count_backends(self, examined: Examined, dtype: str) -> None:
        through = self.result.through
        for side, outcome in examined.outcomes.items():
            if not (side.hooks.given and examined.compared):
                continue
            reason = why_bypassed(self.operators, examined.case, side, outcome)
            through[side.name] = through.get(side.name, 0) + (not reason)
            if reason:
                self.notes.add(BYPASSED, side.name, reason, dtype)

    def _prefix(self, suspect: Suspect) -> str:
        """Where cases can call several operators, a note says which one it is about."""
        if len(self.operators) == 1:
            return ""
        return f"{suspect.operator}: "

    def note(self, listed: Sequence[Suspect], dtype: str) -> None:
        distinct = set()
        for suspect in listed:
            fault, prefix = suspect.fault, self._prefix(suspect)
            if fault.verdict == "imprecise" and suspect.call:
                self.notes.add_imprecise(self.operators[suspect.operator], suspect.call, fault, prefix)
            elif fault.verdict != "unjudged":
                distinct.add((fault.verdict, fault.side.name, f"{prefix}{fault.detail}".removesuffix(": ")))
        for verdict, side, detail in sorted(distinct):
            self.notes.add(verdict, side, detail, dtype)

    def _count(self, examined: Examined, check: Check, listed: Sequence[Suspect], matches: Sequence[Match]) -> bool:
        """Count the case under one check. True if that judged at least one of its nodes."""
        no_result = _why_no_result(examined, check, matches)
        reason, unjudged_nodes = "", set()
        for suspect in listed:
            if suspect.fault.verdict == "unjudged" and suspect.fault.check == check:
                reason = self._prefix(suspect) + suspect.fault.detail
                unjudged_nodes.add(suspect.node.output)
        for match in matches:
            if match.is_unbounded and match.suspect.fault.check == check:
                reason = judged.UNBOUNDED
                unjudged_nodes.add(match.suspect.node.output)
        judged.count(self.result.judged, check, no_result or reason)
        return not no_result and len(unjudged_nodes) < len(examined.case.program.nodes)


def _why_no_result(examined: Examined, check: Check, matches: Sequence[Match]) -> str:
    """Why a side gave nothing for this check to judge; empty if both gave something."""
    if examined.rejection:
        return judged.REJECTED
    if not examined.compared:
        missing = "value"
    elif check == "gradient" and not examined.has_gradients:
        missing = "gradient"
    else:
        return ""
    for match in matches:
        fault = match.suspect.fault
        if fault.check == missing and fault.verdict in ("error", *DEATHS):
            return judged.NO_RESULT
    return judged.UNSUPPORTED
