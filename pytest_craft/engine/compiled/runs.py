"""A user's function in the runners of a compiler and of its eager side."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pytest_craft.engine.compiled.scenario import Scenario
from pytest_craft.engine.context import Engine
from pytest_craft.engine.modules.model import ModuleCall
from pytest_craft.errors import RunnerError, UsageError
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.client import Runner
from pytest_craft.runner.job import Request
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.process import adapter_path
from pytest_craft.runner.target import Target

_REQUESTS = "pytest_craft.tracing.capture.compiling"


def as_written_path(side: Target) -> Path:
    adapter = adapter_path(side.spec)
    return adapter.with_name(f"{adapter.stem}_as_written.py")


@dataclass(frozen=True)
class Survey:
    """Tensors are named by the expressions that give them in a script, such as `args[0]`."""

    training: bool
    #: The user's own name for each argument.
    names: Mapping[str, str]
    shapes: Mapping[str, Sequence[int]]
    #: The small ones.
    inputs: Mapping[str, Tensor]
    #: The calls of its modules, where the framework tells them.
    calls: Sequence[ModuleCall]
    #: Whether the framework can add noise to the operands of every kernel.
    has_noise: bool
    keeps_python: bool
    #: The stages after which the compiler can stop, each with what it adds.
    stages: Mapping[str, str]
    #: The coarsest dtype that it computes in, where the framework tells that; and else float64.
    precision: str


@dataclass(frozen=True)
class Seen:
    """What one call gave and left."""

    results: Mapping[str, Tensor]
    #: Those of the results that are Python's numbers.
    numbers: Sequence[str]
    #: The inputs and the model's state afterwards.
    left: Mapping[str, Tensor]
    gradients: Mapping[str, Tensor]
    #: Each result with a tensor whose memory it shares.
    shared: Sequence[Sequence[str]]

    @property
    def values(self) -> dict[str, Tensor]:
        return {**self.results, **self.left, **self.gradients}


@dataclass(frozen=True)
class Run:
    """A scenario on one side, up to the first call that raised."""

    calls: Sequence[Seen] = field(default_factory=list)
    error: str = ""
    death: str = ""
    #: What the compiler made; empty if it compiled nothing.
    proof: str = ""


class Runs:
    def __init__(self, engine: Engine, side: Target, spec: str, request: Mapping[str, Any]) -> None:
        self.side, self.spec = side, spec
        self.request = {**request, "as_written": f"{side.spec.adapter}_as_written"}
        compiler, eager = engine.pool[side], engine.pool[side.eager]
        if not isinstance(compiler, Runner) or not isinstance(eager, Runner):
            raise UsageError(f"{side.name} is a recording of operators, and cannot run a model")
        self.compiler_runner, self.eager_runner = compiler, eager

    def survey(self, scenario: Scenario) -> Survey:
        self.eager_runner.replace()
        answer = self.eager_runner.request(f"{_REQUESTS}:survey", self.request, scenario.preparation)
        self.eager_runner.replace()
        if "failed" in answer:
            raise UsageError(f"the model {self.spec} {answer['failed']}")
        return Survey(**answer | {"calls": list(map(ModuleCall._make, answer["calls"]))})

    def eager(self, scenario: Scenario, nudge: Sequence[Any] | None = None) -> Run:
        """Only a run with a nudge may follow another in its runner."""
        if nudge is None:
            self.eager_runner.replace()
        return self._run(self.eager_runner.run([self._request(scenario, "", nudge)]))

    def compiled(self, scenario: Scenario, stage: str = "") -> Run:
        """In a fresh runner, as a script runs: a compiler remembers the sizes that it has met."""
        self.compiler_runner.replace()
        mode = f"{self.side.mode_name}:{stage}".removesuffix(":")
        run = self._run(self.compiler_runner.run([self._request(scenario, mode, None)]))
        if run.death == "timeout" or run.error.startswith("memory"):
            raise RunnerError(f"compiling {self.spec} outgrew a limit, which is not a finding: {run.error}")
        return run

    def _request(self, scenario: Scenario, mode: str, nudge: Sequence[Any] | None) -> Request:
        return Request(f"{_REQUESTS}:observe", [self.request, scenario.preparation, scenario.lines(mode), nudge])

    def _run(self, outcomes: Sequence[Outcome]) -> Run:
        (outcome,) = outcomes
        if outcome.error:
            return Run(error=outcome.error, death=outcome.death)
        answer = outcome.answer
        return Run([Seen(**each) for each in answer["calls"]], answer["error"], proof=answer["proof"])
