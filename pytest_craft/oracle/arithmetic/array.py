"""The array that references run on. NumPy hands every call on it to a rule, and gradients flow back along a tape."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from pytest_craft.oracle.arithmetic.run import Mode, Run, magnitude
from pytest_craft.program.tensor import Array

F = TypeVar("F", bound=Callable[..., Any])
#: From the gradient of a result to that of one operand.
Pullback = Callable[["Traced"], "Traced"]

#: A function, or the name of a ufunc's method or of an operation of the array, to its rule.
RULES: dict[object, Callable[..., Any]] = {}

_METHODS = {
    *(
        "all",
        "any",
        "argmax",
        "argmin",
        "argsort",
        "clip",
        "conj",
        "conjugate",
        "copy",
        "cumprod",
        "cumsum",
        "diagonal",
    ),
    *("dot", "max", "mean", "min", "nonzero", "prod", "ptp", "ravel", "repeat", "round", "squeeze", "std", "sum"),
    *("swapaxes", "take", "trace", "var"),
}


class UntraceableError(TypeError):
    """A function took the numbers out of the array, or has no rule for these arguments."""


def rule(*functions: object) -> Callable[[F], F]:
    def register(implementation: F) -> F:
        RULES.update(dict.fromkeys(functions, implementation))
        return implementation

    return register


@dataclass(eq=False)
class Step:
    """A value that depends on a tensor whose gradient is wanted."""

    pullbacks: list[tuple[Step, Pullback]]
    gradient: Traced | None = None


class Traced(NDArrayOperatorsMixin):
    """Floating values. It is no subclass of ndarray, so code that cannot follow it raises and never loses track."""

    def __init__(self, data: Any, run: Run, step: Step | None = None) -> None:
        self.data: Array = np.asarray(data)
        self.run, self.step = run, step
        #: For a product, the largest and the least size that any order of its factors passes through.
        self.extremes: tuple[Array, Array] | None = None
        #: For a difference, what was taken away; and the same for the exponential of a difference.
        self.subtracted: Any = None
        self.shift: Any = None

    def __array__(self, *args: Any, **kwargs: Any) -> Array:
        raise UntraceableError("the values were taken out of the array")

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, out: Any = None, **kwargs: Any) -> Any:
        if method not in RULES or (out is not None and not isinstance(out[0], Traced)):
            raise UntraceableError(f"{ufunc.__name__}.{method}")
        result = RULES[method](ufunc, *inputs, **kwargs)
        return result if out is None else out[0].assign(result)

    def __array_function__(self, function: Callable[..., Any], types: Any, args: Any, kwargs: Any) -> Any:
        return call(function, *args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        if name in ("shape", "ndim", "size", "dtype", "itemsize"):
            return getattr(self.data, name)
        if name in _METHODS:
            return partial(getattr(np, name), self)
        if name in ("real", "imag"):
            return getattr(np, name)(self)
        if name == "T":
            return self.transpose()
        raise AttributeError(name)

    def __len__(self) -> int:
        return len(self.data)

    def __iter__(self) -> Iterator[Traced]:
        for number in range(len(self)):
            yield self[number]

    def __bool__(self) -> bool:
        return self.run.decide(bool(self.data))

    def __getitem__(self, key: Any) -> Any:
        return RULES["getitem"](self, key)

    def __setitem__(self, key: Any, values: Any) -> None:
        self.assign(RULES["setitem"](self, key, values))

    def assign(self, other: Traced) -> Traced:
        """Change in place. Views of the array do not follow."""
        self.data, self.step = other.data, other.step
        self.extremes = self.subtracted = self.shift = None
        return self

    def detached(self) -> Traced:
        return Traced(self.data, self.run)

    def reshape(self, *shape: Any) -> Any:
        return call(np.reshape, self, shape[0] if len(shape) == 1 else shape)

    def transpose(self, *axes: Any) -> Any:
        return call(np.transpose, self, axes[0] if len(axes) == 1 else axes or None)

    def item(self) -> Any:
        return self.reshape(())

    def flatten(self) -> Any:
        return self.reshape(-1)

    def astype(self, dtype: Any) -> Any:
        return RULES["astype"](self, dtype)


def call(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """The function by its rule, or else as a black box."""
    if function in RULES:
        try:
            return RULES[function](*args, **kwargs)
        except TypeError:
            pass  # The rule does not take these arguments.
    return RULES["opaque"](function, *args, **kwargs)


def traced_in(value: Any) -> Iterator[Traced]:
    if isinstance(value, Traced):
        yield value
    elif isinstance(value, list | tuple):
        for each in value:
            if isinstance(each, Traced):
                yield each
            elif isinstance(each, list | tuple | dict):
                yield from traced_in(each)
    elif isinstance(value, dict):
        yield from traced_in(list(value.values()))


def run_of(*values: Any) -> Run:
    for each in traced_in(values):
        return each.run
    raise UntraceableError("no argument is traced")


def substituted(value: Any, change: Callable[[Traced], Any]) -> Any:
    """Nested arguments with each traced array changed, in the order of `traced_in`."""
    if isinstance(value, Traced):
        return change(value)
    if isinstance(value, dict):
        return {name: substituted(each, change) for name, each in value.items()}
    if isinstance(value, list | tuple):
        parts = [substituted(each, change) for each in value]
        return parts if isinstance(value, list) else tuple(parts)
    return value


def plain(value: Any) -> Any:
    if isinstance(value, Traced):
        return value.data
    return substituted(value, plain)


def lifted(value: Any, run: Run) -> Traced:
    """A constant as a traced array."""
    return value if isinstance(value, Traced) else Traced(value, run)


def result(run: Run, data: Any, *pullbacks: tuple[Any, Pullback]) -> Traced:
    """A computed value, with the way back to each of its operands."""
    made = Traced(data, run)
    if run.recording:
        live = [(operand.step, pullback) for operand, pullback in pullbacks if getattr(operand, "step", None)]
        if live:
            made.step = Step(live)
            run.tape.append(made.step)
    return made


def position_error(x: Any, positions: Array) -> Array:
    """How far a kernel for `x` may misplace these positions, which it computes in its accumulator's dtype."""
    if not isinstance(x, Traced) or x.run.mode not in (Mode.NOISY, Mode.TEXTBOOK):
        return np.zeros(positions.shape, x.dtype)
    exact = np.zeros(positions.shape)
    return x.run.move(exact, 2 * x.run.rounding.accumulator_unit * np.abs(positions), x.run.scatter(exact.shape))


def as_exponent(total: Any) -> Any:
    """A logarithm of a sum. A textbook backward pass takes `exp(x - total)`, with its rounding in the exponent."""
    if not isinstance(total, Traced):
        return total

    def pullback(g: Traced) -> Traced:
        return Traced(total.run.textbook(g.data, lambda: magnitude(g.data * total.data)), total.run)

    return result(total.run, total.data, (total, pullback))


def backward(run: Run, outputs: Sequence[Traced], cotangents: Sequence[Array]) -> None:
    """Leave the gradient in each step. The backward pass is rounded as the forward pass was."""
    run.recording = False
    for output, cotangent in zip(outputs, cotangents, strict=True):
        if output.step:
            _accumulate(output.step, Traced(cotangent.astype(output.dtype), run))
    for step in reversed(run.tape):
        if step.gradient is not None:
            for operand, pullback in step.pullbacks:
                if run.mode is Mode.TERMS:
                    _accumulate(operand, _size_of_terms(run, pullback, step.gradient))
                else:
                    _accumulate(operand, pullback(step.gradient))
            step.gradient = None


def _size_of_terms(run: Run, pullback: Pullback, gradient: Traced) -> Traced:
    """Within one step the signs are random, so a long sum grows as its rounding errors do."""
    signed = Traced(gradient.data * np.sign(run.scatter(gradient.shape)), run)
    return Traced(magnitude(pullback(signed).data), run)


def _accumulate(step: Step, gradient: Traced) -> None:
    if gradient.dtype.kind == "c":
        raise UntraceableError("the gradient passes through complex numbers")
    step.gradient = gradient if step.gradient is None else step.gradient + gradient
