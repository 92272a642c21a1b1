"""Known findings as a Markdown page, with those first that matter most."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from pytest_craft.engine.finding import finding_id
from pytest_craft.engine.known import USAGE, Known
from pytest_craft.frameworks import frameworks
from pytest_craft.oracle.verdict import SEVERITIES
from pytest_craft.program.usage import Usage
from pytest_craft.report.markup import link, prose, row, span
from pytest_craft.report.ranking import is_firm, ranked_entries
from pytest_craft.report.text import given, inline
from pytest_craft.runner.target import Target

#: How many the page shows unless it is asked for all.
SHOWN = 100
_MAX_CELL = 170
_INTRODUCTION = """\
# Known defects

`pytest-craft list --defects` prints this page, and with `--all` every known finding. They are
[ranked](reports.md#ranking) by what a user would suffer. `pytest-craft bug ID` drafts a
[report to file](reports.md#a-report-to-file) for one.

The reasons, and the judgement that each is a fault of the framework, are model-labelled. A
[rule](known-findings.md#firm-findings-and-corner-cases) tells *firm* ones from *corner cases*. The values were measured
on x86-64, some with AVX-512 and some with AVX2; faults that depend on a tensor's length or on oneDNN may move on
another CPU. An entry that is marked *unbounded* states no behaviour, and covers any wrong value where its conditions
hold.
"""


def entry_id(entry: Known) -> str:
    """The id that a report gives the finding of the entry's own example."""
    identity: object = entry.program
    if entry.program is None:
        identity = entry.operator, (entry.operator, entry.example, (entry.target, entry.verdict, entry.check))
    return finding_id(entry.operator, Target(entry.target, _framework(entry)), identity)


def _framework(entry: Known) -> str:
    return entry.target.partition("@")[0]


def example_text(entry: Known) -> str:
    if entry.program:
        return "; ".join(given(entry.program))
    arguments = dict(entry.example)
    usage = Usage.decode(arguments.pop(USAGE, {}))
    parts = [inline(arguments), *usage.conditions()]
    if usage.derivative:
        parts.append(usage.derivative)
    if entry.after:
        parts.append(f"after a call with {inline(entry.after)}")
    return "; ".join(parts)


def _code(value: object) -> str:
    if value is None:
        return ""
    return span(value, _MAX_CELL)


def _counts(entries: Sequence[Known]) -> list[str]:
    """A row for each framework, or for each of a user's targets."""
    counts: dict[str, Counter[str]] = {name: Counter() for name in frameworks()}
    versions: dict[str, set[str]] = {}
    for entry in entries:
        own = counts.setdefault(_framework(entry), Counter())
        own.update([entry.severity, "all"])
        own.update(firm=is_firm(entry), linked=bool(entry.url))
        versions.setdefault(_framework(entry), set()).add(span(entry.versions))
    used = {entry.severity for entry in entries}
    columns = ["all", *filter(used.__contains__, SEVERITIES), "firm", "linked"]
    lines = [row(["Framework", "Versions", *columns[:-1], "reported upstream"]), row(["---"] * (len(columns) + 2))]
    for name, own in counts.items():
        if not own:
            continue
        package = prose(name)
        if name in frameworks():
            package = f"{frameworks()[name].module} (`{name}`)"
        lines.append(row([package, " ".join(sorted(versions[name])), *map(own.__getitem__, columns)]))
    return lines


def _entry_row(rank: int, entry: Known) -> str:
    fault = [prose(entry.reason), link("Report", entry.url)]
    if entry.is_unbounded:
        fault.append("*Unbounded.*")
    standing = "corner case"
    if is_firm(entry):
        standing = "firm"
    cells = [span(entry_id(entry)), f"{entry.severity}, {standing}", " ".join(filter(None, fault))]
    return row([rank, *cells, *map(_code, (example_text(entry), entry.expected, entry.observed))])


def defects_page(entries: Sequence[Known], everything: bool = False) -> str:
    shown = ranked_entries(entries)
    if not everything:
        shown = shown[:SHOWN]
    heading = f"All {len(shown):,}"
    if len(shown) < len(entries):
        heading = f"The {len(shown)} of {len(entries):,} that matter most"
    lines = [_INTRODUCTION, *_counts(entries), "", f"## {heading}", ""]
    lines += [row(["Rank", "Id", "Kind", "Fault", "Smallest input", "Right", "Got"]), row(["---"] * 7)]
    for rank, entry in enumerate(shown, 1):
        lines.append(_entry_row(rank, entry))
    return "\n".join(lines) + "\n"
