"""PaddlePaddle."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import paddle

from pytest_craft.runner.adapters.common import (
    FallbackError,
    bfloat16_bits,
    cotangent,
    first_to_last,
    flatten,
    last_to_first,
    with_weights,
)
from pytest_craft.runner.adapters.pd_any_size import for_any_size as for_any_size

STATE = {"device": "cpu"}


def setup(variant: str, device: str = "") -> dict[str, Any]:
    # Paddle's handler prints a C++ stack before the process dies, which takes a second.
    paddle.disable_signal_handler()
    facts: dict[str, Any] = {"version": paddle.__version__, "gpus": gpus(), "device": "cpu"}
    if variant.endswith("cuda"):
        if not facts["gpus"]:
            raise FallbackError("paddle sees no CUDA device")
        STATE["device"] = "gpu"
        paddle.set_flags({"FLAGS_enable_api_kernel_fallback": False})
        facts |= {"device": paddle.device.cuda.get_device_name(), "tf32": False, "deterministic": False}
    STATE["device"] = device or STATE["device"]
    STATE["place"] = str(paddle.set_device(STATE["device"]))
    return facts


def gpus() -> int:
    return int(paddle.device.cuda.device_count()) if paddle.is_compiled_with_cuda() else 0


def seed(number: int) -> None:
    paddle.seed(number)


def tensor(values: Any, dtype: str) -> Any:
    return paddle.to_tensor(bfloat16_bits(values) if dtype == "bfloat16" else values)


def strided(x: Any) -> Any:
    values = x.numpy()
    return paddle.to_tensor(np.stack([values, np.zeros_like(values)], -1))[..., 0].detach()


def as_strided(memory: Any, shape: list[int], strides: list[int], offset: int) -> Any:
    return paddle.as_strided(memory, shape, strides, offset * item_size(memory)).detach()


def address(x: Any) -> int:
    return int(x.data_ptr())


def item_size(x: Any) -> int:
    return int(x.element_size())


def dtype_name(x: Any) -> str:
    return str(x.dtype).rpartition(".")[2].lower()


def is_tensor(value: Any) -> bool:
    return isinstance(value, paddle.Tensor)


def check_placement(x: Any) -> None:
    if STATE["device"] == "gpu" and not x.place.is_gpu_place():
        raise FallbackError(f"the result is on {x.place}, not on the GPU")
    if STATE["device"] not in ("cpu", "gpu") and str(x.place) != STATE["place"]:
        raise FallbackError(f"the result is on {x.place}, not on {STATE['device']}")


def to_numpy(x: Any) -> tuple[Any, str]:
    values = x.numpy()
    if x.dtype == paddle.bfloat16:
        return np.asarray(values.astype("uint32") << np.uint32(16)).view("float32"), "bfloat16"
    return values, values.dtype.name


def vjp(function: Callable[..., Any], args: list[Any], wrt: list[int]) -> list[Any]:
    for position in wrt:
        args[position].stop_gradient = False
    outputs = [y for y in flatten(function(*args)) if is_tensor(y) and y.is_floating_point() and not y.stop_gradient]
    if not outputs:
        return [None] * len(wrt)
    weights = [paddle.to_tensor(np.array(cotangent(tuple(y.shape)))).astype(y.dtype) for y in outputs]
    paddle.autograd.backward(outputs, weights)
    return [args[position].grad for position in wrt]


def pullback(function: Callable[..., Any], args: list[Any], wrt: list[int], weigh: Any, again: str) -> list[Any]:
    leaves = [args[position] for position in wrt]
    for leaf in leaves:
        leaf.stop_gradient = False
    outputs = [y for y in flatten(function(*args)) if is_tensor(y) and not y.stop_gradient]
    outputs = [y for y in outputs if y.is_floating_point() or y.is_complex()]
    if not outputs:
        return [None] * len(wrt)
    return list(paddle.grad(outputs, leaves, list(map(weigh, outputs)), create_graph=bool(again), allow_unused=True))


def compiled(function: Callable[..., Any], variant: str) -> Callable[..., Any]:
    static = paddle.jit.to_static(function, full_graph=True, backend=None)

    def checked(*args: Any) -> Any:
        result = static(*args)
        if not static.get_traced_count():
            raise FallbackError("paddle.jit.to_static ran the function eagerly")
        return result

    return checked


def release_compiled() -> None:
    """Paddle keeps each program's interpreter for ever, with its threads, and all its threads slow each allocation."""
    paddle.base.core.clear_executor_cache()


def error_text(error: BaseException) -> str:
    """`to_static` puts a page of frames before the message, which may then be cut off. So does a kernel that fails."""
    for attached in vars(error).values():
        if hasattr(attached, "error_value"):
            message = str(attached.error_value).strip()
            cause = re.search(r"^\s*(\w+Error: .*)", message, re.MULTILINE | re.DOTALL)
            if cause:
                message = cause[1]
            return f"{type(error).__name__}: {message}"
    return ""


def permute(x: Any, axes: list[int]) -> Any:
    return paddle.transpose(x, list(axes))


def channels_last(x: Any) -> Any:
    return paddle.transpose(x, first_to_last(len(x.shape)))


def channels_first(x: Any) -> Any:
    return paddle.transpose(x, last_to_first(len(x.shape)))


def dtype_of(name: str) -> Any:
    return getattr(paddle, name)


def cast(x: Any, name: str) -> Any:
    return paddle.cast(x, name)


def assigned(x: Any, key: Any, values: Any) -> Any:
    copy = x.clone()
    copy[key] = values
    return copy


def layer(module: Any, **weights: Any) -> Any:
    return with_weights(module, weights)


def optimized(optimizer: Any, gradients: Any, *state: str) -> list[Any]:
    (weights,) = optimizer._parameter_list
    for gradient in gradients:
        weights.grad = gradient.clone()
        optimizer.step()
    kept = optimizer.state_dict()
    return [weights.detach(), *(kept[f"{weights.name}_{name}_0"] for name in state)]


def scheduled(schedule: Any, steps: int, losses: Sequence[float] = ()) -> Any:
    rates = []
    for step in range(steps):
        if step:
            schedule.step(*losses[step - 1 : step])
        rates.append(schedule())
    return paddle.to_tensor(np.array(rates, "float64"))


#: How a person writes these steps, for `pytest-craft bug`.
IDIOMS = {
    "tensor": "paddle.to_tensor({values}, {dtype})",
    "crash": "paddle.disable_signal_handler()  # Its handler can hang on a damaged heap.",
    "array": "{x}.numpy()",
    "track": "{x}.stop_gradient = False",
    "tracked": "not {x}.stop_gradient",
    "reverse": "[{gradients}] = paddle.grad({call}, [{leaves}], {cotangents}, allow_unused=True)",
    "reverse under reverse": "[{gradients}] = paddle.grad({call}, [{leaves}], {cotangents}, create_graph=True)",
    "static": "compiled = paddle.jit.to_static({function}, full_graph=True, backend=None)",
    "static for any size": "specs = [paddle.static.InputSpec([None] * x.ndim, x.dtype) for x in {tuple}]\n"
    "compiled = paddle.jit.to_static({function}, input_spec=specs, full_graph=True, backend=None)",
    "cuda": "paddle.set_device('gpu')",
    "layer": "def layer(module, **weights):  # Puts plain tensors in the place of its parameters.\n"
    "    for key, value in weights.items():\n"
    "        owner, name = functools.reduce(getattr, key.split('.')[:-1], module), key.split('.')[-1]\n"
    "        if hasattr(owner, name): delattr(owner, name); object.__setattr__(owner, name, value)\n"
    "    return module",
}
