"""A function compiled or exported once, for tensors of any size. Scripts copy this."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch

from pytest_craft.runner.adapters.pt_compile import torch_compiled
from pytest_craft.runner.adapters.pt_exports import Call, ExportError, proven, root_cause

Function = Callable[..., Any]


def for_any_size(function: Function, mode: str) -> Function:
    if mode != "export":
        return torch_compiled(function, f"{mode}:dynamic")
    graphs: list[Function] = []

    def call(*args: Any) -> Any:
        if not graphs:
            sizes = tuple([torch.export.Dim.AUTO] * x.ndim for x in args)
            try:
                program = torch.export.export(Call(function).eval(), args, dynamic_shapes={"args": sizes})
                graphs.append(program.run_decompositions().module())
            except Exception as error:
                raise ExportError(root_cause(error)) from error
        return proven(*graphs[0](*args))

    return call
