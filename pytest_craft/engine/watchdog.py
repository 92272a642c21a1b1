"""Limits of time and memory for the expressions of a mapping that run in the pytest process, references above all.

A timer samples the stack, so an evaluation itself pays nothing. It counts CPU time, and is silent while runners work.
"""

from __future__ import annotations

import contextlib
import signal
import threading
import time
from collections.abc import Iterator
from types import FrameType

import psutil

from pytest_craft.catalog.expr import Expr

_SAMPLE_SECONDS = 0.05


class OverLimit(BaseException):
    """Not an Exception: the oracle takes one of those for the answer of a reference that refuses its arguments."""

    def __init__(self, expression: Expr, cause: str) -> None:
        super().__init__(cause)
        self.expression, self.cause = expression, cause


class _Watchdog:
    def __init__(self, seconds: float, memory: float) -> None:
        self.seconds, self.memory = seconds, memory
        self.process = psutil.Process()
        #: The evaluation that the last sample met, and the clock and the memory before it began.
        self.evaluation: FrameType | None = None
        self.start_time = time.thread_time()
        self.start_memory = self.last_memory = self.process.memory_info().rss

    def sample(self, number: int, frame: FrameType | None) -> None:
        evaluation = _evaluation_in(frame)
        if evaluation is not self.evaluation:
            self.evaluation, self.start_time, self.start_memory = evaluation, time.thread_time(), self.last_memory
        self.last_memory = self.process.memory_info().rss
        if evaluation is None:
            return
        expression = evaluation.f_locals["self"]
        if time.thread_time() - self.start_time > self.seconds:
            raise OverLimit(expression, f"gave no result in {self.seconds:g} s. --craft-timeout sets the limit")
        if self.last_memory - self.start_memory > self.memory:
            raise OverLimit(expression, f"took over {int(self.memory) >> 20} MiB. --craft-memory sets the limit")


def _evaluation_in(frame: FrameType | None) -> FrameType | None:
    """The outermost call of `Expr.evaluate`. SciPy imports its modules on first use, which is not held against one."""
    outermost = None
    while frame is not None:
        if frame.f_code is Expr.evaluate.__code__:
            outermost = frame
        elif frame.f_code.co_filename.startswith("<frozen importlib"):
            return None
        frame = frame.f_back
    return outermost


@contextlib.contextmanager
def limits(seconds: float, memory: float) -> Iterator[None]:
    """Raise OverLimit in any one evaluation that exceeds these. Outer limits, or a profiler, keep the timer."""
    is_main = threading.current_thread() is threading.main_thread()  # No other thread gets signals.
    if not is_main or signal.getsignal(signal.SIGPROF) not in (signal.SIG_DFL, signal.SIG_IGN):
        yield
        return
    signal.signal(signal.SIGPROF, _Watchdog(seconds, memory).sample)
    signal.setitimer(signal.ITIMER_PROF, _SAMPLE_SECONDS, _SAMPLE_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, signal.SIG_IGN)  # By default, one that is still on its way would end pytest.
