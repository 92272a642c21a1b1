"""A user's Paddle function under `paddle.jit.to_static`. Scripts copy these functions."""

from __future__ import annotations

from typing import Any

import paddle

from pytest_craft.runner.adapters.as_written import Function, Ready, holders_of

KEEPS_PYTHON = False


def ready(model: Any, args: list[Any], kwargs: dict[str, Any], training: bool) -> Ready:
    for each in holders_of(model).values():
        if isinstance(each, paddle.nn.Layer) and not training:
            each.eval()
    return model, args, kwargs


def weights_of(model: Any) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, each in holders_of(model).items():
        if isinstance(each, paddle.nn.Layer):
            found.update([*each.named_parameters(name), *each.named_buffers(name)])
        elif isinstance(each, paddle.Tensor):
            found[name] = each
    return {name: each for name, each in found.items() if each._is_initialized()}


def is_trained(weight: Any) -> bool:
    return bool(weight.is_leaf and not weight.stop_gradient)


def assign(weight: Any, value: Any) -> None:
    weight.set_value(value)


def eagerly(model: Any) -> Any:
    paddle.jit.enable_to_static(False)
    return model


def as_users_compile(model: Any, mode: str) -> Any:
    return paddle.jit.to_static(model, full_graph=True, backend=None)


def inferred(function: Function, args: list[Any], kwargs: dict[str, Any]) -> Any:
    with paddle.no_grad():
        return function(*args, **kwargs)


def proof_of_compiling(function: Any) -> str:
    if not getattr(function, "forward", function).get_traced_count():
        return ""
    return "one program"
