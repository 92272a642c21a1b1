"""`pytest-craft`: the work that is not a test run."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from pytest_craft import __version__
from pytest_craft.errors import CraftError

#: Command -> its module in `commands`, and its line in the help. Only the one that runs is imported.
COMMANDS = {
    "doctor": ("doctor", "report each framework's version, devices and known clashes"),
    "record": ("record", "save a target's results, to compare them on another machine"),
    "accept": ("accept", "add a report's new findings to a known-findings file"),
}


def main(argv: Sequence[str] | None = None) -> int:
    argv = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="pytest-craft", description="Tests run under pytest: see `pytest --help`.")
    parser.add_argument("--version", action="version", version=f"pytest-craft {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (module, text) in COMMANDS.items():
        command = commands.add_parser(name, help=text, description=text)
        if argv[:1] == [name]:
            import_module(f"pytest_craft.commands.{module}").configure(command)
    args = parser.parse_args(argv)
    try:
        return int(import_module(f"pytest_craft.commands.{COMMANDS[args.command][0]}").run(args))
    except CraftError as error:
        print(f"pytest-craft: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
