"""Rules for the functions of neural networks. The rules of other frameworks' layers build on these."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from pytest_craft.tracing.capture import shapes
from pytest_craft.tracing.capture.builder import TraceBuilder
from pytest_craft.tracing.capture.lowering import Rules
from pytest_craft.tracing.capture.values import UnfitError, Value

RULES = rule = Rules()


def per_axis(sizes: Any, x: Value) -> list[int]:
    values = list(sizes) if isinstance(sizes, list | tuple) else [sizes]
    return values * (x.ndim - 2) if len(values) == 1 else values


def margins(x: Value, padding: Any, kernel: Any, stride: Any, dilation: Any = 1) -> list[tuple[int, int]]:
    """The padding before and after each spatial axis. It is given as a word, a size an axis, or two sizes an axis."""
    if isinstance(padding, str):
        axes = zip(x.shape[2:], per_axis(kernel, x), per_axis(stride, x), per_axis(dilation, x), strict=True)
        sides = []
        for size, width, step, spacing in axes:
            windows = math.ceil(size / step)
            total = max(0, (windows - 1) * step + (width - 1) * spacing + 1 - size)
            if padding.lower() == "same":
                sides.append((total // 2, total - total // 2))
            else:
                sides.append((0, 0))
        return sides
    sizes = per_axis(padding, x)
    if len(sizes) == x.ndim - 2:
        return [(n, n) for n in sizes]
    return list(zip(sizes[::2], sizes[1::2], strict=True))


def _padded(b: TraceBuilder, x: Value, sides: Sequence[tuple[int, int]], fill: float = 0) -> tuple[Value, int]:
    """The catalogue's windows take one padding for all sides. Any other is done first."""
    widths = [width for pair in reversed(sides) for width in pair]
    if len(set(widths)) == 1:
        return x, widths[0]
    return shapes.pad(b, x, widths, value=fill), 0


@rule("conv1d conv2d conv3d")
def conv(
    b: TraceBuilder,
    x: Value,
    weight: Value,
    bias: Value | None = None,
    stride: Any = 1,
    padding: Any = 0,
    dilation: Any = 1,
    groups: int = 1,
) -> Any:
    if x.ndim < weight.ndim:
        return b.reshape(conv(b, b.reshape(x, [1, *x.shape]), weight, bias, stride, padding, dilation, groups), b.shape)
    x, padding = _padded(b, x, margins(x, padding, weight.shape[2:], stride, dilation))
    window = {"stride": stride, "padding": padding, "dilation": dilation, "groups": groups}
    return b(f"conv{x.ndim - 2}d", x=x, weight=weight, bias=bias, **window)


def depthwise(b: TraceBuilder, x: Value, weight: Value, stride: Any, padding: Any, dilation: Any) -> Any:
    """For a call of a depthwise kernel. TensorFlow has its gradient on a CPU, and not that of a grouped convolution."""
    sides = margins(x, padding, weight.shape[2:], stride, dilation)
    if len(set(per_axis(stride, x))) > 1 or len(set(per_axis(dilation, x))) > 1:
        return conv(b, x, weight, None, stride, padding, dilation, x.shape[1])
    is_line = x.ndim == 3
    if is_line:
        x, weight = b("unsqueeze", x=x, axis=2), b("unsqueeze", x=weight, axis=2)
        sides = [(0, 0), *sides]
    x, padding = _padded(b, x, sides)
    y = b("depthwise_conv2d", x=x, weight=weight, stride=stride, padding=padding, dilation=dilation)
    return b("select", x=y, axis=2, at=0) if is_line else y


def _window(x: Value, kernel: Any, stride: Any, padding: int, ceil_mode: bool, dilation: Any = 1) -> dict[str, Any]:
    """`ceil_mode` stays only where it adds a window, since TensorFlow has none of its own."""
    axes = zip(x.shape[2:], per_axis(kernel, x), per_axis(stride, x), per_axis(dilation, x), strict=True)
    partial_window = any((n + 2 * padding - d * (k - 1) - 1) % s for n, k, s, d in axes)
    return {"kernel": kernel, "stride": stride, "padding": padding, "ceil_mode": ceil_mode and partial_window}


@rule("max_pool1d max_pool2d max_pool3d")
def max_pool(
    b: TraceBuilder,
    x: Value,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    dilation: Any = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    x, padding = _padded(b, x, margins(x, padding, kernel_size, stride or kernel_size, dilation), -math.inf)
    window = _window(x, kernel_size, stride or kernel_size, padding, ceil_mode, dilation)
    return b(f"max_pool{x.ndim - 2}d", x=x, dilation=dilation, **window)


@rule("avg_pool1d avg_pool2d avg_pool3d")
def avg_pool(
    b: TraceBuilder,
    x: Value,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Any:
    if ceil_mode and not padding:
        kernel_size = list(map(min, per_axis(kernel_size, x), x.shape[2:]))
    sides = margins(x, padding, kernel_size, stride or kernel_size)
    if len(set(np.ravel(sides))) > 1 and not count_include_pad:
        return mean_of_inside(b, x, kernel_size, stride or kernel_size, sides, ceil_mode)
    x, padding = _padded(b, x, sides)
    window = _window(x, kernel_size, stride or kernel_size, padding, ceil_mode)
    if divisor_override:
        window["divisor"] = divisor_override
    return b(f"avg_pool{x.ndim - 2}d", x=x, count_include_pad=count_include_pad, **window)


def mean_of_inside(
    b: TraceBuilder, x: Value, kernel: Any, stride: Any, sides: Sequence[tuple[int, int]], ceil_mode: bool = False
) -> Any:
    """Average pooling that leaves out any padding: the mean with zeros, over the share of the window that is inside."""
    widths = [width for pair in reversed(sides) for width in pair]
    inside = b("ones", shape=[1, 1, *x.shape[2:]], dtype=x.dtype)
    mean, share = (avg_pool(b, shapes.pad(b, each, widths), kernel, stride, 0, ceil_mode) for each in (x, inside))
    return b("div", x=mean, y=share)


def adaptive_pool(how: str, b: TraceBuilder, x: Value, output_size: Any, return_indices: bool = False) -> Any:
    size = [n or whole for n, whole in zip(per_axis(output_size, x), x.shape[2:], strict=True)]
    return b(f"adaptive_{how}_pool{x.ndim - 2}d", x=x, size=size)


RULES |= {f"adaptive_{how}_pool{n}d": partial(adaptive_pool, how) for how in ("avg", "max") for n in (1, 2, 3)}


def _affine(
    b: TraceBuilder, x: Value, shape: Sequence[int], weight: Value | None, bias: Value | None
) -> dict[str, Value]:
    return {
        "weight": b.constant(np.ones(shape), x.dtype) if weight is None else b.reshape(weight, shape),
        "bias": b.constant(np.zeros(shape), x.dtype) if bias is None else b.reshape(bias, shape),
    }


@rule("batch_norm")
def batch_norm(
    b: TraceBuilder,
    x: Value,
    running_mean: Value | None,
    running_var: Value | None,
    weight: Value | None = None,
    bias: Value | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Any:
    affine = _affine(b, x, x.shape[1:2], weight, bias)
    if training:
        return b("batch_norm_training", x=x, eps=eps, **affine)
    return b("batch_norm", x=x, mean=running_mean, variance=running_var, eps=eps, **affine)


@rule("layer_norm")
def layer_norm(
    b: TraceBuilder,
    x: Value,
    normalized_shape: Any,
    weight: Value | None = None,
    bias: Value | None = None,
    eps: float = 1e-5,
) -> Any:
    rank = len(normalized_shape) if isinstance(normalized_shape, list | tuple) else 1
    rows = x if x.ndim > rank else b.reshape(x, [1, *x.shape])
    y = b("layer_norm", x=rows, rank=rank, eps=eps, **_affine(b, x, x.shape[-rank:], weight, bias))
    return b.reshape(y, x.shape)


@rule("group_norm")
def group_norm(
    b: TraceBuilder,
    x: Value,
    num_groups: int,
    weight: Value | None = None,
    bias: Value | None = None,
    eps: float = 1e-5,
) -> Any:
    planes = x if x.ndim == 4 else b.reshape(x, [*x.shape[:2], math.prod(x.shape[2:]), 1])
    y = b("group_norm", x=planes, groups=num_groups, eps=eps, **_affine(b, x, x.shape[1:2], weight, bias))
    return b.reshape(y, x.shape)


@rule("instance_norm")
def _instance_norm(
    b: TraceBuilder,
    x: Value,
    running_mean: Value | None = None,
    running_var: Value | None = None,
    weight: Value | None = None,
    bias: Value | None = None,
    use_input_stats: bool = True,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Any:
    if not use_input_stats:
        return batch_norm(b, x, running_mean, running_var, weight, bias, eps=eps)
    return b("instance_norm", x=x, eps=eps, **_affine(b, x, x.shape[1:2], weight, bias))


@rule("rms_norm")
def _rms_norm(b: TraceBuilder, x: Value, normalized_shape: Any, weight: Value | None = None, eps: Any = None) -> Any:
    rank = len(normalized_shape)
    if weight is None:
        weight = b.constant(np.ones(x.shape[-rank:]), x.dtype)
    if eps is None:
        eps = float(np.finfo(b.array(x).dtype).eps)
    return b("rms_norm", x=x, weight=weight, eps=eps, rank=rank)


@rule("fold")
def _fold(
    b: TraceBuilder, x: Value, output_size: Any, kernel_size: Any, dilation: Any = 1, padding: Any = 0, stride: Any = 1
) -> Any:
    window = {"kernel": kernel_size, "stride": stride, "padding": padding, "dilation": dilation}
    return b("fold", x=x, height=b.shape[-2], width=b.shape[-1], **window)


@rule("prelu")
def _prelu(b: TraceBuilder, x: Value, weight: Value) -> Any:
    return b("prelu", x=x, weight=b.expand(weight, x.shape[1:2]))


@rule("embedding")
def _embedding(b: TraceBuilder, x: Value, weight: Value, *args: Any, max_norm: Any = None, **kwargs: Any) -> Any:
    """`padding_idx` is dropped: it changes only the gradient of one row."""
    if max_norm is not None:
        raise UnfitError("embedding in the catalogue has no max_norm")
    return b("embedding", weight=weight, index=x)


@rule("dropout dropout1d dropout2d dropout3d alpha_dropout feature_alpha_dropout")
def _dropout(b: TraceBuilder, x: Value, p: float = 0.5, training: bool = True, train: bool = True) -> Any:
    if p and training and train:
        raise UnfitError("it is random")
    return x


@rule("interpolate")
def interpolate(b: TraceBuilder, x: Value, *args: Any, mode: str = "nearest", **options: Any) -> Any:
    factor = b.plain(options.get("scale_factor"))
    whole = factor is None or all((n * f) % 1 == 0 for n, f in zip(x.shape[2:], per_axis(factor, x), strict=True))
    if not (whole or options.get("recompute_scale_factor") or options.get("align_corners")):
        raise UnfitError("the catalogue resizes to a size, and this scale factor samples at other positions")
    operator = f"interpolate_{mode.replace('-', '_')}{'_antialias' * bool(options.get('antialias'))}"
    corners = {}
    if "align_corners" in b.catalogue.get(operator, {}).get("params", ()):
        corners["align_corners"] = bool(options.get("align_corners"))
    if options.get("align_mode") and mode.endswith("linear") and not options.get("align_corners"):
        corners["half_pixel"] = False
    return b(operator, x=x, size=b.shape[2:], **corners)


@rule("scaled_dot_product_attention")
def attention(
    b: TraceBuilder,
    query: Value,
    key: Value,
    value: Value,
    attn_mask: Value | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Any:
    if dropout_p:
        raise UnfitError("it is random")
    if enable_gqa:
        copies = query.shape[-3] // key.shape[-3]
        if copies > 1:
            key = b("repeat_interleave", x=key, repeats=copies, axis=-3)
            value = b("repeat_interleave", x=value, repeats=copies, axis=-3)
    whole = query.ndim == 4 and key.shape == value.shape and query.shape[:2] == key.shape[:2]
    if whole and (attn_mask is None or (attn_mask.dtype == "bool" and attn_mask.shape[-3:-2] in ((), (1,)))):
        per_row = attn_mask is not None and attn_mask.ndim > 2
        shape = (query.shape[0], 1) * per_row + (query.shape[2], key.shape[2])
        mask = attn_mask and b.expand(attn_mask, shape)
        options = {"mask": mask, "per_row": per_row, "causal": is_causal, "scale": scale}
        return b("scaled_dot_product_attention", q=query, k=key, v=value, **options)
    scores = b("matmul", a=query, b=b("transpose", x=key, axis0=-2, axis1=-1))
    if scale is None:
        scale = query.shape[-1] ** -0.5
    scores = b("mul", x=scores, y=scale)
    mask = b.constant(np.tri(*scores.shape[-2:]), "bool") if is_causal else attn_mask
    if mask is not None:
        if mask.dtype == "bool":
            scores = b("where", condition=mask, x=scores, y=-math.inf)
        else:
            scores = b("add", x=scores, y=mask)
    return b("matmul", a=b("softmax", x=scores, axis=-1), b=value)


@rule("_weight_norm")
def _weight_norm(b: TraceBuilder, v: Value, g: Value, dim: int = 0) -> Any:
    squares = b("sum", x=b("square", x=v), axes=[axis for axis in range(v.ndim) if axis != dim], keepdims=True)
    return b("mul", x=v, y=b("div", x=g, y=b("sqrt", x=squares)))


@rule("cross_entropy")
def _cross_entropy(
    b: TraceBuilder,
    x: Value,
    target: Value,
    weight: Value | None = None,
    size_average: None = None,
    ignore_index: int = -100,
    reduce: None = None,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Any:
    """For targets that hold an `ignore_index` that is no class. In the catalogue every target is one."""
    if x.ndim < 2 or "int" not in target.dtype or 0 <= target.features["min"] <= target.features["max"] < x.shape[1]:
        return None
    is_kept = b("ne", x=target, y=ignore_index)
    target = b("where", condition=is_kept, x=target, y=b.constant(0, target.dtype))
    options = {"ignore_index": -100, "reduction": "none", "smoothing": label_smoothing}
    losses = b("cross_entropy", x=x, target=target, weight=weight, **options)
    losses = b("where", condition=is_kept, x=losses, y=0.0)
    if reduction == "none":
        return losses
    axes = list(range(target.ndim))
    total = b("sum", x=losses, axes=axes, keepdims=False)
    if reduction == "sum":
        return total
    shares = b.cast(is_kept, x.dtype)
    if weight is not None:
        picked = b("gather", x=weight, index=b.reshape(target, [target.size]), axis=0)
        shares = b("mul", x=shares, y=b.reshape(picked, list(target.shape)))
    return b("div", x=total, y=b("sum", x=shares, axes=axes, keepdims=False))
