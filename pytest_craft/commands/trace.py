"""`pytest-craft trace`: save a model as a program of catalogue operators."""

from __future__ import annotations

import argparse
from collections.abc import Mapping
from pathlib import Path

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.options import Options, load_options
from pytest_craft.errors import UsageError
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Target, parse_target, require_installed
from pytest_craft.tracing.notes import notes
from pytest_craft.tracing.trace import SUFFIX, Trace
from pytest_craft.tracing.tracer import is_file, trace_model


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    what = f"module:function or file.py:function, which returns (model, example_inputs); or a {SUFFIX} file"
    parser.add_argument("model", help=what)
    parser.add_argument("--from", dest="source", default="pt", metavar="TARGET", help="its framework; default: pt")
    parser.add_argument("--mappings", action="append", metavar="PATH", help="in place of the catalogue")


def settings(args: argparse.Namespace) -> tuple[Options, dict[str, Operator]]:
    options = load_options(Path.cwd(), {"mappings": args.mappings})
    catalog = options.load_catalog()
    for broken in catalog.broken:
        raise broken.error
    return options, catalog.operators


def source_of(args: argparse.Namespace, options: Options) -> Target:
    source = parse_target(args.source, options.named_targets)
    if not is_file(args.model):
        require_installed(source)
    return source


def traced(args: argparse.Namespace, options: Options, operators: Mapping[str, Operator], data: bool = True) -> Trace:
    source = source_of(args, options)
    with Pool(options.runner_options()) as pool:
        return trace_model(pool, source, args.model, operators, data=data)


def configure(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, metavar=f"FILE{SUFFIX}", help="where to save the trace")
    parser.add_argument("--no-data", action="store_true", help="leave out weights and inputs, and keep their features")
    parser.add_argument("--nodes", action="store_true", help="print every node")


def _print_nodes(trace: Trace, operators: Mapping[str, Operator]) -> None:
    for node, record in zip(trace.nodes, trace.records, strict=True):
        defaults = operators[node.operator].omitted()
        given = [f"{param}={name}" for param, name in node.inputs.items()]
        for param, value in node.options.items():
            if param not in defaults or value != defaults[param]:
                given.append(f"{param}={value!r}")
        results = ", ".join(f"{each.dtype} {list(each.shape)}" for each in record.outputs)
        origin = f"{record.api} in {node.scope}" if node.scope else record.api
        print(f"{node.output} = {node.operator}({', '.join(given)})  # {results}; {origin}")


def run(args: argparse.Namespace) -> int:
    if args.output and args.output.suffix != SUFFIX:
        raise UsageError(f"the name of a trace ends in {SUFFIX}, and {args.output} does not")
    if args.output and args.no_data and args.output.resolve() == Path(args.model).resolve():
        raise UsageError(f"{args.output} would lose its weights. Choose a new name")
    options, operators = settings(args)
    trace = traced(args, options, operators, data=bool(args.output) and not args.no_data)
    if args.nodes:
        _print_nodes(trace, operators)
    print(*notes(trace), sep="\n")
    if args.output:
        trace.save(args.output)
        print(f"wrote {args.output}")
    return 0
