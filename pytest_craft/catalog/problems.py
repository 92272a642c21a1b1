"""Pydantic's validation errors as one sentence with a line number."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ValidationError

from pytest_craft.errors import hint


def keys_of(*models: type[BaseModel]) -> set[str]:
    keys = set()
    for model in models:
        for name, field in model.model_fields.items():
            keys.add(field.alias or name)
    return keys


def first_problem(error: ValidationError, known_keys: Iterable[str]) -> tuple[tuple[str | int, ...], str]:
    """The path to the first problem, and its cause. A misspelt key goes before the missing key that it explains."""
    problem: Any = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    path = tuple(key for key in problem["loc"] if key not in ("bindings", "target_bindings"))
    place = ".".join(map(str, path))
    if problem["type"] == "extra_forbidden":
        return path, f'unknown key "{place}".{hint(str(path[-1]), known_keys)}'
    if problem["type"] == "missing" and isinstance(path[-1], int):
        return path, f"{place.rpartition('.')[0]}: expected two bounds, as in [1, 4]"
    if problem["type"] == "missing":
        return path, f'"{place}" is missing'
    if problem["type"] == "value_error":
        cause = problem["msg"].removeprefix("Value error, ")
    elif problem["type"] in ("model_type", "dict_type"):
        cause = f"expected keys with values, not {problem['input']!r:.60}"
    else:
        cause = f"{problem['msg'].replace('Input should be', 'expected')}, not {problem['input']!r:.60}"
    if place:
        cause = f"{place}: {cause}"
    return path, cause
