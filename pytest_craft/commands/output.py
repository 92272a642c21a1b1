"""Writing a command's result to a file."""

from __future__ import annotations

from pathlib import Path

from pytest_craft.engine.store import write_atomically
from pytest_craft.errors import UsageError


def write(path: Path, text: str | bytes) -> None:
    if path.exists() and not path.is_file():
        raise UsageError(f"cannot write {path}: it is not a regular file")
    try:
        write_atomically(path, text)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def write_new(path: Path, text: str) -> None:
    """For a file that its user goes on to edit."""
    if path.exists():
        raise UsageError(f"{path} exists already. Choose a new name")
    write(path, text)
