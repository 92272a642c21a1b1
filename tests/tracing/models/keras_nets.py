"""Small Keras models for the tests of tracing."""

import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def _settled(model):
    """Statistics and biases that are not 0 and 1, so that a mix-up between them shows."""
    for weight in model.weights:
        if len(weight.shape) == 1:
            weight.assign(np.random.uniform(0.5, 1.5, weight.shape))
    return model


def residual():
    pixels = keras.Input((9, 9, 3))
    x = layers.Conv2D(4, 3, 2, padding="same", activation="relu", name="stem")(
        layers.ZeroPadding2D(((0, 1), 1))(pixels)
    )
    y = layers.ReLU()(layers.BatchNormalization(name="norm")(layers.DepthwiseConv2D(3, padding="same")(x)))
    x = layers.Add(name="join")([x, layers.SeparableConv2D(4, 1)(y)]) * 0.5
    x = layers.Concatenate()([layers.MaxPooling2D(padding="same")(x), layers.AveragePooling2D(1, 2)(x)])
    x = layers.Dropout(0.5)(layers.LayerNormalization()(layers.GlobalAveragePooling2D()(x)))
    model = keras.Model(pixels, layers.Dense(3, activation="softmax")(layers.Flatten()(x)))
    return _settled(model), (np.random.rand(2, 9, 9, 3).astype("float32"),)


class Encoder(keras.Model):
    def __init__(self):
        super().__init__()
        self.embed, self.attention = layers.Embedding(11, 8), layers.MultiHeadAttention(2, 4)
        self.memory, self.head = layers.ConvLSTM1D(8, 8, name="memory"), layers.Dense(2)

    def call(self, tokens):
        x = self.embed(tokens)
        x = x + self.attention(x, x)
        return self.head(tf.nn.gelu(x[:, 0]) + self.memory(x[..., None])[:, 0])


def encoder():
    return Encoder(), (tf.constant([[1, 5, 7], [2, 0, 10]]),)


def two_inputs():
    left, right = keras.Input((3,), name="left"), keras.Input((3,), name="right")
    model = keras.Model({"left": left, "right": right}, layers.Dense(2)(left - right))
    return model, {"left": tf.ones((1, 3)), "right": tf.random.normal((1, 3))}


def _tokens(seed):
    """Zero is padding, at the end, in the middle and at the start."""
    return np.roll([[1, 5, 7, 0, 0], [2, 0, 10, 3, 4], [0, 0, 6, 8, 9]], seed, 1).astype("int32")


def recurrent(seed=0):
    keras.utils.set_random_seed(0)
    tokens = keras.Input((None,), dtype="int32")
    plain, masked = layers.Embedding(11, 4)(tokens), layers.Embedding(11, 4, mask_zero=True)(tokens)
    y, h, c = layers.LSTM(3, return_sequences=True, return_state=True)(masked)
    outputs = [y, c, layers.LSTM(3, go_backwards=True)(plain, initial_state=[h, c])]
    outputs.append(layers.Bidirectional(layers.GRU(2, return_sequences=True))(masked))
    outputs.append(layers.SimpleRNN(2, "relu", use_bias=False)(plain))
    return _settled(keras.Model(tokens, outputs)), (_tokens(seed),)


def resampling():
    pixels = keras.Input((6, 7, 2))
    x = layers.DepthwiseConv2D(3, 2, "same", depth_multiplier=2)(layers.UpSampling2D((2, 1))(pixels))
    x = layers.UpSampling2D(interpolation="bilinear")(layers.AveragePooling2D(3, 2, "same")(x))
    line = layers.SeparableConv1D(3, 2, padding="same")(layers.Reshape((-1, 4))(x))
    line = layers.AveragePooling1D(3, 1, "same")(layers.UpSampling1D(3)(line))
    return _settled(keras.Model(pixels, line)), (np.random.rand(2, 6, 7, 2).astype("float32"),)


def two_layers():
    """Every axis has one length, so that no mistake in the layout raises."""
    pixels = keras.Input((3, 3, 3), name="pixels")
    y = layers.BatchNormalization(name="norm")(layers.Conv2D(3, 3, padding="same", name="conv")(pixels))
    return _settled(keras.Model(pixels, y)), {"pixels": np.random.rand(3, 3, 3, 3).astype("float32")}
