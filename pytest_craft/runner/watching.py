"""Seeing which Python code runs during a call, in a runner."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from types import CodeType, FrameType
from typing import Any

from pytest_craft.runner.adapters.common import flatten
from pytest_craft.runner.adapters.witness import Witness


class Watcher:
    def __init__(self, witness: Witness, packages: Collection[str]) -> None:
        """`packages` hold the backend's code."""
        self._witness, self._packages = witness, packages
        #: A mode may inherit its method from a class of the framework.
        self._has_modes = witness.has_modes()
        self._entered: list[str] = []
        self._stops_at_first = True
        self._until_entered = witness.uncompiled(self._note_entry)

    def _is_backend(self, frame: FrameType) -> bool:
        if self._has_modes and self._witness.is_of_mode(frame.f_code.co_name):
            return True
        return str(frame.f_globals.get("__name__")).partition(".")[0] in self._packages

    def _note_entry(self, frame: FrameType, event: str, argument: Any) -> None:
        if not self._is_backend(frame):
            return
        name = f"{frame.f_globals.get('__name__')}.{getattr(frame.f_code, 'co_qualname', frame.f_code.co_name)}"
        if self._stops_at_first:
            sys.settrace(None)
        elif self._witness.is_of_mode(frame.f_code.co_name) or name in self._entered or self._is_nested(frame):
            return
        self._entered.append(name)

    def _is_nested(self, frame: FrameType) -> bool:
        caller = frame.f_back
        while caller:
            if self._is_backend(caller) and not self._witness.is_of_mode(caller.f_code.co_name):
                return True
            caller = caller.f_back
        return False

    @contextlib.contextmanager
    def entries(self, every: bool = False) -> Iterator[list[str]]:
        """The first function of the backend that runs; with `every`, all at which it is entered, modes aside."""
        self._entered, self._stops_at_first = [], not every
        with _tracing(self._until_entered):
            yield self._entered

    def only_passes_on(self, outer: Callable[..., Any], code: CodeType, args: Sequence[Any]) -> bool:
        """Whether `outer` has the interpreter run `code` on these very arguments, and gives back its very results."""
        given: list[Any] = []
        returned: list[Any] = []
        is_inside = is_entered = False

        def within(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal is_inside
            if event == "return":
                is_inside = False
                returned[:] = flatten(argument)
            return frame.f_trace

        def trace(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal is_inside, is_entered
            if frame.f_code is code:
                is_inside = True
                given[:] = [frame.f_locals[name] for name in code.co_varnames[: code.co_argcount]]
                return self._witness.uncompiled(within)
            is_entered |= is_inside and self._is_backend(frame)
            return None

        with _tracing(self._witness.uncompiled(trace)):
            results = flatten(outer(*args))
        return not is_entered and _are_identical(given, args) and _are_identical(returned, results)


def _are_identical(first: Sequence[Any], second: Sequence[Any]) -> bool:
    return list(map(id, first)) == list(map(id, second))


@contextlib.contextmanager
def _tracing(trace: Callable[..., Any]) -> Iterator[None]:
    before = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)
