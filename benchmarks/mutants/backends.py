"""What a mutant needs of each framework, beyond the product's adapter. A framework is imported when it is asked for."""

from __future__ import annotations

import ctypes
import importlib
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

Function = Callable[..., Any]


class Backend:
    def __init__(self, framework: str, package: str) -> None:
        self.module = importlib.import_module(package)
        self.adapter = importlib.import_module(f"pytest_craft.runner.adapters.{framework}")

    def make(self, values: np.ndarray, dtype: str) -> Any:
        return self.adapter.tensor(rounded(values, dtype), dtype)

    def read(self, x: Any) -> np.ndarray:
        return np.array(self.adapter.to_numpy(x)[0], order="C")

    def dtype(self, x: Any) -> str:
        return str(x.dtype).rpartition(".")[2].lower()

    def strides(self, x: Any) -> tuple[int, ...]:
        """In elements, as is the offset."""
        return tuple(x.stride())

    def offset(self, x: Any) -> int:
        return int(x.storage_offset())

    def store(self, x: Any, values: np.ndarray) -> None:
        """Write into the memory of `x`."""
        x.copy_(self.make(values, self.dtype(x)))

    def constant(self, x: Any) -> Any:
        """`x`, with no derivative."""
        return x.detach()

    def conjugate(self, x: Any) -> Any:
        return self.module.conj(x)

    def mode(self, tensors: Sequence[Any]) -> str:
        """How a call on these tensors is being differentiated: `forward`, `reverse`, or not at all."""
        raise NotImplementedError

    def gradient(self, function: Function, x: Any, cotangent: Any) -> Any:
        """A vector-Jacobian product, which can be differentiated again."""
        raise NotImplementedError

    def tangent(self, function: Function, x: Any, direction: Any) -> Any:
        raise NotImplementedError


class Torch(Backend):
    def read(self, x: Any) -> np.ndarray:
        internals = self.module._C
        with internals._DisableFuncTorch():
            while internals._functorch.is_functorch_wrapped_tensor(x):
                x = internals._functorch.get_unwrapped(x)
            return super().read(x.detach())

    def mode(self, tensors: Sequence[Any]) -> str:
        if self.module.autograd.forward_ad._current_level >= 0:
            return "forward"
        if any(each.requires_grad for each in tensors):
            return "reverse"
        return ""

    def gradient(self, function: Function, x: Any, cotangent: Any) -> Any:
        x.requires_grad_()
        return self.module.autograd.grad(function(x), x, cotangent, create_graph=True)[0]

    def tangent(self, function: Function, x: Any, direction: Any) -> Any:
        return self.module.func.jvp(function, (x,), (direction,))[1]


class TensorFlow(Backend):
    def dtype(self, x: Any) -> str:
        return x.dtype.name

    def store(self, x: Any, values: np.ndarray) -> None:
        """Python cannot write to a tensor, but a kernel can."""
        memory = x._numpy()
        if memory.ndim:  # A scalar may be a cached constant.
            source = np.ascontiguousarray(values, memory.dtype).reshape(memory.shape)
            ctypes.memmove(memory.ctypes.data, source.ctypes.data, memory.nbytes)

    def constant(self, x: Any) -> Any:
        return self.module.stop_gradient(x)

    def conjugate(self, x: Any) -> Any:
        return self.module.math.conj(x)

    def mode(self, tensors: Sequence[Any]) -> str:
        from tensorflow.python.eager import forwardprop_util, record

        if not record.could_possibly_record():
            return ""
        if forwardprop_util.pack_tangents(list(tensors)).tangents:
            return "forward"
        return "reverse"

    def gradient(self, function: Function, x: Any, cotangent: Any) -> Any:
        with self.module.GradientTape() as tape:
            tape.watch(x)
            y = function(x)
        return self.module.convert_to_tensor(tape.gradient(y, x, cotangent))

    def tangent(self, function: Function, x: Any, direction: Any) -> Any:
        with self.module.autodiff.ForwardAccumulator(x, direction) as accumulator:
            y = function(x)
        return accumulator.jvp(y)


class Paddle(Backend):
    def strides(self, x: Any) -> tuple[int, ...]:
        return tuple(x.get_strides())

    def offset(self, x: Any) -> int:
        return x._offset() // x.element_size()

    def store(self, x: Any, values: np.ndarray) -> None:
        x[...] = self.make(values, self.dtype(x))

    def mode(self, tensors: Sequence[Any]) -> str:
        if all(each.stop_gradient for each in tensors):
            return ""
        return "reverse"

    def gradient(self, function: Function, x: Any, cotangent: Any) -> Any:
        nested = not x.stop_gradient
        x.stop_gradient = False
        return self.module.grad(function(x), x, cotangent, create_graph=nested)[0]


class MindSpore(Backend):
    def constant(self, x: Any) -> Any:
        return self.module.ops.stop_gradient(x)

    def conjugate(self, x: Any) -> Any:
        return self.module.ops.conj(x)

    def mode(self, tensors: Sequence[Any]) -> str:
        if self.module.common.api._pynative_executor.requires_grad():
            return "reverse"
        return ""

    def gradient(self, function: Function, x: Any, cotangent: Any) -> Any:
        return self.module.ops.GradOperation(sens_param=True)(function)(x, cotangent)


@cache
def load_backend(framework: str) -> Backend:
    backend, package = {
        "pt": (Torch, "torch"),
        "tf": (TensorFlow, "tensorflow"),
        "pd": (Paddle, "paddle"),
        "ms": (MindSpore, "mindspore"),
    }[framework]
    return backend(framework, package)


def numpy_dtype(dtype: str) -> np.dtype:
    if dtype == "bfloat16":
        return np.dtype(importlib.import_module("ml_dtypes").bfloat16)
    return np.dtype(dtype)


def rounded(values: Any, dtype: str) -> np.ndarray:
    """A new array of the nearest values that the dtype holds. Those of bfloat16 are kept in float32."""
    array = np.array(values, order="C").astype(numpy_dtype(dtype))
    if dtype == "bfloat16":
        return array.astype("float32")
    return array
