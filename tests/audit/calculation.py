"""The exact outputs and gradients of a case, and how far from them rounding can take a correct kernel."""

import inspect
import random
from dataclasses import dataclass
from functools import cached_property

import mpmath as mp
import numpy as np
from exact import FORMULAS, LEAST_EXPONENT, SIGNIFICAND_BITS
from exact_layers import each
from exact_optimizers import DEFINED_OTHERWISE

from pytest_craft.program.tensor import Tensor, cotangent

#: The precision of every calculation.
BITS = 600
#: A slope is a difference quotient over the fine step. That over the coarse one shows how far it is from its limit.
FINE_STEP = mp.ldexp(1, -280)
COARSE_STEP = mp.ldexp(1, -260)
#: The share of a formula's result that may be lost in computing it.
FORMULA_ERROR = mp.ldexp(1, 30 - BITS)
#: The quotients of a finite slope agree far better than this, and those of an unbounded one far worse.
DIVERGENCE = mp.ldexp(1, -100)

#: In units of eps. A library function may be off by about 4, and this leaves room for a chain of 16 of them.
OWN_ERROR = 64
#: A half-precision kernel works in float32 and loses half an eps where it stores a result. This allows 16 such steps.
OWN_ERROR_OF_HALF = 8
#: A stable algorithm gives the exact result of nearby inputs. They may be this many eps away.
BACKWARD_ERROR = 2
#: How many random directions the inputs are moved in.
DIRECTIONS = 8


def formula_of(op, framework=""):
    if (op.name, framework) in DEFINED_OTHERWISE:
        return DEFINED_OTHERWISE[op.name, framework]
    formula = FORMULAS.get(op.name) or FORMULAS.get(op.form_of) or FORMULAS.get(op.alias_of)
    assert formula, f"{op.name} has no formula: add one to FORMULAS in tests/audit/exact.py"
    return formula


def exactly(value):
    """Floating numbers become mpmath's, with the same value. Integers and options stay as they are."""
    if isinstance(value, Tensor):
        with np.errstate(invalid="ignore"):
            return each(exactly)(value.data.astype(object))
    return mp.mpmathify(value) if isinstance(value, float | complex) else value


def _largest(values):
    """The largest finite magnitude."""
    return max((abs(value) for value in values if mp.isfinite(value)), default=0)


@dataclass(frozen=True)
class Answer:
    """What is right for one element: any number within `radius` of `centre`. A centre of NaN leaves it open."""

    centre: object
    radius: object = 0
    #: The size of the terms that it is made of, to which a kernel's own error is relative.
    size: object = 0

    @property
    def is_open(self):
        return mp.isnan(self.centre)

    def distance(self, value):
        return 0 if value == self.centre else max(abs(value - self.centre) - self.radius, 0)

    def __repr__(self):
        centre = mp.nstr(mp.mpmathify(self.centre), 17)
        return f"{centre} +- {mp.nstr(self.radius, 3)}" if self.radius > DIVERGENCE else centre


OPEN = Answer(mp.nan)


class Point:
    """A program at one set of inputs. A source is the number of an output, or the name of a tensor for its gradient."""

    def __init__(self, evaluate, tensors):
        self.evaluate = evaluate
        self.tensors = tensors
        self.outputs = evaluate(tensors)
        self.weights = np.concatenate([cotangent(output.shape).ravel() for output in self.outputs])
        self.flat = np.concatenate([output.ravel() for output in self.outputs])
        self._slopes = {}

    def answer(self, source, position):
        if isinstance(source, int):
            value = self.outputs[source].flat[position]
            return Answer(value, size=abs(value))
        if (source, position) not in self._slopes:
            self._slopes[source, position] = self._slope(source, position)
        return self._slopes[source, position]

    def _quotients(self, name, position, step):
        """One for each element of the outputs. None if the step leaves the real domain."""
        moved = self.tensors[name].copy()
        moved.flat[position] += step
        try:
            outputs = self.evaluate(self.tensors | {name: moved})
        except ZeroDivisionError:
            return None
        flat = np.concatenate([output.ravel() for output in outputs])
        if any(mp.im(value) for value in flat):
            return None
        return [0 if new == old else mp.re(new - old) / step for new, old in zip(flat, self.flat, strict=True)]

    def _slope(self, name, position):
        """At a kink, each element of the outputs may contribute any slope between those of its two sides."""
        sides = []
        error = 0
        for sign in (-1, 1):
            fine = self._quotients(name, position, sign * FINE_STEP)
            coarse = self._quotients(name, position, sign * COARSE_STEP)
            if fine is None or coarse is None:
                continue
            for near, far in zip(fine, coarse, strict=True):
                if not mp.isfinite(near) or abs(near) - abs(far) > DIVERGENCE * (1 + abs(near)):
                    return OPEN
                error += 2 * abs(near - far)
            sides.append(fine)
        if not sides:
            return OPEN

        low = high = size = 0
        for weight, output, *slopes in zip(self.weights, self.flat, *sides, strict=True):
            terms = [slope * float(weight) for slope in slopes]
            low += min(terms)
            high += max(terms)
            size += max(map(abs, terms))
            if mp.isfinite(output):
                error += abs(output) * FORMULA_ERROR / FINE_STEP
        return Answer((low + high) / 2, (high - low) / 2 + error, size)


class Calculation:
    """One case, of a single call or of several. Use it under `mp.workprec(BITS)`."""

    def __init__(self, case, operators, framework=""):
        self.case = case
        self.framework = framework
        self.operators = operators
        last = case.program.nodes[-1]
        self.op = operators[last.operator]
        if len(case.program.nodes) == 1:
            self.dtype = last.options.get("dtype") or self.op.dtype_of(case.args)
        else:
            self.dtype = next(iter(case.tensors.values())).dtype
        self.eps = 2.0 ** (1 - SIGNIFICAND_BITS[self.dtype]) if self.dtype in SIGNIFICAND_BITS else 0

    @cached_property
    def exact(self):
        return Point(self._evaluate, {name: exactly(tensor) for name, tensor in self.case.tensors.items()})

    @cached_property
    def _nearby(self):
        rng = random.Random(0)

        def nudge(value):
            if isinstance(value, int):
                return value
            return value + value * rng.choice((-1, 1)) * BACKWARD_ERROR * self.eps

        points = []
        for _ in range(DIRECTIONS):
            tensors = {name: each(nudge)(tensor) for name, tensor in self.exact.tensors.items()}
            points.append(Point(self._evaluate, tensors))
        return points

    def _evaluate(self, tensors):
        """The outputs of the last call."""
        values = dict(tensors)
        for node in self.case.program.nodes:
            formula = formula_of(self.operators[node.operator], self.framework)
            args = {"dtype": self.dtype}
            args |= {name: exactly(value) for name, value in node.options.items()}
            args |= {name: values[source] for name, source in node.inputs.items()}
            names = inspect.signature(formula).parameters
            result = formula(**{name: value for name, value in args.items() if name in names or "args" in names})
            parts = [np.asarray(part, object) for part in (result if isinstance(result, tuple) else [result])]
            values[node.output] = parts[0]
        return parts

    def positions(self, source):
        """The flat position of each element of an output or a gradient, in its shape."""
        whole = self.exact.outputs[source] if isinstance(source, int) else self.exact.tensors[source]
        return np.arange(whole.size).reshape(whole.shape)

    def underflow(self):
        """Kernels may flush subnormal numbers to zero. Those of float16 are normal in the float32 that they work in."""
        least_normal = mp.ldexp(1, LEAST_EXPONENT[self.dtype])
        return least_normal * self.eps if self.dtype == "float16" else least_normal

    def own_error(self, source, position, share):
        """The error of an element if each term that it is made of is off by this share."""
        answer = self.exact.answer(source, position)
        sizes = [answer.size]
        if self.op.accuracy == "normwise":
            sizes += [self.exact.answer(source, other).size for other in self.positions(source).flat]
        error = _largest(sizes) * share
        if isinstance(source, int):
            return error
        cancelled = self._backward_terms(source) * share
        if answer.distance(0):
            # Cancelling may take every digit of a slope. One that comes out many times too large has another cause.
            cancelled = min(cancelled, abs(answer.centre))
        return max(error, cancelled)

    def _backward_terms(self, name):
        """A slope may be a difference of terms that are as large as the outputs over the inputs, as in 1 - tanh**2."""
        inputs = _largest(self.exact.tensors[name].flat)
        return _largest(self.exact.flat * self.exact.weights) / inputs if inputs else 0

    def rounding(self, source, position):
        """The error that rounding explains: the kernel's own, and that of slightly other inputs."""
        if not self.eps or (self.op.accuracy == "exact" and isinstance(source, int)):
            return 0
        own = OWN_ERROR_OF_HALF if self.dtype.endswith("float16") else OWN_ERROR
        allowed = self.own_error(source, position, own * self.eps) + self.underflow()
        if self.op.accuracy == "rounded" and isinstance(source, int):
            # Basic arithmetic, such as fmod, promises the result of the very inputs, even beside a jump.
            return allowed
        centre = self.exact.answer(source, position).centre
        return allowed + _largest(point.answer(source, position).centre - centre for point in self._nearby)

    def is_wrong(self, source, position, got):
        """Whether neither rounding nor the choice of a subgradient explains this number."""
        answer = self.exact.answer(source, position)
        if answer.is_open or self._is_outside_domain(answer.centre):
            return False
        if not mp.isfinite(got):
            return not self._overflows_to(answer.centre, got)
        distance = answer.distance(got)
        return distance > 0 and distance > self.rounding(source, position)

    def any_is_wrong(self, source, positions, got):
        pairs = zip(np.ravel(positions), np.ravel(got), strict=True)
        return any(self.is_wrong(source, position, value) for position, value in pairs)

    def _is_outside_domain(self, exact):
        """Where a real function is undefined, mpmath goes on with complex numbers."""
        return self.op.elementwise and not self.dtype.startswith("complex") and mp.im(exact) != 0

    def _overflows_to(self, exact, got):
        if not mp.isinf(got):
            return False
        largest = mp.ldexp(2 - self.eps, 1 - LEAST_EXPONENT[self.dtype])
        return abs(exact) > largest and exact * mp.inf == got
