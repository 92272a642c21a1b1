"""Between a call expression and documented parameters, in both directions."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence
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


def sites(op: Operator, framework: str, imports: bool = False) -> Iterator[Site]:
    """The uses of the framework's APIs in a binding, outermost first. With `imports`, of the mapping's modules too."""
    root = frameworks()[framework].root
    modules = {root, *(each.partition(".")[0] for each in op.imports if imports)}
    calls = [node for node in ast.walk(op.bindings[framework].call.tree) if isinstance(node, ast.Call)]
    for node in calls:
        name = ast.unparse(node.func)
        if not isinstance(node.func, ast.Attribute) or not name.replace(".", "_").isidentifier():
            continue
        head, _, rest = name.partition(".")
        if head in modules:
            yield Site(name, node, applied=next((each for each in calls if each.func is node), None))
        elif head in op.tensors and "." not in rest:
            yield Site(f"{root}.Tensor.{rest}", node, node.func.value)


def bind(site: Site, doc: Doc) -> Bound:
    """Each argument under the name of its parameter."""

    def misfit(bound: Bound) -> tuple[int, bool, int]:
        absent = sum(each.required and each.name not in bound.arguments for each in bound.parameters)
        return len(bound.strays), bound.is_incomplete, absent

    return min((_bind(site, doc, overload) for overload in doc.overloads), key=misfit)


def _bind(site: Site, doc: Doc, parameters: tuple[Parameter, ...]) -> Bound:
    arguments: dict[str, ast.expr] = {}
    strays, is_incomplete = [], False
    for call, constructor in ((site.call, doc.is_class), (site.applied, False)):
        if call is None:
            continue
        own = [each for each in parameters if each.constructor == constructor]
        values = [site.receiver, *call.args] if site.receiver else list(call.args)
        for each in (each for each in own if each.passing in _POSITIONAL):
            if values and each.passing == "var_positional":
                single = values[0].value if isinstance(values[0], ast.Starred) else values[0]
                is_one = len(values) == 1 and (each.kind != "tensors" or single is not values[0])
                arguments[each.name], values = single if is_one else ast.List(values, ast.Load()), []
            elif values and not isinstance(values[0], ast.Starred):
                arguments[each.name] = values.pop(0)
        is_incomplete |= bool(values) or any(each.arg is None for each in call.keywords)
        for keyword in call.keywords:
            if keyword.arg in {each.name for each in own}:
                arguments[str(keyword.arg)] = keyword.value
            elif keyword.arg:
                strays.append(keyword.arg)
    return Bound(parameters, arguments, tuple(strays), is_incomplete)


def render(doc: Doc, parameters: Sequence[Parameter], arguments: Mapping[str, str]) -> str:
    """The call that a person would write: required arguments by position, and options by name."""

    def listed(own: Collection[Parameter]) -> str:
        words, in_order = [], True
        last = max((n for n, each in enumerate(own) if each.required and each.name in arguments), default=-1)
        for number, each in enumerate(own):
            by_position = number <= last or each.passing in ("positional_only", "var_positional")
            in_order &= each.name in arguments and each.passing in _POSITIONAL and by_position
            if each.name in arguments:
                star = "*" if each.passing == "var_positional" and each.kind == "tensors" else ""
                words.append(star + arguments[each.name] if in_order else f"{each.name}={arguments[each.name]}")
        return ", ".join(words)

    if doc.is_method:
        receiver = arguments["self"] if arguments["self"].isidentifier() else f"({arguments['self']})"
        return f"{receiver}.{doc.api.rpartition('.')[2]}({listed(parameters[1:])})"
    called = f"({listed([each for each in parameters if not each.constructor])})"
    built = f"({listed([each for each in parameters if each.constructor])})" if doc.is_class else ""
    return doc.api + built + called
