"""The two levels of guidance: a tournament among models, and a roulette over operators."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pytest_craft.program.tensor import Array
from pytest_craft.sources.fuzz.guided import critic
from pytest_craft.sources.fuzz.guided.genome import Edge, Graph
from pytest_craft.sources.graph.call import Shape

CRITERIA = ("time", "variety", "performance")
MODES = ("fused", "performance", "variety", "time", "random")
#: The newest models, which are both the population and the rows of CRITIC's matrix.
CAPACITY = 1000
#: Correlations of fewer models than this are noise, so until then all are equally fit.
WARM_UP = 16
TOURNAMENT_SHARE = 0.05
#: Around a mean of 1. Most children are less fit than a tournament's winner, so unbounded weights would all die out.
WEIGHT_RANGE = (0.1, 10.0)


class Measures(NamedTuple):
    #: Models a second, or a million multiplications, on each side.
    source_speed: float
    target_speed: float
    variety: float
    source_error: float
    target_error: float


class Member(NamedTuple):
    graph: Graph
    shape: Shape
    measures: Measures


class Population:
    def __init__(self, mode: str) -> None:
        self.mode = mode
        self.members: list[Member] = []
        self.fitness: Array = np.zeros(0)
        #: The second stage's weight of each of `CRITERIA`.
        self.criteria: Array = np.full(len(CRITERIA), 1 / len(CRITERIA))

    def add(self, members: Sequence[Member]) -> Array:
        """Score all anew, as each model moves the scale. Gives the fitness of the old and the new, before any leave."""
        self.members += members
        fitness = self._score()
        if len(self.members) > CAPACITY:
            del self.members[:-CAPACITY]
            self.fitness = self._score()
        else:
            self.fitness = fitness
        return fitness

    def _score(self) -> Array:
        if len(self.members) < WARM_UP or self.mode == "random":
            return np.ones(len(self.members))
        rows = np.array([member.measures for member in self.members])
        stage = critic.first_stage(rows[:, :2], rows[:, 2], rows[:, 3:])
        if self.mode != "fused":
            return stage[:, CRITERIA.index(self.mode)]
        self.criteria = critic.weights(stage)
        return critic.scores(stage)

    def select(self, rng: np.random.Generator) -> int:
        """The fittest of a random twentieth. Of equals, the first that was drawn."""
        count = len(self.members)
        drawn = rng.choice(count, max(min(2, count), math.ceil(TOURNAMENT_SHARE * count)), replace=False)
        return int(drawn[self.fitness[drawn].argmax()])

    def state(self) -> list[Any]:
        return list(self.members)

    def restore(self, state: Sequence[Any]) -> None:
        self.add([Member(tuple(Edge(*e) for e in graph), tuple(shape), Measures(*m)) for graph, shape, m in state])


class Roulette:
    def __init__(self, shares: Mapping[str, float]) -> None:
        """A kind's chance is its weight, which is learnt, times its share, which is not."""
        self.kinds = list(shares)
        self.shares = np.array(list(shares.values()))
        self.set_weights(np.ones(len(shares)))

    def set_weights(self, weights: Array) -> None:
        self.weights = weights
        self._bounds = np.cumsum(weights * self.shares)

    def draw(self, rng: np.random.Generator, factors: Array | None = None) -> str:
        bounds = self._bounds if factors is None else np.cumsum(self.weights * self.shares * factors)
        return self.kinds[int(bounds.searchsorted(rng.random() * bounds[-1]))]

    def reward(self, gains: Sequence[tuple[str, float]]) -> None:
        """Each gain is the fitness of a child less its parent's, with the kind that the mutation placed."""
        weights = self.weights.copy()
        for kind, gain in gains:
            weights[self.kinds.index(kind)] += gain
        weights = weights.clip(*WEIGHT_RANGE)
        self.set_weights((weights / weights.mean()).clip(*WEIGHT_RANGE))
