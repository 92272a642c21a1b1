"""LinUCB with one shared linear model and one for each cell of the mutation table."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from pytest_craft.program.tensor import Array

#: The weight of exploration, about the size of a reward. At the published 1, it outweighs all that the rewards teach.
ALPHA = 0.05
RIDGE = 1e-6
SHARED = "shared"


class LinUCB:
    """A batch is chosen before any of it has run, so a choice and its reward are taken in apart."""

    def __init__(self, size: int, alpha: float = ALPHA) -> None:
        self.size = size
        self.alpha = alpha
        self.a: dict[str, Array] = defaultdict(partial(np.eye, size))
        self.b: dict[str, Array] = defaultdict(partial(np.zeros, size))
        self._inverses: dict[str, Array] = {}

    def _inverse(self, model: str) -> Array:
        if model not in self._inverses:
            self._inverses[model] = np.linalg.inv(self.a[model] + RIDGE * np.eye(self.size))
        return self._inverses[model]

    def theta(self, model: str = SHARED) -> Array:
        return np.asarray(self._inverse(model) @ self.b[model])

    def scores(self, cells: Sequence[str], features: Array) -> Array:
        """The expected reward of each row of features, plus the uncertainty about it."""
        total = np.zeros(len(cells))
        for models in ([SHARED] * len(cells), cells):
            weighted = np.einsum("nij,nj->ni", np.array([self._inverse(each) for each in models]), features)
            total += (weighted * np.array([self.b[each] for each in models])).sum(1)
            total += self.alpha * np.sqrt((weighted * features).sum(1))
        return total

    def chosen(self, cell: str, features: Array) -> None:
        for model in (SHARED, cell):
            self.a[model] += np.outer(features, features)
            self._inverses.pop(model, None)

    def rewarded(self, cell: str, features: Array, reward: float) -> None:
        for model in (SHARED, cell):
            self.b[model] += reward * features

    def state(self) -> dict[str, Any]:
        return {model: [self.a[model].tolist(), self.b[model].tolist()] for model in sorted(self.a)}

    def restore(self, state: Mapping[str, Any]) -> None:
        for model, (a, b) in state.items():
            self.a[model], self.b[model] = np.array(a), np.array(b)
