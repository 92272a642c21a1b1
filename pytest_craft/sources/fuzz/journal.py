"""What a campaign keeps on disk: its state, replaced atomically, and one CSV row a model."""

from __future__ import annotations

import csv
import hashlib
import io
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from pytest_craft.engine.store import write_atomically
from pytest_craft.errors import UsageError
from pytest_craft.sources.fuzz.method import Row

FORMAT = 1


class BusyError(UsageError):
    """Another run has the same campaign open."""


def state_path(folder: Path, name: str, identity: Mapping[str, Any]) -> Path:
    digest = hashlib.blake2b(json.dumps(identity, sort_keys=True).encode(), digest_size=6).hexdigest()
    return folder / f"{name}-{digest}.json"


class Journal:
    """Files are named after all that the campaign depends on, so one with other settings never reads or harms them."""

    def __init__(self, folder: Path, name: str, identity: Mapping[str, Any]) -> None:
        self.identity = json.loads(json.dumps(identity))
        self.path = state_path(folder, name, identity)
        self.table = self.path.with_suffix(".csv")
        self.name = name
        folder.mkdir(parents=True, exist_ok=True)
        self._lock = FileLock(self.path.with_suffix(".lock"))
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise BusyError(f"another run is using {self.path}. Wait for it, or give another --craft-state") from None
        self._rows = self.table.open("a+b")

    def close(self) -> None:
        try:
            self._rows.close()
        finally:
            self._lock.release()

    @property
    def size(self) -> int:
        return self._rows.seek(0, os.SEEK_END)

    def load(self) -> dict[str, Any] | None:
        """The saved state, if any. Rows that were written after it are dropped, since their rounds will run again."""
        try:
            state = json.loads(self.path.read_bytes())
            if state["format"] > FORMAT:
                raise UsageError(f"{self.path} has format {state['format']}, from a newer pytest-craft. Upgrade it")
            if state["identity"] != self.identity:
                raise self.damaged("it belongs to another campaign")
            if state["rows"] > self.size:
                raise self.damaged(f"{self.table.name} has lost rows")
        except FileNotFoundError:
            state = None
        except (ValueError, KeyError, TypeError):
            raise self.damaged("it is damaged") from None
        self._rows.truncate(state["rows"] if state else 0)
        return dict(state) if state else None

    def damaged(self, cause: str) -> UsageError:
        return UsageError(f"cannot resume from {self.path}: {cause}. Delete it to start the campaign anew")

    def save(self, state: Mapping[str, Any]) -> None:
        """`state["rows"]` is the `size` that it goes with."""
        self._rows.flush()
        write_atomically(self.path, json.dumps({"format": FORMAT, "identity": self.identity, **state}))

    def discard(self, rows: bool) -> None:
        self.path.unlink(missing_ok=True)
        if rows:
            self.table.unlink(missing_ok=True)

    def others(self) -> list[str]:
        """The settings in which the nearest other state of this item differs."""
        differences = []
        for path in sorted(self.path.parent.glob("*.json")):
            if path != self.path and path.stem.rpartition("-")[0] == self.name:
                try:
                    theirs = json.loads(path.read_bytes())["identity"]
                    differences.append([key for key, value in self.identity.items() if theirs.get(key) != value])
                except (OSError, ValueError, KeyError, TypeError, AttributeError):
                    continue
        return min(differences, key=len, default=[])

    def append(self, rows: Sequence[Row]) -> None:
        self._rows.write(as_csv(rows, header=not self.size).encode(errors="backslashreplace"))

    def rows(self) -> Iterator[dict[str, str]]:
        self._rows.flush()
        with self.table.open(encoding="utf-8", newline="") as file:
            yield from csv.DictReader(file)

    def head(self, limit: int) -> str:
        """The whole rows within the first `limit` bytes."""
        self._rows.seek(0)
        raw = self._rows.read(limit)
        return raw[: raw.rfind(b"\n") + 1].decode()


def as_csv(rows: Sequence[Mapping[str, Any]], header: bool = True) -> str:
    text = io.StringIO()
    lines: Iterable[Iterable[Any]] = [*(rows[:1] if header else ()), *(row.values() for row in rows)]
    csv.writer(text, lineterminator="\n").writerows([_cell(each) for each in line] for line in lines)
    return text.getvalue()


def _cell(value: Any) -> Any:
    """On one line, and never a formula to a spreadsheet."""
    if not isinstance(value, str):
        return value
    text = " ".join(value.splitlines()).strip()
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
