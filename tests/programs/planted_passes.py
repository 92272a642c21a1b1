"""A compiler for PyTorch that traces a function, and then runs the faulty pass that the file in PLANTED names."""

import os
from pathlib import Path

import torch
from torch.fx.experimental.proxy_tensor import make_fx

aten = torch.ops.aten


def nothing(node):
    pass


def views_become_copies(node):
    if node.target == aten.transpose.int:
        node.target = aten.transpose_copy.int


def copies_become_views(node):
    if node.target == aten.clone.default:
        node.target, node.kwargs = aten.alias.default, {}


def casts_are_joined(node):
    if node.target == aten._to_copy.default and node.args[0].target == aten._to_copy.default:
        node.args = node.args[0].args


def gradient_is_cut(node):
    if node.target == aten.mul.Tensor:
        with node.graph.inserting_before(node):
            node.args = (node.graph.call_function(aten.detach.default, node.args[:1]), node.args[1])


def convert(function, examples):
    graph = make_fx(function)(*examples)
    for node in list(graph.graph.nodes):
        globals()[Path(os.environ["PLANTED"]).read_text()](node)
    graph.recompile()
    return graph
