"""A trace cut down to what one target can run, and to what the model's outputs need."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs import evaluate
from pytest_craft.engine.programs.evaluate import producer
from pytest_craft.engine.trial import offers
from pytest_craft.errors import UsageError
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.runner.target import Target
from pytest_craft.tracing.trace import Bridge, Record, Trace, placeholder


def needed(trace: Trace, wanted: Iterable[str]) -> set[str]:
    """The nodes and tensors from which these values come, through bridged calls too."""
    sources = {node.output: list(node.inputs.values()) for node in trace.nodes}
    for bridge in trace.bridged:
        for name in bridge.outputs:
            sources[producer(name)] = list(bridge.inputs)
    found: set[str] = set()
    pending = list(wanted)
    while pending:
        name = producer(pending.pop())
        if name not in found:
            found.add(name)
            pending.extend(sources.get(name, ()))
    return found


def _only(trace: Trace, kept: set[str]) -> Trace:
    nodes, records = [], []
    for node, record in zip(trace.nodes, trace.records, strict=True):
        if node.output in kept:
            nodes.append(node)
            records.append(record)
    tensors = {name: each for name, each in trace.case.tensors.items() if name in kept or name in trace.inputs}
    return replace(trace, case=Case(Program(tuple(nodes)), tensors), records=tuple(records))


def _lack(op: Operator, target: Target, node: Node, record: Record) -> str:
    """Why the target cannot make the call; empty if it can."""
    key = op.key_of(target)
    if not op.has_binding(target):
        return f"{key} has no binding for {op.name}. {op.missing.get(key, '')}".strip()
    tensors = {param: placeholder(each.dtype, each.shape) for param, each in record.arguments.items()}
    if offers(op, target, Case.call(op.name, tensors | dict(node.options))):
        return ""
    binding = op.binding(target)
    limits = []
    if binding.when:
        limits.append(binding.when.text)
    if binding.dtypes:
        limits.append("dtype in " + str(binding.dtypes))
    return f"the {key} binding of {op.name} needs {' and '.join(limits)}"


def for_target(trace: Trace, operators: Mapping[str, Operator], target: Target) -> Trace:
    """Nodes that the target cannot run become bridges, with the reference's outputs as tensors of the nodes' names."""
    guarded = [read.value for read in trace.reads if read.seen is not None or read.shape_only]
    trace = _only(trace, needed(trace, [*trace.outputs, *guarded]))
    lacking: list[tuple[Node, Record, str]] = []
    for node, record in zip(trace.nodes, trace.records, strict=True):
        why = _lack(operators[node.operator], target, node, record)
        if why:
            lacking.append((node, record, why))
    if not lacking:
        return trace
    names = {node.output for node, _, _ in lacking}
    try:
        values = evaluate.run(_only(trace, needed(trace, names)).case, operators)
    except NoReferenceError as error:
        raise UsageError(f"{lacking[0][2]}, and the reference cannot stand in for it: {error}") from None
    recorded = {name: value for name, value in values.items() if producer(name) in names}
    bridges = []
    for node, record, why in lacking:
        outputs = tuple(name for name in recorded if producer(name) == node.output)
        bridges.append(Bridge(record.api, node.scope, why, outputs, varies=True, inputs=tuple(node.inputs.values())))
    trace = _only(trace, {*trace.case.tensors, *(node.output for node in trace.nodes)} - names)
    case = replace(trace.case, tensors={**trace.case.tensors, **recorded})
    return replace(trace, case=case, bridged=(*trace.bridged, *bridges))
