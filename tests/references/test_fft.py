from __future__ import annotations

import numpy as np
import pytest

from pytest_craft.oracle.references import fft


def test_stft_of_two_samples_is_their_sum_and_difference() -> None:
    x = np.array([[1, 2, 4, 8, 16]], np.longdouble)
    got = fft.stft(x, np.array([1, 10], np.longdouble), 2, 2, center=False)
    assert got.dtype == np.clongdouble
    assert got.tolist() == [[[21, 84], [-19, -76]]]


def test_stft_centres_by_reflection() -> None:
    # The padded signal is 2 1 2 4 2.
    assert fft.stft(np.array([1.0, 2, 4]), np.ones(2), 2, 1, center=True).tolist() == [[3, 3, 6, 6], [1, -1, -2, 2]]


@pytest.mark.parametrize(("length", "window", "center"), [(3, 4, False), (2, 4, True), (8, 1, False)])
def test_stft_refuses(length: int, window: int, center: bool) -> None:
    with pytest.raises(ValueError, match=r"window|short"):
        fft.stft(np.ones(length), np.ones(window), 4, 1, center)
