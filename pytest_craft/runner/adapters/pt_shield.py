"""Keeps PyTorch's faults, and the work of its adapter, apart from a backend's. Scripts copy these functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from pytest_craft.runner.adapters.calling import weighing
from pytest_craft.runner.adapters.common import cotangent, flatten


def enter_idle_mode() -> None:
    """PyTorch takes other paths under a dispatch mode, even one that changes nothing."""

    class Idle(torch.utils._python_dispatch.TorchDispatchMode):  # type: ignore[misc]
        def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
            return func(*args, **kwargs or {})

    Idle().__enter__()


def without_modes(function: Callable[..., Any]) -> Callable[..., Any]:
    def unseen(first: Any, *rest: Any) -> Any:
        if isinstance(first, torch.Tensor) and type(first) is not torch.Tensor:
            return function(first, *rest)  # Only the backend can read its own kind of tensor.
        with torch._C.DisableTorchFunction(), torch._C._DisableTorchDispatch():
            return function(first, *rest)

    return unseen


def shield(adapter: Any) -> None:
    """Replaces those of the adapter's functions that use kernels, or that a mode would see.

    A backend's fault in one of those would show in every call.
    """

    def to_numpy(x: Any) -> tuple[Any, str]:
        if x.dtype != torch.bfloat16:
            return x.numpy(force=True), adapter.dtype_name(x)
        bits = x.detach().cpu().resolve_neg().view(torch.int16).numpy().view(np.uint16)
        return np.asarray(bits.astype(np.uint32) << np.uint32(16)).view(np.float32), "bfloat16"

    def vjp(function: Callable[..., Any], args: list[Any], wrt: list[int]) -> Any:
        def floating(*given: Any) -> list[Any]:
            return [y for y in flatten(function(*given)) if adapter.is_tensor(y) and y.is_floating_point()]

        return adapter.pullback(floating, args, wrt, weighing(adapter, cotangent), "")

    adapter.to_numpy, adapter.vjp = to_numpy, vjp
    if adapter.STATE["device"] == "cpu":  # Another device may exist only in a mode.
        adapter.tensor, adapter.to_numpy = without_modes(adapter.tensor), without_modes(to_numpy)
        adapter.strided, adapter.as_strided = without_modes(adapter.strided), without_modes(adapter.as_strided)
