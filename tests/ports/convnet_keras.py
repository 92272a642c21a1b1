"""A port of `convnet_pt` with its channels last. Its builders are named as `decoder_pd`'s."""

import functools
import os

import keras
import numpy as np
from keras import layers


def training(has):
    rate = 0.05 if "sgd" in has else 1e-3
    schedule = keras.optimizers.schedules.ExponentialDecay(rate, 3, 0.9, staircase="schedule" not in has)
    if "sgd" in has:
        optimizer = keras.optimizers.SGD(schedule, momentum=0.0 if "momentum" in has else 0.9)
    else:  # The mistakes are Keras's defaults.
        settings = {"epsilon": 1e-7 if "epsilon" in has else 1e-8, "weight_decay": 0.004 if "decay" in has else 0.01}
        optimizer = keras.optimizers.AdamW(schedule, **settings)
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    return {"optimizer": optimizer, "loss": loss, "steps": 50 if "long" in has else 5}


def build(has):
    norm = layers.BatchNormalization(epsilon=1e-5, momentum=0.9)
    front = [keras.Input((6, 6, 3)), layers.Conv2D(4, 3, use_bias=False), norm, layers.ReLU(), layers.MaxPooling2D()]
    model = keras.Sequential([*front, layers.Flatten(), layers.Dense(16, "tanh"), layers.Dense(5)])
    if "untrained" not in has:
        model.load_weights(os.path.join(os.environ["CONVNET_WEIGHTS"], "convnet.weights.h5"))
    inputs = (np.zeros((4, 6, 6, 3), "float32"),)
    if has & {"sgd", "adamw"}:
        return model, inputs, training(has)
    return model, inputs


def __getattr__(name):
    if name.startswith("_"):
        raise AttributeError(name)
    return functools.partial(build, set(name.split("__")))
