"""What an entry of a file with `extends` makes of the operator that it adds to."""

from __future__ import annotations

from pytest_craft.catalog.keys import Targets, find_key
from pytest_craft.catalog.schema import as_list
from pytest_craft.catalog.yamlio import Table

_LISTS = ("imports", "examples", "conventions")


def extended(base: Table, addition: Table, targets: Targets) -> Table:
    """Lists grow, forms are extended in turn, and other keys are replaced. Only the added keys have lines."""
    merged = Table(addition.line)
    merged.update(base)
    merged.lines = dict(addition.lines)
    for word, value in addition.items():
        key = find_key(word, targets)
        for other in base:
            if key and find_key(other, targets) == key:
                merged.pop(other, None)
        old = base.get(word)
        if word in _LISTS and old and value:
            value = [*as_list(old), *as_list(value)]
        elif word == "forms" and isinstance(old, Table) and isinstance(value, Table):
            value = _extended_forms(old, value, targets)
        merged[word] = value
    return merged


def _extended_forms(base: Table, addition: Table, targets: Targets) -> Table:
    forms = Table(addition.line)
    forms.update(base)
    forms.lines = dict.fromkeys(base, addition.line) | addition.lines
    for name, form in addition.items():
        if name in base and isinstance(form, Table):
            form = extended(base[name], form, targets)
        forms[name] = form
    return forms


def only_binds_targets(addition: Table, targets: Targets) -> bool:
    """Whether the operator, and what each framework calls, are left as they were."""
    for word, value in addition.items():
        if word == "forms" and isinstance(value, Table):
            if not all(isinstance(form, Table) and only_binds_targets(form, targets) for form in value.values()):
                return False
        elif word not in (*_LISTS, "note"):
            key = find_key(word, targets)
            if key is None or not key.is_of_target:
                return False
    return True
