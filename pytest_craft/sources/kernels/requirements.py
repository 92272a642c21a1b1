"""What a user declares of a kernel. docs/kernels.md describes every key."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field, ValidationError

from pytest_craft.catalog.problems import first_problem, keys_of
from pytest_craft.catalog.schema import Dtypes, Interval, Record, Words
from pytest_craft.errors import UsageError, hint
from pytest_craft.program.tensor import Tensor

#: Under `overwrites`, the gradient that a backward pass is given.
COTANGENT = "cotangent"
_AXIS = re.compile(r"(\w+)\.shape\[(-?\d+)\]")


class Requirements(Record):
    contiguous: bool | Words = False
    multiple_of: dict[str, Annotated[int, Field(ge=1)]] = {}
    ranges: dict[str, Interval] = {}
    dtypes: Dtypes | None = None
    overwrites: Words = ()
    gradients: bool | Words | None = None
    second_order: bool = False

    def multiples(self, tensors: Mapping[str, Tensor]) -> dict[tuple[str, int], int]:
        """By a tensor's name and its axis, which counts from the end."""
        found = {}
        for text, step in self.multiple_of.items():
            match = _AXIS.fullmatch(text.replace(" ", ""))
            if not match:
                raise UsageError(f'multiple_of has the key "{text}". Name an axis as in "x.shape[-1]"')
            _check_name("multiple_of", match[1], list(tensors))
            shape, axis = tensors[match[1]].shape, int(match[2])
            if not -len(shape) <= axis < len(shape) or shape[axis] % step:
                raise UsageError(f"{text} is to be a multiple of {step}, and the example's shape is {list(shape)}")
            found[match[1], axis % len(shape) - len(shape)] = step
        return found


def named(choice: bool | tuple[str, ...] | None, names: list[str]) -> list[str]:
    """The tensors that a key means. True means all."""
    if isinstance(choice, tuple):
        return list(choice)
    return names if choice else []


def requirements_of(given: Mapping[str, Any], tensors: Mapping[str, Tensor]) -> Requirements:
    try:
        requirements = Requirements.model_validate(given)
    except ValidationError as error:
        raise UsageError(f"in what it requires, {first_problem(error, keys_of(Requirements))[1]}") from None
    names = list(tensors)
    for key in ("contiguous", "gradients"):
        for name in named(getattr(requirements, key), names):
            _check_name(key, name, names)
    for name in requirements.overwrites:
        _check_name("overwrites", name, [*names, COTANGENT])
    for name, (low, high) in requirements.ranges.items():
        _check_name("ranges", name, names)
        if not low <= high:
            raise UsageError(f"the range of {name} has its bounds in the wrong order")
    requirements.multiples(tensors)
    return requirements


def _check_name(key: str, name: str, names: list[str]) -> None:
    if name not in names:
        raise UsageError(f'{key} names "{name}", which is not one of {", ".join(names)}.{hint(name, names)}')
