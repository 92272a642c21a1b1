"""Calls of the catalogue's operators, and the values that they take and give. Neither has a name yet."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from pytest_craft.catalog.schema import Operator, Param
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Tensor

Shape = tuple[int, ...]


@dataclass(eq=False)
class Value:
    """An input of a program, or a result of a call. A source may subclass it to track more."""

    tensor: Tensor
    #: Its place among the results of a call that has several.
    position: int | None = field(default=None, kw_only=True)
    shape: Shape = field(init=False)

    def __post_init__(self) -> None:
        self.shape = self.tensor.data.shape

    @property
    def dtype(self) -> str:
        return self.tensor.dtype

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return self.tensor.data.size

    @property
    def floating(self) -> bool:
        return dtypes.kind(self.dtype) == "float"

    @cached_property
    def finite(self) -> bool:
        return bool(np.isfinite(self.tensor.data).all())


V = TypeVar("V", bound=Value, covariant=True)


@dataclass(eq=False)
class Call(Generic[V]):
    operator: str
    operands: Mapping[str, V]
    #: The other parameters. An absent tensor is an option that is None.
    options: Mapping[str, Any]
    #: Where in a model the call is made.
    scope: str = ""

    @property
    def arguments(self) -> dict[str, Any]:
        """Tensors and options, as a reference takes them."""
        tensors = {param: value.tensor for param, value in self.operands.items()}
        return {**tensors, **self.options}

    def __getattr__(self, name: str) -> Any:
        """An argument, as expressions read it: `node.stride`, `node.weight.shape`."""
        for arguments in (self.operands, self.options):
            if name in arguments:
                return arguments[name]
        raise AttributeError(f'{self.operator} has no parameter "{name}"')


class InvalidCallError(Exception):
    """A call breaks a requirement. `operand` is the value at fault, if it is one alone."""

    def __init__(self, operator: str, requirement: str, operand: Value | None = None) -> None:
        super().__init__(f"{operator}: {requirement}")
        self.operand = operand


#: Gives the argument for a parameter that a call leaves out, and that has no `default`.
Default = Callable[[Operator, Param], Any]


def first_choice(op: Operator, param: Param) -> Any:
    """The first value of a choice, and None for any other parameter."""
    if param.choice:
        return param.choice[0]
    return None


def bind(op: Operator, args: Mapping[str, Any], scope: str = "", default: Default = first_choice) -> Call[Any]:
    """A call with an argument for each parameter, in the catalogue's order. Any other of `args` is ignored."""
    args = {**args, **op.omitted(args)}
    operands = {}
    options = {}
    for name, param in op.params.items():
        argument = args[name] if name in args else default(op, param)
        if isinstance(argument, Value):
            operands[name] = argument
        else:
            options[name] = argument
    return Call(op.name, operands, options, scope)
