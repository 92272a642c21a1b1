"""Runs an operator's item, and the repair hook when it crashes."""

from __future__ import annotations

import pytest

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.options import Options
from pytest_craft.engine.search import Engine
from pytest_craft.runner.target import Pair


class Assistant:
    def __init__(self, config: pytest.Config, options: Options) -> None:
        self.config, self.options = config, options

    def run(self, engine: Engine, op: Operator, pair: Pair, seconds: float | None) -> ItemResult:
        return engine.run(op, pair, seconds)
