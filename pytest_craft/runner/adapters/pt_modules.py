"""A user's model and the calls of its modules. Scripts copy these functions."""

from __future__ import annotations

import contextlib
import copy
import inspect
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from pytest_craft.errors import UsageError

#: Positional and keyword arguments.
Arguments = tuple[tuple[Any, ...], dict[str, Any]]


class PlainFunction(torch.nn.Module):  # type: ignore[misc]
    """An exporter takes only a module. This one holds the modules that its function refers to, under their names."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__()
        self.forward = function
        variables = {"self": getattr(function, "__self__", None)}
        if inspect.isfunction(inspect.unwrap(function)):
            closure = inspect.getclosurevars(inspect.unwrap(function))
            variables = {**closure.globals, **closure.nonlocals}
        for name, value in variables.items():
            if isinstance(value, torch.nn.Module):
                self._modules[name] = value


def prepared(model: Any, inputs: Any, training: bool) -> tuple[Any, Arguments]:
    """What `build` returned, as a module and its arguments."""
    if not isinstance(model, torch.nn.Module):
        model = PlainFunction(model)
    if not training:
        model.eval()
    inputs = torch.utils._pytree.tree_map_only(np.ndarray, torch.tensor, inputs)
    inputs = torch.utils._pytree.tree_map_only(torch.Tensor, torch.detach, inputs)
    if hasattr(inputs, "keys"):
        return model, ((), dict(inputs))
    if isinstance(inputs, tuple | list):
        return model, (tuple(inputs), {})
    return model, ((inputs,), {})


def called(function: Callable[..., Any], arguments: Arguments) -> Any:
    """Its result on a copy of the arguments, which it may write to."""
    args, kwargs = copy.deepcopy(arguments)
    with torch.no_grad():
        return function(*args, **kwargs)


def module_call(model: Any, arguments: Arguments, path: str, number: int) -> tuple[Any, Arguments]:
    """The module at the path, and what its `number`th call receives when the model runs eagerly."""
    module = model.get_submodule(path)
    received: list[Any] = []

    def keep(module: Any, args: Any, kwargs: Any) -> None:
        received.append(copy.deepcopy((args, kwargs)) if len(received) == number else None)

    with module.register_forward_pre_hook(keep, prepend=True, with_kwargs=True):
        called(model, arguments)
    return module, received[number]


def module_calls(model: Any, arguments: Arguments) -> tuple[list[tuple[str, int, str, int]], Any]:
    """Each call's path, number, class and caller's place, in the order in which they begin; and the model's result."""
    paths = {module: path for path, module in model.named_modules()}
    calls: list[tuple[str, int, str, int]] = []
    counts: Counter[str] = Counter()
    callers = [-1]

    def enter(module: Any, args: Any) -> None:
        calls.append((paths[module], counts[paths[module]], type(module).__name__, callers[-1]))
        counts[paths[module]] += 1
        callers.append(len(calls) - 1)

    def leave(module: Any, args: Any, result: Any) -> None:
        callers.pop()

    with contextlib.ExitStack() as hooks:
        for module in paths:
            if isinstance(module, torch.jit.ScriptModule):
                raise UsageError("holds TorchScript, which no exporter takes. Return the model that it was made from")
            hooks.enter_context(module.register_forward_pre_hook(enter))
            hooks.enter_context(module.register_forward_hook(leave))
        return calls, called(model, arguments)


def tensors_in(result: Any) -> list[Any]:
    return list(filter(torch.is_tensor, torch.utils._pytree.tree_leaves(result)))
