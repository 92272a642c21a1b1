"""`tf.function`, with and without XLA. Scripts copy these definitions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.python.ops.resource_variable_ops import default_variable_creator_v2

from pytest_craft.runner.adapters.common import FallbackError, cotangent, flatten
from pytest_craft.runner.adapters.graphs import Function, Graph

CALLS_OF_PYTHON = {"PyFunc", "PyFuncStateless", "EagerPyFunc"}


def floating_outputs(result: Any) -> list[Any]:
    return [y for y in flatten(result) if tf.is_tensor(y) and y.dtype.is_floating]


class TensorFlowGraph(Graph):
    def jit(self, function: Function) -> Function:
        is_xla = self.variant == "xla"
        variables = []

        def made_outside(next_creator: Function, **options: Any) -> Any:
            """A layer that the call makes for itself gets its variables as if it had been built beforehand."""
            with tf.init_scope():
                variables.append(default_variable_creator_v2(**options))
            return variables[-1]

        def traced(*args: Any) -> Any:
            if tf.executing_eagerly():
                raise FallbackError("tf.function ran the function eagerly")
            if is_xla and not tf.__internal__.get_enclosing_xla_context():
                raise FallbackError("tf.function did not hand the function to XLA")
            if not is_xla and tf.config.optimizer.get_experimental_options().get("disable_meta_optimizer"):
                raise FallbackError("Grappler is turned off, so the graph would run as it was traced")
            with tf.variable_creator_scope(made_outside):
                result = function(*args)
            for operation in tf.compat.v1.get_default_graph().get_operations():
                if operation.type in CALLS_OF_PYTHON:
                    raise NotImplementedError("the graph hands a part of the call back to Python")
            return result

        graph: Function = tf.function(traced, jit_compile=is_xla, autograph=False)
        return graph

    def weights(self, result: Any) -> list[Any]:
        outputs = floating_outputs(result)
        return [tf.constant(np.array(cotangent(tuple(y.shape)), y.dtype.as_numpy_dtype)) for y in outputs]

    def differentiated(self, count: int, wrt: Sequence[int]) -> Function:
        function, is_xla = self.function, self.variant == "xla"

        def gradients(*args: Any) -> list[Any]:
            leaves = [args[position] for position in wrt]
            with tf.GradientTape() as tape:
                tape.watch(leaves)
                outputs = floating_outputs(function(*args[:count]))
            if is_xla and not all(y.shape.is_fully_defined() for y in outputs):
                raise NotImplementedError("XLA pads a result whose shape depends on values, so no cotangent fits it")
            found = tape.gradient(outputs, leaves, list(args[count:]))
            return [None if g is None else tf.convert_to_tensor(g) for g in found]

        return gradients
