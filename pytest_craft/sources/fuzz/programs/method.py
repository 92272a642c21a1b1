"""The rounds of a `programs` campaign."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from pytest_craft.engine.programs.checked import Checked
from pytest_craft.errors import UsageError
from pytest_craft.program.case import Case
from pytest_craft.sources.fuzz.method import Row, Setting, choose_policy
from pytest_craft.sources.fuzz.programs.generator import Candidate, Generator

POLICIES = ("turns", "random")
#: An operator that was in so many refused programs, and in none that ran, is no longer called.
_REFUSALS = 3
#: If so many proposals in a row hold nothing that runs, the mappings have too few operators.
_EMPTY_PROPOSALS = 50


def create(setting: Setting) -> Programs:
    options = setting.context.engine.options
    for name in ("nodes", "data", "model"):
        if getattr(options, name):
            raise UsageError(f"--craft-{name} has no effect on --craft-fuzz=programs, which writes its own programs")
    policy = choose_policy("programs", options.policy, POLICIES)
    return Programs(policy, Generator(setting.harness, takes_turns=policy == "turns"))


class Programs:
    def __init__(self, policy: str, generator: Generator) -> None:
        self.policy, self.generator = policy, generator
        self.settings: Mapping[str, Any] = {}
        #: The operators of programs that the compiler ran, and how often each other one was in a program it refused.
        self._ran: set[str] = set()
        self._refused: Counter[str] = Counter()
        self._pending: list[Candidate] = []

    def propose(self, count: int, rng: np.random.Generator) -> list[Case]:
        self._pending = []
        for _ in range(_EMPTY_PROPOSALS):
            self._pending += self.generator.screened(self.generator.candidates(count - len(self._pending), rng))
            if len(self._pending) == count:
                break
        return [each.case for each in self._pending]

    def learn(self, checked: Sequence[Checked]) -> list[Row]:
        rows = [self._learn(*both) for both in zip(self._pending, checked, strict=True)]
        self._bar()
        return rows

    def _learn(self, candidate: Candidate, checked: Checked) -> Row:
        operators = [node.operator for node in candidate.case.program.nodes]
        refusals = [each.fault.detail for each in checked.listed if each.fault.verdict == "unsupported"]
        doubts = [each.fault.detail for each in checked.listed if each.fault.verdict == "unjudged"]
        if checked.compared:
            self._ran.update(operators)
        elif refusals and candidate.kind == "operator":
            self._refused.update(set(operators))
        return {
            "kind": candidate.kind,
            "operators": " ".join(operators),
            "compared": int(checked.compared),
            "gradients": int(checked.has_gradients),
            "unjudged": "".join([*refusals, *doubts][:1])[:200],
        }

    def _bar(self) -> None:
        self.generator.barred = {name for name, count in self._refused.items() if count >= _REFUSALS} - self._ran

    def state(self) -> dict[str, Any]:
        return {"tried": dict(self.generator.tried or {}), "ran": sorted(self._ran), "refused": dict(self._refused)}

    def restore(self, state: Mapping[str, Any]) -> None:
        if self.generator.tried is not None:
            self.generator.tried = Counter(state["tried"])
        self._ran, self._refused = set(state["ran"]), Counter(state["refused"])
        self._bar()

    def gauges(self) -> dict[str, float]:
        return {"operators": len(self._ran)}

    def measurements(self, rows: Iterable[Mapping[str, str]]) -> dict[str, Any]:
        return {"kinds": dict(Counter(row["kind"] for row in rows)), "refused": sorted(self.generator.barred)}

    def tables(self, rows: Iterable[Mapping[str, str]]) -> dict[str, list[Row]]:
        totals: dict[str, Counter[str]] = defaultdict(Counter)
        for row in rows:
            counts = {name: int(row[name]) for name in ("compared", "gradients")}
            totals[row["kind"]].update(programs=1, **counts, failing=int(bool(row["faults"])))
        return {"kinds": [{"kind": kind, **counts} for kind, counts in sorted(totals.items())]}
