"""A graph as plain data. Tensors are not in it: a leaf is a name in its seed, or a recipe."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pytest_craft.catalog.defaults import completed_node
from pytest_craft.program import codec
from pytest_craft.program.case import Node
from pytest_craft.program.tensor import Tensor
from pytest_craft.sources.fuzz.flow.edge import leaf
from pytest_craft.sources.fuzz.flow.graph import Graph
from pytest_craft.sources.fuzz.flow.propagation import Propagator
from pytest_craft.sources.fuzz.flow.recipe import Recipe
from pytest_craft.sources.graph.builder import result_name
from pytest_craft.sources.graph.call import Call


def encode_node(node: Node) -> list[Any]:
    return [node.operator, dict(node.inputs), codec.encode_args(node.options), node.output, node.scope]


def decode_node(form: list[Any]) -> Node:
    operator, inputs, options, output, scope = form
    return Node(operator, inputs, codec.decode_args(options), output, scope)


def encode(graph: Graph) -> dict[str, Any]:
    leaves = {}
    for name, edge in graph.leaves.items():
        origin = edge.origin if isinstance(edge.origin, str) else edge.origin.encode()
        leaves[name] = [origin, edge.grad, edge.data]
    return {
        "leaves": leaves,
        "nodes": list(map(encode_node, graph.case.program.nodes)),
        "outputs": [graph.names[edge] for edge in graph.outputs],
        "influence": {name: edge.influence for edge, name in graph.names.items() if edge.influence},
    }


def decode(form: Mapping[str, Any], tensors: Mapping[str, Tensor], propagator: Propagator) -> Graph:
    edges = {}
    influence = form["influence"]
    for name, (origin, grad, data) in form["leaves"].items():
        if isinstance(origin, str):
            tensor = tensors[origin]
        else:
            origin = Recipe.decode(origin)
            tensor = origin.make()
        edges[name] = leaf(origin, tensor, grad, data, influence.get(name, 0))
    for encoded in form["nodes"]:
        node = completed_node(decode_node(encoded), propagator.operators)
        operands = {}
        for param in propagator.operators[node.operator].params:
            if param in node.inputs:
                operands[param] = edges[node.inputs[param]]
        for edge in propagator.results(Call(node.operator, operands, node.options, node.scope), 0):
            name = result_name(node.output, edge)
            edges[name] = replace(edge, influence=influence.get(name, 0))
    return Graph(edges[name] for name in form["outputs"])
