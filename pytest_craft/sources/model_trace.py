"""The porter's check: a user's model on both sides with the same weights, forward and backward."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.programs.evaluate import Values
from pytest_craft.engine.programs.examiner import ProgramExaminer
from pytest_craft.engine.programs.graph import graph_of
from pytest_craft.engine.programs.reductions import keeping
from pytest_craft.engine.search import Batch, Search, Source
from pytest_craft.errors import RunnerError
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.sources.model_summary import ModelSummary
from pytest_craft.tracing.advice import Adviser, advice_lines
from pytest_craft.tracing.notes import notes
from pytest_craft.tracing.trace import Trace

#: A whole model is one job, which may take this many times as long as one call.
_PATIENCE = 30
#: A runner holds the weights as received and as tensors, the same of their gradients, and every node's outputs.
_COPIES = 8
#: Each kind of call at which the target stops costs one more run of the model.
_MAX_RUNS = 8


class ModelSource(Source[Checked]):
    """Where the target stops, the source's outputs stand in for that node and its like, and the rest is run again."""

    examiner: ProgramExaminer

    def __init__(self, search: Search, trace: Trace) -> None:
        self.search, self.trace, self.pair = search, trace, search.pair
        self.examiner = ProgramExaminer(search, every_gradient=True)
        #: The latest run.
        self.checked = Checked(trace.case)
        #: The outputs of the nodes that are wrong on their own inputs.
        self.culprits: set[str] = set()
        #: The nodes that the target does not run.
        self.skipped: list[Node] = []
        #: What was traced, compared and found.
        self.lines: list[str] = []
        search.deadline = math.inf  # A budget cannot cut one model short.

    def batches(self) -> Iterator[Batch]:
        self._make_room()
        case = whole = self.trace.case
        target = self.pair.target
        values: Values = {}
        for node in self.trace.nodes:
            if not self.search.context.operators[node.operator].has_binding(target):
                self.skipped.append(node)
                self.search.tally.notes.add("unsupported", target.name, f"{node.operator}: it has no binding")
        if self.skipped:
            values = self.examiner.harness.checker.run(case.without_gradients(), self.pair.source.eager).values
        for _ in range(_MAX_RUNS):
            if self.skipped:
                kept = {node.output for node in self.trace.nodes} - {node.output for node in self.skipped}
                case = keeping(whole, kept, {**values, **whole.tensors})
            if not case.program.nodes:
                self.checked = Checked(case)
                return
            yield Batch([case])
            stop, source = self.checked.runs[target].stopped_at, self.checked.runs[self.pair.source]
            if stop is None or not source.finished:
                return
            values = values or source.values
            node = case.program.nodes[stop]
            if _has_other_integers(node, source.values, self.checked.runs[target].values):
                case = whole = _with_integers_of(whole, node.operator, values)
            else:
                self._skip_alike(case.program.nodes[stop:])

    def _make_room(self) -> None:
        options, pool = self.search.options, self.search.engine.pool
        size = sum(tensor.data.nbytes for tensor in self.trace.case.tensors.values())
        seconds, memory = _PATIENCE * options.timeout, int(options.memory) + _COPIES * size
        for side in {*self.pair.sides, *self.pair.eager.sides}:
            self.search.resources.enter_context(pool[side].patient(seconds, memory))
            self.search.resources.callback(pool[side].replace)  # It would hold on to the model's memory.

    def _skip_alike(self, nodes: Sequence[Node]) -> None:
        """The first, and the others that make the same call."""
        for node in nodes:
            if (node.operator, node.options) == (nodes[0].operator, nodes[0].options):
                self.skipped.append(node)

    def learn(self, results: Sequence[Checked]) -> None:
        (self.checked,) = results
        if self.checked.rejection:
            raise RunnerError(f"{self.pair.source.name} does not run the traced model: {self.checked.rejection}")
        for suspect, finding in self.examiner.causes_of(self.checked):
            if not finding.known:
                self.culprits.add(suspect.node.output if suspect.call else finding.graph["faults"][0])

    def report(self) -> None:
        result, trace, checked = self.search.result, self.trace, self.checked
        _require_every_node(result, self.skipped, len(trace.nodes))
        with self.search.engine.clock.phase("advice"):
            adviser = Adviser(self.search.engine.pool, self.search.context.operators, self.pair.target)
            advice = adviser.advice(trace, checked)
        summary = ModelSummary(trace, checked, self.culprits, self.skipped)
        result.findings.sort(key=summary.rank)
        result.graph = graph_of(checked, [node.output for node in summary.culprits])
        result.details["model"] = summary.details(advice)
        self.lines = [*notes(trace), *summary.lines()]
        lines = [*self.lines, *summary.drift()]
        if advice:
            lines += [f"calls to write differently on {self.pair.target.name}:", *advice_lines(advice)]
        result.lines = ["", f"{result.id}:", *(f"  {line}" for line in lines)]


def _has_other_integers(node: Node, source: Values, target: Values) -> bool:
    """Whether an earlier call handed the node int32 on one side and int64 on the other, which is not its fault."""
    for name in source.keys() & target.keys() & set(node.inputs.values()):
        if dtypes.kind(source[name].dtype) == "int" and source[name].dtype != target[name].dtype:
            return True
    return False


def _with_integers_of(case: Case, operator: str, values: Values) -> Case:
    """The nodes of one operator take their integers as the source had them. No gradient passes through those."""
    nodes, tensors = [], dict(case.tensors)
    for node in case.program.nodes:
        inputs = dict(node.inputs)
        for param, name in node.inputs.items():
            is_computed = name in values and name not in case.tensors
            if node.operator == operator and is_computed and dtypes.kind(values[name].dtype) == "int":
                inputs[param] = f"{node.output}_{param}"
                tensors[inputs[param]] = values[name]
        nodes.append(replace(node, inputs=inputs))
    return replace(case, program=Program(tuple(nodes)), tensors=tensors)


def _require_every_node(result: ItemResult, skipped: Sequence[Node], total: int) -> None:
    """A model that the target ran only in part has not passed. A known exception or crash accounts for its nodes."""
    stops = {each.operator for each in result.findings if each.verdict in ("error", "crash", "timeout")}
    counts = Counter(node.operator for node in skipped if node.operator not in stops)
    if counts and result.outcome in ("passed", "xfailed"):
        listed = ", ".join(f"{count} x {operator}" for operator, count in counts.most_common())
        result.outcome = "skipped"
        result.message = f"{result.target} did not run {counts.total()} of the model's {total} nodes: {listed}"
