"""Which items a shard runs, and which worker gets each."""

from __future__ import annotations

import secrets
import shutil
import tempfile
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from pytest_craft.report.model import Report
from pytest_craft.session.remote import Remote
from pytest_craft.session.selection import Selection
from pytest_craft.session.shards import is_generated, is_long, shards


def _scratch(worker: dict[str, Any]) -> Path:
    """A worker's temporary files. Its runners remove their own, but not if they are killed along with it."""
    return Path(tempfile.gettempdir(), worker["craft_scratch"])


class Scheduling:
    def __init__(self, config: pytest.Config, selection: Selection, report: Report) -> None:
        self.config, self.shard, self.report = config, selection.options.shard, report
        #: Whether all the shards together have any item.
        self.has_items = False
        self.reported: set[str] = set()
        worker = getattr(config, "workerinput", None)
        self.scratch = _scratch(worker) if worker else None
        config.pluginmanager.register(Remote(config, selection), "craft-remote")

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        self.has_items = bool(items)
        if hasattr(self.config, "workeroutput"):
            self.config.workeroutput["craft_has_items"] = self.has_items
        if self.shard:
            index, count = self.shard
            owners = shards((item.nodeid for item in items), count)
            self.config.hook.pytest_deselected(items=[item for item in items if owners[item.nodeid] != index])
            items[:] = [item for item in items if owners[item.nodeid] == index]
        if hasattr(self.config, "workerinput"):
            # The first items go one to each worker.
            items.sort(key=lambda item: not is_long(item.nodeid))

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_make_scheduler(self, log: Any) -> Any:
        """In place of xdist's default. Any other `--dist` is the user's choice."""
        from pytest_craft.session.dealer import Dealer

        return Dealer(self.config, log, self.reported) if self.config.getoption("dist") == "load" else None

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["craft_scratch"] = f"craft-{secrets.token_hex(6)}"

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        with pytest.MonkeyPatch.context() as patch:
            if self.scratch and is_generated(item.nodeid):
                self.scratch.mkdir(0o700, exist_ok=True)
                patch.setattr(tempfile, "tempdir", str(self.scratch))
            return (yield)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        if getattr(node, "workeroutput", {}).get("craft_has_items"):
            self.has_items = True
        if error:
            shutil.rmtree(_scratch(node.workerinput), ignore_errors=True)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call":
            self.reported.add(report.nodeid)

    @pytest.hookimpl(tryfirst=True)  # Before the report is written.
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self.scratch:  # Not left to pytest's clean-up, which a worker that has lost its controller never reaches.
            shutil.rmtree(self.scratch, ignore_errors=True)
        if not self.shard or session.exitstatus != pytest.ExitCode.NO_TESTS_COLLECTED:
            return
        if self.has_items:
            session.exitstatus = pytest.ExitCode.OK  # A job's matrix may have more shards than there are items.
        else:
            self.report.flag("no shard has an item, since all were deselected")
