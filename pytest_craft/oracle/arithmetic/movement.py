"""Functions that only move or select values. Moving the elements' numbers in the same way gives the way back."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import scipy.fft
import scipy.linalg
from numpy.lib.stride_tricks import sliding_window_view

from pytest_craft.oracle.arithmetic.array import RULES, Traced, UntraceableError, plain, result, rule, run_of, traced_in
from pytest_craft.oracle.arithmetic.run import Mode, numpy_dtype
from pytest_craft.oracle.arithmetic.sums import as_rows, axes_of, kept_shape, scatter_sum
from pytest_craft.program.tensor import Array

_OF_ONE = (
    "array_split ascontiguousarray broadcast_to compress copy delete diag diagflat diagonal dsplit expand_dims flip "
    "fliplr flipud hsplit moveaxis ravel repeat reshape resize roll rollaxis rot90 split squeeze swapaxes take "
    "take_along_axis tile transpose tril triu vsplit"
)
_OF_A_LIST = "column_stack concatenate dstack hstack stack vstack"
_OF_EACH = "atleast_1d atleast_2d atleast_3d broadcast_arrays meshgrid"
_OF_THE_LAYOUT = "iscomplexobj isrealobj ndim result_type shape size"


def moved(function: Callable[..., Any], sources: Sequence[Any]) -> Any:
    """`function(*sources)`, whose every element is one of a source's, or zero."""
    run = run_of(sources)
    datas = list(map(plain, sources))
    outputs = function(*datas)
    is_many = isinstance(outputs, list | tuple)
    if not is_many:
        outputs = [outputs]

    def pullback(source: int, output: int, g: Traced) -> Traced:
        shape = datas[source].shape
        numbered = [np.zeros(np.shape(each), np.int64) for each in datas]
        numbered[source] = np.arange(1, math.prod(shape) + 1).reshape(shape)
        places = function(*numbered)
        if is_many:
            places = places[output]
        places = np.asarray(places, np.int64)
        taken = places > 0
        sums = scatter_sum(Traced(g.data[taken], run), places[taken] - 1, math.prod(shape))
        return Traced(sums.data.reshape(shape), run)

    made = []
    for output, data in enumerate(outputs):
        if np.asarray(data).dtype.kind in "fc":
            pullbacks = [(each, partial(pullback, source, output)) for source, each in enumerate(sources)]
            data = result(run, data, *pullbacks)
        made.append(data)
    return made if is_many else made[0]


def decided(value: Any) -> Any:
    """An argument that steers a function. What it says is a decision, even if it is made of floats."""
    for each in traced_in(value):
        return each.run.decide(plain(value))
    return value


def _of_one(function: Callable[..., Any], x: Any, *args: Any, **kwargs: Any) -> Any:
    return moved(lambda data: function(data, *args, **kwargs), [x])


def _of_a_list(function: Callable[..., Any], sources: Any, *args: Any, **kwargs: Any) -> Any:
    return moved(lambda *datas: function(datas, *args, **kwargs), list(sources))


def _of_each(function: Callable[..., Any], *sources: Any, **kwargs: Any) -> Any:
    return moved(partial(function, **kwargs), sources)


def _of_the_layout(function: Callable[..., Any], *args: Any) -> Any:
    return function(*plain(args))


def _filled(function: Callable[..., Any], like: Traced, *args: Any, **kwargs: Any) -> Any:
    """Floats stay traced, so that what is written into them or computed from them is followed."""
    data = function(like.data, *args, **kwargs)
    if data.dtype.kind in "fc":
        return Traced(data, like.run)
    return data


def _register(implementation: Callable[..., Any], names: str, *others: Callable[..., Any]) -> None:
    for name in names.split():
        function = getattr(np, name)
        RULES[function] = partial(implementation, function)
    for function in others:
        RULES[function] = partial(implementation, function)


_register(_of_one, _OF_ONE, sliding_window_view, scipy.fft.fftshift, scipy.fft.ifftshift)
_register(_of_a_list, _OF_A_LIST)
_register(_of_each, _OF_EACH, scipy.linalg.block_diag)
_register(_of_the_layout, _OF_THE_LAYOUT)
_register(_filled, "full_like ones_like zeros_like")


@rule("getitem")
def getitem(x: Traced, key: Any) -> Any:
    return moved(lambda data: data[key], [x])


@rule("setitem")
def setitem(x: Traced, key: Any, values: Any) -> Any:
    def written(data: Array, new: Any) -> Array:
        copy = data.copy()
        copy[key] = new
        return copy

    return moved(written, [x, values])


@rule(np.array, np.asarray, np.asanyarray)
def as_array(value: Any, dtype: Any = None) -> Any:
    if dtype is not None:
        return as_array(value).astype(dtype)
    if isinstance(value, Traced):
        return moved(np.array, [value])
    return np.stack(list(map(as_array, value)))


@rule("astype")
def astype(x: Traced, dtype: Any) -> Any:
    kind = np.dtype(numpy_dtype(dtype))
    if kind.kind in "iub":
        return x.run.decide(x.data.astype(kind))
    return result(x.run, x.data.astype(kind).astype(np.result_type(x.dtype, kind)), (x, Traced.detached))


@rule(np.where)
def where(condition: Any, a: Any, b: Any) -> Any:
    condition = decided(condition)
    if not list(traced_in([a, b])):
        return np.where(condition, a, b)
    return moved(partial(np.where, condition), [a, b])


@rule(np.select)
def select(conditions: Any, choices: Any, default: Any = 0) -> Any:
    return moved(lambda *datas: np.select(conditions, datas[:-1], datas[-1]), [*choices, default])


@rule(np.pad)
def pad(x: Traced, widths: Any, mode: str = "constant", constant_values: Any = 0) -> Any:
    if mode == "constant":
        return moved(lambda data, fill: np.pad(data, widths, constant_values=fill), [x, constant_values])
    if mode not in ("edge", "reflect", "symmetric", "wrap"):
        raise UntraceableError(f"padding by {mode}")
    return _of_one(np.pad, x, widths, mode)


@rule(np.append)
def append(x: Any, values: Any, axis: int | None = None) -> Any:
    return moved(partial(np.append, axis=axis), [x, values])


@rule(np.real)
def real(x: Traced) -> Traced:
    return result(x.run, x.data.real, (x, Traced.detached))


@rule(np.imag)
def imag(x: Traced) -> Traced:
    return Traced(x.data.imag, x.run)


@rule(np.sort)
def sort(x: Any, axis: int = -1, kind: str | None = None) -> Any:
    return np.take_along_axis(x, np.argsort(x, axis, "stable"), axis)


def extreme(
    ufunc: np.ufunc, x: Traced, axis: Any = None, out: None = None, keepdims: bool = False, **kwargs: Any
) -> Any:
    """A maximum or a minimum along axes. The run says how equal extremes share the gradient."""
    run, values, axes = x.run, x.data, axes_of(x, axis)
    if "where" in kwargs:
        raise UntraceableError("an extreme of some elements")
    data = ufunc.reduce(values, axes, keepdims=keepdims, **kwargs)
    run.record.has_ranking = True

    def pullback(g: Traced) -> Any:
        kept = kept_shape(values, axes)
        winners = values == np.reshape(data, kept)
        if run.mode is Mode.BRANCHING and run.ties in ("first", "last"):
            rows = as_rows(winners, axes)
            rank = np.cumsum(rows, -1)
            chosen = rows & (rank == (1 if run.ties == "first" else rank[..., -1:]))
            winners = np.zeros(values.shape, bool)
            winners.reshape(-1)[as_rows(np.arange(values.size).reshape(values.shape), axes)[chosen]] = True
        run.record.is_near_threshold |= np.count_nonzero(winners) > np.size(data)
        winners = run.decide(winners)
        # A maximum that only keeps a formula in range has a gradient of zero, which kernels know. Here the rounding
        # errors that reach it would cancel those of the largest element, so every other run leaves them out.
        exact = run.exact(g.data)
        if run.number % 2 and run.amplitude:
            g = Traced(exact, run)
        share = g.reshape(kept)
        count = winners.sum(axes, keepdims=True)
        if run.ties != "all" and not np.all(count == 1):
            share = share / count
        return np.where(winners, share, 0)

    return result(run, data, (x, pullback))


RULES.update(dict.fromkeys([np.max, np.amax], partial(extreme, np.maximum)))
RULES.update(dict.fromkeys([np.min, np.amin], partial(extreme, np.minimum)))
RULES.update({np.nanmax: partial(extreme, np.fmax), np.nanmin: partial(extreme, np.fmin)})
