"""Programs that a compiler simplifies: identities, inverses, constants, casts, and orders that ties decide."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.sources.fuzz.programs import steps
from pytest_craft.sources.fuzz.programs.draft import Draft, Operand
from pytest_craft.sources.fuzz.programs.palette import words

_NEUTRAL = {"add": 0, "sub": 0, "mul": 1, "div": 1, "pow": 1}
_ALGEBRA = words("add sub mul div pow maximum minimum floor_divide remainder fmod eq ne lt ge bitwise_and bitwise_xor")
#: Rewrites join two of a group, in either order, or one with itself.
_RELATED = (
    words("neg abs relu sign square sqrt rsqrt reciprocal"),
    words("exp log log1p expm1 sqrt sigmoid softmax log_softmax softplus logit"),
    words("floor ceil round trunc clamp hardtanh relu6 neg bitwise_not logical_not"),
    words("transpose permute reshape flatten unsqueeze squeeze broadcast_to flip roll tile"),
    words("slice narrow select split chunk unbind cat concat stack pad_constant gather flip"),
    words("sum mean amax amin prod cumsum sort broadcast_to pad_constant transpose cat"),
)
#: Monotonic functions. Those that are flat somewhere make ties.
_FLAT = words("relu relu6 floor ceil round trunc sign clamp hardtanh")
_STRICT = words("neg exp tanh sigmoid softplus elu erf atan sinh softsign")
_ORDERING = {"argmax": 3, "argmin": 3} | dict.fromkeys(
    words("amax amin max min sort argsort topk cummax max_pool2d"), 1
)
_ON_INTEGERS = ("add", "sub", "mul", "floor_divide", "trunc_divide", "remainder", "fmod", "maximum", "minimum", "gt")
_CAST_TO = (*dtypes.CLASSES["real"], "bool")


def folds(draft: Draft) -> Case:
    choices = draft.choices
    name = choices.pick("fold", {name: share for name, (share, _) in _FOLDS.items()})
    draft.has_specials = name in ("algebra", "related") and choices.chance(0.2)
    draft.has_gradients = not draft.has_specials and name in ("algebra", "related", "shared") and choices.chance(0.25)
    dtype = choices.pick(f"dtype of {name}", steps.REALS)
    x = draft.input(dtype, steps.small_shape(draft), choices.any(("normal", "ties", "wide", "uniform")))
    if draft.has_specials and dtypes.is_inexact(dtype):
        data = draft.data(x)
        data.reshape(-1)[choices.rng.integers(0, data.size, 4)] = [np.inf, -np.inf, np.nan, 0]
        x = draft.holding(dtypes.make(data, dtype))
    result = _FOLDS[name][1](draft, x)
    return draft.case([draft.perhaps(steps.consumer, result, 0.3)])


def unchanged(draft: Draft, x: str) -> str:
    """A new tensor with the values of `x`."""
    dtype, rank = draft.dtype(x), len(draft.shape(x))
    way = draft.choices.pick("unchanged", {"neutral": 4, "twice": 1, "cast": 1, "pad": 0.5, "tile": 0.5, "roll": 0.5})
    if way == "neutral":
        name = steps.one_of(draft, "neutral", x, list(_NEUTRAL))
        return draft.call(name, x=x, y=_constant(draft, x, _NEUTRAL[name], may_differ=False))
    if way == "twice":
        return draft.call("neg", x=draft.call("neg", x=x))
    if way == "cast":
        return steps.cast(draft, steps.cast(draft, x, "float32" if dtype == "float64" else "float64"), dtype)
    if way == "pad":
        return draft.apply("pad_constant", x, forced={"pad": [0, 0]})
    if way == "tile":
        return draft.call("tile", x=x, repeats=[1] * rank)
    return draft.call("roll", x=x, axes=[0], shifts=[0])


def _constant(draft: Draft, x: str, number: float, may_differ: bool = True) -> Operand:
    """As a Python number or a tensor. One that may differ from `x` is at times larger, or of another dtype."""
    choices, dtype, shape = draft.choices, draft.dtype(x), list(draft.shape(x))
    if choices.pick("constant", ("number", "tensor")) == "number":
        return float(number) if choices.chance(0.3) and (may_differ or dtypes.is_inexact(dtype)) else number
    if may_differ:
        shape = choices.any((shape, shape, [], [2, *shape]))
        dtype = choices.any((dtype, dtype, dtype, "float32", "float64", "int64"))
    if number in (0, 1):
        return draft.call("ones" if number else "zeros", shape=shape, dtype=dtype)
    return draft.call("full", shape=shape, dtype=dtype, n=0, fill=number if dtypes.is_inexact(dtype) else int(number))


def _algebra(draft: Draft, x: str) -> str:
    choices = draft.choices
    for _ in range(choices.between(1, 2)):
        name = steps.one_of(draft, "algebra", x, _ALGEBRA)
        other = choices.pick(f"{name} with", ("itself", 0, 1, -1, 2, 0.5))
        operands = [x, x if other == "itself" else _constant(draft, x, other)]  # type: ignore[arg-type]
        first, second = operands[:: choices.any((1, 1, -1))]
        x = draft.call(name, x=first, y=second)
    return x


def _related(draft: Draft, x: str) -> str:
    group = draft.choices.any(_RELATED)
    name = steps.one_of(draft, "related", x, group)
    for _ in range(draft.choices.any((1, 1, 2))):
        x = draft.apply(name, x)
        name = steps.one_of(draft, f"after {name}", x, [name, *group])
    return draft.apply(name, x)


def _ordering(draft: Draft, x: str) -> str:
    """A monotonic function keeps the order of values, so a compiler may leave it out or move it."""
    functions = draft.choices.any((_FLAT, _FLAT, _FLAT, _STRICT))
    y = draft.apply(steps.one_of(draft, "monotonic", x, functions), x)
    name = draft.choices.pick("ordering", _ORDERING)
    return draft.apply(name, y, stable=True)


def _casts(draft: Draft, x: str) -> str:
    first = draft.dtype(x)
    x = steps.cast(draft, draft.perhaps(steps.pointwise, x, 0.4), draft.choices.pick(f"from {first}", _CAST_TO))
    x = draft.perhaps(steps.pointwise, x, 0.4)
    return steps.cast(draft, x, draft.choices.any((first, first, *_CAST_TO[:: draft.choices.between(1, 3)])))


def _constants(draft: Draft, x: str) -> str:
    """A tensor that the compiler knows beforehand, worked on and then used with an input."""
    choices, shape = draft.choices, draft.shape(x)
    dtype = choices.pick("constant dtype", {"int64": 3, "int32": 1, "float32": 2, "uint8": 0.5, "bool": 0.5})
    if choices.chance(0.6) and dtype != "bool":
        start, step = choices.between(0 if dtype == "uint8" else -9, 5), choices.any((1, 1, 2, 3, -1))
        known = draft.call("arange", dtype=dtype, start=start, stop=start + step * shape[-1], step=step, n=0, span=0)
    else:
        fill = choices.any((1, 3, 100, -7, 2.5, 0))
        known = draft.call("full", shape=list(shape), dtype=dtype, n=0, fill=np.array(fill).astype(dtype).item())
    for _ in range(choices.between(1, 3)):
        known = draft.perhaps(choices.any((_integer_step, _integer_step, _any_cast, steps.consumer)), known)
    if draft.dtype(known) == "int64" and len(draft.shape(known)) == 1 and choices.chance(0.5):
        return draft.call("gather", x=x, axis=-1, index=draft.call("remainder", x=known, y=shape[-1]))
    if draft.dtype(known) == "bool":
        return draft.call("where", condition=known, x=x, y=steps.with_number(draft, x))
    return draft.call(choices.any(("add", "mul")), x=x, y=steps.cast(draft, known, draft.dtype(x)))


def _integer_step(draft: Draft, x: str) -> str:
    return steps.with_number(draft, x, _ON_INTEGERS)


def _any_cast(draft: Draft, x: str) -> str:
    return steps.cast(draft, x, draft.choices.any(_CAST_TO))


def _shared(draft: Draft, x: str) -> str:
    """One operator twice on one tensor, with its other arguments drawn anew, which a compiler may factor or merge."""
    shares = dict.fromkeys(("mul", "div", "pow", "matmul", "exp", "sum", "softmax", "cumsum", "roll", "clamp"), 1.0)
    name = draft.choices.pick("shared", shares)
    first = draft.apply(name, x)
    second = draft.apply(name, draft.choices.any((x, x, draft.perhaps(steps.with_number, x))))
    return draft.call(steps.one_of(draft, "joining", first, (*steps.ARITHMETIC, "maximum")), x=first, y=second)


_FOLDS: dict[str, tuple[float, Callable[[Draft, str], str]]] = {
    "algebra": (2, _algebra),
    "related": (3, _related),
    "ordering": (2, _ordering),
    "casts": (2, _casts),
    "constants": (2.5, _constants),
    "shared": (1, _shared),
}
