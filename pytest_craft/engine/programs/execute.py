"""A program as a runner's job, and what a side made of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs.evaluate import Values, leaves, named
from pytest_craft.engine.whole.source import whole_job
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.job import Job
from pytest_craft.runner.outcome import Outcome, job_of, node_steps, whole_step
from pytest_craft.runner.target import Target


def returned(case: Case, exposed: bool) -> list[str]:
    if exposed:
        return [node.output for node in case.program.nodes]
    return leaves(case.program)


def program_job(case: Case, operators: Mapping[str, Operator], side: Target, exposed: bool = False) -> Job:
    """A compiler is asked for the last outputs alone, which leaves it free to fuse, unless `exposed` asks for all."""
    if case.program.calling:
        return whole_job(case, case.program.calling, operators, side)
    names = returned(case, exposed)
    if side.compiles:
        steps = [whole_step(case, operators, side, names)]
    else:
        steps = node_steps(case, operators, side)
    used = [operators[node.operator] for node in case.program.nodes]
    job = job_of(case, steps, names, used, side)._replace(by_node=True)
    if exposed:
        return job._replace(wrt=())
    return job


@dataclass(eq=False)
class Run:
    side: Target
    outcome: Outcome
    #: By node, for those whose outputs are known.
    outputs: dict[str, Sequence[Tensor]]
    #: The program's tensors and those outputs, by the names that nodes read.
    values: Values
    #: The number of the node that raised or died; None if none did, or if a compiler hides which.
    stopped_at: int | None
    seconds: float

    @classmethod
    def of(cls, case: Case, side: Target, outcome: Outcome, exposed: bool = False) -> Run:
        nodes = case.program.nodes
        if case.program.calling:
            return cls(side, outcome, {}, dict(case.tensors), None, outcome.seconds)
        names = returned(case, exposed or not side.compiles)
        outputs = dict(zip(names, outcome.values, strict=False))
        values = dict(case.tensors)
        for node in nodes:
            if node.output in outputs:
                values |= named(node, outputs[node.output])
        stopped_at = None
        if outcome.outputs is None and not side.compiles and not outcome.died_backward:
            stopped_at = max(outcome.step, 0) if outcome.death else min(len(outputs), len(nodes) - 1)
        return cls(side, outcome, outputs, values, stopped_at, outcome.seconds)

    @property
    def finished(self) -> bool:
        return self.outcome.outputs is not None
