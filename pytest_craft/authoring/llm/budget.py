"""The calls and tokens that a whole run may spend, however many processes it has."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock


@dataclass
class Budget:
    calls: int
    tokens: int
    #: A file in which the workers of one run keep their common count.
    shared_file: Path | None = None
    _spent: list[int] = field(default_factory=lambda: [0, 0])

    @contextlib.contextmanager
    def _account(self) -> Iterator[list[int]]:
        if self.shared_file is None:
            yield self._spent
            return
        with FileLock(f"{self.shared_file}.lock"), open(self.shared_file, "a+", encoding="ascii") as file:
            file.seek(0)
            spent = [int(word) for word in file.read().split()] or [0, 0]
            yield spent
            file.truncate(0)
            file.write(f"{spent[0]} {spent[1]}")

    def reserve(self, tokens: int) -> str:
        """Set a call and the most that it can cost aside. Returns why that cannot be done; empty if it was."""
        with self._account() as spent:
            if spent[0] >= self.calls:
                return f"the limit of {self.calls:,} calls is reached"
            if spent[1] + tokens > self.tokens:
                return f"another call could pass the limit of {self.tokens:,} tokens"
            spent[:] = spent[0] + 1, spent[1] + tokens
        return ""

    def settle(self, reserved: int, used: int) -> None:
        with self._account() as spent:
            spent[1] += used - reserved

    def refund_call(self) -> None:
        with self._account() as spent:
            spent[0] -= 1
