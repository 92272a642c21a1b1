"""Requests that look an API up in a runner. They read names, signatures and docstrings, and call no API."""

from __future__ import annotations

import ast
import contextlib
import importlib
import inspect
from types import ModuleType
from typing import Any

from pytest_craft.errors import hint

#: The method that does a layer's work in PyTorch and Paddle, in MindSpore, and in Keras.
_CALL_METHODS = ("forward", "construct", "call", "__call__")


def _resolve(module: str, path: list[str]) -> Any:
    found: Any = importlib.import_module(module)
    for name in path:
        if isinstance(found, ModuleType) and not hasattr(found, name) and hasattr(found, "__path__"):
            with contextlib.suppress(ImportError):
                importlib.import_module(f"{found.__name__}.{name}")
        if not hasattr(found, name):
            raise LookupError(hint(name, (each for each in dir(found) if not each.startswith("_"))))
        found = getattr(found, name)
    return found


def _default(value: Any) -> str:
    """Source text that is the same in every process: a repr may hold an address."""
    try:
        ast.literal_eval(repr(value))
    except (ValueError, SyntaxError):
        if isinstance(value, float):
            return str(value)
        return str(getattr(value, "name", None) or type(value).__name__)
    return repr(value)


def _signature(function: Any) -> list[dict[str, Any]] | None:
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    return list(map(_parameter, parameters))


def _parameter(parameter: inspect.Parameter) -> dict[str, Any]:
    default = None
    if parameter.default is not parameter.empty:
        default = _default(parameter.default)
    return {
        "name": parameter.name,
        "passing": parameter.kind.name.lower(),
        "default": default,
        "annotation": _annotation(parameter.annotation),
    }


def _annotation(annotation: Any) -> str:
    if annotation is inspect.Parameter.empty:
        return ""
    if isinstance(annotation, str):
        return annotation
    return inspect.formatannotation(annotation)


def _call_signature(layer: type) -> list[dict[str, Any]] | None:
    for name in _CALL_METHODS:
        if name in dir(layer):
            return _signature(getattr(layer, name))
    return None


def _facts(api: Any) -> dict[str, Any]:
    is_class = inspect.isclass(api)
    home = getattr(api, "__module__", None) or getattr(getattr(api, "__objclass__", None), "__module__", "")
    return {
        "callable": callable(api),
        "class": is_class,
        "home": str(home or ""),
        "qualname": str(getattr(api, "__qualname__", "")),
        "docstring": inspect.cleandoc(api.__doc__) if isinstance(api.__doc__, str) else "",
        "signature": _signature(api.__init__ if is_class else api),
        "call_signature": _call_signature(api) if is_class else None,
    }


def describe(module: str, names: list[str]) -> list[dict[str, Any]]:
    """The facts of each name, whose first part stands for `module`; `missing` holds a hint for one that is absent."""
    answers: list[dict[str, Any]] = []
    for name in names:
        try:
            answers.append(_facts(_resolve(module, name.split(".")[1:])))
        except LookupError as error:
            answers.append({"missing": str(error)})
        except Exception as error:  # A lazy attribute runs the framework's own code.
            answers.append({"missing": f" Looking it up raised {type(error).__name__}."})
    return answers


def members(module: str, namespaces: list[str]) -> list[str]:
    """The public callables of the namespaces that exist."""
    names = []
    for namespace in namespaces:
        try:
            owner = _resolve(module, namespace.split(".")[1:])
        except LookupError:
            continue
        for name in dir(owner):
            with contextlib.suppress(Exception):
                if not name.startswith("_") and callable(getattr(owner, name)):
                    names.append(f"{namespace}.{name}")
    return names
