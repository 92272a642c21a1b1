"""What the oracle says of a case."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from pytest_craft.catalog.expr import Expr
from pytest_craft.program.tensor import Array
from pytest_craft.runner.target import Target

Verdict = Literal[
    "imprecise", "convention", "unsupported", "unjudged", "defect", "disagree", "error", "crash", "timeout", "flaky"
]
Check = Literal["value", "gradient", "dtype", "shape", "tangent", "second_order", "mutation", "alias"]

#: The runner did not survive the case.
DEATHS = ("crash", "timeout")
#: Verdicts that pass and are listed. `imprecise` fails only when the user asks for that.
LISTED = ("imprecise", "convention", "unsupported", "unjudged")
SEVERITIES = ("high", "medium", "low", "imprecise")

ORDINARY = "ordinary"
#: The classes of input, from the one that explains a fault best to the one that explains it least.
INPUT_CLASSES = ("outside", "nan", "inf", "subnormal", "empty", "huge", "tiny", "negzero", "domain", ORDINARY)
_LOW = {"nan", "inf", "subnormal"}


class Kind(NamedTuple):
    """What must stay the same while a case is shrunk."""

    side: str
    verdict: Verdict
    check: Check
    symptom: str
    #: The first words of an exception. Its numbers change with the case.
    words: str


@dataclass(frozen=True, eq=False)
class Fault:
    """One way in which one side's outcome is not plain agreement."""

    verdict: Verdict
    side: Target
    check: Check = "value"
    #: How it is wrong: nan, inf, finite, inexact, wrong, flush; or an exception's class, or a signal.
    symptom: str = ""
    inputs: frozenset[str] = frozenset([ORDINARY])
    detail: str = ""
    #: The number of the output that is wrong, or of the gradient in the case's `wrt`.
    output: int = 0
    #: Flat indices of the wrong elements.
    positions: Array = field(default_factory=lambda: np.zeros(0, int))
    expected: Array | None = None
    observed: Array | None = None
    #: The error that each element may have; for a distribution, the limits on a share of the values.
    allowed: Array | None = None
    #: The dtype whose precision was asked of the values.
    precision: str = ""
    #: For a fault that comes and goes, how many calls in a row it takes to see it.
    repeats: int = 0
    #: The formula that gave `expected`, where a convention has the side follow another one than the reference.
    formula: Expr | None = None

    @property
    def blamed(self) -> bool:
        return self.verdict not in ("disagree", *LISTED[1:])

    @property
    def input_class(self) -> str:
        return next(name for name in INPUT_CLASSES if name in self.inputs)

    @property
    def severity(self) -> str:
        if self.verdict == "imprecise":
            return "imprecise"
        if self.verdict in DEATHS or self.input_class == ORDINARY:
            return "high"
        return "low" if self.input_class in _LOW else "medium"

    @property
    def counted_as(self) -> Check:
        """Dtypes and shapes are judged together with the values."""
        if self.check in ("dtype", "shape"):
            return "value"
        return self.check

    @property
    def kind(self) -> Kind:
        words = ""
        if self.verdict == "error":
            words = " ".join(re.findall(r"\b[A-Za-z]+\b", self.detail)[:10])
        return Kind(self.side.name, self.verdict, self.check, self.symptom, words)

    def is_same_check(self, other: Fault) -> bool:
        """Whether both have the same side, verdict and check."""
        return (self.side.name, self.verdict, self.check) == (other.side.name, other.verdict, other.check)

    def is_like(self, other: Fault) -> bool:
        """Whether both are of one kind, taking a small error and a large one as the same symptom."""
        if self.is_same_check(other) and {self.symptom, other.symptom} <= {"wrong", "inexact"}:
            return True
        return self.kind == other.kind


@dataclass(frozen=True)
class Rule:
    """A fixed tolerance between the two sides, in place of the default oracle."""

    atol: float
    rtol: float


#: The rules of the four published methods, so that their figures can be reproduced.
NAMED_RULES = {"craft": Rule(1e-5, 1e-5), "sort": Rule(1e-3, 0), "dlmmm": Rule(0.15, 0), "flowmut": Rule(1e-3, 1e-4)}
