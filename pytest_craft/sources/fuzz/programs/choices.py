"""Choices that take turns: what has been tried least comes first, so a short campaign leaves little out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from pytest_craft.oracle.reference import NoReferenceError

T = TypeVar("T")
#: With more than one turn of chance, choices that are made together do not fall into step.
_CHANCE = 1.5


class Choices:
    def __init__(self, rng: np.random.Generator, tried: Counter[str] | None) -> None:
        """`tried` counts the features of earlier programs. Without it each choice is made at random."""
        self.rng, self.tried = rng, tried
        #: Each choice that was made, as `topic: option`.
        self.features: list[str] = []

    def pick(self, topic: str, options: Sequence[T] | Mapping[T, float]) -> T:
        """A mapping gives each option its share. Raises NoReferenceError if there is none."""
        shares = options if isinstance(options, Mapping) else None
        listed = list(options)
        if not listed:
            raise NoReferenceError(f"there is no {topic} to choose")
        features = [f"{topic}: {option}" for option in listed]
        if self.tried is None:
            turns = self.rng.exponential(size=len(listed))
        else:
            turns = np.array([self.tried[feature] for feature in features]) + self.rng.uniform(0, _CHANCE, len(listed))
        if shares:
            turns = turns / np.array(list(shares.values()))
        number = int(turns.argmin())
        self.features.append(features[number])
        if self.tried is not None:
            self.tried[features[number]] += 1
        return listed[number]

    def any(self, options: Sequence[T]) -> T:
        """One that is not worth counting."""
        return options[self.between(0, len(options) - 1)]

    def between(self, low: int, high: int) -> int:
        """Both included. Raises NoReferenceError if there is no such number."""
        if high < low:
            raise NoReferenceError("the tensor is too small")
        return int(self.rng.integers(low, high + 1))

    def chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)
