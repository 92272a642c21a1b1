"""A case as a runner's job, and what comes of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pytest_craft.catalog.inline import imports_of, program_source
from pytest_craft.catalog.schema import Operator, Side, framework_of
from pytest_craft.frameworks import frameworks
from pytest_craft.program.case import Case
from pytest_craft.program.layers import hoisted
from pytest_craft.program.source import node_source
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.job import Job, Step
from pytest_craft.runner.target import Target
from pytest_craft.runner.usage import call_source, directions, passed, written


@dataclass(slots=True)
class Outcome:
    #: None unless the forward pass returned. It is empty for a job that reports by node.
    outputs: Sequence[Tensor] | None = None
    #: One for each of the case's `wrt`; None where the framework has no gradient for it.
    gradients: Sequence[Tensor | None] | None = None
    #: The exception, of the backward pass if there are outputs; or how the runner ended.
    error: str = ""
    #: `module:function`, if the exception began at a `raise` or an `assert` there.
    raised_by: str = ""
    #: `crash` or `timeout` when the runner did not survive the case.
    death: str = ""
    died_backward: bool = False
    #: The number of the step in which the runner died, or -1 if it was in none.
    step: int = -1
    #: `mapping` or `fallback`: the error is not the operator's.
    problem: str = ""
    #: Whether the job left its runner's device unusable, so that the runner was replaced.
    poisoned: bool = False
    #: The result of a request.
    answer: Any = None
    #: For a job that reports by node, the outputs of each node that its steps return, as far as it got.
    values: Sequence[Sequence[Tensor]] = ()
    #: For such a job, how long its forward pass took.
    seconds: float = 0.0
    #: The result of the job's `derivative`. None stands for zeros.
    derivatives: Sequence[Tensor | None] | None = None
    #: The tensors that the call changed, as they were afterwards.
    changed: Mapping[str, Tensor] = field(default_factory=dict)
    #: Those whose memory a result lies in.
    shared: Sequence[str] = ()
    #: For a backend, why its hooks had no part in the result.
    bypassed: str = ""
    #: For a job with `only_operator`: those that the backend's modes would get, and its other functions that ran.
    operators: Sequence[str] = ()
    kernels: Sequence[str] = ()
    #: For a compiler that tells, whether code that it wrote ran, and not only the framework's own kernels.
    generated: bool | None = None

    @property
    def fingerprint(self) -> tuple[object, ...]:
        """Equal for two outcomes of one case exactly when they say the same."""
        tensors = [*(self.outputs or ()), *(self.gradients or ()), *(self.derivatives or ()), *self.changed.values()]
        return self.error, *(each and each.data.tobytes() for each in tensors)


def node_steps(case: Case, operators: Mapping[str, Operator], side: Side) -> list[Step]:
    """A step for each node, so that each one's outputs can be read and a death has a culprit."""
    steps = []
    for node in case.program.nodes:
        binding = operators[node.operator].binding(side)
        steps.append(Step(node_source(node, binding.call.text), list(node.inputs.values()), [node.output]))
    return steps


def whole_step(case: Case, operators: Mapping[str, Operator], side: Side, returned: Sequence[str]) -> Step:
    """The whole program as one function, for a compiler or a script."""
    return Step(program_source(case, operators, side, returned), list(case.tensors), returned)


def job_of(case: Case, steps: Sequence[Step], returned: Sequence[str], used: Sequence[Operator], side: Side) -> Job:
    """The job that runs these steps on the case's tensors. `used` are the operators that they call."""
    seed = 0
    if any(op.distribution for op in used):
        seed = int(case.digest[:7], 16) + 1
    if isinstance(side, Target) and side.compiles and not side.mode.exports:
        steps = [step._replace(source=hoisted(step.source)) for step in steps]
    return Job(steps, dict(case.tensors), returned, case.wrt, imports_of(used, side), seed)


def make_job(case: Case, op: Operator, side: Side) -> Job:
    """The job of a single call."""
    (node,) = case.program.nodes
    binding = op.binding(side)
    spec, tensors, usage = frameworks()[framework_of(side)], passed(case), case.usage
    source = node_source(node, binding.call.text, case.tensors)
    if usage:
        source = call_source(op, side, case)
    job = job_of(case, [Step(source, list(tensors), [node.output])], [node.output], [op], side)
    job = job._replace(is_small=not op.preludes and "layer" not in binding.call.names)
    if not case.outside and (not spec.is_immutable or _has_eager_buffers(side)):
        job = job._replace(kept=sorted(tensors.keys() - written(op, side, case)))
    if usage:
        job = job._replace(
            tensors=tensors, derivative=usage.derivative, cotangent=usage.cotangent, aliasing=usage.aliasing
        )
    if op.preludes and spec.has_views and not usage.cotangent:
        job = job._replace(cotangent="contiguous")  # So every backward pass of a kernel is watched for what it changes.
    if usage.derivative:
        job = job._replace(directions=directions(op, case))
    if not binding.grad:
        job = job._replace(wrt=())
    if case.after:
        job = job._replace(after=make_job(case.after, op, side))
    return job


def _has_eager_buffers(side: Side) -> bool:
    """A kernel that reuses an input's buffer by mistake changes even a tensor that no API could."""
    return isinstance(side, Target) and not side.compiles


def make_jobs(cases: Sequence[Case], op: Operator, side: Side) -> list[Job]:
    """`make_job` of each case. Those of one structure differ only in their tensors, and share the rest."""
    jobs = []
    by_structure: dict[tuple[str, tuple[str, ...]], Job] = {}
    for case in cases:
        if op.distribution or case.after or case.usage or case.outside:
            jobs.append(make_job(case, op, side))
            continue
        structure = case.layout, case.wrt
        if structure not in by_structure:
            by_structure[structure] = make_job(case, op, side)
        jobs.append(by_structure[structure].with_tensors(dict(case.tensors)))
    return jobs
