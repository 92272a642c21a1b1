"""`pytest-craft report`: merge the reports of shards, or write the pages of a run that was killed."""

from __future__ import annotations

import argparse
from pathlib import Path

from pytest_craft.errors import UsageError
from pytest_craft.report.folder import Folder, claim, read_report
from pytest_craft.report.merge import conflicts, merge
from pytest_craft.report.summary import summary_lines
from pytest_craft.report.text import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("reports", nargs="+", type=Path, metavar="REPORT", help="a report folder, or its report.json")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to write")
    parser.add_argument("--force", action="store_true", help="merge reports that overlap or differ, and flag that")


def run(args: argparse.Namespace) -> int:
    places = [(path if path.is_dir() else path.parent).resolve() for path in args.reports]
    if len(set(args.reports)) < len(args.reports):
        raise UsageError("a report is named twice")
    if args.output.resolve() in places and len(places) > 1:
        raise UsageError(f"{args.output} is one of the reports to merge. Write to another folder")
    parts = {str(path): read_report(path) for path in args.reports}
    if (causes := list(conflicts(parts))) and not args.force:
        listed = "".join(f"\n  {printable(cause)}" for cause in causes)
        raise UsageError(f"these are not parts of one run (--force merges them all the same):{listed}")
    in_place = args.output.resolve() in places
    report = parts[str(args.reports[0])] if in_place else merge(parts)
    lock = claim(args.output)
    try:
        folder = Folder(args.output, report)
        for result in report.items:
            folder.write_files(result)
        folder.write()
    finally:
        lock.release()
    for line in (*summary_lines(report.items), *(f"incomplete: {gap}" for gap in report.gaps)):
        print(printable(line))
    print(f"report: {args.output / 'report.html'}")
    return int(report.status != "passed")
