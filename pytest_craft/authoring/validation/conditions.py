"""The conditions under which two APIs agree, inferred from the cases on which they did and did not."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case


class Feature(NamedTuple):
    #: What a condition is about, in its own words.
    subject: str
    #: Tells apart several things that are said of one subject.
    aspect: str = "value"


#: What can be said of a case: a feature -> its value, as text.
Features = Mapping[Feature, str]
#: Fewer agreeing cases than this may be chance.
LEAST_SUPPORT = 4
_MAX_CONDITIONS = 3
_MAX_VALUES = 4
#: A list of values fits by chance more easily than one value does.
_LIST_PENALTY = 0.7
_DTYPE = Feature("the dtype")
_NAN = "NaN in places"


def features(op: Operator, case: Case) -> Features:
    """The plainest explanation comes first, and wins a tie."""
    tensors = list(case.tensors.values())
    has_nan = any(dtypes.is_inexact(tensor.dtype) and np.isnan(tensor.data).any() for tensor in tensors)
    found = {Feature("the input"): _NAN if has_nan else "free of NaN"}
    for name, value in case.args.items():
        if name in case.tensors:
            continue
        if op.params[name].optional:
            found[Feature(name, "presence")] = "None" if value is None else "given"
        if op.params[name].kind == "axis" and value is not None and tensors:
            is_last = value in (-1, tensors[0].ndim - 1)
            found[Feature(name, "place")] = "the last axis" if is_last else "another axis"
            found[Feature(name, "sign")] = "negative" if value < 0 else "not negative"
        found[Feature(name)] = repr(value)
    for name in case.tensors:
        if op.params[name].optional:
            found[Feature(name, "presence")] = "given"
    found[_DTYPE] = op.dtype_of(case.args)
    if len(tensors) > 1:
        shapes = {tensor.shape for tensor in tensors}
        found[Feature("the shape of the operands")] = "the same" if len(shapes) == 1 else "mixed"
    for name, tensor in case.tensors.items():
        found[Feature(f"the rank of {name}")] = str(tensor.ndim)
        if tensor.dtype != "bool" and dtypes.kind(tensor.dtype) != "complex":
            found[Feature(name, "sign")] = "negative in places" if (tensor.data < 0).any() else "never negative"
    return found


def _text(feature: Feature, values: set[str]) -> str:
    *others, last = sorted(values)
    if others:
        return f"{feature.subject} is {', '.join(others)} or {last}"
    return f"{feature.subject} is {last}"


def _values(cases: Sequence[Features], feature: Feature) -> set[str]:
    return {case.get(feature, "") for case in cases}


def _meeting(cases: Sequence[Features], feature: Feature, values: set[str]) -> list[Features]:
    return [case for case in cases if case.get(feature, "") in values]


def _best(agreed: Sequence[Features], failed: Sequence[Features]) -> tuple[Feature, set[str]] | None:
    """The condition that rules out the most failures for the fewest agreeing cases."""
    if not agreed:
        return None
    best, best_score = None, 0.0
    for feature in agreed[0]:
        seen = _values(agreed, feature)
        for values in (seen, seen - _values(failed, feature)):
            kept = len(_meeting(agreed, feature, values))
            excluded = len(failed) - len(_meeting(failed, feature, values))
            score = excluded / len(failed) * (kept / len(agreed)) ** 2
            if feature != _DTYPE:
                score *= _LIST_PENALTY ** (len(values) - 1)
            is_short = len(values) <= _MAX_VALUES or feature == _DTYPE
            if kept >= LEAST_SUPPORT and is_short and values != {_NAN} and score > best_score:
                best, best_score = (feature, values), score
    return best


def explain(agreed: Sequence[Features], failed: Sequence[Features]) -> list[str] | None:
    """Conditions that hold in several agreeing cases and, together, in no failing one; None if there are none."""
    conditions: dict[Feature, set[str]] = {}
    while failed:
        best = _best(agreed, failed)
        if best is None:
            return None
        feature, values = best
        conditions[feature] = values
        if len(conditions) > _MAX_CONDITIONS:
            return None
        agreed = _meeting(agreed, feature, values)
        failed = _meeting(failed, feature, values)
    return [_text(feature, values) for feature, values in conditions.items()]
