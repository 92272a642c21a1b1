"""Runs an operator's item; then the repair hook if it crashed, or an LLM's harder cases if it passed."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from pytest_craft.authoring import mutation
from pytest_craft.authoring.llm.budget import Budget
from pytest_craft.authoring.llm.endpoint import Endpoint, LlmError
from pytest_craft.authoring.repair import llm, patch, rules, summary
from pytest_craft.authoring.repair.cache import Cache
from pytest_craft.authoring.repair.failure import Failure
from pytest_craft.authoring.repair.loop import Repairer, may_be_repaired
from pytest_craft.authoring.repair.proposal import Repair
from pytest_craft.catalog.schema import Operator
from pytest_craft.catalog.yamlio import display_path
from pytest_craft.engine.context import Engine
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.options import OFF, Options
from pytest_craft.engine.store import write_atomically
from pytest_craft.errors import CraftError, UsageError
from pytest_craft.report.text import printable
from pytest_craft.runner.target import Pair
from pytest_craft.session.cache import CacheFolders
from pytest_craft.sources.operators import check_operator

#: The plugins that ship, in the order in which they are asked, and their names in a report.
_SHIPPED = {"craft-rules": "rule", "craft-llm": "llm"}


class Rules:
    @pytest.hookimpl
    def pytest_craft_repair(self, failure: Failure) -> Iterator[Repair]:
        return rules.propose(failure)


class Llm:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint

    @pytest.hookimpl
    def pytest_craft_repair(self, failure: Failure) -> Iterator[Repair | LlmError]:
        return llm.propose(failure, self.endpoint)


class Assistant:
    def __init__(self, config: pytest.Config, options: Options, folders: CacheFolders) -> None:
        self.config, self.options, self.folders = config, options, folders
        self.worker: dict[str, Any] = getattr(config, "workerinput", {})
        if not options.llm and (options.mutate or config.getoption("--craft-llm-url")):
            raise UsageError(f"--craft-{'mutate' if options.mutate else 'llm-url'} needs a model in --craft-llm")
        self.endpoint = (
            Endpoint(options.llm, options.llm_url, options.llm_timeout, self._budget()) if options.llm else None
        )
        self.repairer: Repairer | None = None
        self.proposed: dict[str, mutation.Proposed] = {}
        self.patch_line = ""
        config.pluginmanager.register(Rules(), "craft-rules")
        if self.endpoint:
            config.pluginmanager.register(Llm(self.endpoint), "craft-llm")

    def _budget(self) -> Budget:
        """Workers on one machine draw on one count. Where some are remote, each gets an equal share."""
        calls, tokens = self.options.llm_calls, self.options.llm_tokens
        if not self.worker or "craft_budget" in self.worker:
            return Budget(calls, tokens, Path(self.worker["craft_budget"]) if self.worker else None)
        # A worker that replaces a dead one has a higher number, and gets no second share.
        number, count = int(re.sub(r"\D", "", self.worker["workerid"]) or 0), self.worker["workercount"]
        return Budget(len(range(number, calls, count)) if number < count else 0, tokens // count)

    @cached_property
    def _budget_file(self) -> str:
        folder = tempfile.TemporaryDirectory(prefix="craft-llm-")
        self.config.add_cleanup(folder.cleanup)
        return os.path.join(folder.name, "spent")

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        if self.endpoint and all("popen" in spec for spec in self.config.getoption("tx", None) or ()):
            node.workerinput["craft_budget"] = self._budget_file

    def _cache(self) -> Cache:
        if self.options.repairs:
            return Cache(None if self.options.repairs == OFF else Path(self.options.repairs))
        return Cache(self.folders.writable("craft-repairs"))

    def _proposals(self, failure: Failure) -> Iterator[tuple[str, Repair | LlmError]]:
        """One implementation at a time, so that its name is known and a later one costs nothing unless it is needed."""
        manager = self.config.pluginmanager
        found = manager.hook.pytest_craft_repair.get_hookimpls()
        plain = [each for each in reversed(found) if not (each.wrapper or each.hookwrapper)]
        places = {name: place for place, name in enumerate(_SHIPPED, 1)}
        for chosen in sorted(plain, key=lambda each: places.get(each.plugin_name, 0)):
            name = _SHIPPED.get(chosen.plugin_name) or _plugin_name(chosen.plugin_name, chosen.plugin)
            hook = manager.subset_hook_caller(
                "pytest_craft_repair", [each.plugin for each in plain if each is not chosen]
            )
            for answer in hook(failure=failure):
                for each in answer if isinstance(answer, Iterable) and not isinstance(answer, str | dict) else [answer]:
                    if not isinstance(each, Repair | LlmError):
                        raise UsageError(f"pytest_craft_repair in {name} gave {each!r:.80}, not a pytest_craft.Repair")
                    yield name, each

    def run(self, engine: Engine, op: Operator, pair: Pair, seconds: float | None) -> ItemResult:
        result = check_operator(engine, op, pair, seconds)
        try:
            if may_be_repaired(op, result):
                self.repairer = self.repairer or Repairer(engine, self._proposals, self._cache())
                op, result = self.repairer.repair(op, pair, result, seconds)
            if self.endpoint and self.options.mutate and result.outcome in ("passed", "xfailed"):
                if op.name not in self.proposed:
                    self.proposed[op.name] = mutation.propose(op, pair, self.endpoint, self.options.mutate)
                mutation.run(engine, op, pair, self.proposed[op.name], result)
        except CraftError as error:
            result.lines.append(f"{result.id}: repair and mutation stopped: {error}")
        if self.endpoint and ((usage := self.endpoint.take_usage()).calls or usage.problems):
            result.details["llm"] = asdict(usage)
        return result

    @property
    def _reporting(self) -> Any:
        return self.config.pluginmanager.getplugin("craft-reporting")

    def pytest_sessionfinish(self) -> None:
        if self.worker or not (results := self._reporting.report.items):
            return
        path = self._reporting.folder.path / patch.NAME
        found = patch.collect(results, self._reporting.selection.catalog.operators)
        try:
            if found.changes:
                write_atomically(path, patch.text(found))
                examples = " --examples" * any(each.example for each in found.changes)
                self.patch_line = (
                    f"to write these into your mappings: pytest-craft apply {display_path(path)}{examples}"
                )
            else:
                path.unlink(missing_ok=True)  # An earlier run's.
        except OSError as error:
            self.patch_line = f"cannot write {display_path(path)}: {error.strerror}"

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        results = self._reporting.report.items
        if results and (lines := [*summary.lines(results, self.options.llm), *filter(None, [self.patch_line])]):
            terminalreporter.section("craft repairs")
            for line in lines:
                terminalreporter.line(printable(line))


def _plugin_name(name: str, plugin: object) -> str:
    """A conftest.py is registered under its absolute path, and a plugin with no name under its address."""
    return display_path(Path(name)) if os.path.isabs(name) else type(plugin).__name__ if name.isdigit() else name
