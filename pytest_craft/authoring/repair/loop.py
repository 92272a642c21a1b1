"""One item with repairs: find what stopped it, try what is proposed, and search again with what is accepted."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from pytest_craft.authoring.llm.endpoint import LlmError
from pytest_craft.authoring.repair.cache import Cache
from pytest_craft.authoring.repair.patch import binding_keys
from pytest_craft.authoring.repair.proposal import Attempt, Failure, Repair
from pytest_craft.authoring.repair.verify import SIGNATURE_ERROR, Verifier, repaired, short
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.context import Engine
from pytest_craft.engine.finding import Finding, ItemResult
from pytest_craft.engine.trial import Trial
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


def may_be_repaired(op: Operator, result: ItemResult) -> bool:
    """Cheap, since every item asks. The catalogue's skipped items are known to lack a kernel."""
    if result.outcome == "failed":
        return any(map(_is_stop, result.findings))
    return result.outcome == "error" or (result.outcome == "skipped" and not op.shipped)


def _is_stop(finding: Finding) -> bool:
    is_plain = not finding.case["outside"] and "after" not in finding.case
    return finding.verdict in ("error", "crash") and finding.check == "value" and not finding.known and is_plain


@dataclass
class Repairer:
    engine: Engine
    proposals: Proposals
    cache: Cache = field(default_factory=Cache)
    #: Failures that nobody could mend. The other directions of an operator do not pay for them again.
    _hopeless: dict[tuple[object, ...], list[dict[str, Any]]] = field(default_factory=dict)

    def mend(self, op: Operator, pair: Pair, result: ItemResult, seconds: float | None) -> tuple[Operator, ItemResult]:
        """The operator as it was last searched, and the item's result."""
        records: list[dict[str, Any]] = []
        kept: list[Finding] = []
        for _ in range(MAX_REPAIRS):
            verifiers = self._failures(op, pair, result) if may_be_repaired(op, result) else iter(())
            steps = (self._mended(each, pair, result, seconds, records) for each in verifiers)
            if (step := next(filter(None, steps), None)) is None:
                break
            op, result, standing = step
            kept += standing
        result.repairs += records
        if standing := [each for each in kept if each.id not in {finding.id for finding in result.findings}]:
            result.findings = sorted(
                [*standing, *result.findings], key=lambda e: (e.known, SEVERITIES.index(e.severity))
            )
            if any(self.engine.options.fails(each.severity) for each in standing):
                result.outcome, result.message = "failed", ""
        return op, result

    def _failures(self, op: Operator, pair: Pair, result: ItemResult) -> Iterator[Verifier]:
        """An exception and a crash for each side, at most. A compiler's binding is tried without it."""
        if any(side.recording for side in pair.sides):
            return
        eager = Pair(pair.source.eager, pair.target.eager)
        for side, plain in zip(pair.sides, eager.sides, strict=True):
            if side == pair.target and side.framework == pair.source.framework:
                return  # The same binding works on the source, so the fault is the mode's or the device's.
            stops = [each for each in result.findings if _is_stop(each) and each.side == side.name]
            stops.sort(key=lambda each: not SIGNATURE_ERROR.search(each.detail))
            firsts = (next((each for each in stops if each.verdict == kind), None) for kind in ("error", "crash"))
            try:
                groups = [[codec.decode_case(each.case)] for each in firsts if each]
                if result.outcome != "failed":
                    groups = [[case for dtype in op.dtypes for case in probes(op, dtype)]]
                found = [self._stopped(op, eager, plain, cases) for cases in groups]
            except (MappingError, RunnerError):
                return
            yield from filter(None, found)

    def _stopped(self, op: Operator, pair: Pair, side: Target, cases: list[Case]) -> Verifier | None:
        """For a side that names something missing, or that takes none of the cases."""
        cases = [each for each in cases if Trial(op, pair, self.engine.pool).offers(side, each)]
        jobs = [make_job(each.without_gradients(), op, side.framework) for each in cases]
        outcomes = self.engine.pool[side].run(jobs)
        if not outcomes or any(
            e.outputs is not None or e.problem == "fallback" or e.death == "timeout" for e in outcomes
        ):
            return None
        return Verifier(self.engine, op, pair, side, cases[0], short(outcomes[0].error), bool(outcomes[0].death))

    def _mended(
        self, verifier: Verifier, pair: Pair, result: ItemResult, seconds: float | None, records: list[dict[str, Any]]
    ) -> tuple[Operator, ItemResult, list[Finding]] | None:
        """The repaired operator, its result, and the earlier findings that the repair does not answer for."""
        op, framework = verifier.op, verifier.side.framework
        side = next(each for each in pair.sides if each.framework == framework)
        key = op.name, op.path, verifier.side, verifier.binding.call.text, verifier.binding.when, verifier.crashed
        if key in self._hopeless:
            records += [each | {"item": result.id} for each in self._hopeless[key]]
            return None
        own: list[dict[str, Any]] = []
        for by, proposal, cached in itertools.islice(self._proposed(verifier), MAX_PROPOSALS):
            record = _record(verifier, side, result.id, by) | {"cached": cached}
            if isinstance(proposal, LlmError):
                own.append(record | {"action": "none", "problem": proposal.kind, "detail": str(proposal)})
                continue
            attempt, step = verifier.check(proposal), None
            if attempt.accepted:
                new = repaired(op, framework, proposal)
                again = check_operator(self.engine, new, pair, seconds)
                attempt = _after_search(attempt, again, side)
                step = new, again, _standing(result, side, verifier, new)
            own.append(record | _outcome(attempt))
            if step and attempt.accepted:
                own[-1] |= {
                    "standing": [each.id for each in step[2]],
                    "workaround": verifier.crashed,
                    "after": binding_keys(step[0].bindings[framework]).model_dump(),
                }
                if not cached:
                    self.cache.save(op, framework, proposal, by)
                records += own
                return step
        self._hopeless[key] = own
        records += own
        return None

    def _proposed(self, verifier: Verifier) -> Iterator[tuple[str, Repair | LlmError, bool]]:
        op, side, other = verifier.op, verifier.side, verifier.other
        if saved := self.cache.load(op, side.framework):
            yield saved[1], saved[0], True
        failure = Failure(
            operator=op.name,
            target=side.name,
            call=verifier.binding.call.text,
            other=other.name,
            other_call=op.bindings[other.framework].call.text,
            arguments=verifier.case.args | {name: each.data.copy() for name, each in verifier.case.tensors.items()},
            error=verifier.error,
            crashed=verifier.crashed,
            offered=verifier.offered,
            _verifier=verifier,
        )
        yield from ((by, proposal, False) for by, proposal in self.proposals(failure))


def _after_search(attempt: Attempt, result: ItemResult, side: Target) -> Attempt:
    """The item's whole search is the last check. A framework is not blamed for what may be the repair's mistake."""
    if (attempt.repair.when or attempt.repair.dtypes) and result.outcome == "skipped":
        return replace(attempt, accepted=False, detail="the search with it compares nothing")
    for each in result.findings:
        is_plain = each.inputs == ["ordinary"] and each.dtype not in dtypes.HALVES and each.check != "gradient"
        if is_plain and not each.known and each.side == side.name and each.verdict in ("defect", "disagree"):
            detail = f"the search with it finds a wrong {each.check} on ordinary {each.dtype} input"
            return replace(attempt, accepted=False, detail=detail)
    return attempt


def _standing(result: ItemResult, side: Target, verifier: Verifier, new: Operator) -> list[Finding]:
    """A crash always stands. So does a wrong result, unless it came of the wrong layout that also raised."""
    own = [each for each in result.findings if each.side == side.name and not each.known]

    def is_answered(finding: Finding) -> bool:
        if verifier.crashed or finding.verdict in ("crash", "timeout"):
            return False
        if finding.verdict == "error":
            return verifier.is_mappings_fault(new, codec.decode_case(finding.case), finding.detail)
        return verifier.only_moves_axes(new)

    return [each for each in own if not is_answered(each)]


def _record(verifier: Verifier, side: Target, item: str, by: str) -> dict[str, Any]:
    return {
        "operator": verifier.op.name,
        "target": side.name,
        "by": by,
        "accepted": False,
        "item": item,
        "error": verifier.error,
        "framework": side.framework,
        "before": binding_keys(verifier.binding).model_dump(),
    }


def _outcome(attempt: Attempt) -> dict[str, Any]:
    repair = attempt.repair
    said = {"action": repair.action, "proposal": str(repair)[:2000], "reason": str(repair.reason)[:500]}
    return said | {"accepted": attempt.accepted, "detail": attempt.detail}
