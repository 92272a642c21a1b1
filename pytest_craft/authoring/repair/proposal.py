"""What `pytest_craft_repair` is given, and what it answers. docs/repair.md describes both."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from pytest_craft.authoring.repair.verify import Verifier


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
        dtypes = self.dtypes and f"only for {', '.join(map(str, self.dtypes))}"
        return "; ".join(map(str, filter(None, [self.call, self.when and f"only when {self.when}", dtypes])))


@dataclass(frozen=True)
class Attempt:
    """A proposal, and what came of it."""

    repair: Repair
    accepted: bool
    #: Why it was refused, or what it was accepted on.
    detail: str
    #: The exception that it raised, if that is why.
    error: str = ""


@dataclass(frozen=True, eq=False)
class Failure:
    """A small case on which one side raised or died."""

    operator: str
    #: The side that failed, as `tf` or `pt@cuda`, and its binding.
    target: str
    call: str
    #: The other side, and its binding.
    other: str
    other_call: str
    #: Each parameter's value, a tensor's as a NumPy array.
    arguments: dict[str, Any]
    error: str
    crashed: bool
    #: The APIs that a new binding may call.
    offered: tuple[str, ...]
    _verifier: Verifier = field(repr=False)

    def check(self, repair: Repair) -> Attempt:
        """Try a repair out without proposing it."""
        return self._verifier.check(repair)

    def documentation(self, api: str) -> str:
        """The installed docstring of an API of the side that failed; empty if there is none."""
        return self._verifier.manual.library.text(api)
