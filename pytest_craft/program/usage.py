"""How a call is made, apart from its arguments. docs/inputs.md describes each dimension."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from pytest_craft.errors import hint
from pytest_craft.program import views

#: Each derivative besides the plain gradient, with its check. A second order names the outer mode first.
DERIVATIVES: dict[str, Literal["gradient", "tangent", "second_order"]] = {
    "forward": "tangent",
    "reverse-reverse": "second_order",
    "forward-reverse": "second_order",
    "forward-forward": "second_order",
    "complex": "gradient",
}
IN_PLACE, OUT = "in_place", "out"
#: How a user's kernel may be watched, each with the words that complete "only".
CALLED_TWICE, WITH_FAKES = "called_twice", "with_fakes"
WATCHES = {
    CALLED_TWICE: "when it is called again, on other values, before the backward pass",
    WITH_FAKES: "when it is compiled or exported",
}
#: The words of `features`, from the one that explains a fault best to the one that explains it least.
FEATURES = (*DERIVATIVES, "out_operand", OUT, IN_PLACE, "scalar", "mixed", "same", "cotangent", *WATCHES, "view")


@dataclass(frozen=True)
class Usage:
    #: One of DERIVATIVES, taken in the case's `wrt`.
    derivative: str = ""
    #: The view in which the backward pass gets its cotangents, or `contiguous`.
    cotangent: str = ""
    #: IN_PLACE or OUT.
    form: str = ""
    #: For OUT, the operand that takes the result, or the view of a new tensor.
    out: str = ""
    #: Two parameters that are given one and the same tensor.
    same: tuple[str, ...] = ()
    #: Whether tensors that the mapping gives one dtype have several.
    mixed: bool = False
    #: The parameter whose 0-d tensor is given as a Python number.
    scalar: str = ""
    #: Whether to look for memory that the result shares with an input or an earlier result.
    aliasing: bool = False
    #: One of WATCHES.
    watch: str = field(default="", repr=False)

    def __bool__(self) -> bool:
        return self is not PLAIN and self != PLAIN

    @property
    def may_be_refused(self) -> bool:
        """Whether an exception is as right as the result."""
        return bool(self.form or self.mixed)

    @property
    def features(self) -> frozenset[str]:
        words = {self.derivative, self.form, self.watch}
        for name in ("scalar", "mixed", "same", "cotangent"):
            if getattr(self, name):
                words.add(name)
        if self.out and self.out not in views.NAMED:
            words.add("out_operand")
        return frozenset(words - {""})

    def conditions(self) -> list[str]:
        """The words that complete "only"."""
        found = []
        if self.cotangent in views.NAMED:
            found.append(f"when the cotangent is {views.describe(self.cotangent)}")
        if self.form == IN_PLACE:
            found.append("in place")
        elif self.out in views.NAMED:
            found.append(f"with an out= that is {views.describe(self.out)}")
        elif self.form:
            found.append(f"with out={self.out}")
        if self.watch:
            found.append(WATCHES[self.watch])
        if self.same:
            found.append(f"when {' and '.join(self.same)} are the same tensor")
        if self.scalar:
            found.append(f"when {self.scalar} is a Python number")
        elif self.mixed:
            found.append("when the dtypes differ")
        return found

    def encode(self) -> dict[str, Any]:
        form = {name: value for name, value in vars(self).items() if value}
        if self.same:
            form["same"] = list(self.same)
        return form

    @classmethod
    def decode(cls, form: Any) -> Usage:
        """Raises ValueError with a cause for the user."""
        if not isinstance(form, Mapping):
            raise ValueError("a usage is a table, as in {derivative: forward}")
        keys = [each.name for each in fields(cls)]
        for key in form:
            if key not in keys:
                raise ValueError(f'a usage has no key "{key}".{hint(str(key), keys)}')
        choices = {"derivative": DERIVATIVES, "form": (IN_PLACE, OUT), "cotangent": ("contiguous", *views.NAMED)}
        choices["watch"] = tuple(WATCHES)
        for key, words in choices.items():
            if key in form and str(form[key]) not in words:
                raise ValueError(f'"{form[key]}" is not a {key}. Write one of {", ".join(words)}')
        same = form.get("same", ())
        if not isinstance(same, list | tuple) or len(same) not in (0, 2):
            raise ValueError('"same" holds the names of two parameters')
        return cls(**{**form, "same": tuple(same)})


PLAIN = Usage()
