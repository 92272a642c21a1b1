"""A tensor flow graph: whatever its outputs depend on, in execution order."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

from pytest_craft.program.case import Case, Node, Program
from pytest_craft.sources.fuzz.flow.edge import Call, Edge

#: A call, and the parameter by which it takes an edge.
Use = tuple[Call, str]


class Graph:
    def __init__(self, outputs: Iterable[Edge]) -> None:
        self.outputs = tuple(dict.fromkeys(outputs))
        #: Each call, with those of its results that are used.
        self.calls: dict[Call, list[Edge]] = {}
        self.uses: dict[Edge, list[Use]] = defaultdict(list)
        #: Each edge with its name in the program, leaves included.
        self.names: dict[Edge, str] = {}
        self._numbers: dict[Call, int] = {}
        pending = list(reversed(self.outputs))
        while pending:
            edge = pending[-1]
            operands = edge.call.operands.values() if edge.call else ()
            if missing := [each for each in operands if each not in self.names]:
                pending += reversed(missing)
            elif pending.pop() not in self.names:
                self._add(edge)

    def _add(self, edge: Edge) -> None:
        call = edge.call
        if call is None:
            self.names[edge] = f"{'x' if edge.data else 'w'}{len(self.names)}"
            return
        if call not in self.calls:
            self._numbers[call], self.calls[call] = len(self.calls), []
            for param, operand in call.operands.items():
                self.uses[operand].append((call, param))
        self.calls[call].append(edge)
        self.names[edge] = f"v{self._numbers[call]}" + ("" if edge.position is None else f"[{edge.position}]")

    @cached_property
    def leaves(self) -> dict[str, Edge]:
        return {name: edge for edge, name in self.names.items() if edge.leaf}

    @cached_property
    def case(self) -> Case:
        nodes = tuple(
            Node(call.operator, {p: self.names[e] for p, e in call.operands.items()}, call.options, f"v{n}", call.scope)
            for call, n in self._numbers.items()
        )
        tensors = {name: edge.tensor for name, edge in self.leaves.items()}
        return Case(Program(nodes), tensors, tuple(name for name, edge in self.leaves.items() if edge.grad))

    @cached_property
    def anchors(self) -> list[Use]:
        """Where a mutation can be applied: each use of a floating tensor that depends on the inputs."""
        return [(call, p) for call in self.calls for p, edge in call.operands.items() if edge.data and edge.floating]

    @cached_property
    def _above(self) -> dict[Edge, int]:
        """The calls that each edge depends on, as bits."""
        above = dict.fromkeys(self.names, 0)
        for edge in self.names:
            if edge.call:
                above[edge] = 1 << self._numbers[edge.call]
                for operand in edge.call.operands.values():
                    above[edge] |= above[operand]
        return above

    @cached_property
    def _aliases(self) -> Counter[Edge]:
        return Counter(edge.owner for edge in self.names)

    def aliased(self, edge: Edge) -> bool:
        return self._aliases[edge.owner] > 1

    def follows(self, edge: Edge, earlier: Edge) -> bool:
        """Whether `edge` is computed from `earlier`."""
        return any(self._above[edge] >> self._numbers[call] & 1 for call, _ in self.uses[earlier])

    def reach(self, call: Call) -> float:
        """The share of the calls that depend on this one, itself included."""
        number = self._numbers[call]
        return sum(self._above[results[0]] >> number & 1 for results in self.calls.values()) / len(self.calls)

    def same_as(self, other: Graph) -> bool:
        return self.case.program == other.case.program and self.leaves == other.leaves
