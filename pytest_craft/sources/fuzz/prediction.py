"""How much that is new a call will make the target do, and at what cost. Both are learnt from the target's feedback.

A call's gain is the sum, over its traits, of the trait's novelty times the yield of its aspect, times the richness of
its operator. Without feedback the yields keep their first values, and all operators are equally rich and costly.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from typing import Any, NamedTuple

from pytest_craft.sources.fuzz.feedback import Activity, Feedback
from pytest_craft.sources.fuzz.traits import BACKWARD, Traits

#: For each aspect, the reward that a trait which no call has had is expected to bring, before any is measured.
_IN_BOTH_PASSES = {"operator": 1.0, "group": 0.4, "option": 0.15, "layout": 0.05, "size": 0.05, "fusion": 0.04}
YIELDS = {
    **_IN_BOTH_PASSES,
    **{BACKWARD + aspect: value for aspect, value in _IN_BOTH_PASSES.items()},
    "dtype": 0.25,
    "options": 0.05,
    "setting": 0.05,
    "neighbour": 0.02,
}
#: A compiler writes these out element by element, so at first they are taken for so many times as costly as others.
_COSTLY_GROUPS = {"resampling": 8.0, "normalization": 2.0, "pooling": 2.0}
#: What a first value counts for: a yield's in traits, a cost's in calls, and a richness's in expected reward.
_PRIOR_TRAITS = 30.0
_PRIOR_CALLS, _PRIOR_GROUP_CALLS = 1.0, 4.0
_PRIOR_REWARD, _PRIOR_GROUP_REWARD = 4.0, 8.0
#: A call's cost with its gradient, beside its cost without, until both are measured.
_BACKWARD_COST = 2.2
#: What a call costs before the target does anything for it, in the target's unit of work.
_LEAST_WORK = 6.0
#: One call can reach hundreds of new lines, which says little more of its traits than a few dozen would.
_MOST_EVENTS = 63
#: Each count and each set stops growing here, so that a campaign of days keeps a bounded state.
MAX_COUNT = 500_000


@dataclass
class Ratio:
    """A total over what it was gathered from."""

    total: float = 0.0
    over: float = 0.0

    def add(self, total: float, over: float) -> None:
        self.total += total
        self.over += over

    def estimate(self, prior: float, weight: float) -> float:
        return (self.total + prior * weight) / (self.over + weight)


_UNKNOWN = Ratio()


class Chosen(NamedTuple):
    """A call that is about to run, with the novelty that it had in each aspect."""

    traits: Traits
    novelty: dict[str, float]


class Predictor:
    def __init__(self, has_feedback: bool) -> None:
        self.has_feedback = has_feedback
        #: How many calls have had each trait.
        self.counts: Counter[str] = Counter()
        self.events: set[str] = set()
        #: Rewards over novelty by aspect; rewards over expected rewards and work over calls, by operator.
        self._yields = {aspect: Ratio() for aspect in YIELDS}
        self._richness: dict[str, Ratio] = {}
        self._costs: dict[str, Ratio] = {}
        self.yields = dict(YIELDS)

    def gain(self, calls: Iterable[Traits]) -> float:
        """A trait that several of the calls have counts once."""
        total = 0.0
        counted = set()
        for call in calls:
            own = 0.0
            for name in call.names:
                if name not in counted:
                    counted.add(name)
                    own += self.yields[name.partition(" ")[0]] * _novelty(self.counts.get(name, 0))
            total += own * self._richness_of(call)
        return total

    def cost(self, calls: Iterable[Traits]) -> float:
        return sum(map(self._cost_of, calls))

    def score(self, calls: Sequence[Traits]) -> float:
        return self.gain(calls) / max(self.cost(calls), _LEAST_WORK)

    def _richness_of(self, call: Traits) -> float:
        of_group = self._richness.get(_group_key(call), _UNKNOWN).estimate(1.0, _PRIOR_GROUP_REWARD)
        return self._richness.get(call.operator, _UNKNOWN).estimate(of_group, _PRIOR_REWARD)

    def _cost_of(self, call: Traits) -> float:
        """An operator that has not run is like its group, and its gradient costs a multiple of its forward pass."""
        cost = 2 * _LEAST_WORK
        if self.has_feedback:
            cost *= _COSTLY_GROUPS.get(call.group, 1)
        cost = self._costs.get(_group_key(call), _UNKNOWN).estimate(cost, _PRIOR_GROUP_CALLS)
        cost = self._costs.get(call.operator, _UNKNOWN).estimate(cost, _PRIOR_CALLS)
        if call.gradient:
            cost = self._costs.get(_backward_key(call), _UNKNOWN).estimate(_BACKWARD_COST * cost, _PRIOR_CALLS)
        return cost

    def choose(self, call: Traits) -> Chosen:
        """From now on its traits count as tried, so that the rest of its batch differs from it."""
        novelty: dict[str, float] = {}
        for name in call.names:
            aspect = name.partition(" ")[0]
            novelty[aspect] = novelty.get(aspect, 0) + _novelty(self.counts[name])
            if name in self.counts or len(self.counts) < MAX_COUNT:
                self.counts[name] += 1
        return Chosen(call, novelty)

    def learn(self, models: Sequence[Mapping[str, Chosen]], feedback: Feedback) -> list[int]:
        """Takes each model's calls by their outputs, and gives the number of new events of each model."""
        holders: Counter[str] = Counter()
        for activities in feedback.models:
            for activity in activities.values():
                holders.update(event for event in activity.events if event not in self.events)
        found = []
        for calls, activities in zip(models, feedback.models, strict=True):
            shares = 0.0
            if activities:
                for output, chosen in calls.items():
                    activity = activities.get(output, Activity())
                    share = sum(1 / holders[event] for event in activity.events if event in holders)
                    self._charge(chosen.traits, activity.work)
                    if self.events:  # The first calls get the credit for all that every call does.
                        self._reward(chosen, math.log2(1 + min(share, _MOST_EVENTS)))
                    shares += share
            found.append(round(shares))
        if len(self.events) < MAX_COUNT:
            self.events.update(holders, feedback.others)
        self._estimate_yields()
        return found

    def _reward(self, chosen: Chosen, reward: float) -> None:
        """The aspects share the reward as they were expected to earn it."""
        call = chosen.traits
        expected = {aspect: self.yields[aspect] * novelty for aspect, novelty in chosen.novelty.items()}
        total = sum(expected.values())
        richness = self._richness_of(call)
        for aspect, novelty in chosen.novelty.items():
            self._yields[aspect].add(reward * expected[aspect] / total, novelty * richness)
        for key in (_group_key(call), call.operator):
            self._richness.setdefault(key, Ratio()).add(reward, total)

    def _charge(self, call: Traits, work: float) -> None:
        if call.gradient:
            self._costs.setdefault(_backward_key(call), Ratio()).add(_BACKWARD_COST * _LEAST_WORK + work, 1)
            work /= _BACKWARD_COST
        for key in (_group_key(call), call.operator):
            self._costs.setdefault(key, Ratio()).add(_LEAST_WORK + work, 1)

    def _estimate_yields(self) -> None:
        for aspect, ratio in self._yields.items():
            self.yields[aspect] = ratio.estimate(YIELDS[aspect], _PRIOR_TRAITS)

    def figures(self) -> dict[str, Any]:
        """For the report."""
        return {"target_events": len(self.events), "yields": {name: round(y, 4) for name, y in self.yields.items()}}

    def state(self) -> dict[str, Any]:
        state: dict[str, Any] = {"counts": dict(self.counts), "events": sorted(self.events)}
        for name, ratios in self._tables().items():
            state[name] = {key: astuple(ratio) for key, ratio in ratios.items()}
        return state

    def restore(self, state: Mapping[str, Any]) -> None:
        self.counts, self.events = Counter(state["counts"]), set(state["events"])
        for name, ratios in self._tables().items():
            for key, numbers in state[name].items():
                ratios[key] = Ratio(*numbers)
        self._estimate_yields()

    def _tables(self) -> dict[str, dict[str, Ratio]]:
        return {"yields": self._yields, "richness": self._richness, "costs": self._costs}


def _novelty(count: int) -> float:
    return 1 / (1 + count) ** 3


def _group_key(call: Traits) -> str:
    return f"any {call.group}"


def _backward_key(call: Traits) -> str:
    return f"{call.operator} backward"
