"""The hooks that add generated items to a run, and run them."""

from __future__ import annotations

import contextlib
import re
import sys
import tempfile
import time
from collections.abc import Generator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from pytest_craft.catalog.loader import Broken
from pytest_craft.catalog.yamlio import display_path
from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.known import load_known
from pytest_craft.engine.store import Store
from pytest_craft.engine.task import Task
from pytest_craft.report.folder import claim
from pytest_craft.report.text import describe
from pytest_craft.runner import devices
from pytest_craft.runner.pool import Pool
from pytest_craft.session.assisting import Assistant
from pytest_craft.session.cache import CacheFolders
from pytest_craft.session.items import CraftItem, Group
from pytest_craft.session.reporting import Reporting
from pytest_craft.session.scheduling import Scheduling
from pytest_craft.session.selection import Entry, Selection


class CraftSession:
    def __init__(self, config: pytest.Config, selection: Selection, exclusive: bool, item_id: re.Pattern[str]) -> None:
        self.config, self.selection, self.options = config, selection, selection.options
        self.exclusive, self.item_id = exclusive, item_id
        self.worker: dict[str, Any] = getattr(config, "workerinput", {})
        self.entries = selection.entries
        self.known = load_known(self.options.known)
        self.missing: dict[str, str] = self.worker.get("craft_missing", {})
        # With remote workers, the device may be on their machines alone.
        if not self.worker and all("popen" in spec for spec in config.getoption("tx", None) or ()):
            self.missing = selection.missing_devices()
        self.cache = CacheFolders(config)
        self.warned_of_cache = False
        self.assistant = Assistant(config, self.options, self.cache)
        self.share: float | None = None
        if self.options.report and not self.worker and not config.option.collectonly:
            config.add_cleanup(claim(Path(self.options.report)).release)
        reporting = Reporting(config, selection, self.folder, self.missing)
        config.pluginmanager.register(self.assistant, "craft-assistant")
        config.pluginmanager.register(reporting, "craft-reporting")
        config.pluginmanager.register(Scheduling(config, selection, reporting.report), "craft-scheduling")

    @cached_property
    def folder(self) -> Path:
        """Where scripts go: the report folder, or else pytest's cache, or else a temporary folder."""
        chosen = self.worker.get("craft_folder") or self.options.report or self.cache.writable("craft")
        return Path(chosen or Path(tempfile.gettempdir(), f"craft-{time.time_ns()}")).absolute()

    @cached_property
    def engine(self) -> Engine:
        on_gpu = any(side.is_on_gpu for pair in self.selection.pairs for side in pair.sides)
        number = int(re.sub(r"\D", "", self.worker.get("workerid", "")) or 0)
        pool = Pool(self.options.runner_options(devices.worker_env(number, devices.visible_gpus() if on_gpu else [])))
        self.config.add_cleanup(pool.close)
        store = Store(self.cache.readable("craft-failures"))
        return Engine(pool, self.options, self.known, store, loaded=self.selection.catalog.operators)

    def run(self, entry: Entry) -> tuple[ItemResult, str]:
        subject, pair = entry.subject, entry.pair
        if isinstance(subject, Broken) or pair is None:
            message = str(getattr(subject, "error", ""))
            return ItemResult(entry.id, subject.name, "", "", "error", message), message
        if causes := [f"{side.name}: {self.missing[side.name]}" for side in pair.sides if side.name in self.missing]:
            return ItemResult(entry.id, subject.name, pair.source.name, pair.target_name, "skipped", causes[0]), ""
        if isinstance(subject, Task):
            operators = self.selection.catalog.operators
            context = Context(self.engine, operators, self.share, self.cache.writable("craft-state"), self._show)
            result = subject.result(context, pair)
        else:
            result = self.assistant.run(self.engine, subject, pair, self.share)
        self._warn_of_cache(result)
        rerun = ("rerun", f'pytest "{entry.id}"{self.selection.rerun_options}')
        failing = [each for each in result.findings if not each.known and self.options.fails(each.severity)]
        texts = [describe(each, [("script", display_path(self.folder / each.repro)), rerun]) for each in failing]
        if result.outcome == "error":
            return result, "\n\n".join([result.message, *texts])
        return result, f"{entry.id}\n" + "\n\n".join(texts)

    def _warn_of_cache(self, result: ItemResult) -> None:
        problem = self.cache.problem or self.engine.store.problem
        if problem and not self.warned_of_cache:
            self.warned_of_cache = True
            result.lines.append(f"warning: cannot write to pytest's cache ({problem}), so the next run starts anew")

    def _show(self, text: str) -> None:
        """A worker has no terminal of its own, but shares the controller's standard error."""
        capture = self.config.pluginmanager.getplugin("capturemanager")
        if self.config.get_verbosity() >= 0:
            with capture.global_and_fixture_disabled() if capture else contextlib.nullcontext():
                print(f"\n{text}", end=" ", file=sys.stderr, flush=True)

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
