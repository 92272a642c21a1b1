"""Where the frameworks' optimisers have other formulas under the same settings, which no port can change."""

from __future__ import annotations

import numpy as np

from pytest_craft.program.tensor import Array
from pytest_craft.sources.ports.settings import optimizer_settings
from pytest_craft.sources.ports.side import Side

_SENTENCES = {
    "Adam": "the Adam of Keras and of MindSpore adds epsilon before the bias correction, and the others' after it",
    "SGD": "Keras keeps the learning rate inside SGD's velocity, so a new rate applies only to new gradients",
}


class Formulas:
    """Follows both formulas, with the source's settings."""

    def __init__(self, source: Side, port: Side) -> None:
        self.theirs = optimizer_settings(source)
        self.kind = self.theirs.get("the optimiser", "")
        self.source, self.port = source.conventions, port.conventions
        self.sentence = _SENTENCES.get(self.kind, "")
        self._moments: dict[str, tuple[Array, Array]] = {}

    def difference(self, name: str, weight: Array, gradient: Array, rate: float, step: int) -> Array:
        """What the port's formula adds to the source's update. Call it once a step for each weight."""
        gradient = gradient.astype(np.float64)
        if not self.theirs.get("decoupled decay", True):
            gradient = gradient + self.theirs["weight decay"] * weight
        zeros = np.zeros_like(gradient)
        first, second = self._moments.get(name, (zeros, zeros))
        if self.kind == "Adam" and not self.theirs.get("amsgrad"):
            beta1, beta2, epsilon = self.theirs["beta1"], self.theirs["beta2"], self.theirs["epsilon"]
            first, second = beta1 * first + (1 - beta1) * gradient, beta2 * second + (1 - beta2) * gradient**2
            correction = np.sqrt(1 - beta2**step)
            scaled = -rate * correction / (1 - beta1**step) * first
            gap = scaled / (np.sqrt(second) + epsilon) - scaled / (np.sqrt(second) + epsilon * correction)
            sign = self.port.early_epsilon - self.source.early_epsilon
        elif self.kind == "SGD":
            momentum = self.theirs["momentum"]
            first, second = momentum * first + gradient, momentum * second - rate * gradient
            gap = (second + rate * first) * (momentum if self.theirs.get("nesterov") else 1)
            sign = self.port.rate_in_velocity - self.source.rate_in_velocity
        else:
            return zeros
        self._moments[name] = first, second
        return np.asarray(sign * gap)
