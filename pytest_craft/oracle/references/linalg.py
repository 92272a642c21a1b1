"""Matrix functions and distances."""

from __future__ import annotations

from typing import Any

import numpy as np

from pytest_craft.oracle.arithmetic.array import Traced
from pytest_craft.program.tensor import Array

#: With a norm of at most 1/2, the first term left out is below long double's precision.
_TAYLOR_TERMS = 18
#: With scaling, this many find the polar factors of any matrix that float64 can invert.
_NEWTON_STEPS = 10


def hermitian(a: Array) -> Array:
    """The Hermitian part. A function of it has the symmetric gradient that the frameworks return."""
    return a + (adjoint(a) - a) / 2


def adjoint(a: Array) -> Array:
    return np.conj(np.swapaxes(a, -1, -2))


def mirrored(a: Array, upper: bool) -> Array:
    """The Hermitian matrix that one triangle stands for. A function of it has no gradient in the other."""
    if a.shape[-1] != a.shape[-2]:
        raise ValueError("expected square matrices")
    return np.where(_in_triangle(a, upper), a, adjoint(a))


def _in_triangle(a: Array, upper: bool) -> Array:
    lower = np.tri(a.shape[-1], dtype=bool)
    return lower.T if upper else lower


def triangle(a: Array, upper: bool) -> Array:
    return np.triu(a) if upper else np.tril(a)


def other_held(a: Any, upper: bool) -> Any:
    """The same matrix, in which only one triangle gets a gradient."""
    if not isinstance(a, Traced):
        return a
    return np.where(_in_triangle(a.data, upper), a, a.detached())


def unsymmetric_cholesky(a: Array, upper: bool) -> Array:
    """The L of an L @ U whose factors have one diagonal: the Cholesky factor, with a derivative in both triangles."""
    if upper:
        return adjoint(unsymmetric_cholesky(adjoint(a), False))
    columns = []
    for k in range(a.shape[-1]):
        pivot = np.sqrt(a[..., k, k, None])
        column, row = a[..., k] / pivot, a[..., k, :] / pivot
        columns.append(column)
        a = a - column[..., None] * row[..., None, :]
    return np.tril(np.stack(columns, -1))


def cholesky(a: Array, upper: bool) -> Array:
    lower = np.linalg.cholesky(a)
    return adjoint(lower) if upper else lower


def badly_scaled(a: Array, eps: float) -> Array:
    """The matrices with a huge entry beside which another, that is not zero, is less than one rounding."""
    size = np.abs(a)
    largest = size.max((-2, -1), initial=0)
    return (largest > 1e5) & (size.min((-2, -1), where=size > 0, initial=np.inf) < eps * largest)


def scale_into_range(a: Array, finfo: Any) -> Array:
    """The factor by which LAPACK's geev multiplies each matrix whose largest element could overflow or vanish."""
    least = np.sqrt(finfo.tiny) / finfo.eps
    largest = np.abs(a).max((-2, -1), keepdims=True)
    largest = np.where(largest == 0, 1, largest)
    return np.clip(largest, least, 1 / least) / largest


def least_gap(a: Array) -> float:
    """The least distance between two singular values, as a share of the largest."""
    sizes = np.linalg.svd(a.astype(complex), compute_uv=False)
    return float(np.min(-np.diff(sizes) / sizes[..., :1], initial=1))


def solve(a: Array, b: Array) -> Array:
    """The x of `a @ x = b`. LAPACK stops at float64, so long double is done here, by elimination with row pivoting."""
    if a.shape[-1] != a.shape[-2] or a.shape[:-1] != b.shape[:-1]:
        raise ValueError("expected square matrices, and a right-hand side with as many rows")
    if a.dtype not in (np.longdouble, np.clongdouble) or not b.size:
        return np.linalg.solve(a, b)
    size = a.shape[-1]
    rows = np.concatenate([a, b], -1).reshape(-1, size, size + b.shape[-1])
    batch = np.arange(len(rows))
    for k in range(size):
        pivot = k + np.abs(rows[:, k:, k]).argmax(-1)
        rows[batch, k], rows[batch, pivot] = rows[batch, pivot], rows[batch, k]
        rows[:, k] /= rows[:, k, k, None].copy()
        rows[:, k + 1 :] -= rows[:, k + 1 :, k, None] * rows[:, None, k]
    for k in reversed(range(size)):
        rows[:, :k] -= rows[:, :k, k, None] * rows[:, None, k]
    return rows[:, :, size:].reshape(b.shape)


def solve_lower(a: Array, b: Array) -> Array:
    """By substitution. Pivoting can lose every digit of that, and the reversed system is upper and needs none."""
    return solve(a[..., ::-1, ::-1], b[..., ::-1, :])[..., ::-1, :]


def solve_triangle(a: Array, b: Array, upper: bool, transpose: bool = False) -> Array:
    """Solves with one triangle of `a`, or with the transpose of that."""
    if transpose:
        a, upper = np.swapaxes(a, -1, -2), not upper
    if upper:
        return solve(np.triu(a), b)
    return solve_lower(np.tril(a), b)


def solve_factored(a: Array, b: Array, upper: bool) -> Array:
    """Solves with the matrix whose Cholesky factor is one triangle of `a`."""
    lower = adjoint(a) if upper else a
    return solve_triangle(adjoint(lower), solve_triangle(lower, b, False), True)


def polar(a: Array, side: str) -> tuple[Array, Array]:
    """The unitary factor of a square matrix, and the positive one that stands on this side of it.

    By Newton's iteration, since singular vectors have no derivative where their values meet, and the factors do.
    """
    unitary = a
    for _ in range(_NEWTON_STEPS):
        inverse = adjoint(np.linalg.inv(unitary))
        scale = np.sqrt(np.linalg.norm(inverse, "fro") / np.linalg.norm(unitary, "fro"))
        unitary = (unitary * scale + inverse / scale) / 2
    if side == "right":
        return unitary, adjoint(unitary) @ a
    return unitary, a @ adjoint(unitary)


def root(a: Array) -> Array:
    """The positive definite square root."""
    values, vectors = np.linalg.eigh(a)
    return vectors * np.sqrt(values)[..., None, :] @ adjoint(vectors)


def reflected(a: Array, scales: Array) -> Array:
    """The first columns of a product of Householder reflections, whose vectors lie below the diagonal of `a`."""
    rows, columns = a.shape[-2:]
    if not rows >= columns >= scales.shape[-1]:
        raise ValueError("expected no more reflections than columns, and no more columns than rows")
    product = np.zeros_like(a) + np.eye(rows, columns)
    vectors = np.tril(a, -1) + np.eye(rows, columns)
    for k in reversed(range(scales.shape[-1])):
        vector = vectors[..., k, None]
        product = product - scales[..., k, None, None] * vector @ (adjoint(vector) @ product)
    return product


def expm(a: Array) -> Array:
    """The matrix exponential, by scaling and squaring a Taylor series. Each matrix of a batch has its own scale."""
    if a.ndim < 2 or a.shape[-1] != a.shape[-2]:
        raise ValueError("expected square matrices")
    norm = np.abs(a).sum(-1, keepdims=True).max(-2, keepdims=True, initial=0)
    squarings = np.maximum(np.frexp(norm)[1] + 1, 0)
    small = a * np.ldexp(np.ones_like(norm), -squarings)
    result = identity = np.eye(a.shape[-1], dtype=a.dtype)
    for term in range(_TAYLOR_TERMS, 0, -1):
        result = identity + small @ result / term
    for step in range(squarings.max(initial=0)):
        result = np.where(step < squarings, result @ result, result)
    return result


def pade(a: Array, degree: int, limit: float) -> Array:
    """A Padé approximant of the exponential, of each matrix halved until its 1-norm is below twice the limit."""
    norm = np.abs(a).sum(-2, keepdims=True).max(-1, keepdims=True)
    squarings = np.maximum(np.frexp(norm / limit)[1] - 1, 0)
    small = a * np.ldexp(np.ones_like(norm), -squarings)
    above = below = term = np.zeros_like(a) + np.eye(a.shape[-1])
    for k in range(1, degree + 1):
        term = term @ small * (degree - k + 1) / (k * (2 * degree - k + 1))
        above, below = above + term, below + (-1) ** k * term
    result = solve(below, above)
    for step in range(squarings.max()):
        result = np.where(step < squarings, result @ result, result)
    return result


def expm_frechet(a: Array, e: Array) -> Array:
    """The derivative of `expm` in the direction `e` is a corner of the exponential of [[a, e], [0, a]]."""
    top, bottom = np.concatenate([a, e], -1), np.concatenate([np.zeros_like(a), a], -1)
    size = a.shape[-1]
    return expm(np.concatenate([top, bottom], -2))[..., :size, size:]


def cdist(x: Array, y: Array, p: float) -> Array:
    """The p-norm of the difference between each row of `x` and each row of `y`."""
    if x.shape[-1] != y.shape[-1]:
        raise ValueError("the rows differ in length")
    return np.linalg.norm(x[..., :, None, :] - y[..., None, :, :], p, axis=-1)


def renorm(x: Array, p: float, axis: int, limit: float, added: float = 0) -> Array:
    """Each slice along `axis` whose p-norm is over the limit, scaled down to it. Some kernels add to the norm."""
    others = tuple(np.delete(np.arange(x.ndim), axis))
    norm = np.sum(np.abs(x) ** p, others, keepdims=True) ** (1 / p)
    if added:
        return np.where(norm > limit, x * (limit / (norm + added)), x)
    return x * (limit / np.maximum(norm, limit))


def rank(a: Array, atol: float, rtol: float) -> Array:
    """How many singular values exceed both `atol`, and `rtol` times the largest."""
    sizes = np.linalg.svd(a, compute_uv=False)
    return np.sum((sizes > atol) & (sizes > rtol * sizes[..., :1]), -1)


def ridge(a: Array, b: Array, penalty: float) -> Array:
    """Least squares with a penalty on the squares of the solution, by the smaller of the two normal equations."""
    transposed = np.swapaxes(a, -1, -2)
    shift = penalty * np.eye(min(a.shape[-2:]), dtype=a.dtype)
    if a.shape[-2] >= a.shape[-1]:
        return np.linalg.solve(transposed @ a + shift, transposed @ b)
    return transposed @ np.linalg.solve(a @ transposed + shift, b)


def ridge_condition(a: Array, penalty: float) -> Array:
    """The condition number of each matrix's normal equations, shaped to broadcast against the solution."""
    squares = np.linalg.svd(a.astype(float), compute_uv=False) ** 2 + penalty
    return (squares[..., 0] / squares[..., -1])[..., None, None]
