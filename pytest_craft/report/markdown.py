"""Summaries for a CI job's page. Whatever comes from a mapping, a framework or a model stands in a code span."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from pytest_craft.engine.backends.coverage import UNSUPPORTED, WRONG
from pytest_craft.engine.finding import Finding
from pytest_craft.report import backends
from pytest_craft.report.compare import STATES, Change
from pytest_craft.report.model import OUTCOMES, Report, some
from pytest_craft.report.summary import totals
from pytest_craft.report.text import describe, headline

#: GitHub drops a job's summary that is over 1 MiB, and nobody reads that much.
_MAX_ROWS = 50
_MAX_DESCRIBED = 10
_MAX_SPAN = 200
_MAX_BLOCK = 3000


def span(value: object, limit: int = _MAX_SPAN) -> str:
    """A code span that is safe in a table. In one, nothing is a link, a mention, an image or a tag."""
    text = " ".join("".join(letter if letter.isprintable() else " " for letter in str(value)).split())
    shown = re.sub(r"\\*\|", r"\\|", text[:limit].replace("`", "'"))
    return f"`{shown}{' ...' * (len(text) > limit)}`" if text else ""


def _block(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{text[:_MAX_BLOCK]}\n{fence}"


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows[:_MAX_ROWS])]
    return "\n".join(lines) + (f"\n\nAnd {len(rows) - _MAX_ROWS:,} more." if len(rows) > _MAX_ROWS else "")


def _pairs(report: Report) -> str:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for each in report.items:
        counts[f"{each.source}:{each.target}" if each.source else "none"].update(
            {each.outcome: 1, "compared": each.compared}
        )
    rows = [[span(pair), *(f"{counts[pair][name]:,}" for name in (*OUTCOMES, "compared"))] for pair in sorted(counts)]
    return _table(["Pair", "Failed", "Errors", "Known", "Skipped", "Passed", "Cases compared"], rows)


def _backends(report: Report) -> list[str]:
    """The coverage of each, with the operators that are not right throughout, and the kernels at fault."""
    parts = []
    lines = backends.coverage_lines(report.items)
    for (target, operators), line in zip(sorted(report.coverage.items()), lines, strict=True):
        parts += [f"### Coverage of {span(target)}", span(line.partition(": ")[2])]
        rows = []
        for operator, states in operators.items():
            by_state = defaultdict(list)
            for dtype, state in states.items():
                by_state[state].append(dtype or "no tensor")
            if by_state.keys() & {WRONG, UNSUPPORTED}:
                rows.append([span(operator), *(span(" ".join(by_state[each])) for each in backends.SHOWN_STATES)])
        rows.sort(key=lambda row: not row[2])
        if rows:
            parts.append(_table(["Operator", *map(str.capitalize, backends.SHOWN_STATES)], rows))
    rows = []
    for side, kernel, own in backends.causes(report.findings):
        rows.append([span(side), span(kernel), str(len(own)), span(some(sorted({each.operator for each in own})))])
    if rows:
        parts += ["### Kernels at fault", _table(["Backend", "Kernel", "Findings", "Operators"], rows)]
    return parts


def _row(finding: Finding) -> list[str]:
    return [span(finding.id), span(headline(finding)), span(finding.item)]


def summary(report: Report) -> str:
    findings, items = report.findings, report.items
    new = [each for each in findings if not each.known]
    shard = f", shard {report.shard[0]}/{report.shard[1]}" if report.shard else ""
    parts = [f"## pytest-craft{shard}: {report.status}"]
    parts += [f"> **Incomplete:** {span(gap, _MAX_BLOCK)}" for gap in report.gaps]
    parts.append(f"{totals(items)}. Findings: **{len(new)} new**, {len(findings) - len(new)} known.")
    parts += [_pairs(report)] * bool(items)
    parts += _backends(report)
    if new:
        parts += ["### New findings", _table(["Finding", "What", "Item"], [_row(each) for each in new])]
        parts += [_block(describe(each, [("script", each.repro)])) for each in new[:_MAX_DESCRIBED]]
    if errors := [[span(each.id), span(each.message)] for each in items if each.outcome == "error"]:
        parts += ["### Errors", _table(["Item", "Cause"], errors)]
    if stale := sorted({line for each in items for line in each.stale}):
        parts += ["### Known findings that no longer reproduce", _table(["Entry"], [[span(each)] for each in stale])]
    versions = ", ".join(span(f"{name} {version}") for name, version in report.versions.items())
    return "\n\n".join([*parts, f"Seed {report.seed}; {versions}."]) + "\n"


def comparison(changes: Sequence[Change], troubles: Sequence[str]) -> str:
    counts = Counter(each.state for each in changes)
    parts = [f"## pytest-craft: {', '.join(f'{counts[state]} {state}' for state in STATES)}"]
    parts += [f"> **The later run:** {span(each, _MAX_BLOCK)}" for each in troubles]
    for state in STATES[:-1]:
        if rows := [[*_row(each.finding), span(each.remark)] for each in changes if each.state == state]:
            parts += [f"### {state.capitalize()}", _table(["Finding", "What", "Item", "Remark"], rows)]
    return "\n\n".join(parts) + "\n"
