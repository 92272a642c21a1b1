"""Telling one shrunk program from another, and finding it again in a larger one."""

from __future__ import annotations

import fnmatch
from collections import Counter
from collections.abc import Mapping

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.known import Known
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.programs.evaluate import producer
from pytest_craft.engine.suspect import Evidence, Suspect
from pytest_craft.oracle.reference import holds, values_of
from pytest_craft.program.case import Program

Link = tuple[str, str]

_VIEW = "a view"


def chain_of(program: Program, operators: Mapping[str, Operator]) -> Counter[str]:
    """The operators that tell one shrunk program from another.

    Before the last, those that only move data count as one: any of them can hand on the strides that a fault needs.
    """
    *earlier, last = program.nodes
    chain = Counter([last.operator])
    for node in earlier:
        if node.operator in operators and _only_moves(operators[node.operator]):
            chain[_VIEW] = 1
        else:
            chain[node.operator] += 1
    return chain


def _only_moves(op: Operator) -> bool:
    return op.accuracy == "exact" and len(op.tensors) == 1 and op.family in ("shape", "state", "indexing")


def links(program: Program, suspect: Suspect) -> Counter[Link]:
    """Its operators, which feeds which, and what feeds the node at fault.

    A model that holds all the links of a shrunk program is taken to fail for the same cause.
    """
    operator = {node.output: node.operator for node in program.nodes}
    found: Counter[Link] = Counter()
    for node in program.nodes:
        found["", node.operator] += 1
        readers = {node.operator}
        if suspect.call and node.output == suspect.node.output:
            readers.add("at fault")
        feeds = {operator[name] for name in map(producer, node.inputs.values()) if name in operator}
        if len(set(node.inputs.values())) < len(node.inputs):
            feeds.add("one tensor twice")
        for feed in feeds:
            for reader in readers:
                found[feed, reader] += 1
    return found


def is_chain_of(entry: Known, example: Program, evidence: Evidence[Checked], operators: Mapping[str, Operator]) -> bool:
    """Operators beside the entry's own need its `also`, and then all of its own must be there too."""
    if not all(node.operator in operators for node in example.nodes) or not _is_about(entry, evidence, operators):
        return False
    known, found = chain_of(example, operators), chain_of(evidence.case.program, operators)
    others = set(found - known)
    if not others:
        return True
    for pattern in entry.also:
        others.difference_update(fnmatch.filter(others, pattern))
    return known <= found and not others


def _is_about(entry: Known, evidence: Evidence[Checked], operators: Mapping[str, Operator]) -> bool:
    """Whether the entry's operator is the node at fault, or any node of a program that is wrong as a whole."""
    call = evidence.suspect.call
    if call is None:
        return any(node.operator == entry.operator for node in evidence.case.program.nodes)
    if entry.operator != evidence.suspect.operator:
        return False
    return bool(holds(entry.when, values_of(operators[entry.operator], call)).any())
