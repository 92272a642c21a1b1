"""A backend's framework without the backend, which tells whose fault a wrong result is."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.harness import Harness
from pytest_craft.engine.known import Known
from pytest_craft.engine.trial import Trial
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array
from pytest_craft.runner.backend import IDLE_VARIANT
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Pair, Target


def baseline(pool: Pool, side: Target) -> Target:
    """The plain framework; for a backend that is a mode, under a mode that changes nothing."""
    variant = pool[side].facts.get(IDLE_VARIANT)
    if variant:
        return replace(side, variant=variant).plain
    return side.plain


def is_inherited(entry: Known, op: Operator, side: Target) -> bool:
    """Whether the entry is about a backend's framework, and not about the backend."""
    return side.is_backend_for(op) and entry.target.partition("@")[0] == side.framework


def plain_trial(trial: Trial, side: Target, plain: Target) -> Trial:
    return Trial(trial.op, _plain_pair(trial.pair, side, plain), trial.pool, trial.rule)


def _plain_pair(pair: Pair, side: Target, plain: Target) -> Pair:
    source, target = (plain if each == side else each for each in pair.sides)
    return Pair(source, target)


def plain_faults(trial: Trial, case: Case, fault: Fault, plain: Target) -> list[Fault] | None:
    """The faults of the call on `plain`, in place of the fault's side. None if it cannot be asked."""
    if not trial.op.has_binding(plain):
        return None
    trial = plain_trial(trial, fault.side, plain)
    only: Target | None = plain
    if fault.verdict == "disagree" and not trial.separable:
        only = None
    if case.after:
        trial.pool[plain].replace()
    with trial.expecting(fault.verdict, plain):
        results = trial.run([case], only=only)
    if case.outside:
        trial.pool[plain].replace()  # It may have written out of bounds.
    if not results:
        return None
    return [each for each in results[0].faults if each.side == plain]


def plain_program_faults(harness: Harness, case: Case, side: Target, plain: Target) -> list[Fault] | None:
    checker = Harness(harness.engine, harness.operators, _plain_pair(harness.pair, side, plain)).checker
    (checked,) = checker.check([case])
    faults = [each.fault for each in checked.faults if each.fault.side == plain]
    if not faults and not checked.compared:
        return None
    return faults


def is_same_place(fault: Fault, other: Fault) -> bool:
    return (fault.verdict, fault.check, fault.output) == (other.verdict, other.check, other.output)


@np.errstate(all="ignore")
def shared_positions(fault: Fault, other: Fault, by_value: bool) -> Array:
    """The elements that both get wrong; with `by_value`, by the same amount to a tenth of it."""
    assert fault.observed is not None
    assert fault.expected is not None
    if other.observed is None or other.observed.shape != fault.observed.shape:
        return fault.positions[:0]
    both: Array = np.intersect1d(fault.positions, other.positions)
    if not by_value:
        return both
    got, theirs, right = (each.reshape(-1)[both] * 1.0 for each in (fault.observed, other.observed, fault.expected))
    error = np.where(np.isfinite(got - right), np.abs(got - right), np.abs(theirs))
    is_same = (got == theirs) | (np.isnan(got) & np.isnan(theirs)) | (np.abs(got - theirs) < error / 10)
    same: Array = both[is_same]
    return same


def uncovered_on_backend(entry: Known, op: Operator, case: Case, fault: Fault, plain: list[Fault]) -> Fault | None:
    """As `Known.uncovered`, for an entry of the framework: it covers only what the plain framework gets wrong too.

    One that would cover any result also needs the two results to be the same.
    """
    left = entry.uncovered(op, case, fault)
    alike = [each for each in plain if is_same_place(fault, each) and entry.uncovered(op, case, each) is not each]
    if left is fault or not alike:
        return fault
    if not fault.positions.size or fault.observed is None or fault.expected is None:
        return left
    is_covered = np.zeros(fault.positions.size, bool)
    for other in alike:
        is_covered |= np.isin(fault.positions, shared_positions(fault, other, by_value=entry.is_unbounded))
    if left:
        is_covered &= ~np.isin(fault.positions, left.positions)
    if is_covered.all():
        return None
    if not is_covered.any():
        return fault
    return replace(fault, positions=fault.positions[~is_covered])
