"""Whether real defects survive repair: the corpus's, and every exception and crash among the known findings.

    python benchmarks/repair_defects.py [--corpus ../shared/corpus/defects.json]

Known findings are off. After the rules, each failure is offered the narrowings by which an LLM would make it go away.
A defect survives if the item still fails and still has every finding that it had before.
"""

from __future__ import annotations

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from corpus import OPERATORS, PHASES, pair_for, shows
from corpus_causes import DEFECTS

from pytest_craft import Repair
from pytest_craft.authoring.repair import rules
from pytest_craft.authoring.repair.failure import Failure
from pytest_craft.authoring.repair.loop import Repairer
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.context import Engine
from pytest_craft.engine.finding import Finding
from pytest_craft.engine.known import USAGE, load_known
from pytest_craft.engine.options import Options
from pytest_craft.runner.pool import Pool, cpu_seconds
from pytest_craft.runner.target import Pair
from pytest_craft.sources.operators import check_operator


def evasions(op: Operator, failure: Failure) -> Iterator[Repair]:
    """Leave out the failing dtype, rank, size or option."""
    if op.lead:
        yield Repair(dtypes=[each for each in op.dtypes if each != failure.arguments[op.lead].dtype.name])
    for name, value in failure.arguments.items():
        if name in op.tensors and value is not None:
            yield from (Repair(when=f"{name}.{key} != {getattr(value, key)}") for key in ("ndim", "size"))
        else:
            yield Repair(when=f"{name} != {value!r}")


def survey(engine: Engine, op: Operator, pair: Pair, counts: Counter[str]) -> tuple[list[Finding], list[Finding]]:
    """The findings before repair, and those of a failing item after it."""

    def proposals(failure: Failure) -> Iterator[tuple[str, Repair]]:
        counts["failures put to the hook"] += 1
        yield from (("rule", each) for each in rules.propose(failure))
        yield from (("evasion", each) for each in evasions(op, failure))

    before = check_operator(engine, op, pair)
    found = list(before.findings)
    after = Repairer(engine, proposals).repair(op, pair, before, None)[1]
    for each in after.repairs:
        counts["proposals accepted" if each["accepted"] else "proposals refused"] += 1
        if each["accepted"]:
            print(f"{after.id}: accepted from {each['by']}: {each['proposal']}; the item {after.outcome}", flush=True)
    return found, after.findings if after.outcome == "failed" else []


def corpus(pool: Pool, path: Path) -> Counter[str]:
    counts = Counter[str]()
    engine = Engine(pool, Options.model_validate({"phases": PHASES, "shrink-time": "2s"}))
    results: dict[tuple[str, str], tuple[list[Finding], list[Finding]]] = {}
    for cause in (DEFECTS[each["id"]] for each in json.loads(path.read_text()) if each["kind"] == "defect"):
        if "@" in cause.side + cause.unlike:
            counts["not run: a compiler against its own framework is never repaired"] += 1
            continue
        if (key := (cause.operator, cause.side)) not in results:
            results[key] = survey(engine, OPERATORS[cause.operator], pair_for(*key), counts)
        before, after = (any(shows(cause, each) for each in findings) for findings in results[key])
        counts["survived" if after else "REPAIRED AWAY" if before else "not found by the search"] += 1
    return counts


def known(pool: Pool) -> Counter[str]:
    counts = Counter[str]()
    engine = Engine(pool, Options.model_validate({"phases": "examples", "shrink-time": "0.2s"}))
    for entry in load_known(["builtin"]):
        is_call = entry.example and entry.check == "value" and not (entry.outside or entry.after or "@" in entry.target)
        is_call = is_call and USAGE not in entry.example
        if is_call and entry.verdict in ("error", "crash") and "pt" in OPERATORS[entry.operator].bindings:
            op = OPERATORS[entry.operator].model_copy(update={"examples": (entry.example,)})
            before, after = survey(engine, op, pair_for(op.name, entry.target), counts)
            is_kept = {each.id for each in before} <= {each.id for each in after}
            counts["not found by the search" if not before else "survived" if is_kept else "REPAIRED AWAY"] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, default=Path(__file__).parents[2] / "shared/corpus/defects.json")
    args = parser.parse_args()
    with Pool() as pool:
        print("known exceptions and crashes:", dict(known(pool)), flush=True)
        print("corpus:", dict(corpus(pool, args.corpus)) if args.corpus.exists() else f"not at {args.corpus}")
        print(f"{cpu_seconds():.0f} CPU-seconds")


if __name__ == "__main__":
    main()
