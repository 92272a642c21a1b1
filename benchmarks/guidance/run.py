"""Inductor's covered lines and planted faults against CPU time, for a campaign's policies and for NNSmith.

python benchmarks/guidance/run.py FOLDER [guided:novel guided:random nnsmith ...] [--seeds 0 1 2 3 4] [--seconds 135]
python benchmarks/guidance/run.py FOLDER --verify 20

FOLDER keeps the probed PyTorch and each run's record, so that a stopped measurement goes on, and several processes can
share one. The clock is the CPU time of all processes. It starts after a trivial compilation, forward and backward,
whose lines are not counted. No kernel is cached. Nothing is shrunk. A model counts when its batch has been judged.
"""

import argparse
import contextlib
import importlib.util
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import probed_torch
from filelock import FileLock

from pytest_craft.catalog.loader import load_catalog
from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.harness import Harness
from pytest_craft.engine.known import load_known
from pytest_craft.engine.options import Options
from pytest_craft.engine.programs.execute import program_job
from pytest_craft.engine.search import Batch, Search
from pytest_craft.program import codec, dtypes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.runner.pool import Pool, cpu_seconds
from pytest_craft.runner.target import parse_pairs
from pytest_craft.sources.fuzz.campaign import Campaign

sys.path.append(str(Path(__file__).parents[1]))
from nnsmith_speed import installed
from planted import table

(PAIR,) = parse_pairs(["pt:pt@compile"])
#: The columns of a record's points.
SECONDS, NODES, LINES, FAULTS = range(4)


class SpentError(Exception):
    pass


class Recorder:
    """One run, from now on."""

    def __init__(self, coverage, arm, seed, seconds):
        coverage.take_triggers()
        self.coverage, self.first_lines, self.started = coverage, coverage.lines, cpu_seconds()
        self.nodes, self.budget = 0, seconds
        self.record = {"arm": arm, "seed": seed, "seconds": seconds, "points": [], "found": {}, "failing": []}
        self.record["warm_up_lines"] = self.first_lines

    def add(self, nodes, triggered):
        """`triggered` has the faults of the latest models, each with the model. Raises SpentError at the end."""
        spent, points, found = cpu_seconds() - self.started, self.record["points"], self.record["found"]
        if spent > self.budget and points:
            raise SpentError
        self.nodes += nodes
        for fault, case in triggered:
            found.setdefault(fault, {"seconds": round(spent, 1), "case": case})
        points.append([round(spent, 1), self.nodes, self.coverage.lines - self.first_lines, len(found)])
        if spent + spent / len(points) / 2 > self.budget:  # The next would most likely end too late.
            raise SpentError


class Recorded(Campaign):
    recorder: Recorder

    def learn(self, results):
        super().learn(results)
        cases = {program_job(e.case, self.context.operators, PAIR.target).steps[0].source: e.case for e in results}
        triggered = []
        for fault, source in self.recorder.coverage.take_triggers():
            if source in cases:
                triggered.append((fault, codec.encode_case(cases[source])))
        self.recorder.record["failing"] += [codec.encode_case(each.case) for each in results if each.faults]
        self.recorder.add(sum(len(each.case.program.nodes) for each in results if each.compared), triggered)


class Bench:
    def __init__(self, folder, scratch, pool):
        self.folder, self.pool = folder, pool
        self.coverage = probed_torch.Coverage(folder / "probed", scratch)
        self.cache = scratch / "cache"
        os.environ.update(self.coverage.env, TORCHINDUCTOR_CACHE_DIR=str(self.cache))
        self.operators, self.known = load_catalog().operators, load_known(["builtin"])
        self._warm = None

    def _search(self, policy):
        engine = Engine(self.pool, Options(policy=policy), self.known)
        return Search(Context(engine, self.operators, seconds=86400), PAIR, ItemResult("", "", "pt", "pt@compile"))

    def _warm_up(self):
        """NNSmith's compiles the same. Making a campaign has both sides import what they need."""
        examiner = Campaign(self._search("random"), "guided").examiner
        nodes = (
            Node("transpose", {"x": "x"}, {"axis0": 0, "axis1": 1}, "v0"),
            Node("matmul", {"a": "x", "b": "v0"}, {}, "v1"),
            Node("softmax", {"x": "v1"}, {"axis": 1}, "v2"),
        )
        tensors = {"x": dtypes.make(np.ones((3, 19)), "float32")}
        for checked in examiner.examine(Batch([Case(Program(nodes), tensors, wrt) for wrt in ((), ("x",))])):
            assert checked.compared
        self._warm = np.array(self.coverage.hits), set(self.cache.iterdir()) - {self.cache / "pytest-craft"}

    def campaign(self, arm, seed, seconds):
        method, policy = arm.split(":")
        if self._warm is None:
            self._warm_up()
        self.pool[PAIR.target].replace()
        self.coverage.hits[:], kept = self._warm
        for entry in set(self.cache.iterdir()) - kept:
            shutil.rmtree(entry)
        recorder, search = Recorder(self.coverage, arm, seed, seconds), self._search(policy)
        campaign = Recorded(search, method, seed=seed, investigate=False)
        campaign.recorder = recorder
        with contextlib.suppress(SpentError):
            search.run(campaign)
        return recorder.record

    def nnsmith(self, arm, seed, seconds):
        command = [installed(self.folder / "nnsmith"), Path(__file__).with_name("nnsmith_worker.py"), str(seed)]
        env = os.environ | {"XDG_CACHE_HOME": str(self.folder / "nnsmith" / "cache"), "OMP_NUM_THREADS": "1"}
        env |= {"TORCHINDUCTOR_COMPILE_THREADS": "1"}
        self.coverage.hits[:] = 0
        with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as worker:
            counts = (int(line[1:]) for line in worker.stdout if line.startswith("#"))
            next(counts)
            recorder = Recorder(self.coverage, arm, seed, seconds)
            print(file=worker.stdin, flush=True)
            with contextlib.suppress(SpentError):
                for nodes in counts:
                    recorder.add(nodes, [(fault, None) for fault, _ in self.coverage.take_triggers()])
            worker.kill()
        return recorder.record

    def verify(self, records, count):
        """Runs models again with the fault active that they triggered first. Each is of another fault."""
        met = {}
        for record in records:
            for fault, first in record["found"].items():
                if first["case"] and first["case"] not in record["failing"]:
                    met.setdefault(fault, []).append(first["case"])
        checker, draw = Harness(Engine(self.pool), self.operators, PAIR).checker, random.Random(0)
        for fault in draw.sample(sorted(met), min(count, len(met))):
            self.pool[PAIR.target].replace()
            self.pool[PAIR.target].request("craft_faults:activate", fault)
            (checked,) = checker.check([codec.decode_case(draw.choice(met[fault]))])
            seen = {f"{e.fault.verdict} of {e.fault.check}" for e in checked.faults if e.fault.side == PAIR.target}
            print(f"{fault}: {', '.join(sorted(seen)) or 'NOT REPORTED'}", flush=True)


def time_to(record, column, goal):
    for point in record["points"]:
        if point[column] >= goal:
            return point[SECONDS]
    return None


def at(record, column, seconds):
    return max((point[column] for point in record["points"] if point[SECONDS] <= seconds), default=0)


def report(records):
    by_run = {(each["arm"], each["seed"]): each for each in records}
    rows = []
    for (arm, seed), record in sorted(by_run.items()):
        end = record["points"][-1]
        row = [arm, seed, end[SECONDS], end[NODES]]
        baseline = by_run.get((f"{arm.partition(':')[0]}:random", seed))
        for column in (LINES, FAULTS):
            row += [f"{at(record, column, record['seconds'] / 2)}, {end[column]}", ""]
            if baseline and baseline is not record:
                goal = baseline["points"][-1]
                reached = time_to(record, column, goal[column])
                row[-1] = f"{reached / goal[SECONDS]:.2f}" if reached else "never"
        rows.append(row)
    share = "Time to reach random's end, as a share of random's"
    table(
        ["Arm", "Seed", "CPU-s", "Nodes", "Lines at half, at the end", share, "Faults at half, at the end", share], rows
    )
    rows = []
    for arm in sorted({each["arm"] for each in records}):
        runs = [each for each in records if each["arm"] == arm]
        row = [arm, len(runs), len({fault for each in runs for fault in each["found"]})]
        for column in (LINES, FAULTS):
            means = [statistics.mean(at(e, column, e["seconds"] * part / 4) for e in runs) for part in (1, 2, 3, 4)]
            row.append(", ".join(f"{mean:.1f}" for mean in means))
        rows.append(row)
    table(["Arm", "Seeds", "Faults of any seed", "Mean lines after each quarter", "Mean faults"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("arms", nargs="*", default=["guided:novel", "guided:random"], metavar="METHOD:POLICY")
    parser.add_argument("--seeds", type=int, nargs="*", default=range(5))
    parser.add_argument("--seconds", type=float, default=135, help="of CPU time, for each run")
    parser.add_argument("--verify", type=int, metavar="N", help="see whether N triggered faults are reported")
    args = parser.parse_args()
    folder = args.folder.absolute()
    folder.mkdir(exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "probed").exists():
            probed_torch.make(Path(importlib.util.find_spec("torch").origin).parent, folder / "probed")

    def records():
        return [json.loads(path.read_text()) for path in sorted(folder.glob("*.json"))]

    with tempfile.TemporaryDirectory() as scratch, Pool(Options().runner_options()) as pool:
        bench = Bench(folder, Path(scratch), pool)
        if args.verify:
            bench.verify(records(), args.verify)
            return
        for seed in args.seeds:
            for arm in args.arms:
                path = folder / f"{arm.replace(':', '-')}-{seed}.json"
                if not path.exists():
                    measure = bench.nnsmith if arm == "nnsmith" else bench.campaign
                    path.write_text(json.dumps(measure(arm, seed, args.seconds)))
    report(records())


if __name__ == "__main__":
    main()
