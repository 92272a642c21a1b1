"""Candidate programs for one pair: cheap to make, and each with the choices that made it."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pytest_craft.engine.harness import Harness
from pytest_craft.engine.programs.execute import program_job
from pytest_craft.engine.whole.abilities import abilities
from pytest_craft.engine.whole.reference import interpret
from pytest_craft.errors import UsageError
from pytest_craft.oracle.reference import NoReferenceError, quiet
from pytest_craft.program.case import Case
from pytest_craft.sources.fuzz.programs import again, calls, folds, numbers, tiles, writes
from pytest_craft.sources.fuzz.programs.choices import Choices
from pytest_craft.sources.fuzz.programs.draft import Draft
from pytest_craft.sources.fuzz.programs.palette import Palette

#: Each kind of program, with its share. The last two have a caller, and so are compiled one at a time.
KINDS: dict[str, tuple[float, Callable[[Draft], Case]]] = {
    "operator": (36, calls.one_operator),
    "writes": (19, writes.writes),
    "folds": (17, folds.folds),
    "numbers": (10, numbers.numbers),
    "tiles": (9, tiles.tiles),
    "block": (4, calls.block),
    "again": (3.5, again.again),
    "returned alias": (1, writes.returned_alias),
}
_TRIES = 8


@dataclass(frozen=True)
class Candidate:
    case: Case
    kind: str
    #: Each choice that made it, as `topic: option`.
    features: frozenset[str]


class Generator:
    def __init__(self, harness: Harness, takes_turns: bool = True, kinds: Sequence[str] = tuple(KINDS)) -> None:
        """Unless it `takes_turns`, each choice is made at random."""
        self.harness = harness
        self.eager, self.side = sorted(harness.pair.sides, key=lambda side: side.compiles)
        if self.eager.compiles or not self.side.compiles or self.eager.framework != self.side.framework:
            pair = f"{self.side.framework}:{self.side.framework}@MODE"
            raise UsageError(
                f"--craft-fuzz=programs compares a compiler with its own framework, as in {pair}, "
                f"and {harness.pair.name} is no such pair"
            )
        self.palette = Palette(harness.operators, harness.pair)
        #: How often each feature has been chosen.
        self.tried: Counter[str] | None = Counter() if takes_turns else None
        #: Operators that the compiler refuses.
        self.barred: set[str] = set()
        self.shares = {kind: KINDS[kind][0] for kind in kinds}
        able = abilities(self.side)
        if not able.varies_sizes:
            self.shares.pop("again", None)
        if not (able.keeps_aliases and self.side.spec.has_views):
            self.shares.pop("returned alias", None)

    def candidates(self, count: int, rng: np.random.Generator) -> list[Candidate]:
        """At most so many. Each has one right result, and no framework has run it."""
        found = []
        with quiet:
            for _ in range(count):
                candidate = self._candidate(Choices(rng, self.tried).pick("kind", self.shares), rng)
                if candidate:
                    found.append(candidate)
        return found

    def _candidate(self, kind: str, rng: np.random.Generator) -> Candidate | None:
        for _ in range(_TRIES):
            draft = Draft(self.palette, self.side, Choices(rng, self.tried))
            with contextlib.suppress(NoReferenceError):
                case = KINDS[kind][1](draft)
                if self.barred.isdisjoint(node.operator for node in case.program.nodes):
                    return Candidate(case, kind, frozenset([f"kind: {kind}", *draft.choices.features]))
        return None

    def screened(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Those that eager execution runs, without the gradients that it does not give. That costs no compilation.

        One with a number outside its dtype stays although it is refused: the compiler may give a wrong result instead.
        """
        operators = self.harness.operators
        jobs = [program_job(each.case, operators, self.eager) for each in candidates]
        kept = []
        for candidate, outcome in zip(candidates, self.harness.engine.pool[self.eager].run(jobs), strict=True):
            if outcome.gradients is None:
                candidate = replace(candidate, case=replace(candidate.case, wrt=()))
            if outcome.outputs is not None or (not outcome.death and self._has_wide_number(candidate.case)):
                kept.append(candidate)
        return kept

    def _has_wide_number(self, case: Case) -> bool:
        with contextlib.suppress(NoReferenceError):
            first = interpret(case, self.harness.operators, self.side)[0]
            return bool(first.wide) and not first.overflows
        return False
