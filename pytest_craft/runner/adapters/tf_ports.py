"""A Keras model as a side of a port. Scripts copy this."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from pytest_craft.runner.adapters.ports import Subject


def keras_arguments(model: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    """A model of several inputs takes them as one list or dict."""
    try:
        inspect.signature(model.call).bind(*args, **kwargs)
        is_one_argument = type(model).call.__module__.startswith("keras.src.models") and len(args) > 1
    except TypeError:
        is_one_argument = True
    if is_one_argument:
        return [dict(kwargs) or list(args)], {}
    return list(args), dict(kwargs)


class Model(Subject):
    layer_type = tf.keras.layers.Layer
    conventions = ("kernel_outputs_last", "one_recurrent_bias", "early_epsilon", "rate_in_velocity")
    suffix, needs_suffix, loading = ".weights.h5", True, "model.load_weights({!r})"

    def prepare(self) -> None:
        tf.config.run_functions_eagerly(True)
        if not isinstance(self.model, self.layer_type):
            self.model(*self.arguments[0], **self.arguments[1])
            return
        args, kwargs = keras_arguments(self.model, *self.arguments)
        self.arguments = tuple(args), kwargs
        if not all(each.built for each in self.model._flatten_layers()):
            self.model(*self.arguments[0], **self.arguments[1])

    def evaluate(self, module: Any) -> None:
        """The mode is an argument of the call."""

    def call_model(self, *args: Any, **kwargs: Any) -> Any:
        if self.training and isinstance(self.model, self.layer_type):
            kwargs["training"] = True
        return self.model(*args, **kwargs)

    def children(self, module: Any) -> Iterable[tuple[str, Any]]:
        return [(each.name, each) for each in module._flatten_layers(False, recursive=False)]

    def own_weights(self, module: Any) -> Iterable[tuple[str, Any, bool]]:
        found = [*module._trainable_variables, *module._non_trainable_variables]
        return [(each.name, each, each.trainable) for each in found]

    def attributes(self, module: Any) -> Mapping[str, Any]:
        found = dict(vars(module))
        if "Average" in type(module).__name__:
            found["count_include_pad"] = False
        if module.name.endswith("attention_output") and hasattr(module, "kernel"):
            found["input_axes"] = len(module.kernel.shape) - 1
        return found

    def copied(self, x: Any) -> tuple[Any, str]:
        return super().copied(tf.convert_to_tensor(x))

    def assign(self, weight: Any, value: Any) -> None:
        weight.assign(value)

    def is_training(self, module: Any, kwargs: Mapping[str, Any]) -> bool:
        if kwargs.get("training") is None:
            return self.training
        return bool(kwargs["training"])

    def detached(self, x: Any) -> Any:
        return tf.stop_gradient(x)

    def in_place_of(self, old: Any, new: Any) -> Any:
        if getattr(old, "_keras_mask", None) is not None:
            new._keras_mask = old._keras_mask
        return new

    def total(self, x: Any) -> Any:
        return tf.reduce_sum(tf.cast(x, "float32"))

    def differentiate(self, objective: Callable[..., Any], leaves: list[Any], weights: list[Any]) -> Sequence[Any]:
        with tf.GradientTape() as tape:
            tape.watch(leaves)
            total = objective(*leaves)
        gradients = tape.gradient(total, leaves + weights)
        return [each if each is None else tf.convert_to_tensor(each) for each in gradients]

    def loss_of(self, output: Any, targets: Sequence[Any]) -> Any:
        """Keras's own losses take the targets first. Regularisers are added, as `fit` does."""
        loss = self.facts["loss"]
        if isinstance(loss, tf.keras.losses.Loss) or loss.__module__.startswith("keras."):
            value = tf.reduce_mean(loss(*targets, output))
        else:
            value = loss(output, *targets)
        return value + sum(getattr(self.model, "losses", ()))

    def step(self, gradients: Mapping[str, Any]) -> float:
        optimizer = self.facts["optimizer"]
        if not optimizer.built:
            optimizer.build([self.weights[name] for name in self.trained])
        rate = float(optimizer.learning_rate)
        optimizer.apply(list(gradients.values()), [self.weights[name] for name in gradients])
        return rate

    def optimizer_settings(self) -> Mapping[str, Any]:
        settings = dict(self.facts["optimizer"].get_config())
        clips = any(map(settings.get, ("clipnorm", "global_clipnorm", "clipvalue")))
        return settings | {"weight_decay": settings["weight_decay"] or 0.0, "decoupled": True, "clips": clips}

    def save(self, path: str) -> None:
        # Under NumPy 1, Keras 3.16 cannot make an array of a variable: it passes on a `copy` of None.
        tf.keras.Variable.__array__ = _as_array
        self.model.save_weights(path)


def _as_array(variable: Any, dtype: Any = None, copy: Any = None) -> Any:
    return np.array(variable.numpy(), dtype)
