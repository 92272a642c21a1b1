"""Holding the port's results to the source's, within what rounding does to the source."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from pytest_craft.engine.modules.judge import Eager, module_fault
from pytest_craft.engine.programs import fused
from pytest_craft.oracle.verdict import Fault, Rule
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.runner.target import Target
from pytest_craft.sources.ports.layouts import Link, unmasked
from pytest_craft.sources.ports.run import Run, Stimulus, Value
from pytest_craft.sources.ports.side import ModelError, Side

RANDOM = "the source gives other values at each run"
#: The noisy runs are made one by one, for as long as a result fails. These first move the forced values; those up to
#: the second count move the weights too; and the rest, in PyTorch, the operands of every kernel instead.
_CHEAP_RUNS, _OUTER_RUNS = 2, 4


@dataclass(frozen=True)
class Claim:
    """A result of the port should be what `link` makes of the source's results `prefix + name`."""

    got: Value
    expected: Value
    link: Link
    prefix: str = ""
    #: Which elements count, if not all do.
    counted: Array | None = None


@np.errstate(all="ignore")
def fault_of(side: Target, claim: Claim, spread: Array | None, rule: Rule | None) -> Fault | None:
    """None if the claim holds. Without a spread, only the part of the budget that needs no measuring is allowed."""
    got, expected, dtype = claim.got.data, claim.expected.data, claim.expected.dtype
    if got.shape != expected.shape:
        detail = f"its result has the shape {list(got.shape)}, and the source's {list(expected.shape)}"
        return Fault("disagree", side, "shape", "shape", detail=detail)
    if claim.counted is not None:
        expected = np.where(claim.counted, expected, 0)
        got = np.where(claim.counted, got, 0)
    got, expected = unmasked(got, expected)
    if spread is None:
        if rule is None and claim.expected.is_float and (abs(got - expected) <= fused.tolerance(expected, dtype)).all():
            return None
        spread = np.zeros(got.shape, np.float32)
    eager = Eager({}, "", [Tensor(dtype, expected)], [], [Tensor("float64", spread)])
    fault = module_fault(side, [Tensor(dtype, got)], eager, rule)
    if fault is None or fault.verdict == "unjudged":
        return fault
    assert fault.allowed is not None
    errors = np.abs(got.astype(np.float64) - expected) / np.maximum(fault.allowed, 1e-300)
    worst_first = np.argsort(-np.nan_to_num(errors.reshape(-1)[fault.positions], nan=np.inf), kind="stable")
    return replace(fault, verdict="disagree", positions=fault.positions[worst_first])


class Budget:
    def __init__(self, source: Side, port: Side, rule: Rule | None) -> None:
        self.source, self.side, self.rule = source, port.target, rule

    def faults(self, stimulus: Stimulus, exact: Run, claims: Mapping[str, Claim]) -> dict[str, Fault]:
        """The claims that fail or cannot be judged. `exact` has the source's results under the stimulus."""
        faults = {}
        for key, claim in claims.items():
            fault = fault_of(self.side, claim, None, self.rule)
            if fault:
                faults[key] = fault
        spreads: dict[str, Array] = {}
        for number in range(fused.NOISY_RUNS * (self.rule is None)):
            waiting = {key: claims[key] for key, fault in faults.items() if fault.positions.size}
            if not waiting:
                break
            noisy = self._noisy(stimulus, _sources(waiting), number)
            for key, claim in waiting.items():
                # A kernel that is given a copy of its running statistics does not update them.
                if noisy and not (claim.prefix == "state " and number >= _OUTER_RUNS):
                    spreads[key] = np.maximum(spreads.get(key, 0), _movement(claim, exact, noisy))
                    fault = fault_of(self.side, claim, spreads[key], None)
                    del faults[key]
                    if fault:
                        faults[key] = fault
        if faults:
            again = self.source.run(stimulus, _sources({key: claims[key] for key in faults}), seed=2)
            first = self.source.run(stimulus, _sources({key: claims[key] for key in faults}))
            for key in faults:
                if _movement(claims[key], first, again).any():
                    faults[key] = Fault("unjudged", self.side, detail=RANDOM)
        return {key: faults[key] for key in claims if key in faults}

    def _noisy(self, stimulus: Stimulus, wanted: set[str], number: int) -> Run | None:
        """None if the noise fails one of the model's checks. The other runs then have to do."""
        generator, noise = np.random.default_rng(number), None
        if number >= _OUTER_RUNS and self.source.target.framework == "pt":
            noise = number - _OUTER_RUNS + 1, fused.ROUNDINGS
        else:
            stimulus = replace(stimulus, forced=_moved(stimulus.forced, generator))
            stimulus = replace(stimulus, cotangents=_moved(stimulus.cotangents, generator, keeps_whole=False))
            if number >= _CHEAP_RUNS or stimulus.targets is not None:
                weights = {name: each.value for name, each in self.source.weights.items() if each.value.is_float}
                stimulus = replace(stimulus, weights=_moved({**weights, **stimulus.weights}, generator))
        try:
            return self.source.run(stimulus, wanted, noise=noise)
        except ModelError:
            return None


def _sources(claims: Mapping[str, Claim]) -> set[str]:
    return {claim.prefix + name for claim in claims.values() for name in claim.link.sources}


@np.errstate(all="ignore")
def _moved(values: Mapping[str, Value], generator: np.random.Generator, keeps_whole: bool = True) -> dict[str, Value]:
    """Masks, counts and positions are whole numbers, which no run rounds."""
    moved = dict(values)
    for key, value in values.items():
        if value.is_float:
            step = fused.ROUNDINGS[value.dtype in dtypes.HALVES] * dtypes.limits(value.dtype).eps
            shift = (2 * generator.random(value.data.shape, np.float32) - 1) * np.float32(step) * value.data
            is_exact = (value.data == np.rint(value.data)) & (keeps_whole or ~np.isfinite(value.data))
            moved[key] = Value(np.where(is_exact, value.data, value.data + shift), value.dtype)
    return moved


@np.errstate(all="ignore")
def _movement(claim: Claim, exact: Run, other: Run) -> Array:
    """How far the other run is from the exact one, in the port's layout."""
    gaps = []
    for name in claim.link.sources:
        before, after = exact.results.get(claim.prefix + name), other.results.get(claim.prefix + name)
        if before is None or after is None or before.data.shape != after.data.shape:
            return np.zeros(claim.expected.data.shape, np.float32)
        gap = np.abs(after.data.astype(np.result_type(after.data, np.float32)) - before.data)
        gaps.append(np.where(np.isfinite(before.data) & (before.data > -1e30), np.nan_to_num(gap, nan=np.inf), 0))
    movement = claim.link.arrange(gaps)
    if claim.counted is not None:
        return np.where(claim.counted, movement, 0)
    return movement
