"""Options on the command line that the run would ignore. Those in `addopts` are defaults, and need not apply."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from pytest_craft.errors import UsageError
from pytest_craft.session.selection import Selection

#: The `craft` fixture follows these, so they need no generated item.
_FOR_THE_FIXTURE = ("atol", "rtol", "tolerance", "fail-on", "timeout", "memory", "recording")
#: An option -> the selector whose items read it.
_NEEDS = {
    "subgraph-count": "subgraphs",
    "ablation": "subgraphs",
    "policy": "fuzz",
    "rounds": "fuzz",
    "nodes": "fuzz",
    "data": "fuzz",
    "state": "fuzz",
}
#: Selectors with one value. A second would drop the items that the first asks for.
_ONCE = ("device", "subgraphs", "fuzz")


def check_usage(arguments: Sequence[str], selection: Selection) -> None:
    counts: Counter[str] = Counter()
    for argument in map(str, arguments):
        if argument.startswith("--craft-"):
            counts[argument.removeprefix("--craft-").partition("=")[0]] += 1
    for name, count in counts.items():
        if name not in selection.given:
            continue  # Another plugin's.
        if count > 1 and name in _ONCE:
            raise UsageError(f"--craft-{name} is given {count} times, and takes one value. Make one run for each")
        if name in _NEEDS and _NEEDS[name] not in selection.kinds:
            raise UsageError(f"--craft-{name} has no effect without --craft-{_NEEDS[name]}")
        if not selection.wanted and name not in _FOR_THE_FIXTURE:
            raise UsageError(
                f"--craft-{name} is given, but nothing is selected. "
                "Name what to run, as in --craft-pair=pt:tf, --craft-op=softmax or --craft-model=net:build"
            )
    if "model" in counts and selection.options.fuzz == "guided":
        raise UsageError("--craft-model has no effect on a guided campaign. It can seed --craft-fuzz=flow")
    if "op" in counts and selection.kinds and "subgraphs" not in selection.kinds and not selection.ids:
        raise UsageError(f"--craft-op has no effect beside --craft-{selection.kinds[0]}. Make one run for each")
