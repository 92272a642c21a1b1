"""Moving a model's inputs and weights by what rounding may do."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pytest_craft.program.tensor import Array, Tensor

_EPS = {"bfloat16": 2.0**-7, "float16": 2.0**-10, "float32": 2.0**-23, "complex64": 2.0**-23}


class Nudge(NamedTuple):
    #: `seed` changes only the generators, and `float64` the dtype. `inexact` moves the inputs and weights that look
    #: rounded, and `all` moves all of them. `kernels` moves the operands of every kernel.
    kind: str
    seed: int
    #: How many `eps` a call may lose: in full precision, and in half.
    roundings: Sequence[int]
    #: The coarsest dtype that the model computes in.
    precision: str


def nudged(tensor: Tensor, nudge: Nudge) -> Array:
    data = tensor.data
    if data.dtype.kind not in "fc":
        return data
    eps = max(_EPS.get(each, 2.0**-52) for each in (tensor.dtype, nudge.precision))
    step = nudge.roundings[eps > _EPS["float32"]] * eps
    if data.dtype.kind == "c":
        return np.asarray(_moved(data.real, step, nudge) + 1j * _moved(data.imag, step, nudge), data.dtype)
    return np.asarray(_moved(data, step, nudge), data.dtype)


@np.errstate(all="ignore")
def _moved(data: Array, step: float, nudge: Nudge) -> Array:
    """Values of one size move alike, so ties and cancellations stay. So do zeros, and the largest values."""
    wide = np.atleast_1d(data).astype(np.float64)
    bits = np.abs(wide).view(np.uint64) + np.uint64(nudge.seed)
    for _ in range(2):
        bits = (bits ^ (bits >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15)
    direction = (bits >> np.uint64(11)) / 2.0**52 - 1
    stays = ~(np.abs(wide) < np.finfo(data.dtype).max / 2)
    if nudge.kind == "inexact":
        stays |= (wide * 4 == np.round(wide * 4)) & (np.abs(wide) < 1 / step)
    return np.where(stays, wide, wide * (1 + step * direction)).reshape(data.shape)
