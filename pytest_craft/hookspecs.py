"""The hooks that a `conftest.py` or a plugin can implement."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from pytest_craft.authoring.repair.failure import Failure
    from pytest_craft.authoring.repair.proposal import Repair


@pytest.hookspec
def pytest_craft_repair(failure: Failure) -> Repair | Iterable[Repair] | None:
    """Propose repairs for a binding that raised, or whose runner died, on the small case in `failure`.

    Implementations are asked in pytest's usual order, then the rules, then the LLM, until a proposal is accepted.
    A generator is resumed only if its last proposal was refused. docs/repair.md says what is accepted.
    """
