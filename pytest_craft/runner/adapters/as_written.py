"""A user's function as it is written, in any framework. Scripts copy these functions.

Each framework has a module `*_as_written` with `ready`, `weights_of`, `is_trained`, `assign`, `eagerly`,
`as_users_compile`, `inferred`, `proof_of_compiling` and `KEEPS_PYTHON`. PyTorch's shows what else one may have.
"""

from __future__ import annotations

import dataclasses
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from pytest_craft.program.tensor import cotangent
from pytest_craft.runner.adapters.calling import weighing

Function = Callable[..., Any]
#: A model with its positional and keyword arguments.
Ready = tuple[Any, list[Any], dict[str, Any]]


def as_arguments(adapter: Any, inputs: Any) -> tuple[list[Any], dict[str, Any]]:
    def as_tensor(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return adapter.tensor(value.copy(), value.dtype.name)
        return value

    if hasattr(inputs, "keys"):
        return [], {key: as_tensor(inputs[key]) for key in inputs}
    if isinstance(inputs, tuple | list):
        return list(map(as_tensor, inputs)), {}
    return [as_tensor(inputs)], {}


def holders_of(model: Any) -> dict[str, Any]:
    """The model itself; or, if it is a function, all that it refers to by name."""
    if not inspect.isfunction(inspect.unwrap(model)):
        return {"": getattr(model, "__self__", model)}
    closure = inspect.getclosurevars(inspect.unwrap(model))
    return {**closure.globals, **closure.nonlocals}


def leaves_of(tree: Any, path: str) -> dict[str, Any]:
    """Each by the expression that gives it."""
    if isinstance(tree, tuple | list):
        parts = {f"{path}[{number}]": each for number, each in enumerate(tree)}
    elif isinstance(tree, dict):
        parts = {f"{path}[{key!r}]": each for key, each in tree.items() if isinstance(key, str | int)}
    elif dataclasses.is_dataclass(tree):
        parts = {f"{path}.{each.name}": getattr(tree, each.name, None) for each in dataclasses.fields(tree)}
    else:
        return {path: tree}
    found = {}
    for name, part in parts.items():
        found.update(leaves_of(part, name))
    return found


def result_and_gradients(
    adapter: Any, function: Function, args: list[Any], kwargs: dict[str, Any], weights: dict[str, Any]
) -> tuple[Any, dict[str, Any]]:
    """The gradients of the weighted outputs, by the name of each floating argument and each of the weights."""
    given = leaves_of(args, "args") | leaves_of(kwargs, "kwargs")
    keys = [f"args[{number}]" for number in range(len(args))] + [f"kwargs[{key!r}]" for key in kwargs]
    leaves = {}
    for key in keys:
        if adapter.is_tensor(given.get(key)) and adapter.dtype_name(given[key]).startswith(("float", "bf", "complex")):
            leaves[key] = given[key]
    names, results = [*leaves, *weights], []

    def outputs(*values: Any) -> list[Any]:
        passed = dict(zip(keys, [*args, *kwargs.values()], strict=True))
        for key, value in zip(leaves, values, strict=False):
            passed[key] = value * 1  # A leaf itself may not be written to.
        every = list(passed.values())
        results.append(function(*every[: len(args)], **dict(zip(kwargs, every[len(args) :], strict=True))))
        return list(filter(adapter.is_tensor, leaves_of(results[-1], "").values()))

    if not names:
        raise NotImplementedError("it has no floating argument and no trained weight")
    values = [*leaves.values(), *weights.values()]
    gradients = adapter.pullback(outputs, values, list(range(len(names))), weighing(adapter, cotangent), again="")
    found = {}
    for name, value, gradient in zip(names, values, gradients, strict=True):
        found[name] = gradient
        if gradient is None:
            zeros, dtype = adapter.to_numpy(value)
            found[name] = adapter.tensor(np.zeros_like(zeros), dtype)
    return results[-1], found
