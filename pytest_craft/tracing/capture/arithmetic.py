"""Rules for operators, reductions and products whose calls differ in form from the catalogue's."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np

from pytest_craft.tracing.capture.builder import TraceBuilder
from pytest_craft.tracing.capture.lowering import Rules
from pytest_craft.tracing.capture.values import UnfitError, Value, kind, leaves

RULES = rule = Rules()

_OPERATORS = {"add": "add", "sub": "sub", "mul": "mul", "truediv": "div", "div": "div", "floordiv": "floor_divide"}
_OPERATORS |= {"mod": "remainder", "pow": "pow", "and": "bitwise_and", "or": "bitwise_or", "xor": "bitwise_xor"}
_OPERATORS |= {"lshift": "bitwise_left_shift", "rshift": "bitwise_right_shift"}
_OPERATORS |= {name: name for name in ("eq", "ne", "lt", "le", "gt", "ge")}
_OF_BOOLEANS = {"add": "logical_or", "mul": "logical_and", "bitwise_and": "logical_and", "bitwise_or": "logical_or"}
_OF_BOOLEANS |= {"bitwise_xor": "logical_xor"}


def _operand(b: TraceBuilder, given: Any) -> Any:
    """A NumPy array becomes a constant of its own dtype."""
    if hasattr(given, "__array__"):
        return b.constant(given, given.dtype.name)
    return given


def binary(operator: str, b: TraceBuilder, x: Any, other: Any) -> Any:
    x, other = _operand(b, x), _operand(b, other)
    if b.dtype == "bool":
        operator = _OF_BOOLEANS.get(operator, operator)
    return b(operator, x=x, y=other)


def _reflected(operator: str, b: TraceBuilder, x: Any, other: Any) -> Any:
    return binary(operator, b, other, x)


def _scaled(operator: str, b: TraceBuilder, x: Any, other: Any, *, alpha: Any = 1) -> Any:
    if alpha != 1:
        other = b("mul", x=other, y=alpha) if isinstance(other, Value) else other * alpha
    return binary(operator, b, x, other)


def _unary(operator: str, b: TraceBuilder, x: Value) -> Any:
    return b("logical_not" if operator == "bitwise_not" and x.dtype == "bool" else operator, x=x)


RULES |= {f"__{name}__": partial(binary, operator) for name, operator in _OPERATORS.items()}
RULES |= {f"__r{name}__": partial(_reflected, operator) for name, operator in _OPERATORS.items()}
RULES |= {"__neg__": partial(_unary, "neg"), "__abs__": partial(_unary, "abs")}
RULES |= {"__invert__": partial(_unary, "bitwise_not"), "rsub": partial(_reflected, "sub")}
RULES |= {"add": partial(_scaled, "add"), "sub": partial(_scaled, "sub"), "subtract": partial(_scaled, "sub")}
RULES |= {"view_as_complex": partial(_unary, "view_as_complex")}
RULES |= {"mul": partial(binary, "mul"), "multiply": partial(binary, "mul")}
#: The special methods of Python's operators, which mean the same in every framework.
SPECIAL = [*(name for name in RULES if name.startswith("__")), "__matmul__", "__rmatmul__"]


@rule("div divide true_divide")
def _div(b: TraceBuilder, x: Any, other: Any, *, rounding_mode: str | None = None) -> Any:
    return binary({None: "div", "floor": "floor_divide", "trunc": "trunc_divide"}[rounding_mode], b, x, other)


@rule("clamp clip")
def clamp(b: TraceBuilder, x: Value, min: Any = None, max: Any = None) -> Any:
    if all(type(each) in (int, float) for each in (min, max)) and x.dtype == b.dtype:
        return b("clamp", x=x, low=min, high=max)
    if min is not None:
        x = b("maximum", x=x, y=min)
    if max is not None:
        x = b("minimum", x=x, y=max)
    return x


RULES |= {"clamp_min": partial(binary, "maximum"), "clamp_max": partial(binary, "minimum")}


@rule("where")
def _where(b: TraceBuilder, first: Value, second: Any = None, other: Any = None) -> Any:
    if second is None:
        return _nonzero(b, first, as_tuple=True)
    if first.dtype != "bool":  # As a method, it has the condition second.
        first, second = second, first
    return b("where", condition=first, x=second, y=other)


@rule("nonzero")
def _nonzero(b: TraceBuilder, x: Value, *, as_tuple: bool = False) -> Any:
    places = b("nonzero", x=x)
    if not as_tuple:
        return places
    return [b("select", x=places, axis=1, at=axis) for axis in range(x.ndim)]


def _reduce(
    operator: str, b: TraceBuilder, x: Value, dim: Any = None, *rest: Any, keepdim: bool = False, dtype: Any = None
) -> Any:
    """The result shows `keepdim` and `dtype`, whose order differs between frameworks."""
    kept = len(b.shape) == x.ndim > 0
    return b(operator, x=b.cast(x, b.dtype), axes=None if dim in ((), []) else dim, keepdims=kept)


RULES |= {name: partial(_reduce, name) for name in ("sum", "mean", "amax", "amin", "all", "any")}


def _spread(
    operator: str, b: TraceBuilder, x: Value, dim: Any = None, unbiased: bool = True, keepdim: bool = False, **rest: Any
) -> Any:
    if isinstance(dim, bool):  # As in `x.var(False)`.
        dim, unbiased = None, dim
    return b(operator, x=x, axes=dim, correction=rest.get("correction", int(unbiased)), keepdims=keepdim)


RULES |= {name: partial(_spread, name) for name in ("var", "std", "var_mean", "std_mean")}


def _extreme(operator: str, b: TraceBuilder, x: Value, dim: Any = None, keepdim: bool = False) -> Any:
    if isinstance(dim, Value):
        return binary(f"{operator}imum", b, x, dim)
    if dim is None:
        return _reduce(f"a{operator}", b, x)
    return b(operator, x=x, axis=dim, keepdims=keepdim)


RULES |= {name: partial(_extreme, name) for name in ("max", "min")}


def _along(operator: str, b: TraceBuilder, x: Value, dim: Any = -1, dtype: Any = None, name: Any = None) -> Any:
    return b(operator, x=b.cast(x, b.dtype), axis=dim)


RULES |= {name: partial(_along, name) for name in ("cumsum", "cumprod", "softmax", "log_softmax")}


def _position(operator: str, b: TraceBuilder, x: Value, dim: int | None = None, keepdim: bool = False) -> Any:
    if dim is None:
        return b.reshape(b(operator, x=b.reshape(x, [x.size]), axis=0, keepdims=False), b.shape)
    return b(operator, x=x, axis=dim, keepdims=keepdim)


RULES |= {name: partial(_position, name) for name in ("argmax", "argmin")}


@rule("prod")
def _prod(b: TraceBuilder, x: Value, dim: int | None = None, keepdim: bool = False, *, dtype: Any = None) -> Any:
    return b("prod", x=b.cast(x, b.dtype), axis=dim, keepdims=keepdim)


@rule("sort")
def _sort(b: TraceBuilder, x: Value, dim: int = -1, descending: bool = False, *, stable: bool = False) -> Any:
    return [b(operator, x=x, axis=dim, descending=descending) for operator in ("sort", "argsort")]


@rule("argsort")
def _argsort(b: TraceBuilder, x: Value, dim: int = -1, descending: bool = False, *, stable: bool = False) -> Any:
    return b("argsort", x=x, axis=dim, descending=descending, stable=stable)


@rule("histc")
def _histogram(b: TraceBuilder, x: Value, bins: int = 100, min: float = 0, max: float = 0) -> Any:
    if min == max:
        raise UnfitError("histc in the catalogue takes a range")
    return b("histc", x=x, bins=bins, low=min, width=max - min)


@rule("matmul mm __matmul__")
def matmul(b: TraceBuilder, x: Value, other: Value) -> Any:
    if x.ndim > 1 and other.ndim > 1:
        return b("matmul", a=x, b=other)
    rows = x if x.ndim > 1 else b.reshape(x, [1, x.size])
    columns = other if other.ndim > 1 else b.reshape(other, [other.size, 1])
    return b.reshape(b("matmul", a=rows, b=columns), b.shape)


@rule("__rmatmul__")
def _reflected_matmul(b: TraceBuilder, x: Value, other: Value) -> Any:
    return matmul(b, other, x)


def _added_product(
    operator: str, b: TraceBuilder, x: Value, *args: Value, beta: Any = 1, alpha: Any = 1, **named: Any
) -> Any:
    first, second = list(args) + [named[name] for name in sorted(named)]  # mat1 and mat2, or batch1 and batch2.
    return b(operator, a=first, b=second, c=b.expand(x, b.shape), beta=beta, alpha=alpha)


RULES |= {name: partial(_added_product, name) for name in ("addmm", "baddbmm")}


@rule("linalg_vector_norm")
def _norm(b: TraceBuilder, x: Value, ord: Any = 2, dim: Any = None, keepdim: bool = False, *, dtype: Any = None) -> Any:
    x = b.cast(x, dtype or x.dtype)
    if not isinstance(dim, list | tuple) or len(dim) == 1:
        return b("vector_norm", x=x, p=ord, axis=dim, keepdims=keepdim)
    kept = [axis for axis in range(x.ndim) if axis not in dim and axis - x.ndim not in dim]
    moved = b.permute(x, [*kept, *dim])
    kept_shape = [x.shape[axis] for axis in kept]
    row_length = math.prod(x.shape[axis] for axis in dim)
    rows = b.reshape(moved, [*kept_shape, row_length])
    return b.reshape(b("vector_norm", x=rows, p=ord, axis=-1, keepdims=False), b.shape)


@rule("linalg_solve_triangular")
def _solve_triangular(
    b: TraceBuilder, a: Value, rhs: Value, *, upper: bool, left: bool = True, unitriangular: bool = False
) -> Any:
    """The catalogue solves with an upper matrix or with its transpose, from the left."""
    if not left:
        raise UnfitError("triangular_solve in the catalogue solves from the left")
    if not upper:
        a = b.permute(a, [*range(a.ndim - 2), a.ndim - 1, a.ndim - 2])
    a = b("triu", x=a, offset=int(unitriangular))
    if unitriangular:
        a = b("add", x=a, y=b("eye", rows=a.shape[-1], columns=a.shape[-1], dtype=a.dtype))
    return b("triangular_solve", a=a, b=rhs, transpose=not upper)


@rule("einsum")
def _einsum(b: TraceBuilder, equation: str, *operands: Any, optimize: Any = None) -> Any:
    """As a matrix product where it is one, since not every framework has an einsum."""
    tensors = operands[0] if isinstance(operands[0], list | tuple) else operands
    left, arrow, out = equation.replace(" ", "").partition("->")
    terms = left.split(",")
    simple = arrow and "." not in equation and all(len(set(term)) == len(term) for term in terms)
    if simple and len(terms) == 1 and sorted(left) == sorted(out):
        return b.permute(tensors[0], [left.index(letter) for letter in out])
    if len(terms) != 2:
        raise UnfitError("einsum in the catalogue takes two tensors")
    first, second = (dict(zip(term, x.shape, strict=False)) for term, x in zip(terms, tensors, strict=True))
    summed_alone = (first.keys() ^ second.keys()) - set(out)
    broadcast = any(first[letter] != second[letter] for letter in first.keys() & second.keys())
    if not simple or summed_alone or broadcast:
        return b("einsum", a=tensors[0], b=tensors[1], equation=equation.replace(" ", ""))
    batch, inner, rows = [], [], []
    for letter in first:
        if letter not in second:
            rows.append(letter)
        elif letter in out:
            batch.append(letter)
        else:
            inner.append(letter)
    columns = [letter for letter in second if letter not in first]
    sizes = first | second

    def shape_of(letters: list[str]) -> list[int]:
        return [sizes[letter] for letter in letters]

    def matrices(number: int, down: list[str], across: list[str]) -> Value:
        x = b.permute(tensors[number], [terms[number].index(letter) for letter in (*batch, *down, *across)])
        return b.reshape(x, [*shape_of(batch), math.prod(shape_of(down)), math.prod(shape_of(across))])

    order = [*batch, *rows, *columns]
    product = b("matmul", a=matrices(0, rows, inner), b=matrices(1, inner, columns))
    return b.permute(b.reshape(product, shape_of(order)), [order.index(letter) for letter in out])


@rule("to type type_as float double half bfloat16 long int short char byte bool cast astype cpu cuda")
@rule("requires_grad positive __pos__ convert_to_tensor")
def _cast(b: TraceBuilder, x: Any, *args: Any, **kwargs: Any) -> Any:
    if isinstance(x, Value):
        return b.cast(x, b.dtype)
    return _literal(b, x)


@rule("tensor as_tensor asarray to_tensor constant scalar_tensor")
def _literal(b: TraceBuilder, data: Any, *args: Any, **kwargs: Any) -> Any:
    if isinstance(data, Value):
        return b.cast(data, b.dtype)
    if any(isinstance(each, Value) for _, each in leaves(data)):
        raise UnfitError("it reads the values of other tensors")
    return b.constant(np.asarray(data), b.dtype)


@rule("new_tensor")
def _new_tensor(b: TraceBuilder, x: Value, data: Any, **kwargs: Any) -> Any:
    return _literal(b, data)


def full(b: TraceBuilder, fill: Any) -> Any:
    """A tensor like the call's result, of one value."""
    if isinstance(fill, Value):
        return b.expand(b.cast(fill, b.dtype), b.shape)
    if fill in (0, 1) and str(fill) != "-0.0":
        return b("ones" if fill else "zeros", shape=b.shape, dtype=b.dtype)
    number = float(fill) if kind(b.dtype) == "float" else int(fill)
    return b("full", shape=b.shape, dtype=b.dtype, n=number, fill=number)


@rule("zeros zeros_like new_zeros zero empty empty_like new_empty")
def _zeros(b: TraceBuilder, *args: Any, **kwargs: Any) -> Any:
    return full(b, 0)


@rule("ones ones_like new_ones")
def _ones(b: TraceBuilder, *args: Any, **kwargs: Any) -> Any:
    return full(b, 1)


@rule("full full_like fill")
def _full(b: TraceBuilder, size: Any, fill_value: Any, *args: Any, **kwargs: Any) -> Any:
    return full(b, fill_value)


@rule("new_full")
def _new_full(b: TraceBuilder, x: Value, size: Any, fill_value: Any, **kwargs: Any) -> Any:
    return full(b, fill_value)


@rule("arange")
def _arange(b: TraceBuilder, start: Any = 0, end: Any = None, step: Any = 1, dtype: Any = None) -> Any:
    if end is None:
        start, end = 0, start
    start, end, step = b.plain([start, end, step])
    return b("arange", dtype=b.dtype, start=start, n=step, step=step, span=abs(end - start), stop=end)


@rule("linspace")
def _linspace(b: TraceBuilder, start: Any, end: Any, steps: int, dtype: Any = None) -> Any:
    return b("linspace", start=start, stop=end, steps=steps, dtype=b.dtype)


@rule("eye")
def _eye(b: TraceBuilder, *args: Any, **kwargs: Any) -> Any:
    return b("eye", rows=b.shape[0], columns=b.shape[1], dtype=b.dtype)
