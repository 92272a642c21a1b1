"""What was matched and what was not, for the terminal and for report.json."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from pytest_craft.sources.ports.checks import Checks
from pytest_craft.sources.ports.run import Call

_MOST_LISTED = 8


def _matched_modules(checks: Checks) -> tuple[dict[str, str], set[str]]:
    """Each module of the port whose result the source has too, with the module that has it; and those of the source."""
    alignment, run = checks.alignment, checks.alignment.ours
    matched: dict[str, str] = {}
    theirs: set[str] = set()
    for call in run.calls.values():
        others: list[Call] = []
        if call in checks.twins:
            others = [checks.twins[call]]
        elif call.exits and call.exits[0] in checks.links:
            others = [alignment.theirs.maker(key) for key in checks.links[call.exits[0]].sources]
        elif not call.height and alignment.port.has_activation(call.path):
            others = alignment.pairs.counterparts(call)
        if others:
            paths = list(dict.fromkeys(each.path for each in (*alignment.pairs.counterparts(call), *others)))
            matched.setdefault(call.path, " + ".join(paths))
            theirs.update(paths)
    claimed = alignment.claimed()
    for call in alignment.theirs.calls.values():
        if call.exits and alignment.expected[call.exits[0]].mark in claimed:
            theirs.add(call.path)
    return matched, theirs


def details(checks: Checks) -> dict[str, Any]:
    alignment = checks.alignment
    matched, their_matched = _matched_modules(checks)
    ours = dict.fromkeys(call.path for call in alignment.ours.calls.values() if not call.height)
    theirs = dict.fromkeys(call.path for call in alignment.theirs.calls.values() if not call.height)
    held = {other for link in alignment.weights.values() for other in link.sources}
    weights = {}
    for name in checks.port.weights:
        if name in alignment.weights:
            link = alignment.weights[name]
            weights[name] = f"{' + '.join(link.sources)}, {link.describe()}".strip(", ")
    outputs = {checks.links[key].sources[0] for key in alignment.ours.root.exits if key in checks.links}
    return {
        "source": checks.source.spec,
        "port": checks.port.spec,
        "inputs": [link.describe() or "as they are" for link in alignment.inputs.values()],
        "points": len(checks.links),
        "modules": matched,
        "weights": weights,
        "unmatched": {
            "modules of the port": [path for path in ours if path not in matched],
            "modules of the source": [path for path in theirs if path not in their_matched],
            "weights of the port": _unmatched(checks.port.weights, weights),
            "weights of the source": _unmatched(checks.source.weights, dict.fromkeys(held)),
            "outputs of the port": _numbers(alignment.ours.root.exits, set(checks.links)),
            "outputs of the source": _numbers(alignment.theirs.root.exits, outputs),
        },
    }


def _unmatched(weights: Mapping[str, Any], matched: Mapping[str, object]) -> list[str]:
    return [name for name, weight in weights.items() if name not in matched and weight.value.is_float]


def _numbers(keys: Sequence[str], matched: set[str]) -> list[str]:
    return [str(number) for number, key in enumerate(keys) if key not in matched]


def listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(name or "the model itself" for name in names[:_MOST_LISTED]) + f" and {more} more" * (more > 0)


def lines(facts: Mapping[str, Any], has_gradients: bool) -> list[str]:
    layouts = Counter(text.partition(", ")[2].partition(" (")[0] for text in facts["weights"].values())
    changed = ", ".join(f"{count} {layout}" for layout, count in layouts.items() if layout)
    changed = changed.replace(" axes", " with their axes in another order")
    found = [
        f"matched {len(facts['modules'])} modules and {len(facts['weights'])} weights" + f" ({changed})" * bool(changed)
    ]
    if set(facts["inputs"]) - {"as they are"}:
        found.append(f"the port gets the source's inputs: {', '.join(facts['inputs'])}")
    found.append(f"compared {facts['points']} tensors forward" + ", and the gradients" * has_gradients)
    for what, names in facts["unmatched"].items():
        if names:
            found.append(f"{what} with no counterpart: {listed(names)}")
    return found
