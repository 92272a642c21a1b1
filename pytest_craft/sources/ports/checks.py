"""The checks of an aligned port: values, running statistics, other inputs, and gradients."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from pytest_craft.engine import judged
from pytest_craft.engine.tally import Tally
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program.tensor import Array, cotangent
from pytest_craft.sources.ports.alignment import Alignment
from pytest_craft.sources.ports.budget import Budget, Claim
from pytest_craft.sources.ports.layouts import Link, nearest
from pytest_craft.sources.ports.mistake import Mistake, culprits, describe_point
from pytest_craft.sources.ports.run import Call, Run, Stimulus, Value, is_exit, is_inside
from pytest_craft.sources.ports.side import ModelError
from pytest_craft.sources.ports.statistics import state_claims

#: Every module's result is scaled by these. Small inputs show an epsilon, and large ones a clamp or an approximation.
SCALES = (1 / 64, 8.0)
#: A gradient must still differ when the values move by this share, which takes them off any kink or tie.
_JITTER = 1e-3


@dataclass(frozen=True)
class _Inputs:
    """What each side's points are forced to, and the source's run that the values came from."""

    theirs: dict[str, Value]
    ours: dict[str, Value]
    run: Run


class Checks:
    def __init__(self, alignment: Alignment, budget: Budget, tally: Tally) -> None:
        self.alignment, self.budget, self.tally = alignment, budget, tally
        self.source, self.port = alignment.source, alignment.port
        self.links = {key: alignment.links[key] for key in alignment.ours.points if key in alignment.links}
        self.twins = alignment.twins()
        self.example = self._inputs(alignment.theirs)
        #: One for each module at fault, by its path.
        self.mistakes: dict[str, Mistake] = {}
        #: Why a pass would not mean that a fault had been seen.
        self.gaps: list[str] = []
        self.has_gradients = False

    def run(self) -> list[Mistake]:
        """In the order of execution."""
        self._values(self.example, self.alignment.ours, "")
        self._statistics()
        for scale in SCALES:
            self._scaled(scale)
        position = self.alignment.ours.position
        forward = sorted(self.mistakes.values(), key=partial(_position, position))
        if not forward and not self.gaps:
            self._end_to_end()
        try:
            self._gradients()
        except ModelError as error:
            self.gaps.append(f"the gradients were not compared: {error}")
        return list(dict.fromkeys([*forward, *self.mistakes.values()]))

    def _inputs(self, run: Run) -> _Inputs:
        links = {**self.alignment.inputs, **self.links}
        theirs = {key: run.passed(key) for link in links.values() for key in link.sources}
        ours = self.alignment.forced(self.links)
        if run is not self.alignment.theirs:
            ours = {key: link.of(theirs, ours[key].dtype) for key, link in links.items()}
        return _Inputs(theirs, ours, run)

    def count(self, check: str, claims: Mapping[str, Claim], faults: Mapping[str, Fault]) -> dict[str, Fault]:
        """Gives the faults that are differences."""
        result = self.tally.result
        result.cases, result.valid, result.compared = result.cases + 1, result.valid + 1, result.compared + 1
        wrong = {}
        for key in claims:
            reason = ""
            if key in faults and faults[key].verdict == "unjudged":
                reason = faults[key].detail
            elif key in faults:
                wrong[key] = faults[key]
            judged.count(result.judged, check, reason)
        return wrong

    def _values(self, inputs: _Inputs, run: Run, remark: str) -> None:
        claims = {}
        for key, link in self.links.items():
            is_replaced = any(name in inputs.run.stimulus.forced for name in link.sources)
            if key not in run.results or (remark and is_replaced and key not in self._cuts):
                continue
            values = inputs.run.results if remark else inputs.theirs
            expected = link.of(values, inputs.theirs[link.sources[0]].dtype)
            counted = np.isfinite(expected.data) if remark else None
            claims[key] = Claim(run.results[key], expected, link, counted=counted)
        faults = self.budget.faults(Stimulus(inputs.theirs), inputs.run, claims)
        for key, fault in faults.items():
            if fault.verdict == "unjudged" and not remark:
                self.gaps.append(f"{describe_point(run.points[key], key)} was not judged: {fault.detail}")
        for key, fault in self.count("value", claims, faults).items():
            ours, theirs = culprits(self.alignment, key)
            what = describe_point(run.points[key], key)
            mistake = Mistake(fault.check, ours, theirs, key, [run.stimulus], fault, what)
            if remark:
                mistake.remarks, mistake.their_stimulus = [remark], Stimulus(inputs.theirs)
            self.mistakes.setdefault(ours.path, mistake)

    def _statistics(self) -> None:
        alignment, run = self.alignment, self.alignment.ours
        claims = state_claims(alignment, alignment.theirs, run, self.tally.notes)
        if not claims:
            return
        faults = self.budget.faults(Stimulus(self.example.theirs), alignment.theirs, claims)
        for key, fault in self.count("value", claims, faults).items():
            name = key.removeprefix("state ")
            ours = owner_call(run, self.port.weights[name].owners[0])
            theirs = owner_call(alignment.theirs, self.source.weights[claims[key].link.sources[0]].owners[0])
            mistake = Mistake("state", ours, theirs, key, [run.stimulus], fault, f"{name} after one run")
            self.mistakes.setdefault(ours.path, mistake)

    @cached_property
    def _cuts(self) -> set[str]:
        """The links that are a leaf's exit on both sides. Nothing else has their values, so they can be changed."""
        alignment, run = self.alignment, self.alignment.ours
        covered: Counter[str] = Counter()
        candidates = []
        for key, link in self.links.items():
            call, value = run.points[key], self.example.ours[key]
            is_made_here = is_exit(key) and not call.height and run.origins[value.mark] == key and not value.is_whole
            if is_made_here and key == call.exits[0] and all(map(alignment.is_computed_at, link.sources)):
                candidates.append(key)
                for name in link.sources:
                    covered[name] += min(value.data.size, alignment.expected[name].data.size)
        cuts = set()
        for key in candidates:
            if all(covered[name] == alignment.expected[name].data.size for name in self.links[key].sources):
                cuts.add(key)
        return cuts

    def _changed(self, change: Callable[[Array], Array]) -> _Inputs | None:
        """The model's inputs and the cuts changed alike on both sides. None if the source does not take that."""
        forced = dict(self.alignment.theirs.stimulus.forced)
        keys = [key for key, value in forced.items() if not value.is_whole]
        for cut in sorted(self._cuts):
            keys += self.links[cut].sources
        for key in keys:
            value = self.alignment.expected[key]
            forced[key] = Value(change(value.data), value.dtype)
        try:
            run = self.source.run(Stimulus(forced), self.example.theirs)
        except ModelError:
            return None
        for key, value in self.example.theirs.items():
            if key not in run.results or run.results[key].data.shape != value.data.shape:
                return None
        return self._inputs(run)

    def _scaled(self, scale: float) -> None:
        inputs = self._changed(partial(np.multiply, scale))
        try:
            if inputs:
                remark = f"it shows when the modules' inputs are scaled by {scale:g}, and not on the example"
                self._values(inputs, self.port.run(Stimulus(inputs.ours), self.links), remark)
                return
        except ModelError:
            pass
        self.tally.notes.add("invalid", self.source.target.name, "a model does not take scaled values at its modules")

    def _end_to_end(self) -> None:
        """Differences that each stay within their module's budget could add up."""
        alignment, run = self.alignment, self.alignment.free
        claims = {}
        for key in run.root.exits:
            if key in self.links:
                link = self.links[key]
                expected = link.of(alignment.expected, alignment.expected[link.sources[0]].dtype)
                claims[key] = Claim(run.results[key], expected, link)
        faults = self.budget.faults(alignment.theirs.stimulus, alignment.theirs, claims)
        for key, fault in self.count("value", claims, faults).items():
            what = describe_point(run.root, key)
            mistake = Mistake(fault.check, alignment.ours.root, alignment.theirs.root, key, [run.stimulus], fault, what)
            mistake.remarks.append("each module is within its own budget, and the whole is not")
            self.mistakes.setdefault("", mistake)

    def _gradients(self) -> None:
        """Only the whole model's gradients must agree in any case. If they do not, its modules say where they part."""
        root = self.alignment.ours.root
        whole = {}
        if not self.mistakes:
            whole = self._lasting([root])
            if not whole:
                return
        for height in range(root.height):
            calls = []
            for call in self.twins:
                if call.height == height and not any(is_inside(path, call.path) for path in self.mistakes):
                    calls.append(call)
            for call, mistake in self._lasting(calls).items():
                self.mistakes.setdefault(call.path, mistake)
        if not self.mistakes:
            self.mistakes[""] = whole[root]

    def _lasting(self, calls: Sequence[Call]) -> dict[Call, Mistake]:
        found = self._backward(self.example, calls)
        if not found:
            return found
        moved = self._changed(partial(jittered, np.random.default_rng(0)))
        if moved is None:
            return found
        again = self._backward(moved, list(found))
        return {call: mistake for call, mistake in found.items() if call in again}

    def _ends(self, call: Call) -> tuple[dict[str, Link], dict[str, Link]] | None:
        """The entries that a call is differentiated for, and the exits that get a cotangent."""
        alignment, run, other = self.alignment, self.alignment.ours, self.twins[call]
        if call.caller is None:
            entries = {key: link for key, link in alignment.inputs.items() if self._is_real(link)}
            exits = {key: self.links[key] for key in call.exits if key in self.links}
            return entries, {key: link for key, link in exits.items() if self._is_real(link)}
        ends: list[dict[str, Link]] = [{}, {}]
        for links, ours, theirs in zip(ends, (call.entries, call.exits), (other.entries, other.exits), strict=True):
            for key, name in zip(run.floating(ours)[:1], alignment.theirs.floating(theirs), strict=False):
                near = nearest(run.passed(key).data, alignment.expected[name].data)
                if near is None or not run.passed(key).is_telling:
                    return None
                links[key] = Link((name,), near[1])
        return ends[0], ends[1]

    def _is_real(self, link: Link) -> bool:
        return not self.alignment.expected[link.sources[0]].is_whole

    def _backward(self, inputs: _Inputs, calls: Sequence[Call]) -> dict[Call, Mistake]:
        """The calls, of which none is inside another, each differentiated by itself in one run a side."""
        entries: dict[str, Link] = {}
        exits: dict[str, Link] = {}
        holders: dict[str, Call] = {}
        used: set[Call] = set()
        for call in calls:
            ends = self._ends(call)
            if ends and ends[1] and self.twins[call] not in used:
                used.add(self.twins[call])
                entries, exits = entries | ends[0], exits | ends[1]
                holders |= dict.fromkeys([*ends[0], *self._trained_inside(call)], call)
        if not holders:
            return {}
        theirs, ours = self._backward_stimuli(inputs, entries, exits)
        links = {name: entries.get(name) or self.alignment.weights[name] for name in holders}
        exact = self.source.run(theirs, {f"gradient {name}" for link in links.values() for name in link.sources})
        run = self.port.run(ours, [f"gradient {name}" for name in holders])
        claims = {}
        for name, link in links.items():
            value = ours.forced.get(name) or self.port.weights[name].value
            claim = gradient_claim(exact, run, name, link, value)
            if name in entries and claim:
                # Where a value is 0, frameworks break ties differently, and the ReLU that made it drops the gradient.
                claim = replace(claim, counted=np.isfinite(claim.expected.data) & (value.data != 0))
            if claim:
                claims[f"gradient {name}"] = claim
        self.has_gradients = True
        found: dict[Call, Mistake] = {}
        for key, fault in self.count("gradient", claims, self.budget.faults(theirs, exact, claims)).items():
            name = key.removeprefix("gradient ")
            call = holders[name]
            if name in entries:
                name = describe_point(call, name)
            mistake = Mistake("gradient", call, self.twins[call], key, [ours], fault, f"the gradient of {name}")
            if call not in found or (_is_cut_off(fault) and not _is_cut_off(found[call].fault)):
                found[call] = mistake
        return found

    def _backward_stimuli(
        self, inputs: _Inputs, entries: Mapping[str, Link], exits: Mapping[str, Link]
    ) -> tuple[Stimulus, Stimulus]:
        run, expected = inputs.run, self.alignment.expected
        their_forced, our_forced = dict(inputs.theirs), dict(inputs.ours)
        for key, link in entries.items():
            origin = self.alignment.theirs.origins[expected[link.sources[0]].mark]
            value = expected[link.sources[0]]
            if run is not self.alignment.theirs and origin != link.sources[0]:
                value = Value(jittered(np.random.default_rng(1), value.data), value.dtype)
            their_forced.setdefault(link.sources[0], value)
            our_forced[key] = link.of(their_forced, self.alignment.ours.results[key].dtype)
        their_cotangents, our_cotangents = {}, {}
        for key, link in exits.items():
            value = expected[link.sources[0]]
            their_cotangents[link.sources[0]] = Value(cotangent(value.data.shape), value.dtype)
            our_cotangents[key] = link.of(their_cotangents, self.alignment.ours.results[key].dtype)
        their_leaves = [link.sources[0] for link in entries.values()]
        theirs = Stimulus(their_forced, cotangents=their_cotangents, leaves=their_leaves)
        return theirs, Stimulus(our_forced, cotangents=our_cotangents, leaves=list(entries))

    def _trained_inside(self, call: Call) -> list[str]:
        """Those whose source is inside the twin, which among cloned layers need not be so."""
        names, theirs = [], {each.name for each in self.source.weights_inside(self.twins[call].path)}
        for weight in self.port.weights_inside(call.path):
            link = self.alignment.trained.get(weight.name)
            if link and theirs.issuperset(link.sources):
                names.append(weight.name)
        return names


def jittered(generator: np.random.Generator, data: Array) -> Array:
    return np.asarray(data * generator.uniform(1 - _JITTER, 1 + _JITTER, data.shape).astype(np.float32))


def _is_cut_off(fault: Fault) -> bool:
    """A gradient that is missing altogether says most about the cause."""
    return fault.observed is not None and not fault.observed.any()


def _position(position: Mapping[str, int], mistake: Mistake) -> int:
    return position.get(mistake.key) or position[(mistake.ours.exits or mistake.ours.entries)[0]]


def owner_call(run: Run, path: str) -> Call:
    """The first call of a module; or, if it is never called, of the one around it."""
    while f"{path}#0" not in run.calls:
        path = re.sub(r"\.?[^.]*$", "", path, count=1)
    return run.calls[f"{path}#0"]


def gradient_claim(exact: Run, run: Run, name: str, link: Link, value: Value) -> Claim | None:
    """No gradient counts as zeros. None if the source has only some of those that a fused weight needs."""
    given = [exact.results.get(f"gradient {other}") for other in link.sources]
    got = run.results.get(f"gradient {name}") or Value(np.zeros_like(value.data), value.dtype)
    if not any(given):
        return Claim(got, Value(np.zeros_like(value.data), value.dtype), link, "gradient ")
    first = next(filter(None, given))
    if link.is_sum:
        arrays = [first.data] + [np.zeros_like(first.data)] * (len(given) - 1)
    elif all(given):
        arrays = [each.data for each in filter(None, given)]
    else:
        return None
    return Claim(got, Value(link.arrange(arrays), first.dtype), link, "gradient ")
