"""A function that is compiled to a graph. Scripts copy this class."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

Function = Callable[..., Any]


class Graph:
    """A framework fills in `jit`. With `weights` and `differentiated`, it also gets `gradients`."""

    def __init__(self, function: Function, variant: str) -> None:
        self.function = function
        self.variant = variant
        self.alone = self.jit(function)
        self.forward = self.alone
        #: By the positions of the arguments that are differentiated.
        self.backward: dict[tuple[int, ...], Function] = {}

    def __call__(self, *args: Any) -> Any:
        self.prepare()
        return self.forward(*args)

    def gradients(self, args: Sequence[Any], wrt: Sequence[int]) -> list[Any]:
        """As an adapter's `vjp`. A second graph holds the forward and the backward pass, as a training step does."""
        weights = self.weights(self(*args))
        if not weights:
            return [None] * len(wrt)
        if tuple(wrt) not in self.backward:
            self.backward[tuple(wrt)] = self.jit(self.differentiated(len(args), wrt))
        return list(self.backward[tuple(wrt)](*args, *weights))

    def prepare(self) -> None:
        """Runs after the function's layers are built, and before it is compiled."""

    def jit(self, function: Function) -> Function:
        """Compiles at the first call, and proves that it did."""
        raise NotImplementedError

    def weights(self, result: Any) -> list[Any]:
        """The cotangent of each floating output."""
        raise NotImplementedError

    def differentiated(self, count: int, wrt: Sequence[int]) -> Function:
        """From the function's `count` arguments and then the cotangents, to the gradients."""
        raise NotImplementedError


def graph_in(function: Function) -> Graph | None:
    """In a runner a `Deferred` stands before it."""
    function = getattr(function, "ready", function)
    return function if isinstance(function, Graph) else None


def unmerged(function: Function) -> Function:
    """For differentiating from outside, which must not reach the functions that share its graph."""
    graph = graph_in(function)
    if graph is None:
        return function
    graph.prepare()
    return graph.alone
