"""The search of one item: take cases from a source, examine them, look into their faults, and conclude."""

from __future__ import annotations

import contextlib
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic

from pytest_craft.engine.backends.participation import require_participation
from pytest_craft.engine.conclusion import NothingComparedError, conclude
from pytest_craft.engine.context import Context
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.suspect import R
from pytest_craft.engine.tally import Tally
from pytest_craft.engine.trial import Memo
from pytest_craft.errors import CraftError
from pytest_craft.program.case import Case
from pytest_craft.runner.target import Pair, Target

#: Calls a message: enough to hide the round trip, and few enough to keep to a budget.
CHUNK = 40


@dataclass(frozen=True)
class Batch:
    cases: Iterable[Case]
    #: The name under which its time is recorded.
    phase: str = "check"
    #: For calls, where to keep each side's results for the items of other pairs.
    memo: Memo | None = None
    #: For calls, how many go in one message.
    chunk: int = CHUNK
    #: For calls, the sides that are each judged alone. Without any, the source says which cases are valid.
    sides: Sequence[Target] = ()


class Examiner(ABC, Generic[R]):
    """Runs, judges and counts cases. There is one for calls of a single operator, and one for programs."""

    @abstractmethod
    def examine(self, batch: Batch) -> list[R]:
        """Faults that no known finding covers are kept for `investigate`."""

    @abstractmethod
    def investigate(self, is_last: bool) -> None:
        """Turn faults into the item's findings. Until the last call, they may be left to wait for plainer cases."""

    def explained(self, error: NothingComparedError) -> CraftError:
        """The error with its place in a file, where it has one."""
        return error


class Source(ABC, Generic[R]):
    """Where the cases of one item come from."""

    examiner: Examiner[R]

    @abstractmethod
    def batches(self) -> Iterator[Batch]:
        """Each is examined, and given to `learn`, before the next is asked for. The search may stop before the end."""

    def learn(self, results: Sequence[R]) -> None:
        """Take in the results of the latest batch."""

    def report(self) -> None:
        """Add to the item's result, once it has its findings and its outcome."""


class Search:
    def __init__(self, context: Context, pair: Pair, result: ItemResult) -> None:
        self.context, self.pair, self.result = context, pair, result
        self.engine, self.options = context.engine, context.engine.options
        self.tally = Tally(result, context.operators)
        #: What a source holds open for as long as the search runs.
        self.resources = contextlib.ExitStack()
        self.deadline = time.monotonic() + (context.seconds or math.inf)
        #: The deadline counts only when this many cases have been compared.
        self.least_compared = 0
        self.is_stopped = False

    @property
    def is_over(self) -> bool:
        is_late = time.monotonic() > self.deadline and self.result.compared >= self.least_compared
        return is_late or self.is_stopped

    def run(self, source: Source[R]) -> None:
        with self.resources:
            self._explore(source)
            source.examiner.investigate(is_last=True)
            try:
                conclude(self.tally, self.pair, self.options)
            except NothingComparedError as error:
                self.result.outcome, self.result.message = "error", str(source.examiner.explained(error))
            require_participation(self.engine, self.pair, self.result)
            source.report()

    def _explore(self, source: Source[R]) -> None:
        clock, batches = self.engine.clock, source.batches()
        while True:
            with clock.phase("generate"):
                batch = next(batches, None)
            if batch is None:
                return
            with clock.phase(batch.phase):
                results = source.examiner.examine(batch)
            with clock.phase("generate"):
                source.learn(results)
            source.examiner.investigate(is_last=False)
            if self.is_over:
                return
