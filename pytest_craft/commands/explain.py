"""`pytest-craft explain`: what kind of thing a finding is, what to do about it, and a bug report."""

from __future__ import annotations

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from pytest_craft.authoring import explanation
from pytest_craft.authoring.diagnosis import Diagnoser
from pytest_craft.commands.llm import add_llm_options, endpoint_for
from pytest_craft.engine.finding import Finding, ItemResult
from pytest_craft.engine.options import load_options
from pytest_craft.errors import UsageError, hint
from pytest_craft.report.folder import read_report
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import parse_pairs

_DEFAULT_REPORT = "craft-report"
_LISTED = 8


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("finding", help="its id as the summary shows it, the start of that, or the path of its script")
    parser.add_argument("--report", type=Path, metavar="DIR", help=f"default: pyproject.toml's, or {_DEFAULT_REPORT}")
    parser.add_argument("--mappings", action="append", metavar="PATH", help="those of the run, if not the catalogue")
    parser.add_argument("--json", action="store_true", help="print JSON in place of Markdown")
    add_llm_options(parser)


def _find(folder: Path, word: str) -> tuple[ItemResult, Finding]:
    if not folder.exists():
        raise UsageError(f"there is no report at {folder}. Run pytest with --craft-report=DIR, and name it in --report")
    found = {each.id: (item, each) for item in read_report(folder).items[::-1] for each in item.findings}
    matches = [word] if word in found else sorted(name for name in found if name.startswith(word))
    if not matches:
        raise UsageError(f'{folder} holds no finding "{word}".{hint(word, found)}')
    if len(matches) > 1:
        raise UsageError(f'"{word}" is the start of {len(matches)} findings: {", ".join(matches[:_LISTED])}')
    return found[matches[0]]


def run(args: argparse.Namespace) -> int:
    options, endpoint = load_options(Path.cwd(), {"mappings": args.mappings}), endpoint_for(args)
    word, folder = args.finding.strip().strip("[]"), Path(options.report or _DEFAULT_REPORT)
    if word.endswith(".py"):
        word, folder = Path(word).stem, Path(word).absolute().parent.parent
    item, finding = _find(args.report or folder, word)
    (pair,) = parse_pairs([f"{item.source}:{item.target}"], options.named_targets)
    with Pool(options.runner_options()) as pool:
        diagnoser = Diagnoser(finding, pair, options.load_catalog().operators, pool)
        diagnosis = diagnoser.diagnose()
        if endpoint:
            diagnoser.ask(endpoint)
            print(f"llm {endpoint.model}: {endpoint.usage}", file=sys.stderr)
    versions = item.versions.get(finding.side, {})
    if not args.json:
        print(explanation.markdown(diagnosis, versions))
        return 0
    data = {key: value for key, value in asdict(diagnosis).items() if key not in ("finding", "kind", "opinion")}
    data = {"format": 1, "finding": finding.id, "class": diagnosis.kind, **data, "llm": diagnosis.opinion or None}
    print(json.dumps(data | {"bug_report": explanation.bug_report(diagnosis, versions)}, indent=1))
    return 0
