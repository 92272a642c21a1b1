"""Wraps a framework's function so that it has a mutant's fault."""

from __future__ import annotations

import functools
import importlib
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from .backends import Backend, Function, rounded
from .call import Call, Operand, are_equal
from .mutant import DERIVATIVES, PACKAGES, Fault, Mutant

#: Calls from these modules are left alone, so that a mutant cannot reach another operator's item through them.
_BYSTANDERS = (
    *PACKAGES.values(),
    "keras",
    "craft_adapter",
    "pytest_craft.runner.adapters",
    f"{__package__}.backends",
    f"{__package__}.call",
    f"{__package__}.faults",
)


def locate(mutant: Mutant) -> tuple[Any, str]:
    """The module or class that holds the API, and its name there."""
    _, *path, attribute = mutant.api.split(".")
    return functools.reduce(getattr, path, importlib.import_module(PACKAGES[mutant.framework])), attribute


def mutated(mutant: Mutant, real: Function, backend: Backend, note: Callable[[str], None]) -> Function:
    """`note` is told of each call that is `called`, `changed`, or `skipped` because the fault's own code raised."""

    @functools.wraps(real)
    def function(*args: Any, **kwargs: Any) -> Any:
        if sys._getframe(1).f_globals.get("__name__", "").startswith(_BYSTANDERS):
            return real(*args, **kwargs)
        note("called")
        call = Call(backend, real, args, kwargs, mutant.in_place, note)
        try:
            with np.errstate(all="ignore"):
                wrong = _wrong_result(mutant.fault, call)
        except Exception as error:  # It must not reach the product, where it would count as a kill.
            note(f"skipped {type(error).__name__}")
            return call.result
        if wrong is None:
            return call.result
        note("changed")
        return wrong

    return function


def _wrong_result(fault: Fault, call: Call) -> Any:
    # A wrong value has no derivative, so it would also be a fault of gradients, and so be easier to find.
    if bool(call.mode) != (fault.effect in DERIVATIVES):
        return None
    if call.mode and call.destination:
        return None
    if 0 in call.outputs[0].shape:
        return None
    wrong = fault.apply(call)
    if isinstance(wrong, np.ndarray | np.generic):
        return _deliver(call, fault.output, wrong)
    return wrong


def _deliver(call: Call, number: int, wrong: np.ndarray) -> Any:
    output: Operand = call.outputs[number]
    values = rounded(wrong, output.dtype)
    if are_equal(values, output.values):
        return None
    if call.destination is None:
        return call.with_output(number, call.backend.make(values, output.dtype))
    if values.shape != output.shape:
        return None
    for written in (call.destination, output):  # MindSpore returns another tensor than the one that it was given.
        call.backend.store(written.tensor, values)
    return call.result
