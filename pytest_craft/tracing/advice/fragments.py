"""One call of a model as a line for the target, in terms of the tensors that the model gave that call."""

from __future__ import annotations

import itertools
import keyword
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pytest_craft.catalog.inline import inlined
from pytest_craft.catalog.schema import HELPERS, Operator
from pytest_craft.engine.programs.evaluate import producer
from pytest_craft.program.case import Node
from pytest_craft.tracing.advice.layouts import simplified
from pytest_craft.tracing.spelling import spelt
from pytest_craft.tracing.trace import Record, Trace

#: A call that takes more nodes makes no line that anyone would copy.
_MAX_NODES = 8
#: In such a call, these are the layer itself. The rest joins layers and skips padding.
_RECURRENT = ("rnn", "gru", "lstm")


@dataclass(frozen=True)
class Line:
    """Assignments, and then the expression of each result."""

    steps: tuple[tuple[str, str], ...]
    results: tuple[str, ...]

    def __str__(self) -> str:
        return "; ".join([*(f"{name} = {text}" for name, text in self.steps), ", ".join(self.results)])


@dataclass(frozen=True)
class Fragment:
    """The node that is advised on, among those that bring the call's tensors into its layout and back."""

    main: Node
    record: Record
    nodes: tuple[Node, ...]
    #: Whether the call has the time before the batch, unlike the catalogue.
    is_time_major: bool
    #: The path of each weight of the model, by its name in the trace.
    paths: Mapping[str, str]

    @cached_property
    def results(self) -> list[Node]:
        read = {producer(name) for node in self.nodes for name in node.inputs.values()}
        return [node for node in self.nodes if node.output not in read]

    @cached_property
    def operands(self) -> dict[str, str]:
        """A name for each value that comes from outside: that of the parameter at which it ends."""
        names: dict[str, str] = {}
        for node in (self.main, *self.nodes):
            for param, value in node.inputs.items():
                for origin, nearest in self._origins(value, param):
                    stem = param
                    if param in names.values():
                        stem = self.paths.get(origin, "").rpartition(".")[2].strip("_")
                    if not stem.isidentifier() or keyword.iskeyword(stem) or stem in HELPERS:
                        stem = nearest
                    name, number = stem, 1
                    while name in names.values():
                        number += 1
                        name = f"{stem}{number}"
                    names.setdefault(origin, name)
        return names

    def _origins(self, value: str, param: str) -> Iterator[tuple[str, str]]:
        """The values from outside that one comes from, each with the parameter that takes it first."""
        for node in self.nodes:
            if node.output == producer(value):
                for inner, each in node.inputs.items():
                    yield from self._origins(each, inner)
                return
        yield value, param

    def line(self, operators: Mapping[str, Operator], framework: str, form: Operator, text: str) -> Line:
        """With `text`, an expression over the parameters of `form`, for the main node."""
        texts = {}
        for node in self.nodes:
            named = replace(node, inputs={param: self.operands.get(v, v) for param, v in node.inputs.items()})
            if node is self.main:
                options = form.omitted(node.inputs) | dict(node.options)
                texts[node.output] = spelt(form, framework, text, replace(named, options=options))
            elif node.operator == "permute":
                texts[node.output] = f"permute({named.inputs['x']}, {list(node.options['axes'])})"
            else:
                texts[node.output] = inlined(operators[node.operator], framework, named)
        steps: list[tuple[str, str]] = []
        for node in self.nodes:
            if node not in self.results:
                own, use = texts.pop(node.output), re.compile(rf"\b{node.output}\b")
                uses = sum(len(use.findall(each)) for each in texts.values())
                if uses > 1 and not re.fullmatch(r"permute\(\w+, [^()]*\)", own):
                    steps.append((f"t{len(steps) + 1}", simplified(own)))
                    own = steps[-1][0]
                for name, later in texts.items():
                    texts[name] = f"({own})".join(use.split(later))
        return Line(tuple(steps), tuple(map(simplified, texts.values())))


def fragments(trace: Trace) -> Iterator[Fragment]:
    before = None
    for _, group in itertools.groupby(zip(trace.nodes, trace.records, strict=True), lambda pair: pair[1].call):
        pairs = list(group)
        nodes = [node for node, _ in pairs]
        whole = (*_undone(before, nodes), *nodes)
        is_time_major = any(node.operator == "permute" and node.options["axes"] == [1, 0, 2] for node in nodes)
        for node, record in pairs:
            if len(nodes) <= _MAX_NODES:
                yield Fragment(node, record, whole, is_time_major, trace.weights)
            elif node.operator in _RECURRENT:
                yield Fragment(node, record, (*_preparing(node, nodes, trace), node), is_time_major, trace.weights)
        before = nodes[-1]


def _undone(before: Node | None, nodes: Sequence[Node]) -> Iterator[Node]:
    """Between two channels-last layers, a trace drops the change of layout that the second begins with."""
    if before is None or before.operator != "permute":
        return
    inner = before.inputs["x"]
    ends_alike = any(node.operator == "permute" and node.options == before.options for node in nodes[1:])
    if ends_alike and any(inner in node.inputs.values() for node in nodes):
        yield Node("permute", {"x": before.output}, {"axes": np.argsort(before.options["axes"]).tolist()}, inner)


def _preparing(main: Node, nodes: Sequence[Node], trace: Trace) -> list[Node]:
    """Those of the call's nodes that make the main node's weights of the model's."""
    of_weights = trace.case.tensors.keys() - {*trace.inputs}
    for node in nodes:
        if node.inputs and of_weights.issuperset(node.inputs.values()):
            of_weights.add(node.output)
    needed, found = set(main.inputs.values()), []
    for node in reversed(nodes):
        if node.output in needed and node.output in of_weights:
            needed.update(node.inputs.values())
            found.append(node)
    return found[::-1]
