"""Holding what a compiled function gave and left to its eager run."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from pytest_craft.engine.compiled.runs import Run, Seen
from pytest_craft.engine.compiled.spread import Spread
from pytest_craft.engine.modules.judge import module_fault
from pytest_craft.errors import RunnerError
from pytest_craft.oracle import excuses
from pytest_craft.oracle.judge import is_unsupported
from pytest_craft.oracle.verdict import LISTED, Fault, Rule
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.target import Target

RANDOM = "it is random, or rounding decides its shape"
#: What TensorFlow and Paddle put between an exception's class and the same class with its message.
_TRACEBACK = re.compile(r"\A\w+: (in user code|In transformed code):.*?\n\s*(?=\w+Error: )", re.DOTALL)
_NO_COMPILER = re.compile(r"InvalidCxxCompiler|TritonMissing")


@dataclass(frozen=True)
class Difference:
    fault: Fault
    #: The number of the call.
    call: int
    #: The expression that gives the tensor, eagerly and compiled. For shared memory, the two that share it.
    paths: tuple[str, str] = ("", "")


@dataclass
class Verdicts:
    #: How many calls both sides made.
    compared: int = 0
    #: The first thing that is wrong, or what the compiler refused.
    first: Difference | None = None
    unjudged: list[Difference] = field(default_factory=list)

    @property
    def wrong(self) -> Difference | None:
        if self.first and self.first.fault.verdict not in LISTED:
            return self.first
        return None


class RunJudge:
    def __init__(self, side: Target, spread: Spread, keeps_python: bool, rule: Rule | None) -> None:
        self.side, self.spread, self.keeps_python, self.rule = side, spread, keeps_python, rule

    def verdicts(self, run: Run) -> Verdicts:
        found = Verdicts()
        if run.calls and not run.proof:
            found.first = Difference(Fault("unsupported", self.side, detail="it compiled no part of the function"), 0)
            return found
        for number, (right, got) in enumerate(zip(self.spread.eager.calls, run.calls, strict=False)):
            found.compared += 1
            for difference in self._differences(number, right, got):
                if difference.fault.verdict != "unjudged":
                    found.first = difference
                    return found
                found.unjudged.append(difference)
        if run.error and len(run.calls) < len(self.spread.eager.calls):
            found.first = Difference(self._stop(run), len(run.calls))
        return found

    def _stop(self, run: Run) -> Fault:
        """A compiler that takes only a part of Python may refuse a function by any exception."""
        detail = " ".join(_TRACEBACK.sub("", run.error).split())
        symptom = detail.partition(":")[0]
        if _NO_COMPILER.search(detail):
            raise RunnerError(f"{self.side.name} cannot compile here: {detail}")
        if run.death:
            return Fault("crash", self.side, symptom=symptom, detail=detail)
        if is_unsupported(self.side, detail) or "does not yet handle" in detail or not self.keeps_python:
            return Fault("unsupported", self.side, detail=detail)
        return Fault("error", self.side, symptom=symptom, detail=detail)

    def _differences(self, number: int, right: Seen, got: Seen) -> list[Difference]:
        """Up to the first that is wrong. Results are matched in their order, if a compiler gives other containers."""
        paths = {path: path for path in right.values if path in got.values}
        if right.results.keys() != got.results.keys():
            if len(right.results) != len(got.results):
                detail = f"there are {len(got.results)} results where {len(right.results)} are right"
                return [Difference(Fault("defect", self.side, "shape", "count", detail=detail), number)]
            paths = dict(zip(right.results, got.results, strict=True)) | paths
        found: list[Difference] = []
        for path, own in paths.items():
            if path in right.numbers and own not in got.numbers:
                continue  # A graph turns it into a tensor of its own default dtype.
            fault = self._fault(number, path, got.values[own])
            if fault and fault.verdict != "unjudged":
                return [*found, Difference(_classed(fault, path, right), number, (path, own))]
            if fault:
                found.append(Difference(_classed(fault, path, right), number, (path, own)))
        for result, other in got.shared:
            if [result, other] not in right.shared and paths.get(result) == result and other in paths:
                return [*found, Difference(Fault("defect", self.side, "alias", "shared"), number, (result, other))]
        return found

    def _fault(self, number: int, path: str, got: Tensor) -> Fault | None:
        key = number, path
        while True:
            eager = self.spread.of(key)
            fault = module_fault(self.side, [got], eager, self.rule)
            if fault and path.startswith("gradients") and fault.expected is not None:
                # Where eager mode has no finite gradient, none is right.
                is_finite = abs(eager.outputs[0].data.reshape(-1)[fault.positions]) < float("inf")
                fault = excuses.without(fault, ~is_finite)
            if fault and fault.check != "dtype" and key in self.spread.unsteady:
                return Fault("unjudged", self.side, detail=RANDOM)
            if fault is None or fault.verdict == "unjudged" or fault.check == "dtype":
                return fault
            if not self.spread.measure_further():
                return fault


def _classed(fault: Fault, path: str, right: Seen) -> Fault:
    if path in right.gradients:
        return replace(fault, check="gradient")
    if path in right.left:
        return replace(fault, check="mutation")
    return fault
