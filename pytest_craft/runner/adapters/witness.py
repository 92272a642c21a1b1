"""What a framework can tell of a backend, beyond which Python code runs. An adapter may define a subclass."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any, NamedTuple


class Compilations(NamedTuple):
    """The running totals of the framework's own compiler."""

    functions: int = 0
    graphs: int = 0
    #: Places at which it left a part of a function to run eagerly.
    breaks: int = 0


class Witness:
    """It is made before the backend is imported, in the process that runners are forked from."""

    def has_modes(self) -> bool:
        """Whether some object intercepts every call."""
        return False

    def idle_variant(self) -> str:
        """The variant in which the framework runs as it does under the backend's modes, if they make a difference."""
        return ""

    def is_of_mode(self, function_name: str) -> bool:
        """Whether such an object is called by a method of this name."""
        return False

    def has_new_kernels(self) -> bool:
        return False

    def native_kernels(self, reached: list[str]) -> contextlib.AbstractContextManager[None]:
        """Adds to `reached` the operators that run in the context, of those with a new kernel that is not Python."""
        return contextlib.nullcontext()

    def confined(self, operator: str, offered: list[str]) -> contextlib.AbstractContextManager[None]:
        """In the context, modes get only this operator. All that they would have got are added to `offered`."""
        return contextlib.nullcontext()

    def compilations(self) -> Compilations:
        return Compilations()

    def uncompiled(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """The function, such that a compiler which takes over every frame leaves it alone."""
        return function
