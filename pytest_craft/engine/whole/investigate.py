"""The investigation of a whole program's fault. Its calls are cut down first, since they tell its cause."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from pytest_craft.engine.investigate import Investigation
from pytest_craft.engine.matcher import Matcher
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.programs.reductions import with_shorter_axes
from pytest_craft.engine.shrink import Pass, Shrinker, greedy, repeated
from pytest_craft.engine.suspect import Evidence, Suspect
from pytest_craft.engine.whole.abilities import abilities
from pytest_craft.engine.whole.reductions import Reductions
from pytest_craft.engine.whole.reference import calling_of, interpret
from pytest_craft.engine.whole.source import write_forms
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program.case import Case

#: Programs that may be tried for fewer calls and for smaller tensors, where each is compiled by a C++ compiler and
#: where it is not; and for plainer values, which need no compilation.
_COSTLY_RUNS, _RUNS, _VALUE_RUNS = (30, 7), (80, 40), 16


def is_alike(fault: Fault, other: Fault) -> bool:
    """A wrong write shows in a result or in an input, and one out of bounds may kill the process."""
    if fault.verdict == "error" or other.verdict == "error":
        return fault.kind == other.kind
    return sort_of(fault) == sort_of(other) or "crash" in (fault.verdict, other.verdict)


def sort_of(fault: Fault) -> tuple[str, ...]:
    """What two faults of one cause share."""
    check = "value" if fault.check == "mutation" else fault.check
    return fault.side.name, fault.verdict, check, fault.kind.words


class WholeInvestigation(Investigation[Checked]):
    def __init__(self, matcher: Matcher, suspect: Suspect, seconds: float) -> None:
        super().__init__(matcher, suspect, seconds)
        self.runs = _COSTLY_RUNS if self.side.mode.needs_cxx else _RUNS
        (self.eager,) = [side for side in self.harness.pair.sides if side != self.side]

    def attempt(self, case: Case) -> Evidence[Checked] | None:
        (checked,) = self.harness.checker.check([case])
        for suspect in checked.faults:
            if is_alike(suspect.fault, self.fault):
                return Evidence(checked, suspect)
        return None

    def passes(self, case: Case) -> Sequence[Pass[Checked]]:
        fewer, plainer = self._pass(Reductions.fewer_nodes), self._pass(Reductions.plainer_nodes)
        return [repeated([fewer, plainer], 2)]

    def fewest_calls(self, start: Evidence[Checked], afresh: bool = False) -> Evidence[Checked]:
        return self.minimize(start, self.runs[0], self.attempt_afresh if afresh else self.attempt)

    def smallest_tensors(self, start: Evidence[Checked]) -> Evidence[Checked]:
        sizes = self._pass(lambda reductions: with_shorter_axes(reductions.case))
        with self.engine.clock.phase("shrink"):
            small = Shrinker(start, self.attempt, self.runs[1], self.seconds).run([sizes])
            values = self._pass(Reductions.plainer_values)
            return Shrinker(small, self.attempt, _VALUE_RUNS, self.seconds).run([values])

    def _pass(self, candidates: Callable[[Reductions], Iterable[Case]]) -> Pass[Checked]:
        return greedy(partial(self._valid, candidates))

    def _valid(self, candidates: Callable[[Reductions], Iterable[Case]], evidence: Evidence[Checked]) -> Iterator[Case]:
        """Only those with a right result that the compiler has to give are worth a compilation."""
        try:
            calls = interpret(evidence.case, self.harness.operators, self.side)
        except NoReferenceError:
            return
        seen = {evidence.case.digest}
        for case in candidates(Reductions(evidence.case, evidence.fault, calls)):
            if case.digest not in seen and self._is_valid(case):
                seen.add(case.digest)
                yield case

    def _is_valid(self, case: Case) -> bool:
        nodes, calling = case.program.nodes, calling_of(case)
        if all(node.by_caller for node in nodes) or (self.fault.check == "gradient" and not case.wrt):
            return False
        if any(node.write and node.write.form not in write_forms(self.side) for node in nodes):
            return False
        if not all(self.harness.operators[node.operator].has_binding(self.side) for node in nodes):
            return False
        try:
            first = interpret(case, self.harness.operators, self.side)[0]
        except NoReferenceError:
            return False
        written = list(filter(first.is_written, calling.inputs(case.tensors)))
        if written and not abilities(self.side).writes_inputs:
            return False
        if not self.side.spec.has_views and not set(written).isdisjoint(calling.returned):
            return False  # It would return a variable, which has no value of its own.
        return bool(first.wide) or self.harness.checker.run(case, self.eager).finished
