"""`pytest-craft doctor`: what is installed, whether it runs, and what is known to clash."""

from __future__ import annotations

import argparse
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from packaging.version import Version

from pytest_craft.engine.options import load_options
from pytest_craft.errors import CraftError
from pytest_craft.frameworks import frameworks
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Target, is_installed, require_installed

_TRIAL = {"source": "def call(x):\n    return x + x\n", "imports": [], "wrt": [], "seeded": 0}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exits with 1 if an installed framework or a named target does not work, or if none is installed."


def clashes(framework: str, facts: Mapping[str, Any]) -> Iterator[str]:
    numpy, version = Version(facts["numpy"]), Version(facts["version"])
    if framework == "ms" and numpy.major >= 2:
        yield 'MindSpore is built against NumPy 1: under NumPy 2 some operators raise SystemError. Install "numpy<2"'
    if framework == "tf" and version.release >= (2, 22) and numpy.major < 2:
        yield "TensorFlow 2.22 needs NumPy 2. To compare it with MindSpore, give it an interpreter as a named target"


def _examine(pool: Pool, target: Target) -> tuple[list[str], bool]:
    try:
        require_installed(target)
        facts = pool[target].facts
        (outcome,) = pool[target].run([_TRIAL | {"tensors": [Tensor("float32", np.ones(2, "float32"))]}])
    except CraftError as error:
        return [f"does not work: {error}"], False
    devices = "cpu" + (f", {facts['gpus']} cuda" if facts.get("gpus") else "")
    lines = [
        f"{target.spec.module} {facts['version']}; Python {facts['python']}, NumPy {facts['numpy']}; devices: {devices}"
    ]
    problems = [f"clash: {each}" for each in clashes(target.framework, facts)]
    problems += [f"x + x failed: {outcome.error}"] if outcome.error else []
    if target.framework == "pt" and not any(map(shutil.which, ("g++", "clang++", "c++"))):
        lines.append("pt@compile needs a C++ compiler, and none is on PATH")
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
