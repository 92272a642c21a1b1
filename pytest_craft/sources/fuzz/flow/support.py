"""Which calls a mutant may make on a pair."""

from __future__ import annotations

from collections.abc import Iterator

from pytest_craft.engine.harness import Harness
from pytest_craft.engine.known import Known
from pytest_craft.program.case import Case
from pytest_craft.sources.fuzz.flow.edge import Call


class Support:
    """Both sides have a kernel for the call, and it is not known to write outside its buffer.

    Such a write ends the runner some models later, so the crash would be blamed on one that has nothing to do with it.
    """

    def __init__(self, harness: Harness) -> None:
        self.harness = harness
        self.unsafe = {(entry.operator, param) for entry, param in self._overruns()}

    def _overruns(self) -> Iterator[tuple[Known, str]]:
        """The known crashes that depend on what memory held, each with the operand that has gaps in its example."""
        engine = self.harness.engine
        for entry in engine.known:
            if entry.verdict == "crash" and entry.unstable and entry.operator in self.harness.operators:
                sides = self.harness.pair.sides
                if any(side.is_a(entry.target) and entry.fits(engine.pool[side].facts["version"]) for side in sides):
                    given = entry.example.items()
                    yield from ((entry, name) for name, each in given if isinstance(each, dict) and each.get("strided"))

    def __call__(self, call: Call) -> bool:
        # Even where no gradient should flow: some frameworks pass one through integers.
        if any((call.operator, param) in self.unsafe and edge.has_gaps for param, edge in call.operands.items()):
            return False
        case = Case.call(call.operator, call.arguments)
        return self.harness.supports(case.program.nodes[0], case.tensors)
