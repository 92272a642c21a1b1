"""An operator's cases where each shape costs a compilation: a few layouts, and more for a compiler's front end."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from pytest_craft.engine.calls.examiner import CallExaminer
from pytest_craft.engine.finding import signature
from pytest_craft.engine.matcher import examples_to_compile
from pytest_craft.engine.search import Batch, Search
from pytest_craft.engine.trial import Memo, Result, Trial
from pytest_craft.oracle.verdict import LISTED
from pytest_craft.program.case import Case
from pytest_craft.runner.outcome import make_jobs
from pytest_craft.runner.target import Target
from pytest_craft.sources.compiler_layouts import COMPLEX_GRADIENT, FAR_SCALAR, Candidates, CaseGroup, function_of
from pytest_craft.sources.plan import Plan

#: The key of an item's counts in its `details`.
COUNTS = "compiler"
#: The share of a compiler's shapes that an item gets, by effort.
_SHARE_OF_SHAPES = {"quick": 0.25, "default": 1, "deep": 8}
#: The most layouts for the front end, for each that the whole compiler gets.
_SCREENED = 3
#: A further form has its operator's kernels, and a whole layer takes seconds. They get one layout in this many.
_FEWER = 4.5
#: An elementwise call compiles quickly, and has other code for each dtype.
_MORE = 1.5
#: A compiler may refuse an option and not the operator, so it is not given up on before this many layouts.
_LEAST_REFUSED = 3
#: The layouts of one message are compiled together.
_CHUNK = 1000


class CompilerCases:
    """Making it compiles the layouts, with the examples of known findings, in one message."""

    def __init__(self, search: Search, plan: Plan, dtypes: Sequence[str]) -> None:
        self.search, self.plan, self.op, self.pair = search, plan, plan.op, search.pair
        self.pool, self.effort = search.engine.pool, search.options.effort
        sides = dict.fromkeys(self.pair.sides)
        self.sides = [side for side in sides if side.compiles] or [side for side in sides if side.builds_kernels]
        self._has_probed = not any(side.spec.shapes for side in sides)
        self._refusals: Counter[str] = Counter()
        #: The dtypes of which the eager source has taken a case.
        self.taken: set[str] = set()
        self.candidates = Candidates(plan, self.pair, dtypes)
        self._order = self.candidates.in_order(self._is_taken)
        self.count = self._count()
        self.layouts = list(itertools.islice(self._order, self.count))
        self.counts: Counter[str] = Counter()
        #: The functions whose results have been compared.
        self._functions: set[str] = set()
        if "edges" in search.options.phases and not search.options.budget:
            self._compile()

    def _count(self) -> int:
        shapes = min(side.max_shapes for side in self.sides) * _SHARE_OF_SHAPES[self.effort]
        if self.op.form_of or "layer" in self.op.binding(self.sides[-1]).call.names:
            shapes /= _FEWER
        elif self.op.elementwise:
            shapes *= _MORE
        return max(1, round(shapes))

    def _compile(self) -> None:
        for side in self.sides:
            if not side.compiles:
                continue
            cases = [layout.first for layout in self.layouts]
            cases += examples_to_compile(self.search.engine, self.op, side)
            self.pool[side].run([job._replace(compile_only=True) for job in make_jobs(cases, self.op, side)])

    def _is_taken(self, layout: CaseGroup) -> bool:
        """Where probes are too costly, a dtype is given up once its first few layouts were refused."""
        dtype = self.op.dtype_of(layout.first.args)
        if not self._has_probed and dtype not in self.taken and self._refusals[dtype] >= _LEAST_REFUSED:
            return False
        # What a user's kernel refuses is for the judge to say.
        if self.op.preludes or self._runs_eagerly(layout.first):
            self.taken.add(dtype)
            return True
        self._refusals[dtype] += 1
        return False

    def _runs_eagerly(self, case: Case) -> bool:
        """A framework may refuse operands of mixed dtypes, so those must suit both sides."""
        sides = [self.pair.source]
        if case.usage.may_be_refused:
            sides.append(self.pair.target)
        trial = Trial(self.op, self.pair.eager, self.pool)
        for side in sides:
            memo = trial.collect(trial.submit([case], side.eager, self.plan.memo)).memo
            if (side.eager, case.digest) not in memo:
                return False
            outcome, _ = memo[side.eager, case.digest]
            # Without a compiler, no other item would meet the death.
            if outcome.outputs is None and (self.pair.compiles or not outcome.death):
                return False
        return True

    def edges(self, examiner: CallExaminer, step: int) -> Iterator[Batch]:
        yield self._batch(_cases(self.layouts, step))
        if not self._functions and len(self.layouts) < _LEAST_REFUSED:
            further = list(itertools.islice(self._order, _LEAST_REFUSED - len(self.layouts)))
            self.layouts += further
            yield self._batch(_cases(further, step))
        if not examiner.trial.separable or not self._functions:
            return
        for side in self.sides:
            if side.mode.stages:
                with self.search.engine.clock.phase("screen"):
                    suspects = self._screen(examiner, side, _cases(self._to_screen(), step))
                yield from self._for_the_whole_compiler(suspects, side)

    def _batch(self, cases: Sequence[Case], sides: Sequence[Target] = ()) -> Batch:
        return Batch(cases, "edges", self.plan.memo, _CHUNK, sides)

    def _for_the_whole_compiler(self, suspects: Iterable[Case], side: Target) -> Iterator[Batch]:
        """Eager calls refuse a number that their dtype cannot hold. A compiler may too, or else it must be right."""
        accepted, beyond = [], []
        for case in suspects:
            if self._runs_eagerly(case):
                accepted.append(case)
            elif case.usage.scalar:
                beyond.append(case)
        yield self._batch(accepted)
        yield self._batch(beyond, [side])

    def _to_screen(self) -> list[CaseGroup]:
        """The front end has no vector kernels, so a layout must have a trait that is new, and not only a length."""
        traits: set[str] = set()
        for layout in self.layouts:
            traits |= layout.traits
        layouts = []
        for layout in itertools.islice(self._order, _SCREENED * self.count):
            if not layout.traits <= traits:
                layouts.append(layout)
                traits |= layout.traits
        layouts += filter(self._is_taken, self.candidates.of_class(COMPLEX_GRADIENT))
        if self.effort != "quick":
            layouts += self.candidates.of_class(FAR_SCALAR)
        return list(itertools.filterfalse(self.layouts.__contains__, dict.fromkeys(layouts)))

    def _screen(self, examiner: CallExaminer, side: Target, wanted: Iterable[Case]) -> list[Case]:
        """A case for each new fault of the front end. Only the whole compiler's result is held against it."""
        cases = examiner.new(wanted)
        jobs = [job._replace(stage=side.mode.stages[-1]) for job in make_jobs(cases, self.op, side)]
        memo: Memo = {}
        for case, outcome in zip(cases, self.pool[side].run(jobs), strict=True):
            memo[side, case.digest] = outcome, None
        suspects: dict[object, Case] = {}
        passed = []
        for result in examiner.trial.run(cases, only=side, memo=memo):
            if result.compared:
                passed.append(result.case)
            for fault in result.faults:
                if fault.verdict in LISTED:
                    continue
                rest = examiner.matcher.uncovered(result.case, fault)
                if rest:
                    suspects.setdefault(signature(self.op, result.case, rest), result.case)
        self.counts["screened"] += len(passed)
        self.counts["screened_layouts"] += len(set(map(function_of, passed)))
        return list(dict.fromkeys(suspects.values()))

    def to_refill(self) -> list[Case]:
        """A case of each plain layout that the compiler has not refused."""
        cases = []
        for layout in self.layouts:
            is_refused = "edges" in self.search.options.phases and function_of(layout.first) not in self._functions
            if not (is_refused or layout.first.features):
                cases.append(layout.first)
        return cases

    def learn(self, results: Sequence[Result]) -> None:
        for result, side in itertools.product(results, self.sides):
            outcome = result.outcomes.get(side)
            if outcome is None or not result.compared:
                continue
            self._functions.add(function_of(result.case))
            self.counts["compiled"] += 1
            if outcome.generated is not None:
                self.counts["generated" if outcome.generated else "not_generated"] += 1

    def report(self) -> None:
        self.search.result.details[COUNTS] = {"layouts": len(self._functions), **self.counts}


def _cases(layouts: Iterable[CaseGroup], step: int) -> list[Case]:
    cases = []
    for layout in layouts:
        cases += layout.cases[::step]
    return cases
