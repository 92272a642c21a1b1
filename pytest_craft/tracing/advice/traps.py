"""What may be a trap in one call. Each comes with the line that a porter would write who fell into it."""

from __future__ import annotations

import ast
import contextlib
import copy
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pytest_craft.catalog import expr
from pytest_craft.catalog.schema import Operator
from pytest_craft.program.case import Node
from pytest_craft.runner.adapters.common import first_to_last, last_to_first
from pytest_craft.tracing.advice.forms import known_values, taken
from pytest_craft.tracing.advice.fragments import Fragment, Line
from pytest_craft.tracing.advice.layouts import moved

_WEIGHTS = ("weight", "w_ih", "w_hh")
_IMAGE_FAMILIES = ("convolution", "pooling", "normalization", "resampling")

#: Gives the parameters of an API in order, each with its default, or None if that is not a plain value.
Signatures = Callable[[str], Mapping[str, Any]]


@dataclass(frozen=True)
class Trap:
    text: str
    mistake: Line
    #: Whether it is worth telling of a layer too, when its function has the same.
    is_classic: bool = True


@dataclass
class Spelling:
    """One form of one call on the target."""

    fragment: Fragment
    form: Operator
    operators: Mapping[str, Operator]
    source: str
    framework: str

    def __post_init__(self) -> None:
        self.values = known_values(self.form, self.fragment.main, self.fragment.record)
        self.tree = taken(self.form, self.framework, self.values)
        called = expr.parse(ast.unparse(self.tree)).calls
        self.apis = [api for api in self.form.apis(self.framework) if api in called]

    def line(self) -> Line:
        return self.fragment.line(self.operators, self.framework, self.form, ast.unparse(self.tree))

    def traps(self, signatures: Signatures) -> Iterator[Trap]:
        if self.apis and not self.form.bindings[self.framework].composed:
            yield from self._defaults(signatures)
            yield from self._layouts()
            yield from self._gates()

    def _defaults(self, signatures: Signatures) -> Iterator[Trap]:
        """The arguments that the model does not state, and that the target's API would take otherwise if left out."""
        for call in ast.walk(self.tree):
            api = ast.unparse(call.func) if isinstance(call, ast.Call) else ""
            if not isinstance(call, ast.Call) or api not in self.apis:
                continue
            signature = signatures(api)
            for name, argument in _arguments(call, signature).items():
                default = signature.get(name, self.form.bindings[self.framework].defaults.get(name))
                if default is None or not self._is_unstated(argument):
                    continue
                with contextlib.suppress(TypeError, LookupError, AttributeError, NameError, ValueError):
                    value = expr.parse(ast.unparse(argument)).evaluate(self.values)
                    if not _is_same(value, default):
                        text = ast.unparse(_replaced(self.tree, argument, ast.Constant(default)))
                        mistake = self.fragment.line(self.operators, self.framework, self.form, text)
                        yield Trap(f"{api} defaults to {name}={default!r}, and the model needs {value!r}", mistake)

    def _is_unstated(self, argument: ast.expr) -> bool:
        text = ast.unparse(argument)
        if isinstance(argument, ast.Constant) and isinstance(argument.value, bool):
            return not self.fragment.is_time_major  # There `batch_first` is the line's need, and not the model's.
        if isinstance(argument, ast.Constant):  # Such as a mode that the source's call names too.
            own = self.operators[self.fragment.main.operator].bindings.get(self.source)
            return own is None or not isinstance(argument.value, str) or text not in ast.unparse(own.call.tree)
        if text.removesuffix(" is not None") in self.fragment.main.inputs:
            return text.endswith(" is not None")
        main = self.fragment.main
        only_in_form = self.form.omitted([*main.options, *main.inputs])
        return expr.parse(text).names <= {*self.fragment.record.defaults, *only_in_form}

    def _layouts(self) -> Iterator[Trap]:
        """The operands that the line has to reorder."""
        line, main = self.line(), self.fragment.main
        api = next((each for each in self.apis if ".layers." in each), self.apis[0])
        for result in line.results:
            tree = ast.parse(result, mode="eval").body
            for param, features in self.fragment.record.arguments.items():
                rank = len(features.shape)
                for each in ast.walk(tree):
                    found = moved(each, rank)
                    if not found or ast.unparse(found[0]) != param or found[1] == sorted(found[1]):
                        continue
                    how = _layout(param, found[1], self.operators[main.operator].family)
                    if how and not main.operator.startswith("pad"):
                        mistake = ast.unparse(_replaced(tree, each, found[0]))
                        yield Trap(f"{api} takes {how}", replace(line, results=(mistake,)), rank == 2)

    def _gates(self) -> Iterator[Trap]:
        """Keras's order of a GRU's gates is undone by the trace of a Keras model, and made by the binding for Keras."""
        main = self.fragment.main
        if "keras_rows" not in main.options or "tf" not in (self.source, self.framework):
            return
        unmoved = replace(main, options={**main.options, "keras_rows": sorted(main.options["keras_rows"])})
        nodes = []
        for node in self.fragment.nodes:
            if node is main:
                node = unmoved
            elif node.operator == "gather":
                node = Node("identity", {"x": node.inputs["x"]}, {}, node.output)
            nodes.append(node)
        mistake = replace(self, fragment=replace(self.fragment, main=unmoved, nodes=tuple(nodes))).line()
        yield Trap("Keras has the update gate before the reset gate, and the others have it after", mistake)


def _layout(param: str, order: list[int], family: str) -> str:
    if param in _WEIGHTS and order == [1, 0]:
        return f"the source's {param} transposed"
    if param in _WEIGHTS:
        return f"the axes of the source's {param} in the order {order}"
    if param == "x" and family in _IMAGE_FAMILIES:
        if len(order) == 3:
            return "the channels on the other side of the positions"
        for place, moving in (("last", first_to_last), ("first", last_to_first)):
            if order == moving(len(order)):
                return f"the channels {place}"
    return ""


def _replaced(tree: ast.expr, old: ast.AST, new: ast.expr) -> ast.expr:
    """A copy of the tree with another expression in one place."""
    return copy.deepcopy(tree, {id(old): new})


def _spellings(value: Any) -> set[str]:
    if isinstance(value, list | tuple):
        return {str(each).lower() for each in value}
    return {str(value).lower()}


def _is_same(given: Any, default: Any) -> bool:
    """One number stands for itself on every axis."""
    return bool(given == default) or _spellings(given) == _spellings(default)


def _arguments(call: ast.Call, signature: Mapping[str, Any]) -> dict[str, ast.expr]:
    """By parameter. The places of those from a starred one onwards are not known, so they are left out."""
    given = {}
    for name, tree in zip(signature, call.args, strict=False):
        if isinstance(tree, ast.Starred):
            break
        given[name] = tree
    for keyword in call.keywords:
        if keyword.arg:
            given[keyword.arg] = keyword.value
    return given
