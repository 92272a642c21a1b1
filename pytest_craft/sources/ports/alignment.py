"""Finding the points at which the port has what the source has, or should have.

A linked point is *forced*: the source's value goes on from it. So each stretch of the port's code gets the source's
inputs, and no error is inherited. Points are linked by their values. Where a mistake has changed a value past
recognition, `guesses` proposes links, and one is kept if the points after it then come right.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from pytest_craft.errors import UsageError
from pytest_craft.sources.ports.inputs import input_ways, source_inputs
from pytest_craft.sources.ports.layouts import (
    NEAR,
    Link,
    channel_links,
    distance,
    is_same,
    layouts,
    nearest,
    usual_layouts,
)
from pytest_craft.sources.ports.pairs import Pairs
from pytest_craft.sources.ports.run import Call, Mark, Run, Stimulus, Value, is_exit
from pytest_craft.sources.ports.side import ModelError, Side
from pytest_craft.sources.ports.weights import links_by_module, links_by_value


class Alignment:
    def __init__(self, source: Side, port: Side) -> None:
        self.source, self.port = source, port
        self.ways = ways = input_ways(source, port)
        #: The source's run on its example.
        self.theirs = source.run(Stimulus(source_inputs(source)))
        if not self.theirs.root.exits:
            raise UsageError(f"the source {source.spec} gave no tensor")
        self.expected = {key: self.theirs.passed(key) for key in self.theirs.points}
        self._by_size: dict[int, list[str]] = defaultdict(list)
        seen: set[int] = set()
        for key, value in self.expected.items():
            if value.is_telling and id(value) not in seen:
                seen.add(id(value))
                self._by_size[value.data.size].append(key)
        #: By the port's point, without the model's inputs.
        self.links: dict[str, Link] = {}
        self._values: dict[Link, Value] = {}
        self._dtypes = {f"#0:in{number}": value.dtype for number, (_, value) in enumerate(port.inputs)}
        self.inputs = ways[0]
        #: The port's run with nothing forced but its inputs, and its latest with all the links forced.
        self.free = self.ours = self._first_run(ways)
        if not self.ours.root.exits:
            raise UsageError(f"the port {port.spec} gave no tensor")

    def _first_run(self, ways: Sequence[dict[str, Link]]) -> Run:
        """Where the shapes allow several layouts of the inputs, the right one gives most of the source's values."""
        runs: list[tuple[int, int, Run, dict[str, Link]]] = []
        failure = None
        for self.inputs in ways:
            try:
                run = self.run({})
            except ModelError as error:
                failure = failure or error
                continue
            count = 0
            if len(ways) > 1:
                count = sum(bool(self.matches(run.results[key])) for key in run.points)
            runs.append((count, -len(runs), run, self.inputs))
        if not runs:
            raise UsageError(f"{failure}. Its inputs were the source's example")
        _, _, run, self.inputs = max(runs)
        return run

    @cached_property
    def weights(self) -> dict[str, Link]:
        """By the name of the port's weight."""
        return links_by_value(self.source, self.port)

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs(self.source, self.port, self.weights, self.theirs, self.free)

    def value(self, key: str, link: Link) -> Value:
        """What the source has for a point, in the port's layout."""
        if link not in self._values:
            self._values[link] = link.of(self.expected, self._dtypes[key])
        return self._values[link]

    def forced(self, links: Mapping[str, Link]) -> dict[str, Value]:
        return {key: self.value(key, link) for key, link in {**self.inputs, **links}.items()}

    def run(self, links: Mapping[str, Link]) -> Run:
        run = self.port.run(Stimulus(self.forced(links)))
        for key in run.points:
            self._dtypes.setdefault(key, run.results[key].dtype)
        return run

    def gap(self, run: Run, key: str, link: Link) -> float:
        if key not in run.results:
            return float("inf")
        return distance(run.results[key].data, self.value(key, link).data)

    def is_apart(self, run: Run, key: str) -> bool:
        return not self.is_same(self.gap(run, key, self.links[key]), key, self.links[key])

    def is_same(self, gap: float, key: str, link: Link) -> bool:
        return is_same(gap, self.expected[link.sources[0]].dtype) or is_same(gap, self._dtypes[key])

    def apart(self) -> list[str]:
        return [key for key in self.ours.points if key in self.links and self.is_apart(self.ours, key)]

    def matches(self, value: Value) -> list[tuple[float, Link]]:
        """The source's values that are near, in the source's order."""
        found = []
        if value.is_telling:
            for key in self._by_size[value.data.size]:
                near = nearest(value.data, self.expected[key].data, layouts)
                if near:
                    found.append((near[0], Link((key,), near[1])))
        return found

    def _output_matches(self, value: Value) -> Iterator[tuple[float, Link]]:
        for key in self.theirs.root.exits:
            near = nearest(value.data, self.expected[key].data, usual_layouts)
            if near:
                yield near[0], Link((key,), near[1])

    def fused_links(self, run: Run, key: str) -> list[Link]:
        """For the result of a fused or split module: those channels of its counterparts that its weight has."""
        call = run.points[key]
        if call.height or key not in call.exits[:1]:
            return []
        for weight in self.port.weights_of(call.path):
            link = self.weights.get(weight.name)
            if link is None or link.rows is None or weight.value.data.ndim < 2:
                continue
            keys = [f"{self.source.weights[name].owners[0]}#{call.number}:out0" for name in link.sources]
            if all(each in self.expected for each in keys):
                return channel_links(run.results[key].data, {each: self.expected[each] for each in keys}, link.rows)
        return []

    def claimed(self) -> set[Mark]:
        """The source's values that some point of the port stands for."""
        marks: set[Mark] = set()
        for link in (*self.inputs.values(), *self.links.values()):
            if link.rows is None:
                marks.update(self.expected[key].mark for key in link.sources)
        return marks

    def is_explained(self, run: Run, key: str) -> bool:
        """Whether a point has the numbers of a forced one, or exactly the source's."""
        mark = run.results[key].mark
        origin = run.origins.get(mark)
        return key in self.links or origin in run.stimulus.forced or mark in self.theirs.origins

    def extend(self) -> None:
        """Link all that can be linked by value. Forcing those points may bring further ones near."""
        while True:
            found = self._new_links()
            if not found:
                return
            self.links |= found
            try:
                self.ours = self.run(self.links)
            except ModelError as error:
                raise UsageError(f"{error}. Its modules were given the source's values") from None

    def _new_links(self) -> dict[str, Link]:
        """The nearest pairs go first, so that a value that is only like another's does not take its place."""
        run, found = self.ours, {}
        candidates: list[tuple[float, int, int, str, Link]] = []
        for key in run.points:
            for gap, link in self._candidates(key):
                candidates.append((gap, run.position[key], len(candidates), key, link))
        claimed = self.claimed()
        outputs = {self.links[key].sources[0] for key in run.root.exits if key in self.links}
        again = {run.results[key].mark for key in self.links if key in run.results}
        for gap, _, _, key, link in sorted(candidates):
            mark = self.expected[link.sources[0]].mark
            if key in found:
                continue
            if key in run.root.exits:
                if link.sources[0] not in outputs:
                    found[key] = link
                    outputs.add(link.sources[0])
            elif link.rows is not None:
                found[key] = link
            elif mark not in claimed or self.is_same(gap, key, link) or run.results[key].mark in again:
                found[key] = link
                claimed.add(mark)
        return found

    def _candidates(self, key: str) -> Iterator[tuple[float, Link]]:
        run = self.ours
        value = run.results[key]
        if key in self.links or key in self.inputs:
            return
        if key in run.root.exits:
            yield from self._output_matches(value)
        elif run.origins.get(value.mark) == key:
            yield from self.matches(value)
            for link in self.fused_links(run, key):
                gap = distance(value.data, link.of(self.expected, value.dtype).data)
                if gap <= NEAR:
                    yield gap, link

    def missing_outputs(self) -> list[str]:
        """The port's outputs that should have a link and have none. One side may give more than the other."""
        ours, theirs = self.ours.root.exits, self.theirs.root.exits
        left = [key for key in ours if key not in self.links]
        return left[: max(min(len(ours), len(theirs)) - (len(ours) - len(left)), 0)]

    def twins(self) -> dict[Call, Call]:
        """The calls that take and give the same numbers on both sides, once the links are forced."""
        by_ends: dict[tuple[Mark | None, Mark], list[Call]] = defaultdict(list)
        for call in self.theirs.calls.values():
            if call.exits:
                by_ends[_ends(self.theirs, call)].append(call)
        found = {self.ours.root: self.theirs.root}
        for call in self.ours.calls.values():
            if not call.caller or not call.exits or not self.ours.passed(call.exits[0]).is_telling:
                continue
            fitting = by_ends[_ends(self.ours, call)]
            level = [each for each in fitting if (each.height == 0) == (call.height == 0) and each.caller]
            paired = [each for each in self.pairs.counterparts(call) if each in fitting]
            for other in (*paired, *level, *fitting):
                if other.caller:
                    found.setdefault(call, other)
        return found

    def link_other_weights(self) -> None:
        """Once the modules are paired, so are the weights that their values alone did not place."""
        others = {call.path: [other.path] for call, other in self.twins().items()}
        for path in self.port.kinds:
            paths = self.pairs.paths.get(path, [])
            has_links = any(each.name in self.weights for each in self.port.weights_of(path))
            if not has_links:
                paths = others.get(path, [])
            self.weights |= links_by_module(self.source, self.port, self.weights, path, paths)

    @cached_property
    def trained(self) -> dict[str, Link]:
        """The weights that both sides train. A copy of a tied weight has only a part of its gradient."""
        held: Counter[str] = Counter()
        for name, link in self.weights.items():
            for other in link.sources:
                held[other] += min(self.port.weights[name].value.data.size, self.source.weights[other].value.data.size)
        links = {}
        for name, link in self.weights.items():
            theirs = [self.source.weights[other] for other in link.sources]
            is_copy = any(held[each.name] > each.value.data.size for each in theirs)
            if self.port.weights[name].is_trained and any(each.is_trained for each in theirs) and not is_copy:
                links[name] = link
        return links

    def is_computed_at(self, key: str) -> bool:
        """Whether a point of the source is the exit of a leaf that made its values."""
        call = self.theirs.points[key]
        is_first = self.theirs.origins[self.expected[key].mark] == key
        return is_exit(key) and not call.height and key == call.exits[0] and is_first and call.caller is not None


def _ends(run: Run, call: Call) -> tuple[Mark | None, Mark]:
    entry = None
    for key in run.floating(call.entries)[:1]:
        entry = run.passed(key).mark
    return entry, run.passed(call.exits[0]).mark
