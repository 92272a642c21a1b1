"""What the items of one process share, and what one item is given."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.clock import Clock
from pytest_craft.engine.known import Known
from pytest_craft.engine.options import Options
from pytest_craft.engine.store import Store
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Pair


@dataclass
class Engine:
    pool: Pool
    options: Options = field(default_factory=Options)
    known: Sequence[Known] = ()
    store: Store = field(default_factory=Store)
    clock: Clock = field(default_factory=Clock)
    #: What one item has found out and the next can use. Each user has a key of its own.
    memory: dict[object, Any] = field(default_factory=dict)
    #: The operators that the run has loaded, which saves loading the catalogue again for one of them.
    loaded: Mapping[str, Operator] = field(default_factory=dict)

    def facts(self, pair: Pair) -> dict[str, dict[str, Any]]:
        runners = [self.pool[side] for side in pair.sides]  # Both start importing before either is waited for.
        return {runner.target.name: runner.facts for runner in runners}


def _silent(text: str) -> None:
    """Progress that nobody watches."""


@dataclass(frozen=True)
class Context:
    engine: Engine
    #: Those that the item's cases may call.
    operators: Mapping[str, Operator]
    #: The item's share of the budget.
    seconds: float | None = None
    #: A folder that lasts between runs.
    cache: Path | None = None
    #: Shows a line on the terminal at once.
    progress: Callable[[str], None] = _silent
