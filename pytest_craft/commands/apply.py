"""`pytest-craft apply`: write a run's accepted repairs into the mapping files."""

from __future__ import annotations

import argparse
import difflib
import sys
from pathlib import Path

from pytest_craft.authoring.repair import patch
from pytest_craft.authoring.repair.rewrite import MappingFile
from pytest_craft.engine.store import write_atomically
from pytest_craft.errors import UsageError
from pytest_craft.report.text import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("patch", type=Path, help=f"a run's {patch.NAME}, or the report folder that holds it")
    parser.add_argument("--examples", action="store_true", help="also keep the cases of --craft-mutate as examples")
    parser.add_argument("--to", type=Path, metavar="FILE", help="this mapping file, in place of those that were run")
    parser.add_argument("--dry-run", action="store_true", help="print the diff, and change nothing")


def _save(file: MappingFile) -> None:
    path = file.path.resolve()
    try:
        mode = path.stat().st_mode
        write_atomically(path, file.source.encode())
        path.chmod(mode)
    except OSError as error:
        raise UsageError(f"cannot write {file.path}: {error.strerror}") from None


def _print_diff(file: MappingFile) -> None:
    old, new = file.original, file.source.text
    if file.source.is_legacy:  # What its comments say is not known.
        old = old.encode("ascii", "replace").decode()
        new = new.encode("ascii", "replace").decode()
    name = str(file.path)
    for line in difflib.unified_diff(old.splitlines(), new.splitlines(), name, name, n=1, lineterm=""):
        print(printable(line))


def run(args: argparse.Namespace) -> int:
    changes = patch.read(args.patch).changes
    chosen = [change for change in changes if args.examples or change.example is None]
    files: dict[Path, MappingFile] = {}
    applied = refused = 0
    for change in chosen:
        try:
            if not (args.to or change.file):
                raise UsageError("it is of the built-in catalogue. Copy the operator to a file, and name that in --to")
            path = args.to or Path(change.file)
            if path not in files:
                files[path] = MappingFile(path)
            applied += files[path].apply(change)
        except UsageError as error:
            refused += 1
            what = f"the {change.framework} binding" if change.framework else "an example"
            print(printable(f'pytest-craft: not applied: {what} of "{change.name}": {error}'), file=sys.stderr)
    for file in files.values():
        if file.source.text == file.original:
            continue
        _print_diff(file)
        if not args.dry_run:
            _save(file)
    counts = {
        "would be applied" if args.dry_run else "applied": applied,
        "already there": len(chosen) - applied - refused,
        "not applied": refused,
        "examples that --examples would keep": len(changes) - len(chosen),
    }
    print("; ".join(f"{what}: {count}" for what, count in counts.items() if count) or "the patch is empty")
    if refused:
        return 1
    return 0
