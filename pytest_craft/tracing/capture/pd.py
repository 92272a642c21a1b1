"""Paddle models: their layers, and the functions and tensor methods between them."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import ModuleType
from typing import Any

import paddle

from pytest_craft.tracing.capture import networks, recurrent, shapes
from pytest_craft.tracing.capture.aliases import Memory
from pytest_craft.tracing.capture.builder import TraceBuilder
from pytest_craft.tracing.capture.lowering import Rules
from pytest_craft.tracing.capture.patching import COMMON, Patched, channels_first
from pytest_craft.tracing.capture.values import UnfitError, Value

RULES = rule = Rules(COMMON)


def _last(data_format: str) -> bool:
    return data_format != "NC" and data_format.endswith("C")


@rule("linear")
def _linear(b: TraceBuilder, x: Value, weight: Value, bias: Value | None = None) -> Any:
    return b("linear", x=x, weight=b.permute(weight, [1, 0]), bias=bias)


@rule("conv1d conv2d conv3d")
def _conv(b: TraceBuilder, x: Value, *args: Any, data_format: str = "NCHW", **options: Any) -> Any:
    return channels_first(b, x, _last(data_format), lambda x: networks.conv(b, x, *args, **options))


@rule("Conv1D Conv2D Conv3D")
def _conv_layer(b: TraceBuilder, layer: Any, x: Value) -> Any:
    padding = layer._padding
    if layer._padding_mode != "zeros":
        x, padding = shapes.pad(b, x, layer._reversed_padding_repeated_twice, layer._padding_mode), 0
    window = (layer._stride, padding, layer._dilation, layer._groups)
    return _conv(b, x, b.value(layer.weight), b.value(layer.bias), *window, data_format=layer._data_format)


@rule("BatchNorm BatchNorm1D BatchNorm2D BatchNorm3D")
def _batch_norm(b: TraceBuilder, layer: Any, x: Value) -> Any:
    tensors: list[Any] = [b.value(each) for each in (layer._mean, layer._variance, layer.weight, layer.bias)]
    options = {"training": layer.training and not layer._use_global_stats, "eps": layer._epsilon}
    last = _last(getattr(layer, "_data_format", None) or layer._data_layout)
    y = channels_first(b, x, last, lambda x: networks.batch_norm(b, x, *tensors, **options))
    return b(layer._act, x=y) if getattr(layer, "_act", None) else y


@rule("layer_norm")
def _layer_norm(
    b: TraceBuilder, x: Value, normalized_shape: Any, weight: Any = None, bias: Any = None, epsilon: float = 1e-5
) -> Any:
    return networks.layer_norm(b, x, normalized_shape, weight, bias, epsilon)


@rule("LayerNorm")
def _layer_norm_layer(b: TraceBuilder, layer: Any, x: Value) -> Any:
    return _layer_norm(b, x, layer._normalized_shape, b.value(layer.weight), b.value(layer.bias), layer._epsilon)


@rule("GroupNorm")
def _group_norm(b: TraceBuilder, layer: Any, x: Value) -> Any:
    args = (layer._num_groups, b.value(layer.weight), b.value(layer.bias), layer._epsilon)
    return channels_first(b, x, _last(layer._data_format), lambda x: networks.group_norm(b, x, *args))


@rule("max_pool1d max_pool2d max_pool3d")
def _max_pool(
    b: TraceBuilder,
    x: Value,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    return_mask: bool = False,
    ceil_mode: bool = False,
    data_format: str = "NCHW",
    name: Any = None,
) -> Any:
    window = (kernel_size, stride, padding, 1, ceil_mode)
    return channels_first(b, x, _last(data_format), lambda x: networks.max_pool(b, x, *window))


@rule("avg_pool2d avg_pool3d")
def _avg_pool(
    b: TraceBuilder,
    x: Value,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    ceil_mode: bool = False,
    exclusive: bool = True,
    divisor_override: Any = None,
    data_format: str = "NCHW",
) -> Any:
    window = (kernel_size, stride, padding, ceil_mode, not exclusive, divisor_override)
    return channels_first(b, x, _last(data_format), lambda x: networks.avg_pool(b, x, *window))


@rule("adaptive_avg_pool2d adaptive_avg_pool3d")
def _adaptive_pool(b: TraceBuilder, x: Value, output_size: Any, data_format: str = "NCHW") -> Any:
    return channels_first(b, x, _last(data_format), lambda x: networks.adaptive_pool("avg", b, x, output_size))


@rule("embedding")
def _embedding(b: TraceBuilder, x: Value, weight: Value, padding_idx: int | None = None, **options: Any) -> Any:
    rows = b("embedding", weight=weight, index=x)
    if padding_idx is None:
        return rows
    padding = b("unsqueeze", x=b("eq", x=x, y=padding_idx % weight.shape[0]), axis=-1)
    return b("masked_fill", x=rows, mask=padding, fill=0.0)


@rule("dropout dropout2d dropout3d")
def _dropout(
    b: TraceBuilder, x: Value, p: float = 0.5, *, training: bool = True, mode: str = "", **options: Any
) -> Any:
    if p and training:
        raise UnfitError("it is random")
    return b("mul", x=x, y=1 - p) if mode == "downscale_in_infer" else x


@rule("gelu")
def _gelu(b: TraceBuilder, x: Value, approximate: Any = False, name: Any = None) -> Any:
    return b("gelu", x=x, approximate="tanh" if approximate in (True, "tanh") else "none")


@rule("hardsigmoid")
def _hardsigmoid(b: TraceBuilder, x: Value, slope: float = 0.1666667, offset: float = 0.5) -> Any:
    if (round(slope, 7), offset) == (0.1666667, 0.5):
        return b("hardsigmoid", x=x)
    return b("clamp", x=_scale(b, x, slope, offset), low=0, high=1)


@rule("scale")
def _scale(b: TraceBuilder, x: Value, scale: Any = 1.0, bias: float = 0.0) -> Any:
    y = b("mul", x=x, y=scale)
    return b("add", x=y, y=bias) if bias else y


@rule("interpolate")
def _interpolate(b: TraceBuilder, x: Value, *args: Any, data_format: str | None = None, **options: Any) -> Any:
    if _last(data_format or "NC"):
        raise UnfitError("it has its channels last")
    return networks.interpolate(b, x, **options)


@rule("SimpleRNN GRU LSTM")
def _recurrent(
    b: TraceBuilder, layer: Any, inputs: Value, initial_states: Any = None, sequence_length: Any = None
) -> Any:
    if layer.training and layer.dropout and layer.num_layers > 1:
        raise UnfitError("it is random")
    if layer.proj_size:
        raise UnfitError("lstm in the catalogue has no projection")
    weights = []
    for cell in layer.sublayers():
        if isinstance(cell, paddle.nn.RNNCellBase):
            weights.append([b.value(each) for each in (cell.weight_ih, cell.weight_hh, cell.bias_ih, cell.bias_hh)])
    stack = recurrent.Stack(layer.mode.lower(), weights, layer.num_directions, not layer.time_major)
    return stack.run(b, inputs, initial_states, sequence_length)


class Paddle(Patched):
    packages = ("paddle",)
    rules = RULES
    tensor_types = (paddle.Tensor,)
    layer_type = paddle.nn.Layer

    def __init__(self, adapter: ModuleType) -> None:
        super().__init__(adapter)
        paddle.jit.enable_to_static(False)
        self.watch_functions({"paddle": paddle, "paddle.nn.functional": paddle.nn.functional})
        self.watch_functions({"paddle.linalg": paddle.linalg, "paddle.tensor": sys.modules["paddle.tensor"]})
        self.watch_methods("paddle.Tensor", paddle.Tensor)
        self.watch_layers("paddle.nn")

    def prepare(self, model: Any, args: Sequence[Any], kwargs: Mapping[str, Any], training: bool) -> Callable[[], Any]:
        paddle.set_grad_enabled(False)
        return super().prepare(model, args, kwargs, training)

    def memory(self, tensor: Any) -> Memory | None:
        if 0 in tensor.shape or min(tensor.strides, default=0) < 0:
            return None
        return Memory(tensor.data_ptr(), tuple(tensor.shape), tuple(n * tensor.element_size() for n in tensor.strides))

    def plain(self, argument: Any) -> Any:
        return str(argument).removeprefix("paddle.") if isinstance(argument, paddle.dtype) else argument

    def layers(self, model: Any) -> Iterable[tuple[str, Any]]:
        return list(model.named_sublayers(include_self=True))

    def weights(self, model: Any) -> Iterable[tuple[str, Any, bool]]:
        found = (*model.named_parameters(), *model.named_buffers())
        return [(path, each, not each.stop_gradient) for path, each in found]


WATCHER = Paddle
