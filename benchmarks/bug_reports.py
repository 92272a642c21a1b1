"""Whether drafted reports show their fault.

    python benchmarks/bug_reports.py [--seed N] [--count 20]
    python benchmarks/bug_reports.py --survey [--target pt] [--count N] [--corner-cases] [--save DIR]

The first draws firm known findings at random, and drafts each with `pytest-craft bug`. It then cuts the script out of
the Markdown and runs it in a new interpreter, with none of the plugin's variables. A report counts if the script has at
most 20 lines and ends as the report says. A refusal counts as a miss.

`--survey` tries every firm finding, or `--count` of each target at random, to see how many can be drafted. To save
imports, it forks each script's process.
"""

from __future__ import annotations

import argparse
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path

from pytest_craft.catalog.loader import load_catalog
from pytest_craft.engine.context import Engine
from pytest_craft.engine.known import Known, load_known
from pytest_craft.report.bugs import draft, sighting
from pytest_craft.report.bugs.reproduction import reproduce
from pytest_craft.report.defects import entry_id
from pytest_craft.report.ranking import is_firm
from pytest_craft.runner.client import Ending, Runner
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import parse_target


def as_pasted(report: str, folder: Path) -> str:
    """Empty if the report's script ends as the report says."""
    (script,) = re.findall(r"(?s)```python\n(.*?)```", report)
    (promised,) = re.findall(r"and ended with `(.*?)(?: \.\.\.)?`", report)
    if script.count("\n") > 20:
        return "the script is too long"
    (folder / "pasted.py").write_text(script, "utf-8")
    env = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}
    ran = subprocess.run([sys.executable, "pasted.py"], cwd=folder, env=env, capture_output=True, errors="replace")
    if ran.returncode < 0:
        ended = signal.Signals(-ran.returncode).name
    else:
        ended = " ".join(ran.stderr.replace("`", "'").split())
    if "may differ from run to run" in report:
        promised = re.split(r"(?<=Error):|(?<=^SIG)", promised)[0]
    if ran.returncode and promised.replace("\\|", "|") in ended:
        return ""
    return f"it promised {promised!r}, and ended with {ended[-200:]!r}"


def sample(entries: list[Known], seed: int, count: int) -> None:
    shown = 0
    for label in random.Random(seed).sample(sorted(map(entry_id, entries)), count):
        with tempfile.TemporaryDirectory() as folder:
            command = [str(Path(sys.executable).with_name("pytest-craft")), "bug", label]
            drafted = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            problem = drafted.stderr.strip() if drafted.returncode else as_pasted(drafted.stdout, Path(folder))
        shown += not problem
        print(f"{label}: {problem or 'shows its fault'}", flush=True)
    print(f"{shown} of {count} were drafted, ran as pasted and showed their fault (seed {seed})")


def forked(runner: Runner, script: str) -> Ending:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "reproduction.py")
        path.write_text(script, "utf-8")
        return runner.run_script(path)


def survey(entries: list[Known], save: Path | None, seed: int = 0, count: int | None = None) -> None:
    operators = load_catalog().operators
    by_target = defaultdict(list)
    for entry in entries:
        by_target[entry.target].append(entry)
    drafted: Counter[str] = Counter()
    for name, own in by_target.items():
        if count and count < len(own):
            own[:] = random.Random(seed).sample(own, count)
        side = parse_target(name)
        with Pool() as pool:
            runner = pool[side]
            assert isinstance(runner, Runner)
            for entry in own:
                try:
                    seen = sighting.of_entry(entry, side, operators, Engine(pool))
                    reproduction = reproduce(seen, partial(forked, runner))
                except sighting.RefusalError as refusal:
                    print(f"{entry_id(entry)}: {str(refusal)[:300]}", flush=True)
                    continue
                drafted[name] += 1
                if save:
                    text = draft.markdown(seen, reproduction, entry.reason, entry.url)
                    (save / f"{entry_id(entry)}.md").write_text(text, "utf-8")
        print(f"{name}: {drafted[name]} of {len(own)}", flush=True)
    print(f"{drafted.total()} of {sum(map(len, by_target.values()))} can be drafted")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int)
    parser.add_argument("--survey", action="store_true")
    parser.add_argument("--target", action="append", help="only this target's findings. Repeatable")
    parser.add_argument("--corner-cases", action="store_true", help="in place of the firm findings")
    parser.add_argument("--save", type=Path, metavar="DIR", help="for the survey's reports")
    args = parser.parse_args()
    entries = []
    for entry in load_known(["builtin"]):
        if is_firm(entry) != args.corner_cases and entry.target in (args.target or [entry.target]):
            entries.append(entry)
    if args.survey:
        survey(entries, args.save, args.seed, args.count)
    else:
        sample(entries, args.seed, args.count or 20)


if __name__ == "__main__":
    main()
