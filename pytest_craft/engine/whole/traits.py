"""What tells one shrunk program's cause from another's: its operators, and what else it does."""

from __future__ import annotations

import fnmatch
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from pytest_craft.catalog import expr
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.known import Known
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.programs.evaluate import producer
from pytest_craft.engine.suspect import Evidence
from pytest_craft.engine.whole.interpreter import STOP, VIEWS
from pytest_craft.engine.whole.reference import calling_of
from pytest_craft.oracle.reference import holds
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program.calling import ARGUMENT, GENERATOR, IDENTITY, STATE
from pytest_craft.program.case import Case, Node

VIEW, WRITE = "a view", "a write"
_OF_FORMS = {"in_place": "in place", "augmented": "in place", "foreach": "on a list", "out": "with out"}
_OF_NAMES = {GENERATOR: "a draw", STATE: "an attribute", ARGUMENT: "a number as argument"}


def traits(case: Case, operators: Mapping[str, Operator]) -> frozenset[str]:
    """Words that are no operator's name have a space. All views count as one."""
    calling, nodes = calling_of(case), case.program.nodes
    found = set()
    for node in nodes:
        found |= _of_node(node, operators[node.operator], is_alone=len(nodes) == 1)
    views = {node.output for node in nodes if node.operator in VIEWS}
    if any(node.write and not node.by_caller and producer(node.write.into) in views for node in nodes):
        found.add("through a view")
    if len(calling.given) > 1:
        found.add("a later call")
    for _, text in calling.numbers:
        found.update(_OF_NAMES.get(name, "a size") for name in expr.parse(text).names)
    return frozenset(found)


def _of_node(node: Node, op: Operator, is_alone: bool) -> set[str]:
    if node.by_caller:
        return {"a write by the caller" if node.write else "aliased inputs"}
    found = {WRITE, _OF_FORMS.get(node.write.form, WRITE)} if node.write else set()
    if node.operator in VIEWS and node.operator != STOP and not is_alone:
        found.add(VIEW)
    elif node.operator != IDENTITY:
        found.add(op.form_of or op.name)
    return found


def is_cause_of(entry: Known, example: Case, evidence: Evidence[Checked], operators: Mapping[str, Operator]) -> bool:
    """The program must do all that the example does. What `also` names may be added, or stand in for its like."""
    if not is_kind_of(entry, evidence.fault) or any(node.operator not in operators for node in example.program.nodes):
        return False
    if entry.dtypes and not any(tensor.dtype in entry.dtypes for tensor in evidence.case.tensors.values()):
        return False
    options = [node.options for node in evidence.case.program.nodes if node.operator == entry.operator]
    if entry.when and not any(holds(entry.when, each).all() for each in options):
        return False
    known, found = traits(example, operators), traits(evidence.case, operators)
    free: set[str] = set()
    for pattern in entry.also:
        free.update(fnmatch.filter(known | found, pattern))
    if not (known ^ found) <= free:
        return False
    return _sorts(known - found, operators) <= _sorts(found - known, operators)


def is_kind_of(entry: Known, fault: Fault) -> bool:
    """Whether a wrong write shows in a result or in an input depends only on what the program returns."""
    if {entry.check, fault.check} == {"value", "mutation"}:
        fault = replace(fault, check=entry.check)
    return entry.is_kind_of(fault)


def _sorts(words: frozenset[str], operators: Mapping[str, Operator]) -> Counter[bool]:
    """How many are elementwise operators, and how many are other ones."""
    return Counter(operators[word].elementwise for word in words if word in operators)
