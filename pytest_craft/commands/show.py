"""`pytest-craft show`: the equivalent call in each framework, with what a porter has to watch for."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from pytest_craft.authoring.lookup import all_names, look_up
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.known import Known, load_known
from pytest_craft.engine.options import load_options
from pytest_craft.engine.trial import Trial
from pytest_craft.errors import CraftError, UsageError, hint
from pytest_craft.frameworks import frameworks
from pytest_craft.report.defects import example_text
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Pair, Target, installed_targets
from pytest_craft.strategies.edges import probes


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", help="an API such as torch.std, an operator's name, or a glob")
    parser.add_argument("--mappings", action="append", metavar="PATH", help="in place of the catalogue")
    parser.add_argument("--no-dtypes", action="store_true", help="do not start the frameworks to try each dtype")


def _dtypes(op: Operator, target: Target, pool: Pool) -> str:
    trial = Trial(op, Pair(target, target), pool)
    try:
        taken = [dtype for dtype in op.dtypes if any(each.compared for each in trial.run(probes(op, dtype)))]
    except CraftError as error:
        return f"not known: {error}"
    return ", ".join(taken) or "none of those tried"


def _facts(op: Operator, framework: str, known: Sequence[Known]) -> Iterator[tuple[str, str]]:
    binding = op.bindings[framework]
    if binding.composed:
        yield "composed", "no single API does this"
    if binding.when:
        yield "only if", binding.when.text
    if binding.defaults:
        yield "defaults", ", ".join(f"{name}={value!r}" for name, value in binding.defaults.items())
    if binding.note:
        yield "note", binding.note
    for convention in op.conventions:
        if any(each.partition("@")[0] == framework for each in convention.targets):
            yield "convention", convention.fact
    for entry in known:
        if entry.owns(op) and entry.target.partition("@")[0] == framework:
            yield f"known ({entry.severity})", f"{entry.reason} For {example_text(entry)[:100]} ({entry.versions})"


def _is_about(op: Operator, pattern: str) -> bool:
    apis = [op.api(name) for name, binding in op.bindings.items() if not binding.composed]
    if pattern.startswith("*."):
        return any(api.endswith(pattern[1:]) for api in apis)
    return pattern in (op.name, *apis)


def run(args: argparse.Namespace) -> int:
    options = load_options(Path.cwd(), {"mappings": args.mappings})
    catalog, known = options.load_catalog(), load_known(options.known)
    found = look_up(catalog, args.name)
    if not found.operators:
        advice = hint(args.name, all_names(catalog)) or f" Try `pytest-craft suggest {args.name} --to FRAMEWORK`."
        raise UsageError(f'no operator is named "{args.name}" or calls it.{advice}')
    # An API that is what an operator's binding is about outranks the same API inside a composition.
    direct = [op for op in found.operators if _is_about(op, found.name)]
    for remark in found.remarks:
        print(f"{remark}.\n")
    with Pool(options.runner_options()) as pool:
        runners = {each.framework: pool[each] for each in installed_targets() if not args.no_dtypes}
        for op in direct or found.operators:
            print(f"{op.family}::{op.name}({', '.join(op.params)})")
            general = [op.note, *(each.fact for each in op.conventions if not each.targets)]
            if op.alias_of:
                general.insert(0, f"It is the same function as {op.alias_of}, and is counted as a form of that.")
            print("".join(f"  {text}\n" for text in general if text))
            for name in frameworks():
                if name not in op.bindings:
                    print(f"  {name:<4} none. {op.missing.get(name, '')}".rstrip())
                    continue
                print(f"  {name:<4} {op.bindings[name].call.text}")
                dtypes = [("dtypes", _dtypes(op, runners[name].target, pool))] if name in runners and op.lead else []
                for label, text in (*dtypes, *_facts(op, name, known)):
                    print(f"         {label}: {text}")
            print()
    return 0
