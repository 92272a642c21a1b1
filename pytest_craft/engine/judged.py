"""For each check, how many of an item's cases were judged, and why the others were not."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

#: A check to its `judged` and `unjudged` cases, and to the `reasons` with their counts.
Judged = dict[str, dict[str, Any]]

REJECTED = "the source rejected the case"
UNSUPPORTED = "a side does not support it"
NO_RESULT = "a side raised or died"
UNBOUNDED = "a known finding covers any result"


def count(judged: Judged, check: str, reason: str) -> None:
    """One case. It was judged if there is no reason why not."""
    counts = judged.setdefault(check, {"judged": 0, "unjudged": 0, "reasons": {}})
    counts["unjudged" if reason else "judged"] += 1
    if reason:
        counts["reasons"][reason] = counts["reasons"].get(reason, 0) + 1


def totals(items: Iterable[Judged]) -> dict[str, tuple[int, Counter[str]]]:
    """For each check, the judged cases of all the items, and the others by their reason."""
    found: dict[str, tuple[int, Counter[str]]] = {}
    for item in items:
        for check, counts in item.items():
            judged, reasons = found.get(check, (0, Counter()))
            found[check] = judged + counts["judged"], reasons + Counter(counts["reasons"])
    return found


def main_reason(judged: Judged) -> str:
    """Why most of the values that were not judged were not."""
    reasons: Counter[str] = Counter(judged["value"]["reasons"])
    return reasons.most_common(1)[0][0]
