"""How far rounding alone moves what a user's function gives. It is measured only as far as a difference needs."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from pytest_craft.engine.compiled.runs import Run, Runs
from pytest_craft.engine.compiled.scenario import Scenario
from pytest_craft.engine.modules.judge import Eager, module_fault
from pytest_craft.engine.programs import fused
from pytest_craft.engine.programs.checked import relative_gap
from pytest_craft.oracle.arithmetic.run import magnitude
from pytest_craft.oracle.reference import widen
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array, Tensor

#: The number of a call, and the expression that gives a tensor after it.
Key = tuple[int, str]
#: The runs in their order, by their kind of nudge. One in float64 may leave a model changed, so it is the last.
_RUNS = ("seed", "inexact", "all", *["inexact"] * (fused.NOISY_RUNS - 1), *["all"] * 3, "float64")
_NO_ROUNDINGS = (1e-9, 1e-9)
#: A run with no noise that is further than this share from the plain one has gone wrong.
_DISTORTED = 0.05


class Spread:
    def __init__(self, runs: Runs, scenario: Scenario, precision: str, has_noise: bool) -> None:
        """`precision` is the coarsest dtype that the function is known to compute in."""
        self._runs, self._scenario, self._precision = runs, scenario, precision
        self.eager = runs.eager(scenario)
        self._values = dict(_values(self.eager))
        self._spreads: dict[Key, Array] = {}
        self._wide: dict[Key, Tensor] = {}
        #: Those that change with the generators' seed, or whose shape rounding decides.
        self.unsteady: set[Key] = set()
        self._done = 0
        self._has_noise = has_noise

    def of(self, key: Key) -> Eager:
        right = self._values[key]
        spread = Tensor("float64", self._spreads.get(key, np.zeros(right.shape)))
        return Eager({}, "", [right], [self._wide[key]] if key in self._wide else [], [spread])

    def measure_further(self) -> bool:
        """One more run; False if there is none left."""
        if self._done == len(_RUNS):
            return False
        kind, seed = _RUNS[self._done], _RUNS[: self._done].count(_RUNS[self._done])
        self._done += 1
        if kind == "inexact" and self._can_use_noise:
            kind = "kernels"
        run = self._runs.eager(self._scenario, [kind, seed, fused.ROUNDINGS, self._precision])
        for key, moved in _values(run):
            if key not in self._values:
                continue
            if kind == "float64":
                self._wide[key] = moved
            elif kind == "seed" and module_fault(self._runs.side, [moved], self.of(key), None):
                self.unsteady.add(key)
            elif moved.shape == self._values[key].shape:
                self._spreads[key] = np.maximum(self._spreads.get(key, 0), self._gap(key, moved, kind))
            elif kind != "all":
                self.unsteady.add(key)
        if kind == "float64":
            self._runs.eager_runner.replace()
        return True

    @cached_property
    def _can_use_noise(self) -> bool:
        """It needs a dispatch mode, under which some of PyTorch's calls go wrong, as `pinv` does for complex input."""
        if not self._has_noise:
            return False
        idle = dict(_values(self._runs.eager(self._scenario, ["kernels", 0, _NO_ROUNDINGS, self._precision])))
        for number, seen in enumerate(self.eager.calls):
            for path, right in seen.results.items():
                if (number, path) not in idle:
                    return False
                if (number, path) not in self.unsteady and relative_gap(right, idle[number, path]) > _DISTORTED:
                    return False
        return True

    @np.errstate(all="ignore")
    def _gap(self, key: Key, moved: Tensor, kind: str) -> Array:
        right = self._values[key]
        gap = np.nan_to_num(np.asarray(fused.error_of(moved, widen(right.data)), float), nan=np.inf, posinf=np.inf)
        if kind != "all":
            return np.asarray(gap)
        # A whole number is exact in every run. Moving it shows what the kernels after it lose, but no jump is rounding.
        if not dtypes.is_inexact(right.dtype):
            return np.zeros(right.shape)
        eps = max(dtypes.limits(each).eps for each in (right.dtype, self._precision))
        scale = max(float(magnitude(widen(right.data)).max(initial=0)), 1)
        return np.where(gap <= np.sqrt(eps) * scale, gap, 0)


def _values(run: Run) -> Iterator[tuple[Key, Tensor]]:
    for number, seen in enumerate(run.calls):
        for path, tensor in seen.values.items():
            yield (number, path), tensor
