"""A port of `convnet_pt`. Its builders are named as `decoder_pd`'s."""

import functools
import os

import mindspore
import numpy as np
from mindspore import nn


class Tanh(nn.Cell):
    """MindSpore's own is inexact."""

    def construct(self, x):
        return 2 / (1 + mindspore.ops.exp(-2 * x)) - 1


def build(has):
    norm = nn.BatchNorm2d(4)
    layers = [nn.Conv2d(3, 4, 3, pad_mode="valid"), norm, nn.ReLU(), nn.MaxPool2d(2, 2), nn.Flatten()]
    model = nn.SequentialCell(*layers, nn.Dense(16, 16), nn.Tanh() if "own_tanh" in has else Tanh(), nn.Dense(16, 5))
    if "untrained" not in has:
        mindspore.load_checkpoint(os.path.join(os.environ["CONVNET_WEIGHTS"], "convnet.ckpt"), model)
    inputs = (np.zeros((4, 3, 6, 6), "float32"),)
    if "sgd" not in has:
        return model, inputs
    rates = [0.05 * 0.9 ** (step // 3) for step in range(5)]
    optimizer = nn.Momentum(model.trainable_params(), rates, 0.99 if "momentum" in has else 0.9)
    return model, inputs, {"optimizer": optimizer, "loss": nn.CrossEntropyLoss(), "targets": np.zeros(4, "int32")}


def __getattr__(name):
    if name.startswith("_"):
        raise AttributeError(name)
    return functools.partial(build, set(name.split("__")))
