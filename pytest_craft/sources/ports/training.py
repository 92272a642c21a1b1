"""Training both models side by side, on the example.

Two free runs drift apart however right they are. So at each step the port gets the source's weights, and its
optimiser gets the source's gradients. The free runs are only plotted.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pytest_craft.engine import judged
from pytest_craft.errors import UsageError
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array
from pytest_craft.sources.ports.budget import RANDOM, Claim, fault_of
from pytest_craft.sources.ports.checks import Checks, gradient_claim, jittered, owner_call
from pytest_craft.sources.ports.layouts import Layout, Link, distance
from pytest_craft.sources.ports.mistake import Mistake
from pytest_craft.sources.ports.optimizers import Formulas
from pytest_craft.sources.ports.run import Run, Stimulus, Value
from pytest_craft.sources.ports.settings import contrast, differing, optimizer_settings
from pytest_craft.sources.ports.side import Side, load_afresh
from pytest_craft.sources.ports.statistics import state_claims

STEPS = {"quick": 5, "default": 10, "deep": 50}
#: An optimiser's epsilon shows only on small gradients, so every so many elements are scaled down on both sides.
_DAMPED_EVERY, _DAMPING = 8, 1e-4
_SCALAR = Layout((), (), ())


class Trainer:
    def __init__(self, checks: Checks, effort: str) -> None:
        self.checks, self.alignment, self.tally = checks, checks.alignment, checks.tally
        self.source, self.port = checks.source, checks.port
        if self.source.training is None or self.port.training is None:
            has, lacks = sorted((self.source, self.port), key=_has_no_training)
            raise UsageError(
                f'the {has.role} {has.spec} returns an "optimizer", and the {lacks.role} {lacks.spec} does not. '
                "Training is compared when both do"
            )
        self.steps = max(self.source.training.steps, self.port.training.steps) or STEPS[effort]
        self.their_targets = self.source.training.targets
        self.our_targets = _targets(self.their_targets, self.port.training.targets)
        self.formulas = Formulas(self.source, self.port)
        #: How many steps agreed.
        self.agreed = 0
        #: Each side's loss and learning rate at each step of its free run.
        self.curves: dict[str, dict[str, list[float]]] = {"loss": {}, "learning rate": {}}
        self._updates: list[Stimulus] = []
        self._largest: dict[str, Array] = {}

    def first_to_part(self) -> list[Mistake]:
        linked = {other for link in self.alignment.weights.values() for other in link.sources}
        weights = {name: self.source.weights[name].value for name in linked}
        self._require_all_trained()
        for step in range(1, self.steps + 1):
            theirs, ours, faults = self._evaluate(weights)
            if faults and "loss" not in faults and any(key.startswith("gradient") for key in faults):
                moved = {name: _nudged(name, value, self.source) for name, value in weights.items()}
                faults = {key: faults[key] for key in self._evaluate(moved)[2] if key in faults}
            for key, fault in faults.items():
                return [self._mistake(key, [ours.stimulus], fault, step)]
            if not self._is_finite(theirs, step):
                return []
            mistakes = self._update(weights, theirs, step)
            if mistakes:
                return mistakes
            self.agreed = step
        return []

    def _require_all_trained(self) -> None:
        trained = self.alignment.trained
        held = {other for link in trained.values() for other in link.sources}
        theirs = self.source.run(self._stimulus(self.source, {}))
        names = [name for name in self.source.weights if f"gradient {name}" in theirs.results and name not in held]
        names += [each.name for each in self.port.weights.values() if each.is_trained and each.name not in trained]
        ours = self.port.run(self._stimulus(self.port, {}))
        names = [name for name in names if f"gradient {name}" in {*theirs.results, *ours.results}]
        if names:
            listed = ", ".join(dict.fromkeys(names[:6]))
            self.checks.gaps.append(f"these weights are trained on one side only, and were held still: {listed}")

    def _is_finite(self, theirs: Run, step: int) -> bool:
        if np.isfinite(theirs.results["loss"].data).all():
            return True
        self.checks.gaps.append(f"the source's loss is not finite at step {step}, so training was compared no further")
        return False

    def _stimulus(self, side: Side, weights: Mapping[str, Value]) -> Stimulus:
        if side is self.source:
            return Stimulus(self.alignment.theirs.stimulus.forced, weights, targets=self.their_targets)
        return Stimulus(self.alignment.forced({}), weights, targets=self.our_targets)

    def _in_port(self, weights: Mapping[str, Value]) -> dict[str, Value]:
        links = self.alignment.weights
        return {name: link.of(weights, self.port.weights[name].value.dtype) for name, link in links.items()}

    def _evaluate(self, weights: Mapping[str, Value]) -> tuple[Run, Run, dict[str, Fault]]:
        """The loss, the gradients and the running statistics of one step, and those that differ."""
        stimulus = self._stimulus(self.source, dict(weights))
        theirs = self.source.run(stimulus, _wanted(self.source))
        ours = self.port.run(self._stimulus(self.port, self._in_port(weights)), _wanted(self.port))
        for side, run in ((self.source, theirs), (self.port, ours)):
            if run.results["loss"].data.size != 1:
                raise UsageError(f'the "loss" of {side.spec} gives {run.results["loss"].describe()}, not one number')
        link = Link(("loss",), _SCALAR)
        got = Value(ours.results["loss"].data.reshape(()), ours.results["loss"].dtype)
        claims = {"loss": Claim(got, link.of(theirs.results, theirs.results["loss"].dtype), link)}
        for name, link in self.alignment.trained.items():
            claim = gradient_claim(theirs, ours, name, link, self.port.weights[name].value)
            if claim:
                claims[f"gradient {name}"] = claim
        claims |= state_claims(self.alignment, theirs, ours, self.tally.notes)
        faults = self.checks.budget.faults(stimulus, theirs, claims)
        gap = f"training was not judged: {RANDOM}"
        if any(each.detail == RANDOM for each in faults.values()) and gap not in self.checks.gaps:
            self.checks.gaps.append(gap)
        return theirs, ours, self.checks.count("gradient", claims, faults)

    def _update(self, weights: dict[str, Value], evaluated: Run, step: int) -> list[Mistake]:
        """One step of both optimisers, which brings `weights` up to date."""
        gradients = {}
        for link in self.alignment.trained.values():
            for name in link.sources:
                if f"gradient {name}" in evaluated.results:
                    gradients[name] = _damped(evaluated.results[f"gradient {name}"])
        if not gradients:
            raise UsageError(f'the "loss" of {self.source.spec} depends on no weight that both models train')
        theirs = self.source.run(Stimulus(weights=dict(weights), gradients=gradients))
        before = self._in_port(weights)
        given = {}
        for name, link in self.alignment.trained.items():
            if any(other in gradients for other in link.sources):
                given[name] = Value(_joined(link, gradients, weights, link.is_sum), before[name].dtype)
        self._updates.append(Stimulus(weights={name: before[name] for name in given}, gradients=given))
        ours = self.port.run(self._updates[-1])
        updates = {name: theirs.results[f"update {name}"] for name in gradients}
        rate = float(theirs.results["learning rate"].data)
        faults = {}
        for name in given:
            link, got = self.alignment.trained[name], ours.results[f"update {name}"]
            expected = _joined(link, updates, weights, False)
            other_way = expected + self.formulas.difference(name, before[name].data, given[name].data, rate, step)
            if distance(got.data, other_way) < distance(got.data, expected):
                expected = other_way
                self.tally.notes.add("convention", self.port.target.name, self.formulas.sentence)
            claim = Claim(got, Value(expected, weights[link.sources[0]].dtype), link)
            fault = fault_of(
                self.port.target, claim, self._spread(name, before[name], expected), self.checks.budget.rule
            )
            is_wrong = fault is not None and fault.verdict != "unjudged"
            judged.count(self.tally.result.judged, "value", fault.detail if fault and not is_wrong else "")
            if fault and is_wrong:
                faults[name] = fault
        if faults:
            return [self._update_mistake(faults, theirs, ours, step)]
        _advance(weights, evaluated, theirs)
        return []

    def _spread(self, name: str, weight: Value, update: Array) -> Array:
        """The new weight is rounded; and an update is a sum of earlier ones, over a correction that loses digits."""
        self._largest[name] = np.maximum(self._largest.get(name, 0), np.abs(update))
        beta2 = (optimizer_settings(self.port) | self.formulas.theirs).get("beta2", 0)
        roundings = 8 + 0.5 / max(1 - beta2, 1e-6)
        eps = dtypes.limits(weight.dtype).eps
        return np.asarray(eps * (0.6 * np.abs(weight.data) + roundings * self._largest[name]))

    def _update_mistake(self, faults: Mapping[str, Fault], theirs: Run, ours: Run, step: int) -> Mistake:
        rates = ours.results["learning rate"], theirs.results["learning rate"]
        rate_fault = fault_of(self.port.target, Claim(*rates, Link(("learning rate",), _SCALAR)), None, None)
        name = min(faults, key=self._size)
        stimuli = self._updates
        assert self.port.training is not None
        if not self.port.training.settings.get("clips"):  # Clipping makes each update depend on every gradient.
            stimuli = [_only(each, name) for each in stimuli]
        if rate_fault and np.isfinite([each.data for each in rates]).all():
            mistake = self._mistake("learning rate", stimuli, rate_fault, step)
            whose = "the schedule differs: " * (step > 1)
            mistake.causes = [
                whose + contrast(f"at step {step} the learning rate", *(float(each.data) for each in rates))
            ]
            return mistake
        mistake = self._mistake(f"update {name}", stimuli, faults[name], step)
        here, there = optimizer_settings(self.port), optimizer_settings(self.source)
        for setting in differing(here, there):
            mistake.causes.append(contrast(setting, here[setting], there[setting]))
        if mistake.causes or len(faults) == len(self.alignment.trained):
            mistake.ours, mistake.theirs = self.alignment.ours.root, self.alignment.theirs.root
        elif self.alignment.trained[name].is_sum:
            summed = " and ".join(self.alignment.trained[name].sources)
            mistake.causes.append(f"the source trains both {summed}, so their sum moves twice as fast. Freeze one")
        if len(faults) < len(self.alignment.trained):
            listed = ", ".join(list(faults)[:8]) + ", ..." * (len(faults) > 8)
            mistake.remarks.append(f"{len(faults)} of {len(self.alignment.trained)} weights part there: {listed}")
        return mistake

    def _size(self, name: str) -> int:
        return self.port.weights[name].value.data.size

    def _mistake(self, key: str, stimuli: Sequence[Stimulus], fault: Fault, step: int) -> Mistake:
        ours, theirs = self.alignment.ours.root, self.alignment.theirs.root
        symptom, what = key, f"the {key}"
        if key not in ("loss", "learning rate"):
            symptom, name = key.split(" ", 1)
            what = f"the {symptom} of {name}"
            ours = owner_call(self.alignment.ours, self.port.weights[name].owners[0])
            other = self.alignment.weights[name].sources[0]
            theirs = owner_call(self.alignment.theirs, self.source.weights[other].owners[0])
        mistake = Mistake(symptom, ours, theirs, key, stimuli, fault, f"{what} at step {step}", is_training=True)
        mistake.remarks.append(f"the first to part in training is {mistake.what}")
        if key == "loss" and fault.expected and fault.observed:
            factor = float(fault.observed / fault.expected)
            if any(abs(each - round(each)) < 1e-4 * each and each > 1.5 for each in (factor, 1 / factor)):
                mistake.causes.append(f"the loss is the source's times {factor:.4g}, as when one sums and one averages")
        return mistake

    def record_curves(self) -> None:
        """Each side trains by itself, with a new optimiser."""
        load_afresh(self.source, self.port)
        for side in (self.source, self.port):
            weights = {name: weight.value for name, weight in side.weights.items()}
            losses, rates = [], []
            for _ in range(self.steps):
                evaluated = side.run(self._stimulus(side, weights), _wanted(side))
                gradients = {}
                for name in filter(evaluated.results.__contains__, map("gradient {}".format, weights)):
                    gradients[name.removeprefix("gradient ")] = evaluated.results[name]
                if not gradients or not np.isfinite(evaluated.results["loss"].data).all():
                    break
                updated = side.run(Stimulus(weights=dict(weights), gradients=gradients))
                losses.append(float(evaluated.results["loss"].data.mean()))
                rates.append(float(updated.results["learning rate"].data))
                _advance(weights, evaluated, updated)
            name = f"{side.role} ({side.target.name})"
            self.curves["loss"][name] = losses
            if np.isfinite(rates).all():
                self.curves["learning rate"][name] = rates

    def details(self) -> dict[str, Any]:
        return {"steps": self.steps, "agreed": self.agreed, "curves": self.curves}


def _has_no_training(side: Side) -> bool:
    return side.training is None


def _targets(theirs: Sequence[Value], ours: Sequence[Value]) -> Sequence[Value]:
    """The source's, unless the port has them in a layout or an encoding of its own."""
    if not ours:
        return theirs
    if len(ours) != len(theirs):
        return ours
    chosen = []
    for own, other in zip(ours, theirs, strict=True):
        if own.data.shape == other.data.shape and own.mark != other.mark:
            own = Value(other.data, own.dtype)
        elif np.squeeze(own.data).shape == np.squeeze(other.data).shape and own.mark != other.mark:
            own = Value(other.data.reshape(own.data.shape), own.dtype)
        chosen.append(own)
    return chosen


def _wanted(side: Side) -> list[str]:
    return ["loss", *(f"{kind} {name}" for name in side.weights for kind in ("gradient", "state"))]


def _nudged(name: str, value: Value, side: Side) -> Value:
    if not side.weights[name].is_trained:
        return value
    return Value(jittered(np.random.default_rng(0), value.data), value.dtype)


def _damped(gradient: Value) -> Value:
    data = gradient.data.copy()
    data.reshape(-1)[_DAMPED_EVERY - 1 :: _DAMPED_EVERY] *= _DAMPING
    return Value(data, gradient.dtype)


def _joined(link: Link, values: Mapping[str, Value], like: Mapping[str, Value], only_first: bool) -> Array:
    """What a link makes of the values, with zeros for those that are missing."""
    arrays, is_taken = [], False
    for name in link.sources:
        if name in values and not is_taken:
            arrays.append(values[name].data)
            is_taken = only_first
        else:
            arrays.append(np.zeros_like(like[name].data))
    return link.arrange(arrays)


def _only(stimulus: Stimulus, name: str) -> Stimulus:
    assert stimulus.gradients is not None
    return replace(stimulus, weights={name: stimulus.weights[name]}, gradients={name: stimulus.gradients[name]})


def _advance(weights: dict[str, Value], evaluated: Run, updated: Run) -> None:
    for name, value in weights.items():
        if f"update {name}" in updated.results:
            weights[name] = Value(value.data + updated.results[f"update {name}"].data, value.dtype)
        elif f"state {name}" in evaluated.results:
            weights[name] = evaluated.results[f"state {name}"]
