"""Which known findings are in force on a pair, and what each covers of a fault.

An entry covers faults only while its own example still fails, so a defect that was fixed hides nothing.
"""

from __future__ import annotations

import contextlib
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from pytest_craft.catalog.defaults import completed_case
from pytest_craft.catalog.loader import load_catalog
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.backends.plain import (
    baseline,
    is_inherited,
    plain_faults,
    plain_program_faults,
    plain_trial,
    uncovered_on_backend,
)
from pytest_craft.engine.context import Engine
from pytest_craft.engine.harness import Harness
from pytest_craft.engine.known import Known
from pytest_craft.engine.programs.chains import is_chain_of
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.suspect import Evidence, Suspect
from pytest_craft.engine.trial import Result, Trial, offers
from pytest_craft.engine.whole.traits import is_cause_of
from pytest_craft.errors import MappingError
from pytest_craft.oracle.reference import NoReferenceError, evaluate, values_of
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program import codec
from pytest_craft.program.case import Case
from pytest_craft.program.usage import IN_PLACE, OUT
from pytest_craft.runner.target import Pair, Target


@dataclass(frozen=True)
class Match:
    suspect: Suspect
    #: What no entry covers; None if they cover it all.
    rest: Suspect | None
    #: Each entry that covers a part of the fault, with that part.
    taken: list[tuple[Known, Fault]] = field(default_factory=list)

    @property
    def is_unbounded(self) -> bool:
        """Whether it is all covered, and in part by an entry that would cover any result."""
        return self.rest is None and any(entry.is_unbounded for entry, _ in self.taken)


@dataclass
class InForce:
    """What replaying the entries for one operator came to."""

    entries: list[tuple[Target, Known]] = field(default_factory=list)
    #: The entries whose example of this operator still fails.
    reproduced: list[tuple[Known, Evidence[Result]]] = field(default_factory=list)
    #: A line for each whose example does not.
    stale: list[str] = field(default_factory=list)


@cache
def _catalogue() -> dict[str, Operator]:
    return load_catalog().operators


class Matcher:
    def __init__(self, harness: Harness) -> None:
        self.harness, self.engine = harness, harness.engine
        self._in_force: dict[str, InForce] = {}
        self._failing_programs: dict[tuple[str, Target], bool] = {}
        #: For the call of a backend that was last matched, the faults of its plain framework.
        self._latest_plain: tuple[object, list[Fault]] = None, []

    def match(self, suspect: Suspect) -> Match:
        """A node's fault against the entries for single calls."""
        if suspect.call is None:
            return Match(suspect, suspect)
        op, rest = self.harness.operators[suspect.operator], suspect.fault
        taken: list[tuple[Known, Fault]] = []
        for side, entry in self.in_force(op.name).entries:
            if side != rest.side:
                continue
            left = self._uncovered(entry, op, suspect.call, rest)
            if left is None:
                return Match(suspect, None, [*taken, (entry, rest)])
            if left is not rest:
                taken.append((entry, replace(rest, positions=np.setdiff1d(rest.positions, left.positions))))
                rest = left
        return Match(suspect, replace(suspect, fault=rest), taken)

    def _uncovered(self, entry: Known, op: Operator, call: Case, fault: Fault) -> Fault | None:
        """What the framework gets wrong only by chance cannot be asked of it case by case."""
        left = entry.uncovered(op, call, fault)
        if left is fault or entry.unstable or not is_inherited(entry, op, fault.side):
            return left
        key = op.name, call.digest, fault.side
        if key != self._latest_plain[0]:
            plain = baseline(self.engine.pool, fault.side)
            self._latest_plain = key, plain_faults(self.harness.trial(op.name), call, fault, plain) or []
        return uncovered_on_backend(entry, op, call, fault, self._latest_plain[1])

    def uncovered(self, call: Case, fault: Fault) -> Fault | None:
        rest = self.match(Suspect.of_call(call, fault)).rest
        return rest.fault if rest else None

    def match_program(self, evidence: Evidence[Checked]) -> Known | None:
        """The entry for this very chain of operators. Only a program that has been shrunk can be told to be one."""
        side, operators = evidence.fault.side, self.harness.operators
        op, version = operators[evidence.suspect.operator], self._version(side)
        for entry in self.engine.known:
            if entry.program is None or "calling" in entry.program:
                continue
            if not entry.applies(op, side, version) or not entry.is_kind_of(evidence.fault):
                continue
            example = completed_case(codec.decode_case(entry.program), operators)
            if not is_chain_of(entry, example.program, evidence, operators):
                continue
            if is_inherited(entry, op, side):
                plain = plain_program_faults(self.harness, evidence.case, side, baseline(self.engine.pool, side))
                if any(map(entry.is_kind_of, plain or ())):
                    return entry
            elif entry.holds_unseen(side, version) or self._program_fails(entry, side, example):
                return entry
        return None

    def match_whole(self, evidence: Evidence[Checked]) -> Known | None:
        """The same for a program that is judged as a whole."""
        side, operators = evidence.fault.side, self.harness.operators
        for entry in self.engine.known:
            if "calling" not in (entry.program or ()) or not side.is_a(entry.target):
                continue
            example, version = completed_case(codec.decode_case(entry.program or {}), operators), self._version(side)
            if not (entry.shipped or entry.fits(version)) or not is_cause_of(entry, example, evidence, operators):
                continue
            if entry.holds_unseen(side, version) or self._program_fails(entry, side, example):
                return entry
        return None

    def in_force(self, operator: str) -> InForce:
        if operator not in self._in_force:
            with self.engine.clock.phase("known"):
                self._in_force[operator] = self._replay_all(self.harness.trial(operator))
        return self._in_force[operator]

    def _version(self, side: Target) -> str:
        return str(self.engine.pool[side].facts["version"])

    def _replay_all(self, trial: Trial) -> InForce:
        in_force = InForce()
        for entry in self.engine.known:
            if entry.program is not None or not entry.concerns(trial.op):
                continue
            for side in dict.fromkeys(trial.pair.sides):
                subject = baseline(self.engine.pool, side) if is_inherited(entry, trial.op, side) else side
                if not subject.is_a(entry.target) or not entry.applies(trial.op, subject, self._version(side)):
                    continue
                if trial.pair.exports and not _is_of_plain_inference(entry):
                    continue
                if _has_built_in_compiler(trial.pair) and not _is_given_to_compilers(entry):
                    continue
                if _hangs_eagerly(entry, side, trial.pair):
                    continue
                if subject != side:
                    self._inherit(in_force, trial, entry, side, subject)
                else:
                    self._replay(in_force, trial, entry, side)
        return in_force

    def _replay(self, in_force: InForce, trial: Trial, entry: Known, side: Target) -> None:
        if entry.owns(trial.op):
            self._replay_example(in_force, trial, entry, side)
        elif self._holds_without_example(entry, side):
            in_force.entries.append((side, entry))

    def _inherit(self, in_force: InForce, trial: Trial, entry: Known, side: Target, plain: Target) -> None:
        """An entry of a backend's framework is in force where it is on the plain framework."""
        if not trial.op.has_binding(plain):
            return
        there = InForce()
        self._replay(there, plain_trial(trial, side, plain), entry, plain)
        if there.entries:
            in_force.entries.append((side, entry))
        for _, example in there.reproduced:
            evidence = _covered_fault(trial, entry, side, example.case)
            if evidence and self._uncovered(entry, trial.op, example.case, evidence.fault) is not evidence.fault:
                in_force.reproduced.append((entry, evidence))

    def _replay_example(self, in_force: InForce, trial: Trial, entry: Known, side: Target) -> None:
        op = trial.op
        # An entry is written for one binding and variant. Others inherit it where its example fails on them too.
        is_own = op.name in (entry.operator, *entry.examples) and entry.target in (side.kind, side.name)
        is_own &= not entry.shipped or op.shipped
        try:
            case = entry.case(op)
        except ValueError as error:
            if is_own:
                raise MappingError(f"the example does not fit: {error}", entry.place, operator=op.name) from None
            return
        if is_own and entry.when and not entry.shipped:
            try:
                evaluate(entry.when, values_of(op, case))
            except NoReferenceError as error:
                raise MappingError(f"on its own example, {error}", entry.place, operator=op.name) from None
        evidence = _covered_fault(trial, entry, side, case)
        if evidence:
            in_force.reproduced.append((entry, evidence))
        if evidence or entry.holds_unseen(side, self._version(side)):
            in_force.entries.append((side, entry))
        elif is_own:
            in_force.stale.append(f"{entry.place}: {op.name} on {side.name}: {entry.reason}")

    def _holds_without_example(self, entry: Known, side: Target) -> bool:
        """A shipped entry that has no example of this operator goes by that of its own."""
        version = self._version(side)
        if not entry.shipped or entry.holds_unseen(side, version):
            return True
        if side.recording:
            return entry.fits(version)  # It cannot run another operator's example.
        key = Matcher, entry.place, side
        if key not in self.engine.memory:
            self.engine.memory[key] = self._own_example_fails(entry, side)
        return bool(self.engine.memory[key])

    def _own_example_fails(self, entry: Known, side: Target) -> bool:
        owner = self.engine.loaded.get(entry.operator)
        if owner is None or not owner.shipped:
            owner = _catalogue()[entry.operator]
        trial = Trial(owner, Pair(side, side), self.engine.pool)
        return _covered_fault(trial, entry, side, entry.case(owner)) is not None

    def _program_fails(self, entry: Known, side: Target, example: Case) -> bool:
        key = (entry.place, side)
        if key not in self._failing_programs:
            with self.engine.clock.phase("known"):
                (checked,) = self.harness.checker.check([example])
            faults = [suspect.fault for suspect in checked.faults]
            self._failing_programs[key] = any(each.side == side and entry.is_kind_of(each) for each in faults)
        return self._failing_programs[key]


def _is_of_plain_inference(entry: Known) -> bool:
    """An exporter is given no other calls, so no other example is worth an export."""
    is_plain = not entry.outside and entry.check in ("value", "dtype", "shape")
    return is_plain and not ("usage" in entry.example and entry.through)


def _has_built_in_compiler(pair: Pair) -> bool:
    return any(side.mode.compiles and not side.mode.exports for side in pair.sides)


def _hangs_eagerly(entry: Known, side: Target, pair: Pair) -> bool:
    """The eager side's entry keeps such input from both, and a compiler's hang takes minutes to tell from its work."""
    is_twin = side.compiles and side.eager in pair.sides
    return is_twin and entry.verdict == "timeout" and entry.target == side.framework


def _is_given_to_compilers(entry: Known) -> bool:
    """A compiler's item makes no other calls, so no other example is worth a compilation."""
    if entry.outside or entry.check in ("tangent", "second_order", "alias"):
        return False
    return not entry.through or not {IN_PLACE, OUT, "out_operand"}.issuperset(entry.through)


def examples_to_compile(engine: Engine, op: Operator, side: Target) -> list[Case]:
    """The examples that will be replayed on a compiler in the runner as it is, and so can be compiled with others."""
    version = str(engine.pool[side].facts["version"])
    cases = []
    for entry in engine.known:
        if entry.program or entry.after or entry.verdict == "timeout" or not entry.owns(op):
            continue
        if entry.applies(op, side, version) and _is_given_to_compilers(entry):
            with contextlib.suppress(ValueError):  # The replay reports it.
                cases.append(entry.case(op))
    return [case for case in cases if offers(op, side, case)]


def _covered_fault(trial: Trial, entry: Known, side: Target, example: Case) -> Evidence[Result] | None:
    """The first fault of an entry's example that the entry covers."""
    only: Target | None = side
    if entry.verdict == "disagree" and not trial.separable:
        only = None
    if example.after:
        trial.pool[side].replace()
    with trial.expecting(entry.verdict, side):
        results = trial.run([example], only=only)
    if example.outside or entry.unstable:
        trial.pool[side].replace()  # It may have written out of bounds.
    for result in results:
        for fault in result.faults:
            if fault.side == side and entry.uncovered(trial.op, example, fault) is not fault:
                return Evidence.of_call(result, fault)
    return None
