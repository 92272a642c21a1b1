"""The run's folders in pytest's cache. A cache that is full or read-only costs a warning, and never a finding."""

from __future__ import annotations

import tempfile
from pathlib import Path

import pytest


class CacheFolders:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        #: Why the cache could not be written; empty if it always could.
        self.problem = ""

    def readable(self, name: str) -> Path | None:
        cache: pytest.Cache | None = getattr(self.config, "cache", None)
        if cache is None:
            return None
        try:
            return cache.mkdir(name)
        except OSError as error:
            self.problem = str(error.strerror)
            return None

    def writable(self, name: str) -> Path | None:
        folder = self.readable(name)
        if folder is None:
            return None
        try:
            with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
                probe.write(b"\n")
        except OSError as error:
            self.problem = str(error.strerror)
            return None
        return folder
