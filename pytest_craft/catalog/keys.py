"""The keys under which a mapping holds bindings: a framework, or a target such as `mine` or `pt@compile`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from pytest_craft.frameworks import find_framework, frameworks

#: The name of each target that the project defines, with its framework.
Targets = Mapping[str, str]


class Key(NamedTuple):
    #: As ids and reports spell it.
    name: str
    framework: str

    @property
    def is_of_target(self) -> bool:
        return self.name != self.framework


def find_key(word: str, targets: Targets) -> Key | None:
    name, at, variant = word.strip().lower().partition("@")
    framework = find_framework(targets.get(name, name))
    if framework is None or (at and variant not in framework.all_variants):
        return None
    if name not in targets:
        name = framework.name
    return Key(name + at + variant, framework.name)


def key_names(targets: Targets) -> list[str]:
    names = []
    for name in (*frameworks(), *targets):
        names.append(name)
        for variant in frameworks()[targets.get(name, name)].all_variants:
            names.append(f"{name}@{variant}")
    return names
