"""A draft as the text of a mapping file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import yaml

from pytest_craft.authoring.drafts.draft import Constraint, Draft
from pytest_craft.catalog.schema import FORMAT
from pytest_craft.program import dtypes


def _flow(value: Any) -> str:
    text = yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=1 << 20)
    return text.strip()[1:-1]


def _classes(names: Sequence[str]) -> str | list[str]:
    """Whole classes by their names: `[float, int32]`."""
    rest, words = list(names), []
    for word in ("any", "number", "real", "float", "int", "complex"):
        if set(dtypes.CLASSES[word]) <= set(rest):
            words.append(word)
            rest = [each for each in rest if each not in dtypes.CLASSES[word]]
    return (words + rest)[0] if len(words + rest) == 1 else words + rest


def _parameter(name: str, constraint: Constraint) -> str:
    values = constraint.values | {"source": constraint.source}
    if isinstance(values.get("tensor"), list):
        values["tensor"] = _classes(values["tensor"])
    others = [f"{key}: {origin}" for key, (_, origin) in constraint.keys.items() if origin != constraint.source]
    return f"{_flow(name)}: {_flow(values)}" + (f"  # {', '.join(others)}" if others else "")


def mapping_text(draft: Draft, version: str) -> str:
    comments = [f"Drafted from the {'docstring' if draft.doc.origin == 'docstring' else 'page'} of {draft.doc.api}"]
    comments = [f"{comments[0]}, version {version}. Add a reference and the other frameworks.", *draft.remarks]
    lines = [
        *("# " + re.sub(r"[^ -~]", "?", each) for each in comments),
        f"format: {FORMAT}",
        "operators:",
        f"  {_flow(draft.name)}:",
        "    params:",
        *(f"      {_parameter(name, each)}" for name, each in draft.params.items()),
        f"    {draft.framework}: {draft.call}",
    ]
    if draft.examples:
        lines += ["    examples:", *(f"      - {_flow(dict(each))}" for each in draft.examples)]
    return "\n".join(lines) + "\n"
