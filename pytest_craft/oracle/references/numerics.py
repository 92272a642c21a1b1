"""Polynomials, interpolation, banded systems and bits."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pytest_craft.program.tensor import Array


def polyval(coefficients: Array, x: Array) -> Array:
    """By Horner's rule, with the highest power first."""
    total = np.zeros_like(x) + coefficients[0]
    for number in range(1, len(coefficients)):
        total = total * x + coefficients[number]
    return total


def interp(x: Array, knots: Sequence[float], heights: Array) -> Array:
    """Straight between the knots, and level outside them."""
    if len(heights) != len(knots):
        raise ValueError("each knot has a height")
    inside = np.clip(x, knots[0], knots[-1])
    y = np.zeros_like(x)
    for number in range(len(knots) - 1):
        slope = (heights[number + 1] - heights[number]) / (knots[number + 1] - knots[number])
        y = np.where(inside >= knots[number], heights[number] + slope * (inside - knots[number]), y)
    return y


def tridiagonal_solve(lower: Array, diagonal: Array, upper: Array, b: Array) -> Array:
    """Each vector has one entry a row, so the first of `lower` and the last of `upper` are not used."""
    return np.linalg.solve(np.diag(lower[1:], -1) + np.diag(diagonal) + np.diag(upper[:-1], 1), b)


def population_count(x: Array) -> Array:
    """Of the two's complement."""
    octets = np.ascontiguousarray(x).reshape(-1, 1).view(np.uint8)
    return np.unpackbits(octets, 1).sum(1).reshape(x.shape).astype(np.uint8)
