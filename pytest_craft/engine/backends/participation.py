"""Whether a backend took part in an item. One that took no part has not passed it."""

from __future__ import annotations

from collections.abc import Mapping

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.context import Engine
from pytest_craft.engine.finding import ItemResult
from pytest_craft.program.case import Case
from pytest_craft.runner.backend import WHY_INERT
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Pair, Target

#: The verdict under which such cases are listed.
BYPASSED = "bypassed"


def why_bypassed(operators: Mapping[str, Operator], case: Case, side: Target, outcome: Outcome) -> str:
    """Empty if the backend had a part in the result. A binding of the target's own is the backend's code."""
    if outcome.bypassed and not side.hooks.compile:
        for node in case.program.nodes:
            if side.has_own_binding(operators[node.operator]):
                return ""
    return outcome.bypassed


def require_participation(engine: Engine, pair: Pair, result: ItemResult) -> None:
    for side in dict.fromkeys(pair.sides):
        is_blamed = any(each.side == side.name and not each.known for each in result.findings)
        if result.through.get(side.name) != 0 or is_blamed:
            continue
        inert = _why_inert(engine, side)
        if inert:
            result.outcome, result.message = "error", f"{side.name} never took part: {inert}"
        elif result.outcome in ("passed", "xfailed"):
            reason = next(note.detail for note in result.notes if (note.verdict, note.target) == (BYPASSED, side.name))
            result.outcome, result.message = "skipped", f"{side.name} took no part: {reason}"


def _why_inert(engine: Engine, side: Target) -> str:
    """Asked of a fresh runner, in which the framework has not yet changed anything by itself."""
    key = WHY_INERT, side
    if key not in engine.memory:
        engine.pool[side].replace()
        engine.memory[key] = engine.pool[side].request(WHY_INERT)
    return str(engine.memory[key])
