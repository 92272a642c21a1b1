"""Examining programs. Each is costly and holds all of its values, so its faults are investigated at once."""

from __future__ import annotations

import math
import time
from dataclasses import asdict, replace

from pytest_craft.catalog.defaults import completed_case
from pytest_craft.engine.extent import Extent
from pytest_craft.engine.finding import Finding
from pytest_craft.engine.harness import Harness
from pytest_craft.engine.matcher import Matcher
from pytest_craft.engine.programs.causes import ProgramCauses
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.programs.graph import graph_of
from pytest_craft.engine.search import Batch, Examiner, Search
from pytest_craft.engine.suspect import Suspect
from pytest_craft.errors import UsageError


class ProgramExaminer(Examiner[Checked]):
    def __init__(self, search: Search, every_gradient: bool = False) -> None:
        """With `every_gradient`, each node's gradient is compared even if the whole program's agree."""
        for side in search.pair.sides:
            if side.recording:
                raise UsageError(f"{side.name} is a recording of operators, and cannot run a model")
        self.search, self.result, self.every_gradient = search, search.result, every_gradient
        engine, operators = search.engine, search.context.operators
        key = (ProgramCauses, search.pair, id(operators))
        if key not in engine.memory:
            engine.memory[key] = ProgramCauses(Matcher(Harness(engine, operators, search.pair)))
        self.causes: ProgramCauses = engine.memory[key]
        self.harness: Harness = self.causes.harness
        #: Shrinking stops at this `time.monotonic()`, if its own limit has not come first.
        self.shrink_deadline = math.inf
        self._waiting: list[Checked] = []

    def examine(self, batch: Batch) -> list[Checked]:
        """Each result's `faults` are those that no known finding covers."""
        cases = [completed_case(case, self.harness.operators) for case in batch.cases]
        results = self.harness.checker.check(cases, self.every_gradient)
        for checked in results:
            matches = [self.causes.matcher.match(suspect) for suspect in checked.faults]
            self.search.tally.add(checked, checked.listed, matches)
            checked.faults = []
            for match in matches:
                if match.rest:
                    checked.faults.append(match.rest)
                else:
                    checked.listed.append(match.suspect)
                for finding in self.causes.known_findings(match):
                    self._add(finding, checked, match.suspect)
        self._waiting += results
        return results

    def investigate(self, is_last: bool) -> None:
        waiting, self._waiting = self._waiting, []
        for checked in waiting:
            self.causes_of(checked)

    def causes_of(self, checked: Checked) -> list[tuple[Suspect, Finding]]:
        """Each confirmed fault with its finding, for a source that needs them before the search would get to them."""
        if checked.causes is not None:
            return checked.causes
        checked.causes = []
        if checked.faults:
            for earlier in self.result.findings:
                self.causes.whole.remember(earlier)
        for suspect in checked.faults:
            seconds = min(self.search.options.shrink_time, self.shrink_deadline - time.monotonic())
            cause = self.causes.explain(checked, suspect, seconds)
            if isinstance(cause, Finding):
                finding = self._add(cause, checked, suspect)
                self._widen(finding, suspect)
                checked.causes.append((suspect, finding))
            else:
                detail = f"{suspect.operator}: {cause.detail}"
                self.search.tally.notes.add(cause.verdict, suspect.fault.side.name, detail)
        return checked.causes

    def findings_of(self, checked: Checked) -> list[Finding]:
        """The distinct findings of a program's faults, whether or not the item has met them before."""
        return list({finding.id: finding for _, finding in self.causes_of(checked)}.values())

    def _widen(self, finding: Finding, suspect: Suspect) -> None:
        """An entry for a call must cover it on the model's values too, and not only on the shrunk ones."""
        if finding.extent and suspect.call and finding.operator == suspect.operator:
            seen = Extent.of(self.harness.operators[suspect.operator], suspect.call, suspect.fault)
            finding.extent = asdict(Extent(**finding.extent).merged(seen))
            finding.symptoms = sorted({*finding.symptoms, suspect.fault.symptom})

    def _add(self, finding: Finding, checked: Checked, suspect: Suspect) -> Finding:
        for earlier in self.result.findings:
            if earlier.id == finding.id:
                return earlier
        # The program as a whole has no one node at fault, but the program that it was shrunk to has.
        at_fault = [node["output"] for node in reversed(finding.case["nodes"]) if node["output"] != "out"]
        if suspect.call or not at_fault:
            at_fault = [suspect.node.output]
        own = replace(finding, item=self.result.id, graph=graph_of(checked, at_fault))
        self.result.findings.append(own)
        return own
