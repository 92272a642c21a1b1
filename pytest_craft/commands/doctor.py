"""`pytest-craft doctor`: what is installed, whether it runs, and what is known to clash."""

from __future__ import annotations

import argparse
import shutil
import sys
from pathlib import Path

import numpy as np

from pytest_craft.engine.options import load_options
from pytest_craft.errors import CraftError
from pytest_craft.frameworks import frameworks
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.job import Job, Step
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Target, is_installed, missing_extra, require_installed

_TRIAL = Job(
    steps=[Step("def call(x):\n    return x + x\n", ["x"], ["out"])],
    tensors={"x": Tensor("float32", np.ones(2, "float32"))},
    returned=["out"],
)
_CXX_COMPILERS = ("g++", "clang++", "c++")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exits with 1 if an installed framework or a named target does not work, or if none is installed."


def _examine(pool: Pool, target: Target) -> tuple[list[str], bool]:
    """The lines to print for a target, and whether it works."""
    try:
        require_installed(target)
        facts = pool[target].facts
        (outcome,) = pool[target].run([_TRIAL])
    except CraftError as error:
        return [f"does not work: {error}"], False
    framework = target.spec
    devices = "cpu"
    if facts.get("gpus"):
        devices += f", {facts['gpus']} cuda"
    versions = f"{framework.module} {facts['version']}; Python {facts['python']}, NumPy {facts['numpy']}"
    lines = [f"{versions}; devices: {devices}"]
    for name, variant in framework.variants.items():
        if variant.needs_cxx and not any(map(shutil.which, _CXX_COMPILERS)):
            lines.append(f"{framework.name}@{name} needs a C++ compiler, and none is on PATH")
        if target.python == sys.executable and missing_extra(variant):
            lines.append(f"{framework.name}@{name} {missing_extra(variant)}")
    problems = []
    if framework.clashes:
        problems += [f"clash: {each}" for each in framework.clashes(facts)]
    if outcome.error:
        problems.append(f"x + x failed: {outcome.error}")
    return lines + problems, not problems


def run(args: argparse.Namespace) -> int:
    options = load_options(Path.cwd())
    healthy = []
    for target in [*(Target(name, name) for name in frameworks()), *options.named_targets.values()]:
        if target.name in frameworks() and not is_installed(target.spec):
            lines = [f'{target.spec.module} is not installed. From a clone: pip install ".[{target.spec.extra}]"']
        else:
            with Pool(options.runner_options()) as pool:
                lines, works = _examine(pool, target)
            healthy.append(works)
        print(f"{target.name:<8} " + f"\n{'':<8} ".join(lines), flush=True)
    return 0 if healthy and all(healthy) else 1
