"""`pytest-craft record`: run one target's cases and save inputs and results."""

from __future__ import annotations

import argparse
import contextlib
from pathlib import Path

from rich.console import Console
from rich.progress import track

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.backends.participation import why_bypassed
from pytest_craft.engine.known import Known, load_known
from pytest_craft.engine.options import EXAMPLES, Options, load_options
from pytest_craft.engine.store import write_atomically
from pytest_craft.engine.trial import Trial
from pytest_craft.errors import UsageError
from pytest_craft.program.case import Case
from pytest_craft.report.text import counted
from pytest_craft.runner import recording
from pytest_craft.runner.outcome import make_job
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Pair, Target, parse_target, require_installed
from pytest_craft.sources.plan import Plan, affordable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", help="as in pt@cuda")
    parser.add_argument("folder", type=Path, help="where to write; pass it to pytest as --craft-recording=NAME=FOLDER")
    parser.add_argument("--op", action="append", metavar="GLOB", help="only these operators")
    parser.add_argument("--mappings", action="append", metavar="PATH", help="in place of the catalogue")
    parser.add_argument("--examples", metavar="N", help="random cases an operator")
    parser.add_argument("--seed", metavar="N")


def _cases(op: Operator, target: Target, pool: Pool, options: Options, known: list[Known]) -> list[Case]:
    plan, trial = Plan(op, options), Trial(op, Pair(target, target), pool)
    probed = {dtype: trial.run(plan.probes(dtype)) for dtype in op.dtypes}
    dtypes = [dtype for dtype, results in probed.items() if not results or any(not e.rejection for e in results)]
    cases = [*plan.examples(), *(each.case for results in probed.values() for each in results)]
    edges = [plan.edges(dtype) for dtype in dtypes]
    if target.compiles:
        cases += affordable(edges, target.max_shapes, op.elementwise)
    elif dtypes:
        cases += [case for batch in (*edges, *plan.random(dtypes)) for case in batch]
    # A known finding counts only while its example fails, so the examples are recorded too.
    for entry in known:
        if entry.owns(op) and target.is_a(entry.target):
            with contextlib.suppress(ValueError):
                cases.append(entry.case(op))
    return [case for case in {case.digest: case for case in cases}.values() if trial.offers(target, case)]


def run(args: argparse.Namespace) -> int:
    given = {name: getattr(args, name) for name in ("op", "mappings", "examples", "seed")}
    options = load_options(Path.cwd(), given)
    examples = options.examples or EXAMPLES[options.effort]  # A recording is made once, so its cases are not thinned.
    options = options.model_copy(update={"budget": None, "examples": examples})
    target = parse_target(args.target, options.named_targets)
    require_installed(target)
    catalog, known = options.load_catalog(), load_known(options.known)
    for broken in catalog.broken:
        raise broken.error
    chosen = {op.name: op for pattern in options.op or ["*"] for op in catalog.matching(pattern)}
    operators = [op for op in chosen.values() if op.has_binding(target)]
    if not operators:
        raise UsageError(f"no selected operator has a binding for {target.framework}")
    if (args.folder / recording.MANIFEST).exists():
        raise UsageError(f"{args.folder} already holds a recording. Choose a new folder")
    total = 0
    with Pool(options.runner_options()) as pool:
        facts = pool[target].facts
        for op in track(operators, f"recording {target.name}", console=Console(stderr=True), transient=True):
            cases = _cases(op, target, pool, options, known)
            outcomes = pool[target].run([make_job(case, op, target) for case in cases])
            runs = list(zip(cases, outcomes, strict=True))
            # A result that a backend had no part in would pass as its own.
            runs = [(case, each) for case, each in runs if not why_bypassed({op.name: op}, case, target, each)]
            packed = recording.pack(op, target, runs)
            write_atomically(args.folder / recording.file_name(op), packed)
            total += len(runs)
    write_atomically(args.folder / recording.MANIFEST, recording.manifest(target, facts))
    print(f"recorded {total:,} cases of {counted(len(operators), 'operator')} on {target.name} in {args.folder}")
    return 0
