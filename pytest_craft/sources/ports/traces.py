"""What the traces of a module that differs show: other options or constants, or a framework that is wrong."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from pytest_craft.engine.programs.examiner import ProgramExaminer
from pytest_craft.engine.search import Batch, Search
from pytest_craft.errors import CraftError
from pytest_craft.program.case import Node
from pytest_craft.program.tensor import Tensor
from pytest_craft.sources.ports.alignment import Alignment
from pytest_craft.sources.ports.layouts import distance
from pytest_craft.sources.ports.mistake import Mistake
from pytest_craft.sources.ports.run import Call, Stimulus, is_inside
from pytest_craft.sources.ports.settings import contrast, shown
from pytest_craft.sources.ports.side import REQUESTS, Side
from pytest_craft.tracing.trace import Trace
from pytest_craft.tracing.tracer import trace_model

#: Options that mean the same in every layout.
_OPTIONS = ("eps", "approximate", "align_corners", "mode", "count_include_pad", "causal", "diagonal", "slope", "step")
#: Operators that no other order of the same computation does without.
_DISTINCT = ("relu", "relu6", "leaky_relu", "gelu", "silu", "hardswish", "elu", "mish", "layer_norm", "rms_norm")
#: Past this a constant is a mask's.
_HUGE = 1e3
#: The root of a module's own trace.
_ROOT = "module"


def trace_of(search: Search, side: Side, call: Call, stimulus: Stimulus) -> Trace | None:
    """One call, on the inputs that it has under the stimulus. It takes the side's runner."""
    message = Stimulus(stimulus.forced).plain() | {"kept": call.name}
    try:
        return trace_model(
            search.engine.pool,
            side.target,
            f"{REQUESTS}:one_call",
            search.context.operators,
            arguments=[side.request, message],
        )
    except CraftError:
        return None


class _Code:
    """What a module's trace does, without the modules inside it that have a finding of their own."""

    def __init__(self, trace: Trace, call: Call, blamed: Collection[str]) -> None:
        self.options: dict[tuple[str, str], set[Any]] = defaultdict(set)
        self.constants: list[float] = []
        self.operators: Counter[str] = Counter()
        self.is_whole = all(each.api == "unseen call" for each in trace.bridged)  # Those are tables from NumPy.
        for node, record in zip(trace.nodes, trace.records, strict=True):
            path = f"{call.path}{node.scope.removeprefix(_ROOT)}".strip(".")
            if any(is_inside(path, other) for other in blamed if not is_inside(call.path, other)):
                continue
            self.operators[node.operator] += 1
            for name in _OPTIONS:
                if isinstance(node.options.get(name), bool | int | float | str):
                    self.options[node.operator, name].add(node.options[name])
            self._note_constants(node, trace.case.tensors)
            if "scale" in node.options and "attention" in node.operator:
                width = next(iter(record.arguments.values())).shape[-1]
                self.constants.append(node.options["scale"] or width**-0.5)

    def _note_constants(self, node: Node, tensors: Mapping[str, Tensor]) -> None:
        if node.operator not in ("mul", "div", "add", "sub", "pow"):
            return
        for place, name in enumerate(list(node.inputs.values())[: 2 - (node.operator == "pow")]):
            if name in tensors and tensors[name].data.size == 1 and tensors[name].data.dtype.kind == "f":
                value = float(tensors[name].data.reshape(-1)[0])
                if node.operator == "div" and place and value:
                    value = 1 / value
                if abs(value) not in (0, 1) and (abs(value) < _HUGE or node.operator == "pow"):
                    self.constants.append(value)

    def constants_not_in(self, other: _Code) -> list[float]:
        found = {}
        for value in self.constants:
            if not any(math.isclose(value, each, rel_tol=1e-5) for each in other.constants):
                found[shown(value)] = value
        return list(found.values())


def differences(
    ours: Trace, theirs: Trace, mistake: Mistake, blamed: tuple[Collection[str], Collection[str]]
) -> Iterator[str]:
    """`blamed` has the paths of all the modules at fault, in the port and in the source."""
    here, there = _Code(ours, mistake.ours, blamed[0]), _Code(theirs, mistake.theirs, blamed[1])
    said = False
    for (operator, name), values in here.options.items():
        others = there.options.get((operator, name), values)
        if name == "step" and (max(values) > 1) != (max(others) > 1):
            ways = {True: "every other element", False: "contiguous parts"}
            yield f"it takes {ways[max(values) > 1]} here, and {ways[max(others) > 1]} in the source"
            said = True
        elif name != "step" and len(values - others) == len(others - values) == 1:
            yield contrast(f"{operator}'s {name}", min(values - others), min(others - values))
            said = True
    if said or not (here.is_whole and there.is_whole):
        return
    only_here = [name for name in _DISTINCT if here.operators[name] and not there.operators[name]]
    only_there = [name for name in _DISTINCT if there.operators[name] and not here.operators[name]]
    extra, lacking = here.constants_not_in(there), there.constants_not_in(here)
    if only_here and only_there:
        yield f"it calls {', '.join(only_here)} here, and {', '.join(only_there)} in the source"
    elif len(extra) == len(lacking) == 1:
        yield contrast("a constant", extra[0], lacking[0])
    elif len(lacking) == 1 and not extra and not only_here:
        yield f"the source's code has the constant {shown(lacking[0])}, and this has not"


def is_frameworks_fault(search: Search, alignment: Alignment, mistake: Mistake, trace: Trace) -> bool:
    """Whether the port's very calls give the source's result in the other framework, and one side's kernel is wrong.

    The item then has that kernel's finding, as its operator's item would give it.
    """
    if trace.bridged or search.pair.source == search.pair.target or not mistake.ours.exits:
        return False
    examiner = ProgramExaminer(search, every_gradient=True)
    case = trace.case
    if mistake.symptom != "gradient":
        case = case.without_gradients()
    try:
        (checked,) = examiner.harness.checker.check([case], every_gradient=True)
    except CraftError:
        return False
    if not checked.compared or not checked.faults:
        return False
    if mistake.symptom == "gradient":
        is_proven = not mistake.ours.height and any(each.fault.check == "gradient" for each in checked.faults)
    else:
        right = mistake.fault.expected
        if mistake.key != mistake.ours.exits[0]:
            right = alignment.ours.passed(mistake.ours.exits[0]).data
        output = next(iter(trace.returns.values()))
        assert right is not None
        there, here = (distance(run.values[output].data, right) for run in checked.runs.values())
        is_proven = there < here / 8
    if not is_proven:
        return False
    before = len(search.result.findings)
    (checked,) = examiner.examine(Batch([case]))
    return bool(examiner.causes_of(checked)) or len(search.result.findings) > before or not checked.faults
