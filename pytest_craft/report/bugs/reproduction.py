"""A short script in plain framework code, which has been run and has shown the fault."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import tempfile
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_craft.catalog.inline import imports_of
from pytest_craft.report.bugs.calls import computed
from pytest_craft.report.bugs.claims import Claim, claim_of, prelude
from pytest_craft.report.bugs.idioms import Idioms
from pytest_craft.report.bugs.sighting import RefusalError, Sighting
from pytest_craft.report.replay import exception_in, has_hung
from pytest_craft.runner.client import Ending
from pytest_craft.runner.target import Target

MAX_LINES = 20
#: Or a few lines could hold a page of numbers.
MAX_CHARACTERS = 3000
#: A compiler's first call on a busy machine takes minutes.
_SECONDS, _COMPILING_SECONDS = 180, 900
_ATTEMPTS = 100
_MAX_ENDING = 300

Run = Callable[[str], Ending]


@dataclass(frozen=True)
class Reproduction:
    script: str
    claim: Claim
    #: How the script ended, for a person.
    ending: str


def run_as_pasted(script: str, side: Target, paths: Sequence[str] = ()) -> Ending:
    """In a new interpreter and an empty folder. `paths` are where a mapping's own modules are."""
    env = {name: value for name, value in os.environ.items() if not name.endswith("_API_KEY")}
    env |= {**side.mode.env, **dict(side.env)}
    if paths:
        env["PYTHONPATH"] = os.pathsep.join(filter(None, [env.get("PYTHONPATH"), *paths]))
    with tempfile.TemporaryDirectory(prefix="craft-") as folder, tempfile.TemporaryFile() as log:
        Path(folder, "reproduction.py").write_text(script, "utf-8")
        command = [side.python, "reproduction.py"]
        seconds = _COMPILING_SECONDS if side.compiles else _SECONDS
        status, stopped = -int(signal.SIGKILL), "timeout"
        with contextlib.suppress(subprocess.TimeoutExpired):
            status = subprocess.call(
                command, cwd=folder, env=env, timeout=seconds, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
            stopped = ""
        log.seek(0)
        return Ending(status, log.read().decode(errors="replace"), stopped)


def _modules(sighting: Sighting) -> list[str]:
    used = [sighting.operators[node.operator] for node in sighting.case.program.nodes]
    if any(op.preludes for op in used):
        raise RefusalError("it is a fault of a kernel of yours")
    return imports_of(used, sighting.side)


def _script(sighting: Sighting, idioms: Idioms) -> tuple[str, Claim]:
    modules = _modules(sighting)
    made = computed(sighting, idioms)
    claim = claim_of(sighting, made, idioms)
    body, check = "\n".join(made.lines).replace("\n\n", "\n"), "\n".join(claim.lines)
    if sighting.is_unstable and not sighting.side.variant:
        attempt = textwrap.indent(f"{body}\n{check}".replace("\nprint(actual)", ""), "    ")
        body, check = f"for _ in range({_ATTEMPTS}):  # The fault comes and goes.\n{attempt}", ""
    body = "\n".join([*prelude(sighting), body])
    blocks = list(filter(None, [*idioms.completed(f"{body}\n{check}", modules), body, check]))
    script = "\n\n".join(blocks)
    if script.count("\n") >= MAX_LINES:
        script = "\n".join(filter(None, script.splitlines())).replace("\nprint(actual)", "")
    lines = script.count("\n") + 1
    if lines > MAX_LINES:
        raise RefusalError(f"its reproduction takes {lines} lines, and the limit is {MAX_LINES}")
    if len(script) > MAX_CHARACTERS:
        raise RefusalError(f"its reproduction takes {len(script):,} characters, and the limit is {MAX_CHARACTERS:,}")
    return script + "\n", claim


def _ending_text(ending: Ending) -> str:
    if has_hung(ending):
        return "Timeout"
    if ending.status < 0:
        return signal.Signals(-ending.status).name
    return exception_in(ending.output)[:_MAX_ENDING] or f"exit status {ending.status}"


def reproduce(sighting: Sighting, run: Run) -> Reproduction:
    """The plainest script that shows the fault. The second that is tried keeps closer to how a runner made the call."""
    causes, tried = [], set()
    for is_exact in (False, True):
        try:
            script, claim = _script(sighting, Idioms(sighting.side.spec, is_exact))
        except RefusalError as error:
            causes.append(str(error))
            continue
        if script in tried:
            continue
        tried.add(script)
        ending = run(script)
        if claim.is_shown_by(ending):
            return Reproduction(script, claim, _ending_text(ending))
        causes.append(
            f"the fault shows in a runner, but not in a short script, which ends with: {_ending_text(ending)}"
        )
    raise RefusalError(causes[0])
