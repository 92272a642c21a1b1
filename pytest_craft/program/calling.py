"""What a program needs to be one function of a user's: writes to memory, Python numbers, and a caller."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pytest_craft.errors import hint

#: `x[at] = f(y)`, `x.copy_(f(y))` and `f(y, out=x)` take any call. The rest overwrite the call's first operand:
#: `x.add_(y)`, `x += y` and `torch._foreach_add_([x], [y])`.
FORMS = ("assign", "copy", "out", "in_place", "augmented", "foreach")
OF_FIRST_OPERAND = FORMS[3:]
#: The operator that stands for its operand as it is, in a write or as a second name for a tensor.
IDENTITY = "identity"
#: What the expression of a number may read beside the inputs: the call's own number as an argument, an object whose
#: attribute `number` holds it, and a `random.Random` that lasts from call to call.
ARGUMENT, STATE, GENERATOR = "number", "state", "generator"

#: A position; the start, stop and step of a slice; or the name of a mask or of a tensor of positions.
Index = int | tuple[int | None, ...] | str


@dataclass(frozen=True)
class Write:
    """The tensor that takes a node's result. Such a node has no output."""

    form: str
    into: str
    #: For `assign`, the subscript.
    at: tuple[Index, ...] = ()

    @property
    def names(self) -> list[str]:
        return [self.into, *(each for each in self.at if isinstance(each, str))]

    @property
    def target(self) -> str:
        """As the left side of an assignment."""
        return f"{self.into}[{', '.join(map(_index_source, self.at)) or '...'}]"

    def encode(self) -> dict[str, Any]:
        form: dict[str, Any] = {"form": self.form, "into": self.into}
        if self.at:
            form["at"] = [list(each) if isinstance(each, tuple) else each for each in self.at]
        return form

    @classmethod
    def decode(cls, form: Mapping[str, Any]) -> Write:
        if form["form"] not in FORMS:
            raise ValueError(f'"{form["form"]}" is not one of {", ".join(FORMS)}.{hint(str(form["form"]), FORMS)}')
        at = tuple(tuple(each) if isinstance(each, list) else each for each in form.get("at", ()))
        return cls(form["form"], form["into"], at)


def _index_source(index: Index) -> str:
    if not isinstance(index, tuple):
        return str(index)
    bounds = ["" if each is None else str(each) for each in index]
    return ":".join(bounds[:2] + list(filter(None, bounds[2:])))


@dataclass(frozen=True)
class Calling:
    """How a program is called as one function. It is judged as a whole, by its results and its inputs afterwards."""

    #: Inputs and outputs of nodes, as they are when the last node has run.
    returned: tuple[str, ...]
    #: A Python number for each call. With several calls the function is compiled for any size, and the inputs of the
    #: second are the case's `x0_2`, `x1_2` and so on.
    given: tuple[float, ...] = (0,)
    #: The name and the expression of each Python number that nodes read.
    numbers: tuple[tuple[str, str], ...] = ()

    @property
    def calls(self) -> range:
        return range(len(self.given))

    def inputs(self, tensors: Iterable[str]) -> list[str]:
        """Those of the first call, among all of a case's tensors."""
        names = list(tensors)
        later = {in_call(name, call) for name in names for call in self.calls[1:]}
        return [name for name in names if name not in later]

    def encode(self) -> dict[str, Any]:
        form: dict[str, Any] = {"returned": list(self.returned)}
        if self.given != (0,):
            form["given"] = list(self.given)
        if self.numbers:
            form["numbers"] = dict(self.numbers)
        return form

    @classmethod
    def decode(cls, form: Mapping[str, Any]) -> Calling:
        return cls(tuple(form["returned"]), tuple(form.get("given", (0,))), tuple(form.get("numbers", {}).items()))


def in_call(name: str, call: int) -> str:
    """The tensor that an input is in a call. The first is call 0."""
    if call == 0:
        return name
    return f"{name}_{call + 1}"
