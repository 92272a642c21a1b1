"""Examining a compiled function: its calls, then its gradients; and if one is wrong, its stages and its modules."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from pytest_craft.engine import judged
from pytest_craft.engine.compiled.finding import Miscompiled, case_of, compiled_finding, label_of
from pytest_craft.engine.compiled.judge import Difference, RunJudge, Verdicts
from pytest_craft.engine.compiled.runs import Runs, Survey
from pytest_craft.engine.compiled.scenario import FIRST, GRADIENTS, SECOND, Scenario, shorter
from pytest_craft.engine.compiled.spread import Spread
from pytest_craft.engine.harness import Harness
from pytest_craft.engine.investigate import Investigation
from pytest_craft.engine.matcher import Matcher
from pytest_craft.engine.modules.model import ModuleCall, ModuleResult, innermost
from pytest_craft.engine.search import Batch, Examiner, Search
from pytest_craft.engine.shrink import Pass
from pytest_craft.engine.suspect import Evidence, Suspect
from pytest_craft.errors import RunnerError, UsageError
from pytest_craft.oracle.budget import coarsest
from pytest_craft.oracle.judge import WRONG_VALUE
from pytest_craft.program.case import Case
from pytest_craft.runner.target import Target

_MAX_DETAIL, _MAX_LISTED = 300, 5


@dataclass
class Diagnosis:
    """What the function's trace tells of a difference."""

    remarks: list[str] = field(default_factory=list)
    #: Whether a call of the trace goes wrong under the compiler too.
    is_placed: bool = False
    #: Why the sides may differ with neither at fault.
    excuse: str = ""
    is_eager_wrong: bool = False


class CompiledExaminer(Examiner[ModuleResult]):
    def __init__(
        self, search: Search, sides: Sequence[Runs], precision: str, diagnose: Callable[[Target], Diagnosis]
    ) -> None:
        self.search, self.sides, self.precision, self.diagnose = search, sides, precision, diagnose
        self.matcher = Matcher(Harness(search.engine, search.context.operators, search.pair))
        self.suspects: list[tuple[Runs, Miscompiled]] = []
        #: For the summary.
        self.lines: list[str] = []
        #: Why a side's results were not judged.
        self.unjudged = ""

    def examine(self, batch: Batch) -> list[ModuleResult]:
        """The cases are the function's own example inputs, which never leave the runners."""
        for runs in self.sides:
            survey = runs.survey(Scenario((), training=True))
            self.precision = coarsest({self.precision, survey.precision})
            calls = [FIRST]
            if survey.keeps_python and self.search.options.effort != "quick":
                calls += [SECOND, *shorter(survey.shapes)]
            found = self._examine(runs, survey, Scenario(tuple(calls), survey.training))
            if found.wrong:
                judged.count(self.search.result.judged, "gradient", WRONG_VALUE)
            elif found.compared:
                self._examine(runs, survey, Scenario((GRADIENTS,), survey.training))
        return []

    def _examine(self, runs: Runs, survey: Survey, scenario: Scenario) -> Verdicts:
        name, is_backward = runs.side.name, GRADIENTS in scenario.calls
        spread = Spread(runs, scenario, self.precision, survey.has_noise)
        if not spread.eager.calls and not is_backward:
            raise UsageError(f"the model {runs.spec} failed on its example inputs: {spread.eager.error}")
        if not spread.eager.calls:
            self.lines.append(f"no gradients were compared: {spread.eager.error.splitlines()[0][:_MAX_DETAIL]}")
            return Verdicts()
        scenario = scenario.up_to(len(spread.eager.calls) - 1)
        run = runs.compiled(scenario)
        found = self.judge(runs, survey, spread).verdicts(run)
        self._count(found, spread, is_backward)
        if found.compared and is_backward:
            self.lines.append(f"gradients compared with eager mode: {len(spread.eager.calls[0].gradients)}")
        elif found.compared:
            self.lines.append(f"{name} compiled it as it is ({run.proof})")
            self.lines.append(f"calls compared with eager mode: {found.compared}")
        reasons = {label_of(each.paths[0], survey): each.fault.detail for each in found.unjudged}
        for label in list(reasons)[:_MAX_LISTED]:
            self.lines.append(f"not judged: {label}: {reasons[label]}")
        if found.wrong:
            self.suspects.append((runs, Miscompiled(scenario.up_to(found.wrong.call), found.wrong, spread, survey)))
        elif found.first:
            detail = f"{scenario.calls[found.first.call].condition} {found.first.fault.detail}".strip()
            self.search.tally.notes.add("unsupported", name, detail)
            self.lines.append(f"{name} does not take it: {detail[:_MAX_DETAIL]}")
        return found

    def judge(self, runs: Runs, survey: Survey, spread: Spread) -> RunJudge:
        return RunJudge(runs.side, spread, survey.keeps_python, self.search.options.rule)

    def _count(self, found: Verdicts, spread: Spread, is_backward: bool) -> None:
        """A gradient that is only rounding, as of a bias that cancels, does not make the others unjudged."""
        result = self.search.result
        result.cases += len(spread.eager.calls)
        result.valid += len(spread.eager.calls)
        result.compared += found.compared
        checks = ["gradient"] if is_backward else ["value", "mutation"]
        for number, seen in enumerate(spread.eager.calls):
            for check in checks:
                reasons = [e.fault.detail for e in found.unjudged if (e.call, e.fault.counted_as) == (number, check)]
                if number >= found.compared:
                    reasons = [judged.NO_RESULT if found.wrong else judged.UNSUPPORTED]
                elif is_backward and 2 * len(reasons) <= len(seen.gradients):
                    reasons = []
                judged.count(result.judged, check, next(iter(reasons), ""))
                if reasons and (number, check) == (0, "value"):
                    self.unjudged = found.first.fault.detail if found.first else reasons[0]

    def investigate(self, is_last: bool) -> None:
        if not is_last:
            return
        for runs, whole in self.suspects:
            diagnosis = self.diagnose(runs.side)
            if diagnosis.excuse and whole.difference.fault.positions.size:
                self.unjudged = f"it differs from eager mode, but {diagnosis.excuse}"
                continue
            with self.search.engine.clock.phase("shrink"):
                candidates = [whole]
                if not diagnosis.is_placed and not diagnosis.is_eager_wrong:
                    candidates = [*self._inside(runs, whole), whole]
            self._report(runs, candidates, diagnosis)

    def _report(self, runs: Runs, candidates: Sequence[Miscompiled], diagnosis: Diagnosis) -> None:
        for found in candidates:
            investigation = _CompiledInvestigation(self, runs, found)
            evidence = investigation.confirm(investigation.case)
            if evidence is None:
                continue
            fault, remarks = evidence.fault, [*self._stage(runs, found), *diagnosis.remarks]
            if diagnosis.is_eager_wrong and fault.verdict == "defect" and fault.positions.size:
                fault = replace(fault, verdict="disagree")
            found = replace(found, difference=replace(found.difference, fault=fault))
            self.search.result.findings.append(compiled_finding(self.search, runs, found, remarks))
            return
        raise RunnerError(f"{runs.side.name} gave a wrong result for {runs.spec} once, and in no fresh runner")

    def _stage(self, runs: Runs, found: Miscompiled) -> list[str]:
        judge = self.judge(runs, found.survey, found.spread)
        with self.search.engine.clock.phase("shrink"):
            for stage, adds in found.survey.stages.items():
                if not stage or judge.verdicts(runs.compiled(found.scenario, stage)).wrong:
                    return [f"the first stage of the compiler that is wrong: {adds}"]
        return []

    def _inside(self, runs: Runs, whole: Miscompiled) -> list[Miscompiled]:
        """The first module that is wrong when it is compiled alone, on the inputs that it receives eagerly."""
        deadline = time.monotonic() + self.search.options.shrink_time
        found: dict[ModuleCall, Miscompiled] = {}
        calls = whole.survey.calls

        def check(call: ModuleCall) -> ModuleResult:
            scenario = replace(whole.scenario, part=(call.path, call.number))
            wrong = None
            if time.monotonic() < deadline and len(scenario.calls) <= 2:
                spread = Spread(runs, scenario, self.precision, whole.survey.has_noise)
                if spread.eager.calls:
                    wrong = self.judge(runs, whole.survey, spread).verdicts(runs.compiled(scenario)).wrong
            if wrong:
                found[call] = Miscompiled(scenario, wrong, spread, runs.survey(scenario), call)
            return ModuleResult(call, runs.side, case_of(call.kind, whole.survey), wrong.fault if wrong else None)

        inner = calls and innermost(calls, calls[0], check, lambda result: result.is_wrong)
        return [found[inner.call]] if inner else []


class _CompiledInvestigation(Investigation[ModuleResult]):
    def __init__(self, examiner: CompiledExaminer, runs: Runs, found: Miscompiled) -> None:
        self.case = case_of(runs.spec, found.survey)
        super().__init__(examiner.matcher, Suspect(found.difference.fault, self.case.program.nodes[0]), 0)
        self.runs, self.found = runs, found
        self.judge = examiner.judge(runs, found.survey, found.spread)

    def attempt(self, case: Case) -> Evidence[ModuleResult] | None:
        wrong: Difference | None = self.judge.verdicts(self.runs.compiled(self.found.scenario)).wrong
        if wrong is None or wrong.paths != self.found.difference.paths or not wrong.fault.is_like(self.fault):
            return None
        result = ModuleResult(ModuleCall("", 0, "", -1), self.side, case, wrong.fault)
        return Evidence(result, replace(self.suspect, fault=wrong.fault))

    def passes(self, case: Case) -> Sequence[Pass[ModuleResult]]:
        """The inputs are the user's, and have no constraints to shrink within."""
        return []
