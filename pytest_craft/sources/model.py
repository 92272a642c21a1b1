"""The porter's check: a user's model on both sides with the same weights, forward and backward."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial

from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.options import Options
from pytest_craft.engine.programs.bench import Bench
from pytest_craft.engine.programs.graph import graph_of
from pytest_craft.engine.programs.reduce import keeping
from pytest_craft.engine.programs.suspect import Checked, relative_gap
from pytest_craft.engine.task import Context, Task
from pytest_craft.errors import RunnerError, UsageError
from pytest_craft.program.case import Node
from pytest_craft.runner.target import Pair
from pytest_craft.sources.model_names import model_names
from pytest_craft.tracing.advice import Adviser, advice_lines
from pytest_craft.tracing.notes import notes
from pytest_craft.tracing.trace import Trace
from pytest_craft.tracing.tracer import is_file, trace_model

#: A whole model is one job, which may take this many times as long as one call.
_PATIENCE = 30
#: A runner holds the weights as received and as tensors, the same of their gradients, and every node's outputs.
_COPIES = 8
#: Each kind of call at which the target stops costs one more run of the model.
_MAX_RUNS = 8
#: Nodes at which the summary shows how far the sides have drifted apart.
_MILESTONES = 6
_MAX_DETAIL = 200


def tasks(options: Options, workers: int) -> list[Task]:
    found = []
    for name, model in model_names(options.model).items():
        found.append(Task("model", name, partial(_run, model)))
    return found


def _run(model: str, context: Context, pair: Pair, result: ItemResult) -> None:
    options = context.engine.options
    traces: dict[str, Trace] = context.engine.learnt.setdefault(Trace, {})
    # Among all directions, only those from the model's own framework are its porter's.
    chosen = is_file(model) or (options.pair and "all" not in options.pair) or options.ids
    try:
        if model not in traces:
            traces.clear()  # A trace holds its model's weights.
            traces[model] = trace_model(context.engine.pool, pair.source, model, context.operators)
    except UsageError as error:
        if chosen or "is a model of" not in str(error):
            raise
    if model in traces and (chosen or traces[model].framework == pair.source.framework):
        check_model(context, pair, traces[model], result)
    else:
        result.outcome, result.message = "skipped", f"the model is not written in {pair.source.framework}"


def check_model(context: Context, pair: Pair, trace: Trace, result: ItemResult) -> None:
    bench, pool, options = Bench(context, pair, result), context.engine.pool, context.engine.options
    size = sum(each.data.nbytes for each in trace.case.tensors.values())
    with contextlib.ExitStack() as stack:
        for side in {*pair.sides, *(each.eager for each in pair.sides)}:
            stack.enter_context(pool[side].patient(_PATIENCE * options.timeout, int(options.memory) + _COPIES * size))
            stack.callback(pool[side].replace)  # It would hold on to the model's memory.
        checked, culprits, skipped = _check(bench, trace)
        advice = Adviser(pool, context.operators, pair.target).advice(trace, checked)
    bench.conclude()
    _require_every_node(result, skipped, len(trace.nodes))
    order = {node.output: number for number, node in enumerate(trace.nodes, 1)}
    culprits.sort(key=lambda node: order[node.output])
    result.findings.sort(key=lambda each: (each.known, min(order[name] for name in each.graph["faults"])))
    result.graph = graph_of(checked, [node.output for node in culprits])
    result.details["model"] = {
        "calls": trace.calls,
        "bridged": [asdict(each) for each in trace.bridged],
        "nodes": len(trace.nodes),
        "compared": sum(bool(checked.both(node)) for node in checked.case.program.nodes),
        "gradients_compared": checked.gradient_nodes,
        "first_fault": next(({"node": e.output, "operator": e.operator, "scope": e.scope} for e in culprits), None),
        "advice": [asdict(each) | {"nodes": [node.output for node in nodes]} for each, nodes in advice.items()],
    }
    lines = [*notes(trace), *_verdict(checked, culprits, skipped, order), *_growth(checked, order)]
    lines += [f"calls to write differently on {pair.target.name}:", *advice_lines(advice)] if advice else []
    result.lines = ["", f"{result.id}:", *(f"  {line}" for line in lines)]


def _require_every_node(result: ItemResult, skipped: Sequence[Node], total: int) -> None:
    """A model that the target ran only in part has not passed. A known exception or crash accounts for its nodes."""
    stops = {each.operator for each in result.findings if each.verdict in ("error", "crash", "timeout")}
    counts = Counter(node.operator for node in skipped if node.operator not in stops)
    if counts and result.outcome in ("passed", "xfailed"):
        listed = ", ".join(f"{count} x {operator}" for operator, count in counts.most_common())
        result.outcome = "skipped"
        result.message = f"{result.target} did not run {counts.total()} of the model's {total} nodes: {listed}"


def _check(bench: Bench, trace: Trace) -> tuple[Checked, list[Node], list[Node]]:
    """The last run, the nodes that are wrong on their own inputs, and those that the target did not run.

    Where the target stops, the source's outputs stand in for that node and its like, so that the rest is still checked.
    """
    pair, nodes = bench.pair, trace.nodes
    culprits: dict[str, Node] = {}
    skipped = [node for node in nodes if pair.target.framework not in bench.operators[node.operator].bindings]
    values = bench.causes.checker.run(trace.case.without_gradients(), pair.source.eager).values if skipped else {}
    for node in skipped:
        bench.notes.add("unsupported", pair.target.name, f"{node.operator}: it has no binding")
    for _ in range(_MAX_RUNS):
        kept = {node.output for node in nodes} - {node.output for node in skipped}
        case = keeping(trace.case, kept, values) if skipped else trace.case
        if not kept:
            return Checked(case), list(culprits.values()), skipped
        (checked,) = bench.check([case], every_gradient=True)
        if checked.rejection:
            raise RunnerError(f"{pair.source.name} does not run the traced model: {checked.rejection}")
        for suspect, finding in bench.causes_of(checked):
            at = suspect.node.output if suspect.call else finding.graph["faults"][0]
            culprits |= {} if finding.known else {node.output: node for node in nodes if node.output == at}
        stop = checked.runs[pair.target].stopped_at
        if stop is None or not checked.runs[pair.source].finished:
            break
        values, at_stop = values or checked.runs[pair.source].values, case.program.nodes[stop]
        rest = case.program.nodes[stop:]
        skipped += [e for e in rest if (e.operator, e.options) == (at_stop.operator, at_stop.options)]
    return checked, list(culprits.values()), skipped


def _place(node: Node, order: dict[str, int]) -> str:
    return f"{node.operator}{f' in {node.scope}' if node.scope else ''} (node {order[node.output]} of {len(order)})"


def _verdict(
    checked: Checked, culprits: Sequence[Node], skipped: Sequence[Node], order: dict[str, int]
) -> Iterator[str]:
    compared = sum(bool(checked.both(node)) for node in checked.case.program.nodes)
    backward = f"{checked.gradient_nodes} backward one by one, and " * bool(checked.gradient_nodes)
    backward += "no gradient of the whole" if checked.gradient_gap is None else "the gradients of the whole"
    fused = " (a compiler shows only the last outputs)" * any(side.compiles for side in checked.runs)
    yield f"compared: {compared} of {len(order)} nodes forward{fused * (compared < len(order))}, {backward}"
    if culprits:
        yield f"first node that is wrong on its own inputs: {_place(culprits[0], order)}"
        yield from [f"  and {len(culprits) - 1} later ones"] * (len(culprits) > 1)
    told = set()
    for suspect in checked.listed:
        if suspect.fault.verdict != "imprecise" and (key := (suspect.operator, *suspect.fault.kind[:3])) not in told:
            told.add(key)
            what = suspect.fault.verdict if suspect.fault.verdict in ("unsupported", "convention") else "known defect"
            where = f"{what} on {suspect.fault.side.name}: {_place(suspect.node, order)}"
            yield f"{where} {suspect.fault.detail[:_MAX_DETAIL]}".strip()
    for operator in dict.fromkeys(node.operator for node in skipped):
        like = [node for node in skipped if node.operator == operator]
        yield f"not run on the target, which took the source's outputs: {len(like)} x {_place(like[0], order)}"


def _growth(checked: Checked, order: dict[str, int]) -> Iterator[str]:
    rows = [
        (node, max(relative_gap(*pair) for pair in pairs), units)
        for node, units in zip(checked.case.program.nodes, checked.units, strict=True)
        if (pairs := checked.both(node)) and pairs[0][0].data.dtype.kind in "fc"
    ]
    if not rows:
        return
    yield "difference between the sides along the model, relative to each output's largest element:"
    for number in sorted({round(step * (len(rows) - 1) / (_MILESTONES - 1)) for step in range(_MILESTONES)}):
        yield f"  {rows[number][1]:<8.1e} after {_place(rows[number][0], order)}"
    node, _, units = max(rows, key=lambda row: row[2])
    yield f"largest error of one node: {units:.3g} roundings, at {_place(node, order)}"
