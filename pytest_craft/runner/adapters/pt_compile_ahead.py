"""Compiling functions ahead of their first call, so that their kernels can be built together.

Each function gets a graph of its own, and so the very code that a user gets for it. The shortcuts go through PyTorch's
private parts and change none of that code. A release that has moved one of those is only slower.
"""

from __future__ import annotations

import contextlib
import gc
import importlib
import re
from collections.abc import Iterator, Sequence
from typing import Any

import torch

from pytest_craft.runner.adapters.deferred import Function, WithGradients
from pytest_craft.runner.adapters.pt_compile import GraphBreakError, torch_compiled, training
from pytest_craft.runner.adapters.pt_compile_kernels import build_command, forget_kernels, waiting_kernel
from pytest_craft.runner.adapters.pt_compile_sympy import simplify

#: A compilation makes many objects that live as long as it runs.
_YOUNG_OBJECTS = 50_000
_STATE = {"is_fresh": True, "is_ahead": False}
#: By name, what the shortcuts stand in for.
_ORIGINAL: dict[str, Any] = {}


class _CompiledEnough(BaseException):
    """A graph was about to run. It must pass the handlers around the call."""


def _gated(output: Any, *args: Any) -> Function:
    """What the backend gives for a graph. It is not entered ahead, since its first call takes a path of its own."""
    graph = _ORIGINAL["call_user_compiler"](output, *args)

    def gate(*inputs: Any) -> Any:
        if _STATE["is_ahead"]:
            raise _CompiledEnough
        return graph(*inputs)

    return gate


def _nothing(*args: Any, **kwargs: Any) -> float:
    return 0.0


def _kernel(compiler: Any, types: Sequence[str], source: str) -> Any:
    kernel = waiting_kernel(types, source)
    return kernel or torch._inductor.codecache.CppPythonBindingsCodeCache.load_pybinding(types, source)


#: A module, the path in it of an attribute, and what that is while a function is compiled ahead.
_SHORTCUTS = (
    ("torch._inductor.async_compile", "AsyncCompile.cpp_pybinding", _kernel),
    ("torch._dynamo.output_graph", "OutputGraph.call_user_compiler", _gated),
    ("torch._functorch.config", "force_non_lazy_backward_lowering", True),
    # On tensors of several axes it takes up to half of the time.
    ("sympy", "simplify", simplify),
    # Few graphs are met twice, and the keys of these caches take a tenth of the time.
    ("torch._inductor.config", "fx_graph_cache", False),
    ("torch._functorch.config", "enable_autograd_cache", False),
    # These only measure and log, in a third of the time.
    ("torch._dynamo.guards", "profile_guard_manager", _nothing),
    ("torch._dynamo.utils", "_get_dynamo_config_for_logging", _nothing),
    ("torch._dynamo.utils", "_scrubbed_inductor_config_for_logging", _nothing),
    ("torch._dynamo.utils", "_functorch_config_for_logging", _nothing),
    # Its tensors serve only a setting that is off.
    ("torch._decomp.decompositions_for_rng", "PhiloxState.reset", _nothing),
    ("torch._dynamo.config", "run_gc_after_compile", False),
)


@contextlib.contextmanager
def _ahead() -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        for module, path, value in _SHORTCUTS:
            with contextlib.suppress(ImportError, AttributeError):
                owner: Any = importlib.import_module(module)
                holder, _, name = path.rpartition(".")
                if holder:
                    owner = getattr(owner, holder)
                _ORIGINAL[name] = getattr(owner, name)
                stack.callback(setattr, owner, name, _ORIGINAL[name])
                setattr(owner, name, value)
        _STATE["is_ahead"] = True
        stack.callback(_STATE.update, is_ahead=False)
        yield


class Compiled:
    """Every function that a runner gives to `torch.compile` is called through one of these."""

    def __init__(self, function: Function, mode: str) -> None:
        self._call: Function = self._once
        if isinstance(function, WithGradients):
            if function.wrt:
                self._call = training(self._once, function.wrt)
            function = function.function
        self._fast = torch_compiled(function, mode)
        #: Why it could not be compiled, with and without gradients. Dynamo would try again at every call.
        self._errors: dict[bool, Exception] = {}
        #: Whether Inductor wrote a kernel for it. Without one, its graph calls only the kernels that eager calls use.
        self.generated = False
        #: The arguments and the result of its latest call, if gradients can be taken of that.
        self.latest: tuple[Sequence[Any], Any] | None = None

    def __call__(self, *args: Any) -> Any:
        return self._call(*args)

    def _once(self, *args: Any) -> Any:
        has_gradients = any(each.requires_grad for each in args)
        self.latest = None
        if has_gradients in self._errors:
            raise self._errors[has_gradients].with_traceback(None)
        metrics = importlib.import_module("torch._inductor.metrics")
        before = metrics.generated_kernel_count
        try:
            result = self._fast(*args)
        except (GraphBreakError, torch._dynamo.exc.TorchDynamoException) as error:
            if not _STATE["is_ahead"]:  # There the backward pass may have raised it.
                self._errors[has_gradients] = error
            raise
        finally:
            self.generated |= metrics.generated_kernel_count > before
        if has_gradients:
            self.latest = args, result
        return result


def compile_all(functions: Sequence[Function], examples: Sequence[Sequence[Any]], mode: str) -> list[Function | None]:
    """A `deferred.Compiler`. A function that comes alone to a fresh runner is compiled just as its script does it."""
    compiled = [Compiled(function, mode) for function in functions]
    is_as_in_script = _STATE["is_fresh"] and len(functions) == 1
    _STATE["is_fresh"] = False
    if not is_as_in_script:
        for function, example in zip(compiled, examples, strict=True):
            _compile_ahead(function, example)
    return list(compiled)


def _compile_ahead(function: Compiled, example: Sequence[Any]) -> None:
    """The call meets any error again. What Dynamo leaves to run eagerly gets copies to write to."""
    with _ahead(), contextlib.suppress(_CompiledEnough, Exception):
        function(*map(_copy, example))


def _copy(x: Any) -> Any:
    memory = x.untyped_storage().clone()
    return x.new_empty(0).set_(memory, x.storage_offset(), x.shape, x.stride()).requires_grad_(x.requires_grad)


def error_text(error: BaseException) -> str:
    """A kernel's or the C++ compiler's complaint, without the paths that differ by build. Empty for other errors."""
    in_kernel = re.match(r"kernel, .*?:\d+, (.*)", str(error))
    if in_kernel:
        return f"{type(error).__name__}: in a generated kernel, {in_kernel[1]}"
    cause = getattr(error, "inner_exception", error)
    if type(cause).__name__ != "CppCompileError":
        return ""
    complaint = re.search(r"error: (.*)", str(cause).partition("Output:")[2])
    return f"CppCompileError: {complaint[1] if complaint else cause}"


def keep_warm() -> None:
    """In a template: the imports, the probes of the CPU, the precompiled header and the tables of patterns."""
    gc.set_threshold(_YOUNG_OBJECTS)
    importlib.import_module("torch._inductor.compile_fx")
    build_command()
    # Compiling would initialise a device, and no fork survives that.
    if not torch.cuda.device_count() and not torch.xpu._is_compiled():
        for wrt in ((), (0,)):
            _compile_ahead(Compiled(WithGradients(_example, wrt), "compile"), [torch.empty(3, 19)])
    # A backend's `setup` may yet change the options, and register decompositions.
    forget_kernels()
    torch._inductor.decomposition.fast_random_decomps.cache_clear()


def _example(x: Any) -> Any:
    return torch.softmax(x @ x.T, 1)
