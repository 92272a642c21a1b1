"""A fault with its place, and the run that shows it. A call is a program of one node."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Generic, Protocol, TypeVar

from pytest_craft.oracle.verdict import Fault
from pytest_craft.program.case import Case, Node
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Target


class Examined(Protocol):
    """A case that has been run on both sides and judged: `trial.Result` for a call, `Checked` for a program."""

    case: Case
    #: Why the source did not take the case; empty if it did.
    rejection: str

    @property
    def outcomes(self) -> Mapping[Target, Outcome]: ...

    @property
    def compared(self) -> bool:
        """Whether both sides gave outputs."""

    @property
    def has_gradients(self) -> bool:
        """Whether both sides gave gradients."""


R = TypeVar("R", bound=Examined)


@dataclass(frozen=True)
class Suspect:
    """A fault before it is shrunk and confirmed."""

    fault: Fault
    node: Node
    #: The node alone, on the inputs that it really received. None for a fault of a program as a whole, such as a
    #: compiler's exception; `node` is then only where it shows.
    call: Case | None = None

    @classmethod
    def of_call(cls, call: Case, fault: Fault) -> Suspect:
        return cls(fault, call.program.nodes[0], call)

    @property
    def operator(self) -> str:
        return self.node.operator


@dataclass(frozen=True)
class Unexplained:
    """A suspect that is no finding, and is listed under this verdict."""

    verdict: str
    detail: str


@dataclass(frozen=True)
class Evidence(Generic[R]):
    result: R
    suspect: Suspect

    @classmethod
    def of_call(cls, result: R, fault: Fault) -> Evidence[R]:
        return cls(result, Suspect.of_call(result.case, fault))

    @property
    def case(self) -> Case:
        return self.result.case

    @property
    def fault(self) -> Fault:
        return self.suspect.fault

    def with_fault(self, fault: Fault) -> Evidence[R]:
        return replace(self, suspect=replace(self.suspect, fault=fault))
