"""What a runner is asked, and what comes of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pytest_craft.catalog.schema import Operator
from pytest_craft.program.case import Case
from pytest_craft.program.source import function_source
from pytest_craft.program.tensor import Tensor

Job = dict[str, Any]


@dataclass(frozen=True)
class Outcome:
    #: None unless the forward call returned.
    outputs: Sequence[Tensor] | None = None
    #: One for each of the case's `wrt`; None where the framework has no gradient for it.
    gradients: Sequence[Tensor | None] | None = None
    #: The exception, of the backward call if there are outputs; or how the runner ended.
    error: str = ""
    #: `crash` or `timeout` when the runner did not survive the case.
    death: str = ""
    died_backward: bool = False
    #: In a program of several nodes, the one in which the runner died.
    step: int = -1
    #: `mapping` or `fallback`: the error is not the operator's.
    problem: str = ""
    #: The result of a request that is not a case.
    answer: Any = None


def make_job(case: Case, operators: Mapping[str, Operator], framework: str) -> Job:
    used = [operators[node.operator] for node in case.program.nodes]
    calls = {op.name: op.bindings[framework].call for op in used}
    names = {name for call in calls.values() for name in call.names}
    differentiable = all(op.bindings[framework].grad for op in used)
    return {
        "source": function_source(case, lambda name: calls[name].text),
        "imports": [module for op in used for module in op.imports if module.partition(".")[0] in names],
        "tensors": list(case.tensors.values()),
        "wrt": [list(case.tensors).index(name) for name in case.wrt] if differentiable else [],
        "seeded": int(case.digest[:7], 16) + 1 if any(op.distribution for op in used) else 0,
    } | ({"after": make_job(case.after, operators, framework)} if case.after else {})


def make_jobs(cases: Sequence[Case], op: Operator, framework: str) -> list[Job]:
    """The jobs of single calls. Those of one structure differ only in their tensors."""
    jobs: list[Job] = []
    for before, case in zip((None, *cases), cases, strict=False):
        if before and before.structure == case.structure and not (op.distribution or case.after or before.after):
            jobs.append(jobs[-1] | {"tensors": list(case.tensors.values())})
        else:
            jobs.append(make_job(case, {op.name: op}, framework))
    return jobs
