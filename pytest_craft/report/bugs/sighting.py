"""A finding or a known one, run again and judged. A report describes this run, and no earlier one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pytest_craft.catalog.defaults import completed_case
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.context import Engine
from pytest_craft.engine.finding import Finding
from pytest_craft.engine.harness import Harness
from pytest_craft.engine.known import Known
from pytest_craft.engine.programs.check import Checker
from pytest_craft.engine.programs.execute import returned
from pytest_craft.engine.suspect import Suspect
from pytest_craft.errors import CraftError, hint
from pytest_craft.oracle.verdict import LISTED, Fault
from pytest_craft.program import codec
from pytest_craft.program.case import Case, Node
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Pair, Target, installed_targets

#: A fault that depends on what memory held, or on an earlier call, gets this many runs in one process to show.
_UNSTABLE_RUNS = 12


class RefusalError(CraftError):
    """No report can be drafted. The message says why."""


@dataclass(frozen=True)
class Sighting:
    case: Case
    fault: Fault
    #: Where the fault shows.
    node: Node
    operators: Mapping[str, Operator]
    outcome: Outcome
    #: For a program that is not judged as a whole, the outputs of each node that its script is to return.
    returned: Mapping[str, Sequence[Tensor]]
    #: Whether the side compiles, and gives the right result when it does not.
    eager_is_right: bool
    #: The runner's versions and device.
    facts: Mapping[str, Any]
    #: Whether the wrong result may be another in each run.
    is_unstable: bool = False

    @property
    def side(self) -> Target:
        return self.fault.side

    @property
    def op(self) -> Operator:
        return self.operators[self.node.operator]

    @property
    def is_call(self) -> bool:
        return is_call(self.case)

    @property
    def is_missing(self) -> bool:
        """Whether the fault is that the framework gave no derivative at all."""
        given = self.outcome.gradients
        if self.fault.check in ("tangent", "second_order"):
            given = self.outcome.derivatives
        elif self.fault.check != "gradient":
            return False
        return bool(given and self.is_call and self.fault.positions.size and given[self.fault.output] is None)


def is_call(case: Case) -> bool:
    return [node.output for node in case.program.nodes] == ["out"]


def of_finding(finding: Finding, side: Target, operators: Mapping[str, Operator], engine: Engine) -> Sighting:
    if finding.module or not finding.case["nodes"]:
        raise RefusalError("it is a fault of a model or a function of yours as a whole")

    def is_same(case: Case, fault: Fault) -> bool:
        if finding.verdict == "flaky":
            return fault.check == finding.check and fault.verdict not in LISTED
        alike = fault.symptom in finding.symptoms or fault.verdict == "crash"
        return alike and (fault.verdict, fault.check) == (finding.verdict, finding.check)

    for node in finding.case["nodes"]:
        _operator(node["operator"], operators, side)
    case = completed_case(codec.decode_case(finding.case), operators)
    return _Rerun(side, operators, engine, finding.verdict).find(case, is_same, finding.verdict == "flaky")


def of_entry(entry: Known, side: Target, operators: Mapping[str, Operator], engine: Engine) -> Sighting:
    op = _operator(entry.operator, operators, side)

    def is_covered(case: Case, fault: Fault) -> bool:
        if entry.program:
            return entry.is_kind_of(fault)
        return entry.uncovered(op, case, fault) is not fault

    if entry.program:
        for node in entry.program["nodes"]:
            _operator(node["operator"], operators, side)
        case = completed_case(codec.decode_case(entry.program), operators)
    else:
        try:
            case = entry.case(op)
        except ValueError as error:
            raise RefusalError(f"its example, at {entry.place}, does not fit: {error}") from None
    return _Rerun(side, operators, engine, entry.verdict).find(case, is_covered, entry.unstable)


def _operator(name: str, operators: Mapping[str, Operator], side: Target) -> Operator:
    if name not in operators:
        raise RefusalError(f'no mapping defines "{name}".{hint(name, operators)} Name those of the run in --mappings')
    op = operators[name]
    if not op.has_binding(side):
        raise RefusalError(f'"{name}" has no binding for {side.name}. Name the mappings of the run in --mappings')
    if op.reference is None and op.distribution is None:
        raise RefusalError(f'"{name}" has no reference, so nothing says which side is right')
    return op


class _Rerun:
    def __init__(self, side: Target, operators: Mapping[str, Operator], engine: Engine, verdict: str) -> None:
        if side.hooks.given:
            raise RefusalError(f"{side.name} runs hooks of yours, so the fault need not be the framework's")
        if side.recording:
            raise RefusalError(f"{side.name} is a recording, which runs no code")
        self.side, self.verdict = side, verdict
        self.harness = Harness(engine, operators, Pair(side.eager, side))

    def find(self, case: Case, is_wanted: Callable[[Case, Fault], bool], is_unstable: bool) -> Sighting:
        run = self._program
        if is_call(case):
            run = self._call
        runner = self.harness.engine.pool[self.side]
        runner.replace()
        for _ in range(_UNSTABLE_RUNS if is_unstable else 1):
            for sighting in run(case):
                if sighting.side == self.side and is_wanted(case, sighting.fault):
                    return replace(sighting, is_unstable=is_unstable)
        raise RefusalError(f"the fault does not show in {self.side.spec.module} {runner.facts['version']} here")

    def _call(self, case: Case) -> list[Sighting]:
        trial, side = self.harness.trial(case.program.nodes[0].operator), self.side
        with trial.expecting(self.verdict, side):
            results = trial.run([case], thorough=True, only=side)
        sightings = []
        for result in results:
            is_right = False
            if side.compiles and self.verdict != "timeout":
                for eager in trial.run([case], only=side.eager):
                    is_right = eager.compared and all(each.verdict == "imprecise" for each in eager.faults)
            for fault in result.faults:
                sightings.append(self._sighting(case, Suspect.of_call(case, fault), result.outcomes[side], is_right))
        return sightings

    def _checker(self, case: Case) -> Checker:
        """A program's gradient is looked into only where it differs from another side's."""
        harness = self.harness
        if case.wrt and not self.side.compiles:
            used = [harness.operators[node.operator] for node in case.program.nodes]
            for other in installed_targets():
                if other.framework != self.side.framework and all(op.has_binding(other) for op in used):
                    return Harness(harness.engine, harness.operators, Pair(other, self.side)).checker
        return harness.checker

    def _program(self, case: Case) -> list[Sighting]:
        (checked,) = self._checker(case).check([case], every_gradient=not self.side.compiles)
        is_right = self.side.compiles and not checked.rejection
        is_right = is_right and all(each.fault.side == self.side for each in checked.faults)
        sightings = []
        for suspect in checked.faults:
            run = checked.runs[self.side]
            names = returned(case, exposed=suspect.call is not None and self.side.compiles)
            if suspect.call and not self.side.compiles:
                names = [suspect.node.output]
            outputs: dict[str, Sequence[Tensor]] = dict.fromkeys(names, ())
            for each in (*checked.runs.values(), run):  # A side that died has given none.
                outputs |= {name: each.outputs[name] for name in names if name in each.outputs}
            sightings.append(replace(self._sighting(case, suspect, run.outcome, is_right), returned=outputs))
        return sightings

    def _sighting(self, case: Case, suspect: Suspect, outcome: Outcome, eager_is_right: bool) -> Sighting:
        facts = self.harness.engine.pool[self.side].facts
        return Sighting(case, suspect.fault, suspect.node, self.harness.operators, outcome, {}, eager_is_right, facts)
