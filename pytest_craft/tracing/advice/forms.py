"""The ways in which a porter may write a node on the target: with a function, or with a layer."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Iterator, Mapping
from types import SimpleNamespace
from typing import Any

from pytest_craft.catalog import expr
from pytest_craft.catalog.schema import Binding, Operator
from pytest_craft.program.case import Node
from pytest_craft.tracing.trace import Record

#: Layers that porters use and whose defaults are traps, where the catalogue binds only the function behind them.
_LAYERS = {
    ("batch_norm", "tf"): (
        "channels_first(layer(tf.keras.layers.BatchNormalization(epsilon=eps, dtype=x.dtype.name), gamma=weight,"
        " beta=bias, moving_mean=mean, moving_variance=variance)(channels_last(x)))"
    ),
    ("layer_norm", "tf"): (
        "layer(tf.keras.layers.LayerNormalization(list(range(-rank, 0)), epsilon=eps, dtype=x.dtype.name),"
        " gamma=weight, beta=bias)(x)"
    ),
    ("layer_norm", "ms"): (
        "layer(mindspore.nn.LayerNorm(x.shape[-rank:], x.ndim - rank, x.ndim - rank, epsilon=eps),"
        " gamma=weight, beta=bias)(x)"
    ),
    ("conv2d", "ms"): (
        "layer(mindspore.nn.Conv2d(x.shape[1], weight.shape[0], weight.shape[2:], stride,"
        " pad_mode='pad' if padding else 'valid', padding=padding, dilation=dilation, group=groups,"
        " has_bias=bias is not None), weight=weight, bias=bias)(x)"
    ),
}


def forms(node: Node, operators: Mapping[str, Operator], framework: str) -> Iterator[Operator]:
    """The node's operator, and then its layer if the target has one."""
    op, layer = operators[node.operator], operators.get(f"{node.operator}.layer")
    if framework not in op.bindings:
        return
    yield op
    if op.shipped and (op.name, framework) in _LAYERS:
        binding = Binding(call=expr.parse(_LAYERS[op.name, framework]))
        yield op.model_copy(update={"bindings": {framework: binding}, "form_of": op.name})
    elif layer and framework in layer.bindings and layer.apis(framework) != op.apis(framework):
        yield layer


def known_values(form: Operator, node: Node, record: Record) -> dict[str, Any]:
    """The options, and for each tensor its shape."""
    values = form.omitted() | dict(node.options)
    for param, features in record.arguments.items():
        values[param] = SimpleNamespace(shape=features.shape, ndim=len(features.shape))
    return values


def taken(form: Operator, framework: str, values: Mapping[str, Any]) -> ast.expr:
    """The binding without those of its alternative calls that this node does not make."""
    tree: ast.expr = _Taken(values).visit(ast.parse(form.bindings[framework].call.text, mode="eval").body)
    return tree


class _Taken(ast.NodeTransformer):
    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = values

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        if any(isinstance(each, ast.Call) for each in ast.walk(node)):
            with contextlib.suppress(NameError, AttributeError, TypeError):  # It asks for more than a shape.
                is_true = expr.parse(ast.unparse(node.test)).evaluate(self.values)
                return self.visit(node.body if is_true else node.orelse)
        return self.generic_visit(node)
