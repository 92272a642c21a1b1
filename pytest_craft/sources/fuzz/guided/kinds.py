"""The operators that an edge can stand for. Each takes and gives a tensor of rank 4, with the batch axis left alone."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from pytest_craft.sources.fuzz.guided.builder import DTYPE, NORMAL, Builder, Shape, Span, Value

Kind = Callable[[Builder, Value], Value]

IDENTITY = "identity"
#: Every edge's input is at least this high and wide, so that a 3 x 3 window fits.
MIN_SIDE = 3
#: Every edge's input lies within this, so that no product of a few of them overflows.
TAME: Span = (-256.0, 256.0)
_SMALL: Span = (-8.0, 8.0)
_POSITIVE: Span = (2.0**-7, 256.0)
_UNIT: Span = (-0.875, 0.875)
_AXES = (1, 2, 3, -1)

#: Elementwise functions of one tensor, by the part of their domain in which they and their slopes are moderate.
_UNARY: dict[Span, str] = {
    TAME: """identity relu relu6 leaky_relu elu celu selu gelu silu mish sigmoid logsigmoid hardsigmoid hardswish
        hardtanh hardshrink softshrink tanhshrink softplus softsign threshold tanh abs neg sign square sin cos atan
        asinh sinc erf erfc floor ceil round trunc frac deg2rad clone contiguous to_channels_last""",
    _SMALL: "exp exp2 expm1 sinh cosh i0 i0e i1",
    _POSITIVE: "sqrt rsqrt reciprocal log log2 log10 log1p lgamma digamma",
    _UNIT: "asin acos atanh erfinv tan",
    (1.125, 256.0): "acosh",
    (0.0625, 0.875): "logit",
}
#: Functions of two tensors, each as it acts on the ends of two spans, with the domain of its second operand.
_BINARY: dict[str, tuple[Callable[[float, float], float], Span]] = {
    "add": (lambda x, y: x + y, TAME),
    "sub": (lambda x, y: x - y, TAME),
    "mul": (lambda x, y: x * y, TAME),
    "div": (lambda x, y: x / y, _POSITIVE),
    "maximum": (max, TAME),
    "minimum": (min, TAME),
    "logaddexp": (lambda x, y: float(np.logaddexp(x, y)), TAME),
}
#: Those whose result is only known to lie between zero and a multiple of the larger operand.
_SIZED: dict[str, Callable[[float], Span]] = {
    "hypot": lambda top: (0.0, 2 * top),
    "squared_difference": lambda top: (0.0, 4 * top * top),
    "copysign": lambda top: (-top, top),
    "atan2": lambda top: NORMAL,
}


def _mixed(top: float) -> Span:
    """The span of weighted sums of values of this size."""
    return min(NORMAL[0], -top), max(NORMAL[1], top)


def _padded(x: Value) -> Span:
    return min(x.span[0], 0.0), max(x.span[1], 0.0)


def _with(shape: Shape, axis: int, size: int) -> Shape:
    return (*shape[:axis], size, *shape[axis:][1:])


def _stride(b: Builder, x: Value) -> int:
    return b.pick((1, 1, 1, 2)) if min(x.shape[2:]) >= 2 * MIN_SIDE else 1


def _strided(x: Value, channels: int, stride: int) -> Shape:
    """The shape after an odd window with the padding that keeps the size at a stride of 1."""
    return x.shape[0], channels, -(-x.shape[2] // stride), -(-x.shape[3] // stride)


def _unary(name: str, domain: Span, b: Builder, x: Value) -> Value:
    return b.call(name, x.shape, None, x=b.within(x, domain))


def _binary(name: str, b: Builder, x: Value) -> Value:
    function, domain = _BINARY[name]
    y = b.within(b.partner(x), domain)
    corners = list(itertools.starmap(function, itertools.product(x.span, y.span)))
    return b.call(name, x.shape, (min(corners), max(corners)), x=x, y=y)


def _sized(name: str, b: Builder, x: Value) -> Value:
    y = b.partner(x)
    return b.call(name, x.shape, _SIZED[name](max(x.top, y.top)), x=x, y=y)


def _convolution(side: int, b: Builder, x: Value) -> Value:
    inner, outer = x.shape[1], b.input.shape[1]
    groups = b.pick((1, 1, 2)) if inner % 2 == outer % 2 == 0 else 1
    stride = _stride(b, x)
    dilation = b.pick((1, 1, 2)) if side > 1 and stride == 1 else 1
    weight = b.weight((outer, inner // groups, side, side), inner // groups * side * side)
    bias = b.weight((outer,), 4) if b.pick((False, True)) else None
    window = {"stride": stride, "padding": dilation * (side // 2), "dilation": dilation, "groups": groups}
    return b.call("conv2d", _strided(x, outer, stride), _mixed(x.top), x=x, weight=weight, bias=bias, **window)


def _depthwise(b: Builder, x: Value) -> Value:
    stride, weight = _stride(b, x), b.weight((x.shape[1], 1, 3, 3), 9)
    shape = _strided(x, x.shape[1], stride)
    return b.call("depthwise_conv2d", shape, _mixed(x.top), x=x, weight=weight, stride=stride, padding=1, dilation=1)


def _transposed_convolution(b: Builder, x: Value) -> Value:
    outer, stride = b.input.shape[1], b.pick((1, 1, 2)) if x.shape[2] < b.input.shape[2] else 1
    weight = b.weight((x.shape[1], outer, 3, 3), x.shape[1] * 9)
    shape = (x.shape[0], outer, *((side - 1) * stride + 1 for side in x.shape[2:]))
    window = {"stride": stride, "padding": 1, "dilation": 1, "groups": 1, "output_padding": 0}
    return b.call("conv_transpose2d", shape, _mixed(x.top), x=x, weight=weight, bias=None, **window)


def _pool(name: str, b: Builder, x: Value) -> Value:
    stride = _stride(b, x)
    window = {"kernel": [3, 3], "stride": stride, "padding": 1, "ceil_mode": False}
    return b.call(name, _strided(x, x.shape[1], stride), _padded(x), x=x, **window)


def _resize(name: str, changes: tuple[int, ...], b: Builder, x: Value) -> Value:
    size = [max(MIN_SIDE, side + b.pick(changes)) for side in x.shape[2:]]
    span = _mixed(x.top) if "cubic" in name else x.span
    return b.call(name, (*x.shape[:2], *size), span, x=x, size=size)


def _pad(name: str, b: Builder, x: Value) -> Value:
    pad = [b.pick((0, 1, 1, 2)) for _ in range(4)]
    shape = (*x.shape[:2], x.shape[2] + pad[2] + pad[3], x.shape[3] + pad[0] + pad[1])
    return b.call(name, shape, _padded(x), x=x, pad=pad, value=0)


def _normalisation(name: str, b: Builder, x: Value) -> Value:
    more: dict[str, Any] = {"eps": b.pick((1e-5, 1e-3))}
    shape, span = x.shape[1:2], _SMALL
    if name == "batch_norm":
        more, span = more | {"mean": b.weight(shape, 4), "variance": b.gain(shape)}, _mixed(2 * x.top)
    elif name == "group_norm":
        more["groups"] = b.pick([count for count in (1, 2, 3, 4) if x.shape[1] % count == 0])
    elif name in ("layer_norm", "rms_norm"):
        more["rank"] = b.pick((1, 2)) if name == "layer_norm" else 1
        shape = x.shape[-more["rank"] :]
    if name != "rms_norm":
        more["bias"] = b.weight(shape, 4)
    return b.call(name, x.shape, span, x=x, weight=b.gain(shape), **more)


def _along(name: str, span: Callable[[Value, int], Span], b: Builder, x: Value) -> Value:
    axis = b.pick(_AXES)
    return b.call(name, x.shape, span(x, x.shape[axis]), x=x, axis=axis)


def _reduction(name: str, span: Callable[[Value, int], Span], b: Builder, x: Value) -> Value:
    """Over the channels, or over the height or width and then taken off the input, which keeps the image."""
    axis = b.pick(_AXES) if x.shape[1] > 1 else b.pick(_AXES[1:])
    options = {"axes": [axis], "axis": axis, "keepdims": True, "correction": 0, "p": b.pick((2, 1))}
    y = b.call(name, _with(x.shape, axis, 1), span(x, x.shape[axis]), x=x, **options)
    return y if axis == 1 else b.call("sub", x.shape, _mixed(x.top + y.top), x=x, y=y)


def _transpose(name: str, options: dict[str, Any], b: Builder, x: Value) -> Value:
    return b.call(name, (*x.shape[:2], x.shape[3], x.shape[2]), x.span, x=x, **options)


def _reorder(name: str, b: Builder, x: Value) -> Value:
    axes = b.pick(([3], [1], [2, 3], [-2]))
    return b.call(name, x.shape, x.span, x=x, axes=axes, shifts=[b.pick((1, -2, 3)) for _ in axes])


def _triangle(name: str, b: Builder, x: Value) -> Value:
    return b.call(name, x.shape, _padded(x), x=x, offset=b.pick((0, 1, -1)))


def _narrow(b: Builder, x: Value) -> Value:
    axis = b.pick(_AXES[:3])
    length = max(x.shape[axis] - 1, 1 if axis == 1 else MIN_SIDE)
    start = b.pick(range(x.shape[axis] - length + 1))
    return b.call("narrow", _with(x.shape, axis, length), x.span, x=x, axis=axis, start=start, length=length)


def _gather(b: Builder, x: Value) -> Value:
    axis = b.pick(_AXES)
    index = (np.abs(b.noise((x.shape[axis],))) * 1000).astype(np.int64) % x.shape[axis]
    return b.call("gather", x.shape, x.span, x=x, axis=axis, index=b.constant(index))


def _repeat(name: str, b: Builder, x: Value) -> Value:
    repeats = [1, 2, 1, 1] if name == "tile" else 2
    return b.call(name, _with(x.shape, 1, 2 * x.shape[1]), x.span, x=x, repeats=repeats, axis=1)


def _channel_shuffle(b: Builder, x: Value) -> Value:
    groups = next((count for count in (2, 3) if x.shape[1] % count == 0), 1)
    return b.call("channel_shuffle", x.shape, x.span, x=x, groups=groups)


def _pixel_shuffle(b: Builder, x: Value) -> Value:
    if x.shape[1] % 4:
        x = b.call("tile", _with(x.shape, 1, 4 * x.shape[1]), x.span, x=x, repeats=[1, 4, 1, 1])
    count, channels, height, width = x.shape
    return b.call("pixel_shuffle", (count, channels // 4, 2 * height, 2 * width), x.span, x=x, factor=2)


def _linear(b: Builder, x: Value) -> Value:
    width = x.shape[-1]
    weight, bias = b.weight((width, width), width), b.weight((width,), 4) if b.pick((False, True)) else None
    return b.call("linear", x.shape, _mixed(x.top), x=x, weight=weight, bias=bias)


def _matmul(b: Builder, x: Value) -> Value:
    width = x.shape[-1]
    return b.call("matmul", x.shape, _mixed(x.top), a=x, b=b.weight((*x.shape[:2], width, width), width))


def _attention(b: Builder, x: Value) -> Value:
    x = b.within(x, _SMALL)
    return b.call("scaled_dot_product_attention", x.shape, x.span, q=x, k=b.weight(x.shape), v=x, mask=None)


def _where(b: Builder, x: Value) -> Value:
    condition = b.call(b.pick(("gt", "le")), x.shape, (0.0, 1.0), x=x, y=b.partner(x))
    return b.call("where", x.shape, _mixed(x.top), condition=condition, x=x, y=b.weight(x.shape))


def _cast(b: Builder, x: Value) -> Value:
    there = b.call("cast", x.shape, x.span, x=x, dtype=b.pick(("float64", "float16")))
    return b.call("cast", x.shape, _padded(x), x=there, dtype=DTYPE)


def _summed(x: Value, count: int) -> Span:
    return min(x.span[0], x.span[0] * count), max(x.span[1], x.span[1] * count)


def _log_summed(x: Value, count: int) -> Span:
    return x.span[0], x.span[1] + math.log(count)


_ALONG: dict[str, Callable[[Value, int], Span]] = {
    "softmax": lambda x, count: (0.0, 1.0),
    "softmin": lambda x, count: (0.0, 1.0),
    "log_softmax": lambda x, count: (-2 * x.top - math.log(count), 0.0),
    "normalize": lambda x, count: (-1.0, 1.0),
    "sort": lambda x, count: x.span,
    "cumsum": _summed,
    "logcumsumexp": _log_summed,
}
_REDUCTIONS: dict[str, Callable[[Value, int], Span]] = {
    **dict.fromkeys(("mean", "amax", "amin"), lambda x, count: x.span),
    "sum": _summed,
    "logsumexp": _log_summed,
    "var": lambda x, count: (0.0, x.top**2),
    "std": lambda x, count: (0.0, x.top),
    "vector_norm": lambda x, count: (0.0, x.top * count),
}
_NORMALISATIONS = ("batch_norm_training", "batch_norm", "layer_norm", "group_norm", "instance_norm", "rms_norm")

KINDS: dict[str, Kind] = {
    **{name: partial(_unary, name, domain) for domain, names in _UNARY.items() for name in names.split()},
    "conv1x1": partial(_convolution, 1),
    "conv3x3": partial(_convolution, 3),
    "depthwise_conv": _depthwise,
    "separable_conv": lambda b, x: _convolution(1, b, _depthwise(b, x)),
    "transposed_conv": _transposed_convolution,
    "prelu": lambda b, x: b.call("prelu", x.shape, _mixed(x.top), x=x, weight=b.weight(x.shape[1:2], 16)),
    "local_response_norm": lambda b, x: b.call("local_response_norm", x.shape, _padded(x), x=x, size=3),
    **{name: partial(_pool, name) for name in ("max_pool2d", "avg_pool2d")},
    **{f"adaptive_{how}_pool2d": partial(_resize, f"adaptive_{how}_pool2d", (-1, -2)) for how in ("avg", "max")},
    **{
        f"interpolate_{how}": partial(_resize, f"interpolate_{how}", (1, -1, 2))
        for how in ("nearest", "bilinear", "bicubic")
    },
    **{f"pad_{how}": partial(_pad, f"pad_{how}") for how in ("constant", "reflect", "replicate", "circular")},
    **{name: partial(_normalisation, name) for name in _NORMALISATIONS},
    **{name: partial(_binary, name) for name in _BINARY},
    **{name: partial(_sized, name) for name in _SIZED},
    **{name: partial(_along, name, span) for name, span in _ALONG.items()},
    **{name: partial(_reduction, name, span) for name, span in _REDUCTIONS.items()},
    "transpose": partial(_transpose, "transpose", {"axis0": 2, "axis1": 3}),
    "permute": partial(_transpose, "permute", {"axes": [0, 1, 3, 2]}),
    "rot90": partial(_transpose, "rot90", {"k": 1, "order": [2, 3, 0, 1]}),
    "reshape": lambda b, x: _transpose("reshape", {"shape": [*x.shape[:2], x.shape[3], x.shape[2]]}, b, x),
    **{name: partial(_reorder, name) for name in ("flip", "roll")},
    **{name: partial(_triangle, name) for name in ("tril", "triu")},
    **{name: partial(_repeat, name) for name in ("tile", "repeat_interleave")},
    "narrow": _narrow,
    "gather": _gather,
    "channel_shuffle": _channel_shuffle,
    "pixel_shuffle": _pixel_shuffle,
    "linear": _linear,
    "matmul": _matmul,
    "attention": _attention,
    "where": _where,
    "cast": _cast,
}
