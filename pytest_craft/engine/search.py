"""One item: search an operator on a pair, keep searching after a fault, and report each distinct one."""

from __future__ import annotations

import contextlib
import gc
import itertools
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine import judged
from pytest_craft.engine.curve import curve
from pytest_craft.engine.extent import Extent, merge
from pytest_craft.engine.finding import Finding, ItemResult, Note, make_finding, signature
from pytest_craft.engine.investigate import Evidence, Investigation
from pytest_craft.engine.known import Known
from pytest_craft.engine.ledger import Ledger
from pytest_craft.engine.mistakes import check_conditions, guarded
from pytest_craft.engine.options import Options
from pytest_craft.engine.plan import CHUNK, Plan, affordable
from pytest_craft.engine.store import Store
from pytest_craft.engine.tally import Suspects, Tally
from pytest_craft.engine.trial import Batch, Memo, Result, Trial
from pytest_craft.errors import CraftError
from pytest_craft.oracle.judge import is_unsupported
from pytest_craft.oracle.verdict import SEVERITIES, Fault
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.recording import Recording
from pytest_craft.runner.target import Pair
from pytest_craft.strategies.validity import violation

#: The first cases of an item are kept, in case a later fault needs the state that one of them left behind.
_HISTORY = 600
#: A binding that is marked as slow gets one in this many of the generated cases.
_SLOW_STEP = 5
#: Past this share of an item's cases, faults that no fresh runner shows have spoilt the search.
_SPOILT = 0.1
_YOUNG_OBJECTS = 10_000
_MAX_MESSAGE = 300


def item_id(op: Operator, pair: Pair) -> str:
    return f"craft::{op.family}::{op.name}[{pair.name}]"


@dataclass
class Engine:
    """What the items of one process share."""

    pool: Pool
    options: Options = field(default_factory=Options)
    known: Sequence[Known] = ()
    store: Store = field(default_factory=Store)
    planner: Callable[[Operator, Options], Plan] = Plan
    #: What the items that check models have found out, for the next of them.
    learnt: dict[object, Any] = field(default_factory=dict)
    #: That of the latest operator.
    plan: Plan | None = None

    def run(self, op: Operator, pair: Pair, seconds: float | None = None) -> ItemResult:
        """`seconds` is the item's share of the budget."""
        if self.plan is None or self.plan.op is not op:
            self.plan = self.planner(op, self.options)
        result = self._attempt(self.plan, pair, seconds)
        if _is_spoilt(result):
            # An earlier item may have left state behind in a runner.
            self.plan = self.planner(op, self.options)
            for side in pair.sides:
                self.pool[side].replace()
            result = self._attempt(self.plan, pair, seconds)
        if _is_spoilt(result) and result.outcome == "passed":
            cause = "many results depend on earlier calls in a way that could not be traced, so little was compared"
            result.outcome, result.message = "error", cause
        return result

    def facts(self, pair: Pair) -> dict[str, dict[str, Any]]:
        runners = [self.pool[side] for side in pair.sides]  # Both start importing before either is waited for.
        return {runner.target.name: runner.facts for runner in runners}

    def _attempt(self, plan: Plan, pair: Pair, seconds: float | None) -> ItemResult:
        result = ItemResult(item_id(plan.op, pair), plan.op.name, pair.source.name, pair.target.name)
        try:
            result.versions = self.facts(pair)
            with _collecting_seldom(), guarded([plan.op], self.pool.options, self.known, patient=plan.op.shipped):
                Search(self, plan, pair, result, seconds).run()
        except CraftError as error:
            result.outcome, result.message = "error", str(error)
        return result


@contextlib.contextmanager
def _collecting_seldom() -> Iterator[None]:
    """A round of cases outlives the young generations, and so would set off walks of the whole catalogue."""
    young, *older = before = gc.get_threshold()
    gc.set_threshold(young and max(young, _YOUNG_OBJECTS), *older)
    try:
        yield
    finally:
        gc.set_threshold(*before)


def _is_spoilt(result: ItemResult) -> bool:
    return sum(note.cases for note in result.notes if note.verdict == "unconfirmed") > _SPOILT * result.cases


@dataclass
class Cause:
    """A confirmed fault, and all that the search saw of it."""

    evidence: Evidence
    extent: Extent | None
    #: Each dtype and symptom with which it was met.
    seen: set[tuple[str, str]] = field(default_factory=set)
    first: int = 0

    def include(self, suspects: Suspects) -> None:
        self.seen |= suspects.seen
        self.first = min(self.first or suspects.first, suspects.first)
        self.extent = merge(self.extent, suspects.extent)


def _is_alike(fault: Fault, other: Fault) -> bool:
    same_symptom = fault.symptom == other.symptom or {fault.symptom, other.symptom} == {"wrong", "inexact"}
    return fault.kind[:3] == other.kind[:3] and same_symptom and fault.input_class == other.input_class


def _in_dtype(case: Case, old: str, new: str) -> Case:
    changes = {}
    for name, tensor in case.tensors.items():
        if tensor.dtype == old:
            changes[name] = dtypes.make(tensor.data, new, tensor.strided)
    return case.with_args(changes)


class Search:
    def __init__(self, engine: Engine, plan: Plan, pair: Pair, result: ItemResult, seconds: float | None) -> None:
        self.engine, self.plan, self.pair, self.result = engine, plan, pair, result
        self.op, self.options = plan.op, engine.options
        self.deadline = None if seconds is None else time.monotonic() + seconds
        self.trial = Trial(self.op, pair, engine.pool, self.options.rule)
        runners = [engine.pool[side] for side in pair.sides]
        self.recorded = [each.cases(self.op) for each in runners if isinstance(each, Recording)]
        self.ledger = Ledger(self.trial, engine.known)
        self.tally = Tally(result, self.ledger, self.options.fails("imprecise"))
        self.traced: set[tuple[str, ...]] = set()
        self.done: dict[str, Case | None] = {}
        self.shapes = min((side.max_shapes for side in pair.sides if side.compiles), default=None)

    def run(self) -> None:
        if self.recorded:
            self.examine(self.recorded[0])
        else:
            self._phases()
        self._check_conditions()
        self._investigate()
        self._conclude()
        self._check_choices()

    def _phases(self) -> None:
        phases, plan = self.options.phases, self.plan
        self.examine(case for case in self.engine.store.load(self.result.id) if self._still_fits(case))
        self.examine(plan.examples() if "examples" in phases else ())
        if phases == ("examples",):
            return
        usable = self._dtypes()
        if not usable:
            return
        step = _SLOW_STEP if any(self.op.bindings[side.framework].slow for side in self.pair.sides) else 1
        # A further form reaches the same kernels as its operator, whose item has tried every dtype's edges.
        swept = usable[:1] if self.op.form_of else usable
        edges = [plan.edges(dtype) for dtype in swept] if "edges" in phases or self.shapes else []
        if self.shapes:
            edges = [affordable(edges, self.shapes, self.op.elementwise)]
        if "edges" in phases:
            self.examine(itertools.islice(itertools.chain(*edges), 0, None, step), plan.memo)
        if "random" in phases:
            models = list({case.structure: case for case in edges[0]}.values()) if self.shapes else []
            for number, cases in enumerate(plan.refilled(models) if self.shapes else plan.random(usable)):
                before = len(self.done)
                if number:
                    self.examine(cases[::step], chunk_size=CHUNK * plan.scale)
                else:
                    self.examine(cases[::step], plan.memo)
                if self._is_over() or (number and len(self.done) == before):
                    break
        if "edges" in phases and not self.shapes:
            self._outside(usable[0])

    def _dtypes(self) -> list[str]:
        """The dtypes that both sides take, found by trying. A compiler is not asked: its framework's kernels are."""
        usable = []
        for dtype in self.op.dtypes:
            if self.shapes:
                eager = Pair(*(side.eager for side in self.pair.sides))
                results = Trial(self.op, eager, self.engine.pool).run(self.plan.probes(dtype), memo=self.plan.memo)
            else:
                results = []
                for case in self.plan.probes(dtype):
                    if not any(each.compared for each in results):
                        results += self.examine([case], self.plan.memo, urgent=True)
            declared = [self.op.bindings[side.framework].dtypes or (dtype,) for side in self.pair.sides]
            if self.op.lead and not all(dtype in each for each in declared):
                continue
            if not results or not all(self._is_refused(each) for each in results):
                usable.append(dtype)
        return usable

    def _is_refused(self, result: Result) -> bool:
        """Whether a side itself refused the case. A binding's own condition says nothing of the dtype."""
        target = result.outcomes[self.pair.target.eager if self.shapes else self.pair.target]
        unsupported = any(each.verdict == "unsupported" for each in result.faults)
        return bool(result.rejection) or (unsupported and target.outputs is None and bool(target.error))

    def _outside(self, dtype: str) -> None:
        results = self.examine(self.plan.outside(dtype), self.plan.memo)
        for side in self.pair.sides:
            if any(each.outcomes[side].outputs is not None for each in results):
                self.engine.pool[side].replace()  # It may have written out of bounds.

    def _still_fits(self, case: Case) -> bool:
        same_params = case.args.keys() == self.op.params.keys() and case.tensors.keys() <= self.op.tensors.keys()
        return same_params and (bool(case.outside) or not violation(self.op, case.args))

    def _is_over(self) -> bool:
        late = self.deadline is not None and time.monotonic() > self.deadline and self.result.compared > CHUNK
        return late or self.tally.too_many_deaths

    def examine(
        self, cases: Iterable[Case], memo: Memo | None = None, urgent: bool = False, chunk_size: int = CHUNK
    ) -> list[Result]:
        todo = [case for case in map(self.ledger.defused, cases) if case and case.digest not in self.done]
        results: list[Result] = []
        waiting: Batch | None = None
        while todo and (urgent or not self._is_over()) and not self.tally.too_many_deaths:
            # After a death, small steps keep the count of further ones near its limit.
            size = 4 if self.tally.deaths else chunk_size
            chunk, todo = todo[:size], todo[size:]
            self.done.update((case.digest, case if len(self.done) < _HISTORY else None) for case in chunk)
            batch = self.trial.submit(chunk, memo=memo)
            results += self._judge(waiting)
            with contextlib.ExitStack() as stack:
                for side in self.tally.hung:
                    stack.enter_context(self.trial.expecting("timeout", side))
                waiting = self.trial.collect(batch)
            if self.tally.deaths or not self.trial.separable:
                results, waiting = results + self._judge(waiting), None
        return results + self._judge(waiting)

    def _judge(self, batch: Batch | None) -> list[Result]:
        results = self.trial.judge(batch) if batch else []
        for result in results:
            self.tally.add(result)
        return results

    def _check_conditions(self) -> None:
        """Written examples and saved failures are too few to tell that a condition always raises."""
        if not self.op.shipped and not self.recorded and self.options.phases != ("examples",):
            check_conditions(self.op, self.pair, [case for case in self.done.values() if case and not case.outside])

    def _check_choices(self) -> None:
        """A value of an option that was never compared is an error, unless the source lacks only a kernel.

        The catalogue's choices are those of all frameworks and releases, so there it is a warning too.
        """
        if self.recorded:
            return
        for rejected in self.tally.choices.never_accepted():
            error = self.op.error(
                f"{rejected.describe(self.result.source)}. {rejected.message[:_MAX_MESSAGE]}", "params"
            )
            lacks_kernel = is_unsupported(self.pair.source, rejected.message)
            if self.result.outcome != "failed" and not self.op.shipped and not lacks_kernel:
                raise error
            self.result.lines.append(f"warning: {error}")

    def _investigate(self) -> None:
        causes: dict[tuple[str, ...], Cause] = {}
        for suspects in sorted(self.tally.suspects.values(), key=self._urgency):
            unconfirmed = None
            for result, suspect in suspects.evidence:
                inquiry = Investigation(self.trial, self.ledger, suspect, self.options.shrink_time, self.plan.inquiries)
                shrunk = inquiry.shrink(result.case)
                if shrunk is None and suspect.positions.size and self._repeats(result, suspect):
                    continue  # A wider reference cleared it.
                smallest = shrunk[0] if shrunk else (result, suspect)
                key = self._same_cause(causes, inquiry, smallest) or signature(self.op, *smallest)
                if key not in causes:
                    candidates = [each.case for each, _ in (*(shrunk or ()), (result, suspect))]
                    if evidence := self._confirmed(inquiry, list({each.digest: each for each in candidates}.values())):
                        causes[key] = Cause(evidence, extent=Extent.of(self.op, evidence[0].case, evidence[1]))
                if key in causes:
                    causes[key].include(suspects)
                    unconfirmed = None
                    break
                unconfirmed = suspect
            if unconfirmed:
                detail = f"{unconfirmed.verdict} ({unconfirmed.symptom}) that no fresh runner shows"
                self.tally.notes.add("unconfirmed", unconfirmed.side.name, detail, cases=suspects.cases)
        self.result.findings += map(self._finding, causes.values())
        self.engine.store.save(self.result.id, [each.evidence[0].case for each in causes.values()])

    def _urgency(self, suspects: Suspects) -> tuple[int, int, bool]:
        """The plainest show of a cause comes first, and becomes its finding."""
        result, fault = suspects.evidence[0]
        dtype = self.op.dtypes.index(self.op.dtype_of(result.case.args))
        return SEVERITIES.index(fault.severity), dtype, fault.symptom == "inexact"

    def _same_cause(
        self, causes: dict[tuple[str, ...], Cause], inquiry: Investigation, evidence: Evidence
    ) -> tuple[str, ...] | None:
        """The finding of which this fault is a smaller error, or the same error in another dtype."""
        result, fault = evidence
        dtype = self.op.dtype_of(result.case.args)
        for key, cause in causes.items():
            other_result, other = cause.evidence
            if other.side == fault.side and other.verdict == "flaky" and other.check == fault.check:
                return key if other.repeats and inquiry.confirm(result.case) is None else None
            if not _is_alike(fault, other) or not fault.positions.size:
                continue
            other_dtype = self.op.dtype_of(other_result.case.args)
            if other_dtype == dtype:
                return key
            if dtypes.kind(other_dtype) == dtypes.kind(dtype) == "float" and not fault.side.recording:
                for each in self.trial.run([_in_dtype(result.case, dtype, other_dtype)]):
                    if any(
                        _is_alike(shown, other) and self.ledger.uncovered(each.case, shown) for shown in each.faults
                    ):
                        return key
        return None

    def _finding(self, cause: Cause) -> Finding:
        finding = make_finding(self.result.id, self.trial, *cause.evidence)
        seen_in, symptoms = map(set, zip(*cause.seen, strict=True))
        finding.seen_in, finding.symptoms = [each for each in self.op.dtypes if each in seen_in], sorted(symptoms)
        finding.curve, finding.found_after = curve(self.trial, *cause.evidence), cause.first
        finding.extent = asdict(cause.extent) if cause.extent else {}
        return finding

    def _confirmed(self, investigation: Investigation, cases: list[Case]) -> Evidence | None:
        evidence = next(filter(None, map(investigation.confirm, cases)), None)
        if evidence or investigation.suspect.kind in self.traced or investigation.suspect.symptom == "flush":
            return evidence
        self.traced.add(investigation.suspect.kind)
        before = itertools.takewhile(lambda digest: digest != cases[-1].digest, self.done)
        history = [case for digest in before if (case := self.done[digest]) and not case.outside]
        return investigation.intermittent(cases[-1], 2 * len(self.done)) or investigation.earlier_call(
            cases[-1], history
        )

    def _repeats(self, result: Result, suspect: Fault) -> bool:
        """Whether the side gives the same bytes again."""
        (again,) = self.trial.run([result.case], only=suspect.side)
        return result.outcomes[suspect.side].fingerprint == again.outcomes[suspect.side].fingerprint

    def _conclude(self) -> None:
        result = self.result
        failing = [each for each in result.findings if self.options.fails(each.severity)]
        result.findings.sort(key=lambda each: SEVERITIES.index(each.severity))
        result.findings += [make_finding(result.id, self.trial, *each) for each in self.ledger.reproduced]
        result.notes, result.stale = list(self.tally.notes.values()), self.ledger.stale
        result.unbounded = self.tally.unbounded()
        excuse = next((each for each in result.notes if each.verdict == "unsupported"), None)
        rejection = next((each for each in result.notes if each.verdict == "invalid"), None)
        if self.tally.too_many_deaths:
            result.notes.append(Note("cut short", result.target, "the search stopped after too many crashes or hangs"))
        if failing:
            result.outcome = "failed"
        elif self.ledger.reproduced:
            reasons = dict.fromkeys(known.reason for *_, known in self.ledger.reproduced)
            result.outcome, result.message = "xfailed", f"known: {' '.join(reasons)}"
        elif result.compared and judged.any_judged(result.judged):
            result.outcome = "passed"
        elif result.compared:
            result.outcome, result.message = "skipped", f"nothing was judged: {judged.main_reason(result.judged)}"
        elif self.tally.void and not result.cases:
            raise self.op.error(f"the reference takes no case, so nothing was compared. {self.tally.void}", "reference")
        elif rejection and not result.valid and is_unsupported(self.pair.source, rejection.detail):
            result.outcome = "skipped"
            result.message = f"nothing was compared: {result.source} does not support it: {rejection.detail}"
        elif rejection and not result.valid:
            cause = f"{result.source} rejects every case, so nothing was compared. {rejection.detail}"
            raise self.op.error(cause, self.pair.source.framework)
        else:
            why = f"{excuse.target} does not support it: {excuse.detail}" if excuse else "there was no case to run"
            result.outcome, result.message = "skipped", f"nothing was compared: {why}"
