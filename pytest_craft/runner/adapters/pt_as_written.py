"""A user's PyTorch function under `torch.compile`. Scripts copy these functions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch

from pytest_craft.runner.adapters.as_written import Function, Ready, holders_of
from pytest_craft.runner.adapters.pt_compile import BACKENDS
from pytest_craft.runner.adapters.pt_modules import PlainFunction, module_call, module_calls
from pytest_craft.runner.adapters.pt_noise import CompilerNoise

#: Whether the compiler promises all of Python's behaviour: state between calls, and a way to run whatever is written.
KEEPS_PYTHON = True
_STAGES = {"dynamo": "Dynamo", "autograd": "AOTAutograd", "front": "Inductor's decompositions", "": "Inductor"}


def ready(model: Any, args: list[Any], kwargs: dict[str, Any], training: bool) -> Ready:
    for each in holders_of(model).values():
        if isinstance(each, torch.nn.Module) and not training:
            each.eval()
        if isinstance(each, torch.nn.Module) and any(map(torch.nn.parameter.is_lazy, each.parameters())):
            model(*args, **kwargs)
    return model, args, kwargs


def weights_of(model: Any) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, each in holders_of(model).items():
        if isinstance(each, torch.nn.Module):
            found.update([*each.named_parameters(name), *each.named_buffers(name)])
        elif torch.is_tensor(each):
            found[name] = each
    return found


def is_trained(weight: Any) -> bool:
    return bool(weight.requires_grad and weight.is_leaf)


def assign(weight: Any, value: Any) -> None:
    for axis, stride in enumerate(weight.stride()):
        if stride == 0 and weight.numel():
            weight, value = weight.narrow(axis, 0, 1), value.narrow(axis, 0, 1)
    weight.data.copy_(value)


def eagerly(model: Any) -> Any:
    """Even where it compiles a part of itself."""
    torch.compiler.set_stance("force_eager")
    return model


def as_users_compile(model: Any, mode: str) -> Any:
    """A model that is compiled already keeps its options."""
    function, stage = model, mode.partition(":")[2]
    if stage or not hasattr(model, "get_compiler_config"):
        function = torch.compile(model, backend=BACKENDS.get(stage, "inductor"))
    torch._dynamo.utils.counters.clear()
    return function


def stages_of(model: Any) -> dict[str, str]:
    """Those that a mode may stop after, in their order, each with what it adds. The user's own options may differ."""
    if hasattr(model, "get_compiler_config"):
        return {}
    return _STAGES


def inferred(function: Function, args: list[Any], kwargs: dict[str, Any]) -> Any:
    with torch.no_grad():
        return function(*args, **kwargs)


def proof_of_compiling(function: Any) -> str:
    """Empty if nothing was compiled."""
    counters = torch._dynamo.utils.counters
    if not counters["stats"]["unique_graphs"]:
        return ""
    return f"graphs: {counters['stats']['unique_graphs']}, graph breaks: {sum(counters['graph_break'].values())}"


def noise(seed: int, roundings: Sequence[int]) -> Any:
    return CompilerNoise(seed, roundings)


def widen(model: Any) -> None:
    for weight in weights_of(model).values():
        if weight.is_floating_point():
            weight.data = weight.data.double()


def _as_module(model: Any) -> Any:
    if isinstance(model, torch.nn.Module):
        return model
    return PlainFunction(model)


def calls_of(model: Any, args: list[Any], kwargs: dict[str, Any]) -> list[tuple[str, int, str, int]]:
    return module_calls(_as_module(model), (tuple(args), kwargs))[0]


def part_of(model: Any, args: list[Any], kwargs: dict[str, Any], path: str, number: int) -> Ready:
    module, received = module_call(_as_module(model), (tuple(args), kwargs), path, number)
    return module, list(received[0]), received[1]
