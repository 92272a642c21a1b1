"""A run's results as one value, whether they come from the run itself, from report.json or from several shards."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from pytest_craft import __version__
from pytest_craft.engine.finding import Finding, ItemResult
from pytest_craft.engine.options import Options
from pytest_craft.report import backends
from pytest_craft.report.ranking import ranked

OUTCOMES = ("failed", "error", "xfailed", "skipped", "passed")
_MAX_NAMED = 3
#: The options that bear on what an item finds. Paths are left out: they differ between machines.
_SETTINGS = ("phases", "examples", "budget", "atol", "rtol", "tolerance", "mutate", "policy", "rounds", "nodes")


def to_json(value: object) -> str:
    """Strict JSON on one line: a number that is not finite becomes a string."""
    try:
        return json.dumps(value, allow_nan=False)
    except ValueError:
        return json.dumps(json.loads(json.dumps(value), parse_constant=lambda word: str(float(word))))


def settings_of(options: Options) -> dict[str, Any]:
    settings = options.model_dump(mode="json", include={*_SETTINGS})
    return settings | {"phases": sorted(set(options.phases)), "fail-on": options.fail_on}


def distinct_findings(results: Iterable[ItemResult]) -> list[Finding]:
    """Several directions meet the same fault. Those that a user would suffer most from come first."""
    found = {finding.id: finding for result in results for finding in result.findings}
    return ranked(found.values())


def some(names: list[str]) -> str:
    return ", ".join(names[:_MAX_NAMED]) + (f" and {len(names) - _MAX_NAMED:,} more" if len(names) > _MAX_NAMED else "")


@dataclass
class Report:
    #: By item id.
    results: dict[str, ItemResult] = field(default_factory=dict)
    seed: int = 0
    cpu_seconds: float = 0.0
    settings: dict[str, Any] = field(default_factory=dict)
    #: Each target's version, interpreter and device.
    targets: dict[str, dict[str, Any]] = field(default_factory=dict)
    #: The release of pytest-craft that ran.
    version: str = __version__
    shard: tuple[int, int] | None = None
    #: A digest of what was selected before sharding. The shards of one run have the same.
    selection: str = ""
    #: The ids of the items that were to run.
    planned: list[str] = field(default_factory=list)
    #: False while the run goes on, and so after it was killed.
    finished: bool = True
    #: What is wrong with the run as a whole, or with the reports that were merged.
    problems: list[str] = field(default_factory=list)

    def flag(self, problem: str) -> None:
        self.problems += [] if problem in self.problems else [problem]

    def add(self, result: ItemResult) -> None:
        self.results[result.id] = result
        for name, facts in result.versions.items():
            versions = sorted({str(each.get("version")) for each in (self.targets.setdefault(name, facts), facts)})
            if len(versions) > 1:
                self.flag(f"the workers differ: {name} is {' and '.join(versions)}")

    @property
    def items(self) -> list[ItemResult]:
        return [self.results[name] for name in sorted(self.results)]

    @property
    def findings(self) -> list[Finding]:
        return distinct_findings(self.items)

    @property
    def versions(self) -> dict[str, str]:
        return {"pytest-craft": self.version} | {
            name: str(self.targets[name].get("version", "")) for name in sorted(self.targets)
        }

    @property
    def missing(self) -> list[str]:
        return [name for name in self.planned if name not in self.results]

    @property
    def all_skipped(self) -> bool:
        """A shard may hold only such items. The report of all shards may not."""
        outcomes = {each.outcome for each in self.results.values()}
        return outcomes == {"skipped"} and not self.shard

    @property
    def coverage(self) -> backends.Coverage:
        return backends.coverage_of(self.items)

    @property
    def idle_backends(self) -> list[str]:
        """As with `all_skipped`, only the report of all shards can tell."""
        return [] if self.shard else backends.idle(self.items)

    @property
    def gaps(self) -> list[str]:
        """Why the report does not stand for the whole of what was asked."""
        gaps = [*self.problems, *([] if self.finished else ["the run did not finish"])]
        if missing := self.missing:
            gaps.append(f"no result for {len(missing):,} of {len(self.planned):,} items: {some(missing)}")
        for name in self.idle_backends:
            gaps.append(f"the backend {name} took part in no call, so nothing of it has passed")
        if self.all_skipped:
            gaps.append(f"every item was skipped, so nothing has passed: {self.items[0].message}")
        return gaps or ([] if self.results or self.shard else ["no item ran"])

    @property
    def status(self) -> str:
        """failed, incomplete or passed."""
        if any(each.outcome in ("failed", "error") for each in self.results.values()):
            return "failed"
        return "incomplete" if self.gaps else "passed"
