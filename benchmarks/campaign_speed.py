"""The nodes that a `guided` campaign on `pt:pt@compile` checks a CPU-second, beside an earlier version of this project.

    git worktree add ../earlier cf3ced3
    python benchmarks/campaign_speed.py ../earlier [--budget 120] [--policy fused]

Both run side by side, each with an empty Inductor cache, and are charged the CPU time of all their processes. The clock
starts when the first batch has been judged, so imports and the compiler's cold start are left out. Nothing is shrunk.
"""

import argparse
import importlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from compile_speed import cpu_seconds, import_from

#: Where the earlier version and this one keep their campaigns.
MODULES = ("pytest_craft.models.fuzz.campaign", "pytest_craft.sources.fuzz.campaign")


def measure(root: Path, budget: float, options: list[str]) -> None:
    import_from(root)
    (module,) = (name for name in MODULES if (root / f"{name.replace('.', '/')}.py").exists())
    campaign = importlib.import_module(module).Campaign
    initialise = campaign.__init__
    #: For each model, the CPU time when its batch had been judged, and its nodes.
    models = []

    def watched(self, *args, **settings):
        def watch(number, checked, findings):
            time = models[-1][0] if (number - 1) % self.batch else cpu_seconds()
            models.append((time, len(checked.case.program.nodes) * checked.compared))

        initialise(self, *args, **settings | {"watch": watch, "investigate": False})

    campaign.__init__ = watched
    given = ["--craft-pair=pt:pt@compile", "--craft-fuzz=guided", f"--craft-budget={budget:g}s", "--craft-seed=0"]
    pytest.main(["-q", "-p", "no:cacheprovider", *given, *options])
    started, seconds = models[0][0], models[-1][0] - models[0][0]
    counted = [nodes for time, nodes in models if time > started]
    figures = f"{len(counted)} models, {sum(counted)} nodes, {seconds:.1f} CPU-seconds"
    print(f"{root} {' '.join(options)}: {figures}, {sum(counted) / (seconds or 1):.2f} nodes a CPU-second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("earlier", type=Path)
    parser.add_argument("--budget", type=float, default=120, help="seconds on the clock, for each campaign")
    parser.add_argument("--policy", action="append", help="of this version; repeatable. They then share the budget")
    parser.add_argument("--measure", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.measure:
        measure(args.earlier, args.budget, [f"--craft-policy={each}" for each in args.policy or ()])
        return
    with tempfile.TemporaryDirectory() as scratch:

        def start(root: Path, budget: float, policy: str) -> subprocess.Popen:
            folder = tempfile.mkdtemp(dir=scratch)
            command = [sys.executable, Path(__file__).resolve(), root.resolve(), "--measure", f"--budget={budget}"]
            env = os.environ | {"TORCHINDUCTOR_CACHE_DIR": f"{folder}/inductor"}
            return subprocess.Popen([*command, f"--policy={policy}"], cwd=folder, env=env)

        policies = args.policy or ["novel"]
        with start(args.earlier, args.budget, "fused"):
            for policy in policies:
                start(Path(__file__).parents[1], args.budget / len(policies), policy).wait()


if __name__ == "__main__":
    main()
