"""CRITIC: criteria weighted by how much they vary and how little they agree. Rows are models, and higher is better."""

from __future__ import annotations

import numpy as np

from pytest_craft.program.tensor import Array

#: Stands for a measurement of nothing.
LEAST = 1e-9


def normalise(matrix: Array) -> Array:
    """Each column over its Euclidean length. NaN and infinity, which mark the worst differences, become 1."""
    finite = np.isfinite(matrix)
    counted = np.where(finite & (matrix > LEAST), matrix, 0.0)
    counted /= np.maximum(counted.max(axis=0), LEAST)  # So that the squares cannot overflow.
    scaled = counted / np.maximum(np.linalg.norm(counted, axis=0), LEAST)
    return np.where(finite, np.maximum(scaled, LEAST), 1.0)


def correlations(matrix: Array) -> Array:
    """Pearson's r between columns: 0 where one of them is constant, and 1 for a column with itself."""
    varies = np.ptp(matrix, axis=0) > 0
    centred = np.where(varies, matrix - matrix.mean(axis=0), 0.0)
    unit = centred / np.where(varies, np.linalg.norm(centred, axis=0), 1.0)
    result: Array = np.clip(unit.T @ unit, -1, 1)
    np.fill_diagonal(result, 1.0)
    return result


def weights(matrix: Array) -> Array:
    """They add up to 1, and are equal where the data cannot tell the criteria apart."""
    spread = np.where(np.ptp(matrix, axis=0) > 0, matrix.std(axis=0), 0.0)
    conflict = (1 - correlations(matrix)).sum(axis=0)
    information = spread * np.where(conflict > LEAST, conflict, 0.0)
    total = information.sum()
    return information / total if total > 0 else np.full(len(information), 1 / len(information))


def scores(matrix: Array) -> Array:
    """Each row's weighted sum, over the largest of them."""
    sums = matrix @ weights(matrix)
    return np.asarray(sums / sums.max())


def first_stage(speeds: Array, variety: Array, errors: Array) -> Array:
    """One column each for time, variety and bug-detection performance. `speeds` and `errors` have one a side.

    Variety is scored like the others. Merely normalised, it would shrink with the root of the number of models, and
    soon count for nothing in the second stage.
    """
    return np.column_stack([scores(normalise(each)) for each in (speeds, variety[:, None], errors)])
