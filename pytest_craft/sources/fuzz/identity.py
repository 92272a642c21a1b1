"""All that a campaign's state depends on. The budget and the number of rounds are not among it: they may grow."""

from __future__ import annotations

import hashlib
from dataclasses import astuple
from typing import Any

from pytest_craft import __version__
from pytest_craft.engine.context import Context
from pytest_craft.runner.target import Pair
from pytest_craft.sources.fuzz.method import Method


def identity(name: str, method: Method, context: Context, pair: Pair, seed: int) -> dict[str, Any]:
    """What makes it another campaign."""
    engine = context.engine
    return {
        "method": name,
        "policy": method.policy,
        "seed": seed,
        **method.settings,
        "releases": [[side.kind, engine.pool[side].facts["version"]] for side in pair.sides],
        "tolerance": [engine.options.rule and astuple(engine.options.rule), engine.options.fails("imprecise")],
    }


def basis(context: Context, pair: Pair) -> str:
    """What its findings rest on. That changes with an upgrade or an `accept`, and the campaign goes on."""
    engine = context.engine
    mappings = (
        (op.name, op.reference, op.conventions, [op.all_bindings.get(op.key_of(side)) for side in pair.sides])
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
    records = sorted(map(repr, (__version__, *mappings, *known)))
    return hashlib.blake2b("\n".join(records).encode(), digest_size=8).hexdigest()
