"""`pytest-craft docs`: what an API documents about its parameters."""

from __future__ import annotations

import argparse
import json
import math
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from pytest_craft.authoring.documentation.crawler import Crawler, default_cache
from pytest_craft.authoring.documentation.library import Library
from pytest_craft.authoring.documentation.model import Doc, Parameter
from pytest_craft.authoring.names import user_name
from pytest_craft.engine.options import load_options
from pytest_craft.errors import UsageError
from pytest_craft.program.codec import MAX_RANK
from pytest_craft.runner.pool import Pool


def add_source_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("api", help="as in torch.topk")
    online = parser.add_argument_group("reading the official page in place of the installed docstring")
    online.add_argument("--online", action="store_true")
    online.add_argument("--base-url", default="", metavar="URL", help="a mirror, in place of the official site")
    online.add_argument("--release", default="", metavar="VERSION", help="default: the installed version")
    online.add_argument("--cache", type=Path, metavar="FOLDER", help="default: ~/.cache/pytest-craft/docs")


def read_doc(args: argparse.Namespace, library: Library) -> tuple[Doc, str]:
    """The documentation that the options ask for, and its version."""
    api = user_name(args.api)
    if not args.online:
        if args.base_url or args.release or args.cache:
            raise UsageError("--base-url, --release and --cache go with --online")
        return library[api], library.version(api)
    crawler = Crawler(args.cache or default_cache(), args.base_url)
    version = args.release or library.version(api)
    return crawler.doc(api, version), version


def configure(parser: argparse.ArgumentParser) -> None:
    add_source_options(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, with each parameter's whole description")


def _interval(low: float, high: float) -> str:
    """An end that is the next number to a round one is an open end."""
    opening, closing = (math.isinf(bound) or round(bound, 9) != bound for bound in (low, high))
    return f"{'(' if opening else '['}{round(low, 9):g}, {round(high, 9):g}{')' if closing else ']'}"


def _facts(each: Parameter) -> Iterator[str]:
    if each.default is not None:
        yield f"default {each.default}"
    if each.dtypes:
        yield f"dtypes {', '.join(each.dtypes)}"
    if each.shape:
        yield f"shape [{', '.join(map(str, each.shape))}]"
    if each.rank:
        low, high = each.rank
        yield f"rank {low}" + ("" if low == high else " or more" if high == MAX_RANK else f" to {high}")
    if each.range:
        yield f"range {_interval(*each.range)}"
    if each.choices:
        yield f"one of {', '.join(each.choices)}"


def run(args: argparse.Namespace) -> int:
    with Pool(load_options(Path.cwd()).runner_options()) as pool:
        doc, version = read_doc(args, Library(pool))
    if args.json:
        overloads = [
            [asdict(each) | {"range": each.range and _interval(*each.range)} for each in overload]
            for overload in doc.overloads
        ]
        about = {"api": doc.api, "version": version, "origin": doc.origin, "summary": doc.summary}
        print(json.dumps({"format": 1, **about, "signatures": overloads}, indent=1))
        return 0
    print(f"{doc.api}, version {version}, from {'the docstring' if doc.origin == 'docstring' else doc.origin}")
    print(doc.summary)
    width = max((len(each.name) for overload in doc.overloads for each in overload), default=0)
    for overload in doc.overloads:
        lines = [f"  {each.name:<{width}}  {each.kind:<11} {'; '.join(_facts(each))}".rstrip() for each in overload]
        print("", *(lines or ["  no parameter is documented"]), sep="\n")
    return 0
