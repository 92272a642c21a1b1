"""`mindspore.jit`. Scripts copy these definitions."""

from __future__ import annotations

import sys
import weakref
from typing import Any

import mindspore
import numpy as np

from pytest_craft.runner.adapters.common import FallbackError, with_weights
from pytest_craft.runner.adapters.graphs import Function, Graph

#: The nodes by which a graph has Python do what the compiler could not.
CALLS_OF_PYTHON = (b"PyExecute", b"PyInterpret")


def compiled_graphs() -> set[str]:
    """The names of all that this process has compiled and not released."""
    names: set[str] = sys.modules[mindspore.jit.__module__].ms_compile_cache
    return names


def graph_executor() -> Any:
    return mindspore._c_expression.JitExecutor_.get_instance()


def calls_python(name: str) -> bool:
    nodes = graph_executor().get_func_graph_proto(name, "anf_ir", False)
    return any(each in nodes for each in CALLS_OF_PYTHON)


def release(names: set[str]) -> None:
    """MindSpore would keep a function's graphs for ever."""
    graph_executor().del_net_res(None, names)
    compiled_graphs().difference_update(names)


def with_slots(module: Any) -> None:
    """A graph cannot set a cell's attributes. So the cell gets parameters, into which `layer` copies the weights."""
    slots: dict[str, tuple[Any, ...]] = {}
    attributes = {}
    for key, value in vars(module).pop("given").items():
        if value is None:
            continue
        slots[key] = ()
        for x in value if isinstance(value, list) else [value]:
            zeros = mindspore.Tensor(np.zeros(x.shape), x.dtype)
            slots[key] += (mindspore.Parameter(zeros, f"{id(module)}.{key}.{len(slots[key])}", requires_grad=False),)
        attributes[key] = slots[key] if isinstance(value, list) else slots[key][0]
    with_weights(module, attributes)
    vars(module)["slots"] = slots


def through_slots(module: Any, weights: dict[str, Any]) -> Function:
    """This is compiled. A graph misses a copy into a parameter unless the same function goes on to read it."""

    def apply(*args: Any, **kwargs: Any) -> Any:
        for key, slots in module.slots.items():
            values = weights[key] if isinstance(weights[key], list) else [weights[key]]
            for slot, value in zip(slots, values):  # noqa: B905 - MindSpore's `zip` has no `strict`
                slot.copy_(value)
        return module(*args, **kwargs)

    return apply


class MindSporeGraph(Graph):
    #: For `mindspore.jit`.
    options: dict[str, Any] = {}

    def prepare(self) -> None:
        for value in list(self.function.__globals__.values()):
            if issubclass(type(value), mindspore.nn.Cell) and "given" in vars(value):
                with_slots(value)

    def jit(self, function: Function) -> Function:
        graph = mindspore.jit(function, **self.options)
        names: set[str] = set()
        #: What every call would meet again, since a graph does not depend on the values.
        refusals: list[Exception] = []

        def checked(*args: Any) -> Any:
            nonlocal graph
            if refusals:
                raise refusals[0]
            before = set(compiled_graphs())
            try:
                result = graph(*args)
                # Or a kernel's exception would come only when the result is read.
                mindspore.common.api._pynative_executor.sync()
            except Exception as error:
                if not names and compiled_graphs() == before:
                    refusals.append(error)
                graph = mindspore.jit(function, **self.options)  # One that has failed fails at every later call.
                raise
            finally:
                new = compiled_graphs() - before
                names.update(new)
                if any(map(calls_python, new)):
                    refusals.append(NotImplementedError("the graph hands a part of the call back to Python"))
                    raise refusals[0]
            if not names:
                raise FallbackError("mindspore.jit ran the function eagerly")
            return result

        weakref.finalize(checked, release, names).atexit = False
        return checked
