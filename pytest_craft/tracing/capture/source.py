"""What tracing needs to know of a framework."""

from __future__ import annotations

import contextlib
import inspect
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any

from pytest_craft.program.tensor import Array
from pytest_craft.tracing.capture.aliases import Memory
from pytest_craft.tracing.capture.lowering import Call, Rule, python_signatures
from pytest_craft.tracing.capture.patterns import Pattern

if TYPE_CHECKING:
    from pytest_craft.tracing.capture.recorder import Recorder


class Source(ABC):
    """Made before the model's module is imported."""

    #: Its own packages, whose code is not the model's.
    packages: tuple[str, ...]
    rules: Mapping[str, Rule]
    tensor_types: tuple[type, ...]
    layer_type: type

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

    @abstractmethod
    def layers(self, model: Any) -> Iterable[tuple[str, Any]]:
        """The model and every layer in it, with their paths."""

    @abstractmethod
    def weights(self, model: Any) -> Iterable[tuple[str, Any, bool]]:
        """Every parameter and buffer, with its path and whether it is trained."""

    def evaluate(self, model: Any) -> None:
        """Put a model in evaluation mode."""
        model.eval()

    def prepare(self, model: Any, args: Sequence[Any], kwargs: Mapping[str, Any], training: bool) -> Callable[[], Any]:
        """Make the model ready. Gives the function that runs it on the inputs."""
        return lambda: model(*args, **kwargs)

    @abstractmethod
    def watching(self, recorder: Recorder, paths: Mapping[int, str]) -> contextlib.AbstractContextManager[Any]:
        """While it lasts, calls go to the recorder. `paths` has each layer's path by its id."""


def calling_line(packages: Sequence[str]) -> str:
    """The innermost line on the stack that is the model's own."""
    frame = inspect.currentframe()
    while frame:
        module = frame.f_globals.get("__name__", "")
        if module.partition(".")[0] not in (*packages, "numpy") and not module.startswith(__package__):
            return f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}"
        frame = frame.f_back
    return ""
