"""What `pytest_craft_repair` answers, and what comes of an answer. docs/repair.md describes both."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Repair:
    """A new binding, a narrower constraint, or both; or, with another `action`, only advice."""

    call: str | None = None
    #: A condition that cases must meet, beside any that the binding has.
    when: str | None = None
    #: The only dtypes that the binding is to be given.
    dtypes: Sequence[str] | None = None
    reason: str = ""
    #: `skip` says that the APIs are not equivalent, and `bug` that the framework is wrong. Neither changes a verdict.
    action: Literal["repair", "skip", "bug"] = "repair"
    #: Further APIs that `call` may use. Only code can offer them, never a reply or the cache.
    offer: Sequence[str] = ()

    def __str__(self) -> str:
        parts = []
        if self.call:
            parts.append(str(self.call))
        if self.when:
            parts.append(f"only when {self.when}")
        if self.dtypes:
            parts.append(f"only for {', '.join(map(str, self.dtypes))}")
        return "; ".join(parts)


@dataclass(frozen=True)
class Attempt:
    """A proposal, and what came of it."""

    repair: Repair
    accepted: bool
    #: Why it was refused, or what it was accepted on.
    detail: str
    #: The exception that it raised, if that is why.
    error: str = ""
