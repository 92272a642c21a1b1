"""The known findings that hold for one item, as shown by replaying their examples."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import numpy as np

from pytest_craft.catalog.loader import load_catalog
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.known import Known
from pytest_craft.engine.trial import Result, Trial
from pytest_craft.errors import MappingError
from pytest_craft.oracle.inputs import case_classes
from pytest_craft.oracle.reference import NoReferenceError, evaluate, holds, values_of
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program.case import Case
from pytest_craft.runner.target import Pair, Target


@cache
def _catalogue() -> dict[str, Operator]:
    return load_catalog().operators


class Ledger:
    """An entry covers faults only while its own example still fails. A fixed defect then hides nothing."""

    def __init__(self, trial: Trial, entries: Iterable[Known]) -> None:
        self.trial, self.op = trial, trial.op
        self.active: list[tuple[Target, Known]] = []
        self.reproduced: list[tuple[Result, Fault, Known]] = []
        self.stale: list[str] = []
        for entry in (each for each in entries if each.program is None):
            for side in dict.fromkeys(trial.pair.sides):
                if side.is_a(entry.target) and entry.applies(self.op, side, trial.pool[side].facts["version"]):
                    self._admit(entry, side)
        self.deadly = [e for _, e in self.active if e.verdict in ("crash", "timeout") and (e.when or e.inputs)]

    def _admit(self, entry: Known, side: Target) -> None:
        unseen = entry.holds_unseen(side, self.trial.pool[side].facts["version"])
        if not entry.owns(self.op):
            if not entry.shipped or unseen or self._fails_elsewhere(entry, side):
                self.active.append((side, entry))
            return
        # An entry is written for one binding and variant. Others inherit it where its example fails on them too.
        own = self.op.name in (entry.operator, *entry.examples) and entry.target == side.kind
        own &= not entry.shipped or self.op.shipped
        try:
            case = entry.case(self.op)
        except ValueError as error:
            if own:
                raise MappingError(f"the example does not fit: {error}", entry.place, operator=self.op.name) from None
            return
        if own and entry.when and not entry.shipped:
            try:
                evaluate(entry.when, values_of(self.op, case))
            except NoReferenceError as error:
                raise MappingError(f"on its own example, {error}", entry.place, operator=self.op.name) from None
        found = _replay(self.trial, entry, side, case)
        self.reproduced += found[:1]
        if found or unseen:
            self.active.append((side, entry))
        elif own:
            self.stale.append(f"{entry.place}: {self.op.name} on {side.name}: {entry.reason}")

    def _fails_elsewhere(self, entry: Known, side: Target) -> bool:
        """A shipped entry that has no example of this operator goes by that of its own."""
        owner = _catalogue()[entry.operator]
        if side.recording:
            return entry.fits(self.trial.pool[side].facts["version"])  # It cannot run another operator's example.
        return bool(_replay(Trial(owner, Pair(side, side), self.trial.pool), entry, side, entry.case(owner)))

    def uncovered(self, case: Case, fault: Fault) -> Fault | None:
        """What is left of a fault when the known findings are taken away."""
        return self.split(case, fault)[0]

    def split(self, case: Case, fault: Fault) -> tuple[Fault | None, list[tuple[Known, Fault]]]:
        """What is left of a fault, and each entry that took a part of it, with that part."""
        rest = fault
        taken: list[tuple[Known, Fault]] = []
        for side, entry in self.active:
            left = entry.uncovered(self.op, case, rest) if side == fault.side else rest
            if left is None:
                return None, [*taken, (entry, rest)]
            if left is not rest:
                taken.append((entry, replace(rest, positions=np.setdiff1d(rest.positions, left.positions))))
                rest = left
        return rest, taken

    def defused(self, case: Case) -> Case | None:
        """The case without what a known crash or hang says in so many words would end it; None if nothing is left.

        In an elementwise operator a harmless element takes the place of each fatal one, so the rest are still tried.
        """
        if not self.deadly:
            return case
        fatal = np.asarray(False)
        for entry in self.deadly:
            if entry.check != "value" and not case.wrt:
                continue
            if entry.takes(self.op, case, case_classes(case) if entry.inputs else frozenset()):
                mask = holds(entry.when, values_of(self.op, case))
                fatal = fatal | (mask if self.op.elementwise and not case.outside else mask.any())
        if not fatal.any():
            return case
        if fatal.all() or any(tensor.shape != fatal.shape for tensor in case.tensors.values()):
            return None
        return case.with_args(
            {name: replace(t, data=np.where(fatal, t.data[~fatal][0], t.data)) for name, t in case.tensors.items()}
        )


def _replay(trial: Trial, entry: Known, side: Target, case: Case) -> list[tuple[Result, Fault, Known]]:
    """The faults of an entry's example that the entry covers."""
    alone = side if entry.verdict != "disagree" or trial.separable else None
    if case.after:
        trial.pool[side].replace()
    with trial.expecting(entry.verdict, side):
        results = trial.run([case], only=alone)
    if case.outside or entry.unstable:
        trial.pool[side].replace()  # It may have written out of bounds.
    found = []
    for result in results:
        for fault in result.faults:
            if fault.side == side and entry.uncovered(trial.op, case, fault) is not fault:
                found.append((result, fault, entry))
    return found
