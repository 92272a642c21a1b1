"""Findings as the entries of a known-findings file that cover them."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping, Sequence
from typing import Any

from packaging.version import InvalidVersion, Version

from pytest_craft.engine.extent import Extent
from pytest_craft.engine.finding import Finding
from pytest_craft.engine.known import USAGE
from pytest_craft.oracle.verdict import INPUT_CLASSES, ORDINARY, SEVERITIES
from pytest_craft.program import codec, dtypes
from pytest_craft.program.usage import FEATURES
from pytest_craft.report.text import arguments, is_call, numbers, subject

_INPUTS = {
    "outside": "input outside its constraints",
    "nan": "NaN",
    "inf": "an infinity",
    "subnormal": "subnormal input",
    "empty": "an empty tensor",
    "huge": "very large values",
    "tiny": "very small values",
    "negzero": "a negative zero",
    "domain": "a pole or a value outside the domain",
    ORDINARY: "ordinary input",
}
_SYMPTOMS = {
    "nan": "gives NaN",
    "inf": "gives an infinity",
    "finite": "gives a finite number where the result is not finite",
    "inexact": "is inexact",
    "flush": "reads subnormals as zero",
    "accepted": "returns a result instead of raising",
    "shape": "has the wrong shape",
    "dtype": "has the wrong dtype",
    "missing": "is missing",
    "unwritten": "gives memory that was never written",
    "bounds": "writes outside a tensor",
    "fake": "disagrees with its fake kernel",
    "tie": "does not choose the first of equal values",
    "position": "depends on the element's position",
}


def _class_of(finding: Finding) -> str:
    return next((e for e in INPUT_CLASSES if e in finding.inputs), ORDINARY)


def entry_key(finding: Finding) -> tuple[str, ...]:
    """Findings with the same key become one entry. On ordinary input each symptom and kind of dtype stays apart."""
    kind = "half" if finding.dtype in dtypes.HALVES else dtypes.kind(finding.dtype)
    scope = (kind, finding.symptom) if _class_of(finding) == ORDINARY else (str(kind == "complex"),)
    if not is_call(finding.case):
        return (finding.id,)
    flush = str(finding.symptom == "flush")
    return (
        finding.id.rpartition("-")[0],
        finding.verdict,
        finding.check,
        _class_of(finding),
        _message(finding),
        flush,
        *_through(finding),
        *scope,
    )


def _through(finding: Finding) -> list[str]:
    """The way of calling that explains the fault best, if it is not a plain call."""
    features = codec.decode_case(finding.case).features if is_call(finding.case) else frozenset()
    return [word for word in FEATURES if word in features][:1]


def example_of(case: Mapping[str, Any]) -> dict[str, Any]:
    example = arguments(case)
    if "usage" in case:
        example[USAGE] = case["usage"]
    return example


def _message(finding: Finding) -> str:
    """The longest part of an exception's beginning that holds no number, shape or dtype."""
    parts = re.split(
        r"\S*[\d\[\](){}'\"`]\S*",
        re.sub(r"-{4,}", "0", finding.detail.partition(": ")[2].partition("C++ Call Stack")[0])[:200],
    )
    return max((part.strip() for part in parts), key=len)[:60].strip() if finding.verdict == "error" else ""


def _reason(finding: Finding) -> str:
    what = {"crash": f"kills the process ({finding.symptom})", "timeout": "hangs", "error": f"raises {finding.symptom}"}
    does = what.get(finding.verdict) or _SYMPTOMS.get(finding.symptom, "is wrong")
    named = subject(finding).replace("the ", "The ", 1) + finding.apis[finding.side]
    history = " after an earlier call with other arguments" if "after" in finding.case else ""
    if not is_call(finding.case):
        history = f" in the program {', '.join(node['operator'] for node in finding.case['nodes'])}"
    if finding.check == "alias":
        does = "returns memory that is not its own"
    elif finding.check == "mutation":
        does = _SYMPTOMS.get(finding.symptom, f"changes its {finding.symptom}")
    conditions = "".join(f", {each}" for each in finding.conditions)
    return f"{named} {does} for {_INPUTS[_class_of(finding)]}{history}{conditions}."


def _series(version: str) -> str:
    """The minor series. A version that cannot be compared leaves the entry to its example alone."""
    try:
        release = Version(version).release
    except InvalidVersion:
        return ""
    return f"=={release[0]}.{(*release, 0)[1]}.*"


def _bounds(findings: Sequence[Finding], when: str | None) -> dict[str, Any]:
    """The keys that hold an entry to what was seen. A condition that the user gives may reach other inputs."""
    if not all(each.extent and is_call(each.case) for each in findings):
        return {}
    extent = functools.reduce(Extent.merged, (Extent(**each.extent) for each in findings))
    within = extent.within()
    return {
        "inputs": [name for name in INPUT_CLASSES if name in extent.classes],
        "when": when or extent.when(),
        "argument": extent.arguments,
        "within": within,
        "satisfies": "" if when and within else extent.satisfies(),
    }


def entry_for(findings: Sequence[Finding], reason: str | None = None, when: str | None = None) -> dict[str, Any]:
    first = min(
        findings, key=lambda e: (SEVERITIES.index(e.severity), dtypes.NAMES.index(e.dtype or "bool"), len(str(e.case)))
    )
    seen = {dtype for each in findings for dtype in each.seen_in}
    flaky = re.search(r"(?:show|gives) this (\w+)", first.detail) if first.verdict == "flaky" else None
    right = "an exception" if first.case["outside"] else "a result"
    entry = {
        "operator": first.id.rpartition("-")[0].removesuffix(f"-{first.side}"),
        "target": first.side if first.backend else first.kind,
        "versions": "" if first.custom else _series(first.version),
        "reason": reason or _reason(first),
        "severity": first.severity,
        "verdict": flaky[1] if flaky else first.verdict,
        "check": first.check,
        "through": _through(first),
        "symptoms": sorted({symptom for each in findings for symptom in each.symptoms}),
        "message": _message(first),
        "dtypes": [name for name in dtypes.NAMES if name in seen],
        "inputs": [] if _class_of(first) == ORDINARY else [_class_of(first)],
        "when": when,
        **_bounds(findings, when),
        "unstable": any(each.verdict == "flaky" for each in findings),
        "outside": first.case["outside"],
        "after": arguments(first.case["after"]) if "after" in first.case else None,
        **({"example": example_of(first.case)} if is_call(first.case) else {"program": first.case}),
        "expected": right,
        "observed": first.detail[:120],
    }
    if first.values:
        place = "" if first.whole else f" at {numbers(first.at)}"
        other = next(values for name, values in first.values.items() if name != first.side)
        entry |= {"expected": numbers(other) + place, "observed": numbers(first.values[first.side]) + place}
    elif match := re.search(r"is (.*) where (.*) is right", first.detail):
        entry |= {"expected": f"{first.check} {match[2]}", "observed": f"{first.check} {match[1]}"}
    defaults = {"verdict": "defect", "check": "value"}
    required = ("example",)
    return {key: value for key, value in entry.items() if (value or key in required) and value != defaults.get(key)}
