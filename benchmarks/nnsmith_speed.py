"""Models a CPU-second: a guided campaign on two frameworks against NNSmith generating and running eagerly on one.

The campaign's figure counts every process, with its probes, references, gradients and investigations. Neither counts
imports. NNSmith is installed from PyPI into an environment of its own, which borrows this one's PyTorch and NumPy.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sysconfig
import tempfile
import venv
from pathlib import Path
from statistics import mean
from typing import Any

from pytest_craft.catalog.loader import BUILTIN, load_catalog
from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.known import load_known
from pytest_craft.engine.options import Options
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.search import Search
from pytest_craft.runner.pool import Pool, cpu_seconds
from pytest_craft.runner.target import Pair, parse_pairs
from pytest_craft.sources.fuzz.campaign import Campaign

NNSMITH = "nnsmith==0.1.0"
#: NNSmith takes only a limit on a tensor's size. This one gives about the campaign's mean.
LARGEST = 4096


def guided(pair: Pair, nodes: int, rounds: int) -> dict[str, Any]:
    options, result = Options(nodes=nodes), ItemResult("benchmark", "guided", pair.source.name, pair.target.name)
    calls: list[int] = []
    sizes: list[int] = []

    def watch(_: int, checked: Checked, findings: object) -> None:
        calls.append(len(checked.case.program.nodes))
        sizes.extend(each.data.size for outputs in checked.runs[pair.source].outputs.values() for each in outputs)

    with Pool(options.runner_options()) as pool:
        context = Context(Engine(pool, options, load_known([BUILTIN])), load_catalog().operators)
        context.engine.facts(pair)
        started = cpu_seconds()
        search = Search(context, pair, result)
        search.run(Campaign(search, "guided", rounds=rounds, watch=watch))
        seconds = cpu_seconds() - started
    print(f"{pair.name}: {result.valid:,} of {result.cases:,} valid, {result.compared:,} compared")
    figures = {"models": result.compared, "seconds": seconds, "nodes": mean(calls), "elements": mean(sizes)}
    return {"name": f"guided, {pair.name}", **figures}


def installed(folder: Path) -> Path:
    """The interpreter of NNSmith's environment, which is made there if need be."""
    python = folder / "bin" / "python"
    if not (marker := folder / NNSMITH).exists():
        venv.create(folder, with_pip=True)
        packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        subprocess.run([python, "-m", "pip", "install", "--quiet", NNSMITH], check=True)
        marker.touch()
    return python


def nnsmith(folder: Path, nodes: int, count: int) -> list[dict[str, Any]]:
    command = [installed(folder), Path(__file__).with_name("nnsmith_worker.py"), *map(str, (nodes, count, LARGEST))]
    env = os.environ | {"XDG_CACHE_HOME": str(folder / "cache"), "OMP_NUM_THREADS": "1"}
    output = subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [json.loads(line) for line in output.splitlines() if line.startswith("{")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pair", action="append", help="default: pt:pd")
    parser.add_argument("--nodes", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=5000)
    parser.add_argument("--nnsmith-rounds", type=int, default=300)
    parser.add_argument("--environment", type=Path, help="a folder in which to keep NNSmith (default: a temporary one)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        theirs = nnsmith((args.environment or Path(scratch)).absolute(), args.nodes, args.nnsmith_rounds)
    ours = [guided(pair, args.nodes, args.rounds) for pair in parse_pairs(args.pair or ["pt:pd"])]
    best = max(row["models"] / row["seconds"] for row in theirs)
    print(f"{'':26}{'models':>8}{'nodes':>7}{'elements':>10}{'a CPU-second':>14}{'ratio':>7}")
    for row in theirs + ours:
        rate = row["models"] / row["seconds"]
        sizes = f"{row['models']:8}{row['nodes']:7.1f}{row['elements']:10.0f}"
        print(f"{row['name']:26}{sizes}{rate:14.1f}{rate / best:7.1f}")


if __name__ == "__main__":
    main()
