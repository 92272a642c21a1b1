"""`pytest-craft mine`: trace models, and write the subgraphs that they share."""

from __future__ import annotations

import argparse
import hashlib
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.options import load_options
from pytest_craft.errors import CraftError, UsageError, hint
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Target, parse_target, require_installed
from pytest_craft.sources.subgraphs import mining
from pytest_craft.sources.subgraphs.ranking import has_residual
from pytest_craft.tracing.capture.zoo_table import SIZES, ZOO
from pytest_craft.tracing.trace import SUFFIX, Trace
from pytest_craft.tracing.tracer import trace_model

_ZOO = "zoo"
_ZOO_BUILDER = "pytest_craft.tracing.capture.zoo:described"
_REPORT_EVERY = 2000


@dataclass(frozen=True)
class _Source:
    name: str
    spec: str
    arguments: tuple[str, ...] = ()

    @property
    def file_name(self) -> str:
        digest = hashlib.blake2b(repr((self.spec, self.arguments)).encode(), digest_size=3).hexdigest()
        return re.sub(r"[^\w.]+", "_", self.name)[-60:] + f"-{digest}{SUFFIX}"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("models", nargs="+", metavar="MODEL", help="module:function, a trace, a folder of traces, zoo, or zoo/NAME")
    add("-o", "--output", type=Path, required=True, metavar="PATH", help="the corpus; compressed if it ends in .gz")
    add("--support", type=int, default=mining.DEFAULT_SUPPORT, metavar="N", help="models that must share a subgraph")
    add("--nodes", type=int, default=mining.MOST_NODES, metavar="N", help="the most calls in a subgraph, from 2 to 7")
    add("--framework", default="pt", metavar="TARGET", help="that of the functions' models (default: pt)")
    add("--traces", type=Path, metavar="FOLDER", help="keep the traces here, and reuse those that it has")
    add("--mappings", action="append", metavar="PATH", help="in place of the catalogue")
    add("--size", choices=SIZES, default=SIZES[0], help="of the zoo's models")
    add("--image", type=Path, metavar="PATH", help="a photograph for the zoo's vision models (default: noise)")
    add("--audio", type=Path, metavar="PATH", help="a 16-bit WAV file for the zoo's speech models (default: noise)")


def _sources(word: str, args: argparse.Namespace) -> list[_Source]:
    head, _, name = word.partition("/")
    if head == _ZOO and ":" not in word and not word.endswith((SUFFIX, "/")):
        if name and name not in ZOO:
            raise UsageError(f'the zoo has no model "{name}".{hint(name, ZOO)}')
        media = [str(path.resolve()) if path else "" for path in (args.image, args.audio)]
        return [_Source(each, _ZOO_BUILDER, (each, args.size, *media)) for each in ([name] if name else ZOO)]
    if not Path(word).is_dir():
        return [_Source(word, str(Path(word).resolve()) if word.endswith(SUFFIX) else word)]
    if not (files := sorted(Path(word).glob(f"*{SUFFIX}"))):
        raise UsageError(f"{word} holds no {SUFFIX} file")
    return [source for path in files for source in _sources(str(path), args)]


def _check(args: argparse.Namespace, sources: Sequence[_Source]) -> None:
    """Whatever can be refused before minutes of tracing."""
    if not 2 <= args.nodes <= mining.MOST_NODES:
        raise UsageError(f"--nodes is from 2 to {mining.MOST_NODES}, not {args.nodes}")
    if not 1 <= args.support <= len(sources):
        raise UsageError(f"--support counts models, so here it is from 1 to {len(sources)}, not {args.support}")
    if not args.output.name.endswith((".json", ".json.gz")) or args.output.is_dir():
        raise UsageError(f"cannot write {args.output}: a corpus is a file whose name ends in .json or .json.gz")
    for path in (args.image, args.audio):
        if path and not path.is_file():
            raise UsageError(f"{path} is not a file")


def _trace(source: _Source, target: Target, pool: Pool, ops: Mapping[str, Operator], folder: Path | None) -> Trace:
    if source.spec.endswith(SUFFIX):
        return Trace.load(Path(source.spec)).without_data()
    if folder and (folder / source.file_name).exists():
        return Trace.load(folder / source.file_name)
    target = parse_target("pt") if source.spec == _ZOO_BUILDER else target
    require_installed(target)
    try:
        trace = trace_model(pool, target, source.spec, ops, arguments=source.arguments, data=False, name=source.name)
    except CraftError as error:
        raise UsageError(f"{source.name}: {error}" if source.arguments else str(error)) from None
    if folder:
        trace.save(folder / source.file_name, data=False)
    return trace


def _note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _count(found: int) -> None:
    if not found % _REPORT_EVERY:
        _note(f"{found:,} subgraphs so far")


def run(args: argparse.Namespace) -> int:
    options = load_options(Path.cwd(), {"mappings": args.mappings})
    target, catalog = parse_target(args.framework, options.named_targets), options.load_catalog()
    for broken in catalog.broken:
        raise broken.error
    sources = list({(s.spec, s.arguments): s for word in args.models for s in _sources(word, args)}.values())
    _check(args, sources)
    traces = []
    with Pool(options.runner_options()) as pool:
        for source in sources:
            traces.append(trace := _trace(source, target, pool, catalog.operators, args.traces))
            _note(f"{trace.name}: {len(trace.nodes):,} nodes, {trace.coverage:.1%} of its calls in the catalogue")
    mined = mining.mine(traces, catalog.operators, args.support, args.nodes, _count)
    corpus = mined.corpus
    if mined.too_large:
        _note(f"left out {mined.too_large:,} subgraphs that cannot shrink to {mining.MAX_ELEMENTS:,} elements")
    if not corpus.subgraphs:
        raise UsageError(f"no subgraph that can be tested is in {args.support} of these models. Lower --support")
    corpus.save(args.output)
    used = {name for subgraph in corpus.subgraphs for name in corpus.operators(subgraph)}
    joins = sum(has_residual(mining.graph_of(corpus.calls(subgraph))) for subgraph in corpus.subgraphs)
    print(
        f"{args.output}: {len(corpus.subgraphs):,} subgraphs over {len(used)} operators, {joins:,} with a residual join"
    )
    return 0
