"""An operator's item: saved failures, written examples, edge cases and random ones."""

from __future__ import annotations

import contextlib
import gc
import itertools
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import cache, partial

from threadpoolctl import ThreadpoolController

from pytest_craft.catalog.defaults import completed_case
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.calls.examiner import CallExaminer
from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.mistakes import check_conditions
from pytest_craft.engine.options import Options
from pytest_craft.engine.search import CHUNK, Batch, Search, Source
from pytest_craft.engine.task import Task
from pytest_craft.engine.trial import Result, Trial
from pytest_craft.oracle.judge import is_unsupported
from pytest_craft.program.case import Case
from pytest_craft.runner.recording import Recording
from pytest_craft.runner.target import Pair, Target
from pytest_craft.sources import rationed
from pytest_craft.sources.choices import Choices
from pytest_craft.sources.compilers import CompilerCases
from pytest_craft.sources.layouts import to_export
from pytest_craft.sources.plan import Plan, affordable
from pytest_craft.strategies.validity import is_valid

#: A binding that is marked as slow gets one in this many of the generated cases.
_SLOW_STEP = 5
#: Past this share of an item's cases, faults that no fresh runner shows make the search worthless.
_MAX_UNCONFIRMED = 0.1
_YOUNG_OBJECTS = 10_000
_MAX_MESSAGE = 300
#: In how many dtypes a backend's compiler gets every layout, by effort.
_DTYPES_IN_FULL = {"quick": 0, "default": 1, "deep": None}
#: Large calls a message.
_LARGE_CHUNK = 3
#: An exporter compiles the layouts of one message together.
_EXPORT_CHUNK = 1000
#: The share of an exporter's shapes that an item gets, by effort.
_SHARE_OF_SHAPES = {"quick": 0.25, "default": 1, "deep": 8}


def check_operator(
    engine: Engine,
    op: Operator,
    pair: Pair,
    seconds: float | None = None,
    planner: Callable[[Operator, Options], Plan] = Plan,
) -> ItemResult:
    """`seconds` is the item's share of the budget."""

    def attempt() -> ItemResult:
        task = Task(op.family, op.name, partial(OperatorSource, plan=engine.memory[Plan]), patient=op.shipped)
        with tuned_for_calls():
            return task.result(Context(engine, {op.name: op}, seconds), pair)

    if Plan not in engine.memory or engine.memory[Plan].op is not op:
        engine.memory[Plan] = planner(op, engine.options)
    result = attempt()
    if _depends_on_history(result):
        # An earlier item may have left state behind in a runner.
        engine.memory[Plan] = planner(op, engine.options)
        for side in pair.sides:
            engine.pool[side].replace()
        result = attempt()
    fail_if_unconfirmed(result)
    return result


def fail_if_unconfirmed(result: ItemResult) -> None:
    if _depends_on_history(result) and result.outcome == "passed":
        cause = "many results depend on earlier calls in a way that could not be traced, so little was compared"
        result.outcome, result.message = "error", cause


@contextlib.contextmanager
def tuned_for_calls() -> Iterator[None]:
    """On the reference's small matrices further threads only spin, and take the runners' cores."""
    with _collecting_seldom(), _thread_pools().limit(limits=1, user_api="blas"):
        yield


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@contextlib.contextmanager
def _collecting_seldom() -> Iterator[None]:
    """A round of cases outlives the young generations, and so would set off walks of the whole catalogue."""
    young, *older = before = gc.get_threshold()
    gc.set_threshold(young and max(young, _YOUNG_OBJECTS), *older)
    try:
        yield
    finally:
        gc.set_threshold(*before)


def _depends_on_history(result: ItemResult) -> bool:
    unconfirmed = sum(note.cases for note in result.notes if note.verdict == "unconfirmed")
    return unconfirmed > _MAX_UNCONFIRMED * result.cases


class OperatorSource(Source[Result]):
    examiner: CallExaminer

    def __init__(self, search: Search, plan: Plan) -> None:
        self.search, self.plan, self.op, self.pair = search, plan, plan.op, search.pair
        self.engine, self.phases = search.engine, search.options.phases
        self.bindings = [self.op.binding(side) for side in self.pair.sides]
        self.is_recorded = any(side.recording for side in self.pair.sides)
        self.sides = list(dict.fromkeys(self.pair.sides))
        #: Whether a backend's hook compiles, which may take far less than its framework.
        self._converts = any(side.hooks.compile for side in self.sides)
        self._compiler: CompilerCases | None = None
        is_built_in = self.pair.builds_kernels and not (self.pair.exports or self._converts or self.is_recorded)
        if is_built_in and self.phases != ("examples",):
            with self.engine.clock.phase("compile"):
                self._compiler = CompilerCases(search, plan, list(filter(self._may_have_kernels, self.op.dtypes)))
        self.examiner = CallExaminer(search, self.op, plan.answers)
        self.choices = Choices(self.examiner.trial)
        #: Whether a side can be judged without the other.
        self._stands_alone = self.examiner.trial.separable and not self.pair.compiles
        self.step = 1
        if any(binding.slow for binding in self.bindings):
            self.step = _SLOW_STEP
        self._latest: Sequence[Result] = ()

    def batches(self) -> Iterator[Batch]:
        for side in self.pair.sides:
            runner = self.engine.pool[side]
            if isinstance(runner, Recording):
                yield Batch(runner.cases(self.op), "recorded")
                return
        stored = self.engine.store.load(self.search.result.id)
        saved = [completed_case(case, {self.op.name: self.op}) for case in stored]
        saved = self._as_asked(filter(self._still_fits, saved))
        yield Batch([case for case in saved if not case.usage], "saved")
        if self._stands_alone:
            yield Batch([case for case in saved if case.usage], "saved", sides=self.sides)
        if "examples" in self.phases:
            yield Batch(self._as_asked(self.plan.examples()), "examples")
        if self.phases == ("examples",):
            return
        if self._compiler and self._compiler.layouts:
            yield from self._for_a_compiler(self._compiler)
            return
        dtypes = yield from self._probe_dtypes()
        if dtypes and self.pair.exports:
            yield from self._for_an_exporter(dtypes)
        elif dtypes and self.pair.compiles:
            yield from self._for_a_backend(dtypes)
        elif dtypes:
            yield from self._for_kernels(dtypes)

    def learn(self, results: Sequence[Result]) -> None:
        self._latest = results
        if self._compiler:
            self._compiler.learn(results)
        for result in results:
            if not (result.case.outside or result.void or result.is_independent):
                self.choices.add(result)

    def _as_asked(self, cases: Iterable[Case]) -> list[Case]:
        if self.pair.exports:
            return [case.without_gradients() for case in cases]
        return list(cases)

    def _still_fits(self, case: Case) -> bool:
        same_params = case.args.keys() == self.op.params.keys() and case.tensors.keys() <= self.op.tensors.keys()
        return same_params and (bool(case.outside) or is_valid(self.op, case))

    def _probe_dtypes(self) -> Generator[Batch, None, list[str]]:
        """Gives those that both sides take, found by trying. A built-in compiler is not asked, but its kernels."""
        usable = []
        for dtype in self.op.dtypes:
            if self.pair.compiles and not self._converts:
                usable += [dtype] * self._has_kernels(dtype)
                continue
            results: list[Result] = []
            for case in self.plan.probes(dtype):
                yield Batch([case], "probes", self.plan.memo)
                results += self._latest
                if any(each.compared for each in results):
                    break
            if self._is_usable(dtype, results):
                usable.append(dtype)
        return usable

    def _may_have_kernels(self, dtype: str) -> bool:
        """A side whose eager calls build kernels is not probed."""
        if any(side.spec.shapes for side in self.sides):
            return self._is_declared(dtype)
        return self._has_kernels(dtype)

    def _has_kernels(self, dtype: str) -> bool:
        trial = Trial(self.op, self.pair.eager, self.engine.pool)
        return self._is_usable(dtype, trial.run(self.plan.probes(dtype), memo=self.plan.memo))

    def _is_usable(self, dtype: str, probed: Sequence[Result]) -> bool:
        is_refused = probed and all(map(self._is_refused, probed))
        return self._is_declared(dtype) and not is_refused

    def _is_declared(self, dtype: str) -> bool:
        return not self.op.lead or all(not binding.dtypes or dtype in binding.dtypes for binding in self.bindings)

    def _is_refused(self, result: Result) -> bool:
        """Whether a side itself refused the case. A binding's own condition says nothing of the dtype."""
        target = result.outcomes[self.pair.target if self._converts else self.pair.target.eager]
        return bool(result.rejection) or (result.is_unsupported and target.outputs is None and bool(target.error))

    def _edges(self, dtypes: Sequence[str]) -> list[list[Case]]:
        """A further form reaches the same kernels as its operator, whose item has tried every dtype's edges."""
        if self.op.form_of:
            dtypes = dtypes[:1]
        return [self.plan.edges(dtype) for dtype in dtypes]

    def _eager_edges(self, dtypes: Sequence[str]) -> list[Case]:
        if self.op.form_of:
            dtypes = dtypes[:1]
        return [case for dtype in dtypes for case in self.plan.eager_edges(dtype)[:: self.step]]

    def _for_kernels(self, dtypes: Sequence[str]) -> Iterator[Batch]:
        if "edges" in self.phases:
            yield Batch(self._eager_edges(dtypes), "edges", self.plan.memo)
        yield from self._as_programs_call(dtypes, ())
        # An item of which nothing was compared must not pass on one side's word.
        if self._stands_alone and self.search.result.compared:
            yield from self._each_side_alone(dtypes)
        if "random" in self.phases:
            yield from self._random(self.plan.random(dtypes))
        if "edges" in self.phases:
            yield Batch(self.plan.outside(dtypes[0]), "outside", self.plan.memo)

    def _as_programs_call(self, dtypes: Sequence[str], sides: Sequence[Target]) -> Iterator[Batch]:
        """The usage and the sizes phase. Frameworks differ in which usages they have, so there each stands alone."""
        if self.search.options.effort == "quick":
            dtypes = dtypes[:1]
        if "usage" in self.phases:
            by_dtype = [*map(self.plan.usages, dtypes), *map(self.plan.shortcuts, dtypes)]
            cases = list(itertools.chain(*by_dtype))[:: self.step]
            yield Batch([case for case in cases if not case.usage], "usage", self.plan.memo, sides=sides)
            if self._stands_alone and self.search.result.compared:
                yield from self._usages([case for case in cases if case.usage], sides or self.sides)
        if "sizes" in self.phases and self.examiner.trial.separable:
            for dtype in dtypes:
                yield Batch(self.plan.sizes(dtype)[:: self.step], "sizes", chunk=_LARGE_CHUNK, sides=sides)

    def _usages(self, cases: Sequence[Case], sides: Sequence[Target]) -> Iterator[Batch]:
        """By default a derivative that is slow on a side gets one case there; of second order, if elementwise.

        A composed binding gets none. Its steps have items of their own.
        """
        by_sides: dict[tuple[Target, ...], list[Case]] = defaultdict(list)
        tried, effort = set(), self.search.options.effort
        has_time = effort != "quick" or self._compiler is not None  # Those cases are rationed already.
        for case in cases:
            mode = case.usage.derivative
            is_first = mode not in tried and self.op.dtype_of(case.args) == self.op.dtypes[0] and not self.op.form_of
            is_wanted = effort == "deep" or (has_time and is_first and (mode == "forward" or self.op.elementwise))
            tried.add(mode)
            own_sides = []
            for side in sides:
                is_needed = is_wanted and (effort == "deep" or not self.op.binding(side).composed)
                if is_needed or mode not in side.spec.slow_derivatives:
                    own_sides.append(side)
            by_sides[tuple(own_sides)].append(case)
        for chosen, own in by_sides.items():
            if chosen:
                yield Batch(own, "usage", self.plan.memo, sides=chosen)

    def _each_side_alone(self, shared: Sequence[str]) -> Iterator[Batch]:
        """The dtypes that only one side takes."""
        if self.op.form_of or len(self.sides) == 1:
            return
        for side in self.sides:
            own = [dtype for dtype in self.op.dtypes if dtype not in shared and self._takes(side, dtype)]
            if "edges" in self.phases:
                yield Batch(self._eager_edges(own), "edges", self.plan.memo, sides=[side])
            yield from self._as_programs_call(own, [side])

    def _takes(self, side: Target, dtype: str) -> bool:
        trial = self.examiner.trial
        probes = self.plan.probes(dtype)
        memo = trial.collect(trial.submit(probes, side, self.plan.memo)).memo
        return any(memo[side, each.digest][0].outputs is not None for each in probes if (side, each.digest) in memo)

    def _for_a_compiler(self, compiler: CompilerCases) -> Iterator[Batch]:
        if "edges" in self.phases:
            yield from compiler.edges(self.examiner, self.step)
        if "random" in self.phases and compiler.to_refill():
            yield from self._random(self.plan.refilled_apart(compiler.to_refill()))
        if not self.pair.compiles:
            yield from self._for_eager_calls([dtype for dtype in self.op.dtypes if dtype in compiler.taken])

    def _for_eager_calls(self, dtypes: Sequence[str]) -> Iterator[Batch]:
        """What eager calls get beyond a compiler's layouts, where they build kernels too."""
        if "usage" in self.phases and self._stands_alone and self.search.result.compared:
            yield from self._usages(rationed.derivative_cases(self.plan, dtypes), self.sides)
        if "sizes" in self.phases and self.examiner.trial.separable:
            yield Batch(rationed.large_cases(self.plan, dtypes), "sizes", chunk=_LARGE_CHUNK)
        if "edges" in self.phases:
            yield Batch(self.plan.outside(dtypes[0]), "outside", self.plan.memo)
        if "random" in self.phases and self.search.options.effort == "deep":
            yield from self._random(self.plan.random(dtypes))

    def _for_a_backend(self, dtypes: Sequence[str]) -> Iterator[Batch]:
        """Only a few layouts are compiled, and random values go into those."""
        shapes = min(side.max_shapes for side in self.pair.sides if side.compiles)
        edges = affordable(self._edges(dtypes), shapes, self.op.elementwise)
        if "edges" in self.phases:
            yield Batch(edges[:: self.step], "edges", self.plan.memo)
        if self._converts and not self.op.form_of:
            yield from self._as_a_kernel(dtypes[: _DTYPES_IN_FULL[self.search.options.effort]])
        if "random" in self.phases:
            layouts = {case.structure: case for case in edges}
            yield from self._random(self.plan.refilled(list(layouts.values())))

    def _as_a_kernel(self, dtypes: Sequence[str]) -> Iterator[Batch]:
        """A backend's compiler has kernels of its own, so it gets every layout, the views and the large sizes."""
        if "edges" in self.phases:
            yield Batch(list(itertools.chain(*self._edges(dtypes)))[:: self.step], "edges", self.plan.memo)
        yield from self._as_programs_call(dtypes, ())

    def _for_an_exporter(self, dtypes: Sequence[str]) -> Iterator[Batch]:
        """One export holds all the layouts of the edge phase, and random values go into those that it took."""
        shapes = min(side.max_shapes for side in self.pair.sides if side.compiles)
        shapes = int(shapes * _SHARE_OF_SHAPES[self.search.options.effort])
        if self.op.form_of or any("layer" in binding.call.names for binding in self.bindings):
            shapes //= 3  # Other items export the same kernels, and a whole layer takes seconds.
        layouts = self._taken_eagerly(to_export(self.op, self._edges(dtypes), shapes))
        if "edges" in self.phases:
            cases = [case for layout in layouts for case in layout[:: self.step]]
            yield Batch(cases, "edges", self.plan.memo, _EXPORT_CHUNK)
            refused = {result.case.layout for result in self._latest if result.is_unsupported}
            layouts = [layout for layout in layouts if layout[0].layout not in refused]
        if "random" in self.phases and layouts:
            yield from self._random(self.plan.refilled([layout[0] for layout in layouts]))
        if "random" in self.phases and self.search.options.effort == "deep":
            yield Batch(self._as_asked(next(self.plan.random(dtypes))), "random", chunk=_EXPORT_CHUNK)

    def _taken_eagerly(self, layouts: Sequence[list[Case]]) -> list[list[Case]]:
        """Those of which the eager source takes a case. Any other could cost its whole group an export."""
        trial, source = Trial(self.op, self.pair.eager, self.engine.pool), self.pair.source.eager
        memo = trial.collect(trial.submit(list(itertools.chain(*layouts)), source, self.plan.memo)).memo
        taken = set()
        for (side, digest), (outcome, _) in memo.items():
            if side == source and (outcome.outputs is not None or outcome.death):
                taken.add(digest)
        return [layout for layout in layouts if any(case.digest in taken for case in layout)]

    def _random(self, rounds: Iterator[list[Case]]) -> Iterator[Batch]:
        """Only the first round is kept for other pairs. A later one with no new case ends the phase."""
        yield Batch(next(rounds)[:: self.step], "random", self.plan.memo)
        for cases in rounds:
            before = len(self.examiner.history)
            yield Batch(cases[:: self.step], "random", chunk=CHUNK * self.plan.scale)
            if len(self.examiner.history) == before:
                return

    def report(self) -> None:
        if self._compiler:
            self._compiler.report()
        if self.is_recorded:
            return
        # Written examples and saved failures are too few to tell that a condition always raises.
        if (self.op.target_bindings or not self.op.shipped) and self.phases != ("examples",):
            cases = [case for case in self.examiner.history.values() if case and not case.outside]
            check_conditions(self.op, self.pair, cases)
        self._check_choices()

    def _check_choices(self) -> None:
        """A value of an option that was never compared is an error, unless the source lacks only a kernel.

        The catalogue's choices are those of all frameworks and releases, so there it is a warning too.
        """
        result = self.search.result
        for rejected in self.choices.never_accepted():
            error = self.op.error(f"{rejected.describe(result.source)}. {rejected.message[:_MAX_MESSAGE]}", "params")
            lacks_kernel = is_unsupported(self.pair.source, rejected.message)
            if result.outcome != "failed" and not self.op.shipped and not lacks_kernel:
                raise error
            result.lines.append(f"warning: {error}")
