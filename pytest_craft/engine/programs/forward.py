"""Judging each node of a program on the inputs that it really received, which leaves inherited error out."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs import evaluate
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.programs.execute import Run
from pytest_craft.engine.suspect import Suspect
from pytest_craft.engine.trial import offers
from pytest_craft.oracle import budget
from pytest_craft.oracle.arithmetic.run import magnitude
from pytest_craft.oracle.judge import Judge, run_fault
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.oracle.signature import allowed_dtypes
from pytest_craft.oracle.verdict import LISTED, Fault
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case, Node
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Target

#: An error that is not finite counts as this many units, so that sums and means of errors stay numbers.
MOST_UNITS = 1e9


def _same(first: Sequence[Tensor], second: Sequence[Tensor]) -> bool:
    return len(first) == len(second) and all(
        a is b or (a.dtype == b.dtype and a.shape == b.shape and a.data.tobytes() == b.data.tobytes())
        for a, b in zip(first, second, strict=True)
    )


def _fast_path(judge: Judge, side: Target, outputs: Sequence[Tensor], strict: bool) -> tuple[float, bool]:
    """The outputs' error, and whether it is so small that the oracle could find nothing worse than `imprecise`."""
    op, expected = judge.op, judge.reference.outputs
    if len(outputs) != len(expected) or op.observe or op.distribution:
        return 0.0, False
    units, fine = 0.0, True
    for number, (got, right) in enumerate(zip(outputs, expected, strict=True)):
        if got.shape != right.shape:
            return MOST_UNITS, False
        fine &= got.dtype in allowed_dtypes(op, judge.case, side, number, right)
        if got.data.dtype.kind not in "fc" or right.dtype.kind not in "fc" or not right.size:
            fine &= bool((got.data == right).all())
            continue
        error, size, limits = np.abs(got.data - right), np.abs(right), dtypes.limits(got.dtype)
        worst = float(error.max())
        if not worst:
            continue
        if not math.isfinite(worst):
            error, size, fine = budget.distance(got.data, right, got.dtype), magnitude(right), False
        units = max(units, float((error / (limits.eps * (size + size.sum() / size.size) + limits.tiny)).max()))
        fine &= op.accuracy != "exact" and bool((error <= budget.unsuspicious(op, size, got.dtype, strict)).all())
    return min(units, MOST_UNITS), fine


def _has_meaning(op: Operator, call: Case) -> bool:
    """A mapping may bound indices more tightly than it must, to keep them easy to draw. The reference knows better."""
    if evaluate.in_domain(op, call.args):
        return True
    with contextlib.suppress(NoReferenceError):
        return evaluate.in_domain(op, call.args, any_index=True) and bool(evaluate.evaluate(op, call.args))
    return False


def _excused(op: Operator, call: Case, fault: Fault, checked: Checked, node: Node) -> Fault:
    """A mapping answers only for the calls that it declares, and a program can lead a node to others."""
    source = next(iter(checked.runs.values())).values
    if not offers(op, fault.side, call):
        detail = "outside what its binding declares"
    elif any(name in source and source[name].dtype != call.tensors[p].dtype for p, name in node.inputs.items()):
        detail = "an earlier node gave it another dtype than on the source"
    elif not _has_meaning(op, call):
        detail = "its inputs are outside the operator's domain"
    else:
        return fault
    return Fault("unsupported", fault.side, fault.check, detail=detail)


def record(checked: Checked, op: Operator, node: Node, call: Case, faults: Sequence[Fault], strict: bool) -> None:
    for fault in faults:
        if fault.verdict not in LISTED:
            fault = _excused(op, call, fault, checked, node)
        checked.add(Suspect(fault, node, call), strict)


def judge_nodes(checked: Checked, runs: Sequence[Run], operators: Mapping[str, Operator], strict: bool) -> None:
    """Judge every node of these runs that has a reference. With `strict`, `imprecise` is a fault."""
    nodes = checked.case.program.nodes
    for run in runs:
        checked.errors[run.side] = [0.0] * len(nodes)
    for number, node in enumerate(nodes):
        op = operators[node.operator]
        judge: Judge | None = None
        for run in runs:
            outputs = run.outputs.get(node.output)
            if op.reference is None or outputs is None:
                continue
            call = evaluate.call_of(node, run.values)
            # Until the sides round differently, one reference serves both.
            if judge is None or not _same(list(judge.case.tensors.values()), list(call.tensors.values())):
                judge = Judge(op, call, op.reference)
            try:
                checked.errors[run.side][number], fine = _fast_path(judge, run.side, outputs, strict)
                faults = [] if fine else judge.faults(run.side, Outcome(outputs))
            except NoReferenceError as error:
                faults = [
                    Fault("unsupported", run.side, detail=f"not judged, as the reference does not take it: {error}")
                ]
            record(checked, op, node, call, faults, strict)


def judge_stop(checked: Checked, run: Run, operators: Mapping[str, Operator]) -> None:
    """The fault of a forward pass that raised or died."""
    case = checked.case
    node, call = case.program.nodes[-1], None
    if run.stopped_at is not None:
        node = case.program.nodes[run.stopped_at]
        call = evaluate.call_of(node, values_before(checked, run, operators, node))
    op = operators[node.operator]
    fault = run_fault(op, call or case, run.side, run.outcome)
    assert fault is not None
    if call is None:
        checked.add(Suspect(fault, node))
        return
    faults = [fault]
    if op.reference:
        with contextlib.suppress(NoReferenceError):
            faults = Judge(op, call, op.reference).faults(run.side, run.outcome)
    record(checked, op, node, call, faults, strict=False)


def values_before(
    checked: Checked, run: Run, operators: Mapping[str, Operator], last: Node | None = None
) -> evaluate.Values:
    """The run's values up to a node. Those that a death lost or a compiler hid are the other side's, or computed."""
    values: evaluate.Values = {}
    for each in (*checked.runs.values(), run):
        values |= each.values
    for node in checked.case.program.nodes:
        if node is last:
            break
        if node.output not in values and f"{node.output}[0]" not in values:
            args = evaluate.call_of(node, values).args
            values |= evaluate.named(node, evaluate.evaluate(operators[node.operator], args))
    return values


def unblamed_if_composed(fault: Fault, case: Case, operators: Mapping[str, Operator]) -> Fault:
    composed = any(operators[node.operator].binding(fault.side).composed for node in case.program.nodes)
    if composed and fault.verdict == "defect":
        return replace(fault, verdict="disagree", detail=f"{fault.detail} (a binding is composed)".strip())
    return fault
