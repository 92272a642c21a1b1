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
from pathlib import Path
from typing import Any

import psutil

from pytest_craft.errors import RunnerError
from pytest_craft.runner import wire
from pytest_craft.runner.job import TOGETHER, Job, Request
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.process import SilentExitError, Template
from pytest_craft.runner.server import PROGRESS, SPAWN, SPAWN_SCRIPT
from pytest_craft.runner.target import Target

_POLL_SECONDS = 0.05
_IMPATIENT_CPU_SECONDS = 1.0
#: A compiler's first call builds its own headers, which takes half a minute on an idle core. A GPU's loads its kernels,
#: and may compile them.
_COMPILE_PATIENCE = 20
#: A compiler that builds no C++ has a single call ready within seconds. It gets this many times the time of an eager
#: call, and this many times the CPU time where a hang is expected.
_GRAPH_PATIENCE, _GRAPH_CPU_PATIENCE = 3, 5
#: Where eager calls build kernels, each call of a job may take this much longer: in all, and in CPU time where a hang
#: is expected. A backward pass builds those of a whole program at once.
_BUILDING_SECONDS, _BUILDING_CPU_SECONDS = 10.0, 3.0
#: A process that was killed from outside is no fault of a case. One that is killed again and again has used up memory.
_RETRIES = 3
_SCRIPT_OUTPUT_BYTES = 20_000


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


@dataclass(frozen=True)
class Ending:
    """How a script ended."""

    #: Its exit status, negative for a signal.
    status: int
    #: The end of what it wrote to both streams.
    output: str
    #: `timeout` or `memory`, if it had to be stopped.
    stopped: str = ""


class _DeathError(Exception):
    """The process has ended; or, with a `limit` of `timeout` or `memory`, it must be ended."""

    def __init__(self, limit: str = "", cause: str = "") -> None:
        self.limit = limit
        self.cause = cause


class Runner:
    """Starts importing its framework at once, and waits for that only when it is first used."""

    def __init__(self, target: Target, options: RunnerOptions) -> None:
        self.target, self.options = target, options
        self._starts_slowly = target.compiles or target.is_on_gpu
        self.timeout = options.timeout * (_COMPILE_PATIENCE if self._starts_slowly else 1)
        self._template = Template(target, options.paths, options.preferred_paths, options.env)
        self._channel: socket.socket | None = None
        self._pid = 0
        self._expects_a_hang = False
        self._facts: dict[str, Any] = {}
        self._failure: RunnerError | None = None
        self._pending: Sequence[Job | Request] = ()

    @property
    def facts(self) -> dict[str, Any]:
        """Its framework's version, its device, and the settings that bear on results."""
        if not self._facts:
            self._connect()
        return self._facts

    def run(self, jobs: Sequence[Job | Request]) -> list[Outcome]:
        self.submit(jobs)
        return self.collect()

    def request(self, function: str, *arguments: Any) -> Any:
        """Call `module:function` in the runner, for work that needs the framework and is not a case."""
        (outcome,) = self.run([Request(function, arguments)])
        if outcome.error:
            raise RunnerError(f"{self.target.name}: {outcome.error}")
        return outcome.answer

    def imported_version(self) -> str:
        """The framework's version. Unlike `facts`, it needs no runner to be set up."""
        return self._template.version()

    def run_script(self, script: Path) -> Ending:
        """Run a Python file under the limits of a job, in a process that has only imported the framework."""
        self.replace()
        self._channel, self._pid, _ = self._spawn(SPAWN_SCRIPT)
        stopped = ""
        try:
            with contextlib.suppress(OSError):  # Its status tells how it died.
                wire.send(self._channel, str(script.absolute()))
            self._wait()  # A script sends nothing, so this lasts until it ends or meets a limit.
        except _DeathError as death:
            stopped = death.limit
        finally:
            status = self._end()
        return Ending(status, self._template.log_tail(_SCRIPT_OUTPUT_BYTES), stopped)

    def submit(self, jobs: Sequence[Job | Request]) -> None:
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
        """The outcomes of the jobs submitted. A death, or a poisoned device, ends only the job that was in hand."""
        with contextlib.ExitStack() as after_a_hang:
            return self._collect(after_a_hang)

    def _collect(self, after_a_hang: contextlib.ExitStack) -> list[Outcome]:
        done: list[Outcome] = []
        retries = 0
        while self._pending:
            jobs = self._pending
            try:
                outcomes = [Outcome(**result) for result in self._wait()]
                self._pending = ()
                done += outcomes
                if outcomes[-1].poisoned:
                    self._end()
                    self.submit(jobs[len(outcomes) :])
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
                if step == TOGETHER and not all(map(_is_alone, jobs)):
                    self.submit(list(map(_alone, jobs)))
                    continue
                if culprit < 0:
                    raise RunnerError(f"{self.target.name} died before it could run a case: {cause}") from None
                kind = "timeout" if death.limit == "timeout" else "crash"
                done += self.run(jobs[:culprit])
                done.append(Outcome(error=cause, death=kind, died_backward=backward, step=step))
                retries = 0
                if kind == "timeout":
                    after_a_hang.enter_context(self.impatient())
                self.submit(jobs[culprit + 1 :])
        return done

    @contextlib.contextmanager
    def impatient(self) -> Iterator[None]:
        """While a hang is expected, a short spell of spinning is taken for one."""
        before, self._expects_a_hang = self._expects_a_hang, True
        try:
            yield
        finally:
            self._expects_a_hang = before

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
                self._channel, self._pid, self._facts = self._spawn(SPAWN)
            except RunnerError as failure:
                self._failure = failure
                raise
        return self._channel

    def _spawn(self, command: bytes) -> tuple[socket.socket, int, dict[str, Any]]:
        for _ in range(_RETRIES):
            try:
                return self._template.spawn(command)
            except (EOFError, OSError, SilentExitError):  # It was killed from outside.
                self._template.close()
                options = self.options
                self._template = Template(self.target, options.paths, options.preferred_paths, options.env)
        return self._template.spawn(command)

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
            seconds, memory = sum(process.cpu_times()[:2]), process.memory_info()
        except psutil.Error:
            return 0.0, 0
        if self.target.is_on_gpu:
            return seconds, memory.rss - memory.shared  # CUDA's libraries alone map gigabytes.
        return seconds, memory.rss

    def _limits(self) -> tuple[float, float]:
        """The time and the CPU time for which a pending job may make no progress."""
        timeout, cpu_limit = self.timeout, _IMPATIENT_CPU_SECONDS
        if self.target.compiles_quickly and all(isinstance(job, Job) and job.is_small for job in self._pending):
            timeout = timeout * _GRAPH_PATIENCE / _COMPILE_PATIENCE
            cpu_limit *= _GRAPH_CPU_PATIENCE
        elif self._starts_slowly:
            cpu_limit = math.inf
        if not self._expects_a_hang:
            cpu_limit = math.inf
        calls = 0
        if self.target.spec.shapes:
            calls = max((len(job.steps) for job in self._pending if isinstance(job, Job)), default=1)
        return timeout + _BUILDING_SECONDS * calls, cpu_limit + _BUILDING_CPU_SECONDS * calls

    def _wait(self) -> Any:
        assert self._channel is not None
        seen, since, cpu_since = b"", 0.0, 0.0
        timeout, cpu_limit = self._limits()
        with selectors.PollSelector() as selector:
            selector.register(self._channel, selectors.EVENT_READ)
            while not selector.select(_POLL_SECONDS):
                cpu, memory = self._usage()
                current = self._template.progress[:]
                if current != seen:
                    seen, since, cpu_since = current, time.monotonic(), cpu
                if time.monotonic() - since > timeout or cpu - cpu_since > cpu_limit:
                    raise _DeathError("timeout", f"no result after {min(timeout, cpu_limit):g} s")
                if memory > self.options.memory:
                    raise _DeathError("memory", f"memory: the process grew past {self.options.memory >> 20} MiB")
        try:
            return wire.receive(self._channel)
        except (EOFError, OSError):
            raise _DeathError from None


def _is_alone(job: Job | Request) -> bool:
    return isinstance(job, Request) or job.alone


def _alone(job: Job | Request) -> Job | Request:
    """A death while several jobs are compiled in one run has no culprit, until each is compiled by itself."""
    if isinstance(job, Request):
        return job
    return job._replace(alone=True)


def _describe(status: int, last_words: str) -> str:
    how = f"exit: with status {status}"
    if status < 0:
        how = f"{signal.Signals(-status).name}: the process was killed"
    if last_words and status in (-signal.SIGABRT, 1):
        return f"{how} ({last_words.splitlines()[-1][-200:]})"
    return how
