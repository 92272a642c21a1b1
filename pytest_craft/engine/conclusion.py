"""An item's outcome. It passes only if something was compared and judged."""

from __future__ import annotations

from pytest_craft.engine import judged
from pytest_craft.engine.finding import Finding
from pytest_craft.engine.options import Options
from pytest_craft.engine.tally import Tally
from pytest_craft.errors import CraftError
from pytest_craft.oracle.judge import is_unsupported
from pytest_craft.oracle.verdict import SEVERITIES
from pytest_craft.runner.target import Pair


class NothingComparedError(CraftError):
    """The cases or the mappings are at fault, and no framework is."""

    def __init__(self, cause: str, key: str) -> None:
        super().__init__(cause)
        #: The key of an operator's entry that is to blame.
        self.cause, self.key = cause, key


def conclude(tally: Tally, pair: Pair, options: Options) -> None:
    result = tally.result
    result.findings.sort(key=_rank)
    result.notes = list(tally.notes.values())
    reasons = dict.fromkeys(each.reason for each in result.findings if each.known)
    if any(not each.known and options.fails(each.severity) for each in result.findings):
        result.outcome = "failed"
    elif reasons:
        result.outcome, result.message = "xfailed", f"known: {' '.join(reasons)}"
    elif result.compared > tally.wholly_unjudged:
        result.outcome = "passed"
    elif result.compared:
        result.outcome, result.message = "skipped", f"nothing was judged: {judged.main_reason(result.judged)}"
    else:
        result.outcome, result.message = "skipped", f"nothing was compared: {_why_nothing(tally, pair)}"


def _rank(finding: Finding) -> tuple[bool, int]:
    return finding.known, SEVERITIES.index(finding.severity)


def _why_nothing(tally: Tally, pair: Pair) -> str:
    """Raises NothingComparedError unless a framework only lacks a kernel."""
    result = tally.result
    if tally.void and not result.cases:
        raise NothingComparedError(f"the reference takes no case, so nothing was compared. {tally.void}", "reference")
    rejection = tally.notes.first("invalid")
    if rejection and not result.valid:
        if is_unsupported(pair.source, rejection.detail):
            return f"{result.source} does not support it: {rejection.detail}"
        cause = f"{result.source} rejects every case, so nothing was compared. {rejection.detail}"
        raise NothingComparedError(cause, pair.source.framework)
    refusal = tally.notes.first("unsupported")
    if refusal:
        return f"{refusal.target} does not support it: {refusal.detail}"
    return "there was no case to run"
