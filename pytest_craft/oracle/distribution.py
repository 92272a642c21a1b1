"""Judging a random operator by the support and the distribution of its output."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from pytest_craft.oracle import inputs
from pytest_craft.oracle.reference import Reference, evaluate
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array
from pytest_craft.runner.target import Target

#: The chance that a correct sampler fails one case: once in a million runs of a million cases.
FALSE_ALARM_RATE = 1e-12
_QUANTILES = (0.01, 0.05, 0.15, 0.25, 0.35, 0.5, 0.65, 0.75, 0.85, 0.95, 0.99)


def distribution_faults(reference: Reference, got: Array, dtype: str, side: Target) -> Iterator[Fault]:
    """Hoeffding's inequality bounds the share of values below a quantile, even if each has its own parameters."""
    assert reference.op.distribution is not None
    if not got.size:
        return
    law = evaluate(reference.op.distribution, reference.values)
    got, classes = got.astype(np.float64), inputs.case_classes(reference.case)
    eps = 2 * dtypes.limits(dtype).eps if dtypes.is_inexact(dtype) else 0.0
    low, high = (np.broadcast_to(np.asarray(end, float), got.shape) for end in law.support())
    cuts = law.ppf(np.reshape(_QUANTILES, (-1,) + (1,) * got.ndim))
    scale = np.nan_to_num(np.abs(cuts[_QUANTILES.index(0.75)] - cuts[_QUANTILES.index(0.25)]))
    nearest = np.clip(np.nan_to_num(got), low, high)
    if discrete := hasattr(law, "pmf"):
        nearest = np.round(nearest)
    allowed = np.asarray(eps * (np.abs(nearest) + scale))
    outside = np.flatnonzero(~(np.abs(got - nearest) <= allowed) & ~np.isnan(low))
    if outside.size:
        detail = "a value is outside the distribution's support; the nearest one inside is shown"
        yield Fault("defect", side, "value", "support", classes, detail, 0, outside, nearest, got, allowed)
        return
    margin = math.sqrt(math.log(2 * len(_QUANTILES) / FALSE_ALARM_RATE) / (2 * got.size))
    # Between two integers, so that a rounded 1.0000001 still counts as 1.
    cuts = cuts + discrete / 2
    blur = 0 if discrete else eps * (np.abs(cuts) + scale)
    shares = law.cdf(np.stack([cuts - blur, cuts + blur])).reshape(2, len(_QUANTILES), -1).mean(-1)
    for quantile, cut, least, most in zip(_QUANTILES, cuts, shares[0] - margin, shares[1] + margin, strict=True):
        share = float((got <= cut).mean())
        if share < least or share > most:
            detail = f"{share:.1%} of the values are at or below the {quantile:.0%} quantile, "
            detail += f"not {max(least, 0):.1%} to {min(most, 1):.1%}"
            yield Fault(
                "defect",
                side,
                "value",
                "distribution",
                classes,
                detail,
                expected=cut,
                observed=got,
                allowed=np.array([least, most]),
            )
            return
