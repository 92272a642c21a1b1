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
    words += rest
    if len(words) == 1:
        return words[0]
    return words


def _parameter(name: str, constraint: Constraint) -> str:
    values = constraint.values | {"source": constraint.source}
    if isinstance(values.get("tensor"), list):
        values["tensor"] = _classes(values["tensor"])
    others = [f"{key}: {origin}" for key, (_, origin) in constraint.keys.items() if origin != constraint.source]
    line = f"{_flow(name)}: {_flow(values)}"
    if others:
        line += f"  # {', '.join(others)}"
    return line


def mapping_text(draft: Draft, version: str) -> str:
    origin = "docstring" if draft.doc.origin == "docstring" else "page"
    title = f"Drafted from the {origin} of {draft.doc.api}, version {version}."
    lines = []
    for comment in (f"{title} Add a reference and the other frameworks.", *draft.remarks):
        lines.append("# " + re.sub(r"[^ -~]", "?", comment))
    lines += [f"format: {FORMAT}", "operators:", f"  {_flow(draft.name)}:", "    params:"]
    for name, constraint in draft.params.items():
        lines.append(f"      {_parameter(name, constraint)}")
    lines.append(f"    {draft.framework}: {draft.call}")
    if draft.examples:
        lines.append("    examples:")
        for example in draft.examples:
            lines.append(f"      - {_flow(dict(example))}")
    return "\n".join(lines) + "\n"
