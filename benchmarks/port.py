"""Traces pretrained models, ports each to TensorFlow, Paddle and MindSpore, and runs the scripts by themselves.

The weights are downloaded from Hugging Face on the first run. Times are the CPU seconds of every process.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from pytest_craft.catalog.loader import load_catalog
from pytest_craft.runner.pool import Pool, cpu_seconds
from pytest_craft.runner.process import target_env
from pytest_craft.runner.target import parse_target
from pytest_craft.tracing.port import Port
from pytest_craft.tracing.tracer import trace_model

MODELS = ("resnet50", "bert", "vit", "gpt2")
TARGETS = ("tf", "pd", "ms")


def run_script(port: Port) -> tuple[bool, str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.npz").write_bytes(port.weights())
        Path(folder, "model.py").write_text(port.script("model.npz"))
        env = os.environ | target_env(port.target)
        run = subprocess.run([sys.executable, "model.py"], cwd=folder, env=env, capture_output=True, text=True)
    gaps = [float(each) for each in re.findall(r"relative difference (\S+),", run.stdout)]
    if not gaps:
        return False, f"failed: {run.stderr.strip().splitlines()[-1]}"
    bridged = f", {len(port.bridged)} bridged" * bool(port.bridged)
    return run.returncode == 0, f"{max(gaps):.1e}{' DIFFERS' * bool(run.returncode)}{bridged}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=MODELS, help=f"default: {' '.join(MODELS)}")
    operators, all_match = load_catalog().operators, True
    print("| Model | Calls | In the catalogue | Nodes | Tracing, CPU-s |", " | ".join(TARGETS), "|")
    print("|---" * (5 + len(TARGETS)) + "|")
    for name in parser.parse_args().models:
        start = cpu_seconds()
        with Pool() as pool:
            trace = trace_model(pool, parse_target("pt"), f"pytest_craft.tracing.capture.zoo:{name}", operators)
        cells = [name, trace.calls, f"{trace.coverage:.1%}", len(trace.nodes), f"{cpu_seconds() - start:.0f}"]
        for target in TARGETS:
            matches, text = run_script(Port(trace, operators, parse_target(target)))
            all_match &= matches
            cells.append(text)
        print("|", " | ".join(map(str, cells)), "|", flush=True)
    return int(not all_match)


if __name__ == "__main__":
    sys.exit(main())
