"""LAPACK's functions and the cosine transforms: black boxes whose derivatives have a closed form."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy.fft

from pytest_craft.oracle import references
from pytest_craft.oracle.arithmetic.array import Traced, UntraceableError, lifted, result, rule, run_of
from pytest_craft.oracle.arithmetic.opaque import black_box, in_wide_dtype
from pytest_craft.oracle.arithmetic.run import Mode
from pytest_craft.oracle.arithmetic.sums import unbroadcast
from pytest_craft.program.tensor import Array

#: A formula that inverts a matrix is not held to lose more than this share. A singular matrix is no excuse.
_MOST_LOST = 0.02
#: Eigenvalues that are closer than this many roundings of the largest count as equal.
_LEAST_GAP = 64


def _t(a: Any) -> Any:
    return a.swapaxes(-1, -2)


def _with_pullback(value: Traced, operand: Traced, pullback: Callable[[Any], Any]) -> Any:
    return result(value.run, value.data, (operand, pullback))


def _lower_only(gradient: Any) -> Any:
    """The gradient of a function of a symmetric matrix that reads only the lower triangle."""
    return np.tril(gradient) + np.tril(_t(gradient), -1)


def _where_distinct(gradient: Traced, values: Array) -> Traced:
    """Sorted eigenvalues have no derivative where two of them meet, and singular values none at zero either."""
    run = gradient.run
    if run.mode is not Mode.RANGE:
        return gradient
    gaps = np.abs(np.diff(values))
    meet = (gaps <= _LEAST_GAP * run.rounding.unit * np.abs(values).max(-1, keepdims=True)).any(-1)
    return Traced(run.undefined(gradient.data, meet[..., None, None]), run)


def _solve(function: Callable[..., Any], a: Any, b: Any) -> Any:
    if b.ndim != a.ndim:
        raise UntraceableError("a vector on the right, or a batch that broadcasts")
    run = run_of(a, b)
    matrix, shape = lifted(a, run).detached(), b.shape
    x = black_box(function, matrix, lifted(b, run).detached())

    def of_b(g: Any) -> Any:
        return black_box(function, _t(matrix), g)

    def of_a(g: Any) -> Any:
        return unbroadcast(-(of_b(g) @ _t(x)), matrix.shape)

    return result(run, x.data, (a, of_a), (b, lambda g: unbroadcast(of_b(g), shape)))


rule(np.linalg.solve)(partial(_solve, np.linalg.solve))
rule(references.linalg.solve)(partial(_solve, references.linalg.solve))


@rule(np.linalg.inv)
def inv(a: Traced) -> Any:
    inverse = black_box(np.linalg.inv, a.detached())
    return _with_pullback(inverse, a, lambda g: -(_t(inverse) @ g @ _t(inverse)))


def _cofactors(a: Any) -> Any:
    """From the singular values, so that a singular matrix has them too."""
    u, values, vt = np.linalg.svd(a)
    others = np.where(np.eye(a.shape[-1], dtype=bool), 1, values[..., None, :]).prod(-1)
    sign = np.sign(np.linalg.det(u) * np.linalg.det(vt))
    return sign[..., None, None] * (u * others[..., None, :]) @ vt


_cofactors.__module__ = np.linalg.__name__


@rule(np.linalg.det)
def det(a: Traced) -> Any:
    matrix, run = a.detached(), a.run

    def inversion_loss(cofactors: Traced) -> Any:
        """The usual formula is the determinant times the inverse."""
        condition = in_wide_dtype(np.linalg.cond, matrix.data)[..., None, None]
        usable = condition * run.rounding.unit < _MOST_LOST
        return np.where(usable, condition, 0) * np.abs(cofactors.data).max((-2, -1), keepdims=True)

    def pullback(g: Any) -> Any:
        cofactors = black_box(_cofactors, matrix)
        return g[..., None, None] * Traced(run.textbook(cofactors.data, partial(inversion_loss, cofactors)), run)

    return _with_pullback(black_box(np.linalg.det, matrix), a, pullback)


@rule(np.linalg.slogdet)
def slogdet(a: Traced) -> Any:
    matrix = a.detached()
    sign, logarithm = black_box(np.linalg.slogdet, matrix)
    if sign.dtype.kind == "f":
        sign = Traced(a.run.decide(np.sign(sign.data)), a.run)
    return sign, _with_pullback(logarithm, a, lambda g: g[..., None, None] * _t(inv(matrix)))


@rule(np.linalg.cholesky)
def cholesky(a: Traced) -> Any:
    lower = black_box(np.linalg.cholesky, a.detached())

    def pullback(g: Any) -> Any:
        inverse = inv(lower)
        halved = np.tril(_t(lower) @ np.tril(g)) * (1 - np.eye(a.shape[-1]) / 2)
        return _lower_only(_t(inverse) @ halved @ inverse)

    return _with_pullback(lower, a, pullback)


@rule(np.linalg.eigvalsh)
def eigvalsh(a: Traced) -> Any:
    matrix = a.detached()

    def pullback(g: Any) -> Any:
        values, vectors = black_box(np.linalg.eigh, matrix)
        return _where_distinct(_lower_only(vectors * g[..., None, :] @ _t(vectors)), values.data)

    return _with_pullback(black_box(np.linalg.eigvalsh, matrix), a, pullback)


@rule(np.linalg.svd)
def svd(a: Any, full_matrices: bool = True, compute_uv: bool = True) -> Any:
    if compute_uv:
        return black_box(np.linalg.svd, a, full_matrices)
    matrix = a.detached()

    def pullback(g: Any) -> Any:
        u, values, vt = black_box(np.linalg.svd, matrix, False)
        return _where_distinct(u * g[..., None, :] @ vt, np.concatenate([values.data, values.data[..., :1] * 0], -1))

    return _with_pullback(black_box(np.linalg.svd, matrix, compute_uv=False), a, pullback)


@rule(np.linalg.pinv)
def pinv(a: Traced, cutoff: float = 1e-15) -> Any:
    matrix = a.detached()
    p = black_box(np.linalg.pinv, matrix, cutoff)

    def pullback(g: Any) -> Any:
        rows, columns = matrix.shape[-2:]
        of_rows = (np.eye(rows) - matrix @ p) @ _t(g) @ p @ _t(p)
        of_columns = _t(p) @ p @ _t(g) @ (np.eye(columns) - p @ matrix)
        return of_rows + of_columns - _t(p) @ g @ _t(p)

    return _with_pullback(p, a, pullback)


@rule(np.linalg.matrix_power)
def matrix_power(a: Any, n: int) -> Any:
    base = inv(a) if n < 0 else a
    power = np.zeros_like(a) + np.eye(a.shape[-1]) if n == 0 else base
    for _ in range(abs(n) - 1):
        power = power @ base
    return power


@rule(np.linalg.matrix_rank)
def matrix_rank(a: Traced, tol: float) -> Any:
    return np.sum(svd(a, compute_uv=False) > tol, -1)


def _vector_norm(x: Any, p: float, axis: Any) -> Any:
    size = np.abs(x)
    if np.isinf(p):
        return size.max(axis, keepdims=True) if p > 0 else size.min(axis, keepdims=True)
    if p == 0:
        return np.where(size == 0, np.zeros_like(size), 1).sum(axis, keepdims=True)
    return (size**p).sum(axis, keepdims=True) ** (1 / size.dtype.type(p))


def _matrix_norm(x: Any, p: Any, axes: tuple[int, int]) -> Any:
    if p in (None, "fro", "f"):
        return _vector_norm(x, 2, axes)
    if p in ("nuc", 2, -2):
        values = svd(np.moveaxis(x, axes, (-2, -1)), compute_uv=False)
        norm = _vector_norm(values, {"nuc": 1, 2: np.inf, -2: -np.inf}[p], -1)
        return np.moveaxis(norm[..., None], (-2, -1), axes)
    summed, compared = axes if abs(p) == 1 else axes[::-1]
    return _vector_norm(_vector_norm(x, 1, summed), p * np.inf, compared)


@rule(np.linalg.norm)
def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    axes = tuple(range(x.ndim)) if axis is None else tuple(np.ravel(axis))
    if len(axes) == 2:
        kept = _matrix_norm(x, ord, (axes[0], axes[1]))
    else:
        kept = _vector_norm(x, 2 if ord is None else ord, axes)
    return kept if keepdims else kept.squeeze(axes)


@rule(np.linalg.cond)
def cond(a: Any, p: Any = None) -> Any:
    if p in (None, 2, -2):
        values = svd(a, compute_uv=False)
        ratio = values.max(-1) / values.min(-1)
        return 1 / ratio if p == -2 else ratio
    return norm(a, p, (-2, -1)) * norm(inv(a), p, (-2, -1))


def _transform(function: Callable[..., Any], x: Traced, *args: Any, **kwargs: Any) -> Any:
    """A real linear map of the last axis, whose matrix is its image of the identity."""
    if len(args) > 2 or "axis" in kwargs:
        raise UntraceableError("a transform of another axis")
    identity = partial(np.eye, x.shape[-1], dtype=x.dtype)
    value = black_box(function, x.detached(), *args, **kwargs)
    return _with_pullback(value, x, lambda g: g @ function(identity(), *args, **kwargs).T)


for _function in (scipy.fft.dct, scipy.fft.idct, scipy.fft.dst, scipy.fft.idst):
    rule(_function)(partial(_transform, _function))
