"""A function traced for tensors of any size. Scripts copy this."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from pytest_craft.runner.adapters.tf_graphs import TensorFlowGraph


def for_any_size(function: Callable[..., Any], mode: str) -> Callable[..., Any]:
    """The second trace leaves out the sizes that have changed."""
    graph: Any = TensorFlowGraph(function, mode).alone
    options = {"jit_compile": mode == "xla", "autograph": False, "reduce_retracing": True}
    result: Callable[..., Any] = tf.function(graph.python_function, **options)
    return result
