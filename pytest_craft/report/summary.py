"""The few lines that close a run."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from pytest_craft.engine import judged
from pytest_craft.engine.finding import Finding, ItemResult
from pytest_craft.oracle.verdict import SEVERITIES
from pytest_craft.report.backends import causes, coverage_lines
from pytest_craft.report.model import distinct_findings, some
from pytest_craft.report.text import counted, headline

_MAX_LISTED = 10
_CHECK_NOUNS = {"second_order": "second derivative", "mutation": "side effect", "alias": "aliased result"}
_MODELS = ("craft::model::", "craft::subgraphs::", "craft::fuzz::")


def _by_severity(findings: Sequence[Finding]) -> str:
    counts = Counter(each.severity for each in findings)
    return ", ".join(f"{counts[name]} {name}" for name in SEVERITIES if counts[name])


def _some(lines: Sequence[str], verbose: bool) -> Iterator[str]:
    shown = lines if verbose else lines[:_MAX_LISTED]
    yield from (f"  {line}" for line in shown)
    if len(shown) < len(lines):
        yield f"  and {len(lines) - len(shown)} more (-v lists all)"


def totals(results: Sequence[ItemResult]) -> str:
    cases, valid, compared = (sum(getattr(each, name) for each in results) for name in ("cases", "valid", "compared"))
    size = f"{counted(len(results), 'item')}, {counted(cases, 'case')}"
    return f"{size}: {valid / max(cases, 1):.1%} valid, {compared:,} compared"


def summary_lines(results: Sequence[ItemResult], verbose: bool = False) -> Iterator[str]:
    yield totals(results)
    findings = distinct_findings(results)
    new, known = ([each for each in findings if each.known == wanted] for wanted in (False, True))
    yield f"new findings: {len(new)}" + (f" ({_by_severity(new)})" if new else "")
    yield from _some([f"{headline(each)}  [{each.id}]" for each in new], verbose)
    yield from _causes(new, verbose)
    if known:
        yield f"known defects that still reproduce: {len(known)} ({_by_severity(known)})"
    if stale := sorted({line for each in results for line in each.stale}):
        yield f"known findings that no longer reproduce, and now hide nothing: {len(stale)}"
        yield from _some(stale, verbose)
    if unbounded := sorted({f"{e['place']}: {e['operator']}" for each in results for e in each.unbounded}):
        yield f"known findings that cover any wrong value, until `pytest-craft tighten` bounds them: {len(unbounded)}"
        yield from _some(unbounded, verbose)
    yield from coverage_lines(results)
    yield from _judged(results, verbose)
    yield from _compiled(results)
    yield from _listed(results, verbose)
    if verbose:
        yield from _seconds(results)
    if any("sort_rule" in each.details for each in results):
        from pytest_craft.sources.subgraphs import threshold

        yield from threshold.summary_lines(results)


def _causes(findings: Sequence[Finding], verbose: bool) -> Iterator[str]:
    lines = []
    for side, kernel, own in causes(findings):
        operators = sorted({each.operator for each in own})
        lines.append(f"{kernel} of {side}: {counted(len(own), 'finding')}, in {some(operators)}")
    if lines:
        yield f"kernels in which they go wrong: {len(lines)}"
        yield from _some(lines, verbose)


def _seconds(results: Sequence[ItemResult]) -> Iterator[str]:
    total: dict[str, float] = {}
    for result in results:
        for phase, seconds in result.seconds.items():
            total[phase] = total.get(phase, 0) + seconds
    if total:
        longest_first = sorted(total, key=total.__getitem__, reverse=True)
        yield "seconds: " + ", ".join(f"{phase} {total[phase]:.1f}" for phase in longest_first)


def _judged(results: Sequence[ItemResult], verbose: bool) -> Iterator[str]:
    checks = judged.totals(each.judged for each in results)
    shares = [
        f"{_CHECK_NOUNS.get(check, check)}s in {count:,} of {count + reasons.total():,} cases"
        for check, (count, reasons) in checks.items()
    ]
    if shares:
        yield f"judged: {', '.join(shares)}"
    for check, (_, reasons) in checks.items() if verbose else ():
        for reason, count in reasons.most_common():
            yield f"  {counted(count, _CHECK_NOUNS.get(check, check))} not judged: {reason}"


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


def _listed(results: Sequence[ItemResult], verbose: bool) -> Iterator[str]:
    notes = {}
    for result in results:
        for note in result.notes:
            # In a model, a note's text begins with the operator that it is about.
            operator, detail = result.operator, note.detail
            if result.id.startswith(_MODELS):
                operator, detail = re.findall(r"(?s)^(?:([a-z][\w.]*)(?:: |$))?(.*)", detail)[0]
            notes[note.verdict, operator or "a model", note.target, detail] = note
    if counts := Counter(verdict for verdict, *_ in {key[:3] for key in notes}):
        listed = ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items()))
        yield f"listed, by operator and target: {listed}" + ("" if verbose else " (-v shows them)")
    for (verdict, operator, target, detail), note in sorted(notes.items()) if verbose else ():
        dtypes = f" ({', '.join(note.dtypes)})" if note.dtypes else ""
        yield f"  {verdict}: {operator} on {target}{dtypes} {detail}".rstrip()
