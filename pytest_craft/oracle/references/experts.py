"""Mixtures of experts. Tokens are rows, and those of one expert lie together."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pytest_craft.oracle.references.activation import softmax
from pytest_craft.program.tensor import Array


def route(logits: Array, k: int, renormalize: bool) -> list[Array]:
    """Each token's `k` likeliest experts: their shares, of all experts or of those alone, and their numbers."""
    if k > logits.shape[1]:
        raise ValueError("there are fewer experts than each token takes")
    chosen = np.argsort(-logits, 1, kind="stable")[:, :k]
    if renormalize:
        return [softmax(np.take_along_axis(logits, chosen, 1), 1), chosen]
    return [np.take_along_axis(softmax(logits, 1), chosen, 1), chosen]


def dispatch(x: Array, experts: Array) -> Array:
    """A copy of each token for each of its experts, in the order of the experts and then of the tokens."""
    tokens = np.repeat(np.arange(len(experts)), experts.shape[1])
    return x[tokens[np.lexsort((tokens, experts.reshape(-1)))]]


def _groups(x: Array, rows: Sequence[int]) -> list[Array]:
    if sum(rows) != len(x):
        raise ValueError("the groups hold every row")
    return list(np.split(x, np.cumsum(rows)[:-1]))


def grouped_matmul(x: Array, weights: Array, rows: Sequence[int]) -> Array:
    if len(weights) != len(rows):
        raise ValueError("each group has a matrix")
    return np.concatenate([group @ weights[number] for number, group in enumerate(_groups(x, rows))])


def grouped_outer(x: Array, y: Array, rows: Sequence[int]) -> Array:
    return np.stack([first.T @ second for first, second in zip(_groups(x, rows), _groups(y, rows), strict=True)])
