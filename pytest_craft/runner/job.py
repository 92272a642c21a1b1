"""What a runner is asked to do. Both ends import this module, so it needs only NumPy.

The types are named tuples, which JSON writes as arrays at no cost in Python.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from pytest_craft.program.tensor import Tensor

#: The names under which an outcome tells of tensors that are not the job's.
COTANGENT, EARLIER_RESULT, EARLIER_GRADIENT = "<cotangent>", "<earlier result>", "<earlier gradient>"
#: In place of a step's number while a derivative beyond the gradient is taken.
HIGHER_DERIVATIVE = -2
#: In its place while the functions of several jobs are compiled in one run.
TOGETHER = -3
#: The stage at which any compiler's function runs as it is written.
EAGER = "eager"


class Step(NamedTuple):
    """One function to call: a node, or for a compiler the whole program."""

    #: The source of `def call(...)`.
    source: str
    #: The names of its arguments: tensors of the job, or outputs of earlier steps, as `v3` or `v3[0]`.
    inputs: Sequence[str]
    #: The nodes whose outputs it returns. If there are several, it returns a tuple with an entry for each.
    nodes: Sequence[str]


class Job(NamedTuple):
    """A program and its inputs. A single call is a program of one step."""

    steps: Sequence[Step]
    tensors: dict[str, Tensor]
    #: The nodes whose outputs are the program's result, of which the gradients are taken.
    returned: Sequence[str]
    #: The tensors whose gradients are wanted.
    wrt: Sequence[str] = ()
    #: The user's modules that the steps need.
    imports: Sequence[str] = ()
    #: For the framework's generator; 0 leaves it as it is.
    seed: int = 0
    #: Report as suits a model: `values` and `seconds` in place of `outputs`, and a sample of each large gradient.
    by_node: bool = False
    #: Unless it is None, the gradients come from each step's own by the chain rule, with this much relative noise.
    chain_noise: float | None = None
    #: The tensors that must be as they were after the call.
    kept: Sequence[str] = ()
    #: As in `Usage`.
    derivative: str = ""
    cotangent: str = ""
    aliasing: bool = False
    #: For a derivative, its direction in each of `wrt`.
    directions: Sequence[Tensor] = ()
    #: Whether its function must not be compiled in one run with others.
    alone: bool = False
    #: Whether its function is only compiled with those of its message, for a later job to call.
    compile_only: bool = False
    #: For a compiler, another way to run the function, which tells who is at fault.
    stage: str = ""
    #: For a backend, the one operator that its modes get. The outcome then names its `operators` and `kernels`.
    only_operator: str = ""
    #: Whether it is one call of an operator, and not a whole layer or program, which a compiler may work on for long.
    is_small: bool = False
    #: A job to run just before this one. Its outcome is dropped.
    after: Job | None = None

    @property
    def wrt_positions(self) -> list[int]:
        """`wrt` as an adapter's `vjp` takes it."""
        names = list(self.tensors)
        return [names.index(name) for name in self.wrt]

    def with_tensors(self, tensors: dict[str, Tensor]) -> Job:
        """As `_replace`, in half the time. An operator's item calls it for every case."""
        return Job(self.steps, tensors, *self[2:])


class Request(NamedTuple):
    """A call of any function, for work that needs the framework and is not a case."""

    #: As `module:function`.
    function: str
    arguments: Sequence[Any]


def decode(fields: list[Any]) -> Job | Request:
    """A job or a request, from the array that it was sent as."""
    if isinstance(fields[0], str):
        return Request(*fields)
    steps, *middle, after = fields
    if after is not None:
        after = decode(after)
    return Job._make([list(map(Step._make, steps)), *middle, after])
