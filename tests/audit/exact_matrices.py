"""Exact formulas of the functions of matrices that read a single triangle, and of some reductions."""

import mpmath as mp
import numpy as np
from exact_layers import exp, log


def mirrored(a, upper):
    full = mp.matrix(len(a))
    for row, column in np.ndindex(a.shape):
        is_read = row <= column if upper else row >= column
        full[row, column] = a[row, column] if is_read else mp.conj(a[column, row])
    return full


def cholesky(a, upper):
    lower = mp.cholesky(mirrored(a, upper))
    return np.array((lower.H if upper else lower).tolist(), object)


def eigenvalues(a, upper):
    return sorted(mp.eigh(mirrored(a, upper), eigvals_only=True))


def solve(a, b, upper):
    return np.array((mirrored(a, upper) ** -1 * mp.matrix(b.tolist())).tolist(), object)


def exponential_slope(a, e):
    step = mp.sqrt(mp.eps)
    after, before = (mp.expm(mp.matrix((a + e * sign * step).tolist())) for sign in (1, -1))
    return np.array(((after - before) / (2 * step)).tolist(), object)


def polar(a, side):
    matrix = mp.matrix(a.tolist())
    u, _, vh = mp.svd(matrix)
    unitary = u * vh
    positive = unitary.H * matrix if side == "right" else matrix * unitary.H
    return np.array(unitary.tolist(), object), np.array(positive.tolist(), object)


def product(left, diagonal, right):
    rank = diagonal.shape[-1]
    return left[..., :rank] * diagonal[..., None, :] @ right[..., :rank, :]


def relative_rank(a, rtol):
    sizes = list(mp.svd(mp.matrix(a.tolist()), compute_uv=False))
    return sum(size > rtol * max(sizes) for size in sizes)


def mode(x, axis, keepdims):
    def most_frequent(row):
        return max(row, key=list(row).count)

    values = np.apply_along_axis(most_frequent, axis, x)
    return np.expand_dims(values, axis) if keepdims else values


MATRIX_FORMULAS = {
    "average": lambda x, weights, axis: (x * weights).sum(axis) / weights.sum(axis),
    "cholesky.lax": cholesky,
    "cholesky.scipy": cholesky,
    "eigvalsh.one_triangle": eigenvalues,
    "eigvalsh.scipy": eigenvalues,
    "embedding": lambda weight, index: weight[index.astype(int)],
    "logsumexp.weighted": lambda x, weights, axis: log((weights * exp(x)).sum(axis)),
    "matrix_exp.frechet": exponential_slope,
    "matrix_rank.relative": relative_rank,
    "mode.values": mode,
    "solve.one_triangle": solve,
    "svd.polar": polar,
    # The right singular vectors are orthonormal, by definition.
    "svd.hermitian": lambda a: np.eye(len(a), dtype=int) * mp.mpf(1),
}
MATRIX_OBSERVED = {
    "eigh": lambda values, vectors: (values, product(vectors, values, vectors.conj().swapaxes(-1, -2))),
    "svd": lambda u, s, vh: (s, product(u, s, vh)),
    "svd.hermitian": lambda u, s, vh: vh @ vh.conj().T,
}
