"""One operator, with a candidate as its target's binding, run on ordinary inputs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from pytest_craft.authoring.scoring import SCORED_DTYPES, Effect, FailedCase, Scorer, first_wrong_value
from pytest_craft.authoring.validation.conditions import LEAST_SUPPORT, Features, explain, features
from pytest_craft.catalog.schema import Binding, Operator
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Pair
from pytest_craft.strategies.layout import Layout, simplest
from pytest_craft.strategies.sampler import Sampler, operands, options
from pytest_craft.strategies.values import make_case

CONFIDENCES = EQUIVALENT, PARTLY, NOT_EQUIVALENT, UNTESTED = "equivalent", "partly", "not-equivalent", "untested"
#: The basis of a verdict that is none, because validation itself failed.
ERROR = "error"
_FLAVOURS = ("normal", "uniform", "ties")
#: Layouts in the first dtype are a multiple of the one, and each further dtype gets the other.
_LAYOUTS, _FURTHER_LAYOUTS = 9, 6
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
        merged = list(dict.fromkeys([*self.conditions, *conditions]))
        return replace(self, confidence=PARTLY, conditions=merged)


def cases_of(
    op: Operator, defaults: Mapping[str, Any], examples: Sequence[Mapping[str, Any]] = (), effort: int = 1
) -> list[Case]:
    """Drawn cases in each dtype that is worth scoring, and then the examples."""
    chosen = [dtype for dtype in op.dtypes if dtype in SCORED_DTYPES] or op.dtypes[:1]
    has_options = len(op.params) > len(op.tensors)
    count = _LAYOUTS * (4 if has_options else 2)
    cases: list[Case] = []
    for dtype in chosen:
        cases += _drawn(op, defaults, dtype, count * effort)
        count = _FURTHER_LAYOUTS
    for example in examples:
        cases.append(make_case(op, example))
    return list({case.digest: case for case in cases}.values())


def _drawn(op: Operator, defaults: Mapping[str, Any], dtype: str, count: int) -> Iterator[Case]:
    """A poorer API may still agree at the source's `defaults`, so most layouts move at most one option from them."""
    sampler = Sampler(op, dtype, "validation")
    usual = {}
    for name, value in options(sampler.layout(choose=simplest) or {}).items():
        if op.params[name].kind in ("int", "float", "choice"):
            usual[name] = value
    usual.update(defaults)
    for number in range(count):
        # Of every four layouts one keeps all of the options, two free one of them, and one frees all.
        wanted = {}
        if number % 4 != 3:
            wanted = dict(usual)
        if wanted and number % 4:
            freed = list(wanted)[sampler.anything(0, len(wanted) - 1)]
            del wanted[freed]
        if number < 2:
            wanted |= sampler.shaped((3, 4))
        layout = sampler.layout(wanted)
        if layout is None:
            continue
        case = sampler.case(layout, flavour=_FLAVOURS[number % len(_FLAVOURS)])
        yield case
        if number % 3 == 0 and dtypes.kind(dtype) == "float" and not op.distribution:
            yield from _with_nan(sampler, layout, case)


def _with_nan(sampler: Sampler, layout: Layout, case: Case) -> Iterator[Case]:
    """The case with a NaN in its first operand that can hold one, if there is one."""
    values = {name: case.tensors[name].data.copy() for name in operands(layout)}
    for data in values.values():
        if data.dtype.kind == "f" and data.size:
            data.reshape(-1)[0] = np.nan
            yield sampler.case(layout, values)
            return


def rebound(op: Operator, pair: Pair, binding: Binding) -> Operator:
    """What the catalogue excuses in its own API of the target does not excuse the candidate."""
    source, target = pair.source.framework, pair.target.framework
    kept = []
    for convention in op.conventions:
        if not convention.targets:
            kept.append(convention)
        elif source in convention.targets:
            kept.append(convention.model_copy(update={"targets": (source,)}))
    bindings = {source: op.bindings[source], target: binding}
    return op.model_copy(update={"bindings": bindings, "conventions": tuple(kept)})


def _message(error: str) -> str:
    """Without Keras's colours, and TensorFlow's name of the node."""
    return re.sub(r"\x1b\[\d*m|\{\{function_node.*?\}\} ", "", error)[:_MESSAGE_LENGTH]


def _difference(op: Operator, case: Case, fault: Fault) -> str:
    if op.distribution and fault.check == "value":
        return "its results have another distribution"
    wrong_value = first_wrong_value(fault)
    if not wrong_value or fault.observed is None:
        return fault.detail or f"the {fault.check} differs"
    shapes = {tensor.shape for tensor in case.tensors.values()}
    if not op.elementwise or shapes != {fault.observed.shape}:
        return wrong_value
    inputs = []
    for name, tensor in case.tensors.items():
        inputs.append(f"{name} = {tensor.data.reshape(-1)[fault.positions[0]]:.6g}")
    return f"{wrong_value}, at {', '.join(inputs)}"


def _effect(pair: Pair, fault: Fault, takes_dtype: bool) -> Effect:
    """Only cases on which the source itself is right are evidence."""
    if fault.verdict == "imprecise":
        return Effect.IGNORE
    if fault.side == pair.source or fault.verdict == "convention":
        return Effect.DISCARD
    return Effect.FAIL


@dataclass
class _Failures:
    """The failed cases, by how they fail."""

    wrong_or_raised: list[Features] = field(default_factory=list)
    #: Right but for the result's dtype.
    retyped: list[Features] = field(default_factory=list)
    #: A message for each wrong result, each exception and each other dtype.
    differences: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    other_dtypes: list[str] = field(default_factory=list)

    def add(self, op: Operator, failure: FailedCase) -> None:
        serious = [fault for fault in failure.faults if fault.check != "dtype"]
        if not serious:
            self.retyped.append(features(op, failure.case))
            self.other_dtypes.append(failure.faults[0].detail)
            return
        self.wrong_or_raised.append(features(op, failure.case))
        if failure.returned:
            self.differences.append(_difference(op, failure.case, serious[0]))
        else:
            self.errors.append(_message(serious[0].detail))


def run(op: Operator, pair: Pair, pool: Pool, cases: Sequence[Case]) -> Verdict:
    """Score the target's binding, and look for conditions that tell the agreeing cases from the failing ones."""
    score = Scorer(op, pair, pair.target, pool).score(cases, partial(_effect, pair))
    agreed = [features(op, case) for case in score.agreed]
    failures = _Failures()
    for failure in score.failed:
        failures.add(op, failure)

    conditions = explain(agreed, failures.wrong_or_raised + failures.retyped)
    differed = len(failures.differences) + len(failures.retyped)
    if conditions is None and failures.retyped:
        conditions = explain(agreed + failures.retyped, failures.wrong_or_raised)
        if conditions is not None:
            conditions.append(_ONLY_DTYPE)
            agreed += failures.retyped
            differed = len(failures.differences)

    messages = failures.differences + failures.errors + failures.other_dtypes
    verdict = Verdict(
        UNTESTED,
        "execution",
        reason=next(iter(messages), ""),
        operator=op.name,
        calls=(op.bindings[pair.source.framework].call.text, op.bindings[pair.target.framework].call.text),
        agreed=len(agreed),
        differed=differed,
        raised=len(failures.errors),
    )
    if agreed and len(agreed) >= min(LEAST_SUPPORT, len(cases)) and conditions is not None:
        return replace(verdict, confidence=EQUIVALENT).under(*conditions)
    if len(agreed) >= LEAST_SUPPORT and len(agreed) >= _MOSTLY * (len(agreed) + differed):
        failed = differed + len(failures.errors)
        unexplained = f"the input is unlike {failed} failing cases, which have nothing plain in common"
        return replace(verdict, confidence=PARTLY, conditions=[unexplained])
    if differed:
        return replace(verdict, confidence=NOT_EQUIVALENT)
    if failures.errors:
        return replace(verdict, reason=f"the translated call raises {failures.errors[0]}")
    return replace(verdict, reason=f"too few cases could be compared. {_message(score.rejection)}".strip())
