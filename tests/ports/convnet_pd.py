"""A port of `convnet_pt`, which loads what `pytest-craft weights` wrote. Its builders are named as `decoder_pd`'s."""

import functools
import os

import numpy as np
import paddle
from paddle import nn


def training(model, has):
    schedule = paddle.optimizer.lr.StepDecay(0.05 if "sgd" in has else 1e-3, 2 if "schedule" in has else 3, 0.9)
    if "sgd" in has:
        decay = 1e-4 if "decay" in has else None
        momentum = 0.99 if "momentum" in has else 0.9
        optimizer = paddle.optimizer.Momentum(schedule, momentum, model.parameters(), weight_decay=decay)
    else:
        settings = {"epsilon": 1e-7 if "epsilon" in has else 1e-8, "weight_decay": 0.0 if "decay" in has else 0.01}
        optimizer = paddle.optimizer.AdamW(schedule, parameters=model.parameters(), **settings)
    loss = nn.CrossEntropyLoss(reduction="sum" if "loss" in has else "mean")
    return {"optimizer": optimizer, "schedule": schedule, "loss": loss, "steps": 50 if "long" in has else 5}


def build(has):
    convolution = nn.Conv2D(3, 4, 3, bias_attr=False, padding=int("padding" in has))
    norm = nn.BatchNorm2D(4, momentum=0.1 if "statistics" in has else 0.9)
    pool = nn.AdaptiveMaxPool2D(2) if "padding" in has else nn.MaxPool2D(2)
    layers = [convolution, norm, nn.ReLU6() if "relu6" in has else nn.ReLU(), pool, nn.Flatten()]
    model = nn.Sequential(*layers, nn.Linear(16, 16), nn.Tanh(), nn.Linear(16, 5))
    if "untrained" not in has:
        model.set_state_dict(paddle.load(os.path.join(os.environ["CONVNET_WEIGHTS"], "convnet.pdparams")))
    inputs = (np.zeros((4, 3, 8, 8) if "larger" in has else (4, 3, 6, 6), "float32"),)
    if has & {"sgd", "adamw"}:
        return model, inputs, training(model, has)
    if "dropout" in has:
        return nn.Sequential(*model, nn.Dropout(0.5)), inputs, {"training": True}
    if "wrong_hint" in has:
        return model, inputs, {"modules": {"5": "15"}}
    if "misspelt" in has:
        return model, inputs, {"optimiser": None}
    return model, inputs


def stride_too_early():
    layers = [nn.Conv2D(3, 3, 1, 2), nn.BatchNorm2D(3), nn.Conv2D(3, 3, 3, 1, 1), nn.BatchNorm2D(3)]
    for layer in layers:
        layer.weight.set_value(np.linspace(0.5, 1, layer.weight.size, dtype="float32").reshape(layer.weight.shape))
    return nn.Sequential(*layers), (np.zeros((4, 3, 6, 6), "float32"),)


def __getattr__(name):
    if name.startswith("_"):
        raise AttributeError(name)
    return functools.partial(build, set(name.split("__")))
