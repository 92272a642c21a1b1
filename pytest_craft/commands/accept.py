"""`pytest-craft accept`: write or update a known-findings file from a report, keeping its text and comments."""

from __future__ import annotations

import argparse
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pytest_craft.catalog import yamlio
from pytest_craft.catalog.problems import first_problem, keys_of
from pytest_craft.catalog.yamltext import YamlText
from pytest_craft.commands.output import write
from pytest_craft.engine.finding import Finding
from pytest_craft.engine.known import FORMAT, Known, load_known
from pytest_craft.errors import MappingError, UsageError
from pytest_craft.report.entries import entry_for, entry_key
from pytest_craft.report.folder import read_report
from pytest_craft.report.model import Report
from pytest_craft.report.text import arguments, is_call, printable

_EMPTY = f"format: {FORMAT}\nfindings: []\n"
#: What a person writes into an entry. It is carried over to the entry for a later version.
_WRITTEN = ("reason", "when", "also", "url")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_ITEM = re.compile(r"^( *)-( |[\r\n]|$)", re.MULTILINE)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("report", type=Path, help="a report folder, or its report.json")
    parser.add_argument("file", type=Path, help="the known-findings file to write or to add to")
    parser.add_argument("--only", action="append", metavar="GLOB", help="only findings with such an id. Repeatable")
    parser.add_argument("--skip", action="append", metavar="GLOB", default=[], help="not these. Repeatable")
    parser.add_argument("--reason", help="the reason of every new entry, in place of a description of its symptom")
    parser.add_argument("--when", metavar="EXPR", help="the condition on the inputs of every new entry")
    parser.add_argument("--prune", action="store_true", help="also remove the entries that the run found to be fixed")


def _matches(finding: Finding, globs: Sequence[str]) -> bool:
    return any(fnmatchcase(finding.id, glob) for glob in globs)


def _groups(args: argparse.Namespace, report: Report) -> list[list[Finding]]:
    groups = defaultdict(list)
    for result in report.items:
        for finding in result.findings:
            if not finding.known and _matches(finding, args.only or ["*"]) and not _matches(finding, args.skip):
                if finding.module:
                    print(printable(f"{finding.id} is left out: no entry can describe a module of a model"))
                else:
                    groups[entry_key(finding)].append(finding)
    if args.only and not groups:
        raise UsageError(f"no new finding of {args.report} has such an id")
    return [groups[key] for key in sorted(groups)]


def _validated(entry: dict[str, Any]) -> Known:
    try:
        return Known.model_validate(entry)
    except ValidationError as error:
        raise UsageError(f"the entry for {entry['operator']}: {first_problem(error, keys_of(Known))[1]}") from None


def _subject(entry: Known) -> tuple[object, ...]:
    return entry.operator, entry.target, entry.verdict, entry.check, entry.example, entry.program


def _covers(held: Known, new: Known) -> bool:
    if held.versions not in (new.versions, "") or (held.is_stated and held.observed not in (None, new.observed)):
        return False
    for ours, theirs in ((held.dtypes, new.dtypes), (held.symptoms, new.symptoms)):
        if ours and not set(ours).issuperset(theirs or ()):
            return False
    return True


def _additions(args: argparse.Namespace, report: Report, held: Sequence[tuple[Known, Any]]) -> Iterator[dict[str, Any]]:
    """The entries that the file lacks. `held` has each of its own, with the keys as they are written."""
    for findings in _groups(args, report):
        entry = entry_for(findings, args.reason, args.when)
        new = _validated(entry)
        is_covered = False
        earlier = {}
        for known, written in held:
            if _subject(known) != _subject(new):
                continue
            is_covered = is_covered or _covers(known, new)
            if known.versions != new.versions:
                earlier = written
        if is_covered:
            continue
        for key in _WRITTEN:
            if key in earlier and not getattr(args, key, None):
                entry[key] = earlier[key]
        yield entry


def _line(entry: Known) -> int:
    return int(entry.place.rpartition(":")[2])


def _is_fixed(entry: Known, path: Path, report: Report) -> bool:
    """Whether the run replayed this very entry, and found it gone on every target."""
    place = re.escape(f"{path.name}:{_line(entry)}: {entry.operator}")
    pattern = re.compile(rf"(?:.*/)?{place} on (\S+): {re.escape(entry.reason)}")
    sides = set()
    for result in report.items:
        for line in result.stale:
            match = pattern.fullmatch(line)
            if match:
                sides.add(match[1])
    for finding in report.findings:
        if not finding.known or finding.reason != entry.reason or not finding.id.startswith(f"{entry.operator}-"):
            continue
        if finding.side not in sides or (is_call(finding.case) and arguments(finding.case) == entry.example):
            return False
    return bool(sides)


def _remove_item(source: YamlText, line: int) -> None:
    """Remove the list item that holds this line. Comments between items stay."""
    lines = _LINE.findall(source.readable)
    first = line - 1
    while first > 0 and not _ITEM.match(lines[first]):
        first -= 1
    indent = lines[first].find("-")
    end = first + 1
    while end < len(lines) and not lines[end][: indent + 1].strip():
        end += 1
    while not lines[end - 1].strip():
        end -= 1
    source.splice(sum(map(len, lines[:first])), sum(map(len, lines[:end])), "")


def _dump(entry: dict[str, Any]) -> str:
    """One line a key, and the example on one line too."""
    text = ""
    for key, value in entry.items():
        if isinstance(value, str):
            value = " ".join(value.split())
        text += yamlio.flow_text({key: value})[1:-1] + "\n"
    return "- " + textwrap.indent(text, "  ").lstrip()


def _edit(source: YamlText, removed: Sequence[Known], entries: Sequence[dict[str, Any]]) -> None:
    first_item = _ITEM.search(source.readable.replace("\r", "\n"))
    indent = first_item[1] if first_item else "  "
    for line in sorted(map(_line, removed), reverse=True):
        _remove_item(source, line)
    empty_list = re.search(r"(?m)^findings:( *\[\])", source.readable.replace("\r", "\n"))
    if entries and empty_list:
        source.splice(empty_list.start(1), empty_list.end(1), "")
    added = textwrap.indent("".join(map(_dump, entries)), indent)
    source.splice(len(source.readable.rstrip()), len(source.text), "\n" + added)


def _count(source: YamlText) -> int | None:
    try:
        return len(yamlio.parse(source.readable, "").get("findings") or ())
    except MappingError:
        return None


def run(args: argparse.Namespace) -> int:
    report, path = read_report(args.report), args.file
    if path.exists() and not path.is_file():
        raise UsageError(f"{path} is not a file. Name the one to write")
    exists = path.exists() and bool(path.read_bytes().strip())
    known: list[Known] = []
    written: list[Any] = []
    source = YamlText(_EMPTY)
    if exists:
        known = load_known([str(path)])
        written = yamlio.load(path, FORMAT)["findings"] or []
        source = YamlText.decode(path.read_bytes(), str(path))
    entries = list(_additions(args, report, list(zip(known, written, strict=True))))
    fixed = [entry for entry in known if _is_fixed(entry, path, report)]
    removed = fixed if args.prune else []
    if entries or removed or not exists:
        _edit(source, removed, entries)
        if _count(source) != len(known) + len(entries) - len(removed):
            raise UsageError(f'{path} must end with its "findings", as a block list, to be updated')
        write(path.resolve(), source.encode())
    print(f"{path}: {len(entries)} added, {len(removed)} removed, {len(known) - len(removed)} kept")
    if fixed and not removed:
        print(f"{len(fixed)} of them no longer reproduce, and --prune removes those")
    for gap in report.gaps:
        print(printable(f"the report is incomplete: {gap}"))
    return 0
