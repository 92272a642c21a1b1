"""The finding, with its script, of a function that a compiler gets wrong."""

from __future__ import annotations

import textwrap
from dataclasses import replace
from functools import partial

import numpy as np

from pytest_craft.engine import script
from pytest_craft.engine.finding import Finding, add_values, finding_id, new_finding, place_of
from pytest_craft.engine.harness import Harness
from pytest_craft.engine.known import Known
from pytest_craft.engine.origin import add_origin
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.suspect import Evidence
from pytest_craft.engine.whole.investigate import sort_of
from pytest_craft.engine.whole.judge import REFUSED, label_of, observed
from pytest_craft.engine.whole.reference import calling_of
from pytest_craft.engine.whole.source import Rendering, whole_job
from pytest_craft.engine.whole.traits import traits
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program.calling import IDENTITY
from pytest_craft.program.case import Case
from pytest_craft.program.source import CALLER
from pytest_craft.program.tensor import Array

_CALLS_TO_CRASH = 100
_EAGER_IS_RIGHT = "Eager execution agrees with the reference."


def whole_finding(harness: Harness, evidence: Evidence[Checked], known: Known | None) -> Finding:
    case, fault, side = evidence.case, evidence.fault, evidence.fault.side
    operator = known.operator if known else _subject(case)
    identity: object = (sort_of(fault), sorted(traits(case, harness.operators)))
    if known:
        identity = known.program
    if fault.verdict == "defect" and fault.detail != REFUSED:
        fault = replace(fault, detail=f"{fault.detail}. {_EAGER_IS_RIGHT}".removeprefix(". "))
    dtype = next((each.dtype for each in case.tensors.values()), "")
    finding = new_finding(finding_id(operator, side, identity), "", harness.trial(operator), case, fault, dtype, known)
    if fault.positions.size and fault.expected is not None and fault.observed is not None:
        finding.output = label_of(case, fault)
        rows = {"reference": fault.expected, **_eager_values(evidence), side.name: fault.observed}
        add_values(finding, fault, rows)
    calling = calling_of(case)
    if len(calling.given) > 1:
        finding.conditions = [f"it is compiled for any size, and called {len(calling.given)} times"]
    if calling.numbers and any(calling.given):
        finding.conditions.append(f"number is {', and then '.join(map(str, calling.given))}")
    title = f"{fault.verdict} in a function under {side.name}, {place_of(finding)}"
    finding.script = script.headed(_body(harness, case, fault), title, fault)
    if known is None and side.mode_name != "export" and not evidence.result.rejection:
        add_origin(finding, fault, partial(harness.checker.at_stage, case, side))
    return finding


def _subject(case: Case) -> str:
    """The operator that the finding is filed under: the last that is more than an assignment, if any is."""
    for node in reversed(case.program.nodes):
        if node.operator != IDENTITY:
            return node.operator
    return IDENTITY


def _eager_values(evidence: Evidence[Checked]) -> dict[str, Array]:
    fault = evidence.fault
    assert fault.observed is not None
    for side, run in evidence.result.runs.items():
        if side == fault.side or not run.finished:
            continue
        if fault.check != "gradient":
            return {side.name: observed(evidence.case, run.outcome)[fault.output].data}
        gradient = (run.outcome.gradients or ())[fault.output]
        return {side.name: gradient.data.reshape(fault.observed.shape) if gradient else np.zeros_like(fault.observed)}
    return {}


def _body(harness: Harness, case: Case, fault: Fault) -> str:
    side, calling = fault.side, calling_of(case)
    job = whole_job(case, calling, harness.operators, side)
    if not Rendering(case, calling, harness.operators, side).has_caller:
        lines = script.call_lines(job, case, side)
    else:
        if len(calling.given) > 1:
            lines = [*script.call_lines(job, case, side.eager), f"call = for_any_size(call, {side.mode_name!r})"]
        else:
            lines = script.call_lines(job._replace(wrt=()), case, side)
        lines += ["import functools", f"call = functools.partial({CALLER}, call)"]
    run = script.run_lines(job._replace(wrt=()), replace(fault, check="value"))
    if fault.check == "gradient":
        run = script.run_lines(job, replace(fault, symptom="missing"))
    elif job.kept:
        run = run.replace("flatten(call(*arguments))", "flatten([call(*arguments), arguments])")
    if fault.verdict == "crash":
        remark = "# A write out of bounds kills the process only when the allocator meets it."
        run = f"{remark}\nfor _ in range({_CALLS_TO_CRASH}):\n{textwrap.indent(run, '    ')}"
    if fault.detail == REFUSED:
        run = f"try:\n{textwrap.indent(run, '    ')}\nexcept Exception as error:\n"
        run += '    print("refused, as in eager execution:", error)\n    sys.exit(0)'
    return script.standalone([*lines, run, *_check(case, fault)], side, job.imports)


def _check(case: Case, fault: Fault) -> list[str]:
    """An exception or a crash ends the script by itself."""
    if fault.positions.size and fault.expected is not None:
        expected = fault.expected.reshape(-1)[fault.positions[: script.CHECKED_ELEMENTS]]
        return script.element_check(fault, script.array_source(expected))
    if fault.check == "dtype":
        got, right = f"dtypes[{fault.output}]", repr(fault.precision)
    elif fault.check == "shape" and fault.expected is not None:
        got, right = f"np.shape(results[{fault.output}])", str(fault.expected.shape)
    elif fault.check == "shape":
        calling = calling_of(case)
        got, right = "len(results)", str(len(calling.returned) * len(calling.given) + len(case.tensors))
    elif fault.symptom == "layout":
        tensor = case.tensors[case.wrt[fault.output]]
        got, right = f"(dtypes[{fault.output}], np.shape(results[{fault.output}]))", repr((tensor.dtype, tensor.shape))
    else:
        return ['print("returned", results)']
    return [f"got, right = {got}, {right}", 'sys.exit(0 if got == right else f"{got} where {right} is right")']
