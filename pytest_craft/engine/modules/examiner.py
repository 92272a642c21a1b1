"""Examining an exported model: the whole first, and if that is wrong, its modules from the outside in."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from pytest_craft.engine.harness import Harness
from pytest_craft.engine.investigate import Investigation
from pytest_craft.engine.matcher import Match, Matcher
from pytest_craft.engine.modules.finding import module_finding
from pytest_craft.engine.modules.model import ExportedModel, ModuleResult, innermost
from pytest_craft.engine.search import Batch, Examiner, Search
from pytest_craft.engine.shrink import Pass
from pytest_craft.engine.suspect import Evidence, Suspect
from pytest_craft.errors import RunnerError
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program.case import Case


class ModuleExaminer(Examiner[ModuleResult]):
    def __init__(self, search: Search, models: Sequence[ExportedModel]) -> None:
        """There is a model for each side that exports."""
        self.search, self.models = search, models
        self.matcher = Matcher(Harness(search.engine, search.context.operators, search.pair))
        self.wholes: list[ModuleResult] = []
        #: For the summary.
        self.lines: list[str] = []

    def examine(self, batch: Batch) -> list[ModuleResult]:
        """The cases are the models' own example inputs, which never leave their runners."""
        for model in self.models:
            whole = model.check(model.calls[0])
            listed, matches = [], []
            if whole.fault and whole.is_wrong:
                suspect = _suspect(whole, whole.fault)
                matches.append(Match(suspect, suspect))
            elif whole.fault:
                listed.append(_suspect(whole, whole.fault))
            self.search.tally.add(whole, listed, matches)
            self.wholes.append(whole)
        return self.wholes

    def investigate(self, is_last: bool) -> None:
        if not is_last:
            return
        for model, whole in zip(self.models, self.wholes, strict=True):
            with self.search.engine.clock.phase("shrink"):
                self._explain(model, whole)

    def _explain(self, model: ExportedModel, whole: ModuleResult) -> None:
        name, fault = model.side.name, whole.fault
        search_inside = partial(innermost, model.calls, whole.call, model.check)
        if fault is None:
            self.lines.append(f"{name} exported it as it is, and its outputs on the example inputs are right")
        elif fault.verdict == "unsupported":
            refused = search_inside(lambda inner: _is_refused_alike(inner, fault)) or whole
            self.lines.append(f"first module that {name} does not take: {refused.call.place}")
        elif not whole.is_wrong:
            self.lines.append(f"{name} exported it, but its eager outputs are random, or decided by rounding")
        else:
            self._report(model, [search_inside(lambda inner: inner.is_wrong) or whole, whole])

    def _report(self, model: ExportedModel, candidates: Sequence[ModuleResult]) -> None:
        for result in candidates:
            evidence = _ModuleInvestigation(self.matcher, model, result).confirm(result.case)
            if evidence:
                self.search.result.findings.append(module_finding(self.search, model, evidence))
                self.lines.append(f"first module that is wrong on its own inputs: {result.call.place}")
                return
        raise RunnerError(f"{model.side.name} gave a wrong result for {model.spec} once, and in no fresh runner")


def _suspect(result: ModuleResult, fault: Fault) -> Suspect:
    return Suspect(fault, result.case.program.nodes[0])


def _is_refused_alike(result: ModuleResult, refusal: Fault) -> bool:
    return result.fault is not None and result.fault.detail.split()[:8] == refusal.detail.split()[:8]


class _ModuleInvestigation(Investigation[ModuleResult]):
    def __init__(self, matcher: Matcher, model: ExportedModel, result: ModuleResult) -> None:
        assert result.fault is not None
        super().__init__(matcher, _suspect(result, result.fault), 0)
        self.model, self.call = model, result.call

    def attempt(self, case: Case) -> Evidence[ModuleResult] | None:
        result = self.model.check(self.call)
        if result.fault and result.fault.is_like(self.fault):
            return Evidence(result, _suspect(result, result.fault))
        return None

    def attempt_afresh(self, case: Case) -> Evidence[ModuleResult] | None:
        self.model.load()
        return self.attempt(case)

    def passes(self, case: Case) -> Sequence[Pass[ModuleResult]]:
        """A module's inputs are the model's, and have no constraints to shrink within."""
        return []
