"""From the items' results to the summary and the report. They travel on test reports, so xdist needs no shared disk."""

from __future__ import annotations

import json
import time
from collections.abc import Generator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pytest

from pytest_craft.catalog.yamlio import display_path
from pytest_craft.engine.finding import ItemResult
from pytest_craft.report.folder import write_report, write_scripts
from pytest_craft.report.summary import summary_lines
from pytest_craft.runner.pool import cpu_seconds
from pytest_craft.session.items import CraftItem
from pytest_craft.session.selection import Selection


class Reporting:
    def __init__(self, config: pytest.Config, selection: Selection, folder: Path, missing: Mapping[str, str]) -> None:
        self.config, self.options, self.folder, self.missing = config, selection.options, folder, missing
        self.worker: dict[str, Any] = getattr(config, "workerinput", {})
        self.results: dict[str, ItemResult] = {}
        self.cpu: dict[str, float] = {}

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, CraftItem) and report.when == "call":
            entry = item.entry
            names = [side.name for side in entry.pair.sides] if entry.pair else ["", ""]
            result = item.result or ItemResult(
                entry.id, entry.subject.name, names[0], names[1], "error", report.longreprtext
            )
            spent = {self.worker.get("workerid", ""): cpu_seconds()} if self.options.report else {}
            # xdist sends a report's attributes as they are, and takes nothing but built-in types.
            vars(report).update(craft=json.dumps(asdict(result)), craft_outcome=result.outcome, craft_cpu=spent)
            if report.skipped and isinstance(report.longrepr, tuple):
                report.longrepr = ("craft", 0, report.longrepr[2])
            item.result = None
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "craft") and not self.worker:
            result = self.results[report.nodeid] = ItemResult.from_dict(json.loads(vars(report).pop("craft")))
            self.cpu |= vars(report)["craft_cpu"]
            if self.options.report or result.outcome == "failed":
                write_scripts(self.folder, result)

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        """A fault of a mapping or of the tool is an error, never a failure."""
        return ("error", "E", "ERROR") if getattr(report, "craft_outcome", "") == "error" else None

    def pytest_sessionfinish(self) -> None:
        if self.options.report and not self.worker and not self.config.option.collectonly:
            spent = sum(self.cpu.values()) + (0 if "" in self.cpu else time.process_time())
            write_report(self.folder, list(self.results.values()), self.options.seed, spent)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if not self.results:
            return
        terminalreporter.section("craft")
        for line in summary_lines(list(self.results.values()), self.config.get_verbosity() > 0):
            terminalreporter.line(line)
        for result in self.results.values():
            for line in result.lines:
                terminalreporter.line(line)
        for name, cause in self.missing.items():
            terminalreporter.line(f"skipped {name}: {cause}")
        if self.options.report:
            terminalreporter.line(f"report: {display_path(self.folder / 'report.html')}")
