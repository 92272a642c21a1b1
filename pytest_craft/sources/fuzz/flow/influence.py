"""Gradient influence: how much each edge moves a model's outputs, from one backward pass on the source."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from pytest_craft.catalog.defaults import completed_case
from pytest_craft.engine.context import Context
from pytest_craft.engine.programs.execute import program_job
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.runner.target import Target
from pytest_craft.sources.fuzz.flow.edge import Edge, Profile
from pytest_craft.sources.fuzz.flow.graph import Graph

_DIGITS = 4


def _anchors(graph: Graph) -> list[Edge]:
    return list(dict.fromkeys(call.operands[param] for call, param in graph.anchors))


def _probed(graph: Graph) -> Case:
    """The model with a tensor of zeros added to each anchor. The gradient of that tensor is the anchor's."""
    anchors = {graph.names[edge]: edge for edge in _anchors(graph)}
    zeros = {}
    nodes = []
    probes: dict[str, str] = {}
    for node in graph.case.program.nodes:
        inputs = {}
        for param, name in node.inputs.items():
            if name in anchors and name not in probes:
                probes[name] = f"probe{len(probes)}"
                zero = f"{probes[name]}_zero"
                zeros[zero] = dtypes.make(np.zeros(anchors[name].shape), anchors[name].dtype)
                nodes.append(Node("add", {"x": name, "y": zero}, {}, probes[name]))
            inputs[param] = probes.get(name, name)
        nodes.append(replace(node, inputs=inputs))
    return Case(Program(tuple(nodes)), {**graph.case.tensors, **zeros}, tuple(zeros))


def influences(context: Context, source: Target, graph: Graph) -> dict[str, float]:
    """The mean magnitude of the gradient at each anchor. If the source gives none, smaller tensors count for more."""
    anchors = _anchors(graph)
    job = program_job(completed_case(_probed(graph), context.operators), context.operators, source.eager)
    (outcome,) = context.engine.pool[source.eager].run([job])
    if outcome.gradients is None:
        return {graph.names[edge]: 1 / (1 + math.log1p(edge.size)) for edge in anchors}
    measured = {}
    for edge, gradient in zip(anchors, outcome.gradients, strict=True):
        if gradient is not None:
            magnitude = Profile.of(gradient.data).mean_abs
            measured[graph.names[edge]] = float(f"{magnitude:.{_DIGITS}g}")
    return measured
