"""Attention and recurrent layers, with the batch first. Weights and gates are laid out as in PyTorch."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtr

from pytest_craft.oracle.references.normalization import standardize
from pytest_craft.program.tensor import Array


def products(q: Array, k: Array) -> Array:
    """Of each query with each key."""
    return q @ np.swapaxes(_shared(k, q), -1, -2)


def _shared(values: Array, q: Array) -> Array:
    """With fewer heads than the queries have, each serves a run of them."""
    if values.ndim < 3 or values.shape[-3] == q.shape[-3]:
        return values
    group, rest = divmod(q.shape[-3], values.shape[-3])
    if rest:
        raise ValueError("the heads of the queries are no multiple of those of the keys and values")
    return values.take(np.arange(q.shape[-3]) // group, values.ndim - 3)


def attention(
    q: Array,
    k: Array,
    v: Array,
    mask: Array | None = None,
    causal: bool = False,
    scale: float | None = None,
    bias: Array | None = None,
) -> Array:
    """A query attends to the keys where `mask` is true, and if `causal` to none past its own position.

    The scores are scaled, and then shifted by `bias`.
    """
    scores = products(q, k)
    scores = scores / np.sqrt(q.dtype.type(q.shape[-1])) if scale is None else scores * scale
    if bias is not None:
        scores = scores + np.broadcast_to(bias, scores.shape)
    if mask is not None:
        scores = np.where(np.broadcast_to(mask, scores.shape), scores, -np.inf)
    if causal:
        scores = np.where(np.tri(scores.shape[-2], scores.shape[-1], dtype=bool), scores, -np.inf)
    return _softmax(scores) @ _shared(v, q)


def padded_attention(
    q: Array,
    k: Array,
    v: Array,
    queries: list[int] | None,
    keys: list[int] | None,
    window: list[int] | None,
    causal: bool,
) -> Array:
    """Keys past a row's length are hidden, and queries past it give zeros. `window` reaches to the left and right."""
    ahead = np.arange(k.shape[2]) - np.arange(q.shape[2])[:, None]
    mask = np.ones((len(q), 1, *ahead.shape), bool)
    if keys is not None:
        mask &= _within(keys, k[:, 0])[:, None, None]
    if window is not None:
        mask &= (-window[0] <= ahead) & (ahead <= window[1])
    y = attention(q, k, v, mask, causal)
    if queries is None:
        return y
    return np.where(_within(queries, q[:, 0])[:, None, :, None], y, 0)


def _softmax(scores: Array) -> Array:
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def attended(mask: Array | None, keys: Array | None) -> Array | None:
    """A mask of [queries, keys] and one of [batch, keys] as one, which broadcasts to [batch, heads, queries, keys]."""
    if keys is None:
        return None if mask is None else mask[None, None]
    if mask is None:
        return keys[:, None, None]
    return keys[:, None, None] & mask


def multi_head(
    x: Array,
    memory: Array,
    weight: Array,
    bias: Array | None,
    heads: int,
    mask: Array | None = None,
    learnt: Array | None = None,
    zero: bool = False,
) -> Array:
    """`weight` and `bias` stack the projections of the query, the key, the value and the output.

    `learnt` stacks a further key and value, and `zero` adds one of zeros. No mask hides those.
    """

    def split(rows: Array) -> Array:
        return np.swapaxes(rows.reshape(*rows.shape[:2], heads, -1), 1, 2)

    def extended(number: int) -> Array:
        parts = [_dense(memory, weight[number], bias, number)]
        row = (len(memory), 1, len(weight[number]))
        if learnt is not None:
            parts.append(np.broadcast_to(learnt[number - 1], row))
        if zero:
            parts.append(np.zeros_like(memory, shape=row))
        return np.concatenate(parts, 1)

    if mask is not None:
        added = (learnt is not None) + zero
        mask = np.pad(mask, [(0, 0)] * (mask.ndim - 1) + [(0, added)], constant_values=True)
    mixed = attention(split(_dense(x, weight[0], bias, 0)), split(extended(1)), split(extended(2)), mask)
    return _dense(np.swapaxes(mixed, 1, 2).reshape(x.shape), weight[3], bias, 3)


def visible(x: Array, memory: Array, keys: Array | None, causal: bool, window: int | None) -> Array:
    """Which keys each query attends to, as [batch, 1, queries, keys]."""
    behind = np.arange(x.shape[1])[:, None] - np.arange(memory.shape[1])
    mask = np.ones((len(x), 1, *behind.shape), bool)
    if keys is not None:
        mask &= keys[:, None, None]
    if causal:
        mask &= behind >= 0
    if window is not None:
        mask &= np.abs(behind) < window
    return mask


def gated_heads(
    x: Array, key: Array, value: Array, weights: list[Array], w_gate: Array | None = None, mask: Array | None = None
) -> tuple[Array, Array]:
    """The output of Keras's attention, and its shares as [batch, heads, queries, keys].

    `weights` project the query, the key and the value as [features, heads, depth], and the output the other way.
    """

    def project(rows: Array, weight: Array) -> Array:
        return rows[:, None] @ np.swapaxes(weight, 0, 1)

    w_query, w_key, w_value, w_output = weights
    scores = products(project(x, w_query), project(key, w_key)) / np.sqrt(x.dtype.type(w_query.shape[-1]))
    if mask is not None:
        scores = np.where(mask, scores, -np.inf)
    shares = _softmax(scores)
    mixed = shares @ project(value, w_value)
    if w_gate is not None:
        mixed = mixed * expit(project(x, w_gate))
    return (mixed @ w_output).sum(1), shares


def axial(x: Array, weights: list[Array], axis: int) -> Array:
    """Self-attention along axis 1 or 2 of [batch, rows, columns, features], for each position on the other."""
    lines = np.swapaxes(x, axis, 2)
    rows = lines.reshape(-1, *lines.shape[2:])
    y = gated_heads(rows, rows, rows, weights)[0]
    return np.swapaxes(y.reshape(lines.shape), axis, 2)


def transformer(
    x: Array,
    memory: Array | None,
    weight: Array,
    bias: Array,
    heads: int,
    norm_first: bool,
    activation: str = "relu",
    eps: float = 1e-5,
    causal: bool = False,
    lengths: list[int] | None = None,
) -> Array:
    """An encoder layer, or with `memory` a decoder layer, with norms of scale 1 and shift 0.

    `weight` and `bias` stack four projections for each attention, and then the two of the feed-forward block.
    Keys past `lengths` are padding: those of the memory, or in an encoder its own.
    """
    order = np.tri(x.shape[1], dtype=bool) if causal else None
    keys = None if lengths is None else _within(lengths, x if memory is None else memory)
    mask = attended(order, keys if memory is None else None)
    for block in ("self", "feed") if memory is None else ("self", "cross", "feed"):
        y = standardize(x, (-1,), eps) if norm_first else x
        if block == "feed":
            y = _dense(activated(_dense(y, weight[-2], bias, -2), activation), weight[-1], bias, -1)
        elif block == "cross" and memory is not None:
            y = multi_head(y, memory, weight[4:8], bias[4:8], heads, attended(None, keys))
        else:
            y = multi_head(y, y, weight[:4], bias[:4], heads, mask)
        x = x + y if norm_first else standardize(x + y, (-1,), eps)
    return x


def rnn_cell(x: Array, h: Array, w_ih: Array, w_hh: Array, bias: Array | None, activation: str) -> Array:
    """`bias` stacks that of the input and that of the state, here and below."""
    total = _dense(x, w_ih, bias, 0) + _dense(h, w_hh, bias, 1)
    return activated(total, activation)


def gru_cell(
    x: Array,
    h: Array,
    w_ih: Array,
    w_hh: Array,
    bias: Array | None,
    activation: str = "tanh",
    gate: str = "sigmoid",
    reset_after: bool = True,
) -> Array:
    """Without `reset_after`, the reset gate scales the state before its product with the weights."""
    (x_r, x_z, x_n), (h_r, h_z, h_n) = _gates(_dense(x, w_ih, bias, 0), 3), _gates(_dense(h, w_hh, bias, 1), 3)
    reset = activated(x_r + h_r, gate)
    if reset_after:
        recurrent = reset * h_n
    else:
        recurrent = _gates(_dense(reset * h, w_hh, bias, 1), 3)[2]
    new, update = activated(x_n + recurrent, activation), x_z + h_z
    return activated(-update, gate) * new + activated(update, gate) * h


def lstm_cell(
    x: Array,
    h: Array,
    c: Array,
    w_ih: Array,
    w_hh: Array,
    bias: Array | None,
    activation: str = "tanh",
    gate: str = "sigmoid",
) -> tuple[Array, Array]:
    if c.shape != h.shape:
        raise ValueError("the two states differ in shape")
    i, f, g, o = _gates(_dense(x, w_ih, bias, 0) + _dense(h, w_hh, bias, 1), 4)
    c = activated(f, gate) * c + activated(i, gate) * activated(g, activation)
    return activated(o, gate) * activated(c, activation), c


@dataclass(frozen=True)
class Cell:
    """An "rnn", "gru" or "lstm" cell with its weights and options."""

    kind: str
    w_ih: Array
    w_hh: Array
    bias: Array | None
    activation: str
    gate: str = "sigmoid"
    reset_after: bool = True

    def step(self, x: Array, states: list[Array]) -> list[Array]:
        weights = (self.w_ih, self.w_hh, self.bias)
        if self.kind == "lstm":
            return list(lstm_cell(x, states[0], states[1], *weights, self.activation, self.gate))
        if self.kind == "gru":
            return [gru_cell(x, states[0], *weights, self.activation, self.gate, self.reset_after)]
        return [rnn_cell(x, states[0], *weights, self.activation)]


def masked_run(
    cell: Cell,
    x: Array,
    states: list[Array],
    lengths: list[int] | None,
    backwards: bool,
    sequences: bool,
    with_states: bool,
) -> tuple[Array, ...]:
    """As Keras runs a cell: a step past a row's length keeps the states and repeats the output, which starts at 0.

    The outputs are in the order of the run, even if that is `backwards`.
    """
    kept = np.ones(x.shape[:2], bool) if lengths is None else _within(lengths, x)
    times = list(range(x.shape[1]))
    if backwards:
        times.reverse()
    output = np.zeros_like(states[0])
    outputs = []
    for time in times:
        is_kept = kept[:, time, None]
        stepped = cell.step(x[:, time], states)
        states = [np.where(is_kept, new, old) for new, old in zip(stepped, states, strict=True)]
        output = np.where(is_kept, stepped[0], output)
        outputs.append(output)
    if sequences:
        output = np.stack(outputs, 1)
    if with_states:
        return (output, *states)
    return (output,)


def rnn(x: Array, h: Array, w_ih: Array, w_hh: Array, bias: Array | None, activation: str) -> Array:
    """The state after each step of [batch, time, features], here and below."""
    return np.swapaxes(_run(activation, np.swapaxes(x, 0, 1), [h], w_ih, w_hh, bias)[0], 0, 1)


def gru(x: Array, h: Array, w_ih: Array, w_hh: Array, bias: Array | None) -> Array:
    return np.swapaxes(_run("gru", np.swapaxes(x, 0, 1), [h], w_ih, w_hh, bias)[0], 0, 1)


def lstm(x: Array, h: Array, c: Array, w_ih: Array, w_hh: Array, bias: Array | None) -> Array:
    return np.swapaxes(_run("lstm", np.swapaxes(x, 0, 1), [h, c], w_ih, w_hh, bias)[0], 0, 1)


def both_ways(
    x: Array, h: Array, w_ih: Array, w_hh: Array, bias: Array, lengths: list[int], time_major: bool
) -> tuple[Array, Array, Array]:
    """A tanh cell in each direction, over each row's own steps: the two final states, and the outputs side by side."""
    results = []
    for way in (0, 1):
        cell = Cell("rnn", w_ih[way], w_hh[way], np.stack([bias[way], np.zeros_like(bias[way])]), "tanh")
        results.append(masked_run(cell, x, [h[way]], lengths, bool(way), True, True))
    (forwards, last), (backwards, first) = results
    y = np.concatenate([forwards, backwards[:, ::-1]], 2)
    return last, first, np.swapaxes(y, 0, int(time_major))


def cut(y: Array, lengths: list[int] | None) -> Array:
    """Zeros for the steps of each row that are past its length."""
    if lengths is None:
        return y
    return np.where(_within(lengths, y)[..., None], y, 0)


def _within(lengths: list[int], x: Array) -> Array:
    if len(lengths) != len(x) or not 0 < min(lengths) <= max(lengths) <= x.shape[1]:
        raise ValueError("each row has a length from 1 to the number of steps")
    return np.arange(x.shape[1]) < np.array(lengths)[:, None]


def double(
    kind: str,
    x: Array,
    states: list[Array],
    w_ih: Array,
    w_hh: Array,
    bias: Array,
    bidirectional: bool,
    time_major: bool,
) -> tuple[Array, ...]:
    """Two layers, or two directions of one, of "lstm", "gru" or an activation: the outputs, then the final states.

    The first axis of the states and of the weights is the layer or the direction. Only the outputs can be time-major.
    """
    if any(len(each) != 2 for each in (*states, w_ih, w_hh, bias)):
        raise ValueError("there are two sets of states and weights")
    steps = np.swapaxes(x, 0, 1)
    first, ends = _run(kind, steps, [each[0] for each in states], w_ih[0], w_hh[0], bias[0])
    inputs = steps[::-1] if bidirectional else first
    y, last = _run(kind, inputs, [each[1] for each in states], w_ih[1], w_hh[1], bias[1])
    if bidirectional:
        y = np.concatenate([first, y[::-1]], 2)
    if not time_major:
        y = np.swapaxes(y, 0, 1)
    return (y, *(np.stack(pair) for pair in zip(ends, last, strict=True)))


def _run(
    kind: str, steps: Array, states: list[Array], w_ih: Array, w_hh: Array, bias: Array | None
) -> tuple[Array, list[Array]]:
    """The output of each step of [time, batch, features], and the states after the last."""
    outputs = []
    for step in steps:
        if kind == "lstm":
            states = list(lstm_cell(step, states[0], states[1], w_ih, w_hh, bias))
        elif kind == "gru":
            states = [gru_cell(step, states[0], w_ih, w_hh, bias)]
        else:
            states = [rnn_cell(step, states[0], w_ih, w_hh, bias, kind)]
        outputs.append(states[0])
    return np.stack(outputs), states


def _dense(x: Array, weight: Array, biases: Array | None, number: int) -> Array:
    """With the bias of that number."""
    if biases is None:
        return x @ weight.T
    if biases[number].shape != weight.shape[:1]:
        raise ValueError("the bias does not have one element for each output")
    return x @ weight.T + biases[number]


def _gates(stacked: Array, count: int) -> Array:
    return np.swapaxes(stacked.reshape(len(stacked), count, -1), 0, 1)


def activated(x: Array, activation: str) -> Array:
    if activation == "tanh":
        return np.tanh(x)
    if activation == "linear":
        return x
    if activation == "sigmoid":
        return expit(x)
    if activation == "hard_sigmoid":
        return np.clip(x + 3, 0, 6) / 6
    if activation == "gelu":
        return x * ndtr(x)
    return np.maximum(x, 0)
