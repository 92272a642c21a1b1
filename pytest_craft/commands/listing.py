"""`pytest-craft list`: what the catalogue covers, or the known defects."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.known import load_known
from pytest_craft.engine.options import load_options
from pytest_craft.errors import UsageError, hint
from pytest_craft.frameworks import frameworks
from pytest_craft.report.defects import defects_page


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("family", nargs="?", help="list this family's operators instead of the totals")
    parser.add_argument("--mappings", action="append", metavar="PATH", help="in place of the catalogue")
    parser.add_argument("--known", action="append", metavar="PATH", help="in place of the shipped findings")
    parser.add_argument("--defects", action="store_true", help="print the known findings as a Markdown page")


def bound(operators: Sequence[Operator]) -> list[str]:
    """The frameworks that have a binding. An installed adapter need have none in this catalogue."""
    return [name for name in frameworks() if any(name in op.bindings for op in operators)]


def coverage(operators: Sequence[Operator], names: Sequence[str]) -> dict[str, str]:
    """Forms are counted apart from operators, and composed bindings apart from single APIs."""
    own = [op for op in operators if not op.form_of]
    in_all = [op for op in own if op.bindings.keys() >= set(names)]
    row = {"operators": len(own), "in all": len(in_all)}
    row["uncomposed"] = sum(not any(each.composed for each in op.bindings.values()) for op in in_all)
    row |= {"reference": sum(op.reference is not None for op in own), "forms": len(operators) - len(own)}
    cells = {name: str(count) for name, count in row.items()}
    for name in names:
        composed = [op.bindings[name].composed for op in own if name in op.bindings]
        cells[name] = f"{composed.count(False)}+{composed.count(True)}"
    return cells


def _mark(op: Operator, framework: str) -> str:
    if framework not in op.bindings or framework in op.inherited:
        return "-"
    return "(composed)" if op.bindings[framework].composed else op.api(framework)


def run(args: argparse.Namespace) -> int:
    options = load_options(Path.cwd(), {"mappings": args.mappings, "known": args.known})
    if args.defects:
        print(defects_page(load_known(options.known)), end="")
        return 0
    catalog = options.load_catalog()
    operators = list(catalog.operators.values())
    families, names = list(dict.fromkeys(op.family for op in operators)), bound(operators)
    if args.family and args.family not in families:
        raise UsageError(f'there is no family "{args.family}".{hint(args.family, families)}')
    if args.family:
        table = Table("operator", *names, box=box.SIMPLE_HEAD)
        for op in (op for op in operators if op.family == args.family):
            table.add_row(op.name, *(_mark(op, name) for name in names))
    else:
        caption = "in all: bound in each framework here. uncomposed: by one API in each. a+b: single APIs + composed."
        table = Table("family", *coverage([], names), box=box.SIMPLE_HEAD, caption=caption)
        for family in families:
            table.add_row(family, *coverage([op for op in operators if op.family == family], names).values())
        table.add_row("total", *coverage(operators, names).values())
    Console(markup=False, width=None if sys.stdout.isatty() else 240).print(table)
    for broken in catalog.broken:
        print(broken.error, file=sys.stderr)
    return 1 if catalog.broken else 0
