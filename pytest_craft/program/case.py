"""Programs (graphs of operator calls) and cases (programs with concrete inputs)."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from pytest_craft.program.calling import Calling, Write
from pytest_craft.program.sample import Sample
from pytest_craft.program.tensor import Tensor
from pytest_craft.program.usage import PLAIN, Usage


@dataclass(frozen=True)
class Node:
    """One operator call."""

    operator: str
    #: Tensor parameter -> the name of a program input or of an earlier node's output, as `v3` or `v3[0]`.
    inputs: Mapping[str, str]
    #: The other parameters, as Python literals.
    options: Mapping[str, Any]
    output: str = "out"
    #: Where in a model the call is made, as in `encoder.layer.0.output`. It has no bearing on what runs.
    scope: str = field(default="", compare=False, repr=False)
    #: In a program with a `calling`: where the result is written, and whether the node runs outside the function.
    write: Write | None = field(default=None, repr=False)
    by_caller: bool = field(default=False, repr=False)

    @property
    def reads(self) -> list[str]:
        """The names that must exist before it runs."""
        if self.write:
            return [*self.inputs.values(), *self.write.names]
        return list(self.inputs.values())


@dataclass(frozen=True)
class Program:
    """Nodes in execution order. Running it gives the outputs of every node, so that each can be judged."""

    nodes: tuple[Node, ...]
    #: For a program that may write to memory, and so cannot be judged node by node.
    calling: Calling | None = None


def node_name(output: str, operator: str, scope: str) -> str:
    """How every text names a node of a model."""
    if scope:
        return f"{output} ({operator} in module {scope})"
    return f"{output} ({operator})"


@dataclass(frozen=True, eq=False)
class Case:
    program: Program
    tensors: Mapping[str, Tensor]
    #: The tensors whose gradients are wanted.
    wrt: tuple[str, ...] = ()
    #: For a case that breaks a constraint on purpose, which one. An exception is then the right answer.
    outside: str = ""
    #: A call that runs just before this one, for a fault that needs the state which that leaves behind.
    after: Case | None = None
    #: For a single call, how it is made.
    usage: Usage = PLAIN
    #: For a call whose whole reference is dear, the part to judge first. It is no part of the case's identity.
    sample: Sample | None = None

    @classmethod
    def call(cls, operator: str, args: Mapping[str, Any], wrt: tuple[str, ...] = (), outside: str = "") -> Case:
        """The case of a single call."""
        inputs, tensors, options = {}, {}, {}
        for name, value in args.items():
            if isinstance(value, Tensor):
                inputs[name] = name
                tensors[name] = value
            else:
                options[name] = value
        return cls(Program((Node(operator, inputs, options),)), tensors, wrt, outside)

    @cached_property
    def args(self) -> dict[str, Any]:
        """The arguments of a single call: tensors, then options."""
        (node,) = self.program.nodes
        return {param: self.tensors[name] for param, name in node.inputs.items()} | dict(node.options)

    def with_args(self, changes: Mapping[str, Any]) -> Case:
        changed = Case.call(self.program.nodes[0].operator, {**self.args, **changes}, self.wrt, self.outside)
        if self.after:
            changed = replace(changed, after=self.after)
        return changed.used(self.usage)

    def used(self, usage: Usage) -> Case:
        """The call, made in this way. Of two parameters that are the same tensor, the second follows the first."""
        if not usage and not self.usage:
            return self
        tensors, wrt = dict(self.tensors), self.wrt
        if usage.same:
            tensors[usage.same[1]] = tensors[usage.same[0]]
            wrt = tuple(name for name in wrt if name != usage.same[1])
        return replace(self, tensors=tensors, wrt=wrt, usage=usage)

    def without_gradients(self) -> Case:
        if not self.usage:
            return replace(self, wrt=())
        return replace(self, wrt=(), usage=replace(self.usage, derivative="", cotangent=""))

    @property
    def features(self) -> frozenset[str]:
        """What sets the call apart from a plain one on contiguous tensors."""
        if any(tensor.view for tensor in self.tensors.values()):
            return self.usage.features | {"view"}
        return self.usage.features

    def refilled(self, tensors: Mapping[str, Tensor], wrt: tuple[str, ...]) -> Case:
        """The same call on other values of the same dtypes and shapes."""
        case = Case(self.program, tensors, wrt)
        vars(case)["layout"] = self.layout
        return case

    @cached_property
    def layout(self) -> str:
        """Equal for two cases exactly when only their values, and which gradients are wanted, differ."""
        tensors = [(each.dtype, each.shape, each.view or False) for each in self.tensors.values()]
        layout = f"{self.program.nodes!r}, {tensors}{self.usage or ''}{self.usage.watch}"
        if self.program.calling:
            layout += f"{self.program.calling}{[(node.write, node.by_caller) for node in self.program.nodes]}"
        return layout

    @property
    def structure(self) -> str:
        """Equal for two cases exactly when one compiled function serves both."""
        return f"({self.layout}, {self.wrt})"

    @cached_property
    def digest(self) -> str:
        """Equal for two cases exactly when every byte is."""
        state = hashlib.blake2b(self.structure.encode(), digest_size=12)
        for tensor in self.tensors.values():
            state.update(tensor.data.tobytes())
        return state.hexdigest() + (self.after.digest if self.after else "")

    @property
    def size(self) -> int:
        return sum(tensor.data.size for tensor in self.tensors.values())
