"""`pytest-craft tighten`: bound the entries that cover any wrong value by what a run saw them cover."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

import yaml

from pytest_craft.catalog import yamlio
from pytest_craft.catalog.yamltext import YamlText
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
            if not same_place or (record["operator"], record["reason"]) != (entry.operator, entry.reason):
                continue
            if record["extent"]:
                extent = merge(extent, Extent(**record["extent"]))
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
        text = json.dumps(f"np.any({entry.when.text})")
        if value.style in ("|", ">"):
            text += "\n"
        edits.append((value.start_mark.index, value.end_mark.index, text))
    before = keys.get("example", node.value[0])[0].start_mark
    separator = ", " if node.flow_style else "\n" + " " * before.column
    lines = ""
    for key, expression in added.items():
        if expression:
            lines += f"{key}: {json.dumps(expression)}{separator}"
    return [*edits, (before.index, before.index, lines)]


def _entry_nodes(source: YamlText) -> list[yaml.MappingNode]:
    for key, value in source.root().value:
        if key.value == "findings":
            return list(value.value)
    return []


def run(args: argparse.Namespace) -> int:
    report, path = read_report(args.report), args.file
    if not path.is_file():
        raise UsageError(f"{path} is not a file. Name the known-findings file to change")
    known = load_known([str(path)])
    source = YamlText.decode(path.read_bytes(), str(path))
    edits: list[Edit] = []
    tightened = 0
    left = []
    for entry, node in zip(known, _entry_nodes(source), strict=True):
        if not entry.is_unbounded:
            continue
        extent, elementwise = _seen(entry, report)
        if extent and not entry.is_stated:
            edits += _edits(entry, node, extent, elementwise)
            tightened += 1
        else:
            left.append(entry)
    for start, end, replacement in sorted(edits, reverse=True):
        source.splice(start, end, replacement)
    if edits:
        yamlio.parse(source.readable, str(path))
        write(path.resolve(), source.encode())
    print(f"{path}: {tightened} tightened, {len(left)} still unbounded")
    for entry in left:
        print(printable(f"  line {_line(entry.place)}: {entry.operator}: the run shows nothing to bound it by"))
    return 0
