"""The `novel` policy: of many legal mutants, those that are predicted to bring most that is new for their cost."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pytest_craft.catalog.schema import Operator
from pytest_craft.sources.fuzz.flow.corpus import Lineage
from pytest_craft.sources.fuzz.flow.graph import Graph
from pytest_craft.sources.fuzz.flow.selector import Choice
from pytest_craft.sources.fuzz.prediction import Chosen, Predictor
from pytest_craft.sources.fuzz.traits import Traits, traits_of

#: The mutants that are made for each that runs.
CANDIDATES = 12


class Screened(NamedTuple):
    lineage: Lineage
    choice: Choice
    #: By the output of each node.
    calls: dict[str, Chosen]


def best(
    candidates: Sequence[tuple[Lineage, Choice]], count: int, predictor: Predictor, operators: Mapping[str, Operator]
) -> list[Screened]:
    """At most one of each lineage. Each is chosen as if those before it had run."""
    left = [(lineage, choice, _traits(choice.mutant, operators)) for lineage, choice in candidates]
    kept: list[Screened] = []
    while left and len(kept) < count:
        lineage, choice, traits = max(left, key=lambda each: predictor.score(each[2]))
        outputs = [node.output for node in choice.mutant.case.program.nodes]
        kept.append(Screened(lineage, choice, dict(zip(outputs, map(predictor.choose, traits), strict=True))))
        left = [each for each in left if each[0] is not lineage]
    return kept


def _traits(graph: Graph, operators: Mapping[str, Operator]) -> list[Traits]:
    found = []
    for call, (result, *_) in graph.calls.items():
        producers = [operators[edge.call.operator] for edge in call.operands.values() if edge.call]
        found.append(traits_of(operators[call.operator], call, result, result.source.layout, result.grad, producers))
    return found
