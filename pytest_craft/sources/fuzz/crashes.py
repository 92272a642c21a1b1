"""Known crashes that a campaign keeps clear of."""

from __future__ import annotations

from collections.abc import Iterator

from pytest_craft.engine.harness import Harness
from pytest_craft.engine.known import Known


def unstable_crashes(harness: Harness) -> Iterator[Known]:
    """Those on the pair that depend on what memory held. They may end a runner in a later, innocent model."""
    engine = harness.engine
    for entry in engine.known:
        if entry.verdict != "crash" or not entry.unstable or entry.operator not in harness.operators:
            continue
        for side in harness.pair.sides:
            if side.is_a(entry.target) and entry.fits(engine.pool[side].facts["version"]):
                yield entry
                break
