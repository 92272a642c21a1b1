"""`pytest-craft compare`: which findings are new, fixed and unchanged between two reports."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from pytest_craft.report.compare import STATES, Change, compare, troubles
from pytest_craft.report.folder import FORMAT, read_report
from pytest_craft.report.markdown import comparison
from pytest_craft.report.text import headline, printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", type=Path, help="a report folder, or its report.json")
    parser.add_argument("new", type=Path, help="the later one")
    parser.add_argument("--format", choices=("text", "markdown", "json"), default="text")
    parser.add_argument("-v", "--verbose", action="store_true", help="list the unchanged findings too")


def _lines(changes: Sequence[Change], verbose: bool) -> Iterator[str]:
    for state in STATES:
        own = [each for each in changes if each.state == state]
        yield f"{state}: {len(own)}"
        for each in own if verbose or state != "unchanged" else ():
            yield printable(f"  {headline(each.finding)}  [{each.finding.id}]  {each.remark}").rstrip()
        if own and state == "not checked":
            yield "  `pytest-craft replay` on the old report runs exactly these inputs"


def run(args: argparse.Namespace) -> int:
    old, new = read_report(args.old), read_report(args.new)
    changes, problems = compare(old, new), troubles(old, new)
    if args.format == "json":
        rows = [{"id": e.finding.id, "state": e.state, "known": e.finding.known, "remark": e.remark} for e in changes]
        print(json.dumps({"format": FORMAT, "findings": rows, "problems": problems}, indent=1))
    elif args.format == "markdown":
        print(comparison(changes, problems), end="")
    else:
        print(*_lines(changes, args.verbose), *(printable(f"the later run: {each}") for each in problems), sep="\n")
    return int(bool(problems) or any(each.state == "new" and not each.finding.known for each in changes))
