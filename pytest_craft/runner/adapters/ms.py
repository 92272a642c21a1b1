"""MindSpore."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any

import mindspore
import mindspore.numpy
import numpy as np

from pytest_craft.runner.adapters.common import (
    FallbackError,
    cotangent,
    first_to_last,
    flatten,
    last_to_first,
    with_weights,
)
from pytest_craft.runner.adapters.graphs import unmerged
from pytest_craft.runner.adapters.merged import mergeable
from pytest_craft.runner.adapters.ms_any_size import for_any_size as for_any_size
from pytest_craft.runner.adapters.ms_graphs import MindSporeGraph, through_slots

STATE = {"device": "CPU"}


def setup(variant: str, device: str = "") -> dict[str, Any]:
    facts: dict[str, Any] = {"version": mindspore.__version__, "gpus": gpus(), "device": "cpu"}
    if variant.endswith("cuda"):
        if not facts["gpus"]:
            raise FallbackError("mindspore sees no CUDA device")
        STATE["device"] = "GPU"
        facts |= {"device": "cuda", "tf32": False, "deterministic": False}
    STATE["device"] = device or STATE["device"]
    mindspore.set_device(STATE["device"])
    mindspore.device_context.cpu.op_tuning.threads_num(1)
    mindspore.runtime.dispatch_threads_num(1)
    # Without this a small operator takes 20 times as long, and its error surfaces in a later call.
    mindspore.runtime.launch_blocking()
    return facts


def gpus() -> int:
    try:
        return int(mindspore.device_context.gpu.device_count())
    except (RuntimeError, ValueError):
        return 0


def seed(number: int) -> None:
    mindspore.set_seed(number)
    mindspore.manual_seed(number)


def tensor(values: Any, dtype: str) -> Any:
    return mindspore.Tensor(values, dtype_of(dtype))


def strided(x: Any) -> Any:
    if x.ndim < 2:
        return x
    swapped = tensor(to_numpy(x)[0].swapaxes(-1, -2).copy(), to_numpy(x)[1])
    return swapped.swapaxes(-1, -2)


def as_strided(memory: Any, shape: list[int], strides: list[int], offset: int) -> Any:
    return mindspore.ops.auto_generate.as_strided(memory, tuple(shape), tuple(strides), offset)


def address(x: Any) -> int:
    return int(x.data_ptr())


def item_size(x: Any) -> int:
    return int(x.itemsize)


def dtype_name(x: Any) -> str:
    return str(x.dtype).lower()


def is_tensor(value: Any) -> bool:
    return isinstance(value, mindspore.Tensor)


def check_placement(x: Any) -> None:
    if STATE["device"] != "CPU" and not str(x.device).startswith(STATE["device"]):
        raise FallbackError(f"the result is on {x.device}, not on {STATE['device']}")


def to_numpy(x: Any) -> tuple[Any, str]:
    dtype, values = str(x.dtype).lower(), x.asnumpy()
    if dtype == "bfloat16":
        return np.asarray(values.view("uint16").astype("uint32") << np.uint32(16)).view("float32"), dtype
    return values.copy(), dtype


def vjp(function: Callable[..., Any], args: list[Any], wrt: list[int]) -> list[Any]:
    def floating(called: Callable[..., Any], *values: Any) -> tuple[Any, ...]:
        return tuple(y for y in flatten(called(*values)) if is_tensor(y) and y.is_floating_point())

    weights = tuple(mindspore.Tensor(np.array(cotangent(tuple(y.shape))), y.dtype) for y in floating(function, *args))
    if not weights:
        return [None] * len(wrt)
    alone = unmerged(function)
    differentiated = mindspore.ops.GradOperation(get_all=True, sens_param=True)(
        lambda *values: floating(alone, *values)
    )
    gradients = differentiated(*args, weights)
    return [gradients[position] for position in wrt]


def pullback(function: Callable[..., Any], args: list[Any], wrt: list[int], weigh: Any, again: str) -> list[Any]:
    function = unmerged(function)

    def inexact(*values: Any) -> tuple[Any, ...]:
        return tuple(
            y for y in flatten(function(*values)) if is_tensor(y) and (y.is_floating_point() or y.is_complex())
        )

    weights = tuple(map(weigh, inexact(*args)))
    if not weights:
        return [None] * len(wrt)
    try:
        gradients = mindspore.ops.GradOperation(get_all=True, sens_param=True)(inexact)(*args, weights)
    except Exception:
        # Or an exception inside two gradients would break the indexing of all later calls.
        mindspore.common.api._pynative_executor.clear_res()
        raise
    return [gradients[position] for position in wrt]


def compiled(function: Callable[..., Any], variant: str) -> Callable[..., Any]:
    return MindSporeGraph(function, variant)


def deferred(function: Callable[..., Any], mode: str, wrt: Sequence[int]) -> Callable[..., Any]:
    # It compiles a backward pass by itself when a gradient is taken through the graph.
    return mergeable(MindSporeGraph, function, mode, wrt=())


def permute(x: Any, axes: list[int]) -> Any:
    return mindspore.ops.transpose(x, tuple(axes))


def channels_last(x: Any) -> Any:
    return permute(x, first_to_last(len(x.shape)))


def channels_first(x: Any) -> Any:
    return permute(x, last_to_first(len(x.shape)))


def dtype_of(name: str) -> Any:
    return getattr(mindspore, "bool_" if name == "bool" else name)


def cast(x: Any, name: str) -> Any:
    return x.astype(dtype_of(name))


def assigned(x: Any, key: Any, values: Any) -> Any:
    copy = x.copy()
    copy[key] = values
    return copy


def layer(module: Any, **weights: Any) -> Any:
    if hasattr(module, "slots"):
        return through_slots(module, weights)
    vars(module)["given"] = weights
    return with_weights(module, weights)


def optimized(optimizer: Any, gradients: Any, *state: str) -> list[Any]:
    # Each new optimiser would otherwise compile its step, which takes ten times as long as running it.
    before = os.environ.get("MS_JIT", "1")
    os.environ["MS_JIT"] = "0"
    try:
        for step in range(len(gradients)):
            optimizer((gradients[step].copy(),))
    finally:
        os.environ["MS_JIT"] = before
    return [getattr(optimizer, name)[0].value() for name in ("parameters", *state)]


def scheduled(schedule: Any, steps: int, losses: Sequence[float] = ()) -> Any:
    rates = []
    for step in range(steps):
        if step:
            schedule.step(*losses[step - 1 : step])
        rates.append(schedule.optimizer.param_groups[0]["lr"].value().copy())
    return mindspore.ops.stack(rates)


#: How a person writes these steps, for `pytest-craft bug`.
IDIOMS = {
    "tensor": "mindspore.Tensor({values}, {dtype})",
    "array": "{x}.asnumpy()",
    "reverse": "grad = mindspore.ops.GradOperation(get_all=True, sens_param=True)\n"
    "[{gradients}] = grad({function})({leaves}, {cotangents})",
    "graph": "compiled = mindspore.jit({function})",
    "graph for any size": "compiled = mindspore.jit({function}, dynamic=1)",
    "cuda": "mindspore.set_device('GPU')",
    "layer": "def layer(module, **weights):  # Puts plain tensors in the place of its parameters.\n"
    "    for key, value in weights.items():\n"
    "        owner, name = functools.reduce(getattr, key.split('.')[:-1], module), key.split('.')[-1]\n"
    "        if hasattr(owner, name): delattr(owner, name); object.__setattr__(owner, name, value)\n"
    "    return module",
}
