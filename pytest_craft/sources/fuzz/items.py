"""A campaign's items: one a worker, each with a seed of its own and its share of the rounds."""

from __future__ import annotations

import hashlib
import re
from functools import partial

from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.options import Options
from pytest_craft.engine.task import Context, Task
from pytest_craft.runner.target import Pair

FAMILY = "fuzz"


def tasks(options: Options, workers: int) -> list[Task]:
    """Named `guided`, or `guided-2of4`. A name holds all that its item needs to run again without the others."""
    assert options.fuzz is not None
    pattern = re.compile(rf"craft::{FAMILY}::{options.fuzz}(?:-(\d+)of(\d+))?(?:\[.*)?")
    named = [(int(m[1] or 1), int(m[2] or 1)) for each in options.ids if (m := pattern.fullmatch(each))]
    count = min(workers, options.rounds or workers)
    parts = dict.fromkeys(named or [(part, count) for part in range(1, count + 1)])
    return [
        Task(FAMILY, options.fuzz + (f"-{part}of{count}" if count > 1 else ""), partial(_run, options, part, count))
        for part, count in parts
        if 1 <= part <= min(count, options.rounds or count)
    ]


def _run(options: Options, part: int, count: int, context: Context, pair: Pair, result: ItemResult) -> None:
    from pytest_craft.sources.fuzz.campaign import Campaign

    assert options.fuzz is not None
    seed = int.from_bytes(hashlib.blake2b(f"{options.seed} {part}".encode(), digest_size=4).digest())
    rounds = options.rounds and len(range(part - 1, options.rounds, count))
    Campaign(options.fuzz, context, pair, result, seed=seed, rounds=rounds).run()
