"""Gives the options that a call leaves out their `default`, so that an operator can gain options."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from pytest_craft.catalog.schema import Operator
from pytest_craft.program.case import Case, Node


def completed_node(node: Node, operators: Mapping[str, Operator]) -> Node:
    """A node of an operator that the mappings lack stays as it is."""
    if node.operator not in operators:
        return node
    omitted = operators[node.operator].omitted({*node.inputs, *node.options})
    if not omitted:
        return node
    return replace(node, options={**node.options, **omitted})


def completed_case(case: Case, operators: Mapping[str, Operator]) -> Case:
    nodes = tuple(completed_node(node, operators) for node in case.program.nodes)
    after = case.after
    if after:
        after = completed_case(after, operators)
    if nodes == case.program.nodes and after is case.after:
        return case
    return replace(case, program=replace(case.program, nodes=nodes), after=after)
