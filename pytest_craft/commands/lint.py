"""`pytest-craft lint`: where mappings and the installed documentation have drifted apart."""

from __future__ import annotations

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from pytest_craft.authoring.documentation.library import Library
from pytest_craft.authoring.documentation.lint import MISMATCH, Drift, lint
from pytest_craft.authoring.documentation.options import Option, options_of
from pytest_craft.authoring.progress import progress
from pytest_craft.engine.options import load_options
from pytest_craft.errors import UsageError, hint
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import installed_targets, parse_target, require_installed


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exits with 1 on drift or a broken mapping. Documentation mismatches are listed, and do not fail."
    parser.add_argument("--mappings", action="append", metavar="PATH", help="in place of the catalogue")
    parser.add_argument("--op", action="append", metavar="GLOB", help="only these operators")
    parser.add_argument("--framework", action="append", metavar="NAME", help="default: all that are installed")
    parser.add_argument("--no-probe", action="store_true", help="call no API, and so check no dtype")
    parser.add_argument("--unexercised", action="store_true", help="list the options that no binding exercises")
    parser.add_argument("--json", action="store_true")


def _print_options(target: str, options: list[Option], lists_unexercised: bool) -> None:
    unexercised: dict[str, list[str]] = {}
    for option in options:
        if not option.is_exercised:
            unexercised.setdefault(option.api, []).append(option.name)
    if lists_unexercised:
        for api, names in unexercised.items():
            print(f"not exercised: {api}: {', '.join(names)}")
    if options:
        exercised = sum(option.is_exercised for option in options)
        print(f"options exercised in {target}: {exercised:,} of {len(options):,} ({exercised / len(options):.1%})")


def run(args: argparse.Namespace) -> int:
    options = load_options(Path.cwd(), {"mappings": args.mappings, "op": args.op})
    names = [name for text in args.framework or () for name in text.split(",")]
    targets = list(dict.fromkeys(parse_target(name.partition("@")[0]) for name in names)) or installed_targets()
    catalog = options.load_catalog()
    for pattern in options.op:
        if not catalog.matching(pattern):
            raise UsageError(f'no operator matches "{pattern}".{hint(pattern, catalog.operators)}')
    chosen = {op.name: op for pattern in options.op or ["*"] for op in catalog.matching(pattern)}
    found = [Drift("mapping", f"{e.error.path}:{e.error.line}", e.name, "", e.error.cause) for e in catalog.broken]
    count = 0
    api_options: dict[str, list[Option]] = {}
    for target in targets:
        require_installed(target)
        operators = [op for op in chosen.values() if target.framework in op.bindings.keys() - op.inherited]
        count += len(operators)
        with Pool(options.runner_options()) as pool:
            library = Library(pool)
            for op in progress(operators, f"checking {target.name}"):
                found += lint(op, target, library, not args.no_probe)
            api_options[target.name] = options_of(operators, target.framework, library)
    if not count and not found:
        raise UsageError("no selected operator has a binding for an installed framework")
    drift = [each for each in found if each.kind != MISMATCH]
    mismatches = sorted((each for each in found if each.kind == MISMATCH), key=lambda e: (e.api, len(e.detail)))
    mismatches = list(
        {each.api: each for each in mismatches}.values()
    )  # Of an API's operators, the one with most dtypes.
    if args.json:
        listed = {"drift": [asdict(each) for each in drift], "mismatches": [asdict(each) for each in mismatches]}
        by_target = {name: list(map(asdict, each)) for name, each in api_options.items()}
        print(json.dumps({"format": 1, "bindings": count, **listed, "options": by_target}, indent=1))
        return 1 if drift else 0
    for each in mismatches:
        print(f"{MISMATCH}: {each.api}: {each.detail}")
    for each in drift:
        print(": ".join(filter(None, [each.place, f'operator "{each.operator}"', each.api, each.detail])))
    for name, counted in api_options.items():
        _print_options(name, counted, args.unexercised)
    print(f"bindings checked: {count:,}; drift: {len(drift)}; documentation mismatches: {len(mismatches)}")
    return 1 if drift else 0
