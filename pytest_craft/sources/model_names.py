"""The names of the items of `--craft-model`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from pytest_craft.errors import UsageError
from pytest_craft.tracing.tracer import is_file


def model_names(models: Sequence[str]) -> dict[str, str]:
    """Name -> model. Namesakes are told apart by the end of their paths, which is the same on every machine."""
    namesakes = defaultdict(list)
    for model in dict.fromkeys(models):
        namesakes[_short_name(model)].append(model)
    named: dict[str, str] = {}
    for short_name, group in namesakes.items():
        names = [short_name]
        if len(group) > 1:
            names = _long_names(group)
        for name, model in zip(names, group, strict=True):
            if name in named:
                raise UsageError(f'the models {named[name]} and {model} would both be named "{name}". Rename one')
            named[name] = model
    return named


def _long_names(models: Sequence[str]) -> list[str]:
    paths = [Path(model).parts for model in models]
    names = []
    for length in range(1, max(map(len, paths)) + 1):
        names = [_as_id("/".join(parts[-length:])) for parts in paths]
        if len(set(names)) == len(models):
            break
    return names


def _short_name(model: str) -> str:
    if is_file(model):
        return _as_id(Path(model).stem)
    return _as_id(model.rpartition(":")[2])


def _as_id(text: str) -> str:
    return re.sub(r"[^\w.\-]", "_", text) or "model"
