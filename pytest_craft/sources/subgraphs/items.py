"""`--craft-subgraphs`: one item for each subgraph."""

from __future__ import annotations

import itertools
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from pytest_craft.catalog.loader import load_catalog, names_of
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.options import Options
from pytest_craft.engine.programs.bench import Bench
from pytest_craft.engine.task import Context, Task
from pytest_craft.errors import UsageError, hint
from pytest_craft.program.case import Case
from pytest_craft.runner.target import Pair
from pytest_craft.sources.subgraphs import threshold
from pytest_craft.sources.subgraphs.cases import Recipe, draw_recipes, make_case
from pytest_craft.sources.subgraphs.corpus import Corpus, Occurrence, SubgraphRow, load

FAMILY = "subgraphs"
DEFAULT_COUNT = 728
DEFAULT_CASES = 16
#: Under a compiler each case is compiled afresh, which takes seconds.
_COMPILED_CASES = 2
_BATCH = 8


def tasks(options: Options, workers: int) -> list[Task]:
    corpus = load(options.subgraphs)
    return [Task(FAMILY, row[0], partial(_run, corpus, row)) for row in _selected(corpus, options)]


def _selected(corpus: Corpus, options: Options) -> list[SubgraphRow]:
    """The best of the ranking, and any others that an id names."""
    rows = _with_operators(corpus, options) if options.op else corpus.subgraphs
    named = {each.partition("[")[0].removeprefix(f"craft::{FAMILY}::") for each in options.ids}
    count = len(rows) if options.subgraph_count == "all" else options.subgraph_count or DEFAULT_COUNT
    return rows[:count] + [row for row in rows[count:] if row[0] in named]


def _with_operators(corpus: Corpus, options: Options) -> list[SubgraphRow]:
    catalog = load_catalog(options.mappings)
    used = {name for row in corpus.subgraphs for name in corpus.operators(row)}
    wanted: set[str] = set()
    for pattern in options.op:
        if not (names := {op.form_of or op.name for op in catalog.matching(pattern)} & used):
            advice = hint(
                pattern, [word for op in catalog.operators.values() if op.name in used for word in names_of(op)]
            )
            raise UsageError(f'--craft-op="{pattern}" matches no operator of any subgraph.{advice}')
        wanted |= names
    return [row for row in corpus.subgraphs if wanted.intersection(corpus.operators(row))]


def _check_mappings(occurrences: Sequence[Occurrence], operators: Mapping[str, Operator]) -> None:
    for call in (call for occurrence in occurrences for call in occurrence.calls):
        if (op := operators.get(call.operator)) is None:
            raise UsageError(f'the corpus calls "{call.operator}", which is not in the mappings. See --craft-mappings')
        if op.params.keys() != {*call.inputs, *call.options} or call.inputs.keys() - op.tensors.keys():
            raise UsageError(f'the corpus was mined with another mapping of "{call.operator}". Mine it again')


def _batches(occurrences: Sequence[Occurrence], count: int | None, size: int, seed: str) -> Iterator[list[Recipe]]:
    """With no count, for ever."""
    for start in itertools.count(0, size) if count is None else range(0, count, size):
        yield draw_recipes(occurrences, size, f"{seed}:{start}")[: None if count is None else count - start]


def _alone(recipe: Recipe) -> list[Recipe]:
    """The ablation: each call on inputs drawn from what it was recorded with, and not from its predecessors."""
    return [replace(recipe, occurrence=recipe.occurrence.alone(call)) for call in recipe.occurrence.calls]


def _cases(recipes: Sequence[Recipe], operators: Mapping[str, Operator]) -> list[Case]:
    try:
        return [make_case(recipe, operators) for recipe in recipes]
    except (LookupError, TypeError, ValueError, ArithmeticError) as error:
        raise UsageError(
            f"the corpus's shapes and options do not fit its operators ({error!r}). Mine it again"
        ) from None


def _run(corpus: Corpus, row: SubgraphRow, context: Context, pair: Pair, result: ItemResult) -> None:
    options, operators, occurrences = context.engine.options, context.operators, corpus.occurrences(row)
    _check_mappings(occurrences, operators)
    bench = Bench(context, pair, result)
    compiled = pair.compiles
    count = options.examples or (None if context.seconds else _COMPILED_CASES if compiled else DEFAULT_CASES)
    deadline = time.monotonic() + (context.seconds or float("inf"))
    counts: dict[str, Counter[str]] = {}
    for recipes in _batches(occurrences, count, _COMPILED_CASES if compiled else _BATCH, f"{options.seed}:{row[0]}"):
        alone = [each for recipe in recipes for each in _alone(recipe)] if options.ablation else []
        for part, batch in (("subgraphs", recipes), ("alone", alone)):
            for checked in bench.check(_cases(batch, operators)):
                counts.setdefault(part, Counter()).update(threshold.tally(checked, operators))
                bench.investigate(checked)
        if time.monotonic() > deadline:
            break
    result.details = {
        "support": row[1],
        "models": [each.model for each in occurrences],
        "sort_rule": {part: dict(each) for part, each in counts.items()},
    }
    bench.conclude()
