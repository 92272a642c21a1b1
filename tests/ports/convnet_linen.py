"""A port of `convnet_pt` to flax.linen. Its builders are named as `decoder_pd`'s."""

import functools
import os
import pathlib

import flax
import numpy as np
import optax
from flax import linen


class Net(linen.Module):
    @linen.compact
    def __call__(self, x, train):
        start = linen.initializers.ones  # Each random one would have to be compiled.
        x = linen.Conv(4, (3, 3), padding="VALID", use_bias=False, kernel_init=start)(x)
        x = linen.relu(linen.BatchNorm(not train, momentum=0.9)(x))
        x = linen.max_pool(x, (2, 2), (2, 2)).reshape(len(x), -1)
        return linen.Dense(5, kernel_init=start)(linen.tanh(linen.Dense(16, kernel_init=start)(x)))


def training(has):
    schedule = optax.exponential_decay(1e-3, 3, 0.9, staircase=True)
    optimizer = optax.adamw(schedule, **({} if "decay" in has else {"weight_decay": 0.01}))
    return {"optimizer": optimizer, "loss": optax.softmax_cross_entropy_with_integer_labels, "steps": 5}


def build(has):
    is_trained = "adamw" in has
    net, inputs = Net(), (np.zeros((4, 6, 6, 3), "float32"), is_trained)
    if "untrained" in has:
        return net, inputs
    path = pathlib.Path(os.environ["CONVNET_WEIGHTS"], "convnet.msgpack")
    variables = flax.serialization.msgpack_restore(path.read_bytes())
    if is_trained:
        return (net, variables), inputs, training(has)
    if "hidden" in has:
        return lambda x, train: net.apply(variables, x, train), inputs
    if "only_params" in has:
        return (net, variables["params"]), inputs
    if "flat" in has:
        return net, variables, inputs
    return net.bind(variables), inputs


def __getattr__(name):
    if name.startswith("_"):
        raise AttributeError(name)
    return functools.partial(build, set(name.split("__")))
