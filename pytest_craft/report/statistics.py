"""An item's figures, as a row of statistics.csv and as JUnit properties."""

from __future__ import annotations

import csv
import io
from collections import Counter

from pytest_craft.engine.finding import ItemResult
from pytest_craft.oracle.verdict import LISTED, SEVERITIES
from pytest_craft.report.model import Report

#: A spreadsheet reads a cell that begins with one of these as a formula. The last four are full-width forms.
_FORMULA = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
#: Spreadsheets refuse a cell of more than 32,767 characters.
_MAX_CELL = 2000


def figures(result: ItemResult) -> dict[str, str | int]:
    new = [each for each in result.findings if not each.known]
    listed: Counter[str] = Counter()
    for note in result.notes:
        listed[note.verdict] += note.cases
    return {
        "operator": result.operator,
        "source": result.source,
        "target": result.target,
        "outcome": result.outcome,
        "cases": result.cases,
        "valid": result.valid,
        "compared": result.compared,
        "new_findings": len(new),
        "known_findings": len(result.findings) - len(new),
        "severity": min((each.severity for each in result.findings), key=SEVERITIES.index, default=""),
        "blamed": " ".join(sorted({side for each in result.findings for side in each.blamed})),
        **{f"{verdict}_cases": listed[verdict] for verdict in LISTED if verdict != "unjudged"},
        "findings": " ".join(each.id for each in result.findings),
    }


def _cell(value: str | int) -> str | int:
    """Text on one line. Some locales part cells at semicolons, even inside quotes, so each such part is guarded."""
    if not isinstance(value, str):
        return value
    text = "".join(letter if letter.isprintable() else " " for letter in value[:_MAX_CELL]).strip()
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(_FORMULA) else part for part in text.split(";"))


def table(report: Report) -> str:
    """With a byte-order mark, without which Excel does not read UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["item", *figures(ItemResult("", "", "", "")), "message"])
    writer.writerows(map(_cell, (each.id, *figures(each).values(), each.message)) for each in report.items)
    return "\ufeff" + text.getvalue()
