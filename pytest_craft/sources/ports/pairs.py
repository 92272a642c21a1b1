"""Which module of the source a module of the port stands for, by hints, weights and names."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import partial

from pytest_craft.errors import UsageError, hint
from pytest_craft.sources.ports.layouts import Link
from pytest_craft.sources.ports.run import Call, Run
from pytest_craft.sources.ports.side import Side

#: The frameworks name their classes differently. The first pattern that fits gives the family.
_FAMILIES = {
    "pad": "pad",
    "conv": "conv",
    "linear": "linear|dense",
    "batch norm": "batchnorm",
    "norm": "norm",
    "pool": "pool",
    "resize": "upsampl|resiz|interpolat",
    "recurrent": "rnn|lstm|gru|bidirectional",
    "rotary": "rotary|rope",
    "embedding": "embed",
    "attention": "attention|attn",
    "dropout": "drop",
    "softmax": "softmax",
    "activation": "activation|[ae]lu|silu|swish|sigmoid|tanh|mish|softplus",
}


def family(kind: str) -> str:
    for name, pattern in _FAMILIES.items():
        if re.search(pattern, kind.lower()):
            return name
    return kind.lower()


def last_name(path: str) -> str:
    return path.rpartition(".")[2]


def likeness(ours: Call, theirs: Call) -> int:
    """2 or more if they look like counterparts."""
    is_namesake = last_name(ours.path) == last_name(theirs.path) and not last_name(ours.path).isdigit()
    return 2 * (family(ours.kind) == family(theirs.kind)) + 2 * is_namesake


def checked_hints(source: Side, port: Side) -> dict[str, str]:
    if source.hints:
        raise UsageError(f'the source {source.spec} returned "modules". Hints belong in the port\'s dict')
    for ours, theirs in port.hints.items():
        for side, path in ((port, ours), (source, theirs)):
            if path not in side.kinds:
                raise UsageError(
                    f'the "modules" of {port.spec} name "{path}", which is no module of the {side.role}.'
                    f"{hint(path, side.kinds)}"
                )
    return port.hints


class Pairs:
    def __init__(self, source: Side, port: Side, weights: Mapping[str, Link], theirs: Run, ours: Run) -> None:
        self.source, self.port, self.theirs = source, port, theirs
        #: A path in the port, and its counterparts. A fused module has several.
        self.paths: dict[str, list[str]] = {"": [""]}
        for path, other in checked_hints(source, port).items():
            self.paths[path] = [other]
        self._called = list(dict.fromkeys(call.path for call in theirs.calls.values()))
        self._by_weights(weights, ours)
        for call in ours.calls.values():
            if call.path not in self.paths:
                self._by_name(call)

    def counterparts(self, call: Call) -> list[Call]:
        found = []
        for path in self.paths.get(call.path, ()):
            if f"{path}#{call.number}" in self.theirs.calls:
                found.append(self.theirs.calls[f"{path}#{call.number}"])
        return found

    def counterpart(self, call: Call) -> Call | None:
        return next(iter(self.counterparts(call)), None)

    def _by_weights(self, weights: Mapping[str, Link], ours: Run) -> None:
        """Two modules are counterparts if the weights inside one are those inside the other."""
        inside: dict[str, set[str]] = defaultdict(set)
        their_inside: dict[str, set[str]] = defaultdict(set)
        for name, link in weights.items():
            for owner in self.port.weights[name].owners:
                for path in _enclosing(owner):
                    inside[path].update(link.sources)
            for other in link.sources:
                for owner in self.source.weights[other].owners:
                    for path in _enclosing(owner):
                        their_inside[path].add(other)
        holders = defaultdict(list)
        for path in self._called[1:]:
            holders[frozenset(their_inside[path])].append(self.theirs.calls[f"{path}#0"])
        for call in ours.calls.values():
            if call.path in self.paths or not inside[call.path]:
                continue
            fitting = holders[frozenset(inside[call.path])]
            if fitting:
                self.paths[call.path] = [max(fitting, key=partial(self._fit, call)).path]
            elif not call.height:
                owners = {self.source.weights[name].owners[0] for name in inside[call.path]}
                self.paths[call.path] = [path for path in self._called if path in owners]

    def _fit(self, ours: Call, theirs: Call) -> tuple[bool, int, int, int]:
        sizes = []
        for side, call in ((self.port, ours), (self.source, theirs)):
            sizes.append(sum(each.value.data.size for each in side.weights_inside(call.path) if each.is_trained))
        is_level = (ours.height == 0) == (theirs.height == 0)
        return is_level, -abs(sizes[0] - sizes[1]), likeness(ours, theirs), -abs(ours.height - theirs.height)

    def _by_name(self, call: Call) -> None:
        """The same path, or the same name in a counterpart. A number is a name only among modules of one family."""
        taken = {path for paths in self.paths.values() for path in paths}
        candidates = [call.path]
        for outer in reversed(_enclosing(call.path)[:-1]):
            if self.paths.get(outer):
                candidates.insert(0, f"{self.paths[outer][0]}.{call.path[len(outer) :].strip('.')}".strip("."))
                break
        for path in candidates:
            other = self.theirs.calls.get(f"{path}#0")
            if other and path not in taken and likeness(call, other) >= 2:
                self.paths[call.path] = [path]
                return


def _enclosing(path: str) -> list[str]:
    """From the root to the module itself."""
    names = path.split(".") if path else []
    return [".".join(names[:length]) for length in range(len(names) + 1)]
