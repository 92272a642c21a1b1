"""`pytest-craft accept`: add a report's new findings to a known-findings file, keeping what it already holds."""

from __future__ import annotations

import argparse
import re
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import yaml
from packaging.version import Version

from pytest_craft.catalog import yamlio
from pytest_craft.engine.finding import Finding
from pytest_craft.engine.known import FORMAT, load_known
from pytest_craft.engine.store import write_atomically
from pytest_craft.errors import UsageError
from pytest_craft.oracle.verdict import INPUT_CLASSES, ORDINARY, SEVERITIES
from pytest_craft.program import dtypes
from pytest_craft.report.folder import read_findings
from pytest_craft.report.text import arguments, numbers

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
    "position": "depends on the element's position",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("report", type=Path, help="a report folder, or its report.json")
    parser.add_argument("file", type=Path, help="the known-findings file to add to")
    parser.add_argument("--only", action="append", metavar="GLOB", help="only findings with such an id. Repeatable")
    parser.add_argument("--skip", action="append", metavar="GLOB", default=[], help="not these. Repeatable")
    parser.add_argument("--reason", help="the reason of every new entry, in place of a description of its symptom")
    parser.add_argument("--when", metavar="EXPR", help="the condition on the inputs of every new entry")


def _class_of(finding: Finding) -> str:
    return next(e for e in INPUT_CLASSES if e in finding.inputs)


def _key(finding: Finding) -> tuple[str, ...]:
    """Findings with the same key become one entry. On ordinary input each symptom and kind of dtype stays apart."""
    kind = "half" if finding.dtype in dtypes.HALVES else dtypes.kind(finding.dtype)
    scope = (kind, finding.symptom) if _class_of(finding) == ORDINARY else (str(kind == "complex"),)
    flush = str(finding.symptom == "flush")
    return (
        finding.id.rpartition("-")[0],
        finding.verdict,
        finding.check,
        _class_of(finding),
        _message(finding),
        flush,
        *scope,
    )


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
    subject = ("The gradient of " if finding.check == "gradient" else "") + finding.apis[finding.side]
    history = " after an earlier call with other arguments" if "after" in finding.case else ""
    return f"{subject} {does} for {_INPUTS[_class_of(finding)]}{history}."


def entry_for(findings: Sequence[Finding], reason: str | None = None, when: str | None = None) -> dict[str, Any]:
    first = min(
        findings, key=lambda e: (SEVERITIES.index(e.severity), dtypes.NAMES.index(e.dtype or "bool"), len(str(e.case)))
    )
    seen = {dtype for each in findings for dtype in each.seen_in}
    flaky = re.search(r"show this (\w+)", first.detail) if first.verdict == "flaky" else None
    release = Version(first.version).release
    right = "an exception" if first.case["outside"] else "a result"
    entry = {
        "operator": first.id.rpartition("-")[0].removesuffix(f"-{first.side}"),
        "target": first.kind,
        "versions": f"=={release[0]}.{(*release, 0)[1]}.*",
        "reason": reason or _reason(first),
        "severity": first.severity,
        "verdict": flaky[1] if flaky else first.verdict,
        "check": first.check,
        "symptoms": sorted({symptom for each in findings for symptom in each.symptoms}),
        "message": _message(first),
        "dtypes": [name for name in dtypes.NAMES if name in seen],
        "inputs": [] if _class_of(first) == ORDINARY else [_class_of(first)],
        "when": when,
        "unstable": any(each.verdict == "flaky" for each in findings),
        "outside": first.case["outside"],
        "after": arguments(first.case["after"]) if "after" in first.case else None,
        "example": arguments(first.case),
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
    return {key: value for key, value in entry.items() if (value or key == "example") and value != defaults.get(key)}


def _dump(entry: dict[str, Any]) -> str:
    """One line a key, and the example on one line too."""
    lines = (
        yaml.safe_dump({key: value}, default_flow_style=True, width=1 << 30, sort_keys=False)
        for key, value in entry.items()
    )
    return "  - " + textwrap.indent("".join(line.strip()[1:-1] + "\n" for line in lines), "    ").lstrip()


def run(args: argparse.Namespace) -> int:
    new = {each.id: each for each in read_findings(args.report) if not each.known}
    groups = defaultdict(list)
    for name, finding in new.items():
        if any(fnmatchcase(name, e) for e in args.only or ["*"]) and not any(fnmatchcase(name, e) for e in args.skip):
            groups[_key(finding)].append(finding)
    if args.only and not groups:
        raise UsageError(f"no new finding of {args.report} has such an id")
    exists = args.file.exists()
    held = {(e.operator, e.target, e.verdict, e.check, str(e.example)) for e in load_known([str(args.file)] * exists)}
    entries = [
        entry
        for entry in (entry_for(groups[key], args.reason, args.when) for key in sorted(groups))
        if (
            entry["operator"],
            entry["target"],
            entry.get("verdict", "defect"),
            entry.get("check", "value"),
            str(entry["example"]),
        )
        not in held
    ]
    if entries:
        before = yamlio.read_text(args.file).rstrip() + "\n" if exists else f"format: {FORMAT}\nfindings:\n"
        before = re.sub(r"(?m)^findings: *\[\]", "findings:", before)
        indent = re.search(r"(?m)^( *)- ", before)
        added = textwrap.indent(textwrap.dedent("".join(map(_dump, entries))), indent[1] if indent else "  ")
        if len(yamlio.parse(before + added, str(args.file)).get("findings") or ()) < len(held) + len(entries):
            raise UsageError(f'{args.file} must end with its "findings", as a block list, to be added to')
        write_atomically(args.file, before + added)
    print(f"added {len(entries)} entries for {sum(map(len, groups.values()))} findings to {args.file}")
    return 0
