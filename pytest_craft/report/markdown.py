"""Summaries for a CI job's page. Whatever comes from a mapping, a framework or a model stands in a code span."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from pytest_craft.engine.backends.coverage import UNSUPPORTED, WRONG
from pytest_craft.engine.finding import Finding
from pytest_craft.report import backends
from pytest_craft.report.compare import STATES, Change
from pytest_craft.report.markup import block, row, span
from pytest_craft.report.model import OUTCOMES, Report, some
from pytest_craft.report.summary import stale_lines, totals
from pytest_craft.report.text import describe, headline

#: GitHub drops a job's summary that is over 1 MiB, and nobody reads that much.
_MAX_ROWS = 50
_MAX_DESCRIBED = 10
_MAX_BLOCK = 3000

Rows = Sequence[Sequence[object]]


def _table(header: Sequence[str], rows: Rows) -> Iterator[str]:
    if rows:
        yield "\n".join(map(row, [header, ["---"] * len(header), *rows[:_MAX_ROWS]]))
    if len(rows) > _MAX_ROWS:
        yield f"And {len(rows) - _MAX_ROWS:,} more."


def _section(title: str, header: Sequence[str], rows: Rows) -> Iterator[str]:
    if rows:
        yield f"### {title}"
        yield from _table(header, rows)


def _pairs(report: Report) -> Iterator[str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for item in report.items:
        pair = "none"
        if item.source:
            pair = f"{item.source}:{item.target}"
        counts[pair].update({item.outcome: 1, "compared": item.compared})
    rows = []
    for pair, own in sorted(counts.items()):
        rows.append([span(pair), *(f"{own[name]:,}" for name in (*OUTCOMES, "compared"))])
    return _table(["Pair", "Failed", "Errors", "Known", "Skipped", "Passed", "Cases compared"], rows)


def _coverage_rows(operators: Mapping[str, Mapping[str, str]]) -> Rows:
    """The operators that are wrong in some dtype, and then those that lack one."""
    wrong, lacking = [], []
    for operator, states in operators.items():
        by_state = defaultdict(list)
        for dtype, state in states.items():
            by_state[state].append(dtype or "no tensor")
        cells = [span(operator)]
        for state in backends.SHOWN_STATES:
            cells.append(span(" ".join(by_state[state])))
        if by_state[WRONG]:
            wrong.append(cells)
        elif by_state[UNSUPPORTED]:
            lacking.append(cells)
    return wrong + lacking


def _backends(report: Report, findings: Sequence[Finding]) -> Iterator[str]:
    lines = backends.coverage_lines(report.items)
    for (target, operators), line in zip(sorted(report.coverage.items()), lines, strict=True):
        yield f"### Coverage of {span(target)}"
        yield span(line.partition(": ")[2])
        yield from _table(["Operator", *map(str.capitalize, backends.SHOWN_STATES)], _coverage_rows(operators))
    rows = []
    for side, kernel, own in backends.causes(findings):
        rows.append([span(side), span(kernel), len(own), span(some(sorted({each.operator for each in own})))])
    yield from _section("Kernels at fault", ["Backend", "Kernel", "Findings", "Operators"], rows)


def _row(finding: Finding) -> list[str]:
    return [span(finding.id), span(headline(finding)), span(finding.item)]


def _summary(report: Report) -> Iterator[str]:
    findings, items = report.findings, report.items
    new = [each for each in findings if not each.known]
    title = "pytest-craft"
    if report.shard:
        title += f", shard {report.shard[0]}/{report.shard[1]}"
    yield f"## {title}: {report.status}"
    for gap in report.gaps:
        yield f"> **Incomplete:** {span(gap, _MAX_BLOCK)}"
    yield f"{totals(items)}. Findings: **{len(new)} new**, {len(findings) - len(new)} known."
    yield from _pairs(report)
    yield from _backends(report, findings)
    yield from _section("New findings", ["Finding", "What", "Item"], list(map(_row, new)))
    for finding in new[:_MAX_DESCRIBED]:
        yield block(describe(finding, [("script", finding.repro)])[:_MAX_BLOCK])
    errors = []
    for item in items:
        if item.outcome == "error":
            errors.append([span(item.id), span(item.message)])
    yield from _section("Errors", ["Item", "Cause"], errors)
    stale = [[span(line)] for line in stale_lines(items)]
    yield from _section("Known findings that no longer reproduce", ["Entry"], stale)
    versions = ", ".join(span(f"{name} {version}") for name, version in report.versions.items())
    yield f"Seed {report.seed}; {versions}."


def summary(report: Report) -> str:
    return "\n\n".join(_summary(report)) + "\n"


def comparison(changes: Sequence[Change], troubles: Sequence[str]) -> str:
    rows = defaultdict(list)
    for change in changes:
        rows[change.state].append([*_row(change.finding), span(change.remark)])
    parts = [f"## pytest-craft: {', '.join(f'{len(rows[state])} {state}' for state in STATES)}"]
    for trouble in troubles:
        parts.append(f"> **The later run:** {span(trouble, _MAX_BLOCK)}")
    for state in STATES[:-1]:
        parts += _section(state.capitalize(), ["Finding", "What", "Item", "Remark"], rows[state])
    return "\n\n".join(parts) + "\n"
