"""What every item that checks programs does: run them, count them, and turn their faults into its findings."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace

from pytest_craft.engine import judged
from pytest_craft.engine.extent import Extent
from pytest_craft.engine.finding import Finding, ItemResult
from pytest_craft.engine.programs import evaluate
from pytest_craft.engine.programs.causes import Causes
from pytest_craft.engine.programs.graph import graph_of
from pytest_craft.engine.programs.suspect import Checked, Suspect
from pytest_craft.engine.tally import Notes
from pytest_craft.engine.task import Context
from pytest_craft.engine.trial import Trial
from pytest_craft.errors import MappingError, UsageError
from pytest_craft.oracle.verdict import SEVERITIES
from pytest_craft.program.case import Case, Node
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.target import Pair

__all__ = ["Bench", "Checked"]


class Bench:
    def __init__(self, context: Context, pair: Pair, result: ItemResult) -> None:
        if recorded := next((side for side in pair.sides if side.recording), None):
            raise UsageError(f"{recorded.name} is a recording of operators, and cannot run a model")
        self.engine, self.operators, self.pair, self.result = context.engine, context.operators, pair, result
        self.options, self.notes = context.engine.options, Notes()
        key = (Causes, pair, id(self.operators))
        if key not in self.engine.learnt:
            self.engine.learnt[key] = Causes(self.engine, self.operators, pair), {}
        self.causes: Causes = self.engine.learnt[key][0]
        self._kernels: dict[tuple[str, ...], bool] = self.engine.learnt[key][1]
        #: Shrinking stops at this `time.monotonic()`, if its own limit has not come first.
        self.deadline = math.inf

    def check(self, cases: Sequence[Case], every_gradient: bool = False) -> list[Checked]:
        """Each result's `faults` are those that no known finding covers."""
        batch = self.causes.checker.check(cases, every_gradient)
        for checked in batch:
            self.result.cases += 1
            self.result.valid += not checked.rejection
            self.result.compared += checked.compared
            if checked.rejection:
                self.notes.add("invalid", self.pair.source.name, checked.rejection)
            self._note(checked)
            suspects, checked.faults = checked.faults, []
            for suspect in suspects:
                rest, known = self.causes.without_known(suspect)
                (checked.faults if rest else checked.listed).append(rest or suspect)
                for finding in known:
                    self._add(finding, checked, suspect)
        return batch

    def _note(self, checked: Checked) -> None:
        listed, reasons = set(), {}
        for each in checked.listed:
            fault = each.fault
            if fault.verdict == "unjudged":
                reasons[fault.check] = f"{each.operator}: {fault.detail}"
            elif fault.verdict == "imprecise" and each.call:
                self.notes.add_imprecise(self.operators[each.operator], each.call, fault, f"{each.operator}: ")
            else:
                listed.add((fault.verdict, fault.side.name, _text(each)))
        for verdict, side, text in sorted(listed):
            self.notes.add(verdict, side, text)
        stopped = ""
        if not checked.compared:
            stopped = (
                judged.REJECTED if checked.rejection else judged.NO_RESULT if checked.faults else judged.UNSUPPORTED
            )
        judged.count(self.result.judged, "value", stopped or reasons.get("value", ""))
        if checked.case.wrt:
            missing = judged.UNSUPPORTED if checked.gradient_gap is None else ""
            judged.count(self.result.judged, "gradient", stopped or missing or reasons.get("gradient", ""))

    def investigate(self, checked: Checked) -> list[Finding]:
        """The findings of a program's faults, whether or not the item has met them before."""
        return list({finding.id: finding for _, finding in self.causes_of(checked)}.values())

    def causes_of(self, checked: Checked) -> Iterator[tuple[Suspect, Finding]]:
        """Each fault that is confirmed, with its finding."""
        for suspect in checked.faults:
            seconds = min(self.options.shrink_time, self.deadline - time.monotonic())
            cause = self.causes.explain(checked, suspect, seconds)
            if isinstance(cause, Finding):
                finding = self._add(cause, checked, suspect)
                self._widen(finding, suspect)
                yield suspect, finding
            else:
                self.notes.add(cause.verdict, suspect.fault.side.name, f"{suspect.operator}: {cause.detail}")

    def _widen(self, finding: Finding, suspect: Suspect) -> None:
        """An entry for a call must cover it on the model's values too, and not only on the shrunk ones."""
        if finding.extent and suspect.call and finding.operator == suspect.operator:
            seen = Extent.of(self.operators[suspect.operator], suspect.call, suspect.fault)
            finding.extent = asdict(Extent(**finding.extent).merged(seen))
            finding.symptoms = sorted({*finding.symptoms, suspect.fault.symptom})

    def _add(self, finding: Finding, checked: Checked, suspect: Suspect) -> Finding:
        if earlier := next((each for each in self.result.findings if each.id == finding.id), None):
            return earlier
        # The program as a whole has no one node at fault, but the program that it was reduced to has.
        kept = [node["output"] for node in finding.case["nodes"] if node["output"] != "out"]
        at = [suspect.node.output] if suspect.call or not kept else kept[::-1]
        self.result.findings.append(replace(finding, item=self.result.id, graph=graph_of(checked, at)))
        return self.result.findings[-1]

    def supports(self, node: Node, values: Mapping[str, Tensor]) -> bool:
        """Whether both sides declare the call and have a kernel for its dtypes. A compiler's own kernels are asked."""
        op, call = self.operators[node.operator], evaluate.call_of(node, values)
        if not evaluate.usable(op, self.pair, call.args):
            return False
        key = (op.name, *(each.dtype for each in call.tensors.values()), str(node.options.get("dtype")))
        if key not in self._kernels:
            eager = Pair(*(side.eager for side in self.pair.sides))
            try:
                results = Trial(op, eager, self.engine.pool).run([call])
            except MappingError:
                return False  # The reference refuses this call, which says nothing of the dtype.
            lacking = any(fault.verdict == "unsupported" for each in results for fault in each.faults)
            self._kernels[key] = not lacking and not any(each.rejection for each in results)
        return self._kernels[key]

    def conclude(self) -> None:
        result = self.result
        result.findings.sort(key=lambda each: (each.known, SEVERITIES.index(each.severity)))
        result.notes = list(self.notes.values())
        known = [each for each in result.findings if each.known]
        if any(not each.known and self.options.fails(each.severity) for each in result.findings):
            result.outcome = "failed"
        elif known:
            result.outcome, result.message = "xfailed", f"known: {' '.join(dict.fromkeys(e.reason for e in known))}"
        elif not result.compared:
            why = next((f"{e.target}: {e.detail}" for e in result.notes if e.verdict in ("unsupported", "invalid")), "")
            result.outcome = "error" if result.cases and not result.valid else "skipped"
            result.message = f"nothing was compared: {why or 'there was no program to run'}"


def _text(suspect: Suspect) -> str:
    return f"{suspect.operator}: {suspect.fault.detail}".removesuffix(": ")
