"""Schedules of the learning rate, in closed form. Each gives the rates of the first `steps` steps, counted from 0."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from pytest_craft.program.tensor import Array


def _cosine(start: float, end: float, share: Array | float) -> Array:
    return end + (start - end) * (1 + np.cos(np.pi * share)) / 2


def polynomial(steps: int, lr: float, end: float, period: int, power: float, cycle: bool) -> Array:
    """With `cycle`, the period grows by its first length whenever it is passed."""
    step = np.arange(steps)
    length = period * np.maximum(np.ceil(step / period), 1) if cycle else period
    return end + (lr - end) * (1 - np.minimum(step / length, 1)) ** power


def cosine(steps: int, lr: float, end: float, period: int, warmup: int = 0, stays: bool = True) -> Array:
    """It rises from 0 in `warmup` steps, falls for `period` more, and then stays or swings back."""
    step = np.arange(steps)
    share = (step - warmup) / period
    if stays:
        share = np.minimum(share, 1)
    return np.where(step < warmup, lr * step / max(warmup, 1), _cosine(lr, end, share))


def restarts(steps: int, lr: float, end: float, period: int, growth: int) -> Array:
    shares: list[float] = []
    while len(shares) < steps:
        shares += list(np.arange(period) / period)
        period *= growth
    return _cosine(lr, end, np.array(shares[:steps]))


def one_cycle(steps: int, lr: float, rising: float, shape: str, three_phase: bool) -> Array:
    """From `lr / 4` up to `lr`, back with `three_phase`, and down to `lr / 32` at the last step."""
    peak = rising * steps - 1
    corners, rates = [0, peak, steps - 1], [lr / 4, lr, lr / 32]
    if three_phase:
        corners.insert(2, 2 * peak)
        rates.insert(2, lr / 4)
    place = np.interp(np.arange(steps), corners, np.arange(len(corners)))
    if shape == "cos":
        place = np.floor(place) + _cosine(0, 1, place % 1)
    return np.interp(place, np.arange(len(rates)), rates)


def cyclic(steps: int, low: float, high: float, up: int, down: int, mode: str, gamma: float) -> Array:
    step = np.arange(steps)
    cycle, place = np.divmod(step, up + down)
    scales: dict[str, Array | float] = {"triangular": 1, "triangular2": 0.5**cycle, "exp_range": gamma**step}
    return low + (high - low) * np.interp(place, [0, up, up + down], [0, 1, 0]) * scales[mode]


def plateau(
    losses: Sequence[int], lr: float, gamma: float, patience: int, cooldown: int, end: float, watches: bool = True
) -> Array:
    """The rate before the first loss and after each. Unless it `watches`, a loss in the cooldown is never the best."""
    rates, best, waited, cooling = [lr], math.inf, 0, 0
    for loss in losses:
        waited += 1
        if loss < best and (watches or not cooling):
            best, waited = loss, 0
        if cooling:
            cooling, waited = cooling - 1, 0
        if waited > patience:
            lr, cooling, waited = max(lr * gamma, end), cooldown, 0
        rates.append(lr)
    return np.array(rates)
