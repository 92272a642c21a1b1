"""ResNet-50 as three libraries wrote it, as a source and its ports. In an empty folder, with R as this file's path:

    pytest-craft weights R:source R:paddle_port --to pd
    pytest --craft-pair=pt:pd --craft-model=R:source --craft-port=R:paddle_port
    pytest-craft weights R:source R:keras_port --to tf
    pytest --craft-pair=pt:tf --craft-model=R:source --craft-port=R:keras_port

Keras has the stride of a block in its first convolution, as `first_source` has.
"""

import os

import numpy as np


def source(**settings):
    """With random weights, and statistics as if it had been trained."""
    import torch
    from transformers import ResNetConfig, ResNetForImageClassification

    model = ResNetForImageClassification(ResNetConfig(num_labels=1000, **settings))
    for module in model.modules():
        if isinstance(module, torch.nn.BatchNorm2d):
            for each in (module.weight, module.running_var):
                each.data.uniform_(0.5, 1.0)
            for each in (module.bias, module.running_mean):
                each.data.normal_(0, 0.1)
    return model, (torch.randn(1, 3, 224, 224),)


def first_source():
    return source(downsample_in_bottleneck=True)


def paddle_port():
    import paddle

    model = paddle.vision.models.resnet50()
    if os.path.exists("paddle_port.pdparams"):
        model.set_state_dict(paddle.load("paddle_port.pdparams"))
    return model, (np.zeros((1, 3, 224, 224), "float32"),)


def keras_port():
    import keras

    model = keras.applications.ResNet50(weights=None, classifier_activation=None)
    if os.path.exists("keras_port.weights.h5"):
        model.load_weights("keras_port.weights.h5")
    return model, (np.zeros((1, 224, 224, 3), "float32"),)
