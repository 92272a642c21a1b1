"""How much of the defect corpus the default search finds, beside normal random inputs under a fixed tolerance.

    python benchmarks/corpus.py [--corpus ../shared/corpus/defects.json] [ID_GLOB ...]

Known findings, written examples and saved failures are off. The baseline uses the same mappings, layouts, dtypes,
gradients and shrinker, with at least as many cases; only its values and its rule differ.
"""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import numpy as np
from corpus_causes import CONTROLS, DEFECTS, REASONS, Cause, Control

from pytest_craft.catalog.loader import load_catalog
from pytest_craft.engine.calls.causes import CallCauses
from pytest_craft.engine.context import Engine
from pytest_craft.engine.finding import Finding, ItemResult
from pytest_craft.engine.options import Options
from pytest_craft.engine.suspect import Evidence
from pytest_craft.engine.trial import Result, Trial
from pytest_craft.oracle.verdict import LISTED
from pytest_craft.program import codec, dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.pool import Pool, cpu_seconds
from pytest_craft.runner.target import Pair, parse_pairs
from pytest_craft.sources.operators import check_operator
from pytest_craft.sources.plan import Plan
from pytest_craft.strategies.validity import layout_of
from pytest_craft.strategies.values import fill, make_case, seeded

OPERATORS = load_catalog().operators
PHASES = ["edges", "random"]


class NormalPlan(Plan):
    """The random phase's layouts, filled with standard normal values and small integers."""

    def _normal(self, cases: Sequence[Case]) -> list[Case]:
        rng = seeded(self.op.name, len(cases))
        return [
            make_case(self.op, fill(self.op, layout_of(self.op, c.args), "normal", rng), bool(c.wrt)) for c in cases
        ]

    def random(self, dtypes: Sequence[str]) -> Iterator[list[Case]]:
        return map(self._normal, super().random(dtypes))

    def refilled(self, models: Sequence[Case]) -> Iterator[list[Case]]:
        return map(self._normal, super().refilled(models))


def pair_for(name: str, side: str) -> Pair:
    framework, _, variant = side.partition("@")
    source = (
        framework if variant else "pt" if side != "pt" else "tf" if "tf" in OPERATORS[name].bindings else "pt@scalar"
    )
    return parse_pairs([f"{source}:{side}"])[0]


def shows(cause: Cause, finding: Finding, blame: bool = True) -> bool:
    """A fixed rule often cannot say which side is wrong, so the baseline is not asked to."""
    if finding.check != cause.check and finding.verdict != "crash":
        return False
    on_the_side = finding.blamed == [cause.side] or not (blame or finding.blamed)
    if not on_the_side or (cause.dtypes and finding.dtype not in cause.dtypes):
        return False
    args = codec.decode_case(finding.case).args
    with np.errstate(all="ignore"):
        return bool(
            np.any(cause.shows(finding, **{n: v.data if isinstance(v, Tensor) else v for n, v in args.items()}))
        )


class Clock:
    """The CPU time of all processes at each case with which an item's search first meets a kind of fault."""

    def __init__(self) -> None:
        self.times: dict[tuple[str, str, int], float] = {}
        self.start = 0.0
        add = CallCauses.add

        def timed(causes: CallCauses, evidence: Evidence[Result], number: int) -> None:
            before = len(causes.suspects)
            add(causes, evidence, number)
            if len(causes.suspects) > before:
                self.times.setdefault((causes.op.name, causes.trial.pair.name, number), cpu_seconds() - self.start)

        CallCauses.add = timed


class Searches:
    def __init__(self, pool: Pool) -> None:
        self.pool, self.clock = pool, Clock()
        self.default, self.baseline = cache(self._default), cache(self._baseline)

    def _run(self, name: str, side: str, planner: type[Plan], **settings: object) -> ItemResult:
        engine, pair = Engine(self.pool, Options.model_validate(settings)), pair_for(name, side)
        engine.facts(pair)  # Importing a framework is not part of the search.
        self.clock.start = cpu_seconds()
        result = check_operator(engine, OPERATORS[name], pair, planner=planner)
        if result.outcome == "error":
            sys.exit(f"{result.id}: {result.message}")
        return result

    def _default(self, name: str, side: str) -> ItemResult:
        return self._run(name, side, Plan, phases=PHASES)

    def _baseline(self, name: str, side: str) -> ItemResult:
        count = self.default(name, side).cases
        return self._run(name, side, NormalPlan, phases="random", examples=count, tolerance="craft")

    def hits(self, cause: Cause) -> tuple[bool, bool]:
        def modes_differ(finding: Finding) -> bool:
            trial = Trial(OPERATORS[cause.operator], pair_for(cause.operator, cause.unlike), self.pool)
            (result,) = trial.run([codec.decode_case(finding.case)])
            return len({each.outputs[0].data.tobytes() for each in result.outcomes.values()}) == 2

        def hit(findings: Sequence[Finding], blame: bool) -> bool:
            return any(shows(cause, each, blame) and (not cause.unlike or modes_differ(each)) for each in findings)

        where = cause.operator, cause.unlike or cause.side
        return hit(self.default(*where).findings, blame=True), hit(self.baseline(*where).findings, blame=False)

    def first_found(self, cause: Cause) -> tuple[int, float]:
        """After how many cases and CPU-seconds of its item the default search met a defect that it finds."""
        result = self.default(cause.operator, cause.unlike or cause.side)
        cases = min(each.found_after for each in result.findings if shows(cause, each))
        return cases, self.clock.times[result.operator, f"{result.source}-{result.target}", cases]

    def alarms(self, control: Control) -> tuple[bool, bool]:
        op, pair = OPERATORS[control.cause.operator], pair_for(control.cause.operator, control.cause.side)
        args = {n: dtypes.make(v, v.dtype.name) if isinstance(v, np.ndarray) else v for n, v in control.call.items()}
        found = list(self.hits(control.cause))
        for number, settings in enumerate(({}, {"tolerance": "craft"})):
            trial = Trial(op, pair, self.pool, Options.model_validate(settings).rule)
            (result,) = trial.run([make_case(op, args, gradients=True)], thorough=True)
            assert result.compared, (op.name, result)
            found[number] |= any(each.verdict not in LISTED for each in result.faults)
        return found[0], found[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, default=Path(__file__).parents[2] / "shared/corpus/defects.json")
    parser.add_argument("ids", nargs="*", default=["*"])
    args = parser.parse_args()
    if not args.corpus.exists():
        sys.exit(f"skipped: the corpus is not at {args.corpus}")
    corpus = [each for each in json.loads(args.corpus.read_text()) if any(fnmatchcase(each["id"], g) for g in args.ids)]
    groups: dict[str, list[tuple[bool, bool]]] = {
        "firm defects found": [],
        "all defects found": [],
        "controls flagged": [],
    }
    print(f"{'':34}{'default':9}{'baseline':10}")
    firsts: list[tuple[int, float]] = []
    with Pool() as pool:
        searches = Searches(pool)
        for entry in corpus:
            name, remark = entry["id"], ""
            if entry["kind"] == "control":
                row = searches.alarms(CONTROLS[name])
                groups["controls flagged"].append(row)
            else:
                row = searches.hits(DEFECTS[name])
                groups["all defects found"].append(row)
                groups["firm defects found"] += [] if entry["arguable"] else [row]
                if row[0]:
                    firsts.append(searches.first_found(DEFECTS[name]))
                    remark = "after {} cases, {:.2f} CPU-s".format(*firsts[-1])
                else:
                    remark = f"MISS ({'arguable' if entry['arguable'] else 'firm'}): {REASONS.get(name, '')}"
            print(f"{name:34}{'yes' if row[0] else '-':9}{'yes' if row[1] else '-':10}{remark}", flush=True)
        spent = cpu_seconds()
    for title, rows in groups.items():
        print(f"{f'{title}, of {len(rows)}':34}{sum(row[0] for row in rows):<9}{sum(row[1] for row in rows)}")
    for title, column in zip(("cases", "CPU-seconds"), zip(*firsts, strict=True), strict=False):
        print(f"{title} to the first find: median {np.median(column):.3g}, most {max(column):.3g}")
    print(f"{spent:.0f} CPU-seconds")


if __name__ == "__main__":
    main()
