"""A function made static for tensors of any size. Scripts copy this."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle

from pytest_craft.runner.adapters.common import FallbackError


def for_any_size(function: Callable[..., Any], mode: str) -> Callable[..., Any]:
    statics: list[Any] = []

    def call(*args: Any) -> Any:
        if not statics:
            specs = [paddle.static.InputSpec([None] * x.ndim, x.dtype) for x in filter(paddle.is_tensor, args)]
            statics.append(paddle.jit.to_static(function, input_spec=specs, full_graph=True, backend=None))
        result = statics[0](*args)
        if not statics[0].get_traced_count():
            raise FallbackError("paddle.jit.to_static ran the function eagerly")
        return result

    return call
