"""Items that are not one operator: a model, a subgraph or a campaign."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.mistakes import guarded
from pytest_craft.engine.search import Engine
from pytest_craft.errors import CraftError
from pytest_craft.runner.target import Pair


@dataclass(frozen=True)
class Context:
    engine: Engine
    operators: Mapping[str, Operator]
    #: The item's share of the budget.
    seconds: float | None = None
    #: A folder that lasts between runs.
    cache: Path | None = None
    #: Shows a line on the terminal at once.
    progress: Callable[[str], None] = lambda text: None


@dataclass(frozen=True)
class Task:
    family: str
    name: str
    #: Fills in the result.
    run: Callable[[Context, Pair, ItemResult], None]

    def item_id(self, pair: Pair) -> str:
        return f"craft::{self.family}::{self.name}[{pair.name}]"

    def result(self, context: Context, pair: Pair) -> ItemResult:
        result = ItemResult(self.item_id(pair), self.name, pair.source.name, pair.target.name)
        try:
            result.versions = context.engine.facts(pair)
            with guarded(context.operators.values(), context.engine.pool.options, context.engine.known, patient=True):
                self.run(context, pair, result)
        except CraftError as error:
            result.outcome, result.message = "error", str(error)
        return result
