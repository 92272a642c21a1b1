"""One item: search an operator on a pair, keep searching after a fault, and report each distinct one."""

from __future__ import annotations

import contextlib
import itertools
import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.finding import ItemResult, Note, make_finding, signature
from pytest_craft.engine.investigate import Evidence, Investigation
from pytest_craft.engine.known import Known
from pytest_craft.engine.ledger import Ledger
from pytest_craft.engine.options import Options
from pytest_craft.engine.plan import CHUNK, Plan, affordable
from pytest_craft.engine.store import Store
from pytest_craft.engine.trial import Batch, Memo, Result, Trial
from pytest_craft.errors import CraftError
from pytest_craft.oracle.judge import is_unsupported
from pytest_craft.oracle.verdict import LISTED, SEVERITIES, Fault
from pytest_craft.program.case import Case
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.recording import Recording
from pytest_craft.runner.target import Pair
from pytest_craft.strategies.validity import violation

#: Every death costs a new process, and every hang the whole timeout. An item with this many has made its point.
MAX_DEATHS = {"crash": 40, "timeout": 8}
#: Cases kept for each signature, in case a wider reference clears the first.
_SUSPECTS = 6
#: The first cases of an item are kept, in case a later fault needs the state that one of them left behind.
_HISTORY = 600
_NOTE_LENGTH = 300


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
    _plan: Plan | None = None

    def run(self, op: Operator, pair: Pair, seconds: float | None = None) -> ItemResult:
        """`seconds` is the item's share of the budget."""
        if self._plan is None or self._plan.op is not op:
            self._plan = self.planner(op, self.options)
        result = ItemResult(item_id(op, pair), op.name, pair.source.name, pair.target.name)
        try:
            runners = [self.pool[side] for side in pair.sides]  # Both start importing before either is waited for.
            result.versions = {runner.target.name: runner.facts for runner in runners}
            Search(self, self._plan, pair, result, seconds).run()
        except CraftError as error:
            result.outcome, result.message = "error", str(error)
        return result


class Search:
    def __init__(self, engine: Engine, plan: Plan, pair: Pair, result: ItemResult, seconds: float | None) -> None:
        self.engine, self.plan, self.pair, self.result = engine, plan, pair, result
        self.op, self.options = plan.op, engine.options
        self.deadline = None if seconds is None else time.monotonic() + seconds
        self.trial = Trial(self.op, pair, engine.pool, self.options.rule)
        runners = [engine.pool[side] for side in pair.sides]
        self.recorded = [each.cases(self.op) for each in runners if isinstance(each, Recording)]
        self.ledger = Ledger(self.trial, engine.known)
        self.suspects: dict[tuple[str, ...], list[Evidence]] = defaultdict(list)
        self.seen: dict[tuple[str, ...], set[tuple[str, str]]] = defaultdict(set)
        self.notes: dict[tuple[str, ...], Note] = {}
        self.deaths: Counter[str] = Counter()
        self.hung = {side for side, entry in self.ledger.active if entry.verdict == "timeout"}
        self.traced: set[tuple[str, ...]] = set()
        self.done: dict[str, Case | None] = {}
        self.shapes = min((side.mode.shapes for side in pair.sides if side.mode.shapes), default=None)

    def run(self) -> None:
        if self.recorded:
            self.examine(self.recorded[0])
        else:
            self._phases()
        self._investigate()
        self._conclude()

    def _phases(self) -> None:
        phases, plan = self.options.phases, self.plan
        self.examine(case for case in self.engine.store.load(self.result.id) if self._still_fits(case))
        self.examine(plan.examples() if "examples" in phases else ())
        if phases == ("examples",):
            return
        dtypes = self._dtypes()
        if not dtypes:
            return
        # A further form reaches the same kernels as its operator, whose item has tried every dtype's edges.
        swept = dtypes[:1] if self.op.form_of else dtypes
        edges = [plan.edges(dtype) for dtype in swept] if "edges" in phases or self.shapes else []
        if self.shapes:
            edges = [affordable(edges, self.shapes, self.op.elementwise)]
        if "edges" in phases:
            self.examine(itertools.chain(*edges), plan.memo)
        if "random" in phases:
            models = list({case.structure: case for case in edges[0]}.values()) if self.shapes else []
            for number, cases in enumerate(plan.refilled(models) if self.shapes else plan.random(dtypes)):
                before = len(self.done)
                self.examine(cases, None if number else plan.memo)
                if self._is_over() or (number and len(self.done) == before):
                    break
        if "edges" in phases and not self.shapes:
            self._outside(dtypes[0])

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
        if any(self.deaths[verdict] >= most for verdict, most in MAX_DEATHS.items()):
            return True
        return self.deadline is not None and time.monotonic() > self.deadline and self.result.compared > CHUNK

    def examine(self, cases: Iterable[Case], memo: Memo | None = None, urgent: bool = False) -> list[Result]:
        todo = [case for case in map(self.ledger.defused, cases) if case and case.digest not in self.done]
        results: list[Result] = []
        waiting: Batch | None = None
        while todo and (urgent or not self._is_over()) and self.deaths["timeout"] < MAX_DEATHS["timeout"]:
            # After a death, small steps keep the count of further ones near its limit.
            size = 4 if self.deaths else CHUNK
            chunk, todo = todo[:size], todo[size:]
            self.done.update((case.digest, case if len(self.done) < _HISTORY else None) for case in chunk)
            batch = self.trial.submit(chunk, memo=memo)
            results += self._judge(waiting)
            with contextlib.ExitStack() as stack:
                for side in self.hung:
                    stack.enter_context(self.trial.expecting("timeout", side))
                waiting = self.trial.collect(batch)
            if self.deaths or not self.trial.separable:
                results, waiting = results + self._judge(waiting), None
        return results + self._judge(waiting)

    def _judge(self, batch: Batch | None) -> list[Result]:
        results = self.trial.judge(batch) if batch else []
        for result in results:
            self._record(result)
        return results

    def _record(self, result: Result) -> None:
        dtype = self.op.dtype_of(result.case.args)
        if result.case.outside:
            self.result.outside += 1
        elif not result.void:
            self.result.cases += 1
            self.result.valid += not result.rejection
            self.result.compared += result.compared
        if result.rejection:
            self._note("invalid", self.pair.source.name, result.rejection, dtype)
        listed = set()
        for fault in result.faults:
            if fault.verdict in MAX_DEATHS:
                self.deaths[fault.verdict] += 1
                self.hung |= {fault.side} if fault.verdict == "timeout" else set()
            if fault.verdict in LISTED and not (fault.verdict == "imprecise" and self.options.fails("imprecise")):
                listed.add((fault.verdict, fault.side.name, fault.detail))
            elif rest := self.ledger.uncovered(result.case, fault):
                self._suspect(result, rest, dtype)
        for verdict, side, detail in sorted(listed):
            self._note(verdict, side, detail, dtype)

    def _suspect(self, result: Result, fault: Fault, dtype: str) -> None:
        key = signature(self.op, result, fault)
        self.seen[key].add((dtype, fault.symptom))

        def rank(evidence: Evidence) -> tuple[int, int, int]:
            case = evidence[0].case
            return len(evidence[1].inputs), self.op.dtypes.index(self.op.dtype_of(case.args)), case.size

        # Suspects of one dtype tend to be cleared together, so each dtype keeps its own.
        kept = sorted([*self.suspects[key], (result, fault)], key=rank)
        by_dtype = itertools.groupby(kept, key=lambda evidence: rank(evidence)[:2])
        self.suspects[key] = [each for _, group in by_dtype for each in list(group)[:2]][:_SUSPECTS]

    def _note(self, verdict: str, target: str, detail: str, dtype: str) -> None:
        gist = " ".join(re.findall(r"\b[A-Za-z]+\b", detail)[: None if verdict == "convention" else 5])
        detail = detail if verdict == "convention" else detail[:_NOTE_LENGTH]
        note = self.notes.setdefault((verdict, target, gist), Note(verdict, target, detail))
        note.cases += 1
        note.dtypes += [dtype] if dtype and dtype not in note.dtypes else []

    def _investigate(self) -> None:
        found: dict[tuple[str, ...], Evidence] = {}
        for key in sorted(self.suspects, key=lambda key: SEVERITIES.index(self.suspects[key][0][1].severity)):
            for result, suspect in self.suspects[key]:
                investigation = Investigation(
                    self.trial, self.ledger, suspect, self.options.shrink_time, self.plan.inquiries
                )
                shrunk = investigation.shrink(result.case)
                if shrunk is None and suspect.positions.size and self._repeats(result, suspect):
                    continue  # A wider reference cleared it.
                final = signature(self.op, *shrunk[0]) if shrunk else key
                self.seen[final] |= self.seen[key]
                cases = {each.case.digest: each.case for each, _ in (*(shrunk or ()), (result, suspect))}.values()
                if evidence := found.get(final) or self._confirmed(investigation, list(cases)):
                    found[final] = evidence
                    break
                detail = f"{suspect.verdict} ({suspect.symptom}) that no fresh runner shows"
                self._note("unconfirmed", suspect.side.name, detail, self.op.dtype_of(result.case.args))
        for key, evidence in found.items():
            finding = make_finding(self.result.id, self.trial, *evidence)
            seen_in, symptoms = map(set, zip(*self.seen[key], strict=True))
            finding.seen_in, finding.symptoms = [each for each in self.op.dtypes if each in seen_in], sorted(symptoms)
            self.result.findings.append(finding)
        self.engine.store.save(self.result.id, [result.case for result, _ in found.values()])

    def _confirmed(self, investigation: Investigation, cases: list[Case]) -> Evidence | None:
        evidence = next(filter(None, map(investigation.confirm, cases)), None)
        if evidence or investigation.suspect.kind in self.traced or investigation.suspect.symptom == "flush":
            return evidence
        self.traced.add(investigation.suspect.kind)
        before = itertools.takewhile(lambda digest: digest != cases[-1].digest, self.done)
        history = [case for digest in before if (case := self.done[digest]) and not case.outside]
        return investigation.earlier_call(cases[-1], history)

    def _repeats(self, result: Result, suspect: Fault) -> bool:
        """Whether the side gives the same bytes again."""
        (again,) = self.trial.run([result.case], only=suspect.side)
        first, second = (each.outcomes[suspect.side].outputs or () for each in (result, again))
        return [each.data.tobytes() for each in first] == [each.data.tobytes() for each in second]

    def _conclude(self) -> None:
        result = self.result
        failing = [each for each in result.findings if self.options.fails(each.severity)]
        result.findings.sort(key=lambda each: SEVERITIES.index(each.severity))
        result.findings += [make_finding(result.id, self.trial, *each) for each in self.ledger.reproduced]
        result.notes, result.stale = list(self.notes.values()), self.ledger.stale
        excuse = next((each for each in result.notes if each.verdict == "unsupported"), None)
        rejection = next((each for each in result.notes if each.verdict == "invalid"), None)
        if any(self.deaths[verdict] >= most for verdict, most in MAX_DEATHS.items()):
            result.notes.append(Note("cut short", result.target, "the search stopped after too many crashes or hangs"))
        if failing:
            result.outcome = "failed"
        elif self.ledger.reproduced:
            reasons = dict.fromkeys(known.reason for *_, known in self.ledger.reproduced)
            result.outcome, result.message = "xfailed", f"known: {' '.join(reasons)}"
        elif result.compared:
            result.outcome = "passed"
        elif rejection and not result.valid and is_unsupported(self.pair.source, rejection.detail):
            result.outcome = "skipped"
            result.message = f"nothing was compared: {result.source} does not support it: {rejection.detail}"
        elif rejection and not result.valid:
            cause = f"{result.source} rejects every case, so nothing was compared. {rejection.detail}"
            raise self.op.error(cause, self.pair.source.framework)
        else:
            why = f"{excuse.target} does not support it: {excuse.detail}" if excuse else "no case suits both sides"
            result.outcome, result.message = "skipped", f"nothing was compared: {why}"
