"""How long each axis of a kernel's cases may get."""

from __future__ import annotations

import time
from collections.abc import Sequence

from pytest_craft.catalog.schema import BATCH
from pytest_craft.oracle.reference import Reference
from pytest_craft.program.case import Case
from pytest_craft.sources.kernels.callee import Callee
from pytest_craft.sources.kernels.operator import KernelOperator
from pytest_craft.sources.sizes import HUGE, LIMITS, MEDIUM, Limits, Sizes, Stretch

#: A kernel's item has many times the time of an operator's.
_LIMITS = {
    "quick": LIMITS["quick"]._replace(memory=4 << 20, gradient_memory=1 << 20),
    "default": Limits(HUGE, 16 << 20, 64_000, 4 << 20),
    "deep": LIMITS["deep"],
}
#: An interpreter or a Python loop may take longer than this for one call. The axis then grows no further.
_SLOW_SECONDS = 0.4
_TIMED_GROWTH = 4
#: A case that costs more than one part in this many of the limit is dear.
_DEAR_SHARE = 32


class Reach(Sizes):
    """By the cost of the reference, as for any operator, and by the time that a call takes."""

    op: KernelOperator

    def __init__(self, op: KernelOperator, effort: str, timed: Sequence[Callee]) -> None:
        super().__init__(op, effort)
        self.limits, self.timed = _LIMITS[effort], timed
        self.builds_kernels = any(callee.side.builds_kernels for callee in timed)
        self.seconds = _SLOW_SECONDS * (10 if self.is_deep else 1)
        self.dear = self.limits.memory // _DEAR_SHARE
        #: The letters that time has cut short, each with the length that it reached.
        self.cut: dict[str, int] = {}
        self._quick: dict[Stretch, int] = {}

    def of(self, letters: Sequence[str], most: int) -> int:
        """The greatest of the usual lengths, up to `most`, that these letters can have together; 0 if none."""
        stretch = Stretch(tuple(letters))
        length = self._affordable(stretch, min(most, self.limits.length))
        if length > MEDIUM and not self._is_quick(stretch, length):
            return self.of(letters, length - 1)
        return length

    def has_gradient(self, letters: Sequence[str], length: int) -> bool:
        return self._costs[Stretch(tuple(letters))][length] <= self.limits.gradient_memory

    def is_dear(self, letters: Sequence[str], length: int) -> bool:
        """Whether the other axes are better kept as short as they can be."""
        costs = self._costs.get(Stretch(tuple(letters)), {})
        return costs.get(min((each for each in costs if each >= length - 4), default=0), 0) > self.dear

    def _is_quick(self, stretch: Stretch, length: int) -> bool:
        name = " and ".join(stretch.letters).replace(BATCH, "the batch")
        reached = self._quick.get(stretch, MEDIUM // _TIMED_GROWTH)
        while reached < length and name not in self.cut:
            further = min(length, max(MEDIUM, reached * _TIMED_GROWTH))
            # A first call at a new size may also compile or tune.
            if all(self._seconds(stretch, further) > self.seconds for _ in range(2)):
                self.cut[name] = reached
            else:
                reached = self._quick[stretch] = further
        return reached >= length

    def _seconds(self, stretch: Stretch, length: int) -> float:
        sampler, layout = self._layout(stretch, length, self.op.dtypes[0])
        if layout is None:
            return 0
        case, start = sampler.case(layout), time.monotonic()
        for callee in self.timed:
            callee.run(case)
        return time.monotonic() - start

    def _reference(self, case: Case) -> Reference:
        """The definition's runner must not be interrupted, so it is asked before the cost is measured."""
        self._is_warm = False
        return super()._reference(case)
