"""An expression that is mistaken or never ends is an error of the file that holds it, and no fault of a framework."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Sequence

from pytest_craft.catalog.expr import Expr
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine import watchdog
from pytest_craft.engine.known import Known
from pytest_craft.errors import MappingError
from pytest_craft.oracle.reference import ExpressionError, NoReferenceError, evaluate, values_of
from pytest_craft.program.case import Case
from pytest_craft.runner.client import RunnerOptions
from pytest_craft.runner.target import Pair

#: The limits are this many times wider for a model's large tensors, and for the catalogue, whose references do end.
PATIENCE = 30
_ROLES = {"params": "constraint", "sizes": "constraint", "conventions": "convention"}


@contextlib.contextmanager
def guarded(
    operators: Iterable[Operator], options: RunnerOptions, known: Iterable[Known] = (), patient: bool = False
) -> Iterator[None]:
    """Hold expressions to a runner's limits, and give their errors a file, a line and an operator."""
    factor = PATIENCE if patient else 1
    try:
        with watchdog.limits(options.timeout * factor, options.memory * factor):
            yield
    except (ExpressionError, watchdog.OverLimit) as error:
        raise _located(error.expression, error.cause, operators, known) from None


def _located(expression: Expr, cause: str, operators: Iterable[Operator], known: Iterable[Known]) -> MappingError:
    text = f"`{expression.text}` {cause}"
    for op in operators:
        for key, own in op.expressions():
            if own == expression and key in op.all_bindings:
                return op.error(f"the {key} condition {text}", key)
            if own == expression:
                return op.error(f"the {_ROLES.get(key, key)} {text}", key)
    for entry in known:
        if expression in (entry.when, *entry.formulas):
            return MappingError(f"the known finding's {text}", entry.place, operator=entry.operator)
    return ExpressionError(expression, cause)


def check_conditions(op: Operator, pair: Pair, cases: Sequence[Case]) -> None:
    """A condition may raise on some cases, where it then does not hold. Raises ExpressionError if it does on all."""
    conditions = [op.binding(side).when for side in pair.sides]
    for convention in op.conventions:
        if any(convention.covers(side.is_a) for side in pair.sides):
            conditions.append(convention.when)
    for condition in conditions:
        if condition and cases:
            _check_condition(op, condition, cases)


def _check_condition(op: Operator, condition: Expr, cases: Sequence[Case]) -> None:
    causes = []
    for case in cases:
        try:
            evaluate(condition, values_of(op, case))
        except NoReferenceError as error:
            causes.append(str(error).removeprefix(f"`{condition.text}` raised "))
        else:
            return
    raise ExpressionError(condition, f"raised on every case: {causes[0]}")
