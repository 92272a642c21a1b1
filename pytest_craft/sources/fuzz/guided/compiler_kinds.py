"""Further kinds of edge, for compilers: those that take other paths through lowering, fusion and code generation.

Like the others, each takes and gives a floating tensor of rank 4. Inside, it may use other ranks and dtypes.
"""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np

from pytest_craft.program import dtypes
from pytest_craft.sources.fuzz.guided.kinds import (
    AXES,
    KINDS,
    POSITIVE,
    REDUCTIONS,
    SAFE_RANGE,
    SMALL,
    Kind,
    mixed,
    optional_bias,
    padded,
    summed,
    unary,
    with_size,
)
from pytest_craft.sources.fuzz.guided.network import NORMAL, Estimate, Network, Span
from pytest_craft.sources.graph.call import InvalidCallError, Shape

_TRUTH: Span = (0.0, 1.0)
#: A product of a whole axis of these stays within float16.
_FACTORS: Span = (0.75, 1.0625)
_INDEX = "int64"
#: These keep little of their input. A compiler shows only a model's last output, so they would hide an earlier fault.
_COARSE = "sign floor ceil round trunc bucketize integer_arithmetic integer_division integer_bits integer_shift"


def _axis(net: Network, x: Estimate) -> int:
    """One that is longer than 1."""
    return net.pick([axis for axis in AXES if x.shape[axis] > 1])


def _indices(net: Network, shape: Shape, bound: int) -> Estimate:
    return net.constant((np.abs(net.noise(shape)) * 1000).astype(_INDEX) % bound)


def _reshaped(net: Network, x: Estimate, *shape: int) -> Estimate:
    return net.call("reshape", shape, x.span, gives=x.dtype, x=x, shape=list(shape))


def _cast(net: Network, x: Estimate, dtype: str) -> Estimate:
    return net.call("cast", x.shape, padded(x), gives=dtype, x=x, dtype=dtype)


def _taken_off(net: Network, x: Estimate, y: Estimate) -> Estimate:
    """`x - y`, which brings a smaller result back to the image's size."""
    return net.call("sub", x.shape, mixed(x.peak + y.peak), x=x, y=y)


def _compared(net: Network, x: Estimate) -> Estimate:
    name = net.pick(("gt", "lt", "ge", "ne"))
    return net.call(name, x.shape, _TRUTH, gives="bool", x=x, y=net.weight(x.shape[-1:]))


def _chosen(net: Network, condition: Estimate, x: Estimate) -> Estimate:
    return net.call("where", x.shape, mixed(x.peak), condition=condition, x=x, y=net.weight(x.shape))


def _power(net: Network, x: Estimate) -> Estimate:
    base = net.within(x, (0.25, 4.0))
    return net.call("pow", x.shape, (0.0, 256.0), x=base, y=net.weight(net.pick(((), x.shape[-1:]))))


def _by_gain(name: str, net: Network, x: Estimate) -> Estimate:
    return net.call(name, x.shape, mixed(x.peak), x=x, y=net.gain(x.shape[-1:]))


def _extreme(name: str, net: Network, x: Estimate) -> Estimate:
    y = net.partner(x)
    return net.call(name, x.shape, mixed(max(x.peak, y.peak)), x=x, y=y)


def _lerp(net: Network, x: Estimate) -> Estimate:
    weight = net.constant(np.abs(net.noise(x.shape)) / 4, _TRUTH)
    return net.call("lerp", x.shape, mixed(x.peak), x=x, y=net.weight(x.shape), weight=weight)


def _added_product(name: str, net: Network, x: Estimate) -> Estimate:
    return net.call(name, x.shape, mixed(7 * x.peak), x=x, y=x, z=net.gain(x.shape))


def _glu(net: Network, x: Estimate) -> Estimate:
    axis = net.pick(AXES)
    if x.shape[axis] % 2:
        x = net.call("cat", with_size(x.shape, axis, 2 * x.shape[axis]), x.span, x=x, y=x, axis=axis, n=x.shape[axis])
    return net.call("glu", with_size(x.shape, axis, x.shape[axis] // 2), padded(x), x=x, axis=axis)


def _positions(net: Network, x: Estimate, axis: int, name: str = "argmax") -> Estimate:
    span = (0.0, float(x.shape[axis]))
    return net.call(name, with_size(x.shape, axis, 1), span, gives=_INDEX, x=x, axis=axis, keepdims=True)


def _position(name: str, net: Network, x: Estimate) -> Estimate:
    return _taken_off(net, x, _cast(net, _positions(net, x, _axis(net, x), name), net.dtype))


def _with_indices(name: str, net: Network, x: Estimate) -> Estimate:
    """Of an operator that gives values and their places, the values."""
    axis = _axis(net, x)
    k = net.pick(range(1, x.shape[axis] + 1))
    length = {"topk": k, "cummax": x.shape[axis], "cummin": x.shape[axis]}.get(name, 1)
    shape = with_size(x.shape, axis, length)
    results = [(shape, x.span, net.dtype), (shape, _TRUTH, _INDEX)]
    values = net.several(name, results, x=x, axis=axis, k=k, keepdims=True)[0]
    if length == 1:
        return _taken_off(net, x, values)
    return values


def _product(name: str, net: Network, x: Estimate) -> Estimate:
    axis, factors = net.pick(AXES), net.within(x, _FACTORS)
    span = (0.0, _FACTORS[1] ** x.shape[axis])
    if name == "cumprod":
        return net.call(name, x.shape, span, x=factors, axis=axis)
    return _taken_off(net, x, net.call(name, with_size(x.shape, axis, 1), span, x=factors, axis=axis, keepdims=True))


def _several_axes(net: Network, x: Estimate) -> tuple[list[int], Shape]:
    axes = net.pick(([2, 3], [0, 2, 3], [1, 2, 3], [0, 1, 2, 3], [1, 3], [0, 2]))
    shape = x.shape
    for axis in axes:
        shape = with_size(shape, axis, 1)
    return axes, shape


def _over_axes(name: str, net: Network, x: Estimate) -> Estimate:
    axes, shape = _several_axes(net, x)
    span = REDUCTIONS[name](x, x.size // math.prod(shape))
    if max(-span[0], span[1]) > dtypes.limits(net.dtype).max / 2:
        raise InvalidCallError(name, "finite")
    return _taken_off(net, x, net.call(name, shape, span, x=x, axes=axes, keepdims=True))


def _variance_and_mean(net: Network, x: Estimate) -> Estimate:
    axes, shape = _several_axes(net, x)
    results = [(shape, (0.0, 3 * x.peak**2), net.dtype), (shape, x.span, net.dtype)]
    variance, mean = net.several("var_mean", results, x=x, axes=axes, keepdims=True)
    return _taken_off(net, _taken_off(net, x, mean), variance)


def _quantified(name: str, net: Network, x: Estimate) -> Estimate:
    axis = net.pick(AXES)
    shape = with_size(x.shape, axis, 1)
    holds = net.call(name, shape, _TRUTH, gives="bool", x=_compared(net, x), axes=[axis], keepdims=True)
    return _taken_off(net, x, _cast(net, holds, net.dtype))


def _logical(net: Network, x: Estimate) -> Estimate:
    name = net.pick(("logical_and", "logical_or", "logical_xor", "logical_not"))
    mask = net.constant(net.noise(x.shape) > 0)
    return _chosen(net, net.call(name, x.shape, _TRUTH, gives="bool", x=_compared(net, x), y=mask), x)


def _predicate(net: Network, x: Estimate) -> Estimate:
    name = net.pick(("isfinite", "isnan", "isinf", "signbit"))
    return _chosen(net, net.call(name, x.shape, _TRUTH, gives="bool", x=x), x)


def _masked_fill(net: Network, x: Estimate) -> Estimate:
    return net.call("masked_fill", x.shape, mixed(x.peak), x=x, mask=_compared(net, x), fill=net.weight(()))


def _integers(names: tuple[str, ...], net: Network, x: Estimate) -> Estimate:
    """A function of small whole numbers, in one of the integer dtypes."""
    name, dtype = net.pick(names), net.pick(dtypes.CLASSES["int"])
    domain = SMALL
    if dtype == "uint8" or "shift" in name:
        domain = (0.0, SMALL[1])
    whole = _cast(net, net.within(x, domain), dtype)
    y = net.constant((1 + np.abs(net.noise(x.shape[-1:])) * 1000 % 3).astype(dtype))
    return _cast(net, net.call(name, x.shape, (-256.0, 256.0), gives=dtype, x=whole, y=y), net.dtype)


def _integer_reduction(net: Network, x: Estimate) -> Estimate:
    name, dtype, axis = net.pick(("sum", "amax", "amin")), net.pick(("int32", "int64", "int16")), net.pick(AXES)
    whole = _cast(net, net.within(x, SMALL), dtype)
    shape, span = with_size(x.shape, axis, 1), summed(whole, x.shape[axis])
    reduced = net.call(name, shape, span, gives=dtype, x=whole, axes=[axis], keepdims=True)
    return _taken_off(net, x, _cast(net, reduced, net.dtype))


def _bucketize(net: Network, x: Estimate) -> Estimate:
    return _cast(net, net.call("bucketize", x.shape, (0.0, 8.0), gives=_INDEX, x=x), net.dtype)


def _difference(net: Network, x: Estimate) -> Estimate:
    axis = _axis(net, x)
    return net.call("diff", with_size(x.shape, axis, x.shape[axis] - 1), mixed(2 * x.peak), x=x, axis=axis, n=1)


def _along_indices(name: str, net: Network, x: Estimate) -> Estimate:
    """With one index for each element. A plain scatter has one along the axis, so that no place is written twice."""
    axis, k = net.pick(AXES), 3
    if name == "scatter":
        k = 1
    shape = with_size(x.shape, axis, k)
    given: dict[str, Any] = {"x": x, "axis": axis, "k": k, "index": _indices(net, shape, x.shape[axis])}
    if name == "take_along_axis":
        return net.call(name, shape, x.span, **given)
    return net.call(name, x.shape, mixed(4 * x.peak + 5), values=net.gain(shape), **given)


def _at_indices(name: str, net: Network, x: Estimate) -> Estimate:
    axis = net.pick(AXES)
    given: dict[str, Any] = {"x": x, "axis": axis, "index": _indices(net, (2,), x.shape[axis])}
    if name == "index_add":
        given["values"] = net.weight(with_size(x.shape, axis, 2))
    return net.call(name, x.shape, mixed(x.peak + 24), **given)


def _index_put(net: Network, x: Estimate) -> Estimate:
    depth = net.pick((1, 2, 3))
    index = _indices(net, (1, depth), min(x.shape[:depth]))
    values = net.weight((1, *x.shape[depth:]))
    return net.call("index_put", x.shape, mixed(x.peak), x=x, depth=depth, index=index, values=values)


def _stretch(net: Network, x: Estimate) -> tuple[dict[str, int], Shape]:
    """The options of a slice, and its shape."""
    axis = _axis(net, x) % x.ndim
    start, step = net.pick((0, 1)), net.pick((1, 2, 3))
    stop = max(start + 1, x.shape[axis] - net.pick((0, 1)))
    options = {"axis": axis, "start": start, "stop": stop, "step": step}
    return options, with_size(x.shape, axis, len(range(start, stop, step)))


def _slice(net: Network, x: Estimate) -> Estimate:
    options, shape = _stretch(net, x)
    return net.call("slice", shape, x.span, x=x, **options)


def _slice_scatter(net: Network, x: Estimate) -> Estimate:
    options, shape = _stretch(net, x)
    return net.call("slice_scatter", x.shape, mixed(x.peak), x=x, values=net.weight(shape), **options)


def _select_scatter(net: Network, x: Estimate) -> Estimate:
    axis = _axis(net, x)
    shape = x.shape[:axis] + x.shape[axis:][1:]
    values = net.call("select", shape, x.span, x=x, axis=axis, at=net.pick((0, -2)))
    return net.call("select_scatter", x.shape, x.span, x=x, values=values, axis=axis, at=net.pick((1, -1)))


def _embedding(net: Network, x: Estimate) -> Estimate:
    """Each row looks up a row of a table, by the place of its largest element."""
    index = _reshaped(net, _positions(net, x, 3), *x.shape[:3])
    table = net.weight((x.shape[3], x.shape[3]))
    return _taken_off(net, x, net.call("embedding", x.shape, NORMAL, weight=table, index=index))


def _joined(name: str, net: Network, x: Estimate) -> Estimate:
    axis, n = net.pick(AXES), net.pick((1, 2, 3))
    length = x.shape[axis] + n
    if name == "concat":
        length += x.shape[axis]
    y = net.weight(with_size(x.shape, axis, n))
    return net.call(name, with_size(x.shape, axis, length), mixed(x.peak), x=x, y=y, axis=axis, n=n)


def _interleaved(net: Network, x: Estimate) -> Estimate:
    axis = net.pick((1, 2, 3))
    shape = (*x.shape[: axis + 1], 2, *x.shape[axis + 1 :])
    stacked = net.call("stack", shape, mixed(x.peak), x=x, y=net.weight(x.shape), axis=axis + 1)
    return _reshaped(net, stacked, *with_size(x.shape, axis, 2 * x.shape[axis]))


def _split(net: Network, x: Estimate) -> Estimate:
    """In two parts, which are joined again in either order."""
    axis = _axis(net, x)
    n = net.pick(range(1, x.shape[axis]))
    parts = [(with_size(x.shape, axis, length), x.span, net.dtype) for length in (n, x.shape[axis] - n)]
    first, second = net.several("split", parts, x=x, axis=axis, n=n)[:: net.pick((1, -1))]
    return net.call("cat", x.shape, x.span, x=first, y=second, axis=axis, n=second.shape[axis])


def _broadcast(net: Network, x: Estimate) -> Estimate:
    axis = _axis(net, x)
    one = net.call("narrow", with_size(x.shape, axis, 1), x.span, x=x, axis=axis, start=1, length=1)
    return _taken_off(net, x, net.call("broadcast_to", x.shape, x.span, x=one, batch=[], shape=list(x.shape)))


def _permuted(net: Network, x: Estimate) -> Estimate:
    axes = net.pick(([0, 2, 3, 1], [0, 3, 1, 2], [0, 2, 1, 3], [0, 3, 2, 1]))
    return net.call("permute", tuple(x.shape[axis] for axis in axes), x.span, x=x, axes=axes)


def _diagonal(net: Network, x: Estimate) -> Estimate:
    offset = net.pick((0, 1, -1))
    length = min(x.shape[2] + min(offset, 0), x.shape[3] - max(offset, 0))
    line = net.call("diagonal", (*x.shape[:2], length), x.span, x=x, offset=offset, order=[2, 3, 0, 1])
    side = length + abs(offset)
    return net.call("diag_embed", (*x.shape[:2], side, side), padded(x), x=line, offset=offset)


def _unfold(net: Network, x: Estimate) -> Estimate:
    count, channels, height, width = x.shape
    padding = net.pick((0, 1))
    window = {"kernel": [2, 2], "stride": 2, "padding": padding, "dilation": 1}
    plane = (height // 2 + padding, width // 2 + padding)
    columns = net.call("unfold", (count, 4 * channels, math.prod(plane)), padded(x), x=x, **window)
    return _reshaped(net, columns, count, 4 * channels, *plane)


def _grid_sample(net: Network, x: Estimate) -> Estimate:
    grid = net.weight((x.shape[0], *x.shape[2:], 2), 4)
    mode = net.pick(("bilinear", "nearest"))
    return net.call("grid_sample", x.shape, padded(x), x=x, grid=grid, mode=mode)


def _scaled(name: str, net: Network, x: Estimate) -> Estimate:
    """To a size that is a multiple of its own, or a whole part of it where there is one."""
    size = [max(1, int(side * net.pick((0.5, 1, 2)))) for side in x.shape[2:]]
    return net.call(name, (*x.shape[:2], *size), x.span, x=x, size=size)


def _global_pool(name: str, net: Network, x: Estimate) -> Estimate:
    return _taken_off(net, x, net.call(name, (*x.shape[:2], 1, 1), x.span, x=x, size=[1, 1]))


def _windows(side: int, kernel: int, stride: int, padding: int, ceil_mode: bool) -> int:
    """How many a pool has along one side."""
    room = side + 2 * padding - kernel
    if room < 0:
        raise InvalidCallError("pool", "size")
    count = room // stride + 1
    if ceil_mode and room % stride and count * stride < side + padding:
        count += 1
    return count


def _any_pool(name: str, net: Network, x: Estimate) -> Estimate:
    kernel = net.pick(([2, 2], [3, 2], [1, 3], [4, 4], [6, 5]))
    stride, ceil_mode = net.pick((1, 2, 3)), net.pick((False, True))
    padding = net.pick(range(min(kernel) // 2 + 1))
    plane = [_windows(x.shape[2 + axis], kernel[axis], stride, padding, ceil_mode) for axis in (0, 1)]
    window: dict[str, Any] = {"kernel": kernel, "stride": stride, "padding": padding, "ceil_mode": ceil_mode}
    if name == "avg_pool2d":
        window["divisor"] = net.pick((None, None, math.prod(kernel) + 1))
    return net.call(name, (*x.shape[:2], *plane), padded(x), x=x, **window)


def _pool3d(name: str, net: Network, x: Estimate) -> Estimate:
    volume = _reshaped(net, x, x.shape[0], 1, *x.shape[1:])
    kernel, stride, ceil_mode = [min(2, x.shape[1]), 2, 3], net.pick((1, 2)), net.pick((False, True))
    sides = [_windows(side, size, stride, 0, ceil_mode) for side, size in zip(x.shape[1:], kernel, strict=True)]
    window: dict[str, Any] = {"kernel": kernel, "stride": stride, "padding": 0, "ceil_mode": ceil_mode}
    return _reshaped(net, net.call(name, (x.shape[0], 1, *sides), padded(x), x=volume, **window), x.shape[0], *sides)


def _other_convolution(name: str, net: Network, x: Estimate) -> Estimate:
    if name == "conv1d":
        inner = _reshaped(net, x, *x.shape[:2], x.shape[2] * x.shape[3])
    else:
        inner = _reshaped(net, x, x.shape[0], 1, *x.shape[1:])
    channels, side = inner.shape[1], net.pick((1, 3))
    window = (side,) * (inner.ndim - 2)
    weight = net.weight((channels, channels, *window), channels * math.prod(window))
    options: dict[str, Any] = {"stride": 1, "padding": side // 2, "dilation": 1, "groups": 1}
    y = net.call(name, inner.shape, mixed(x.peak), x=inner, weight=weight, bias=optional_bias(net, channels), **options)
    return _reshaped(net, y, *x.shape)


def _matrix_product(name: str, net: Network, x: Estimate) -> Estimate:
    """Of two matrices or of two stacks of them, of which the first may be one row."""
    width = x.shape[3]
    rows = net.pick((x.shape[2], 1))
    shape: Shape = (x.size // (rows * width), rows, width)
    if name in ("addmm", "matmul.mm"):
        shape = (x.size // width, width)
    operands: dict[str, Any] = {"a": _reshaped(net, x, *shape), "b": net.weight((*shape[:-2], width, width), width)}
    if "add" in name:
        operands["c"] = net.weight(shape)
    y = net.call(name, shape, mixed(2 * x.peak + 8), **operands)
    if name == "matmul.mm":
        y = net.call("add", shape, mixed(y.peak + 4), x=y, y=net.weight(net.pick((shape, shape[1:]))))
    return _reshaped(net, y, *x.shape)


def _masked_attention(net: Network, x: Estimate) -> Estimate:
    x, rows = net.within(x, SMALL), x.shape[2]
    given: dict[str, Any] = {"q": x, "k": net.weight(x.shape), "v": x, "per_row": False, "causal": False, "mask": None}
    if net.pick((False, True)):
        given["mask"] = net.constant((net.noise((rows, rows)) > 0) | np.eye(rows, dtype=bool))
    else:
        given["bias"] = net.weight((rows, rows))
    return net.call("scaled_dot_product_attention", x.shape, x.span, **given)


def _attention_by_parts(net: Network, x: Estimate) -> Estimate:
    x, square = net.within(x, SMALL), (*x.shape[:3], x.shape[2])
    keys = net.weight(x.shape, x.shape[3])
    keys = net.call("transpose", (*x.shape[:2], x.shape[3], x.shape[2]), NORMAL, x=keys, axis0=-2, axis1=-1)
    scores = net.call("matmul", square, mixed(x.peak), a=x, b=keys)
    return net.call("matmul", x.shape, x.span, a=net.call("softmax", square, _TRUTH, x=scores, axis=-1), b=x)


def _loss(name: str, net: Network, x: Estimate) -> Estimate:
    x, reduction = net.within(x, SMALL), net.pick(("none", "mean"))
    span = (0.0, 144.0)
    if reduction == "none":
        return net.call(name, x.shape, span, x=x, target=net.weight(x.shape), reduction=reduction)
    return _taken_off(net, x, net.call(name, (), span, x=x, target=net.weight(x.shape), reduction=reduction))


def _cross_entropy(net: Network, x: Estimate) -> Estimate:
    rows = _reshaped(net, x, x.size // x.shape[3], x.shape[3])
    given: dict[str, Any] = {"target": _indices(net, rows.shape[:1], x.shape[3]), "weight": None, "ignore_index": -100}
    if net.pick((False, True)):
        given["weight"] = net.gain(x.shape[3:])
    smoothing = net.pick((0.0, 0.25))
    loss = net.call("cross_entropy", (), (0.0, 4 * x.peak + 8), x=rows, reduction="mean", smoothing=smoothing, **given)
    return _taken_off(net, x, loss)


def _ramp(net: Network, x: Estimate) -> Estimate:
    """Less the numbers of its columns, which need no input."""
    width, dtype = x.shape[3], net.pick(("int64", "int32", "float32"))
    numbers = {"start": 0, "stop": width, "step": 1, "n": 1, "span": width}
    ramp = net.call("arange", (width,), (0.0, float(width)), gives=dtype, dtype=dtype, **numbers)
    return _taken_off(net, x, _cast(net, ramp, net.dtype))


def _uniform(net: Network, x: Estimate) -> Estimate:
    """With a tensor of one number, which a compiler can fold."""
    n = net.pick((0, 10, -15))
    y = net.call("full_like", x.shape, (-2.0, 2.0), x=x, n=n, fill=n / 10)
    return net.call(net.pick(("add", "sub", "maximum")), x.shape, mixed(x.peak + 2), x=x, y=y)


def _beside_input(kind: Kind, net: Network, x: Estimate) -> Estimate:
    return _taken_off(net, x, kind(net, x))


def _kinds() -> dict[str, Kind]:
    """Their order decides what a seed draws."""
    kinds: dict[str, Kind] = {}
    for name, domain in {"nan_to_num": SAFE_RANGE, "ndtr": SMALL, "erfcx": POSITIVE, "entr": POSITIVE}.items():
        kinds[name] = partial(unary, name, domain)
    by_operator = {
        _by_gain: "remainder fmod xlogy",
        _extreme: "fmax fmin",
        _added_product: "addcmul addcdiv",
        _position: "argmax argmin",
        _with_indices: "max min median kthvalue topk cummax cummin",
        _product: "prod cumprod",
        _quantified: "any all",
        _along_indices: "scatter scatter_add scatter_reduce take_along_axis",
        _at_indices: "index_add index_fill",
        _joined: "cat concat",
        _pool3d: "max_pool3d avg_pool3d",
        _other_convolution: "conv1d conv3d",
        _matrix_product: "matmul.mm addmm bmm baddbmm",
        _loss: "mse_loss smooth_l1_loss",
    }
    for function, names in by_operator.items():
        for name in names.split():
            kinds[name] = partial(function, name)
    for name in ("sum", "mean", "amax", "var"):
        kinds[f"{name}_over_axes"] = partial(_over_axes, name)
    for name in ("interpolate_nearest", "interpolate_nearest_exact", "adaptive_avg_pool2d", "adaptive_max_pool2d"):
        kinds[f"{name}_scaled"] = partial(_scaled, name)
    for name in ("adaptive_avg_pool2d", "adaptive_max_pool2d"):
        kinds[f"{name}_global"] = partial(_global_pool, name)
    for name in ("max_pool2d", "avg_pool2d"):
        kinds[f"{name}_any_window"] = partial(_any_pool, name)
    kinds |= {
        "integer_arithmetic": partial(_integers, ("add", "mul", "maximum", "abs", "sign")),
        "integer_division": partial(_integers, ("floor_divide", "trunc_divide", "remainder", "fmod")),
        "integer_bits": partial(_integers, ("bitwise_and", "bitwise_or", "bitwise_xor", "bitwise_not")),
        "integer_shift": partial(_integers, ("bitwise_left_shift", "bitwise_right_shift")),
        "integer_reduction": _integer_reduction,
        "pow": _power,
        "lerp": _lerp,
        "glu": _glu,
        "var_mean": _variance_and_mean,
        "logical": _logical,
        "predicate": _predicate,
        "masked_fill": _masked_fill,
        "bucketize": _bucketize,
        "diff": _difference,
        "index_put": _index_put,
        "slice": _slice,
        "slice_scatter": _slice_scatter,
        "select_scatter": _select_scatter,
        "embedding": _embedding,
        "stack": _interleaved,
        "split": _split,
        "broadcast": _broadcast,
        "permute_channels": _permuted,
        "diagonal": _diagonal,
        "unfold": _unfold,
        "grid_sample": _grid_sample,
        "masked_attention": _masked_attention,
        "attention_by_parts": _attention_by_parts,
        "cross_entropy": _cross_entropy,
        "arange": _ramp,
        "full_like": _uniform,
    }
    for name in _COARSE.split():
        kinds[name] = partial(_beside_input, kinds.get(name) or KINDS[name])
    return kinds


COMPILER_KINDS = _kinds()
