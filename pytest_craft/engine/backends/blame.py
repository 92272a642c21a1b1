"""For a finding on a backend: whether its framework is wrong too, and in which of its kernels it goes wrong."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from pytest_craft.engine.backends.plain import (
    baseline,
    is_same_place,
    plain_faults,
    plain_program_faults,
    shared_positions,
)
from pytest_craft.engine.finding import Finding
from pytest_craft.engine.harness import Harness
from pytest_craft.engine.trial import Memo, Trial
from pytest_craft.oracle.verdict import DEATHS, LISTED, Fault
from pytest_craft.program.case import Case
from pytest_craft.runner.outcome import Outcome, make_job
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Target

#: Each value of such a finding's `origin`, and how a failure says it.
ORIGINS = {
    "backend": "At fault: {side}. Plain {package} is right here.",
    "framework": "Plain {package} is wrong in the same way.",
    "both": "At fault: {side}. Plain {package} is wrong here too, but in another way.",
    "mode": "At fault: {package}. It is wrong in the same way under a mode that changes nothing, and not without one.",
    "unknown": "Plain {package} gives nothing to compare with here.",
}
#: No operator has this name, so a mode that is confined to it gets none.
_NO_OPERATOR = "-"
#: Each costs one more run of the call.
_MAX_OPERATORS = 60


def blame_call(finding: Finding, trial: Trial, case: Case, fault: Fault) -> None:
    if not finding.backend:
        return
    finding.origin = _origin(trial.pool, fault, partial(plain_faults, trial, case, fault))
    side = fault.side
    if side.hooks.setup and not side.compiles and finding.origin not in ("framework", "mode"):
        _find_kernels(finding, trial, case, fault)
    _note_in_script(finding)


def blame_program(finding: Finding, harness: Harness, case: Case, fault: Fault) -> None:
    if finding.backend:
        finding.origin = _origin(harness.engine.pool, fault, partial(plain_program_faults, harness, case, fault.side))
        _note_in_script(finding)


def sentences(finding: Finding) -> list[str]:
    if not (finding.backend and finding.origin in ORIGINS):
        return []
    lines = [ORIGINS[finding.origin].format(side=finding.side, package=finding.package)]
    if finding.kernels:
        lines.append(f"It goes wrong in {' and in '.join(finding.kernels)}.")
    elif finding.reached:
        lines.append(f"The call reaches {', '.join(finding.reached)}.")
    return lines


def _note_in_script(finding: Finding) -> None:
    text = "".join(filter(str.isprintable, " ".join(sentences(finding))))
    finding.script = finding.script.replace("# This script exits", f"# {text}\n# This script exits", 1)


def _origin(pool: Pool, fault: Fault, faults_on: Callable[[Target], Sequence[Fault] | None]) -> str:
    origin, idle = _compared(fault, faults_on(fault.side.plain)), baseline(pool, fault.side)
    if origin != "framework" and idle != fault.side.plain and _compared(fault, faults_on(idle)) == "framework":
        return "mode"
    return origin


def _compared(fault: Fault, plain: Sequence[Fault] | None) -> str:
    if plain is None:
        return "unknown"
    origin = "backend"
    for other in plain:
        if _is_same_way(fault, other):
            return "framework"
        if other.counted_as not in ("value", fault.counted_as) or other.verdict == "imprecise":
            continue
        if other.verdict not in LISTED:
            origin = "both"
        elif origin == "backend":
            origin = "unknown"
    return origin


def _is_same_way(fault: Fault, other: Fault) -> bool:
    if not is_same_place(fault, other):
        return False
    if fault.positions.size and fault.observed is not None and fault.expected is not None:
        return shared_positions(fault, other, by_value=True).size == fault.positions.size
    return fault.kind[3:] == other.kind[3:] and (fault.verdict in ("error", *DEATHS) or fault.detail == other.detail)


def _find_kernels(finding: Finding, trial: Trial, case: Case, fault: Fault) -> None:
    """An operator is at fault if the fault shows when the backend's modes get no other. Other kernels always run."""
    if fault.verdict in ("timeout", "flaky"):
        return
    outcome, shows = _confined(trial, case, fault, _NO_OPERATOR)
    if shows and len(outcome.kernels) == 1:
        finding.kernels = list(outcome.kernels)
    elif not shows:
        for operator in outcome.operators[:_MAX_OPERATORS]:
            if _confined(trial, case, fault, operator)[1]:
                finding.kernels.append(operator)
    finding.reached = [*outcome.operators, *outcome.kernels][:_MAX_OPERATORS]


def _confined(trial: Trial, case: Case, fault: Fault, operator: str) -> tuple[Outcome, bool]:
    """The outcome, and whether it shows the fault."""
    side = fault.side
    (outcome,) = trial.pool[side].run([make_job(case, trial.op, side)._replace(only_operator=operator)])
    if outcome.problem:
        return outcome, False
    memo: Memo = {(side, case.digest): (outcome, None)}
    for result in trial.run([case], only=side if trial.separable else None, memo=memo):
        for other in result.faults:
            overlaps = not fault.positions.size or np.isin(fault.positions, other.positions).any()
            if other.side == side and is_same_place(fault, other) and overlaps:
                return outcome, True
    return outcome, False
