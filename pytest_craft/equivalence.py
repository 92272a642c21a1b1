"""Asserting, in a user's own test, that one call on given inputs agrees."""

from __future__ import annotations

import atexit
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from pytest_craft.catalog.loader import Catalog, build_operator
from pytest_craft.catalog.schema import Operator, Param
from pytest_craft.engine.backends.participation import why_bypassed
from pytest_craft.engine.finding import make_finding
from pytest_craft.engine.mistakes import guarded
from pytest_craft.engine.options import Options, load_options
from pytest_craft.engine.task import item_id
from pytest_craft.engine.trial import Trial
from pytest_craft.errors import UsageError, hint
from pytest_craft.oracle.verdict import LISTED
from pytest_craft.program import dtypes, views
from pytest_craft.program.tensor import Tensor
from pytest_craft.report.text import describe, printable
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Pair, parse_pairs
from pytest_craft.strategies.validity import layout_of
from pytest_craft.strategies.values import make_case


class Checker:
    """What the `craft` fixture gives. Its runners live until it is closed."""

    def __init__(self, options: Options) -> None:
        self._options, self._pool = options, Pool(options.runner_options())

    @cached_property
    def _catalog(self) -> Catalog:
        return self._options.load_catalog()

    def close(self) -> None:
        self._pool.close()

    def assert_equivalent(self, operator: str | Mapping[str, Any], pair: str = "", /, **arguments: Any) -> None:
        """See `pytest_craft.assert_equivalent`."""
        __tracebackhide__ = True
        args = {name: _argument(value) for name, value in arguments.items()}
        op = self._operator(operator, args)
        pairs = parse_pairs([pair] if pair else self._options.pair or ["all"], self._options.named_targets)
        usable = [each for each in pairs if all(op.has_binding(side) for side in each.sides)]
        if not usable:
            raise UsageError(f"{op.name} has bindings only for {', '.join(op.all_bindings)}")
        args = _completed(op, args)
        if failures := dict.fromkeys(text for each in usable for text in self._failures(op, each, args)):
            raise AssertionError("\n\n".join(failures))

    def _operator(self, operator: str | Mapping[str, Any], args: dict[str, Any]) -> Operator:
        if not isinstance(operator, str):
            params = {
                name: {"tensor": v.dtype} if isinstance(v, Tensor) else {"choice": [v]} for name, v in args.items()
            }
            return build_operator({"params": params, **operator}, "custom")
        return self._catalog.named(operator)

    def _failures(self, op: Operator, pair: Pair, args: dict[str, Any]) -> list[str]:
        trial = Trial(op, pair, self._pool, self._options.rule)
        with guarded([op], self._pool.options, patient=op.shipped):
            results = trial.run([make_case(op, args, gradients=True)], thorough=True)
        if not results or results[0].void:
            return [f"nothing was compared: {op.name} is not defined for these arguments on {pair.source.name}"]
        (result,) = results
        faults = [
            each for each in result.faults if each.verdict not in LISTED[1:] and self._options.fails(each.severity)
        ]
        texts = [describe(make_finding(item_id(op.family, op.name, pair), trial, result, each)) for each in faults]
        if not texts and not result.compared:
            cause = f"{pair.source.name} rejects the call: {result.rejection}" if result.rejection else ""
            causes = [cause, *(f"{each.side.name}: {each.detail}" for each in result.faults)]
            return [printable(f"nothing was compared. {next(filter(None, causes))}")]
        for side, outcome in result.outcomes.items():
            reason = why_bypassed({op.name: op}, result.case, side, outcome)
            if reason and not texts:
                return [f"{side.name} took no part: {reason}"]
        return texts


def _argument(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        if value.dtype.name not in dtypes.NAMES:
            raise UsageError(f"an array of {value.dtype} cannot be a tensor")
        return dtypes.make(value, value.dtype.name, views.of_array(value))
    if isinstance(value, list | tuple):
        return [_argument(each) for each in value]
    if isinstance(value, np.generic):
        return value.item()
    if value is not None and not isinstance(value, bool | int | float | str):
        raise UsageError(f"an argument is a NumPy array or a plain value, not a {type(value).__name__}")
    return value


def _completed(op: Operator, args: dict[str, Any]) -> dict[str, Any]:
    """A parameter that is left out has its default. Else it is None if optional, its first choice, or computed."""
    for name, value in args.items():
        if name not in op.params:
            raise UsageError(f'{op.name} has no parameter "{name}".{hint(name, op.params)}')
        if isinstance(value, Tensor) != (name in op.tensors) and not (value is None and op.params[name].optional):
            raise UsageError(f'"{name}" must be {"a NumPy array" if name in op.tensors else "a plain value"}')

    args = args | op.omitted(args)

    def default(name: str, param: Param) -> Any:
        if not (param.optional or param.choice or param.value):
            raise UsageError(f'{op.name} needs "{name}". Its parameters are {", ".join(op.params)}')
        return param.choice[0] if param.choice and not param.optional else None

    full = {name: args[name] if name in args else default(name, param) for name, param in op.params.items()}
    computed = [name for name, param in op.params.items() if param.value and name not in args]
    return full | {name: layout_of(op, full)[name] for name in computed}


@cache
def _default_checker() -> Checker:
    checker = Checker(load_options(Path.cwd()))
    atexit.register(checker.close)
    return checker


def assert_equivalent(operator: str | Mapping[str, Any], pair: str = "", /, **arguments: Any) -> None:
    """Raise AssertionError unless one call agrees on both sides of `pair`, in its outputs and its gradients.

    `operator` is the name of an operator in the catalogue, or an entry as in a mapping file, whose `params` may be
    left out. `pair` is written as for `--craft-pair`; the default is the configured pairs, or else all. Tensors are
    NumPy arrays. Known findings do not excuse a fault here, and a call that could not be compared fails.
    """
    __tracebackhide__ = True
    _default_checker().assert_equivalent(operator, pair, **arguments)
