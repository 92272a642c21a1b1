"""What a user would suffer from a finding or a known one. Every list of them is in this order."""

from __future__ import annotations

import cmath
import math
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from pytest_craft.catalog.loader import load_catalog
from pytest_craft.engine.finding import Finding
from pytest_craft.engine.known import USAGE, Known
from pytest_craft.oracle.inputs import case_classes
from pytest_craft.oracle.verdict import DEATHS, INPUT_CLASSES, ORDINARY
from pytest_craft.program import codec, dtypes
from pytest_craft.program.case import Case, Program
from pytest_craft.program.tensor import Tensor
from pytest_craft.program.usage import Usage
from pytest_craft.report.text import flat

# The weights are a judgement of how often programs meet each, and no measurement.
_INPUT_WEIGHTS = {
    ORDINARY: 1.0,
    "empty": 0.25,
    "domain": 0.25,
    "outside": 0.2,
    "huge": 0.2,
    "tiny": 0.2,
    "inf": 0.15,
    "nan": 0.15,
    "negzero": 0.05,
    "subnormal": 0.03,
}
_DTYPE_WEIGHTS = {"float64": 0.8, "float16": 0.8, "bfloat16": 0.8, "int16": 0.5, "int8": 0.5, "uint8": 0.5}
_DTYPE_WEIGHTS |= {"complex64": 0.4, "complex128": 0.4}
_FAMILY_WEIGHTS = {"linalg": 0.8, "scan": 0.8, "fft": 0.8, "special": 0.5}
#: For a device or mode; a view; and a call with `out=`, mixed dtypes, a higher derivative or an earlier call.
_VARIANT_WEIGHT, _VIEW_WEIGHT, _USAGE_WEIGHT = 0.9, 0.7, 0.4
#: Input is ordinary up to 1e5, but is seldom past this.
_LARGE_VALUE, _LARGE_VALUE_WEIGHT = 1000, 0.7
#: A difference that nobody is blamed for may be no fault of the framework.
_UNBLAMED_WEIGHT = 0.5
SILENT, NOT_FINITE, LAYOUT, DEATH, EXCEPTION = "silent", "not finite", "layout", "death", "exception"
#: The sooner a fault shows, the less it costs.
_SILENCE_WEIGHTS = {SILENT: 1.0, NOT_FINITE: 0.6, DEATH: 0.5, LAYOUT: 0.4, EXCEPTION: 0.25}
#: An error in a smaller value counts as a share of this, since larger values beside it drown it.
_LEAST_SCALE = 1e-3
#: An error's weight falls from 1 to its least over this many digits that are right.
_DIGITS, _LEAST_ERROR_WEIGHT = 6, 0.05
#: A smaller share of the value is a matter of accuracy, which few frameworks promise.
_LEAST_FIRM_ERROR = 1e-3
_MAX_SIZE_TEXT = 70
_NUMBER = re.compile(r"[^\s\[\],]+")


class Mismatch(NamedTuple):
    """One element."""

    expected: complex
    got: complex

    @property
    def is_finite(self) -> bool:
        return cmath.isfinite(self.expected) and cmath.isfinite(self.got)

    def share(self, least_scale: float = _LEAST_SCALE) -> float:
        """The error as a share of the larger of the two, and at most 1."""
        if not self.is_finite:
            return float(str(self.expected) != str(self.got))
        # In quarters, since the modulus of two finite parts can overflow.
        expected, got = self.expected / 4, self.got / 4
        return min(abs(expected - got) / max(abs(expected), abs(got), least_scale / 4, math.ulp(0)), 1.0)


@dataclass(frozen=True)
class Harm:
    verdict: str
    check: str
    #: A framework, with its variant.
    target: str
    family: str
    input_class: str
    case: Case
    #: The element with the largest error, if the fault is one of numbers.
    worst: Mismatch | None

    @property
    def error(self) -> float:
        if self.worst is None:
            return 1.0
        return self.worst.share()

    @property
    def shows_as(self) -> str:
        if self.verdict in DEATHS:
            return DEATH
        if self.verdict == "error":
            return EXCEPTION
        if self.check in ("shape", "dtype"):
            return LAYOUT
        if self.worst and not cmath.isfinite(self.worst.got):
            return NOT_FINITE
        return SILENT

    @property
    def _dtypes(self) -> list[str]:
        return [tensor.dtype for tensor in self.case.tensors.values()]

    @property
    def _ordinariness(self) -> float:
        weight = _INPUT_WEIGHTS[self.input_class] * _FAMILY_WEIGHTS.get(self.family, 1.0)
        if "@" in self.target:
            weight *= _VARIANT_WEIGHT
        if self.input_class == ORDINARY and any(map(_is_large, self.case.tensors.values())):
            weight *= _LARGE_VALUE_WEIGHT
        weight *= min((_DTYPE_WEIGHTS.get(dtype, 1.0) for dtype in self._dtypes), default=1.0)
        if self.case.usage or self.case.after:
            weight *= _USAGE_WEIGHT
        elif any(tensor.view for tensor in self.case.tensors.values()):
            weight *= _VIEW_WEIGHT
        return weight

    @property
    def score(self) -> float:
        """From 0 to 1: how ordinary the input is, times how large the error, times how silent."""
        right_digits = -math.log10(max(self.error, 10**-_DIGITS))
        size = max(1 - right_digits / _DIGITS, _LEAST_ERROR_WEIGHT)
        score = self._ordinariness * size * _SILENCE_WEIGHTS[self.shows_as]
        if self.verdict == "disagree":
            score *= _UNBLAMED_WEIGHT
        return round(score, 4)

    @property
    def is_firm(self) -> bool:
        """Whether a maintainer could hardly call it a corner case. docs/known-findings.md states the rule."""
        usage = self.case.usage
        if self.verdict == "crash":
            return True
        if self.verdict in ("disagree", "imprecise") or self.input_class != ORDINARY:
            return False
        if usage.same or usage.mixed or "out_operand" in usage.features:
            return False
        if self.verdict == "defect" and not set(self._dtypes).isdisjoint(dtypes.HALVES):
            return False
        return self.error >= _LEAST_FIRM_ERROR


def _is_large(tensor: Tensor) -> bool:
    return bool((abs(tensor.data.astype(complex)) > _LARGE_VALUE).any())


def _worst(expected: Sequence[Any], got: Sequence[Any]) -> Mismatch | None:
    try:
        pairs = [Mismatch(_number(right), _number(wrong)) for right, wrong in zip(expected, got, strict=True)]
    except (ValueError, TypeError, OverflowError):
        return None
    return max(pairs, key=Mismatch.share, default=None)


def _number(value: Any) -> complex:
    return complex({"True": 1, "False": 0}.get(str(value), value))


def _numbers_in(text: object) -> list[str]:
    """Those of an entry's `expected` or `observed`, as in `[1, 2, ...] of shape [30]` or `[5] at [[3]]`."""
    values = re.split(r" at |, \.\.\.| of shape ", str(text))[0]
    return _NUMBER.findall(values)


def _first_class(classes: Iterable[str]) -> str:
    return min({*INPUT_CLASSES}.intersection(classes), key=INPUT_CLASSES.index, default=ORDINARY)


def _given(arguments: Mapping[str, Any], usage: Any, outside: str, has_earlier_call: bool) -> Case:
    """As much of a case as its rank depends on. That needs no mapping, and a damaged example ranks as a plain one."""
    tensors = {}
    try:
        for name, value in arguments.items():
            if isinstance(value, Mapping) and "dtype" in value:
                tensors[name] = codec.decode_tensor(value)
        usage = Usage.decode(usage)
    except (ValueError, TypeError):
        usage = Usage()
    earlier = None
    if has_earlier_call:
        earlier = Case(Program(()), {})
    return Case(Program(()), tensors, outside=outside, after=earlier, usage=usage)


def harm_of(finding: Finding) -> Harm:
    form = finding.case
    case = _given(form["tensors"], form.get("usage", {}), form["outside"], "after" in form)
    worst = None
    others = [values for name, values in finding.values.items() if name != finding.side]
    if others and finding.side in finding.values:
        worst = _worst(flat(others[0]), flat(finding.values[finding.side]))
    family = finding.item.removeprefix("craft::").partition("::")[0]
    return Harm(finding.verdict, finding.check, finding.kind, family, _first_class(finding.inputs), case, worst)


@cache
def _families() -> dict[str, str]:
    return {name: op.family for name, op in load_catalog().operators.items()}


def harm_of_entry(entry: Known) -> Harm:
    arguments = entry.example
    if entry.program:
        arguments = entry.program["tensors"]
    case = _given(arguments, entry.example.get(USAGE, {}), entry.outside, bool(entry.after))
    input_class = _first_class(case_classes(case))
    # The severity knows which elements the fault needs, and where an operator's domain ends.
    if entry.severity == "high" and entry.verdict not in DEATHS:
        input_class = ORDINARY
    elif entry.severity != "high" and input_class == ORDINARY:
        input_class = _first_class({*entry.inputs} - {ORDINARY} or ["domain"])
    worst = _worst(_numbers_in(entry.expected), _numbers_in(entry.observed))
    family = _families().get(entry.operator, "")
    return Harm(entry.verdict, entry.check, entry.target, family, input_class, case, worst)


def size_text(finding: Finding) -> str:
    """How large the error is, in a few words."""
    worst = harm_of(finding).worst
    if worst is None:
        return (
            textwrap.shorten(finding.detail[: 2 * _MAX_SIZE_TEXT], _MAX_SIZE_TEXT, placeholder=" ...")
            or finding.symptom
        )
    expected, got = _short(worst.expected), _short(worst.got)
    if not worst.is_finite or not worst.expected or not worst.got:
        return f"gives {got}, not {expected}"
    share = abs(worst.expected / 4 - worst.got / 4) / max(abs(worst.expected / 4), math.ulp(0))
    if share < _LEAST_FIRM_ERROR:
        return f"off by {share:.1e} of the value"
    if share < 1:
        return f"gives {got}, not {expected}: off by {100 * share:.3g}%"
    return f"gives {got}, not {expected}"


def _short(number: complex) -> str:
    if number.imag:
        return f"{number:.4g}"
    return f"{number.real:.4g}"


def is_firm(entry: Known) -> bool:
    if entry.firm is None:
        return harm_of_entry(entry).is_firm
    return entry.firm


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: (-harm_of(each).score, each.id))


def ranked_entries(entries: Iterable[Known]) -> list[Known]:
    return sorted(entries, key=lambda each: (-harm_of_entry(each).score, each.operator, each.target, each.reason))
