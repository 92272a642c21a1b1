"""Rules for rows that are packed into one tensor: PyTorch's packed sequences, and the tokens of a mixture's experts."""

from __future__ import annotations

from typing import Any

from pytest_craft.tracing.capture.builder import TraceBuilder
from pytest_craft.tracing.capture.lowering import Rules
from pytest_craft.tracing.capture.values import UnfitError, Value

RULES = rule = Rules()


def positions(b: TraceBuilder, length: int) -> Value:
    return b.one("arange", dtype="int64", start=0, n=1, step=1, span=length, stop=length)


def mask_of(b: TraceBuilder, counts: Value, width: int) -> Value:
    """A row for each count, of which that many are true."""
    return b.one("lt", x=positions(b, width), y=b("unsqueeze", x=b.cast(counts, "int64"), axis=1))


def _true_ones(b: TraceBuilder, mask: Value) -> Value:
    return b.one("select", x=b("nonzero", x=b.reshape(mask, [mask.size])), axis=1, at=0)


def packed(b: TraceBuilder, x: Value, mask: Value) -> Value:
    """The steps of [time, batch, ...] at which `mask` is true."""
    return b.one("gather", x=b.reshape(x, [mask.size, *x.shape[2:]]), axis=0, index=_true_ones(b, mask))


def unpacked(b: TraceBuilder, data: Value, mask: Value, fill: float = 0.0) -> Value:
    seen = b("cumsum", x=b.cast(b.reshape(mask, [mask.size]), "int64"), axis=0)
    rows = b("gather", x=data, axis=0, index=b("sub", x=seen, y=1))
    counted = b.reshape(mask, [*mask.shape, *[1] * (data.ndim - 1)])
    return b.one(
        "where", condition=counted, x=b.reshape(rows, [*mask.shape, *data.shape[1:]]), y=b.cast(fill, data.dtype)
    )


def _swapped(b: TraceBuilder, x: Value) -> Value:
    return b.permute(x, [1, 0, *range(2, x.ndim)])


def _counts(b: TraceBuilder, mask: Value, axis: int) -> Value:
    return b.one("sum", x=b.cast(mask, "int64"), axes=[axis], keepdims=False)


@rule("_pack_padded_sequence")
def _pack(b: TraceBuilder, x: Value, lengths: Value, batch_first: bool) -> Any:
    if batch_first:
        x = _swapped(b, x)
    mask = _swapped(b, mask_of(b, lengths, x.shape[0]))
    rows = _counts(b, mask, 1)
    batch_sizes = b("gather", x=rows, axis=0, index=_true_ones(b, b("gt", x=rows, y=0)))
    return [packed(b, x, mask), batch_sizes]


@rule("_pad_packed_sequence")
def _pad(b: TraceBuilder, data: Value, batch_sizes: Value, batch_first: bool, fill: float, length: int) -> Any:
    if length > batch_sizes.size:
        none = b("zeros", shape=[length - batch_sizes.size], dtype=batch_sizes.dtype)
        batch_sizes = b("cat", x=batch_sizes, axis=0, n=none.size, y=none)
    mask = mask_of(b, batch_sizes, b.results[1][1][0])
    y = unpacked(b, data, mask, fill)
    if batch_first:
        y = _swapped(b, y)
    return [y, _counts(b, mask, 0)]


@rule("_grouped_mm grouped_mm_fallback")
def _grouped_product(b: TraceBuilder, x: Value, weights: Value, offs: Any = None, **options: Any) -> Any:
    """Every row meets every matrix and keeps the product of its own group, so the program holds for any routing."""
    if (x.ndim, weights.ndim) != (2, 3) or offs is None or options.get("bias") is not None:
        raise UnfitError("the catalogue groups only the rows of a matrix, with no bias")
    groups, _, width = weights.shape
    past = b("logical_not", x=mask_of(b, offs, x.shape[0]))
    group = b("minimum", x=_counts(b, past, 0), y=groups - 1)
    products = b("matmul", a=b.expand(x, [groups, *x.shape]), b=weights)
    rows = b("add", x=b("mul", x=group, y=x.shape[0]), y=positions(b, x.shape[0]))
    return b.cast(b("gather", x=b.reshape(products, [groups * x.shape[0], width]), axis=0, index=rows), b.dtype)
