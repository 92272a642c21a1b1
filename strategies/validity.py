"""From concrete arguments back to a layout, and whether they meet an operator's constraints."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Mapping
from typing import Any

from pytest_craft.catalog.expr import Expr
from pytest_craft.catalog.schema import BATCH, Operator
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Tensor
from pytest_craft.strategies import domains
from pytest_craft.strategies.layout import InfeasibleError, Layout, LayoutBuilder, Slot, simplest

_MAX_GUESSES = 20_000


def wishes(op: Operator, args: Mapping[str, Any]) -> dict[str, Any]:
    """What to ask of a LayoutBuilder for these arguments: their slots and options, and the sizes behind them."""
    wanted = {name: Slot(v.dtype, v.shape) if isinstance(v, Tensor) else v for name, v in args.items()}
    equations: list[tuple[Expr, int]] = []
    for name, param in op.tensors.items():
        if isinstance(param.shape, tuple) and args[name] is not None:
            shape = list(args[name].shape)
            if BATCH in param.shape:
                start = param.shape.index(BATCH)
                batch = slice(start, start + max(0, len(shape) - len(param.sizes)))
                wanted.setdefault(BATCH, tuple(shape[batch]))
                del shape[batch]
            equations += zip(param.sizes, shape, strict=False)
    free = set(op.letters)
    for size, length in equations:
        if size.text in free:
            wanted.setdefault(size.text, length)
    for size, length in sorted(equations, key=lambda equation: len(equation[0].names - wanted.keys())):
        unknown = sorted((size.names & free) - wanted.keys())
        guesses = itertools.product([*range(1, length + 17), 0], repeat=len(unknown)) if unknown else iter(())
        for values in itertools.islice(guesses, _MAX_GUESSES):
            guess = dict(zip(unknown, values, strict=True))
            with contextlib.suppress(ArithmeticError, AttributeError, LookupError, TypeError):
                if size.evaluate(wanted | guess) == length:
                    wanted |= guess
                    break
    return wanted


def layout_of(op: Operator, args: Mapping[str, Any]) -> Layout:
    """The valid layout that is nearest to the arguments'. Raises InfeasibleError."""
    return LayoutBuilder(op, op.dtype_of(dict(args)), simplest, wishes(op, args)).layout()


def shape_violation(op: Operator, args: Mapping[str, Any]) -> str:
    """Which constraint on dtypes, shapes or options the arguments break; empty if none."""
    if op.dtype_of(dict(args)) not in op.dtypes:
        return f'"{op.lead}" is {op.dtype_of(dict(args))}, which is not one of {", ".join(op.dtypes)}'
    try:
        layout = layout_of(op, args)
    except InfeasibleError:
        return "the shapes leave a parameter no valid value"
    for name, fitted in layout.items():
        value = args[name]
        if isinstance(fitted, Slot) and isinstance(value, Tensor):
            if (value.dtype, value.shape) != (fitted.dtype, fitted.shape):
                have, need = f"{value.dtype} {list(value.shape)}", f"{fitted.dtype} {list(fitted.shape)}"
                return f'"{name}" is {have} where the constraints ask for {need}'
        elif value != fitted:
            return f'"{name}" is {value!r} where the nearest valid value is {fitted!r}'
    return ""


def _generality(dtype: str) -> int:
    return ("bool", "int", "float", "complex").index(dtypes.kind(dtype))


def in_one_dtype(op: Operator, args: Mapping[str, Any]) -> dict[str, Any]:
    """Operands of several dtypes, in that of the highest kind. Among equals one that has axes decides."""
    names = [name for name in op.alike if args[name] is not None]
    first = max(names, key=lambda name: (_generality(args[name].dtype), args[name].ndim > 0))
    return {name: dtypes.make(args[name].data, args[first].dtype, args[name].view) for name in names}


def is_valid(op: Operator, case: Case) -> bool:
    """Operands of several dtypes are valid if they would be in one."""
    args = dict(case.args)
    if case.usage.mixed:
        args |= in_one_dtype(op, args)
    return not violation(op, args)


def violation(op: Operator, args: Mapping[str, Any]) -> str:
    """Which constraint the arguments break, values included; empty if none."""
    if cause := shape_violation(op, args):
        return cause
    for name, slot in layout_of(op, args).items():
        if isinstance(slot, Slot) and (cause := domains.violation(op.params[name], slot, args[name].data)):
            return f'"{name}" {cause}'
    return ""
