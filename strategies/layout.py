"""Layouts: the shapes, dtypes and options of a call, valid by construction.

One builder serves drawing, edge cases, shrinking and validation. It takes what the caller wants of some names, moves
each wish to the nearest value that the constraints allow, and asks a chooser for the rest.
"""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pytest_craft.catalog.expr import Expr
from pytest_craft.catalog.schema import BATCH, Operator, Param
from pytest_craft.errors import CraftError
from pytest_craft.program import codec

#: Picks an integer between two bounds, both included. The lower is the simpler.
Choose = Callable[[int, int], int]
Shape = tuple[int, ...]
Layout = dict[str, Any]

#: Where a mapping sets no bound. Edge cases go beyond both.
MAX_DRAWN_RANK = 4
MAX_DRAWN_SIZE = 5
_FLOAT_STEPS = 20


class InfeasibleError(Exception):
    """The choices so far leave a later parameter no valid value."""


@dataclass(frozen=True)
class Slot:
    """A tensor that has no values yet."""

    dtype: str
    shape: Shape
    #: For indices, the size of what they index.
    bound: int | None = None

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)


def simplest(low: int, high: int) -> int:
    return low


def suits_every_binding(op: Operator, layout: Layout) -> bool:
    """Whether no binding's `when` excludes the layout. A condition on values cannot be told yet."""
    for binding in op.all_bindings.values():
        with contextlib.suppress(Exception):
            if binding.when and not binding.when.evaluate(layout):
                return False
    return True


def has_free_shape(param: Param) -> bool:
    return param.tensor is not None and param.shape is None and not param.broadcast


class LayoutBuilder(Mapping[str, Any]):
    """Resolves each name when it is first used, so constraints may refer to each other in any order.

    `wanted` holds a shape or a Slot for a tensor, a shape for `...`, and a value for a size or an option. `forced`
    values are used as they are, to step outside a constraint.
    """

    def __init__(
        self,
        op: Operator,
        dtype: str,
        choose: Choose,
        wanted: Mapping[str, Any] | None = None,
        forced: Mapping[str, Any] | None = None,
        free_size: Callable[[], int] | None = None,
    ) -> None:
        self.op, self.dtype, self.choose = op, dtype, choose
        self.wanted, self.resolved = wanted or {}, dict(forced or {})
        self.free_size = free_size or (lambda: choose(1, MAX_DRAWN_SIZE))
        #: The limits that applied to each integer and axis.
        self.limits: dict[str, tuple[int, int]] = {}

    def layout(self) -> Layout:
        return {name: self[name] for name in self.op.params}

    def __iter__(self) -> Iterator[str]:
        return iter(self.resolved)

    def __len__(self) -> int:
        return len(self.resolved)

    def __getitem__(self, name: str) -> Any:
        if name not in self.resolved:
            if name in self.op.params:
                self.resolved[name] = self._param(name, self.op.params[name])
            elif name in self.op.sizes:
                self.resolved[name] = self._size(name)
            elif name == BATCH:
                self.resolved[name] = self.op.fitted_batch(
                    self._free_shape(self.wanted.get(name), 0, 2, codec.MAX_RANK)
                )
            elif name in self.op.letters:
                wish = self.wanted[name] if name in self.wanted else self.free_size()
                self.resolved[name] = self.op.fitted_size(name, wish)
        return self.resolved[name]

    def evaluate(self, expression: Expr) -> Any:
        try:
            return expression.evaluate(self)
        except (InfeasibleError, CraftError):
            raise
        except (IndexError, ZeroDivisionError):
            raise InfeasibleError from None
        except (ArithmeticError, AttributeError, LookupError, NameError, TypeError, ValueError) as error:
            raise self.op.error(f"the constraint `{expression.text}` failed: {error}", "params") from None

    def _bounds(self, bounds: tuple[Expr, Expr]) -> tuple[int, int]:
        low, high = (self._whole(self.evaluate(bound), bound) for bound in bounds)
        if low > high:
            raise InfeasibleError
        return low, high

    def _whole(self, value: Any, origin: Expr) -> int:
        try:
            if int(value) == value:
                return int(value)
        except (TypeError, ValueError, OverflowError):
            pass
        raise self.op.error(f"`{origin.text}` must give whole numbers, and gave {value!r}", "params")

    def _size(self, name: str) -> int:
        bounds, wish = self.op.sizes[name], self.wanted.get(name)
        if name not in self.op.open_sizes or not isinstance(wish, int):
            return self._integer(name, *self._bounds(bounds))
        low, high = (self._whole(self.evaluate(bound), bound) for bound in bounds)
        return self._integer(name, low, max(low, high, wish))

    def _integer(self, name: str, low: int, high: int) -> int:
        self.limits[name] = low, high
        wish = self.wanted.get(name)
        return min(max(wish, low), high) if isinstance(wish, int) else self.choose(low, high)

    def _param(self, name: str, param: Param) -> Any:
        wish = self.wanted.get(name)
        if param.optional and (wish is None if name in self.wanted else self.choose(0, 2) == 0):
            return None
        if param.tensor:
            return self._tensor(name, param, wish)
        if param.integer:
            return self._integer(name, *self._bounds(param.integer))
        if param.ints and param.length:
            (low, high), (fewest, most) = self._bounds(param.ints), self._bounds(param.length)
            if isinstance(wish, list):
                return [min(max(each, low), high) for each in (wish + [low] * fewest)[: max(fewest, len(wish))]][:most]
            return [self.choose(low, high) for _ in range(self.choose(fewest, most))]
        if param.real:
            start, stop = param.real
            if not isinstance(wish, int | float):
                wish = float(f"{start + (stop - start) * self.choose(0, _FLOAT_STEPS) / _FLOAT_STEPS:.3g}")
            return min(max(float(wish), start), stop)
        if param.choice:
            if name in self.wanted and wish in param.choice:
                return param.choice[param.choice.index(wish)]
            return param.choice[self.choose(0, len(param.choice) - 1)]
        if param.reshape:
            return self._reshape(self[param.reshape].size, wish)
        if param.value:
            return _plain(self.evaluate(param.value))
        return self._axes(name, param, wish)

    def _axes(self, name: str, param: Param, wish: Any) -> Any:
        of = self.evaluate(param.expressions[0])
        rank = of.ndim if isinstance(of, Slot) else self._whole(of, param.expressions[0])
        if param.permutation:
            if isinstance(wish, list) and sorted(wish) == list(range(rank)):
                return wish
            rest = list(range(rank))
            return [rest.pop(self.choose(0, len(rest) - 1)) for _ in range(rank)]
        if rank < 1:
            raise InfeasibleError

        def signed(number: int) -> int:
            return number if number < rank else rank - 1 - number

        if param.axis:
            self.limits[name] = -rank, rank - 1
            return min(max(wish, -rank), rank - 1) if isinstance(wish, int) else signed(self.choose(0, 2 * rank - 1))
        if not isinstance(wish, list):
            wish = [signed(self.choose(0, 2 * rank - 1)) for _ in range(self.choose(1, rank))]
            wish.sort(key=lambda axis: axis % rank)
        return list({axis % rank: axis for axis in wish if -rank <= axis < rank}.values()) or [0]

    def _reshape(self, size: int, wish: Any) -> list[int]:
        if isinstance(wish, list):
            known = math.prod(each for each in wish if each != -1)
            fits = wish.count(-1) == 1 and known > 0 and size % known == 0 if -1 in wish else known == size
            return wish if fits else [size]
        shape = []
        for _ in range(self.choose(0, MAX_DRAWN_RANK - 1)):
            divisors = [each for each in range(1, min(size, 64) + 1) if size % each == 0] or [1]
            shape.append(divisors[self.choose(0, len(divisors) - 1)])
            size //= shape[-1]
        return [*shape, -1 if size and self.choose(0, 1) else size]

    def _tensor(self, name: str, param: Param, wish: Any) -> Slot:
        allowed = param.tensor or ()
        if param.dtype:
            dtype = self[param.dtype].dtype
        elif name == self.op.lead:
            dtype = self.dtype
        elif getattr(wish, "dtype", None) in allowed:
            dtype = wish.dtype
        else:
            dtype = allowed[self.choose(0, len(allowed) - 1)]
        shape = self._shape(name, param, getattr(wish, "shape", wish))
        if any(size < 0 for size in shape):
            raise InfeasibleError
        try:
            codec.check_shape(shape)
        except ValueError as error:
            if self.wanted:
                raise InfeasibleError from None
            raise self.op.error(f'"{name}": {error}', "params") from None
        bound = self._whole(self.evaluate(param.index), param.index) if param.index else None
        if bound is not None and bound < 1 and all(shape):
            raise InfeasibleError
        return Slot(dtype, shape, bound)

    def _shape(self, name: str, param: Param, wish: Shape | None) -> Shape:
        if isinstance(param.shape, Expr):
            value = self.evaluate(param.shape)
            sizes = value.shape if isinstance(value, Slot) else value if isinstance(value, Sequence) else [value]
            return tuple(self._whole(size, param.shape) for size in sizes)
        if param.shape is not None:
            parts = (
                (self._whole(self.evaluate(entry), entry),) if isinstance(entry, Expr) else self[BATCH]
                for entry in param.shape
            )
            return tuple(size for part in parts for size in part)
        if param.broadcast:
            return self._broadcast(self[param.broadcast].shape, wish)
        if param.rank:
            return self._free_shape(wish, *param.rank, param.rank[1])
        return self._free_shape(wish, int(name in self.op.measured), MAX_DRAWN_RANK, codec.MAX_RANK)

    def _free_shape(self, wish: Shape | None, least: int, most_drawn: int, most: int) -> Shape:
        if wish is None:
            return tuple(self.free_size() for _ in range(self.choose(least, most_drawn)))
        shape = (1,) * (least - len(wish)) + tuple(wish)
        return shape[max(0, len(shape) - most) :]

    def _broadcast(self, base: Shape, wish: Shape | None) -> Shape:
        # Two tensors that each stretched an axis of the base would not broadcast with one another.
        stretches = self.op.elementwise and sum(bool(each.broadcast) for each in self.op.tensors.values()) == 1
        if wish is None:
            if self.choose(0, 1) == 0:
                return base
            kept = base[self.choose(0, len(base)) :]
            return tuple(self.free_size() if n == 1 and stretches else (n, n, 1)[self.choose(0, 2)] for n in kept)
        extra = max(0, len(wish) - len(base))
        pairs = zip(wish[extra:], base[max(0, len(base) - len(wish)) :], strict=True)
        fitted = tuple(own if own == 1 or (size == 1 and stretches) else size for own, size in pairs)
        return wish[:extra] + fitted if stretches else fitted


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple | range):
        return [_plain(each) for each in value]
    return value.tolist() if hasattr(value, "tolist") else value
