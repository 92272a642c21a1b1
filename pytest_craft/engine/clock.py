"""Where an item's time goes."""

from __future__ import annotations

import contextlib
import time
from collections import defaultdict
from collections.abc import Iterator

_OTHER = "other"


class Clock:
    """Each second of wall time counts for the innermost phase alone, so the phases add up to the whole."""

    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        self._seconds: dict[str, float] = defaultdict(float)
        self._phase = _OTHER
        self._since = time.monotonic()

    @contextlib.contextmanager
    def phase(self, name: str) -> Iterator[None]:
        outer = self._phase
        self._switch(name)
        try:
            yield
        finally:
            self._switch(outer)

    def read(self) -> dict[str, float]:
        self._switch(self._phase)
        return {name: round(seconds, 3) for name, seconds in self._seconds.items()}

    def _switch(self, name: str) -> None:
        now = time.monotonic()
        self._seconds[self._phase] += now - self._since
        self._phase, self._since = name, now
