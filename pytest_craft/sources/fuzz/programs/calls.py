"""Programs about one operator of the catalogue, among calls that a compiler fuses with it; and blocks of models."""

from __future__ import annotations

import contextlib

import numpy as np

from pytest_craft.engine.programs.evaluate import evaluate, producer
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.sources.fuzz.programs import steps
from pytest_craft.sources.fuzz.programs.draft import Draft, Operand, first_tensor
from pytest_craft.sources.fuzz.programs.palette import words
from pytest_craft.strategies.layout import Slot

_DTYPES = {"float32": 12, "complex64": 3, "int64": 2, "uint8": 2, "int8": 2}
#: Further layouts that are drawn for an operator with switches.
_LAYOUTS = 4
_WEIGHTED = ("linear", "matmul", "addmm", "bmm", "conv1d", "conv2d", "depthwise_conv2d", "conv_transpose2d")
_WINDOWS = ("conv2d", "max_pool2d", "avg_pool2d", "depthwise_conv2d", "pad_constant")
_NORMS = ("batch_norm", "layer_norm", "group_norm", "instance_norm", "rms_norm", "softmax", "log_softmax")
_ACTIVATIONS = words("relu relu6 gelu silu sigmoid tanh elu leaky_relu hardswish hardtanh softplus mish")


def one_operator(draft: Draft) -> Case:
    choices = draft.choices
    name, kind = choices.pick("subject", draft.palette.subjects).split()
    op = draft.palette.operators[name]
    shares = {each: _DTYPES.get(each, 1) for each in op.dtypes if dtypes.kind(each) == kind}
    dtype = choices.pick("dtype", shares, takes_turns=False)
    draft.has_gradients = op.grad and dtypes.is_inexact(dtype) and dtype not in dtypes.HALVES

    def produced(param: str, slot: Slot) -> Operand | None:
        if param != first_tensor(op) or op.params[param].domain or not choices.chance(0.4):
            return None
        x = _producer(draft, slot)
        return x if (draft.dtype(x), draft.shape(x)) == (slot.dtype, slot.shape) else None

    try:
        result = draft.apply(name, dtype=dtype, feed=produced)
    except NoReferenceError:
        draft.has_gradients = False
        result = draft.apply(name, dtype=dtype)
    # A switch such as `ceil_mode` tests nothing at sizes where it changes nothing.
    drawn = [result]
    if any(param.choice == [False, True] for param in op.params.values()) and choices.chance(0.7):
        for _ in range(_LAYOUTS):
            with contextlib.suppress(NoReferenceError):
                drawn.append(draft.apply(name, dtype=dtype, feed=produced))
    result = max(drawn, key=lambda each: _switches_that_matter(draft, each))
    return draft.case([draft.perhaps(steps.consumer, result, 0.4), result][: choices.between(1, 2)])


def _switches_that_matter(draft: Draft, result: str) -> int:
    """How many options of the call are on, and would give another result if they were off."""
    (node,) = [each for each in draft.nodes if each.output == producer(result)]
    op, args = draft.palette.operators[node.operator], draft.interpreter.call_of(node).args
    count = 0
    for name in [name for name, value in node.options.items() if value is True]:
        with contextlib.suppress(NoReferenceError):
            on, off = (evaluate(op, {**args, name: value})[-1].data for value in (True, False))
            count += not np.array_equal(on, off)
    return count


def _producer(draft: Draft, slot: Slot) -> str:
    way = draft.choices.pick("producer", {"layout": 2, "pointwise": 2, "slice": 1})
    if way == "layout":
        return steps.permuted_input(draft, slot.dtype, slot.shape)
    if way == "pointwise":
        return steps.pointwise(draft, draft.input(slot.dtype, slot.shape))
    axis = draft.choices.between(0, len(slot.shape) - 1)
    longer = list(slot.shape)
    longer[axis] = 2 * longer[axis] + 1
    return steps.sliced(draft, draft.input(slot.dtype, tuple(longer)), axis, 1, None, 2)


def block(draft: Draft) -> Case:
    """What compilers have patterns for, with the options that those patterns must not overlook."""
    draft.has_gradients = draft.choices.chance(0.3)
    dtype = draft.choices.pick("block dtype", steps.FLOATS)
    build = draft.choices.pick("block", {"weighted": 3, "padded": 1, "attention": 1})
    result = {"weighted": _weighted, "padded": _padded, "attention": _attention}[build](draft, dtype)
    last = result
    for step in (_bias, _norm, _activation, _bias):
        last = draft.perhaps(step, last, 0.45)
    if last == result and build == "weighted":
        raise NoReferenceError("a call alone is no block")
    return draft.case([last, result][: draft.choices.any((1, 1, 2))])


def _weighted(draft: Draft, dtype: str) -> str:
    def permuted(param: str, slot: Slot) -> Operand | None:
        return steps.permuted_input(draft, slot.dtype, slot.shape) if draft.choices.chance(0.3) else None

    return draft.apply(draft.choices.pick("weighted", _WEIGHTED), dtype=dtype, feed=permuted)


def _padded(draft: Draft, dtype: str) -> str:
    choices = draft.choices
    x = draft.input(dtype, (choices.between(1, 2), choices.between(1, 3), choices.between(3, 7), choices.between(3, 7)))
    pad = [choices.between(0, 2) for _ in range(4)]
    padded = draft.apply("pad_constant", x, pad=pad, value=choices.any((0, 0, 1, -2)))
    return draft.apply(steps.one_of(draft, "after a pad", padded, _WINDOWS), padded)


def _attention(draft: Draft, dtype: str) -> str:
    choices = draft.choices
    length = choices.between(2, 6)
    shape = (choices.between(1, 2), choices.between(2, 3), length, choices.any((length, 4, 8)))
    q, k, v = (steps.permuted_input(draft, dtype, shape) for _ in range(3))
    scores = draft.call("matmul", a=q, b=draft.call("transpose", x=k, axis0=-2, axis1=-1))
    scores = draft.perhaps(_bias, steps.with_number(draft, scores, ("mul", "div")), 0.5)
    return draft.call("matmul", a=draft.call("softmax", x=scores, axis=choices.any((-1, -1, -2, 1))), b=v)


def _bias(draft: Draft, x: str) -> str:
    """Along any one axis, or of the whole shape."""
    shape = draft.shape(x)
    axis = draft.choices.between(0, len(shape) - 1)
    own = draft.choices.any((shape, shape[-1:], (shape[axis],) + (1,) * (len(shape) - 1 - axis)))
    operands = [x, draft.input(draft.dtype(x), own)][:: draft.choices.any((1, 1, -1))]
    name = draft.choices.pick("bias", {"add": 3, "mul": 1, "sub": 1})
    return draft.apply(name, operands[0], forced={"y": operands[1]})


def _norm(draft: Draft, x: str) -> str:
    return draft.apply(steps.one_of(draft, "norm", x, _NORMS), x)


def _activation(draft: Draft, x: str) -> str:
    return draft.apply(steps.one_of(draft, "activation", x, _ACTIVATIONS), x)
