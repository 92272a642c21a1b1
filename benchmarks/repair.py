"""Break catalogue bindings as porters do, and count how many are repaired: with nothing, by rules, and with an LLM.

    python benchmarks/repair.py --state build/repair.json
    pytest-craft llm -- python benchmarks/repair.py --state build/repair.json

With an LLM, a seeded sample of what the rules left is put to it. Finished breakages are kept in the state file, so a
run can be stopped and resumed. Each accepted repair is audited against the catalogue's own binding on other cases.
"""

from __future__ import annotations

import argparse
import ast
import json
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from repair_breakages import KINDS, Breakage, breakages

from pytest_craft.authoring.documentation.manual import Manual
from pytest_craft.authoring.llm.endpoint import Endpoint, Usage
from pytest_craft.authoring.repair import llm, rules
from pytest_craft.authoring.repair.failure import Failure
from pytest_craft.authoring.repair.loop import Repairer
from pytest_craft.catalog.loader import load_catalog
from pytest_craft.catalog.schema import Operator
from pytest_craft.commands.llm import add_llm_options, endpoint_for
from pytest_craft.engine.context import Engine
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.known import load_known
from pytest_craft.engine.options import Options
from pytest_craft.engine.store import write_atomically
from pytest_craft.engine.trial import Result, Trial
from pytest_craft.oracle.verdict import LISTED
from pytest_craft.program.case import Case
from pytest_craft.runner.pool import Pool, cpu_seconds
from pytest_craft.runner.target import Pair, parse_pairs, parse_target
from pytest_craft.sources.operators import check_operator
from pytest_craft.strategies.edges import edge_cases, probes
from pytest_craft.strategies.search import draw_batches

OPERATORS = load_catalog().operators
#: A short search: an item's last check is then weaker than by default, which can only add to the wrong repairs.
OPTIONS = Options.model_validate({"phases": "random", "examples": 48, "shrink-time": "0.5s"})
AUDIT_CASES = 240
#: At most this many cases that a repair seems to get wrong are run again in fresh runners.
CONFIRMED = 20


def pair_of(breakage: Breakage) -> Pair:
    return parse_pairs([f"{breakage.source}:{breakage.target}"])[0]


def chosen(pool: Pool, seed: int, each_kind: int) -> list[Breakage]:
    """At most one of a kind for each binding, and only of bindings that run."""
    manuals = {name: Manual(pool, parse_target(name)) for name in ("pt", "tf", "pd", "ms")}
    _ = [pool[each.side] for each in manuals.values()]
    found = []
    for op in OPERATORS.values():
        for target in sorted((op.bindings.keys() - op.inherited) & manuals.keys()):
            source = next((each for each in manuals if each != target and each in op.bindings), None)
            if source and not op.bindings[target].slow:
                found += breakages(op, manuals[source], manuals[target])
    random.Random(seed).shuffle(found)
    picked: dict[tuple[str, ...], Breakage] = {}
    for each in found:
        op, key = OPERATORS[each.operator], (each.kind, each.operator, each.target)
        if key in picked or sum(kind == each.kind for kind, *_ in picked) >= each_kind:
            continue
        if any(result.compared for result in Trial(op, pair_of(each), pool).run(probes(op, op.dtypes[0]))):
            picked[key] = each
    return list(picked.values())


def works(result: ItemResult) -> bool:
    return result.outcome in ("passed", "xfailed") and result.compared > 0


def audit(intact: Operator, repaired: Operator, pair: Pair, pool: Pool) -> tuple[int, int]:
    """On how many cases the catalogue's binding is right, and on how many of those the repair is not."""
    cases = [*draw_batches(intact, intact.dtypes, AUDIT_CASES, "audit"), *edge_cases(intact, intact.dtypes[0])]
    cases = [each.without_gradients() for each in cases]

    def right(op: Operator, cases: list[Case]) -> list[Case]:
        results: list[Result] = Trial(op, pair, pool).run(cases, only=pair.target if op.reference else None)
        return [e.case for e in results if e.compared and all(fault.verdict in LISTED for fault in e.faults)]

    expected = right(intact, cases)
    met = {each.digest for each in right(repaired, expected)}

    def alone(op: Operator, case: Case) -> bool:
        """Some kernels read stray memory, or suffer from an earlier call, whichever binding calls them."""
        pool[pair.target].replace()
        return bool(right(op, [case]))

    missed = [each for each in expected if each.digest not in met][:CONFIRMED]
    return len(expected), sum(alone(intact, each) and not alone(repaired, each) for each in missed)


def attempt(engine: Engine, breakage: Breakage, endpoint: Endpoint | None) -> dict[str, Any]:
    asked = []

    def proposals(failure: Failure) -> Iterator[tuple[str, Any]]:
        asked.append(failure)
        yield from (("rule", each) for each in rules.propose(failure))
        yield from (("llm", each) for each in (llm.propose(failure, endpoint) if endpoint else ()))

    intact, pair = OPERATORS[breakage.operator], pair_of(breakage)
    broken = breakage.applied(intact)
    before = check_operator(engine, broken, pair)
    if works(before):
        return {"state": "harmless"}
    repaired, after = Repairer(engine, proposals).repair(broken, pair, before, None)
    row: dict[str, Any] = {"state": "left" if asked else "no exception", "error": asked and asked[0].error}
    row["repairs"] = [{key: each.get(key) for key in ("by", "action", "proposal", "detail")} for each in after.repairs]
    if repaired is not broken:
        row["audited"], row["wrong"] = audit(intact, repaired, pair, engine.pool)
        calls = {ast.dump(op.bindings[breakage.target].call.tree) for op in (intact, repaired)}
        row["same"] = len(calls) == 1
        row["state"] = "repaired" if works(after) else "accepted, still failing"
    return row | ({"usage": vars(endpoint.take_usage())} if endpoint else {})


def report(sample: list[Breakage], for_llm: list[Breakage], state: dict[str, Any]) -> None:
    columns = ("harmless", "repaired", "accepted, still failing", "left", "no exception")
    print(f"\n{'':10}{'edits':>7}" + "".join(f"  {each}" for each in columns))
    for kind in (*KINDS, "all"):
        counts = Counter(state["rules"][each.name]["state"] for each in sample if kind in (each.kind, "all"))
        print(f"{kind:10}{counts.total():7}" + "".join(f"{counts[each]:{len(each) + 2}}" for each in columns))
    broken = counts.total() - counts["harmless"]
    print(f"\nwith nothing: {counts['harmless']} of {counts.total()} edits work, and 0 of the {broken} that break")
    print(f"with rules: {counts['repaired']} of {broken} are repaired ({counts['repaired'] / broken:.0%})")
    rows = [state["rules"][each.name] for each in sample]
    if asked := [state["llm"][each.name] for each in for_llm if each.name in state["llm"]]:
        gained = sum(each["state"] == "repaired" for each in asked)
        total = counts["repaired"] + gained
        print(f"with the LLM: {gained} of {len(asked)} sampled from the {counts['left']} left;", end=" ")
        print(f"{total} of {broken} in all ({total / broken:.0%})")
        print(f"LLM usage: {Usage.total(Usage(**each['usage']) for each in asked)}")
    accepted = [each for each in (*rows, *asked) if "wrong" in each]
    print(f"wrong repairs: {sum(bool(each['wrong']) for each in accepted)} of {len(accepted)} accepted,", end=" ")
    print(f"audited on {sum(each['audited'] for each in accepted):,} cases;", end=" ")
    print(f"{sum(each['same'] for each in accepted)} are the catalogue's own call again")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--each", type=int, default=140, metavar="N", help="breakages of each kind; default: 140")
    parser.add_argument("--sample", type=int, default=30, metavar="N", help="breakages for the LLM; default: 30")
    parser.add_argument("--state", type=Path, metavar="FILE")
    add_llm_options(parser)
    args = parser.parse_args()
    endpoint = endpoint_for(args)
    state = json.loads(args.state.read_text()) if args.state and args.state.exists() else {"rules": {}, "llm": {}}
    with Pool() as pool:
        engine = Engine(pool, OPTIONS, load_known(OPTIONS.known))
        sample = chosen(pool, args.seed, args.each)

        def run(stage: str, todo: list[Breakage]) -> None:
            for each in (each for each in todo if each.name not in state[stage]):
                state[stage][each.name] = row = attempt(engine, each, endpoint if stage == "llm" else None)
                print(f"{stage}: {row['state']}{' WRONG' * bool(row.get('wrong'))}: {each.name[:150]}", flush=True)
                if args.state:
                    write_atomically(args.state, json.dumps(state, indent=1))

        run("rules", sample)
        left = [each for each in sample if state["rules"][each.name]["state"] == "left"]
        for_llm = left[: args.sample]  # They are in the seed's order already.
        run("llm", for_llm if endpoint else [])
        report(sample, for_llm, state)
        print(f"{cpu_seconds():.0f} CPU-seconds, without the LLM's")


if __name__ == "__main__":
    main()
