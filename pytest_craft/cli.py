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
    "show": ("show", "print an operator's call in each framework, with defaults, dtypes and known findings"),
    "list": ("listing", "print the catalogue's coverage, or its known defects"),
    "record": ("record", "save a target's results, to compare them on another machine"),
    "accept": ("accept", "add a report's new findings to a known-findings file"),
    "tighten": ("tighten", "bound the known findings that cover any wrong value by what a run saw"),
    "docs": ("docs", "show what an API documents: parameters, defaults, dtypes, ranks, ranges and choices"),
    "draft": ("draft", "write a mapping for an API, from its documentation and from calling it"),
    "lint": ("lint", "report where mappings and the installed documentation have drifted apart"),
    "suggest": ("suggest", "rank the counterparts of an API in another framework"),
    "import": ("importing", "read the mapping tables and recorded calls of Craft, PaConvert and FreeFuzz"),
    "validate": ("validate", "run each candidate of a table, and give it a confidence"),
    "apply": ("apply", "write a run's accepted repairs into your mapping files"),
    "explain": ("explain", "say what kind of fault a finding is, what to do about it, and draft a bug report"),
    "llm": ("llm", "serve a local LLM on loopback for the length of one command"),
    "trace": ("trace", "save a model as a program of catalogue operators"),
    "port": ("port", "print a model as a script for another framework, checked against the source"),
    "mine": ("mine", "find the subgraphs that a set of models share"),
    "report": ("report", "merge the reports of shards, or write a report's pages again"),
    "compare": ("compare", "list the findings that are new, fixed and unchanged between two reports"),
    "replay": ("replay", "say whether each finding of a report still fails"),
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
