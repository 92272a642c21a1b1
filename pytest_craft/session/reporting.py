"""From the items' results to the summary and the report. They travel on test reports, so xdist needs no shared disk."""

from __future__ import annotations

import hashlib
import json
import math
import time
from collections.abc import Generator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pytest

from pytest_craft.catalog.yamlio import display_path
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.spelling import unmatched_names
from pytest_craft.errors import UsageError
from pytest_craft.report.folder import Folder
from pytest_craft.report.model import Report, settings_of
from pytest_craft.report.statistics import figures
from pytest_craft.report.summary import summary_lines
from pytest_craft.report.text import printable
from pytest_craft.runner.pool import cpu_seconds
from pytest_craft.session.items import CraftItem
from pytest_craft.session.selection import Selection
from pytest_craft.session.shards import is_generated

#: Adding up the CPU time of a process's family reads all of /proc, which is too slow to do after every item.
_CPU_INTERVAL = 2.0


class Reporting:
    def __init__(self, config: pytest.Config, selection: Selection, folder: Path, missing: Mapping[str, str]) -> None:
        self.config, self.selection, self.options, self.missing = config, selection, selection.options, missing
        self.worker: dict[str, Any] = getattr(config, "workerinput", {})
        self.runs_items = not self.worker and not (config.option.collectonly or config.getoption("setuponly", False))
        self.report = Report(seed=self.options.seed, settings=settings_of(self.options), shard=self.options.shard)
        self.report.finished = False
        self.folder = Folder(folder, self.report)
        self.cpu: dict[str, float] = {}
        self.measured = -math.inf

    def _digest(self) -> str:
        filters = [self.config.getoption(name, None) for name in ("keyword", "markexpr", "deselect", "lf")]
        chosen = sorted(entry.id for entry in self.selection.entries), filters
        return hashlib.blake2b(repr(chosen).encode(), digest_size=6).hexdigest()

    def _plan(self, ids: Sequence[str]) -> None:
        """From here on the folder holds this run's report, and nothing of an earlier one that could be taken for it."""
        if self.runs_items and not self.report.selection:
            self.report.planned, self.report.selection = sorted(filter(is_generated, ids)), self._digest()
            if self.options.report:
                try:
                    self.folder.begin()
                except UsageError as error:
                    raise pytest.UsageError(str(error)) from None

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._plan([item.nodeid for item in session.items])

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        self._plan(ids)

    def _without_result(self, item: str, outcome: str, message: str) -> ItemResult:
        name, _, pair = item.rpartition("::")[2].removesuffix("]").partition("[")
        sides = next(([side.name for side in e.sides] for e in self.selection.pairs if e.name == pair), ["", ""])
        return ItemResult(item, name, sides[0], sides[1], outcome, message)

    def _attach(self, report: pytest.TestReport, result: ItemResult) -> None:
        # xdist sends a report's attributes as they are, and takes nothing but built-in types.
        vars(report).update(craft=json.dumps(asdict(result)), craft_outcome=result.outcome)
        if self.options.report and self.worker and time.monotonic() > self.measured + _CPU_INTERVAL:
            vars(report)["craft_cpu"], self.measured = {self.worker["workerid"]: cpu_seconds()}, time.monotonic()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, CraftItem) and (report.when == "call" or (report.when == "setup" and not report.passed)):
            if report.skipped and isinstance(report.longrepr, tuple):
                report.longrepr = ("craft", 0, report.longrepr[2])
            outcome = "skipped" if report.skipped else "error"
            result = item.result or self._without_result(item.nodeid, outcome, report.longreprtext)
            self._attach(report, result)
            if self.config.getoption("xmlpath", None):
                versions = {f"{name}_version": facts["version"] for name, facts in result.versions.items()}
                properties = figures(result) | versions | {"seed": self.options.seed}
                item.user_properties += [(f"craft_{name}", value) for name, value in properties.items() if value != ""]
            item.result = None
        return report

    @pytest.hookimpl(optionalhook=True)
    def pytest_handlecrashitem(self, crashitem: str, report: pytest.TestReport) -> None:
        if is_generated(crashitem) and crashitem not in self.report.results:
            self._attach(report, self._without_result(crashitem, "error", report.longreprtext))

    @pytest.hookimpl(tryfirst=True)  # A finding is on disk before the terminal shows it.
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "craft") and not self.worker:
            result = ItemResult.from_dict(json.loads(vars(report).pop("craft")))
            self.report.add(result)
            self.cpu |= getattr(report, "craft_cpu", {})
            try:
                if self.options.report or result.outcome in ("failed", "error"):
                    self.folder.write_files(result)
                if self.options.report:
                    self.folder.checkpoint(result)
            except UsageError as error:
                # The search goes on: its findings still reach the terminal, and the disk may have room again later.
                self.report.flag(str(error))

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self.cpu |= getattr(node, "workeroutput", {}).get("craft_cpu", {})

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        """A fault of a mapping or of the tool is an error, never a failure."""
        return ("error", "E", "ERROR") if getattr(report, "craft_outcome", "") == "error" else None

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self.worker and self.options.report:
            vars(self.config)["workeroutput"]["craft_cpu"] = {self.worker["workerid"]: cpu_seconds()}
        if not self.report.selection:
            return
        self.report.finished = True
        if self.options.report:
            self.report.cpu_seconds = sum(self.cpu.values()) + time.process_time() if self.cpu else cpu_seconds()
            try:
                self.folder.write()
            except UsageError as error:
                self.report.flag(str(error))
        is_incomplete = self.report.missing or self.report.problems or self.report.all_skipped
        is_incomplete = is_incomplete or self.report.idle_backends
        if session.exitstatus == pytest.ExitCode.OK and is_incomplete:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if not self.report.planned:
            return
        results = self.report.items
        lines = [*summary_lines(results, self.config.get_verbosity() > 0), *(e for each in results for e in each.lines)]
        lines += [f"skipped {name}: {cause}" for name, cause in self.missing.items()]
        kernels = [task.name for task in self.selection.tasks if task.family == "kernel"]
        lines += [f"warning: {line}" for line in unmatched_names(self.options, self.selection.catalog, kernels)]
        lines += [f"incomplete: {gap}" for gap in self.report.gaps]
        if self.options.report and (page := self.folder.path / "report.html").exists():
            lines.append(f"report: {display_path(page)}")
        terminalreporter.section("craft")
        for line in lines:
            terminalreporter.line(printable(line))
