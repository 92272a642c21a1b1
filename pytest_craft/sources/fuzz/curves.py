"""Figures over the rounds of a campaign, in a bounded number of points."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

import psutil

MAX_POINTS = 200


@dataclass
class Curves:
    points: dict[str, list[list[float]]] = field(default_factory=dict)
    #: The least number of rounds between two points, and the round of the last.
    step: int = 1
    last: int = 0

    def is_due(self, round_: int) -> bool:
        return round_ >= self.last + self.step

    def add(self, round_: int, figures: Mapping[str, float]) -> None:
        if round_ == self.last:
            return
        self.last = round_
        for name, value in figures.items():
            self.points.setdefault(name, []).append([round_, value])
        if any(len(each) > MAX_POINTS for each in self.points.values()):
            self.points = {name: each[(len(each) - 1) % 2 :: 2] for name, each in self.points.items()}
            self.step = 2 * round_ // MAX_POINTS


def resident_memory() -> dict[str, float]:
    """In MiB. Pages that a runner shares with its template are counted for both."""
    return _memory_in(int(time.monotonic()))


@lru_cache(maxsize=1)  # Finding the runners takes as long as checking a model.
def _memory_in(second: int) -> dict[str, float]:
    me, runners = psutil.Process(), 0
    for child in me.children(recursive=True):
        with contextlib.suppress(psutil.Error):
            runners += child.memory_info().rss
    return {"memory of pytest (MiB)": me.memory_info().rss >> 20, "memory of runners (MiB)": runners >> 20}
