"""Accepted repairs, kept between runs. An entry is only a proposal: it is checked again whenever it is replayed."""

from __future__ import annotations

import contextlib
import hashlib
import json
from pathlib import Path

from pytest_craft.authoring.repair.proposal import Repair
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.store import write_atomically
from pytest_craft.errors import UsageError

FORMAT = 1


class Cache:
    """One file a broken binding, written whole, so that workers need no lock and branches merge."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self._seen: dict[str, tuple[Repair, str]] = {}

    def _name(self, op: Operator, framework: str) -> str:
        binding = op.bindings[framework]
        identity = repr((binding.call.text, binding.when and binding.when.text, binding.dtypes))
        return f"{op.name}-{framework}-{hashlib.blake2b(identity.encode(), digest_size=6).hexdigest()}.json"

    def load(self, op: Operator, framework: str) -> tuple[Repair, str] | None:
        """The repair, and who made it."""
        name = self._name(op, framework)
        if name in self._seen or self.folder is None:
            return self._seen.get(name)
        # What cannot be read is found again, and written over.
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError, RecursionError):
            saved = json.loads((self.folder / name).read_bytes())
            if int(saved["format"]) > FORMAT:
                raise UsageError(
                    f"{self.folder / name} is of format {saved['format']}. Upgrade pytest-craft to read it"
                )
            dtypes = saved["dtypes"] and [str(each) for each in saved["dtypes"]]
            return Repair(saved["call"], saved["when"], dtypes, str(saved["reason"])), str(saved["by"])
        return None

    def save(self, op: Operator, framework: str, repair: Repair, by: str) -> None:
        name = self._name(op, framework)
        self._seen[name] = repair, by
        if self.folder:
            saved = {"format": FORMAT, "operator": op.name, "was": op.bindings[framework].call.text, "by": by}
            saved |= {"call": repair.call, "when": repair.when, "dtypes": repair.dtypes, "reason": repair.reason}
            try:
                write_atomically(self.folder / name, json.dumps(saved, indent=1) + "\n")
            except OSError as error:
                raise UsageError(f"--craft-repairs: cannot write to {self.folder}: {error.strerror}") from None
