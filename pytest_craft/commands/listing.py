"""`pytest-craft list`: what the catalogue covers, or the known defects."""

from __future__ import annotations

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from pytest_craft.catalog.loader import Catalog
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.known import load_known
from pytest_craft.engine.options import load_options
from pytest_craft.errors import UsageError, hint
from pytest_craft.frameworks import frameworks
from pytest_craft.report.defects import SHOWN, defects_page

_PIPED_WIDTH = 240


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("family", nargs="?", help="list this family's operators instead of the totals")
    parser.add_argument("--mappings", action="append", metavar="PATH", help="in place of the catalogue")
    parser.add_argument("--known", action="append", metavar="PATH", help="in place of the shipped findings")
    parser.add_argument(
        "--defects", action="store_true", help=f"print the {SHOWN} known findings that matter most, as Markdown"
    )
    parser.add_argument("--all", action="store_true", help="with --defects, print every known finding")


def bound(operators: Sequence[Operator]) -> list[str]:
    """The frameworks that have a binding. An installed adapter need have none in this catalogue."""
    used: set[str] = set()
    for op in operators:
        used.update(op.bindings)
    return [name for name in frameworks() if name in used]


def coverage(operators: Sequence[Operator], names: Sequence[str]) -> dict[str, str]:
    """Forms and aliases are counted apart from operators, and composed bindings apart from single APIs."""
    counts = Counter(dict.fromkeys(("operators", "in all", "uncomposed", "reference", "forms"), 0))
    bindings: Counter[tuple[str, bool]] = Counter()
    for op in operators:
        if op.form_of or op.alias_of:
            counts["forms"] += 1
            continue
        counts["operators"] += 1
        counts["reference"] += op.reference is not None
        is_composed = False
        for name, binding in op.bindings.items():
            bindings[name, binding.composed] += 1
            is_composed |= binding.composed and name in names
        if op.bindings.keys() >= set(names):
            counts["in all"] += 1
            counts["uncomposed"] += not is_composed
    cells = {name: str(count) for name, count in counts.items()}
    for name in names:
        cells[name] = f"{bindings[name, False]}+{bindings[name, True]}"
    return cells


def _mark(op: Operator, framework: str) -> str:
    if framework not in op.bindings or framework in op.inherited:
        return "-"
    if op.bindings[framework].composed:
        return "(composed)"
    return op.api(framework)


def _family_table(operators: Sequence[Operator], names: Sequence[str]) -> Table:
    table = Table("operator", *names, box=box.SIMPLE_HEAD)
    for op in operators:
        table.add_row(op.name, *(_mark(op, name) for name in names))
    return table


def _totals_table(families: Mapping[str, Sequence[Operator]], names: Sequence[str]) -> Table:
    caption = "in all: bound in each framework here. uncomposed: by one API in each. a+b: single APIs + composed."
    table = Table("family", *coverage([], names), box=box.SIMPLE_HEAD, caption=caption)
    everything: list[Operator] = []
    for family, operators in families.items():
        table.add_row(family, *coverage(operators, names).values())
        everything += operators
    table.add_row("total", *coverage(everything, names).values())
    return table


def _print_coverage(catalog: Catalog, family: str | None) -> None:
    families = defaultdict(list)
    for op in catalog.operators.values():
        families[op.family].append(op)
    names = bound(list(catalog.operators.values()))
    if not family:
        table = _totals_table(families, names)
    elif family in families:
        table = _family_table(families[family], names)
    else:
        raise UsageError(f'there is no family "{family}".{hint(family, families)}')
    console = Console(markup=False)
    if not sys.stdout.isatty():
        console.width = _PIPED_WIDTH
    console.print(table)


def run(args: argparse.Namespace) -> int:
    options = load_options(Path.cwd(), {"mappings": args.mappings, "known": args.known})
    if args.all and not args.defects:
        raise UsageError("--all goes with --defects")
    if args.defects:
        print(defects_page(load_known(options.known), everything=args.all), end="")
        return 0
    catalog = options.load_catalog()
    _print_coverage(catalog, args.family)
    for broken in catalog.broken:
        print(broken.error, file=sys.stderr)
    return int(bool(catalog.broken))
