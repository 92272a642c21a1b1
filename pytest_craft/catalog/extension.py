"""What a file with `extends` makes of the operators that it adds to, and which options a target's binding takes."""

from __future__ import annotations

from pytest_craft.catalog import expr
from pytest_craft.catalog.keys import Targets, find_key
from pytest_craft.catalog.schema import Operator, as_list
from pytest_craft.catalog.yamlio import Table
from pytest_craft.program.source import literal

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
        if word == "imports" and not value:
            value = old or value  # Every file gives the key, and the bindings that stay still need their modules.
        elif word in _LISTS and old and value:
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


def at_defaults_where_unused(op: Operator) -> Operator:
    """A target's binding that leaves out an option says nothing of its other values, so it is not given them."""
    bindings = {}
    for key, binding in op.target_bindings.items():
        used = binding.call.names | (binding.when.names if binding.when else set())
        conditions = []
        for name, param in op.params.items():
            if name in used or param.value or not (param.has_default or param.optional):
                continue
            if param.default is None:
                conditions.append(f"{name} is None")
            else:
                conditions.append(f"{name} == {literal(param.default)}")
        if conditions and binding.when:
            conditions.append(f"({binding.when.text})")
        if conditions:
            binding = binding.model_copy(update={"when": expr.parse(" and ".join(conditions))})
        bindings[key] = binding
    return op.model_copy(update={"target_bindings": bindings})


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
