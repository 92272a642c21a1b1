"""A campaign as a source of cases: it proposes models, learns from them, and saves its state."""

from __future__ import annotations

import contextlib
import copy
import glob
import math
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from pytest_craft.catalog.defaults import completed_case
from pytest_craft.catalog.yamlio import display_path
from pytest_craft.engine.finding import Finding, Note
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.programs.examiner import ProgramExaminer
from pytest_craft.engine.search import Batch, Search, Source
from pytest_craft.errors import UsageError
from pytest_craft.program import codec
from pytest_craft.sources.fuzz import method
from pytest_craft.sources.fuzz.curves import Curves, resident_memory
from pytest_craft.sources.fuzz.identity import basis, identity
from pytest_craft.sources.fuzz.journal import BusyError, Journal, as_csv, state_path
from pytest_craft.sources.fuzz.method import Method, Row, Setting

#: Called after each round with its number, from 1, and the findings of its faults, new or not.
Watch = Callable[[int, Checked, Sequence[Finding]], None]

#: Models to a message. A compiler takes them in one run where it can, which lasts seconds, so it gets fewer.
BATCH, COMPILED_BATCH = 16, 8
#: With neither a budget nor a number of rounds.
DEFAULT_ROUNDS, DEFAULT_EXPORTED_ROUNDS, DEFAULT_COMPILED_ROUNDS = 1000, 96, 48
#: That of the method whose programs are a few calls each. They also go in whole batches.
DEFAULT_PROGRAMS = 192
#: Frameworks cache something for every shape that they meet, so a runner is replaced after this many batches.
RUNNER_BATCHES = 64
SAVE_SECONDS = 5.0
PROGRESS_SECONDS = 10.0
#: The CSV travels on the item's report, and both the worker and the controller hold it whole.
MAX_TABLE_BYTES = 64 << 20
_COUNTS = ("cases", "valid", "compared")
_REJECTION_LENGTH = 200


class Campaign(Source[Checked]):
    """It ends after `rounds` models or `context.seconds`, whichever comes first."""

    examiner: ProgramExaminer

    def __init__(
        self,
        search: Search,
        name: str,
        *,
        seed: int = 0,
        rounds: int | None = None,
        watch: Watch | None = None,
        investigate: bool = True,
    ) -> None:
        self.started = time.monotonic()
        self.search, self.context, self.pair, self.result = search, search.context, search.pair, search.result
        self.name, self.seed, self.watch, self.investigate = name, seed, watch, investigate
        self.batch, default_rounds = BATCH, DEFAULT_ROUNDS
        if name == "programs":
            default_rounds = DEFAULT_PROGRAMS
        elif self.pair.exports:
            default_rounds = DEFAULT_EXPORTED_ROUNDS
        elif self.pair.builds_kernels:
            self.batch, default_rounds = COMPILED_BATCH, DEFAULT_COMPILED_ROUNDS
        self.rounds = rounds
        if not rounds and not self.context.seconds:
            self.rounds = default_rounds
        self.label = f"{self.result.operator or name}-{self.pair.name}"
        self.examiner = ProgramExaminer(search)
        setting = Setting(self.context, self.pair, self.examiner.harness, seed, repeatable=bool(self.rounds))
        self.method = self._method(setting)
        self.round, self.curves = 0, Curves()
        #: The seconds of earlier runs, and those of them that count against this run's budget.
        self.earlier = self.spent = 0.0
        #: Each finding's id -> the round and the second at which it was first met.
        self.found: dict[str, list[float]] = {}
        self._given_rounds = rounds
        self._basis = basis(self.context, self.pair)
        self._saved: dict[str, Any] = {}
        #: The usual time of a batch, so that the last one ends within the budget.
        self._pace = 0.0
        self._proposed_at = self._saved_at = self._shown_at = self.started

    def _method(self, setting: Setting) -> Method:
        """Today's, unless the saved campaign of this command is one that the first release began under a compiler."""
        current = method.create(self.name, setting)
        folder = self.context.cache
        if self.search.options.state:
            folder = Path(self.search.options.state).expanduser()
        if folder is None or not self.pair.compiles:
            return current
        saved = set(folder.glob(f"{glob.escape(self.label)}-*.json"))
        if not saved or state_path(folder, self.label, self._identity(current)) in saved:
            return current
        released = method.create(self.name, replace(setting, as_released=True))
        if state_path(folder, self.label, self._identity(released)) in saved:
            return released
        return current

    def _identity(self, of: Method) -> dict[str, Any]:
        return identity(self.name, of, self.context, self.pair, self.seed)

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    def batches(self) -> Iterator[Batch]:
        self.journal = self.search.resources.enter_context(self._open())
        self._resume()
        deadline = self.started + (self.context.seconds or math.inf) - self.spent
        self.search.deadline = self.examiner.shrink_deadline = deadline
        self._save()
        self._saved_at = self._shown_at = time.monotonic()
        while self.round < (self.rounds or math.inf):
            self._proposed_at = time.monotonic()
            if self.round and self._proposed_at + self._pace >= deadline:
                return
            count = self.batch
            if self.rounds:
                count = min(count, self.rounds - self.round)
            cases = self.method.propose(count, np.random.default_rng([self.seed, self.round]))
            if not cases:
                return
            yield Batch(cases)

    def learn(self, results: Sequence[Checked]) -> None:
        self._pace = (3 * self._pace + time.monotonic() - self._proposed_at) / 4
        rows = self.method.learn(results)
        self.journal.append(list(map(self._end_round, results, rows)))
        if self.curves.is_due(self.round):
            self._plot()
        if self.round % (RUNNER_BATCHES * self.batch) < len(results):
            for side in self.pair.sides:
                self.context.engine.pool[side].replace()
        now = time.monotonic()
        if now - self._saved_at >= SAVE_SECONDS:
            self._saved_at = now
            self._save()
        if now - self._shown_at >= PROGRESS_SECONDS:
            self._shown_at = now
            text = self._summary()
            if self.context.seconds:
                text += f", {max(self.search.deadline - now, 0):.0f} s left"
            self.context.progress(text)

    @contextlib.contextmanager
    def _open(self) -> Iterator[Journal]:
        try:
            with contextlib.ExitStack() as stack:
                yield stack.enter_context(contextlib.closing(self._journal(stack)))
        except OSError as error:
            raise UsageError(f"cannot keep the campaign's state: {error}. Give another --craft-state") from None

    def _journal(self, stack: contextlib.ExitStack) -> Journal:
        """In the folder that the user chose, or else in the cache, or in a temporary one if another run has that."""
        key = self._identity(self.method)
        if self.search.options.state:
            return Journal(Path(self.search.options.state).expanduser(), self.label, key)
        if self.context.cache:
            with contextlib.suppress(BusyError):
                return Journal(self.context.cache, self.label, key)
        return Journal(Path(stack.enter_context(tempfile.TemporaryDirectory())), self.label, key)

    def _resume(self) -> None:
        state = self.journal.load()
        if state is None:
            differences = " and ".join(self.journal.others())
            if differences:
                self._say(f"starting anew: the saved campaign differs in its {differences}, and is kept")
            return
        try:
            self._restore(state)
        except (KeyError, IndexError, TypeError, ValueError, zlib.error):
            raise self.journal.damaged("it is damaged") from None
        self._say(f"resumed after round {self.round:,} from {display_path(self.journal.path)}")
        if state.get("basis") != self._basis:
            self._judge_again()

    def _judge_again(self) -> None:
        """Under other mappings or known findings, a saved finding may be known, new or gone."""
        result, counts = self.result, self._counts()
        saved, found = result.findings, self.found
        result.findings, self.found = [], {}
        for old in saved:
            before = len(result.findings)
            if not self._rerun(old):
                result.findings.append(old)
            elif len(result.findings) == before and not old.known:
                self._say(f"under the present mappings and known findings, {old.id} is no finding of its own")
            for finding in result.findings[before:]:
                finding.graph, self.found[finding.id] = old.graph, found.get(old.id, [self.round, self.earlier])
        vars(result).update(counts)

    def _rerun(self, finding: Finding) -> bool:
        """False if one run of its program cannot tell whether it still holds."""
        case = completed_case(codec.decode_case(finding.case), self.context.operators)
        is_mapped = all(node.operator in self.context.operators for node in case.program.nodes)
        if not is_mapped or case.after or finding.verdict == "flaky":
            return False
        (checked,) = self.examiner.examine(Batch([case]))
        self.examiner.causes_of(checked)
        return bool(checked.compared or checked.faults or checked.listed)

    def _counts(self) -> dict[str, Any]:
        return {name: copy.deepcopy(getattr(self.result, name)) for name in (*_COUNTS, "judged")}

    def _restore(self, state: dict[str, Any]) -> None:
        self.method.restore(state["method"])
        self.round, self.earlier, self.found = state["round"], state["seconds"], state["found"]
        self.curves = Curves(**state["curves"])
        self.result.findings = [Finding(**each | {"item": self.result.id}) for each in state["findings"]]
        for count in _COUNTS:
            setattr(self.result, count, state[count])
        self.result.judged = state.get("judged", {})
        for record in state["notes"]:
            note = Note(**record)
            self.search.tally.notes.add(note.verdict, note.target, note.detail, cases=note.cases)
        if not state["finished"] and state["budget"] == self.context.seconds:
            self.spent = state["spent"]
        elif state["finished"] and self.rounds and not self._given_rounds:
            self.rounds += self.round

    def _save(self, finished: bool = False) -> None:
        """Only between batches are the method, the counts and the rows in step."""
        self._saved = {
            "finished": finished,
            "basis": self._basis,
            "round": self.round,
            "rows": self.journal.size,
            "method": self.method.state(),
            "curves": asdict(self.curves),
            "notes": list(map(asdict, self.search.tally.notes.values())),
            **self._counts(),
        }
        self._save_findings()

    def _save_findings(self) -> None:
        times = {"seconds": self.earlier + self.elapsed, "spent": self.spent + self.elapsed}
        findings = {"findings": [vars(each) for each in self.result.findings], "found": self.found}
        self.journal.save(self._saved | times | findings | {"budget": self.context.seconds})

    def _end_round(self, checked: Checked, row: Row) -> Row:
        """Its faults become findings, and a new one is on disk at once."""
        self.round += 1
        if not self.investigate:
            checked.causes = []
        findings = self.examiner.findings_of(checked)
        if len(self.found) < len(self.result.findings):
            for finding in self.result.findings:
                self.found.setdefault(finding.id, [self.round, round(self.earlier + self.elapsed, 2)])
            self._save_findings()
        if self.watch:
            self.watch(self.round, checked, findings)
        blamed: set[str] = set()
        for finding in findings:
            blamed.update(finding.blamed)
        return {
            "round": self.round,
            "valid": int(not checked.rejection),
            **row,
            "rejection": checked.rejection[:_REJECTION_LENGTH],
            "faults": " ".join(dict.fromkeys(f"{each.fault.side.name}:{each.operator}" for each in checked.faults)),
            "blamed": " ".join(sorted(blamed)),
            "findings": " ".join(each.id for each in findings),
        }

    def _plot(self) -> None:
        self.curves.add(self.round, self.method.gauges() | {"findings": self._count(False)} | resident_memory())

    def _count(self, known: bool) -> int:
        return sum(each.known == known for each in self.result.findings)

    def _summary(self) -> str:
        result = self.result
        gauges = "".join(f", {name} {value:,.6g}" for name, value in self.method.gauges().items())
        return (
            f"{self.label} ({self.method.policy}): {self.round:,} models in {self.earlier + self.elapsed:.0f} s, "
            f"{result.valid / max(result.cases, 1):.1%} valid{gauges}; "
            f"findings: {self._count(False)} new, {self._count(True)} known"
        )

    def _say(self, text: str) -> None:
        self.context.progress(f"{self.label}: {text}")
        self.result.lines.append(f"{self.label}: {text}")

    def report(self) -> None:
        self._plot()
        self._add_to_result()
        if self.search.options.state:
            self._save(finished=True)
        else:
            self.journal.discard(rows=self.journal.size <= MAX_TABLE_BYTES)

    def _add_to_result(self) -> None:
        result, journal = self.result, self.journal
        stem = f"campaigns/{self.label}"
        result.campaigns.append(
            {
                "method": self.name,
                "policy": self.method.policy,
                "attempted": result.cases,
                "valid": result.valid,
                "compared": result.compared,
                "rounds": self.round,
                "seconds": round(self.earlier + self.elapsed, 2),
                **self.method.measurements(journal.rows()),
                "found": self.found,
                "curves": self.curves.points,
            }
        )
        result.lines.append(self._summary())
        result.files[f"{stem}.csv"] = journal.head(MAX_TABLE_BYTES)
        for name, rows in self.method.tables(journal.rows()).items():
            if rows:
                result.files[f"{stem}-{name}.csv"] = as_csv(rows)
        if journal.size > MAX_TABLE_BYTES:
            whole = f" All are in {display_path(journal.table)}" if self.context.cache else ""
            result.lines.append(f"{stem}.csv holds the first {MAX_TABLE_BYTES >> 20} MiB of rows.{whole}")
