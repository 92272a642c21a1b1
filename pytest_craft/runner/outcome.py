"""What a runner is asked, and what comes of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pytest_craft.catalog.schema import Operator
from pytest_craft.program.case import Case
from pytest_craft.program.source import function_source
from pytest_craft.program.tensor import Tensor

Job = dict[str, Any]


@dataclass(slots=True)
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

    @property
    def fingerprint(self) -> tuple[object, ...]:
        """Equal for two outcomes of one case exactly when they say the same."""
        tensors = [*(self.outputs or ()), *(self.gradients or ())]
        return self.error, *(each and each.data.tobytes() for each in tensors)


def make_job(case: Case, op: Operator, framework: str) -> Job:
    binding = op.bindings[framework]
    return {
        "source": function_source(case, binding.call.text),
        "imports": [module for module in op.imports if module.partition(".")[0] in binding.call.names],
        "tensors": list(case.tensors.values()),
        "wrt": [list(case.tensors).index(name) for name in case.wrt] if binding.grad else [],
        "seeded": int(case.digest[:7], 16) + 1 if op.distribution else 0,
    } | ({"after": make_job(case.after, op, framework)} if case.after else {})


def make_jobs(cases: Sequence[Case], op: Operator, framework: str) -> list[Job]:
    """Those of one structure differ only in their tensors."""
    jobs: list[Job] = []
    models: dict[tuple[str, tuple[str, ...]], Job] = {}
    for case in cases:
        if op.distribution or case.after:
            jobs.append(make_job(case, op, framework))
            continue
        if (key := (case.layout, case.wrt)) not in models:
            models[key] = make_job(case, op, framework)
        jobs.append(models[key] | {"tensors": list(case.tensors.values())})
    return jobs
