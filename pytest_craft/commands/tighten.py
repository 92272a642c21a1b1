"""`pytest-craft tighten`: bound the entries that cover any wrong value by what a run saw them cover."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

import yaml

from pytest_craft.catalog import yamlio
from pytest_craft.commands.output import write
from pytest_craft.engine.extent import Extent, merge
from pytest_craft.engine.known import Known, load_known
from pytest_craft.errors import UsageError
from pytest_craft.report.folder import read_report
from pytest_craft.report.model import Report
from pytest_craft.report.text import printable

#: The text between two positions, and what takes its place.
Edit = tuple[int, int, str]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("report", type=Path, help="the report of a run with this file under --craft-known")
    parser.add_argument("file", type=Path, help="the known-findings file to change")


def _line(place: str) -> int:
    return int(place.rpartition(":")[2])


def _seen(entry: Known, report: Report) -> tuple[Extent | None, bool]:
    """What the entry covered in the run, and whether that was all in elementwise operators."""
    extent, elementwise = None, True
    for result in report.items:
        for record in result.unbounded:
            same_place = Path(record["place"]).name == Path(entry.place).name
            if same_place and (record["operator"], record["reason"]) == (entry.operator, entry.reason):
                extent = merge(extent, Extent(**record["extent"]) if record["extent"] else None)
                elementwise &= record["elementwise"]
    return extent, elementwise


def _edits(entry: Known, node: yaml.MappingNode, extent: Extent, elementwise: bool) -> list[Edit]:
    keys = {key.value: (key, value) for key, value in node.value}
    added = {"within": extent.within(), "satisfies": extent.satisfies()}
    if not any(added.values()):
        added["satisfies"] = "~np.isfinite(got)"
    edits = []
    if "when" not in keys and not entry.when and not entry.also:
        added["when"] = extent.when()
    elif "when" in keys and entry.when and not elementwise:
        # The condition was meant for the case as a whole. Beside a bound it would be read element by element.
        value = keys["when"][1]
        ending = "\n" if value.style in ("|", ">") else ""
        edits.append((value.start_mark.index, value.end_mark.index, json.dumps(f"np.any({entry.when.text})") + ending))
    before = keys.get("example", node.value[0])[0].start_mark
    separator = ", " if node.flow_style else "\n" + " " * before.column
    lines = [f"{key}: {json.dumps(text)}{separator}" for key, text in added.items() if text]
    return [*edits, (before.index, before.index, "".join(lines))]


def run(args: argparse.Namespace) -> int:
    report, path = read_report(args.report), args.file
    if not path.is_file():
        raise UsageError(f"{path} is not a file. Name the known-findings file to change")
    known, original = load_known([str(path)]), yamlio.read_text(path)
    text = original.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")
    root = yaml.compose(text)
    assert root is not None
    nodes = next(value for key, value in root.value if key.value == "findings").value or []
    edits: list[Edit] = []
    left = []
    for entry, node in zip(known, nodes, strict=True):
        extent, elementwise = _seen(entry, report) if entry.is_unbounded else (None, True)
        if extent and not entry.is_stated:
            edits += _edits(entry, node, extent, elementwise)
        elif entry.is_unbounded:
            left.append(entry)
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    if edits:
        yamlio.parse(text, str(path))
        write(path.resolve(), text.replace("\n", "\r\n") if "\r\n" in original else text)
    tightened = sum(each.is_unbounded for each in known) - len(left)
    print(f"{path}: {tightened} tightened, {len(left)} still unbounded")
    for entry in left:
        print(printable(f"  line {_line(entry.place)}: {entry.operator}: the run shows nothing to bound it by"))
    return 0
