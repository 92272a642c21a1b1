"""A definition that cannot be traced is run in float64. Its own error in the case's dtype stands for its rounding."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from pytest_craft.oracle.arithmetic.array import Traced, UntraceableError, plain, result, traced_in
from pytest_craft.oracle.arithmetic.run import Mode, Run, magnitude
from pytest_craft.oracle.reference import widen
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.sources.kernels.runs import Runs


def evaluated(runs: Runs, case: Case, values: Mapping[str, Any]) -> list[Any]:
    """The outputs, for plain arrays or for traced ones."""
    given = {name: values[name] for name in case.tensors}
    traced = list(traced_in(given))
    if not any(each.step for each in traced):
        case = case.without_gradients()
    outcome = runs.wide_outcome(case, plain(given))
    if not traced:
        return [widen(each.data) for each in outcome.outputs or ()]
    run = traced[0].run
    run.record.has_thresholds = run.record.is_near_threshold = True  # Nothing tells where its kinks are.
    own, exact = runs.outcome(case), runs.wide_outcome(case)
    pullbacks = []
    if case.wrt:
        if outcome.gradients is None or exact.gradients is None:
            raise UntraceableError("the definition has no gradient")
        gradients = _noisy(run, outcome.gradients, own.gradients or exact.gradients, exact.gradients)
        for name, gradient in zip(case.wrt, gradients, strict=True):
            if gradient is not None:
                pullbacks.append((given[name], partial(_whole_gradient, Traced(gradient, run))))
    outputs: list[Any] = []
    for data in _noisy(run, outcome.outputs or (), own.outputs or (), exact.outputs or ()):
        assert data is not None
        if data.dtype.kind in "fc":
            outputs.append(result(run, data, *pullbacks))
            pullbacks = []
        else:
            outputs.append(run.decide(data))
    return outputs


def _whole_gradient(gradient: Traced, cotangent: Traced) -> Traced:
    """The runner has weighted all outputs as the oracle does, so the first of them hands back the whole gradient."""
    return gradient


def _noisy(
    run: Run, results: Sequence[Tensor | None], own: Sequence[Tensor | None], exact: Sequence[Tensor | None]
) -> list[Array | None]:
    """One run of the definition may be lucky in an element, so each gets at least the typical error of all."""
    found: list[Array | None] = []
    for each, narrow, wide in zip(results, own, exact, strict=True):
        data = None if each is None else widen(each.data)
        if data is not None and data.dtype.kind in "fc" and data.size and narrow and wide:
            if run.mode in (Mode.NOISY, Mode.TEXTBOOK) and narrow.shape == wide.shape == data.shape:
                error = magnitude(widen(narrow.data) - wide.data)
                data = run.move(data, np.maximum(error, np.sqrt(np.mean(error**2))), run.scatter(data.shape))
            data = run.round(data, 2)
        found.append(data)
    return found
