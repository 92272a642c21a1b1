"""Putting the source's weights into a port that has none of them yet.

The units of both models are paired in the order in which they run, by their shapes and names. Runs of the port then
show where that is wrong: its values stop being the source's there, and other pairings are tried.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from pytest_craft.errors import UsageError
from pytest_craft.sources.ports.alignment import Alignment
from pytest_craft.sources.ports.checks import owner_call
from pytest_craft.sources.ports.layouts import Layout, Link, nearest, usual_layouts
from pytest_craft.sources.ports.pairs import checked_hints, last_name
from pytest_craft.sources.ports.run import Run, Stimulus, Value, is_inside
from pytest_craft.sources.ports.side import Side
from pytest_craft.sources.ports.units import Part, Share, Unit, conversions, role_of, spread, turned, units_of
from pytest_craft.sources.ports.weights import values_of

Shares = dict[Unit, list[Share]]

#: How far ahead in the source's order a namesake is preferred to the next unit that fits.
_AHEAD = 4
#: The most units that one is fused from, or split into.
_MOST_FUSED = 4
#: Runs of the port that may be spent on other pairings.
_MAX_TRIALS = 60
#: Nearer than this, a value of the port shows that the weights before it are the right ones.
_RIGHT = 2e-3
_SYNONYMS = {"query": "q", "key": "k", "value": "v", "wq": "q", "wk": "k", "wv": "v", "w1": "gate", "w3": "up"}


@dataclass(frozen=True)
class Copy:
    """The weights of a port, and how well it does with them."""

    shares: Shares
    links: dict[str, Link]
    weights: dict[str, Value]
    run: Run
    #: The points that have one of the source's values, each with how.
    matched: dict[str, Link]
    #: Whether its outputs are the source's, or nearly.
    is_right: bool

    @property
    def score(self) -> tuple[bool, int]:
        return self.is_right, len({link.sources for link in self.matched.values()})


def _in_running_order(side: Side, run: Run) -> list[Unit]:
    order = {call.path: number for number, call in reversed(list(enumerate(run.calls.values())))}
    units = []
    taken: set[str] = set()
    for path in sorted(side.kinds, key=partial(_place, run, order)):
        for unit in units_of(side, path):
            names = {part.weight for part in unit.parts.values()}
            if side.role == "source" or not names <= taken:  # The port's tied weights are filled once.
                units.append(unit)
            taken |= names
    return units


def _place(run: Run, order: dict[str, int], path: str) -> int:
    """A module that is never called goes with the one around it; or last, if that is the model."""
    caller = owner_call(run, path).path
    if path and not caller:
        return len(run.calls)
    return order[caller]


def _word(unit: Unit) -> str:
    word = re.sub(r"_?(proj|projection|dense|linear|layer)$", "", last_name(unit.owner).lower())
    return _SYNONYMS.get(word, word)


class Copier:
    def __init__(self, source: Side, port: Side) -> None:
        self.source, self.port = source, port
        self.alignment = Alignment(source, port)
        self.ours = _in_running_order(port, self.alignment.ours)
        self.theirs = _in_running_order(source, self.alignment.theirs)
        self.hints = checked_hints(source, port)
        self.trials = 0

    def copy(self) -> Copy:
        shares = self._paired()
        copies = []
        for way in self.alignment.ways:
            self.alignment.inputs = way
            copies.append(self._tried(shares))
            if copies[-1].is_right:
                break
        best = max(copies, key=_score)
        self.alignment.inputs = self.alignment.ways[copies.index(best)]
        while not best.is_right:
            better = self._improved(best)
            if better is None:
                break
            best = better
        return best

    def _paired(self) -> Shares:
        shares: Shares = {}
        ours, theirs = list(self.ours), list(self.theirs)
        for path, hinted in self.hints.items():
            inside = [unit for unit in ours if is_inside(unit.owner, path)]
            shares |= self._pair(inside, theirs, [unit for unit in theirs if is_inside(unit.owner, hinted)])
            ours = [unit for unit in ours if unit not in inside]
        for unit in list(ours):
            for other in theirs:
                is_named = not all(map(str.isdigit, unit.owner.split("."))) or not unit.owner
                if is_named and (unit.owner, unit.name) == (other.owner, other.name) and _fits(unit, other):
                    shares |= spread([unit], [other])
                    ours.remove(unit)
                    theirs.remove(other)
                    break
        return shares | self._pair(ours, theirs, list(theirs))

    def _pair(self, ours: Sequence[Unit], free: list[Unit], allowed: list[Unit]) -> Shares:
        """Takes what it pairs out of `free`."""
        shares: Shares = {}
        waiting = list(ours)
        while waiting:
            unit = waiting[0]
            groups = _groups(waiting, allowed)
            other_way = turned(unit)
            if not groups and other_way:
                groups = _groups([other_way, *waiting[1:]], allowed)
            if not groups:
                raise UsageError(self._no_source(unit))
            group, others = groups
            shares |= spread(group, others)
            waiting = [each for each in waiting[1:] if each not in group]
            for other in others:
                free.remove(other)
                allowed.remove(other)
        return shares

    def _no_source(self, unit: Unit) -> str:
        name = next(iter(unit.parts.values())).weight
        return (
            f"no weight that is left in the source {self.source.spec} fits {name} of the port {self.port.spec}, "
            f"which is {self.port.weights[name].value.describe()}. If the models are alike, name the counterpart of "
            f'its module in the port\'s dict: {{"modules": {{"{unit.owner}": "path.in.the.source"}}}}'
        )

    def _tried(self, shares: Shares) -> Copy:
        self.trials += 1
        alignment, links, values = self.alignment, conversions(self.port, shares), values_of(self.source)
        weights = {}
        for unit in shares:
            for role, part in unit.parts.items():
                held = self.port.weights[part.weight].value
                if part.weight in links:
                    weights[part.weight] = links[part.weight].of(values, held.dtype)
                else:  # The source does without a bias or a scale.
                    weights[part.weight] = Value(np.full_like(held.data, role == "main"), held.dtype)
        run = self.port.run(Stimulus(alignment.forced({}), weights))
        matched = {}
        for key in run.origins.values():
            near = [each for each in alignment.matches(run.results[key]) if each[0] <= _RIGHT]
            if near:
                matched[key] = min(near, key=_gap)[1]
        count = 0
        for key in run.root.exits:
            for other in alignment.theirs.root.exits:
                found = nearest(run.results[key].data, alignment.expected[other].data, usual_layouts)
                count += bool(found and found[0] <= _RIGHT)
        is_right = count >= min(len(run.root.exits), len(alignment.theirs.root.exits))
        return Copy(shares, links, weights, run, matched, is_right)

    def _improved(self, copy: Copy) -> Copy | None:
        for shares in self._alternatives(copy):
            if self.trials >= _MAX_TRIALS:
                break
            tried = self._tried(shares)
            if tried.score > copy.score:
                return tried
        return None

    def first_wrong(self, copy: Copy) -> Unit | None:
        """The first unit whose module gives something that the source has not."""
        run = copy.run
        for unit in sorted(copy.shares, key=partial(_exit_position, run)):
            call = owner_call(run, unit.owner)
            is_whole = all(each.stop - each.start == each.unit.rows == unit.rows for each in copy.shares[unit])
            if call.exits and is_whole and run.origins[run.results[call.exits[0]].mark] not in copy.matched:
                return unit
        return None

    def _alternatives(self, copy: Copy) -> Iterator[Shares]:
        """Changes at the first unit that is wrong, and then among those just before it, which may be swapped."""
        wrong = self.first_wrong(copy)
        if wrong is None:
            return
        shares = copy.shares
        for other_way in (self._unflattened(copy, wrong), turned(wrong)):
            if other_way and other_way.shape == wrong.shape and other_way is not wrong:
                yield {other_way if unit is wrong else unit: taken for unit, taken in shares.items()}
        units = sorted(shares, key=partial(_exit_position, copy.run))
        place = units.index(wrong)
        for first in reversed(range(max(place - _AHEAD, 0), place + 1)):
            for second in range(first + 1, min(place + 2 * _AHEAD, len(units))):
                one, two = units[first], units[second]
                if one.shape == two.shape and one.is_like(two) and not self._is_hinted(one, two):
                    yield from _swapped(shares, units, first, second)

    def _is_hinted(self, one: Unit, two: Unit) -> bool:
        """Whether swapping two units would go against a hint."""
        return any(is_inside(one.owner, path) != is_inside(two.owner, path) for path in self.hints)

    def _unflattened(self, copy: Copy, unit: Unit) -> Unit | None:
        """An image that is flattened with its channels elsewhere puts the next matrix's columns in another order."""
        run, main = copy.run, unit.parts.get("main")
        call = owner_call(run, unit.owner)
        if main is None or main.places.ndim != 2 or not call.entries:
            return None
        link = copy.matched.get(run.origins[run.results[call.entries[0]].mark])
        if link is None or not isinstance(link.arrange, Layout) or link.arrange.is_plain:
            return None
        count = main.places.shape[1]
        size = self.alignment.expected[link.sources[0]].data.size
        columns = link.arrange([np.arange(size)]).reshape(-1)[:count]
        if size % count or sorted(columns) != list(range(count)):
            return None
        parts = unit.parts | {"main": Part(main.weight, main.places[:, np.argsort(columns)])}
        return Unit(unit.owner, unit.name, parts)

    def unused(self, copy: Copy) -> list[str]:
        """The source's weights that went nowhere."""
        used = {name for link in copy.links.values() for name in link.sources}
        names = [part.weight for unit in self.theirs for part in unit.parts.values()]
        return [name for name in dict.fromkeys(names) if name not in used]

    def left_alone(self, copy: Copy) -> list[str]:
        """The port's weights that have no source, each with what it was set to."""
        found = []
        for name in copy.weights:
            if name not in copy.links:
                found.append(f"{name} = {int(role_of(self.port, name)[0] == 'main')}")
        return found


def _swapped(shares: Shares, units: Sequence[Unit], first: int, second: int) -> Iterator[Shares]:
    """With the norm that follows each of two layers, and without."""
    one, two = units[first], units[second]
    swapped = shares | {one: shares[two], two: shares[one]}
    norms = [unit for unit in units[first + 1 : second + 3] if unit.shape == (one.rows,)]
    if len(one.shape) > 1 and len(norms) >= 2 and norms[0].is_like(norms[1]):
        yield swapped | {norms[0]: shares[norms[1]], norms[1]: shares[norms[0]]}
    yield swapped


def _score(copy: Copy) -> tuple[bool, int]:
    return copy.score


def _gap(match: tuple[float, Link]) -> float:
    return match[0]


def _exit_position(run: Run, unit: Unit) -> int:
    call = owner_call(run, unit.owner)
    return run.position[call.exits[0]] if call.exits else 0


def _fits(unit: Unit, other: Unit) -> bool:
    return unit.rows == other.rows and unit.is_like(other)


def _groups(ours: Sequence[Unit], theirs: Sequence[Unit]) -> tuple[list[Unit], list[Unit]] | None:
    """The first of `ours` with any that it shares a fused weight with, and what they are made of."""
    unit = ours[0]
    like = [each for each in theirs if each.is_like(unit)]
    for number, other in enumerate(like):
        if other.rows == unit.rows:
            fitting = [each for each in like[number : number + _AHEAD] if _fits(unit, each)]
            namesakes = [each for each in fitting if _word(each) == _word(unit) and not _word(unit).isdigit()]
            is_near = namesakes and _parent(namesakes[0]) == _parent(other)
            return [unit], [namesakes[0] if is_near else other]
        if len(unit.shape) == 1:
            continue
        split = _adding_up(ours, other)
        if split:
            return split, [other]
        fused = _adding_up(theirs[theirs.index(other) :], unit)
        if fused:
            return [unit], fused
    return None


def _parent(unit: Unit) -> str:
    return unit.owner.rpartition(".")[0]


def _adding_up(units: Sequence[Unit], whole: Unit) -> list[Unit]:
    """The first few units, if they are siblings whose rows together are as many as the whole's."""
    parts: list[Unit] = []
    for unit in units[: 2 * _MOST_FUSED]:
        if len(unit.shape) == 1:
            continue  # A norm of the queries may run before the keys are projected.
        if not unit.is_like(whole) or _parent(unit) != _parent(units[0]) or len(parts) == _MOST_FUSED:
            break
        parts.append(unit)
        if sum(each.rows for each in parts) == whole.rows:
            order = {"q": 0, "k": 1, "v": 2, "gate": 0, "up": 1}
            if all(_word(each) in order for each in parts):
                parts.sort(key=lambda each: order[_word(each)])
            return parts
    return []
