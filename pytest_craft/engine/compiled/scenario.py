"""What is done with one build of a user's function, as the lines that a runner and a script both run."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple


class Call(NamedTuple):
    #: For a failure's text; empty for the plain call.
    condition: str
    lines: tuple[str, ...]


_INFER = "result = inferred(function, args, kwargs)"
FIRST = Call("", (_INFER,))
SECOND = Call("at the second call", (_INFER,))
GRADIENTS = Call(
    "when gradients are wanted",
    (
        "trained = {name: each for name, each in weights_of(model).items() if is_trained(each)}",
        "result, gradients = result_and_gradients(adapter, function, args, kwargs, trained)",
    ),
)


def shorter(shapes: Mapping[str, Sequence[int]]) -> list[Call]:
    """A call without the last row of each input of the first one's length. That keeps sorted and distinct values so."""
    lengths = {path: shape[0] for path, shape in shapes.items() if shape and path.count("[") == 1}
    length = next(iter(lengths.values()), 0)
    if length < 2:
        return []
    cuts = [f"{path} = {path}[:-1]" for path in lengths if lengths[path] == length]
    return [Call(f"at a later call, with {length - 1} rows in place of {length}", (*cuts, _INFER))]


@dataclass(frozen=True)
class Scenario:
    calls: tuple[Call, ...]
    training: bool = False
    #: For one call of a module in place of the whole, its path and how often it has been called before.
    part: tuple[str, int] | None = None

    @property
    def preparation(self) -> list[str]:
        lines = [f"model, args, kwargs = ready(built[0], *as_arguments(adapter, built[1]), training={self.training})"]
        if self.part:
            lines.append(f"model, args, kwargs = part_of(model, args, kwargs, {self.part[0]!r}, number={self.part[1]})")
        return lines

    def lines(self, mode: str) -> list[list[str]]:
        """Those of each call. With no mode, the function runs eagerly."""
        making = "function = eagerly(model)"
        if mode:
            making = f"function = as_users_compile(model, {mode!r})"
        first, *later = self.calls
        return [[making, *first.lines], *(list(call.lines) for call in later)]

    def up_to(self, number: int) -> Scenario:
        return replace(self, calls=self.calls[: number + 1])
