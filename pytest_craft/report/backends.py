"""What a run says of each backend: its coverage, and the kernels that its findings come down to."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from pytest_craft.engine.backends.coverage import RIGHT, STATES, UNSUPPORTED, UNTESTED, WRONG
from pytest_craft.engine.finding import Finding, ItemResult
from pytest_craft.report.text import counted

#: By target, operator and dtype.
Coverage = dict[str, dict[str, dict[str, str]]]
SHOWN_STATES = RIGHT, WRONG, UNSUPPORTED, UNTESTED


def coverage_of(results: Iterable[ItemResult]) -> Coverage:
    """Where several pairs try one backend, what any of them found counts."""
    coverage: Coverage = {}
    for result in results:
        for target, states in result.coverage.items():
            own = coverage.setdefault(target, {}).setdefault(result.operator, {})
            for dtype, state in states.items():
                own[dtype] = min(state, own.get(dtype, state), key=STATES.index)
    return coverage


def coverage_lines(results: Sequence[ItemResult]) -> Iterator[str]:
    new: set[tuple[str, str, str]] = set()
    for result in results:
        for finding in result.findings:
            if finding.known:
                continue
            for dtype in finding.seen_in:
                new.add((finding.side, result.operator, dtype))
    for target, operators in sorted(coverage_of(results).items()):
        counts: Counter[str] = Counter()
        for operator, states in operators.items():
            for dtype, state in states.items():
                counts[state] += 1
                counts["known"] += state == WRONG and (target, operator, dtype) not in new
        parts = {state: f"{counts[state]:,} {state}" for state in SHOWN_STATES}
        if counts["known"]:
            parts[WRONG] += f" ({counts['known']:,} as known)"
        if not counts[UNTESTED]:
            del parts[UNTESTED]
        yield f"coverage of {target}, by dtype of {counted(len(operators), 'operator')}: {', '.join(parts.values())}"


def causes(findings: Iterable[Finding]) -> list[tuple[str, str, list[Finding]]]:
    """Each backend's kernels with the new findings that go wrong in them, those with the most first."""
    grouped = defaultdict(list)
    for finding in findings:
        for kernel in finding.kernels:
            grouped[finding.side, kernel].append(finding)
    rows = []
    for (side, kernel), own in sorted(grouped.items()):
        rows.append((side, kernel, own))
    return sorted(rows, key=lambda row: -len(row[2]))


def idle(results: Sequence[ItemResult]) -> list[str]:
    """The backends that gave results, and had a part in none."""
    through: Counter[str] = Counter()
    blamed = set()
    for result in results:
        through.update(result.through)
        for finding in result.findings:
            if not finding.known:
                blamed.add(finding.side)
    return sorted(name for name, count in through.items() if not count and name not in blamed)
