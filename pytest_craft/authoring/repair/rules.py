"""Repairs that need no model: each rule reads the signature or the error, and the next error says what is left."""

from __future__ import annotations

import ast
import heapq
import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pytest_craft.authoring.documentation.calls import bind
from pytest_craft.authoring.documentation.manual import SIGNATURE_ERROR
from pytest_craft.authoring.repair import constraints, layouts, spellings
from pytest_craft.authoring.repair.arguments import ArgumentRules
from pytest_craft.authoring.repair.edits import MAX_CANDIDATES, Use
from pytest_craft.authoring.repair.failure import Failure
from pytest_craft.authoring.repair.proposal import Repair
from pytest_craft.authoring.repair.verify import Verifier, repaired
from pytest_craft.catalog.schema import Operator

#: Rules in one repair.
_MAX_STEPS = 3
#: What a further step adds to a candidate's cost, beside its place among those of that step.
_STEP_COST = 2


class _Queued(NamedTuple):
    cost: int
    order: int
    call: str
    rules: tuple[str, ...]


@dataclass(frozen=True)
class _Candidate:
    call: str
    rule: str


def propose(failure: Failure) -> Iterator[Repair]:
    verifier = failure._verifier
    if not failure.crashed:
        repair = _search(verifier)
        if repair:
            yield repair
    yield from constraints.narrowings(verifier)


def _search(verifier: Verifier) -> Repair | None:
    """A candidate that fails in a new way has put something right, and is edited further."""
    order = itertools.count()
    seen_calls = {ast.unparse(verifier.binding.call.tree)}
    seen_errors = {_first_words(verifier.error)}
    queue: list[_Queued] = []

    def expand(op: Operator, error: str, rules: tuple[str, ...], cost: int) -> None:
        for rank, candidate in enumerate(_candidates(verifier, op, error)):
            heapq.heappush(queue, _Queued(cost + rank, next(order), candidate.call, (*rules, candidate.rule)))

    expand(verifier.op, verifier.error, (), 0)
    while queue and len(seen_calls) <= MAX_CANDIDATES:
        cost, _, call, rules = heapq.heappop(queue)
        if call in seen_calls:
            continue
        seen_calls.add(call)
        attempt = verifier.check(Repair(call, reason=", ".join(dict.fromkeys(rules))))
        if attempt.accepted:
            return attempt.repair
        has_run = attempt.error or attempt.detail.startswith(("it gives", "the shape"))
        error = _first_words(attempt.error)
        if has_run and len(rules) < _MAX_STEPS and error not in seen_errors:
            seen_errors.add(error)
            op = repaired(verifier.op, verifier.side.framework, attempt.repair)
            expand(op, attempt.error, rules, cost + _STEP_COST)
    return None


def _first_words(error: str) -> str:
    return " ".join(re.findall(r"[A-Za-z_]+", error)[:16])


def _candidates(verifier: Verifier, op: Operator, error: str) -> Iterator[_Candidate]:
    """The edits of `op`'s binding, which fails with `error`. The likeliest come first."""
    call = op.bindings[verifier.side.framework].call
    uses = [Use(site, doc, bind(site, doc)) for site, doc in verifier.manual.calls(op)]
    arguments = ArgumentRules(verifier, op, error)
    for use in uses:
        yield from _by("keyword names", arguments.renamed_keywords(use))
        yield from _by("a missing argument", arguments.missing(use, required=True))
    if SIGNATURE_ERROR.search(error):
        return
    yield from _by("dtype spelling", spellings.of_dtypes(op, call, verifier.side.spec.root))
    for use in uses:
        for text, rule in spellings.of_values(op, call, use, error):
            yield _Candidate(text, rule)
    yield from _by("layout", layouts.candidates(op, verifier, uses))
    for use in uses:
        yield from _by("a missing argument", arguments.missing(use, required=False))


def _by(rule: str, calls: Iterable[str]) -> Iterator[_Candidate]:
    for call in calls:
        yield _Candidate(call, rule)
