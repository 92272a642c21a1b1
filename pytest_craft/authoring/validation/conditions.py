"""The conditions under which two APIs agree, inferred from the cases on which they did and did not."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case

#: What can be said of a case: a feature -> its value, as text.
Features = Mapping[str, str]
#: Fewer agreeing cases than this may be chance.
LEAST_SUPPORT = 4
_MAX_CONDITIONS = 3
_MAX_VALUES = 4
#: A list of values fits by chance more easily than one value does.
_LIST_PENALTY = 0.7
_DTYPE, _NAN = "the dtype", "NaN in places"


def features(op: Operator, case: Case) -> dict[str, str]:
    """The plainest explanation comes first, and wins a tie."""
    found = {}
    floats = [each.data for each in case.tensors.values() if dtypes.is_inexact(each.dtype)]
    found["the input"] = _NAN if any(np.isnan(data).any() for data in floats) else "free of NaN"
    for name, value in case.args.items():
        if name in case.tensors:
            continue
        if op.params[name].optional:
            found[f"{name} "] = "None" if value is None else "given"
        if op.params[name].kind == "axis" and value is not None and case.tensors:
            rank = next(iter(case.tensors.values())).ndim
            found[f"{name}  "] = "the last axis" if value in (-1, rank - 1) else "another axis"
            found[f"{name}   "] = "negative" if value < 0 else "not negative"
        found[name] = repr(value)
    found |= {f"{name} ": "given" for name in case.tensors if op.params[name].optional}
    found[_DTYPE] = op.dtype_of(case.args)
    if len(case.tensors) > 1:
        found["the shape of the operands"] = (
            "the same" if len({t.shape for t in case.tensors.values()}) == 1 else "mixed"
        )
    for name, tensor in case.tensors.items():
        found[f"the rank of {name}"] = str(tensor.ndim)
        if tensor.dtype != "bool" and dtypes.kind(tensor.dtype) != "complex":
            found[f"{name}    "] = "negative in places" if (tensor.data < 0).any() else "never negative"
    return found


def _text(feature: str, values: set[str]) -> str:
    *others, last = sorted(values)
    return f"{feature.strip()} is {', '.join(others)} or {last}" if others else f"{feature.strip()} is {last}"


def _best(agreed: Sequence[Features], failed: Sequence[Features]) -> tuple[str, set[str]] | None:
    """The condition that rules out the most failures for the fewest agreeing cases."""
    best, best_score = None, 0.0
    for feature in agreed[0]:
        seen = {each.get(feature, "") for each in agreed}
        for values in (seen, seen - {each.get(feature, "") for each in failed}):
            kept = sum(each.get(feature, "") in values for each in agreed)
            excluded = sum(each.get(feature, "") not in values for each in failed)
            score = excluded / len(failed) * (kept / len(agreed)) ** 2
            score *= 1 if feature == _DTYPE else _LIST_PENALTY ** (len(values) - 1)
            is_short = len(values) <= _MAX_VALUES or feature == _DTYPE
            if kept >= LEAST_SUPPORT and is_short and values != {_NAN} and score > best_score:
                best, best_score = (feature, values), score
    return best


def explain(agreed: Sequence[Features], failed: Sequence[Features]) -> list[str] | None:
    """Conditions that hold in several agreeing cases and, together, in no failing one; None if there are none."""
    conditions: dict[str, set[str]] = {}
    while failed:
        best = _best(agreed, failed) if agreed else None
        if best is None or len(conditions.keys() | {best[0]}) > _MAX_CONDITIONS:
            return None
        feature, conditions[best[0]] = best
        agreed, failed = ([e for e in side if e.get(feature, "") in best[1]] for side in (agreed, failed))
    return [_text(feature, values) for feature, values in conditions.items()]
