"""Shrinking a failing case by ordered passes. A pass tries smaller cases one by one, or lets Hypothesis choose."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeAlias

import hypothesis
import numpy as np
from hypothesis import Phase
from hypothesis import strategies as st

from pytest_craft.engine.suspect import Evidence, R
from pytest_craft.program.case import Case
from pytest_craft.strategies.search import explicit_settings

# Hypothesis shrinks only what it has drawn itself. So each variable is drawn as a byte, and every value past its last
# means "as in the failing case": an early draw is then that case, whichever phase it came from, and shrinking the draw
# simplifies it. A long list is thinned to leave most bytes past its end; the next round takes it further.
_MAX_VALUES = 24
_DRAWS = 50

Pass: TypeAlias = Callable[["Shrinker[R]"], None]


@dataclass(frozen=True)
class Space:
    """The cases that differ from a failing one in some variables, such as the lengths of its axes."""

    #: For each variable, its values from the simplest to the present one.
    variables: Sequence[Sequence[Any]]
    #: The case for one value of each variable; None if that would break a constraint.
    build: Callable[[Sequence[Any]], Case | None]


class Shrinker(Generic[R]):
    """The limit that normally applies is the number of runs, so a result does not depend on the machine's speed.

    `attempt` gives the same fault in another case, if that has it.
    """

    def __init__(
        self, start: Evidence[R], attempt: Callable[[Case], Evidence[R] | None], runs: int, seconds: float
    ) -> None:
        self.best, self._attempt, self._runs = start, attempt, runs
        self._deadline = time.monotonic() + seconds
        self._tried: dict[str, Evidence[R] | None] = {start.case.digest: start}

    @property
    def is_spent(self) -> bool:
        return self._runs <= 0 or time.monotonic() > self._deadline

    def run(self, passes: Iterable[Pass[R]]) -> Evidence[R]:
        for shrink_pass in passes:
            if not self.is_spent:
                shrink_pass(self)
        return self.best

    def has_tried(self, case: Case) -> bool:
        return case.digest in self._tried

    def fails(self, case: Case | None) -> Evidence[R] | None:
        """Once the limit is reached, every case that has not been tried counts as passing."""
        if case is None:
            return None
        if case.digest not in self._tried:
            self._tried[case.digest] = None
            if not self.is_spent:
                self._tried[case.digest] = self._attempt(case)
            self._runs -= 1
        return self._tried[case.digest]

    def adopt(self, evidence: Evidence[R]) -> None:
        if evidence is not self.best:
            self._tried[self.best.case.digest] = None  # A model's evidence holds all of its values.
            self.best = evidence


def greedy(candidates: Callable[[Evidence[R]], Iterable[Case]]) -> Pass[R]:
    """Take the first candidate that still fails, and begin again from that, until none does."""

    def first_failing(shrinker: Shrinker[R]) -> Evidence[R] | None:
        for case in candidates(shrinker.best):
            if shrinker.is_spent:
                break
            if case.program.nodes and not shrinker.has_tried(case) and shrinker.fails(case):
                return shrinker.fails(case)
        return None

    def shrink_pass(shrinker: Shrinker[R]) -> None:
        while smaller := first_failing(shrinker):
            shrinker.adopt(smaller)

    return shrink_pass


def repeated(passes: Sequence[Pass[R]], times: int) -> Pass[R]:
    """Run the passes again while they make progress."""

    def shrink_pass(shrinker: Shrinker[R]) -> None:
        for _ in range(times):
            before = shrinker.best
            if shrinker.run(passes) is before:
                break

    return shrink_pass


def by_hypothesis(space_around: Callable[[Case], Space]) -> Pass[R]:
    """Move to the simplest failing case of a space."""

    def shrink_pass(shrinker: Shrinker[R]) -> None:
        simplest = _SpaceSearch(shrinker, space_around(shrinker.best.case)).simplest()
        if simplest:
            shrinker.adopt(simplest)

    return shrink_pass


class _StillFailsError(Exception):
    pass


class _SpaceSearch(Generic[R]):
    """A point holds, for each variable, the index of its value."""

    def __init__(self, shrinker: Shrinker[R], space: Space) -> None:
        self.shrinker, self.build = shrinker, space.build
        self.variables = [_thinned(values) for values in space.variables]
        self.present = tuple(len(values) - 1 for values in self.variables)
        self.movable = [number for number, index in enumerate(self.present) if index]
        self.at = cache(self._at)

    def _at(self, point: tuple[int, ...]) -> Evidence[R] | None:
        chosen = [values[index] for values, index in zip(self.variables, point, strict=True)]
        return self.shrinker.fails(self.build(chosen))

    def _moved(self, changes: Mapping[int, int]) -> Evidence[R] | None:
        point = list(self.present)
        for number, index in changes.items():
            point[number] = min(index, point[number])
        return self.at(tuple(point))

    def simplest(self) -> Evidence[R] | None:
        """Starting Hypothesis costs as much as a hundred runs, so it is not started where a few settle the matter."""
        if not self.movable:
            return None
        origin = self.at((0,) * len(self.present))
        if origin:
            return origin
        if len(self.movable) == 1:
            return self._along(self.movable[0], range(self.present[self.movable[0]]))
        for number in self.movable:
            if self._along(number, (0, 1, self.present[number] - 1)):
                return self._shrunk_draw()
        return None

    def _along(self, number: int, indices: Iterable[int]) -> Evidence[R] | None:
        """The first of these simpler values of one variable with which the case still fails."""
        for index in indices:
            if index < self.present[number] and self._moved({number: index}):
                return self._moved({number: index})
        return None

    def _shrunk_draw(self) -> Evidence[R] | None:
        failing: list[Evidence[R] | None] = [None]

        @hypothesis.seed(0)
        @explicit_settings(_DRAWS, Phase.generate, Phase.shrink)
        @hypothesis.given(st.binary(min_size=len(self.movable), max_size=len(self.movable)))
        def passes(drawn: bytes) -> None:
            evidence = self._moved(dict(zip(self.movable, drawn, strict=True)))
            if evidence:
                failing.append(evidence)
                raise _StillFailsError

        run: Callable[[], None] = passes
        with contextlib.suppress(_StillFailsError):
            run()
        return failing[-1]


def _thinned(values: Sequence[Any]) -> Sequence[Any]:
    """At most _MAX_VALUES of them, dense at both ends."""
    last = len(values) - 1
    if last < _MAX_VALUES:
        return values
    indices = {0, last}
    for step in np.geomspace(1, last / 2, _MAX_VALUES // 2 - 1).astype(int).tolist():
        indices |= {step, last - step}
    return [values[index] for index in sorted(indices)]
