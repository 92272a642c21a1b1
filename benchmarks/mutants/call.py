"""One call of a mutated API, as a fault sees it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .backends import Backend, Function


class Option(NamedTuple):
    """An argument that may come by position or by name. One that is only a keyword has no position."""

    name: str
    position: int | None = None
    default: Any = None


@dataclass
class Operand:
    backend: Backend
    tensor: Any

    @cached_property
    def values(self) -> np.ndarray:
        return self.backend.read(self.tensor)

    @property
    def dtype(self) -> str:
        return self.backend.dtype(self.tensor)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.tensor.shape)

    @property
    def strides(self) -> tuple[int, ...]:
        return self.backend.strides(self.tensor)

    @property
    def offset(self) -> int:
        return self.backend.offset(self.tensor)


class Call:
    """Making one runs the real function."""

    def __init__(
        self,
        backend: Backend,
        real: Function,
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        in_place: bool,
        note: Callable[[str], None],
    ) -> None:
        self.backend, self.real, self.args = backend, real, args
        #: Logs an event, for a fault that acts after the call has returned.
        self.note = note
        self.kwargs = {name: value for name, value in kwargs.items() if name != "out"}
        #: The tensors among the arguments, in order, without `out`.
        self.operands = self._tensors([args, list(self.kwargs.values())])
        self.mode = backend.mode([each.tensor for each in self.operands])
        #: The tensor that the caller wants the result in.
        self.destination: Operand | None = None
        if in_place:
            self.destination = self.operands[0]
        elif backend.adapter.is_tensor(kwargs.get("out")):
            self.destination = Operand(backend, kwargs["out"])
        if self.destination and not self.mode:
            for operand in [self.destination, *self.operands]:
                _ = operand.values  # Read before the call overwrites them.
        self.result = real(*args, **kwargs)
        self.outputs = self._tensors(self.result)

    def _tensors(self, value: Any) -> list[Operand]:
        return [Operand(self.backend, each) for each in leaves(value) if self.backend.adapter.is_tensor(each)]

    @property
    def x(self) -> Operand:
        return self.operands[0]

    @property
    def right(self) -> np.ndarray:
        """A copy of the right values of the first output."""
        return self.outputs[0].values.copy()

    def option(self, option: Option) -> Any:
        if option.position is not None and option.position < len(self.args):
            return self.args[option.position]
        return self.kwargs.get(option.name, option.default)

    def run(self, tensors: Mapping[int, Any], options: Mapping[Option, Any] | None = None) -> Any:
        """The real function's result with other tensors for some operands, by number, and with other options."""
        numbers = iter(range(len(self.operands)))

        def replace(value: Any) -> Any:
            if self.backend.adapter.is_tensor(value):
                return tensors.get(next(numbers), value)
            return value

        args = list(mapped(replace, self.args))
        kwargs = {name: mapped(replace, value) for name, value in self.kwargs.items()}
        for option, value in (options or {}).items():
            if option.position is not None and option.position < len(args):
                args[option.position] = value
            else:
                kwargs[option.name] = value
        return self.real(*args, **kwargs)

    def values_with(
        self,
        arrays: Mapping[int, np.ndarray] | None = None,
        options: Mapping[Option, Any] | None = None,
        dtypes: Mapping[str, str] | None = None,
    ) -> np.ndarray:
        """The values of the first output, on new tensors. `dtypes` maps an operand's dtype to another."""
        tensors = {}
        for number, operand in enumerate(self.operands):
            values = (arrays or {}).get(number, operand.values)
            tensors[number] = self.backend.make(values, (dtypes or {}).get(operand.dtype, operand.dtype))
        return self._tensors(self.run(tensors, options))[0].values

    def with_output(self, number: int, tensor: Any) -> Any:
        """The result, with another tensor for one output."""

        def replace(value: Any) -> Any:
            if value is self.outputs[number].tensor:
                return tensor
            return value

        return mapped(replace, self.result)


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple):
        for each in value:
            yield from leaves(each)
    else:
        yield value


def mapped(function: Callable[[Any], Any], value: Any) -> Any:
    """The same nest of lists and tuples, with the function applied to each leaf."""
    if not isinstance(value, list | tuple):
        return function(value)
    items = [mapped(function, each) for each in value]
    return getattr(value, "_make", type(value))(items)


def are_equal(first: np.ndarray, second: np.ndarray) -> bool:
    return np.array_equal(first, second, equal_nan=True)
