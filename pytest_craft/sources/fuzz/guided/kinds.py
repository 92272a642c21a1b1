"""The operators that an edge can stand for. Each takes and gives a tensor of rank 4, with the batch axis left alone."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from pytest_craft.sources.fuzz.guided.network import NORMAL, Estimate, Network, Span
from pytest_craft.sources.graph.call import Shape

Kind = Callable[[Network, Estimate], Estimate]

IDENTITY = "identity"
#: Every edge's input is at least this high and wide, so that a 3 x 3 window fits.
MIN_SIDE = 3
#: Every edge's input lies within this, so that no product of a few of them overflows.
SAFE_RANGE: Span = (-256.0, 256.0)
SMALL: Span = (-8.0, 8.0)
POSITIVE: Span = (2.0**-7, 256.0)
_UNIT: Span = (-0.875, 0.875)
AXES = (1, 2, 3, -1)

#: Elementwise functions of one tensor, by the part of their domain in which they and their slopes are moderate.
_UNARY: dict[Span, str] = {
    SAFE_RANGE: """identity relu relu6 leaky_relu elu celu selu gelu silu mish sigmoid logsigmoid hardsigmoid hardswish
        hardtanh hardshrink softshrink tanhshrink softplus softsign threshold tanh abs neg sign square sin cos atan
        asinh sinc erf erfc floor ceil round trunc frac deg2rad clone contiguous to_channels_last""",
    SMALL: "exp exp2 expm1 sinh cosh i0 i0e i1",
    POSITIVE: "sqrt rsqrt reciprocal log log2 log10 log1p lgamma digamma",
    _UNIT: "asin acos atanh erfinv tan",
    (1.125, 256.0): "acosh",
    (0.0625, 0.875): "logit",
}
#: Functions of two tensors, each as it acts on the ends of two spans, with the domain of its second operand.
_BINARY: dict[str, tuple[Callable[[float, float], float], Span]] = {
    "add": (operator.add, SAFE_RANGE),
    "sub": (operator.sub, SAFE_RANGE),
    "mul": (operator.mul, SAFE_RANGE),
    "div": (operator.truediv, POSITIVE),
    "maximum": (max, SAFE_RANGE),
    "minimum": (min, SAFE_RANGE),
    "logaddexp": (np.logaddexp, SAFE_RANGE),
}
#: Those whose result is only known to lie between zero and a multiple of the larger operand.
_SIZED: dict[str, Callable[[float], Span]] = {
    "hypot": lambda peak: (0.0, 2 * peak),
    "squared_difference": lambda peak: (0.0, 4 * peak * peak),
    "copysign": lambda peak: (-peak, peak),
    "atan2": lambda peak: NORMAL,
}


def mixed(peak: float) -> Span:
    """The span of weighted sums of values of this size."""
    return min(NORMAL[0], -peak), max(NORMAL[1], peak)


def padded(x: Estimate) -> Span:
    return min(x.span[0], 0.0), max(x.span[1], 0.0)


def with_size(shape: Shape, axis: int, size: int) -> Shape:
    return (*shape[:axis], size, *shape[axis:][1:])


def _stride(net: Network, x: Estimate) -> int:
    if min(x.shape[2:]) < 2 * MIN_SIDE:
        return 1
    return net.pick((1, 1, 1, 2))


def optional_bias(net: Network, length: int) -> Estimate | None:
    if net.pick((False, True)):
        return net.weight((length,), 4)
    return None


def _strided(x: Estimate, channels: int, stride: int) -> Shape:
    """The shape after an odd window with the padding that keeps the size at a stride of 1."""
    return x.shape[0], channels, -(-x.shape[2] // stride), -(-x.shape[3] // stride)


def unary(name: str, domain: Span, net: Network, x: Estimate) -> Estimate:
    return net.call(name, x.shape, None, x=net.within(x, domain))


def _binary(name: str, net: Network, x: Estimate) -> Estimate:
    function, domain = _BINARY[name]
    y = net.within(net.partner(x), domain)
    corners = list(itertools.starmap(function, itertools.product(x.span, y.span)))
    return net.call(name, x.shape, (float(min(corners)), float(max(corners))), x=x, y=y)


def _sized(name: str, net: Network, x: Estimate) -> Estimate:
    y = net.partner(x)
    return net.call(name, x.shape, _SIZED[name](max(x.peak, y.peak)), x=x, y=y)


def _convolution(side: int, net: Network, x: Estimate) -> Estimate:
    inner, outer = x.shape[1], net.input.shape[1]
    groups = 1
    if inner % 2 == outer % 2 == 0:
        groups = net.pick((1, 1, 2))
    stride = _stride(net, x)
    dilation = 1
    if side > 1 and stride == 1:
        dilation = net.pick((1, 1, 2))
    weight = net.weight((outer, inner // groups, side, side), inner // groups * side * side)
    bias = optional_bias(net, outer)
    window = {"stride": stride, "padding": dilation * (side // 2), "dilation": dilation, "groups": groups}
    return net.call("conv2d", _strided(x, outer, stride), mixed(x.peak), x=x, weight=weight, bias=bias, **window)


def _depthwise(net: Network, x: Estimate) -> Estimate:
    stride, weight = _stride(net, x), net.weight((x.shape[1], 1, 3, 3), 9)
    shape = _strided(x, x.shape[1], stride)
    return net.call("depthwise_conv2d", shape, mixed(x.peak), x=x, weight=weight, stride=stride, padding=1, dilation=1)


def _separable_convolution(net: Network, x: Estimate) -> Estimate:
    return _convolution(1, net, _depthwise(net, x))


def _transposed_convolution(net: Network, x: Estimate) -> Estimate:
    count, inner, height, width = x.shape
    outer = net.input.shape[1]
    stride = 1
    if height < net.input.shape[2]:
        stride = net.pick((1, 1, 2))
    weight = net.weight((inner, outer, 3, 3), inner * 9)
    shape = (count, outer, (height - 1) * stride + 1, (width - 1) * stride + 1)
    window = {"stride": stride, "padding": 1, "dilation": 1, "groups": 1, "output_padding": 0}
    return net.call("conv_transpose2d", shape, mixed(x.peak), x=x, weight=weight, bias=None, **window)


def _prelu(net: Network, x: Estimate) -> Estimate:
    return net.call("prelu", x.shape, mixed(x.peak), x=x, weight=net.weight(x.shape[1:2], 16))


def _local_response_norm(net: Network, x: Estimate) -> Estimate:
    return net.call("local_response_norm", x.shape, padded(x), x=x, size=3)


def _pool(name: str, net: Network, x: Estimate) -> Estimate:
    stride = _stride(net, x)
    window = {"kernel": [3, 3], "stride": stride, "padding": 1, "ceil_mode": False}
    return net.call(name, _strided(x, x.shape[1], stride), padded(x), x=x, **window)


def _resize(name: str, changes: tuple[int, ...], net: Network, x: Estimate) -> Estimate:
    size = [max(MIN_SIDE, side + net.pick(changes)) for side in x.shape[2:]]
    span = mixed(x.peak) if "cubic" in name else x.span
    return net.call(name, (*x.shape[:2], *size), span, x=x, size=size)


def _pad(name: str, net: Network, x: Estimate) -> Estimate:
    pad = [net.pick((0, 1, 1, 2)) for _ in range(4)]
    shape = (*x.shape[:2], x.shape[2] + pad[2] + pad[3], x.shape[3] + pad[0] + pad[1])
    return net.call(name, shape, padded(x), x=x, pad=pad, value=0)


def _normalisation(name: str, net: Network, x: Estimate) -> Estimate:
    more: dict[str, Any] = {"eps": net.pick((1e-5, 1e-3))}
    shape, span = x.shape[1:2], SMALL
    if name == "batch_norm":
        more["mean"] = net.weight(shape, 4)
        more["variance"] = net.gain(shape)
        span = mixed(2 * x.peak)
    elif name == "group_norm":
        more["groups"] = net.pick([count for count in (1, 2, 3, 4) if x.shape[1] % count == 0])
    elif name in ("layer_norm", "rms_norm"):
        more["rank"] = net.pick((1, 2)) if name == "layer_norm" else 1
        shape = x.shape[-more["rank"] :]
    if name != "rms_norm":
        more["bias"] = net.weight(shape, 4)
    return net.call(name, x.shape, span, x=x, weight=net.gain(shape), **more)


def _along(name: str, span: Callable[[Estimate, int], Span], net: Network, x: Estimate) -> Estimate:
    axis = net.pick(AXES)
    return net.call(name, x.shape, span(x, x.shape[axis]), x=x, axis=axis)


def _reduction(name: str, span: Callable[[Estimate, int], Span], net: Network, x: Estimate) -> Estimate:
    """Over the channels, or over the height or width and then taken off the input, which keeps the image."""
    axis = net.pick(AXES) if x.shape[1] > 1 else net.pick(AXES[1:])
    options = {"axes": [axis], "axis": axis, "keepdims": True, "correction": 0, "p": net.pick((2, 1))}
    y = net.call(name, with_size(x.shape, axis, 1), span(x, x.shape[axis]), x=x, **options)
    if axis == 1:
        return y
    return net.call("sub", x.shape, mixed(x.peak + y.peak), x=x, y=y)


def _transpose(name: str, options: dict[str, Any], net: Network, x: Estimate) -> Estimate:
    return net.call(name, (*x.shape[:2], x.shape[3], x.shape[2]), x.span, x=x, **options)


def _reshape(net: Network, x: Estimate) -> Estimate:
    count, channels, height, width = x.shape
    return _transpose("reshape", {"shape": [count, channels, width, height]}, net, x)


def _reorder(name: str, net: Network, x: Estimate) -> Estimate:
    axes = net.pick(([3], [1], [2, 3], [-2]))
    return net.call(name, x.shape, x.span, x=x, axes=axes, shifts=[net.pick((1, -2, 3)) for _ in axes])


def _triangle(name: str, net: Network, x: Estimate) -> Estimate:
    return net.call(name, x.shape, padded(x), x=x, offset=net.pick((0, 1, -1)))


def _narrow(net: Network, x: Estimate) -> Estimate:
    axis = net.pick(AXES[:3])
    length = max(x.shape[axis] - 1, 1 if axis == 1 else MIN_SIDE)
    start = net.pick(range(x.shape[axis] - length + 1))
    return net.call("narrow", with_size(x.shape, axis, length), x.span, x=x, axis=axis, start=start, length=length)


def _gather(net: Network, x: Estimate) -> Estimate:
    axis = net.pick(AXES)
    index = (np.abs(net.noise((x.shape[axis],))) * 1000).astype(np.int64) % x.shape[axis]
    return net.call("gather", x.shape, x.span, x=x, axis=axis, index=net.constant(index))


def _repeat(name: str, net: Network, x: Estimate) -> Estimate:
    repeats = [1, 2, 1, 1] if name == "tile" else 2
    return net.call(name, with_size(x.shape, 1, 2 * x.shape[1]), x.span, x=x, repeats=repeats, axis=1)


def _channel_shuffle(net: Network, x: Estimate) -> Estimate:
    groups = 1
    if x.shape[1] % 2 == 0:
        groups = 2
    elif x.shape[1] % 3 == 0:
        groups = 3
    return net.call("channel_shuffle", x.shape, x.span, x=x, groups=groups)


def _pixel_shuffle(net: Network, x: Estimate) -> Estimate:
    if x.shape[1] % 4:
        x = net.call("tile", with_size(x.shape, 1, 4 * x.shape[1]), x.span, x=x, repeats=[1, 4, 1, 1])
    count, channels, height, width = x.shape
    return net.call("pixel_shuffle", (count, channels // 4, 2 * height, 2 * width), x.span, x=x, factor=2)


def _linear(net: Network, x: Estimate) -> Estimate:
    width = x.shape[-1]
    weight = net.weight((width, width), width)
    bias = optional_bias(net, width)
    return net.call("linear", x.shape, mixed(x.peak), x=x, weight=weight, bias=bias)


def _matmul(net: Network, x: Estimate) -> Estimate:
    width = x.shape[-1]
    return net.call("matmul", x.shape, mixed(x.peak), a=x, b=net.weight((*x.shape[:2], width, width), width))


def _attention(net: Network, x: Estimate) -> Estimate:
    x = net.within(x, SMALL)
    return net.call("scaled_dot_product_attention", x.shape, x.span, q=x, k=net.weight(x.shape), v=x, mask=None)


def _where(net: Network, x: Estimate) -> Estimate:
    condition = net.call(net.pick(("gt", "le")), x.shape, (0.0, 1.0), gives="bool", x=x, y=net.partner(x))
    return net.call("where", x.shape, mixed(x.peak), condition=condition, x=x, y=net.weight(x.shape))


def _cast(net: Network, x: Estimate) -> Estimate:
    there = net.call("cast", x.shape, x.span, x=x, dtype=net.pick(("float64", "float16")))
    return net.call("cast", x.shape, padded(x), x=there, dtype=net.dtype)


def summed(x: Estimate, count: int) -> Span:
    return min(x.span[0], x.span[0] * count), max(x.span[1], x.span[1] * count)


def _log_summed(x: Estimate, count: int) -> Span:
    return x.span[0], x.span[1] + math.log(count)


def _unchanged(x: Estimate, count: int) -> Span:
    return x.span


def _probabilities(x: Estimate, count: int) -> Span:
    return 0.0, 1.0


#: Each with the span of its result, from its operand and the length of the axis.
_ALONG: dict[str, Callable[[Estimate, int], Span]] = {
    "softmax": _probabilities,
    "softmin": _probabilities,
    "log_softmax": lambda x, count: (-2 * x.peak - math.log(count), 0.0),
    "normalize": lambda x, count: (-1.0, 1.0),
    "sort": _unchanged,
    "cumsum": summed,
    "logcumsumexp": _log_summed,
}
REDUCTIONS: dict[str, Callable[[Estimate, int], Span]] = {
    "mean": _unchanged,
    "amax": _unchanged,
    "amin": _unchanged,
    "sum": summed,
    "logsumexp": _log_summed,
    "var": lambda x, count: (0.0, x.peak**2),
    "std": lambda x, count: (0.0, x.peak),
    "vector_norm": lambda x, count: (0.0, x.peak * count),
}
_NORMALISATIONS = ("batch_norm_training", "batch_norm", "layer_norm", "group_norm", "instance_norm", "rms_norm")


def _kinds() -> dict[str, Kind]:
    """Their order decides what a seed draws, and a saved campaign resumes only with the same one."""
    kinds: dict[str, Kind] = {}
    for domain, names in _UNARY.items():
        for name in names.split():
            kinds[name] = partial(unary, name, domain)
    kinds["conv1x1"] = partial(_convolution, 1)
    kinds["conv3x3"] = partial(_convolution, 3)
    kinds["depthwise_conv"] = _depthwise
    kinds["separable_conv"] = _separable_convolution
    kinds["transposed_conv"] = _transposed_convolution
    kinds["prelu"] = _prelu
    kinds["local_response_norm"] = _local_response_norm
    for name in ("max_pool2d", "avg_pool2d"):
        kinds[name] = partial(_pool, name)
    for name in ("adaptive_avg_pool2d", "adaptive_max_pool2d"):
        kinds[name] = partial(_resize, name, (-1, -2))
    for name in ("interpolate_nearest", "interpolate_bilinear", "interpolate_bicubic"):
        kinds[name] = partial(_resize, name, (1, -1, 2))
    for name in ("pad_constant", "pad_reflect", "pad_replicate", "pad_circular"):
        kinds[name] = partial(_pad, name)
    for name in _NORMALISATIONS:
        kinds[name] = partial(_normalisation, name)
    for name in _BINARY:
        kinds[name] = partial(_binary, name)
    for name in _SIZED:
        kinds[name] = partial(_sized, name)
    for name, span in _ALONG.items():
        kinds[name] = partial(_along, name, span)
    for name, span in REDUCTIONS.items():
        kinds[name] = partial(_reduction, name, span)
    return kinds | {
        "transpose": partial(_transpose, "transpose", {"axis0": 2, "axis1": 3}),
        "permute": partial(_transpose, "permute", {"axes": [0, 1, 3, 2]}),
        "rot90": partial(_transpose, "rot90", {"k": 1, "order": [2, 3, 0, 1]}),
        "reshape": _reshape,
        "flip": partial(_reorder, "flip"),
        "roll": partial(_reorder, "roll"),
        "tril": partial(_triangle, "tril"),
        "triu": partial(_triangle, "triu"),
        "tile": partial(_repeat, "tile"),
        "repeat_interleave": partial(_repeat, "repeat_interleave"),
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


KINDS = _kinds()
