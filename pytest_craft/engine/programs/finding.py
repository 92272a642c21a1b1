"""The finding, with its script, of a fault that takes more than one call."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine import script
from pytest_craft.engine.backends.blame import blame_program
from pytest_craft.engine.finding import Finding, add_values, finding_id, new_finding, place_of
from pytest_craft.engine.harness import Harness
from pytest_craft.engine.known import Known
from pytest_craft.engine.origin import add_origin
from pytest_craft.engine.programs import evaluate
from pytest_craft.engine.programs.chains import chain_of
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.programs.execute import program_job, returned
from pytest_craft.engine.suspect import Evidence, Suspect
from pytest_craft.oracle.reference import Reference
from pytest_craft.oracle.signature import allowed_dtypes
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import thinning
from pytest_craft.runner.outcome import whole_step


def program_finding(harness: Harness, evidence: Evidence[Checked], known: Known | None) -> Finding:
    case, suspect, fault, operators = evidence.case, evidence.suspect, evidence.fault, harness.operators
    identity = (fault.kind[:3], fault.kind.words, sorted(chain_of(case.program, operators).elements()))
    label, trial = finding_id(suspect.operator, fault.side, identity), harness.trial(suspect.operator)
    finding = new_finding(label, "", trial, case, fault, _dtype(trial.op, evidence), known)
    if fault.positions.size and fault.expected is not None and fault.observed is not None:
        finding.output = suspect.node.output
        if fault.check == "gradient":
            finding.output = f"gradient of {case.wrt[fault.output]}"
        add_values(finding, fault, {"reference": fault.expected, fault.side.name: fault.observed})
    calls = " -> ".join(operators[node.operator].api(fault.side) for node in case.program.nodes)
    title = f"{fault.verdict} in {calls}, {place_of(finding)}"
    finding.script = script.headed(_body(operators, evidence.result, suspect), title, fault)
    if known is None:
        add_origin(finding, fault, partial(harness.checker.at_stage, case, fault.side))
        blame_program(finding, harness, case, fault)
    return finding


def _dtype(op: Operator, evidence: Evidence[Checked]) -> str:
    """That of the node at fault, or else the program's first floating one."""
    if evidence.suspect.call:
        return op.dtype_of(evidence.suspect.call.args)
    for tensor in evidence.case.tensors.values():
        if dtypes.is_inexact(tensor.dtype):
            return tensor.dtype
    return ""


def _body(operators: Mapping[str, Operator], checked: Checked, suspect: Suspect) -> str:
    case, fault, side = checked.case, suspect.fault, suspect.fault.side
    # A compiler has to be asked for the same outputs as when it went wrong.
    names = returned(case, exposed=suspect.call is not None and side.compiles)
    if suspect.call and not side.compiles:
        names = [suspect.node.output]
    job = program_job(case, operators, side)
    job = job._replace(steps=[whole_step(case, operators, side, names)])
    lines = [*script.call_lines(job, case, side), script.run_lines(job, fault)]
    if fault.check == "gradient":
        step = thinning(case.tensors[case.wrt[fault.output]].data.size)
        fault = replace(
            fault, positions=fault.positions * step, observed=np.zeros(case.tensors[case.wrt[fault.output]].shape)
        )
    elif suspect.node.output in names:
        earlier = names[: names.index(suspect.node.output)]
        start = sum(len(checked.runs[side].outputs.get(name, [None])) for name in earlier)
        lines += [f"results, dtypes = results[{start}:], dtypes[{start}:]"] * bool(start)
    if fault.positions.size and fault.expected is not None:
        expected = fault.expected.reshape(-1)[suspect.fault.positions[: script.CHECKED_ELEMENTS]]
        lines += script.element_check(fault, script.array_source(expected))
    elif fault.check in ("shape", "dtype"):
        lines += _layout_check(operators, checked, suspect)
    else:
        lines.append('print("returned", results)')
    return script.standalone(lines, side, job.imports)


def _layout_check(operators: Mapping[str, Operator], checked: Checked, suspect: Suspect) -> Sequence[str]:
    op, fault = operators[suspect.operator], suspect.fault
    call = suspect.call or evaluate.call_of(suspect.node, checked.runs[fault.side].values)
    assert op.reference is not None
    outputs = Reference(op, call, op.reference).outputs
    if fault.check == "shape":
        got, right = f"[np.shape(each) for each in results[:{len(outputs)}]]", [[each.shape for each in outputs]]
        return [f'sys.exit(0 if {got} in {right} else f"the shapes are {{{got}}}")']
    allowed = allowed_dtypes(op, call, fault.side, fault.output, outputs[fault.output])
    return [f'sys.exit(0 if dtypes[{fault.output}] in {allowed} else f"the dtype is {{dtypes[{fault.output}]}}")']
