"""What goes into one run of a model, and what comes of it. `runner.adapters.ports` says what a point is."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from pytest_craft.program import dtypes
from pytest_craft.program.tensor import Array, Tensor, storage

#: Equal for two tensors that hold the same numbers, in whatever order.
Mark = tuple[int, int]


class Value:
    def __init__(self, data: Array, dtype: str) -> None:
        self.data: Array = np.asarray(data, storage(dtype), order="C")
        self.dtype, self.is_float = dtype, dtypes.kind(dtype) == "float"

    @classmethod
    def of(cls, tensor: Tensor) -> Value:
        return cls(tensor.data, tensor.dtype)

    @property
    def tensor(self) -> Tensor:
        return Tensor(self.dtype, self.data)

    @cached_property
    def mark(self) -> Mark:
        return self.data.size, int(self.data.astype(np.float32, copy=False).view(np.int32).sum(dtype=np.int64))

    @cached_property
    def is_constant(self) -> bool:
        return not self.data.size or bool(self.data.min() == self.data.max())

    @cached_property
    def is_whole(self) -> bool:
        """Masks, counts and positions are whole numbers, in whatever dtype."""
        return not self.is_float or bool((self.data == np.rint(self.data)).all())

    @property
    def is_telling(self) -> bool:
        """Whether meeting the same numbers on the other side says that they are the same thing."""
        return self.is_float and not self.is_constant

    def describe(self) -> str:
        return f"{self.dtype} {list(self.data.shape)}"


@dataclass(frozen=True)
class Stimulus:
    """See `Subject.run`."""

    forced: Mapping[str, Value] = field(default_factory=dict)
    weights: Mapping[str, Value] = field(default_factory=dict)
    cotangents: Mapping[str, Value] = field(default_factory=dict)
    leaves: Sequence[str] = ()
    targets: Sequence[Value] | None = None
    gradients: Mapping[str, Value] | None = None

    def plain(self) -> dict[str, Any]:
        """With tensors for its values, and without what it does not use."""
        message: dict[str, Any] = {}
        for name in ("forced", "weights", "cotangents", "gradients"):
            if getattr(self, name):
                message[name] = {key: value.tensor for key, value in getattr(self, name).items()}
        if self.leaves:
            message["leaves"] = list(self.leaves)
        if self.targets is not None:
            message["targets"] = [each.tensor for each in self.targets]
        return message


@dataclass(eq=False)
class Call:
    path: str
    #: How often the module has been called before.
    number: int
    #: The name of its class.
    kind: str
    caller: Call | None
    is_training: bool
    #: The keys of its points.
    entries: list[str] = field(default_factory=list)
    exits: list[str] = field(default_factory=list)
    #: The depth of the calls inside it. It is 0 for a leaf.
    height: int = 0

    @property
    def name(self) -> str:
        return f"{self.path}#{self.number}"

    @property
    def place(self) -> str:
        return f"{self.path or 'the model itself'} ({self.kind})"

    @property
    def holder(self) -> Call:
        """The call whose code gives it its arguments."""
        return self.caller or self


def is_inside(path: str, outer: str) -> bool:
    """A module counts as inside itself."""
    return not outer or path == outer or path.startswith(f"{outer}.")


def is_exit(key: str) -> bool:
    return key.rpartition(":")[2].startswith("out")


class Run:
    def __init__(self, answer: Mapping[str, Any], stimulus: Stimulus, kinds: Mapping[str, str]) -> None:
        self.stimulus = stimulus
        values = list(map(Value.of, answer["tensors"]))
        #: What the model had at each point, and the other results of a `Pass`.
        self.results: dict[str, Value] = {}
        for key, place in answer["results"].items():
            if isinstance(place, str):
                self.results[key] = stimulus.forced[place]
            else:
                self.results[key] = values[place]
        ordered: list[Call] = []
        for path, number, caller, is_training in answer["calls"]:
            ordered.append(Call(path, number, kinds[path], ordered[caller] if ordered else None, is_training))
        for call in reversed(ordered[1:]):
            call.holder.height = max(call.holder.height, call.height + 1)
        #: By name, in the order in which they begin.
        self.calls = {call.name: call for call in ordered}
        #: The call of each point, and its place in the order of execution.
        self.points: dict[str, Call] = {}
        self.position: dict[str, int] = {}
        for key, number in answer["points"]:
            self.points[key], self.position[key] = ordered[number], len(self.position)
            if is_exit(key):
                ordered[number].exits.append(key)
            else:
                ordered[number].entries.append(key)

    @property
    def root(self) -> Call:
        return self.calls["#0"]

    def passed(self, key: str) -> Value:
        """What went on from a point."""
        return self.stimulus.forced.get(key) or self.results[key]

    def floating(self, keys: Sequence[str]) -> list[str]:
        return [key for key in keys if self.results[key].is_float]

    @cached_property
    def origins(self) -> dict[Mark, str]:
        """The first point from which each set of numbers went on."""
        found: dict[Mark, str] = {}
        for key in self.points:
            found.setdefault(self.passed(key).mark, key)
        return found

    def maker(self, key: str) -> Call:
        """The call whose own code computed what is at a point, if the point is the first to have it."""
        if is_exit(key):
            return self.points[key]
        return self.points[key].holder
