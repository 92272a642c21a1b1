"""The passes that make a program smaller: the fewest nodes, then the smallest tensors."""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs import evaluate
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.programs.evaluate import Values, lookup, producer
from pytest_craft.engine.programs.forward import values_before
from pytest_craft.engine.shrink import Pass, greedy
from pytest_craft.engine.suspect import Evidence
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.program.tensor import Tensor

Operators = Mapping[str, Operator]
#: A tensor's name, and the number of one of its axes.
Axis = tuple[str, int]


def passes(operators: Operators) -> list[Pass[Checked]]:
    found = []
    for candidates in (_nearest, _fewer_nodes, _bypassed, _fewer_nodes, _shorter_axes):
        found.append(greedy(partial(candidates, operators)))
    return [*found, greedy(_plainer_values)]


def ancestors(program: Program, output: str, depth: float = math.inf) -> set[str]:
    """The node, and those that feed it through at most `depth` edges."""
    distance = {output: 0}
    for node in reversed(program.nodes):
        if distance.get(node.output, math.inf) < depth:
            for name in map(producer, node.inputs.values()):
                distance[name] = min(distance.get(name, len(program.nodes)), distance[node.output] + 1)
    return {node.output for node in program.nodes if node.output in distance}


def keeping(case: Case, kept: Collection[str], values: Values) -> Case:
    """The program of these nodes alone. What they read from the others becomes an input, with the value it had."""
    nodes, tensors, wrt = [], {}, []
    for node in case.program.nodes:
        if node.output not in kept:
            continue
        inputs = dict(node.inputs)
        for param, name in node.inputs.items():
            if producer(name) in kept:
                continue
            inputs[param] = name.replace("[", "_").removesuffix("]")
            tensors[inputs[param]] = tensor = lookup(values, name)
            if name in case.wrt or (case.wrt and name not in case.tensors and tensor.data.dtype.kind == "f"):
                wrt.append(inputs[param])
        nodes.append(replace(node, inputs=inputs))
    return Case(Program(tuple(nodes)), tensors, tuple(dict.fromkeys(wrt)))


def _values(operators: Operators, evidence: Evidence[Checked]) -> Values:
    """Every node's outputs on the side at fault; empty if some cannot be had."""
    checked = evidence.result
    try:
        return values_before(checked, checked.runs[evidence.fault.side], operators)
    except NoReferenceError:
        return {}


def _nearest(operators: Operators, evidence: Evidence[Checked]) -> Iterator[Case]:
    """Most faults of a node come from the one or two before it."""
    case, suspect = evidence.case, evidence.suspect
    if suspect.fault.check == "gradient" and suspect.call is None:
        return
    if suspect.fault.check != "gradient" and case.wrt:
        yield case.without_gradients()
    values = _values(operators, evidence)
    if not values:
        return
    for depth in (1, 2, math.inf):
        kept = ancestors(case.program, suspect.node.output, depth)
        if len(kept) < len(case.program.nodes):
            yield keeping(case, kept, values)


def _fewer_nodes(operators: Operators, evidence: Evidence[Checked]) -> Iterator[Case]:
    """Without a half of the nodes, then a quarter, and so on down to one."""
    case, values = evidence.case, _values(operators, evidence)
    names = [node.output for node in case.program.nodes]
    size = len(names)
    while values and size > 1:
        size = (size + 1) // 2
        for start in reversed(range(0, len(names), size)):
            gone = set(names[start : start + size])
            if evidence.suspect.call:
                gone.discard(evidence.suspect.node.output)
            if not gone:
                continue
            fewer = keeping(case, set(names) - gone, values)
            yield fewer
            # The fault may need an input that has no gradient, as what a `detach` gave.
            wrt = tuple(name for name in fewer.wrt if name in case.wrt)
            if wrt:
                yield replace(fewer, wrt=wrt)


def _bypassed(operators: Operators, evidence: Evidence[Checked]) -> Iterator[Case]:
    """A node that only passes a state on, as an activation passes on strides, gives way to its input."""
    case, values = evidence.case, _values(operators, evidence)
    last = evaluate.leaves(case.program)
    for node in case.program.nodes:
        if node.output in last or node.output not in values:
            continue
        made, taken = values[node.output], _read_beside(case.program, node.output)
        for name in node.inputs.values():
            given = lookup(values, name)
            # Giving a reader one tensor twice could bring on another fault.
            if name in taken or (given.dtype, given.shape) != (made.dtype, made.shape):
                continue
            rest = tuple(_reading(each, node.output, name) for each in case.program.nodes if each is not node)
            yield keeping(replace(case, program=Program(rest)), {each.output for each in rest}, values)


def _read_beside(program: Program, output: str) -> set[str]:
    """All the inputs of the nodes that read this output."""
    names: set[str] = set()
    for node in program.nodes:
        if output in node.inputs.values():
            names.update(node.inputs.values())
    return names


def _reading(node: Node, old: str, new: str) -> Node:
    inputs = dict(node.inputs)
    for param, name in node.inputs.items():
        if name == old:
            inputs[param] = new
    return replace(node, inputs=inputs)


def _shorter_axes(operators: Operators, evidence: Evidence[Checked]) -> Iterator[Case]:
    return filter(partial(_is_valid, operators), with_shorter_axes(evidence.case))


def with_shorter_axes(case: Case) -> Iterator[Case]:
    """Axes of one length are cut together, in tensors and perhaps in options, which keeps most programs valid."""
    by_length: dict[int, list[Axis]] = {}
    for name, tensor in case.tensors.items():
        for axis, length in enumerate(tensor.shape):
            by_length.setdefault(length, []).append((name, axis))
    for length, axes in sorted(by_length.items(), reverse=True):
        groups = [axes]
        if len(axes) > 1:
            groups += [[axis] for axis in axes]
        for group, new in itertools.product(groups, dict.fromkeys([1, 2, length // 2, length - 1])):
            if not 0 < new < length:
                continue
            cut = _cut(case, group, new)
            yield cut
            yield _with_size_in_options(cut, length, new)


def _cut(case: Case, axes: Sequence[Axis], length: int) -> Case:
    tensors = dict(case.tensors)
    for name, axis in axes:
        tensor = tensors[name]
        tensors[name] = Tensor(tensor.dtype, tensor.data.take(range(length), axis), tensor.view)
    return Case(case.program, tensors, case.wrt)


def _with_size_in_options(case: Case, old: int, new: int) -> Case:
    def changed(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(changed, value))
        if type(value) is int and value == old:
            return new
        return value

    nodes = []
    for node in case.program.nodes:
        nodes.append(replace(node, options={name: changed(value) for name, value in node.options.items()}))
    return replace(case, program=replace(case.program, nodes=tuple(nodes)))


def _is_valid(operators: Operators, case: Case) -> bool:
    try:
        return all(each.data.size for each in evaluate.run(case, operators).values())
    except (NoReferenceError, KeyError):
        return False


def _plainer_values(evidence: Evidence[Checked]) -> Iterator[Case]:
    case = evidence.case
    for name, tensor in case.tensors.items():
        if tensor.data.dtype.kind != "f" or (tensor.data == 1).all():
            continue
        wide = tensor.data.astype(np.float64)
        for data in (np.ones(tensor.shape), np.round(wide), np.round(wide, 1), np.round(wide, 2)):
            plainer = dtypes.make(data + 0.0, tensor.dtype, tensor.view)
            if np.array_equal(plainer.data, tensor.data, equal_nan=True):
                break
            yield replace(case, tensors={**case.tensors, name: plainer})
