"""Keras models: their layers, and the TensorFlow functions and operators between them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np
import tensorflow as tf

from pytest_craft.program.tensor import Array
from pytest_craft.runner.adapters.common import flatten
from pytest_craft.runner.adapters.tf_ports import keras_arguments
from pytest_craft.tracing.capture import arithmetic, networks, recurrent, shapes
from pytest_craft.tracing.capture.builder import TraceBuilder
from pytest_craft.tracing.capture.lowering import Call, Rules
from pytest_craft.tracing.capture.patching import COMMON, Patched, channels_first
from pytest_craft.tracing.capture.recorder import Recorder
from pytest_craft.tracing.capture.values import Deferred, UnfitError, Value

RULES = rule = Rules(COMMON)
RULES |= {f"reduce_{name}": COMMON[name] for name in ("sum", "mean", "max", "min", "all", "any")}
RULES |= {"clip_by_value": arithmetic.clamp, "range": COMMON["arange"], "fill": COMMON["full"]}
RULES |= {"bias_add": lambda b, x, bias, data_format=None: b("add", x=x, y=bias), "identity": lambda b, x: x}
RULES |= {"shape": lambda b, x, out_type=None: b.constant(x.shape, b.dtype)}

#: Activations that the catalogue names otherwise, and the options that Keras gives them when a layer names one.
_ACTIVATIONS = {"hard_sigmoid": "hardsigmoid", "hard_silu": "hardswish", "exponential": "exp"}
_OPTIONS: dict[str, dict[str, Any]] = {"gelu": {"approximate": "none"}, "elu": {"alpha": 1.0}}
_OPTIONS |= {"softmax": {"axis": -1}, "log_softmax": {"axis": -1}, "leaky_relu": {"slope": 0.2}}


@rule("gelu")
def _gelu(b: TraceBuilder, x: Value, approximate: bool = False) -> Any:
    return b("gelu", x=x, approximate="tanh" if approximate else "none")


@rule("pad")
def _pad(b: TraceBuilder, x: Value, paddings: Any, mode: str = "constant", constant_values: Any = 0) -> Any:
    if mode.lower() not in ("constant", "reflect"):
        raise UnfitError(f"the catalogue has no {mode} padding")
    widths = np.asarray(b.plain(paddings))[::-1].ravel().tolist()
    return shapes.pad(b, x, widths, mode.lower(), b.plain(constant_values))


def _activated(b: TraceBuilder, layer: Any, y: Value) -> Any:
    if layer.activation is None:
        return y
    name = getattr(layer.activation, "__name__", "")
    if name == "linear":
        return y
    if layer.activation is not getattr(tf.keras.activations, name, None):
        raise UnfitError("its activation is not one of Keras's own")
    return b(_ACTIVATIONS.get(name, name), x=y, **_OPTIONS.get(name, {}))


def _weight(b: TraceBuilder, variable: Any) -> Value:
    value = b.value(variable)
    assert value is not None
    return value


def _laid_out(b: TraceBuilder, layer: Any, x: Value, function: Callable[[Value], Any]) -> Any:
    return channels_first(b, x, layer.data_format == "channels_last", function)


@rule("Dense")
def _dense(b: TraceBuilder, layer: Any, x: Value) -> Any:
    weight = b.permute(_weight(b, layer.kernel), [1, 0])
    return _activated(b, layer, b("linear", x=x, weight=weight, bias=b.value(layer.bias)))


def _filters(b: TraceBuilder, kernel: Value) -> Value:
    """From [*window, inputs, outputs] to [outputs, inputs, *window]."""
    return b.permute(kernel, [-1, -2, *range(kernel.ndim - 2)])


def _convolved(b: TraceBuilder, layer: Any, x: Value, kernel: Value, bias: Any, groups: int) -> Any:
    padding = layer.padding
    if padding == "causal":
        padding = [(kernel.shape[0] - 1) * layer.dilation_rate[0], 0]
    return networks.conv(b, x, _filters(b, kernel), b.value(bias), layer.strides, padding, layer.dilation_rate, groups)


@rule("Conv1D Conv2D Conv3D")
def _conv(b: TraceBuilder, layer: Any, x: Value) -> Any:
    kernel = _weight(b, layer.kernel)
    y = _laid_out(b, layer, x, lambda x: _convolved(b, layer, x, kernel, layer.bias, layer.groups))
    return _activated(b, layer, y)


def _depthwise(b: TraceBuilder, layer: Any, x: Value, variable: Any) -> Any:
    kernel = _weight(b, variable)
    *window, channels, multiplier = kernel.shape
    filters = _filters(b, b.reshape(kernel, [*window, 1, channels * multiplier]))
    return networks.depthwise(b, x, filters, layer.strides, layer.padding, layer.dilation_rate)


@rule("DepthwiseConv1D DepthwiseConv2D")
def _depthwise_conv(b: TraceBuilder, layer: Any, x: Value) -> Any:
    y = _laid_out(b, layer, x, lambda x: _depthwise(b, layer, x, layer.kernel))
    bias = b.value(layer.bias)
    if bias is not None:
        later_axes = 0 if layer.data_format == "channels_last" else x.ndim - 2
        y = b("add", x=y, y=b.reshape(bias, [bias.size, *[1] * later_axes]))
    return _activated(b, layer, y)


@rule("SeparableConv1D SeparableConv2D")
def _separable_conv(b: TraceBuilder, layer: Any, x: Value) -> Any:
    def both(x: Value) -> Any:
        y = _depthwise(b, layer, x, layer.depthwise_kernel)
        return networks.conv(b, y, _filters(b, _weight(b, layer.pointwise_kernel)), b.value(layer.bias))

    return _activated(b, layer, _laid_out(b, layer, x, both))


@rule("BatchNormalization")
def _batch_norm(b: TraceBuilder, layer: Any, x: Value, training: Any = False, mask: None = None) -> Any:
    tensors: list[Any] = [b.value(each) for each in (layer.moving_mean, layer.moving_variance, layer.gamma, layer.beta)]
    options = {"training": bool(training and layer.trainable), "eps": layer.epsilon}
    return channels_first(b, x, layer.axis % x.ndim != 1, lambda x: networks.batch_norm(b, x, *tensors, **options))


@rule("LayerNormalization")
def _layer_norm(b: TraceBuilder, layer: Any, x: Value) -> Any:
    trailing = x.shape[-np.size(layer.axis) :]
    return networks.layer_norm(b, x, trailing, b.value(layer.gamma), b.value(layer.beta), layer.epsilon)


@rule("GroupNormalization")
def _group_norm(b: TraceBuilder, layer: Any, x: Value) -> Any:
    args = (layer.groups, b.value(layer.gamma), b.value(layer.beta), layer.epsilon)
    return channels_first(b, x, layer.axis % x.ndim != 1, lambda x: networks.group_norm(b, x, *args))


@rule("MaxPooling1D MaxPooling2D MaxPooling3D")
def _max_pool(b: TraceBuilder, layer: Any, x: Value) -> Any:
    return _laid_out(b, layer, x, lambda x: networks.max_pool(b, x, layer.pool_size, layer.strides, layer.padding))


@rule("AveragePooling1D AveragePooling2D AveragePooling3D")
def _avg_pool(b: TraceBuilder, layer: Any, x: Value) -> Any:
    def pooled(x: Value) -> Any:
        sides = networks.margins(x, layer.padding, layer.pool_size, layer.strides)
        is_centred = x.ndim == 4 and set(layer.strides) == {1}
        if np.any(sides) and not is_centred:  # The binding of the catalogue's pooling does not take it.
            return networks.mean_of_inside(b, x, layer.pool_size, layer.strides, sides)
        return networks.avg_pool(b, x, layer.pool_size, layer.strides, layer.padding, count_include_pad=False)

    return _laid_out(b, layer, x, pooled)


@rule("UpSampling1D UpSampling2D UpSampling3D")
def _up_sample(b: TraceBuilder, layer: Any, x: Value) -> Any:
    mode = getattr(layer, "interpolation", "nearest")
    is_last = getattr(layer, "data_format", "channels_last") == "channels_last"
    factors = networks.per_axis(layer.size, x)
    if mode == "nearest":
        for axis, factor in enumerate(factors, 1 if is_last else 2):
            x = b("repeat_interleave", x=x, repeats=factor, axis=axis)
        return x
    if mode != "bilinear":
        raise UnfitError(f"the catalogue has no {mode} resizing that weighs its samples as Keras does")

    def resized(x: Value) -> Any:
        size = [length * factor for length, factor in zip(x.shape[2:], factors, strict=True)]
        return b("interpolate_bilinear", x=x, size=size, align_corners=False)

    return channels_first(b, x, is_last, resized)


def _recurrent_kind(layer: Any) -> str:
    name, activation = type(layer).__name__, layer.cell.activation.__name__
    if layer.stateful:
        raise UnfitError("it keeps its state from one call to the next")
    if name == "SimpleRNN" and activation in ("tanh", "relu"):
        return f"rnn_{activation}"
    if name == "SimpleRNN" or (activation, layer.cell.recurrent_activation.__name__) != ("tanh", "sigmoid"):
        raise UnfitError("the catalogue's recurrent layers have other activations")
    if name == "GRU" and not layer.cell.reset_after:
        raise UnfitError("gru in the catalogue resets after the product")
    return name.lower()


def _recurrent_weights(b: TraceBuilder, kind: str, cell: Any) -> list[Any]:
    weights = [b.permute(_weight(b, each), [1, 0]) for each in (cell.kernel, cell.recurrent_kernel)]
    bias = b.value(cell.bias)
    if kind == "gru":
        rows = b.constant(recurrent.keras_rows(cell.units), "int64")
        weights = [b("gather", x=each, axis=0, index=rows) for each in weights]
        return [*weights, bias and b("gather", x=bias, axis=1, index=rows)]
    return [*weights, bias, bias and b.constant(np.zeros(bias.shape), bias.dtype)]


@rule("SimpleRNN GRU LSTM")
def _recurrent(
    b: TraceBuilder, layer: Any, x: Value, initial_state: Any = None, mask: Any = None, training: Any = False
) -> Any:
    kind = _recurrent_kind(layer)
    if training and (layer.cell.dropout or layer.cell.recurrent_dropout):
        raise UnfitError("it is random")
    if initial_state is None:
        initial_state = [b("zeros", shape=[x.shape[0], layer.units], dtype=x.dtype)] * (1 + (kind == "lstm"))
    if layer.go_backwards:
        x, mask = recurrent.reversed_in_time(b, x), recurrent.reversed_in_time(b, mask)
    run = recurrent.Pass(b, kind, x, flatten(initial_state), _recurrent_weights(b, kind, layer.cell), mask)
    y = run.outputs(repeats=not layer.zero_output_for_mask)
    if not layer.return_sequences:
        y = b("select", x=y, axis=1, at=-1)
    states = [Deferred(run.last_state, y), Deferred(run.last_cell, y)]
    return [y, *states[: len(b.results) - 1]]


@rule("Embedding")
def _embedding(b: TraceBuilder, layer: Any, x: Value) -> Any:
    index = x if x.dtype.startswith("int") else b.cast(x, "int32")
    return b("embedding", weight=b.value(layer.embeddings), index=index)


@rule("Activation")
def _activation(b: TraceBuilder, layer: Any, x: Value) -> Any:
    return _activated(b, layer, x)


class Keras(Patched):
    packages = ("tensorflow", "keras")
    rules = RULES
    tensor_types = (tf.Tensor, tf.Variable, tf.keras.Variable)
    layer_type = tf.keras.layers.Layer
    step_bytes = 1 << 20

    def __init__(self, adapter: ModuleType) -> None:
        super().__init__(adapter)
        self._called = None
        tf.config.run_functions_eagerly(True)
        self.watch_functions({"tf": tf, "tf.nn": tf.nn, "tf.math": tf.math, "tf.linalg": tf.linalg})
        self.watch_functions({"tf.image": tf.image, "tf.random": tf.random, "tf.signal": tf.signal})
        self.watch_methods("tf.Tensor", type(tf.constant(0)))
        self.watch_methods("tf.Variable", type(tf.Variable(0)))
        self.watch_layers("keras.layers")

    def to_numpy(self, tensor: Any) -> tuple[Array, str]:
        return super().to_numpy(tf.convert_to_tensor(tensor))

    def arguments_of(self, layer: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Mapping[str, Any]:
        """A mask travels on the tensor that it is for."""
        if isinstance(layer, tf.keras.layers.RNN) and args and kwargs.get("mask") is None:
            return {**kwargs, "mask": getattr(args[0], "_keras_mask", None)}
        return kwargs

    def record_layer(self, recorder: Recorder, call: Call, run: Callable[[], Any]) -> Any:
        result = recorder.call(call, run)
        mask = getattr(result, "_keras_mask", None)
        if call.name == "Embedding" and mask is not None and call.args:
            recorder.call(Call(call.api, "__ne__", None, (call.args[0], 0)), lambda: mask)
        return result

    def evaluate(self, model: Any) -> None:
        """The mode is an argument of the call."""

    def plain(self, argument: Any) -> Any:
        if isinstance(argument, tf.TensorShape):
            return argument.as_list()
        if isinstance(argument, tf.DType):
            return argument.name
        return argument

    def layers(self, model: Any) -> Iterable[tuple[str, Any]]:
        found = [("", model)]
        for child in model._flatten_layers(False, recursive=False):
            for path, layer in self.layers(child):
                found.append((f"{child.name}.{path}".strip("."), layer))
        return found

    def weights(self, model: Any) -> Iterable[tuple[str, Any, bool]]:
        # A variable's own path is not unique, so each is named after the innermost layer that holds it.
        paths = {}
        for path, layer in self.layers(model):
            for variable in layer.weights:
                paths[id(variable)] = f"{path}.{variable.name}"
        found = []
        for variable in model.weights:
            for tensor in (variable, variable.value):
                found.append((paths[id(variable)], tensor, variable.trainable))
        return found

    def prepare(self, model: Any, args: Sequence[Any], kwargs: Mapping[str, Any], training: bool) -> Callable[[], Any]:
        if isinstance(model, self.layer_type):
            args, kwargs = keras_arguments(model, args, kwargs)
            if training:
                kwargs = {**kwargs, "training": True}
        if model is not self._called:
            model(*args, **kwargs)  # Layers make their weights at the first call.
            self._called = model
        return partial(model, *args, **kwargs)


WATCHER = Keras
