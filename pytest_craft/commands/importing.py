"""`pytest-craft import`: other projects' tables as candidates, and their recorded calls as examples."""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable
from functools import cache
from pathlib import Path

from pytest_craft.authoring.documentation import safety
from pytest_craft.authoring.importers import mongo
from pytest_craft.authoring.importers.model import FORMAT, Imported
from pytest_craft.authoring.importers.sources import read
from pytest_craft.authoring.names import owner
from pytest_craft.catalog.loader import Catalog, load_catalog
from pytest_craft.commands.output import write
from pytest_craft.errors import UsageError
from pytest_craft.runner.target import parse_target

#: The stored file lists every rejected row.
_SHOWN = 20


def add_source_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources", nargs="+", metavar="FILE", help="a CSV table, a JSON file, a .bson dump or a mongodb:// address"
    )
    parser.add_argument(
        "--from", dest="source", metavar="FRAMEWORK", help="a table's source; default: its first column"
    )
    parser.add_argument("--collection", default=mongo.COLLECTION, metavar="NAME", help="on a MongoDB server")


def configure(parser: argparse.ArgumentParser) -> None:
    add_source_options(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="where to store the result, as JSON")
    parser.add_argument("--list", action="store_true", help="print every candidate and every rejected row")


def read_all(args: argparse.Namespace, catalog: Callable[[], Catalog] = load_catalog) -> Imported:
    """The catalogue is loaded only if a name needs its letter case restored."""

    @cache
    def spellings() -> dict[str, str]:
        # Where a function and a class differ only in case, the function wins.
        return {api.lower(): api for api in sorted(safety.catalog_apis(catalog()))}

    imported, source = Imported(), parse_target(args.source).framework if args.source else ""
    for where in args.sources:
        imported.extend(read(where, lambda name: spellings().get(name), source, args.collection))
    return imported


def print_rejected(imported: Imported, most: int | None = _SHOWN) -> None:
    for each in imported.rejected[:most]:
        print(f"rejected {each.place}: {each.reason}")
    if most and len(imported.rejected) > most:
        print(f"and {len(imported.rejected) - most:,} more rejected: `pytest-craft import --list` prints them all")


def _stored(imported: Imported) -> str:
    """One record a line."""
    parts = [f'"format": {FORMAT}']
    for key, value in imported.model_dump(exclude_defaults=True, exclude={"format"}).items():
        rows = ",\n".join(map(json.dumps, value)) if isinstance(value, list) else ""
        parts.append(f'"{key}": ' + (f"[\n{rows}\n]" if rows else json.dumps(value)))
    return "{\n" + ",\n".join(parts) + "\n}\n"


def run(args: argparse.Namespace) -> int:
    if args.output and any(args.output.resolve() == Path(each).resolve() for each in args.sources):
        raise UsageError(f"{args.output} is also an input. Choose another name for the output")
    imported = read_all(args)
    for each in imported.candidates if args.list else ():
        print(f"{each.source} -> {each.target}" + (f" ({each.claimed})" if each.claimed else ""))
    print_rejected(imported, None if args.list else _SHOWN)
    directions = dict.fromkeys(f"{owner(e.source).name}:{owner(e.target).name}" for e in imported.candidates)
    counts = {
        f"candidates ({', '.join(directions)})": len(imported.candidates),
        "without a counterpart": len(imported.unmatched),
        "examples": len(imported.examples),
        "repeated calls": imported.repeats,
        "rejected": len(imported.rejected),
    }
    print("; ".join(f"{what}: {count:,}" for what, count in counts.items() if count or what == "rejected"))
    if not (imported.candidates or imported.examples or imported.unmatched):
        raise UsageError("nothing could be imported")
    if args.output:
        write(args.output, _stored(imported))
    return 0
