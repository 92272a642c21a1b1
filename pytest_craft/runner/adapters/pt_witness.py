"""What PyTorch can tell of a backend: its modes, its registered kernels and what Dynamo handed to it."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import torch
from torch.overrides import TorchFunctionMode, resolve_name
from torch.utils._python_dispatch import TorchDispatchMode

from pytest_craft.runner.adapters.witness import Compilations, Witness

#: A line of the dispatcher's description of an operator, for a kernel that a call on the CPU can reach.
_CPU_KERNEL = re.compile(r"(CPU|AutogradCPU|(Autograd|Composite\w+)\[alias\]): registered at (?P<file>\S+):\d+")


def _registrations() -> dict[str, str]:
    return {name: torch._C._dispatch_dump(name) for name in torch._C._dispatch_get_all_op_names()}


class _Filter:
    """As a mode above the backend's, it passes one operator down and leaves the others to PyTorch."""

    def __init__(self, operator: str, offered: list[str]) -> None:
        super().__init__()
        self.operator, self.offered = operator, offered

    def passes(self, name: str) -> bool:
        if name not in self.offered:
            self.offered.append(name)
        return name == self.operator


class _DispatchFilter(_Filter, TorchDispatchMode):  # type: ignore[misc]
    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        with contextlib.ExitStack() as stack:
            if not self.passes(str(func)):
                stack.enter_context(torch.utils._python_dispatch._disable_current_modes())
            return func(*args, **kwargs or {})


class _FunctionFilter(_Filter, TorchFunctionMode):  # type: ignore[misc]
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        with contextlib.ExitStack() as stack:
            if not self.passes(resolve_name(func) or func.__name__):
                stack.enter_context(torch._C.DisableTorchFunction())
            return func(*args, **kwargs or {})


class TorchWitness(Witness):
    def __init__(self) -> None:
        self._before = _registrations()

    def has_modes(self) -> bool:
        return bool(torch._C._len_torch_dispatch_stack() or torch._C._len_torch_function_stack())

    def idle_variant(self) -> str:
        return "dispatch" if torch._C._len_torch_dispatch_stack() else ""

    def is_of_mode(self, function_name: str) -> bool:
        return function_name in ("__torch_dispatch__", "__torch_function__")

    @cached_property
    def _new_kernels(self) -> dict[str, set[str]]:
        """The new lines in the description of each operator that was there before."""
        found = {}
        for name, description in _registrations().items():
            before = self._before.get(name, description)
            if before != description:
                found[name] = set(description.splitlines()) - set(before.splitlines())
        return found

    def has_new_kernels(self) -> bool:
        return bool(self._new_kernels)

    @cached_property
    def _native(self) -> set[str]:
        """Without their overloads, which the profiler does not give."""
        names = set()
        for name, lines in self._new_kernels.items():
            for kernel in filter(None, map(_CPU_KERNEL.match, lines)):
                if not kernel["file"].endswith((".py", "/dev/null")):
                    names.add(name.partition(".")[0])
        return names

    @contextlib.contextmanager
    def native_kernels(self, reached: list[str]) -> Iterator[None]:
        if not self._native:
            yield
            return
        with torch.autograd.profiler_legacy.profile() as profile:
            yield
        reached += sorted(self._native & {event.name for event in profile.function_events})

    @contextlib.contextmanager
    def confined(self, operator: str, offered: list[str]) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            if torch._C._len_torch_dispatch_stack():
                stack.enter_context(_DispatchFilter(operator, offered))
            if torch._C._len_torch_function_stack():
                stack.enter_context(_FunctionFilter(operator, offered))
            yield

    def compilations(self) -> Compilations:
        counters = torch._dynamo.utils.counters
        breaks = sum(counters["graph_break"].values())
        return Compilations(counters["frames"]["total"], counters["stats"]["unique_graphs"], breaks)

    def uncompiled(self, function: Callable[..., Any]) -> Callable[..., Any]:
        plain: Callable[..., Any] = torch.compiler.disable(function)
        return plain
