"""What a whole program gives: the results of each call and its inputs afterwards, with their budgets."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np

from pytest_craft.catalog import expr
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs.fused import SPREAD, error_of, tolerance
from pytest_craft.engine.whole.interpreter import Interpreter
from pytest_craft.engine.whole.noise import Noise
from pytest_craft.oracle.arithmetic.run import magnitude
from pytest_craft.oracle.reference import NoReferenceError, evaluate, quiet
from pytest_craft.program import dtypes
from pytest_craft.program.calling import ARGUMENT, GENERATOR, STATE, Calling, in_call
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.runner.target import Target

#: A tie between two rounded values must fall both ways in these runs, or a compiler would be blamed for its choice.
NOISY_RUNS = 16


def calling_of(case: Case) -> Calling:
    assert case.program.calling is not None
    return case.program.calling


def labels(case: Case) -> list[tuple[str, int]]:
    """The name and the call of all that is compared: what each call returns, and then each tensor of the case."""
    calling = calling_of(case)
    found = [(name, call) for call in calling.calls for name in calling.returned]
    inputs = {in_call(name, call): (name, call) for call in calling.calls for name in calling.inputs(case.tensors)}
    return found + [inputs[name] for name in case.tensors]


def number_of(text: str, given: float, generator: random.Random, inputs: Mapping[str, Any]) -> Any:
    """Python is its own reference."""
    scope = {ARGUMENT: given, STATE: SimpleNamespace(number=given), GENERATOR: generator}
    return evaluate(expr.parse(text), {**inputs, **scope})


def interpret(
    case: Case,
    operators: Mapping[str, Operator],
    side: Target,
    noise: Noise | None = None,
    frozen: Sequence[Interpreter] = (),
) -> list[Interpreter]:
    """Each call, run to its end. Raises NoReferenceError."""
    calling, generator, calls = calling_of(case), random.Random(0), []
    for call, given in enumerate(calling.given):
        interpreter = Interpreter(operators, side, noise)
        if frozen:
            interpreter.frozen = frozen[call].made
        for name in calling.inputs(case.tensors):
            interpreter.add_input(name, case.tensors[in_call(name, call)])
        for name, text in calling.numbers:
            interpreter.numbers[name] = number_of(text, given, generator, interpreter.values)
        with quiet:
            for node in case.program.nodes:
                interpreter.run(node)
        if not interpreter.values.keys() >= set(calling.returned):
            raise NoReferenceError("it returns what no node makes")
        calls.append(interpreter)
    return calls


def results_of(case: Case, calls: Sequence[Interpreter]) -> list[Tensor]:
    return [calls[call].values[name].read() for name, call in labels(case)]


class WholeReference:
    """Raises NoReferenceError if the program has no one right result."""

    def __init__(self, case: Case, operators: Mapping[str, Operator], side: Target) -> None:
        self.case, self.operators, self.side = case, operators, side
        self.calls = interpret(case, operators, side)
        self.results = results_of(case, self.calls)

    @cached_property
    def precision(self) -> str:
        """The coarsest floating dtype of any of its values."""
        used = {value.dtype for value in self.calls[0].values.values() if dtypes.is_inexact(value.dtype)}
        return max(sorted(used), key=lambda dtype: dtypes.limits(dtype).eps, default="float64")

    @cached_property
    def _noisy(self) -> list[list[Tensor]]:
        runs = []
        for number in range(NOISY_RUNS):
            runs.append(results_of(self.case, interpret(self.case, self.operators, self.side, Noise(number))))
        return runs

    def allowed(self, number: int) -> Array:
        """The error that each element of a result may have. It is infinite where rounding decides the result."""
        right = self.results[number]
        spread = np.zeros(right.shape)
        for run in self._noisy:
            if run[number].shape != right.shape:
                raise NoReferenceError("rounding decides the shape of a result")
            spread = np.maximum(spread, error_of(run[number], right.data).astype(float))
        if not dtypes.is_inexact(right.dtype):
            return np.where(spread > 0, np.inf, 0)
        # Few runs can all miss one element, but hardly all of its neighbours.
        return np.asarray(SPREAD * spread + magnitude(spread).max(initial=0) + tolerance(right.data, right.dtype))
