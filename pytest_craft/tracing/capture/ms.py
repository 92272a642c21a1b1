"""MindSpore models: their cells, and the functions, primitives and tensor methods between them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import ModuleType
from typing import Any

import mindspore

from pytest_craft.tracing.capture import networks, recurrent
from pytest_craft.tracing.capture.builder import TraceBuilder
from pytest_craft.tracing.capture.lowering import Call, Rules
from pytest_craft.tracing.capture.patching import COMMON, Patched
from pytest_craft.tracing.capture.values import UnfitError, Value

RULES = rule = Rules(COMMON)

#: Primitives whose function is not simply their name in lower case.
_FUNCTIONS = {"ReduceMean": "mean", "ReduceSum": "sum", "ReduceMax": "amax", "ReduceMin": "amin", "RealDiv": "div"}
_FUNCTIONS |= {"BatchMatMul": "matmul", "ExpandDims": "expand_dims", "LogSoftmax": "log_softmax", "TensorAdd": "add"}
_FUNCTIONS |= {"HSwish": "hardswish", "HSigmoid": "hardsigmoid", "BroadcastTo": "broadcast_to", "GeLU": "gelu_tanh"}
_FUNCTIONS |= {"ScalarToTensor": "constant"}
#: What a primitive is given when it is made, and its function when it is called.
_SETTINGS = ("axis", "keep_dims", "transpose_a", "transpose_b")


@rule("gelu_tanh")
def _gelu(b: TraceBuilder, x: Value) -> Any:
    return b("gelu", x=x, approximate="tanh")


@rule("GELU")
def _gelu_layer(b: TraceBuilder, layer: Any, x: Value) -> Any:
    return b("gelu", x=x, approximate="tanh" if layer.approximate else "none")


@rule("LeakyReLU")
def _leaky_relu(b: TraceBuilder, layer: Any, x: Value) -> Any:
    return b("leaky_relu", x=x, slope=layer.alpha)


@rule("Dense")
def _dense(b: TraceBuilder, layer: Any, x: Value) -> Any:
    y = b("linear", x=x, weight=b.value(layer.weight), bias=_bias(b, layer))
    if not layer.activation_flag:
        return y
    name = type(layer.activation).__name__
    if name in RULES:
        return RULES[name](b, layer.activation, y)
    if name == "Softmax":
        return b("softmax", x=y, axis=-1)
    return b(_FUNCTIONS.get(name, name.lower()), x=y)


def _bias(b: TraceBuilder, layer: Any) -> Value | None:
    return b.value(layer.bias) if layer.has_bias else None


def _padding(layer: Any) -> Any:
    return layer.padding if layer.pad_mode.lower() == "pad" else layer.pad_mode


@rule("Conv1d Conv2d")
def _conv(b: TraceBuilder, layer: Any, x: Value) -> Any:
    weight, bias = b.value(layer.weight), _bias(b, layer)
    assert weight is not None
    stride, padding, dilation = layer.stride, _padding(layer), layer.dilation
    if x.ndim == 3:  # It is kept as a convolution of images that have one row.
        weight = b.reshape(weight, [*weight.shape[:2], weight.shape[3]])
        stride, dilation = stride[-1], dilation[-1]
        if not isinstance(padding, str):
            padding = padding[-1]
    return networks.conv(b, x, weight, bias, stride, padding, dilation, layer.group)


@rule("BatchNorm1d BatchNorm2d")
def _batch_norm(b: TraceBuilder, layer: Any, x: Value) -> Any:
    tensors: list[Any] = [b.value(each) for each in (layer.moving_mean, layer.moving_variance, layer.gamma, layer.beta)]
    training = layer.training if layer.use_batch_statistics is None else layer.use_batch_statistics
    return networks.batch_norm(b, x, *tensors, training=training, eps=layer.eps)  # type: ignore[misc]


@rule("LayerNorm")
def _layer_norm(b: TraceBuilder, layer: Any, x: Value) -> Any:
    return networks.layer_norm(b, x, layer.normalized_shape, b.value(layer.gamma), b.value(layer.beta), layer.epsilon)


@rule("GroupNorm")
def _group_norm(b: TraceBuilder, layer: Any, x: Value) -> Any:
    return networks.group_norm(b, x, layer.num_groups, b.value(layer.gamma), b.value(layer.beta), layer.eps)


@rule("MaxPool2d")
def _max_pool(b: TraceBuilder, layer: Any, x: Value) -> Any:
    padding = layer.padding[-2:] if layer.use_pad else layer.pad_mode
    ceil_mode = bool(layer.use_pad and layer.max_pool.ceil_mode)
    return networks.max_pool(b, x, layer.kernel_size, layer.stride, padding, ceil_mode=ceil_mode)


@rule("AvgPool2d")
def _avg_pool(b: TraceBuilder, layer: Any, x: Value) -> Any:
    if layer.pad_mode.lower() == "pad":
        raise UnfitError("this form of it is not in the catalogue")
    return networks.avg_pool(b, x, layer.kernel_size, layer.stride, layer.pad_mode, count_include_pad=False)


@rule("AdaptiveAvgPool2d")
def _adaptive_pool(b: TraceBuilder, layer: Any, x: Value) -> Any:
    return networks.adaptive_pool("avg", b, x, b.shape[2:])


@rule("Embedding")
def _embedding(b: TraceBuilder, layer: Any, x: Value) -> Any:
    return b("embedding", weight=b.value(layer.embedding_table), index=x)


@rule("RNN GRU LSTM")
def _recurrent(b: TraceBuilder, layer: Any, x: Value, hx: Any = None, seq_length: Any = None) -> Any:
    if layer.training and layer.dropout and layer.num_layers > 1:
        raise UnfitError("it is random")
    lists = [layer.w_ih_list, layer.w_hh_list]
    if layer.has_bias:
        lists += [layer.b_ih_list, layer.b_hh_list]
    weights = [list(map(b.value, each)) for each in zip(*lists, strict=True)]
    kind = type(layer).__name__.lower()
    if kind == "rnn":
        kind = "rnn_relu" if "relu" in layer.rnn.cell.__name__ else "rnn_tanh"
    return recurrent.Stack(kind, weights, 1 + layer.bidirectional, layer.batch_first).run(b, x, hx, seq_length)


class MindSpore(Patched):
    packages = ("mindspore",)
    rules = RULES
    tensor_types = (mindspore.Tensor,)
    layer_type = mindspore.nn.Cell
    step_bytes = 1 << 18

    def __init__(self, adapter: ModuleType) -> None:
        super().__init__(adapter)
        self.watch_functions({"mindspore.ops": mindspore.ops, "mindspore.ops.functional": mindspore.ops.functional})
        self.watch_functions({"mindspore.mint": mindspore.mint, "mindspore.numpy": mindspore.numpy})
        self.watch_functions({"mindspore.mint.nn.functional": mindspore.mint.nn.functional})
        self.watch_methods("mindspore.Tensor", mindspore.Tensor)
        self.watch_layers("mindspore.nn")
        primitives: list[Any] = [each for each in vars(mindspore.ops).values() if isinstance(each, type)]
        originals = {each: each.__call__ for each in primitives if issubclass(each, mindspore.ops.Primitive)}
        for primitive, original in originals.items():
            primitive.__call__ = self.watched(original, _primitive_call)

    def prepare(self, model: Any, args: Sequence[Any], kwargs: Mapping[str, Any], training: bool) -> Callable[[], Any]:
        # Many models ask for graph mode when they are imported, and a graph makes no calls in Python.
        os.environ["MS_JIT"] = "0"
        mindspore.set_context(mode=mindspore.PYNATIVE_MODE)
        return super().prepare(model, args, kwargs, training)

    def evaluate(self, model: Any) -> None:
        model.set_train(False)

    def plain(self, argument: Any) -> Any:
        return str(argument).lower() if isinstance(argument, mindspore.dtype.Type) else argument

    def layers(self, model: Any) -> Iterable[tuple[str, Any]]:
        return list(model.cells_and_names())

    def weights(self, model: Any) -> Iterable[tuple[str, Any, bool]]:
        return [(path, each, each.requires_grad) for path, each in model.parameters_and_names()]


def _primitive_call(args: Sequence[Any], kwargs: Mapping[str, Any]) -> Call:
    primitive, spelt = args[0], type(args[0]).__name__
    settings = {name: vars(primitive)[name] for name in _SETTINGS if name in vars(primitive)}
    axis = settings.get("axis")
    if isinstance(axis, tuple) and len(axis) == 1:
        settings["axis"] = axis[0]
    return Call(f"mindspore.ops.{spelt}", _FUNCTIONS.get(spelt, spelt.lower()), None, args[1:], {**settings, **kwargs})


WATCHER = MindSpore
