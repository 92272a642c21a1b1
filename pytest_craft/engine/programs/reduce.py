"""Reducing a program whose fault takes more than one call: the fewest nodes, then the smallest tensors."""

from __future__ import annotations

import itertools
import math
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs import evaluate
from pytest_craft.engine.programs.evaluate import lookup, producer
from pytest_craft.engine.programs.forward import values_before
from pytest_craft.engine.programs.suspect import Checked, Suspect
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.program.tensor import Tensor

Evidence = tuple[Checked, Suspect]


def ancestors(program: Program, output: str, depth: float = math.inf) -> set[str]:
    """The node, and those that feed it through at most `depth` edges."""
    distance = {output: 0}
    for node in reversed(program.nodes):
        if distance.get(node.output, math.inf) < depth:
            for name in map(producer, node.inputs.values()):
                distance[name] = min(distance.get(name, len(program.nodes)), distance[node.output] + 1)
    return {node.output for node in program.nodes if node.output in distance}


def keeping(case: Case, kept: Collection[str], values: evaluate.Values) -> Case:
    """The program of these nodes alone. What they read from the others becomes an input, with the value it had."""
    nodes, tensors, wrt = [], {}, []
    for node in case.program.nodes:
        if node.output not in kept:
            continue
        inputs = {}
        for param, name in node.inputs.items():
            inputs[param] = name if producer(name) in kept else name.replace("[", "_").removesuffix("]")
            if producer(name) not in kept:
                tensors[inputs[param]] = tensor = lookup(values, name)
                if name in case.wrt or (case.wrt and name not in case.tensors and tensor.data.dtype.kind == "f"):
                    wrt.append(inputs[param])
        nodes.append(replace(node, inputs=inputs))
    return Case(Program(tuple(nodes)), tensors, tuple(dict.fromkeys(wrt)))


class Reducer:
    """`attempt` gives the same fault in another program, if that has it. The limit is the number of attempts."""

    def __init__(
        self, operators: Mapping[str, Operator], attempt: Callable[[Case], Evidence | None], runs: int, seconds: float
    ) -> None:
        self.operators, self.attempt, self.runs = operators, attempt, runs
        self.deadline = time.monotonic() + seconds
        self.tried: set[str] = set()

    def reduce(self, evidence: Evidence) -> Evidence:
        for candidates in (self._nearest, self._fewer, self._bypassed, self._fewer, self._smaller, self._plainer):
            while better := next(filter(None, map(self._try, self._while_allowed(candidates(evidence)))), None):
                evidence = better
        return evidence

    def _while_allowed(self, cases: Iterator[Case]) -> Iterator[Case]:
        return itertools.takewhile(lambda _: self.runs > 0 and time.monotonic() < self.deadline, cases)

    def _try(self, case: Case) -> Evidence | None:
        if case.digest in self.tried or not case.program.nodes:
            return None
        self.tried.add(case.digest)
        self.runs -= 1
        return self.attempt(case)

    def _values(self, evidence: Evidence) -> evaluate.Values | None:
        checked, suspect = evidence
        try:
            return values_before(checked, checked.runs[suspect.fault.side], self.operators)
        except NoReferenceError:
            return None

    def _nearest(self, evidence: Evidence) -> Iterator[Case]:
        """Most faults of a node come from the one or two before it."""
        case, suspect = evidence[0].case, evidence[1]
        if suspect.fault.check != "gradient" and case.wrt:
            yield case.without_gradients()
        if (suspect.call or suspect.fault.check != "gradient") and (values := self._values(evidence)):
            for depth in (1, 2, math.inf):
                if len(kept := ancestors(case.program, suspect.node.output, depth)) < len(case.program.nodes):
                    yield keeping(case, kept, values)

    def _fewer(self, evidence: Evidence) -> Iterator[Case]:
        """Without a half of the nodes, then a quarter, and so on down to one."""
        case, values = evidence[0].case, self._values(evidence)
        names = [node.output for node in case.program.nodes]
        fixed = {evidence[1].node.output} if evidence[1].call else set()
        size = len(names)
        while values and size > 1:
            size = (size + 1) // 2
            for start in reversed(range(0, len(names), size)):
                if gone := set(names[start : start + size]) - fixed:
                    fewer = keeping(case, set(names) - gone, values)
                    yield fewer
                    # The fault may need an input that has no gradient, as what a `detach` gave.
                    if wrt := tuple(name for name in fewer.wrt if name in case.wrt):
                        yield replace(fewer, wrt=wrt)

    def _bypassed(self, evidence: Evidence) -> Iterator[Case]:
        """A node that only passes a state on, as an activation passes on strides, gives way to its input."""
        case, values = evidence[0].case, self._values(evidence)
        last = evaluate.leaves(case.program)
        for node in case.program.nodes if values else ():
            assert values is not None
            if node.output in last or node.output not in values:
                continue
            # Giving a reader one tensor twice could bring on another fault.
            read = {name for e in case.program.nodes if node.output in e.inputs.values() for name in e.inputs.values()}
            for name in (each for each in node.inputs.values() if each not in read):
                given, made = lookup(values, name), values[node.output]
                if (given.dtype, given.shape) == (made.dtype, made.shape):
                    rest = tuple(_reading(each, node.output, name) for each in case.program.nodes if each is not node)
                    yield keeping(replace(case, program=Program(rest)), {each.output for each in rest}, values)

    def _smaller(self, evidence: Evidence) -> Iterator[Case]:
        """Axes of one length are cut together, in tensors and perhaps in options, which keeps most programs valid."""
        case = evidence[0].case
        lengths = sorted({size for each in case.tensors.values() for size in each.shape if size > 1}, reverse=True)
        for length in lengths:
            axes = [(n, axis) for n, t in case.tensors.items() for axis, size in enumerate(t.shape) if size == length]
            groups = [axes, *([[each] for each in axes] if len(axes) > 1 else [])]
            for group, new in itertools.product(groups, dict.fromkeys([1, 2, length // 2, length - 1])):
                for in_options in (False, True) if new < length else ():
                    smaller = _cut(case, group, length, new, in_options)
                    if self._is_valid(smaller):
                        yield smaller

    def _plainer(self, evidence: Evidence) -> Iterator[Case]:
        case = evidence[0].case
        for name, tensor in case.tensors.items():
            if tensor.data.dtype.kind != "f" or (tensor.data == 1).all():
                continue
            wide = tensor.data.astype(np.float64)
            for data in (np.ones(tensor.shape), np.round(wide), np.round(wide, 1), np.round(wide, 2)):
                plainer = dtypes.make(data + 0.0, tensor.dtype, tensor.strided)
                if np.array_equal(plainer.data, tensor.data, equal_nan=True):
                    break
                yield replace(case, tensors={**case.tensors, name: plainer})

    def _is_valid(self, case: Case) -> bool:
        try:
            return all(each.data.size for each in evaluate.run(case, self.operators).values())
        except (NoReferenceError, KeyError):
            return False


def _reading(node: Node, old: str, new: str) -> Node:
    return replace(node, inputs={param: new if name == old else name for param, name in node.inputs.items()})


def _cut(case: Case, axes: Sequence[tuple[str, int]], old: int, new: int, in_options: bool) -> Case:
    tensors = dict(case.tensors)
    for name, axis in axes:
        tensors[name] = Tensor(tensors[name].dtype, tensors[name].data.take(range(new), axis), tensors[name].strided)

    def changed(value: Any) -> Any:
        if isinstance(value, list):
            return [changed(each) for each in value]
        return new if in_options and type(value) is int and value == old else value

    nodes = tuple(replace(n, options={k: changed(v) for k, v in n.options.items()}) for n in case.program.nodes)
    return Case(Program(nodes), tensors, case.wrt)
