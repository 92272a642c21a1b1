"""Shrinking a failing case with Hypothesis: structure first, then values, within a limit."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import hypothesis
import numpy as np
from hypothesis import Phase
from hypothesis import strategies as st

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine import reductions
from pytest_craft.engine.reductions import Dials
from pytest_craft.program.case import Case
from pytest_craft.strategies.search import explicit_settings

# Hypothesis shrinks only what it has drawn itself. So each dial is drawn as a byte, and every value past its last rung
# means "as in the failing case": an early draw is then that case, whichever phase it came from, and shrinking the draw
# turns the dials down. A long ladder is thinned to leave most values past its end; the next round takes it further.
_MAX_RUNGS = 24
_DRAWS = 50
_ROUNDS = 3


class _StillFailsError(Exception):
    pass


class Shrinker:
    """The limit that normally applies is the number of runs, so a result does not depend on the machine's speed."""

    def __init__(self, op: Operator, fails: Callable[[Case], bool], runs: int, seconds: float) -> None:
        self.op, self._fails, self.runs = op, fails, runs
        self.deadline = time.monotonic() + seconds
        self._verdicts: dict[str, bool] = {}

    @property
    def spent(self) -> bool:
        return self.runs <= 0 or time.monotonic() > self.deadline

    def fails(self, case: Case | None) -> bool:
        """Once the limit is reached, every case that has not been seen counts as passing."""
        if case is None:
            return False
        if case.digest not in self._verdicts:
            self._verdicts[case.digest] = not self.spent and self._fails(case)
            self.runs -= 1
        return self._verdicts[case.digest]

    def shrink(self, case: Case) -> Case:
        self._verdicts[case.digest] = True
        contiguous = case.with_args({name: replace(each, strided=False) for name, each in case.tensors.items()})
        case = contiguous if self.fails(contiguous) else case
        for _ in range(_ROUNDS):
            before = case.digest
            for reduction in self._reductions(case):
                if not self.spent:
                    case = self._turn_down(reduction(self.op, case)) or case
            if case.digest == before:
                break
        return case

    def _reductions(self, case: Case) -> Iterator[Callable[[Operator, Case], Dials]]:
        if not case.outside:
            yield from (partial(reductions.sizes, anchor=anchor) for anchor in ("front", "back", "ends"))
            yield from (reductions.axes, reductions.options)
        yield from (partial(reductions.values, singly=singly) for singly in (False, True))

    def _turn_down(self, dials: Dials) -> Case | None:
        """The simplest failing case on these dials; None if that is the present one."""
        ladders = [_thinned(ladder) for ladder in dials.ladders]
        top = tuple(len(ladder) - 1 for ladder in ladders)
        movable = [number for number, rung in enumerate(top) if rung]

        @cache
        def failing(rungs: tuple[int, ...]) -> Case | None:
            case = dials.build([ladder[rung] for ladder, rung in zip(ladders, rungs, strict=True)])
            return case if self.fails(case) else None

        def turned(setting: Mapping[int, int]) -> tuple[int, ...]:
            return tuple(min(setting.get(number, rung), rung) for number, rung in enumerate(top))

        # Starting Hypothesis costs as much as a hundred runs, so it is not started where a glance settles the matter.
        if not movable or (bottom := failing((0,) * len(top))):
            return bottom if movable else None
        if len(movable) == 1:
            return next(filter(None, (failing(turned({movable[0]: n})) for n in range(top[movable[0]]))), None)
        if not any(
            failing(turned({number: rung}))
            for number in movable
            for rung in (0, 1, top[number] - 1)
            if rung < top[number]
        ):
            return None
        best: list[Case | None] = [None]

        @hypothesis.seed(0)
        @explicit_settings(_DRAWS, Phase.generate, Phase.shrink)
        @hypothesis.given(st.binary(min_size=len(movable), max_size=len(movable)))
        def passes(drawn: bytes) -> None:
            if case := failing(turned(dict(zip(movable, drawn, strict=True)))):
                best[0] = case
                raise _StillFailsError

        run: Callable[[], None] = passes
        with contextlib.suppress(_StillFailsError):
            run()
        return best[0]


def _thinned(ladder: Sequence[Any]) -> Sequence[Any]:
    """At most _MAX_RUNGS rungs, dense at both ends."""
    last = len(ladder) - 1
    if last < _MAX_RUNGS:
        return ladder
    steps = np.geomspace(1, last / 2, _MAX_RUNGS // 2 - 1).astype(int).tolist()
    return [ladder[rung] for rung in sorted({0, last, *steps, *(last - step for step in steps)})]
