"""Edits of a whole program. Their results need not be valid: the interpreter says whether they are."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from pytest_craft.catalog import expr
from pytest_craft.engine.programs.evaluate import producer
from pytest_craft.engine.whole.reference import calling_of
from pytest_craft.program import dtypes
from pytest_craft.program.calling import Calling, in_call
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.program.tensor import Tensor


def edited(case: Case, nodes: Iterable[Node] | None = None, calling: Calling | None = None) -> Case:
    """With these in place of its own, and without all that neither a result nor a write needs."""
    calling = calling or calling_of(case)
    needed = set(map(producer, calling.returned))
    kept: list[Node] = []
    for node in reversed(list(case.program.nodes if nodes is None else nodes)):
        if node.write or node.output in needed:
            kept.insert(0, node)
            needed.update(map(producer, node.reads))
    numbers = tuple((name, text) for name, text in calling.numbers if name in needed)
    for _, text in numbers:
        needed |= expr.parse(text).names
    tensors = {}
    for call in calling.calls:
        for name in filter(needed.__contains__, calling_of(case).inputs(case.tensors)):
            tensors[in_call(name, call)] = case.tensors[in_call(name, call)]
    wrt = tuple(filter(tensors.__contains__, case.wrt))
    return Case(Program(tuple(kept), replace(calling, numbers=numbers)), tensors, wrt)


def returning(case: Case, names: Iterable[str]) -> Case:
    return edited(case, calling=replace(calling_of(case), returned=tuple(dict.fromkeys(names))))


def renamed(case: Case, new: Mapping[str, str]) -> Case:
    """Whatever read or returned a key has its value instead."""
    nodes = []
    for node in case.program.nodes:
        node = replace(node, inputs={param: new.get(name, name) for param, name in node.inputs.items()})
        if node.write:
            at = tuple(new.get(each, each) if isinstance(each, str) else each for each in node.write.at)
            node = replace(node, write=replace(node.write, into=new.get(node.write.into, node.write.into), at=at))
        nodes.append(node)
    calling = calling_of(case)
    returned = tuple(dict.fromkeys(new.get(name, name) for name in calling.returned))
    return edited(case, nodes, replace(calling, returned=returned))


def with_node(case: Case, old: Node, new: Node | None) -> Case:
    """None takes the node out."""
    nodes = [new if node is old else node for node in case.program.nodes]
    return edited(case, filter(None, nodes))


def with_input(case: Case, tensors: Sequence[Tensor], has_gradient: bool) -> tuple[Case, str]:
    """With a further input, which is one of the tensors in each call; and its name."""
    number = 0
    while f"x{number}" in case.tensors:
        number += 1
    added = {in_call(f"x{number}", call): tensor for call, tensor in enumerate(tensors)}
    wrt = (*case.wrt, *added) if has_gradient and dtypes.is_inexact(tensors[0].dtype) else case.wrt
    return replace(case, tensors={**case.tensors, **added}, wrt=wrt), f"x{number}"


def with_calls(case: Case, calls: Sequence[int]) -> Case:
    """With only these of its calls."""
    calling, tensors, wrt = calling_of(case), {}, []
    for new, old in enumerate(calls):
        for name in calling.inputs(case.tensors):
            tensors[in_call(name, new)] = case.tensors[in_call(name, old)]
            if in_call(name, old) in case.wrt:
                wrt.append(in_call(name, new))
    calling = replace(calling, given=tuple(calling.given[call] for call in calls))
    return Case(replace(case.program, calling=calling), tensors, tuple(wrt))
