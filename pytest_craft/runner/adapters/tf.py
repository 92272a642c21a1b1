"""TensorFlow."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from pytest_craft.runner.adapters.common import (
    FallbackError,
    bfloat16_bits,
    cotangent,
    first_to_last,
    flatten,
    last_to_first,
)
from pytest_craft.runner.adapters.graphs import graph_in, unmerged
from pytest_craft.runner.adapters.merged import mergeable
from pytest_craft.runner.adapters.tf_any_size import for_any_size as for_any_size
from pytest_craft.runner.adapters.tf_graphs import TensorFlowGraph

STATE: dict[str, Any] = {"device": "CPU:0"}


def setup(variant: str, device: str = "") -> dict[str, Any]:
    tf.debugging.disable_traceback_filtering()
    facts: dict[str, Any] = {"version": tf.__version__, "gpus": gpus(), "device": "cpu"}
    place = variant.rpartition("+")[2]
    if place == "cuda":
        if not facts["gpus"]:
            raise FallbackError("tensorflow sees no CUDA device")
        gpu = tf.config.list_physical_devices("GPU")[0]
        tf.config.set_visible_devices([gpu], "GPU")
        tf.config.experimental.set_memory_growth(gpu, True)
        tf.config.experimental.enable_tensor_float_32_execution(False)
        name = tf.config.experimental.get_device_details(gpu).get("device_name", "cuda")
        facts |= {"device": name, "tf32": False, "deterministic": False}
    elif not device:
        tf.config.set_visible_devices([], "GPU")
    if place == "cpu1":
        halves = [tf.config.LogicalDeviceConfiguration()] * 2
        tf.config.set_logical_device_configuration(tf.config.list_physical_devices("CPU")[0], halves)
        facts["device"] = "cpu:1"
    STATE["device"] = {"cuda": "GPU:0", "cpu1": "CPU:1"}.get(place, "CPU:0")
    if device:
        kind, _, index = device.upper().removeprefix("/").removeprefix("DEVICE:").partition(":")
        STATE["device"] = f"{kind}:{index or 0}"
    # With soft placement an operator that has no kernel for the device runs on the CPU without a word.
    tf.config.set_soft_device_placement(False)
    STATE["scope"] = tf.device(STATE["device"])
    STATE["scope"].__enter__()
    return facts


def gpus() -> int:
    return len(tf.config.list_physical_devices("GPU"))


def seed(number: int) -> None:
    tf.random.set_seed(number)


def tensor(values: Any, dtype: str) -> Any:
    if dtype == "bfloat16":
        return tf.constant(bfloat16_bits(values).view(tf.bfloat16.as_numpy_dtype))
    return tf.constant(values)


def strided(x: Any) -> Any:
    return x  # TensorFlow's tensors are always contiguous.


def dtype_name(x: Any) -> str:
    return str(x.dtype.name)


def is_tensor(value: Any) -> bool:
    return isinstance(value, tf.Tensor) or bool(tf.is_tensor(value))


def check_placement(x: Any) -> None:
    if not x.device.endswith(STATE["device"]):
        raise FallbackError(f"the result is on {x.device}, not on {STATE['device']}")


def to_numpy(x: Any) -> tuple[Any, str]:
    values, dtype = np.asarray(x.numpy()), x.dtype.name
    return values.astype("float32") if dtype == "bfloat16" else values, dtype


def vjp(function: Callable[..., Any], args: list[Any], wrt: list[int]) -> list[Any]:
    graph = graph_in(function)
    if graph:
        return graph.gradients(args, wrt)
    leaves = [args[position] for position in wrt]
    with tf.GradientTape() as tape:
        tape.watch(leaves)
        outputs = [y for y in flatten(function(*args)) if is_tensor(y) and y.dtype.is_floating]
    if not outputs:
        return [None] * len(wrt)
    weights = [tf.constant(np.array(cotangent(tuple(y.shape)), y.dtype.as_numpy_dtype)) for y in outputs]
    return [None if g is None else tf.convert_to_tensor(g) for g in tape.gradient(outputs, leaves, weights)]


def pullback(function: Callable[..., Any], args: list[Any], wrt: list[int], weigh: Any, again: str) -> list[Any]:
    function = unmerged(function)
    leaves = [args[position] for position in wrt]
    with tf.GradientTape() as tape:
        tape.watch(leaves)
        outputs = [y for y in flatten(function(*args)) if is_tensor(y) and (y.dtype.is_floating or y.dtype.is_complex)]
    if not outputs:
        return [None] * len(wrt)
    gradients = tape.gradient(outputs, leaves, list(map(weigh, outputs)))
    return [None if g is None else tf.convert_to_tensor(g) for g in gradients]


def jvp(function: Callable[..., Any], args: list[Any], wrt: list[int], along: list[Any]) -> list[Any]:
    with tf.autodiff.ForwardAccumulator([args[position] for position in wrt], along) as accumulator:
        outputs = [y for y in flatten(function(*args)) if y is None or (is_tensor(y) and y.dtype.is_floating)]
    tangents = [None if y is None else accumulator.jvp(y) for y in outputs]
    return [None if each is None else tf.convert_to_tensor(each) for each in tangents]


def compiled(function: Callable[..., Any], variant: str) -> Callable[..., Any]:
    return TensorFlowGraph(function, variant)


def deferred(function: Callable[..., Any], mode: str, wrt: Sequence[int]) -> Callable[..., Any]:
    if mode == "xla":
        # Its cost is by the kernel, and it compiles a whole graph again for each value that decides a size.
        return compiled(function, mode)
    return mergeable(TensorFlowGraph, function, mode, wrt)


def error_text(error: BaseException) -> str:
    """A graph's error begins with the whole stack of the line that made its node."""
    message = str(error)
    if not message.startswith("Graph execution error:"):
        return ""
    lines = [line for line in message.splitlines()[1:] if not line.lstrip().startswith(("File ", "Detected at node"))]
    return f"{type(error).__name__}: {' '.join(filter(None, lines))}"


def permute(x: Any, axes: list[int]) -> Any:
    return tf.transpose(x, axes)


def channels_last(x: Any) -> Any:
    return tf.transpose(x, first_to_last(len(x.shape)))


def channels_first(x: Any) -> Any:
    return tf.transpose(x, last_to_first(len(x.shape)))


def dtype_of(name: str) -> Any:
    return tf.as_dtype(name)


def cast(x: Any, name: str) -> Any:
    return tf.cast(x, name)


def layer(module: Any, **weights: Any) -> Callable[..., Any]:
    def apply(*args: Any, **kwargs: Any) -> Any:
        if not module.built:
            with tf.init_scope():
                module.build(*(tuple(x.shape) for x in args))
        paths = {"/" + key.replace(".", "/"): value for key, value in weights.items() if value is not None}
        given = [(each, paths[path]) for each in module.weights for path in paths if f"/{each.path}".endswith(path)]
        if len(given) != len(paths):
            raise ValueError(f"the layer's weights are {[each.path for each in module.weights]}")
        with tf.keras.StatelessScope(given):
            return module(*args, **kwargs)

    return apply


def optimized(optimizer: Any, gradients: Any, *state: str, weights: Any) -> list[Any]:
    variable = tf.Variable(weights)
    for gradient in tf.unstack(gradients):
        optimizer.apply_gradients([(gradient, variable)])
    results = [variable]
    for name in state:
        if isinstance(optimizer, tf.compat.v1.train.Optimizer):
            results.append(optimizer.get_slot(variable, name))
        else:
            results += [each for each in optimizer.variables if each.path.endswith(f"_{name}")]
    return list(map(tf.convert_to_tensor, results))


def scheduled(schedule: Any, steps: int) -> Any:
    return tf.stack(list(map(schedule, range(steps))))


#: How a person writes these steps, for `pytest-craft bug`.
IDIOMS = {
    "tensor": "tf.constant({values}, {dtype})",
    "array": "{x}.numpy()",
    "dtype_of": "def dtype_of(name): return getattr(tf, name)",
    "gradient": "tf.convert_to_tensor({x})",
    "reverse": "with tf.GradientTape() as tape:\n    tape.watch([{leaves}])\n    result = {call}\n"
    "[{gradients}] = tape.gradient(result, [{leaves}], {cotangents})",
    "forward": "with tf.autodiff.ForwardAccumulator({tuple}, {directions}) as forward:\n    result = {call}\n"
    "{tangents} = forward.jvp(result)",
    "graph": "compiled = tf.function({function})",
    "graph for any size": "compiled = tf.function({function}, reduce_retracing=True)",
    "xla": "compiled = tf.function({function}, jit_compile=True)",
    "xla for any size": "compiled = tf.function({function}, jit_compile=True, reduce_retracing=True)",
    "cuda": "tf.config.experimental.enable_tensor_float_32_execution(False); tf.device('GPU:0').__enter__()",
}
