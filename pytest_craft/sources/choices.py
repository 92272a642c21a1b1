"""Values of an option that the source rejected in every case, and that were therefore never compared."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pytest_craft.engine.trial import Result, Trial
from pytest_craft.oracle.judge import is_unsupported
from pytest_craft.program.case import Case
from pytest_craft.strategies.validity import violation

#: Accepted cases that are kept, each of another layout, to try a rejected value in.
_KEPT_CASES = 16


@dataclass
class Rejected:
    option: str
    value: Any
    message: str

    def describe(self, source: str) -> str:
        return f"{source} rejects every case with {self.option} = {self.value!r}, so that is never compared"


class Choices:
    def __init__(self, trial: Trial) -> None:
        self.trial, self.op, self.source = trial, trial.op, trial.pair.source
        self.names = [name for name, param in self.op.params.items() if param.choice]
        #: Both by the name of an option and the `repr` of its value.
        self.accepted: set[tuple[str, str]] = set()
        self.rejected: dict[tuple[str, str], Rejected] = {}
        #: Accepted cases, by their layout.
        self.kept: dict[str, Case] = {}

    def add(self, result: Result) -> None:
        case = result.case
        for name in self.names:
            key = (name, repr(case.args[name]))
            if not result.rejection:
                self.accepted.add(key)
            elif key not in self.rejected or is_unsupported(self.source, self.rejected[key].message):
                self.rejected[key] = Rejected(name, case.args[name], result.rejection)
        if not result.rejection and len(self.kept) < _KEPT_CASES:
            self.kept.setdefault(case.layout, case)

    def never_accepted(self) -> Iterator[Rejected]:
        """A value may have met only cases that were rejected for another cause, so it is tried in accepted ones."""
        for key, rejected in self.rejected.items():
            if key in self.accepted or not self.kept:
                continue
            cases = []
            for case in self.kept.values():
                changed = case.with_args({rejected.option: rejected.value}).without_gradients()
                if not violation(self.op, changed.args):
                    cases.append(changed)
            outcomes = self.trial.collect(self.trial.submit(cases, only=self.source)).memo.values()
            if all(outcome.outputs is None for outcome, _ in outcomes):
                yield rejected
