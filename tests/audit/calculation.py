"""The exact outputs and gradients of a case, and how far from them rounding can take a correct kernel."""

import inspect
import random
from dataclasses import dataclass

import mpmath as mp
import numpy as np
from exact import FORMULAS, LEAST_EXPONENT, SIGNIFICAND_BITS
from exact_layers import each

from pytest_craft.program.tensor import Tensor, cotangent

DIGITS = 80
#: A slope is a difference quotient, so one that should be 0 comes out as anything up to this.
SLOPE_NOISE = mp.mpf(10) ** (10 - DIGITS)
#: In units of eps. A library function may be off by about 4, and this leaves room for a chain of 16 of them.
OWN_ERROR = 64
#: A half-precision kernel works in float32 and loses half an eps where it stores a result. This allows 16 such steps.
OWN_ERROR_OF_HALF = 8
#: A stable algorithm gives the exact result of nearby inputs. They may be this many eps away.
BACKWARD_ERROR = 2
#: How many random directions the inputs are moved in.
DIRECTIONS = 4


def formula_of(op):
    return FORMULAS.get(op.name) or FORMULAS.get(op.form_of)


def exactly(value):
    """Floating numbers become mpmath's, with the same value. Integers and options stay as they are."""
    if isinstance(value, Tensor):
        return each(exactly)(value.data.astype(object))
    return mp.mpmathify(value) if isinstance(value, float | complex) else value


def agree(exact, got, allowed):
    """Whether each number is within its allowance of the exact one. NaN agrees with nothing."""
    return all(each(lambda right, value, bound: value == right or abs(value - right) <= bound)(exact, got, allowed))


@dataclass(frozen=True)
class Quantity:
    """Some elements of an output, which has a number, or of the gradient of a tensor, which has a name."""

    source: int | str
    index: object = ...

    @property
    def is_gradient(self):
        return isinstance(self.source, str)


class Calculation:
    """One case, of a single call or of several. Use it under `mp.workdps(DIGITS)`."""

    def __init__(self, case, operators):
        self.case, self.operators = case, operators
        self.tensors = {name: exactly(tensor) for name, tensor in case.tensors.items()}
        last = case.program.nodes[-1]
        self.op = operators[last.operator]
        if len(case.program.nodes) == 1:
            self.dtype = last.options.get("dtype") or self.op.dtype_of(case.args)
        else:
            self.dtype = next(iter(case.tensors.values())).dtype
        self.eps = 2.0 ** (1 - SIGNIFICAND_BITS[self.dtype]) if self.dtype in SIGNIFICAND_BITS else 0

    def outputs(self, tensors):
        """Those of the last call."""
        values = dict(tensors)
        for node in self.case.program.nodes:
            formula = formula_of(self.operators[node.operator])
            assert formula, f"add {node.operator} to FORMULAS"
            args = {"dtype": self.dtype}
            args |= {name: exactly(value) for name, value in node.options.items()}
            args |= {name: values[source] for name, source in node.inputs.items()}
            names = inspect.signature(formula).parameters
            result = formula(**{name: value for name, value in args.items() if name in names or "args" in names})
            parts = [np.asarray(part, object) for part in (result if isinstance(result, tuple) else [result])]
            values[node.output] = parts[0]
        return parts

    def exact(self, quantity, tensors=None, side=0):
        """As a vector. For a gradient, a `side` of -1 or 1 gives the one-sided slopes, and 0 their mean."""
        tensors = tensors or self.tensors
        if not quantity.is_gradient:
            return np.ravel(self.outputs(tensors)[quantity.source][quantity.index])
        tensor = tensors[quantity.source]
        positions = np.arange(tensor.size).reshape(tensor.shape)[quantity.index]
        return np.array([self._slope(tensors, quantity.source, at, side) for at in np.ravel(positions)], object)

    def _slope(self, tensors, name, position, side):
        def weighted_total(value):
            moved = tensors[name].copy()
            moved.flat[position] = value
            return sum(np.sum(out * cotangent(out.shape)) for out in self.outputs(tensors | {name: moved}))

        return mp.diff(weighted_total, tensors[name].flat[position], direction=side)

    def nearest_right(self, quantity, got):
        """The exact values. At a kink any slope between the two sides is right, so it is the one nearest to `got`."""
        exact = self.exact(quantity)
        if not quantity.is_gradient:
            return exact
        left, right = self.exact(quantity, side=-1), self.exact(quantity, side=1)
        for at, value in enumerate(got):
            # Outside a function's real domain mpmath goes on with complex numbers. That side does not count.
            slopes = [slope for slope in (left[at], right[at]) if mp.im(slope) == 0]
            if mp.isfinite(value):
                exact[at] = min(max(value, min(map(mp.re, slopes))), max(map(mp.re, slopes)))
        return exact

    def underflow(self):
        """Kernels may flush subnormal numbers to zero. Those of float16 are normal in the float32 that they work in."""
        if not self.eps:
            return 0
        least_normal = mp.ldexp(1, LEAST_EXPONENT[self.dtype])
        return least_normal * self.eps if self.dtype == "float16" else least_normal

    def rounding(self, quantity):
        """For each element, the error that rounding explains: the kernel's own, and that of slightly other inputs."""
        exact = self.exact(quantity)
        if not self.eps or (self.op.accuracy == "exact" and not quantity.is_gradient):
            return np.zeros(exact.size, object)
        own = OWN_ERROR_OF_HALF if self.dtype.endswith("float16") else OWN_ERROR
        allowed = abs(exact) * own * self.eps + self.underflow()
        return allowed + self._movement(quantity, exact)

    def _movement(self, quantity, exact):
        rng = random.Random(0)

        def nudge(value):
            if isinstance(value, int):
                return value
            return value + value * rng.choice((-1, 1)) * BACKWARD_ERROR * self.eps

        largest = np.zeros(exact.size, object)
        for _ in range(DIRECTIONS):
            nearby = {name: each(nudge)(tensor) for name, tensor in self.tensors.items()}
            largest = np.maximum(largest, abs(self.exact(quantity, nearby) - exact))
        return largest

    def is_wrong(self, quantity, got):
        """Whether neither rounding nor the choice of a subgradient explains these numbers."""
        got, exact = got.copy(), self.nearest_right(quantity, got)
        for at, value in enumerate(got):
            if mp.isnan(exact[at]) or self._overflows_to(exact[at], value):
                got[at] = exact[at] = 0  # Nothing can be held against this element.
            elif not mp.isfinite(value):
                return True
        return not agree(exact, got, self.rounding(quantity))

    def _overflows_to(self, exact, value):
        if not mp.isinf(value):
            return False
        largest = mp.ldexp(2 - self.eps, 1 - LEAST_EXPONENT[self.dtype])
        return abs(exact) > largest and exact * mp.inf == value
