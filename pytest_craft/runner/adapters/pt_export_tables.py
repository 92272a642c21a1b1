"""Nine tenths of a small export go into tables that are the same every time. A template builds them once.

Scripts and users' models are exported without this. A release that has moved one of these names is only slower.
"""

from __future__ import annotations

import contextlib
import functools
import importlib
import typing
from typing import Any

import torch

from pytest_craft.runner.adapters.pt_exports import exported

#: A module, and the path in it of a function whose result depends only on its arguments.
_PURE = (
    ("torch._export.utils", "_materialize_cpp_cia_ops"),
    ("torch._export.utils", "_get_decomp_for_cia"),
    ("torch._export.utils", "_collect_all_valid_cia_ops_for_namespace"),
    ("torch.onnx._internal.exporter._registration", "ONNXRegistry.from_torchlib"),
)
_ORIGINALS: list[tuple[Any, str, Any]] = []


def keep_tables(mode: str) -> None:
    for module, path in _PURE:
        with contextlib.suppress(ImportError, AttributeError, KeyError):
            owner: Any = importlib.import_module(module)
            holder, _, name = path.rpartition(".")
            if holder:
                owner = getattr(owner, holder)
            _replace(owner, name, staticmethod(functools.cache(getattr(owner, name))))
    with contextlib.suppress(AttributeError, KeyError):
        # An export evaluates one annotation 20,000 times, and only typing's alias remembers its result.
        _replace(torch._ops, "Callable", typing.Callable)
    exported([torch.sin], [[torch.empty(2)]], mode)
    if mode != "export":
        importlib.import_module("onnxruntime")


def _replace(owner: Any, name: str, value: Any) -> None:
    _ORIGINALS.append((owner, name, vars(owner)[name]))
    setattr(owner, name, value)


def forget_tables() -> None:
    """A model may have registered operators since they were built."""
    while _ORIGINALS:
        setattr(*_ORIGINALS.pop())
