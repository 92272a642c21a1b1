"""An API as its documentation describes it."""

from __future__ import annotations

import ast
import itertools
from dataclasses import dataclass
from typing import Any

#: Stands for a default that is absent, or that is not a literal.
UNKNOWN: Any = object()


def literal_of(text: str | None) -> Any:
    try:
        return UNKNOWN if text in (None, "...") else ast.literal_eval(str(text))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return float(text) if text in ("inf", "-inf") else UNKNOWN


@dataclass(frozen=True)
class Parameter:
    name: str
    #: A kind of `inspect.Parameter`, in lower case.
    passing: str = "positional_or_keyword"
    #: As source text; None where there is none.
    default: str | None = None
    #: For a layer class, whether it goes to the constructor and not to the call.
    constructor: bool = False
    type: str = ""
    text: str = ""

    # The rest is derived from the above.
    #: tensor, tensors, axis, axes, permutation, shape, bool, choice, text, int, ints, float, dtype, function,
    #: sparse, ignored (it has no bearing on the result) or unknown.
    kind: str = "unknown"
    dtypes: tuple[str, ...] = ()
    rank: tuple[int, int] | None = None
    #: Entries as in a mapping: `...`, names and numbers.
    shape: tuple[str | int, ...] = ()
    range: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()

    @property
    def required(self) -> bool:
        return self.default is None and self.passing != "var_keyword"

    @property
    def value(self) -> Any:
        """The default, or UNKNOWN."""
        return literal_of(self.default)

    @property
    def has_stated_default(self) -> bool:
        """None usually stands for a value that is computed, so it does not count."""
        return self.value not in (None, UNKNOWN)

    @property
    def is_tensor(self) -> bool:
        return self.kind in ("tensor", "tensors")


@dataclass(frozen=True)
class Doc:
    api: str
    #: One list of parameters for each documented signature. A tensor method's begins with `self`.
    overloads: tuple[tuple[Parameter, ...], ...]
    summary: str = ""
    #: `docstring`, or the address of the page.
    origin: str = "docstring"
    is_class: bool = False
    #: Whether any signature was found. Without one, nothing can be said against a keyword.
    has_signature: bool = True
    #: The module that defines it.
    home: str = ""
    #: Equal for two names of one function.
    identity: str = ""

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.overloads[0]

    @property
    def is_method(self) -> bool:
        return self.api.split(".")[-2] == "Tensor"

    def parameter(self, name: str) -> Parameter | None:
        return next(iter(self.parameters_named(name)), None)

    def parameters_named(self, name: str) -> list[Parameter]:
        """From every overload that has one."""
        return [parameter for parameter in itertools.chain(*self.overloads) if parameter.name == name]
