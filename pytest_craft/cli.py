"""`pytest-craft`: the work that is not a test run."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from pytest_craft import __version__
from pytest_craft.errors import CraftError


class Command(NamedTuple):
    #: Its module in `commands`. Only that of the command that runs is imported.
    module: str
    help: str


#: A heading of the help -> its commands.
GROUPS = {
    "look around": {
        "doctor": Command("doctor", "report each framework's version, devices and known clashes"),
        "list": Command("listing", "print the catalogue's coverage, or its known defects"),
        "show": Command("show", "print an operator's call in each framework, with defaults, dtypes and known findings"),
    },
    "work with findings": {
        "report": Command("report", "merge the reports of shards, or write a report's pages again"),
        "compare": Command("compare", "list the findings that are new, fixed and unchanged between two reports"),
        "replay": Command("replay", "say whether each finding of a report still fails"),
        "explain": Command(
            "explain", "say what kind of fault a finding is, what to do about it, and draft a bug report"
        ),
        "bug": Command("bug", "draft a report of a finding for the framework's maintainers, with a short script"),
        "accept": Command("accept", "add a report's new findings to a known-findings file"),
        "tighten": Command("tighten", "bound the known findings that cover any wrong value by what a run saw"),
    },
    "write mappings": {
        "docs": Command("docs", "show what an API documents: parameters, defaults, dtypes, ranks, ranges and choices"),
        "draft": Command("draft", "write a mapping for an API, from its documentation and from calling it"),
        "lint": Command("lint", "report where mappings and the installed documentation have drifted apart"),
        "suggest": Command("suggest", "rank the counterparts of an API in another framework"),
        "import": Command("importing", "read the mapping tables and recorded calls of Craft, PaConvert and FreeFuzz"),
        "validate": Command("validate", "run each candidate of a table, and give it a confidence"),
        "apply": Command("apply", "write a run's accepted repairs into your mapping files"),
    },
    "work with models": {
        "trace": Command("trace", "save a model as a program of catalogue operators"),
        "port": Command("port", "print a model as a script for another framework, checked against the source"),
        "weights": Command("weights", "copy a model's weights into your port of it, in the port's own format"),
        "mine": Command("mine", "find the subgraphs that a set of models share"),
    },
    "set up a run": {
        "record": Command("record", "save a target's results, to compare them on another machine"),
        "llm": Command("llm", "serve a local LLM on loopback for the length of one command"),
    },
}


def _overview() -> str:
    lines = []
    for heading, commands in GROUPS.items():
        lines.append(f"{heading}:")
        for name, command in commands.items():
            lines.append(f"  {name:<10}{command.help}")
        lines.append("")
    return "\n".join(lines)


def _parser(argv: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pytest-craft",
        description="Tests run under pytest: see `pytest --help`.",
        epilog=_overview(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"pytest-craft {__version__}")
    subparsers = parser.add_subparsers(
        dest="command", required=True, metavar="COMMAND", help="one of those below. Each has its own --help"
    )
    for commands in GROUPS.values():
        for name, command in commands.items():
            subparser = subparsers.add_parser(name, description=command.help)
            if argv and argv[0] == name:
                module = import_module(f"pytest_craft.commands.{command.module}")
                module.configure(subparser)
                subparser.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        argv = sys.argv[1:]
    args = _parser(argv).parse_args(argv)
    try:
        return int(args.run(args))
    except CraftError as error:
        print(f"pytest-craft: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
