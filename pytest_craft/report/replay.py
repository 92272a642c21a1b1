"""Running the saved script of a finding, and reading from how it ends whether the fault is still there."""

from __future__ import annotations

import ast
import os
import re
import signal
from dataclasses import replace
from pathlib import Path

from pytest_craft.engine.finding import Finding
from pytest_craft.errors import RunnerError
from pytest_craft.runner.client import Ending, Runner, RunnerOptions
from pytest_craft.runner.target import Target

FAILS, PASSES, DIFFERS, NOT_RUN = "still fails", "passes", "fails differently", "not run"
#: A script may import a second framework, or compile. One that shows a hang ends itself well before this.
_SECONDS, _COMPILING_SECONDS = 120.0, 600.0
#: Runs of a flaky finding's script that must all pass.
_FLAKY_RUNS = 5
_TRACEBACK = "Traceback (most recent call last):"
#: How a script ends: with its check, or, if the fault is an exception or a crash, by saying that the call returned.
_ENDINGS = ("sys.exit(", "raise SystemExit", "print('returned'")


class Replayer:
    """Runs scripts for one target, each in a process that has run nothing. The framework is imported once."""

    def __init__(self, target: Target, options: RunnerOptions) -> None:
        # A script imports a mapping's modules by itself, and so do the processes that it starts.
        env = {**options.env, "PYTHONPATH": os.pathsep.join(options.paths)}
        self.runner = Runner(target, replace(options, env=env))
        self.runner.timeout = _COMPILING_SECONDS if target.compiles else _SECONDS
        try:
            self.version = self.runner.imported_version()
        except RunnerError:
            self.close()
            raise

    def close(self) -> None:
        self.runner.close()

    def replay(self, finding: Finding, script: Path) -> tuple[str, str]:
        """The finding's state, and a detail."""
        runs = _FLAKY_RUNS if finding.verdict == "flaky" else 1
        for _ in range(runs):
            ending = self.runner.run_script(script)
            if ending.status:
                return judge(finding, ending)
        if not has_verdict(script):
            return NOT_RUN, f"{script.name} is empty or cut short: it ends before its check"
        if finding.verdict == "crash" and finding.symptom in ("SIGABRT", "SIGSEGV", "SIGBUS"):
            return PASSES, "a write out of bounds need not crash every time"
        return PASSES, ""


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
    exception = exception_in(ending.output)
    if ending.stopped == "memory":
        how, detail = "crash", "outgrows --craft-memory"
    elif has_hung(ending):
        how, detail = "timeout", "hangs"
    elif ending.status < 0:
        how, detail = "crash", signal.strsignal(-ending.status) or ""
    elif exception:
        return _state_after(exception, finding), exception
    else:
        how, detail = "exit", _last_message(ending.output)

    expected = "exit"
    if finding.verdict in ("crash", "timeout") and finding.symptom != "exit":
        expected = finding.verdict
    if how == expected or finding.verdict == "flaky":
        return FAILS, detail
    return DIFFERS, detail


def has_hung(ending: Ending) -> bool:
    return bool(ending.stopped or re.search(r"(?m)^Timeout \(\d", ending.output))


def exception_in(output: str) -> str:
    """The first line of the exception that ended the script, if one did."""
    _, found, traceback = output.rpartition(_TRACEBACK)
    if found:
        for line in traceback.splitlines():
            if line[:1].strip():
                return line
    return ""


def _state_after(exception: str, finding: Finding) -> str:
    name = exception.partition(":")[0].rpartition(".")[2]
    if name == finding.symptom:
        return FAILS
    if name in ("ImportError", "ModuleNotFoundError", "SyntaxError"):
        return NOT_RUN
    return DIFFERS


def _last_message(output: str) -> str:
    """A check of values prints them, and then exits with the word "wrong"."""
    lines = output.splitlines()
    if not lines:
        return ""
    if len(lines) > 1 and lines[-1] == "wrong":
        return lines[-2]
    return lines[-1]
