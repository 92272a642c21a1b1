"""An item before it runs: its name, and how to make its source of cases."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pytest_craft.engine.context import Context
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.mistakes import guarded
from pytest_craft.engine.search import Search, Source
from pytest_craft.errors import CraftError
from pytest_craft.runner.target import Pair


class NotForThisPairError(Exception):
    """Raised by a source to skip its item."""


def item_id(family: str, name: str, pair: Pair) -> str:
    return f"craft::{family}::{name}[{pair.name}]"


@dataclass(frozen=True)
class Task:
    family: str
    name: str
    source: Callable[[Search], Source[Any]]
    #: Whether its references get wider limits of time and memory than a runner's.
    patient: bool = True
    #: Those that it runs on, if the task chooses them and not the run.
    pairs: tuple[Pair, ...] = ()

    def item_id(self, pair: Pair) -> str:
        return item_id(self.family, self.name, pair)

    def result(self, context: Context, pair: Pair) -> ItemResult:
        engine = context.engine
        result = ItemResult(self.item_id(pair), self.name, pair.source.name, pair.target_name)
        engine.clock.restart()
        try:
            with engine.clock.phase("start"):
                result.versions = engine.facts(pair)
            with guarded(context.operators.values(), engine.pool.options, engine.known, self.patient):
                search = Search(context, pair, result)
                with engine.clock.phase("generate"):
                    source = self.source(search)
                search.run(source)
        except NotForThisPairError as reason:
            result.outcome, result.message = "skipped", str(reason)
        except CraftError as error:
            result.outcome, result.message = "error", str(error)
        result.seconds = engine.clock.read()
        return result
