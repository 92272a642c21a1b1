"""What the check of a program comes to."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from pytest_craft.engine.finding import Finding
from pytest_craft.engine.programs.evaluate import Values
from pytest_craft.engine.programs.execute import Run
from pytest_craft.engine.suspect import Suspect
from pytest_craft.oracle.arithmetic.run import magnitude
from pytest_craft.oracle.verdict import LISTED
from pytest_craft.program.case import Case, Node
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Target


@dataclass
class Checked:
    case: Case
    runs: dict[Target, Run] = field(default_factory=dict)
    #: Why the source did not take the program; empty if it did.
    rejection: str = ""
    #: In the order of the nodes, those of the backward pass last.
    faults: list[Suspect] = field(default_factory=list)
    #: What passes and is listed, and what a known finding covers.
    listed: list[Suspect] = field(default_factory=list)
    #: For each side and node, its own error in units of eps times the size of its outputs.
    errors: dict[Target, list[float]] = field(default_factory=dict)
    #: The nodes whose gradients were compared one by one, and the largest relative gap between the whole gradients.
    gradient_nodes: int = 0
    gradient_gap: float | None = None
    #: Each fault that was confirmed, with its finding. None until they have been investigated.
    causes: list[tuple[Suspect, Finding]] | None = None

    @property
    def outcomes(self) -> dict[Target, Outcome]:
        return {side: run.outcome for side, run in self.runs.items()}

    @property
    def compared(self) -> bool:
        return bool(self.runs) and all(each.finished for each in self.runs.values())

    @property
    def has_gradients(self) -> bool:
        return self.gradient_gap is not None

    @property
    def values(self) -> dict[Target, Values]:
        return {side: run.values for side, run in self.runs.items()}

    @property
    def seconds(self) -> float:
        return sum(each.seconds for each in self.runs.values())

    @cached_property
    def units(self) -> list[float]:
        """Each node's own error, on the side where it is larger."""
        largest = [0.0] * len(self.case.program.nodes)
        for errors in self.errors.values():
            largest = list(map(max, largest, errors))
        return largest

    @cached_property
    def gaps(self) -> list[float]:
        """Each node's largest absolute difference between the sides, inherited error included."""
        gaps = []
        for node in self.case.program.nodes:
            gaps.append(max((gap(*pair) for pair in self.both(node)), default=0.0))
        return gaps

    def add(self, suspect: Suspect, strict: bool = False) -> None:
        """With `strict`, `imprecise` is a fault."""
        verdict = suspect.fault.verdict
        if verdict in LISTED and not (strict and verdict == "imprecise"):
            self.listed.append(suspect)
        else:
            self.faults.append(suspect)

    def both(self, node: Node) -> list[tuple[Tensor, Tensor]]:
        """The source's and the target's value of each of the node's outputs, if both are known."""
        if len(self.runs) != 2:
            return []
        source, target = self.runs.values()
        return list(zip(source.outputs.get(node.output, ()), target.outputs.get(node.output, ()), strict=False))


@np.errstate(all="ignore")
def gap(first: Tensor, second: Tensor) -> float:
    """Infinite where the shapes differ, or only one is finite."""
    a, b = first.data, second.data
    if a.shape != b.shape:
        return float("inf")
    if a.dtype.kind not in "fc" or a.dtype == np.float16:
        a = a.astype(np.float64)
    largest = float(np.abs(a - b).max(initial=0))
    if np.isfinite(largest):
        return largest
    difference = np.where((a == b) | (np.isnan(a) & np.isnan(b)), 0, np.abs(a - b))
    return float(np.where(np.isnan(difference), np.inf, difference).max())


def relative_gap(first: Tensor, second: Tensor) -> float:
    """The gap as a share of the first's largest element."""
    size = float(magnitude(first.data.astype(np.result_type(first.data, 1.0))).max(initial=0))
    return gap(first, second) / (size or 1)
