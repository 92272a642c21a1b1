"""Failing cases, kept between runs as concrete inputs. A seed would not reproduce them on another machine."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

from pytest_craft.program import codec
from pytest_craft.program.case import Case

FORMAT = 1


def write_atomically(path: Path, content: str | bytes) -> None:
    """A reader, or a killed run, never sees half of the file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(content.encode(errors="backslashreplace") if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class Store:
    """One file an item, so that xdist workers never share one. With no folder, nothing is kept."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        #: Why a case could not be saved; empty if all were.
        self.problem = ""

    def _path(self, item: str) -> Path | None:
        return self.folder and self.folder / f"{hashlib.blake2b(item.encode(), digest_size=10).hexdigest()}.json"

    def load(self, item: str) -> list[Case]:
        # This is a cache: whatever cannot be read, the search finds again.
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            if (path := self._path(item)) and (saved := json.loads(path.read_text("utf-8")))["format"] == FORMAT:
                return [codec.decode_case(each) for each in saved["cases"]]
        return []

    def save(self, item: str, cases: Sequence[Case]) -> None:
        path = self._path(item)
        if path is None:
            return
        try:
            if cases:
                saved = {"format": FORMAT, "item": item, "cases": [codec.encode_case(each) for each in cases]}
                write_atomically(path, json.dumps(saved))
            elif path.exists():
                path.unlink()
        except OSError as error:
            self.problem = str(error.strerror)  # The item's findings matter more than the next run's head start.
