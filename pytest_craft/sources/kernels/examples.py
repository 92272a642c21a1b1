"""A kernel's examples as named parameters, and the text of a call with them."""

from __future__ import annotations

import builtins
import keyword
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pytest_craft.errors import UsageError
from pytest_craft.program import codec, dtypes
from pytest_craft.program.tensor import Tensor

#: An argument as `tracing.capture.kernel` describes it.
Described = Mapping[str, Any]
#: The arguments of one call, by parameter.
Args = dict[str, Any]

#: A parameter is a variable of a script too, beside these.
_TAKEN = """
    STATE adapter address allowed arguments as_function at before after base64 built call called cast cotangent
    cotangents definition directions dtypes each expected finfo flatten geometry got guarded importlib layer math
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
    weights: tuple[dict[str, str], dict[str, str]] = field(default_factory=lambda: ({}, {}))

    @property
    def base(self) -> Args:
        """The one from which sizes are probed: that with the most tensors, and then the most axes."""
        return max(self.rows, key=_richness)

    @property
    def tensors(self) -> dict[str, Tensor]:
        """An example of each tensor parameter."""
        found: dict[str, Tensor] = {}
        for name in self.base:
            for row in (self.base, *self.rows):
                if isinstance(row[name], Tensor):
                    found.setdefault(name, row[name])
        return found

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
        own = {path: names.new(path) for path in partners}
        theirs = {partners[path]: name for path, name in own.items()}
        values = {name: definition[path] for path, name in theirs.items()}
        rows = [row | values for row in self.rows]
        return Examples(rows, self.positional, self.keywords, self.marked, (own, theirs))


def unpacked(entries: Mapping[str, str]) -> str:
    return "**{" + ", ".join(f"{key!r}: {text}" for key, text in entries.items()) + "}"


def _richness(row: Args) -> tuple[int, int]:
    tensors = [each for each in row.values() if isinstance(each, Tensor)]
    return len(tensors), sum(size > 1 for each in tensors for size in each.shape)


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
    count = max(len(each["args"]) for each in described)
    keys = [each["name"] for each in parameters[:count]]
    keys += [f"arg{number}" for number in range(len(keys), count)]
    bound = [dict(zip(keys, each["args"], strict=False)) | each["kwargs"] for each in described]
    defaults = {each["name"]: each["default"] for each in parameters if "default" in each}
    examples = Examples([{} for _ in bound], {}, {}, set())
    names = _Names()
    for key in dict.fromkeys(key for each in [keys, *bound] for key in each):
        if key not in defaults and any(key not in each for each in bound):
            raise UsageError(f'has "{key}" in only some of its examples, and the definition gives it no default')
        column = [each.get(key) or defaults[key] for each in bound]
        texts = examples.positional if key in keys else examples.keywords
        texts[key] = _enter(examples, names, key, column)
    _check(examples)
    return examples


def _enter(examples: Examples, names: _Names, key: str, column: Sequence[Described]) -> str:
    """Add one argument of every example. Gives its text in a call."""
    for kind, ends in (("tuple", "({},)"), ("list", "[{}]")):
        if any(kind in each for each in column):
            if len({len(each[kind]) if kind in each else -1 for each in column}) > 1:
                raise UsageError(f'has examples in which "{key}" differs in its length. Make one check for each')
            parts = enumerate(zip(*(each[kind] for each in column), strict=True))
            texts = [_enter(examples, names, f"{key}_{number}", part) for number, part in parts]
            return ends.format(", ".join(texts)) if texts else f"{kind}()"
    name = names.new(key)
    for row, each in zip(examples.rows, column, strict=True):
        if "other" in each:
            raise UsageError(
                f'has a {each["other"]} as "{key}". An argument is a tensor, a number, a string, None, a dtype, '
                "or a sequence of those. Bind any other with a lambda or functools.partial"
            )
        row[name] = each.get("tensor") or each.get("dtype") or each.get("plain")
        if each.get("grad"):
            examples.marked.add(name)
    kinds = {kind for each in column for kind in ("tensor", "dtype", "plain") if each.get(kind) is not None}
    if len(kinds) > 1:
        raise UsageError(f'has examples in which "{key}" is of different kinds. Make one check for each')
    return f"{name} and dtype_of({name})" if "dtype" in kinds else name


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
