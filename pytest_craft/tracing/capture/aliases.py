"""What an in-place update does to the other views of the same memory, as functional nodes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pytest_craft.program.tensor import Array
from pytest_craft.tracing.capture.builder import TraceBuilder
from pytest_craft.tracing.capture.values import Value


@dataclass(frozen=True)
class Memory:
    """Where a tensor's elements lie. The strides are in bytes, and none is negative."""

    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]

    @property
    def last(self) -> int:
        return self.address + sum((size - 1) * step for size, step in zip(self.shape, self.strides, strict=True))

    def may_overlap(self, other: Memory) -> bool:
        return 0 not in self.shape + other.shape and self.address <= other.last and other.address <= self.last

    def addresses(self) -> Array:
        total = np.array(self.address, np.int64)
        for size, step in zip(self.shape, self.strides, strict=True):
            total = total[..., None] + np.arange(size) * step
        return total.reshape(-1)


def updated(b: TraceBuilder, stale: Value, memory: Memory, written: Value, target: Memory) -> Value:
    """The value of the tensor in `memory`, after `written` was stored in `target`."""
    mine, theirs = memory.addresses(), target.addresses()
    order = np.argsort(theirs)
    sources = order[np.searchsorted(theirs, mine, sorter=order).clip(max=len(theirs) - 1)]
    hit = theirs[sources] == mine
    if not hit.any():
        return stale
    values = written
    if not np.array_equal(sources[hit], np.arange(written.size)):
        values = b("gather", x=b.reshape(written, [written.size]), axis=0, index=b.constant(sources[hit], "int64"))
    if not hit.all():
        flat, places = b.reshape(stale, [stale.size]), b.constant(np.flatnonzero(hit), "int64")
        values = b("index_copy", x=flat, index=places, values=b.reshape(values, [values.size]))
    return b.reshape(values, stale.shape)
