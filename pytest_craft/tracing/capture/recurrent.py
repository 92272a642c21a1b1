"""Rules for PyTorch's recurrent layers, which become one node a layer and direction."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from pytest_craft.tracing.capture import shapes
from pytest_craft.tracing.capture.builder import TraceBuilder
from pytest_craft.tracing.capture.lowering import Rules
from pytest_craft.tracing.capture.values import Absent, UnfitError, Value

RULES = Rules()
_KINDS = ("lstm", "gru", "rnn_tanh", "rnn_relu")


def _node(b: TraceBuilder, kind: str, suffix: str, x: Value, state: Sequence[Value], weights: Sequence[Any]) -> Any:
    w_ih, w_hh, *biases = (each for each in weights if each is not None)
    hidden = w_hh.shape[1]
    if biases:
        bias = shapes.stack(b, biases)
    else:
        bias = b.constant(np.zeros((2, w_hh.shape[0])), x.dtype)
    operator, _, activation = kind.partition("_")
    args = dict(zip("hc", state, strict=False)) | {"hidden": hidden, "w_ih": w_ih, "w_hh": w_hh, "bias": bias}
    if operator == "gru":
        args["keras_rows"] = np.r_[hidden : 2 * hidden, :hidden, 2 * hidden : 3 * hidden].tolist()
    if activation:
        args["activation"] = activation
    return b(operator + suffix, x=x, **args)


def _cell(kind: str, b: TraceBuilder, x: Value, state: Any, *weights: Any) -> Any:
    return _node(b, kind, "_cell", x, state if kind == "lstm" else [state], weights)


def _layers(kind: str, b: TraceBuilder, x: Value, state: Any, weights: Any, *settings: Any) -> Any:
    if isinstance(settings[0], list):
        raise UnfitError("the catalogue takes no packed sequences")
    has_bias, layers, dropout, training, both_ways, batch_first = settings
    directions, size = 1 + both_ways, 2 + 2 * has_bias
    if dropout and training and layers > 1:
        raise UnfitError("it is random")
    if len(weights) != layers * directions * size:
        raise UnfitError("lstm in the catalogue has no projection")
    if not batch_first:
        x = b.permute(x, [1, 0, 2])
    states = state if kind == "lstm" else [state]
    finals = []
    for layer in range(layers):
        sequences = []
        for number in range(layer * directions, (layer + 1) * directions):
            backwards = number % directions != 0
            start = [b("select", x=each, axis=0, at=number) for each in states]
            steps = b("flip", x=x, axes=[1]) if backwards else x
            y = _node(b, kind, "", steps, start, weights[number * size : (number + 1) * size])
            finals.append(b("select", x=y, axis=1, at=-1))
            if backwards:
                y = b("flip", x=y, axes=[1])
            sequences.append(y)
        x = shapes.joined(b, sequences, 2)
    if not batch_first:
        x = b.permute(x, [1, 0, 2])
    outputs = [x, shapes.stack(b, finals)]
    if kind == "lstm":
        outputs.append(Absent("lstm in the catalogue gives no final cell state"))
    return outputs


RULES |= {kind: partial(_layers, kind) for kind in _KINDS} | {f"{kind}_cell": partial(_cell, kind) for kind in _KINDS}
