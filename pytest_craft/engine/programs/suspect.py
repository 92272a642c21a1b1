"""What the check of a program comes to."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from pytest_craft.engine.programs.evaluate import Values
from pytest_craft.engine.programs.execute import Run
from pytest_craft.oracle.arithmetic.run import magnitude
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program.case import Case, Node
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.target import Target


@dataclass(frozen=True)
class Suspect:
    """A fault in a program, before it is reduced and confirmed."""

    fault: Fault
    node: Node
    #: The node alone, on the inputs that it really received. None for a fault of the program as a whole, such as a
    #: compiler's exception; `node` is then only where it shows.
    call: Case | None = None

    @property
    def operator(self) -> str:
        return self.node.operator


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

    @property
    def compared(self) -> bool:
        return bool(self.runs) and all(each.finished for each in self.runs.values())

    @property
    def values(self) -> dict[Target, Values]:
        return {side: run.values for side, run in self.runs.items()}

    @property
    def seconds(self) -> float:
        return sum(each.seconds for each in self.runs.values())

    @cached_property
    def units(self) -> list[float]:
        """Each node's own error, on the side where it is larger."""
        numbers = range(len(self.case.program.nodes))
        return [max((each[number] for each in self.errors.values()), default=0.0) for number in numbers]

    @cached_property
    def gaps(self) -> list[float]:
        """Each node's largest absolute difference between the sides, inherited error included."""
        return [max((gap(*pair) for pair in self.both(node)), default=0.0) for node in self.case.program.nodes]

    def both(self, node: Node) -> list[tuple[Tensor, Tensor]]:
        """The source's and the target's value of each of the node's outputs, if both are known."""
        sides = [run.outputs.get(node.output) for run in self.runs.values()]
        return list(zip(sides[0], sides[1], strict=False)) if len(sides) == 2 and sides[0] and sides[1] else []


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
    return gap(first, second) / (
        float(magnitude(first.data.astype(np.result_type(first.data, 1.0))).max(initial=0)) or 1
    )
