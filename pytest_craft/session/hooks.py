"""The hooks of a run that has generated items. Results travel on test reports, so xdist needs no shared disk."""

from __future__ import annotations

import json
import re
import tempfile
import time
from collections.abc import Generator
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from pytest_craft.catalog.loader import Broken
from pytest_craft.catalog.yamlio import display_path
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.known import load_known
from pytest_craft.engine.search import Engine
from pytest_craft.engine.store import Store
from pytest_craft.errors import UsageError
from pytest_craft.report.folder import write_report, write_scripts
from pytest_craft.report.summary import summary_lines
from pytest_craft.report.text import describe
from pytest_craft.runner import devices
from pytest_craft.runner.pool import Pool, cpu_seconds
from pytest_craft.session.items import CraftItem, Group
from pytest_craft.session.selection import Entry, Selection


class CraftSession:
    def __init__(self, config: pytest.Config, selection: Selection, exclusive: bool, item_id: re.Pattern[str]) -> None:
        self.config, self.selection, self.options = config, selection, selection.options
        self.exclusive, self.item_id = exclusive, item_id
        self.worker: dict[str, Any] = getattr(config, "workerinput", {})
        self.entries = selection.entries
        self.known = load_known(self.options.known)
        self.missing: dict[str, str] = self.worker["craft_missing"] if self.worker else selection.missing_devices()
        self.results: dict[str, ItemResult] = {}
        self.cpu: dict[str, float] = {}
        self.share: float | None = None
        if self.options.report and not self.worker:
            try:
                Path(self.options.report).mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise UsageError(f"--craft-report: cannot use {self.options.report}: {error.strerror}") from None

    def _cache(self, name: str) -> Path | None:
        cache = getattr(self.config, "cache", None)
        return cache.mkdir(name) if cache else None

    @cached_property
    def folder(self) -> Path:
        """Where scripts go: the report folder, or else pytest's cache."""
        chosen = self.worker.get("craft_folder") or self.options.report
        return Path(chosen or self._cache("craft") or Path(tempfile.gettempdir(), f"craft-{time.time_ns()}")).absolute()

    @cached_property
    def engine(self) -> Engine:
        on_gpu = any(side.variant == "cuda" for pair in self.selection.pairs for side in pair.sides)
        number = int(re.sub(r"\D", "", self.worker.get("workerid", "")) or 0)
        pool = Pool(self.options.runner_options(devices.worker_env(number, devices.visible_gpus() if on_gpu else [])))
        self.config.add_cleanup(pool.close)
        return Engine(pool, self.options, self.known, Store(self._cache("craft-failures")))

    def run(self, entry: Entry) -> tuple[ItemResult, str]:
        subject, pair = entry.subject, entry.pair
        if isinstance(subject, Broken) or pair is None:
            message = str(getattr(subject, "error", ""))
            return ItemResult(entry.id, subject.name, "", "", "error", message), message
        if causes := [f"{side.name}: {self.missing[side.name]}" for side in pair.sides if side.name in self.missing]:
            return ItemResult(entry.id, subject.name, pair.source.name, pair.target.name, "skipped", causes[0]), ""
        result = self.engine.run(subject, pair, self.share)
        rerun = ("rerun", f'pytest "{entry.id}"{self.selection.rerun_options}')
        failing = [each for each in result.findings if not each.known and self.options.fails(each.severity)]
        texts = [describe(each, [("script", display_path(self.folder / each.repro)), rerun]) for each in failing]
        return result, result.message if result.outcome == "error" else f"{entry.id}\n" + "\n\n".join(texts)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput.update(craft_missing=self.missing, craft_folder=str(self.folder))

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self) -> Generator[None, object, object]:
        """Ids of generated items are not paths. With a selector and no path, pytest's default paths do not apply."""
        given = self.config.args_source == pytest.Config.ArgsSource.ARGS
        if self.exclusive:
            self.config.args[:] = [each for each in self.config.args if given and not self.item_id.fullmatch(each)]
        return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session) and report.passed:
            root = Group.from_parent(collector, name="craft", nodeid="craft", entries=self.entries, run=self.run)
            report.result.append(root)
        return report

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        count = sum(isinstance(item, CraftItem) for item in session.items)
        if self.options.budget and count:
            self.share = self.options.budget * min(self.worker.get("workercount", 1), count) / count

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
        for name, cause in self.missing.items():
            terminalreporter.line(f"skipped {name}: {cause}")
        if self.options.report:
            terminalreporter.line(f"report: {display_path(self.folder / 'report.html')}")
