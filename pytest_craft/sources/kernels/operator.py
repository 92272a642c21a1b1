"""A user's kernel as an operator of the search."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from pydantic import InstanceOf

from pytest_craft.catalog.schema import Operator, Side
from pytest_craft.program.case import Case
from pytest_craft.sources.kernels.runs import Runs
from pytest_craft.sources.kernels.shapes import Shapes


class KernelOperator(Operator):
    #: What messages call the kernel.
    label: str
    #: The tensor whose dtype is the case's, and the dtypes that it has in the examples.
    first: str
    example_dtypes: tuple[str, ...]
    #: The outputs that have that dtype there.
    like_first: frozenset[int]
    shapes: InstanceOf[Shapes]
    runs: InstanceOf[Runs]
    #: The tensors that every case holds in one view, which is empty for a contiguous one.
    views: Mapping[str, str]
    #: Those of `program.usage.DERIVATIVES` that the kernel is held to.
    derivatives: tuple[str, ...]
    overwrites_cotangent: bool

    @cached_property
    def lead(self) -> str:
        return self.first

    def api(self, side: Side) -> str:
        return self.label

    def fitted_size(self, letter: str, wish: int) -> int:
        return self.shapes.lengths[letter].nearest(wish)

    def fitted_batch(self, wish: tuple[int, ...]) -> tuple[int, ...]:
        """A kernel may be written for certain ranks, so only those of the examples are tried."""
        rank = min(reversed(self.shapes.batch_ranks), key=lambda each: abs(each - len(wish)), default=0)
        return ((1,) * rank + wish)[len(wish) :] if rank else ()

    def result_dtypes(self, case: Case, output: int) -> tuple[str, ...]:
        """The definition's. In a dtype that no example has, a kernel may keep to its input's as it did there."""
        own, dtype = self.runs.result_dtypes(case)[output], self.dtype_of(case.args)
        if output in self.like_first and dtype not in (own, *self.example_dtypes):
            return own, dtype
        return (own,)
