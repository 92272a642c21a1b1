"""Evaluating an operator's reference, and its conditions, at a chosen precision."""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from types import ModuleType
from typing import Any, Literal

import numpy as np
import scipy

from pytest_craft.catalog.expr import HOST_SCOPE, Expr
from pytest_craft.catalog.schema import Operator
from pytest_craft.errors import MappingError, hint
from pytest_craft.oracle import references
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array, Tensor, uniform_cotangent
from pytest_craft.runner.adapters.common import flatten
from pytest_craft.runner.target import Target

#: float64; long double; long double with mpmath for special functions and linear algebra.
Precision = Literal["double", "long", "mpmath"]
Values = dict[str, Any]
#: The key of the case itself among its values. No expression can name it.
CASE = "<case>"
_LONG = (np.longdouble, np.clongdouble)


class NoReferenceError(Exception):
    """The reference raised: it does not take these arguments."""


class ExpressionError(MappingError):
    """An expression is wrong whatever its arguments. Whoever knows the file that holds it adds the place."""

    def __init__(self, expression: Expr, cause: str) -> None:
        super().__init__(f"`{expression.text}` {cause}")
        self.expression, self.cause = expression, cause


@cache
def _scope(precision: Precision) -> dict[str, Any]:
    scope = HOST_SCOPE | {"scipy": scipy, "ref": references}
    if precision == "double":
        return scope
    from pytest_craft.oracle.wide import Wide

    return scope | {"np": Wide(np, precision == "mpmath"), "scipy": Wide(scipy, precision == "mpmath")}


def widen(data: Array, precision: Precision = "double") -> Array:
    """Floating values in the reference's dtype. Integers stay as they are, and so wrap as the frameworks' do."""
    if data.dtype.kind == "f":
        return data.astype(np.float64 if precision == "double" else np.longdouble)
    if data.dtype.kind == "c":
        return data.astype(np.complex128 if precision == "double" else np.clongdouble)
    return data


def _in_common_dtype(op: Operator, values: Values) -> Values:
    """Operands of several dtypes in one that holds them all, so that the reference follows no rule of promotion."""
    names = [name for name in op.alike if values[name] is not None]
    common = np.result_type(np.int64, *(values[name].dtype for name in names))
    return {name: values[name].astype(common) for name in names}


def values_of(op: Operator, case: Case, precision: Precision = "double") -> Values:
    """The names that a reference or a condition can use for a case."""
    values = {name: widen(v.data, precision) if isinstance(v, Tensor) else v for name, v in case.args.items()}
    dtype = op.dtype_of(case.args)
    if case.usage.mixed:
        values |= _in_common_dtype(op, values)
    values["dtypes"] = {name: tensor.dtype for name, tensor in case.tensors.items()}
    values["finfo"] = dtypes.limits(dtype if dtypes.is_inexact(dtype) else "float32")
    values.setdefault("reference", op.reference)
    values[CASE] = case
    return values


class _Quiet:
    """Silences NumPy and SciPy, for which extreme inputs are the point. Entering again costs nothing."""

    def __init__(self) -> None:
        self.depth, self.stack = 0, contextlib.ExitStack()

    def __enter__(self) -> None:
        if not self.depth:
            self.stack.enter_context(np.errstate(all="ignore"))
            self.stack.enter_context(warnings.catch_warnings(action="ignore"))
        self.depth += 1

    def __exit__(self, *exception: object) -> None:
        self.depth -= 1
        if not self.depth:
            self.stack.close()


quiet = _Quiet()


def evaluate_in(expression: Expr, values: Mapping[str, Any], scope: dict[str, Any]) -> Any:
    """An excuse may call `reference(x=...)`, which is the operator's own with those arguments replaced."""
    own = values.get("reference")
    if isinstance(own, Expr) and "reference" in expression.names:
        given = dict(values)
        values = given | {"reference": lambda **changes: own.evaluate(given | changes, scope)}
    return expression.evaluate(values, scope)


def _is_mistake(error: Exception) -> bool:
    """An option or an optional tensor may lack an attribute in one case only. A module or an array does in all."""
    if isinstance(error, AttributeError):
        return isinstance(error.obj, ModuleType | np.ndarray | np.ufunc | dtypes.Limits)
    return isinstance(error, NameError) or "truth value of an array with more than one element" in str(error)


def _advice(error: Exception) -> str:
    if isinstance(error, AttributeError) and error.name and "Did you mean" not in str(error):
        return hint(error.name, dir(error.obj))
    return ""


def evaluate(expression: Expr, values: Mapping[str, Any], precision: Precision = "double") -> Any:
    """Raises NoReferenceError if the expression does not take these values, and ExpressionError if it is mistaken."""
    try:
        with quiet:
            return evaluate_in(expression, values, _scope(precision))
    except Exception as error:
        cause = f"raised {type(error).__name__}: {error}"
        if precision == "double" and _is_mistake(error):
            raise ExpressionError(expression, f"{cause.removesuffix('.')}.{_advice(error)}") from None
        raise NoReferenceError(f"`{expression.text}` {cause}") from None


def holds(condition: Expr | None, values: Mapping[str, Any]) -> Array:
    """A condition as a boolean, or as one an element. One that does not take these values does not hold."""
    try:
        return np.asarray(True if condition is None else evaluate(condition, values), bool)
    except (NoReferenceError, ValueError):
        return np.asarray(False)


class Reference:
    """The right outputs of one case.

    `compute` is an expression, or a function that stands in for one where the operator has no reference.
    """

    def __init__(
        self, op: Operator, case: Case, compute: Expr | Callable[[Values], list[Array]], precision: Precision = "double"
    ) -> None:
        self.op, self.case, self.compute, self.precision = op, case, compute, precision
        self.values = values_of(op, case, precision)
        self.floating = [name for name, tensor in case.tensors.items() if dtypes.is_inexact(tensor.dtype)]

    def cotangent(self, side: Target) -> Callable[[tuple[int, ...]], Array]:
        """The weights of the outputs in this case's gradients."""
        if self.case.usage.cotangent == "expanded":
            return uniform_cotangent
        return side.cotangent

    def at(self, precision: Precision) -> Reference:
        """The same reference at another precision, if it can run at that one."""
        if not isinstance(self.compute, Expr):
            return self
        other = Reference(self.op, self.case, self.compute, precision)
        try:
            return other if len(other.observed) == len(self.observed) else self
        except NoReferenceError:
            return self

    def raw(self, values: Values, precision: Precision | None = None) -> list[Array]:
        if not isinstance(self.compute, Expr):
            return self.compute(values)
        return [np.asarray(each) for each in flatten(evaluate(self.compute, values, precision or self.precision))]

    def observe(self, outputs: list[Array], values: Values) -> list[Array]:
        """What is compared: the outputs, or the property that defines them where more than one answer is right."""
        if self.op.observe is None:
            return outputs
        if self.precision != "double":
            outputs = [widen(each, "long") for each in outputs]
        out = outputs[0] if len(outputs) == 1 else outputs
        precision: Precision = "long" if any(each.dtype in _LONG for each in outputs) else "double"
        return [np.asarray(each) for each in flatten(evaluate(self.op.observe, values | {"out": out}, precision))]

    @cached_property
    def outputs(self) -> list[Array]:
        return self.raw(self.values)

    @cached_property
    def observed(self) -> list[Array]:
        return self.observe(self.outputs, self.values)

    def elements(self, mask: Array) -> Reference:
        """For an elementwise operator, the reference of the output elements under the mask, as a vector."""
        tensors = self.case.tensors.items()
        chosen = {name: Tensor(each.dtype, np.broadcast_to(each.data, mask.shape)[mask]) for name, each in tensors}
        return Reference(self.op, self.case.with_args(chosen), self.compute, self.precision)
