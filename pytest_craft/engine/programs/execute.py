"""A program as a runner's job, and what a side made of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pytest_craft.catalog.inline import imports_of, program_source
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs.evaluate import Values, leaves, named
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.outcome import Job, Outcome
from pytest_craft.runner.target import Target


def returned(case: Case, exposed: bool) -> list[str]:
    return [node.output for node in case.program.nodes] if exposed else leaves(case.program)


def program_job(case: Case, operators: Mapping[str, Operator], side: Target, exposed: bool = False) -> Job:
    """A compiler is asked for the last outputs alone, which leaves it free to fuse, unless `exposed` asks for all."""
    nodes, framework = case.program.nodes, side.framework
    used = [operators[node.operator] for node in nodes]
    positions = {name: number for number, name in enumerate(case.tensors)}
    job = {
        "steps": [
            (op.bindings[framework].call.text, dict(node.inputs), dict(node.options), node.output)
            for op, node in zip(used, nodes, strict=True)
        ],
        "imports": imports_of(used, framework),
        "names": list(case.tensors),
        "tensors": list(case.tensors.values()),
        "returned": returned(case, exposed),
        "wrt": [positions[name] for name in case.wrt if not exposed],
        "seeded": int(case.digest[:7], 16) + 1 if any(op.distribution for op in used) else 0,
    }
    if side.compiles:
        job["source"] = program_source(case, operators, framework, returned(case, exposed))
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
        answer, nodes = outcome.answer or {}, case.program.nodes
        names = returned(case, exposed or not side.compiles)
        outputs = dict(zip(names, answer.get("values", ()), strict=False))
        values = dict(case.tensors)
        for node in nodes:
            if node.output in outputs:
                values |= named(node, outputs[node.output])
        stopped_at = None
        if outcome.outputs is None and not side.compiles and not outcome.died_backward:
            stopped_at = max(outcome.step, 0) if outcome.death else min(len(outputs), len(nodes) - 1)
        return cls(side, outcome, outputs, values, stopped_at, answer.get("seconds", 0.0))

    @property
    def finished(self) -> bool:
        return self.outcome.outputs is not None
