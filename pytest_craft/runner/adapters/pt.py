"""PyTorch."""

from __future__ import annotations

import importlib
import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch

from pytest_craft.runner.adapters.common import FallbackError, bfloat16_bits, cotangent, flatten
from pytest_craft.runner.adapters.deferred import Deferred, WithGradients
from pytest_craft.runner.adapters.pt_any_size import for_any_size as for_any_size
from pytest_craft.runner.adapters.pt_compile import torch_compiled as torch_compiled
from pytest_craft.runner.adapters.pt_compile import training as training
from pytest_craft.runner.adapters.pt_compile_ahead import compile_all, keep_warm
from pytest_craft.runner.adapters.pt_compile_ahead import error_text as error_text
from pytest_craft.runner.adapters.pt_export_groups import export_all
from pytest_craft.runner.adapters.pt_export_speed import keep_tables
from pytest_craft.runner.adapters.pt_exports import exported as exported
from pytest_craft.runner.adapters.pt_feedback import observed as observed
from pytest_craft.runner.adapters.pt_modules import prepared as prepared
from pytest_craft.runner.adapters.pt_shield import enter_idle_mode
from pytest_craft.runner.adapters.pt_shield import shield as shield
from pytest_craft.runner.adapters.pt_witness import TorchWitness

STATE = {"device": "cpu"}
Witness = TorchWitness
EXPORTERS = ("export", "onnx")
#: Backward and forward mode load these at their first call.
LAZY_MODULES = ("torch.fx.experimental.symbolic_shapes", "torch._dynamo")

try:
    importlib.import_module("torch._decomp.decompositions_for_jvp")
except Exception:
    # TorchScript cannot compile them where a function of torch has been wrapped. Every call in forward mode would raise
    # for that, and be blamed. With this setting only those that need a decomposition do, as "not implemented".
    os.environ["PYTORCH_JIT"] = "0"


def warm_up(variant: str) -> None:
    if variant in EXPORTERS:
        keep_tables(variant)
    if variant == "compile":
        keep_warm()


def setup(variant: str, device: str = "") -> dict[str, Any]:
    torch.set_num_threads(1)
    facts: dict[str, Any] = {"version": str(torch.__version__), "gpus": gpus(), "device": "cpu"}
    if variant == "scalar":
        torch.backends.mkldnn.enabled = False
        if torch.backends.cpu.get_cpu_capability() != "DEFAULT":
            raise FallbackError(f"torch uses {torch.backends.cpu.get_cpu_capability()} kernels, not scalar ones")
    if variant == "onnx":
        for package in ("onnx", "onnxscript", "onnxruntime"):
            facts[package] = importlib.import_module(package).__version__
    if variant.startswith("dispatch"):
        enter_idle_mode()
    if variant.endswith("cuda"):
        if not facts["gpus"]:
            raise FallbackError("torch sees no CUDA device")
        STATE["device"] = "cuda"
        torch.set_default_device("cuda")
        torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False
        torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
        torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False
        facts |= {"device": torch.cuda.get_device_name(), "tf32": False, "half_sums": False, "deterministic": False}
    if device:
        STATE["device"] = device
        torch.set_default_device(device)
    return facts


def gpus() -> int:
    return int(torch.cuda.device_count())


def seed(number: int) -> None:
    torch.manual_seed(number)


def tensor(values: Any, dtype: str) -> Any:
    if dtype == "bfloat16":
        x = torch.from_numpy(bfloat16_bits(values).view(np.int16)).view(torch.bfloat16)
    else:
        x = torch.from_numpy(values)
    return x if STATE["device"] == "cpu" else x.to(STATE["device"])


def strided(x: Any) -> Any:
    return torch.stack([x, torch.zeros_like(x)], -1)[..., 0]


def as_strided(memory: Any, shape: list[int], strides: list[int], offset: int) -> Any:
    return memory.as_strided(shape, strides, offset).detach()


def address(x: Any) -> int:
    return int(x.data_ptr())


def item_size(x: Any) -> int:
    return int(x.element_size())


def dtype_name(x: Any) -> str:
    return str(x.dtype).removeprefix("torch.")


def is_tensor(value: Any) -> bool:
    return isinstance(value, torch.Tensor)


def check_placement(x: Any) -> None:
    if STATE["device"] not in (x.device.type, f"{x.device.type}:{x.device.index or 0}"):
        raise FallbackError(f"the result is on {x.device}, not on {STATE['device']}")


def to_numpy(x: Any) -> tuple[Any, str]:
    dtype = dtype_name(x)
    return (x.float() if dtype == "bfloat16" else x).numpy(force=True), dtype


def vjp(function: Callable[..., Any], args: list[Any], wrt: list[int]) -> list[Any]:
    leaves = [args[position].requires_grad_() for position in wrt]
    outputs = [y for y in flatten(function(*args)) if is_tensor(y) and y.is_floating_point() and y.requires_grad]
    if not outputs:
        return [None] * len(wrt)
    total = sum((y * tensor(np.array(cotangent(tuple(y.shape))), "float64").to(y.dtype)).sum() for y in outputs)
    return list(torch.autograd.grad(total, leaves, allow_unused=True))


def _of_leaves(function: Callable[..., Any], args: list[Any], wrt: list[int]) -> Callable[..., Any]:
    def floating(*leaves: Any) -> list[Any]:
        given = dict(enumerate(args)) | dict(zip(wrt, leaves, strict=True))
        return [y for y in flatten(function(*given.values())) if is_tensor(y) and y.is_floating_point()]

    return floating


def pullback(function: Callable[..., Any], args: list[Any], wrt: list[int], weigh: Any, again: str) -> list[Any]:
    leaves = [args[position] for position in wrt]
    if again == "forward":
        outputs, backward = torch.func.vjp(_of_leaves(function, args, wrt), *leaves)[:2]
        return list(backward(list(map(weigh, outputs))))
    for leaf in leaves:
        leaf.requires_grad_()
    outputs = [y for y in flatten(function(*args)) if is_tensor(y) and y.requires_grad]
    if not outputs:
        return [None] * len(wrt)
    weights = list(map(weigh, outputs))
    return list(torch.autograd.grad(outputs, leaves, weights, create_graph=bool(again), allow_unused=True))


def jvp(function: Callable[..., Any], args: list[Any], wrt: list[int], along: list[Any]) -> list[Any]:
    leaves = tuple(args[position] for position in wrt)
    return list(torch.func.jvp(_of_leaves(function, args, wrt), leaves, tuple(along))[1])


def compiled(function: Callable[..., Any], variant: str) -> Callable[..., Any]:
    if variant in EXPORTERS:
        return exported(function, variant)
    return torch_compiled(function, variant)


def deferred(function: Callable[..., Any], mode: str, wrt: Sequence[int]) -> Deferred:
    if mode.partition(":")[0] in EXPORTERS:
        return Deferred(function, export_all, mode)
    return Deferred(WithGradients(function, wrt), compile_all, mode)


def permute(x: Any, axes: list[int]) -> Any:
    return x.permute(*axes)


def channels_last(x: Any) -> Any:
    return x.movedim(1, -1)


def channels_first(x: Any) -> Any:
    return x.movedim(-1, 1)


def dtype_of(name: str) -> Any:
    return getattr(torch, name)


def cast(x: Any, name: str) -> Any:
    return x.to(dtype_of(name))


def assigned(x: Any, key: Any, values: Any) -> Any:
    copy = x.clone()
    copy[key] = values
    return copy


def layer(module: Any, **weights: Any) -> Callable[..., Any]:
    given = {name: value for name, value in weights.items() if value is not None}
    return lambda *args, **kwargs: torch.func.functional_call(module, given, args, kwargs)


def optimized(optimizer: Any, gradients: Any, *state: str) -> list[Any]:
    (weights,) = optimizer.param_groups[0]["params"]
    for gradient in gradients:
        weights.grad = gradient.clone()
        optimizer.step()
    return [weights.detach(), *(optimizer.state[weights][name] for name in state)]


def scheduled(schedule: Any, steps: int, losses: Sequence[float] = ()) -> Any:
    rates = []
    for step in range(steps):
        if step:
            schedule.optimizer.step()
            schedule.step(*losses[step - 1 : step])
        rates.append(schedule.optimizer.param_groups[0]["lr"])
    return torch.tensor(rates, dtype=torch.float64)


#: How a person writes these steps, for `pytest-craft bug`.
IDIOMS = {
    "tensor": "torch.tensor({values}, dtype={dtype})",
    "array": "{x}.numpy(force=True)",
    "track": "{x}.requires_grad_()",
    "tracked": "{x}.requires_grad",
    "reverse": "[{gradients}] = torch.autograd.grad({call}, [{leaves}], {cotangents})",
    "reverse under reverse": "[{gradients}] = torch.autograd.grad({call}, [{leaves}], {cotangents}, create_graph=True)",
    "reverse under forward": "[{gradients}] = torch.func.vjp({function}, {leaves})[1]({cotangents})",
    "forward": "{tangents} = torch.func.jvp({function}, {tuple}, {directions})[1]",
    "compile": "compiled = torch.compile({function})",
    "compile for any size": "compiled = torch.compile({function}, dynamic=True)",
    "export": "class Model(torch.nn.Module):\n    def forward(self, *args): return {function}(*args)\n"
    "compiled = torch.export.export(Model(), {tuple}).run_decompositions().module()",
    "onnx": "class Model(torch.nn.Module):\n    def forward(self, *args): return {function}(*args)\n"
    "program = torch.onnx.export(Model().eval(), {tuple}, dynamo=True, verbose=False)\n"
    "compiled = lambda *args: program(*args){first}  # Runs in ONNX Runtime.",
    "scalar": "torch.backends.mkldnn.enabled = False  # Run this script with ATEN_CPU_CAPABILITY=default.",
    "dispatch": "class Idle(torch.utils._python_dispatch.TorchDispatchMode):\n"
    "    def __torch_dispatch__(self, func, types, args=(), kwargs=None): return func(*args, **kwargs or {{}})\n"
    "Idle().__enter__()",
    "cuda": "torch.set_default_device('cuda'); torch.backends.cudnn.allow_tf32 = False",
}
