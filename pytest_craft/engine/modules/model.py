"""A user's model in an exporter's runner."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pytest_craft.engine.context import Engine
from pytest_craft.engine.modules.judge import Eager, module_fault
from pytest_craft.engine.programs import fused
from pytest_craft.errors import RunnerError, UsageError
from pytest_craft.oracle.judge import is_unsupported
from pytest_craft.oracle.verdict import LISTED, Fault
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.runner.client import Runner
from pytest_craft.runner.job import Request
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Target

_REQUESTS = "pytest_craft.tracing.capture.exporting"
#: A finding shows the inputs of up to this many elements.
_MOST_SHOWN = 1024


class ModuleCall(NamedTuple):
    path: str
    #: How often the module has been called before.
    number: int
    #: The name of its class.
    kind: str
    #: The place of its caller among the model's calls; -1 for the model itself.
    caller: int

    @property
    def place(self) -> str:
        if not self.path:
            return f"the model itself ({self.kind})"
        if self.number:
            return f"{self.path} ({self.kind}, at its call {self.number + 1})"
        return f"{self.path} ({self.kind})"


@dataclass
class ModuleResult:
    """One call of a module, exported alone and judged on the inputs that it receives in the eager model."""

    call: ModuleCall
    side: Target
    case: Case
    fault: Fault | None
    eager: Eager | None = None
    outcomes: dict[Target, Outcome] = field(default_factory=dict)
    rejection: str = ""
    has_gradients: bool = False

    @property
    def compared(self) -> bool:
        return self.eager is not None

    @property
    def is_wrong(self) -> bool:
        return self.fault is not None and self.fault.verdict not in LISTED


def innermost(
    calls: Sequence[ModuleCall],
    outer: ModuleCall,
    check: Callable[[ModuleCall], ModuleResult],
    shows: Callable[[ModuleResult], bool],
) -> ModuleResult | None:
    """The first call inside `outer` that shows it and has none inside that does. One that is right is not entered."""
    caller = calls.index(outer)
    for call in calls:
        if call.caller != caller:
            continue
        inner = check(call)
        if inner.fault is None:
            continue
        found = innermost(calls, call, check, shows)
        if found or shows(inner):
            return found or inner
    return None


class ExportedModel:
    def __init__(self, engine: Engine, side: Target, spec: str, request: Mapping[str, Any]) -> None:
        self.side, self.spec, self.request = side, spec, request
        runner = engine.pool[side]
        if not isinstance(runner, Runner):
            raise UsageError(f"{side.name} is a recording of operators, and cannot run a model")
        self.runner, self.rule = runner, engine.options.rule
        #: In the order in which they begin, so the model's own is the first.
        self.calls: list[ModuleCall] = []
        self.is_training = False

    def load(self) -> None:
        """Build it in a fresh runner."""
        self.runner.replace()
        (outcome,) = self.runner.run([Request(f"{_REQUESTS}:load", [self.request])])
        if outcome.error:
            raise RunnerError(f"the model {self.spec} could not be run in {self.side.name}: {outcome.error}")
        if "failed" in outcome.answer:
            raise UsageError(f"the model {self.spec} {outcome.answer['failed']}")
        self.calls = list(map(ModuleCall._make, outcome.answer["calls"]))
        self.is_training = outcome.answer["training"]

    def check(self, call: ModuleCall, stage: str = "") -> ModuleResult:
        mode = f"{self.side.mode_name}:{stage}".removesuffix(":")
        exported = self._ask("run_exported", call, mode)
        if exported.error:
            return ModuleResult(call, self.side, _case(call, {}), self._stop(exported))
        ran = self._ask("run_eagerly", call, fused.NOISY_RUNS, fused.ROUNDINGS, _MOST_SHOWN)
        if ran.error:
            fault = Fault("unsupported", self.side, detail=f"it does not run by itself: {ran.error}")
            return ModuleResult(call, self.side, _case(call, {}), fault)
        eager = Eager(**ran.answer)
        found = module_fault(self.side, exported.answer, eager, self.rule)
        return ModuleResult(call, self.side, _case(call, eager.inputs), found, eager)

    def _ask(self, function: str, call: ModuleCall, *arguments: Any) -> Outcome:
        (outcome,) = self.runner.run([Request(f"{_REQUESTS}:{function}", [call.path, call.number, *arguments])])
        if outcome.death:
            self.load()
        return outcome

    def _stop(self, outcome: Outcome) -> Fault:
        detail = " ".join(outcome.error.split())
        if outcome.death == "timeout" or detail.startswith("memory"):
            raise RunnerError(f"the export of {self.spec} outgrew a limit, which is not a finding: {detail}")
        if outcome.death:
            return Fault("crash", self.side, symptom=detail.partition(":")[0], detail=detail)
        if is_unsupported(self.side, detail):
            return Fault("unsupported", self.side, detail=detail)
        return Fault("error", self.side, symptom=detail.partition(":")[0], detail=detail)


def _case(call: ModuleCall, inputs: Mapping[str, Any]) -> Case:
    node = Node(call.kind, {name: name for name in inputs}, {}, "result", call.path)
    return Case(Program((node,)), inputs)
