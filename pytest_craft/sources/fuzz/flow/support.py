"""Which calls a mutant may make on a pair."""

from __future__ import annotations

from collections.abc import Iterator

from pytest_craft.engine.harness import Harness
from pytest_craft.program.case import Case
from pytest_craft.sources.fuzz.crashes import unstable_crashes
from pytest_craft.sources.fuzz.flow.edge import Edge
from pytest_craft.sources.graph.call import Call


class Support:
    """Both sides have a kernel for the call, and it is not known to write outside its buffer.

    Such a write ends the runner some models later, so the crash would be blamed on one that has nothing to do with it.
    """

    def __init__(self, harness: Harness) -> None:
        self.harness = harness
        self.unsafe = set(self._overruns())

    def _overruns(self) -> Iterator[tuple[str, str]]:
        """The operator of each unstable known crash, with the operand that has gaps in its example."""
        for entry in unstable_crashes(self.harness):
            for param, argument in entry.example.items():
                if isinstance(argument, dict) and (argument.get("strided") or argument.get("view")):
                    yield entry.operator, param

    def __call__(self, call: Call[Edge]) -> bool:
        # Even where no gradient should flow: some frameworks pass one through integers.
        if any((call.operator, param) in self.unsafe and edge.has_gaps for param, edge in call.operands.items()):
            return False
        case = Case.call(call.operator, call.arguments)
        return self.harness.supports(case.program.nodes[0], case.tensors)
