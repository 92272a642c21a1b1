"""Between a call expression and documented parameters, in both directions."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pytest_craft.authoring.documentation.model import Doc, Parameter
from pytest_craft.catalog.schema import Operator
from pytest_craft.frameworks import frameworks

_POSITIONAL = ("positional_only", "positional_or_keyword", "var_positional")


@dataclass(frozen=True)
class Site:
    """One use of an API in a binding."""

    api: str
    call: ast.Call
    #: The tensor whose method it is.
    receiver: ast.expr | None = None
    #: For a layer that is built and called at once, the call of the layer.
    applied: ast.Call | None = None


@dataclass(frozen=True)
class Bound:
    #: The signature that fits best.
    parameters: tuple[Parameter, ...]
    arguments: dict[str, ast.expr]
    #: Keywords that name no parameter.
    strays: tuple[str, ...]
    #: Whether arguments were left over, or were unpacked so that their places are not known.
    is_incomplete: bool

    @property
    def missing(self) -> list[Parameter]:
        """The required parameters that have no argument."""
        return [
            parameter for parameter in self.parameters if parameter.required and parameter.name not in self.arguments
        ]


def sites(op: Operator, framework: str, imports: bool = False) -> Iterator[Site]:
    """The uses of the framework's APIs in a binding, outermost first. With `imports`, of the mapping's modules too."""
    root = frameworks()[framework].root
    modules = {root}
    if imports:
        modules.update(module.partition(".")[0] for module in op.imports)
    calls = [node for node in ast.walk(op.bindings[framework].call.tree) if isinstance(node, ast.Call)]
    call_of = {call.func: call for call in calls}
    for node in calls:
        name = ast.unparse(node.func)
        if not isinstance(node.func, ast.Attribute) or not name.replace(".", "_").isidentifier():
            continue
        head, _, rest = name.partition(".")
        if head in modules:
            yield Site(name, node, applied=call_of.get(node))
        elif head in op.tensors and "." not in rest:
            yield Site(f"{frameworks()[framework].tensor_api}.{rest}", node, node.func.value)


def bind(site: Site, doc: Doc) -> Bound:
    """Each argument under the name of its parameter."""

    def misfit(bound: Bound) -> tuple[int, bool, int]:
        return len(bound.strays), bound.is_incomplete, len(bound.missing)

    return min((_bind(site, doc, overload) for overload in doc.overloads), key=misfit)


def _bind(site: Site, doc: Doc, parameters: tuple[Parameter, ...]) -> Bound:
    arguments: dict[str, ast.expr] = {}
    strays = []
    is_incomplete = False
    for call, constructor in ((site.call, doc.is_class), (site.applied, False)):
        if call is None:
            continue
        own = {parameter.name for parameter in of_stage(parameters, constructor)}
        values = list(call.args)
        if site.receiver:
            values.insert(0, site.receiver)
        for parameter in of_stage(parameters, constructor):
            if not values or parameter.passing not in _POSITIONAL:
                continue
            if parameter.passing == "var_positional":
                arguments[parameter.name] = _gathered(values, parameter)
                values = []
            elif not isinstance(values[0], ast.Starred):
                arguments[parameter.name] = values.pop(0)
        if values:
            is_incomplete = True
        for keyword in call.keywords:
            if keyword.arg is None:
                is_incomplete = True
            elif keyword.arg in own:
                arguments[keyword.arg] = keyword.value
            else:
                strays.append(keyword.arg)
    return Bound(parameters, arguments, tuple(strays), is_incomplete)


def _gathered(values: list[ast.expr], parameter: Parameter) -> ast.expr:
    """The one argument that `*parameter` receives from these values."""
    if len(values) == 1 and isinstance(values[0], ast.Starred):
        return values[0].value
    if len(values) == 1 and parameter.kind != "tensors":
        return values[0]
    return ast.List(values, ast.Load())


def of_stage(parameters: Sequence[Parameter], constructor: bool) -> list[Parameter]:
    """The parameters of a layer's constructor, or else those of the call."""
    return [parameter for parameter in parameters if parameter.constructor == constructor]


def render(doc: Doc, parameters: Sequence[Parameter], arguments: Mapping[str, str]) -> str:
    """The call that a person would write: required arguments by position, and options by name."""
    if doc.is_method:
        receiver = arguments["self"]
        if not receiver.isidentifier():
            receiver = f"({receiver})"
        return f"{receiver}.{doc.api.rpartition('.')[2]}{_argument_list(parameters[1:], arguments)}"
    callee = doc.api
    if doc.is_class:
        callee += _argument_list(of_stage(parameters, constructor=True), arguments)
    return callee + _argument_list(of_stage(parameters, constructor=False), arguments)


def _argument_list(parameters: Sequence[Parameter], arguments: Mapping[str, str]) -> str:
    last_required = -1
    for number, parameter in enumerate(parameters):
        if parameter.required and parameter.name in arguments:
            last_required = number
    words = []
    in_order = True
    for number, parameter in enumerate(parameters):
        if parameter.name not in arguments:
            in_order = False
            continue
        by_position = number <= last_required or parameter.passing in ("positional_only", "var_positional")
        in_order = in_order and by_position and parameter.passing in _POSITIONAL
        text = arguments[parameter.name]
        if not in_order:
            text = f"{parameter.name}={text}"
        elif parameter.passing == "var_positional" and parameter.kind == "tensors":
            text = f"*{text}"
        words.append(text)
    return f"({', '.join(words)})"
