"""Sums and matrix products, which lose what adding those very terms in the accumulator's dtype would lose."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from pytest_craft.oracle.arithmetic.array import Traced, UntraceableError, lifted, plain, result, rule, run_of
from pytest_craft.oracle.arithmetic.run import Mode, Run, magnitude, numpy_dtype
from pytest_craft.program.tensor import Array

#: Up to this many products, those of a matrix product are also added one by one.
_MAX_PRODUCTS = 1 << 21
#: A textbook kernel may add this many terms in half precision before it widens its accumulator.
_SHORT_SUM = 16


def axes_of(x: Any, axis: Any) -> tuple[int, ...]:
    if axis is None:
        return tuple(range(x.ndim))
    if not x.ndim:
        return ()
    return tuple(np.arange(x.ndim)[np.ravel(axis).astype(int)].tolist())


def as_rows(x: Any, axes: tuple[int, ...]) -> Any:
    """With the axes merged into a last one."""
    kept = [axis for axis in range(x.ndim) if axis not in axes]
    moved = x.transpose([*kept, *axes])
    return moved.reshape([*moved.shape[: len(kept)], math.prod(moved.shape[len(kept) :])])


def kept_shape(x: Any, axes: tuple[int, ...]) -> tuple[int, ...]:
    shape = list(x.shape)
    for axis in axes:
        shape[axis] = 1
    return tuple(shape)


def _in_accumulator(run: Run, terms: Array) -> Array:
    return terms.astype(np.float64).astype(numpy_dtype(run.rounding.accumulator))


def _running_loss(run: Run, terms: Array) -> Array:
    """The most that adding along the last axis has lost so far. Equal terms lose more than chance would."""
    if terms.dtype.kind == "c":
        return _running_loss(run, terms.real) + _running_loss(run, terms.imag)
    narrow = _in_accumulator(run, terms)
    rounded = np.add.accumulate(narrow, -1, narrow.dtype).astype(np.float64)
    return np.maximum.accumulate(magnitude(rounded - np.cumsum(terms, -1)), -1)


def _adds_in_order(run: Run) -> bool:
    """Only the largest error of all runs counts, so one run is enough."""
    return run.number == 0


def _rounded_sum(run: Run, data: Array, count: Any, squares: Array, in_order: Array | float = 0) -> Array:
    """A sum of `count` terms, as any order of adding may leave it. `squares` is the sum of their squares."""
    partial_sums = np.sqrt(magnitude(data) ** 2 / 3 + magnitude(squares) / 2)
    additions = np.maximum(count - 1, 0)
    loss = run.rounding.accumulator_unit * np.sqrt(additions) * partial_sums
    # Sums of like terms all err the same way, so this loss has one sign.
    data = data - np.where(data.real < 0, -1, 1) * in_order
    if run.mode is Mode.TEXTBOOK:
        loss = loss + run.rounding.unit * np.sqrt(np.minimum(additions, _SHORT_SUM)) * partial_sums / 2
    return run.round(run.move(data, loss))


def _note(run: Run) -> None:
    run.record.has_arithmetic = True
    run.record.has_textbook_forms |= run.rounding.working != run.rounding.accumulator


def _within_range(run: Run, data: Array, gross: Array) -> Array:
    """Terms of both signs may overflow in one order and not in another. `gross` is the sum of their finite sizes."""
    net = magnitude(data)
    has_one_sign = np.isfinite(data) & (gross <= net * (1 + 1e-9))
    return run.undefined(data, run.overflows(gross) & ~has_one_sign)


@rule(np.sum)
def total(x: Traced, axis: Any = None, dtype: Any = None, out: None = None, keepdims: bool = False) -> Traced:
    run, shape, axes = x.run, x.shape, axes_of(x, axis)
    terms = run.operand(x.data)
    data = np.asarray(terms.sum(axes, keepdims=keepdims))
    count, exact = math.prod(shape[each] for each in axes), run.exact(terms)
    _note(run)
    if run.amplitude and count > 1 and data.size:
        rows = as_rows(terms, axes)
        in_order: Array | float = 0
        if _adds_in_order(run):
            in_order = _running_loss(run, as_rows(exact, axes))[..., -1].reshape(data.shape)
        data = _rounded_sum(run, data, count, (magnitude(rows) ** 2).sum(-1).reshape(data.shape), in_order)
    elif run.mode is Mode.RANGE:
        data = _within_range(run, data, magnitude(terms).sum(axes, keepdims=keepdims))
    kept = kept_shape(x, axes)
    made = result(run, data, (x, lambda g: Traced(np.broadcast_to(g.data.reshape(kept), shape), run)))
    if x.extremes:
        # A factor of the sum may be applied to one factor of each term.
        made.extremes = largest_partial(x).max(axes, keepdims=keepdims, initial=1), np.ones(())
    return made


def unbroadcast(gradient: Traced, shape: tuple[int, ...]) -> Traced:
    """The gradient of an operand that was broadcast."""
    if gradient.shape == shape:
        return gradient
    padded = (1,) * (gradient.ndim - len(shape)) + shape
    axes = [axis for axis, size in enumerate(padded) if size != gradient.shape[axis]]
    return Traced(total(gradient, axes).data.reshape(shape), gradient.run)


@rule(np.cumsum)
def running_total(x: Any, axis: int | None = None, dtype: Any = None) -> Any:
    if axis is None or not x.ndim:
        x, axis = x.reshape(-1), 0
    run = x.run
    terms = np.moveaxis(run.operand(x.data), axis, -1)
    data, exact = np.cumsum(terms, -1), run.exact(terms)
    _note(run)
    if run.amplitude and data.size:
        in_order: Array | float = 0
        if _adds_in_order(run):
            in_order = _running_loss(run, exact)
        count = np.arange(1, data.shape[-1] + 1)
        data = _rounded_sum(run, data, count, np.cumsum(magnitude(terms) ** 2, -1), in_order)
    elif run.mode is Mode.RANGE:
        data = _within_range(run, data, np.cumsum(magnitude(terms), -1))

    def pullback(g: Any) -> Any:
        return np.flip(running_total(np.flip(g, axis), axis), axis)

    return result(run, np.moveaxis(data, -1, axis), (x, pullback))


def _added_at(places: Array, terms: Array, size: int) -> Array:
    if terms.dtype == np.float64:
        return np.bincount(places, terms, size).astype(np.float64)
    sums = np.zeros(size, terms.dtype)
    np.add.at(sums, places, terms)
    return sums


def scatter_sum(values: Traced, places: Array, size: int) -> Traced:
    """A vector of this size, in which each element is the sum of the values that have its place."""
    run, shape = values.run, values.shape
    terms, flat = run.operand(values.data).reshape(-1), places.reshape(-1)
    data, exact = _added_at(flat, terms, size), run.exact(terms)
    count = np.bincount(flat, minlength=size)
    if run.mode is Mode.RANGE:
        data = _within_range(run, data, _added_at(flat, magnitude(terms), size))
    elif count.max(initial=0) > 1:
        _note(run)
        if run.amplitude:
            in_order: Array | float = 0
            if _adds_in_order(run) and terms.dtype.kind == "f":
                narrow = _added_at(flat, _in_accumulator(run, exact), size).astype(np.float64)
                in_order = magnitude(narrow - _added_at(flat, exact, size))
            rounded = _rounded_sum(run, data, count, _added_at(flat, magnitude(terms) ** 2, size), in_order)
            data = np.where(count > 1, rounded, data)
    return result(run, data, (values, lambda g: Traced(g.data[flat].reshape(shape), run)))


def _factor(run: Run, value: Any) -> Array:
    if isinstance(value, Traced):
        return run.operand(value.data)
    return np.asarray(run.constant(value))


def _matrix_product(a: Traced, b: Traced, left: Array, right: Array) -> Traced:
    run, count = a.run, left.shape[-1]
    data, (rows, columns) = left @ right, run.exact((left, right))
    _note(run)
    if run.amplitude and data.size and count:
        in_order: Array | float = 0
        if _adds_in_order(run) and data.size * count <= _MAX_PRODUCTS:
            products = rows[..., :, None, :] * np.swapaxes(columns, -1, -2)[..., None, :, :]
            in_order = _running_loss(run, products)[..., -1]
        squares = magnitude(left) ** 2 @ magnitude(right) ** 2
        data = _rounded_sum(
            run, run.move(data, run.rounding.accumulator_unit * np.sqrt(squares)), count, squares, in_order
        )
    extremes = None
    if run.mode is Mode.RANGE:
        data = _within_range(run, data, magnitude(left) @ magnitude(right))
        largest = largest_partial(a) @ largest_partial(b)
        if a.extremes or b.extremes:
            data = run.undefined(data, run.overflows(largest))
        extremes = largest, np.ones(())
    first, second = Traced(left, run), Traced(right, run)

    def left_pullback(g: Traced) -> Traced:
        return unbroadcast(matmul(g, second.swapaxes(-1, -2)), left.shape)

    def right_pullback(g: Traced) -> Traced:
        return unbroadcast(matmul(first.swapaxes(-1, -2), g), right.shape)

    made = result(run, data, (a, left_pullback), (b, right_pullback))
    made.extremes = extremes
    return made


def largest_partial(factor: Traced) -> Array:
    if factor.extremes:
        return np.broadcast_to(factor.extremes[0], factor.shape)
    return np.maximum(magnitude(factor.data), 1)


def matmul(a: Any, b: Any) -> Any:
    run, ranks = run_of(a, b), (np.ndim(plain(a)), np.ndim(plain(b)))
    if 0 in ranks:
        raise ValueError("a matrix product takes no scalar")
    if ranks[0] == 1:
        return matmul(a[None, :], b)[(..., 0, *[slice(None)] * (ranks[1] > 1))]
    if ranks[1] == 1:
        return matmul(a, b[:, None])[..., 0]
    return _matrix_product(lifted(a, run), lifted(b, run), _factor(run, a), _factor(run, b))


@rule(np.tensordot)
def tensordot(a: Any, b: Any, axes: Any = 2) -> Any:
    if isinstance(axes, int):
        axes = range(a.ndim - axes, a.ndim), range(axes)
    left, right = as_rows(a, axes_of(a, list(np.ravel(axes[0])))), as_rows(b, axes_of(b, list(np.ravel(axes[1]))))
    rows, columns = math.prod(left.shape[:-1]), math.prod(right.shape[:-1])
    product = matmul(left.reshape(rows, left.shape[-1]), right.reshape(columns, right.shape[-1]).T)
    return product.reshape((*left.shape[:-1], *right.shape[:-1]))


@rule(np.dot)
def dot(a: Any, b: Any) -> Any:
    if not np.ndim(a) or not np.ndim(b):
        return a * b
    return tensordot(a, b, (-1, -min(b.ndim, 2)))


@rule(np.inner)
def inner(a: Any, b: Any) -> Any:
    if not np.ndim(a) or not np.ndim(b):
        return a * b
    return tensordot(a, b, (-1, -1))


def _labels(text: str, rank: int) -> list[str]:
    """One label an axis. Those of an ellipsis count from the right, as broadcasting does."""
    before, _, after = text.partition("...")
    return [*before, *map(str, range(len(before) + len(after) - rank, 0)), *after]


@rule(np.einsum)
def einsum(equation: str, *operands: Any, optimize: Any = False) -> Any:
    if not isinstance(equation, str):
        raise UntraceableError("einsum with lists of axes")
    given, arrow, wanted = equation.replace(" ", "").partition("->")
    labelled: list[list[str]] = []
    used: list[str] = []
    for text, operand in zip(given.split(","), operands, strict=True):
        labelled.append(_labels(text, operand.ndim))
        used += labelled[-1]
    batch = len({label for label in used if not label.isalpha()})
    if not arrow:
        wanted = "..." + "".join(sorted(label for label in used if label.isalpha() and used.count(label) == 1))
    output = _labels(wanted, len(wanted.replace("...", "")) + batch * ("..." in wanted))
    order = list(dict.fromkeys([*output, *used]))
    product: Any = None
    for labels, operand in zip(labelled, operands, strict=True):
        # Each operand is read over all the labels. A label that it repeats picks a diagonal.
        key = []
        for label, size in zip(labels, operand.shape, strict=True):
            key.append(np.arange(size).reshape(-1, *[1] * order[::-1].index(label)))
        aligned = operand[tuple(key)]
        product = aligned if product is None else product * aligned
    product = product.reshape((1,) * (len(order) - product.ndim) + product.shape)
    return total(product, list(range(len(output), len(order))))
