"""Faults found, time to find and variety of both model fuzzers, beside their random baselines, on planted faults.

python benchmarks/planted.py [--seconds 14] [--seeds 5] [--log FILE] [guided:fused flow:linucb ...]

Every campaign gets the same CPU time, runners included, with all faults active. A fault counts as found when it changed
a call's result and the oracle blamed that call's operator, or for a gradient the backward pass. Nothing is reduced.
"""

import argparse
import contextlib
import json
import statistics
import sys
from dataclasses import dataclass, field
from pathlib import Path

from pytest_craft.catalog.loader import load_catalog
from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.known import load_known
from pytest_craft.engine.options import Options
from pytest_craft.engine.programs.execute import program_job
from pytest_craft.engine.search import Search
from pytest_craft.runner.client import RunnerOptions
from pytest_craft.runner.pool import Pool, cpu_seconds
from pytest_craft.sources.fuzz.campaign import BATCH, Campaign
from pytest_craft.sources.fuzz.variety import motifs

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "fakes"))
import planted

ARMS = (
    "guided:fused",
    "guided:random",
    "guided:fused-grown",
    "guided:random-grown",
    "flow:linucb",
    "flow:greedy",
    "flow:random",
)
#: Kernels are probed and known findings replayed once a process. That is done first, so that no arm pays for it.
WARM_UP_ROUNDS = 160


class SpentError(Exception):
    pass


@dataclass
class Watch:
    seconds: float
    started: float = field(default_factory=cpu_seconds)
    spent: float = 0.0
    models: int = 0
    valid: int = 0
    combinations: set = field(default_factory=set)
    #: The CPU time, the model, and the check and operator of each fault that the planted side was blamed for.
    failing: list = field(default_factory=list)

    def __call__(self, number, checked, findings):
        if number % BATCH == 1:
            self.spent = cpu_seconds() - self.started
            if self.spent > self.seconds:
                raise SpentError
        self.models += 1
        if not checked.rejection:
            self.valid += 1
            self.combinations |= motifs(checked.case)
        if blamed := {(e.fault.check, e.operator) for e in checked.faults if e.fault.side.name == "planted"}:
            self.failing.append((self.spent, checked.case, blamed))


def found_by(watch, runner, operators):
    """When each fault was first found. The failing models are run again, to ask the planted side what it did."""
    found = {}
    for seconds, case, blamed in watch.failing:
        runner.request(f"{planted.MODULE}:fired")
        runner.run([program_job(case, operators, runner.target)])
        for fault, victim in runner.request(f"{planted.MODULE}:fired"):
            backward = fault == "fused_backward_masks"
            if any(check == "gradient" for check, _ in blamed) if backward else ("value", victim) in blamed:
                found.setdefault(fault, seconds)
    return found


def run(wanted, seconds):
    """A record for each arm and seed."""
    operators, pair = planted.planted_operators(load_catalog().operators), planted.planted_pair()
    known, memory = load_known(["builtin"]), {}
    with Pool(RunnerOptions(paths=(planted.FOLDER,))) as pool:

        def campaign(arm, seed, **more):
            method, policy = arm.split(":")
            engine = Engine(pool, Options(policy=policy), known, memory=memory)
            context, result = Context(engine, operators, seconds=3600), ItemResult(arm, method, "pt", "planted")
            with contextlib.suppress(SpentError):
                search = Search(context, pair, result)
                search.run(Campaign(search, method, seed=seed, investigate=False, **more))

        for arm in {arm.split(":")[0]: arm for arm, _ in wanted}.values():
            campaign(arm, 1 << 30, rounds=WARM_UP_ROUNDS)
        for arm, seed in wanted:
            campaign(arm, seed, watch=(watch := Watch(seconds)))
            record = {"arm": arm, "seed": seed, "seconds": seconds, "models": watch.models, "valid": watch.valid}
            yield record | {"variety": len(watch.combinations), "found": found_by(watch, pool[pair.target], operators)}


def measure(arms, seeds, seconds, log):
    """The records by arm. Those that the log holds are not measured again."""
    records = list(map(json.loads, log.read_text().splitlines())) if log and log.exists() else []
    done = {(each["arm"], each["seed"]): each for each in records if each["seconds"] == seconds}
    for record in run([(arm, seed) for seed in range(seeds) for arm in arms if (arm, seed) not in done], seconds):
        done[record["arm"], record["seed"]] = record
        print(f"{record['arm']}, seed {record['seed']}: {len(record['found'])} faults", file=sys.stderr)
        if log:
            with log.open("a") as file:
                print(json.dumps(record), file=file)
    return {arm: [done[arm, seed] for seed in range(seeds)] for arm in arms}


def table(header, rows):
    for cells in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, cells)) + " |")
    print()


def report(results, seconds):
    rows = []
    for arm, runs in results.items():
        models, valid, variety, found = (
            [each[key] for each in runs] for key in ("models", "valid", "variety", "found")
        )
        times = [each.get(fault, seconds) for each in found for fault in planted.TRIGGERS]
        rows.append(
            [
                arm,
                f"{statistics.mean(models):,.0f}",
                f"{sum(valid) / sum(models):.1%}",
                f"{statistics.mean(map(len, found)):.1f} ({', '.join(str(len(each)) for each in found)})",
                len(set().union(*found)),
                f"{statistics.mean(times):.1f}",
                f"{statistics.mean(variety):,.0f} ({min(variety):,} to {max(variety):,})",
            ]
        )
    print(f"{len(planted.TRIGGERS)} faults, {seconds:g} CPU-seconds a campaign. A miss takes the whole budget.\n")
    table(["Method", "Models", "Valid", "Faults found (each seed)", "By any seed", "CPU-s to find", "Variety"], rows)
    print("The seeds that found each fault, and their median CPU-seconds.\n")
    rows = []
    for fault in planted.TRIGGERS:
        times = ([each["found"][fault] for each in runs if fault in each["found"]] for runs in results.values())
        rows.append([fault, *(f"{len(each)} ({statistics.median(each):.1f})" if each else 0 for each in times)])
    table(["Fault", *results], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("arms", nargs="*", default=ARMS, metavar="METHOD:POLICY")
    parser.add_argument("--seconds", type=float, default=14, help="of CPU time, for each campaign")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--log", type=Path, help="keeps each campaign's result, so that a stopped run goes on")
    args = parser.parse_args()
    report(measure(args.arms, args.seeds, args.seconds, args.log), args.seconds)
