"""What a shrunk call still needs in order to fail, in words: "only when weight is transposed"."""

from __future__ import annotations

from pytest_craft.engine.calls import reductions
from pytest_craft.engine.suspect import Evidence
from pytest_craft.engine.trial import Result, Trial
from pytest_craft.errors import MappingError
from pytest_craft.program import views
from pytest_craft.program.case import Case


def conditions(trial: Trial, evidence: Evidence[Result]) -> list[str]:
    """Each is said only if the call, tried without it, does not fail in that way."""
    case, fault = evidence.case, evidence.fault
    if fault.side.recording or fault.side.compiles or fault.verdict in ("flaky", "timeout") or not trial.separable:
        return []

    def passes(other: Case | None) -> bool:
        try:
            results = trial.run([other], only=fault.side) if other else []
        except MappingError:
            return False
        return any(each.compared and not any(map(fault.is_like, each.faults)) for each in results)

    found = []
    for name, tensor in case.tensors.items():
        if tensor.view and passes(reductions.contiguous(case, name)):
            found.append(f"when {name} is {views.describe(tensor.view)}")
    if case.usage.conditions() and passes(reductions.plainly_used(trial.op, case)):
        found += case.usage.conditions()
    for axis in reductions.long_axes(trial.op, case):
        if passes(reductions.shortened(trial.op, case, axis, axis.length - 1)):
            found.append(f"past {axis.length - 1:,} along {axis.name}")
    return [f"only {each}" for each in found]
