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
    widths = Counter(len(cells) for _, cells in lines if any(map(_is_number, cells)))
    if not widths:
        raise ValueError("it has no column of numbers")
    width = widths.most_common(1)[0][0]
    first = next(i for i, (_, cells) in enumerate(lines) if len(cells) == width and any(map(_is_number, cells)))
    # A title is short, and a row of units comes after the names.
    header: list[str] = max((cells for _, cells in lines[:first]), key=lambda e: sum(map(bool, e)), default=[])
    names = [header[i] if i < len(header) and header[i] else str(i + 1) for i in range(width)]
    index = _choose(lines[first:], names, column)
    cells = [(number, row[index]) for number, row in lines[first:] if len(row) > index]
    return _numbers([(number, cell) for number, cell in cells if cell.lower() not in _MISSING]), names[index]


def _lines(text: str) -> list[Line]:
    bare = [line for line in re.sub(r'"[^"]*"', "x", text).splitlines() if line.strip()]
    # Beside any of these, a comma belongs to a number.
    delimiter = next((each for each in "\t;|" if 2 * sum(each in line for line in bare) > len(bare)), ",")
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num}: {error}") from None
    return [(number, cells) for number, cells in rows if any(cells) and not _ASIDE.match(cells[0])]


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
    counts = Counter(i for _, cells in lines for i, cell in enumerate(cells[: len(names)]) if _is_number(cell))
    return max(index for index, count in counts.items() if 2 * count > max(counts.values()))


def _numbers(cells: list[tuple[int, str]]) -> list[float]:
    """Whether a comma is a decimal mark is decided for the whole column."""
    plain = [_plain(cell) for _, cell in cells]
    commas = [index for index, cell in enumerate(plain) if "," in cell]
    decimal = any(not _THOUSANDS.fullmatch(plain[index]) for index in commas)
    if commas and not decimal and not any("." in cell or cell.count(",") > 1 for cell in plain):
        line, cell = cells[commas[0]]
        raise ValueError(f'line {line}: the comma in "{cell}" may mark decimals or thousands. Save it without one')
    values = []
    for (line, cell), text in zip(cells, plain, strict=True):
        try:
            if decimal and not re.fullmatch(r"[^.]*|[-+]?\d{1,3}(\.\d{3})+(,\d*)?", text):
                raise ValueError
            values.append(float(text.replace(".", "").replace(",", ".") if decimal else text.replace(",", "")))
        except ValueError:
            raise ValueError(f'line {line}: "{cell[:40]}" is not a number like the others in its column') from None
    return values
