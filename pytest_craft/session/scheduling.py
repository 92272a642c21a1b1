"""Which items a shard runs, and which worker gets each."""

from __future__ import annotations

import pytest

from pytest_craft.session.selection import Selection


class Scheduling:
    def __init__(self, config: pytest.Config, selection: Selection) -> None:
        self.config, self.selection = config, selection
