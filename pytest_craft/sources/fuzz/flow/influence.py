"""Gradient influence: how much each edge moves a model's outputs, from one backward pass on the source."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from pytest_craft.engine.context import Context
from pytest_craft.engine.programs.execute import program_job
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.runner.target import Target
from pytest_craft.sources.fuzz.flow.edge import Profile
from pytest_craft.sources.fuzz.flow.graph import Graph

_DIGITS = 4


def _probed(graph: Graph) -> Case:
    """The model with a tensor of zeros added to each anchor. The gradient of that tensor is the anchor's."""
    zeros, nodes = {}, []
    anchors = {graph.names[call.operands[param]]: call.operands[param] for call, param in graph.anchors}
    probes = {name: f"probe{number}" for number, name in enumerate(anchors)}
    for node in graph.case.program.nodes:
        for name in node.inputs.values():
            if name in anchors and (zero := f"{probes[name]}_zero") not in zeros:
                zeros[zero] = dtypes.make(np.zeros(anchors[name].shape), anchors[name].dtype)
                nodes.append(Node("add", {"x": name, "y": zero}, {}, probes[name]))
        nodes.append(replace(node, inputs={param: probes.get(name, name) for param, name in node.inputs.items()}))
    return Case(Program(tuple(nodes)), {**graph.case.tensors, **zeros}, tuple(zeros))


def influences(context: Context, source: Target, graph: Graph) -> dict[str, float]:
    """The mean magnitude of the gradient at each anchor. If the source gives none, smaller tensors count for more."""
    anchors = list(dict.fromkeys(call.operands[param] for call, param in graph.anchors))
    (outcome,) = context.engine.pool[source.eager].run([program_job(_probed(graph), context.operators, source.eager)])
    if outcome.gradients is None:
        return {graph.names[edge]: 1 / (1 + math.log1p(edge.size)) for edge in anchors}
    found = zip(anchors, outcome.gradients, strict=True)
    return {
        graph.names[edge]: float(f"{Profile.of(g.data).mean_abs:.{_DIGITS}g}") for edge, g in found if g is not None
    }
