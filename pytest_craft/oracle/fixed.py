"""A fixed tolerance between the two sides."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pytest_craft.oracle import inputs
from pytest_craft.oracle.arithmetic.run import magnitude
from pytest_craft.oracle.reference import NoReferenceError, Reference, widen
from pytest_craft.oracle.values import SYMPTOMS, symptoms
from pytest_craft.oracle.verdict import Check, Fault, Rule
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Target


def rule_faults(rule: Rule, reference: Reference, side: Target, source: Outcome, target: Outcome) -> Iterator[Fault]:
    """Where |source - target| > atol + rtol * |target|. NaN equals NaN."""
    try:
        pairs = list(_pairs(reference, source, target))
    except NoReferenceError:
        return
    for check, number, expected, got in pairs:
        if expected.shape != got.shape:
            continue
        close, allowed = _closeness(rule, expected, got)
        positions = np.flatnonzero(~close)
        if not positions.size:
            continue
        yield Fault(
            "disagree",
            side,
            check,
            symptom=SYMPTOMS[symptoms(got, expected).reshape(-1)[positions[0]]],
            inputs=inputs.case_classes(reference.case),
            detail=f"the sides differ by more than atol={rule.atol:g}, rtol={rule.rtol:g}",
            output=number,
            positions=positions,
            expected=expected,
            observed=got,
            allowed=allowed,
        )


def meets_rule(rule: Rule, source: Tensor, target: Tensor) -> bool:
    if source.shape != target.shape:
        return False
    close, _ = _closeness(rule, widen(source.data), widen(target.data))
    return bool(close.all())


def _pairs(reference: Reference, source: Outcome, target: Outcome) -> Iterator[tuple[Check, int, Array, Array]]:
    """Each output and gradient that both sides have, with its number."""
    outputs = []
    for outcome in (source, target):
        wide = [widen(tensor.data) for tensor in outcome.outputs or ()]
        outputs.append(reference.observe(wide, reference.values))
    for number, (expected, got) in enumerate(zip(*outputs, strict=False)):
        yield "value", number, expected, got
    for number, (first, second) in enumerate(zip(source.gradients or (), target.gradients or (), strict=False)):
        if first is not None and second is not None:
            yield "gradient", number, widen(first.data), widen(second.data)


@np.errstate(all="ignore")
def _closeness(rule: Rule, expected: Array, got: Array) -> tuple[Array, Array]:
    """Which elements meet the rule, and the difference that it allows each."""
    if got.dtype.kind not in "fc":
        return np.asarray(expected == got), np.zeros(got.shape)
    close = np.isclose(expected, got, rule.rtol, rule.atol, equal_nan=True)
    return np.asarray(close), np.asarray(rule.atol + rule.rtol * magnitude(got))
