"""Transforms that SciPy does not have in the frameworks' form."""

from __future__ import annotations

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from pytest_craft.program.tensor import Array


def stft(x: Array, window: Array, size: int, hop: int, center: bool) -> Array:
    """The one-sided spectra of frames of the last axis, as [..., frequency, frame]. `center` pads by reflection."""
    if window.shape != (size,):
        raise ValueError("the window is not as long as a frame")
    if center:
        if size // 2 >= x.shape[-1]:
            raise ValueError("the signal is too short to reflect")
        x = np.pad(x, [(0, 0)] * (x.ndim - 1) + [(size // 2, size // 2)], "reflect")
    frames = sliding_window_view(x, size, -1)[..., ::hop, :]
    return np.swapaxes(scipy.fft.rfft(frames * window), -1, -2)
