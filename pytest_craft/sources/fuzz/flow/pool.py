"""The mutations of pool.yaml."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pytest_craft.catalog import expr, yamlio
from pytest_craft.catalog.expr import Expr
from pytest_craft.catalog.schema import as_list
from pytest_craft.sources.fuzz.flow.site import Site

FORMAT = 1
PATH = Path(__file__).with_name("pool.yaml")
#: What an edit replaces: the anchor for all its consumers, the anchor for this consumer, or the consumer's result.
EDITS = ("tensor", "operand", "result")
#: What an expression raises at a site that it was not written for, as a user's model or mappings may have.
EXPRESSION_ERRORS = (AttributeError, LookupError, NameError, TypeError, ValueError)


@dataclass(frozen=True, eq=False)
class Mutation:
    #: The entry of the pool. One that has `for` gives a mutation for each value.
    family: str
    value: Any
    #: Object and edit, as in `operator/update`.
    cell: str
    #: The consumers at which it applies; empty for any.
    at: frozenset[str]
    when: Expr | None
    edit: str
    replacement: Expr

    @property
    def name(self) -> str:
        return self.family if self.value is None else f"{self.family}[{self.value}]"

    def matches(self, site: Site) -> bool:
        if self.at and site.node.operator not in self.at:
            return False
        if self.edit != "tensor" and not (site.y.position is None and site.y.floating):
            return False
        # Such an edit is the same from each operand.
        if self.edit == "result" and not site.first and not (self.when and "branch" in self.when.names):
            return False
        try:
            return self.when is None or bool(self.when.evaluate(site, self.scope))  # type: ignore[arg-type]
        except EXPRESSION_ERRORS:
            return False

    @property
    def scope(self) -> dict[str, Any]:
        return expr.HOST_SCOPE | {"p": self.value}


def _mutations(cell: str, family: str, entry: Mapping[str, Any]) -> Iterator[Mutation]:
    (edit,) = entry.keys() & EDITS
    at = frozenset(as_list(entry.get("at", [])))
    when = expr.parse(entry["when"]) if "when" in entry else None
    for value in entry.get("for", [None]):
        yield Mutation(family, value, cell, at, when, edit, expr.parse(entry[edit]))


@cache
def load_pool() -> tuple[Mutation, ...]:
    mutations: list[Mutation] = []
    for cell, entries in yamlio.load(PATH, FORMAT).items():
        if "/" not in cell:
            continue
        for family, entry in entries.items():
            mutations += _mutations(cell, family, entry)
    return tuple(mutations)
