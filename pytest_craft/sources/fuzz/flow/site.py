"""Where a mutation applies: an edge (the anchor), its consumer, and the edges around them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pytest_craft.program import dtypes
from pytest_craft.sources.fuzz.flow.edge import Edge
from pytest_craft.sources.fuzz.flow.graph import Graph
from pytest_craft.sources.graph.call import Call

#: What the pool's expressions can read.
NAMES = frozenset(["t", "node", "y", "other", "upstream", "sibling", "shared", "aliased", "branch", "skip", "finfo"])


@dataclass(frozen=True, eq=False)
class Site:
    graph: Graph
    node: Call[Edge]
    param: str

    def __getitem__(self, name: str) -> Any:
        if name not in NAMES:
            raise KeyError(name)
        return getattr(self, name)

    @cached_property
    def t(self) -> Edge:
        return self.node.operands[self.param]

    @cached_property
    def y(self) -> Edge:
        return self.graph.calls[self.node][0]

    @property
    def first(self) -> bool:
        return self.param == next(iter(self.node.operands))

    @cached_property
    def other(self) -> Edge | None:
        return next((edge for param, edge in self.node.operands.items() if param != self.param), None)

    @cached_property
    def upstream(self) -> Edge | None:
        """The nearest tensor of the anchor's shape and dtype that it is computed from."""
        for edge in reversed(self.graph.names):
            if edge.data and edge.like(self.t) and self.graph.follows(self.t, edge):
                return edge
        return None

    @cached_property
    def sibling(self) -> Edge | None:
        """The result of another consumer of the anchor, which does not depend on this one."""
        for call, _ in self.graph.uses[self.t]:
            result = self.graph.calls[call][0]
            if call is not self.node and result.floating and not self.graph.follows(result, self.y):
                return result
        return None

    @property
    def shared(self) -> bool:
        return len(self.graph.uses[self.t]) > 1

    @property
    def aliased(self) -> bool:
        return self.graph.aliased(self.t)

    @property
    def branch(self) -> bool:
        """Whether the anchor is computed from the consumer's other operand, as a residual's branch is."""
        return self.other is not None and self.other.data and self.graph.follows(self.t, self.other)

    @property
    def skip(self) -> bool:
        return self.other is not None and self.graph.follows(self.other, self.t)

    @property
    def finfo(self) -> dtypes.Limits:
        return dtypes.limits(self.t.dtype)
