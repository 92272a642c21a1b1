"""The runners of one process."""

from __future__ import annotations

import contextlib

import psutil

from pytest_craft.runner.client import Runner, RunnerOptions
from pytest_craft.runner.recording import Recording
from pytest_craft.runner.target import Target


class Pool:
    """Starts each target's runner when it is first needed."""

    def __init__(self, options: RunnerOptions | None = None) -> None:
        self.options = options or RunnerOptions()
        self._runners: dict[Target, Runner | Recording] = {}

    def __getitem__(self, target: Target) -> Runner | Recording:
        if target not in self._runners:
            self._runners[target] = Recording(target) if target.recording else Runner(target, self.options)
        return self._runners[target]

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        while self._runners:
            self._runners.popitem()[1].close()


def cpu_seconds() -> float:
    """The CPU time of this process and of all that it started, ended or not."""
    me = psutil.Process()
    total = 0.0
    for process in (me, *me.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total
