"""Traces written by hand, with the features that the references give."""

import numpy as np

from pytest_craft.catalog.defaults import completed_case
from pytest_craft.engine.programs import evaluate
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.tracing.capture.values import features
from pytest_craft.tracing.trace import Record, Trace, features_from


def features_of(tensor):
    return features_from(features(tensor.data, tensor.dtype))


def trace_of(name, operators, shapes, calls, scale=1.0):
    """`calls` are (operator, arguments); an argument that names a tensor or an earlier call's `v0` is an input."""
    rng = np.random.default_rng(0)
    tensors = {key: dtypes.make(scale * rng.normal(size=shape), "float32") for key, shape in shapes.items()}
    nodes = []
    for number, (operator, args) in enumerate(calls):
        inputs = {param: value for param, value in args.items() if param in operators[operator].tensors and value}
        options = {param: value for param, value in args.items() if param not in inputs}
        nodes.append(Node(operator, inputs, options, f"v{number}", f"layer.{number}"))
    case = completed_case(Case(Program(tuple(nodes)), tensors), operators)
    values = evaluate.run(case, operators)
    records = tuple(
        Record(
            node.operator,
            number,
            {param: features_of(values[key]) for param, key in node.inputs.items()},
            tuple(features_of(value) for key, value in values.items() if evaluate.producer(key) == node.output),
        )
        for number, node in enumerate(nodes)
    )
    return Trace(name, "pt", case, records, tuple(tensors), {}, {}, calls=len(nodes))
