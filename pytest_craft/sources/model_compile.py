"""A user's function under a compiler of its own framework. It is compiled as it is; its trace only finds the place."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence

from pytest_craft.engine.compiled.examiner import CompiledExaminer, Diagnosis
from pytest_craft.engine.compiled.runs import Runs, as_written_path
from pytest_craft.engine.finding import Finding, ItemResult
from pytest_craft.engine.modules.model import ModuleResult
from pytest_craft.engine.programs.checked import relative_gap
from pytest_craft.engine.search import Batch, Search, Source
from pytest_craft.errors import CraftError
from pytest_craft.oracle.budget import coarsest
from pytest_craft.program import dtypes
from pytest_craft.runner.target import Pair, Target
from pytest_craft.sources.model_trace import ModelSource
from pytest_craft.tracing.trace import Bridge, Trace
from pytest_craft.tracing.tracer import MIN_MEMORY, MIN_SECONDS, EmptyTraceError, build_request, is_file

#: Two right answers of one call that lie further apart than this share are not one answer, rounded.
_OTHER_ANSWER = 0.05
#: Their vectors are right with either sign.
_DECOMPOSITION = re.compile(r"\b(svd|eigh?|qr)$", re.IGNORECASE)


def is_compiled_whole(model: str, pair: Pair) -> bool:
    """A saved trace, a model of another framework, and any model on a backend are compiled as a program."""
    if not pair.compiles or pair.source.framework != pair.target.framework or is_file(model):
        return False
    return as_written_path(pair.source).is_file() and not any(side.hooks.given for side in pair.sides)


class CompileSource(Source[ModuleResult]):
    examiner: CompiledExaminer

    def __init__(self, search: Search, spec: str, traced: Callable[[], Trace]) -> None:
        self.search, self.trace = search, None
        self._lines: list[str] = []
        self._bridged: Sequence[Bridge] = ()
        try:
            self.trace = traced()
            self._bridged = self.trace.bridged
        except CraftError as error:
            if isinstance(error, EmptyTraceError):
                self._bridged = error.bridged
            self._lines.append(f"there is no trace to hold against the reference: {error}")
        #: The checks of the trace so far.
        self._checks: list[ItemResult] = []
        sides = []
        for side in dict.fromkeys(search.pair.sides):
            if side.compiles:
                sides.append(Runs(search.engine, side, spec, build_request(side, spec)))
        self.examiner = CompiledExaminer(search, sides, _precision(self.trace), self._diagnose)
        search.deadline = math.inf  # A budget cannot cut one model short.

    def batches(self) -> Iterator[Batch]:
        for runs in self.examiner.sides:
            for runner in (runs.compiler_runner, runs.eager_runner):
                self.search.resources.enter_context(runner.patient(MIN_SECONDS, MIN_MEMORY))
                self.search.resources.callback(runner.replace)  # The model's code changes it for good.
        yield Batch(())
        if self.examiner.suspects:
            return
        if self.examiner.unjudged:
            self._check_trace(self.search.pair)
        else:
            # What both sides get wrong alike shows only against the reference.
            self._check_trace(self.search.pair.eager)

    def _check_trace(self, pair: Pair) -> ModelSource | None:
        if self.trace is None:
            return None
        item = self.search.result
        search = Search(self.search.context, pair, ItemResult(item.id, item.operator, item.source, item.target))
        for side in (*pair.sides, *pair.eager.sides):
            search.engine.pool[side].replace()
        source = ModelSource(search, self.trace)
        try:
            search.run(source)
        except CraftError as error:
            self._lines.append(f"its trace could not be checked: {error}")
            return None
        self._checks.append(search.result)
        item.findings += search.result.findings
        item.graph, item.details["model"] = search.result.graph, search.result.details["model"]
        self._lines.append(f"its trace on {pair.source.name}:{pair.target_name}:")
        self._lines += [f"  {line}" for line in source.lines]
        return source

    def _diagnose(self, side: Target) -> Diagnosis:
        diagnosis = Diagnosis(excuse=_free_bridge(self._bridged))
        source = self._check_trace(Pair(side.eager, side))
        if source is None:
            return diagnosis
        for finding in self._checks[-1].findings:
            if finding.side == side.name and not diagnosis.is_placed:
                diagnosis.is_placed = True
                diagnosis.remarks.append(f"its trace is compiled wrongly too, {_place(finding)}")
        eager = [each for each in self._checks[-1].findings if each.side == side.eager.name]
        differing = [each for each in eager if not _is_shared(each, self._checks[-1], side)]
        if diagnosis.is_placed:
            diagnosis.excuse = ""
        elif differing:
            diagnosis.is_eager_wrong = True
            diagnosis.remarks.append(f"eager mode is itself wrong {_place(differing[0])}")
        else:
            diagnosis.excuse = diagnosis.excuse or _free_choice(source, side)
            diagnosis.remarks.append(_not_in_trace(source.trace))
        return diagnosis

    def report(self) -> None:
        result = self.search.result
        result.findings.sort(key=lambda each: not each.module)
        result.lines = ["", f"{result.id}:", *(f"  {line}" for line in (*self.examiner.lines, *self._lines))]
        if self.examiner.unjudged and result.outcome in ("passed", "xfailed"):
            result.outcome, result.message = "skipped", f"the function was not judged: {self.examiner.unjudged}"


def _precision(trace: Trace | None) -> str:
    found = {"float64"}
    for record in trace.records if trace else ():
        found.update(each.dtype for each in record.outputs if dtypes.is_inexact(each.dtype))
    return coarsest(found)


def _not_in_trace(trace: Trace) -> str:
    bridged = dict.fromkeys(each.api for each in trace.bridged if each.varies)
    if bridged:
        return f"its trace is compiled rightly, but lacks {', '.join(bridged)}"
    return "its trace is compiled rightly, so look at what a trace leaves out: views, strides, writes and Python"


def _is_shared(finding: Finding, check: ItemResult, side: Target) -> bool:
    return any((each.side, each.operator) == (side.name, finding.operator) for each in check.findings)


def _place(finding: Finding) -> str:
    operators = ", ".join(node["operator"] for node in finding.case["nodes"])
    scopes = [node["scope"] for node in finding.graph["nodes"] if node["id"] in finding.graph["faults"]]
    place = f"at {operators}"
    if any(scopes):
        place += f" in {scopes[0]}"
    if finding.known:
        return f"{place}, by a known defect: {finding.reason}"
    return f"{place}: see {finding.id}"


def _free_bridge(bridged: Sequence[Bridge]) -> str:
    """Why a call outside the catalogue may give another result under a compiler."""
    for each in bridged:
        if each.reason == "it is random":
            return f"{each.api} is random, and a compiler has its own generator"
        if _DECOMPOSITION.search(each.api):
            return f"{each.api} has several right answers"
    return ""


def _free_choice(source: ModelSource, side: Target) -> str:
    """The first call at which the compiler may give another result than eager mode, and does."""
    checked, operators = source.checked, source.search.context.operators
    conventions = {}
    for suspect in checked.listed:
        if suspect.fault.verdict == "convention":
            conventions[suspect.node.output] = suspect.fault.detail
    for node in checked.case.program.nodes:
        if not any(relative_gap(*pair) > _OTHER_ANSWER for pair in checked.both(node)):
            continue
        if node.output in conventions:
            return f"{node.operator} has a convention: {conventions[node.output]}"
        if operators[node.operator].observe:
            return f"{node.operator} has several right answers, and {side.name} gives another"
    return ""
