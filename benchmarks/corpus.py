"""How much of two corpora of live defects the default search finds.

    python benchmarks/corpus.py [--only first|second] [--corpus ../shared/corpus/defects.json] [ID_GLOB ...]

Known findings, written examples and saved failures are off, and only the operators concerned are searched. A finding
is a hit if its shrunk input shows the defect's cause, by a test in corpus_causes.py.

The first corpus is also given to a baseline: normal random inputs under a fixed tolerance. That uses the same mappings,
layouts, dtypes, gradients and shrinker, with at least as many cases; only its values and its rule differ.

The second, defects-2.json beside the first, has defects that need no special value. Its firm defects of eager PyTorch,
TensorFlow and Paddle are scored, and one that no operator of the catalogue can show is a miss.
"""

from __future__ import annotations

import argparse
import inspect
import json
import sys
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from corpus_causes import CONTROLS, DEFECTS, REASONS, SECOND_DEFECTS, Cause, Control

from pytest_craft.catalog.defaults import completed_case
from pytest_craft.catalog.loader import load_catalog
from pytest_craft.engine.calls.causes import CallCauses
from pytest_craft.engine.context import Engine
from pytest_craft.engine.finding import Finding, ItemResult
from pytest_craft.engine.options import PHASES, Options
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
GENERATED = [phase for phase in PHASES if phase != "examples"]
#: The words of an entry's API that name a compiler.
COMPILERS = ("torch.compile", "tf.function", "XLA", "to_static")

Entry = dict[str, Any]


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
    if cause.derivatives and finding.case.get("usage", {}).get("derivative") not in cause.derivatives:
        return False
    wanted = inspect.signature(cause.shows).parameters  # An operator may gain options that its test does not know.
    args = {}
    for name, value in codec.decode_case(finding.case).args.items():
        if name in wanted:
            args[name] = value.data if isinstance(value, Tensor) else value
    with np.errstate(all="ignore"):
        return bool(np.any(cause.shows(finding, **args)))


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
        return self._run(name, side, Plan, phases=GENERATED)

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
            case = completed_case(make_case(op, args, gradients=True), OPERATORS)
            (result,) = trial.run([case], thorough=True)
            assert result.compared, (op.name, result)
            found[number] |= any(each.verdict not in LISTED for each in result.faults)
        return found[0], found[1]


def score_first(searches: Searches, corpus: Sequence[Entry]) -> None:
    groups: dict[str, list[tuple[bool, bool]]] = {
        "firm defects found": [],
        "all defects found": [],
        "controls flagged": [],
    }
    print(f"{'':34}{'default':9}{'baseline':10}")
    firsts: list[tuple[int, float]] = []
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
    for title, rows in groups.items():
        print(f"{f'{title}, of {len(rows)}':34}{sum(row[0] for row in rows):<9}{sum(row[1] for row in rows)}")
    for title, column in zip(("cases", "CPU-seconds"), zip(*firsts, strict=True), strict=False):
        print(f"{title} to the first find: median {np.median(column):.3g}, most {max(column):.3g}")


def is_scored(entry: Entry) -> bool:
    """Whether an entry of the second corpus is a firm defect of eager PyTorch, TensorFlow or Paddle."""
    eager = not any(word in entry["api"] for word in COMPILERS)
    return eager and entry["firmness"] == "firm" and entry["framework"] in ("torch", "tensorflow", "paddle")


def search_second(searches: Searches, name: str) -> tuple[bool, str]:
    """Whether the default search finds a defect of the second corpus, and a remark."""
    cause = SECOND_DEFECTS[name]
    if cause is None:
        return False, f"MISS: {REASONS[name]}"
    if cause.operator not in OPERATORS:
        return False, f"MISS: the catalogue has no operator {cause.operator}"
    # PyTorch is always the source, because TensorFlow's bindings leave out options.
    result = searches.default(cause.operator, "tf" if cause.side == "pt" else cause.side)
    hits = [each for each in result.findings if shows(cause, each)]
    if hits:
        return True, f"{result.id}, after {min(each.found_after for each in hits)} cases"
    checks = ", ".join(sorted({each.check for each in result.findings if each.side == cause.side})) or "none"
    return False, "MISS: " + REASONS.get(name, f"no finding of {result.id} shows it (checks that failed: {checks})")


def score_second(searches: Searches, corpus: Sequence[Entry]) -> None:
    found = 0
    for entry in corpus:
        hit, remark = search_second(searches, entry["id"])
        found += hit
        print(f"{entry['id']:34}{'yes' if hit else '-':9}{remark}", flush=True)
    print(f"{f'second corpus, of {len(corpus)}':34}{found}")


def read(path: Path, globs: Sequence[str]) -> list[Entry]:
    if not path.exists():
        print(f"skipped: the corpus is not at {path}")
        return []
    return [each for each in json.loads(path.read_text()) if any(fnmatchcase(each["id"], glob) for glob in globs)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, default=Path(__file__).parents[2] / "shared/corpus/defects.json")
    parser.add_argument("--only", choices=["first", "second"])
    parser.add_argument("ids", nargs="*", default=["*"])
    args = parser.parse_args()
    first, second = [], []
    if args.only != "second":
        first = read(args.corpus, args.ids)
    if args.only != "first":
        second = list(filter(is_scored, read(args.corpus.with_name("defects-2.json"), args.ids)))
    if not first and not second:
        sys.exit("there is no defect to score")
    with Pool() as pool:
        searches = Searches(pool)
        if first:
            score_first(searches, first)
        if second:
            score_second(searches, second)
        print(f"{cpu_seconds():.0f} CPU-seconds")


if __name__ == "__main__":
    main()
