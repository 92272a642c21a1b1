"""`pytest-craft validate`: run each candidate of a table, and give it a confidence from what happened."""

from __future__ import annotations

import argparse
import json
import sys
from collections import Counter
from dataclasses import asdict
from fnmatch import fnmatchcase
from pathlib import Path

from pytest_craft.authoring.documentation.library import Library
from pytest_craft.authoring.importers.model import Candidate, Imported
from pytest_craft.authoring.progress import progress
from pytest_craft.authoring.validation.experiment import CONFIDENCES, EQUIVALENT, ERROR, PARTLY, Verdict
from pytest_craft.authoring.validation.validator import Validator
from pytest_craft.commands import importing
from pytest_craft.engine.options import load_options
from pytest_craft.errors import UsageError, hint
from pytest_craft.runner.pool import Pool


def configure(parser: argparse.ArgumentParser) -> None:
    importing.add_source_options(parser)
    words = ", ".join(CONFIDENCES)
    parser.add_argument("--confidence", action="append", metavar="WORD", help=f"show only these, of: {words}")
    parser.add_argument("--api", action="append", metavar="GLOB", help="run only candidates with such an API")
    parser.add_argument("--mappings", action="append", metavar="PATH", help="in place of the catalogue")
    parser.add_argument("--json", action="store_true", help="print JSON, with the calls that were compared")


def _confidences(texts: list[str] | None) -> list[str]:
    words = ["-".join(word.lower().replace("_", " ").split()) for text in texts or () for word in text.split(",")]
    for word in words:
        if word not in CONFIDENCES:
            raise UsageError(f'"{word}" is not one of {", ".join(CONFIDENCES)}.{hint(word, CONFIDENCES)}')
    return words or list(CONFIDENCES)


def verdict_text(verdict: Verdict) -> str:
    total = verdict.agreed + verdict.differed + verdict.raised
    counted = f"{verdict.agreed} of {total} cases agree"
    if verdict.confidence == EQUIVALENT:
        return counted
    text = f"when {'; and '.join(verdict.conditions)}" if verdict.confidence == PARTLY else verdict.reason
    return f"{text} ({counted})" if total else text


def run(args: argparse.Namespace) -> int:
    shown, options = _confidences(args.confidence), load_options(Path.cwd(), {"mappings": args.mappings})
    catalog = options.load_catalog()
    for broken in catalog.broken:
        raise broken.error
    imported = importing.read_all(args, lambda: catalog)
    candidates = [
        each
        for each in imported.candidates
        if any(fnmatchcase(api, pattern) for api in (each.source, each.target) for pattern in args.api or ["*"])
    ]
    if not candidates:
        importing.print_rejected(imported)
        raise UsageError("there is no candidate to validate" + (" that matches --api" if args.api else ""))
    results = []
    status = 0
    with Pool(options.runner_options()) as pool:
        library = Library(pool)
        _start_runners(library, candidates)
        validator = Validator(catalog, library, imported.examples)
        try:
            for candidate in progress(candidates, "validating"):
                results.append((candidate, validator.validate(candidate)))
        except KeyboardInterrupt:
            print(f"pytest-craft: interrupted after {len(results):,} of {len(candidates):,}", file=sys.stderr)
            status = 130
    _print_results(results, imported, shown, args.json)
    errors = sum(verdict.basis == ERROR for _, verdict in results)
    if errors:
        print(f"pytest-craft: {errors:,} left untested by an error", file=sys.stderr)
    return status or int(errors > 0)


def _start_runners(library: Library, candidates: list[Candidate]) -> None:
    """A framework that cannot start is no fault of one row."""
    roots = set()
    for candidate in candidates:
        roots.add(candidate.source.partition(".")[0])
        roots.add(candidate.target.partition(".")[0])
    runners = [library.pool[library.target(root)] for root in sorted(roots)]
    for runner in runners:
        _ = runner.facts


def _print_results(
    results: list[tuple[Candidate, Verdict]], imported: Imported, shown: list[str], as_json: bool
) -> None:
    counts = Counter(verdict.confidence for _, verdict in results)
    totals = {word: counts[word] for word in CONFIDENCES}
    results = [(each, verdict) for each, verdict in results if verdict.confidence in shown]
    if as_json:
        rows = [each.model_dump(exclude={"renames"}) | asdict(verdict) for each, verdict in results]
        rejected = [each.model_dump() for each in imported.rejected]
        print(json.dumps({"format": 1, "totals": totals, "results": rows, "rejected": rejected}, indent=1))
        return
    for each, verdict in results:
        print(f"{verdict.confidence:<14}  {each.source} -> {each.target}: {verdict_text(verdict)}")
    importing.print_rejected(imported)
    print(f"candidates: {counts.total():,}; " + "; ".join(f"{word}: {count:,}" for word, count in totals.items()))
