"""`pytest-craft bug`: a finding as a report for the framework's maintainers. It sends nothing."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Collection
from functools import partial
from pathlib import Path

from pytest_craft.catalog.inline import imports_of
from pytest_craft.commands.output import write
from pytest_craft.engine.context import Engine
from pytest_craft.engine.finding import Finding
from pytest_craft.engine.known import Known, load_known
from pytest_craft.engine.options import Options, load_options
from pytest_craft.errors import UsageError, hint, printable
from pytest_craft.report.bugs import draft, sighting
from pytest_craft.report.bugs.reproduction import reproduce, run_as_pasted
from pytest_craft.report.defects import entry_id
from pytest_craft.report.folder import read_report
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import parse_target, require_installed

_DEFAULT_REPORT = "craft-report"
_LISTED = 8


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "finding", help="its id in a report or in `list --defects`, the start of that, or the path of its script"
    )
    parser.add_argument("--report", type=Path, metavar="DIR", help=f"default: pyproject.toml's, or {_DEFAULT_REPORT}")
    parser.add_argument("--mappings", action="append", metavar="PATH", help="those of the run, if not the catalogue")
    parser.add_argument("--known", action="append", metavar="PATH", help="in place of the shipped findings")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write the report there")


def _only_match(word: str, ids: Collection[str], places: str) -> str:
    matches = sorted(name for name in ids if name.startswith(word))
    if word in ids:
        return word
    if not matches:
        raise UsageError(f'there is no finding "{word}" {places}.{hint(word, ids)}')
    if len(matches) > 1:
        raise UsageError(f'"{word}" is the start of {len(matches)} findings: {", ".join(matches[:_LISTED])}')
    return matches[0]


def _find(args: argparse.Namespace, options: Options) -> tuple[str, Finding | Known, list[Known]]:
    """A report's finding comes before a known one, since it says on which target it was met."""
    word, named = args.finding.strip().strip("[]"), args.report
    if word.endswith(".py"):
        word, named = Path(word).stem, named or Path(word).absolute().parent.parent
    folder = named or Path(options.report or _DEFAULT_REPORT)
    entries, places = load_known(options.known), "among the known ones"
    if named or folder.exists():
        findings = {each.id: each for each in read_report(folder).findings}
        places = f"in {folder} or {places}"
    else:
        findings = {}
        places += f", and no report at {folder}"
    choices: dict[str, Finding | Known] = dict(findings)
    if not any(name.startswith(word) for name in findings):
        choices |= {entry_id(entry): entry for entry in entries}
    label = _only_match(word, choices, places)
    return label, choices[label], entries


def _drafted(found: Finding | Known, entries: list[Known], options: Options) -> str:
    side = parse_target(found.side if isinstance(found, Finding) else found.target, options.named_targets)
    require_installed(side)
    operators, runner_options = options.load_catalog().operators, options.runner_options()
    with Pool(runner_options) as pool:
        if isinstance(found, Finding):
            seen = sighting.of_finding(found, side, operators, Engine(pool, options))
        else:
            seen = sighting.of_entry(found, side, operators, Engine(pool, options))
    paths: tuple[str, ...] = ()
    if imports_of([operators[node.operator] for node in seen.case.program.nodes], side):
        paths = runner_options.paths
    reproduction = reproduce(seen, partial(run_as_pasted, side=side, paths=paths))
    url = ""
    for entry in entries:
        if entry.reason == found.reason and side.is_a(entry.target) and entry.operator == found.operator:
            url = url or entry.url
    return draft.markdown(seen, reproduction, found.reason, url)


def run(args: argparse.Namespace) -> int:
    options = load_options(Path.cwd(), {"mappings": args.mappings, "known": args.known})
    label, found, entries = _find(args, options)
    try:
        text = _drafted(found, entries, options)
    except sighting.RefusalError as refusal:
        advice = ""
        if isinstance(found, Finding):
            advice = f" Its full script is the report's {found.repro}."
        print(printable(f"pytest-craft: no report for {label}: {str(refusal).rstrip('.')}.{advice}"), file=sys.stderr)
        return 1
    if args.output:
        write(args.output, text)
    else:
        print(text, end="")
    return 0
