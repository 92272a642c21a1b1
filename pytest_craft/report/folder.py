"""The report folder: report.json, report.html and one script a finding."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pytest_craft import __version__
from pytest_craft.engine.finding import Finding, ItemResult
from pytest_craft.engine.store import write_atomically
from pytest_craft.errors import UsageError
from pytest_craft.report.html import page

FORMAT = 1


def write_scripts(folder: Path, result: ItemResult) -> None:
    for finding in result.findings:
        write_atomically(folder / finding.repro, finding.script)


def write_report(folder: Path, results: Sequence[ItemResult], seed: int, cpu_seconds: float) -> None:
    results = sorted(results, key=lambda each: each.id)
    targets = {name: facts for each in results for name, facts in each.versions.items()}
    report = {
        "format": FORMAT,
        "seed": seed,
        "cpu_seconds": round(cpu_seconds, 2),
        "versions": {"pytest-craft": __version__} | {name: facts["version"] for name, facts in targets.items()},
        "targets": targets,
        "items": [_without(asdict(each), "findings", "versions") for each in results],
        "findings": [_without(asdict(finding), "script") for each in results for finding in each.findings],
        "repairs": [],
        "campaigns": [],
    }
    write_atomically(folder / "report.json", json.dumps(report, indent=1, allow_nan=False) + "\n")
    write_atomically(folder / "report.html", page(results))


def _without(data: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in data.items() if key not in keys}


def read_findings(path: Path) -> list[Finding]:
    """The findings of a report.json, or of the folder that holds one."""
    path = path / "report.json" if path.is_dir() else path
    try:
        report = json.loads(path.read_text("utf-8-sig"))
        if report["format"] != FORMAT:
            raise UsageError(f"{path} is a report of format {report['format']}. Upgrade pytest-craft to read it")
        return [Finding(**each) for each in report["findings"]]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UsageError(f"{path} is not a report that --craft-report wrote: {error}") from None
