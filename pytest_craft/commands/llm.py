"""`pytest-craft llm`: serve a local model for the length of one command. Also the LLM options of other commands."""

from __future__ import annotations

import argparse
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from pytest_craft.authoring.llm import local
from pytest_craft.authoring.llm.budget import Budget
from pytest_craft.authoring.llm.endpoint import Endpoint
from pytest_craft.engine.options import load_options
from pytest_craft.errors import UsageError

_OPTIONS = {
    "llm": ("MODEL", "turns the LLM on. Nothing is sent anywhere without it"),
    "llm-url": ("URL", "a compatible server, or openai, dashscope or dashscope-intl"),
    "llm-timeout": ("TIME", "how long one reply may take; default: 60s"),
    "llm-calls": ("N", "the most calls"),
    "llm-tokens": ("N", "the most tokens"),
}
#: A CPU that is shared can take minutes over one reply.
_LOCAL_TIMEOUT = "10m"


def add_llm_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("an LLM, if pyproject.toml names none")
    for name, (metavar, text) in _OPTIONS.items():
        group.add_argument(f"--{name}", f"--craft-{name}", metavar=metavar, help=text)


def endpoint_for(args: argparse.Namespace) -> Endpoint | None:
    options = load_options(Path.cwd(), {name: getattr(args, name.replace("-", "_")) for name in _OPTIONS})
    if args.llm_url and not options.llm:
        raise UsageError("--llm-url needs the name of a model in --llm")
    budget = Budget(options.llm_calls, options.llm_tokens)
    return Endpoint(options.llm, options.llm_url, options.llm_timeout, budget) if options.llm else None


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default=local.DEFAULT_MODEL, help="a name or a folder; default: %(default)s")
    parser.add_argument("--dtype", default="auto", help="float32 is faster on a CPU without bfloat16; default: auto")
    parser.add_argument("--threads", type=int, metavar="N", help="default: every core")
    parser.add_argument("words", nargs="+", metavar="COMMAND", help="after --; it gets --craft-llm and --craft-llm-url")


def run(args: argparse.Namespace) -> int:
    if shutil.which(args.words[0]) is None:
        raise UsageError(f'there is no command "{args.words[0]}"')
    if args.threads is not None and args.threads < 1:
        raise UsageError("--threads must be at least 1")
    server = local.command(args.model, args.dtype)
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))  # So that the server is ended too.
    print(f"pytest-craft: starting {args.model}", file=sys.stderr)
    with local.serving(server, args.threads) as url:
        added = [f"--craft-llm={args.model}", f"--craft-llm-url={url}"]
        added += [] if any("llm-timeout" in each for each in args.words) else [f"--craft-llm-timeout={_LOCAL_TIMEOUT}"]
        status = subprocess.run([*args.words, *added], check=False).returncode
    return status if status >= 0 else 128 - status
