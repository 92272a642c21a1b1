"""Smaller and plainer programs than one that fails, the most promising first."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs.evaluate import producer
from pytest_craft.engine.whole import editing
from pytest_craft.engine.whole.interpreter import VIEWS, Interpreter
from pytest_craft.engine.whole.reference import calling_of, labels
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program import dtypes
from pytest_craft.program.calling import IDENTITY, OF_FIRST_OPERAND, Write
from pytest_craft.program.case import Case, Node
from pytest_craft.program.tensor import Array, Tensor

#: Tried in place of a call of the same sort. Where any call would do, two programs then end as the same one.
_UNARY, _BINARY, _REDUCING, _MOVING = ("clone", "relu", "floor"), ("add",), ("sum", "argmin"), ("clone", "flip")
_CYCLE = np.array([1, -2, 3, 0, -1, 2, -3])


class Reductions:
    def __init__(self, case: Case, fault: Fault, calls: Sequence[Interpreter]) -> None:
        """`calls` have run the case."""
        self.case, self.fault, self.calls = case, fault, calls
        self.calling, self.nodes, self.first = calling_of(case), case.program.nodes, calls[0]
        self.operators: Mapping[str, Operator] = self.first.operators

    def fewer_nodes(self) -> Iterator[Case]:
        yield from self._fewer_results()
        yield from self._single_nodes()
        for node in reversed(self.nodes):
            yield from self._without(node)
        for name, _ in self.calling.numbers:
            yield self._with_literal(name)

    def _fewer_results(self) -> Iterator[Case]:
        case, fault, returned = self.case, self.fault, self.calling.returned
        if fault.check != "gradient":
            case = replace(case, wrt=())
        elif fault.verdict == "defect":
            case = replace(case, wrt=(case.wrt[fault.output],))
        if fault.verdict == "defect" and fault.check == "mutation":
            yield editing.returning(case, ())
        elif fault.verdict == "defect" and fault.check != "gradient":
            yield editing.returning(case, [labels(case)[fault.output][0]])
        yield case
        if len(self.calling.given) > 1:
            for count in (1, 2, len(self.calling.given) - 1):
                for calls in itertools.islice(itertools.combinations(self.calling.calls, count), 3):
                    yield editing.with_calls(self.case, calls)
        for name in returned:
            yield editing.returning(self.case, [each for each in returned if each != name])

    def _single_nodes(self) -> Iterator[Case]:
        """Most faults are one operator's, and seldom an elementwise one's."""
        plain = [node for node in self.nodes if not node.write and node.operator not in (IDENTITY, *VIEWS)]
        if len(self.nodes) < 3 or any(node.write for node in self.nodes):
            return
        for node in sorted(plain, key=lambda each: self.operators[each.operator].elementwise)[:2]:
            alone = editing.returning(self.case, self._outputs(node))
            for name in dict.fromkeys(node.inputs.values()):
                alone = self._as_input(alone, name)
            yield alone

    def _outputs(self, node: Node) -> list[str]:
        return [name for name in self.first.made if producer(name) == node.output]

    def _without(self, node: Node) -> Iterator[Case]:
        if node.write:
            yield editing.with_node(self.case, node, None)
            return
        operands = [name for name in dict.fromkeys(node.inputs.values()) if name in self.first.values]
        is_read = any(node.output in map(producer, other.reads) for other in self.nodes)
        for name in self._outputs(node):
            made = self.first.values[name]
            for operand in operands:
                given = self.first.values[operand]
                if not is_read or given.shape == made.shape or node.operator in VIEWS:
                    yield editing.renamed(self.case, {name: operand})
            if is_read:
                yield self._as_input(self.case, name)

    def _as_input(self, case: Case, name: str) -> Case:
        """What a node made is given instead."""
        if name not in self.first.made:
            return case
        has_gradient = bool(self.case.wrt) and not self.first.is_written(name)
        case, new = editing.with_input(case, self._made(name), has_gradient)
        return editing.renamed(case, {name: new})

    def _made(self, name: str) -> list[Tensor]:
        return [dtypes.make(call.made[name].data, call.made[name].dtype) for call in self.calls]

    def _with_literal(self, number: str) -> Case:
        nodes = []
        for node in self.nodes:
            params = [param for param, name in node.inputs.items() if name == number]
            inputs = {param: name for param, name in node.inputs.items() if name != number}
            options = {**node.options, **dict.fromkeys(params, self.first.numbers[number])}
            nodes.append(replace(node, inputs=inputs, options=options))
        return editing.edited(self.case, nodes)

    def plainer_nodes(self) -> Iterator[Case]:
        for node in self.nodes:
            if node.write:
                plainer = self._plainer_writes(node, node.write)
            elif len(self.nodes) > 1 or self.calling.numbers:
                plainer = self._stand_ins(node)
            else:
                continue
            for other in plainer:
                yield editing.with_node(self.case, node, other)
            if node.output in self.first.values and self.first.is_written(node.output):
                yield from self._as_copy(node)
        for name, tensor in self.case.tensors.items():
            if tensor.view:
                yield replace(self.case, tensors={**self.case.tensors, name: replace(tensor, view="")})

    def _as_copy(self, node: Node) -> Iterator[Case]:
        """Where a write only needs a tensor that is no input, any call that makes one will do."""
        if node.operator not in (IDENTITY, "clone", *VIEWS) and "clone" in self.operators:
            case, name = editing.with_input(self.case, self._made(node.output), has_gradient=bool(self.case.wrt))
            yield editing.with_node(case, node, replace(node, operator="clone", inputs={"x": name}, options={}))

    def _plainer_writes(self, node: Node, write: Write) -> Iterator[Node]:
        """An assignment of a number, and then of the same value."""
        assign = Write("assign", write.into, write.at)
        if node.inputs:
            yield replace(node, operator=IDENTITY, inputs={}, options={"x": 7}, write=assign)
        if write.form != "assign":
            yield replace(node, write=assign)
        if write.form == "foreach":
            yield replace(node, write=replace(write, form="in_place"))
        if write.form in OF_FIRST_OPERAND and node.operator != "add" and "add" in self.operators:
            operands = {"x": write.into, "y": write.into}
            yield replace(node, operator="add", inputs=operands, options=self.operators["add"].omitted())
        if node.operator != IDENTITY:
            for name in dict.fromkeys(node.inputs.values()):
                if name != write.into:
                    yield replace(node, operator=IDENTITY, inputs={"x": name}, options={}, write=assign)
        if node.operator != IDENTITY and (write.form not in OF_FIRST_OPERAND or len(node.inputs) > 1):
            yield from self._stand_ins(node)

    def _stand_ins(self, node: Node) -> Iterator[Node]:
        op, names = self.operators[node.operator], list(node.inputs.values())
        if node.operator in (IDENTITY, *VIEWS) or not names:
            return
        tensors = [name for name in names if name in self.first.values]
        numbers = [name for name in names if name in self.first.numbers]
        sort: tuple[str, ...]
        if tensors and (numbers or (op.elementwise and len(names) > 1)):
            sort, inputs = _BINARY, {"x": tensors[0], "y": (numbers or names)[-1]}
        elif op.elementwise or node.operator == "contiguous":
            sort, inputs = _UNARY, {"x": names[0]}
        elif op.family in ("reduction", "sorting") and len(names) == 1:
            sort, inputs = _REDUCING, {"x": names[0]}
        elif op.family == "shape" and len(names) == 1:
            sort, inputs = _MOVING, {"x": names[0]}
        else:
            return
        for name in itertools.takewhile(node.operator.__ne__, filter(self.operators.__contains__, sort)):
            other = self.operators[name]
            axes = node.options.get("axes") or [node.options.get("axis", -1)]
            wanted = other.omitted() | {"axes": axes, "axis": axes[0], "keepdims": False}
            options = {param: wanted[param] for param in other.params.keys() & wanted.keys() - inputs.keys()}
            yield replace(node, operator=name, inputs=inputs, options=dict(sorted(options.items())))

    def plainer_values(self) -> Iterator[Case]:
        """The same layout, so nothing is compiled again."""
        for name, tensor in self.case.tensors.items():
            for data in _plainer(tensor):
                plainer = dtypes.make(data, tensor.dtype, tensor.view)
                if np.array_equal(plainer.data, tensor.data, equal_nan=tensor.data.dtype.kind in "fc"):
                    break
                yield replace(self.case, tensors={**self.case.tensors, name: plainer})


def _plainer(tensor: Tensor) -> Iterator[Array]:
    if tensor.data.dtype.kind not in "fc" or tensor.view == "expanded":
        return
    yield np.ones(tensor.shape)
    yield np.resize(_CYCLE, tensor.shape)
    for digits in range(3):
        yield np.round(tensor.data.astype(np.result_type(tensor.data, float)), digits) + 0.0
