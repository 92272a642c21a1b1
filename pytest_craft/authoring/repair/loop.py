"""One item with repairs: find what stopped it, try what is proposed, and search again with what is accepted."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from pytest_craft.authoring.documentation.manual import SIGNATURE_ERROR
from pytest_craft.authoring.llm.endpoint import LlmError
from pytest_craft.authoring.repair.cache import Cache
from pytest_craft.authoring.repair.failure import Failure, failure_of
from pytest_craft.authoring.repair.patch import binding_keys
from pytest_craft.authoring.repair.proposal import Attempt, Repair
from pytest_craft.authoring.repair.verify import Verifier, repaired, short
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.context import Engine
from pytest_craft.engine.finding import Finding, ItemResult
from pytest_craft.engine.trial import offers
from pytest_craft.errors import MappingError, RunnerError
from pytest_craft.oracle.verdict import SEVERITIES
from pytest_craft.program import codec, dtypes
from pytest_craft.program.case import Case
from pytest_craft.runner.outcome import make_job
from pytest_craft.runner.target import Pair, Target
from pytest_craft.sources.operators import check_operator
from pytest_craft.strategies.edges import probes

#: Both sides of an item may be broken, and one repair can bring the next exception to light.
MAX_REPAIRS = 3
#: Far more than any implementation of the hook has use for. It ends one that never stops proposing.
MAX_PROPOSALS = 50

#: Gives each proposal for a failure with its author, lazily, so that no one is asked after one is accepted.
Proposals = Callable[[Failure], Iterable[tuple[str, Repair | LlmError]]]
#: One proposal and its fate, as the report stores it.
RepairRecord = dict[str, Any]


@dataclass(frozen=True)
class _Accepted:
    op: Operator
    #: Of the search with the repair.
    result: ItemResult
    #: The earlier findings that the repair does not answer for.
    standing: list[Finding]


def may_be_repaired(op: Operator, result: ItemResult) -> bool:
    """Cheap, since every item asks. The catalogue's skipped items are known to lack a kernel."""
    if result.outcome == "failed":
        return any(map(_is_repairable, result.findings))
    return result.outcome == "error" or (result.outcome == "skipped" and not op.shipped)


def _is_repairable(finding: Finding) -> bool:
    """A new exception or crash of one call on valid input."""
    is_plain = not finding.case["outside"] and "after" not in finding.case
    return finding.verdict in ("error", "crash") and finding.check == "value" and not finding.known and is_plain


@dataclass
class Repairer:
    engine: Engine
    proposals: Proposals
    cache: Cache = field(default_factory=Cache)
    #: Failures that nobody could repair. The other directions of an operator do not pay for them again.
    _unrepaired: dict[tuple[object, ...], list[RepairRecord]] = field(default_factory=dict)

    def repair(
        self, op: Operator, pair: Pair, result: ItemResult, seconds: float | None
    ) -> tuple[Operator, ItemResult]:
        """The operator as it was last searched, and the item's result."""
        records: list[RepairRecord] = []
        standing: list[Finding] = []
        for _ in range(MAX_REPAIRS):
            if not may_be_repaired(op, result):
                break
            accepted = None
            for verifier in self._failures(op, pair, result):
                accepted, new_records = self._try_proposals(verifier, pair, result, seconds)
                records += new_records
                if accepted:
                    break
            if accepted is None:
                break
            op, result = accepted.op, accepted.result
            standing += accepted.standing
        result.repairs += records
        self._restore(standing, result)
        return op, result

    def _restore(self, earlier: list[Finding], result: ItemResult) -> None:
        """Add the findings from before a repair that the last search no longer met."""
        found = {finding.id for finding in result.findings}
        lost = [finding for finding in earlier if finding.id not in found]
        if not lost:
            return
        result.findings = sorted([*lost, *result.findings], key=_report_order)
        for finding in lost:
            if self.engine.options.fails(finding.severity):
                result.outcome, result.message = "failed", ""

    def _failures(self, op: Operator, pair: Pair, result: ItemResult) -> Iterator[Verifier]:
        """An exception and a crash for each side, at most. A compiler's binding is tried without it."""
        if pair.source.recording or pair.target.recording:
            return
        if any(op.key_of(side) != side.framework for side in pair.sides):
            return  # Only a framework's own binding is repaired.
        for side in pair.sides:
            if side == pair.target and side.framework == pair.source.framework:
                return  # The same binding works on the source, so the fault is the mode's or the device's.
            verifiers = []
            try:
                for cases in _suspect_cases(op, side, result):
                    verifiers.append(self._verifier(op, pair.eager, side.eager, cases))
            except (MappingError, RunnerError):
                return
            yield from filter(None, verifiers)

    def _verifier(self, op: Operator, pair: Pair, side: Target, cases: list[Case]) -> Verifier | None:
        """For a side that names something missing, or that takes none of the cases."""
        cases = [case for case in cases if offers(op, side, case)]
        jobs = [make_job(case.without_gradients(), op, side.framework) for case in cases]
        outcomes = self.engine.pool[side].run(jobs)
        if not outcomes:
            return None
        for outcome in outcomes:
            if outcome.outputs is not None or outcome.problem == "fallback" or outcome.death == "timeout":
                return None
        return Verifier(self.engine, op, pair, side, cases[0], short(outcomes[0].error), bool(outcomes[0].death))

    def _try_proposals(
        self, verifier: Verifier, pair: Pair, result: ItemResult, seconds: float | None
    ) -> tuple[_Accepted | None, list[RepairRecord]]:
        """The first proposal that is accepted, and a record of each one up to it."""
        op, framework = verifier.op, verifier.side.framework
        side = pair.source if pair.source.framework == framework else pair.target
        key = op.name, op.path, verifier.side, verifier.binding.call.text, verifier.binding.when, verifier.crashed
        if key in self._unrepaired:
            return None, [record | {"item": result.id} for record in self._unrepaired[key]]
        records = []
        for by, proposal, cached in itertools.islice(self._proposed(verifier), MAX_PROPOSALS):
            record = _record(verifier, side, result.id, by, cached)
            records.append(record)
            if isinstance(proposal, LlmError):
                record.update(action="none", problem=proposal.kind, detail=str(proposal))
                continue
            attempt = verifier.check(proposal)
            record.update(_outcome(attempt))
            if not attempt.accepted:
                continue
            new_op = repaired(op, framework, proposal)
            new_result = check_operator(self.engine, new_op, pair, seconds)
            attempt = _after_search(attempt, new_result, side)
            record.update(_outcome(attempt))
            if not attempt.accepted:
                continue
            standing = _standing(result, side, verifier, new_op)
            record["standing"] = [finding.id for finding in standing]
            record["workaround"] = verifier.crashed
            record["after"] = binding_keys(new_op.bindings[framework]).model_dump()
            if not cached:
                self.cache.save(op, framework, proposal, by)
            return _Accepted(new_op, new_result, standing), records
        self._unrepaired[key] = records
        return None, records

    def _proposed(self, verifier: Verifier) -> Iterator[tuple[str, Repair | LlmError, bool]]:
        """Each proposal with its author, and whether it comes from the cache."""
        saved = self.cache.load(verifier.op, verifier.side.framework)
        if saved:
            repair, by = saved
            yield by, repair, True
        for by, proposal in self.proposals(failure_of(verifier)):
            yield by, proposal, False


def _report_order(finding: Finding) -> tuple[bool, int]:
    return finding.known, SEVERITIES.index(finding.severity)


def _suspect_cases(op: Operator, side: Target, result: ItemResult) -> list[list[Case]]:
    """The case of the side's first exception and that of its first crash; or, if nothing was compared, the probes."""
    if result.outcome != "failed":
        cases = []
        for dtype in op.dtypes:
            cases += probes(op, dtype)
        return [cases]
    findings = [finding for finding in result.findings if _is_repairable(finding) and finding.side == side.name]
    findings.sort(key=lambda finding: not SIGNATURE_ERROR.search(finding.detail))
    groups = []
    for verdict in ("error", "crash"):
        for finding in findings:
            if finding.verdict == verdict:
                groups.append([codec.decode_case(finding.case)])
                break
    return groups


def _after_search(attempt: Attempt, result: ItemResult, side: Target) -> Attempt:
    """The item's whole search is the last check. A framework is not blamed for what may be the repair's mistake."""
    if (attempt.repair.when or attempt.repair.dtypes) and result.outcome == "skipped":
        return replace(attempt, accepted=False, detail="the search with it compares nothing")
    for finding in result.findings:
        if finding.known or finding.side != side.name or finding.verdict not in ("defect", "disagree"):
            continue
        if finding.inputs == ["ordinary"] and finding.dtype not in dtypes.HALVES and finding.check != "gradient":
            detail = f"the search with it finds a wrong {finding.check} on ordinary {finding.dtype} input"
            return replace(attempt, accepted=False, detail=detail)
    return attempt


def _standing(result: ItemResult, side: Target, verifier: Verifier, new_op: Operator) -> list[Finding]:
    standing = []
    for finding in result.findings:
        if finding.side == side.name and not finding.known and not _is_answered(finding, verifier, new_op):
            standing.append(finding)
    return standing


def _is_answered(finding: Finding, verifier: Verifier, new_op: Operator) -> bool:
    """A crash always stands. So does a wrong result, unless it came of the wrong layout that also raised."""
    if verifier.crashed or finding.verdict in ("crash", "timeout"):
        return False
    if finding.verdict == "error":
        return verifier.is_mappings_fault(new_op, codec.decode_case(finding.case), finding.detail)
    return verifier.only_moves_axes(new_op)


def _record(verifier: Verifier, side: Target, item: str, by: str, cached: bool) -> RepairRecord:
    return {
        "operator": verifier.op.name,
        "target": side.name,
        "by": by,
        "accepted": False,
        "item": item,
        "error": verifier.error,
        "framework": side.framework,
        "before": binding_keys(verifier.binding).model_dump(),
        "cached": cached,
    }


def _outcome(attempt: Attempt) -> RepairRecord:
    return {
        "action": attempt.repair.action,
        "proposal": str(attempt.repair)[:2000],
        "reason": str(attempt.repair.reason)[:500],
        "accepted": attempt.accepted,
        "detail": attempt.detail,
    }
