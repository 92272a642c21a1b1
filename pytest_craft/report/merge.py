"""The reports of several shards or runs as one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from pytest_craft.report.model import Report, some

#: A campaign's run can be merged with a run of operators, although it sets these.
_CAMPAIGN = ("budget", "policy", "rounds", "nodes")


def _traits(report: Report) -> dict[str, Any]:
    """What must not differ between the parts of one run."""
    traits: dict[str, Any] = {"the seed": report.seed}
    for name, value in report.settings.items():
        if report.shard or name not in _CAMPAIGN:
            traits[f"--craft-{name}"] = "not set" if value in (None, "") else value
    traits |= {f"the version of {name}": version for name, version in report.versions.items()}
    traits["the number of shards"] = report.shard[1] if report.shard else "none"
    return traits | ({"the selection of items": report.selection} if report.shard else {})


def conflicts(parts: Mapping[str, Report]) -> Iterator[str]:
    """Why these reports, given by name, are not disjoint parts of one run."""
    first: dict[str, tuple[str, Any]] = {}
    shards: dict[tuple[int, int], str] = {}
    for name, report in parts.items():
        for trait, value in _traits(report).items():
            other, theirs = first.setdefault(trait, (name, value))
            if theirs != value:
                yield f"{trait} is {theirs} in {other} and {value} in {name}"
        if report.shard and shards.setdefault(report.shard, name) != name:
            yield f"{shards[report.shard]} and {name} are both shard {report.shard[0]}/{report.shard[1]}"
    counts = Counter(item for report in parts.values() for item in report.results)
    if repeated := sorted(item for item, count in counts.items() if count > 1):
        yield f"items are in more than one report: {some(repeated)}"


def _absent(parts: Mapping[str, Report]) -> Iterator[str]:
    present = {report.shard for report in parts.values() if report.shard}
    for count in sorted({count for _, count in present}):
        if absent := [f"{index}/{count}" for index in range(1, count + 1) if (index, count) not in present]:
            yield f"shards are missing: {some(absent)}"
    for name, report in parts.items():
        yield from report.problems
        if not report.finished:
            yield f"the run of {name} did not finish"


def merge(parts: Mapping[str, Report]) -> Report:
    """Whatever is wrong with the parts goes into `problems`. Of an item that ran twice, no finding is dropped."""
    reports = list(parts.values())
    merged = Report(
        seed=reports[0].seed,
        cpu_seconds=sum(each.cpu_seconds for each in reports),
        settings=reports[0].settings | {name: value for e in reports for name, value in e.settings.items() if value},
        targets={name: facts for each in reports for name, facts in each.targets.items()},
        version=reports[0].version,
        selection=reports[0].selection if len({each.selection for each in reports}) == 1 else "",
        planned=sorted({item for each in reports for item in each.planned}),
        problems=[*conflicts(parts), *_absent(parts)],
    )
    for result in (result for each in reports for result in each.results.values()):
        if earlier := merged.results.get(result.id):
            findings = {each.id: each for each in (*earlier.findings, *result.findings)}
            worse = earlier if earlier.outcome in ("failed", "error") else result
            result = replace(worse, findings=list(findings.values()))
        merged.add(result)
    return merged
