"""A system of sizes that depend on each other, and smaller solutions of it than the one that was recorded."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

#: No size shrinks to 1, which would change what broadcasts and what can be squeezed.
LEAST = 2


@dataclass(frozen=True)
class _Rule:
    """With a step, `whole` is step * sum(parts) + offset; without one, the product of the parts."""

    whole: int
    parts: tuple[int, ...]
    step: int = 0
    offset: int = 0

    def value(self, sizes: Mapping[int, int]) -> int:
        parts = [sizes[part] for part in self.parts]
        if self.step:
            return self.step * sum(parts) + self.offset
        return math.prod(parts)


class Sizes:
    """A size is a number that `new` gives. Every rule holds of the recorded values, so there is always a solution.

    A rule's parts are smaller than its whole, so one pass from the smallest size to the largest solves them all.
    """

    def __init__(self) -> None:
        self.recorded: list[int] = []
        #: After `close`: one of each set of equal sizes, the smallest first.
        self.distinct: list[int] = []
        self._parent: list[int] = []
        self._fixed: set[int] = set()
        self._rules: list[_Rule] = []
        self._by_whole: dict[int, list[_Rule]] = {}

    def new(self, recorded: int) -> int:
        self.recorded.append(recorded)
        self._parent.append(len(self._parent))
        return self._parent[-1]

    def recorded_values(self, sizes: Iterable[int]) -> list[int]:
        return [self.recorded[size] for size in sizes]

    def recorded_product(self, sizes: Iterable[int]) -> int:
        return math.prod(self.recorded_values(sizes))

    def without_ones(self, sizes: Iterable[int]) -> list[int]:
        return [size for size in sizes if self.recorded[size] != 1]

    def fix(self, *sizes: int) -> None:
        self._fixed.update(sizes)

    def constant(self, recorded: int) -> int:
        size = self.new(recorded)
        self.fix(size)
        return size

    def alike(self, *sizes: int) -> None:
        """Those of the sizes that were equal stay equal."""
        first: dict[int, int] = {}
        for size in sizes:
            equal = first.setdefault(self.recorded[size], size)
            self._parent[self._root(size)] = self._root(equal)

    def product(self, whole: int, parts: Iterable[int]) -> None:
        self._add(_Rule(whole, tuple(self.without_ones(parts))))

    def sum(self, whole: int, parts: Iterable[int], step: int = 1) -> None:
        """For each 1 that a part loses, the whole loses `step`."""
        kept = tuple(part for part in parts if self.recorded[part])
        offset = self.recorded[whole] - step * sum(self.recorded_values(kept))
        self._add(_Rule(whole, kept, step, offset))

    def _add(self, rule: _Rule) -> None:
        whole = self.recorded[rule.whole]
        parts = self.recorded_values(rule.parts)
        if parts == [whole] and rule.step <= 1:
            self.alike(rule.whole, *rule.parts)
        elif parts and max(parts) < whole and (rule.step or math.prod(parts) == whole):
            self._rules.append(rule)
        else:
            self.fix(rule.whole, *rule.parts)

    def _root(self, size: int) -> int:
        while size != self._parent[size]:
            size = self._parent[size]
        return size

    def _merge_like_rules(self) -> None:
        """Two rules that part one whole in the same way get the same parts. The largest wholes go first."""
        by_value = defaultdict(list)
        for rule in self._rules:
            by_value[self.recorded[rule.whole]].append(rule)
        for value in sorted(by_value, reverse=True):
            seen: dict[tuple[int, ...], _Rule] = {}
            for rule in by_value[value]:
                form = (self._root(rule.whole), rule.step, *sorted(self.recorded_values(rule.parts)))
                first = seen.setdefault(form, rule)
                if first is not rule:
                    self.alike(*first.parts, *rule.parts)

    def close(self) -> None:
        """Call once all rules are in."""
        self._merge_like_rules()
        by_whole = defaultdict(list)
        for rule in self._rules:
            by_whole[self._root(rule.whole)].append(replace(rule, parts=tuple(map(self._root, rule.parts))))
        self._by_whole = dict(by_whole)
        self._parent = [self._root(size) for size in self._parent]
        self._fixed = self._beneath(self._fixed)
        self.distinct = sorted(set(self._parent), key=lambda size: (self.recorded[size], size))

    @property
    def free(self) -> list[int]:
        """The sizes that can be chosen. The others follow from them."""
        bound = self._fixed | self._by_whole.keys()
        return [size for size in self.distinct if size not in bound and self.recorded[size] > LEAST]

    def _beneath(self, sizes: Iterable[int]) -> set[int]:
        found: set[int] = set()
        pending = [self._parent[size] for size in sizes]
        while pending:
            size = pending.pop()
            if size in found:
                continue
            found.add(size)
            for rule in self._by_whole.get(size, ()):
                pending += rule.parts
        return found

    def solve(self, wishes: Mapping[int, int], kept: Sequence[int] = ()) -> list[int]:
        """A value for every size. A free one gets its wish or `LEAST`, unless it is part of one that is `kept`.

        Where two rules disagree about a whole, it keeps its recorded value, on which they agree.
        """
        fixed = self._fixed | self._beneath(kept)
        values: dict[int, int] = {}
        for size in self.distinct:
            recorded = self.recorded[size]
            if size in fixed:
                values[size] = recorded
            elif size in self._by_whole:
                values[size], *others = {rule.value(values) for rule in self._by_whole[size]}
                if others or values[size] < LEAST:
                    return self.solve(wishes, [*kept, size])
            else:
                values[size] = min(wishes.get(size, LEAST), recorded)
        return [values[root] for root in self._parent]
