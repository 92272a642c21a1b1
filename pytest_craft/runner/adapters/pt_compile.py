"""`torch.compile`, with the proof that it compiled. Scripts copy these functions.

A mode is `compile`, which `:dynamic` and `:` with one of `BACKENDS` may follow.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import torch

from pytest_craft.runner.adapters.common import FallbackError

Function = Callable[..., Any]
#: The backend that stops after each stage of the compiler.
BACKENDS = {"dynamo": "eager", "autograd": "aot_eager", "front": "aot_eager_decomp_partition"}


class GraphBreakError(Exception):
    """Dynamo cannot capture the whole function. For a user it runs that part eagerly."""


def with_proof(function: Function, mode: str, fullgraph: bool) -> Function:
    def marked(*args: Any) -> Any:
        return function(*args), torch.compiler.is_compiling()

    # Dynamo counts recompilations by code object, and runs eagerly past its limit.
    marked.__code__ = marked.__code__.replace(co_name=f"marked_{id(marked)}")
    words = mode.split(":")
    backend = "inductor"
    for word in words:
        backend = BACKENDS.get(word, backend)
    fast: Function = torch.compile(marked, fullgraph=fullgraph, dynamic="dynamic" in words, backend=backend)
    return fast


def torch_compiled(function: Function, mode: str) -> Function:
    """What fails only because one whole graph is asked for is a refusal. What fails as users compile it is not."""
    whole = with_proof(function, mode, fullgraph=True)

    def checked(*args: Any) -> Any:
        try:
            result, was_compiled = whole(*args)
        except torch._dynamo.exc.TorchDynamoException as error:
            if not isinstance(error, torch._dynamo.exc.Unsupported):
                with_proof(function, mode, fullgraph=False)(*args)
            raise GraphBreakError(str(error).strip().partition("\n")[0]) from error
        if not was_compiled:
            raise FallbackError("torch.compile ran the function eagerly")
        return result

    return checked


def training(function: Function, wrt: Sequence[int]) -> Function:
    """Takes the values from the graph that gives the gradients, so that one compilation serves both."""

    def call(*args: Any) -> Any:
        if any(args[position].requires_grad for position in wrt):
            return function(*args)
        tracked = list(args)
        for position in wrt:
            tracked[position] = args[position].detach().requires_grad_()
        try:
            return function(*tracked)
        except Exception:  # The gradient will meet it again.
            return function(*args)

    return call
