"""Who is at fault for a wrong export or compilation: found by running the same case at other stages of the way."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from pytest_craft.engine.finding import Finding
from pytest_craft.engine.trial import Memo, Trial
from pytest_craft.errors import CraftError
from pytest_craft.oracle import excuses
from pytest_craft.oracle.verdict import DEATHS, Fault
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array
from pytest_craft.runner.job import EAGER
from pytest_craft.runner.outcome import make_job

#: The faults of the exporting side when its case is run at a stage.
AtStage = Callable[[str], Sequence[Fault]]
Shown = Literal["right", "same", "other", "invalid", "raises", "nothing"]

#: Each value of a finding's `origin`, and how a failure says it.
ORIGINS = {
    "framework": "Not the export's fault: eager PyTorch is wrong in the same way.",
    "decomposition": "At fault: the exported graph. Eager PyTorch is right.",
    "exporter": "At fault: the exporter. ONNX's reference evaluator gives the same result for its graph.",
    "invalid graph": "At fault: the exporter. ONNX's checker rejects its graph.",
    "exporter optimisation": "At fault: the exporter's optimiser. With optimize=False the result is right.",
    "runtime optimisation": "At fault: ONNX Runtime's optimisations. With them off the result is right.",
    "runtime": "At fault: ONNX Runtime's kernels. ONNX's reference evaluator gets the right result from the graph.",
    "eager": "Not the compiler's fault: the eager call is wrong in the same way.",
    "dynamo": 'First wrong stage: Dynamo. It shows with backend="eager".',
    "autograd": 'First wrong stage: AOTAutograd. It shows with backend="aot_eager", and not with "eager".',
    "front": 'First wrong stage: the decompositions. It shows with backend="aot_eager_decomp_partition".',
    "inductor": "First wrong stage: Inductor.",
    "unknown": "Who is at fault could not be told:",
}
_NO_RESULT = ("error", "unsupported", "unjudged", "convention", *DEATHS)
_OF_THE_CHECKER = ("ValidationError", "InferenceError")


def add_origin(finding: Finding, fault: Fault, at_stage: AtStage) -> None:
    mode = fault.side.mode
    if not (mode.exports or mode.stages) or fault.side.recording or fault.verdict in ("flaky", "timeout"):
        return

    def shown(stage: str) -> Shown:
        with contextlib.suppress(CraftError):
            return _compared(fault, at_stage(stage))
        return "nothing"

    finding.origin, doubt = _origin(fault, shown) if mode.exports else _first_wrong_stage(mode.stages, shown)
    sentence = f"{ORIGINS[finding.origin]} {doubt}".strip()
    finding.detail = f"{sentence} {finding.detail}".strip()
    finding.script = finding.script.replace("# This script exits", f"# {sentence}\n# This script exits", 1)


def _first_wrong_stage(stages: Sequence[str], shown: Callable[[str], Shown]) -> tuple[str, str]:
    last = shown(stages[-1])
    if last == "right":
        return "inductor", 'With backend="aot_eager_decomp_partition" the result is right.'
    if last == "raises":
        return "inductor", 'With backend="aot_eager_decomp_partition" the call raises.'
    for stage in (EAGER, *stages[:-1]):
        if shown(stage) == "same":
            return stage, ""
    if last == "same":
        return stages[-1], ""
    if last == "other":
        return "unknown", "before Inductor the result is wrong too, but in another way."
    return "unknown", "the stages before Inductor give no result that can be judged."


def _origin(fault: Fault, shown: Callable[[str], Shown]) -> tuple[str, str]:
    """A key of `ORIGINS`, and for `unknown` the reason."""
    variant, eager = fault.side.mode_name, shown("eager")
    if eager == "same":
        return "framework", ""
    if variant == "export" and eager == "right":
        return "decomposition", ""
    if variant == "export":
        return "unknown", "eager PyTorch is not right here either."
    # The evaluator runs many a graph that the standard does not allow.
    if fault.verdict == "error" and shown("checker") == "invalid":
        return "invalid graph", ""
    if shown("unoptimised-runtime") == "right":
        return "runtime optimisation", ""
    evaluator = shown("evaluator")
    if evaluator == "right":
        return "runtime", ""
    if shown("unoptimised-graph") == "right":
        return "exporter optimisation", ""
    if evaluator == "same":
        return "exporter", ""
    if evaluator == "other":
        return "unknown", "ONNX's reference evaluator is wrong too, but in another way."
    return "unknown", "ONNX's reference evaluator gives no result for the graph that can be judged."


def _compared(fault: Fault, others: Sequence[Fault]) -> Shown:
    """What another stage shows where the fault is."""
    shown: Shown = "right"
    for other in others:
        if other.detail.startswith(_OF_THE_CHECKER):
            return "invalid"
        if fault.side.mode.stages and fault.verdict in ("error", *DEATHS) and fault.is_same_check(other):
            return "same"
        if fault.side.mode.stages and other.verdict in _NO_RESULT and other.counted_as != fault.counted_as:
            continue
        if fault.side.mode.stages and other.verdict == "error":
            return "raises"
        if other.verdict in _NO_RESULT:
            return "nothing"
        if _shared(fault, other).flat[0]:
            return "same"
        if other.verdict != "imprecise":
            shown = "other"
    return shown


@np.errstate(all="ignore")
def _shared(fault: Fault, other: Fault) -> Array:
    """For each wrong element, whether it is wrong by the same amount in the other, to a tenth of that."""
    if (fault.check, fault.output) != (other.check, other.output):
        return np.asarray(False)
    if fault.observed is None or other.observed is None or fault.expected is None or not fault.positions.size:
        return np.asarray((fault.symptom, fault.detail) == (other.symptom, other.detail))
    if fault.observed.shape != other.observed.shape:
        return np.asarray(False)
    got, theirs, right = (
        each.reshape(-1)[fault.positions].astype(np.clongdouble)
        for each in (fault.observed, other.observed, fault.expected)
    )
    error = np.abs(got - right)
    is_near = (np.abs(got - theirs) < error / 10) & np.isfinite(error)
    return np.asarray((got == theirs) | (np.isnan(got) & np.isnan(theirs)) | is_near)


def without_eager_faults(faults: Sequence[Fault]) -> list[Fault]:
    """What the eager side of a pair gets wrong in the same way is held against that side alone."""
    kept = []
    for fault in faults:
        rest: Fault | None = fault
        for other in faults:
            is_twin = fault.side.mode.compiles and other.side == fault.side.eager
            if is_twin and _both_raise(fault, other):
                rest = replace(fault, verdict="unsupported")
            if rest and is_twin and other.verdict == fault.verdict and fault.verdict in ("defect", "disagree"):
                rest = excuses.without(rest, _shared(rest, other))
        if rest:
            kept.append(rest)
    return kept


def _both_raise(fault: Fault, eager: Fault) -> bool:
    """A compiler need not give a gradient that the eager call does not."""
    is_gradient = fault.check == eager.check == "gradient"
    return is_gradient and fault.verdict == "error" and eager.verdict in ("error", "unsupported")


def call_at_stage(trial: Trial, case: Case, fault: Fault, stage: str) -> list[Fault]:
    side = fault.side
    if side.mode.stages:
        trial.pool[side].replace()  # A graph's first call takes a path of its own.
    (outcome,) = trial.pool[side].run([make_job(case, trial.op, side)._replace(stage=stage)])
    memo: Memo = {(side, case.digest): (outcome, None)}
    (result,) = trial.run([case], only=side if trial.separable else None, memo=memo)
    return [each for each in result.faults if each.side == side]
