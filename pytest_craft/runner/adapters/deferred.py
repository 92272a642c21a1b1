"""For a compiler whose every run is costly: a function that can be compiled in one run with others."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

Function = Callable[..., Any]
#: From functions, example arguments for each, and a mode, to what to call in their places. Among several, None stands
#: for one that must be compiled alone. What it gives for one function must run nothing of the others.
Compiler = Callable[[Sequence[Function], Sequence[Sequence[Any]], str], Sequence[Function | None]]
#: So few cost less one by one.
_NOT_HALVED = 6


@dataclass(frozen=True)
class WithGradients:
    """A function, for a compiler that needs to know beforehand which arguments' gradients will be taken."""

    function: Function
    wrt: Sequence[int]

    def __call__(self, *args: Any) -> Any:
        return self.function(*args)


class Deferred:
    """It is compiled alone at its first call, unless `compile_together` came first."""

    def __init__(self, function: Function, compiler: Compiler, mode: str) -> None:
        self.function = function
        self.compiler = compiler
        self.mode = mode
        self.ready: Function | None = None
        self.error: Exception | None = None

    @property
    def generated(self) -> bool | None:
        """Whether the compiler wrote a kernel for it. None if it does not tell."""
        return getattr(self.ready, "generated", None)

    def take_latest(self) -> tuple[Sequence[Any], Any] | None:
        """The arguments and the result of the latest call, if the compiler keeps those for their gradients."""
        latest: tuple[Sequence[Any], Any] | None = getattr(self.ready, "__dict__", {}).pop("latest", None)
        return latest

    def __call__(self, *args: Any) -> Any:
        if self.error:
            raise self.error
        if self.ready is None:
            try:
                (self.ready,) = self.compiler([self.function], [args], self.mode)
            except Exception as error:
                self.error = error
                raise
        assert self.ready is not None
        return self.ready(*args)


def compile_together(examples: dict[Deferred, Sequence[Any]]) -> None:
    """A group that fails is halved. No error of a group is kept: a function that is left meets its own, alone."""
    group = list(examples)
    if len(group) < 2:
        return
    functions = [each.function for each in group]
    try:
        compiled = group[0].compiler(functions, list(examples.values()), group[0].mode)
    except Exception:
        if len(group) <= _NOT_HALVED:
            return
        pairs = list(examples.items())
        compile_together(dict(pairs[: len(pairs) // 2]))
        compile_together(dict(pairs[len(pairs) // 2 :]))
        return
    for deferred, ready in zip(group, compiled, strict=True):
        deferred.ready = ready
