"""report.html: one file that works offline. The results are in it as data, from which its scripts build the page."""

from __future__ import annotations

import base64
import hashlib
import itertools
import json
import shlex
from collections import Counter, defaultdict
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from pytest_craft.engine.finding import Finding, ItemResult
from pytest_craft.frameworks import frameworks
from pytest_craft.program import dtypes
from pytest_craft.report import text
from pytest_craft.report.backends import causes, coverage_lines
from pytest_craft.report.model import Report, to_json
from pytest_craft.report.ranking import size_text
from pytest_craft.report.summary import CHECK_NOUNS, summary_lines

_SCRIPTS = ("dom", "address", "terms", "plot", "graph", "findings", "matrix", "models", "backends", "main")
#: A script that holds a model's weights stays in its file.
_MAX_SCRIPT = 200_000


def _values(finding: Finding) -> dict[str, Any] | None:
    """One row an element: its index, whether it is wrong, and its value for the reference and each side."""
    if not finding.values:
        return None
    shape = text.shape_of(finding.values[finding.side])
    places = [list(each) for each in itertools.product(*map(range, shape))] if finding.whole else finding.at
    columns = [text.flat(each) for each in finding.values.values()]
    rows = [
        [str(place), place in finding.at, *map(text.numbers, values)]
        for place, *values in zip(places, *columns, strict=False)
    ]
    extent = "The first wrong elements are marked." if finding.whole else "Only the first wrong elements are shown."
    return {
        "names": list(finding.values),
        "rows": rows,
        "remark": f"{finding.side} {text.wrongness(finding)}. {extent}",
    }


def _command(finding: Finding) -> str:
    """Empty for a fault in the user's own code."""
    if finding.custom or finding.module or not finding.case["nodes"]:
        return ""
    return f"pytest-craft bug {shlex.quote(finding.id)}"


def _finding(finding: Finding, items: list[str]) -> dict[str, Any]:
    plain = ("id", "side", "severity", "verdict", "check", "symptom", "dtype", "known", "reason", "repro", "output")
    return {name: getattr(finding, name) for name in plain} | {
        "api": finding.apis[finding.side],
        "headline": text.headline(finding),
        "text": text.describe(finding),
        "size": size_text(finding),
        "command": _command(finding),
        "remarks": text.remarks(finding),
        "inputs": "\n".join(text.given(finding.case)),
        "values": _values(finding),
        "script": finding.script if len(finding.script) <= _MAX_SCRIPT else "",
        "curve": finding.curve or None,
        "graph": finding.graph or None,
        "items": items,
    }


def _state(result: ItemResult) -> str:
    """The outcome, unless it is a pass that rests on under half of the cases."""
    is_partial = 2 * result.compared < result.cases
    for check in ("value", "gradient"):
        counts = result.judged.get(check)
        if counts and counts["judged"] < counts["unjudged"]:
            is_partial = True
    if is_partial and result.outcome == "passed":
        return "partial"
    return result.outcome


def _judged(result: ItemResult, texts: dict[str, int]) -> list[Any]:
    """For each check its noun, the cases that were judged, all of its cases, and why the others were not."""
    rows = []
    for check, counts in result.judged.items():
        reasons = []
        for reason, cases in Counter[str](counts["reasons"]).most_common():
            reasons.append([texts.setdefault(reason, len(texts)), cases])
        noun = CHECK_NOUNS.get(check, check)
        rows.append([f"{noun}s", counts["judged"], counts["judged"] + counts["unjudged"], reasons])
    return rows


def _names(report: Report) -> dict[str, str]:
    """For each target, the words by which a search finds it."""
    kinds = {name: name for name in report.targets}
    for result in report.items:
        for finding in result.findings:
            kinds[finding.side] = finding.kind
    names = {}
    for name, kind in kinds.items():
        framework = frameworks().get(kind.partition("@")[0])
        if framework:
            names[name] = " ".join([name, framework.name, framework.module, *framework.other_names])
    return names


def _item(result: ItemResult, texts: dict[str, int]) -> dict[str, Any]:
    """Thousands of items repeat a few messages, so those are given by their place in `texts`."""
    stem, _, pair = result.id.removeprefix("craft::").removesuffix("]").partition("[")
    item = {name: getattr(result, name) for name in ("id", "outcome", "cases", "valid", "compared", "stale")}
    item |= {
        "name": stem,
        "state": _state(result),
        "judged": _judged(result, texts),
        "pair": f"{result.source}:{result.target}" if result.source else pair.replace("-", ":", 1) or "mapping",
        "message": texts.setdefault(result.message, len(texts)),
        "findings": [each.id for each in result.findings],
        "notes": [
            [each.verdict, each.target, each.cases, ", ".join(each.dtypes), texts.setdefault(each.detail, len(texts))]
            for each in result.notes
        ],
    }
    rare = ("graph", "details", "lines", "campaigns", "repairs")
    item |= {name: getattr(result, name) for name in rare if getattr(result, name)}
    return item | ({"files": sorted(result.files)} if result.files else {})


def _data(report: Report) -> dict[str, Any]:
    met = defaultdict(list)
    for result in report.items:
        for finding in result.findings:
            met[finding.id].append(result.id)
    texts: dict[str, int] = {}
    results = [*report.items, *(ItemResult(name, "", "", "", "missing") for name in report.missing)]
    items = [_item(each, texts) for each in sorted(results, key=lambda each: each.id.partition("[")[::2])]
    run = ("status", "gaps", "seed", "cpu_seconds", "shard", "versions", "targets", "settings")
    findings = [_finding(each, met[each.id]) for each in report.findings]
    data = {name: getattr(report, name) for name in run} | {"items": items, "findings": findings, "texts": list(texts)}
    return data | {"backends": _backends(report), "names": _names(report), "terms": json.loads(_source("terms.json"))}


def _backends(report: Report) -> list[dict[str, Any]]:
    found = []
    for (name, operators), line in zip(sorted(report.coverage.items()), coverage_lines(report.items), strict=True):
        items = {each.operator: each.id for each in report.items if name in each.coverage}
        used = {dtype for states in operators.values() for dtype in states}
        kernels = []
        for side, kernel, own in causes(report.findings):
            if side == name:
                kernels.append([kernel, [each.id for each in own]])
        found.append(
            {
                "name": name,
                "totals": line,
                "dtypes": [dtype for dtype in (*dtypes.NAMES, "") if dtype in used],
                "operators": [[operator, items[operator], states] for operator, states in operators.items()],
                "kernels": kernels,
            }
        )
    return found


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _digest(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def page(report: Report) -> str:
    """The policy lets only the page's own script and style run, and lets nothing be fetched."""
    script, style = '"use strict";\n' + "\n".join(_source(f"{name}.js") for name in _SCRIPTS), _source("page.css")
    return Template(_source("page.html")).substitute(
        policy=f"default-src 'none'; script-src 'sha256-{_digest(script)}'; style-src 'sha256-{_digest(style)}'",
        status=report.status,
        summary=escape("\n".join([*summary_lines(report.items), *report.gaps])),
        data=escape(to_json(_data(report)), quote=False),
        style=style,
        script=script,
    )
