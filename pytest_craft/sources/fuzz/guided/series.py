"""One column of numbers from a CSV file, as spreadsheets and data providers write them."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter

from pytest_craft.errors import hint

_MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
_NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")
_DECORATION = re.compile(r"[\s$€£¥%']")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_DATE = re.compile(r"\d{1,2}\.\d{1,2}\.\d{2,4}")
_ASIDE = re.compile(r"#(?!n/a)|(grand )?totals?:?$", re.IGNORECASE)
#: Of a price history, the column that is meant.
_PREFERRED = "close"
Line = tuple[int, list[str]]


def read_series(text: str, column: str = "") -> tuple[list[float], str]:
    """The named column, or else `Close`, or else the last of numbers; and its name. Raises ValueError."""
    lines = _lines(text)
    first = _first_data_line(lines)
    names = _column_names(lines[:first], width=len(lines[first][1]))
    index = _choose(lines[first:], names, column)
    cells = []
    for number, row in lines[first:]:
        if len(row) > index and row[index].lower() not in _MISSING:
            cells.append((number, row[index]))
    return _numbers(cells), names[index]


def _first_data_line(lines: list[Line]) -> int:
    """The index of the first line that holds a number and has the commonest width of such lines."""
    widths: Counter[int] = Counter()
    first_of_width: dict[int, int] = {}
    for index, (_, cells) in enumerate(lines):
        if any(map(_is_number, cells)):
            widths[len(cells)] += 1
            first_of_width.setdefault(len(cells), index)
    if not widths:
        raise ValueError("it has no column of numbers")
    width = widths.most_common(1)[0][0]
    return first_of_width[width]


def _column_names(preamble: list[Line], width: int) -> list[str]:
    """From the first of the fullest lines: a title is short, and a row of units comes after the names."""
    header: list[str] = []
    for _, cells in preamble:
        if sum(map(bool, cells)) > sum(map(bool, header)):
            header = cells
    names = [str(number) for number in range(1, width + 1)]
    for index, name in enumerate(header[:width]):
        if name:
            names[index] = name
    return names


def _delimiter(text: str) -> str:
    unquoted = re.sub(r'"[^"]*"', "x", text)
    lines = list(filter(str.strip, unquoted.splitlines()))
    # Beside any of these, a comma belongs to a number.
    for delimiter in "\t;|":
        if 2 * sum(delimiter in line for line in lines) > len(lines):
            return delimiter
    return ","


def _lines(text: str) -> list[Line]:
    """Without blank lines, comments and totals."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=_delimiter(text), skipinitialspace=True)
    lines = []
    try:
        for row in reader:
            cells = list(map(str.strip, row))
            if any(cells) and not _ASIDE.match(cells[0]):
                lines.append((reader.line_num, cells))
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num}: {error}") from None
    return lines


def _plain(cell: str) -> str:
    return re.sub(r"^\((.*)\)$", r"-\1", _DECORATION.sub("", cell).replace("\N{MINUS SIGN}", "-"))


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(_plain(cell))) and not _DATE.fullmatch(cell)


def _choose(lines: list[Line], names: list[str], column: str) -> int:
    lowered = [name.lower() for name in names]
    if column and column.lower() not in lowered:
        raise ValueError(f'it has no column "{column}". Its columns are {", ".join(names)}.{hint(column, names)}')
    if column or _PREFERRED in lowered:
        return lowered.index(column.lower() or _PREFERRED)
    counts: Counter[int] = Counter()
    for _, cells in lines:
        for index, cell in enumerate(cells[: len(names)]):
            if _is_number(cell):
                counts[index] += 1
    return max(index for index, count in counts.items() if 2 * count > max(counts.values()))


def _numbers(cells: list[tuple[int, str]]) -> list[float]:
    decimal_comma = _has_decimal_comma(cells)
    values = []
    for line, cell in cells:
        try:
            values.append(_parse(_plain(cell), decimal_comma))
        except ValueError:
            raise ValueError(f'line {line}: "{cell[:40]}" is not a number like the others in its column') from None
    return values


def _has_decimal_comma(cells: list[tuple[int, str]]) -> bool:
    """Decided for the whole column. Raises ValueError if no cell tells."""
    first_with_comma = None
    marks_thousands = False
    for line, cell in cells:
        text = _plain(cell)
        if "," in text and not _THOUSANDS.fullmatch(text):
            return True
        if "," in text and first_with_comma is None:
            first_with_comma = line, cell
        if "." in text or text.count(",") > 1:
            marks_thousands = True
    if first_with_comma and not marks_thousands:
        line, cell = first_with_comma
        raise ValueError(f'line {line}: the comma in "{cell}" may mark decimals or thousands. Save it without one')
    return False


def _parse(text: str, decimal_comma: bool) -> float:
    if not decimal_comma:
        return float(text.replace(",", ""))
    if not re.fullmatch(r"[^.]*|[-+]?\d{1,3}(\.\d{3})+(,\d*)?", text):
        raise ValueError
    return float(text.replace(".", "").replace(",", "."))
