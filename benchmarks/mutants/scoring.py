"""Runs the witnesses and the product, and says what became of each mutant."""

from __future__ import annotations

import os
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from pytest_craft.catalog.loader import load_catalog
from pytest_craft.catalog.schema import Operator

from .install import LOG, NAMES
from .mutant import PACKAGES, Mutant

ROOT = Path(__file__).resolve().parents[2]
HOOK = Path(__file__).resolve().parent / "hook"


@dataclass(frozen=True)
class Score:
    state: str
    remark: str = ""


@cache
def operators() -> dict[str, Operator]:
    return load_catalog().operators


def binding_of(operator: str, framework: str) -> str:
    """Its text, which is empty if there is none."""
    if operator not in operators() or framework not in operators()[operator].bindings:
        return ""
    return operators()[operator].bindings[framework].call.text


def pair_of(mutant: Mutant) -> tuple[str, str]:
    if mutant.framework != "pt":
        return "pt", mutant.framework
    return "pt", next(each for each in ("tf", "pd", "ms") if binding_of(mutant.operator, each))


def item_of(mutant: Mutant) -> str:
    """As pytest names it, without its family."""
    return f"{mutant.operator}[{'-'.join(pair_of(mutant))}]"


def reaches(mutant: Mutant, other: Mutant) -> bool:
    """Whether a mutant would act in the item of another."""
    return mutant.framework in pair_of(other) and mutant.is_called_by(binding_of(other.operator, mutant.framework))


def rounds(mutants: Sequence[Mutant]) -> list[list[Mutant]]:
    """Groups that can share a run."""
    groups: list[list[Mutant]] = []
    for mutant in mutants:
        for group in groups:
            if not any(_clash(mutant, other) for other in group):
                group.append(mutant)
                break
        else:
            groups.append([mutant])
    return groups


def _clash(first: Mutant, second: Mutant) -> bool:
    # Items of one operator share their results and their saved failures.
    return first.operator == second.operator or reaches(first, second) or reaches(second, first)


def witnessed(mutants: Sequence[Mutant]) -> dict[str, Score]:
    """Whether each is `valid` or `invalid`."""
    said = {}
    for framework in PACKAGES:
        names = [each.name for each in mutants if each.framework == framework]
        if not names:
            continue
        command = [sys.executable, "-m", f"{__package__}.witness", *names]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        said |= dict.fromkeys(names, f"did not finish: {done.stderr.strip()[-200:]!r}")
        for line in done.stdout.splitlines():
            name, _, verdict = line.partition(" ")
            said[name] = verdict
    scores = {}
    for mutant in mutants:
        if not mutant.is_called_by(binding_of(mutant.operator, mutant.framework)):
            scores[mutant.name] = Score("invalid", f"the binding does not call {mutant.api}")
        elif said[mutant.name] != "ok":
            scores[mutant.name] = Score("invalid", f"its witness {said[mutant.name]}")
        else:
            scores[mutant.name] = Score("valid")
    return scores


def run_items(mutants: Sequence[Mutant], folder: Path, options: Sequence[str], plant: bool) -> dict[str, str]:
    """The first line of the failure of each item that fails. The folder is new, so no saved failure is replayed."""
    folder.mkdir()
    (folder / "pytest.ini").write_text("[pytest]\n")
    (folder / "events").touch()
    env = {name: value for name, value in os.environ.items() if name != "PYTEST_ADDOPTS"}
    env["PYTHONPATH"] = str(ROOT)
    if plant:
        env["PYTHONPATH"] += os.pathsep + str(HOOK)
        env |= {NAMES: ",".join(each.name for each in mutants), LOG: str(folder / "events")}
    ids = sorted({f"craft::{operators()[each.operator].family}::{item_of(each)}" for each in mutants})
    print(f"{folder.name}: {len(ids)} items", file=sys.stderr, flush=True)
    command = [sys.executable, "-m", "pytest", "-v", "--junitxml=junit.xml", *options, *ids]
    with open(folder / "output.txt", "w") as output:
        status = subprocess.run(command, cwd=folder, env=env, stdout=output, stderr=output).returncode
    if status not in (0, 1) or not (folder / "junit.xml").exists():
        sys.exit(f"pytest ended with status {status}:\n{(folder / 'output.txt').read_text()[-2000:]}")
    failures = {}
    for case in ElementTree.parse(folder / "junit.xml").iter("testcase"):
        for failure in [*case.findall("failure"), *case.findall("error")]:
            lines = (failure.text or "").splitlines()
            failures[case.get("name")] = next((each for each in lines if each and "craft::" not in each), "failed")
    return failures


def score(mutants: Sequence[Mutant], folder: Path, options: Sequence[str]) -> dict[str, Score]:
    failures: dict[str, str] = {}
    events: Counter[tuple[str, ...]] = Counter()
    for number, group in enumerate(rounds(mutants), 1):
        run = folder / f"planted-{number}"
        failed = run_items(group, run, options, plant=True)
        failures |= {each.name: failed[item_of(each)] for each in group if item_of(each) in failed}
        events.update(tuple(line.split()[:2]) for line in (run / "events").read_text().splitlines())
    failing = [each for each in mutants if each.name in failures]
    baseline = {}
    if failing:
        baseline = run_items(failing, folder / "baseline", options, plant=False)

    scores = {}
    for mutant in mutants:
        name = mutant.name
        counts = f"changed {events[name, 'changed']} of {events[name, 'called']} calls"
        if events[name, "skipped"]:
            counts += f", skipped {events[name, 'skipped']}"
        if name not in failures:
            scores[name] = Score("survived", counts)
        elif item_of(mutant) in baseline:
            scores[name] = Score("invalid", f"{counts}; its item fails with nothing planted")
        elif not events[name, "changed"]:
            scores[name] = Score("invalid", f"{counts}, yet its item fails: {failures[name]:.80}")
        else:
            scores[name] = Score("killed", f"{counts}; {failures[name]:.80}")
    return scores
