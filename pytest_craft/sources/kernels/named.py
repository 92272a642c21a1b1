"""A catalogue operator as a kernel's definition: its binding, as a function of the kernel's arguments."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pytest_craft.catalog.inline import imports_of
from pytest_craft.catalog.schema import Operator, Param
from pytest_craft.errors import UsageError
from pytest_craft.program.source import literal
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.target import Target
from pytest_craft.sources.kernels.examples import Examples

FUNCTION = "definition"
_OF_VALUES = ("range", "structure", "finite", "nonzero")


@dataclass(frozen=True)
class Named:
    source: str
    #: The call as a user would write it, with the options that the examples left out.
    call: str
    #: For the kernel's tensors, what the mapping says of their values.
    constraints: dict[str, dict[str, Any]]


def named_definition(op: Operator, side: Target, examples: Examples) -> Named:
    if not op.has_binding(side):
        raise UsageError(f"has {op.name} as its definition, which has no binding for {side.name}")
    partners = _partners(op, examples)
    lines = [f"import {module}" for module in imports_of([op], side)]
    lines.append(f"def {FUNCTION}({', '.join(partners.values())}):")
    shown = [f"{param}={key}" if param != key else key for key, param in partners.items()]
    omitted = [name for name in op.params if name not in partners.values()]
    for name in sorted(omitted, key=lambda name: op.params[name].value is not None):
        text = _default(op, name, op.params[name])
        lines.append(f"    {name} = {text}")
        if text != "None" and not op.params[name].has_default:
            shown.append(f"{name}={text}")
    lines.append(f"    return {op.binding(side).call.text}\n")
    constraints = {}
    for key, name in partners.items():
        keys = {each: getattr(op.params[name], each) for each in _OF_VALUES if getattr(op.params[name], each)}
        if keys and key in examples.positional | examples.keywords:
            constraints[(examples.positional | examples.keywords)[key]] = keys
    return Named("\n".join(lines), f"{op.name}({', '.join(shown)})", constraints)


def _partners(op: Operator, examples: Examples) -> dict[str, str]:
    """Each argument's parameter of the operator: its namesake, or else the next free one of its kind."""
    texts = examples.positional | examples.keywords
    partners: dict[str, str] = {}
    for key, text in texts.items():
        is_tensor = any(isinstance(row.get(text), Tensor) for row in examples.rows)
        free = [name for name in op.params if name not in texts and name not in partners.values()]
        free = [name for name in free if (name in op.tensors) == is_tensor and not op.params[name].value]
        if key in op.params:
            partners[key] = key
        elif free and key in examples.positional:
            partners[key] = free[0]
        else:
            raise UsageError(f'has the argument "{key}", and {op.name} takes only {", ".join(op.params)}')
    return partners


def _default(op: Operator, name: str, param: Param) -> str:
    if param.has_default:
        return literal(param.default)
    if param.optional:
        return "None"
    if param.value:
        return param.value.text
    if param.choice:
        return literal(param.choice[0])
    if param.axis:
        return "-1"
    raise UsageError(f'has no argument for "{name}" of {op.name}, which takes {", ".join(op.params)}')
