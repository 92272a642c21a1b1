"""A tensor flow graph: whatever its outputs depend on, in execution order."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

from pytest_craft.program.case import Case
from pytest_craft.sources.fuzz.flow.edge import Edge
from pytest_craft.sources.graph.builder import GraphBuilder
from pytest_craft.sources.graph.call import Call

#: A call, and the parameter by which it takes an edge.
Use = tuple[Call[Edge], str]


class Graph:
    def __init__(self, outputs: Iterable[Edge]) -> None:
        self.outputs = tuple(dict.fromkeys(outputs))
        self._builder = GraphBuilder()
        #: Each call, with those of its results that are used.
        self.calls: dict[Call[Edge], list[Edge]] = {}
        self.uses: dict[Edge, list[Use]] = defaultdict(list)
        #: Each edge with its name in the program, leaves included.
        self.names: dict[Edge, str] = self._builder.names
        self.leaves: dict[str, Edge] = {}
        self._numbers: dict[Call[Edge], int] = {}
        pending = list(reversed(self.outputs))
        while pending:
            edge = pending[-1]
            missing = self._missing_operands(edge)
            if missing:
                pending += reversed(missing)
                continue
            pending.pop()
            if edge not in self.names:
                self._add(edge)

    def _missing_operands(self, edge: Edge) -> list[Edge]:
        if edge.call is None:
            return []
        return [operand for operand in edge.call.operands.values() if operand not in self.names]

    def _add(self, edge: Edge) -> None:
        call = edge.call
        if call is None:
            prefix = "x" if edge.data else "w"
            name = f"{prefix}{len(self.names)}"
            self.leaves[name] = self._builder.add_input(name, edge)
            return
        if call not in self.calls:
            self._numbers[call] = len(self.calls)
            self.calls[call] = []
            for param, operand in call.operands.items():
                self.uses[operand].append((call, param))
        self.calls[call].append(edge)
        self._builder.append(call, [edge])

    @cached_property
    def case(self) -> Case:
        return self._builder.case(wrt=[edge for edge in self.leaves.values() if edge.grad])

    @cached_property
    def anchors(self) -> list[Use]:
        """Where a mutation can be applied: each use of a floating tensor that depends on the inputs."""
        anchors = []
        for call in self.calls:
            for param, edge in call.operands.items():
                if edge.data and edge.floating:
                    anchors.append((call, param))
        return anchors

    @cached_property
    def _ancestors(self) -> dict[Edge, int]:
        """The calls that each edge depends on, as bits."""
        ancestors = dict.fromkeys(self.names, 0)
        for edge in self.names:
            if edge.call:
                ancestors[edge] = 1 << self._numbers[edge.call]
                for operand in edge.call.operands.values():
                    ancestors[edge] |= ancestors[operand]
        return ancestors

    @cached_property
    def _aliases(self) -> Counter[Edge]:
        return Counter(edge.owner for edge in self.names)

    def aliased(self, edge: Edge) -> bool:
        return self._aliases[edge.owner] > 1

    def follows(self, edge: Edge, earlier: Edge) -> bool:
        """Whether `edge` is computed from `earlier`."""
        return any(self._ancestors[edge] >> self._numbers[call] & 1 for call, _ in self.uses[earlier])

    def reach(self, call: Call[Edge]) -> float:
        """The share of the calls that depend on this one, itself included."""
        number = self._numbers[call]
        return sum(self._ancestors[results[0]] >> number & 1 for results in self.calls.values()) / len(self.calls)

    def same_as(self, other: Graph) -> bool:
        return self.case.program == other.case.program and self.leaves == other.leaves
