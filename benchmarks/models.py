"""Check pretrained models against each other framework, as a porter would, and measure time and memory.

    python benchmarks/models.py [--models resnet50,bert,vit,gpt2] [--targets tf,pd,ms]

Each check is a pytest run of its own, tracing included. Memory is the peak of the resident sets of all its processes.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

ZOO = "pytest_craft.tracing.capture.zoo"


def resident(process: psutil.Process) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):
        for each in (process, *process.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += each.memory_info().rss
    return total


def check(model: str, target: str, folder: Path) -> str:
    options = [f"--craft-pair=pt:{target}", f"--craft-model={ZOO}:{model}", f"--craft-report={folder}"]
    start, peak = time.monotonic(), 0
    with open(folder / "log", "w") as log:
        process = psutil.Popen(
            [sys.executable, "-m", "pytest", *options], cwd=folder, stdout=log, stderr=subprocess.STDOUT
        )
        while process.poll() is None:
            peak = max(peak, resident(process))
            time.sleep(0.1)
    seconds, report = time.monotonic() - start, json.loads((folder / "report.json").read_text())
    (item,) = report["items"]
    if item["outcome"] != "passed":
        print((folder / "log").read_text(), file=sys.stderr)
    figures = item["details"].get("model")
    if not figures:
        return f"| {model} | {target} | {item['outcome']} |"
    coverage = 1 - len(figures["bridged"]) / figures["calls"]
    cells = [model, target, item["outcome"], f"{coverage:.1%}", f"{figures['compared']} of {figures['nodes']}"]
    cells += [figures["gradients_compared"], f"{seconds:.0f}", f"{report['cpu_seconds']:.0f}", f"{peak / 1e9:.1f}"]
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", default="resnet50,bert,vit,gpt2")
    parser.add_argument("--targets", default="tf,pd,ms")
    args = parser.parse_args()
    print("| Model | Target | Outcome | Calls in the catalogue | Nodes compared | Gradients | Seconds | CPU-s | GB |")
    print("|---" * 9 + "|")
    for model in args.models.split(","):
        for target in args.targets.split(","):
            with tempfile.TemporaryDirectory() as folder:
                print(check(model, target, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
