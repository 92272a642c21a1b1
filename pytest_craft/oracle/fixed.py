"""A fixed tolerance between the two sides."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pytest_craft.oracle import inputs
from pytest_craft.oracle.arithmetic.run import magnitude
from pytest_craft.oracle.reference import NoReferenceError, Reference, widen
from pytest_craft.oracle.values import SYMPTOMS, symptoms
from pytest_craft.oracle.verdict import Fault, Rule
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Target


def rule_faults(rule: Rule, reference: Reference, side: Target, source: Outcome, target: Outcome) -> Iterator[Fault]:
    """Where |source - target| > atol + rtol * |target|. NaN equals NaN."""
    try:
        outputs = [
            reference.observe([widen(t.data) for t in each.outputs or ()], reference.values)
            for each in (source, target)
        ]
    except NoReferenceError:
        return
    pairs = [("value", number, one, other) for number, (one, other) in enumerate(zip(*outputs, strict=False))]
    for number, (first, second) in enumerate(zip(source.gradients or (), target.gradients or (), strict=False)):
        if first is not None and second is not None:
            pairs.append(("gradient", number, widen(first.data), widen(second.data)))
    for check, number, expected, got in pairs:
        if expected.shape != got.shape:
            continue
        with np.errstate(all="ignore"):
            if got.dtype.kind in "fc":
                close, allowed = (
                    np.isclose(expected, got, rule.rtol, rule.atol, True),
                    rule.atol + rule.rtol * magnitude(got),
                )
            else:
                close, allowed = expected == got, np.zeros(got.shape)
            if (positions := np.flatnonzero(~close)).size:
                symptom = SYMPTOMS[symptoms(got, expected).reshape(-1)[positions[0]]]
                detail = f"the sides differ by more than atol={rule.atol:g}, rtol={rule.rtol:g}"
                classes = inputs.case_classes(reference.case)
                yield Fault(
                    "disagree",
                    side,
                    check,
                    symptom,
                    classes,
                    detail,
                    number,
                    positions,
                    expected,
                    got,
                    np.asarray(allowed),
                )
