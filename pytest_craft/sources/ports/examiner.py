"""Examining a port: align it, check it, and turn its mistakes into findings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pytest_craft.engine.harness import Harness
from pytest_craft.engine.investigate import Investigation
from pytest_craft.engine.matcher import Matcher
from pytest_craft.engine.search import Batch, Examiner, Search
from pytest_craft.engine.shrink import Pass
from pytest_craft.engine.suspect import Evidence, Suspect
from pytest_craft.errors import UsageError
from pytest_craft.program.case import Case
from pytest_craft.sources.ports import traces
from pytest_craft.sources.ports.alignment import Alignment
from pytest_craft.sources.ports.budget import Budget
from pytest_craft.sources.ports.causes import Causes
from pytest_craft.sources.ports.checks import Checks
from pytest_craft.sources.ports.finding import case_of, port_finding, shows, shrink
from pytest_craft.sources.ports.guesses import Guesser
from pytest_craft.sources.ports.mistake import Mistake
from pytest_craft.sources.ports.settings import settings_of
from pytest_craft.sources.ports.side import Side, load_afresh
from pytest_craft.sources.ports.training import Trainer

#: A mistake in a class is in each of its layers. This many get a finding, and the last of them lists the rest.
_MOST_ALIKE = 3
#: Tracing a module costs a new runner on each side.
_MOST_TRACED = 4


def require_common_ground(alignment: Alignment) -> None:
    """Otherwise every module would differ, and no finding would mean anything."""
    source, port = alignment.source, alignment.port
    has_weights = [any(each.value.is_telling for each in side.weights.values()) for side in (source, port)]
    # A model may hold its weights as plain constants, or have none. Then values have to show what it shares.
    is_unrelated = all(has_weights) or (any(has_weights) and not alignment.links)
    is_same_shape = any(
        alignment.ours.results[ours].data.size == alignment.expected[theirs].data.size
        for ours in alignment.ours.root.exits
        for theirs in alignment.theirs.root.exits
    )
    if alignment.weights or not alignment.missing_outputs() or (is_same_shape and not is_unrelated):
        return
    advice = "Their outputs differ in size too."
    if is_same_shape:
        advice = (
            "If it is a port that has not got its weights yet, copy them: "
            f"pytest-craft weights {source.spec} {port.spec} --from {source.target.name} --to {port.target.name}"
        )
    raise UsageError(
        f"the port {port.spec} and the source {source.spec} have nothing in common: "
        f"no weight and no output of one is the other's. {advice}"
    )


class PortExaminer(Examiner[Any]):
    def __init__(self, search: Search, source: Side, port: Side) -> None:
        self.search, self.source, self.port = search, source, port
        self.budget = Budget(source, port, search.options.rule)
        self.mistakes: list[Mistake] = []
        #: The modules in which a framework is wrong, and the port is not.
        self.acquitted: list[Mistake] = []
        self.trainer: Trainer | None = None

    def examine(self, batch: Batch) -> list[Any]:
        """The one case is the source's example."""
        self.alignment = alignment = Alignment(self.source, self.port)
        alignment.extend()
        require_common_ground(alignment)
        Guesser(alignment).complete()
        alignment.link_other_weights()
        self.checks = Checks(alignment, self.budget, self.search.tally)
        self.mistakes = self.checks.run()
        if self.source.training or self.port.training:
            self.trainer = Trainer(self.checks, self.search.options.effort)
            with self.search.engine.clock.phase("train"):
                if not self.mistakes:
                    self.mistakes += self.trainer.first_to_part()
                self.trainer.record_curves()
        return []

    def investigate(self, is_last: bool) -> None:
        if not is_last or not self.mistakes:
            return
        clock, result = self.search.engine.clock, self.search.result
        with clock.phase("shrink"):
            mistakes = self._distinct()
            for mistake in mistakes:
                shrink(self.port, self.alignment.ours, mistake)
        mistakes = self._confirmed(mistakes)
        with clock.phase("trace"):
            self._trace(mistakes)
        findings = []
        for mistake in mistakes:
            if not (mistake.is_training or mistake.causes):
                mistake.causes += Causes(self.alignment, mistake).gate()
            if not (mistake.is_training or (mistake.causes and mistake.ours.height)):
                mistake.remarks += Causes(self.alignment, mistake).remarks()
            if mistake not in self.acquitted:
                findings.append(port_finding(result.id, result.operator, self.alignment, mistake))
        result.findings[:0] = findings

    def _distinct(self) -> list[Mistake]:
        """Each with its causes, without those that only repeat others."""
        alike: dict[object, list[Mistake]] = defaultdict(list)
        for mistake in self.mistakes:
            group = alike[self._kind(mistake)]
            if len(group) < _MOST_ALIKE and not mistake.is_training:
                mistake.causes = Causes(self.alignment, mistake).find()
            group.append(mistake)
        kept = []
        for group in alike.values():
            kept += group[:_MOST_ALIKE]
            if group[_MOST_ALIKE:]:
                paths = ", ".join(each.ours.path for each in group[_MOST_ALIKE:])
                kept[-1].remarks.append(f"these modules of the same class differ too: {paths}")
        return [each for each in self.mistakes if each in kept]

    def _kind(self, mistake: Mistake) -> object:
        ours, theirs = settings_of(self.port, mistake.ours), settings_of(self.source, mistake.theirs)
        return mistake.ours.kind, mistake.symptom, str([each for each in ours.items() if each not in theirs.items()])

    def _confirmed(self, mistakes: Sequence[Mistake]) -> list[Mistake]:
        replays = _Replays(self.port, mistakes)
        matcher = Matcher(Harness(self.search.engine, self.search.context.operators, self.search.pair))
        confirmed = []
        for mistake in mistakes:
            case = case_of(self.alignment.ours, mistake)
            evidence = _PortInvestigation(matcher, replays, mistake, case).confirm(case)
            if evidence:
                mistake.fault = evidence.fault
                confirmed.append(mistake)
            else:
                self.checks.gaps.append(f"{mistake.what} differed once, and in no fresh runner")
        return confirmed

    def _trace(self, mistakes: Sequence[Mistake]) -> None:
        """For the mistakes that have no cause yet."""
        blamed = [each.ours.path for each in self.mistakes], [each.theirs.path for each in self.mistakes]
        waiting = [each for each in mistakes if not each.causes and each.symptom in ("value", "gradient")]
        for mistake in [each for each in waiting if not each.is_training][:_MOST_TRACED]:
            ours = traces.trace_of(self.search, self.port, mistake.ours, mistake.stimuli[-1])
            if ours is None:
                continue
            if traces.is_frameworks_fault(self.search, self.alignment, mistake, ours):
                self.acquitted.append(mistake)
                continue
            stimulus = mistake.their_stimulus or self.alignment.theirs.stimulus
            theirs = traces.trace_of(self.search, self.source, mistake.theirs, stimulus)
            if theirs and mistake.symptom == "value":
                mistake.causes += traces.differences(ours, theirs, mistake, blamed)


class _Replays:
    """Building a model is slow, so each fresh runner replays all the mistakes."""

    def __init__(self, port: Side, mistakes: Sequence[Mistake]) -> None:
        self.port, self.mistakes = port, mistakes
        self._shown: list[list[Mistake]] = []

    def shows(self, mistake: Mistake, runner: int) -> bool:
        while len(self._shown) <= runner:
            load_afresh(self.port)
            self._shown.append([each for each in self.mistakes if shows(self.port, each)])
        return mistake in self._shown[runner]


class _PortInvestigation(Investigation[Any]):
    def __init__(self, matcher: Matcher, replays: _Replays, mistake: Mistake, case: Case) -> None:
        super().__init__(matcher, Suspect(replace(mistake.fault), case.program.nodes[0]), 0)
        self.replays, self.mistake, self.attempts = replays, mistake, 0

    def attempt(self, case: Case) -> Evidence[Any] | None:
        if self.replays.shows(self.mistake, self.attempts - 1):
            return Evidence(self.mistake, self.suspect)
        return None

    def attempt_afresh(self, case: Case) -> Evidence[Any] | None:
        self.attempts += 1
        return self.attempt(case)

    def passes(self, case: Case) -> Sequence[Pass[Any]]:
        """A module's inputs are the model's, and have no constraints to shrink within."""
        return []
