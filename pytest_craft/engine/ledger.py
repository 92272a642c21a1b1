"""The known findings that hold for one item, as shown by replaying their examples."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from pytest_craft.engine.known import Known
from pytest_craft.engine.trial import Result, Trial
from pytest_craft.errors import MappingError
from pytest_craft.oracle.inputs import case_classes
from pytest_craft.oracle.reference import holds, values_of
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program.case import Case
from pytest_craft.runner.target import Target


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
                    self._replay(entry, side)
        self.deadly = [e for _, e in self.active if e.verdict in ("crash", "timeout") and (e.when or e.inputs)]

    def _replay(self, entry: Known, side: Target) -> None:
        if not entry.owns(self.op):
            self.active.append((side, entry))
            return
        # An entry is written for one binding and variant. Others inherit it where its example fails on them too.
        own = entry.operator == self.op.name and entry.target == side.kind
        own &= not entry.shipped or self.op.shipped
        try:
            case = entry.case(self.op)
        except ValueError as error:
            if own:
                raise MappingError(f"the example does not fit: {error}", entry.place, operator=self.op.name) from None
            return
        alone = side if entry.verdict != "disagree" or self.trial.separable else None
        if case.after:
            self.trial.pool[side].replace()
        with self.trial.expecting(entry.verdict, side):
            results = self.trial.run([case], only=alone)
        found = [
            (result, fault, entry)
            for result in results
            for fault in result.faults
            if fault.side == side and entry.uncovered(self.op, case, fault) is not fault
        ]
        if case.outside or entry.unstable:
            self.trial.pool[side].replace()  # It may have written out of bounds.
        self.reproduced += found[:1]
        if found or entry.unstable:
            self.active.append((side, entry))
        elif own:
            self.stale.append(f"{entry.place}: {entry.operator} on {side.name}: {entry.reason}")

    def uncovered(self, case: Case, fault: Fault) -> Fault | None:
        """What is left of a fault when the known findings are taken away."""
        rest: Fault | None = fault
        for side, entry in self.active:
            if rest and side == fault.side:
                rest = entry.uncovered(self.op, case, rest)
        return rest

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
