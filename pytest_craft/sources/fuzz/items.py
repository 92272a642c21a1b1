"""A campaign's items: one a worker, each with a seed of its own and its share of the rounds."""

from __future__ import annotations

import hashlib
import re
from functools import partial

from pytest_craft.engine.options import Options
from pytest_craft.engine.search import Search
from pytest_craft.engine.task import Task
from pytest_craft.sources.fuzz.campaign import Campaign

FAMILY = "fuzz"


def tasks(options: Options, workers: int) -> list[Task]:
    """Named `guided`, or `guided-2of4`. A name holds all that its item needs to run again without the others."""
    assert options.fuzz is not None
    found = []
    for part, count in _parts(options, workers):
        name: str = options.fuzz
        if count > 1:
            name += f"-{part}of{count}"
        if 1 <= part <= min(count, options.rounds or count):
            found.append(Task(FAMILY, name, partial(_campaign, part, count)))
    return found


def _parts(options: Options, workers: int) -> list[tuple[int, int]]:
    """Those that ids name, or else one for each worker."""
    parts = []
    for item in options.ids:
        match = re.fullmatch(rf"craft::{FAMILY}::{options.fuzz}(?:-(\d+)of(\d+))?(?:\[.*)?", item)
        if match:
            parts.append((int(match[1] or 1), int(match[2] or 1)))
    if parts:
        return list(dict.fromkeys(parts))
    count = min(workers, options.rounds or workers)
    return [(part, count) for part in range(1, count + 1)]


def _campaign(part: int, count: int, search: Search) -> Campaign:
    options = search.options
    assert options.fuzz is not None
    seed = int.from_bytes(hashlib.blake2b(f"{options.seed} {part}".encode(), digest_size=4).digest())
    rounds = options.rounds and len(range(part - 1, options.rounds, count))
    return Campaign(search, options.fuzz, seed=seed, rounds=rounds)
