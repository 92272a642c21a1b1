"""A graph as plain data. Tensors are not in it: a leaf is a name in its seed, or a recipe."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pytest_craft.program import codec
from pytest_craft.program.case import Node
from pytest_craft.program.tensor import Tensor
from pytest_craft.sources.fuzz.flow.builder import Builder, leaf
from pytest_craft.sources.fuzz.flow.edge import Call
from pytest_craft.sources.fuzz.flow.graph import Graph
from pytest_craft.sources.fuzz.flow.recipe import Recipe


def encode_node(node: Node) -> list[Any]:
    return [node.operator, dict(node.inputs), codec.encode_args(node.options), node.output, node.scope]


def decode_node(form: list[Any]) -> Node:
    operator, inputs, options, output, scope = form
    return Node(operator, inputs, codec.decode_args(options), output, scope)


def encode(graph: Graph) -> dict[str, Any]:
    return {
        "leaves": {
            name: [edge.origin if isinstance(edge.origin, str) else edge.origin.encode(), edge.grad, edge.data]
            for name, edge in graph.leaves.items()
        },
        "nodes": [encode_node(node) for node in graph.case.program.nodes],
        "outputs": [graph.names[edge] for edge in graph.outputs],
        "influence": {name: edge.influence for edge, name in graph.names.items() if edge.influence},
    }


def decode(form: Mapping[str, Any], tensors: Mapping[str, Tensor], builder: Builder) -> Graph:
    edges, influence = {}, form["influence"]
    for name, (origin, grad, data) in form["leaves"].items():
        origin = origin if isinstance(origin, str) else Recipe.decode(origin)
        tensor = tensors[origin] if isinstance(origin, str) else origin.make()
        edges[name] = leaf(origin, tensor, grad, data, influence.get(name, 0))
    for node in map(decode_node, form["nodes"]):
        inputs = [param for param in builder.operators[node.operator].params if param in node.inputs]
        call = Call(node.operator, {param: edges[node.inputs[param]] for param in inputs}, node.options, node.scope)
        for edge in builder.results(call, 0):
            name = node.output if edge.position is None else f"{node.output}[{edge.position}]"
            edges[name] = replace(edge, influence=influence.get(name, 0))
    return Graph(edges[name] for name in form["outputs"])
