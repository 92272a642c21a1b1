"""The hooks that a `conftest.py` or a plugin can implement."""

from __future__ import annotations

from typing import Any

import pytest


@pytest.hookspec
def pytest_craft_repair(failure: Any) -> Any:
    """Propose a repair for a binding that raised or crashed."""
