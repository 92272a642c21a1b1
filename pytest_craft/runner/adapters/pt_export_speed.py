"""Two shortcuts through the exporters' private parts. A release that has moved one of those is only slower.

Scripts and users' models are exported without either.
"""

from __future__ import annotations

import contextlib
import functools
import gc
import importlib
import threading
import typing
from collections.abc import Callable, Iterator
from typing import Any

import torch

from pytest_craft.runner.adapters.pt_exports import Call, export_module, root_cause

#: A module, and the path in it of a function whose result depends only on its arguments.
_PURE = (
    ("torch._export.utils", "_materialize_cpp_cia_ops"),
    ("torch._export.utils", "_get_decomp_for_cia"),
    ("torch._export.utils", "_check_valid_to_preserve"),
    ("torch._export.utils", "_collect_all_valid_cia_ops_for_namespace"),
    ("torch.onnx._internal.exporter._registration", "ONNXRegistry.from_torchlib"),
)
_ORIGINALS: list[tuple[Any, str, Any]] = []
_TRANSLATE = "_handle_call_function_node_with_lowering"
#: An export makes many objects that live as long as it runs.
_YOUNG_OBJECTS = 50_000


def keep_tables(mode: str) -> None:
    """Nine tenths of a small export go into tables that are the same every time. A template builds them once."""
    gc.set_threshold(_YOUNG_OBJECTS)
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
    with contextlib.suppress(ImportError):
        # The exporter's idle progress bar would leave the template a thread, and its runners a lock in common.
        bar = importlib.import_module("tqdm").tqdm
        bar.monitor_interval = 0
        bar.set_lock(threading.RLock())
    export_module(Call(torch.sin).eval(), [torch.empty(2)], {}, mode)
    if mode != "export":
        importlib.import_module("onnxruntime")


def _replace(owner: Any, name: str, value: Any) -> None:
    _ORIGINALS.append((owner, name, vars(owner)[name]))
    setattr(owner, name, value)


def forget_tables() -> None:
    """A model may have registered operators since they were built."""
    while _ORIGINALS:
        setattr(*_ORIGINALS.pop())


@contextlib.contextmanager
def noting_refusals(mode: str) -> Iterator[dict[Any, str]]:
    """A node with no translation would end a whole group's export. Gives the cause for it and for all that read it."""
    refusals: dict[Any, str] = {}
    core: Any = None
    if mode == "onnx":
        with contextlib.suppress(ImportError):
            core = importlib.import_module("torch.onnx._internal.exporter._core")
    translate = getattr(core, _TRANSLATE, None)
    if translate is None:
        yield refusals
        return
    setattr(core, _TRANSLATE, functools.partial(_translate_or_note, translate, refusals))
    try:
        yield refusals
    finally:
        setattr(core, _TRANSLATE, translate)


def _translate_or_note(
    translate: Callable[..., None], refusals: dict[Any, str], model: Any, node: Any, values: Any, **others: Any
) -> None:
    causes = [refusals[source] for source in node.all_input_nodes if source in refusals]
    if not causes:
        try:
            return translate(model, node, values, **others)
        except Exception as error:
            if others["graph_like"] is not model.graph:
                raise
            causes.append(root_cause(error))
    from onnxscript import ir

    refusals[node] = causes[0]
    stand_in = ir.node("Refused", [], domain="craft", attributes={"node": node.name})
    stand_in.outputs[0].name = node.name
    model.graph.append(stand_in)
    values[node.name] = stand_in.outputs[0]
    return None
