"""A user's TensorFlow function under `tf.function`. Scripts copy these functions."""

from __future__ import annotations

from typing import Any

import tensorflow as tf

from pytest_craft.runner.adapters.as_written import Function, Ready, holders_of
from pytest_craft.runner.adapters.tf_ports import keras_arguments

KEEPS_PYTHON = False


def ready(model: Any, args: list[Any], kwargs: dict[str, Any], training: bool) -> Ready:
    if isinstance(model, tf.keras.layers.Layer):
        args, kwargs = keras_arguments(model, args, kwargs)
        if training:
            kwargs["training"] = True
    for each in holders_of(model).values():
        if isinstance(each, tf.keras.layers.Layer) and not all(layer.built for layer in each._flatten_layers()):
            model(*args, **kwargs)
    return model, args, kwargs


def weights_of(model: Any) -> dict[str, Any]:
    """A variable's own name depends on how many were made before it."""
    found = {}
    for name, each in holders_of(model).items():
        variables = []
        if isinstance(each, tf.keras.layers.Layer):
            variables = [weight.value for weight in each.weights]
        elif isinstance(each, tf.Module):
            variables = each.variables
        elif isinstance(each, tf.Variable):
            found[name] = each
        for number, variable in enumerate(variables):
            found[f"{name}.weights[{number}]".strip(".")] = variable
    return found


def is_trained(weight: Any) -> bool:
    return bool(weight.trainable and weight.dtype.is_floating)


def assign(weight: Any, value: Any) -> None:
    weight.assign(value)


def eagerly(model: Any) -> Any:
    tf.config.run_functions_eagerly(True)
    return model


def as_users_compile(model: Any, mode: str) -> Any:
    return tf.function(model, jit_compile=mode == "xla")


def inferred(function: Function, args: list[Any], kwargs: dict[str, Any]) -> Any:
    return function(*args, **kwargs)


def proof_of_compiling(function: Any) -> str:
    if not function.experimental_get_tracing_count():
        return ""
    return "one graph"
