"""What a mutant is."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .call import Call

PACKAGES = {"pt": "torch", "tf": "tensorflow", "pd": "paddle", "ms": "mindspore"}
#: The name by which a binding knows each framework.
ROOTS = {"torch": "pt", "tf": "tf", "paddle": "pd", "mindspore": "ms"}
#: The effects that show only when a call is differentiated.
DERIVATIVES = ("gradient", "cotangent", "tangent", "second_order", "second_tangent")


@dataclass(frozen=True)
class Fault:
    #: What a caller would see go wrong: `value`, `input`, `alias`, `earlier_result`, or one of DERIVATIVES.
    effect: str
    #: Returns the wrong result, or None to leave the call alone. An array stands for the values of one output.
    apply: Callable[[Call], Any]
    #: The output that an array replaces.
    output: int = 0


@dataclass(frozen=True)
class Mutant:
    kind: str
    operator: str
    api: str
    fault: Fault
    #: The arguments of a call that shows the fault, as source. `witness` has the names that it may use.
    witness: str

    @property
    def framework(self) -> str:
        return ROOTS[self.api.partition(".")[0]]

    @property
    def name(self) -> str:
        return f"{self.framework}-{self.operator}-{self.kind}"

    @property
    def in_place(self) -> bool:
        return self.api.endswith("_")

    def is_called_by(self, binding: str) -> bool:
        """Whether a binding's text calls the API, or the function of which it is the in-place form."""
        owner, _, function = self.api.removesuffix("_").rpartition(".")
        if owner.endswith(".Tensor"):
            return f".{function}(" in binding or f".{function}_(" in binding
        return f"{owner}.{function}(" in binding or f"{self.api}(" in binding
