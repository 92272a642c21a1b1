"""Faults of the set-up, a mapping or the tool. None of these is ever a finding."""

from __future__ import annotations

from collections.abc import Iterable


class CraftError(Exception):
    """The base of every error that pytest-craft raises on purpose. Its text is meant for the user."""

    def __str__(self) -> str:
        return printable(super().__str__())


class UsageError(CraftError):
    """An option, a setting or the environment does not allow what was asked."""


class MappingError(CraftError):
    """A mapping or known-findings file is wrong."""

    def __init__(self, cause: str, path: str = "", line: int = 0, operator: str = "") -> None:
        self.cause, self.path, self.line, self.operator = cause, path, line, operator
        place = f"{path}:{line}" if line else path
        super().__init__(": ".join(filter(None, [place, operator and f'operator "{operator}"', cause])))


class RunnerError(CraftError):
    """A runner could not start, ran out of a resource, or did not run in the mode that was asked for."""


class NoDeviceError(RunnerError):
    """The framework works, and the device is not there. No other failure to start may skip an item."""

    def __init__(self, message: str, cause: str) -> None:
        super().__init__(message)
        self.cause = cause


def printable(text: str) -> str:
    """Without the control characters by which a framework's or a report's text could steer a terminal."""
    return "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)


def hint(word: str, candidates: Iterable[str]) -> str:
    """A sentence that suggests the nearest candidate, with a leading space; empty if none is near."""
    from difflib import get_close_matches

    by_lower = {name.lower(): name for name in candidates}
    nearest = get_close_matches(word.lower(), by_lower, n=1)
    return f' Did you mean "{by_lower[nearest[0]]}"?' if nearest else ""
