"""The requests that the pytest process makes to export a user's model as it is, or one call of a module of it."""

from __future__ import annotations

import contextlib
import copy
import inspect
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch.utils._pytree import tree_map_only

from pytest_craft.errors import UsageError
from pytest_craft.program.tensor import Tensor, storage
from pytest_craft.runner.adapters.pt_export_speed import forget_tables
from pytest_craft.runner.adapters.pt_exports import exported_module, loader
from pytest_craft.runner.adapters.pt_modules import Arguments, called, module_call, module_calls, prepared, tensors_in
from pytest_craft.runner.adapters.pt_noise import Noise
from pytest_craft.tracing.capture.entry import build_model, model_code

#: The model of this runner and its arguments.
_LOADED: list[tuple[Any, Arguments]] = []


def load(request: Mapping[str, Any]) -> dict[str, Any]:
    """Builds the model. Gives the calls of its modules in their order, each with the number of its caller."""
    forget_tables()
    try:
        built, inputs, facts = build_model(request, sys.modules["craft_adapter"])
        with model_code("failed on its example inputs"):
            model, arguments = prepared(built, inputs, bool(facts.get("training")))
            calls, result = module_calls(model, arguments)
    except UsageError as error:
        return {"failed": str(error)}
    if not tensors_in(result):
        return {"failed": f"gave {type(result).__name__}, with no tensor that an exporter can see in it"}
    _LOADED[:] = [(model, arguments)]
    return {"calls": calls, "training": bool(facts.get("training"))}


def run_exported(path: str, number: int, mode: str) -> list[Tensor]:
    """The outputs of one call, from the graph that its module is exported to."""
    module, arguments = module_call(*_LOADED[0], path, number)
    if mode.endswith(":eager"):
        return _read(called(module, arguments))
    return _read(called(exported_module(module, *copy.deepcopy(arguments), mode, loader(mode)), arguments))


def run_eagerly(path: str, number: int, runs: int, roundings: Sequence[int], most_shown: int) -> dict[str, Any]:
    """A call's small inputs, its outputs, those in float64 if it runs so, and how far noisy runs move them."""
    module, arguments = module_call(*_LOADED[0], path, number)
    outputs = _read(called(module, arguments))
    spreads = [np.zeros(each.shape) for each in outputs]
    for seed in range(runs):
        # Noise can change a shape or fail a check. The other runs then have to do.
        with contextlib.suppress(Exception), Noise(seed, roundings):
            moved = _read(called(module, arguments))
            spreads = list(map(_widened, spreads, outputs, moved))
    wide = []
    with contextlib.suppress(Exception):
        wide = _read(called(copy.deepcopy(module).double(), tree_map_only(torch.Tensor, _in_float64, arguments)))
    inputs = {}
    for name, value in _by_name(module, arguments).items():
        if torch.is_tensor(value) and value.numel() <= most_shown:
            (inputs[name],) = _read(value)
    spread = [Tensor("float64", each) for each in spreads]
    return {"inputs": inputs, "outputs": outputs, "wide": wide, "spreads": spread, "options": module.extra_repr()}


def _by_name(module: Any, arguments: Arguments) -> Mapping[str, Any]:
    with contextlib.suppress(TypeError, ValueError):
        return inspect.signature(module.forward).bind(*arguments[0], **arguments[1]).arguments
    return {}


def _in_float64(x: Any) -> Any:
    return x.double() if x.is_floating_point() else x


def _widened(spread: Any, output: Tensor, moved: Tensor) -> Any:
    if moved.shape != output.shape:
        return spread + np.inf
    with np.errstate(all="ignore"):
        gap = np.abs(moved.data.astype(np.result_type(moved.data, np.float64)) - output.data)
    is_same = (moved.data == output.data) | ((moved.data != moved.data) & (output.data != output.data))
    return np.asarray(np.maximum(spread, np.where(is_same, 0, np.nan_to_num(gap, nan=np.inf, posinf=np.inf))))


def _read(result: Any) -> list[Tensor]:
    tensors = []
    for each in tensors_in(result):
        data, dtype = sys.modules["craft_adapter"].to_numpy(each)
        tensors.append(Tensor(dtype, np.array(data, storage(dtype))))
    return tensors
