"""What `pytest_craft_repair` is given. docs/repair.md describes it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from pytest_craft.authoring.repair.proposal import Attempt, Repair
from pytest_craft.authoring.repair.verify import Verifier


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


def failure_of(verifier: Verifier) -> Failure:
    """Its arrays are copies, so a hook cannot change the case that its proposals are checked on."""
    arguments = dict(verifier.case.args)
    for name, tensor in verifier.case.tensors.items():
        arguments[name] = tensor.data.copy()
    return Failure(
        operator=verifier.op.name,
        target=verifier.side.name,
        call=verifier.binding.call.text,
        other=verifier.other.name,
        other_call=verifier.op.bindings[verifier.other.framework].call.text,
        arguments=arguments,
        error=verifier.error,
        crashed=verifier.crashed,
        offered=verifier.offered,
        _verifier=verifier,
    )
