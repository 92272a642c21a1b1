"""A small source with running statistics and a flattened image, and the ways to train it."""

import numpy as np
import torch
from torch import nn


def image():
    return np.random.default_rng(1).normal(size=(4, 3, 6, 6)).astype("float32")


def build():
    torch.manual_seed(3)
    layers = [nn.Conv2d(3, 4, 3, bias=False), nn.BatchNorm2d(4), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten()]
    model = nn.Sequential(*layers, nn.Linear(16, 16), nn.Tanh(), nn.Linear(16, 5))
    for each in (model[1].weight, model[1].bias, model[1].running_mean, model[1].running_var):
        each.data.uniform_(0.5, 1.5)
    return model, (image(),)


def _training(model, inputs, optimizer):
    schedule = torch.optim.lr_scheduler.StepLR(optimizer, 3, 0.9)
    training = {"optimizer": optimizer, "schedule": schedule, "loss": nn.CrossEntropyLoss(), "steps": 5}
    return model, inputs, training | {"targets": np.array([0, 3, 1, 4])}


def sgd():
    model, inputs = build()
    return _training(model, inputs, torch.optim.SGD(model.parameters(), 0.05, momentum=0.9))


def adamw():
    model, inputs = build()
    return _training(model, inputs, torch.optim.AdamW(model.parameters(), 1e-3, weight_decay=0.01))


def with_dropout():
    model, inputs = build()
    return model.append(nn.Dropout(0.5)), inputs, {"training": True}


def strided():
    layers = [nn.Conv2d(3, 3, 1), nn.BatchNorm2d(3), nn.Conv2d(3, 3, 3, 2, 1), nn.BatchNorm2d(3)]
    for layer in layers:
        layer.weight.data.copy_(torch.linspace(0.5, 1, layer.weight.numel()).view_as(layer.weight))
        layer.bias.data.zero_()
    return nn.Sequential(*layers), (image(),)


def other():
    return nn.Sequential(nn.Flatten(), nn.Linear(108, 7)), (image(),)
