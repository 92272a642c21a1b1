"""One operator, with a candidate as its target's binding, run on ordinary inputs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pytest_craft.authoring.validation.conditions import LEAST_SUPPORT, Features, explain, features
from pytest_craft.catalog.schema import Binding, Operator
from pytest_craft.engine.trial import Result, Trial
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Pair
from pytest_craft.strategies.layout import simplest
from pytest_craft.strategies.sampler import Sampler, operands, options
from pytest_craft.strategies.values import make_case

CONFIDENCES = EQUIVALENT, PARTLY, NOT_EQUIVALENT, UNTESTED = "equivalent", "partly", "not-equivalent", "untested"
#: The basis of a verdict that is none, because validation itself failed.
ERROR = "error"
#: Rounding in the other dtypes says little about what an API means, and is the test run's business.
_DTYPES = ("float32", "int64", "bool", "complex64", "float64", "int32")
_FLAVOURS = ("normal", "uniform", "ties")
_LAYOUTS = 9
#: With no condition to explain the rest, this share of cases must agree for `partly`.
_MOSTLY = 0.8
_MESSAGE_LENGTH = 160
_ONLY_DTYPE = "the result's dtype does not matter"


@dataclass
class Verdict:
    confidence: str
    #: execution, documentation, lookup, safety or error: what the confidence rests on.
    basis: str
    reason: str = ""
    conditions: list[str] = field(default_factory=list)
    operator: str = ""
    #: The two calls that were compared.
    calls: tuple[str, str] = ("", "")
    agreed: int = 0
    differed: int = 0
    raised: int = 0

    def under(self, *conditions: str) -> Verdict:
        if not conditions or self.confidence not in (EQUIVALENT, PARTLY):
            return self
        return replace(self, confidence=PARTLY, conditions=list(dict.fromkeys([*self.conditions, *conditions])))


def cases_of(
    op: Operator, defaults: Mapping[str, Any], examples: Sequence[Mapping[str, Any]] = (), effort: int = 1
) -> list[Case]:
    """A poorer API may still agree at the source's `defaults`, so most layouts move at most one option from them."""

    def drawn(dtype: str, count: int) -> Iterator[Case]:
        sampler = Sampler(op, dtype, "validation")
        plain = options(sampler.layout(choose=simplest) or {})
        usual = {name: value for name, value in plain.items() if op.params[name].kind in ("int", "float", "choice")}
        for number in range(count):
            wanted = {} if number % 4 == 3 else usual | dict(defaults)
            if wanted and number % 4:
                del wanted[list(wanted)[sampler.anything(0, len(wanted) - 1)]]
            if (layout := sampler.layout(wanted | (sampler.shaped((3, 4)) if number < 2 else {}))) is None:
                continue
            yield (case := sampler.case(layout, flavour=_FLAVOURS[number % len(_FLAVOURS)]))
            if number % 3 == 0 and dtypes.kind(dtype) == "float" and not op.distribution:
                values = {name: case.tensors[name].data.copy() for name in operands(layout)}
                for data in [each for each in values.values() if each.dtype.kind == "f" and each.size][:1]:
                    data.reshape(-1)[0] = np.nan
                    yield sampler.case(layout, values)

    chosen = [each for each in op.dtypes if each in _DTYPES] or op.dtypes[:1]
    counts = [_LAYOUTS * (2 if len(op.params) == len(op.tensors) else 4), *[_LAYOUTS - 3] * len(chosen)]
    cases = [case for dtype, count in zip(chosen, counts, strict=False) for case in drawn(dtype, count * effort)]
    return list({case.digest: case for case in [*cases, *(make_case(op, each) for each in examples)]}.values())


def rebound(op: Operator, pair: Pair, binding: Binding) -> Operator:
    """What the catalogue excuses in its own API of the target does not excuse the candidate."""
    source, target = (side.framework for side in pair.sides)
    kept = [
        each.model_copy(update={"targets": (source,)}) if each.targets else each
        for each in op.conventions
        if not each.targets or source in each.targets
    ]
    bindings = {source: op.bindings[source], target: binding}
    return op.model_copy(update={"bindings": bindings, "conventions": tuple(kept)})


def _message(error: str) -> str:
    """Without Keras's colours, and TensorFlow's name of the node."""
    return re.sub(r"\x1b\[\d*m|\{\{function_node.*?\}\} ", "", error)[:_MESSAGE_LENGTH]


def _difference(op: Operator, result: Result, fault: Fault) -> str:
    if op.distribution and fault.check == "value":
        return "its results have another distribution"
    if fault.expected is None or fault.observed is None or not fault.positions.size:
        return fault.detail or f"the {fault.check} differs"
    at, where = fault.positions[0], ""
    if op.elementwise and all(each.shape == fault.observed.shape for each in result.case.tensors.values()):
        where = ", ".join(f"{name} = {each.data.reshape(-1)[at]:.6g}" for name, each in result.case.tensors.items())
    got, right = (each.reshape(-1)[at] for each in (fault.observed, fault.expected))
    return f"gives {got:.6g} where {right:.6g} is right" + (f", at {where}" if where else "")


def run(op: Operator, pair: Pair, pool: Pool, cases: Sequence[Case]) -> Verdict:
    """Only cases on which the source itself is right are evidence."""
    agreed: list[Features] = []
    failed: list[Features] = []
    retyped: list[Features] = []
    differences, errors, other_dtypes, rejection = [], [], [], ""
    for result in Trial(op, pair, pool).run(cases):
        faults = [each for each in result.faults if each.verdict != "imprecise"]
        rejection = rejection or result.rejection
        if result.void or result.rejection or any(e.side == pair.source or e.verdict == "convention" for e in faults):
            continue
        serious = [each for each in faults if each.check != "dtype"]
        (failed if serious else retyped if faults else agreed).append(features(op, result.case))
        if serious and result.compared:
            differences.append(_difference(op, result, serious[0]))
        elif serious:
            errors.append(_message(serious[0].detail))
        else:
            other_dtypes += [each.detail for each in faults]
    calls = op.bindings[pair.source.framework].call.text, op.bindings[pair.target.framework].call.text
    reason = next(iter(differences + errors + other_dtypes), "")
    conditions = explain(agreed, failed + retyped)
    if conditions is None and retyped and (conditions := explain(agreed + retyped, failed)) is not None:
        conditions.append(_ONLY_DTYPE)
        agreed += retyped
    else:
        differences += [other_dtypes[0]] * len(retyped) if retyped else []
        failed += retyped
    verdict = Verdict(UNTESTED, "execution", reason, [], op.name, calls, len(agreed), len(differences), len(errors))
    if len(agreed) >= min(LEAST_SUPPORT, len(cases)) and agreed and conditions is not None:
        return replace(verdict, confidence=EQUIVALENT).under(*conditions)
    if len(agreed) >= LEAST_SUPPORT and len(agreed) >= _MOSTLY * (len(agreed) + len(differences)):
        unexplained = f"the input is unlike {len(failed)} failing cases, which have nothing plain in common"
        return replace(verdict, confidence=PARTLY, conditions=[unexplained])
    if differences:
        return replace(verdict, confidence=NOT_EQUIVALENT)
    if errors:
        return replace(verdict, reason=f"the translated call raises {errors[0]}")
    return replace(verdict, reason=f"too few cases could be compared. {_message(rejection)}".strip())
