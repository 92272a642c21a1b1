"""Keeping calls from the crashes and hangs that are known already."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.known import Known
from pytest_craft.oracle.inputs import case_classes
from pytest_craft.oracle.reference import holds, values_of
from pytest_craft.oracle.verdict import DEATHS
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array
from pytest_craft.program.usage import DERIVATIVES


def says_what_is_fatal(entry: Known) -> bool:
    return entry.verdict in DEATHS and bool(entry.when or entry.inputs or entry.through)


def without_fatal_input(op: Operator, case: Case, entries: Sequence[Known]) -> Case | None:
    """None if nothing is left. In an elementwise operator a harmless element takes the place of each fatal one."""
    if not entries:
        return case
    fatal = _fatal_elements(op, case, entries)
    if not fatal.any():
        return case
    if fatal.all() or any(tensor.shape != fatal.shape for tensor in case.tensors.values()):
        return None
    changes = {}
    for name, tensor in case.tensors.items():
        harmless = tensor.data[~fatal][0]
        changes[name] = replace(tensor, data=np.where(fatal, harmless, tensor.data))
    return case.with_args(changes)


def _fatal_elements(op: Operator, case: Case, entries: Sequence[Known]) -> Array:
    fatal = np.asarray(False)
    for entry in entries:
        if entry.check != "value" and not case.wrt:
            continue
        if entry.check not in ("value", "gradient", DERIVATIVES.get(case.usage.derivative)):
            continue
        classes: frozenset[str] = frozenset()
        if entry.inputs:
            classes = case_classes(case)
        if not entry.takes(op, case, classes):
            continue
        mask = holds(entry.when, values_of(op, case))
        if op.elementwise and not case.outside:
            fatal = fatal | mask
        else:
            fatal = fatal | mask.any()
    return fatal
