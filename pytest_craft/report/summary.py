"""The few lines that close a run."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from pytest_craft.engine import judged
from pytest_craft.engine.finding import Finding, ItemResult, Note
from pytest_craft.oracle.verdict import SEVERITIES
from pytest_craft.report.backends import causes, coverage_lines
from pytest_craft.report.model import distinct_findings, some
from pytest_craft.report.text import counted, headline

_MAX_LISTED = 10
CHECK_NOUNS = {"second_order": "second derivative", "mutation": "side effect", "alias": "aliased result"}
_MODELS = ("craft::model::", "craft::subgraphs::", "craft::fuzz::")


def _by_severity(findings: Sequence[Finding]) -> str:
    counts = Counter(each.severity for each in findings)
    parts = []
    for name in SEVERITIES:
        if counts[name]:
            parts.append(f"{counts[name]} {name}")
    if not parts:
        return "0"
    return f"{len(findings)} ({', '.join(parts)})"


def _some(lines: Sequence[str], verbose: bool) -> Iterator[str]:
    for number, line in enumerate(lines):
        if number == _MAX_LISTED and not verbose:
            yield f"  and {len(lines) - number} more (-v lists all)"
            return
        yield f"  {line}"


def _counted_lines(heading: str, lines: Sequence[str], verbose: bool) -> Iterator[str]:
    if lines:
        yield f"{heading}: {len(lines)}"
        yield from _some(lines, verbose)


def totals(results: Sequence[ItemResult]) -> str:
    cases = valid = compared = 0
    for result in results:
        cases += result.cases
        valid += result.valid
        compared += result.compared
    size = f"{counted(len(results), 'item')}, {counted(cases, 'case')}"
    return f"{size}: {valid / max(cases, 1):.1%} valid, {compared:,} compared"


def stale_lines(results: Sequence[ItemResult]) -> list[str]:
    lines = set()
    for result in results:
        lines.update(result.stale)
    return sorted(lines)


def _unbounded_lines(results: Sequence[ItemResult]) -> list[str]:
    lines = set()
    for result in results:
        for entry in result.unbounded:
            lines.add(f"{entry['place']}: {entry['operator']}")
    return sorted(lines)


def summary_lines(results: Sequence[ItemResult], verbose: bool = False) -> Iterator[str]:
    yield totals(results)
    yield from _findings(distinct_findings(results), verbose)
    heading = "known findings that no longer reproduce, and now hide nothing"
    yield from _counted_lines(heading, stale_lines(results), verbose)
    heading = "known findings that cover any wrong value, until `pytest-craft tighten` bounds them"
    yield from _counted_lines(heading, _unbounded_lines(results), verbose)
    yield from coverage_lines(results)
    yield from _judged(results, verbose)
    yield from _compiled(results)
    yield from _listed(results, verbose)
    if verbose:
        yield from _seconds(results)
    if any("sort_rule" in each.details for each in results):
        from pytest_craft.sources.subgraphs import threshold

        yield from threshold.summary_lines(results)


def _findings(findings: Sequence[Finding], verbose: bool) -> Iterator[str]:
    new, known, lines = [], [], []
    for finding in findings:
        if finding.known:
            known.append(finding)
        else:
            new.append(finding)
            lines.append(f"{headline(finding)}  [{finding.id}]")
    yield f"new findings: {_by_severity(new)}"
    yield from _some(lines, verbose)
    yield from _counted_lines("kernels in which they go wrong", _causes(new), verbose)
    if known:
        yield f"known defects that still reproduce: {_by_severity(known)}"


def _causes(findings: Sequence[Finding]) -> list[str]:
    lines = []
    for side, kernel, own in causes(findings):
        operators = sorted({each.operator for each in own})
        lines.append(f"{kernel} of {side}: {counted(len(own), 'finding')}, in {some(operators)}")
    return lines


def _seconds(results: Sequence[ItemResult]) -> Iterator[str]:
    total: dict[str, float] = defaultdict(float)
    for result in results:
        for phase, seconds in result.seconds.items():
            total[phase] += seconds
    if total:
        longest_first = sorted(total, key=total.__getitem__, reverse=True)
        yield "seconds: " + ", ".join(f"{phase} {total[phase]:.1f}" for phase in longest_first)


def _judged(results: Sequence[ItemResult], verbose: bool) -> Iterator[str]:
    shares, unjudged = [], []
    for check, (count, reasons) in judged.totals(each.judged for each in results).items():
        noun = CHECK_NOUNS.get(check, check)
        shares.append(f"{noun}s in {count:,} of {count + reasons.total():,} cases")
        for reason, cases in reasons.most_common():
            unjudged.append(f"  {counted(cases, noun)} not judged: {reason}")
    if shares:
        yield f"judged: {', '.join(shares)}"
    if verbose:
        yield from unjudged


def _compiled(results: Sequence[ItemResult]) -> Iterator[str]:
    total: Counter[str] = Counter()
    for result in results:
        total.update(result.details.get("compiler", {}))
    if total["compiled"]:
        line = f"compiled: {counted(total['compiled'], 'call')} in {counted(total['layouts'], 'layout')}"
        if total["generated"] or total["not_generated"]:
            line += f"; generated code ran in {total['generated']:,} of them"
        yield line
    if total["screened"]:
        screened = f"{counted(total['screened'], 'call')} in {counted(total['screened_layouts'], 'layout')}"
        yield f"screened by the compiler's front end, and not counted as compared: {screened}"


def _distinct_notes(results: Sequence[ItemResult]) -> dict[tuple[str, str, str, str], Note]:
    """By verdict, operator, target and detail."""
    notes = {}
    for result in results:
        for note in result.notes:
            # In a model, a note's text begins with the operator that it is about.
            operator, detail = result.operator, note.detail
            if result.id.startswith(_MODELS):
                operator, detail = re.findall(r"(?s)^(?:([a-z][\w.]*)(?:: |$))?(.*)", detail)[0]
            notes[note.verdict, operator or "a model", note.target, detail] = note
    return notes


def _listed(results: Sequence[ItemResult], verbose: bool) -> Iterator[str]:
    places: dict[str, set[tuple[str, str]]] = defaultdict(set)
    lines = []
    for (verdict, operator, target, detail), note in sorted(_distinct_notes(results).items()):
        places[verdict].add((operator, target))
        if note.dtypes:
            detail = f"({', '.join(note.dtypes)}) {detail}"
        lines.append(f"  {verdict}: {operator} on {target} {detail}".rstrip())
    if not places:
        return
    listed = ", ".join(f"{len(own)} {verdict}" for verdict, own in places.items())
    if verbose:
        yield f"listed, by operator and target: {listed}"
        yield from lines
    else:
        yield f"listed, by operator and target: {listed} (-v shows them)"
