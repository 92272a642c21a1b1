"""Recognises calls by reading the catalogue's bindings backwards.

A binding that hands its parameters straight to one API, as `torch.cumprod(x, axis)` does, also says what any call of
that API means: bind both to the API's signature, and match the arguments by name.
"""

from __future__ import annotations

import ast
import contextlib
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pytest_craft.tracing.capture.values import UnfitError, Value

#: Arguments that do not bear on the values of a result.
IGNORED = ("inplace", "name", "device", "layout", "pin_memory", "requires_grad", "memory_format", "_stacklevel")
#: Wrappers that only respell an option for the framework.
_RESPELLINGS = ("tuple", "list", "dtype_of")


@dataclass(frozen=True)
class _Slot:
    param: str


@dataclass(frozen=True)
class Pattern:
    operator: str
    function: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: Mapping[str, Any]

    def match(
        self, signature: inspect.Signature, args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> tuple[dict[str, Any], list[str]] | None:
        """The operator's arguments, and those that have the API's default. None if it is another overload."""
        try:
            real, ours = signature.bind(*args, **kwargs), signature.bind(*self.args, **self.kwargs)
        except TypeError:
            return None
        real.apply_defaults()
        ours.apply_defaults()
        found, defaults = {}, []
        for name, wanted in ours.arguments.items():
            value = real.arguments[name]
            if isinstance(wanted, _Slot):
                found[wanted.param] = value
                if same(value, signature.parameters[name].default):
                    defaults.append(wanted.param)
            elif not same(value, wanted) and name not in IGNORED:
                shown = "a tensor" if isinstance(value, Value) else repr(value)
                raise UnfitError(f"{self.operator} in the catalogue takes no {name} of {shown}")
        return found, defaults


def same(first: Any, second: Any) -> bool:
    """Equality of options, where [1, 1] is 1."""

    def single(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return value[0] if len(set(map(repr, value))) == 1 else list(value)
        return value

    return bool(single(first) == single(second))


def _argument(node: ast.expr, params: Mapping[str, Any]) -> Any:
    if isinstance(node, ast.Call) and ast.unparse(node.func) in _RESPELLINGS:
        node = node.args[0]
    if isinstance(node, ast.Name) and node.id in params:
        return _Slot(node.id)
    return ast.literal_eval(node)


def _pattern(operator: str, text: str, entry: Mapping[str, Any], scope: dict[str, Any]) -> Pattern | None:
    call, params = ast.parse(text, mode="eval").body, entry["params"]
    if not isinstance(call, ast.Call) or not all(word.isidentifier() for word in ast.unparse(call.func).split(".")):
        return None
    args = tuple(_argument(each, params) for each in call.args)
    kwargs = {}
    for keyword in call.keywords:
        if not ast.unparse(keyword).endswith(".dtype"):
            kwargs[str(keyword.arg)] = _argument(keyword.value, params)
    slots = [each.param for each in (*args, *kwargs.values()) if isinstance(each, _Slot)]
    omitted = entry["defaults"].keys() - slots
    if sorted([*slots, *omitted]) != sorted(params):
        return None
    return Pattern(operator, eval(ast.unparse(call.func), scope), args, kwargs)


def patterns(catalogue: Mapping[str, Any], scope: dict[str, Any]) -> dict[str, list[Pattern]]:
    """By the function's own name, which a method or an alias of it shares."""
    found: dict[str, list[Pattern]] = {}
    for operator, entry in catalogue.items():
        # The second reading is for a binding that does not pass its options on as they are.
        for text in filter(None, dict.fromkeys([entry["call"], entry["call_at_defaults"]])):
            with contextlib.suppress(ValueError, NameError, AttributeError, IndexError):
                pattern = _pattern(operator, text, entry, scope)
                if not pattern:
                    continue
                names = {pattern.function.__name__}
                if inspect.isfunction(pattern.function):
                    spelt = text.partition("(")[0].rpartition(".")[2]
                    names.add(spelt)
                for name in names:
                    found.setdefault(name, []).append(pattern)
    return found
