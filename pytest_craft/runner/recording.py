"""A target's results on disk, which stand in for it on a machine where it cannot run.

A recording is a folder: `recording.json` names the target, and each operator has a gzipped wire message.
"""

from __future__ import annotations

import contextlib
import gzip
import hashlib
import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pytest_craft.catalog import expr
from pytest_craft.catalog.schema import Operator
from pytest_craft.errors import RunnerError, UsageError
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import cotangent, first_cotangent
from pytest_craft.runner import wire
from pytest_craft.runner.job import Job
from pytest_craft.runner.outcome import Outcome, make_job
from pytest_craft.runner.target import Target

FORMAT = 2
#: The formats differ only in the weights of their gradients.
_COTANGENTS = {1: first_cotangent, 2: cotangent}
MANIFEST = "recording.json"
#: The fields of an outcome that the format holds.
_FIELDS = ("outputs", "gradients", "error", "death", "died_backward", "step", "problem", "answer")


def manifest(target: Target, facts: dict[str, Any]) -> str:
    return json.dumps({"format": FORMAT, "framework": target.framework, "variant": target.variant, "facts": facts})


def file_name(op: Operator) -> str:
    return f"{op.name}.cases.gz"


def pack(op: Operator, target: Target, runs: Sequence[tuple[Case, Outcome]]) -> bytes:
    rows = []
    for case, outcome in runs:
        fields = {name: getattr(outcome, name) for name in _FIELDS}
        rows.append({"args": case.args, "wrt": case.wrt, "outside": case.outside, "outcome": fields})
    return gzip.compress(wire.encode({"binding": op.binding(target).call.text, "rows": rows}), mtime=0)


def _manifest(folder: Path) -> dict[str, Any]:
    try:
        found: dict[str, Any] = json.loads((folder / MANIFEST).read_text("utf-8-sig"))
        if found["format"] not in _COTANGENTS:
            raise UsageError(f"{folder} is a recording of format {found['format']}. Upgrade pytest-craft to read it")
        return {key: found[key] for key in ("format", "framework", "variant", "facts")}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UsageError(f"{folder} is not a folder that `pytest-craft record` wrote: {error}") from None


def recorded_target(name: str, folder: Path) -> Target:
    found = _manifest(folder)
    weights = _COTANGENTS[found["format"]]
    return Target(name, found["framework"], found["variant"], recording=str(folder.resolve()), cotangent=weights)


def _key(job: Job) -> bytes:
    """Keys are not stored: they are made from the stored cases, so the form of a job is free to change."""
    return hashlib.blake2b(wire.encode(job)).digest()


def _is_of(saved: dict[str, Any], op: Operator, side: Target) -> bool:
    """Whether it was recorded with this mapping, or with an earlier one that called the same APIs."""
    gained: set[str] = set()
    for row in saved["rows"]:
        omitted = op.omitted(row["args"])
        if {*row["args"], *omitted} != op.params.keys():
            return False
        gained.update(omitted)
    call = op.binding(side).call
    if gained or op.shipped:
        return set(expr.parse(saved["binding"]).calls) <= set(call.calls)
    return bool(saved["binding"] == call.text)


class Recording:
    """Answers the jobs that were recorded. Nothing else can run on it, so its findings are not shrunk."""

    def __init__(self, target: Target) -> None:
        self.target, self.folder = target, Path(target.recording)
        self.facts: dict[str, Any] = _manifest(self.folder)["facts"] | {"recorded": True}
        self._outcomes: dict[bytes, Outcome] = {}
        self._pending: Sequence[Job] = ()

    def cases(self, op: Operator) -> list[Case]:
        """Load an operator's recorded cases. Their inputs are stored, because no seed is portable."""
        self._outcomes, path = {}, self.folder / file_name(op)
        if not path.exists():
            return []
        try:
            saved = wire.unpack(gzip.decompress(path.read_bytes()))
        except (OSError, EOFError, ValueError, zlib.error) as error:
            raise RunnerError(f"{path} is damaged: {error}") from None
        if not _is_of(saved, op, self.target):
            raise RunnerError(f"{path} was recorded with another mapping of {op.name}. Record it again")
        cases = []
        for row in saved["rows"]:
            case = Case.call(op.name, row["args"] | op.omitted(row["args"]), tuple(row["wrt"]), row["outside"])
            cases.append(case)
            self._outcomes[_key(make_job(case, op, self.target))] = Outcome(**row["outcome"])
        return cases

    def submit(self, jobs: Sequence[Job]) -> None:
        self._pending = jobs

    def collect(self) -> list[Outcome]:
        return self.run(self._pending)

    def run(self, jobs: Sequence[Job]) -> list[Outcome]:
        return [self._outcomes.get(_key(job), Outcome()) for job in jobs]

    def request(self, function: str, *arguments: Any) -> Any:
        raise RunnerError(f"{self.target.name} is a recording, and cannot run anything new")

    def impatient(self) -> contextlib.nullcontext[None]:
        return contextlib.nullcontext()

    def patient(self, seconds: float, memory: int) -> contextlib.nullcontext[None]:
        return contextlib.nullcontext()

    def replace(self) -> None:
        """There is no process to replace."""

    def close(self) -> None:
        self._outcomes = {}
