"""Choices that take turns: what is behind its share comes first, so a short campaign leaves little out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from pytest_craft.oracle.reference import NoReferenceError

T = TypeVar("T")
#: An option that is one turn ahead of its share is e to this power less likely.
_FAIRNESS = 3


class Choices:
    def __init__(self, rng: np.random.Generator, tried: Counter[str] | None) -> None:
        """`tried` counts the features of earlier programs. Without it each choice is made at random."""
        self.rng, self.tried = rng, tried
        #: Each choice that was made, as `topic: option`.
        self.features: list[str] = []

    def pick(self, topic: str, options: Sequence[T] | Mapping[T, float], takes_turns: bool = True) -> T:
        """A mapping gives each option its share. Raises NoReferenceError if there is none.

        An option that is seldom on offer falls behind, and then wins whenever it is, unless `takes_turns` is off.
        """
        listed = list(options)
        if not listed:
            raise NoReferenceError(f"there is no {topic} to choose")
        shares = np.array(list(options.values()) if isinstance(options, Mapping) else [1] * len(listed), float)
        features = [f"{topic}: {option}" for option in listed]
        scores = np.log(shares) + self.rng.gumbel(size=len(listed))
        if self.tried is not None and takes_turns:
            tried = np.array([self.tried[feature] for feature in features])
            scores -= _FAIRNESS * (tried - shares / shares.sum() * tried.sum())
        number = int(scores.argmax())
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
