"""`pytest-craft replay`: run the scripts of a report, and say whether each finding still fails."""

from __future__ import annotations

import argparse
import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from pytest_craft.engine.finding import Finding
from pytest_craft.engine.options import Options, load_options
from pytest_craft.errors import CraftError, UsageError
from pytest_craft.report.folder import read_report, script_path
from pytest_craft.report.replay import DIFFERS, FAILS, NOT_RUN, PASSES, Replayer
from pytest_craft.report.text import printable
from pytest_craft.runner.target import Target, parse_target, require_installed

_MAX_DETAIL = 160


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("report", type=Path, help="a report folder. Its scripts are run, so it must be one you trust")
    parser.add_argument("--only", action="append", metavar="GLOB", help="only findings with such an id. Repeatable")
    parser.add_argument("--new", action="store_true", help="leave out the known findings")
    parser.add_argument("--on", metavar="TARGET", help="run the findings of this target's framework in its interpreter")
    parser.add_argument("--mappings", action="append", metavar="PATH", help="where a mapping's own imports are")


def _target(side: str, kind: str, options: Options, chosen: Target | None) -> Target:
    """The script sets up its own variant, but some variants also need variables before the import."""
    if chosen:
        return parse_target(f"{chosen.name}@{kind.partition('@')[2]}", options.named_targets) if "@" in kind else chosen
    try:
        return parse_target(side, options.named_targets)
    except UsageError:
        raise UsageError(f'"{side}" is not a target here. Name it in pyproject.toml, or give --on') from None


def _replays(
    args: argparse.Namespace, findings: Sequence[Finding], options: Options, chosen: Target | None
) -> Iterator[tuple[Finding, str, str]]:
    pending = list(findings)
    try:
        target = _target(findings[0].side, findings[0].kind, options, chosen)
        require_installed(target)
        with contextlib.closing(Replayer(target, options.runner_options())) as replayer:
            print(f"{target.name}: {target.spec.module} {replayer.version}".rstrip())
            while pending:
                script = script_path(args.report, pending[0])
                verdict = replayer.replay(pending[0], script) if script.is_file() else (NOT_RUN, f"{script} is missing")
                yield pending.pop(0), *verdict
    except CraftError as error:
        yield from ((finding, NOT_RUN, str(error)) for finding in pending)


def run(args: argparse.Namespace) -> int:
    options = load_options(Path.cwd(), {"mappings": args.mappings})
    chosen = parse_target(args.on, options.named_targets) if args.on else None
    if chosen and (chosen.variant or chosen.recording):
        raise UsageError("--on takes another build of a framework. A script sets its own device and mode")
    groups = defaultdict(list)
    for finding in read_report(args.report).findings:
        wanted = any(fnmatchcase(finding.id, each) for each in args.only or ["*"]) and not (args.new and finding.known)
        if wanted and (not chosen or finding.kind.partition("@")[0] == chosen.framework):
            groups[finding.side].append(finding)
    if args.only and not groups:
        raise UsageError(f"no finding of {args.report} has such an id")
    counts: Counter[str] = Counter()
    for side in sorted(groups):
        for finding, state, detail in _replays(args, groups[side], options, chosen):
            counts[state] += 1
            print(printable(f"  {state:<17}  {finding.id}  {detail[:_MAX_DETAIL]}").rstrip(), flush=True)
    states = (FAILS, DIFFERS, PASSES, NOT_RUN)
    print(", ".join(f"{state}: {counts[state]}" for state in states if counts[state]) or "no finding to replay")
    return 2 if counts[NOT_RUN] else int(bool(counts[FAILS] or counts[DIFFERS]))
