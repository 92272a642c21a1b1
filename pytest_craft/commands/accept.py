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


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("report", type=Path, help="a report folder, or its report.json")
    parser.add_argument("file", type=Path, help="the known-findings file to write or to add to")
    parser.add_argument("--only", action="append", metavar="GLOB", help="only findings with such an id. Repeatable")
    parser.add_argument("--skip", action="append", metavar="GLOB", default=[], help="not these. Repeatable")
    parser.add_argument("--reason", help="the reason of every new entry, in place of a description of its symptom")
    parser.add_argument("--when", metavar="EXPR", help="the condition on the inputs of every new entry")
    parser.add_argument("--prune", action="store_true", help="also remove the entries that the run found to be fixed")


def _groups(args: argparse.Namespace, report: Report) -> list[list[Finding]]:
    groups = defaultdict(list)
    for finding in (finding for result in report.items for finding in result.findings if not finding.known):
        picked, skipped = (any(fnmatchcase(finding.id, e) for e in globs) for globs in (args.only or ["*"], args.skip))
        if picked and not skipped:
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
    scopes = ((held.dtypes, new.dtypes), (held.symptoms, new.symptoms))
    if held.versions not in (new.versions, "") or (held.is_stated and held.observed not in (None, new.observed)):
        return False
    return all(not ours or {*(theirs or ())} <= {*ours} for ours, theirs in scopes)


def _additions(args: argparse.Namespace, report: Report, held: Sequence[tuple[Known, Any]]) -> Iterator[dict[str, Any]]:
    for findings in _groups(args, report):
        entry = entry_for(findings, args.reason, args.when)
        new = _validated(entry)
        twins = [(known, written) for known, written in held if _subject(known) == _subject(new)]
        if not any(_covers(known, new) for known, _ in twins):
            earlier = [written for known, written in twins if known.versions != new.versions][-1:]
            yield entry | {k: each[k] for each in earlier for k in _WRITTEN if k in each and not getattr(args, k, None)}


def _is_fixed(entry: Known, path: Path, report: Report) -> bool:
    """Whether the run replayed this very entry, and found it gone on every target."""
    place = re.escape(f"{path.name}:{entry.place.rpartition(':')[2]}: {entry.operator}")
    pattern = re.compile(rf"(?:.*/)?{place} on (\S+): {re.escape(entry.reason)}")
    sides = {match[1] for result in report.items for line in result.stale if (match := pattern.fullmatch(line))}
    return bool(sides) and not any(
        each.side not in sides or (is_call(each.case) and arguments(each.case) == entry.example)
        for each in report.findings
        if each.known and each.reason == entry.reason and each.id.startswith(f"{entry.operator}-")
    )


def _without(text: str, starts: Sequence[int]) -> str:
    """The text without the list items at these lines. Comments between items stay."""
    lines = text.split("\n")
    for start in sorted(starts, reverse=True):
        while start > 1 and not re.match(r" *-( |$)", lines[start - 1]):
            start -= 1
        indent, end = lines[start - 1].find("-"), start
        while end < len(lines) and not lines[end][: indent + 1].strip():
            end += 1
        while not lines[end - 1].strip():
            end -= 1
        del lines[start - 1 : end]
    return "\n".join(lines)


def _dump(entry: dict[str, Any]) -> str:
    """One line a key, and the example on one line too."""
    text = ""
    for key, value in entry.items():
        text += yamlio.flow_text({key: _plain(value)})[1:-1] + "\n"
    return "- " + textwrap.indent(text, "  ").lstrip()


def _plain(value: Any) -> Any:
    return " ".join(value.split()) if isinstance(value, str) else value


def _edited(text: str, fixed: Sequence[Known], entries: Sequence[dict[str, Any]]) -> str:
    indent = re.search(r"(?m)^( *)-( |$)", text)
    text = _without(text, [int(each.place.rpartition(":")[2]) for each in fixed]).rstrip() + "\n"
    text = re.sub(r"(?m)^findings: *\[\]", "findings:", text) if entries else text
    return text + textwrap.indent("".join(map(_dump, entries)), indent[1] if indent else "  ")


def _count(text: str) -> int | None:
    try:
        return len(yamlio.parse(text, "").get("findings") or ())
    except MappingError:
        return None


def run(args: argparse.Namespace) -> int:
    report, path = read_report(args.report), args.file
    if path.exists() and not path.is_file():
        raise UsageError(f"{path} is not a file. Name the one to write")
    exists = path.exists() and bool(path.read_bytes().strip())
    known = load_known([str(path)] * exists)
    text = yamlio.read_text(path) if exists else _EMPTY
    held = list(zip(known, yamlio.load(path, FORMAT)["findings"] or () if exists else (), strict=True))
    entries = list(_additions(args, report, held))
    fixed = [each for each in known if _is_fixed(each, path, report)]
    removed = fixed if args.prune else []
    if entries or removed or not exists:
        edited = _edited(re.sub("\r\n?", "\n", text).replace("\N{NO-BREAK SPACE}", " "), removed, entries)
        if _count(edited) != len(known) + len(entries) - len(removed):
            raise UsageError(f'{path} must end with its "findings", as a block list, to be updated')
        write(path.resolve(), edited.replace("\n", "\r\n") if "\r\n" in text else edited)
    print(f"{path}: {len(entries)} added, {len(removed)} removed, {len(known) - len(removed)} kept")
    if fixed and not removed:
        print(f"{len(fixed)} of them no longer reproduce, and --prune removes those")
    for gap in report.gaps:
        print(printable(f"the report is incomplete: {gap}"))
    return 0
