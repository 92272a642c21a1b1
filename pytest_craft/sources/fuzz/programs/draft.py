"""A program while it is written. The reference runs each node as it is added, so only valid ones are."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pytest_craft.catalog.schema import BATCH, Operator, Param
from pytest_craft.engine.programs.evaluate import producer
from pytest_craft.engine.whole.abilities import abilities
from pytest_craft.engine.whole.editing import edited
from pytest_craft.engine.whole.interpreter import Interpreter
from pytest_craft.engine.whole.reference import number_of
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.program import dtypes
from pytest_craft.program.calling import Calling, Write
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.runner.target import Target
from pytest_craft.sources.fuzz.programs.choices import Choices
from pytest_craft.sources.fuzz.programs.palette import Palette, takes
from pytest_craft.strategies import domains
from pytest_craft.strategies.layout import InfeasibleError, Layout, LayoutBuilder, Shape, Slot, has_free_shape
from pytest_craft.strategies.values import draw_values

#: The name of a tensor or of a number that the function computes, or a Python number as it is written.
Operand = str | int | float
#: Gives the operand for a parameter and its slot, or None to leave that to a new input.
Feed = Callable[[str, Slot], Operand | None]

#: The most elements of a value, and of an input whose gradient is taken: a runner thins larger gradients.
MAX_SIZE, _MAX_GRADIENT = 1 << 17, 1 << 14
#: Larger values leave no room for a sum, and say nothing more of a compiler.
_LARGEST = 1e12
_TRIES = 4
_FREE = Param.model_validate({"tensor": "any"})


class Draft:
    """A step that cannot be made raises NoReferenceError. What it has added by then is dropped at the end."""

    def __init__(self, palette: Palette, side: Target, choices: Choices) -> None:
        self.palette, self.side, self.choices, self.abilities = palette, side, choices, abilities(side)
        self.interpreter = Interpreter(palette.operators, side)
        self.tensors: dict[str, Tensor] = {}
        self.nodes: list[Node] = []
        #: The Python numbers that the function computes, and the one that each call is given.
        self.numbers: dict[str, str] = {}
        self.given: Sequence[float] = (0,)
        self._generator = random.Random(0)
        #: Whether gradients will be taken, and the inputs that can have none.
        self.has_gradients = False
        self._constant: set[str] = set()
        #: Whether values may be NaN or infinite.
        self.has_specials = False
        #: Operators that may not be called.
        self.is_barred: Callable[[Operator], bool] = lambda op: False

    def dtype(self, name: str) -> str:
        return self.interpreter.values[name].dtype

    def shape(self, name: str) -> Shape:
        return self.interpreter.values[name].shape

    def data(self, name: str) -> Array:
        return self.interpreter.values[name].read().data

    def input(self, dtype: str, shape: Shape, flavour: str = "normal", view: str = "") -> str:
        if self.has_gradients:
            flavour = "normal"  # At a tie more than one gradient is right.
        tensor = dtypes.make(draw_values(_FREE, Slot(dtype, shape), flavour, self.choices.rng), dtype)
        return self.holding(replace(tensor, view=view if self.side.spec.has_views else ""))

    def holding(self, tensor: Tensor) -> str:
        """An input with these values."""
        if not 0 < tensor.data.size <= MAX_SIZE:
            raise NoReferenceError("the input is empty or too large")
        name = f"x{len(self.tensors)}"
        self.tensors[name] = tensor
        self.interpreter.add_input(name, tensor)
        return name

    def number(self, expression: str) -> str:
        name = f"n{len(self.numbers)}"
        self.interpreter.numbers[name] = number_of(expression, self.given[0], self._generator, self.interpreter.values)
        self.numbers[name] = expression
        return name

    def call(self, operator: str, write: Write | None = None, by_caller: bool = False, **arguments: Any) -> str:
        """Gives the name of one of its outputs. A string is an operand where it names one, and else an option."""
        op = self._operator(operator)
        inputs, options = {}, {}
        for param, argument in (op.omitted() | arguments).items():
            is_name = isinstance(argument, str) and (argument in self.interpreter.values or argument in self.numbers)
            if is_name:
                inputs[param] = argument
            else:
                options[param] = argument
        node = Node(operator, inputs, options, f"v{len(self.nodes)}", write=write, by_caller=by_caller)
        outputs = self.interpreter.run(node)
        loses_gradient = self.has_gradients and node.output in self.interpreter.without_gradient
        if not write and (loses_gradient or not all(map(self._is_tame, outputs)) or not outputs):
            self.interpreter.forget(node, outputs)
            raise NoReferenceError("a result is empty, huge or not finite, or has no one gradient")
        self.nodes.append(node)
        return write.into if write else self.choices.any(outputs)

    def _operator(self, name: str) -> Operator:
        op = self.palette.operators.get(name)
        if op is None or self.is_barred(op):
            raise NoReferenceError(f"{name} cannot be called")
        return op

    def _is_tame(self, name: str) -> bool:
        data, dtype = self.data(name), self.dtype(name)
        if not 0 < data.size <= MAX_SIZE:
            return False
        if not dtypes.is_inexact(dtype):
            return dtype not in ("int32", "int64") or bool(np.abs(data.astype(float)).max() < np.iinfo(dtype).max / 4)
        size = np.abs(data)
        if self.has_specials:
            size = size[np.isfinite(size)]
        return bool((size < min(_LARGEST, dtypes.limits(dtype).max / 4)).all())

    def apply(
        self,
        operator: str,
        x: str | None = None,
        dtype: str = "",
        feed: Feed | None = None,
        write: Write | None = None,
        forced: Mapping[str, Any] | None = None,
        **wanted: Any,
    ) -> str:
        """Call an operator within its constraints, with `x` as its first tensor or else on new ones of `dtype`.

        Its options are drawn, unless they are `wanted`. Those that are `forced` may lie outside the constraints.
        """
        op = self._operator(operator)
        if x and not takes(op, self.dtype(x)):
            raise NoReferenceError(f"{operator} does not take {self.dtype(x)}")
        for _ in range(_TRIES):
            with contextlib.suppress(NoReferenceError, InfeasibleError):
                layout = self._layout(op, x, self.dtype(x) if x else dtype, wanted)
                return self.call(operator, write, **{**self._operands(op, layout, x, feed), **(forced or {})})
        raise NoReferenceError(f"no call of {operator} fits")

    def _layout(self, op: Operator, x: str | None, dtype: str, wanted: Mapping[str, Any]) -> Layout:
        wishes = {}
        for name, param in op.params.items():
            if name in wanted:
                continue
            if param.choice and len(param.choice) > 1:
                wishes[name] = self.choices.pick(f"{op.name}.{name}", param.choice)
            elif param.optional and not self.choices.pick(f"{op.name}.{name} given", {False: 2, True: 1}):
                wishes[name] = None
        if x:
            wishes |= _wishes_for(op, first_tensor(op), self.shape(x))
        between = self.choices.between
        builder = LayoutBuilder(op, dtype, between, wishes | dict(wanted), free_size=lambda: between(2, 7))
        layout = builder.layout()
        if x and layout[first_tensor(op)].shape != self.shape(x):
            raise InfeasibleError
        return layout

    def _operands(self, op: Operator, layout: Layout, x: str | None, feed: Feed | None) -> dict[str, Any]:
        arguments = dict(layout)
        for name, slot in layout.items():
            if not isinstance(slot, Slot):
                continue
            param = op.params[name]
            operand: Operand | None = None
            if x and name == first_tensor(op):
                operand = x
            elif feed and slot.bound is None and not param.structure:
                with contextlib.suppress(NoReferenceError):
                    operand = feed(name, slot)
            if operand is None:
                values = draw_values(param, slot, "normal", self.choices.rng)
                operand = self.holding(domains.conform(param, slot, values))
            elif operand in self.interpreter.values and domains.violation(param, slot, self.data(str(operand))):
                raise InfeasibleError
            if not param.grad or param.structure in ("symmetric", "spd", "probabilities"):
                self._constant.add(str(operand))
            arguments[name] = operand
        return arguments

    def perhaps(self, step: Callable[[Draft, str], str], x: str, probability: float = 1.0) -> str:
        """The step's result, or `x` if it is not taken or cannot be."""
        for _ in range(_TRIES * self.choices.chance(probability)):
            with contextlib.suppress(NoReferenceError):
                return step(self, x)
        return x

    def case(self, results: Sequence[str]) -> Case:
        """The program that returns these. A call with several outputs, none of them read, returns them all."""
        returned = []
        read = {producer(name) for node in self.nodes for name in node.reads}
        for name in results:
            if producer(name) in read or name in self.tensors:
                returned.append(name)
            else:
                returned += [each for each in self.interpreter.made if producer(each) == producer(name)]
        calling = Calling(tuple(dict.fromkeys(returned)), tuple(self.given[:1]), tuple(self.numbers.items()))
        case = edited(Case(Program(tuple(self.nodes), calling), self.tensors))
        if all(node.by_caller for node in case.program.nodes):
            raise NoReferenceError("the function is empty")
        return replace(case, wrt=tuple(filter(self._has_gradient, case.tensors)) if self._differentiates(case) else ())

    def _differentiates(self, case: Case) -> bool:
        if not self.has_gradients or self.side.mode.exports or self.interpreter.without_gradient:
            return False
        for node in case.program.nodes:
            if not self.palette.operators[node.operator].binding(self.side).grad:
                return False
        return not any(value.dtype in dtypes.HALVES for value in self.interpreter.values.values())

    def _has_gradient(self, name: str) -> bool:
        tensor = self.tensors[name]
        if dtypes.kind(tensor.dtype) == "complex" and "complex" not in self.side.spec.derivatives:
            return False
        is_free = name not in self._constant and not self.interpreter.is_written(name)
        return is_free and dtypes.is_inexact(tensor.dtype) and tensor.data.size <= _MAX_GRADIENT


def first_tensor(op: Operator) -> str:
    """The one that a chain of calls passes through."""
    if "x" in op.tensors:
        return "x"
    return op.lead or ""


def _wishes_for(op: Operator, name: str, shape: Shape) -> dict[str, Any]:
    """What to ask of a layout, so that this tensor gets the shape if its constraints allow that."""
    param = op.params[name]
    if isinstance(param.shape, tuple):
        sizes = list(shape)
        wishes: dict[str, Any] = {}
        if BATCH in param.shape:
            start = param.shape.index(BATCH)
            batch = slice(start, start + max(0, len(shape) - len(param.sizes)))
            wishes[BATCH] = tuple(sizes[batch])
            del sizes[batch]
        return wishes | {size.text: length for size, length in zip(param.sizes, sizes, strict=False)}
    free = [other for other, each in op.tensors.items() if has_free_shape(each) and op.elementwise]
    return dict.fromkeys([name, *free], shape)
