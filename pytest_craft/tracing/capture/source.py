"""What tracing needs to know of a framework's tensors and calls."""

from __future__ import annotations

import contextlib
import inspect
import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import Any

from pytest_craft.program.tensor import Array
from pytest_craft.tracing.capture.aliases import Memory
from pytest_craft.tracing.capture.lowering import Call, Rule, python_signatures
from pytest_craft.tracing.capture.patterns import Pattern

#: It lies here because it imports a framework, but it builds models as a user's module does.
_ZOO = f"{__package__}.zoo"


class Source(ABC):
    """The part of a `Watcher` that a `Recorder` asks."""

    #: Its own packages, whose code is not the model's.
    packages: tuple[str, ...]
    rules: Mapping[str, Rule]
    tensor_types: tuple[type, ...]
    #: Where Python loops over the steps of a recurrent layer, one step costs as much as making this many bytes.
    step_bytes = 0

    def __init__(self, adapter: ModuleType) -> None:
        self.adapter = adapter

    def is_tensor(self, value: Any) -> bool:
        return issubclass(type(value), self.tensor_types)

    def to_numpy(self, tensor: Any) -> tuple[Array, str]:
        values, dtype = self.adapter.to_numpy(tensor)
        if values.dtype.kind not in "biufc":
            raise TypeError(f"a tensor of {dtype} holds no numbers")
        return values, dtype

    def plainly(self) -> contextlib.AbstractContextManager[Any]:
        """Suspends the modes of the model's that change what a call does, and that a program will not have."""
        return contextlib.nullcontext()

    def memory(self, tensor: Any) -> Memory | None:
        """None where views are not followed. A write through one then shows as a call that is not reproduced."""
        return None

    def signatures(self, call: Call, pattern: Pattern) -> list[inspect.Signature]:
        return python_signatures(call, pattern)

    @abstractmethod
    def plain(self, argument: Any) -> Any:
        """An argument that is not a tensor, with a name in place of a dtype."""


def is_tracer_module(module: str) -> bool:
    """Whether a module is part of the tracer, so that its lines are never named as the model's."""
    return module.startswith(f"{__package__}.") and module != _ZOO


def calling_line(packages: Sequence[str]) -> str:
    """The innermost line on the stack that is the model's own."""
    frame = inspect.currentframe()
    while frame:
        module = frame.f_globals.get("__name__", "")
        if module.partition(".")[0] not in (*packages, "numpy") and not is_tracer_module(module):
            return f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}"
        frame = frame.f_back
    return ""
