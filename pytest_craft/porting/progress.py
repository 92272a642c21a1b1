"""Progress on standard error, so that standard output holds only the result."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeVar

from rich.console import Console
from rich.progress import track

T = TypeVar("T")
#: How many lines a log gets in place of a bar.
_LINES = 10
_SHORT = 50


def progress(items: Sequence[T], label: str) -> Iterator[T]:
    console = Console(stderr=True)
    if console.is_terminal:
        yield from track(items, label, console=console, transient=True)
        return
    for number, item in enumerate(items, 1):
        yield item
        if len(items) >= _SHORT and number % -(-len(items) // _LINES) == 0:
            console.print(f"{label}: {number} of {len(items)}", highlight=False)
