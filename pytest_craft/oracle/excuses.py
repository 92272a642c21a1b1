"""Conventions and known findings say what to expect instead. This is where a fault is held to that."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from pytest_craft.catalog.expr import Expr
from pytest_craft.catalog.schema import OWN_DTYPE, Behaviour, Convention, Operator
from pytest_craft.oracle.budget import Comparison
from pytest_craft.oracle.differences import Differences
from pytest_craft.oracle.expectation import Expectation
from pytest_craft.oracle.gradients import reaching
from pytest_craft.oracle.reference import NoReferenceError, Reference, evaluate, holds, quiet, values_of
from pytest_craft.oracle.values import without_subnormals
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array
from pytest_craft.program.usage import DERIVATIVES


def under(mask: Array, op: Operator, fault: Fault) -> Array:
    """For each wrong element, whether a condition holds there. A mask that does not broadcast counts as a whole."""
    if fault.observed is None or not fault.positions.size:
        return np.asarray(mask.any())
    shape = fault.observed.shape
    try:
        spread = reaching(mask, shape) if op.elementwise else np.broadcast_to(mask, shape)
    except ValueError:
        return np.full(fault.positions.shape, mask.any())
    return np.asarray(spread.reshape(-1)[fault.positions])


def without(fault: Fault, covered: Array) -> Fault | None:
    """What is left of a fault; the very same object if nothing is covered."""
    if not covered.any():
        return fault
    if covered.all():
        return None
    return replace(fault, positions=fault.positions[~covered])


def is_about(behaviour: Behaviour, case: Case, fault: Fault) -> bool:
    """Whether the fault is in the gradient of an argument that is named, if any is."""
    if not behaviour.argument:
        return True
    name = argument_of(case, fault)
    if name in case.usage.same:
        return not set(case.usage.same).isdisjoint(behaviour.argument)
    return name in behaviour.argument


def argument_of(case: Case, fault: Fault) -> str:
    """The tensor whose gradient, or whose part of a Hessian's product, the fault is in; empty for any other."""
    is_by_input = fault.check == "gradient" or (fault.check == "second_order" and "reverse" in case.usage.derivative)
    if is_by_input and fault.output < len(case.wrt):
        return case.wrt[fault.output]
    return ""


def as_stated(behaviour: Behaviour, op: Operator, case: Case, fault: Fault) -> Array:
    """For each wrong element, whether it is wrong in the stated way. Where nothing is stated, every way fits."""
    if fault.observed is None or fault.expected is None or not fault.positions.size:
        return np.asarray(True)
    got, fits = fault.observed, np.ones(fault.observed.shape, bool)
    with quiet:
        if behaviour.within or behaviour.satisfies:
            expected = np.asarray(fault.expected, np.result_type(fault.expected, float))
            names = values_of(op, case) | {"got": np.asarray(got, np.result_type(got, float)), "expected": expected}
            if fault.check == "gradient":
                names["cotangent"] = Reference(op, case, lambda _: []).cotangent(fault.side)(
                    got.shape if op.elementwise else ()
                )
            fits &= _is_within(behaviour.within, names) & _satisfies(behaviour.satisfies, names)
        if (behaviour.behaves_as or behaviour.computes_in) and fits.reshape(-1)[fault.positions].any():
            follows = _follows(behaviour, op, case, fault, got)
            if fault.formula and not behaviour.behaves_as:
                documented = Behaviour.model_construct(behaves_as=fault.formula, computes_in=behaviour.computes_in)
                follows = follows | _follows(documented, op, case, fault, got)
            fits &= follows
    return np.asarray(fits.reshape(-1)[fault.positions])


def restated(convention: Convention, op: Operator, case: Case, fault: Fault) -> Fault:
    """Wrong values beside those of the convention's formula, which are what the side will give once it is fixed."""
    if convention.behaves_as is None or fault.observed is None or not fault.positions.size:
        return fault
    expectation = Expectation(Reference(op, case, convention.behaves_as), computes_in=_dtype_of(convention, fault))
    try:
        if expectation.reference.observed[fault.output].shape != fault.observed.shape:
            return fault
        comparison = expectation.compare(fault.output, fault.observed, fault.precision or "float64", fault.positions)
    except (NoReferenceError, IndexError):
        return fault
    if comparison is None or np.array_equal(comparison.expected, np.asarray(fault.expected), equal_nan=True):
        return fault
    detail = f"The right values are those of a convention: {convention.fact}"
    expected, allowed = comparison.expected, comparison.allowed
    return replace(fault, expected=expected, allowed=allowed, formula=convention.behaves_as, detail=detail)


def as_if_flushed(op: Operator, case: Case, fault: Fault) -> Array:
    """For each wrong element of a gradient, whether it is right for inputs whose subnormals were read as zero."""
    if "subnormal" not in fault.inputs or fault.observed is None or fault.symptom == "position":
        return np.asarray(False)
    with quiet:
        fits = _follows(Behaviour(), op, without_subnormals(case), fault, fault.observed)
    return np.asarray(fits.reshape(-1)[fault.positions])


def _is_within(bound: Expr | None, names: dict[str, Array]) -> Array:
    """A result that is not finite has no error to bound. The symptom says what it is."""
    got, expected = names["got"], names["expected"]
    if bound is None:
        return np.ones(got.shape, bool)
    try:
        limit = np.broadcast_to(evaluate(bound, names), got.shape)
    except (NoReferenceError, ValueError):
        return np.zeros(got.shape, bool)
    return np.asarray((np.abs(got - expected) <= limit) | ~np.isfinite(got) | ~np.isfinite(expected))


def _satisfies(condition: Expr | None, names: dict[str, Array]) -> Array:
    try:
        return np.broadcast_to(holds(condition, names), names["got"].shape)
    except ValueError:
        return np.zeros(names["got"].shape, bool)


def _dtype_of(behaviour: Behaviour, fault: Fault) -> str:
    if behaviour.computes_in == OWN_DTYPE:
        return fault.precision or "float64"
    return behaviour.computes_in


def _follows(behaviour: Behaviour, op: Operator, case: Case, fault: Fault, got: Array) -> Array:
    """Where the result is right for the other formula or the coarser dtype, within that one's own budget."""
    formula, dtype = behaviour.behaves_as or op.reference, fault.precision or "float64"
    nowhere = np.zeros(got.shape, bool)
    if formula is None:
        return nowhere
    if fault.check == DERIVATIVES.get(case.usage.derivative):
        if behaviour.computes_in not in ("", OWN_DTYPE):
            dtype = behaviour.computes_in
        try:
            return ~Differences(Reference(op, case, formula), dtype).compare(fault.output, got).wrong
        except (NoReferenceError, IndexError, ValueError):
            return nowhere
    expectation = Expectation(Reference(op, case, formula), computes_in=_dtype_of(behaviour, fault))
    comparison: Comparison | None
    if fault.check == "gradient":
        if expectation.gradients(dtype, fault.side) is None:
            return nowhere
        others = np.ones(got.shape, bool)
        others.reshape(-1)[fault.positions] = False
        comparison = expectation.compare_gradient(fault.output, got, dtype, fault.side, others)
    else:
        try:
            if expectation.reference.observed[fault.output].shape != got.shape:
                return nowhere
            comparison = expectation.compare(fault.output, got, dtype, fault.positions)
        except (NoReferenceError, IndexError):
            return nowhere
    return ~nowhere if comparison is None else ~comparison.wrong
