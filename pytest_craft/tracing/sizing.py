"""Which sizes of a model's inputs a ported script follows, and by what formulas."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pytest_craft.catalog import expr
from pytest_craft.catalog.schema import Operator
from pytest_craft.oracle.reference import values_of
from pytest_craft.program.case import Case, Node
from pytest_craft.tracing.trace import Record, Trace, placeholder


@dataclass(frozen=True)
class Size:
    """Axes of the inputs that have one length, and the range in which the program was found right."""

    name: str
    #: Each is the name of an input and one of its axes.
    axes: tuple[tuple[str, int], ...]
    low: int
    high: int


@dataclass(frozen=True)
class Sizing:
    sizes: tuple[Size, ...] = ()
    #: Why a size that the model lets change is not followed, by its name; the empty name stands for all.
    fixed: Mapping[str, str] = field(default_factory=dict)
    #: The model at other sizes than the example's. The names below are those of this trace.
    trace: Trace | None = None
    #: Node -> option -> Python over the sizes and the shapes of earlier values.
    options: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    #: Constant -> such Python for its values.
    constants: Mapping[str, str] = field(default_factory=dict)
    #: The values whose shapes depend on the sizes.
    resized: Collection[str] = ()
    #: The largest product of the sizes at which the program was found right.
    max_product: int = 1

    def shapes(self, example: Trace) -> dict[str, list[int | str]]:
        """The shape of each input, with names for the sizes."""
        shapes: dict[str, list[int | str]] = {}
        for name in example.inputs:
            shapes[name] = list(example.case.tensors[name].shape)
        for size in self.sizes:
            for name, axis in size.axes:
                shapes[name][axis] = size.name
        return shapes

    def notes(self, example: Trace) -> Iterator[str]:
        taken = [f"{name} [{', '.join(map(str, shape))}]" for name, shape in self.shapes(example).items()]
        yield f"the script takes {', '.join(taken) or 'no inputs'}, and refuses other shapes"
        for size in self.sizes:
            yield f"  {size.name} is from {size.low} to {size.high}, as far as it was checked against the model"
        if len(self.sizes) > 1:
            yield f"  {' x '.join(size.name for size in self.sizes)} is at most {self.max_product}"
        for name, why in self.fixed.items():
            yield f"  {name or 'every size'} is fixed: {why}"


def sizing_from(form: Mapping[str, Any], trace: Trace) -> Sizing:
    sizes = []
    for each in form["sizes"]:
        axes = tuple((name, axis) for name, axis in each["axes"])
        sizes.append(Size(each["name"], axes, each["low"], each["high"]))
    formulas = form["options"], form["constants"]
    return Sizing(tuple(sizes), form["fixed"], trace, *formulas, set(form["resized"]), form["max_product"])


def size_condition(op: Operator, framework: str, node: Node, record: Record, varying: Collection[str]) -> str:
    """What the binding's `when` still asks if these parameters have other sizes; empty if nothing."""
    when = op.bindings[framework].when
    if when is None or not when.names & set(varying):
        return ""
    tensors = {param: placeholder(each.dtype, each.shape) for param, each in record.arguments.items()}
    values = values_of(op, Case.call(op.name, tensors | dict(node.options)))
    sized = {f"{param}.{word}" for param in varying for word in ("shape", "size")} | (set(varying) - set(tensors))
    tree = _SizesLeftOpen(values, sized).visit(ast.parse(when.text, mode="eval").body)
    if isinstance(tree, ast.Constant):
        return ""
    return ast.unparse(tree)


class _SizesLeftOpen(ast.NodeTransformer):
    """Works out every part of a condition but those that name one of `sized`."""

    def __init__(self, values: Mapping[str, Any], sized: set[str]) -> None:
        self.values, self.sized = values, sized

    def visit(self, node: ast.AST) -> Any:
        text = ast.unparse(node)
        if text in self.sized and text.endswith(".size"):
            return ast.parse(f"np.prod({text.removesuffix('.size')}.shape)", mode="eval").body
        if text in self.sized or not isinstance(node, ast.expr):
            return node
        if self.sized.isdisjoint(map(ast.unparse, ast.walk(node))):
            with contextlib.suppress(Exception):  # It is a function or a slice, and no value.
                return ast.Constant(ast.literal_eval(repr(np.asarray(expr.parse(text).evaluate(self.values)).tolist())))
            return node
        return self.generic_visit(node)
