"""The report folder: writing it so that a killed run loses no finding, and reading it back."""

from __future__ import annotations

import contextlib
import json
import math
import time
from collections import defaultdict
from pathlib import Path, PurePath
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from pytest_craft.engine.backends.coverage import STATES
from pytest_craft.engine.finding import Finding, ItemResult
from pytest_craft.engine.store import write_atomically
from pytest_craft.errors import UsageError
from pytest_craft.oracle.verdict import SEVERITIES
from pytest_craft.report import html, markdown, statistics
from pytest_craft.report.model import OUTCOMES, Report, to_json
from pytest_craft.report.text import describe

FORMAT = 1
REPORT = "report.json"
_PAGES = {"report.html": html.page, "statistics.csv": statistics.table, "summary.md": markdown.summary}
#: The lists of report.json beside `items`. Each of their records names its item.
_LISTS = ("findings", "repairs", "campaigns")
#: Results that hold no new finding are saved this often.
_CHECKPOINT_SECONDS = 30.0


def claim(folder: Path) -> BaseFileLock:
    """Make the folder, and keep other runs out of it until the lock is released or this process ends."""
    lock = FileLock(folder / ".lock")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise UsageError(f"another run is writing its report to {folder}. Wait for it, or use another folder") from None
    except OSError as error:
        raise UsageError(f"cannot use {folder} for the report: {error.strerror}") from None
    return lock


def _inside(folder: Path, name: str) -> Path:
    """A report may come from another machine, and must not name a file outside its folder."""
    path = PurePath(name)
    if path.is_absolute() or ".." in path.parts or not path.parts or "\0" in name or str(path) in (REPORT, *_PAGES):
        raise UsageError(f"a report names the file {name!r}, which cannot be in its folder")
    return folder / path


def _records(result: ItemResult) -> dict[str, list[str]]:
    """An item's lines in each list of report.json. Scripts and other files are there by name."""
    item = {key: value for key, value in vars(result).items() if key not in (*_LISTS, "versions")}
    item |= {"notes": [vars(each) for each in result.notes], "files": sorted(result.files)}
    lists = {
        "items": [item],
        "findings": [{key: value for key, value in vars(e).items() if key != "script"} for e in result.findings],
        "repairs": [each | {"item": result.id} for each in result.repairs],
        "campaigns": [each | {"item": result.id} for each in result.campaigns],
    }
    return {name: [to_json(each) for each in records] for name, records in lists.items()}


class Folder:
    def __init__(self, path: Path, report: Report) -> None:
        self.path, self.report = path, report
        self._lines: dict[str, dict[str, list[str]]] = {}
        self._saved: set[str] = set()
        self._due = -math.inf

    def _write(self, path: Path, text: str) -> None:
        try:
            write_atomically(path, text)
        except OSError as error:
            raise UsageError(f"cannot write {path}: {error.strerror}") from None

    def begin(self) -> None:
        self._write_json()
        for name in _PAGES:
            with contextlib.suppress(OSError):
                (self.path / name).unlink()

    def write_files(self, result: ItemResult) -> None:
        scripts = {each.repro: each.script for each in result.findings if each.script}
        for name, text in (scripts | result.files).items():
            self._write(_inside(self.path, name), text)

    def checkpoint(self, result: ItemResult) -> None:
        """Called for each result as it comes. Items are encoded once, so saving costs little more than the write."""
        self._lines.pop(result.id, None)
        new = {each.id for each in result.findings if not each.known}
        if not new <= self._saved or time.monotonic() > self._due:
            self._write_json()
            self._saved |= new

    def write(self) -> None:
        self._write_json()
        for name, render in _PAGES.items():
            self._write(self.path / name, render(self.report))

    def _write_json(self) -> None:
        report = self.report
        head = {"format": FORMAT, "seed": report.seed, "cpu_seconds": round(report.cpu_seconds, 2)}
        rest = ("versions", "targets", "settings", "shard", "selection", "finished", "problems", "missing")
        parts = [f'"{key}": {to_json(value)}' for key, value in (head | {e: getattr(report, e) for e in rest}).items()]
        if report.finished and report.coverage:
            parts.append(f'"coverage": {to_json(report.coverage)}')
        self._lines |= {name: _records(report.results[name]) for name in report.results.keys() - self._lines.keys()}
        items = [self._lines[name] for name in sorted(report.results)]
        for key in ("items", *_LISTS):
            parts.append(f'"{key}": [\n' + ",\n".join(line for each in items for line in each[key]) + "\n]")
        self._write(self.path / REPORT, "{\n" + ",\n".join(parts) + "\n}\n")
        self._due = time.monotonic() + _CHECKPOINT_SECONDS


def _decode(data: dict[str, Any]) -> Report:
    """Keys that this release does not know are ignored."""
    own: dict[str, dict[str, list[Any]]] = defaultdict(lambda: {name: [] for name in _LISTS})
    for name in _LISTS:
        for record in data[name] if name == "findings" else data.get(name, ()):
            own[record["item"]][name].append(record)
    results = {
        item["id"]: item | own.pop(item["id"], {}) | {"files": dict.fromkeys(item.get("files", ()), "")}
        for item in data["items"]
    }
    if own:
        raise ValueError(f'"{min(own)}" has records, and is not among the items')
    given = {"results": results, "planned": sorted({*results, *data.get("missing", ())})}
    report = TypeAdapter(Report).validate_python(data | given | {"version": data["versions"]["pytest-craft"]})
    for result in report.items:
        for value, allowed in [(result.outcome, OUTCOMES), *((each.severity, SEVERITIES) for each in result.findings)]:
            if value not in allowed:
                raise ValueError(f'{result.id} has "{value}" where one of {", ".join(allowed)} belongs')
        for states in result.coverage.values():
            for state in set(states.values()) - set(STATES):
                raise ValueError(f'{result.id} has "{state}" where one of {", ".join(STATES)} belongs')
        for finding in result.findings:
            describe(finding)  # Raises if its evidence is not whole.
    return report


def _load(path: Path) -> Report:
    try:
        data = json.loads(path.read_bytes())
        if data["format"] != FORMAT:
            raise UsageError(f"{path} is a report of format {data['format']!r}. Upgrade pytest-craft to read it")
        return _decode(data)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    except KeyError as error:
        cause = f"the key {error} is missing"
    except (ValueError, TypeError, IndexError, AttributeError, RecursionError) as error:
        cause = str(error)
    raise UsageError(f"{path} is not a report that --craft-report wrote: {cause}")


def _folder_of(path: Path) -> Path:
    return path if path.is_dir() else path.parent


def script_path(report: Path, finding: Finding) -> Path:
    return _inside(_folder_of(report), finding.repro)


def read_report(path: Path) -> Report:
    """A report.json, or the folder that holds one, with the scripts and files that are beside it."""
    report, folder = _load(path / REPORT if path.is_dir() else path), _folder_of(path)

    def text(name: str) -> str | None:
        file = _inside(folder, name)
        # A link could bring one of this machine's files into a report that is then published.
        is_own = file.is_file() and file.resolve().is_relative_to(folder.resolve())
        return file.read_bytes().decode(errors="replace") if is_own else None

    for result in report.items:
        result.files = {name: content for name in result.files if (content := text(name)) is not None}
        for finding in result.findings:
            finding.script = text(finding.repro) or ""
    return report
