"""`--craft-subgraphs`: one item for each subgraph."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from pytest_craft.catalog.loader import names_of
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.options import Options
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.programs.examiner import ProgramExaminer
from pytest_craft.engine.search import Batch, Search, Source
from pytest_craft.engine.task import Task
from pytest_craft.errors import UsageError, hint
from pytest_craft.program.case import Case
from pytest_craft.sources.subgraphs import threshold
from pytest_craft.sources.subgraphs.cases import Recipe, draw_recipes, make_case
from pytest_craft.sources.subgraphs.corpus import Corpus, Occurrence, SubgraphRow, load

FAMILY = "subgraphs"
DEFAULT_COUNT = 728
DEFAULT_CASES = 16
#: Under a compiler, and in JAX, each case is compiled afresh, which takes seconds.
_COMPILED_CASES = 2
_BATCH = 8


def tasks(options: Options, workers: int) -> list[Task]:
    corpus = load(options.subgraphs)
    return [Task(FAMILY, row[0], partial(SubgraphSource, corpus, row)) for row in _selected(corpus, options)]


def _selected(corpus: Corpus, options: Options) -> list[SubgraphRow]:
    """The best of the ranking, and any others that an id names."""
    rows = corpus.subgraphs
    if options.op:
        rows = _with_operators(corpus, options)
    if options.subgraph_count == "all":
        return rows
    count = options.subgraph_count or DEFAULT_COUNT
    named = {each.partition("[")[0].removeprefix(f"craft::{FAMILY}::") for each in options.ids}
    return rows[:count] + [row for row in rows[count:] if row[0] in named]


def _with_operators(corpus: Corpus, options: Options) -> list[SubgraphRow]:
    catalog = options.load_catalog()
    used: set[str] = set()
    for row in corpus.subgraphs:
        used.update(corpus.operators(row))
    wanted: set[str] = set()
    for pattern in options.op:
        names = {op.form_of or op.name for op in catalog.matching(pattern)} & used
        if not names:
            words = []
            for op in catalog.operators.values():
                if op.name in used:
                    words += names_of(op)
            raise UsageError(f'--craft-op="{pattern}" matches no operator of any subgraph.{hint(pattern, words)}')
        wanted |= names
    return [row for row in corpus.subgraphs if wanted.intersection(corpus.operators(row))]


def _check_mappings(occurrences: Sequence[Occurrence], operators: Mapping[str, Operator]) -> None:
    for occurrence in occurrences:
        for call in occurrence.calls:
            name = call.operator
            if name not in operators:
                raise UsageError(f'the corpus calls "{name}", which is not in the mappings. See --craft-mappings')
            op = operators[name]
            if op.params.keys() != {*call.inputs, *call.options} or call.inputs.keys() - op.tensors.keys():
                raise UsageError(f'the corpus was mined with another mapping of "{name}". Mine it again')


def _cases(recipes: Sequence[Recipe], operators: Mapping[str, Operator]) -> list[Case]:
    try:
        return [make_case(recipe, operators) for recipe in recipes]
    except (LookupError, TypeError, ValueError, ArithmeticError) as error:
        raise UsageError(
            f"the corpus's shapes and options do not fit its operators ({error!r}). Mine it again"
        ) from None


class SubgraphSource(Source[Checked]):
    def __init__(self, corpus: Corpus, row: SubgraphRow, search: Search) -> None:
        self.search, self.operators = search, search.context.operators
        self.name, self.support = row[0], row[1]
        self.occurrences = [each.completed(self.operators) for each in corpus.occurrences(row)]
        _check_mappings(self.occurrences, self.operators)
        self.examiner = ProgramExaminer(search)
        #: The published rule's counts, for whole subgraphs and for their calls alone.
        self.counts: dict[str, Counter[str]] = {}
        #: How many cases of the latest batch are whole subgraphs.
        self._whole = 0

    def batches(self) -> Iterator[Batch]:
        for recipes in self._recipes():
            self._whole = len(recipes)
            if self.search.options.ablation:
                recipes = [*recipes, *_alone(recipes)]
            yield Batch(_cases(recipes, self.operators))

    def _recipes(self) -> Iterator[list[Recipe]]:
        """With a budget and no count, for ever."""
        options = self.search.options
        size, count = _BATCH, DEFAULT_CASES
        if self.search.pair.builds_kernels:
            size = count = _COMPILED_CASES
        if options.examples:
            count = options.examples
        elif self.search.context.seconds:
            count = sys.maxsize
        for start in range(0, count, size):
            yield draw_recipes(self.occurrences, size, f"{options.seed}:{self.name}:{start}")[: count - start]

    def learn(self, results: Sequence[Checked]) -> None:
        for number, checked in enumerate(results):
            part = "subgraphs" if number < self._whole else "alone"
            self.counts.setdefault(part, Counter()).update(threshold.tally(checked, self.operators))

    def report(self) -> None:
        self.search.result.details = {
            "support": self.support,
            "models": [each.model for each in self.occurrences],
            "sort_rule": {part: dict(each) for part, each in self.counts.items()},
        }


def _alone(recipes: Sequence[Recipe]) -> Iterator[Recipe]:
    """The ablation: each call on inputs drawn from what it was recorded with, and not from its predecessors."""
    for recipe in recipes:
        for call in recipe.occurrence.calls:
            yield replace(recipe, occurrence=recipe.occurrence.alone(call))
