"""A traced definition, evaluated by the references of the operators that it calls."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pytest_craft.catalog.expr import Expr
from pytest_craft.catalog.schema import Operator
from pytest_craft.oracle.arithmetic.array import Traced, lifted, plain, result, traced_in
from pytest_craft.oracle.arithmetic.run import Rounding, Run, magnitude
from pytest_craft.oracle.reference import Values, evaluate, holds, widen
from pytest_craft.program import dtypes
from pytest_craft.runner.adapters.common import flatten
from pytest_craft.runner.target import Target

#: Values that are fewer than this many `eps` apart may be ranked either way.
_TIED = 8
_SUMS_OF_PRODUCTS = ("matmul", "mm", "bmm", "einsum", "linear", "scaled_dot_product_attention")
#: Their references subtract the maximum first, and so lose less than the usual kernel does.
_LESS_A_LOGSUMEXP = ("log_softmax", "cross_entropy", "soft_cross_entropy")


@dataclass(frozen=True)
class _Call:
    op: Operator
    options: Mapping[str, Any]
    #: Each as a name and a dtype.
    inputs: Mapping[str, tuple[str, str]]
    outputs: list[tuple[str, str]]
    #: Whether it depends on no floating input, as a table of angles does not. It is rounded in its own dtype.
    is_table: bool

    @cached_property
    def dtype(self) -> str:
        """That of its floating result; empty if it has none."""
        return next((dtype for _, dtype in self.outputs if dtypes.is_inexact(dtype)), "")

    @cached_property
    def is_float_cast(self) -> bool:
        return self.op.name == "cast" and dtypes.kind(self.outputs[0][1]) == "float"

    @cached_property
    def rounds(self) -> bool:
        if self.is_float_cast:
            return self.inputs["x"][1] not in dtypes.HALVES or self.dtype in dtypes.HALVES
        return bool(self.dtype) and self.op.accuracy != "exact"

    @cached_property
    def names(self) -> Values:
        """What its reference sees beside its tensors."""
        given = {param: dtype for param, (_, dtype) in self.inputs.items()}
        return {**self.options, "dtypes": given, "finfo": dtypes.limits(self.dtype or "float32")}


class Program:
    """The trace of one layout; or of one case, if the definition `reads_values` in Python."""

    def __init__(self, traced: Mapping[str, Any], floating: list[str], operators: Mapping[str, Operator]) -> None:
        self.inputs: dict[str, str] = traced["inputs"]
        self.constants = {name: widen(each.data) for name, each in traced["constants"].items()}
        self.outputs = [name for name, _ in traced["outputs"]]
        self.dtypes = [dtype for _, dtype in traced["outputs"]]
        self.reads_values: bool = traced["reads_values"]
        self.calls: list[_Call] = []
        varying = {self.inputs[name] for name in floating}
        for node in traced["nodes"]:
            is_table = varying.isdisjoint(name for name, _ in node["inputs"].values())
            self.calls.append(
                _Call(operators[node["operator"]], node["options"], node["inputs"], node["outputs"], is_table)
            )
            if not is_table:
                varying.update(name for name, _ in node["outputs"])

    @property
    def obstacle(self) -> str:
        """Why its operators' references cannot stand for it; empty if they can."""
        for call in self.calls:
            if call.op.reference is None:
                return f"{call.op.name} has no reference"
            if call.op.accuracy == "normwise" and not call.is_table:
                return f"{call.op.name} is accurate only relative to its largest element"
        return ""

    @cached_property
    def rounded_in(self) -> set[str]:
        """The dtypes in which the definition itself computes."""
        return {call.dtype for call in self.calls if call.rounds and not call.is_table}

    def evaluate(self, values: Mapping[str, Any], scope: dict[str, Any]) -> list[Any]:
        def compute(reference: Expr, arguments: Values) -> Any:
            return reference.evaluate(arguments, scope)

        named = self._named(values)
        for _ in self._steps(named, compute):
            pass
        return [named[name] for name in self.outputs]

    def is_ambiguous(self, values: Values, side: Target) -> bool:
        """Whether a step has more than one right answer, as the index of tied values or of a repeated write has."""
        used = {*self.outputs, *(name for call in self.calls for name, _ in call.inputs.values())}
        for call, arguments in self._steps(self._named(values), evaluate):
            ranks = [name for name, dtype in call.outputs if not dtypes.is_inexact(dtype)]
            may_choose = call.op.observe and (call.op.accuracy != "exact" or not used.isdisjoint(ranks))
            if may_choose and _has_ties(arguments, values["finfo"].eps):
                return True
            for convention in call.op.conventions if call.op.accuracy == "exact" else ():
                is_open = convention.check == "value" and not convention.is_stated and convention.covers(side.is_a)
                if is_open and holds(convention.when, arguments).any():
                    return True
        return False

    def drops_garbage(self, values: Values) -> bool:
        """Whether a step makes a NaN, or sums products of an infinity. A later one may then select something else."""
        for call, arguments in self._steps(self._named(values), evaluate):
            for param, (_, dtype) in call.inputs.items():
                is_factor = call.op.name in _SUMS_OF_PRODUCTS and param != "bias"
                is_garbage = ~np.isfinite(arguments[param]) if is_factor else np.isnan(arguments[param])
                if dtypes.is_inexact(dtype) and is_garbage.any():
                    return True
        return False

    def _named(self, values: Mapping[str, Any]) -> Values:
        return self.constants | {inner: values[name] for name, inner in self.inputs.items()}

    def _steps(self, named: Values, compute: Callable[[Expr, Values], Any]) -> Iterator[tuple[_Call, Values]]:
        """Each call with its arguments, after its outputs have been added to `named`."""
        run = next((each.run for each in traced_in(list(named.values()))), None)
        for call in self.calls:
            arguments = call.names | {param: named[name] for param, (name, _) in call.inputs.items()}
            with _as_table(call, arguments, run):
                if call.is_float_cast:
                    results = [_as_float(arguments["x"], call.is_table and call.rounds)]
                else:
                    assert call.op.reference is not None
                    results = flatten(compute(call.op.reference, arguments))
            if run and call.op.name in _LESS_A_LOGSUMEXP and isinstance(results[0], Traced):
                results = [_less_a_logsumexp(arguments["x"], results[0])]
            for (name, dtype), value in zip(call.outputs, results, strict=True):
                named[name] = _held(value, dtype)
            yield call, arguments


@contextlib.contextmanager
def _as_table(call: _Call, arguments: Values, run: Run | None) -> Iterator[None]:
    """Have a table's arithmetic rounded too, although no traced array goes into it."""
    if run is None or not (call.is_table and call.rounds):
        yield
        return
    for param, (_, dtype) in call.inputs.items():
        if dtypes.is_inexact(dtype):
            arguments[param] = lifted(arguments[param], run)
    before, run.rounding = run.rounding, Rounding.of(call.dtype)
    try:
        yield
    finally:
        run.rounding = before


def _as_float(x: Any, is_rounded: bool) -> Any:
    """A cast loses nothing in the exact result. The budget allows for it."""
    if isinstance(x, Traced):
        return Traced(x.run.round(x.data), x.run) if is_rounded else x
    return x if x.dtype.kind == "f" else x.real.astype(np.float64)


def _less_a_logsumexp(x: Any, y: Traced) -> Traced:
    """A kernel that forms `logsumexp(x)` and subtracts it rounds at the size of `x`, however small the difference."""

    def size() -> float:
        terms = math.sqrt(x.shape[0]) if not y.ndim else 1
        share = y.run.rounding.accumulator_unit / y.run.rounding.unit
        return float(share * terms * magnitude(plain(x)).max(initial=0))

    return result(y.run, y.run.textbook(y.data, size), (y, Traced.detached))


def _held(value: Any, dtype: str) -> Any:
    if isinstance(value, Traced):
        return value
    data = np.asarray(value)
    if not dtypes.is_inexact(dtype):
        return data.astype(dtype)
    return data.astype(np.result_type(data.dtype, np.float64))


def _has_ties(arguments: Values, eps: float) -> bool:
    x, axis = arguments.get("x"), arguments.get("axis")
    if x is None or "axis" not in arguments or not x.ndim:
        return True
    ordered = np.sort(x.astype(float), axis)
    axis = -1 if axis is None else axis
    scale = np.abs(np.delete(ordered, 0, axis))
    return not (np.diff(ordered, axis=axis) > _TIED * eps * scale).all()
