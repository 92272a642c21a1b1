"""Views, `out=` and higher derivatives, built from what an adapter offers. Scripts copy these functions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pytest_craft.program.tensor import complex_cotangent
from pytest_craft.runner.adapters.common import flatten

Function = Callable[..., Any]
#: What memory holds where no element lies. It is exact in every dtype, and far from ordinary values.
FILLER = 77


def viewed(adapter: Any, values: Any, dtype: str, strides: Sequence[int], offset: int) -> Any:
    """A tensor of the values, with these strides. A framework that has no views gets a plain one."""
    if not values.size or not hasattr(adapter, "as_strided"):
        return adapter.tensor(values.copy(), dtype)
    places = offset + np.tensordot(np.array(strides, int), np.indices(values.shape), 1)
    memory = np.full(places.max() + 2, FILLER).astype(values.dtype)
    memory[places] = values
    return adapter.as_strided(adapter.tensor(memory, dtype), list(values.shape), list(strides), offset)


def to_overwrite(adapter: Any, result: Any, operand: Any) -> Any:
    """The operand, if it has the result's shape and dtype."""
    if (tuple(operand.shape), operand.dtype) != (tuple(result.shape), result.dtype):
        raise TypeError("the result does not fit the operand")
    return operand


def to_fill(adapter: Any, result: Any, view: str) -> Any:
    """A tensor of the result's shape and dtype, whose values are not the result's."""
    values, dtype = adapter.to_numpy(result)
    spare = np.full(values.shape, FILLER).astype(values.dtype)
    if view == "transposed":
        return viewed(adapter, spare, dtype, [each // spare.itemsize for each in spare.copy("F").strides], 0)
    step = 2 if view else 1
    return viewed(adapter, spare, dtype, [step * each // spare.itemsize for each in spare.strides], 0)


def shared_memory(adapter: Any, function: Function, make_arguments: Callable[[], list[Any]]) -> list[int]:
    """The arguments whose memory a result lies in. -1 stands for a result of the call before."""
    before = make_arguments()
    earlier = flatten(function(*before))
    arguments = make_arguments()
    results = flatten(function(*arguments))
    found = set()
    for number, owner in [*enumerate(arguments), *((-1, each) for each in earlier)]:
        for result in results:
            if not (adapter.is_tensor(owner) and adapter.is_tensor(result)) or 0 in (*owner.shape, *result.shape):
                continue
            size = 1
            if number >= 0:
                size = int(np.prod(owner.shape)) * adapter.item_size(owner)
            if 0 <= adapter.address(result) - adapter.address(owner) < size:
                found.add(number)
    return sorted(found)


def gradients_of(adapter: Any, function: Function, wrt: list[int]) -> Function:
    def gradients(*args: Any) -> Any:
        return adapter.vjp(function, list(args), wrt)

    return gradients


def weighing(adapter: Any, weights: Callable[[tuple[int, ...]], Any]) -> Function:
    """From an output to its cotangent."""

    def weigh(output: Any) -> Any:
        dtype = adapter.dtype_name(output)
        values = weights(tuple(output.shape))
        if "complex" in dtype:
            values = complex_cotangent(tuple(output.shape))
        return adapter.tensor(np.array(values, dtype.replace("bfloat16", "float32")), dtype)

    return weigh


def differentiated(
    adapter: Any, mode: str, function: Function, args: list[Any], wrt: list[int], weigh: Function, along: list[Any]
) -> list[Any]:
    """A derivative `along` a direction for each of `wrt`. None stands for zeros.

    Forward modes give one for each output. The others give the Hessian of the weighted outputs times the direction.
    """

    def tangents(*given: Any) -> Any:
        return adapter.jvp(function, list(given), wrt, along)

    def gradients(*given: Any) -> Any:
        return adapter.pullback(function, list(given), wrt, weigh, again=mode.partition("-")[0])

    def slope(*given: Any) -> Any:
        pairs = zip(gradients(*given), along, strict=True)
        return [gradient * direction for gradient, direction in pairs if gradient is not None]

    if mode == "reverse-reverse":
        return list(adapter.pullback(slope, args, wrt, weighing(adapter, np.ones), again=""))
    inner = {"forward": function, "forward-forward": tangents, "forward-reverse": gradients}[mode]
    return list(adapter.jvp(inner, args, wrt, along))
