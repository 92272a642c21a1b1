"""Throughput with two xdist workers beside one, on the same items. It needs an otherwise idle machine.

One worker is already three processes, since its runners work while it judges. So the ratio cannot pass the number of
cores divided by the cores that one worker keeps busy, and that bound is printed beside it.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from pytest_craft.report.folder import read_report

FAMILIES = "activation::*,logic::*,shape::*,scan::*"


@dataclass(frozen=True)
class Measured:
    seconds: float
    cpu_seconds: float
    #: Cases compared, by item.
    work: dict[str, int]

    @property
    def rate(self) -> float:
        return sum(self.work.values()) / self.seconds


def measure(workers: int, options: list[str]) -> Measured:
    """From the command's start to its end, imports included. Each run has an empty cache."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "pytest", "-q", "-n", str(workers), "--craft-report=out", *options]
        start = time.monotonic()
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        seconds = time.monotonic() - start
        if run.returncode > 1:
            sys.exit(run.stdout + run.stderr)
        report = read_report(Path(folder, "out"))
    return Measured(seconds, report.cpu_seconds, {each.id: each.compared for each in report.items})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pair", default="pt:pd,pd:pt")
    parser.add_argument("--op", default=FAMILIES, help="as for --craft-op")
    parser.add_argument("--examples", default="400", help="as for --craft-examples")
    parser.add_argument("--workers", type=int, default=2)
    args = parser.parse_args()
    options = [f"--craft-{name}={getattr(args, name)}" for name in ("pair", "op", "examples")]
    cores, load = len(os.sched_getaffinity(0)), os.getloadavg()[0]
    measure(1, [f"--craft-pair={args.pair}", "--craft-op=abs"])  # Brings the frameworks into the page cache.
    one, many = measure(1, options), measure(args.workers, options)
    print(f"{cores} cores, load {load:.1f} before; {len(one.work)} items, {sum(one.work.values()):,} cases compared")
    print("| Workers | Seconds | CPU-seconds | Cores busy | Cases a second |\n|---|---|---|---|---|")
    for workers, each in ((1, one), (args.workers, many)):
        busy = each.cpu_seconds / each.seconds
        print(f"| {workers} | {each.seconds:.1f} | {each.cpu_seconds:.1f} | {busy:.2f} | {each.rate:,.0f} |")
    bound = min(args.workers, cores * one.seconds / one.cpu_seconds)
    print(f"ratio {many.rate / one.rate:.2f}; these cores allow at most {bound:.2f}")
    if one.work != many.work:
        differing = sum(one.work.get(name) != count for name, count in many.work.items())
        print(f"{differing} items compared another number of cases in the second run")


if __name__ == "__main__":
    main()
