"""Writes a program node by node, knowing each tensor's shape and roughly its values, without computing any."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from pytest_craft.catalog.expr import Expr
from pytest_craft.catalog.schema import Operator, Param
from pytest_craft.oracle.reference import evaluate
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor, storage
from pytest_craft.sources.graph.builder import GraphBuilder
from pytest_craft.sources.graph.call import Call, InvalidCallError, Shape, Value, bind

T = TypeVar("T")
#: The least and the greatest value of a tensor.
Span = tuple[float, float]

INPUT = "x"

DTYPE = "float32"
#: Where nearly all of a standard normal sample lies, and so of what a fan-in-scaled layer makes of one.
NORMAL: Span = (-4.0, 4.0)
#: Weights are cut from this, as seeding a generator for each costs more than the rest of its node.
_POOL = np.random.default_rng(0).standard_normal(1 << 15).clip(*NORMAL).astype(DTYPE)
_OFFSETS = range(1 << 10)
_GRID = 65


@dataclass(eq=False)
class Estimate(Value):
    """A value whose tensor, unless it is a constant, only stands for its shape."""

    #: Exact enough to keep every operator inside its domain: signs are certain, and sizes are estimates.
    span: Span
    #: The operator that gives it; empty for an input.
    made_by: str = ""

    @property
    def peak(self) -> float:
        return max(-self.span[0], self.span[1])


class Network:
    """One model under construction. Where the pair lacks or does not declare a call, it raises InvalidCallError."""

    def __init__(
        self,
        operators: Mapping[str, Operator],
        declares: Callable[[Call[Estimate]], bool],
        shape: Shape,
        span: Span,
        dtype: str = DTYPE,
    ) -> None:
        self.operators = operators
        #: That of the input, the weights and every vertex.
        self.dtype = dtype
        self.builder = GraphBuilder(declares)
        self.input = self.builder.add_input(INPUT, Estimate(_ones(shape, dtype), span))
        #: Each call so far, with its result.
        self.results: dict[Call[Estimate], Estimate] = {}
        #: The tensors of the vertices so far, from which second operands are taken.
        self.earlier: Sequence[Estimate] = [self.input]
        self.variant = 0
        self._constants = 0

    def copy(self) -> Network:
        """One on which further calls can be tried."""
        other = copy.copy(self)
        other.builder, other.results = self.builder.copy(), dict(self.results)
        return other

    def pick(self, choices: Sequence[T]) -> T:
        """The next digit of the variant of the edge in hand."""
        self.variant, digit = divmod(self.variant, len(choices))
        return choices[digit]

    def _picked_choice(self, op: Operator, param: Param) -> Any:
        if not param.choice:
            raise InvalidCallError(op.name, "argument")
        return self.pick(param.choice)

    def _operator(self, name: str) -> Operator:
        if name not in self.operators:
            raise InvalidCallError(name, "mapping")
        return self.operators[name]

    def call(self, operator: str, shape: Shape, span: Span | None, /, **args: Any) -> Estimate:
        """Add a node. Choices that are left out are picked. With no span, the reference of `x` alone gives it.

        The argument `gives` is the result's dtype, where that is not the model's.
        """
        op = self._operator(operator)
        call = bind(op, args, default=self._picked_choice)
        result = Estimate(_ones(shape, args.get("gives", self.dtype)), span or NORMAL, operator)
        self.builder.append(call, [result])
        if span is None and op.reference:
            result.span = _image(op.reference, tuple(call.options.items()), _outward(args["x"].span))
        self.results[call] = result
        return result

    def several(self, operator: str, results: Sequence[tuple[Shape, Span, str]], /, **args: Any) -> Sequence[Estimate]:
        """Add a node that has several results, each with its shape, span and dtype."""
        op = self._operator(operator)
        call = bind(op, args, default=self._picked_choice)
        made = []
        for position, (shape, span, dtype) in enumerate(results):
            made.append(Estimate(_ones(shape, dtype), span, operator, position=position))
        self.builder.append(call, made)
        self.results[call] = made[0]
        return made

    def constant(self, data: Array, span: Span = NORMAL) -> Estimate:
        name = f"w{self._constants}"
        self._constants += 1
        tensor = Tensor(data.dtype.name, data)
        if data.dtype.kind == "f" and tensor.dtype != self.dtype:
            tensor = dtypes.make(data, self.dtype)
        return self.builder.add_input(name, Estimate(tensor, span))

    def noise(self, shape: Shape) -> Array:
        start = 31 * self.pick(_OFFSETS) + self._constants
        return _POOL.take(np.arange(start, start + math.prod(shape)), mode="wrap").reshape(shape)

    def weight(self, shape: Shape, fan_in: int = 1) -> Estimate:
        """Normal, with a variance of 1 / fan-in, so that a layer keeps the size of its activations."""
        return self.constant(self.noise(shape) * np.float32(fan_in**-0.5))

    def gain(self, shape: Shape) -> Estimate:
        return self.constant(1 + self.noise(shape) / np.float32(8), (0.5, 1.5))

    def partner(self, x: Estimate) -> Estimate:
        """A second operand that broadcasts to `x`: an earlier tensor, `x` itself, or a weight."""
        fitting = [each for each in self.earlier if _broadcasts(each.shape, x.shape)]
        chosen = self.pick([*fitting[-3:], None])
        return chosen or self.weight(self.pick([(x.shape[1], 1, 1), x.shape[-1:], x.shape]))

    def within(self, x: Estimate, domain: Span) -> Estimate:
        """`x`, clamped if it might leave the domain."""
        if domain[0] <= x.span[0] and x.span[1] <= domain[1]:
            return x
        low, high = max(domain[0], 2 * NORMAL[0]), min(domain[1], 2 * NORMAL[1])
        return self.call("clamp", x.shape, (low, high), x=x, low=low, high=high)

    def case(self, data: Array, gradients: bool = False, view: str = "") -> Case:
        """The model on this input, which lies in memory as `view` says."""
        case = self.builder.case(self._differentiable() if gradients else ())
        return replace(case, tensors={**case.tensors, INPUT: dtypes.make(data, self.dtype, view)})

    def _differentiable(self) -> list[Value]:
        fixed = set()
        for call in self.results:
            for param, operand in call.operands.items():
                if not self.operators[call.operator].params[param].grad:
                    fixed.add(operand)
        return [value for value in self.builder.inputs.values() if value.dtype == self.dtype and value not in fixed]


@lru_cache(maxsize=1 << 13)
def _ones(shape: Shape, dtype: str) -> Tensor:
    return Tensor(dtype, np.broadcast_to(np.ones((), storage(dtype)), shape))


def _broadcasts(shape: Shape, to: Shape) -> bool:
    return all(length in (1, wanted) for length, wanted in zip(shape, to, strict=True))


def _outward(span: Span) -> Span:
    """Widened to three significant bits, so that few spans have to be evaluated."""
    (low, low_power), (high, high_power) = math.frexp(span[0]), math.frexp(span[1])
    return math.ldexp(math.floor(low * 8) / 8, low_power), math.ldexp(math.ceil(high * 8) / 8, high_power)


@lru_cache(maxsize=1 << 13)
def _image(reference: Expr, options: tuple[tuple[str, Any], ...], span: Span) -> Span:
    grid = np.append(np.linspace(*span, _GRID), np.clip([-1.0, -0.5, 0.0, 0.5, 1.0], *span))
    values = evaluate(reference, {"x": grid, "finfo": dtypes.limits(DTYPE), "dtypes": {"x": DTYPE}, **dict(options)})
    return _outward((float(np.nanmin(values)), float(np.nanmax(values))))
