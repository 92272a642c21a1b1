"""Craft's CSV tables in all their forms, also after a spreadsheet has saved them."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from pytest_craft.authoring.importers.model import Candidate, Imported, Skipped
from pytest_craft.authoring.names import Spelling, checked_name, owner, restore_case
from pytest_craft.authoring.progress import progress_of
from pytest_craft.errors import UsageError
from pytest_craft.frameworks import find_framework

_DELIMITERS = ",;\t|"
#: How far down the header may stand.
_TITLE_LINES = 50
_NO_COUNTERPART = {"", "\u65e0\u5bf9\u5e94\u5b9e\u73b0", "none", "null", "n/a", "#n/a", "na", "nan", "-", "\u2014"}
_NOTES = ("reason", "note", "notes", "\u8bf4\u660e")
_LINK = re.compile(r"\[([^\[\]]+)\]\([^()]*\)")


@dataclass(frozen=True)
class _Header:
    delimiter: str
    #: The last line before the rows.
    line: int
    #: Column -> framework, the source's first.
    frameworks: dict[int, str]
    titles: list[str]


def _clean(cell: str) -> str:
    """A cell without the invisible characters, full-width letters and markup that editors leave in it."""
    text = "".join(each for each in unicodedata.normalize("NFKC", cell) if unicodedata.category(each) != "Cf").strip()
    link = _LINK.fullmatch(text)
    return (link[1] if link else text).strip("`'\" ")


def _rows(lines: list[str], delimiter: str, start: int = 0) -> Iterator[tuple[int, list[str] | csv.Error]]:
    """Each row with its first line. A row with broken quotes costs only that line."""
    while start < len(lines):
        remaining = (lines[number] for number in range(start, len(lines)))
        reader = csv.reader(remaining, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            yield start + 1, next(reader)
            start += reader.line_num
        except csv.Error as error:
            yield start + 1, error
            start += 1


def _titled(cell: str) -> str:
    """The framework of a column that is headed `pytorch-api`, `PyTorch APIs` or `tf`."""
    framework = find_framework(re.sub(r"[\W_]*apis?([\W_]*names?)?\W*$", "", _clean(cell).lower()))
    return framework.name if framework else ""


def _valued(cell: str) -> str:
    try:
        return owner(checked_name(_clean(cell))).name
    except ValueError:
        return ""


def _find_header(lines: list[str], name: str) -> _Header:
    """The first row that names two frameworks; in a table with no header, the first that holds two of their APIs."""
    for recognise in (_titled, _valued):
        for delimiter in _DELIMITERS:
            for line, row in _rows(lines[:_TITLE_LINES], delimiter):
                if isinstance(row, csv.Error):
                    continue
                found = {column: framework for column, framework in enumerate(map(recognise, row)) if framework}
                if len(set(found.values())) < 2:
                    continue
                if recognise is _titled:
                    return _Header(delimiter, line, found, [_clean(cell).lower() for cell in row])
                return _Header(delimiter, 0, found, [])
    cause = f"its first {_TITLE_LINES} lines hold no header that names two frameworks, such as pytorch-api,paddle-api"
    raise UsageError(f"{name} is not a table of APIs: {cause}")


def _api(cell: str, framework: str, spelling: Spelling) -> str:
    name = restore_case(cell, spelling)
    if owner(name).name != framework:
        raise ValueError(f"{name} stands in the column of {framework}")
    return name


def read_table(text: str, name: str, spelling: Spelling, source: str = "") -> Imported:
    """Each row gives a candidate from the `source` framework's column, by default the first, to every other."""
    lines = list(io.StringIO(text, newline=""))
    header, imported = _find_header(lines, name), Imported()
    first = next((column for column, each in header.frameworks.items() if source in ("", each)), None)
    if first is None:
        raise UsageError(f"{name} has no column for {source}. It has {', '.join(header.frameworks.values())}")
    seen: dict[tuple[str, str], int] = {}
    rows = _rows(lines, header.delimiter, header.line)
    for line, row in progress_of(rows, len(lines) - header.line, "reading rows"):
        place = f"{name}:{line}"
        if isinstance(row, csv.Error):
            imported.reject(place, f"the row is not valid CSV ({row}). Check its quotes")
            continue
        cells = [_clean(cell) for cell in row]
        if not any(cells) or [cell.lower() for cell in cells] == header.titles:
            continue
        extra = dict(zip(header.titles, row, strict=False))
        note = next((" ".join(extra[title].split()) for title in _NOTES if title in extra), "")
        try:
            if first >= len(cells) or cells[first].lower() in _NO_COUNTERPART:
                raise ValueError("the row has no source API")
            api = _api(cells[first], header.frameworks[first], spelling)
        except ValueError as error:
            imported.reject(place, error)
            continue
        for column, framework in header.frameworks.items():
            if framework == header.frameworks[first]:
                continue
            if column >= len(cells) or cells[column].lower() in _NO_COUNTERPART:
                imported.unmatched.append(Skipped(place=place, reason=f"{api} has no counterpart in {framework}"))
                continue
            try:
                target = _api(cells[column], framework, spelling)
                if seen.setdefault((api, target), line) != line:
                    raise ValueError(f"{api} -> {target} repeats line {seen[api, target]}")
            except ValueError as error:
                imported.reject(place, error)
                continue
            claimed = _clean(extra.get("confidence", "")).lower().rstrip(".")
            imported.candidates.append(Candidate(source=api, target=target, place=place, claimed=claimed, note=note))
    return imported
