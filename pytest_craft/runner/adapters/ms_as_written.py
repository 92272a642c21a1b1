"""A user's MindSpore function under `mindspore.jit`. Scripts copy these functions."""

from __future__ import annotations

import os
from typing import Any

import mindspore

from pytest_craft.runner.adapters.as_written import Function, Ready, holders_of
from pytest_craft.runner.adapters.ms_graphs import calls_python, compiled_graphs

KEEPS_PYTHON = False


def ready(model: Any, args: list[Any], kwargs: dict[str, Any], training: bool) -> Ready:
    mindspore.set_context(mode=mindspore.PYNATIVE_MODE)  # Many models ask for graph mode when they are imported.
    for each in holders_of(model).values():
        if isinstance(each, mindspore.nn.Cell):
            each.set_train(training)
    return model, args, kwargs


def weights_of(model: Any) -> dict[str, Any]:
    found = {}
    for name, each in holders_of(model).items():
        if isinstance(each, mindspore.nn.Cell):
            found.update(each.parameters_and_names(name))
        elif isinstance(each, mindspore.Parameter):
            found[name] = each
    return found


def is_trained(weight: Any) -> bool:
    return bool(weight.requires_grad)


def assign(weight: Any, value: Any) -> None:
    weight.set_data(value)


def eagerly(model: Any) -> Any:
    os.environ["MS_JIT"] = "0"
    return model


def as_users_compile(model: Any, mode: str) -> Any:
    if not isinstance(model, mindspore.nn.Cell):
        return mindspore.jit(model)
    model.construct = mindspore.jit(type(model).construct).__get__(model)
    return model


def inferred(function: Function, args: list[Any], kwargs: dict[str, Any]) -> Any:
    return function(*args, **kwargs)


def proof_of_compiling(function: Any) -> str:
    if not compiled_graphs():
        return ""
    if any(map(calls_python, compiled_graphs())):
        return "a graph that hands some calls back to Python"
    return "one graph"
