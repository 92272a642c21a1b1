"""Transforms that SciPy does not have in the frameworks' form."""

from __future__ import annotations

from typing import Literal

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from pytest_craft.program.tensor import Array


def stft(
    x: Array,
    window: Array,
    size: int,
    hop: int,
    center: bool,
    margin: int = 0,
    pad_mode: Literal["reflect", "constant"] = "reflect",
    normalized: bool = False,
    onesided: bool = True,
) -> Array:
    """The spectra of frames of the last axis, as [..., frequency, frame]. The window is `margin` short of a frame."""
    if window.shape != (size - margin,):
        raise ValueError("the window does not fit a frame")
    if margin:
        window = np.pad(window, (margin // 2, margin - margin // 2))
    if center:
        if pad_mode == "reflect" and size // 2 >= x.shape[-1]:
            raise ValueError("the signal is too short to reflect")
        x = np.pad(x, [(0, 0)] * (x.ndim - 1) + [(size // 2, size // 2)], pad_mode)
    frames = sliding_window_view(x, size, -1)[..., ::hop, :]
    transform = scipy.fft.rfft if onesided else scipy.fft.fft
    return np.swapaxes(transform(frames * window, norm="ortho" if normalized else "backward"), -1, -2)
