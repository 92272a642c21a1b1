"""The loop of a campaign: propose, check, learn, investigate, save."""

from __future__ import annotations

import contextlib
import math
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from pytest_craft.catalog.yamlio import display_path
from pytest_craft.engine.finding import Finding, ItemResult, Note
from pytest_craft.engine.programs.bench import Bench, Checked
from pytest_craft.engine.task import Context
from pytest_craft.errors import UsageError
from pytest_craft.program import codec
from pytest_craft.runner.target import Pair
from pytest_craft.sources.fuzz import method
from pytest_craft.sources.fuzz.curves import Curves, resident_memory
from pytest_craft.sources.fuzz.identity import basis, identity
from pytest_craft.sources.fuzz.journal import BusyError, Journal, as_csv
from pytest_craft.sources.fuzz.method import Row, Setting

#: Called after each round with its number, from 1, and the findings of its faults, new or not.
Watch = Callable[[int, Checked, Sequence[Finding]], None]

#: Models to a message. A compiler takes seconds for each, so it gets one at a time.
BATCH = 16
#: With neither a budget nor a number of rounds.
DEFAULT_ROUNDS, DEFAULT_COMPILED_ROUNDS = 1000, 20
#: Frameworks cache something for every shape that they meet, so a runner is replaced after this many batches.
RUNNER_BATCHES = 64
SAVE_SECONDS = 5.0
PROGRESS_SECONDS = 10.0
#: The CSV travels on the item's report, and both the worker and the controller hold it whole.
MAX_TABLE_BYTES = 64 << 20
_COUNTS = ("cases", "valid", "compared")
_REJECTION_LENGTH = 200


class Campaign:
    """It ends after `rounds` models or `context.seconds`, whichever comes first."""

    def __init__(
        self,
        name: str,
        context: Context,
        pair: Pair,
        result: ItemResult,
        *,
        seed: int = 0,
        rounds: int | None = None,
        watch: Watch | None = None,
        investigate: bool = True,
    ) -> None:
        self.started = time.monotonic()
        self.name, self.context, self.pair, self.result = name, context, pair, result
        self.seed, self.watch, self.investigate = seed, watch, investigate
        compiles = pair.compiles
        self.batch = 1 if compiles else BATCH
        default = DEFAULT_COMPILED_ROUNDS if compiles else DEFAULT_ROUNDS
        self.rounds = rounds or (None if context.seconds else default)
        self.label = f"{result.operator or name}-{pair.name}"
        self.bench = Bench(context, pair, result)
        self.method = method.create(name, Setting(context, pair, self.bench, seed, repeatable=bool(self.rounds)))
        self.round, self.curves = 0, Curves()
        #: The seconds of earlier runs, and those of them that count against this run's budget.
        self.earlier = self.spent = 0.0
        #: Each finding's id -> the round and the second at which it was first met.
        self.found: dict[str, list[float]] = {}
        self._given_rounds = rounds
        self._basis = basis(context, pair)
        self._saved: dict[str, Any] = {}

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    def run(self) -> None:
        try:
            with self._open() as journal:
                self._resume(journal)
                self._loop(journal)
                self._report(journal)
                if self.context.engine.options.state:
                    self._save(journal, finished=True)
                else:
                    journal.discard(rows=journal.size <= MAX_TABLE_BYTES)
        except OSError as error:
            raise UsageError(f"cannot keep the campaign's state: {error}. Give another --craft-state") from None

    @contextlib.contextmanager
    def _open(self) -> Iterator[Journal]:
        chosen = self.context.engine.options.state
        folder = Path(chosen).expanduser() if chosen else self.context.cache
        key = identity(self.name, self.method, self.context, self.pair, self.seed)
        with contextlib.ExitStack() as stack:
            journal = None
            with contextlib.nullcontext() if chosen else contextlib.suppress(BusyError):
                journal = Journal(folder, self.label, key) if folder else None
            if journal is None:
                journal = Journal(Path(stack.enter_context(tempfile.TemporaryDirectory())), self.label, key)
            yield stack.enter_context(contextlib.closing(journal))

    def _resume(self, journal: Journal) -> None:
        if (state := journal.load()) is None:
            if differences := journal.others():
                self._say(f"starting anew: the saved campaign differs in its {' and '.join(differences)}, and is kept")
            return
        try:
            self._restore(state)
        except (KeyError, IndexError, TypeError, ValueError, zlib.error):
            raise journal.damaged("it is damaged") from None
        self._say(f"resumed after round {self.round:,} from {display_path(journal.path)}")
        if state.get("basis") != self._basis:
            self._judge_again()

    def _judge_again(self) -> None:
        """Under other mappings or known findings, a saved finding may be known, new or gone."""
        result, counts = self.result, {count: getattr(self.result, count) for count in _COUNTS}
        saved, found = result.findings, self.found
        result.findings, self.found = [], {}
        for old in saved:
            case, before = codec.decode_case(old.case), len(result.findings)
            mapped = all(node.operator in self.context.operators for node in case.program.nodes)
            checks = self.bench.check([case]) if mapped and not case.after and old.verdict != "flaky" else []
            for checked in checks:
                self.bench.investigate(checked)
            if not any(each.compared or each.faults or each.listed for each in checks):
                result.findings.append(old)  # One run of its program cannot tell.
            elif len(result.findings) == before and not old.known:
                self._say(f"under the present mappings and known findings, {old.id} is no finding of its own")
            for finding in result.findings[before:]:
                finding.graph, self.found[finding.id] = old.graph, found.get(old.id, [self.round, self.earlier])
        vars(result).update(counts)

    def _restore(self, state: dict[str, Any]) -> None:
        self.method.restore(state["method"])
        self.round, self.earlier, self.found = state["round"], state["seconds"], state["found"]
        self.curves = Curves(**state["curves"])
        self.result.findings = [Finding(**each | {"item": self.result.id}) for each in state["findings"]]
        for count in _COUNTS:
            setattr(self.result, count, state[count])
        for note in (Note(**each) for each in state["notes"]):
            self.bench.notes.add(note.verdict, note.target, note.detail, cases=note.cases)
        if not state["finished"] and state["budget"] == self.context.seconds:
            self.spent = state["spent"]
        elif state["finished"] and self.rounds and not self._given_rounds:
            self.rounds += self.round

    def _save(self, journal: Journal, finished: bool = False) -> None:
        """Only between batches are the method, the counts and the rows in step."""
        self._saved = {
            "finished": finished,
            "basis": self._basis,
            "round": self.round,
            "rows": journal.size,
            "method": self.method.state(),
            "curves": asdict(self.curves),
            "notes": [asdict(each) for each in self.bench.notes.values()],
            **{count: getattr(self.result, count) for count in _COUNTS},
        }
        self._save_findings(journal)

    def _save_findings(self, journal: Journal) -> None:
        times = {"seconds": self.earlier + self.elapsed, "spent": self.spent + self.elapsed}
        findings = {"findings": [vars(each) for each in self.result.findings], "found": self.found}
        journal.save(self._saved | times | findings | {"budget": self.context.seconds})

    def _loop(self, journal: Journal) -> None:
        deadline = self.bench.deadline = self.started + (self.context.seconds or math.inf) - self.spent
        saved = shown = time.monotonic()
        self._save(journal)
        # The usual time of a batch, so that the last one ends within the budget. The first always runs.
        pace = -math.inf if not self.round else 0.0
        while self.round < (self.rounds or math.inf) and (before := time.monotonic()) + pace < deadline:
            count = min(self.batch, self.rounds - self.round) if self.rounds else self.batch
            if not (cases := self.method.propose(count, np.random.default_rng([self.seed, self.round]))):
                break
            batch = self.bench.check(cases)
            pace = (3 * max(pace, 0.0) + time.monotonic() - before) / 4
            rows = self.method.learn(batch)
            journal.append([self._settle(journal, *each) for each in zip(batch, rows, strict=True)])
            if self.curves.is_due(self.round):
                self._plot()
            if self.round % (RUNNER_BATCHES * self.batch) < len(batch):
                for side in self.pair.sides:
                    self.context.engine.pool[side].replace()
            if (now := time.monotonic()) - saved >= SAVE_SECONDS:
                saved = now
                self._save(journal)
            if now - shown >= PROGRESS_SECONDS:
                shown = now
                left = f", {max(deadline - now, 0):.0f} s left" if self.context.seconds else ""
                self.context.progress(self._summary() + left)
        self._plot()

    def _settle(self, journal: Journal, checked: Checked, row: Row) -> Row:
        """End a round: its faults become findings, and a new one is on disk at once."""
        self.round += 1
        findings = self.bench.investigate(checked) if checked.faults and self.investigate else []
        if len(self.found) < len(self.result.findings):
            for finding in self.result.findings:
                self.found.setdefault(finding.id, [self.round, round(self.earlier + self.elapsed, 2)])
            self._save_findings(journal)
        if self.watch:
            self.watch(self.round, checked, findings)
        return {
            "round": self.round,
            "valid": int(not checked.rejection),
            **row,
            "rejection": checked.rejection[:_REJECTION_LENGTH],
            "faults": " ".join(dict.fromkeys(f"{e.fault.side.name}:{e.operator}" for e in checked.faults)),
            "blamed": " ".join(sorted({side for each in findings for side in each.blamed})),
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

    def _report(self, journal: Journal) -> None:
        result = self.result
        self.bench.conclude()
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
        result.files |= {f"{stem}-{name}.csv": as_csv(e) for name, e in self.method.tables(journal.rows()).items() if e}
        if journal.size > MAX_TABLE_BYTES:
            whole = f" All are in {display_path(journal.table)}" if self.context.cache else ""
            result.lines.append(f"{stem}.csv holds the first {MAX_TABLE_BYTES >> 20} MiB of rows.{whole}")
