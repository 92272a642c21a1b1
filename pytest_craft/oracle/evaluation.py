"""Running a reference on traced arrays, for its outputs or for their gradients."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from pytest_craft.catalog.expr import Expr
from pytest_craft.oracle.arithmetic.array import Step, Traced, backward, plain
from pytest_craft.oracle.arithmetic.opaque import BlackBox
from pytest_craft.oracle.arithmetic.run import Mode, Record, Rounding, Run, Ties, magnitude
from pytest_craft.oracle.arithmetic.scope import traced_scope
from pytest_craft.oracle.reference import NoReferenceError, Precision, Reference, Values, evaluate_in, quiet, widen
from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array
from pytest_craft.runner.adapters.common import flatten

#: The weights of an output in a vector-Jacobian product, by its shape.
Cotangent = Callable[[tuple[int, ...]], Array]


class Evaluation:
    """One case's reference, ready to be run again and again.

    Each run gives what is compared of the outputs or, with a `cotangent`, the gradient of each tensor in `wrt`.
    With `narrows_inputs` even exact inputs are rounded, as by a kernel that converts them to a coarser dtype.
    """

    def __init__(
        self, reference: Reference, rounding: Rounding, cotangent: Cotangent | None = None, narrows_inputs: bool = False
    ) -> None:
        self.reference, self.rounding, self.cotangent = reference, rounding, cotangent
        self.op, self.narrows_inputs = reference.op, narrows_inputs
        self.record = Record()
        self.values = dict(reference.values)
        self.precision: Precision = "long" if rounding.working == "float64" else "double"
        for name in reference.floating:
            self.values[name] = widen(self.values[name], self.precision)
        self.is_black_box = not isinstance(reference.compute, Expr)

    @cached_property
    def exact(self) -> list[Array] | None:
        """The run without noise; None if not even the reference as a whole can be followed."""
        results = self._attempt(Run(self.rounding, Mode.EXACT, self.record))
        if results is None and not self.is_black_box:
            self.is_black_box, self.record = True, Record()
            results = self._attempt(Run(self.rounding, Mode.EXACT, self.record))
        return results

    def run(self, mode: Mode, number: int = 0, ties: Ties = "even") -> list[Array] | None:
        """None if the noise has led the reference to raise, or to other shapes."""
        return self._like_exact(Run(self.rounding, mode, self.record, number, ties))

    def nearby(self, number: int, step: float, noisy: bool = True) -> list[Array] | None:
        """At inputs that are a relative `step` away. Two numbers in a row go opposite ways."""
        run = Run(self.rounding, Mode.BRANCHING, self.record, number + 2)
        run.amplitude *= noisy
        directions = Run(self.rounding, Mode.BRANCHING, self.record, number // 2)
        values = dict(self.values)
        for name in self.reference.floating:
            data = values[name]
            # The first two order equal elements by their positions, as most kernels break ties.
            if number < 2:
                direction = np.linspace(0.5, 1, data.size).reshape(data.shape) * (-1) ** number
            else:
                direction = directions.scatter(data.shape) * (-1) ** number
            values[name] = data + step * direction * np.where(data == 0, 1, self._input_scale(data))
        return self._like_exact(run, values)

    def _like_exact(self, run: Run, values: Values | None = None) -> list[Array] | None:
        if self.exact is None:
            return None
        results = self._attempt(run, values)
        if results is None or list(map(np.shape, results)) != list(map(np.shape, self.exact)):
            return None
        return results

    def _attempt(self, run: Run, values: Values | None = None) -> list[Array] | None:
        try:
            with quiet:
                return self._evaluate(run, values or self.values)
        except Exception:
            return None  # A reference is the user's code, and has already given its result on plain arrays.

    def _evaluate(self, run: Run, values: Values) -> list[Array]:
        steps, traced = {}, {}
        if self.cotangent:
            steps = {name: Step([]) for name in self.reference.case.wrt}
        same = self.reference.case.usage.same
        for name in self.reference.floating:
            owner = same[0] if name in same else name
            traced[name] = Traced(self._input(run, values[name]), run, steps.get(owner))
        outputs = flatten(self._outputs(run, values, traced))
        if self.cotangent is None:
            return self.reference.observe([np.asarray(plain(each)) for each in outputs], self.values)
        weighted = [each for each in outputs if isinstance(each, Traced) and each.dtype.kind == "f"]
        backward(run, weighted, [self.cotangent(each.shape) for each in weighted])
        gradients = []
        for name, step in steps.items():
            if step.gradient is None:
                gradients.append(np.zeros_like(values[name]))
            else:
                gradients.append(step.gradient.data)
        return gradients

    def _outputs(self, run: Run, values: Values, traced: dict[str, Traced]) -> Any:
        compute = self.reference.compute
        if isinstance(compute, Expr) and not (self.is_black_box and traced):
            return evaluate_in(compute, values | traced, traced_scope())
        if not traced:
            raise NoReferenceError("no floating tensor bears on the result")

        def reference(*datas: Array) -> list[Array]:
            return self.reference.raw(values | dict(zip(traced, datas, strict=True)), self.precision)

        return BlackBox(reference, list(traced.values()), {}, self.op.elementwise).traced()

    def _input_scale(self, data: Array) -> Array:
        if self.op.accuracy == "normwise":
            return np.asarray(magnitude(data).max(initial=0))
        return magnitude(data)

    def _input(self, run: Run, data: Array) -> Array:
        """A result that is right for inputs one rounding away is as good as a kernel can be asked for."""
        if self.narrows_inputs and run.amplitude and run.number in (int(run.mode is not Mode.BRANCHING), 1):
            # A run or two really convert them, which may make two equal, or put one on a pole.
            kind = self.rounding.working
            if data.dtype.kind == "c":
                kind = "complex128" if kind == "float64" else "complex64"
            return dtypes.make(data, kind).data.astype(data.dtype)
        if self.narrows_inputs:
            return run.round(run.operand(data))
        if run.mode not in (Mode.NOISY, Mode.TEXTBOOK) or self.op.accuracy in ("exact", "rounded"):
            return data
        if self.op.accuracy == "normwise":
            return run.move(data, self.rounding.unit * self._input_scale(data))
        return run.scale(data, self.rounding.unit)
