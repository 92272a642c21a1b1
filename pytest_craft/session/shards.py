"""Splitting items into shards. Each shard works this out by itself, from nothing but the ids."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterable

#: Families whose items take minutes each and share nothing with their neighbours.
_LONG = ("craft::fuzz::", "craft::model::")


def is_generated(item: str) -> bool:
    return item.startswith("craft::")


def is_long(item: str) -> bool:
    return item.startswith(_LONG)


def group_of(item: str) -> str:
    """Items that should run in one process: an operator's pairs share cases and results, a file's tests fixtures."""
    return item if is_long(item) else item.partition("[" if is_generated(item) else "::")[0]


def _deal(items: Iterable[str], count: int) -> dict[str, int]:
    """The largest group goes to the lightest shard. Names sort by family, so the slow families are spread too."""
    groups = defaultdict(list)
    for item in sorted(items):
        groups[group_of(item)].append(item)
    most = max(1, sum(map(len, groups.values())) // count)
    units = [group[start : start + most] for group in groups.values() for start in range(0, len(group), most)]
    loads, owners = [(0, index) for index in range(1, min(count, len(units)) + 1)], {}
    for unit in sorted(units, key=len, reverse=True):
        load, index = loads[0]
        heapq.heapreplace(loads, (load + len(unit), index))
        owners.update(dict.fromkeys(unit, index))
    return owners


def shards(items: Iterable[str], count: int) -> dict[str, int]:
    """Each item's shard, from 1. Long items, other generated ones and the user's tests are each balanced apart."""
    kinds = defaultdict(set)
    for item in items:
        kinds[is_long(item), is_generated(item)].add(item)
    return {item: index for kind in kinds.values() for item, index in _deal(kind, count).items()}
