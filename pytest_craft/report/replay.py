"""Running the saved script of a finding, and reading from how it ends whether the fault is still there."""

from __future__ import annotations

import ast
import contextlib
import json
import os
import re
import select
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from pytest_craft.engine.finding import Finding
from pytest_craft.errors import RunnerError
from pytest_craft.runner.client import RunnerOptions
from pytest_craft.runner.process import target_env
from pytest_craft.runner.target import Target

FAILS, PASSES, DIFFERS, NOT_RUN = "still fails", "passes", "fails differently", "not run"
#: A script may import a second framework, or compile. One that shows a hang ends itself well before this.
_SECONDS, _COMPILING_SECONDS = 120.0, 600.0
_POLL_SECONDS = 0.05
#: Runs of a flaky finding's script that must all pass.
_FLAKY_RUNS = 5
_TRACEBACK = "Traceback (most recent call last):"
_TAIL_BYTES = 20_000
#: How a script ends: with its check, or, if the fault is an exception or a crash, by saying that the call returned.
_ENDINGS = ("sys.exit(", "raise SystemExit", "print('returned'")


@dataclass(frozen=True)
class Ending:
    status: int
    output: str
    #: `timeout` or `memory`, if the script had to be stopped.
    stopped: str = ""

    @property
    def exception(self) -> str:
        """The first line of the exception that ended the script."""
        _, found, rest = self.output.rpartition(_TRACEBACK)
        return next((line for line in rest.splitlines() if line[:1].strip()), "") if found else ""


class Replayer:
    """Runs scripts for one target, each in a process that has run nothing. The framework is imported once."""

    def __init__(self, target: Target, options: RunnerOptions) -> None:
        self.options, self.seconds = options, _COMPILING_SECONDS if target.compiles else _SECONDS
        self.stack = contextlib.ExitStack()
        folder = self.stack.enter_context(tempfile.TemporaryDirectory(prefix="craft-"))
        self.log = Path(folder, "log")
        env = {name: value for name, value in os.environ.items() if not name.endswith("_API_KEY")}
        command = [target.python, str(Path(__file__).with_name("forkserver.py")), target.spec.module]
        env |= {"PYTHONPATH": os.pathsep.join(options.paths)} | target_env(target)
        try:
            with self.log.open("wb") as log:
                pipe = subprocess.PIPE
                # In a session of its own it outlives a signal to ours, and then ends the script that is running.
                process = subprocess.Popen(
                    command, 0, stdin=pipe, stdout=pipe, stderr=log, env=env, cwd=folder, start_new_session=True
                )
            self.process = self.stack.enter_context(process)
            self.version: str = json.loads(self._answer())
        except (OSError, RunnerError) as error:
            self.close()
            raise RunnerError(f"{target.name} could not start in {target.python}: {error}") from None

    def close(self) -> None:
        self.stack.close()

    def _answer(self) -> bytes:
        assert self.process.stdout is not None
        if line := self.process.stdout.readline():
            return bytes(line)
        raise RunnerError(self._output().rpartition("\n")[2] or "its process ended without a word")

    def _output(self) -> str:
        with self.log.open("rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - _TAIL_BYTES))
            return log.read().decode(errors="replace").strip()

    def run(self, script: Path) -> Ending:
        assert self.process.stdin is not None
        assert self.process.stdout is not None
        with contextlib.suppress(OSError):  # The answer tells how it died.
            self.process.stdin.write(json.dumps([str(script.absolute()), str(self.log)]).encode() + b"\n")
        child, deadline, stopped = int(self._answer()), time.monotonic() + self.seconds, ""
        while not stopped and not select.select([self.process.stdout], [], [], _POLL_SECONDS)[0]:
            with contextlib.suppress(psutil.Error, ProcessLookupError):
                swollen = psutil.Process(child).memory_info().rss > self.options.memory
                if stopped := "memory" if swollen else "timeout" if time.monotonic() > deadline else "":
                    os.killpg(child, signal.SIGKILL)
        return Ending(int(self._answer()), self._output(), stopped)

    def replay(self, finding: Finding, script: Path) -> tuple[str, str]:
        for _ in range(_FLAKY_RUNS if finding.verdict == "flaky" else 1):
            if (ending := self.run(script)).status:
                return judge(finding, ending)
        if not has_verdict(script):
            return NOT_RUN, f"{script.name} is empty or cut short: it ends before its check"
        corrupts = finding.verdict == "crash" and finding.symptom in ("SIGABRT", "SIGSEGV", "SIGBUS")
        return PASSES, "a write out of bounds need not crash every time" if corrupts else ""


def has_verdict(script: Path) -> bool:
    """Whether the script gets as far as a whole one does. What is left of a damaged script exits with 0 too."""
    statements = ast.parse(script.read_bytes()).body
    while statements:
        statement = statements.pop()
        if ast.unparse(statement).startswith(_ENDINGS):
            return True
        if isinstance(statement, ast.For | ast.Try):  # A flaky finding's script makes several attempts.
            statements += statement.body
    return False


def judge(finding: Finding, ending: Ending) -> tuple[str, str]:
    """What a script that did not exit with 0 shows. Not every such ending is the fault: an import may fail, say."""
    lines = ending.output.splitlines()
    if ending.stopped or re.search(r"(?m)^Timeout \(\d", ending.output):
        how = "crash" if ending.stopped == "memory" else "timeout"
        detail = "outgrows --craft-memory" if how == "crash" else "hangs"
    elif ending.status < 0:
        how, detail = "crash", signal.strsignal(-ending.status) or ""
    elif ending.exception:
        name = ending.exception.partition(":")[0].rpartition(".")[2]
        if name == finding.symptom:
            return FAILS, ending.exception
        return NOT_RUN if name in ("ImportError", "ModuleNotFoundError", "SyntaxError") else DIFFERS, ending.exception
    else:
        how, detail = "exit", lines[-2] if lines[1:] and lines[-1] == "wrong" else "".join(lines[-1:])
    expected = finding.verdict if finding.verdict in ("crash", "timeout") and finding.symptom != "exit" else "exit"
    return FAILS if how == expected or finding.verdict == "flaky" else DIFFERS, detail
