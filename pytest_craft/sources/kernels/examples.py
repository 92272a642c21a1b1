"""A kernel's examples as named parameters, and the text of a call with them."""

from __future__ import annotations

import builtins
import itertools
import keyword
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pytest_craft.errors import UsageError
from pytest_craft.program import codec, dtypes
from pytest_craft.program.tensor import Tensor

#: An argument as `tracing.capture.kernel` describes it.
Described = Mapping[str, Any]
#: The arguments of one call, by parameter.
Args = dict[str, Any]

_KINDS = ("tensor", "plain", "dtype", "tuple", "list")
#: A parameter is a variable of a script too, beside these.
_TAKEN = """
    STATE adapter address allowed arguments as_function at before after base64 built call cast cotangent
    cotangents definition directions dtypes each expected finfo flatten geometry got guarded importlib jax layer math
    mindspore np os overwriting paddle permute pickle pullback random reference results right seed setup shapes shared
    storage strided sys tensor tf torch under_test usage viewed vjp jvp watched weigh weighing
"""
_RESERVED = {*_TAKEN.split(), *dir(builtins), *keyword.kwlist} - {"input"}


@dataclass
class Examples:
    rows: list[Args]
    #: The arguments of a call, as source, by their names in the definition.
    positional: dict[str, str]
    keywords: dict[str, str]
    #: The tensors that ask for a gradient.
    marked: set[str]
    #: For the kernel and for the definition, each weight's path to the parameter that stands for it.
    weights: tuple[dict[str, str], dict[str, str]] = ({}, {})

    @property
    def base(self) -> Args:
        """The one from which sizes are probed: that with the most tensors, and then the most axes."""
        return max(self.rows, key=_richness)

    @cached_property
    def tensors(self) -> dict[str, Tensor]:
        """An example of each tensor parameter."""
        return {name: self.having(name)[name] for name in self.base if self.all_of(name)}

    def having(self, name: str) -> Args:
        """The base, or else the first example in which this optional tensor is given."""
        return next(row for row in (self.base, *self.rows) if isinstance(row[name], Tensor))

    def all_of(self, name: str) -> list[Tensor]:
        return [row[name] for row in self.rows if isinstance(row[name], Tensor)]

    def is_optional(self, name: str) -> bool:
        return len(self.all_of(name)) < len(self.rows)

    def call(self, caller: str, function: str) -> str:
        arguments = [function, *self.positional.values()]
        if self.keywords:
            arguments.append(unpacked(self.keywords))
        return f"{caller}(adapter, {', '.join(arguments)})"

    def with_weights(self, kernel: Mapping[str, Tensor], definition: Mapping[str, Tensor]) -> Examples | None:
        """With the weights of two layers as further parameters; None unless each has a partner in the other layer."""
        partners = _partners(kernel, definition)
        if not partners:
            return None
        names = _Names(self.base)
        own, theirs, values = {}, {}, {}
        for path, partner in partners.items():
            own[path] = theirs[partner] = names.new(path)
            values[own[path]] = definition[partner]
        rows = [row | values for row in self.rows]
        return Examples(rows, self.positional, self.keywords, self.marked, (own, theirs))


def contiguous(args: Args) -> Args:
    plain = dict(args)
    for name, value in args.items():
        if isinstance(value, Tensor):
            plain[name] = replace(value, view="")
    return plain


def unpacked(entries: Mapping[str, str]) -> str:
    return "**{" + ", ".join(f"{key!r}: {text}" for key, text in entries.items()) + "}"


def _richness(row: Args) -> tuple[int, int]:
    tensors = axes = 0
    for value in row.values():
        if isinstance(value, Tensor):
            tensors += 1
            axes += value.ndim - value.shape.count(1)
    return tensors, axes


def _partners(kernel: Mapping[str, Tensor], definition: Mapping[str, Tensor]) -> dict[str, str]:
    """Each path in the kernel to that in the definition: the same path, or else the one with the same values."""
    if len(kernel) != len(definition):
        return {}
    if all(path in definition and definition[path].shape == each.shape for path, each in kernel.items()):
        return {path: path for path in kernel}
    partners: dict[str, str] = {}
    for path, weight in kernel.items():
        free = [each for each in definition if each not in partners.values()]
        equal = [each for each in free if np.array_equal(definition[each].data, weight.data)]
        if len(equal) != 1:
            return {}
        partners[path] = equal[0]
    return partners


class _Names:
    def __init__(self, taken: Sequence[str] | Args = ()) -> None:
        self.taken = {*_RESERVED, *taken}

    def new(self, wish: str) -> str:
        name = re.sub(r"\W", "_", wish, flags=re.ASCII).lstrip("_")
        if not name[:1].isalpha():
            name = f"arg{name}"
        while name in self.taken:
            name += "_"
        self.taken.add(name)
        return name


def examples_of(described: Sequence[Described], parameters: Sequence[Described]) -> Examples:
    """Raises UsageError, with the words that follow the kernel's name."""
    if not described:
        raise UsageError("has no example. Give one tuple of arguments, or a list of tuples")
    keys = _positional_names(described, parameters)
    bound = [dict(zip(keys, each["args"], strict=False)) | each["kwargs"] for each in described]
    defaults = {each["name"]: each.get("default") for each in parameters}
    examples = Examples([{} for _ in bound], {}, {}, set())
    names = _Names()
    for key in dict.fromkeys(itertools.chain(keys, *bound)):
        column = [each.get(key) or defaults.get(key) for each in bound]
        if None in column:
            raise UsageError(f'has "{key}" in only some of its examples, and the definition gives it no default')
        texts = examples.positional if key in keys else examples.keywords
        texts[key] = _enter(examples, names, key, column)
    _check(examples)
    return examples


def _positional_names(described: Sequence[Described], parameters: Sequence[Described]) -> list[str]:
    keys = []
    for number in range(max(len(each["args"]) for each in described)):
        keys.append(parameters[number]["name"] if number < len(parameters) else f"arg{number}")
    return keys


def _enter(examples: Examples, names: _Names, key: str, column: Sequence[Any]) -> str:
    """Add one argument of every example. Gives its text in a call."""
    kinds: set[str] = set()
    for each in column:
        if "other" in each:
            raise UsageError(
                f'has a {each["other"]} as "{key}". An argument is a tensor, a number, a string, None, a dtype, '
                "or a sequence of those. Bind any other with a lambda or functools.partial"
            )
        kinds.update(kind for kind in _KINDS if each.get(kind) is not None)
    if len(kinds) > 1:
        raise UsageError(f'has examples in which "{key}" is of different kinds. Make one check for each')
    kind = next(iter(kinds), "plain")
    if kind in ("tuple", "list"):
        return _enter_sequence(examples, names, key, column, kind)
    name = names.new(key)
    for row, each in zip(examples.rows, column, strict=True):
        row[name] = each.get(kind)
        if each.get("grad"):
            examples.marked.add(name)
    return f"{name} and dtype_of({name})" if kind == "dtype" else name


def _enter_sequence(examples: Examples, names: _Names, key: str, column: Sequence[Described], kind: str) -> str:
    sequences = [each.get(kind) for each in column]
    if None in sequences or len({len(each or ()) for each in sequences}) > 1:
        raise UsageError(f'has examples in which "{key}" differs in its length. Make one check for each')
    text = ""
    for number, parts in enumerate(zip(*filter(None, sequences), strict=True)):
        text += _enter(examples, names, f"{key}_{number}", parts) + ", "
    return f"({text})" if kind == "tuple" else f"[{text}]"


def _check(examples: Examples) -> None:
    for row in examples.rows:
        for name, value in row.items():
            if not isinstance(value, Tensor):
                continue
            if value.dtype not in dtypes.NAMES:
                raise UsageError(f'has an example in which "{name}" is {value.dtype}, which cannot be generated')
            if value.data.size > codec.MAX_ELEMENTS:
                raise UsageError(
                    f'has an example in which "{name}" has {value.data.size:,} elements, and the limit is '
                    f"{codec.MAX_ELEMENTS:,}. Give a small one: the search makes larger cases itself"
                )
    required = [each for name, each in examples.tensors.items() if not examples.is_optional(name)]
    if not required:
        raise UsageError("has examples that say nothing: there is no tensor that all of them have")
    if not any(each.data.size for each in required):
        raise UsageError("has examples that say nothing: their tensors are empty")
    if all(each.data.size == 1 for each in examples.tensors.values()) and any(each.ndim for each in required):
        raise UsageError("has examples that say nothing of its sizes: every axis is 1. Give each a length of its own")
