"""A backend's `compile` hook in a runner, with the proof that what it returns does not just run eagerly."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Callable
from typing import Any

from pytest_craft.runner.adapters.common import FallbackError
from pytest_craft.runner.adapters.converting import Function, converted
from pytest_craft.runner.adapters.witness import Compilations, Witness
from pytest_craft.runner.watching import Watcher

_TO_REFUSE = "To refuse a call, raise NotImplementedError"


class Converter:
    def __init__(self, hook: Callable[..., Any], name: str, witness: Witness, watcher: Watcher) -> None:
        self._hook, self._name, self._witness, self._watcher = hook, name, witness, watcher
        #: For each call of a converted function since this was emptied, why it ran eagerly; empty if it did not.
        self.calls: list[str] = []

    def __call__(self, function: Function) -> Function:
        return converted(self._convert, function)

    def _convert(self, function: Function, examples: tuple[Any, ...]) -> Function:
        before = self._witness.compilations()
        try:
            made = self._hook(function, examples)
        except Exception as error:
            return _raising(error)
        if made is function:
            return _raising(FallbackError(f"{self._name} hands the function back as it is. {_TO_REFUSE}"))
        if not callable(made):
            return _raising(FallbackError(f"{self._name} returns {type(made).__name__}, not a function"))
        return self._proving(made, function, before)

    def _proving(self, made: Function, function: Function, before: Compilations) -> Function:
        reason: str | None = None

        def run(*args: Any) -> Any:
            nonlocal reason
            if reason is None:
                spare = tuple(map(copy.deepcopy, args))
                result = made(*args)
                reason = self._left_out(before) or self._runs_eagerly(made, function, spare)
            else:
                result = made(*args)
            self.calls.append(reason)
            return result

        return run

    def _left_out(self, before: Compilations) -> str:
        """Where the hook uses the framework's compiler, why that did not hand the whole function to its backend."""
        now = self._witness.compilations()
        if now.breaks > before.breaks:
            return "the compiler broke the graph, and ran a part of it eagerly"
        if now.functions > before.functions and now.graphs == before.graphs:
            return "the compiler gave its backend no graph"
        return ""

    def _runs_eagerly(self, made: Function, function: Function, args: tuple[Any, ...]) -> str:
        """A second call tells, since the first may have run the function to trace it."""
        with contextlib.suppress(Exception):  # A later case meets the exception, and is judged by it.
            if self._watcher.only_passes_on(made, function.__code__, args):
                return f"what {self._name} returns only calls the function eagerly"
        return ""


def _raising(error: Exception) -> Function:
    """A conversion that fails is not tried again for each case."""

    def run(*args: Any) -> Any:
        raise error.with_traceback(None)

    return run
