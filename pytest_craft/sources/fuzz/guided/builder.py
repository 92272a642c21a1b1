"""Writes a program node by node, knowing each tensor's shape and roughly its values, without computing any."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from pytest_craft.catalog.expr import Expr
from pytest_craft.catalog.schema import Operator
from pytest_craft.oracle.reference import evaluate
from pytest_craft.program import dtypes
from pytest_craft.program.case import Node
from pytest_craft.program.tensor import Array, Tensor

T = TypeVar("T")
Shape = tuple[int, ...]
Span = tuple[float, float]

DTYPE = "float32"
#: Where nearly all of a standard normal sample lies, and so of what a fan-in-scaled layer makes of one.
NORMAL: Span = (-4.0, 4.0)
#: Weights are cut from this, as seeding a generator for each costs more than the rest of its node.
_POOL = np.random.default_rng(0).standard_normal(1 << 15).clip(*NORMAL).astype(DTYPE)
_OFFSETS = range(1 << 10)
_GRID = 65


class UnfitError(Exception):
    """The catalogue lacks an operator, or a binding of the pair does not declare a call."""


class Value(NamedTuple):
    name: str
    shape: Shape
    #: Exact enough to keep every operator inside its domain: signs are certain, and sizes are estimates.
    span: Span

    @property
    def top(self) -> float:
        return max(-self.span[0], self.span[1])


class Builder:
    def __init__(self, operators: Mapping[str, Operator], declares: Callable[[Node, Builder], bool], x: Value) -> None:
        self.operators, self.declares, self.input = operators, declares, x
        self.nodes: list[Node] = []
        self.tensors: dict[str, Tensor] = {}
        self.values = {x.name: x}
        #: The tensors of the vertices so far, from which second operands are taken.
        self.earlier: Sequence[Value] = [x]
        self.variant = 0

    def pick(self, choices: Sequence[T]) -> T:
        """The next digit of the variant of the edge in hand."""
        self.variant, digit = divmod(self.variant, len(choices))
        return choices[digit]

    def call(self, operator: str, shape: Shape, span: Span | None, /, **args: Any) -> Value:
        """Add a node. Choices that are left out are picked. With no span, the reference of `x` alone gives it."""
        if (op := self.operators.get(operator)) is None:
            raise UnfitError(operator)
        inputs, options = {}, {}
        for name, param in op.params.items():
            if name not in args and not param.choice:
                raise UnfitError(operator)
            value = args[name] if name in args else self.pick(param.choice or ())
            if isinstance(value, Value):
                inputs[name] = value.name
            else:
                options[name] = value
        node = Node(operator, inputs, options, f"v{len(self.nodes)}")
        if not self.declares(node, self):
            raise UnfitError(operator)
        self.nodes.append(node)
        if span is None:
            span = _image(op.reference, tuple(options.items()), _outward(args["x"].span)) if op.reference else NORMAL
        self.values[node.output] = Value(node.output, shape, span)
        return self.values[node.output]

    def constant(self, data: Array, span: Span = NORMAL) -> Value:
        value = Value(f"w{len(self.tensors)}", data.shape, span)
        self.tensors[value.name] = Tensor(data.dtype.name, data)
        self.values[value.name] = value
        return value

    def noise(self, shape: Shape) -> Array:
        start = 31 * self.pick(_OFFSETS) + len(self.tensors)
        return _POOL.take(np.arange(start, start + math.prod(shape)), mode="wrap").reshape(shape)

    def weight(self, shape: Shape, fan_in: int = 1) -> Value:
        """Normal, with a variance of 1 / fan-in, so that a layer keeps the size of its activations."""
        return self.constant(self.noise(shape) * np.float32(fan_in**-0.5))

    def gain(self, shape: Shape) -> Value:
        return self.constant(1 + self.noise(shape) / np.float32(8), (0.5, 1.5))

    def partner(self, x: Value) -> Value:
        """A second operand that broadcasts to `x`: an earlier tensor, `x` itself, or a weight."""
        fitting = [each for each in self.earlier if all(a in (1, b) for a, b in zip(each.shape, x.shape, strict=True))]
        chosen = self.pick([*fitting[-3:], None])
        return chosen or self.weight(self.pick([(x.shape[1], 1, 1), x.shape[-1:], x.shape]))

    def within(self, x: Value, domain: Span) -> Value:
        """`x`, clamped if it might leave the domain."""
        if domain[0] <= x.span[0] and x.span[1] <= domain[1]:
            return x
        low, high = max(domain[0], 2 * NORMAL[0]), min(domain[1], 2 * NORMAL[1])
        return self.call("clamp", x.shape, (low, high), x=x, low=low, high=high)


def _outward(span: Span) -> Span:
    """Widened to three significant bits, so that few spans have to be evaluated."""
    (low, low_power), (high, high_power) = math.frexp(span[0]), math.frexp(span[1])
    return math.ldexp(math.floor(low * 8) / 8, low_power), math.ldexp(math.ceil(high * 8) / 8, high_power)


@lru_cache(maxsize=1 << 13)
def _image(reference: Expr, options: tuple[tuple[str, Any], ...], span: Span) -> Span:
    grid = np.append(np.linspace(*span, _GRID), np.clip([-1.0, -0.5, 0.0, 0.5, 1.0], *span))
    values = evaluate(reference, {"x": grid, "finfo": dtypes.limits(DTYPE), "dtypes": {"x": DTYPE}, **dict(options)})
    return _outward((float(np.nanmin(values)), float(np.nanmax(values))))
