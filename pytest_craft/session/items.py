"""The generated collectors and items."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import pytest

from pytest_craft.engine.finding import ItemResult
from pytest_craft.report.text import printable
from pytest_craft.session.selection import Entry

#: Runs an entry. Gives its result, and the text of its failure if it has one.
Run = Callable[[Entry], tuple[ItemResult, str]]


class ItemFailedError(Exception):
    """Carries the whole text of a failure, which is shown with no traceback."""


class Group(pytest.Collector):
    """`craft`, or one family under it. It is not a File: that is what keeps `--lf` and ids working."""

    def __init__(self, *, entries: Sequence[Entry], run: Run, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.entries, self.run = entries, run

    def collect(self) -> Iterable[pytest.Item | pytest.Collector]:
        if self.nodeid != "craft":
            return [CraftItem.from_parent(self, name=e.name, nodeid=e.id, entry=e, run=self.run) for e in self.entries]
        families: dict[str, list[Entry]] = {}
        for entry in self.entries:
            families.setdefault(entry.family, []).append(entry)
        return [
            Group.from_parent(self, name=name, nodeid=f"craft::{name}", entries=entries, run=self.run)
            for name, entries in families.items()
        ]


class CraftItem(pytest.Item):
    def __init__(self, *, entry: Entry, run: Run, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.entry, self.run = entry, run
        self.result: ItemResult | None = None

    def runtest(self) -> None:
        self.result, text = self.run(self.entry)
        if self.result.outcome in ("failed", "error"):
            raise ItemFailedError(printable(text))
        if self.result.outcome == "xfailed":
            pytest.xfail(printable(self.result.message))
        if self.result.outcome == "skipped":
            pytest.skip(printable(self.result.message))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, ItemFailedError | pytest.xfail.Exception):
            return str(excinfo.value)
        return super().repr_failure(excinfo, "short")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.config.rootpath / "craft", 0, self.nodeid.replace("::", " ").removeprefix("craft ")
