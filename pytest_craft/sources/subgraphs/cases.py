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
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.program.tensor import Tensor
from pytest_craft.sources.subgraphs import values
from pytest_craft.sources.subgraphs.corpus import Occurrence
from pytest_craft.sources.subgraphs.scaling import Scaling
from pytest_craft.sources.subgraphs.sizes import LEAST
from pytest_craft.strategies import domains
from pytest_craft.strategies.layout import Slot
from pytest_craft.strategies.search import explicit_settings, integers
from pytest_craft.strategies.values import Rng, seeded
from pytest_craft.tracing.trace import placeholder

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
    return [
        Recipe(occurrences[which], *_TURNS[turn % len(_TURNS)], wishes, number + turn)
        for turn, (which, wishes, number) in enumerate(drawn)
    ]


def _solution(scaling: Scaling, recipe: Recipe, rng: Rng) -> list[int]:
    """The drawn sizes as far as they fit, after as many recorded ones as fit if the recipe wants those."""
    sizes, wishes, kept = scaling.sizes, dict[int, int](), list[int]()
    most = _LONG_ELEMENTS if recipe.long else _SMALL_ELEMENTS
    for size in rng.permutation(sizes.distinct).tolist() if recipe.long else ():
        if sizes.recorded[size] > _LARGEST_DRAWN and scaling.elements(sizes.solve(wishes, [*kept, size])) <= most:
            kept.append(size)
    for number, size in enumerate(sizes.free):
        wider = wishes | {size: recipe.sizes[number % len(recipe.sizes)]}
        if scaling.elements(sizes.solve(wider, kept)) <= most:
            wishes = wider
    return sizes.solve(wishes, kept)


def _names(occurrence: Occurrence) -> dict[int, str]:
    """An entry is named after the parameter that first takes it. No name comes from the corpus."""
    names, counts = dict[int, str](), Counter[str]()
    for number, call in enumerate(occurrence.calls):
        for param, value in call.inputs.items():
            if value not in names:
                names[value] = f"{param}_{counts[param]}"
                counts[param] += 1
        for position, value in enumerate(call.outputs):
            names[value] = f"v{number}[{position}]" if call.outputs[1:] else f"v{number}"
    return names


def _in_domain(op: Operator, name: str, args: Mapping[str, Any]) -> Tensor:
    param, tensor = op.params[name], args[name]
    bound = evaluate.index_bound(op, param.index, args) if param.index else None
    return domains.conform(param, Slot(tensor.dtype, tensor.shape, bound), tensor.data)


def _is_trained(occurrence: Occurrence, value: int, operators: Mapping[str, Operator]) -> bool:
    """Whether a model would want an entry's gradient: constants, masks and running statistics have none."""
    features = occurrence.values[value]
    uses = [(operators[c.operator], name) for c in occurrence.calls for name, v in c.inputs.items() if v == value]
    wanted = all(op.grad and op.params[name].grad for op, name in uses)
    return wanted and dtypes.kind(features.dtype) == "float" and not values.is_mask(features)


def make_case(recipe: Recipe, operators: Mapping[str, Operator]) -> Case:
    occurrence, rng = recipe.occurrence, seeded(recipe.seed)
    scaling = Scaling(occurrence, operators)
    solution, names = _solution(scaling, recipe, rng), _names(occurrence)
    if scaling.elements(solution) > codec.MAX_ELEMENTS:
        raise UsageError(f"the subgraph cannot shrink to {codec.MAX_ELEMENTS:,} elements. Mine the corpus again")
    tensors = {}
    for value, features in occurrence.values.items():
        shape = scaling.shape(value, solution)
        if value in occurrence.entries:
            tensors[value] = dtypes.make(values.draw(features, shape, recipe.flavour, rng), features.dtype)
        else:
            tensors[value] = placeholder(features.dtype, shape)
    nodes = []
    for number, call in enumerate(occurrence.calls):
        options = scaling.options(number, solution)
        args = {param: tensors[value] for param, value in call.inputs.items()} | options
        for param, value in call.inputs.items():
            if value in occurrence.entries:
                tensors[value] = _in_domain(operators[call.operator], param, args)
        inputs = {param: names[value] for param, value in call.inputs.items()}
        nodes.append(Node(call.operator, inputs, options, f"v{number}", f"{occurrence.model}/{call.scope}".rstrip("/")))
    entries = [value for value in tensors if value in occurrence.entries]
    wrt = tuple(names[value] for value in entries if recipe.gradients and _is_trained(occurrence, value, operators))
    return Case(Program(tuple(nodes)), {names[value]: tensors[value] for value in entries}, wrt)
