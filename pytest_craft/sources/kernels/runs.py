"""What the definition makes of cases in a runner of its own, which no fault of the kernel can reach."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from pytest_craft.catalog.schema import Operator
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.program.usage import PLAIN
from pytest_craft.runner.job import Request
from pytest_craft.runner.outcome import Outcome, make_job
from pytest_craft.sources.kernels.callee import Callee, message_of
from pytest_craft.sources.kernels.program import Program

_TRACE = "pytest_craft.tracing.capture.kernel:trace"
#: The outcomes that are kept. Judging one case asks for the same few again and again.
_KEPT = 8
_WIDER = {"float64": {"float": "float64", "complex": "complex128"}, "float32": {"float": "float32"}}


class Runs:
    def __init__(self, callee: Callee, operators: Mapping[str, Operator], reload: Callable[[], object]) -> None:
        """`reload` prepares a new runner for tracing."""
        self.callee, self.operators, self.reload = callee, operators, reload
        #: The widest floating dtype that the definition takes; empty if it takes only those of the examples.
        self.widest = "float64"
        #: Why the latest trace failed.
        self.obstacle = ""
        self._programs: dict[str, Program | None] = {}
        self._outcomes: dict[str, Outcome] = {}
        self._dtypes: dict[str, list[str]] = {}

    def find_widest(self, example: Case) -> None:
        for self.widest in (*_WIDER, ""):
            with contextlib.suppress(NoReferenceError):
                self.wide_outcome(example)
                return

    def outcome(self, case: Case) -> Outcome:
        """In the case's own dtypes. Raises NoReferenceError if the definition rejects it."""
        case = _unwatched(case)
        if case.digest not in self._outcomes:
            if len(self._outcomes) >= _KEPT:
                del self._outcomes[next(iter(self._outcomes))]
            self._outcomes[case.digest] = self.callee.run(case)
            if self._outcomes[case.digest].death:
                self.reload()
        outcome = self._outcomes[case.digest]
        if outcome.outputs is None:
            raise NoReferenceError(f"the definition rejects some cases: {message_of(outcome)}")
        return outcome

    def wide_outcome(self, case: Case, values: Mapping[str, Array] | None = None) -> Outcome:
        """In the widest dtype, perhaps with other `values` in the case's floating tensors."""
        tensors = {}
        for name, tensor in case.tensors.items():
            dtype = _WIDER.get(self.widest, {}).get(dtypes.kind(tensor.dtype), tensor.dtype)
            tensors[name] = dtypes.make(tensor.data if values is None else values[name], dtype)
        usage = replace(case.usage, derivative="", same=())
        return self.outcome(case.used(usage).with_args(tensors))

    def result_dtypes(self, case: Case) -> list[str]:
        """Raises NoReferenceError if the definition rejects the case."""
        key = _layout(case)
        if key not in self._dtypes:
            self._dtypes[key] = [each.dtype for each in self.outcome(case.without_gradients()).outputs or ()]
        return self._dtypes[key]

    def program(self, case: Case) -> Program | None:
        """None if the definition cannot be traced on this case."""
        layout = _layout(case)
        if self._programs.get(layout):
            return self._programs[layout]
        if case.digest not in self._programs:
            program = self._traced(case)
            if program:
                self._dtypes[layout] = program.dtypes
            self._programs[layout if program and not program.reads_values else case.digest] = program
            return program
        return self._programs[case.digest]

    def _traced(self, case: Case) -> Program | None:
        callee, plain = self.callee, _unwatched(case).used(PLAIN)
        job = make_job(plain, callee.op, callee.side)
        (outcome,) = callee.runner.run([Request(_TRACE, [callee.preludes, job.steps[0].source, job.tensors])])
        if outcome.death:
            self.reload()
        traced: dict[str, Any] = outcome.answer or {"untraced": outcome.error}
        self.obstacle = traced.get("untraced", "")
        if self.obstacle:
            return None
        floating = [name for name, each in case.tensors.items() if dtypes.is_inexact(each.dtype)]
        program = Program(traced, floating, self.operators)
        self.obstacle = program.obstacle
        return None if self.obstacle else program


def _layout(case: Case) -> str:
    return repr([case.program.nodes[0].options, [(each.dtype, each.shape) for each in case.tensors.values()]])


def _unwatched(case: Case) -> Case:
    """On contiguous tensors, with only the usage that bears on the right result."""
    tensors = {name: Tensor(each.dtype, each.data) for name, each in case.tensors.items()}
    cotangent = "expanded" if case.usage.cotangent == "expanded" else ""
    usage = replace(PLAIN, derivative=case.usage.derivative, cotangent=cotangent)
    return Case(case.program, tensors, case.wrt, usage=usage)
