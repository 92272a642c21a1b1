"""Cases of a subgraph. Hypothesis draws an occurrence, its sizes, a flavour and a seed; NumPy fills the tensors."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import hypothesis
from hypothesis import Phase
from hypothesis import strategies as st

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs import evaluate
from pytest_craft.errors import UsageError
from pytest_craft.program import codec, dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Tensor
from pytest_craft.sources.graph.builder import GraphBuilder, result_values
from pytest_craft.sources.graph.call import Call, Value
from pytest_craft.sources.subgraphs import values
from pytest_craft.sources.subgraphs.corpus import Occurrence
from pytest_craft.sources.subgraphs.scaling import Scaling
from pytest_craft.sources.subgraphs.sizes import LEAST
from pytest_craft.strategies import domains
from pytest_craft.strategies.layout import Slot
from pytest_craft.strategies.search import explicit_settings, integers
from pytest_craft.strategies.values import Rng, seeded
from pytest_craft.tracing.trace import placeholder

#: The options of each call of an occurrence, at the sizes that were chosen.
CallOptions = Sequence[dict[str, Any]]

_LARGEST_DRAWN = 7
#: In all of a case's values together: with small sizes only, and with some of the model's own.
_SMALL_ELEMENTS, _LONG_ELEMENTS = 10_000, 60_000
#: How an item's cases take turns: the flavour of the values, whether recorded sizes are kept, and gradients.
_TURNS = (("recorded", False, True), ("uniform", True, False), ("recorded", True, False), ("uniform", False, False))


@dataclass(frozen=True)
class Recipe:
    occurrence: Occurrence
    flavour: str
    long: bool
    gradients: bool
    #: For the free sizes, in turn.
    sizes: tuple[int, ...]
    seed: int


def draw_recipes(occurrences: Sequence[Occurrence], count: int, seed: str) -> list[Recipe]:
    """The same arguments give the same recipes."""
    sizes = st.tuples(*[integers(LEAST, _LARGEST_DRAWN)] * 4)
    drawn: list[tuple[int, tuple[int, ...], int]] = []

    # One draw for all: separate examples would often be near copies of each other.
    @hypothesis.seed(seed)
    @explicit_settings(2, Phase.generate)
    @hypothesis.given(st.tuples(*[st.tuples(integers(0, len(occurrences) - 1), sizes, integers(0, 1 << 30))] * count))
    def collect(batch: tuple[tuple[int, tuple[int, ...], int], ...]) -> None:
        drawn[:] = batch  # Hypothesis's first example is always the simplest, so the last is kept.

    run: Callable[[], None] = collect
    run()
    recipes = []
    for turn, (which, wishes, number) in enumerate(drawn):
        flavour, long, gradients = _TURNS[turn % len(_TURNS)]
        recipes.append(Recipe(occurrences[which], flavour, long, gradients, wishes, number + turn))
    return recipes


def _kept_sizes(scaling: Scaling, rng: Rng) -> list[int]:
    """As many of the model's own large sizes as fit, tried in a random order."""
    sizes = scaling.sizes
    kept: list[int] = []
    for size in rng.permutation(sizes.distinct).tolist():
        if sizes.recorded[size] <= _LARGEST_DRAWN:
            continue
        if scaling.elements(sizes.solve({}, [*kept, size])) <= _LONG_ELEMENTS:
            kept.append(size)
    return kept


def _solution(scaling: Scaling, recipe: Recipe, rng: Rng) -> list[int]:
    """The drawn sizes as far as they fit, after as many recorded ones as fit if the recipe wants those."""
    sizes = scaling.sizes
    kept: list[int] = []
    max_elements = _SMALL_ELEMENTS
    if recipe.long:
        kept = _kept_sizes(scaling, rng)
        max_elements = _LONG_ELEMENTS
    wishes: dict[int, int] = {}
    for number, size in enumerate(sizes.free):
        wider = wishes | {size: recipe.sizes[number % len(recipe.sizes)]}
        if scaling.elements(sizes.solve(wider, kept)) <= max_elements:
            wishes = wider
    return sizes.solve(wishes, kept)


def _in_domain(op: Operator, name: str, args: Mapping[str, Any]) -> Tensor:
    param, tensor = op.params[name], args[name]
    bound = evaluate.index_bound(op, param.index, args) if param.index else None
    return domains.conform(param, Slot(tensor.dtype, tensor.shape, bound), tensor.data)


def _is_trained(occurrence: Occurrence, value: int, operators: Mapping[str, Operator]) -> bool:
    """Whether a model would want an entry's gradient: constants, masks and running statistics have none."""
    for call in occurrence.calls:
        op = operators[call.operator]
        for param, operand in call.inputs.items():
            if operand == value and not (op.grad and op.params[param].grad):
                return False
    features = occurrence.values[value]
    return dtypes.kind(features.dtype) == "float" and not values.is_mask(features)


def _draw_tensors(recipe: Recipe, scaling: Scaling, solution: Sequence[int], rng: Rng) -> dict[int, Tensor]:
    """Numbers for each entry. A result gets a placeholder of its shape."""
    tensors = {}
    for value, features in recipe.occurrence.values.items():
        shape = scaling.shape(value, solution)
        if value in recipe.occurrence.entries:
            tensors[value] = dtypes.make(values.draw(features, shape, recipe.flavour, rng), features.dtype)
        else:
            tensors[value] = placeholder(features.dtype, shape)
    return tensors


def _conform_entries(
    occurrence: Occurrence, tensors: dict[int, Tensor], options: CallOptions, operators: Mapping[str, Operator]
) -> None:
    """Move each entry into the domain of every call that takes it."""
    for call, own_options in zip(occurrence.calls, options, strict=True):
        args = {param: tensors[value] for param, value in call.inputs.items()} | own_options
        for param, value in call.inputs.items():
            if value in occurrence.entries:
                tensors[value] = _in_domain(operators[call.operator], param, args)


def _build(
    recipe: Recipe, tensors: Mapping[int, Tensor], options: CallOptions, operators: Mapping[str, Operator]
) -> Case:
    """An entry is named after the parameter that first takes it. No name comes from the corpus."""
    occurrence = recipe.occurrence
    builder = GraphBuilder()
    built: dict[int, Value] = {}
    counts: Counter[str] = Counter()
    wrt = []
    for call, own_options in zip(occurrence.calls, options, strict=True):
        operands = {}
        for param, value in call.inputs.items():
            if value in occurrence.entries and value not in built:
                built[value] = builder.add_input(f"{param}_{counts[param]}", Value(tensors[value]))
                counts[param] += 1
                if recipe.gradients and _is_trained(occurrence, value, operators):
                    wrt.append(built[value])
            operands[param] = built[value]
        results = result_values([tensors[value] for value in call.outputs])
        scope = f"{occurrence.model}/{call.scope}".rstrip("/")
        builder.append(Call(call.operator, operands, own_options, scope), results)
        built.update(zip(call.outputs, results, strict=True))
    return builder.case(wrt)


def make_case(recipe: Recipe, operators: Mapping[str, Operator]) -> Case:
    occurrence = recipe.occurrence
    rng = seeded(recipe.seed)
    scaling = Scaling(occurrence, operators)
    solution = _solution(scaling, recipe, rng)
    if scaling.elements(solution) > codec.MAX_ELEMENTS:
        raise UsageError(f"the subgraph cannot shrink to {codec.MAX_ELEMENTS:,} elements. Mine the corpus again")
    tensors = _draw_tensors(recipe, scaling, solution, rng)
    options = [scaling.options(number, solution) for number in range(len(occurrence.calls))]
    _conform_entries(occurrence, tensors, options, operators)
    return _build(recipe, tensors, options, operators)
