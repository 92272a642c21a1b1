"""Each edge case is marked with the least effort at which eager kernels get it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from pytest_craft.program.case import Case

EFFORTS = QUICK, DEFAULT, DEEP = "quick", "default", "deep"
Graded = tuple[str, Case]


def graded(cases: Iterable[Case], *efforts: str) -> Iterator[Graded]:
    """The cases take the efforts in order, and the rest take the last one."""
    for number, case in enumerate(cases):
        yield efforts[min(number, len(efforts) - 1)], case


def one_in(count: int, cases: Iterable[Case]) -> Iterator[Graded]:
    """The others are left to a deep search."""
    for number, case in enumerate(cases):
        yield DEEP if number % count else DEFAULT, case


def up_to(effort: str, found: Iterable[Graded]) -> list[Case]:
    wanted = EFFORTS[: EFFORTS.index(effort) + 1]
    return list({case.digest: case for least, case in found if least in wanted}.values())
