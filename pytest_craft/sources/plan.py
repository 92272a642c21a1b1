"""Which cases an item runs, phase by phase."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from pytest_craft.catalog.loader import example_args
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.calls.investigate import Answers
from pytest_craft.engine.options import DEFAULT_EXAMPLES, EXAMPLES, Options
from pytest_craft.engine.search import CHUNK
from pytest_craft.engine.trial import Memo
from pytest_craft.oracle.reference import NoReferenceError, Reference
from pytest_craft.program.case import Case
from pytest_craft.sources.sizes import Sizes
from pytest_craft.strategies.edges import graded_edge_cases, has_quick_edges, probes
from pytest_craft.strategies.grades import DEEP, DEFAULT, QUICK, Graded, up_to
from pytest_craft.strategies.operands import shortcut_cases
from pytest_craft.strategies.outside import outside_cases
from pytest_craft.strategies.search import BATCH_SIZE, draw_batches
from pytest_craft.strategies.usages import usage_cases
from pytest_craft.strategies.validity import layout_of, violation
from pytest_craft.strategies.values import FLAVOURS, fill, make_case, seeded

#: Cases a Hypothesis run. A longer search is several runs, so that memory stays flat.
_ROUND = 512
#: Layouts a draw, after the first round.
_LAYOUTS = 16
#: After the first round, an elementwise operator has this many times the cases in a layout, a round and a message. Its
#: calls are cheap, and its faults lie in values more than in shapes.
_ELEMENTWISE_SCALE = 4
_DEEP_USAGE_ROUNDS = 7
#: By effort, how many random cases of the catalogue's operators are drawn, and one in how many of them is run. That
#: keeps more dtypes, shapes and options than drawing fewer would.
_THINNED = {"quick": (48, 3), "default": (DEFAULT_EXAMPLES, 2)}


class Plan:
    """The cases of one operator. They do not depend on the pair, so neighbouring items share them and their results."""

    #: How many large layouts of the first dtype go to a side whose eager calls build kernels.
    large_layouts = 2

    def __init__(self, op: Operator, options: Options) -> None:
        self.op, self.options = op, options
        self.memo: Memo = {}
        self.answers: Answers = {}
        #: The dtypes of the latest random phase.
        self.searched: Sequence[str] = ()
        self.scale = _ELEMENTWISE_SCALE if op.elementwise else 1
        self._edges: dict[str, list[Graded]] = {}
        self._made: dict[tuple[str, ...], list[Case]] = {}

    def probes(self, dtype: str) -> list[Case]:
        return probes(self.op, dtype)

    def examples(self) -> list[Case]:
        cases = []
        for number, example in enumerate(self.op.examples, 1):
            args = example_args(self.op, example)
            if cause := violation(self.op, args):
                raise self.op.error(f"example {number} breaks a constraint: {cause}", "examples")
            cases.append(make_case(self.op, args, gradients=True))
        return cases

    def edges(self, dtype: str) -> list[Case]:
        """All of them. A compiler chooses among their layouts."""
        return up_to(DEEP, self._graded(dtype))

    def eager_edges(self, dtype: str) -> list[Case]:
        effort: str = self.options.effort
        if effort == DEFAULT and not self.op.shipped:
            effort = DEEP  # Only the catalogue has hundreds of operators to get through.
        elif effort == DEFAULT and self.op.form_of:
            effort = QUICK  # It reaches the same kernels as its operator.
        if effort == QUICK and not has_quick_edges(self.op, dtype):
            return []
        return up_to(effort, self._graded(dtype))

    def _graded(self, dtype: str) -> list[Graded]:
        if dtype not in self._edges:
            self._edges[dtype] = graded_edge_cases(self.op, dtype)
        return self._edges[dtype]

    def usages(self, dtype: str) -> list[Case]:
        if ("usage", dtype) not in self._made:
            self._made["usage", dtype] = []
            for salt in self._salts(_DEEP_USAGE_ROUNDS):
                self._made["usage", dtype] += filter(self._is_of_use, usage_cases(self.op, dtype, salt))
        return self._made["usage", dtype]

    def shortcuts(self, dtype: str) -> list[Case]:
        return shortcut_cases(self.op, dtype)

    def _is_of_use(self, case: Case) -> bool:
        """A gradient is complex if an input or an output is."""
        if case.usage.derivative != "complex" or "complex" in self.op.dtype_of(case.args):
            return True
        try:
            outputs = Reference(self.op, case, self.op.reference).outputs if self.op.reference else []
        except NoReferenceError:
            return False
        return any(each.dtype.kind == "c" for each in outputs)

    def sizes(self, dtype: str) -> list[Case]:
        """They are not kept: a deep search would hold gigabytes."""
        return [case for sizes in self._sizes for case in sizes.cases(dtype)]

    @cached_property
    def _sizes(self) -> list[Sizes]:
        return [Sizes(self.op, "default" if salt else self.options.effort, salt) for salt in self._salts(1)]

    def _salts(self, further: int) -> list[str]:
        """A deep search adds rounds that depend on the seed."""
        if self.options.effort != "deep":
            return [""]
        return ["", *(f"{self.options.seed}.{number}" for number in range(further))]

    def outside(self, dtype: str) -> list[Case]:
        return outside_cases(self.op, dtype)

    def _counts(self) -> Iterator[int]:
        """The size of each round. With a budget and no count, only the clock ends the search."""
        later = _ROUND * self.scale
        if self.options.examples is None and self.options.budget:
            return itertools.chain([CHUNK], itertools.repeat(later))
        total = self.options.examples or EXAMPLES[self.options.effort]
        first = min(total, DEFAULT_EXAMPLES)
        return itertools.chain([first], (min(later, total - start) for start in range(first, total, later)))

    def random(self, dtypes: Sequence[str]) -> Iterator[list[Case]]:
        self.searched = dtypes
        for number, count in enumerate(self._counts()):
            key = ("random", *dtypes)
            if number:
                yield draw_batches(
                    self.op, dtypes, count, f"{self.options.seed}.{number}", _LAYOUTS, BATCH_SIZE * self.scale
                )
                continue
            if key not in self._made:
                self._made[key] = self._first_round(dtypes, count)
            yield self._made[key]

    def _first_round(self, dtypes: Sequence[str], count: int) -> list[Case]:
        step = 1
        if self.op.shipped and not (self.options.examples or self.options.budget):
            count, step = _THINNED.get(self.options.effort, (count, step))
        return draw_batches(self.op, dtypes, count, str(self.options.seed))[::step]

    def refilled(self, models: Sequence[Case]) -> Iterator[list[Case]]:
        """Random values for shapes that are already compiled."""
        rng = seeded(self.op.name, self.options.seed)
        layouts = itertools.cycle([(case, layout_of(self.op, case.args)) for case in models])
        for count in self._counts():
            cases = []
            for case, layout in itertools.islice(layouts, count):
                args = fill(self.op, layout, FLAVOURS[rng.integers(len(FLAVOURS))], rng)
                cases.append(Case.call(self.op.name, args, case.wrt))
            yield list({case.digest: case for case in cases}.values())

    def refilled_apart(self, models: Sequence[Case]) -> Iterator[list[Case]]:
        """The same, with a generator for each layout, so that its values do not depend on which others there are."""
        streams = itertools.cycle([self._refills(case) for case in models])
        for count in self._counts():
            cases = list(map(next, itertools.islice(streams, count)))
            yield list({case.digest: case for case in cases}.values())

    def _refills(self, case: Case) -> Iterator[Case]:
        rng, layout = seeded(case.structure, self.options.seed), layout_of(self.op, case.args)
        while True:
            args = fill(self.op, layout, FLAVOURS[rng.integers(len(FLAVOURS))], rng)
            yield Case.call(self.op.name, args, case.wrt)


def affordable(by_dtype: Sequence[Sequence[Case]], shapes: int, elementwise: bool) -> list[Case]:
    """The cases of the `shapes` layouts that test the most. The dtypes take turns."""
    ranked: list[tuple[int, int, str]] = []
    for position, cases in enumerate(by_dtype):
        worth: Counter[str] = Counter()
        for case in cases:
            worth[case.structure] += 1
            if elementwise:
                worth[case.structure] += case.size // 16
        for rank, (structure, _) in enumerate(worth.most_common()):
            ranked.append((rank, position, structure))
    chosen = {structure for *_, structure in sorted(ranked)[:shapes]}
    return [case for case in itertools.chain(*by_dtype) if case.structure in chosen]
