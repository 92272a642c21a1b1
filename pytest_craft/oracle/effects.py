"""What a call does besides returning its result: it changes no input, and shares no memory unless that is declared."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pytest_craft.oracle import inputs
from pytest_craft.oracle.reference import NoReferenceError, Reference
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program import codec
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import cotangent
from pytest_craft.runner.job import COTANGENT, EARLIER_GRADIENT, EARLIER_RESULT
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Target

_SHOWN = 8


def mutation_faults(case: Case, side: Target, outcome: Outcome) -> Iterator[Fault]:
    for name, tensor in outcome.changed.items():
        now = str(codec.plain_values(tensor.data.reshape(-1)[:_SHOWN]))
        if tensor.data.size > _SHOWN:
            now = f"{now[:-1]}, ...]"
        symptom, what = "input", name
        if name == COTANGENT:
            symptom, what = "cotangent", "the cotangent"
        yield Fault("defect", side, "mutation", symptom, inputs.case_classes(case), f"afterwards {what} holds {now}")


def alias_faults(reference: Reference, side: Target, outcome: Outcome) -> Iterator[Fault]:
    for name in outcome.shared:
        if name == EARLIER_RESULT:
            yield Fault("defect", side, "alias", "result", detail="the results of two calls share their memory")
        elif name == EARLIER_GRADIENT:
            yield Fault("defect", side, "alias", "gradient", detail="the gradients of two calls share their memory")
        elif name not in reference.op.binding(side).overwrites and not _may_share(reference, name):
            yield Fault("defect", side, "alias", "input", detail=f"the result shares its memory with {name}")


def _may_share(reference: Reference, name: str) -> bool:
    """Unless the mapping says: where NumPy gives a view too, or the call would leave any values as they are."""
    op, values = reference.op, reference.values[name]
    if op.view is not None:
        return op.view
    if not op.shipped:
        return True
    if not values.any():
        values = cotangent(values.shape).astype(values.dtype)
    try:
        outputs = reference.raw(reference.values | {name: values})
    except NoReferenceError:
        return True
    for output in outputs:
        is_element = not output.ndim and output in values  # NumPy copies one, where a framework gives a view.
        if is_element or np.shares_memory(output, values) or np.array_equal(output.ravel(), values.ravel()):
            return True
    return False
