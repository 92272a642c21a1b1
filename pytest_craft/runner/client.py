"""A runner as the engine sees it: jobs go in, one outcome a job comes out, whatever happens to the process."""

from __future__ import annotations

import contextlib
import math
import os
import selectors
import signal
import socket
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import psutil

from pytest_craft.errors import RunnerError
from pytest_craft.runner import wire
from pytest_craft.runner.outcome import Job, Outcome
from pytest_craft.runner.process import SilentExitError, Template
from pytest_craft.runner.server import PROGRESS
from pytest_craft.runner.target import Target

_POLL_SECONDS = 0.05
_IMPATIENT_CPU_SECONDS = 1.0
#: A compiler's first call builds its own headers, which takes half a minute on an idle core.
_COMPILE_PATIENCE = 20
#: A process that was killed from outside is no fault of a case. One that is killed again and again has used up memory.
_RETRIES = 3


@dataclass(frozen=True)
class RunnerOptions:
    #: Seconds that one case may take.
    timeout: float = 20.0
    #: Bytes that a runner may hold.
    memory: int = 4 << 30
    #: Folders in which a mapping's `imports` are looked for.
    paths: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    #: Those of `paths` that go before the installed packages, for a mapping's `imports` alone.
    preferred_paths: tuple[str, ...] = ()


class _DeathError(Exception):
    def __init__(self, kind: str = "crash", cause: str = "") -> None:
        self.kind, self.cause = kind, cause


class Runner:
    """Starts importing its framework at once, and waits for that only when it is first used."""

    def __init__(self, target: Target, options: RunnerOptions) -> None:
        self.target, self.options = target, options
        self.timeout = options.timeout * (_COMPILE_PATIENCE if target.compiles else 1)
        self._template = Template(target, options.paths, options.preferred_paths, options.env)
        self._channel: socket.socket | None = None
        self._pid = 0
        self._cpu_limit = math.inf
        self._facts: dict[str, Any] = {}
        self._failure: RunnerError | None = None
        self._pending: Sequence[Job] = ()

    @property
    def facts(self) -> dict[str, Any]:
        """Its framework's version, its device, and the settings that bear on results."""
        if not self._facts:
            self._connect()
        return self._facts

    def run(self, jobs: Sequence[Job]) -> list[Outcome]:
        self.submit(jobs)
        return self.collect()

    def request(self, function: str, *arguments: Any) -> Any:
        """Call `module:function` in the runner, for work that needs the framework and is not a case."""
        (outcome,) = self.run([{"request": function, "arguments": arguments}])
        if outcome.error:
            raise RunnerError(f"{self.target.name}: {outcome.error}")
        return outcome.answer

    def submit(self, jobs: Sequence[Job]) -> None:
        """Send jobs without waiting, so that two runners and the reference can work at once."""
        if self._pending:
            self.replace()  # An exception came between the last submit and its collect.
        if jobs:
            channel = self._connect()
            self._pending = jobs
            PROGRESS.pack_into(self._template.progress, 0, -1, False, -1)
            with contextlib.suppress(OSError):  # `collect` finds out how it died.
                wire.send(channel, jobs)

    def collect(self) -> list[Outcome]:
        """The outcomes of the jobs submitted. A death ends only the job that was in hand."""
        with contextlib.ExitStack() as after_a_hang:
            return self._collect(after_a_hang)

    def _collect(self, after_a_hang: contextlib.ExitStack) -> list[Outcome]:
        done: list[Outcome] = []
        retries = 0
        while jobs := self._pending:
            try:
                results = self._wait()
                self._pending = ()
                return done + [Outcome(**result) for result in results]
            except _DeathError as death:
                culprit, backward, step = PROGRESS.unpack_from(self._template.progress)
                last_words = self._template.log_tail()
                status = self._end()
                cause = death.cause or _describe(status, last_words)
                from_outside = not death.cause and status in (-signal.SIGKILL, -signal.SIGTERM)
                if (from_outside or culprit < 0) and retries < _RETRIES:
                    retries += 1
                    self.submit(jobs)
                    continue
                if culprit < 0:
                    raise RunnerError(f"{self.target.name} died before it could run a case: {cause}") from None
                ending = Outcome(error=cause, death=death.kind, died_backward=backward, step=step)
                done, retries = [*done, *self.run(jobs[:culprit]), ending], 0
                if death.kind == "timeout":
                    after_a_hang.enter_context(self.impatient())
                self.submit(jobs[culprit + 1 :])
        return done

    @contextlib.contextmanager
    def impatient(self) -> Iterator[None]:
        """While a hang is expected, a short spell of spinning is taken for one."""
        before = self._cpu_limit
        self._cpu_limit = math.inf if self.target.compiles else _IMPATIENT_CPU_SECONDS
        try:
            yield
        finally:
            self._cpu_limit = before

    @contextlib.contextmanager
    def patient(self, seconds: float, memory: int) -> Iterator[None]:
        """At least this much time for one job, and this much memory: a whole model needs more than an operator."""
        before = self.timeout, self.options
        self.timeout = max(self.timeout, seconds)
        self.options = replace(self.options, memory=max(self.options.memory, memory))
        try:
            yield
        finally:
            self.timeout, self.options = before

    def replace(self) -> None:
        """Have the next jobs run in a process that has run nothing."""
        if self._channel:
            self._end()

    def close(self) -> None:
        self.replace()
        self._template.close()

    def _connect(self) -> socket.socket:
        if self._failure:
            raise self._failure
        if self._channel is None:
            try:
                self._channel, self._pid, self._facts = self._spawn()
            except RunnerError as failure:
                self._failure = failure
                raise
        return self._channel

    def _spawn(self) -> tuple[socket.socket, int, dict[str, Any]]:
        for _ in range(_RETRIES):
            try:
                return self._template.spawn()
            except (EOFError, OSError, SilentExitError):  # It was killed from outside.
                self._template.close()
                options = self.options
                self._template = Template(self.target, options.paths, options.preferred_paths, options.env)
        return self._template.spawn()

    def _end(self) -> int:
        assert self._channel is not None
        channel, self._channel, self._pending = self._channel, None, ()
        with channel:
            try:
                return self._template.reap()
            except (EOFError, OSError):
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(self._pid, signal.SIGKILL)
                return -signal.SIGKILL

    def _usage(self) -> tuple[float, int]:
        try:
            process = psutil.Process(self._pid)
            return sum(process.cpu_times()[:2]), process.memory_info().rss
        except psutil.Error:
            return 0.0, 0

    def _wait(self) -> Any:
        assert self._channel is not None
        seen, since, cpu_since = b"", 0.0, 0.0
        with selectors.PollSelector() as selector:
            selector.register(self._channel, selectors.EVENT_READ)
            while not selector.select(_POLL_SECONDS):
                cpu, memory = self._usage()
                if (current := self._template.progress[:]) != seen:
                    seen, since, cpu_since = current, time.monotonic(), cpu
                if time.monotonic() - since > self.timeout or cpu - cpu_since > self._cpu_limit:
                    raise _DeathError("timeout", f"no result after {min(self.timeout, self._cpu_limit):g} s")
                if memory > self.options.memory:
                    raise _DeathError(cause=f"memory: the process grew past {self.options.memory >> 20} MiB")
        try:
            return wire.receive(self._channel)
        except (EOFError, OSError):
            raise _DeathError from None


def _describe(status: int, last_words: str) -> str:
    how = f"{signal.Signals(-status).name}: the process was killed" if status < 0 else f"exit: with status {status}"
    lines = last_words.splitlines()
    return f"{how} ({lines[-1][-200:]})" if lines and status in (-signal.SIGABRT, 1) else how
