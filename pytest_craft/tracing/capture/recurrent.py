"""Recurrent layers, which become one node a layer and direction. The rules of every framework's build on these."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pytest_craft.tracing.capture import packing, shapes
from pytest_craft.tracing.capture.builder import TraceBuilder
from pytest_craft.tracing.capture.lowering import Rules
from pytest_craft.tracing.capture.values import Deferred, UnfitError, Value

RULES = Rules()
_KINDS = ("lstm", "gru", "rnn_tanh", "rnn_relu")


def keras_rows(hidden: int) -> list[int]:
    """Swaps the first two gates of a GRU, which takes either order to the other."""
    return [*range(hidden, 2 * hidden), *range(hidden), *range(2 * hidden, 3 * hidden)]


def _arguments(b: TraceBuilder, kind: str, state: Sequence[Value], weights: Sequence[Any]) -> dict[str, Any]:
    """`weights` are those of the input and of the state, and then no bias, one for each, or both as one tensor."""
    w_ih, w_hh, *biases = (each for each in weights if each is not None)
    hidden = w_hh.shape[1]
    if len(biases) == 2:
        bias = shapes.stack(b, biases)
    elif biases:
        (bias,) = biases
    else:
        bias = b.constant(np.zeros((2, w_hh.shape[0])), w_hh.dtype)
    args = dict(zip("hc", state, strict=False)) | {"hidden": hidden, "w_ih": w_ih, "w_hh": w_hh, "bias": bias}
    if kind == "gru":
        args["keras_rows"] = keras_rows(hidden)
    if kind.startswith("rnn"):
        args["activation"] = kind.removeprefix("rnn_")
    return args


def _cell(kind: str, b: TraceBuilder, x: Value, state: Any, *weights: Any) -> Any:
    args = _arguments(b, kind, state if kind == "lstm" else [state], weights)
    return b(f"{kind.partition('_')[0]}_cell", x=x, **args)


class Pass:
    """One layer in one direction over [batch, time, features]. It skips the steps at which `mask` is false."""

    def __init__(
        self, b: TraceBuilder, kind: str, x: Value, state: Sequence[Value], weights: Sequence[Any], mask: Value | None
    ) -> None:
        self.b, self.mask = b, mask
        self.args = _arguments(b, kind, state, weights)
        if mask is not None:
            # The steps that count go first. Each step then takes the state after as many of them as it has seen.
            steps = packing.positions(b, x.shape[1])
            self.counts = b.one("cumsum", x=b.cast(mask, "int64"), axis=1)
            rank = b("where", condition=mask, x=steps, y=b("add", x=steps, y=x.shape[1]))
            x = self._at(x, b.cast(b("argsort", x=rank, axis=1, descending=False), "int64"))
        self.x = x
        self.y = b.one(kind.partition("_")[0], x=x, **self.args)

    def _at(self, x: Value, steps: Value) -> Value:
        b = self.b
        index = b.expand(b("unsqueeze", x=steps, axis=2), [*steps.shape, x.shape[2]])
        return b.one("take_along_axis", x=x, axis=1, k=steps.shape[1], index=index)

    def _after(self, first: Value) -> Value:
        """[batch, 1 + time, hidden]."""
        return shapes.joined(self.b, [self.b("unsqueeze", x=first, axis=1), self.y], 1)

    def outputs(self, repeats: bool = False) -> Value:
        """A step that is skipped gives zeros, or with `repeats` the last output before it."""
        if self.mask is None:
            return self.y
        b = self.b
        y = self._at(self._after(b("zeros", shape=list(self.args["h"].shape), dtype=self.y.dtype)), self.counts)
        if repeats:
            return y
        return b.one("where", condition=b("unsqueeze", x=self.mask, axis=2), x=y, y=0.0)

    def last_state(self) -> Value:
        if self.mask is None:
            return self.b.one("select", x=self.y, axis=1, at=-1)
        return self.b.one("select", x=self._at(self._after(self.args["h"]), self.counts), axis=1, at=-1)

    def last_cell(self) -> Value:
        """An LSTM's node gives only its outputs. They give the gates, and the cell is what each step added and kept."""
        b, args, length = self.b, self.args, self.y.shape[1]
        before = b("slice", x=self._after(args["h"]), axis=1, start=0, stop=length, step=1)
        bias = b("sum", x=args["bias"], axes=[0], keepdims=False)
        of_input = b("linear", x=self.x, weight=args["w_ih"], bias=bias)
        gates = b("add", x=of_input, y=b("linear", x=before, weight=args["w_hh"], bias=None))
        entry, forget, new, _ = b("chunk", x=gates, axis=2, chunks=4)
        added = b("mul", x=b("sigmoid", x=entry), y=b("tanh", x=new))
        kept = b("logsigmoid", x=forget)
        if self.mask is not None:
            counted = packing.mask_of(b, b("select", x=self.counts, axis=1, at=-1), length)
            counted = b("unsqueeze", x=counted, axis=2)
            added, kept = (b("where", condition=counted, x=each, y=0.0) for each in (added, kept))
        added = shapes.joined(b, [b("unsqueeze", x=args["c"], axis=1), added], 1)
        kept = shapes.joined(b, [kept, b("zeros", shape=[kept.shape[0], 1, kept.shape[2]], dtype=kept.dtype)], 1)
        later = b("flip", x=b("cumsum", x=b("flip", x=kept, axes=[1]), axis=1), axes=[1])
        return b.one("sum", x=b("mul", x=added, y=b("exp", x=later)), axes=[1], keepdims=False)


def reversed_in_time(b: TraceBuilder, x: Any) -> Any:
    return x and b("flip", x=x, axes=[1])


@dataclass(frozen=True)
class Stack:
    """Layers over one another, as PyTorch, Paddle and MindSpore have them."""

    kind: str
    #: For each layer and direction in turn.
    weights: Sequence[Sequence[Any]]
    directions: int
    batch_first: bool

    def run(self, b: TraceBuilder, x: Value, state: Any, lengths: Value | None = None, mask: Any = None) -> list[Any]:
        """The outputs, the last states, and for an LSTM the last cells."""
        if x.ndim != 3:
            raise UnfitError("the catalogue's recurrent layers take a batch")
        if not self.batch_first:
            x = b.permute(x, [1, 0, 2])
        if lengths is not None:
            mask = packing.mask_of(b, lengths, x.shape[1])
        passes = []
        for first in range(0, len(self.weights), self.directions):
            passes.append(Pass(b, self.kind, x, self._start(b, x, state, first), self.weights[first], mask))
            sequences = [passes[-1].outputs()]
            if self.directions == 2:
                start = self._start(b, x, state, first + 1)
                steps, skipped = reversed_in_time(b, x), reversed_in_time(b, mask)
                passes.append(Pass(b, self.kind, steps, start, self.weights[first + 1], skipped))
                sequences.append(reversed_in_time(b, passes[-1].outputs()))
            x = shapes.joined(b, sequences, 2)
        if not self.batch_first:
            x = b.permute(x, [1, 0, 2])
        outputs = [x, Deferred(lambda: shapes.stack(b, [each.last_state() for each in passes]), x)]
        if self.kind == "lstm":
            outputs.append(Deferred(lambda: shapes.stack(b, [each.last_cell() for each in passes]), x))
        return outputs

    def _start(self, b: TraceBuilder, x: Value, state: Any, number: int) -> list[Value]:
        if state is None:
            zeros = b("zeros", shape=[x.shape[0], self.weights[number][1].shape[1]], dtype=x.dtype)
            return [zeros] * (1 + (self.kind == "lstm"))
        states = state if isinstance(state, list | tuple) else [state]
        return [b("select", x=each, axis=0, at=number) for each in states]


def _stack(kind: str, weights: Sequence[Value], settings: Sequence[Any], batch_first: bool) -> Stack:
    has_bias, layers, dropout, training, both_ways = settings
    directions, size = 1 + both_ways, 2 + 2 * has_bias
    if dropout and training and layers > 1:
        raise UnfitError("it is random")
    if len(weights) != layers * directions * size:
        raise UnfitError("lstm in the catalogue has no projection")
    groups = [weights[start : start + size] for start in range(0, len(weights), size)]
    return Stack(kind, groups, directions, batch_first)


def _layers(kind: str, b: TraceBuilder, x: Value, *args: Any) -> Any:
    """PyTorch's function, on a padded or on a packed batch."""
    if not isinstance(args[2], list):
        state, weights, *settings, batch_first = args
        return _stack(kind, weights, settings, batch_first).run(b, x, state)
    batch_sizes, state, weights, *settings = args
    rows = (state[0] if kind == "lstm" else state).shape[1]
    mask = packing.mask_of(b, batch_sizes, rows)
    stack = _stack(kind, weights, settings, batch_first=False)
    y, *last = stack.run(b, packing.unpacked(b, x, mask), state, mask=b.permute(mask, [1, 0]))
    return [packing.packed(b, y, mask), *last]


RULES |= {kind: partial(_layers, kind) for kind in _KINDS} | {f"{kind}_cell": partial(_cell, kind) for kind in _KINDS}
