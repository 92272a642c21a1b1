"""All that a campaign's state depends on. The budget and the number of rounds are not among it: they may grow."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from typing import Any

from pytest_craft.engine.task import Context
from pytest_craft.models.fuzz.method import Method
from pytest_craft.runner.target import Pair


def identity(name: str, method: Method, context: Context, pair: Pair, seed: int) -> dict[str, Any]:
    """A saved finding is only true of the releases, mappings, known findings and tolerance that gave it."""
    engine, frameworks = context.engine, [side.framework for side in pair.sides]
    mappings = (
        (op.name, op.reference, op.conventions, [op.bindings.get(each) for each in frameworks])
        for op in context.operators.values()
    )
    known = (
        (
            e.operator,
            e.also,
            e.target,
            e.versions,
            e.verdict,
            e.check,
            e.symptoms,
            e.message,
            e.dtypes,
            e.inputs,
            e.when,
        )
        for e in engine.known
    )
    return {
        "method": name,
        "policy": method.policy,
        "seed": seed,
        **method.settings,
        "releases": [[side.kind, engine.pool[side].facts["version"]] for side in pair.sides],
        "mappings": _digest(mappings),
        "known findings": _digest(known),
        "tolerance": repr((engine.options.rule, engine.options.fails("imprecise"))),
    }


def _digest(records: Iterable[object]) -> str:
    return hashlib.blake2b("\n".join(sorted(map(repr, records))).encode(), digest_size=8).hexdigest()
