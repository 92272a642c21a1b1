"""Chooses a model's next mutation: samples candidates, ranks them, and filters only until one is legal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pytest_craft.program.tensor import Array
from pytest_craft.sources.fuzz.flow.editor import FilteredError, mutate
from pytest_craft.sources.fuzz.flow.graph import Graph
from pytest_craft.sources.fuzz.flow.linucb import LinUCB
from pytest_craft.sources.fuzz.flow.novelty import FEATURES, NOVELTIES, Candidate, Novelty
from pytest_craft.sources.fuzz.flow.pool import Mutation
from pytest_craft.sources.fuzz.flow.propagation import Propagator
from pytest_craft.sources.fuzz.flow.site import Site
from pytest_craft.sources.fuzz.method import NOVEL

POLICIES = ("linucb", "greedy", "random", NOVEL)
#: The pairs of a mutation and a site that a round draws. About a third match, and are its candidates.
DRAWS = 256


@dataclass(frozen=True)
class Choice:
    mutation: Mutation
    site: Site
    features: Array
    mutant: Graph


class Selector:
    def __init__(self, policy: str, pool: Sequence[Mutation], propagator: Propagator) -> None:
        self.policy, self.pool, self.propagator = policy, pool, propagator
        self.novelty, self.bandit = Novelty(), LinUCB(len(FEATURES))
        #: The candidates that were not run, by the reason.
        self.filtered: Counter[str] = Counter()

    def choose(self, graph: Graph, rng: np.random.Generator, max_nodes: int, max_size: int) -> Choice | None:
        """The best legal candidate, which from now on counts as tried."""
        candidates = self.candidates(graph, rng)
        if not candidates:
            return None
        features, key = self.novelty.features(candidates), str(rng.integers(1 << 48))
        for index in np.argsort(-self.scores(candidates, features), kind="stable"):
            mutation, site = candidates[index]
            try:
                mutant = mutate(self.propagator, mutation, site, key, max_size)
                if len(mutant.calls) > max_nodes:
                    raise FilteredError("growth")
            except FilteredError as error:
                self.filtered[error.constraint] += 1
                continue
            self.novelty.count(mutation, site)
            self.bandit.chosen(mutation.cell, features[index])
            return Choice(mutation, site, features[index], mutant)
        return None

    def candidates(self, graph: Graph, rng: np.random.Generator) -> list[Candidate]:
        """A uniform sample, in random order, of the mutations that match somewhere, each with its site."""
        sites = [Site(graph, *use) for use in graph.anchors]
        total = len(sites) * len(self.pool)
        candidates = []
        for drawn in rng.choice(total, min(DRAWS, total), replace=False).tolist():
            mutation = self.pool[drawn // len(sites)]
            site = sites[drawn % len(sites)]
            if mutation.matches(site):
                candidates.append((mutation, site))
        return candidates

    def scores(self, candidates: Sequence[Candidate], features: Array) -> Array:
        if self.policy == "linucb":
            return self.bandit.scores([mutation.cell for mutation, _ in candidates], features)
        if self.policy == "greedy":
            return np.asarray(features[:, :NOVELTIES].sum(1))
        return np.zeros(len(candidates))

    def reward(self, choice: Choice, reward: float) -> None:
        self.bandit.rewarded(choice.mutation.cell, choice.features, reward)

    def state(self) -> dict[str, Any]:
        return {"counts": dict(self.novelty.counts), "bandit": self.bandit.state(), "filtered": dict(self.filtered)}

    def restore(self, state: Mapping[str, Any]) -> None:
        self.novelty, self.filtered = Novelty(state["counts"]), Counter(state["filtered"])
        self.bandit.restore(state["bandit"])
