"""Progress on standard error, so that standard output holds only the result."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from rich.console import Console
from rich.progress import track

T = TypeVar("T")
#: A log gets a line this often in place of a bar.
_LINE_SECONDS = 5.0


def progress(items: Sequence[T], label: str) -> Iterator[T]:
    return progress_of(items, len(items), label)


def progress_of(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    console = Console(stderr=True)
    if console.is_terminal:
        yield from track(items, label, total, console=console, transient=True)
        return
    due = time.monotonic() + _LINE_SECONDS
    for number, item in enumerate(items, 1):
        yield item
        if time.monotonic() >= due:
            console.print(f"{label}: {number:,} of {total:,}", highlight=False, markup=False)
            due = time.monotonic() + _LINE_SECONDS
