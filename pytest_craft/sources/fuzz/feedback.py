"""What happened inside a target while it ran a batch of models, node by node. Not every target tells."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from pytest_craft.engine.harness import Harness
from pytest_craft.engine.programs.execute import program_job
from pytest_craft.program.case import Case
from pytest_craft.runner import feedback
from pytest_craft.runner.client import Runner
from pytest_craft.runner.job import Request
from pytest_craft.runner.target import Target


@dataclass
class Activity:
    """What the target did for one node. Its adapter says what an event is, and in which unit work is counted."""

    events: list[str] = field(default_factory=list)
    work: float = 0.0


@dataclass
class Feedback:
    #: For each model, by the node's output. It lacks the nodes of which nothing is known.
    models: list[dict[str, Activity]]
    #: The events that could be traced to no node.
    others: list[str] = field(default_factory=list)


class Observer:
    def __init__(self, harness: Harness) -> None:
        self.harness = harness
        #: The side that tells what it does; of two, the target.
        self.side: Target | None = None
        for side in harness.pair.sides:
            if side.compiles and self._request(side, "is_offered", side.mode_name):
                self.side = side

    def _request(self, side: Target, function: str, *arguments: str) -> object:
        """None if the runner raised or died. A campaign goes on without feedback."""
        runner = self.harness.engine.pool[side]
        assert isinstance(runner, Runner)
        (outcome,) = runner.run([Request(f"{feedback.__name__}:{function}", arguments)])
        return outcome.answer

    def start(self) -> None:
        if self.side:
            self._request(self.side, "start", self.side.mode_name)

    def finish(self, cases: Sequence[Case]) -> Feedback:
        """For the models that have run since `start`."""
        found = Feedback([{} for _ in cases])
        if self.side is None:
            return found
        by_source = {}
        for case, activities in zip(cases, found.models, strict=True):
            if all(self.harness.operators[node.operator].has_binding(self.side) for node in case.program.nodes):
                by_source[program_job(case, self.harness.operators, self.side).steps[0].source] = activities
        records = self._request(self.side, "finish")
        for record in map(feedback.Record._make, records if isinstance(records, list) else ()):
            if record.source not in by_source:
                found.others += record.events
                continue
            variable = record.source.splitlines()[record.line - 1].partition("=")[0].strip()
            by_source[record.source][variable] = Activity(list(record.events), record.work)
        return found
